"""Where one sitting's files lie, and what its key says was issued."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import msgspec

from bayesdrill.errors import BayesdrillError
from bayesdrill.exams.holders import file_name
from bayesdrill.marking.key import FORMAT, Origin
from bayesdrill.marking.key_file import KEY_FILE
from bayesdrill.papers.paper import Holder


class _Label(msgspec.Struct):
    label: str


class Listing(msgspec.Struct):
    """The little that is needed of each paper. Reading thousands in full would fill the memory."""

    code: str
    student: str | None = None
    version: str | None = None
    name: str = ""
    email: str = ""

    @property
    def holder(self) -> Holder:
        return Holder(self.student, self.version, self.name, self.email)


class _Parts(msgspec.Struct):
    parts: list[_Label]


class Issued(msgspec.Struct, dict=True):
    format: int
    seed: str
    origin: Origin
    papers: list[msgspec.Raw]

    @cached_property
    def listings(self) -> list[Listing]:
        return [msgspec.json.decode(paper, type=Listing) for paper in self.papers]

    @property
    def holders(self) -> list[Holder]:
        return [listing.holder for listing in self.listings]

    @property
    def labels(self) -> list[str]:
        return [part.label for part in msgspec.json.decode(self.papers[0], type=_Parts).parts]


@dataclass(frozen=True)
class Sitting:
    folder: Path
    number: int = 1

    @property
    def students(self) -> Path:
        return self._within("students")

    @property
    def instructor(self) -> Path:
        return self._within("instructor")

    @property
    def key(self) -> Path:
        return self.instructor / KEY_FILE

    def files_of(self, holder: Holder) -> tuple[Path, Path]:
        """The paper and its solutions."""
        return self.students / file_name(holder), self.instructor / "solutions" / file_name(holder)

    def issued(self) -> Issued | None:
        if not self.key.exists():
            return None
        try:
            issued = msgspec.json.decode(self.key.read_bytes(), type=Issued)
            if issued.format == FORMAT and issued.seed.isdigit() and issued.listings:
                return issued
            why = "it is in another format"
        except msgspec.DecodeError as error:
            why = str(error)
        raise BayesdrillError(
            f"{self.key} is not an exam's key that can be added to ({why}). It was left as it is. "
            "Restore it from a copy, or give -o a new folder."
        )

    def _within(self, name: str) -> Path:
        return self.folder / name / (f"sitting-{self.number}" if self.number > 1 else "")
