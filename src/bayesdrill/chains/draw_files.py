"""Any sampler's files as one set of chains, with a note of everything that was left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from bayesdrill.chains import coda
from bayesdrill.chains.data_table import DataError, plain
from bayesdrill.chains.draw_shapes import quantities, refuse_unequal
from bayesdrill.chains.draw_sources import (
    DIVERGENCE_FLAGS,
    posterior_rows,
    sampler_statistics,
    skipped,
    stan_settings,
)
from bayesdrill.chains.draw_text import parse_table, read_lines
from bayesdrill.chains.mixing import Array
from bayesdrill.errors import listed


@dataclass(frozen=True)
class Draws:
    by_name: dict[str, Array]
    """Each finite quantity, with a row for each chain. In CODA files their lengths may differ."""
    divergences: int
    divergent_share: float
    notes: list[str]
    """What was read, and what was skipped."""
    problems: list[str]
    """Reasons to distrust the run that no summary would show."""


def read_draws(paths: Sequence[Path]) -> Draws:
    """The chains in these files. A file may also hold only the sampler's statistics."""
    notes: list[str] = []
    files, flags = [], []
    for path, found in _read_files(paths, notes):
        statistics = {name: found.pop(name) for name in sampler_statistics(found)}
        flag = next((name for name in statistics if plain(name) in DIVERGENCE_FLAGS), None)
        if flag:
            flags.append(_divergences(path, flag, statistics.pop(flag)))
        notes += skipped("the sampler's statistics", (x.removesuffix("__") for x in statistics))
        if found:
            files.append((path, found))
        elif not flag or len(paths) == 1:
            raise DataError(f"{path} has no column of draws.")
    if not files:
        raise DataError("These files hold only the sampler's statistics. Give the draws too.")
    by_name = _join(files)
    chains = len(next(iter(by_name.values())))
    lengths = " or ".join(map(str, sorted({x.shape[1] for x in by_name.values()})))
    if sum(map(len, flags)) != chains:
        notes.append(
            f"Divergences are recorded for {sum(map(len, flags))} chains, not {chains}."
            if flags
            else "No column records divergences, so any that the sampler met are not counted."
        )
    finite = {name: x for name, x in by_name.items() if np.isfinite(x).all()}
    divergences = int(sum(flag.sum() for flag in flags))
    return Draws(
        finite,
        divergences,
        divergences / (sum(flag.size for flag in flags) or 1),
        [f"Chains: {chains}, each of {lengths} draws.", *dict.fromkeys(notes)],
        _not_finite({k: x for k, x in by_name.items() if k not in finite}) + _copies(finite),
    )


def _read_files(paths: Sequence[Path], notes: list[str]) -> list[tuple[Path, dict[str, Array]]]:
    files, indices, coda_chains = [], [], []
    for path in paths:
        if not path.is_file():
            raise DataError(f"There is no file {path}. Name the files that hold the draws.")
        lines = read_lines(path)
        if coda.is_index(lines):
            indices.append(path)
        elif coda.is_chain(lines):
            coda_chains.append((path, lines))
        else:
            table = posterior_rows(parse_table(path, lines), notes)
            is_one_chain = len(paths) > 1 or bool(stan_settings(table))
            files.append((path, quantities(table, is_one_chain, notes)))
    if not coda_chains:
        coda_chains = [(x, read_lines(x)) for index in indices for x in coda.chains_beside(index)]
    index_of = {path: coda.index_of(path, indices) for path, _ in coda_chains}
    for path, lines in coda_chains:
        files.append((path, coda.read_chain(path, lines, index_of[path])))
        notes.append(f"Read {path}, with the names in {index_of[path]}.")
    used = {index.resolve() for index in index_of.values()}
    notes += skipped(
        "an index with no chains", (str(x) for x in indices if x.resolve() not in used)
    )
    notes += coda.unread_chains(index_of)
    return files


def _join(files: list[tuple[Path, dict[str, Array]]]) -> dict[str, Array]:
    first_path, first = files[0]
    for path, found in files:
        if odd := sorted(found.keys() ^ first.keys()):
            raise DataError(
                f"{first_path} and {path} are not chains of one model: only one of them has "
                f"{listed(odd, 4)}."
            )
    for name in first:
        refuse_unequal(
            f"The draws of {name}", {str(path): found[name].shape[1] for path, found in files}
        )
    return {name: np.concatenate([found[name] for _, found in files]) for name in first}


def _divergences(path: Path, name: str, flags: Array) -> Array:
    if not (np.isfinite(flags) & (flags >= 0)).all():
        raise DataError(f"{path}: {name} must be 0 or 1, or true or false, in every row.")
    return flags


def _not_finite(by_name: dict[str, Array]) -> list[str]:
    if not by_name:
        return []
    counts = [f"{name} ({(~np.isfinite(x)).sum()} of {x.size})" for name, x in by_name.items()]
    return [
        f"Some draws are missing, NaN or infinite, so there is no summary of {listed(counts, 30)}. "
        "Look for a division by zero, an overflow, or an improper posterior."
    ]


def _copies(by_name: dict[str, Array]) -> list[str]:
    """Copies of a chain always agree, and would multiply its effective sample size."""
    moving = [x for x in by_name.values() if (x != x[:, :1]).any()]
    for one, other in combinations(range(len(moving[0]) if moving else 0), 2):
        if all(np.array_equal(x[one], x[other]) for x in moving):
            return [
                f"Chains {one + 1} and {other + 1} are identical, so their agreement shows "
                "nothing. Give each file once, and run each chain with its own seed."
            ]
    return []
