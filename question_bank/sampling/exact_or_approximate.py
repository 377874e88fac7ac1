"""Sorting inference algorithms into exact and approximate."""

from bayesdrill.questions import Draw, Multi, Question, Statement, question

SETTINGS = [
    "A Bayesian network has finitely many variables, each with finitely many values.",
    "A Bayesian network links rainfall, pests, spraying and crop loss, each graded low or high.",
    "A Bayesian network links a cow's possible diseases to her symptoms, each present or absent.",
]
# Each algorithm, whether it is exact, and why.
ALGORITHMS = [
    ("Variable elimination", True, "It sums the hidden variables out, one at a time."),
    ("Enumeration of the joint distribution", True, "It adds up every term that the query needs."),
    ("The junction tree algorithm", True, "It does the full sums, on a tree of clusters."),
    ("Belief propagation on a tree", True, "With no loops, each message is a complete sum."),
    ("Gibbs sampling", False, "It averages over a Markov chain, and is right only in the limit."),
    (
        "Rejection sampling",
        False,
        "Each kept sample has the right distribution, but a share of finitely many has error.",
    ),
    ("Likelihood weighting", False, "Its weighted average of random samples has sampling error."),
    ("Metropolis–Hastings sampling", False, "A finite run of its chain has Monte Carlo error."),
    (
        "Mean-field variational inference",
        False,
        "It fits a product of marginals, which the true posterior need not be.",
    ),
]
POOL = [
    Statement(
        "Variable elimination can be used to find conditional probabilities.",
        True,
        "Fix the evidence, sum out the hidden variables, and normalise.",
    ),
    Statement(
        "The order in which variables are eliminated can change the cost of the computation.",
        True,
        "The order sets the size of the largest table that is formed.",
    ),
    Statement(
        "Rejection sampling discards the samples that disagree with the evidence.",
        True,
        "Those that remain are draws from the conditional distribution.",
    ),
    Statement(
        "Gibbs sampling can update a variable from the values in its Markov blanket alone.",
        True,
        "Given its parents, children and their other parents, it is independent of the rest.",
    ),
    Statement(
        "Likelihood weighting holds the evidence variables at their observed values.",
        True,
        "It samples the others, and weights by the probability of the evidence given its parents.",
    ),
    Statement(
        "Successive states of a Gibbs sampler are independent in every network.",
        False,
        "Each is made from the one before, so they are usually correlated.",
    ),
    Statement(
        "Rejection sampling keeps more of its samples when the evidence is less probable.",
        False,
        "The share kept is the probability of the evidence, so rare evidence wastes most.",
    ),
    Statement(
        "Gibbs sampling redraws the evidence variables in each sweep.",
        False,
        "The evidence stays fixed. Only the unobserved variables are redrawn.",
    ),
    Statement(
        "Variable elimination requires the network to be a tree.",
        False,
        "It works on any network, though its tables can grow exponentially.",
    ),
    Statement(
        "Rejection sampling needs a warm-up before its samples can be used.",
        False,
        "Its samples are independent and identically distributed from the first.",
    ),
]


@question(level=1, seen_in=["gate"])
def exact_or_approximate(draw: Draw) -> Question:
    network = draw.choice(SETTINGS)
    # Any claim about variable elimination gives away the pool's first statement, so drop one.
    algorithms, pool = draw.choice([(ALGORITHMS, POOL[1:]), (ALGORITHMS[1:], POOL)])
    claims = [
        Statement(
            f"{name} is an {'exact' if claimed else 'approximate'} inference algorithm.",
            claimed == is_exact,
            why,
        )
        for k, (name, is_exact, why) in enumerate(draw.shuffle(algorithms))
        for claimed in [is_exact == (k % 2 == 0)]
    ]
    return Question(
        stem="""
            << network >> The probability of one variable's value is wanted, given evidence on some
            others. An algorithm is *exact* if a finite run is sure to return that probability,
            apart from rounding. Otherwise it is *approximate*.""",
        values=locals(),
        hint="Ask whether the algorithm completes the sum, or puts something cheaper in its place.",
        parts=[
            Multi("Which of these descriptions are right?", claims),
            Multi("Which of these statements about how inference algorithms work are true?", pool),
        ],
    )
