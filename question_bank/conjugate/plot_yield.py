"""Combining precisions for a normal mean with known variance."""

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    Summary,
    prior_and_posterior,
    question,
)

MODEL = Model("mu ~ Normal(m, sd=s); y ~ Normal(mu, sd=sigma)")
# What is measured, on what, and the range of its prior mean.
SETTINGS = [
    ("Plot yields of a new wheat variety, in tonnes per hectare,", "plots", 3, 6),
    ("Protein percentages in samples of a barley crop", "samples", 9, 12),
    ("Fat percentages in the milk of a herd's buffaloes", "buffaloes", 6, 8),
    ("Birth weights of a flock's lambs, in kilograms,", "lambs", 3.5, 5),
]


@question(level=1)
def plot_yield(draw: Draw) -> Question:
    measurements, units, low, high = draw.choice(SETTINGS)
    m, s = draw.decimal(low, high, 0.1), draw.decimal(0.2, 0.6, 0.05)
    n, sigma = draw.integer(4, 12), draw.decimal(0.5, 0.9, 0.1)
    ybar = m + draw.sign() * draw.decimal(0.3, 0.9, 0.1)
    mu = MODEL.posterior(m=m, s=s, sigma=sigma, y=Summary(n=n, mean=ybar))
    law, precision = mu.sampling("y"), mu.precision()
    return Question(
        stem=r"""
            << measurements >> are independent $<< law >>$, given $\mu$. The prior is
            $\mu \sim << mu.prior >>$. The mean for << n >> << units >> is $<< ybar >>$.""",
        values=locals(),
        hint="Work in precisions, and remember that a sample mean is more precise than one value.",
        working="<< mu.steps >>",
        figure=prior_and_posterior(mu, "The posterior lies between the prior and the sample mean."),
        parts=[
            Number(
                r"Find the posterior precision (the reciprocal of the variance) of $\mu$.",
                precision,
                decimals=2,
                by_hand="1/s^2 + n/sigma^2",
                working=r"""
                    The prior's precision and that of the sample mean add:
                    $1/<< s >>^2 + << n >>/<< sigma >>^2 << answer >>$.""",
                slips=[
                    Slip("1/s^2 + 1/sigma^2", "That drops $n$, and counts only one value."),
                    Slip("1/s + n/sigma", "That treats the standard deviations as variances."),
                    Slip("1/(s^2 + sigma^2/n)", "That adds the variances, not the precisions."),
                    Slip("n/sigma^2", "That leaves out the prior's precision."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\mu$.",
                mu.mean(),
                by_hand="(m/s^2 + n*ybar/sigma^2)/precision",
                working=r"""
                    Each centre counts in proportion to its precision, which is $<< 1/s^2 >>$ for
                    the prior and $<< n/sigma^2 >>$ for the sample mean:

                    $$E(\mu \mid y) = \frac{<< 1/s^2 >> \times << m >> + << n/sigma^2 >> \times
                    << ybar >>}{<< precision >>} << answer >>.$$""",
                slips=[
                    Slip(
                        "(m*s^2 + ybar*sigma^2/n)/(s^2 + sigma^2/n)",
                        "That weights each centre by its variance, not its precision.",
                    ),
                    Slip(
                        "(m/s^2 + ybar/sigma^2)/(1/s^2 + 1/sigma^2)",
                        "That drops $n$, and counts only one value.",
                    ),
                    Slip(
                        "(m/s + n*ybar/sigma)/(1/s + n/sigma)",
                        "That treats the standard deviations as variances.",
                    ),
                    Slip(ybar, "That is the sample mean: it ignores the prior."),
                ],
            ),
            Number(
                r"Find the posterior standard deviation of $\mu$.",
                mu.sd(),
                by_hand="1/sqrt(precision)",
                working=r"""
                    It is $1/\sqrt{<< precision >>} << answer >>$, which is less than either the
                    prior or the sample would give alone.""",
                slips=[
                    Slip("1/precision", "That is the variance. Take its square root."),
                    Slip("sigma/sqrt(n)", "That is the standard error: it ignores the prior."),
                    Slip("sqrt(s^2 + sigma^2/n)", "That adds the variances, not the precisions."),
                    Slip("1/sqrt(1/s^2 + 1/sigma^2)", "That drops $n$, and counts only one value."),
                ],
            ),
        ],
    )
