"""Updating a beta prior with binomial data."""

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

MODEL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
# One trial, and what the successes do.
SETTINGS = [
    ("Each onion seed in a lot germinates", "seeds germinate"),
    ("Each mango graft in a nursery takes", "grafts take"),
    ("Each egg in an incubator hatches", "eggs hatch"),
    ("Each toss of a bent coin shows heads", "tosses show heads"),
]


@question(level=1, seen_in=["iss"])
def germination(draw: Draw) -> Question:
    trial, succeed = draw.choice(SETTINGS)
    a, b = draw.integer(3, 9), draw.integer(2, 4)
    # The estimate's denominator is round, so that it needs no calculator.
    n = draw.choice([20, 25, 30, 40, 50]) - a - b
    x = draw.integer(n // 2 - 1, n - 2)
    theta = MODEL.posterior(a=a, b=b, n=n, x=x)
    return Question(
        stem=r"""
            << trial >> with probability $\theta$, independently of the others. The prior is
            $\theta \sim << theta.prior >>$. In a test, << x >> of << n >> << succeed >>.""",
        values=locals(),
        hint="Multiply the binomial likelihood by the beta density, and collect the powers.",
        working="<< theta.steps >>",
        figure=prior_and_posterior(theta, "The data pull the prior towards the sample proportion."),
        parts=[
            Distribution(
                r"Find the posterior distribution of $\theta$.",
                theta.distribution,
                names="A B",
                working="""
                    The << x >> successes add to the first parameter, and the << n - x >> failures
                    to the second, which gives $<< answer >>$.""",
                slips=[
                    Slip("Beta(a + x, b + n)", "That adds all << n >> trials, not the failures."),
                    Slip("Beta(a + n - x, b + x)", "That swaps successes and failures."),
                    Slip("Beta(x + 1, n - x + 1)", "That uses a flat prior, not the one given."),
                    Slip(
                        "Beta(a + x - 1, b + n - x - 1)",
                        "Those are the kernel's exponents. Each parameter is one more.",
                    ),
                ],
            ),
            Number(
                r"Find the Bayes estimate of $\theta$ under squared-error loss.",
                theta.mean(),
                by_hand="A/(A + B)",
                working=r"""
                    The posterior mean minimises expected squared error. For a beta it is the first
                    parameter over the sum of both:
                    $E(\theta \mid x) = << A >>/<< A + B >> << answer >>$.""",
                slips=[
                    Slip("x/n", "That is the maximum likelihood estimate: it ignores the prior."),
                    Slip(theta.mode(), "That is the posterior mode, the estimate under 0–1 loss."),
                    Slip("a/(a + b)", "That is the prior mean: it ignores the data."),
                    Slip("A/(A + b + n)", "That adds all the trials to the second parameter."),
                ],
            ),
        ],
    )
