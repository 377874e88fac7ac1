"""One quantity's trace, density and autocorrelation plots, as SVG."""

import math

import numpy as np

from bayesdrill.mcmc.formulas import autocorrelations
from bayesdrill.render.figures import scale, tick_label, ticks
from bayesdrill.render.templating import new_environment
from bayesdrill.solver.numeric.functions import Array

_ENVIRONMENT = new_environment()
_LEFT, _RIGHT, _TOP, _BOTTOM = 48, 244, 18, 112
_MOST_TRACED, _BINS, _LAGS = 500, 60, 30


def plots_of(chains: Array) -> list[str]:
    """Nothing, for a quantity that never varies."""
    if not np.ptp(chains):
        return []
    return [trace_plot(chains), _density_plot(chains), _autocorrelation_plot(chains)]


def trace_plot(chains: Array) -> str:
    every = math.ceil(chains.shape[1] / _MOST_TRACED)
    draws = np.arange(1.0, chains.shape[1] + 1)[::every]
    return _plot("Trace", draws, chains[:, ::every], (chains.min(), chains.max()))


def _density_plot(chains: Array) -> str:
    low, high = np.quantile(chains, [0.001, 0.999])
    edges = np.linspace(*((low, high) if low < high else (chains.min(), chains.max())), _BINS + 1)
    kernel = np.exp(-(np.arange(-5, 6) ** 2) / 6)
    # Dividing by the kernel's reach keeps a density that is high at an end from sagging there.
    reach = np.convolve(np.ones(_BINS), kernel, "same")
    heights = np.array(
        [np.convolve(np.histogram(x, edges)[0], kernel, "same") / reach for x in chains]
    )
    return _plot(
        "Density", (edges[:-1] + edges[1:]) / 2, heights, (0, heights.max()), y_ticks=False
    )


def _autocorrelation_plot(chains: Array) -> str:
    lags = min(_LAGS, chains.shape[1] - 1)
    rows = [
        np.append(1, autocorrelations(x, lags)) if np.ptp(x) else np.ones(lags + 1) for x in chains
    ]
    return _plot(
        "Autocorrelation by lag",
        np.arange(lags + 1.0),
        np.array(rows),
        (min(np.min(rows), -0.1), 1),
    )


def _plot(
    title: str, x: Array, lines: Array, limits: tuple[float, float], y_ticks: bool = True
) -> str:
    across, up = scale(x[0], x[-1], _LEFT, _RIGHT), scale(*limits, _BOTTOM, _TOP)
    return _ENVIRONMENT.get_template("figures/lines.svg").render(
        title=title,
        left=_LEFT,
        right=_RIGHT,
        top=_TOP,
        bottom=_BOTTOM,
        lines=[
            " ".join(f"{across(a)},{up(b)}" for a, b in zip(x.tolist(), y, strict=True))
            for y in lines.tolist()
        ],
        x_ticks=[(across(t), tick_label(t)) for t in ticks(x[0], x[-1], 5)],
        y_ticks=[(up(t), tick_label(t)) for t in ticks(*limits, 5) if y_ticks],
    )
