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
            Given $\mu$ and $v$, the << measured >> are independent and normal with mean $\mu$
            and variance $v$. The prior is $v \sim << v.prior >>$, with density proportional to
            $v^{-<< a + 1 >>} e^{-<< b >>/v}$, and $\mu \mid v \sim << mu.prior >>$. A sample of
            << n >> << units >> has mean << ybar >> and standard deviation << s >> (calculated
            with the divisor $n - 1$).""",
        values=locals(),
        hint=r"""
            Multiply the likelihood by the prior, and complete the square in $\mu$. Then
            integrate out each unknown in turn.""",
        parts=[
            Distribution(
                "Find the marginal posterior distribution of $v$.",
                v.distribution,
                names="A B",
                marks=2,
                working=r"""
                    The sum of squares about the sample mean is $<< n - 1 >> \times << s >>^2 =
                    << squares >>$. By Bayes' theorem, we multiply the likelihood by both prior
                    densities. The joint posterior is proportional to $v^{-1/2} \,
                    v^{-<< a + n/2 >> - 1} e^{-Q/(2v)}$, where

                    $$Q = 2 \times << b >> + << squares >> + << n >> (\mu - << ybar >>)^2 +
                    << k >> (\mu - << m >>)^2.$$

                    Completing the square in $\mu$ turns the last two terms into

                    $$<< k + n >> (\mu - << centre >>)^2 + \frac{<< k >> \times
                    << n >>}{<< k + n >>} (<< ybar >> - << m >>)^2 = << k + n >> (\mu -
                    << centre >>)^2 + << conflict >>.$$

                    Now integrate over $\mu$. The normal integral of $e^{-<< k + n >> (\mu -
                    << centre >>)^2/(2v)}$ is proportional to $v^{1/2}$, which cancels the
                    factor $v^{-1/2}$. What remains is an inverse gamma density, with shape
                    $<< a >> + << n >>/2 = << A >>$ and scale $<< b >> + (<< squares >> +
                    << conflict >>)/2 = << B >>$.""",
                slips=[
                    Slip(
                        "InverseGamma(a + n/2, b + squares/2)",
                        """
                        You left out the term for the distance between the sample mean and the
                        prior mean. Add half of << conflict >> to the scale.""",
                    ),
                    Slip(
                        "InverseGamma(a + n, b + squares + conflict)",
                        """
                        You added the whole sample size and the whole sums of squares. Add half
                        of each, because the normal density has $v^{-1/2}$ and divides by $2v$.""",
                    ),
                    Slip(
                        "InverseGamma(a + (n + 1)/2, b + (squares + conflict)/2)",
                        r"""
                        You kept the factor $v^{-1/2}$ from the prior for $\mu$. Integrating
                        over $\mu$ removes it, so add only $n/2$ to the shape.""",
                    ),
                    Slip(
                        "InverseGamma(a + n/2, b + (n*s^2 + conflict)/2)",
                        """
                        You multiplied the sample variance by $n$. To get the sum of squares,
                        multiply it by $n - 1$.""",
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
                    The marginal posterior of $v$ is inverse gamma, with shape $A = << A >>$ and
                    scale $B = << B >>$. The prior for $\mu$ acts like << k >> more observations
                    at << m >>. So, given $v$, the posterior of $\mu$ is normal with variance
                    $v/<< k + n >>$ and mean $(<< k >> \times << m >> + << n >> \times
                    << ybar >>)/<< k + n >> = << centre >>$. We multiply these two densities and
                    integrate over $v$, which is an inverse gamma integral:

                    $$\int_0^\infty v^{-A - 3/2} e^{-(2B + << k + n >> (\mu -
                    << centre >>)^2)/(2v)} \, dv \propto \left(1 + \frac{<< k + n >> (\mu -
                    << centre >>)^2}{2B}\right)^{-(2A + 1)/2}.$$

                    A Student $t$ density with $\nu$ degrees of freedom, location $c$ and scale
                    $\tau$ is proportional to $(1 + (\mu - c)^2/(\nu \tau^2))^{-(\nu + 1)/2}$.
                    Comparing the two gives $\nu = 2A = << df >>$, $c = << centre >>$ and $\tau
                    = \sqrt{B/(<< k + n >> A)} <<= scale >>$.""",
                slips=[
                    Slip(
                        "Normal(centre, sd=s/sqrt(k + n))",
                        """
                        You replaced $v$ by the sample variance. Since $v$ is unknown, average
                        over its posterior, which gives a $t$ distribution.""",
                    ),
                    Slip(
                        "StudentT(n - 1, ybar, s/sqrt(n))",
                        """
                        You ignored the prior. Include it in the degrees of freedom, the
                        location and the scale.""",
                    ),
                    Slip(
                        "StudentT(A, centre, sqrt(B/(A*(k + n))))",
                        """
                        You used the inverse gamma's shape as the degrees of freedom. Use twice
                        the shape.""",
                    ),
                    Slip(
                        "StudentT(2*A, centre, sqrt(B/A))",
                        """
                        You did not divide by the effective number of observations. Divide the
                        squared scale by << k + n >>, which counts both the prior and the
                        sample.""",
                    ),
                ],
            ),
            Number(
                r"Find the posterior variance of $\mu$.",
                mu.var(),
                by_hand="scale^2*df/(df - 2)",
                working=r"""
                    Given $v$, the posterior of $\mu$ is normal with variance $v/<< k + n >>$,
                    and its mean does not depend on $v$. By the law of total variance, the
                    posterior variance of $\mu$ is therefore the posterior mean of
                    $v/<< k + n >>$. The posterior of $v$ is inverse gamma with shape $A =
                    << A >>$ and scale $B = << B >>$, and its mean is $B/(A - 1)$. So

                    $$\operatorname{Var}(\mu \mid y) = \frac{<< B >>}{<< A - 1 >> \times
                    << k + n >>} << answer >>.$$

                    Equivalently, $\mu$ has a Student $t$ posterior with $\nu = << df >>$
                    degrees of freedom and scale $\tau <<= scale >>$, and its variance is
                    $\tau^2 \nu/(\nu - 2)$.""",
                slips=[
                    Slip(
                        "scale^2",
                        r"""
                        This is the squared scale of the $t$ distribution. To get the variance,
                        multiply it by $\nu/(\nu - 2)$, where $\nu$ is the degrees of freedom.""",
                    ),
                    Slip(
                        "scale*sqrt(df/(df - 2))",
                        """
                        This is the posterior standard deviation. Square it.""",
                    ),
                    Slip(
                        "B/(A - 1)",
                        r"""
                        This is the posterior mean of $v$. Divide it by << k + n >> to get the
                        variance of $\mu$.""",
                    ),
                    Slip(
                        "s^2/n",
                        """
                        This is the squared standard error of the sample mean, which ignores the
                        prior. Use the variance of the $t$ posterior.""",
                    ),
                ],
            ),
        ],
    )
