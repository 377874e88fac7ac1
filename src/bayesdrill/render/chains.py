"""A run's summary for the terminal and as JSON, and its files: draws, step log and HTML report."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from rich import box
from rich.console import Group
from rich.table import Table

from bayesdrill.chains.criteria import Criterion
from bayesdrill.chains.diagnostics import LEAST_ESS, MOST_RHAT, tail_problems
from bayesdrill.chains.mixing import Array
from bayesdrill.chains.pareto import LARGEST_USABLE_SHAPE
from bayesdrill.chains.summaries import DrawSummary
from bayesdrill.errors import counted
from bayesdrill.folders import csv_text
from bayesdrill.render.terminal import plain, spaced

if TYPE_CHECKING:
    from bayesdrill.mcmc.steps import Move, Update

DRAWS, REPORT, STEPS = "draws.csv", "report.html", "steps.csv"

_MOST_PLOTTED = 60
_HEADINGS = ["", "mean", "sd", "2.5%", "97.5%", "R-hat", "bulk ESS", "tail ESS", "MCSE"]


@dataclass(frozen=True)
class Report:
    draws: Mapping[str, Array]
    summaries: Mapping[str, DrawSummary]
    problems: Sequence[str]
    divergences: int
    opening: Sequence[str] = ()
    criteria: Mapping[str, Criterion] = field(default_factory=dict)

    @property
    def rows(self) -> list[list[str]]:
        return [_HEADINGS, *(_row(name, one) for name, one in self.summaries.items())]

    @property
    def closing(self) -> list[str]:
        lines = [_criterion(name, one) for name, one in self.criteria.items()]
        return lines + [f"Divergent iterations: {self.divergences}."] * bool(self.divergences)

    @property
    def verdict(self) -> str:
        if self.problems and self.problems == list(tail_problems(self.summaries)):
            return "The chains agree, but NOT every figure can be relied on."
        if self.problems:
            return "These chains have NOT converged. Do not rely on the figures."
        return (
            f"No sign of trouble: every R-hat is at most {MOST_RHAT}, and every ESS is at least "
            f"{LEAST_ESS}. That cannot prove convergence."
        )

    def record(self) -> dict[str, object]:
        return {
            "parameters": {name: one.record() for name, one in self.summaries.items()},
            "divergences": self.divergences,
            "converged": not self.problems,
            "problems": self.problems,
        }


def report_terminal(report: Report) -> Group:
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    headings, *rows = report.rows
    for heading in headings:
        table.add_column(heading, justify="right" if heading else "left", overflow="fold")
    for row in rows:
        table.add_row(*map(plain, row))
    verdict = plain(report.verdict, "bold red" if report.problems else "green")
    problems = (plain(f"- {problem}") for problem in report.problems)
    opening, closing = (Group(*map(plain, text)) for text in (report.opening, report.closing))
    ending = [closing] * bool(report.closing) + [Group(verdict, *problems)]
    return spaced([opening, table, *ending])


def report_html(report: Report) -> bytes:
    from bayesdrill.render.chain_plots import plots_of
    from bayesdrill.render.html import html_page

    # Where there are too many to plot, those that mix worst matter most.
    worst = sorted(report.draws, key=lambda name: report.summaries[name].ess_bulk or math.inf)
    plots = {name: plots_of(x) for name, x in report.draws.items() if name in worst[:_MOST_PLOTTED]}
    return html_page(
        "chains", heading="MCMC report", footer="", report=report, plots=plots
    ).encode()


def draws_csv(draws: Mapping[str, Array], divergent: Array) -> bytes:
    """The last column is named as Stan names it, so that `diagnose` reads both alike."""
    draws = {**draws, "divergent__": divergent} if divergent.any() else draws
    stacked = np.stack(list(draws.values()), -1)
    rows = (
        [chain, draw, *values.tolist()]
        for chain, one in enumerate(stacked, 1)
        for draw, values in enumerate(one, 1)
    )
    return _csv(["chain", "draw", *draws], rows)


def steps_csv(log: Sequence[Sequence["Move | Update"]]) -> bytes:
    rows = (
        [iteration, name, *_step_cells(event, entry)]
        for iteration, events in enumerate(log, 1)
        for event in events
        for entry, name in enumerate(event.names)
    )
    headings = "iteration name current proposal ratio uniform decision conditional value"
    return _csv(headings.split(), rows)


def _step_cells(event: "Move | Update", entry: int) -> list[object]:
    # Late, because `diagnose` should start without the samplers.
    from bayesdrill.mcmc.steps import Update

    if isinstance(event, Update):
        shown = ", ".join(f"{k}={x[entry]:.6g}" for k, x in event.parameters.items())
        return [*[""] * 5, f"{event.family}({shown})", event.drawn[entry]]
    parts = event.current, event.proposal, event.ratio, event.uniform, event.accepted
    *numbers, accepted = (x[entry] for x in np.broadcast_arrays(*parts))
    return [*numbers, "accept" if accepted else "reject", "", numbers[int(accepted)]]


def _csv(headings: list[str], rows: Iterable[Sequence[object]]) -> bytes:
    return (csv_text([headings]) + csv_text(rows)).encode()


def _row(name: str, one: DrawSummary) -> list[str]:
    # To three figures of the sd, which is finer than any run's Monte Carlo error.
    spread = one.sd if one.has_mean else (one.upper - one.lower) / 4
    places = 2 - math.floor(math.log10(spread)) if spread else 3

    def shown(value: float | None, places: int) -> str:
        if value is None:
            return "–"
        return f"{value:.{max(places, 0)}f}" if places < 9 and abs(value) < 1e12 else f"{value:.4g}"

    digits = [places, places, places, places, 3, 0, 0, places + 1]
    return [name, *map(shown, one.record().values(), digits)]


def _criterion(name: str, one: Criterion) -> str:
    se = f", se {one.se:.1f}" if one.se else ""
    line = f"{name.upper()} {one.value:.1f} ({one.penalty:.1f} effective parameters{se})."
    if one.unreliable:
        line += (
            f" It is unreliable, because Pareto k is above {LARGEST_USABLE_SHAPE} for "
            f"{counted(one.unreliable, 'observation')}."
        )
    return line
