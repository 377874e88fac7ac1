"""Ranking models by PSIS-LOO, with standard errors and Pareto diagnostics."""

from fractions import Fraction
from statistics import variance

from bayesdrill.questions import Choice, Draw, Number, Question, Slip, cells, question, table
from bayesdrill.solver.results import elpd_difference

SETTINGS = [
    ("sorghum yield", "plots"),
    ("milk yield", "cows"),
    ("soil carbon", "fields"),
    ("fruit weight", "trees"),
]
CLOSE, REFIT = "The top two are reliably scored, but close.", "The scores are unreliable, so refit."


@question(level=3)
def loo_ranking(draw: Draw) -> Question:
    response, units = draw.choice(SETTINGS)
    n, names = draw.integer(5, 7), draw.shuffle("ABC")
    best, second, last = names
    is_flagged, is_clear = draw.integer(1, 3) == 1, draw.choice([True, False])
    leader = [-draw.decimal(1.2, 3.2, 0.1) for _ in range(n)]
    low, high = (-0.2, 1) if is_clear else (-0.6, 0.9)
    gaps = [draw.decimal(low, high, 0.1) for _ in range(n)]
    runner_up = [x - gap for x, gap in zip(leader, gaps, strict=True)]
    trailer = [x - draw.decimal(-0.2, 0.9, 0.1) for x in runner_up]
    total, squares = sum(gaps, Fraction(0)), variance(gaps) * (n - 1)
    draw.require(total >= 0.5 and squares > 0.1 and sum(trailer) < sum(runner_up) - 1)
    ratio = total / (n * variance(gaps)) ** 0.5
    draw.require(ratio > 2.3 if is_clear else ratio < 1.7)
    shapes = {name: draw.decimal(0.1, 0.48, 0.01) for name in names}
    if is_flagged:
        shapes[draw.choice([best, second])] = draw.decimal(0.8, 1.3, 0.01)
    scores = dict(zip(names, [leader, runner_up, trailer], strict=True))
    top, next_best = sum(scores[best]), sum(scores[second])
    totals, worst_shape = [sum(scores[name]) for name in "ABC"], max(shapes.values())
    lead, error = elpd_difference(leader, runner_up)
    figures = table(
        ["Model", *(f"$i = {i + 1}$" for i in range(n)), r"Largest $\hat k$"],
        *([name, *cells(scores[name], 1), *cells([shapes[name]], 2)] for name in "ABC"),
    )
    clear = {name: f"Model {name} clearly predicts best." for name in names}
    verdict = REFIT if is_flagged else clear[best] if is_clear else CLOSE
    reason = r"The largest $\hat k$ is $<< worst_shape >>$, " + (
        """so importance sampling has failed for at least one observation, and neither the lead nor
        its error can be trusted. Refit without each flagged observation, or use $K$-fold
        cross-validation."""
        if is_flagged
        else "so the estimates are reliable. The lead of model << best >> is << ratio | 1 >> "
        f"standard errors, which is {'more' if is_clear else 'less'} than two."
    )
    return Question(
        stem=r"""
            Three models of << response >> are compared on the same << n >> << units >>, a number
            kept small for hand work. Suppose that PSIS-LOO gives these estimates of the pointwise
            log predictive densities $\log p(y_i \mid y_{-i})$, and these Pareto diagnostics.

            << figures >>""",
        values=locals(),
        hint="Total each row. The models score the same observations, so the comparison is paired.",
        parts=[
            Number(
                r"""
                By how much does the estimated $\text{elpd}_{\text{loo}}$ of the top-ranked model
                exceed that of the runner-up?""",
                lead,
                decimals=2,
                by_hand="top - next_best",
                working=r"""
                    The elpd is the sum of a row. For A, B and C in turn it is $<< totals >>$.
                    Larger is better, so << best >> comes first and << second >> next. The
                    difference is $d << answer >>$.""",
                slips=[
                    Slip("total/n", "That is the mean difference, and elpd is a sum."),
                    Slip("2*total", "That is on the deviance scale, which doubles differences."),
                    Slip(sum(leader) - sum(trailer), "That is the lead over the last model."),
                    Slip(sum(runner_up) - sum(trailer), "That ranks the most negative elpd first."),
                ],
            ),
            Number(
                """
                Find the standard error of that difference. Use the divisor $n - 1$ in any sample
                variance.""",
                error,
                decimals=2,
                by_hand="sqrt(n*squares/(n - 1))",
                working=r"""
                    The pointwise differences, << best >> minus << second >>, are $<< gaps >>$.
                    Their squared deviations from their mean add to $<< squares >>$. The lead is a
                    sum of << n >> such differences, so its variance is << n >> times theirs:

                    $$\text{se} = \sqrt{<< n >> \times \frac{<< squares >>}{<< n - 1 >>}}
                    << answer >>.$$""",
                slips=[
                    Slip("error/n", "That is the standard error of the mean difference."),
                    Slip("error/sqrt(n)", "That is the sd of a single difference."),
                    Slip("sqrt(squares)", "That uses the divisor $n$."),
                    Slip(
                        (n * (variance(leader) + variance(runner_up))) ** 0.5,
                        "That treats the two totals as independent, but they share their data.",
                    ),
                ],
            ),
            Choice(
                r"""
                Take $0.7$ as the threshold for $\hat k$, and call a lead clear if it exceeds two
                standard errors. What should be concluded?""",
                verdict,
                working=reason,
                slips=[
                    Slip(text, why)
                    for text, why in [
                        *((text, reason) for text in (clear[best], CLOSE, REFIT)),
                        (clear[last], "That model has the lowest elpd, and larger is better."),
                    ]
                    if text != verdict
                ],
            ),
        ],
    )
