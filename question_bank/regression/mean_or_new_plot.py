"""Intervals for an expected yield and for a single new plot."""

from fractions import Fraction

from bayesdrill.questions import (
    Choice,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    question,
    t_point,
    t_table,
)
from bayesdrill.solver.results import conjugate_regression

MODEL = Model("y ~ StudentT(df, location, scale)")
# The yield and its usual size; the input, its unit, its least value and the gap between levels.
SETTINGS = [
    ("rice", "quintals", 48, "nitrogen rate", "kg/ha", 0, 25),
    ("potato", "tonnes", 30, "manure rate", "t/ha", 0, 5),
    ("wheat", "quintals", 40, "seed rate", "kg/ha", 60, 20),
    ("onion", "tonnes", 28, "irrigation depth", "cm", 30, 10),
]
# Residuals that follow these patterns leave the least-squares line as it was drawn.
CUBIC, QUADRATIC = [-1, 2, 0, -2, 1], [2, -1, -2, -1, 2]
# A purpose, what it needs, and why.
USES = [
    (
        "the mean yield of a very large number of new plots",
        "The credible interval for $\\mu$",
        "Over very many plots the errors average out, and only doubt about the line is left.",
    ),
    (
        "the yield of the one plot that a grower will sow next",
        "The predictive interval for $\\tilde y$",
        "One plot carries its own error in full, as well as the doubt about the line.",
    ),
    (
        "the mean yield of four new plots",
        "An interval between the two in width",
        "Four plots share the doubt about the line, but keep a quarter of the error variance.",
    ),
]


@question(level=2)
def mean_or_new_plot(draw: Draw) -> Question:
    crop, weight, level, covariate, unit, least, gap = draw.choice(SETTINGS)
    levels, repeats = [least + gap * i for i in range(5)], draw.integer(2, 4)
    centre, b = levels[2], round(draw.decimal(1.5, 3.5, 0.1) / gap, 3)
    a = level + draw.decimal(-4, 4, 0.1) - b * centre
    xs, errors = levels * repeats, []
    for _ in range(repeats):
        wiggle, bend = draw.decimal(0.5, 1.8, 0.1), draw.decimal(-1, 1, 0.1)
        errors += [wiggle * x + bend * y for x, y in zip(CUBIC, QUADRATIC, strict=True)]
    n, sxx, rss = len(xs), sum((x - centre) ** 2 for x in xs), sum(x * x for x in errors)
    at = centre + draw.sign() * gap * draw.integer(4, 10) // 5
    percent = draw.choice([90, 95])
    (end, sign), (other_end, _) = draw.shuffle([("lower", -1), ("upper", 1)])
    df, p = n - 2, Fraction(100 + sign * percent, 200)
    t, one_tailed = t_point(df, (100 + percent) / 200), t_point(df, percent / 100)
    fitted, s2, leverage = a + b * at, rss / df, (sxx + n * (at - centre) ** 2) / (n * sxx)
    ys = [a + b * x + error for x, error in zip(xs, errors, strict=True)]
    fit = conjugate_regression([[1, x] for x in xs], ys)
    for_mean, for_new = (
        MODEL.posterior(df=df, location=one.location, scale=one.scale.value)
        for one in (fit.expected_at([1, at]), fit.new_at([1, at]))
    )
    points = t_table([df, df + 1, n], [0.9, 0.95, 0.975])
    (purpose, needed, reason), *others = draw.shuffle(USES)
    return Question(
        stem=r"""
            The yield of << crop >> ($y$, in << weight >> per hectare) is linear in the
            << covariate >> ($x$, in << unit >>), with independent normal errors of unknown variance
            $\sigma^2$. The prior is flat in the intercept, the slope and $\log\sigma$. From << n >>
            plots, the least-squares line is $<< a >> + << b >>x$ and the residual sum of squares is
            $<< rss >>$. Also $\bar x = << centre >>$ and $\sum (x_i - \bar x)^2 = << sxx >>$.

            At $x = << at >>$, let $\mu$ be the expected yield and $\tilde y$ the yield of one new
            plot. Student's $t$ on $\nu$ degrees of freedom has probability $p$ below these points:

            << points >>""",
        values=locals(),
        hint="Both have $t$ distributions with the same centre. Ask what each is uncertain about.",
        working=r"""
            Both have $t$ distributions on $<< n >> - 2 = << df >>$ degrees of freedom, so the
            multiplier is $<< t | 3 >>$. Both are centred on
            $<< a >> + << b >> \times << at >> = << fitted >>$. The residual variance is
            $s^2 = << rss >>/<< df >> <<= s2 >>$, and the doubt about the line at this $x$ is
            $s^2 h$, where

            $$h = \frac{1}{<< n >>} + \frac{(<< at >> - << centre >>)^2}{<< sxx >>}
            <<= leverage >>.$$""",
        parts=[
            Number(
                r"""
                Find the << end >> limit of the << percent >>% equal-tailed credible interval for
                $\mu$.""",
                for_mean.quantile(p),
                decimals=2,
                by_hand="fitted + sign*t*sqrt(s2*leverage)",
                working=r"""
                    Only the line is uncertain, so the scale is
                    $\sqrt{s^2 h} <<= sqrt(s2*leverage) >>$. The limits are
                    $<< fitted >> \pm << t | 3 >> \times << sqrt(s2*leverage) >>$, and the << end >>
                    one is $\mu << answer >>$.""",
                slips=[
                    Slip("fitted + sign*t*sqrt(s2/n)", "That ignores the doubt about the slope."),
                    Slip("fitted + sign*t*sqrt(s2)", "That is one plot's scatter about the line."),
                    Slip(
                        "fitted + sign*one_tailed*sqrt(s2*leverage)",
                        "That leaves << 100 - percent >>% in each tail, not in the two together.",
                    ),
                    Slip("fitted - sign*t*sqrt(s2*leverage)", "That is the other limit."),
                ],
            ),
            Number(
                r"""
                Find the << other_end >> limit of the << percent >>% equal-tailed predictive
                interval for $\tilde y$.""",
                for_new.quantile(1 - p),
                decimals=2,
                by_hand="fitted - sign*t*sqrt(s2*(1 + leverage))",
                working=r"""
                    A new plot adds its own error, so the scale is
                    $\sqrt{s^2(1 + h)} <<= sqrt(s2*(1 + leverage)) >>$. The limits are
                    $<< fitted >> \pm << t | 3 >> \times << sqrt(s2*(1 + leverage)) >>$, and the
                    << other_end >> one is $\tilde y << answer >>$.""",
                slips=[
                    Slip(
                        "fitted - sign*t*sqrt(s2*leverage)",
                        "That is for the expected yield, without the plot's own error.",
                    ),
                    Slip("fitted - sign*t*sqrt(s2)", "That ignores the doubt about the line."),
                    Slip(
                        "fitted - sign*t*sqrt(s2)*(1 + sqrt(leverage))",
                        "That adds the two sds, where it is the variances that add.",
                    ),
                    Slip("fitted + sign*t*sqrt(s2*(1 + leverage))", "That is the other limit."),
                ],
            ),
            Choice(
                "At the same $x$, which is the << percent >>% interval for << purpose >>?",
                needed,
                working=reason,
                slips=[
                    *(Slip(text, f"That is for {use}. {reason}") for use, text, _ in others),
                    Slip(
                        "An interval narrower than either one",
                        "No averaging of new plots removes the doubt about the line.",
                    ),
                ],
            ),
        ],
    )
