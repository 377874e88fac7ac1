"""What a run's table says of each quantity."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from bayesdrill.chains import pareto
from bayesdrill.chains.data_table import DataError
from bayesdrill.chains.mixing import Array, effective_sizes, normal_scores, rhat, split

LEAST_DRAWS = 10

# Chains that stand still in different places have no finite R-hat, and JSON needs one.
_RHAT_IF_STUCK = 1e6
_NUMBERS_AT_ONCE = 200_000


@dataclass(frozen=True)
class DrawSummary:
    """R-hat, the two ESS and the MCSE are None for a quantity that never varies."""

    mean: float
    sd: float
    lower: float
    upper: float
    rhat: float | None = None
    ess_bulk: float | None = None
    ess_tail: float | None = None
    mcse_mean: float | None = None
    sd_error: float = 0
    """The Monte Carlo error of the sd, as a share of it. It is infinite if the sd is."""
    tail_shape: float = 0
    """The Pareto k of the heavier tail. At 1 or more there is no mean."""
    start_distance: float = 0
    """How far out the farthest first draw is, over the farthest draw of any second half."""

    @property
    def has_mean(self) -> bool:
        """Whether the tails are light enough for the draws to estimate a mean."""
        return self.tail_shape <= pareto.LARGEST_USABLE_SHAPE

    def record(self) -> dict[str, float | None]:
        """The figures to print. Those that the draws cannot give are None."""
        figures = {
            "mean": self.mean,
            "sd": self.sd,
            "q2.5": self.lower,
            "q97.5": self.upper,
            "rhat": self.rhat,
            "ess_bulk": self.ess_bulk,
            "ess_tail": self.ess_tail,
            "mcse_mean": self.mcse_mean,
        }
        if not self.has_mean or math.isinf(self.sd_error):
            figures |= {"sd": None, "mcse_mean": None}
        return figures if self.has_mean else figures | {"mean": None}


def summarise(chains: Array) -> DrawSummary:
    """With rank-normalised split R-hat, and bulk and tail ESS. There is a row for each chain."""
    return summarise_all({"": chains})[""]


def summarise_all(draws: Mapping[str, Array]) -> dict[str, DrawSummary]:
    summaries: list[DrawSummary] = []
    for (chains, length), alike in groupby(draws.values(), np.shape):
        if length < LEAST_DRAWS:
            raise DataError(f"Diagnostics need at least {LEAST_DRAWS} draws in each chain.")
        columns, size = list(alike), math.ceil(_NUMBERS_AT_ONCE / (chains * length))
        with np.errstate(all="ignore"):
            for start in range(0, len(columns), size):
                summaries += _summaries(np.array(columns[start : start + size], float))
    return dict(zip(draws, summaries, strict=True))


def _summaries(draws: Array) -> Iterator[DrawSummary]:
    def each(values: Array) -> Array:
        return values[:, None, None]

    # Dividing by a power of two loses nothing, and keeps the squares of huge draws finite.
    sizes = np.ldexp(1.0, np.frexp(np.abs(draws).max((1, 2)))[1] - 1)
    draws = draws / each(sizes)
    pooled, halves = draws.reshape(len(draws), -1), split(draws)
    means, sds = pooled.mean(1), pooled.std(1, ddof=1)
    lower, low, middle, high, upper = np.quantile(
        np.sort(pooled), [0.025, 0.05, 0.5, 0.95, 0.975], 1
    )
    scores = normal_scores(halves)
    folded = normal_scores(np.abs(halves - each(np.median(halves, (1, 2)))))
    rhats = np.fmin(np.fmax(rhat(scores), rhat(folded)), _RHAT_IF_STUCK)
    tails = np.minimum(*(effective_sizes((halves <= each(x)).astype(float)) for x in (low, high)))
    squares = np.square(halves - each(means))
    sd_errors = squares.std((1, 2)) / squares.mean((1, 2)) / np.sqrt(4 * effective_sizes(squares))
    distances = np.abs(draws - each(middle))
    starts = distances[..., 0].max(1) / distances[..., draws.shape[2] // 2 :].max((1, 2))
    figures = [
        *(x * sizes for x in (means, sds, lower, upper)),
        *(rhats, effective_sizes(scores), tails, sds * sizes / np.sqrt(effective_sizes(halves))),
        *(sd_errors, _tail_shapes(pooled, sd_errors), starts),
    ]
    for row, spread in zip(np.transpose(figures).tolist(), np.ptp(pooled, 1), strict=True):
        yield DrawSummary(*row) if spread else DrawSummary(*row[:4])


def _tail_shapes(pooled: Array, sd_errors: Array) -> Array:
    """Fitted only where a few draws sway the sd, since a fit to any other tail is mere noise."""
    shapes, is_swayed = np.zeros(len(pooled)), sd_errors > 0.05
    if is_swayed.any() and pooled.shape[1] >= pareto.FEWEST_DRAWS:
        upper, lower = (pareto.tail_shapes(side * pooled[is_swayed]) for side in (1, -1))
        shapes[is_swayed] = np.fmax(np.fmax(upper, lower), 0)
    return shapes
