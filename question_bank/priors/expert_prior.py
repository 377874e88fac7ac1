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
HINT = "Write the family's own summaries in terms of its parameters, equate, and solve."
FIT = "Find the << family >> prior that matches the expert's statements."
WIDEN = """
    Experts tend to be too sure. Find the << family >> prior with the same mean as the fitted one,
    and << k >> times its standard deviation."""
UNSQUARED = "That multiplies the variance by << k >>, where the sd is meant."
NARROWED = "That makes the prior narrower, not wider."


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
            An expert's opinion of the proportion of << what >> has mean $<< m >>$ and standard
            deviation $<< s >>$.""",
        values=locals(),
        hint=HINT,
        working="A beta with mean $m = a/(a + b)$ has the variance $m(1 - m)/(a + b + 1)$.",
        parts=[
            Distribution(
                FIT,
                fitted,
                names="A B",
                by_hand="Beta(m*(m*(1 - m)/s^2 - 1), (1 - m)*(m*(1 - m)/s^2 - 1))",
                decimals=1,
                working=r"""
                    Here $a + b = << m*(1 - m) >>/<< s >>^2 - 1 <<= size >>$. Sharing that as
                    $<< m >>$ to $<< 1 - m >>$ gives $<< answer >>$.""",
                slips=[
                    Slip("Beta(m*(size + 1), (1 - m)*(size + 1))", "That does not subtract the 1."),
                    Slip("Beta((1 - m)*size, m*size)", "That swaps the two parameters."),
                    Slip("Beta(m*size, size)", "The second parameter is $b$, not $a + b$."),
                ],
            ),
            Distribution(
                WIDEN,
                widened,
                by_hand="Beta(A/(A + B)*((A + B + 1)/k^2 - 1), B/(A + B)*((A + B + 1)/k^2 - 1))",
                decimals=1,
                working=r"""
                    With sd $<< k*s >>$, $a + b = << m*(1 - m) >>/<< k*s >>^2 - 1 <<= wide >>$.
                    The same shares give $<< answer >>$.""",
                slips=[
                    Slip("Beta(m*((size + 1)/k - 1), (1 - m)*((size + 1)/k - 1))", UNSQUARED),
                    Slip("Beta(m*(wide + 1), (1 - m)*(wide + 1))", "That does not subtract the 1."),
                    Slip("Beta(m*size*k, (1 - m)*size*k)", NARROWED),
                    Slip("Beta((1 - m)*wide, m*wide)", "That swaps the two parameters."),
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
            An expert's opinion of the average number of << what >> has mean $<< m >>$ and standard
            deviation $<< s >>$.""",
        values=locals(),
        hint=HINT,
        working="A gamma with shape $a$ and rate $b$ has mean $a/b$ and variance $a/b^2$.",
        parts=[
            Distribution(
                FIT,
                fitted,
                names="A B",
                by_hand="Gamma(m*(m/s^2), rate=m/s^2)",
                decimals=2,
                working="""
                    The rate is mean over variance, $<< m >>/<< s^2 >>$, and the shape is the mean
                    times the rate. That gives $<< answer >>$.""",
                slips=[
                    Slip("Gamma(m^2/s, rate=m/s)", "That uses the sd where the variance belongs."),
                    Slip("Gamma(m^2/s^2, rate=s^2/m)", "That gives the scale as the rate."),
                    Slip("Gamma(m/s^2, rate=m^2/s^2)", "That swaps the shape and the rate."),
                ],
            ),
            Distribution(
                WIDEN,
                widened,
                by_hand="Gamma(A/k^2, rate=B/k^2)",
                decimals=2,
                working="""
                    The variance grows by a factor of $<< k^2 >>$. Dividing both shape and rate by
                    that keeps the mean, and gives $<< answer >>$.""",
                slips=[
                    Slip("Gamma(m^2/(k*s^2), rate=m/(k*s^2))", UNSQUARED),
                    Slip("Gamma(m^2/s^2, rate=m/(k*s^2))", "That widens it but moves its mean."),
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
            An expert gives probability $<< tail >>$ to a << crop >> variety's mean yield being
            below $<< m - half >>$ tonnes per hectare, and the same to its being above
            $<< m + half >>$. The standard normal distribution function $\Phi$ has these percentage
            points:

            << points >>""",
        values=locals(),
        hint=HINT,
        working=r"A normal's quantiles are $\mu + z\sigma$, so $\mu$ is the midpoint, $<< m >>$.",
        parts=[
            Distribution(
                FIT,
                fitted,
                names="M V",
                by_hand="Normal(m, sd=half/z)",
                decimals=2,
                working=r"""
                    Each stated value lies $<< z | 3 >>$ standard deviations from the mean, so
                    $\sigma = << half >>/<< z | 3 >> <<= half/z >>$. That gives $<< answer >>$.""",
                slips=[
                    Slip("Normal(m, sd=2*half/z)", "That divides the whole range by $z$."),
                    Slip("Normal(m, sd=half)", "That takes half the range as the sd."),
                    Slip("Normal(m, sd=half*z)", "That multiplies by $z$, where it should divide."),
                    Slip("Normal(m, var=half/z)", "That gives the sd as the variance."),
                ],
            ),
            Distribution(
                WIDEN,
                widened,
                by_hand="Normal(M, var=k^2*V)",
                decimals=2,
                working=r"""
                    The mean stays at $<< m >>$, and the standard deviation becomes
                    $<< k >> \times << s >> <<= k*s >>$. That gives $<< answer >>$.""",
                slips=[
                    Slip("Normal(m, sd=sqrt(k)*s)", UNSQUARED),
                    Slip("Normal(m, sd=s/k)", NARROWED),
                    Slip("Normal(k*m, sd=k*s)", "That widens it but moves its mean."),
                    Slip("Normal(m, sd=k*half)", "That takes half the range as the sd."),
                ],
            ),
        ],
    )
