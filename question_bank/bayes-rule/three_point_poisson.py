"""Updating a three-point prior with a Poisson count."""

from fractions import Fraction
from math import exp, factorial

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question, table

MODEL = Model("""
    lambda ~ Discrete(r1: p1, r2: p2, r3: p3)
    y ~ Poisson(n*lambda)
    z ~ Poisson(lambda)
""")
# What is counted, the unit and its plural, and what the rate belongs to.
SETTINGS = [
    ("weed seeds", "sample", "samples", "seed lot"),
    ("stem borers", "quadrat", "quadrats", "rice field"),
    ("nematode cysts", "soil core", "soil cores", "potato field"),
    ("ticks", "animal", "animals", "herd"),
]
RATES = [(0.5, 1, 2), (0.5, 1.5, 3), (1, 2, 3), (1, 2, 4), (0.5, 1.5, 2.5), (1, 1.5, 2.5)]
PRIORS = [(5, 3, 2), (6, 3, 1), (3, 5, 2), (2, 5, 3), (7, 2, 1), (3, 6, 1), (4, 5, 1)]


@question(level=2)
def three_point_poisson(draw: Draw) -> Question:
    pests, unit, units, place = draw.choice(SETTINGS)
    r1, r2, r3 = rates = [Fraction(x) for x in draw.choice(RATES)]
    p1, p2, p3 = priors = [Fraction(x, 10) for x in draw.choice(PRIORS)]
    n = draw.integer(2, 4)
    y = draw.integer(round(n * r1) + 2, round(n * r3))
    l1, l2, l3 = (exp(-n * r) * float(n * r) ** y / factorial(y) for r in rates)
    u1, u2, u3 = (exp(-r) * float(r) ** y for r in rates)
    total = p1 * l1 + p2 * l2 + p3 * l3
    w1, w2, w3 = p1 * l1 / total, p2 * l2 / total, p3 * l3 / total
    draw.require(0.05 < w3 < 0.9)
    rate = MODEL.posterior(r1=r1, r2=r2, r3=r3, p1=p1, p2=p2, p3=p3, n=n, y=y)
    given = table([r"$\lambda$", *rates], ["Prior probability", *priors])
    return Question(
        stem=r"""
            In a << place >>, the number of << pests >> per << unit >> is Poisson with mean
            $\lambda$. Given $\lambda$, the counts are independent. The mean has one of three
            values:

            << given >>

            A check of << n >> << units >> finds << y >> << pests >> in all.""",
        values=locals(),
        hint="A sum of independent Poisson counts is Poisson. Find its likelihood at each value, "
        "weight by the prior and normalise.",
        working=r"""
            The total is Poisson with mean $<< n >>\lambda$, so the likelihood is
            $e^{-<< n >>\lambda} (<< n >>\lambda)^{<< y >>} / << y >>!$. << rate.steps >>""",
        parts=[
            Number(
                r"Find the posterior probability that $\lambda = << r3 >>$.",
                rate.probability("lambda = r3"),
                by_hand="p3*l3/total",
                working="Divide its product by the sum: $<< p3*l3 >>/<< total >> << answer >>$.",
                slips=[
                    Slip("p3*l3", "That is prior times likelihood, not yet normalised."),
                    Slip("l3/(l1 + l2 + l3)", "That ignores the unequal priors."),
                    Slip(l3, "That is the likelihood, the reverse condition."),
                    Slip(
                        "p3*u3/(p1*u1 + p2*u2 + p3*u3)",
                        "That takes the total for the count in a single << unit >>.",
                    ),
                ],
            ),
            Number(
                "Find the probability that one more << unit >> has no << pests >>.",
                rate.probability("z = 0"),
                by_hand="w1*exp(-r1) + w2*exp(-r2) + w3*exp(-r3)",
                working=r"""
                    A count of zero has probability $e^{-\lambda}$. Average that over the posterior:

                    $$<< w1 >> \, e^{-<< r1 >>} + << w2 >> \, e^{-<< r2 >>}
                    + << w3 >> \, e^{-<< r3 >>} << answer >>.$$""",
                slips=[
                    Slip("p1*exp(-r1) + p2*exp(-r2) + p3*exp(-r3)", "That uses the prior."),
                    Slip("exp(-w1*r1 - w2*r2 - w3*r3)", "That plugs in the posterior mean."),
                    Slip("exp(-y/n)", "That plugs in the sample mean, and ignores the prior."),
                    Slip(
                        "1 - w1*exp(-r1) - w2*exp(-r2) - w3*exp(-r3)",
                        "That is the probability of at least one.",
                    ),
                ],
            ),
        ],
    )
