"""Fitting a prior to an expert's opinion, and widening it."""

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Question,
    Slip,
    normal_point,
    normal_points_table,
    question,
)
from bayesdrill.solver import results

BETA, GAMMA = Model("theta ~ Beta(a, b)"), Model("theta ~ Gamma(a, rate=b)")
NORMAL = Model("theta ~ Normal(a, sd=b)")
HINT = """
    Write the quantities that the expert gives in terms of the parameters of the distribution. Set
    them equal to the expert's values, and solve the two equations."""
FIT = "Find the << family >> prior that matches the expert's statements."
WIDEN = """
    Experts are often overconfident. Find the << family >> prior that has the same mean as the
    fitted prior, and << k >> times its standard deviation."""
UNSQUARED = """
    You multiplied the variance by << k >>. To multiply the standard deviation by << k >>, multiply
    the variance by $<< k >>^2$."""
NARROWED = "You made the prior narrower. Fit it again with the larger standard deviation."
NO_ONE = "You took $m(1 - m)/s^2$ as $a + b$. It equals $a + b + 1$, so subtract 1."
SWAPPED = "You swapped the two parameters. The first is the mean times $a + b$."
HALF_RANGE = "You took half of the expert's range as the standard deviation. Divide it by $z$."


@question(level=2)
def expert_prior(draw: Draw) -> Question:
    return draw.choice([proportion, count, mean_yield])(draw)


def proportion(draw: Draw) -> Question:
    what = draw.choice(["bolls with bollworm", "tillers with stem borer", "apples with bruises"])
    m, s = draw.decimal(0.15, 0.45, 0.05), draw.decimal(0.04, 0.08, 0.01)
    family, k = "beta", draw.decimal(1.5, 2.5, 0.5)
    size, wide = m * (1 - m) / s**2 - 1, m * (1 - m) / (k * s) ** 2 - 1
    fits = (results.beta_from_moments(m, sd) for sd in (s, k * s))
    fitted, widened = (BETA.posterior(a=a, b=b).distribution for a, b in fits)
    return Question(
        stem=r"""
            An expert describes the proportion of << what >> by a distribution with mean $<< m >>$
            and standard deviation $<< s >>$.""",
        values=locals(),
        hint=HINT,
        parts=[
            Distribution(
                FIT,
                fitted,
                names="A B",
                by_hand="Beta(m*(m*(1 - m)/s^2 - 1), (1 - m)*(m*(1 - m)/s^2 - 1))",
                decimals=1,
                working=r"""
                    We use the method of moments. The $\operatorname{Beta}(a, b)$ distribution has
                    mean $m = a/(a + b)$ and variance $s^2 = m(1 - m)/(a + b + 1)$. Solving the
                    second equation for $a + b$ gives

                    $$a + b = \frac{m(1 - m)}{s^2} - 1
                    = \frac{<< m >> \times << 1 - m >>}{<< s >>^2} - 1 <<= size >>.$$

                    By the first equation, $a = << m >> (a + b)$ and $b = << 1 - m >> (a + b)$. So
                    the prior is $<< answer >>$.""",
                slips=[
                    Slip("Beta(m*(size + 1), (1 - m)*(size + 1))", NO_ONE),
                    Slip("Beta((1 - m)*size, m*size)", SWAPPED),
                    Slip(
                        "Beta(m*size, size)",
                        "You gave $a + b$ as the second parameter. Subtract $a$ from it.",
                    ),
                ],
            ),
            Distribution(
                WIDEN,
                widened,
                by_hand="Beta(A/(A + B)*((A + B + 1)/k^2 - 1), B/(A + B)*((A + B + 1)/k^2 - 1))",
                decimals=1,
                working=r"""
                    The mean stays at $m = << m >>$, and the standard deviation becomes
                    $s = << k >> \times << s >> = << k*s >>$. The $\operatorname{Beta}(a, b)$
                    distribution has mean $m = a/(a + b)$ and variance
                    $s^2 = m(1 - m)/(a + b + 1)$, so

                    $$a + b = \frac{m(1 - m)}{s^2} - 1
                    = \frac{<< m >> \times << 1 - m >>}{<< k*s >>^2} - 1 <<= wide >>.$$

                    Then $a = << m >> (a + b)$ and $b = << 1 - m >> (a + b)$, which gives
                    $<< answer >>$. The wider prior has a smaller $a + b$, so it has less weight
                    against the data.""",
                slips=[
                    Slip("Beta(m*((size + 1)/k - 1), (1 - m)*((size + 1)/k - 1))", UNSQUARED),
                    Slip("Beta(m*(wide + 1), (1 - m)*(wide + 1))", NO_ONE),
                    Slip("Beta(m*size*k, (1 - m)*size*k)", NARROWED),
                    Slip("Beta((1 - m)*wide, m*wide)", SWAPPED),
                ],
            ),
        ],
    )


