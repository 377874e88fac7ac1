"""The likeliest cause of a failure."""

from fractions import Fraction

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

MODEL = Model("rate ~ Discrete(r1: p1, r2: p2, r3: p3, r4: p4); y ~ Bernoulli(rate); y = 1")
# The opening, what happens, the heading of the rates, and the causes.
SETTINGS = [
    (
        "Each pump sent to a workshop has exactly one of four faults.",
        "One such pump, chosen at random, fails a pressure test.",
        ("Fault", "Probability of failing the test, given the fault"),
        ("Worn seal", "Blocked inlet", "Bent shaft", "Weak motor"),
    ),
    (
        "Each seed lot returned to a merchant has exactly one of four kinds of damage.",
        "One such lot, chosen at random, fails a germination test.",
        ("Damage", "Probability of failing the test, given the damage"),
        ("Heat damage", "Storage mould", "Weevil holes", "Cracked coats"),
    ),
    (
        "Each poor seedbed in a district has exactly one of four problems.",
        "In one such seedbed, chosen at random, the crop fails to establish.",
        ("Problem", "Probability that the crop fails, given the problem"),
        ("Surface crust", "Waterlogging", "Salinity", "Compaction"),
    ),
    (
        "Each weak colony in a survey of beehives has exactly one of four troubles.",
        "One such colony, chosen at random, fails to survive the winter.",
        ("Trouble", "Probability of dying out, given the trouble"),
        ("Varroa mites", "Failing queen", "Scant stores", "Gut parasites"),
    ),
]
PERCENTAGES = [(10, 20, 30, 40), (10, 15, 25, 50), (15, 20, 30, 35), (5, 20, 30, 45)]


@question(level=2, seen_in=["gate"])
def likeliest_cause(draw: Draw) -> Question:
    opening, failure, (label, heading), causes = draw.choice(SETTINGS)
    priors = [Fraction(x, 100) for x in draw.shuffle(draw.choice(PERCENTAGES))]
    rates = [Fraction(x, 100) for x in draw.sample(range(10, 95, 5), 4)]
    rows = [(name, p, r, p * r) for name, p, r in zip(causes, priors, rates, strict=True)]
    ranked = sorted(rows, key=lambda row: row[3], reverse=True)
    (cause, p1, r1, best), (_, p2, r2, second), (_, p3, r3, _), (_, p4, r4, _) = ranked
    draw.require(best > second and (p1, r1) != (max(priors), max(rates)))
    total, rate_sum = sum((row[3] for row in rows), Fraction(0)), sum(rates)
    given = table([label, "Prior probability", heading], *(row[:3] for row in rows))
    products = table([label, "Prior", "Likelihood", "Product"], *rows, ["Sum", 1, "", total])
    rate = MODEL.posterior(p1=p1, p2=p2, p3=p3, p4=p4, r1=r1, r2=r2, r3=r3, r4=r4)

    def beaten(p: Fraction, r: Fraction) -> str:
        lure = "It is the commonest before the failure. " * (p == max(priors))
        lure += "It makes a failure likeliest, but the prior counts too. " * (r == max(rates))
        return lure + f"Its prior times likelihood is {exact_text(p * r)}, less than << best >>."

    return Question(
        stem="""
            << opening >>

            << given >>

            << failure >>""",
        values=locals(),
        hint="Compare prior times likelihood across the four causes.",
        working="""
            Each posterior probability is proportional to the prior times the probability of a
            failure:

            << products >>""",
        parts=[
            Choice(
                "Given the failure, which of the four is the most probable?",
                cause,
                working="""
                    All four products are divided by the same sum, so the largest wins.
                    << cause >> has the largest, << best >>.""",
                slips=[Slip(name, beaten(p, r)) for name, p, r, _ in ranked[1:]],
            ),
            Number(
                "Find the posterior probability of that most probable cause.",
                rate.probability("rate = r1"),
                by_hand="best/total",
                working="""
                    The sum of the products is the probability of a failure. Divide by it:
                    $<< best >>/<< total >> << answer >>$.""",
                slips=[
                    Slip(best, "That is prior times likelihood, not yet normalised."),
                    Slip("r1/rate_sum", "That ignores the unequal priors."),
                    Slip("best/(best + second)", "That divides by the two largest products only."),
                    Slip("1 - best/total", "That is the chance that it is one of the other three."),
                    Slip(total, "That is the probability of a failure, from any cause."),
                ],
            ),
        ],
    )
