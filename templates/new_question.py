"""The mean number of weevils in a sack."""

from bayesdrill import questions as q

MODEL = q.Model("lambda ~ Gamma(a, rate=b); y ~ Poisson(n*lambda)")


@q.question(level=1)
def make(draw: q.Draw) -> q.Question:
    a, b = draw.integer(2, 9), draw.integer(1, 4)
    n, y = draw.integer(3, 8), draw.integer(5, 30)
    rate = MODEL.posterior(a=a, b=b, n=n, y=y)
    return q.Question(
        stem=r"""
            The weevils in a sack of grain are Poisson with mean $\lambda$, and the prior is
            $<< rate.prior >>$. There are << y >> weevils in << n >> independent sacks.""",
        values=locals(),
        hint="A gamma prior is conjugate to Poisson counts.",
        working="<< rate.steps >>",
        figure=q.prior_and_posterior(rate, "Before and after the count."),
        parts=[
            q.Distribution(
                r"Find the posterior distribution of $\lambda$.",
                rate.distribution,
                names="A B",
                working="The count adds to the shape, and the number of sacks to the rate.",
                slips=[
                    q.Slip("Gamma(a + y, rate=b + 1)", "That counts one sack, not << n >>."),
                    q.Slip("Gamma(a + n, rate=b + y)", "That swaps the count and the sacks."),
                    q.Slip("Gamma(a + y - 1, rate=b + n)", "The shape is the exponent plus one."),
                ],
            ),
            q.Number(
                r"Find the posterior mean of $\lambda$.",
                rate.mean(),
                decimals=2,
                by_hand="A/B",
                working="It is shape over rate: $<< A >>/<< B >> << answer >>$.",
                slips=[
                    q.Slip("y/n", "That ignores the prior."),
                    q.Slip("A*B", "That reads the rate as a scale."),
                    q.Slip(rate.mode(), "That is the mode."),
                ],
            ),
        ],
    )
