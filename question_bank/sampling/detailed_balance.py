"""A chain's stationary distribution, by detailed balance."""

from fractions import Fraction
from itertools import accumulate
from operator import mul

from bayesdrill.questions import Draw, Multi, Number, Question, Slip, question, table
from bayesdrill.solver.results import stationary_law

SETTINGS = [
    "The state of a Markov chain",
    "A field's weekly blight score is a Markov chain. It",
    "The daily grade of soil moisture in a plot is a Markov chain. It",
    "A sampler explores the number of genes behind a trait. Its state",
]
STATES = range(4)
TRUE = {
    "A distribution that is in detailed balance with a chain is stationary for it.": r"""
        Sum $\pi_i P_{ij} = \pi_j P_{ji}$ over $i$, to get $\sum_i \pi_i P_{ij} = \pi_j$.""",
    "A symmetric transition matrix is in detailed balance with the uniform distribution.": r"""
        With $\pi_i = \pi_j$, each equation reduces to $P_{ij} = P_{ji}$.""",
    "Detailed balance can be checked without the distribution's normalising constant.": """
        The constant multiplies both sides of each equation.""",
    "The transition matrices $P$ and $(I + P)/2$ have the same stationary distributions.": r"""
        $\pi (I + P)/2 = \pi$ just when $\pi P = \pi$.""",
    "A Metropolis–Hastings chain is in detailed balance with its target.": """
        Its acceptance probability cuts the larger of each pair of flows down to the smaller.""",
}
FALSE = {
    "Every stationary distribution is in detailed balance with its chain.": """
        A chain that goes one way round three states has a stationary law, but no flow back.""",
    "A chain that is in detailed balance with some distribution is aperiodic.": """
        A chain that swaps two states at every step balances $(1/2, 1/2)$, and has period 2.""",
    "A chain can be in detailed balance with at most one distribution.": """
        A chain that never moves is in detailed balance with every distribution.""",
    "The state that is likeliest to stay put has the greatest stationary probability.": """
        With three or more states, one that is slow to leave may also be very seldom entered.""",
    r"A stationary distribution, written as a column $\pi$, must satisfy $P \pi = \pi$.": r"""
        Rows of $P$ sum to 1, so $\pi$ is a *left* eigenvector: $P^T \pi = \pi$.""",
}


def weights_from(up: list[Fraction], down: list[Fraction]) -> list[Fraction]:
    steps = (a / b for a, b in zip(up, down, strict=True))
    return list(accumulate(steps, mul, initial=Fraction(1)))


@question(level=2, seen_in=["csir"])
def detailed_balance(draw: Draw) -> Question:
    subject = draw.choice(SETTINGS)
    up, down = ([draw.decimal(0.1, 0.5, 0.1) for _ in range(3)] for _ in range(2))
    matrix = [[Fraction(0)] * 4 for _ in STATES]
    for i in range(3):
        matrix[i][i + 1], matrix[i + 1][i] = up[i], down[i]
    for i in STATES:
        matrix[i][i] = Fraction(1) - sum(matrix[i])
    weights, inverted = weights_from(up, down), weights_from(down, up)
    unchained = [Fraction(1), *(a / b for a, b in zip(up, down, strict=True))]
    total, state = sum(weights), draw.integer(3, 4)
    weight = weights[state - 1]
    draw.require(total < 15 and 0.2 < weight < 4 and weight != 1)
    law = stationary_law(matrix)
    first, columns = law[0], [sum(row[j] for row in matrix) / 4 for j in STATES]
    shown = table(
        ["From", *(f"To {j + 1}" for j in STATES)], *([Fraction(i + 1), *matrix[i]] for i in STATES)
    )
    worked = table(["State", 1, 2, 3, 4], [r"$\pi_i/\pi_1$", *weights])
    upside_down = "That inverts each ratio. The flow up from a state equals the flow back down."
    one_step = "That averages a column, which is only one step from a uniform start."
    not_chained = "That does not multiply the ratios together along the chain."
    return Question(
        stem=r"""
            << subject >> takes the values 1 to 4, with these transition probabilities.

            << shown >>

            Let $(\pi_1, \pi_2, \pi_3, \pi_4)$ be its stationary distribution.""",
        values=locals(),
        hint="The chain moves only between neighbours, so balance the flow across each gap.",
        working=r"""
            The chain moves only between neighbours, so in the long run it crosses each gap as often
            one way as the other: $\pi_i P_{i, i+1} = \pi_{i+1} P_{i+1, i}$. This is detailed
            balance. Multiplying by $P_{i, i+1}/P_{i+1, i}$ at each step gives:

            << worked >>""",
        parts=[
            Number(
                r"Find $\pi_1$.",
                first,
                by_hand="1/total",
                working=r"""
                    These ratios sum to $1/\pi_1 <<= total >>$, since the probabilities sum to 1. So
                    $\pi_1 << answer >>$.""",
                slips=[
                    Slip(1 / sum(inverted), upside_down),
                    Slip(1 / sum(unchained), not_chained),
                    Slip(columns[0], one_step),
                    Slip(matrix[0][0], "That is the chance of staying in state 1 for one step."),
                ],
            ),
            Number(
                "Find the long-run share of time that the chain spends in state << state >>.",
                law[state - 1],
                by_hand="weight*first",
                working=r"""
                    Every state can reach every other, so from any start that share is
                    $\pi_{<< state >>} = << weight >> \times \pi_1 << answer >>$.""",
                slips=[
                    Slip(inverted[state - 1] / sum(inverted), upside_down),
                    Slip(unchained[state - 1] / sum(unchained), not_chained),
                    Slip(columns[state - 1], one_step),
                    Slip(weight, r"That is its ratio to $\pi_1$, before normalising."),
                ],
            ),
            Multi(
                """
                Which of these statements hold for every finite chain? Each row of its transition
                matrix $P$ sums to 1.""",
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
