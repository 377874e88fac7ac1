"""Tracing a fault back to its line in a Markdown question."""

from collections.abc import Iterator
from contextlib import contextmanager


class Text(str):
    """Text that knows the line on which it starts."""

    line: int

    def __new__(cls, text: str, line: int) -> "Text":
        made = super().__new__(cls, text)
        made.line = line
        return made

    def __getnewargs__(self) -> tuple[str, int]:  # type: ignore[override]
        return str(self), self.line


@contextmanager
def at_line(place: int | object, fragment: str = "") -> Iterator[None]:
    """Gives any fault this line, or the line of a `fragment` of this Text, unless it has one."""
    try:
        yield
    except Exception as error:
        if isinstance(place, Text):
            place = place.line + place.count("\n", 0, max(place.find(fragment), 0))
        if isinstance(place, int) and line_of(error) is None:
            vars(error)["document_line"] = place
        raise


def line_of(error: BaseException) -> int | None:
    line: int | None = vars(error).get("document_line")
    return line
