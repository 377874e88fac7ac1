"""The shrinkage factor and posterior for one variety in a trial."""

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
from bayesdrill.solver.results import shrinkage_factor

MODEL = Model("theta ~ Normal(mu, sd=tau); y ~ Normal(theta, sd=sigma)")


@question(level=2)
def variety_mean(draw: Draw) -> Question:
    crop = draw.choice(["wheat", "rice", "maize", "sorghum"])
    mu, tau = draw.decimal(3.5, 6, 0.1), draw.decimal(0.25, 0.6, 0.05)
    n, sigma = draw.integer(2, 6), draw.decimal(0.5, 1.2, 0.1)
    ybar = mu + draw.choice([-1, 1]) * draw.decimal(0.6, 1.4, 0.1)
    theta = MODEL.posterior(mu=mu, tau=tau, sigma=sigma, y=Summary(n=n, mean=ybar))
    law, v = theta.sampling("y"), sigma**2 / n
    weight = shrinkage_factor(sampling_var=v, between_var=tau**2)
    return Question(
        stem=r"""
            Across the << crop >> varieties in a breeding programme, the true mean yield, in tonnes
            per hectare, varies as $\theta \sim << theta.prior >>$. Given $\theta$, a variety's plot
            yields are independent $<< law >>$. One variety averages $\bar y = << ybar >>$ over
            << n >> plots. Its posterior mean has the form
            $B \times << mu >> + (1 - B) \, \bar y$.""",
        values=locals(),
        figure=prior_and_posterior(theta, r"The posterior stops short of $\bar y = << ybar >>$."),
        parts=[
            Number(
                "Find the shrinkage factor $B$.",
                weight,
                by_hand="v/(v + tau^2)",
                working=r"""
                    The variety's average has sampling variance $V = << sigma >>^2/<< n >>
                    <<= v >>$, and true means vary with $\tau^2 = << tau^2 >>$. $B$ is the share of
                    their total that is noise:

                    $$B = \frac{V}{V + \tau^2} = \frac{<< v >>}{<< v + tau^2 >>} << answer >>.$$""",
                slips=[
                    Slip("1 - weight", "That is $1 - B$, the weight on the variety's own average."),
                    Slip("sigma^2/(sigma^2 + tau^2)", "That uses the variance of a single plot."),
                    Slip("sqrt(v)/(sqrt(v) + tau)", "That uses sds in place of variances."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta$ for this variety.",
                theta.mean(),
                by_hand="weight*mu + (1 - weight)*ybar",
                working=r"""
                    The noisier the average, the further it is pulled to the overall mean:
                    $<< weight >> \times << mu >> + << 1 - weight >> \times << ybar >>
                    << answer >>$.""",
                slips=[
                    Slip(
                        "weight*ybar + (1 - weight)*mu", "That swaps the weights $B$ and $1 - B$."
                    ),
                    Slip(
                        "(sigma^2*mu + tau^2*ybar)/(sigma^2 + tau^2)",
                        "That uses the variance of a single plot.",
                    ),
                    Slip(ybar, "That is the variety's own average, with no shrinkage."),
                    Slip(
                        "(mu + ybar)/2", "That weights the two equally, whatever their precision."
                    ),
                ],
            ),
            Number(
                r"Find the posterior standard deviation of $\theta$ for this variety.",
                theta.sd(),
                by_hand="sqrt((1 - weight)*v)",
                working=r"""
                    The precisions $1/V$ and $1/\tau^2$ add, which makes the variance $(1 - B) V$.
                    So the sd is $\sqrt{<< 1 - weight >> \times << v >>} << answer >>$.""",
                slips=[
                    Slip(theta.var(), "That is the variance. Take its square root."),
                    Slip("sqrt(weight*v)", "That uses $B$ where $1 - B$ belongs."),
                    Slip("sqrt(v)", "That is the standard error, with no pooling."),
                    Slip(
                        "(1 - weight)*sqrt(v)", "That shrinks the sd, not the variance, by $1 - B$."
                    ),
                ],
            ),
        ],
    )
