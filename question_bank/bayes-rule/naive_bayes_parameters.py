"""Counting the parameters of a naive Bayes classifier."""

from bayesdrill.questions import Count, Draw, Formula, Question, Slip, question
from bayesdrill.solver import results

# What is sorted, into what, its binary features, and its graded ones.
SETTINGS = [
    ("sick leaf", "diseases", "symptoms, each present or absent", "colour scores"),
    ("soil sample", "soil types", "spot tests, each positive or negative", "texture scores"),
    ("grain of rice", "varieties", "markers, each present or absent", "size gradings"),
    ("record", "classes", "binary attributes", "categorical attributes"),
]


@question(level=2, seen_in=["gate"])
def naive_bayes_parameters(draw: Draw) -> Question:
    unit, groups, binary_features, graded_features = draw.choice(SETTINGS)
    c, binary = draw.integer(2, 6), draw.integer(2, 7)
    graded, v, w = draw.integer(2, 3), draw.integer(3, 5), draw.integer(2, 7)
    levels = [2] * binary + [v] * graded
    per_class, patterns = binary + graded * (v - 1), 2**binary * v**graded
    return Question(
        stem="""
            A classifier assigns each << unit >> to one of << c >> << groups >>. Its features are
            << binary >> << binary_features >>, and << graded >> << graded_features >>, each with
            << v >> possible values. All of its probabilities, the class priors among them, are to
            be estimated. Count only free parameters: a probability that is fixed because a
            distribution sums to 1 does not count.""",
        values=locals(),
        hint="List the distributions that the classifier must store, and ask how many numbers it "
        "takes to fix each one.",
        working="""
            A distribution over $m$ values has $m - 1$ free parameters, since the last is 1 minus
            the rest. So the prior over << c >> classes has << c - 1 >>.""",
        parts=[
            Count(
                "How many free parameters does the naive Bayes classifier have?",
                results.naive_bayes_parameters(c, levels),
                by_hand="c - 1 + c*per_class",
                working=r"""
                    Naive Bayes takes the features to be independent given the class, so each class
                    has one small distribution for each feature. That is
                    $<< binary >> \times 1 + << graded >> \times << v - 1 >> = << per_class >>$
                    parameters a class, and with the prior,
                    $<< c >> \times << per_class >> + << c - 1 >> << answer >>$.""",
                slips=[
                    Slip("c*per_class", "That leaves out the class prior."),
                    Slip("c*per_class + c", "The priors sum to 1, so one of them is not free."),
                    Slip("c + c*(2*binary + graded*v)", "That counts every cell, free or not."),
                    Slip("c - 1 + per_class", "Each class needs its own feature distributions."),
                    Slip("c - 1 + c*(binary + graded)", "That treats every feature as binary."),
                ],
            ),
            Count(
                """
                How many would it have with no assumption of independence, so that the features
                may have any joint distribution within each class?""",
                results.full_bayes_parameters(c, levels),
                by_hand="c - 1 + c*(patterns - 1)",
                working=r"""
                    Each class now needs one distribution over all
                    $2^{<< binary >>} \times << v >>^{<< graded >>} = << patterns >>$ combinations
                    of values. With the prior, that is
                    $<< c >> \times (<< patterns >> - 1) + << c - 1 >> << answer >>$. The naive
                    assumption turns this product of sizes into a sum.""",
                slips=[
                    Slip("c*(patterns - 1)", "That leaves out the class prior."),
                    Slip("c*patterns", "That counts every cell, though they must sum to 1."),
                    Slip("c*patterns + c - 1", "Each class's table sums to 1, which fixes a cell."),
                    Slip("patterns - 1 + c - 1", "Each class needs its own joint distribution."),
                    Slip("c*2^(binary + graded) - 1", "That treats every feature as binary."),
                ],
            ),
            Formula(
                """
                Another naive Bayes classifier, for the same << c >> << groups >>, uses just $k$
                features, each with << w >> possible values. Count its free parameters.""",
                results.naive_bayes_formula(c, w),
                symbols="k",
                written="c*(w - 1)*k + (c - 1)",
                working=r"""
                    There are $<< c >>k$ feature distributions, each with
                    $<< w >> - 1 = << w - 1 >>$ free, and the prior adds << c - 1 >>. The total is
                    $<< answer >>$.""",
                slips=[
                    Slip("c*(w - 1)*k + c", "The priors sum to 1, so one of them is not free."),
                    Slip("c*w*k + (c - 1)", "Each feature's probabilities sum to 1 in each class."),
                    Slip("c*w*k + c", "That counts every cell, free or not."),
                    Slip("c*w^k - 1", "That is the count without the naive assumption."),
                    Slip("(w - 1)*k + (c - 1)", "Each class needs its own feature distributions."),
                ],
            ),
        ],
    )
