"""The closing time, kept beside the key so that a later run cannot forget it."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import msgspec

from bayesdrill.errors import BayesdrillError
from bayesdrill.folders import drafted
from bayesdrill.marking.closing import Closing, read_closing
from bayesdrill.marking.files import decode, read_bytes
from bayesdrill.marking.key_file import compact_json


def closing_path(key_path: Path) -> Path:
    return key_path.with_name(f"{key_path.stem}-closing.json")


def kept_closing(path: Path) -> Closing:
    if not path.exists():
        return Closing()
    try:
        return msgspec.json.decode(decode(read_bytes(path)), type=Closing)
    except msgspec.DecodeError as error:
        raise BayesdrillError(
            f"Cannot read {path}: {error}. Delete it, and give --closes again."
        ) from error


def amended(
    kept: Closing, closes: str | None, day_first: bool | None, excused: Sequence[str]
) -> Closing:
    """What was said before, with what is said now."""
    time = kept.closes if closes is None else read_closing(closes)
    if excused and time is None:
        raise BayesdrillError("--accept-late goes with --closes TIME.")
    order = kept.day_first if day_first is None else day_first
    return Closing(time, order, tuple(dict.fromkeys([*kept.excused, *excused])))


def keep_closing(path: Path, closing: Closing) -> None:
    with drafted(path) as file:
        file.write(compact_json({"format": 1, **asdict(closing)}))
