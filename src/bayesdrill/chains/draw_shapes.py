"""A wide or long table of draws, sorted into an array of chains for each quantity."""

import re
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from bayesdrill.chains.data_table import DataError, plain
from bayesdrill.chains.draw_sources import skipped
from bayesdrill.chains.draw_text import CHAIN_HEADING, Column, DrawTable, Indices
from bayesdrill.chains.mixing import Array
from bayesdrill.errors import listed

# In order of preference. R's .draw runs on through all the chains, and .iteration does not.
_COUNTERS = ("iteration", "iterations", "iter", "draw")
_ROW_NAMES = re.compile(r"\d*|unnamed_\d+")
_ROW_NUMBERS = re.compile(r"x(_\d)?|index|sample|row|id|v1")
_NAME_HEADINGS = {"parameter", "parameters", "param", "variable", "var", "name", "term", "key"}


def quantities(table: DrawTable, is_one_chain: bool, notes: list[str]) -> dict[str, Array]:
    """Each quantity by chain and draw. `is_one_chain` applies where no column names the chain."""
    chain, counter, columns = _roles(table, is_one_chain, notes)
    chains = _codes(chain.values)
    if counter and _count(draws := _codes(chains, counter.values)) < len(draws):
        order = _by_draw(table, chain, draws)
        dimensions = _dimensions(columns, order)
    else:
        dimensions = _dimensions_by_pattern(table, columns, chains, has_counter=bool(counter))
        entries = _codes(chains, *(x.values for x in dimensions))
        places = counter.values if counter and not dimensions else _running_count(entries)
        order = _by_draw(table, chain, _codes(chains, places))
    order = _by_entry(table, order, dimensions)
    firsts = order[:, 0]
    starts = firsts[np.unique(chains[firsts], return_index=True)[1]]
    lengths = zip(starts, np.bincount(chains[firsts]).tolist(), strict=True)
    refuse_unequal(table.path, {f"chain {chain.label(row)}": n for row, n in lengths})
    order = order.reshape(len(starts), -1, order.shape[1])

    found: dict[str, Array] = {}
    for column in columns:
        if any(column is dimension for dimension in dimensions):
            continue
        if column.fault:
            raise DataError(f"{table.path}: {column.fault}.")
        if column.words:
            notes += skipped("a column of words", [column.heading])
        elif _is_progression(values := column.values[order]):
            notes += skipped("a column that counts the rows", [column.heading])
        else:
            for name, entry in _names(column, values, dimensions, order[0, 0]):
                if name in found:
                    raise DataError(f"{table.path} has more than one column for {name}.")
                found[name] = values[..., entry]
    return found


def refuse_unequal(source: Path | str, lengths: Mapping[str, int]) -> None:
    if len(set(lengths.values())) > 1:
        shown = listed([f"{length} in {chain[-45:]}" for chain, length in lengths.items()], 8)
        raise DataError(f"{source}: the chains must be equally long, but there are {shown}.")


def _roles(
    table: DrawTable, is_one_chain: bool, notes: list[str]
) -> tuple[Column, Column | None, list[Column]]:
    """The column that names the chain, any that numbers the draws, and those left to read."""
    chains, counters, columns = [], [], []
    for place, column in enumerate(table.columns):
        name = plain(column.heading)
        if CHAIN_HEADING.fullmatch(name):
            chains.append(column)
        elif name in _COUNTERS and (column.fault or _is_whole(column, allow_gaps=True)):
            counters.append(column)
        elif not name and np.isnan(column.values).all():
            continue
        elif _is_row_names(column, place):
            notes += skipped("the row names", [column.heading or f"column {place + 1}"])
        elif not column.heading:
            raise DataError(f"{table.path}: column {place + 1} has no heading.")
        else:
            columns.append(column)
    counter = min(counters, key=lambda x: _COUNTERS.index(plain(x.heading)), default=None)
    if counter and counter.fault:
        raise DataError(f"{table.path}: {counter.fault}.")
    for column in [*chains, counter] if counter else chains:
        for row in table.rows[np.isnan(column.values)]:
            raise DataError(f"{table.path}: row {row} has no value for {column.heading}.")
    if chains:
        if _count(_codes(*(x.values for x in chains))) > _count(_codes(chains[0].values)):
            raise DataError(f"{table.path} has more than one column for chain. Rename one.")
        return chains[0], counter, columns
    # Chains that are stacked or side by side could hide their disagreement if read as one.
    is_one_run = counter and plain(counter.heading) != "draw" and _rises(counter.values)
    is_side_by_side = any(re.search(r"chain_?\d", plain(x.heading)) for x in columns)
    if is_side_by_side or not (is_one_chain or is_one_run):
        raise DataError(
            f"{table.path} needs a column called chain, and one for each parameter. If all the "
            "rows come from one chain, fill that column with 1. You can also give one file for "
            "each chain."
        )
    return Column("chain", np.ones(len(table.rows))), counter, columns


