"""Ranking varieties whose trial means differ in precision."""

from fractions import Fraction

from bayesdrill.questions import (
    Choice,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    Summary,
    question,
    table,
)

MODEL = Model("theta ~ Normal(mu, var=between); y ~ Normal(theta, var=within)")
NAMES = ["P", "Q", "R", "S"]


@question(level=3)
def rerank(draw: Draw) -> Question:
    crop = draw.choice(["chickpea", "soybean", "mustard", "pigeon pea"])
    mu, between, within = draw.integer(15, 24), draw.integer(2, 5), draw.integer(6, 16)
    # Fewer plots give wilder averages, as in a real trial.
    plots = dict(zip(NAMES, draw.sample([1, 2, 3, 4, 6, 8, 12], 4), strict=True))
    means = {name: mu + draw.decimal(1, 3 + Fraction(4, n), 0.1) for name, n in plots.items()}
    shrink = {name: Fraction(within, within + n * between) for name, n in plots.items()}
    by_hand = {name: shrink[name] * mu + (1 - shrink[name]) * means[name] for name in NAMES}
    best, runner_up, *_ = sorted(NAMES, key=lambda name: -by_hand[name])
    top, next_top, *_ = sorted(NAMES, key=lambda name: -means[name])
    draw.require(by_hand[best] - by_hand[runner_up] > 0.1 and means[top] > means[next_top])
    # The order changes in most variants but not all, so neither guess is safe.
    draw.require(plots[top] < max(plots.values()))
    draw.require(best != top or draw.integer(1, 3) == 1)
    posteriors = {
        name: MODEL.posterior(
            mu=mu, between=between, within=within, y=Summary(n=n, mean=means[name])
        )
        for name, n in plots.items()
    }
    estimates = {name: posterior.mean() for name, posterior in posteriors.items()}
    theta, n, ybar, weight = posteriors[top], plots[top], means[top], shrink[top]
    law = theta.sampling("y")
    trial = table(["Variety", *NAMES], ["Plots", *plots.values()], ["Average", *means.values()])
    results = table(
        ["Variety", *NAMES],
        ["$B$", *(f"${float(b):.3f}$" for b in shrink.values())],
        ["Posterior mean", *(f"${estimate.value:.2f}$" for estimate in estimates.values())],
    )
    return Question(
        stem=r"""
            The true mean yields of << crop >> varieties, in quintals per hectare, are independent
            draws $\theta \sim << theta.prior >>$. Given $\theta$, a variety's plot yields are
            independent $<< law >>$. Four promising varieties had unequal numbers of plots.

            << trial >>""",
        values=locals(),
        working=r"""
            An average $\bar y$ of $n$ plots has variance $V = << within >>/n$. The posterior mean
            is $B \times << mu >> + (1 - B) \, \bar y$, with $B = V/(V + << between >>)$. So a
            variety with few plots is pulled further towards $<< mu >>$.""",
        parts=[
            Number(
                r"Find the posterior mean of $\theta$ for variety << top >>.",
                estimates[top],
                decimals=2,
                by_hand="weight*mu + (1 - weight)*ybar",
                working=r"""
                    Here $V <<= within/n >>$ and $B <<= weight >>$, which gives
                    $<< weight >> \times << mu >> + << 1 - weight >> \times << ybar >>
                    << answer >>$.""",
                slips=[
                    Slip(
                        "weight*ybar + (1 - weight)*mu", "That swaps the weights $B$ and $1 - B$."
                    ),
                    Slip(ybar, "That is the variety's own average, with no shrinkage."),
                    Slip(
                        "(within^2/n*mu + between^2*ybar)/(within^2/n + between^2)",
                        "That squares the two variances, as if they were sds.",
                    ),
                    Slip(
                        "(mu + ybar)/2", "That weights the two equally, whatever their precision."
                    ),
                ],
            ),
            Choice(
                "Which variety has the highest posterior mean?",
                f"Variety {max(NAMES, key=lambda name: estimates[name].value)}",
                working="""
                    Shrink each average by its own factor. Variety << best >> comes first.

                    << results >>""",
                slips=[
                    Slip(
                        f"Variety {name}",
                        "That ranks the raw averages, or shrinks them all equally."
                        if name == top
                        else f"After shrinkage it is {estimates[name].value:.2f}, not the highest.",
                    )
                    for name in NAMES
                    if name != best
                ],
            ),
        ],
    )
