"""Reading the files that users save."""

import logging
from pathlib import Path

from bayesdrill.errors import BayesdrillError

MAX_BYTES = 500_000_000


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    if path.stat().st_size > limit:
        raise BayesdrillError(f"{path} is over the limit of {limit // 10**6} MB.")
    return path.read_bytes()


def decode(data: bytes) -> str:
    # Late, because writing a key should not pay for this import.
    from bs4.dammit import UnicodeDammit

    # It logs a false alarm about a file that is empty.
    logging.getLogger("bs4.dammit").disabled = True
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
