"""A credible interval for a normal mean when the variance is unknown."""

from fractions import Fraction

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    normal_point,
    question,
    t_point,
    t_table,
)
from bayesdrill.solver import results

MARGINAL = Model("mu ~ StudentT(df, location, scale)")
# What is measured, on what, in which unit; then the range of the mean, and the largest deviation.
SETTINGS = [
    ("grain yields", "plots", "quintals per hectare", (35, 60), 9),
    ("daily milk yields", "cows", "litres", (10, 20), 4),
    ("sugar contents", "beet samples", "grams per kilogram", (150, 185), 14),
    ("weight gains", "lambs", "kilograms", (9, 16), 3),
]


@question(level=2)
def student_limits(draw: Draw) -> Question:
    trait, units, unit, means, reach = draw.choice(SETTINGS)
    n, mean = draw.integer(5, 12), draw.decimal(*means, 0.1)
    deviations = [draw.decimal(-reach, reach, 0.1) for _ in range(n // 2)]
    deviations += [-x for x in deviations] + [Fraction(0)] * (n % 2)
    squares = sum(x**2 for x in deviations)
    s = float(squares / (n - 1)) ** 0.5
    draw.require(s > reach / 3)
    percent = draw.choice([90, 95, 98])
    end, sign = draw.choice([("lower", -1), ("upper", 1)])
    p = (100 + percent) / 200
    t, one_tailed = t_point(n - 1, p), t_point(n - 1, percent / 100)
    z, scale = normal_point(p), s / n**0.5
    first = n - draw.integer(1, 3)
    points = t_table(range(first, first + 4), [0.9, 0.95, 0.975, 0.98, 0.99])
    # A mean is a regression on a constant, which is far quicker to solve than the joint model.
    fit = results.conjugate_regression([[1]] * n, [mean + x for x in deviations])
    centre = fit.expected_at([1])
    mu = MARGINAL.posterior(df=n - 1, location=centre.location, scale=centre.scale)
    return Question(
        stem=r"""
            The << trait >> of << n >> << units >>, in << unit >>, are independent and normal with
            unknown mean $\mu$ and unknown variance $\sigma^2$. The sample mean is $<< mean >>$, and
            the squared deviations from it sum to $<< squares >>$. The prior is
            $p(\mu, \sigma^2) \propto 1/\sigma^2$. The table gives the value of Student's $t$, on
            $\nu$ degrees of freedom, with probability $p$ below it.

            << points >>""",
        values=locals(),
        hint="Integrating out the variance leaves a shifted and scaled $t$ for the mean.",
        working=r"""
            The sample sd is $s = \sqrt{<< squares >>/<< n - 1 >>} <<= s >>$.
            With $\sigma^2$ integrated out, $(\mu - \bar{x})/(s/\sqrt{n})$ has a $t$ posterior on
            $\nu = n - 1 = << n - 1 >>$ degrees of freedom. Its scale is
            $s/\sqrt{n} = << s >>/\sqrt{<< n >>} <<= scale >>$.""",
        parts=[
            Number(
                r"""
                Find the << end >> limit of the << percent >>% equal-tailed credible interval for
                $\mu$.""",
                mu.quantile(p if sign > 0 else (100 - percent) / 200),
                decimals=2,
                marks=2,
                by_hand="mean + sign*t*sqrt(squares/(n*(n - 1)))",
                working=r"""
                    Each tail holds $<< (100 - percent)/200 >>$, so read the row $p = << p >>$. The
                    limits are $<< mean >> \pm << t | 3 >> \times << scale >>$, and the << end >>
                    one is $\mu << answer >>$. They equal the classical $t$ limits.""",
                slips=[
                    Slip("mean + sign*z*scale", "That uses a normal, as if the sd were known."),
                    Slip(
                        "mean + sign*one_tailed*scale",
                        "That leaves << 100 - percent >>% in each tail, not in the two together.",
                    ),
                    Slip("mean + sign*t*s", r"That does not divide the sd by $\sqrt{n}$."),
                    Slip("mean + sign*t*sqrt(squares)/n", "That finds $s$ with the divisor $n$."),
                    Slip("mean - sign*t*scale", "That is the other limit."),
                ],
            ),
            Number(
                r"Find the posterior standard deviation of $\mu$.",
                mu.sd(),
                decimals=2,
                by_hand="sqrt(squares/(n*(n - 3)))",
                working=r"""
                    A standard $t$ has the variance $\nu/(\nu - 2)$, so the sd exceeds the scale:
                    $<< scale >> \times \sqrt{<< n - 1 >>/<< n - 3 >>} << answer >>$.""",
                slips=[
                    Slip("scale", "That is the scale of the $t$, which is less than its sd."),
                    Slip("scale*(n - 1)/(n - 3)", r"That omits the root of $\nu/(\nu - 2)$."),
                    Slip("scale^2*(n - 1)/(n - 3)", "That is the variance."),
                    Slip("s", r"That is the sd of the observations, not of $\mu$."),
                ],
            ),
        ],
    )
