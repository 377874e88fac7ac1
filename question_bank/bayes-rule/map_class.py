"""The maximum a posteriori class, and how often it is wrong."""

from fractions import Fraction
from itertools import permutations

from bayesdrill.questions import (
    Choice,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    exact_text,
    question,
    table,
)
from bayesdrill.solver import results

# The likelihood of one reading is l0, l1 or l2 as the class is 0, 1 or 2.
MODEL = Model("""
    c ~ Discrete(0: p0, 1: p1, 2: p2)
    y ~ Bernoulli(l0*(1 - c)*(2 - c)/2 + l1*c*(2 - c) + l2*c*(c - 1)/2)
    y = 1
""")
ZERO_ONE = [[0, 1, 1], [1, 0, 1], [1, 1, 0]]
SETTINGS = [
    ("moth", "wing colour", ("armyworm", "bollworm", "cutworm"), ("grey", "buff", "brown")),
    ("field", "satellite image", ("fallow", "wheat", "mustard"), ("brown", "green", "yellow")),
    ("leaf", "marks", ("rust", "blight", "mosaic"), ("spots", "patches", "streaks")),
    ("point", "feature $x$", ("$C_1$", "$C_2$", "$C_3$"), ("low", "medium", "high")),
]
PERCENTAGES = [(60, 30, 10), (50, 30, 20), (50, 40, 10), (55, 30, 15), (45, 40, 15), (60, 25, 15)]
Rows = list[list[str | Fraction]]


def spread(typical: int, draw: Draw) -> list[Fraction]:
    """One class's probabilities of the three readings, with its typical reading the likeliest."""
    peak = draw.decimal(0.5, 0.7, 0.05)
    minor = draw.decimal(0.1, Fraction(9, 10) - peak, 0.05)
    row = [minor, 1 - peak - minor]
    row.insert(typical, peak)
    return row


