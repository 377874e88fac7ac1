"""CODA output from JAGS and BUGS: a file for each chain, and an index of each quantity's lines."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bayesdrill.chains.data_table import DataError
from bayesdrill.chains.draw_text import parse_columns, read_lines
from bayesdrill.chains.mixing import Array
from bayesdrill.errors import listed

_INDEX_LINE = re.compile(r'\s*"?([^\W\d].*?)"?\s+(\d+)\s+(\d+)\s*')
_CHAIN_LINE = re.compile(r"\s*\d+\s+(\S*\d|[-+]?(NA|NaN|Inf))\s*", re.IGNORECASE)


def is_index(lines: list[str]) -> bool:
    return any(lines) and all(_INDEX_LINE.fullmatch(line) for line in lines if line.strip())


def is_chain(lines: list[str]) -> bool:
    return bool(_CHAIN_LINE.fullmatch(next(filter(str.strip, lines), "")))


def chains_beside(index: Path) -> list[Path]:
    """The chain files that belong to an index by their names."""
    found = sorted(path for path in index.parent.iterdir() if _belongs(path, index))
    if not found:
        raise DataError(f"{index} is a CODA index. Give its chain files with it.")
    return found


def index_of(chain: Path, given: list[Path]) -> Path:
    """The only index that was given, or else the one that has the chain file's name."""
    if len(given) == 1:
        return given[0]
    for path in sorted(chain.parent.iterdir()):
        if _belongs(chain, path):
            return path
    raise DataError(
        f"{chain} looks like a CODA chain, but no index is beside it. Give the index file too, "
        "which is usually called CODAindex.txt."
    )


def unread_chains(indices: Mapping[Path, Path]) -> list[str]:
    """A note on the chain files that lie beside those given. `indices` has each one's index."""
    read = {chain.resolve() for chain in indices}
    others = {
        str(path)
        for index in indices.values()
        for path in index.parent.iterdir()
        if _belongs(path, index) and path.resolve() not in read
    }
    if not others:
        return []
    return [f"Not read: {listed(sorted(others))}. To read every chain, give the index file alone."]


def read_chain(path: Path, lines: list[str], index: Path) -> dict[str, Array]:
    """Each quantity's draws, as one row."""
    rows = [number for number, line in enumerate(lines, 1) if line.strip()]
    body = [lines[row - 1] for row in rows]
    iterations, values = parse_columns(path, body, rows, ["the iteration", "the value"], " ")
    for column in (iterations, values):
        if column.words:
            raise DataError(f"{path}: {column.fault or 'the values are not numbers'}.")
    if not is_index(index_lines := read_lines(index)):
        raise DataError(f"{index}: each line needs a name, a first line and a last line.")
    entries = (found for line in index_lines if (found := _INDEX_LINE.fullmatch(line)))
    spans = {found[1]: slice(int(found[2]) - 1, int(found[3])) for found in entries}
    ordered = sorted(spans.values(), key=lambda span: span.start)
    if [span.start for span in ordered] + [len(body)] != [0] + [span.stop for span in ordered]:
        raise DataError(
            f"{index} does not list each of the {len(body)} lines of {path} once. Check that "
            "both files are complete, and come from the same run."
        )
    for name, span in spans.items():
        if not (np.diff(iterations.values[span]) > 0).all():
            raise DataError(
                f"{path}: the iterations of {name} are out of order. Check that {index} comes "
                "from the same run."
            )
    return {name: values.values[None, span] for name, span in spans.items()}


def _belongs(chain: Path, index: Path) -> bool:
    """CODAchain1.txt goes with CODAindex.txt, coda1.txt with codaIndex.txt, a.out with a.ind."""
    stem, suffix = chain.stem.lower(), chain.suffix.lower()
    root = re.sub(r"(chain)?[ _-]?\d*$", "", stem)
    names = [f"{root}index{suffix}"] if stem[-1:].isdigit() else []
    if suffix == ".out":
        names += [f"{stem}.ind", f"{root}.ind"]
    return index.name.lower() in names
