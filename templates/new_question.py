"""The mean number of weevils in a sack."""

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question

MODEL = Model("lambda ~ Gamma(a, rate=b); y ~ Poisson(n*lambda)")


@question(level=1)
def make(draw: Draw) -> Question:
    a, b = draw.integer(2, 9), draw.integer(1, 4)
    n, y = draw.integer(3, 8), draw.integer(5, 30)
    rate = MODEL.posterior(a=a, b=b, n=n, y=y)
    return Question(
        stem=r"""
            The weevils in a sack of grain are Poisson with mean $\lambda$, and the prior is
            $<< rate.prior >>$. There are << y >> weevils in << n >> independent sacks.""",
        values=locals(),
        hint="A gamma prior is conjugate to Poisson counts.",
        working="<< rate.steps >>",
        parts=[
            Distribution(
                r"Find the posterior distribution of $\lambda$.",
                rate.distribution,
                names="A B",
                working="The count adds to the shape, and the number of sacks to the rate.",
                slips=[
                    Slip("Gamma(a + y, rate=b + 1)", "That counts one sack, not << n >>."),
                    Slip("Gamma(a + n, rate=b + y)", "That swaps the count and the sacks."),
                    Slip("Gamma(a + y - 1, rate=b + n)", "The shape is the exponent plus one."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\lambda$.",
                rate.mean(),
                decimals=2,
                by_hand="A/B",
                working="It is shape over rate: $<< A >>/<< B >> << answer >>$.",
                slips=[
                    Slip("y/n", "That ignores the prior."),
                    Slip("A*B", "That reads the rate as a scale."),
                    Slip(rate.mode(), "That is the mode."),
                ],
            ),
        ],
    )