@question(level=3, seen_in=["gate"], alone="ac")
def map_class(draw: Draw) -> Question:
    unit, feature, classes, readings = draw.choice(SETTINGS)
    priors = [Fraction(x, 100) for x in draw.shuffle(draw.choice(PERCENTAGES))]
    likelihoods = [spread(c, draw) for c in range(3)]
    joint = [[priors[c] * likelihoods[c][x] for c in range(3)] for x in range(3)]
    tops, sums = [max(row) for row in joint], [sum(row, Fraction(0)) for row in joint]
    draw.require(all(row.count(max(row)) == 1 for row in joint))
    picks = [row.index(top) for row, top in zip(joint, tops, strict=True)]
    # The prior must overturn the likelihood at one of the two readings that are asked about first.
    orders = [x for x in permutations(range(3)) if (picks[x[0]], picks[x[1]]) != x[:2]]
    draw.require(len(set(picks)) > 1 and bool(orders))
    u, v, w = draw.choice(orders)
    (rule,) = results.bayes_rules(ZERO_ONE, likelihoods, priors)
    # The likelihood alone picks class x at reading x. Where that is right, the rival is second.
    rival = [x if rule[x] != x else sorted(range(3), key=joint[x].__getitem__)[1] for x in range(3)]
    first, second, third, chosen = readings[u], readings[v], readings[w], classes[rule[w]]
    top, seen, right = tops[w], sums[w], sum(tops)
    (p0, p1, p2), (l0, l1, l2) = priors, (row[w] for row in likelihoods)
    top_sum = " + ".join(map(exact_text, tops))
    by_class: Rows = [[classes[c], priors[c], *likelihoods[c]] for c in range(3)]
    by_reading: Rows = [[readings[x], *joint[x], classes[rule[x]]] for x in range(3)]
    given = table(["Class", "Prior", *(f"P({x} given class)" for x in readings)], *by_class)
    heading = ["Reading", *classes, "MAP class"]
    products, two_rows = table(heading, *by_reading), table(heading, by_reading[u], by_reading[v])

    def option(at_u: int, at_v: int) -> str:
        return f"{classes[at_u]} for “{first}”, and {classes[at_v]} for “{second}”"

    def misjudged(x: int) -> str:
        lure = " has the largest likelihood, but it" if rival[x] == x else ""
        return (
            f"For “{readings[x]}”, the class {classes[rival[x]]}{lure} does not have the largest "
            "product of prior and likelihood."
        )

    advice = "Choose the class with the largest product."
    return Question(
        stem="""
            A << unit >> belongs to one of three classes. A classifier takes one reading, from the
            << unit >>'s << feature >>. It assigns the maximum a posteriori (MAP) class, which is
            the class with the largest posterior probability.

            << given >>""",
        values=locals(),
        hint="Multiply the prior by the likelihood for every class and reading. The classifier is "
        "wrong whenever the true class is not the one that it assigns.",
        parts=[
            Choice(
                "Which classes are assigned for the readings “<< first >>” and “<< second >>”?",
                option(rule[u], rule[v]),
                working="""
                    By Bayes' theorem, the posterior probability of a class is its prior times its
                    likelihood, divided by the probability of the reading. The divisor is the same
                    for all three classes, so the MAP class is the one with the largest product of
                    prior and likelihood. The table gives these products.

                    << two_rows >>""",
                slips=[
                    Slip(option(rival[u], rule[v]), f"{misjudged(u)} {advice}"),
                    Slip(option(rule[u], rival[v]), f"{misjudged(v)} {advice}"),
                    Slip(option(rival[u], rival[v]), f"{misjudged(u)} {misjudged(v)} {advice}"),
                ],
            ),
            Number(
                """
                The reading is “<< third >>”. Find the probability that the assigned class is not
                the true class.""",
                MODEL.posterior(p0=p0, p1=p1, p2=p2, l0=l0, l1=l1, l2=l2).probability(
                    "c != pick", pick=rule[w]
                ),
                by_hand="1 - top/seen",
                working=r"""
                    By the law of total probability, the probability of this reading is the sum of
                    prior times likelihood over the three classes:

                    $$<< p0 >> \times << l0 >> + << p1 >> \times << l1 >> + << p2 >> \times << l2 >>
                    = << seen >>.$$

                    The largest term is << top >>, for << chosen >>, so that class is assigned. By
                    Bayes' theorem, its posterior probability is $<< top >>/<< seen >>$. The
                    classifier is wrong if the true class is either of the other two, which has
                    probability $1 - << top >>/<< seen >> << answer >>$.""",
                slips=[
                    Slip(
                        "top/seen",
                        "This is the probability that the class is right. Subtract it from 1.",
                    ),
                    Slip(
                        "seen - top",
                        """
                        This is the joint probability of this reading and an error. Divide it by
                        the probability of the reading, << seen >>.""",
                    ),
                    Slip(
                        "1 - top",
                        """
                        You used the prior times the likelihood as a posterior probability. Divide
                        it by the probability of the reading before you subtract it from 1.""",
                    ),
                    Slip(
                        "1 - max(l0, l1, l2)/(l0 + l1 + l2)",
                        """
                        You treated the three classes as equally common. Multiply each likelihood
                        by its prior probability.""",
                    ),
                ],
            ),
            Number(
                "Over all readings, find the probability that a << unit >> is misclassified.",
                results.bayes_risk(ZERO_ONE, likelihoods, priors),
                decimals=4,
                by_hand="1 - right",
                working="""
                    The joint probability of a class and a reading is the prior times the
                    likelihood. For each reading, the classifier assigns the class with the largest
                    joint probability.

                    << products >>

                    The classifier is right only when the true class is the assigned one, so we add
                    the largest entry of each row and subtract the sum from 1:
                    $1 - (<< top_sum >>) << answer >>$. This is called the Bayes error rate. No
                    other rule that uses this reading has a smaller probability of error.""",
                slips=[
                    Slip(
                        right,
                        "This is the probability of a correct classification. Subtract it from 1.",
                    ),
                    Slip(
                        1 - sum(joint[x][x] for x in range(3)),
                        """
                        You assigned the class with the largest likelihood. Assign the class with
                        the largest product of prior and likelihood.""",
                    ),
                    Slip(
                        1 - sum(t / s for t, s in zip(tops, sums, strict=True)) / Fraction(3),
                        """
                        You averaged the error probabilities as if the three readings were equally
                        common. Weight each by the probability of its reading.""",
                    ),
                    Slip(
                        1 - sum(likelihoods[rule[x]][x] for x in range(3)) / Fraction(3),
                        """
                        You averaged the error probabilities as if the three classes were equally
                        common. Weight each by the prior probability of its class.""",
                    ),
                    Slip(
                        "seen - top",
                        """
                        You counted only the errors at the reading “<< third >>”. Add the joint
                        probabilities of an error at all three readings.""",
                    ),
                    Slip(
                        "(1 - right)/3",
                        """
                        You averaged the joint probabilities of an error at the three readings.
                        Each already includes the probability of its reading, so add them.""",
                    ),
                ],
            ),
        ],
    )
