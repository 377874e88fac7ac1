"""Updating a normal-inverse-gamma prior, and finding both marginals."""

from fractions import Fraction

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    Summary,
    question,
)

MODEL = Model("v ~ InverseGamma(a, b); mu ~ Normal(m, var=v/k); y ~ Normal(mu, var=v)")
# What is measured, on what, and the range of its prior mean.
SETTINGS = [
    ("plot yields of a rice variety, in quintals per hectare,", "plots", 40, 60),
    ("heights of a wheat variety's plants, in centimetres,", "plants", 80, 100),
    ("weights of a flock's eggs, in grams,", "eggs", 52, 62),
    ("weights of a breed's calves at birth, in kilograms,", "calves", 25, 35),
]


@question(level=3)
def normal_inverse_gamma(draw: Draw) -> Question:
    measured, units, low, high = draw.choice(SETTINGS)
    a, k, m = draw.integer(2, 5), draw.integer(2, 4), draw.integer(low, high)
    b, s = (a - 1) * draw.integer(6, 16, 2), draw.integer(2, 5)
    n = draw.choice([10, 20]) - k
    ybar = m + draw.sign() * draw.integer(2, 6)
    both = MODEL.posterior(a=a, b=b, m=m, k=k, y=Summary(n=n, mean=ybar, sd=s))
    v, mu = both.of("v"), both.of("mu")
    squares, conflict = (n - 1) * s**2, Fraction(k * n * (ybar - m) ** 2, k + n)
    centre = Fraction(k * m + n * ybar, k + n)
    return Question(
        stem=r"""
            Given $\mu$ and $v$, the << measured >> are independent and normal with mean $\mu$ and
            variance $v$. The prior is $v \sim << v.prior >>$, with density proportional to
            $v^{-<< a + 1 >>} e^{-<< b >>/v}$, and $\mu \mid v \sim << mu.prior >>$. A sample of
            << n >> << units >> has mean << ybar >> and standard deviation << s >> (divisor
            $n - 1$).""",
        values=locals(),
        hint=r"Complete the square in $\mu$. Then integrate out each unknown in turn.",
        working=r"""
            The sum of squares about the sample mean is
            $<< n - 1 >> \times << s >>^2 = << squares >>$. The prior counts as << k >>
            observations at << m >>, and completing the square in $\mu$ gives

            $$<< k >> (\mu - << m >>)^2 + << n >> (\mu - << ybar >>)^2 =
            << k + n >> (\mu - << centre >>)^2 + << conflict >>.$$

            The last term, $<< k >> \times << n >> \times (<< ybar >> - << m >>)^2/<< k + n >>$,
            measures how far the sample mean is from the prior's. So the joint posterior is
            proportional to

            $$v^{-1/2} e^{-<< k + n >> (\mu - << centre >>)^2/(2v)} \times
            v^{-<< a + n/2 >> - 1} e^{-<< b + (squares + conflict)/2 >>/v}.$$""",
        parts=[
            Distribution(
                "Find the marginal posterior distribution of $v$.",
                v.distribution,
                names="A B",
                marks=2,
                working=r"""
                    The first factor is a normal density in $\mu$, up to a constant, so integrating
                    leaves the second. It is an inverse gamma with shape
                    $<< a >> + << n >>/2 = << A >>$ and scale
                    $<< b >> + (<< squares >> + << conflict >>)/2 = << B >>$.""",
                slips=[
                    Slip(
                        "InverseGamma(a + n/2, b + squares/2)",
                        "That leaves out the gap between the sample mean and the prior mean.",
                    ),
                    Slip(
                        "InverseGamma(a + n, b + squares + conflict)",
                        "That forgets to halve the sample size and the sums of squares.",
                    ),
                    Slip(
                        "InverseGamma(a + (n + 1)/2, b + (squares + conflict)/2)",
                        r"That keeps the factor $v^{-1/2}$, which integrating over $\mu$ removes.",
                    ),
                    Slip(
                        "InverseGamma(a + n/2, b + (n*s^2 + conflict)/2)",
                        "That multiplies the sample variance by $n$, not $n - 1$.",
                    ),
                ],
            ),
            Distribution(
                r"Find the marginal posterior distribution of $\mu$.",
                mu.distribution,
                names="df location scale",
                by_hand="StudentT(2*A, centre, sqrt(B/(A*(k + n))))",
                marks=2,
                working=r"""
                    Given $v$, $\mu$ is normal with mean $<< centre >>$ and variance
                    $v/<< k + n >>$. Averaging over the inverse gamma gives a $t$ distribution with
                    $2 \times << A >> = << df >>$ degrees of freedom, that location, and scale
                    $\sqrt{<< B >>/(<< A >> \times << k + n >>)} <<= scale >>$.""",
                slips=[
                    Slip(
                        "Normal(centre, sd=s/sqrt(k + n))",
                        "That puts the sample variance for $v$, instead of averaging over $v$.",
                    ),
                    Slip("StudentT(n - 1, ybar, s/sqrt(n))", "That ignores the prior."),
                    Slip(
                        "StudentT(A, centre, sqrt(B/(A*(k + n))))",
                        "The degrees of freedom are twice the shape.",
                    ),
                    Slip(
                        "StudentT(2*A, centre, sqrt(B/A))",
                        "That forgets to divide the scale's square by << k + n >>.",
                    ),
                ],
            ),
            Number(
                r"Find the posterior variance of $\mu$.",
                mu.var(),
                by_hand="scale^2*df/(df - 2)",
                working=r"""
                    A $t$ distribution has heavy tails, so its variance exceeds its squared scale:
                    $<< scale >>^2 \times << df >>/(<< df >> - 2) << answer >>$.""",
                slips=[
                    Slip("scale^2", "That is the squared scale, which is less than the variance."),
                    Slip("scale*sqrt(df/(df - 2))", "That is the standard deviation."),
                    Slip("B/(A - 1)", "That is the posterior mean of $v$."),
                    Slip("s^2/n", "That is the squared standard error: it ignores the prior."),
                ],
            ),
        ],
    )
