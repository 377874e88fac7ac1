"""Updating a gamma prior with Poisson counts and an exposure."""

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    prior_and_posterior,
    question,
)

MODEL = Model("lambda ~ Gamma(a, rate=b); y ~ Poisson(size*lambda)")
# What is counted, the unit of exposure, what gives one count, and how it gets its exposure.
SETTINGS = [
    ("A pheromone trap catches bollworm moths", "night", "trap", "is left out for"),
    ("Wild oats grow in a wheat field", "square metre", "quadrat", "covers"),
    ("Weevils occur in stored maize", "kilogram", "sample", "weighs"),
    ("Bees visit a sunflower head", "minute", "head", "is watched for"),
]


@question(level=2)
def pest_counts(draw: Draw) -> Question:
    events, unit, item, exposed = draw.choice(SETTINGS)
    a, b = draw.integer(2, 12), draw.integer(2, 6)
    n, size = draw.integer(4, 7), draw.integer(2, 5)
    typical = round(size * a / b * draw.decimal(0.6, 1.5, 0.1)) + 1
    spread = 1 + round(1.5 * typical**0.5)
    y = [max(0, typical + draw.integer(-spread, spread)) for _ in range(n)]
    total = sum(y)
    rate = MODEL.posterior(a=a, b=b, size=size, y=y)
    law = rate.sampling("y")
    no_exposure = "That ignores that each count is over << size >> << unit >>s."
    as_scale = "That reads the prior's rate as a scale."
    return Question(
        stem=r"""
            << events >> at an average of $\lambda$ per << unit >>. Each of << n >> << item >>s
            << exposed >> << size >> << unit >>s. Given $\lambda$, their counts are independent and
            Poisson. The counts are << y >>, and the prior is $\lambda \sim << rate.prior >>$.""",
        values=locals(),
        hint="Write the mean of one count in terms of its exposure, and multiply the likelihoods.",
        working="Each count is $<< law >>$. << rate.steps >>",
        figure=prior_and_posterior(rate, "The mean per << unit >>, before and after the counts."),
        parts=[
            Distribution(
                r"Find the posterior distribution of $\lambda$.",
                rate.distribution,
                names="A B",
                marks=2,
                working=r"""
                    The shape gains the total count: $<< a >> + << total >> = << A >>$. The rate
                    gains the total exposure: $<< b >> + << n >> \times << size >> = << B >>$.""",
                slips=[
                    Slip("Gamma(a + total, rate=b + n)", no_exposure),
                    Slip("Gamma(a + n*size, rate=b + total)", "That swaps count and exposure."),
                    Slip(
                        "Gamma(a + total - 1, rate=b + n*size)",
                        "That gives the kernel's exponent. The shape is one more.",
                    ),
                    Slip(
                        "Gamma(a + total, rate=b + size)",
                        "That adds the exposure of one << item >> only.",
                    ),
                    Slip("Gamma(a + total, rate=1/b + n*size)", as_scale),
                ],
            ),
            Number(
                r"Find the posterior mean of $\lambda$.",
                rate.mean(),
                by_hand="A/B",
                working=r"""
                    A gamma mean is shape over rate: $<< A >>/<< B >> << answer >>$. It lies
                    between the prior mean, $<< a/b >>$, and the observed count per << unit >>,
                    $<< total/(n*size) >>$.""",
                slips=[
                    Slip("A/(b + n)", no_exposure),
                    Slip("total/(n*size)", "That is the observed rate: it ignores the prior."),
                    Slip(rate.mode(), "That is the posterior mode."),
                    Slip("A/(1/b + n*size)", as_scale),
                ],
            ),
        ],
    )
