"""Which rows of a response sheet came in after the test closed."""

import re
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from bayesdrill.errors import BayesdrillError
from bayesdrill.marking.responses import Submission
from bayesdrill.marking.times import day_orders, read_time

_ISO_TIME = re.compile(
    r"\d{4}([-/])\d\d?\1\d\d?[ T]\d\d?:\d\d(:\d\d)? ?([ap]m)? ?(Z|UTC|GMT)?([-+][\d:]+)?", re.I
)
_HAS_CLOCK = re.compile(r"\d:\d\d")
_ORDERS = {True: "--day-first", False: "--month-first"}


@dataclass(frozen=True)
class Closing:
    """What the instructor has said about the sheet's times."""

    closes: datetime | None = None
    day_first: bool | None = None
    excused: tuple[str, ...] = ()
    """The students whose rows count whenever they came."""


def read_closing(text: str) -> datetime:
    """The year comes first, so that the order of day and month is never in doubt."""
    time = read_time(text.strip(), False) if _ISO_TIME.fullmatch(text.strip()) else None
    month = re.match(r"\s*\d+\D(\d+)", text)
    if time is None or not month or int(month[1]) != time.month:
        raise BayesdrillError(
            f"Cannot read the closing time {text[:60]!r}. Write the year, month, day and time, as "
            'in "2027-03-14 17:00", or with a time zone, as in "2027-03-14 17:00+05:30".'
        )
    return time


def late_rows(submissions: Sequence[Submission], closing: Closing) -> dict[int, bool]:
    """The rows that are not known to be on time, each with whether it is known to be late."""
    closes, day_first = closing.closes, closing.day_first
    if closes is None:
        return {}
    rows = [one for one in submissions if not one.is_empty]
    if rows and not any(one.time for one in rows):
        raise BayesdrillError(
            "A closing time needs each row's time, in a column such as Timestamp or Submitted at."
        )
    orders = day_orders(one.time for one in submissions)
    if day_first is not None and day_first not in orders:
        raise BayesdrillError(f"The sheet's dates do not fit {_ORDERS[day_first]}.")
    orders = orders if day_first is None else [day_first]
    found = {}
    for one in rows:
        verdicts = {_is_late(one, closes, order) for order in orders}
        if len(verdicts) > 1:
            raise BayesdrillError(
                f"Row {one.row} has the time {one.time}, and whether that is late depends on "
                "which number is the day. Add --day-first or --month-first."
            )
        if (verdict := verdicts.pop()) is not False:
            found[one.row] = bool(verdict)
    return found


def on_time(
    student: str, own: list[Submission], late: Mapping[int, bool]
) -> tuple[list[Submission], str, str]:
    """The rows of one student that may count, a notice, and any reason to hold the script."""
    after = [one for one in own if one.row in late]
    if not after:
        return own, "", ""
    remedy = f"To count it, add --accept-late {shlex.quote(student)}"
    if one := next((one for one in after if not late[one.row]), None):
        doubt = f"Row {one.row} ({student}) has no time that shows whether it was late. {remedy}"
        return own, "", doubt
    last = after[-1]
    text = f"Row {last.row} ({student}) came in after the closing time, at {last.time}"
    if earlier := [one for one in own if one.row not in late and not one.is_empty]:
        return earlier, f"{text}, so only what came in on time counts. {remedy}", ""
    return own, "", f"{text}. {remedy}"


def _is_late(one: Submission, closes: datetime, day_first: bool) -> bool | None:
    time = read_time(one.time, day_first)
    if time is None:
        return None
    if time.tzinfo and not closes.tzinfo:
        offset = time.isoformat(timespec="seconds")[19:]
        raise BayesdrillError(
            f"The sheet's times have a time zone, as in {one.time}. Add the closing time's own "
            f"zone, such as +05:30 for India. In the sheet's zone, it is "
            f'"{closes:%Y-%m-%d %H:%M}{offset}".'
        )
    if closes.tzinfo and not time.tzinfo:
        raise BayesdrillError(
            f"Row {one.row} has the time {one.time}, with no offset from UTC. Give the closing "
            "time as the sheet's own clock would show it, with no time zone."
        )
    if _HAS_CLOCK.search(one.time) or time > closes:
        return time > closes
    # A date alone may stand for any moment of that day.
    return False if time + timedelta(days=1, minutes=-1) <= closes else None
