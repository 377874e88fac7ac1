"""One quantity's trace, density and autocorrelation plots, as SVG."""

import math

import numpy as np

from bayesdrill.chains.mixing import Array, autocovariances
from bayesdrill.marking.key import Chart
from bayesdrill.render.charts import charts_svg

_MOST_TRACED, _BINS, _LAGS = 500, 60, 30


def plots_of(chains: Array) -> list[str]:
    """Nothing, for a quantity that never varies."""
    if not np.ptp(chains):
        return []
    return [_trace_plot(chains), _density_plot(chains), _autocorrelation_plot(chains)]


def _trace_plot(chains: Array) -> str:
    every = math.ceil(chains.shape[1] / _MOST_TRACED)
    return _plot("Trace", np.arange(1.0, chains.shape[1] + 1)[::every], chains[:, ::every])


def _density_plot(chains: Array) -> str:
    low, high = np.quantile(chains, [0.001, 0.999])
    edges = np.linspace(*((low, high) if low < high else (chains.min(), chains.max())), _BINS + 1)
    kernel = np.exp(-(np.arange(-5, 6) ** 2) / 6)
    # Dividing by the kernel's reach keeps a density that is high at an end from sagging there.
    reach = np.convolve(np.ones(_BINS), kernel, "same")
    heights = np.array(
        [np.convolve(np.histogram(x, edges)[0], kernel, "same") / reach for x in chains]
    )
    return _plot("Density", (edges[:-1] + edges[1:]) / 2, heights, y_ticks=False)


def _autocorrelation_plot(chains: Array) -> str:
    lags = min(_LAGS, chains.shape[1] - 1)
    # Scaled down, since the squares of huge draws would overflow.
    rows = [
        autocovariances((x - x.mean()) / np.ptp(x))[: lags + 1] / np.var(x / np.ptp(x))
        if np.ptp(x)
        else np.ones(lags + 1)
        for x in chains
    ]
    return _plot("Autocorrelation by lag", np.arange(lags + 1.0), np.array(rows))


def _plot(title: str, x: Array, lines: Array, y_ticks: bool = True) -> str:
    return charts_svg([Chart(title, x[0], x[-1], tuple(map(tuple, lines.tolist())))], y_ticks)
