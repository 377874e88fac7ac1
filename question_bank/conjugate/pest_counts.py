"""A gamma prior updated by trap counts with an exposure."""

from bayesdrill.questions import (
    Count,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    prior_and_posterior,
    question,
)

MODEL = Model("lambda ~ Gamma(a, rate=b); y ~ Poisson(nights*lambda)")


@question(level=2)
def pest_counts(draw: Draw) -> Question:
    pest = draw.choice(["stem borer", "pink bollworm", "fall armyworm", "pod borer"])
    a, b = draw.integer(2, 12), draw.integer(2, 6)
    traps, nights = draw.integer(4, 7), draw.integer(2, 5)
    typical = round(nights * a / b * draw.decimal(0.6, 1.5, 0.1)) + 1
    spread = 1 + round(1.5 * typical**0.5)
    y = [max(0, typical + draw.integer(-spread, spread)) for _ in range(traps)]
    total = sum(y)
    catch = MODEL.posterior(a=a, b=b, nights=nights, y=y)
    law, shape, rate = catch.sampling("y"), catch.parameter("shape"), catch.parameter("rate")
    return Question(
        stem=r"""
            A pheromone trap catches << pest >> moths at an average of $\lambda$ a night. Each of
            << traps >> traps is left for << nights >> nights, so that its count is $<< law >>$,
            independently of the others. The counts are << y >>. The prior is
            $\lambda \sim << catch.prior >>$, and so the posterior is also a gamma distribution.""",
        values=locals(),
        working="<< catch.steps >>",
        figure=prior_and_posterior(catch, "The nightly catch, before and after the counts."),
        parts=[
            Count(
                "Find the shape of the posterior.",
                shape,
                by_hand="a + total",
                working="The shape gains the total count: $<< a >> + << total >> << answer >>$.",
                slips=[
                    Slip("a + traps", "That adds the number of traps, not of moths."),
                    Slip("a + total - 1", "That is the kernel's exponent. The shape is one more."),
                    Slip(total, "That leaves out the prior's shape."),
                    Slip("a + total + 1", "That adds the 1 without first taking it off the prior."),
                ],
            ),
            Count(
                "Find the rate parameter of the posterior.",
                rate,
                by_hand="b + traps*nights",
                working=r"""
                    The rate gains the total exposure, in trap-nights:
                    $<< b >> + << traps >> \times << nights >> << answer >>$.""",
                slips=[
                    Slip("b + traps", "That ignores that each trap ran for several nights."),
                    Slip("b + nights", "That adds the exposure of one trap only."),
                    Slip("traps*nights", "That leaves out the prior's rate."),
                    Slip("b + total", "That adds the count, which belongs to the shape."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\lambda$.",
                catch.mean(),
                by_hand="shape/rate",
                working=r"""
                    A gamma mean is shape over rate: $<< shape >>/<< rate >> << answer >>$. It lies
                    between the prior mean, $<< a/b >>$, and the observed catch per trap-night,
                    $<< total/(traps*nights) >>$.""",
                slips=[
                    Slip(
                        "shape/(b + traps)", "That ignores that each trap ran for several nights."
                    ),
                    Slip(
                        "total/(traps*nights)", "That is the observed rate: it ignores the prior."
                    ),
                    Slip(catch.mode(), "That is the posterior mode."),
                    Slip("shape/(1/b + traps*nights)", "That reads the prior's rate as a scale."),
                ],
            ),
        ],
    )
