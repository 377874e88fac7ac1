"""Bayes and minimax actions from a table of losses."""

from fractions import Fraction
from itertools import pairwise

from bayesdrill.questions import Choice, Draw, Number, Question, Slip, question, table
from bayesdrill.solver import results

SETTINGS = [
    ("A cotton grower", "bollworm", "Attack", ["Light", "Moderate", "Heavy"]),
    ("A potato grower", "late blight", "Season", ["Dry", "Mixed", "Wet"]),
    ("A vineyard manager", "downy mildew", "Outbreak", ["Late", "Mid-season", "Early"]),
    ("A rice farmer", "weeds", "Weed cover", ["Sparse", "Patchy", "Dense"]),
]


@question(level=1)
def spraying_table(draw: Draw) -> Question:
    grower, pest, heading, states = draw.choice(SETTINGS)
    # A dearer plan lets through a smaller percentage of the damage.
    costs = sorted(draw.sample(range(1, 17, 2), 4))
    escapes = sorted(draw.sample(range(10, 95, 10), 4), reverse=True)
    damages = [draw.integer(2, 8), draw.integer(15, 30), draw.integer(45, 80)]
    plans = draw.shuffle(
        [cost + damage * escape // 100 for damage in damages]
        for cost, escape in zip(costs, escapes, strict=True)
    )
    # Each plan gives up something in the mildest state, to gain in the worst.
    draw.require(all(x[0] < y[0] and x[2] > y[2] for x, y in pairwise(sorted(plans))))
    p1, p3 = draw.decimal(0.35, 0.65, 0.05), draw.decimal(0.05, 0.25, 0.05)
    p2, losses = 1 - p1 - p3, list(zip(*plans, strict=True))
    chances = [p1, p2, p3]
    bayes, *tied = results.bayes_actions(losses, chances)
    minimax, *also_tied = results.minimax_actions(losses)
    draw.require(not tied and not also_tied)
    expected, worst = results.expected_losses(losses, chances), [max(plan) for plan in plans]
    (l1, l2, l3), names = plans[bayes], [f"Plan {number}" for number in range(1, 5)]
    informed = sum((p * min(row) for p, row in zip(chances, losses, strict=True)), Fraction(0))
    rows: list[list[str | int]] = [[name, *plan] for name, plan in zip(names, plans, strict=True)]
    given = table([heading, *states], ["Probability", *chances], *rows)
    summary = table(
        ["", *names], ["Expected loss", *(x.as_fraction() for x in expected)], ["Worst", *worst]
    )
    return Question(
        stem="""
            << grower >> must choose one of four plans for spraying against << pest >>, without
            randomising. The table gives the probability of each state, and each plan's loss in that
            state, in thousands of rupees per hectare. A loss includes the cost of spraying.

            << given >>""",
        values=locals(),
        hint="One criterion weights a plan's losses by the probabilities. The other ignores them.",
        working="""
            For each plan, weight its losses by their probabilities and add. Note its worst too.

            << summary >>""",
        parts=[
            Choice(
                "Which plan is the Bayes action?",
                names[bayes],
                working=f"{names[bayes]} has the least expected loss.",
                slips=[
                    Slip(name, f"Its expected loss is {loss.value:g}, which is not the least.")
                    for name, loss in zip(names, expected, strict=True)
                    if name != names[bayes]
                ],
            ),
            Number(
                "Find the expected loss of the Bayes action, in thousands of rupees per hectare.",
                expected[bayes],
                decimals=2,
                by_hand="p1*l1 + p2*l2 + p3*l3",
                working=r"""
                    It is $<< p1 >> \times << l1 >> + << p2 >> \times << l2 >>
                    + << p3 >> \times << l3 >> << answer >>$.""",
                slips=[
                    Slip("(l1 + l2 + l3)/3", "That treats the states as equally likely."),
                    Slip("(p1*l1 + p2*l2 + p3*l3)/3", "A weighted sum needs no dividing by 3."),
                    Slip(informed, "That picks a plan for each state, as if the state were known."),
                    Slip(plans[bayes][chances.index(max(chances))], "That counts one state only."),
                ],
            ),
            Choice(
                "Which plan is minimax for these losses?",
                names[minimax],
                working=f"{names[minimax]} has the least worst loss, {worst[minimax]}.",
                slips=[
                    Slip(name, f"Its worst loss is {loss}, and another plan's worst is smaller.")
                    for name, loss in zip(names, worst, strict=True)
                    if name != names[minimax]
                ],
            ),
        ],
    )
