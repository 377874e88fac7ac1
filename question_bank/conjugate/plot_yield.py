"""Combining precisions for a mean yield with known variance."""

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


@question(level=1)
def plot_yield(draw: Draw) -> Question:
    crop = draw.choice(["wheat", "rice", "maize", "barley"])
    m, s = draw.decimal(3, 6, 0.1), draw.decimal(0.2, 0.6, 0.05)
    n, sigma = draw.integer(4, 12), draw.decimal(0.5, 0.9, 0.1)
    ybar = m + draw.choice([-1, 1]) * draw.decimal(0.3, 0.9, 0.1)
    mu = MODEL.posterior(m=m, s=s, sigma=sigma, y=Summary(n=n, mean=ybar))
    law, precision = mu.sampling("y"), mu.precision()
    return Question(
        stem=r"""
            Plot yields of a new << crop >> variety, in tonnes per hectare, are independent
            $<< law >>$. The prior for the mean yield is $\mu \sim << mu.prior >>$. A trial of
            << n >> plots gives a sample mean of $<< ybar >>$.""",
        values=locals(),
        working="<< mu.steps >>",
        figure=prior_and_posterior(mu, "The posterior lies between the prior and the trial mean."),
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
                    Slip("1/s^2 + 1/sigma^2", "That drops $n$, and counts only one plot."),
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
                    Each centre counts in proportion to its precision, so the trial has weight
                    $<< n/sigma^2/precision | 3 >>$ and $E(\mu \mid y) << answer >>$.""",
                slips=[
                    Slip(
                        "(m*s^2 + ybar*sigma^2/n)/(s^2 + sigma^2/n)",
                        "That weights each centre by its variance, not its precision.",
                    ),
                    Slip(
                        "(m/s^2 + ybar/sigma^2)/(1/s^2 + 1/sigma^2)",
                        "That drops $n$, and counts only one plot.",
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
                    prior or the trial would give alone.""",
                slips=[
                    Slip(mu.var(), "That is the variance. Take its square root."),
                    Slip("sigma/sqrt(n)", "That is the standard error: it ignores the prior."),
                    Slip("sqrt(s^2 + sigma^2/n)", "That adds the variances, not the precisions."),
                    Slip("1/sqrt(1/s^2 + 1/sigma^2)", "That drops $n$, and counts only one plot."),
                ],
            ),
        ],
    )
