"""Conditional probabilities by counting equally likely pairs."""

from math import comb

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

# The first pick belongs to a kind with `size` members, and the second may match it.
MATCH = Model("""
    size ~ Discrete(a: a/n, b: b/n, c: c/n)
    alike ~ Bernoulli((size - 1)/(n - 1))
    alike = 1
""")
AT_LEAST_ONE = Model("""
    first ~ Bernoulli(a/n)
    second ~ Bernoulli((a - first)/(n - 1))
    seen ~ Bernoulli(first + second - first*second)
    seen = 1
""")
SETTINGS = [
    ("An urn holds", "balls", "colour", ("red", "white", "blue")),
    ("A crate holds", "mangoes", "ripeness", ("ripe", "unripe", "overripe")),
    ("A trial has", "plots", "soil type", ("sandy", "loamy", "clayey")),
    ("A pen holds", "goats", "colour", ("black", "brown", "white")),
]


@question(level=1)
def counting_pairs(draw: Draw) -> Question:
    opening, units, trait, kinds = draw.choice(SETTINGS)
    kind, kind_b, kind_c = draw.shuffle(kinds)
    a, b, c = draw.sample(range(3, 17), 3)
    n = a + b + c
    pairs, pairs_a, pairs_b, pairs_c = (comb(size, 2) for size in (n, a, b, c))
    matching, mixed = pairs_a + pairs_b + pairs_c, a * (b + c)
    return Question(
        stem="""
            << opening >> << n >> << units >>: << a >> are << kind >>, << b >> are << kind_b >>
            and << c >> are << kind_c >>. Two different << units >> are chosen at random, with
            every pair equally likely.""",
        values=locals(),
        hint="Count the pairs that meet the condition, then those of them that you are asked for.",
        working=r"""
            A condition strikes out some outcomes and leaves the rest equally likely. Of the
            $\binom{<< n >>}{2} = << pairs >>$ pairs, $\binom{<< a >>}{2} = << pairs_a >>$ are both
            << kind >>. Only the number of pairs left differs between the two parts.""",
        parts=[
            Number(
                """
                Given that the two have the same << trait >>, find the probability that both are
                << kind >>.""",
                MATCH.posterior(a=a, b=b, c=c, n=n).probability("size = a"),
                by_hand="pairs_a/matching",
                working=r"""
                    The matching pairs number $<< pairs_a >> + \binom{<< b >>}{2} +
                    \binom{<< c >>}{2} = << matching >>$, so the probability is
                    $<< pairs_a >>/<< matching >> << answer >>$.""",
                slips=[
                    Slip("pairs_a/pairs", "That divides by all pairs, ignoring the condition."),
                    Slip("a/n", "That is the share of single << units >>, not of matching pairs."),
                    Slip("a^2/(a^2 + b^2 + c^2)", "That lets the same one be chosen twice."),
                    Slip("1/3", "The three kinds of matching pair are not equally likely."),
                    Slip("matching/pairs", "That is the probability of the condition itself."),
                ],
            ),
            Number(
                """
                Given instead only that at least one of the two is << kind >>, find the
                probability that both are.""",
                AT_LEAST_ONE.posterior(a=a, n=n).probability("first + second = 2"),
                by_hand="pairs_a/(pairs_a + mixed)",
                working=r"""
                    In $<< a >> \times << b + c >> = << mixed >>$ pairs exactly one is << kind >>.
                    With the << pairs_a >> in which both are, << pairs_a + mixed >> pairs are left,
                    so the probability is $<< pairs_a >>/<< pairs_a + mixed >> << answer >>$.""",
                slips=[
                    Slip(
                        "(a - 1)/(n - 1)",
                        "That is given that the *first* is << kind >>, which says more.",
                    ),
                    Slip("pairs_a/pairs", "That divides by all pairs, ignoring the condition."),
                    Slip("pairs_a/mixed", "That divides by the pairs with *exactly* one."),
                    Slip(
                        "pairs_a/(a*(n - 1))",
                        "That divisor counts twice each pair in which both are << kind >>.",
                    ),
                ],
            ),
        ],
    )