def _is_row_names(column: Column, place: int) -> bool:
    name = plain(column.heading)
    if _ROW_NAMES.fullmatch(name) and not column.heading.isdecimal():
        return place == 0 or _is_whole(column)
    # X is also a common name for a parameter, and a few draws can rise by chance.
    is_rising = len(column.values) >= 10 and _is_whole(column) and _rises(column.values)
    return is_rising and bool(_ROW_NUMBERS.fullmatch(name))


def _by_draw(table: DrawTable, chain: Column, draws: Indices) -> Indices:
    """The table's rows, with one line of the result for each draw."""
    sizes = np.bincount(draws)
    usual = int(np.bincount(sizes).argmax())
    for row in np.flatnonzero(sizes[draws] != usual).tolist():
        raise DataError(
            f"{table.path}: the draw in row {table.rows[row]} (chain {chain.label(row)}) has "
            f"{sizes[draws[row]]} of the table's rows, but most draws have {usual}. Look for a "
            "missing or repeated row, and check that a column called draw numbers the draws."
        )
    return np.argsort(draws, kind="stable").reshape(-1, usual)


def _dimensions(columns: list[Column], order: Indices) -> list[Column]:
    """The columns that tell a draw's rows apart, and hold the same levels in every draw."""
    found: list[Column] = []
    entries = np.zeros(order.shape[1], np.intp)
    # Names come first, so that a parameter called b is split by its index and not the reverse.
    for column in sorted(columns, key=lambda x: not _holds_names(x)):
        levels = np.sort(column.values[order], axis=1)
        finer = _codes(entries, column.values[order[0]])
        if _count(finer) > _count(entries) and _same(levels, levels[:1]):
            found.append(column)
            entries = finer
    if _count(entries) < len(entries):
        # A misspelt level must be reported as one, so its column is still a dimension.
        found += [
            x for x in columns if x.words and not _same(x.values[order], x.values[order[:, :1]])
        ]
    return found


def _dimensions_by_pattern(
    table: DrawTable, columns: list[Column], chains: Indices, has_counter: bool
) -> list[Column]:
    """The dimensions of a table in which no number of a draw is repeated."""
    found = []
    rows = np.flatnonzero(chains == 0)
    for column in columns:
        if column.words and not column.fault:
            repeats = 1 < len(np.unique(column.values[rows])) <= len(rows) / 2
            is_index = not has_counter or _holds_names(column) or _cycles(column.values[rows])
            if repeats and is_index:
                found.append(column)
    rows = rows[_codes(chains[rows], *(x.values[rows] for x in found)) == 0]
    for column in [] if has_counter else columns:
        if _is_whole(column) and _cycles(column.values[rows]):
            raise DataError(
                f"{table.path}: {column.heading} repeats in a fixed pattern, so each draw seems "
                "to have several rows. Add a column called draw that numbers the draws."
            )
    return found


