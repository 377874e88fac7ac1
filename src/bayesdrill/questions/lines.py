"""Tracing a fault back to its line in a Markdown question."""


class Text(str):
    """Text that knows the line on which it starts."""

    line: int

    def __new__(cls, text: str, line: int) -> "Text":
        made = super().__new__(cls, text)
        made.line = line
        return made

    def __getnewargs__(self) -> tuple[str, int]:  # type: ignore[override]
        return str(self), self.line


class at_line:  # noqa: N801
    """Gives any fault this line, or the line of a `fragment` of this Text, unless it has one."""

    def __init__(self, place: int | object, fragment: str = "") -> None:
        self._place, self._fragment = place, fragment

    def __enter__(self) -> None:
        pass

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> None:
        if isinstance(error, Exception) and line_of(error) is None:
            place = self._place
            if isinstance(place, Text):
                place = place.line + place.count("\n", 0, max(place.find(self._fragment), 0))
            if isinstance(place, int):
                vars(error)["document_line"] = place


def line_of(error: BaseException) -> int | None:
    line: int | None = vars(error).get("document_line")
    return line
