"""Total probability over a partition."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

MODEL = Model("rate ~ Discrete(r1: p1, r2: p2, r3: p3); y ~ Bernoulli(rate); y = 1")
# The story, the event, a change that removes the third case, and the range of rates in per cent.
SETTINGS = [
    (
        """
        In a district, << 100*p1 >>% of seasons are dry, << 100*p2 >>% are normal and the rest are
        wet. Rice blast breaks out with probability << r1 >> in a dry season, << r2 >> in a normal
        one and << r3 >> in a wet one.""",
        "blast breaks out in a season",
        "A forecast rules out a wet season, and leaves the odds of dry to normal unchanged.",
        range(5, 75, 5),
    ),
    (
        """
        A mill buys << 100*p1 >>% of its sacks of wheat from farmers, << 100*p2 >>% from
        cooperatives and the rest from traders. A sack is too damp with probability << r1 >> if it
        is from a farmer, << r2 >> if from a cooperative and << r3 >> if from a trader.""",
        "a sack chosen at random is too damp",
        "The mill drops the traders, and keeps the ratio between its other two sources as it was.",
        range(2, 26),
    ),
    (
        """
        One of three urns is chosen: the first with probability << p1 >>, the second with
        probability << p2 >>, and otherwise the third. Red balls make up << 100*r1 >>% of the first
        urn, << 100*r2 >>% of the second and << 100*r3 >>% of the third. One ball is drawn at
        random from the chosen urn.""",
        "the ball is red",
        "The third urn is taken away, and the odds of the first to the second stay the same.",
        range(10, 95, 5),
    ),
    (
        """
        A nursery raises << 100*p1 >>% of its saplings under glass, << 100*p2 >>% under netting and
        the rest in the open. Of those under glass << 100*r1 >>% die, as do << 100*r2 >>% of those
        under netting and << 100*r3 >>% of those in the open.""",
        "a sapling chosen at random dies",
        "The nursery gives up the open beds, and keeps the ratio of glass to netting as it was.",
        range(2, 32, 2),
    ),
]


@question(level=1, seen_in=["gate"])
def total_probability(draw: Draw) -> Question:
    story, event, change, percentages = draw.choice(SETTINGS)
    p1, p2 = (Fraction(x, 100) for x in draw.sample(range(15, 50, 5), 2))
    p3 = 1 - p1 - p2
    r1, r2, r3 = sorted(Fraction(x, 100) for x in draw.sample(percentages, 3))
    q1, q2 = p1 / (p1 + p2), p2 / (p1 + p2)
    return Question(
        stem=story,
        values=locals(),
        hint="Weight each case's conditional probability by the probability of that case, and add.",
        parts=[
            Number(
                "Find the probability that << event >>.",
                MODEL.posterior(p1=p1, p2=p2, p3=p3, r1=r1, r2=r2, r3=r3).evidence(),
                decimals=4,
                by_hand="p1*r1 + p2*r2 + p3*r3",
                working=r"""
                    Exactly one of the three cases holds, so the third has probability
                    $1 - << p1 >> - << p2 >> = << p3 >>$. The total probability is the average of
                    the three conditional ones, each weighted by how often its case arises:

                    $$<< p1 >> \times << r1 >> + << p2 >> \times << r2 >>
                    + << p3 >> \times << r3 >> << answer >>.$$""",
                slips=[
                    Slip("(r1 + r2 + r3)/3", "That treats the three cases as equally likely."),
                    Slip("p1*r1 + p2*r2", "That leaves out the third case."),
                    Slip(
                        "1 - (1 - r1)*(1 - r2)*(1 - r3)",
                        "That gives the event three chances, but only one of the cases holds.",
                    ),
                    Slip("1 - p1*r1 - p2*r2 - p3*r3", "That is for the opposite event."),
                ],
            ),
            Number(
                "<< change >> Find the new probability that << event >>.",
                MODEL.posterior(p1=q1, p2=q2, p3=0, r1=r1, r2=r2, r3=r3).evidence(),
                by_hand="(p1*r1 + p2*r2)/(p1 + p2)",
                working=r"""
                    The two cases left now form the partition, so their weights must add up to 1.
                    Divide each by $<< p1 >> + << p2 >> = << p1 + p2 >>$, which keeps their ratio:

                    $$\frac{<< p1 >> \times << r1 >> + << p2 >> \times << r2 >>}{<< p1 + p2 >>}
                    << answer >>.$$""",
                slips=[
                    Slip("p1*r1 + p2*r2", "Those weights add up to << p1 + p2 >>, not 1."),
                    Slip("(r1 + r2)/2", "That treats the two cases as equally likely."),
                    Slip("r1 + r2 - r1*r2", "That gives the event two chances, not one."),
                    Slip("q2*r1 + q1*r2", "That gives each case the other's weight."),
                ],
            ),
        ],
    )
