"""The questions in a spreadsheet: one a row, on every sheet that has the headings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from string import ascii_lowercase

from bayesdrill.errors import BayesdrillError, listed
from bayesdrill.importing.rows import Row, SourceFile
from bayesdrill.marking.tables import HEADER_SEARCH_ROWS, Grid, read_grids

_LETTERS = ascii_lowercase[:8]
_HEADINGS = {
    "question": r"(questions?|ques|stem|item|problem)( ?(text|statement|stem))?|prompt",
    "answer": r"((correct|right) ?)?(answers?|ans)( ?(key|option|letter))?|key"
    r"|(correct|right)( ?(options?|choices?))?",
    "solution": r"(worked )?solutions?|explanations?|working|feedback|rationale",
    "marks": r"(max )?marks?|points?|score",
    "topic": r"topics?|category|chapter",
}
_OPTION = re.compile(r"(?:(?:option|opt|choice|answer|alternative) ?)?([a-h1-8])")
_LABELLED = re.compile(r"\(?([A-Ha-h])[.)]\s+(.+)", re.DOTALL)
_NO_OPTION = re.compile(r"[-–—]*|n/?a", re.IGNORECASE)
_MONTH = "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
_AS_A_DATE = re.compile(rf"\d{{4}}-\d\d-\d\d( [\d:]+)?|\d\d?-{_MONTH}(-\d+)?|{_MONTH}-\d\d")
_ERROR = re.compile(r"#(ERROR!|NAME\?|VALUE!|REF!|DIV/0!|NUM!|N/A)|Err:\d+")


def read_spreadsheet(path: Path) -> SourceFile | None:
    """None if no row holds the headings."""
    tables: dict[str, tuple[int, Grid, int]] = {}
    for grid in read_grids(path, as_shown=True):
        for index, titles in enumerate(grid.rows[:HEADER_SEARCH_ROWS]):
            names = set(map(_column_name, titles)) - {""}
            if {"question", "answer"} <= names:
                if len(names) > tables.get(grid.sheet, (0,))[0]:
                    tables[grid.sheet] = len(names), grid, index
                break
    source = SourceFile()
    for name, (_, grid, start) in tables.items():
        place = f"sheet {name}, row" if len(tables) > 1 else "row"
        source.rows += _rows(path, grid, start, place)
        if unread := [x for x in grid.rows[start] if x.strip() and not _column_name(x)]:
            source.notices.append(f"These columns were not used: {listed(unread)}.")
    return source if tables else None


def _column_name(title: str) -> str:
    """A field's name, an option's letter, or nothing."""
    bare = re.sub(r"(?<=\w) ?\((?![A-Ha-h1-8]\)).*\)", "", title)
    words = " ".join(re.findall(r"[^\W_]+|#", bare.casefold()))
    if option := _OPTION.fullmatch(words):
        return _LETTERS[int(option[1]) - 1] if option[1].isdigit() else option[1]
    return next((name for name, pattern in _HEADINGS.items() if re.fullmatch(pattern, words)), "")


def _rows(path: Path, grid: Grid, start: int, place: str) -> Iterator[Row]:
    titles, columns = grid.rows[start], dict[str, int]()
    for index, title in enumerate(titles):
        if (name := _column_name(title)) and columns.setdefault(name, index) != index:
            raise BayesdrillError(
                f"{path} has the columns {titles[columns[name]]!r} and {title!r}, which mean the "
                "same. Rename the one that should not be used."
            )
    width = max(k for k, title in enumerate(titles, 1) if title.strip())
    is_numbered = "a" in columns and "1" in titles[columns["a"]]
    for number, cells in enumerate(grid.rows[start + 1 :], start + 2):
        texts = {name: "".join(cells[k : k + 1]).strip() for name, k in columns.items()}
        is_heading = all(_column_name(text) == name for name, text in texts.items())
        if is_heading or not any(map(str.isalnum, "".join(cells))):
            continue
        fault = _cell_fault(texts)
        spills = any(map(str.strip, cells[width:])) or (
            len(cells) > len(titles) and texts.get("solution", "") in list("ABCDE")
        )
        if grid.separator and spills:
            fault = (
                f"It has more cells than headings. Put quotation marks round any cell that holds "
                f"{grid.separator!r}."
            )
        options = _options([texts.pop(letter, "") for letter in _LETTERS])
        row = Row(f"{place} {number}", texts["question"], options, texts["answer"], fault=fault)
        yield replace(
            row,
            solution=texts.get("solution", ""),
            marks=texts.get("marks", ""),
            topic=texts.get("topic", ""),
            has_numbered_options=is_numbered,
            has_decimal_commas=grid.separator == ";",
        )
    if grid.fault:
        fault = "Its quotation marks do not pair up, so it and any later rows could not be read."
        yield Row(f"{place} {len(grid.rows) + 1}", "", fault=fault)


def _options(cells: Sequence[str]) -> tuple[str, ...]:
    """Without the empty cells at the end, and without letters that were typed before each."""
    options = list(cells)
    if all(map(_NO_OPTION.fullmatch, options)):
        return ()
    while not options[-1] or (len(options) > 4 and _NO_OPTION.fullmatch(options[-1])):
        options.pop()
    labelled = [found for found in map(_LABELLED.fullmatch, options) if found]
    if "".join(found[1].lower() for found in labelled) == _LETTERS[: len(options)]:
        return tuple(found[2] for found in labelled)
    return tuple(options)


def _cell_fault(texts: dict[str, str]) -> str:
    remedy = "Format the cell as Text, and type it again."
    for name, text in texts.items():
        cell = f"Option {name.upper()}" if name in _LETTERS else f"The {name}"
        if _ERROR.fullmatch(text):
            return f"{cell} is {text}, since the spreadsheet ran it as a formula. {remedy}"
        if _AS_A_DATE.fullmatch(text):
            return (
                f"{cell} is the date {text}, which the spreadsheet may have made from a fraction "
                f"or a range. {remedy} Write a real date in words."
            )
    return ""
