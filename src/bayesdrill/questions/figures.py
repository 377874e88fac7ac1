"""What a figure shows. `render` decides how it looks."""

from dataclasses import dataclass

from bayesdrill.notation.decimals import Numeric, as_fraction
from bayesdrill.solver import Posterior

_CURVE_POINTS = 160


@dataclass(frozen=True)
class Figure:
    """Nothing is worked out until it is drawn, since most variants' figures never are."""

    posterior: Posterior
    shaded: tuple[float, float] | None
    caption: str

    @property
    def unknown(self) -> str:
        return self.posterior.unknown

    @property
    def discrete(self) -> bool:
        return self.posterior.is_discrete

    @property
    def with_prior(self) -> bool:
        return self.posterior.shows_prior

    def points(self) -> list[tuple[float, float, float]]:
        """Each is (value, prior, posterior)."""
        return self.posterior.curves(_CURVE_POINTS)


def prior_and_posterior(
    posterior: Posterior, caption: str, shade: tuple[Numeric, Numeric] | None = None
) -> Figure:
    """Both curves, or the one if the model has no data. `shade` is a range to fill."""
    shaded = (float(as_fraction(shade[0])), float(as_fraction(shade[1]))) if shade else None
    return Figure(posterior, shaded, caption)