def count(draw: Draw) -> Question:
    what = draw.choice(["aphids on a tiller", "weeds in a quadrat", "moths in a trap"])
    m, s = draw.integer(8, 24), draw.choice([1.5, 2, 2.5, 3])
    family, k = "gamma", draw.decimal(1.5, 2.5, 0.5)
    fits = (results.gamma_from_moments(m, sd) for sd in (s, k * s))
    fitted, widened = (GAMMA.posterior(a=a, b=b).distribution for a, b in fits)
    return Question(
        stem=r"""
            An expert describes the average number of << what >> by a distribution with mean
            $<< m >>$ and standard deviation $<< s >>$.""",
        values=locals(),
        hint=HINT,
        parts=[
            Distribution(
                FIT,
                fitted,
                names="A B",
                by_hand="Gamma(m*(m/s^2), rate=m/s^2)",
                decimals=2,
                working=r"""
                    We use the method of moments. A gamma distribution with shape $a$ and rate $b$
                    has mean $a/b$ and variance $a/b^2$, so we need $a/b = << m >>$ and
                    $a/b^2 = << s >>^2$. Dividing the first equation by the second gives the rate,
                    $b = << m >>/<< s^2 >> <<= m/s^2 >>$. The first equation then gives the shape,
                    $a = << m >> \, b <<= m^2/s^2 >>$. So the prior is $<< answer >>$.""",
                slips=[
                    Slip(
                        "Gamma(m^2/s, rate=m/s)",
                        "You used the standard deviation as the variance. Square it first.",
                    ),
                    Slip(
                        "Gamma(m^2/s^2, rate=s^2/m)",
                        "You gave the scale as the rate. Divide the mean by the variance.",
                    ),
                    Slip(
                        "Gamma(m/s^2, rate=m^2/s^2)",
                        "You swapped the shape and the rate. The shape is the mean times the rate.",
                    ),
                ],
            ),
            Distribution(
                WIDEN,
                widened,
                by_hand="Gamma(A/k^2, rate=B/k^2)",
                decimals=2,
                working=r"""
                    The mean stays at $<< m >>$, and the standard deviation becomes
                    $<< k >> \times << s >> = << k*s >>$. A gamma distribution with shape $a$ and
                    rate $b$ has mean $a/b$ and variance $a/b^2$. So the rate is the mean divided by
                    the variance, $b = << m >>/<< k*s >>^2 <<= m/(k*s)^2 >>$, and the shape is
                    $a = << m >> \, b <<= (m/(k*s))^2 >>$. This gives $<< answer >>$. Both
                    parameters of the fitted prior have been divided by $<< k >>^2$.""",
                slips=[
                    Slip("Gamma(m^2/(k*s^2), rate=m/(k*s^2))", UNSQUARED),
                    Slip(
                        "Gamma(m^2/s^2, rate=m/(k*s^2))",
                        "You changed only the rate. Divide both parameters by $<< k >>^2$.",
                    ),
                    Slip("Gamma((k*m/s)^2, rate=m*(k/s)^2)", NARROWED),
                ],
            ),
        ],
    )


def mean_yield(draw: Draw) -> Question:
    crop = draw.choice(["wheat", "rice", "maize"])
    m, half = draw.decimal(4, 6.5, 0.1), draw.decimal(0.3, 0.8, 0.1)
    k, tail = draw.decimal(1.5, 2.5, 0.5), draw.choice([0.05, 0.1, 0.25])
    _, s = results.normal_from_quantiles((tail, m - half), (1 - tail, m + half))
    family, z = "normal", normal_point(1 - tail)
    fitted, widened = (NORMAL.posterior(a=m, b=x * s.as_fraction()).distribution for x in (1, k))
    points = normal_points_table(0.75, 0.8, 0.9, 0.95, 0.975)
    return Question(
        stem=r"""
            An expert says that the mean yield of a << crop >> variety is below $<< m - half >>$
            tonnes per hectare with probability $<< tail >>$, and above $<< m + half >>$ with the
            same probability. The standard normal distribution function $\Phi$ has these percentage
            points:

            << points >>""",
        values=locals(),
        hint=HINT,
        parts=[
            Distribution(
                FIT,
                fitted,
                names="M V",
                by_hand="Normal(m, sd=half/z)",
                decimals=2,
                working=r"""
                    A normal distribution is symmetric, and the two tails have the same probability.
                    So the mean is the midpoint of the two values, which is $<< m >>$. The upper
                    value has probability $<< 1 - tail >>$ below it, and
                    $\Phi(<< z | 3 >>) = << 1 - tail >>$. So that value lies $<< z | 3 >>$ standard
                    deviations above the mean:

                    $$<< m + half >> = << m >> + << z | 3 >> \, \sigma, \qquad
                    \sigma = \frac{<< half >>}{<< z | 3 >>} <<= half/z >>.$$

                    The variance is $\sigma^2$. With the percentage point unrounded, the prior is
                    $<< answer >>$.""",
                slips=[
                    Slip(
                        "Normal(m, sd=2*half/z)",
                        "You divided the whole range by $z$. Divide half of the range by $z$.",
                    ),
                    Slip("Normal(m, sd=half)", HALF_RANGE),
                    Slip(
                        "Normal(m, sd=half*z)",
                        "You multiplied half of the range by $z$. Divide it by $z$.",
                    ),
                    Slip(
                        "Normal(m, var=half/z)",
                        "You gave the standard deviation as the variance. Square it first.",
                    ),
                ],
            ),
            Distribution(
                WIDEN,
                widened,
                by_hand="Normal(M, var=k^2*V)",
                decimals=2,
                working=r"""
                    The fitted prior has its mean at the midpoint of the expert's two values, which
                    is $<< m >>$. Each value is $<< z | 3 >>$ standard deviations from the mean,
                    because $\Phi(<< z | 3 >>) = << 1 - tail >>$. So its standard deviation is
                    $<< half >>/<< z | 3 >> <<= half/z >>$. The wider prior keeps the mean, and has
                    the standard deviation $<< k >> \times << half/z >> <<= k*half/z >>$. The
                    variance is the square of this. With the percentage point unrounded, the wider
                    prior is $<< answer >>$.""",
                slips=[
                    Slip("Normal(m, sd=sqrt(k)*s)", UNSQUARED),
                    Slip("Normal(m, sd=s/k)", NARROWED),
                    Slip(
                        "Normal(k*m, sd=k*s)",
                        "You changed the mean too. Change only the standard deviation.",
                    ),
                    Slip("Normal(m, sd=k*half)", HALF_RANGE),
                ],
            ),
        ],
    )
