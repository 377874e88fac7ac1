"""What a figure shows. `render` decides how it looks."""

from collections.abc import Callable
from dataclasses import dataclass

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver import Posterior

_CURVE_POINTS = 160


@dataclass(frozen=True)
class Figure:
    """`points` gives (value, prior, posterior). It is late, since most variants are not drawn."""

    unknown: str
    points: Callable[[], list[tuple[float, float, float]]]
    discrete: bool
    with_prior: bool
    shaded: tuple[float, float] | None
    caption: str


def prior_and_posterior(
    posterior: Posterior, caption: str, shade: tuple[Numeric, Numeric] | None = None
) -> Figure:
    """Both curves, or the one if the model has no data. `shade` is a range to fill."""
    return Figure(
        posterior.unknown,
        lambda: posterior.curves(_CURVE_POINTS),
        posterior.is_discrete,
        posterior.shows_prior,
        (float(as_fraction(shade[0])), float(as_fraction(shade[1]))) if shade else None,
        caption,
    )
