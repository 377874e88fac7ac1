"""Tracing an item to one of three unequal sources."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question, table

MODEL = Model("rate ~ Discrete(r1: w1/total, r2: w2/total, r3: w3/total); y ~ Bernoulli(rate)")
# The opening, a source, an item, its fault, and the heading and range of the sources' outputs.
# Where there is no range, the outputs are percentages.
SETTINGS = [
    (
        "Three machines fill all of a depot's bags of seed, and they run for the same hours.",
        ("machine", "bag", "underweight"),
        ("Bags filled an hour", range(40, 260, 20)),
    ),
    (
        "A packing station takes all of its eggs from three farms.",
        ("farm", "egg", "cracked"),
        ("Thousands of eggs a day", range(2, 16)),
    ),
    (
        "A grower buys all of an orchard's saplings from three nurseries.",
        ("nursery", "sapling", "diseased"),
        ("Share of all saplings (%)", None),
    ),
    (
        "Three factories make all of a firm's spray nozzles.",
        ("factory", "nozzle", "defective"),
        ("Share of all nozzles (%)", None),
    ),
]


@question(level=2, seen_in=["gate"])
def three_sources(draw: Draw) -> Question:
    opening, (source, item, faulty), (heading, outputs) = draw.choice(SETTINGS)
    w1, w2, w3 = draw.sample(outputs or range(15, 50, 5), 3)
    w3 = w3 if outputs else 100 - w1 - w2
    total = w1 + w2 + w3
    r1, r2, r3 = (Fraction(x, 100) for x in draw.sample(range(1, 13), 3))
    asked, other, third = draw.shuffle("XYZ")
    rows = sorted([(asked, w1, r1), (other, w2, r2), (third, w3, r3)])
    bad = w1 * r1 + w2 * r2 + w3 * r3
    given = table(
        [source.capitalize(), heading, f"Percentage of its {item}s that are {faulty}"],
        *((name, w, 100 * r) for name, w, r in rows),
    )
    split = table(
        [source.capitalize(), "Output", faulty.capitalize(), f"Not {faulty}"],
        *((name, w, w * r, w * (1 - r)) for name, w, r in rows),
        ["Sum", total, bad, total - bad],
    )
    if_faulty, if_sound = (
        MODEL.posterior(w1=w1, w2=w2, w3=w3, total=total, r1=r1, r2=r2, r3=r3, y=y) for y in (1, 0)
    )
    return Question(
        stem="""
            << opening >>

            << given >>

            One << item >> is chosen at random from the combined supply.""",
        values=locals(),
        hint="Each source's prior is its share of the output. Weight its rate by that, and "
        "divide by the sum over all three.",
        working="""
            The priors are the outputs divided by << total >>. That divisor cancels in Bayes'
            theorem, so the outputs themselves serve as weights. Split each by its own rate:

            << split >>""",
        parts=[
            Number(
                """
                The << item >> is << faulty >>. Find the probability that it came from << source >>
                << asked >>.""",
                if_faulty.probability("rate = r1"),
                by_hand="w1*r1/bad",
                working="""
                    Only the << faulty >> column is now possible, and the share of it that is from
                    << source >> << asked >> is $<< w1*r1 >>/<< bad >> << answer >>$.""",
                slips=[
                    Slip("r1/(r1 + r2 + r3)", "That ignores the unequal outputs."),
                    Slip("w1*r1/total", "That is prior times likelihood, not yet normalised."),
                    Slip(r1, "That is P(<< faulty >> given << asked >>), the reverse condition."),
                    Slip("w1/total", "That is the prior, before the << item >> was examined."),
                    Slip("1 - w1*r1/bad", "That is the chance that it came from the other two."),
                ],
            ),
            Number(
                """
                Suppose instead that the << item >> is not << faulty >>. Find the probability that
                it came from << source >> << other >>.""",
                if_sound.probability("rate = r2"),
                by_hand="w2*(1 - r2)/(total - bad)",
                working="""
                    Use the last column: $<< w2*(1 - r2) >>/<< total - bad >> << answer >>$. This
                    is near the prior, $<< w2/total >>$, since most of every source's output is
                    sound, and a sound << item >> says little.""",
                slips=[
                    Slip("w2/total", "That is the prior. A sound << item >> is evidence too."),
                    Slip("w2*(1 - r2)/total", "That is prior times likelihood, not normalised."),
                    Slip("(1 - r2)/(3 - r1 - r2 - r3)", "That ignores the unequal outputs."),
                    Slip(
                        "1 - w2*r2/bad",
                        "That is P(not << other >> given << faulty >>): the wrong complement.",
                    ),
                    Slip("1 - r2", "That is P(not << faulty >> given << other >>), the reverse."),
                ],
            ),
        ],
    )
