"""The times at which a sheet's rows were submitted."""

import re
from collections.abc import Iterable
from datetime import datetime

_DAY_AND_MONTH = re.compile(r"(?<![\d:./-])(\d\d?)[-/.](\d\d?)[-/.]\d")
_NO_DATE = datetime(1, 1, 1)


def day_orders(times: Iterable[str]) -> list[bool]:
    """Whether the day comes first in 3/4/2027: either way, unless 13/4/2027 rules one out."""
    dates = list(filter(None, map(_DAY_AND_MONTH.search, times)))
    months = {True: 2, False: 1}
    possible = [way for way, at in months.items() if all(int(x[at]) <= 12 for x in dates)]
    return possible or list(months)


def read_time(text: str, day_first: bool) -> datetime | None:
    """It has a time zone only if it gives its offset, since a name such as IST has several."""
    # Late, because most runs need no times.
    from dateutil.parser import parse

    try:
        time = parse(
            # dateutil would take GMT+5:30 in the POSIX sense, which has the other sign.
            re.sub(r"(GMT|UTC)(?=[+-])", "", text, flags=re.IGNORECASE),
            default=_NO_DATE,
            dayfirst=day_first and bool(_DAY_AND_MONTH.search(text)),
            tzinfos=lambda _name, offset: offset,
        )
        # An offset of a day or more fails only when it is used.
        time.utcoffset()
    except (ValueError, OverflowError):
        return None
    return None if time.year == _NO_DATE.year else time
