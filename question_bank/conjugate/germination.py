"""Posterior and Bayes estimate for a germination rate."""

from bayesdrill.questions import (
    Choice,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    prior_and_posterior,
    question,
)

MODEL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")


@question(level=1, seen_in=["iss"])
def germination(draw: Draw) -> Question:
    crop = draw.choice(["onion", "carrot", "okra", "soybean", "groundnut"])
    a, b, n = draw.integer(3, 10), draw.integer(2, 4), draw.integer(10, 40)
    x = draw.integer(n // 2 - 1, n - 2)
    theta = MODEL.posterior(a=a, b=b, n=n, x=x)
    return Question(
        stem=r"""
            Each seed in a lot of << crop >> germinates with probability $\theta$, independently
            of the others. The prior is $\theta \sim << theta.prior >>$. In a test, << x >> of
            << n >> seeds germinate.""",
        values=locals(),
        working="<< theta.steps >>",
        figure=prior_and_posterior(theta, "The data narrow the prior and pull it towards $x/n$."),
        parts=[
            Choice(
                r"What is the posterior distribution of $\theta$?",
                theta.distribution,
                working="""
                    The << x >> successes add to the first parameter, and the << n - x >> failures
                    to the second.""",
                slips=[
                    Slip(theta.like(a + x, b + n), "That adds all $n$ seeds, not the failures."),
                    Slip(theta.like(a + n - x, b + x), "That swaps successes and failures."),
                    Slip(
                        theta.like(x + 1, n - x + 1), "That uses a flat prior, not the one given."
                    ),
                    Slip(
                        theta.like(a + x - 1, b + n - x - 1),
                        "Those are the kernel's exponents. Each parameter is one more.",
                    ),
                ],
            ),
            Number(
                r"Find the Bayes estimate of $\theta$ under squared-error loss.",
                theta.mean(),
                by_hand="(a + x)/(a + b + n)",
                working=r"""
                    The posterior mean minimises expected squared error. For a beta it is the first
                    parameter over the sum of both:
                    $E(\theta \mid x) = << a + x >>/<< a + b + n >> << answer >>$.""",
                slips=[
                    Slip("x/n", "That is the maximum likelihood estimate: it ignores the prior."),
                    Slip(theta.mode(), "That is the posterior mode, the estimate under 0–1 loss."),
                    Slip("a/(a + b)", "That is the prior mean: it ignores the data."),
                    Slip("(a + x)/(a + b + n + x)", "That adds $n$, not $n - x$, to the second."),
                ],
            ),
        ],
    )
