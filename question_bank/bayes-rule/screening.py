"""How far to trust a test for a rare infection."""

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

MODEL = Model("""
    s ~ Discrete(1: prevalence, 0: 1 - prevalence)
    y ~ Bernoulli(sensitivity*s + (1 - specificity)*(1 - s))
""")
SETTINGS = [
    ("seed potatoes in a store", "leafroll virus", "tuber"),
    ("citrus trees in a district", "greening disease", "tree"),
    ("dairy cows in a region", "brucellosis", "cow"),
    ("banana suckers in a nursery", "bunchy top virus", "sucker"),
]


@question(level=1, seen_in=["gate"])
def screening(draw: Draw) -> Question:
    population, disease, unit = draw.choice(SETTINGS)
    prevalence = draw.decimal(0.005, 0.12, 0.005)
    sensitivity, specificity = draw.decimal(0.8, 0.99, 0.01), draw.decimal(0.85, 0.99, 0.01)
    rates = {"prevalence": prevalence, "sensitivity": sensitivity, "specificity": specificity}
    status = MODEL.posterior(y=1, **rates)
    positive = status.evidence()
    hits, false_alarms = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
    misses, cleared = prevalence - hits, 1 - prevalence - false_alarms
    # Otherwise the last key is so near 1 that a bare 1 would pass.
    draw.require(misses > 0.0003)
    return Question(
        stem="""
            Of the << population >>, << 100*prevalence >>% carry << disease >>. A field test has
            sensitivity << 100*sensitivity >>% and specificity << 100*specificity >>%.
            One << unit >> is chosen at random and tested.""",
        values=locals(),
        hint="Split the infected and the healthy by their test results, and compare the groups "
        "that share the result seen.",
        parts=[
            Number(
                "Find the probability that the test is positive.",
                positive,
                decimals=4,
                by_hand="hits + false_alarms",
                working=r"""
                    A positive is either a true one or a false alarm. Specificity is the chance
                    that a healthy << unit >> tests negative, so the false-alarm rate is
                    $1 - << specificity >> = << 1 - specificity >>$. By total probability,

                    $$P(+) = << prevalence >> \times << sensitivity >>
                    + << 1 - prevalence >> \times << 1 - specificity >> << answer >>.$$""",
                slips=[
                    Slip(hits, "That counts the true positives and leaves out the false alarms."),
                    Slip(
                        "hits + (1 - prevalence)*specificity",
                        "That uses the specificity as the false-alarm rate, which is 1 minus it.",
                    ),
                    Slip(
                        "sensitivity*(1 - prevalence) + (1 - specificity)*prevalence",
                        "That swaps the shares of infected and healthy.",
                    ),
                    Slip(false_alarms, "That counts the false alarms only."),
                ],
            ),
            Number(
                "The test is positive. Find the probability that the << unit >> is infected.",
                status.probability("s = 1"),
                by_hand="hits/positive",
                working=r"""
                    Bayes' theorem asks what share of all positives are true ones:

                    $$P(\text{infected} \mid +) = \frac{<< prevalence >> \times << sensitivity >>}
                    {<< positive >>} << answer >>.$$

                    Unlike the sensitivity, this depends on the base rate: the rarer the infection,
                    the larger the share of positives that are false alarms.""",
                slips=[
                    Slip(sensitivity, "That is P(positive given infected), the reverse condition."),
                    Slip(hits, "That is prior times likelihood, not yet divided by P(positive)."),
                    Slip(
                        "sensitivity/(sensitivity + 1 - specificity)",
                        "That ignores the base rate, as if half were infected.",
                    ),
                    Slip("false_alarms/positive", "That is the chance that it is a false alarm."),
                ],
            ),
            Number(
                """
                Suppose instead that the test is negative. Find the probability that the << unit >>
                is not infected.""",
                MODEL.posterior(y=0, **rates).probability("s = 0"),
                decimals=4,
                by_hand="cleared/(1 - positive)",
                working=r"""
                    This is the share of all negatives that are true ones:

                    $$P(\text{not infected} \mid -) = \frac{<< 1 - prevalence >> \times
                    << specificity >>}{1 - << positive >>} << answer >>.$$""",
                slips=[
                    Slip(specificity, "That is P(negative given healthy), the reverse condition."),
                    Slip(cleared, "That is prior times likelihood, not divided by P(negative)."),
                    Slip(
                        "specificity/(specificity + 1 - sensitivity)",
                        "That ignores the base rate, as if half were infected.",
                    ),
                    Slip("1 - prevalence", "That is the prior, before the test."),
                    Slip("misses/(1 - positive)", "That is the chance of a missed infection."),
                ],
            ),
        ],
    )
