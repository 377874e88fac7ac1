"""The history file. Answers are only ever added, each in a transaction of its own."""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import date
from pathlib import Path

import msgspec
import platformdirs

from bayesdrill.errors import BayesdrillError
from bayesdrill.history.answers import Answer

VERSION = 1

_APPLICATION = int.from_bytes(b"BYSD")
_FIELDS = Answer.__struct_fields__
_CREATE = [
    f"PRAGMA application_id = {_APPLICATION}",
    f"PRAGMA user_version = {VERSION}",
    f"CREATE TABLE answers ({', '.join(_FIELDS)}, PRIMARY KEY (attempt, label))",
    "CREATE TABLE settings (name PRIMARY KEY, value)",
]
_SECONDS_TO_WAIT = 30


class History:
    def __init__(self, path: Path | None = None) -> None:
        self.path = path or platformdirs.user_data_path("bayesdrill", False) / "history.sqlite"

    def answers(self) -> list[Answer]:
        """Oldest first. Damage anywhere in the file is reported."""
        if not self.path.exists():
            return []
        with self._open() as file:
            if (finding := file.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(finding.splitlines()[-1])
            rows = file.execute(f"SELECT {', '.join(_FIELDS)} FROM answers ORDER BY rowid")
            records = [dict(zip(_FIELDS, row, strict=True)) for row in rows]
            answers = msgspec.convert(records, list[Answer], strict=False)
        return sorted(answers, key=lambda answer: answer.time)

    def add(self, answers: Iterable[Answer]) -> int:
        """How many were new."""
        rows = (tuple(msgspec.to_builtins(answer).values()) for answer in answers)
        with self._open() as file:
            places = ", ".join("?" * len(_FIELDS))
            return file.executemany(
                f"INSERT OR IGNORE INTO answers VALUES ({places})", rows
            ).rowcount

    def exam_date(self) -> date | None:
        if not self.path.exists():
            return None
        with self._open() as file:
            row = file.execute("SELECT value FROM settings WHERE name = 'until'").fetchone()
            return msgspec.convert(row[0], date) if row else None

    def set_exam_date(self, day: date) -> None:
        with self._open() as file:
            file.execute("REPLACE INTO settings VALUES ('until', ?)", [day.isoformat()])

    @contextmanager
    def _open(self) -> Iterator[sqlite3.Connection]:
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=_SECONDS_TO_WAIT)) as file, file:
                # Taking the lock first lets two drills queue, where they would otherwise collide.
                file.execute("BEGIN IMMEDIATE")
                self._prepare(file)
                yield file
        except sqlite3.OperationalError as error:
            raise BayesdrillError(f"Cannot use the history {self.path}: {error}.") from None
        except (sqlite3.DatabaseError, msgspec.ValidationError) as error:
            raise BayesdrillError(
                f"The history {self.path} is damaged, or is not a history ({error}). It was left "
                "as it is. Restore it from a copy, or give --history another file."
            ) from None

    def _prepare(self, file: sqlite3.Connection) -> None:
        (application,) = file.execute("PRAGMA application_id").fetchone()
        (version,) = file.execute("PRAGMA user_version").fetchone()
        # SQLite would take a file of one byte for an empty database.
        if not self.path.stat().st_size:
            for statement in _CREATE:
                file.execute(statement)
        elif application != _APPLICATION:
            raise sqlite3.DatabaseError("bayesdrill did not write it")
        elif version != VERSION:
            raise BayesdrillError(f"{self.path} is in format {version}. Upgrade bayesdrill.")
