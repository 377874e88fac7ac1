"""A key to JSON and back."""

import json
from pathlib import Path

import msgspec

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.files import decode, read_bytes
from bayesdrill.marking.key import FORMAT, Key
from bayesdrill.marking.schemes import find_scheme

KEY_FILE = "key.json"

_ENCODER = msgspec.json.Encoder(decimal_format="number")


class _Header(msgspec.Struct):
    """Read first, since a later format's other fields would not be understood."""

    format: int


def to_json(value: object) -> str:
    return msgspec.json.format(_ENCODER.encode(value), indent=1).decode() + "\n"


def load_key(path: Path) -> Key:
    """The key in a file, or in a folder that holds `key.json`."""
    if path.is_dir():
        path /= KEY_FILE
    text = decode(read_bytes(path))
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
