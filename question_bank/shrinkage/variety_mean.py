"""The shrinkage factor and posterior for one group among many."""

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
# The groups, one group, what is measured, on what, its scale, and the places to ask for.
SETTINGS = [
    ("wheat varieties in a programme", "variety", "yield, in tonnes per hectare", "plot", 1, 3),
    ("dairy herds in a district", "herd", "daily milk yield, in litres", "cow", 4, 2),
    ("tomato hybrids in a catalogue", "hybrid", "fruit weight, in grams", "fruit", 20, 1),
]


@question(level=2)
def variety_mean(draw: Draw) -> Question:
    groups, group, measure, unit, scale, places = draw.choice(SETTINGS)
    mu, tau = scale * draw.decimal(3.5, 6, 0.1), scale * draw.decimal(0.25, 0.6, 0.05)
    n, sigma = draw.integer(2, 6), scale * draw.decimal(0.5, 1.2, 0.1)
    ybar = mu + scale * draw.sign() * draw.decimal(0.6, 1.4, 0.1)
    theta = MODEL.posterior(mu=mu, tau=tau, sigma=sigma, y=Summary(n=n, mean=ybar))
    law, v = theta.sampling("y"), sigma**2 / n
    draw.require((ybar - mu) ** 2 < 9 * (v + tau**2))
    weight = shrinkage_factor(sampling_var=v, between_var=tau**2)
    single = "That uses the variance for a single << unit >>, not for the average."
    return Question(
        stem=r"""
            Across the << groups >>, the true mean << measure >>, varies as
            $\theta \sim << theta.prior >>$. Given its $\theta$, the values for a << group >>'s
            << unit >>s are independent $<< law >>$. One << group >> averages $\bar y = << ybar >>$
            over << n >> << unit >>s. The posterior mean of its $\theta$ has the form
            $B \times << mu >> + (1 - B) \, \bar y$.""",
        values=locals(),
        hint="Compare the sampling variance of the average with the variance between true means.",
        figure=prior_and_posterior(theta, "The posterior peaks between << mu >> and << ybar >>."),
        parts=[
            Number(
                "Find the shrinkage factor $B$.",
                weight,
                by_hand="v/(v + tau^2)",
                working=r"""
                    The average has sampling variance $V = << sigma >>^2/<< n >> <<= v >>$, and
                    true means vary with $\tau^2 = << tau^2 >>$. $B$ is the share of their total
                    that is noise:

                    $$B = \frac{V}{V + \tau^2} = \frac{<< v >>}{<< v + tau^2 >>} << answer >>.$$""",
                slips=[
                    Slip("1 - weight", "That is $1 - B$, the weight on the group's own average."),
                    Slip("sigma^2/(sigma^2 + tau^2)", single),
                    Slip("sqrt(v)/(sqrt(v) + tau)", "That uses sds in place of variances."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta$ for this << group >>.",
                theta.mean(),
                decimals=places,
                by_hand="weight*mu + (1 - weight)*ybar",
                working=r"""
                    The noisier the average, the further it is pulled to the overall mean:
                    $<< weight >> \times << mu >> + << 1 - weight >> \times << ybar >>
                    << answer >>$.""",
                slips=[
                    Slip("weight*ybar + (1 - weight)*mu", "That swaps $B$ and $1 - B$."),
                    Slip("(sigma^2*mu + tau^2*ybar)/(sigma^2 + tau^2)", single),
                    Slip(ybar, "That is the group's own average, with no shrinkage."),
                    Slip(mu, "That is the overall mean, which ignores the group's data."),
                ],
            ),
            Number(
                r"Find the posterior variance of $\theta$ for this << group >>.",
                theta.var(),
                decimals=places,
                by_hand="(1 - weight)*v",
                working=r"""
                    The precisions $1/V$ and $1/\tau^2$ add, which makes the variance
                    $(1 - B) V = << 1 - weight >> \times << v >> << answer >>$.""",
                slips=[
                    Slip("sqrt((1 - weight)*v)", "That is the sd, not the variance."),
                    Slip("weight*v", "That uses $B$ where $1 - B$ belongs."),
                    Slip(v, "That is the variance of the average, with no pooling."),
                    Slip("(1 - weight)^2*v", "That is the sampling variance of the estimate."),
                ],
            ),
        ],
    )
