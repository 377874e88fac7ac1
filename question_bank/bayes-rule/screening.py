"""How far to trust a positive test for a rare infection."""

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

MODEL = Model("""
    s ~ Discrete(1: prevalence, 0: 1 - prevalence)
    y ~ Bernoulli(sensitivity*s + (1 - specificity)*(1 - s))
    y = 1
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
    status = MODEL.posterior(
        prevalence=prevalence, sensitivity=sensitivity, specificity=specificity
    )
    positive = status.evidence()
    hits, false_alarms = prevalence * sensitivity, (1 - prevalence) * (1 - specificity)
    return Question(
        stem="""
            Of the << population >>, << 100*prevalence >>% carry << disease >>. A field test has
            sensitivity << 100*sensitivity >>% and specificity << 100*specificity >>%.
            One << unit >> is chosen at random and tested.""",
        values=locals(),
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

                    This differs from the sensitivity because healthy cases far outnumber infected
                    ones, so even a small false-alarm rate gives many false alarms.""",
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
        ],
    )
