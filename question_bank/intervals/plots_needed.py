"""The sample size for a target posterior standard deviation."""

from fractions import Fraction
from math import ceil

from bayesdrill.questions import Count, Draw, Model, Number, Question, Slip, Summary, question
from bayesdrill.solver.results import sample_size_for_sd

MODEL = Model("mu ~ Normal(0, sd=prior_sd); x ~ Normal(mu, sd=s)")
# What is measured, on what, in which unit; and the step in which its sds are drawn.
SETTINGS = [
    ("yields", "plots", "tonnes per hectare", Fraction("0.05")),
    ("nitrate contents", "soil cores", "milligrams per kilogram", Fraction("0.5")),
    ("weights", "broilers", "grams", Fraction(10)),
    ("daily milk yields", "cows", "litres", Fraction("0.2")),
]


@question(level=1)
def plots_needed(draw: Draw) -> Question:
    trait, units, unit, step = draw.choice(SETTINGS)
    s, prior_sd = draw.decimal(11 * step, 20 * step, step), draw.decimal(5 * step, 9 * step, step)
    target, planned = draw.decimal(2 * step, 4 * step, step), draw.integer(3, 8)
    exact = s**2 * (1 / target**2 - 1 / prior_sd**2)
    draw.require(0.05 < exact % 1 < 0.95)
    # The posterior sd does not depend on the sample's mean.
    mu = MODEL.posterior(prior_sd=prior_sd, s=s, x=Summary(n=planned, mean=0))
    return Question(
        stem=r"""
            The << trait >> of << units >>, in << unit >>, are independent and normal with mean
            $\mu$ and known standard deviation $<< s >>$. The prior for $\mu$ is normal with
            standard deviation $<< prior_sd >>$.""",
        values=locals(),
        hint="Work in precisions, which add, and not in standard deviations.",
        working=r"""
            After $n$ << units >> the posterior precision is $1/<< prior_sd >>^2 + n/<< s >>^2$. It
            does not depend on what is observed, so it can be planned.""",
        parts=[
            Number(
                r"Find the posterior standard deviation of $\mu$ after << planned >> << units >>.",
                mu.sd(),
                decimals=3 if step < 1 else 1,
                by_hand="1/sqrt(1/prior_sd^2 + planned/s^2)",
                working=r"""
                    The sd is the root of the reciprocal of the precision:
                    $(1/<< prior_sd >>^2 + << planned >>/<< s >>^2)^{-1/2} << answer >>$.""",
                slips=[
                    Slip("s/sqrt(planned)", "That ignores the prior."),
                    Slip("1/sqrt(1/prior_sd^2 + 1/s^2)", "That counts only one observation."),
                    Slip("1/(1/prior_sd + planned/s)", "That uses sds where variances belong."),
                    Slip("sqrt(prior_sd^2 + s^2/planned)", "That adds variances, not precisions."),
                ],
            ),
            Count(
                r"""
                Find the least total number of << units >> for which the posterior standard
                deviation of $\mu$ is at most $<< target >>$.""",
                sample_size_for_sd(target, prior_sd=prior_sd, sampling_sd=s),
                # Rounding up is adding a half and rounding to the nearest.
                by_hand="s^2*(1/target^2 - 1/prior_sd^2) + 1/2",
                working=r"""
                    The precision must reach $1/<< target >>^2$, so $n$ is at least
                    $<< s >>^2 (1/<< target >>^2 - 1/<< prior_sd >>^2) \approx << exact | 2 >>$.
                    Round up, to $n << answer >>$.""",
                slips=[
                    Slip(ceil((s / target) ** 2), "That ignores the prior."),
                    Slip(ceil(exact) - 1, "That rounds down, and so just misses the target."),
                    Slip(
                        ceil(s * (1 / target - 1 / prior_sd)),
                        "That uses sds where variances belong.",
                    ),
                    Slip(
                        ceil(s**2 * (1 / target**2 + 1 / prior_sd**2)),
                        "That adds the prior's precision to what the data must supply.",
                    ),
                ],
            ),
        ],
    )
