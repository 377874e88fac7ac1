"""Reversing a conditional probability, using complements."""

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question, table

MODEL = Model("""
    t ~ Bernoulli(1 - untreated)
    y ~ Bernoulli(helped*t + (1 - lost)*(1 - t))
""")
# The story; the two questions; and names for the treatment, its absence and the two outcomes.
SETTINGS = [
    (
        """
        Of the calves that catch pneumonia on a ranch, << 100*untreated >>% get no treatment. A
        treated calf recovers with probability << helped >>. An untreated calf fails to recover
        with probability << lost >>. One of these calves is chosen at random.""",
        "Given that it recovered, find the probability that it was treated.",
        "Given that it did not recover, find the probability that it was not treated.",
        ("treated", "untreated", "recovered", "not recovered"),
    ),
    (
        """
        In a nursery, << 100*untreated >>% of cuttings are not dipped in rooting hormone. Of the
        dipped cuttings, << 100*helped >>% take root. Of the others, << 100*lost >>% fail to take
        root. One cutting is chosen at random.""",
        "Given that it took root, find the probability that it was dipped.",
        "Given that it failed to take root, find the probability that it was not dipped.",
        ("dipped", "not dipped", "rooted", "not rooted"),
    ),
    (
        """
        In a district, << 100*untreated >>% of wheat fields are not irrigated. An irrigated field
        reaches the target yield with probability << helped >>. Any other field misses it with
        probability << lost >>. One wheat field is chosen at random.""",
        "Given that it reached the target, find the probability that it was irrigated.",
        "Given that it missed the target, find the probability that it was not irrigated.",
        ("irrigated", "not irrigated", "reached", "missed"),
    ),
    (
        r"""
        Events $T$ and $S$ have complements $T^c$ and $S^c$. It is known that
        $P(T^c) = << untreated >>$, $P(S \mid T) = << helped >>$ and
        $P(S^c \mid T^c) = << lost >>$.""",
        r"Find $P(T \mid S)$.",
        r"Find $P(T^c \mid S^c)$.",
        ("$T$", "$T^c$", "$S$", "$S^c$"),
    ),
]


@question(level=1, seen_in=["gate"])
def reversed_conditional(draw: Draw) -> Question:
    story, after_success, after_failure, (yes, no, success, failure) = draw.choice(SETTINGS)
    untreated = draw.decimal(0.2, 0.8, 0.05)
    helped, lost = draw.decimal(0.6, 0.95, 0.05), draw.decimal(0.45, 0.85, 0.05)
    draw.require(helped != lost)
    treated = 1 - untreated
    both, luck = treated * helped, untreated * (1 - lost)
    wasted, neither = treated * (1 - helped), untreated * lost
    joint = table(
        ["", success, failure],
        [yes, both, wasted],
        [no, luck, neither],
        ["Sum", both + luck, wasted + neither],
    )
    numbers = {"untreated": untreated, "helped": helped, "lost": lost}
    return Question(
        stem=story,
        values=locals(),
        hint="Fill in the missing probabilities by complements, then tabulate the four joint ones.",
        working="""
            Take complements, keeping each condition fixed:

            - P(<< yes >>) is $1 - << untreated >> = << treated >>$.
            - P(<< failure >> given << yes >>) is $1 - << helped >> = << 1 - helped >>$.
            - P(<< success >> given << no >>) is $1 - << lost >> = << 1 - lost >>$.

            Each joint probability is its row's probability times the conditional one:

            << joint >>""",
        parts=[
            Number(
                after_success,
                MODEL.posterior(y=1, **numbers).probability("t = 1"),
                by_hand="both/(both + luck)",
                working="""
                    The condition picks the first column, so divide by its sum:
                    $<< both >>/<< both + luck >> << answer >>$.""",
                slips=[
                    Slip(helped, "That is P(<< success >> given << yes >>), the reverse."),
                    Slip(both, "That is the joint probability, not yet divided by the sum."),
                    Slip("both/(both + neither)", "That uses << lost >> without its complement."),
                    Slip(
                        "untreated*helped/(untreated*helped + treated*(1 - lost))",
                        "That takes << untreated >> for P(<< yes >>).",
                    ),
                ],
            ),
            Number(
                after_failure,
                MODEL.posterior(y=0, **numbers).probability("t = 0"),
                by_hand="neither/(wasted + neither)",
                working="""
                    Now the condition picks the second column:
                    $<< neither >>/<< wasted + neither >> << answer >>$. The conditions differ, so
                    the two answers need not add up to 1.""",
                slips=[
                    Slip(lost, "That is P(<< failure >> given << no >>), the reverse."),
                    Slip(neither, "That is the joint probability, not yet divided by the sum."),
                    Slip("lost/(lost + 1 - helped)", "That ignores the unequal priors."),
                    Slip("wasted/(wasted + neither)", "That is P(<< yes >> given << failure >>)."),
                ],
            ),
        ],
    )
