"""James–Stein estimates of several normal means."""

from bayesdrill.questions import Draw, Number, Question, Slip, question, table
from bayesdrill.solver.results import james_stein

# What is estimated, for what, and a typical level. Differences, at level 0, shrink to zero.
SETTINGS = [
    ("yield gains over a check, in quintals per hectare, of", "barley lines", "line", 0),
    ("changes in soil carbon, in tonnes per hectare, on", "farms", "farm", 0),
    ("mean yields, in quintals per hectare, of", "sorghum hybrids", "hybrid", 35),
    ("mean weaning weights, in kilograms, of", "sheep flocks", "flock", 21),
]


@question(level=1)
def james_stein_means(draw: Draw) -> Question:
    measure, groups, group, level = draw.choice(SETTINGS)
    p, se = draw.integer(5, 8), draw.decimal(1.3, 2.6, 0.1)
    gaps = [draw.integer(-5, 5) for _ in range(p)]
    if level:
        gaps[-1] -= sum(gaps)
    centre, lost = (level + draw.integer(-3, 3), 3) if level else (0, 2)
    means, squares = [centre + gap for gap in gaps], sum(gap**2 for gap in gaps)
    far = [j for j, gap in enumerate(gaps, 1) if abs(gap) >= 3]
    draw.require(max(map(abs, gaps)) <= 7 and bool(far) and p * se**2 < squares)
    j = draw.choice(far)
    y, c = means[j - 1], p - lost
    fit = james_stein(means, sampling_var=se**2, centre=None if level else 0)
    weight, unit = fit.weights[0], se**2 / squares
    target, at = ("their grand mean", f" of {centre}") if level else ("zero", "")
    reason = (
        "Estimating the centre costs one degree of freedom, so the constant is $p - 3$"
        if level
        else "The centre is fixed in advance, so the constant is $p - 2$"
    )
    mistakes = [
        ((p - 5 + lost) * unit, f"That uses $p - {5 - lost}$ where $p - {lost}$ belongs."),
        (1 - c * unit, "That swaps $B$ and $1 - B$."),
        (c * unit / se, "That uses the standard error in place of its square."),
        (p * unit, f"That uses $p$ where $p - {lost}$ belongs."),
    ]
    data = table([group.title(), *range(1, p + 1)], ["Estimate", *means])
    return Question(
        stem=r"""
            The table estimates the << measure >> << p >> << groups >>. The estimates are
            independent and normal about the true values, each with known standard error
            $<< se >>$.

            << data >>

            The James–Stein estimator moves every estimate the same fraction $B$ of the way to
            << target >>. Use its usual form, whose constant minimises the risk under total squared
            error.""",
        values=locals(),
        hint="Compare the sampling variance with the sum of squares about the point you shrink to.",
        parts=[
            Number(
                "Find $B$.",
                weight,
                by_hand="c*se^2/squares",
                working=r"""
                    The $p = << p >>$ estimates have the sum of squares $S = << squares >>$ about
                    << target >><< at >>. << reason >>:

                    $$B = \frac{(p - << lost >>) \sigma^2}{S}
                    = \frac{<< c >> \times << se^2 >>}{<< squares >>} << answer >>.$$""",
                slips=[Slip(wrong, why) for wrong, why in mistakes],
            ),
            Number(
                "Find the James–Stein estimate for << group >> << j >>.",
                fit.estimates[j - 1],
                decimals=2,
                by_hand="centre + (1 - weight)*(y - centre)",
                working=r"""
                    It keeps a share $1 - B$ of its distance from << target >>:
                    $<< centre >> + << 1 - weight >> \times << y - centre | bracket >>
                    << answer >>$.""",
                slips=[Slip(y - wrong * (y - centre), why) for wrong, why in mistakes],
            ),
        ],
    )