def _by_entry(table: DrawTable, order: Indices, dimensions: list[Column]) -> Indices:
    """The same rows, with each draw's entries in the order that the first draw has."""
    entries = _codes(np.zeros(order.size), *(x.values for x in dimensions))[order]
    ranks = entries.argsort(axis=1, kind="stable")
    order, entries = (np.take_along_axis(x, ranks, axis=1) for x in (order, entries))
    for draw, entry in np.argwhere(np.diff(entries, axis=1) == 0):
        first, second = table.rows[order[draw, entry : entry + 2]]
        raise DataError(
            f"{table.path}: rows {first} and {second} are the same draw of the same chain, and no "
            "column tells them apart in every draw. Give each chain its own number."
        )
    for draw, entry in np.argwhere(entries != entries[0]):
        row = table.rows[order[draw, entry]]
        one, other = (
            {",".join(x.label(k) for x in dimensions) for k in order[d]} for d in (0, draw)
        )
        raise DataError(
            f"{table.path}: the draws in rows {table.rows[order[0].min()]} and {row} have "
            f"different entries. Only one of them has {listed(sorted(one ^ other), 4)}."
        )
    return order[:, order[0].argsort()]


def _names(
    column: Column, values: Array, dimensions: list[Column], rows: Indices
) -> list[tuple[str, int]]:
    """The name and place of each distinct entry of a column. `rows` are those of one draw."""

    def leaders(kept: list[Column]) -> Indices:
        entries = _codes(np.zeros(len(rows)), *(x.values[rows] for x in kept))
        return np.unique(entries, return_index=True)[1][entries]

    if not dimensions:
        return [(column.heading, 0)]
    is_named = _holds_names(dimensions[0]) and plain(column.heading) in ("value", "estimate")
    kept = dimensions
    # xarray repeats a quantity along each dimension that it does not have.
    for dimension in [] if is_named else dimensions:
        others = [x for x in kept if x is not dimension]
        if _same(values, values[..., leaders(others)]):
            kept = others
    names = []
    for entry in np.unique(leaders(kept)).tolist():
        labels = [x.label(rows[entry]) for x in kept]
        stem = labels.pop(0) if is_named else column.heading
        index = ",".join(label for label in labels if label not in ("", "NA"))
        names.append((f"{stem}[{index}]" if index else stem, entry))
    return names


def _codes(*keys: Array | Indices) -> Indices:
    """The rank of each row among the distinct rows of these columns."""
    codes = np.unique(keys[0], return_inverse=True)[1]
    for key in keys[1:]:
        levels, places = np.unique(key, return_inverse=True)
        codes = np.unique(codes * len(levels) + places, return_inverse=True)[1]
    return codes


def _count(codes: Indices) -> int:
    return int(codes.max()) + 1


def _running_count(codes: Indices) -> Indices:
    """How many earlier rows have each row's code."""
    places = codes.argsort(kind="stable").argsort()
    return places - np.searchsorted(np.sort(codes), codes)


def _holds_names(column: Column) -> bool:
    return bool(column.words) and plain(column.heading) in _NAME_HEADINGS


def _is_whole(column: Column, allow_gaps: bool = False) -> bool:
    values = column.values[~np.isnan(column.values)] if allow_gaps else column.values
    return not column.words and _are_counts(values)


def _are_counts(values: Array) -> bool:
    return bool(((values == np.floor(values)) & (np.abs(values) < 1e12)).all())


def _rises(values: Array) -> bool:
    return bool((np.diff(values) > 0).all())


def _is_progression(values: Array) -> bool:
    """Whether whole numbers rise by one fixed step along every chain."""
    if values.shape[1] < 3 or not _are_counts(values):
        return False
    steps = np.diff(values, axis=1)
    return bool(steps.min() == steps.max() > 0)


def _cycles(values: Array) -> bool:
    """Whether values repeat as an index does: 1, 2, 3, 1, 2, 3 or 1, 1, 1, 2, 2, 2."""
    levels = values[np.sort(np.unique(values, return_index=True)[1])]
    cycle = np.repeat(levels, np.argmax(values != values[0]))
    if not 1 < len(levels) < len(values) or len(values) % len(cycle):
        return False
    return _same(values.reshape(-1, len(cycle)), cycle)


def _same(left: Array, right: Array) -> bool:
    return bool(((left == right) | (np.isnan(left) & np.isnan(right))).all())
