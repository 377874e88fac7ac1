"""A key to JSON and back."""

import json
from pathlib import Path

import msgspec

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.files import decode, read_bytes
from bayesdrill.marking.key import FORMAT, Key
from bayesdrill.marking.key_table import read_key_table
from bayesdrill.marking.schemes import find_scheme

KEY_FILE = "key.json"

_ENCODER = msgspec.json.Encoder(decimal_format="number")


class _Header(msgspec.Struct):
    """Read first, since a later format's other fields would not be understood."""

    format: int


def to_json(value: object) -> str:
    return msgspec.json.format(_ENCODER.encode(value), indent=1).decode() + "\n"


def compact_json(value: object) -> bytes:
    return _ENCODER.encode(value)


def find_key(path: Path) -> Path:
    """In a worksheet's folder or an exam's, or the file itself."""
    if not path.is_dir():
        return path
    sheet, exam = path / KEY_FILE, path / "instructor" / KEY_FILE
    if sheet.exists() and exam.exists():
        raise BayesdrillError(f"{path} holds two keys. Name one: {sheet} or {exam}.")
    return exam if exam.parent.is_dir() and not sheet.exists() else sheet


def load_key(path: Path, scheme: str | None = None) -> Key:
    """A key file, which names its own scheme, or a past paper's table, which needs one."""
    data, wanted = read_bytes(path), scheme and find_scheme(scheme).name
    if data.startswith(b"%PDF"):
        raise BayesdrillError(
            f"{path} is a PDF. Copy its key table into a text file, and give that."
        )
    if path.suffix.lower() != ".json" and not decode(data[:4000]).lstrip().startswith("{"):
        key = read_key_table(path, wanted or "plain")
        if not wanted:
            raise BayesdrillError(
                f"{path} does not say how it is marked. Add --scheme, such as --scheme gate."
            )
        return key
    key = _read_json(path, decode(data))
    if wanted and wanted != find_scheme(key.scheme).name:
        raise BayesdrillError(f"{path} was set under the {key.scheme} scheme. Leave out --scheme.")
    return key


def _read_json(path: Path, text: str) -> Key:
    try:
        # Numbers stay as typed, so 0.30 without quotes keeps its places and its exact value.
        raw = json.loads(text, parse_float=str, parse_int=str, object_pairs_hook=_no_repeats)
        _check_format(msgspec.convert(raw, _Header, strict=False).format)
        key = msgspec.convert(raw, Key, strict=False)
        find_scheme(key.scheme)
    except json.JSONDecodeError as error:
        raise BayesdrillError(f"{path} is not a key: its JSON is faulty. {error}.") from None
    except (msgspec.ValidationError, BayesdrillError, RecursionError) as error:
        raise BayesdrillError(f"Cannot use the key {path}: {error}") from None
    return key


def _check_format(number: int) -> None:
    if number != FORMAT:
        remedy = "Upgrade bayesdrill" if number > FORMAT else f'Write "format": {FORMAT}'
        raise BayesdrillError(f"this version does not read format {number}. {remedy}.")


def _no_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    fields: dict[str, object] = {}
    for name, value in pairs:
        if name in fields:
            raise BayesdrillError(f"the field {name!r} is given twice in one place.")
        fields[name] = value
    return fields
