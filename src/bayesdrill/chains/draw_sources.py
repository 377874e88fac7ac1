"""What Stan, PyMC and ArviZ add to a table of draws: warm-up, groups and sampler statistics."""

import csv
import math
import re
from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from bayesdrill.chains.data_table import DataError, plain
from bayesdrill.chains.draw_text import DrawTable
from bayesdrill.errors import counted, listed

DIVERGENCE_FLAGS = {"divergent", "diverging", "is_divergent", "numerical_error"}

_STATISTICS = {
    "acceptance_rate", "accept_stat", "energy_error", "hamiltonian_energy",
    "hamiltonian_energy_error", "index_in_trajectory", "is_accept", "largest_eigval",
    "max_energy_error", "max_hamiltonian_energy_error", "mean_tree_accept", "n_leapfrog",
    "n_steps", "nom_step_size", "perf_counter_diff", "perf_counter_start", "process_time_diff",
    "reached_max_treedepth", "smallest_eigval", "step_size", "step_size_bar", "stepsize",
    "tree_depth", "treedepth",
}  # fmt: skip
# A model may have parameters with these names, so they count only beside one of those above.
_LIKELY_STATISTICS = {"divergences", "energy", "log_density", "lp"}
_WARMUP_FLAGS = {"warmup", "warm_up", "is_warmup", "tune", "tuning", "burnin", "burn_in"}
_APPROXIMATION_COLUMNS = {"log_g__", "log_q__", "lp_approx__"}
_STAN_SETTING = re.compile(r'"?#\s*(\w+)\s*=\s*([\w.]+)')


def skipped(what: str, names: Iterable[str]) -> list[str]:
    """The note that names what was left out, if anything was."""
    shown = listed(list(dict.fromkeys(names)), 30)
    return [f"Skipped {what}: {shown}."] if shown else []


def sampler_statistics(names: Collection[str]) -> list[str]:
    """The names that describe the sampler and not the model."""
    known = _STATISTICS | DIVERGENCE_FLAGS
    if not _STATISTICS.isdisjoint(map(plain, names)):
        known |= _LIKELY_STATISTICS
    return [name for name in names if name.endswith("__") or plain(name) in known]


def stan_settings(table: DrawTable) -> dict[str, str]:
    """The settings in the comments of a file that Stan wrote, which always holds one chain."""
    found = (_STAN_SETTING.match(line) for line in table.comments.values())
    settings = {setting[1]: setting[2] for setting in found if setting}
    is_stan = "stan_version_major" in settings or any(x.heading == "lp__" for x in table.columns)
    return settings if is_stan else {}


def posterior_rows(table: DrawTable, notes: list[str]) -> DrawTable:
    """The table without its warm-up and without ArviZ's other groups. Adds to `notes`."""
    table, settings = _posterior_group(table, notes), stan_settings(table)
    if not settings.get("method", "sample").startswith("sampl") or any(
        column.heading in _APPROXIMATION_COLUMNS for column in table.columns
    ):
        raise DataError(
            f"{table.path} comes from Stan's {settings.get('method', 'approximate')} method, which "
            "is not MCMC, so it has no chains to check. Run Stan with method=sample."
        )
    is_warmup = np.arange(len(table.rows)) < _stan_warmup(table, settings)
    columns = []
    for column in table.columns:
        is_flag = plain(column.heading) in _WARMUP_FLAGS and not column.words
        if is_flag and np.isin(column.values, (0, 1)).all():
            is_warmup |= column.values == 1
        else:
            columns.append(column)
    table = replace(table, columns=columns)
    if is_warmup.all():
        raise DataError(f"{table.path} holds only warm-up draws.")
    if is_warmup.any():
        notes.append(f"Skipped {counted(int(is_warmup.sum()), 'row')} of warm-up in {table.path}.")
        table = table.where(~is_warmup)
    if settings:
        notes += _stan_notes(table, settings)
    else:
        notes += skipped(f"the comments in these rows of {table.path}", map(str, table.comments))
    return table


def _stan_warmup(table: DrawTable, settings: dict[str, str]) -> int:
    """How many rows are warm-up. Stan marks their end, unless adaptation was turned off."""
    for row, line in table.comments.items():
        if "Adaptation terminated" in line:
            return int((table.rows < row).sum())
    is_saved = settings.get("save_warmup", "").lower() in ("1", "true")
    if not is_saved or settings.get("algorithm") == "fixed_param":
        return 0
    # RStan calls it warmup.
    warmup = _rows_for(settings, "num_warmup" if "num_warmup" in settings else "warmup")
    if warmup is None:
        raise DataError(f"{table.path} includes the warm-up, but does not say how long it is.")
    return warmup


def _rows_for(settings: dict[str, str], name: str) -> int | None:
    """How many rows Stan writes for the iterations in a setting. It always keeps the first."""
    try:
        return math.ceil(int(settings[name]) / int(settings.get("thin", 1)))
    except (KeyError, ValueError, ZeroDivisionError):
        return None


def _stan_notes(table: DrawTable, settings: dict[str, str]) -> list[str]:
    notes, found = [], len(table.rows)
    planned = _rows_for(settings, "num_samples") or found
    if found > planned:
        raise DataError(
            f"{table.path} has {found} draws, but its comments say {planned}. Give each chain in "
            "its own file, as Stan wrote it."
        )
    if found < planned:
        notes.append(f"{table.path} has only {found} of the {planned} draws that were asked for.")
    limit = settings.get("max_depth", settings.get("max_treedepth", ""))
    depths = [column.values for column in table.columns if column.heading == "treedepth__"]
    if limit.isdecimal() and depths and (cut := int((depths[0] >= int(limit)).sum())):
        notes.append(
            f"In {table.path}, {counted(cut, 'draw')} reached the maximum tree depth of {limit}. "
            "That slows the sampler, but does not bias it."
        )
    return notes


def _posterior_group(table: DrawTable, notes: list[str]) -> DrawTable:
    """ArviZ's headings, such as ('posterior', 'theta[0]', 'North'), become theta[North]."""
    tuples = [_tuple_parts(column.heading) for column in table.columns]
    has_groups = any(x[0] in ("posterior", "sample_stats") for x in tuples if len(x) > 1)
    columns, others, in_posterior = [], [], []
    for column, parts in zip(table.columns, tuples, strict=True):
        group = parts.pop(0) if has_groups and len(parts) > 1 else ""
        name, *levels = parts
        heading = f"{name.partition('[')[0]}[{','.join(levels)}]" if levels else name
        if group in ("", "posterior"):
            columns.append(replace(column, heading=heading))
        elif group == "sample_stats":
            # Marked as Stan marks them, so that none is taken for a parameter.
            columns.append(replace(column, heading=f"{heading}__"))
        else:
            others.append(group)
        if group in ("posterior", "sample_stats"):
            in_posterior.append(~np.isnan(column.values))
    notes += skipped("the groups that are not the posterior", others)
    table = replace(table, columns=columns)
    # A longer group, such as the warm-up, adds rows in which the posterior is empty.
    return table.where(np.any(in_posterior, axis=0)) if others and in_posterior else table


def _tuple_parts(heading: str) -> list[str]:
    if not re.fullmatch(r"\('.*,.*\)", heading):
        return [heading]
    parts = next(csv.reader([heading[1:-1]], quotechar="'", skipinitialspace=True))
    return [re.sub(r"^np\.\w+\('?(.*?)'?\)$", r"\1", part) for part in parts]
