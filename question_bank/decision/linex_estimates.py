"""Bayes estimates under LINEX loss."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

NORMAL, GAMMA = Model("theta ~ Normal(m, var=v)"), Model("theta ~ Gamma(a, rate=b)")
LINEX = "exp(c*(d - theta)) - c*(d - theta) - 1"
# A measurement, the range of its mean, and a count from the same place.
SETTINGS = [
    ("yield of a wheat crop, in quintals per hectare", 35, 55, "aphids on a tiller"),
    ("daily yield of a dairy herd, in litres per cow", 10, 22, "ticks on a cow"),
    ("sugar content of a cane crop, in per cent", 11, 16, "borer holes in a stalk"),
    ("weight of a flock's eggs, in grams", 50, 62, "mites on a feather"),
]


@question(level=2)
def linex_estimates(draw: Draw) -> Question:
    measured, low, high, counted = draw.choice(SETTINGS)
    m, v = draw.decimal(low, high, 0.1), draw.decimal(0.2, 0.8, 0.05)
    a, b, sign = draw.integer(6, 24), draw.integer(3, 6), draw.sign()
    c, k = sign * draw.decimal(1.2, 3, 0.2), -sign * Fraction(draw.integer(2, 4), 2)
    mean, count = NORMAL.posterior(m=m, v=v), GAMMA.posterior(a=a, b=b)
    side, mistake = ("below", "over") if c > 0 else ("above", "under")
    return Question(
        stem=r"""
            An estimate $d$ of a parameter $\theta$ incurs the LINEX loss

            $$L(\theta, d) = e^{c(d - \theta)} - c(d - \theta) - 1.$$""",
        values=locals(),
        hint="Differentiate the posterior expected loss. A moment generating function appears.",
        working=r"""
            The posterior expected loss is $e^{cd} E[e^{-c\theta}] - c(d - E\theta) - 1$. It is
            convex in $d$, and its derivative is zero where $e^{cd} E[e^{-c\theta}] = 1$. So

            $$d = -\frac{1}{c} \ln E[e^{-c\theta}].$$""",
        parts=[
            Number(
                r"""
                Here $\theta$ is the mean << measured >>. Its posterior is $<< mean.prior >>$, and
                $c = << c >>$. Find the Bayes estimate.""",
                mean.estimate(LINEX, c=c),
                decimals=2,
                marks=2,
                by_hand="m - c*v/2",
                working=r"""
                    For a normal with mean $m$ and variance $v$,
                    $E[e^{-c\theta}] = e^{-cm + c^2 v/2}$. So
                    $d = m - cv/2 = << m >> - << c | bracket >> \times << v >>/2 << answer >>$. It
                    lies << side >> the mean, because this $c$ makes << mistake >>-estimating the
                    dearer mistake.""",
                slips=[
                    Slip(m, "That is the posterior mean, but this loss is not symmetric."),
                    Slip("m + c*v/2", "That moves the estimate towards the dearer mistake."),
                    Slip("m - c*v", "That drops the half from the moment generating function."),
                    Slip("m - c*sqrt(v)/2", "That uses the sd where the variance belongs."),
                ],
            ),
            Number(
                r"""
                In a separate case, $\theta$ is the mean number of << counted >>. Its posterior is
                $<< count.prior >>$, and $c = << k >>$. Find the Bayes estimate.""",
                count.estimate(LINEX, c=k),
                marks=2,
                by_hand="a/k*log(1 + k/b)",
                working=r"""
                    For a gamma with shape $a$ and rate $b$, $E[e^{-c\theta}] = (1 + c/b)^{-a}$,
                    which is finite since $b + c > 0$. So

                    $$d = \frac{a}{c} \ln \frac{b + c}{b}
                    = \frac{<< a >>}{<< k >>} \ln \frac{<< b + k >>}{<< b >>} << answer >>.$$""",
                slips=[
                    Slip("a/b", "That is the posterior mean, but this loss is not symmetric."),
                    Slip("-a/k*log(1 - k/b)", "That reverses the sign of $c$."),
                    Slip("a/b - k*a/(2*b^2)", "That uses the formula for a normal posterior."),
                    Slip("a/k*log(1 + k/b)/log(10)", "That takes the logarithm to base 10."),
                ],
            ),
        ],
    )
