"""The one kind of record that is kept. Schedules and mastery are worked out from these."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.files import decode, read_bytes

PROGRESS_FORMAT = 1

_Text = Annotated[str, Meta(max_length=5000)]


class Answer(msgspec.Struct, frozen=True):
    attempt: _Text
    """Shared by the parts of one try at one variant."""
    label: _Text
    question: _Text
    parts: Annotated[int, Meta(ge=1, le=26)]
    """How many marked parts the variant has."""
    time: Annotated[datetime, Meta(tz=True)]
    verdict: Literal["right", "wrong", "blank"]
    """Blank means that the student gave up, and looked."""
    typed: _Text = ""
    slip: _Text = ""
    hinted: bool = False


class _ProgressFile(msgspec.Struct):
    format: int
    answers: msgspec.Raw


def read_progress_file(path: Path) -> list[Answer]:
    """What a practice page or a mock saves."""
    try:
        saved = msgspec.json.decode(decode(read_bytes(path, 50_000_000)), type=_ProgressFile)
        if saved.format != PROGRESS_FORMAT:
            raise BayesdrillError(f"{path} is in format {saved.format}. Upgrade bayesdrill.")
        answers = msgspec.json.decode(saved.answers, type=list[Answer])
    except (msgspec.DecodeError, RecursionError) as error:
        raise BayesdrillError(
            f"{path} is not what a page's Save progress button writes ({error})."
        ) from None
    if odd := [x.time for x in answers if not 1970 <= x.time.year < 3000]:
        raise BayesdrillError(f"{path} has an answer dated {odd[0].date()}. Check the clock.")
    return answers
