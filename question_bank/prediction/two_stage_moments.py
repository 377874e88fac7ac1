"""The marginal mean and variance in a two-stage model."""

from fractions import Fraction
from typing import NamedTuple

from bayesdrill.questions import Draw, Model, Number, Posterior, Question, Slip, question

CATCH = Model("x ~ Gamma(a, rate=b); y ~ Poisson(c*x)")
SEEDLINGS = Model("x ~ Binomial(n, p); y ~ Binomial(x, c)")
GAIN = Model("x ~ Uniform(low, high); y ~ Normal(c*x, var=v)")
LIFETIME = Model("x ~ Uniform(low, high); y ~ Exponential(mean=c*x)")


class Stages(NamedTuple):
    """In each, E(Y | X) = cX. `within` is the mean of Var(Y | X)."""

    stem: str
    model: Posterior
    c: Fraction
    mean_x: Fraction
    var_x: Fraction
    within: Fraction
    within_working: str
    slip: Slip


def catch(draw: Draw) -> Stages:
    a, b, c = draw.integer(2, 12), draw.choice([2, 4, 5]), Fraction(draw.integer(2, 7))
    stem = f"""
        The number $Y$ of moths that a trap catches in {c} nights is Poisson with mean ${c}X$,
        given the site's nightly rate $X$. Over sites, $X \\sim << x.prior >>$."""
    mean = Fraction(a, b)
    slip = Slip(c * a * b, "That reads the gamma's rate as a scale.")
    model = CATCH.posterior(a=a, b=b, c=c)
    return Stages(stem, model, c, mean, mean / b, c * mean, "<< c >> X", slip)


def seedlings(draw: Draw) -> Stages:
    n, p, c = draw.integer(20, 100, 10), draw.decimal(0.6, 0.9, 0.1), draw.decimal(0.2, 0.8, 0.1)
    stem = r"""
        The number $X$ of seeds that germinate in a tray is $<< x.prior >>$. Each seedling then
        survives transplanting with probability $<< c >>$, independently, and $Y$ survive."""
    slip = Slip(n * c, "That takes every seed to germinate.")
    model, within = SEEDLINGS.posterior(n=n, p=p, c=c), n * p * c * (1 - c)
    return Stages(stem, model, c, n * p, n * p * (1 - p), within, "<< c*(1 - c) >> X", slip)


def gain(draw: Draw) -> Stages:
    low, width = draw.integer(4, 12), draw.choice([3, 6, 9])
    c, v = Fraction(draw.integer(2, 4)), Fraction(draw.integer(2, 16))
    stem = f"""
        A calf's growth rate, in kilograms a month, is $X \\sim << x.prior >>$. Given $X$, its
        recorded gain $Y$ over {c} months is normal with mean ${c}X$ and variance ${v}$."""
    slip = Slip(c * width / 2, "That takes half the range for the uniform's mean.")
    model = GAIN.posterior(low=low, high=low + width, c=c, v=v)
    return Stages(stem, model, c, low + Fraction(width, 2), Fraction(width**2, 12), v, f"{v}", slip)


def lifetime(draw: Draw) -> Stages:
    low, width, c = draw.integer(1, 4), draw.choice([3, 6]), Fraction(draw.integer(2, 4))
    stem = r"""
        Let $X \sim << x.prior >>$. Given $X$, the random variable $Y$ is exponential with mean
        $<< c >> X$."""
    mean, var = low + Fraction(width, 2), Fraction(width**2, 12)
    slip = Slip(c * width / 2, "That takes half the range for the uniform's mean.")
    conditional = "<< c^2 >> X^2$, where $E(X^2) = << var_x >> + << mean_x >>^2"
    model = LIFETIME.posterior(low=low, high=low + width, c=c)
    return Stages(stem, model, c, mean, var, c**2 * (var + mean**2), conditional, slip)


@question(level=2, seen_in=["gate"])
def two_stage_moments(draw: Draw) -> Question:
    stem, x, c, mean_x, var_x, within, within_working, slip = draw.choice(
        [catch, seedlings, gain, lifetime]
    )(draw)
    return Question(
        stem=stem,
        values=locals(),
        hint="Condition on $X$, and use the laws of total expectation and total variance.",
        working=r"""
            The first stage has $E(X) <<= mean_x >>$ and $\operatorname{Var}(X) <<= var_x >>$. The
            second has $E(Y \mid X) = << c >> X$ and $\operatorname{Var}(Y \mid X) = """
        + f"{within_working}$.",
        parts=[
            Number(
                "Find $E(Y)$.",
                x.of("y").mean(),
                decimals=2,
                by_hand="c*mean_x",
                working=r"$E(Y) = E[E(Y \mid X)] = << c >> \times << mean_x >> << answer >>$.",
                slips=[
                    slip,
                    Slip(mean_x, "That is the mean of $X$."),
                    Slip(c * var_x, "That uses the variance of $X$ in place of its mean."),
                    Slip(c**2 * mean_x, "A constant is squared in a variance, but not in a mean."),
                ],
            ),
            Number(
                r"Find $\operatorname{Var}(Y)$.",
                x.of("y").var(),
                decimals=2,
                marks=2,
                by_hand="within + c^2*var_x",
                working=r"""
                    Both stages add to the spread. Averaging the conditional variance over $X$
                    gives $E[\operatorname{Var}(Y \mid X)] <<= within >>$. The conditional mean has
                    variance $<< c >>^2 \times << var_x >> <<= c^2*var_x >>$. Their sum is
                    $\operatorname{Var}(Y) << answer >>$.""",
                slips=[
                    Slip(within, "That leaves out the variance of the conditional mean."),
                    Slip("c^2*var_x", "That leaves out the mean of the conditional variance."),
                    Slip("within + c*var_x", "The factor $<< c >>$ must be squared in a variance."),
                    Slip("within + var_x", r"That adds the variance of $X$, not of $<< c >> X$."),
                ],
            ),
        ],
    )
