"""A point null tested against a beta alternative."""

from fractions import Fraction
from math import comb

from bayesdrill.questions import Draw, Model, Number, Question, Slip, prior_and_posterior, question

ALTERNATIVE = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
# The trials, one of them and several, a success, the null hypothesis, and its probability.
SETTINGS = [
    ("a backcross", "seedling", "seedlings", "resistant to rust", "one gene is at work", (1, 2)),
    ("the progeny of a pea hybrid", "plant", "plants", "tall", "Mendel's ratio holds", (3, 4)),
    ("a triangle test of teas", "answer", "answers", "right", "the tasters are guessing", (1, 3)),
    ("a dairy herd", "calf", "calves", "female", "the sexes are equally likely", (1, 2)),
]


def binomial(n: int, x: int, p: Fraction) -> Fraction:
    return comb(n, x) * p**x * (1 - p) ** (n - x)


@question(level=2)
def point_null(draw: Draw) -> Question:
    trials, unit, units, success, null, (top, bottom) = draw.choice(SETTINGS)
    ratio = Fraction(top, bottom)
    a, b, n = draw.integer(2, 4), draw.integer(1, 3), draw.integer(10, 24)
    x = min(n - 1, round(n * ratio) + draw.choice([-4, -3, -2, 2, 3]))
    draw.require(x > 1)
    fixed, best = binomial(n, x, ratio), binomial(n, x, Fraction(x, n))
    at_prior_mean = binomial(n, x, Fraction(a, a + b))
    theta = ALTERNATIVE.posterior(a=a, b=b, n=n, x=x)
    averaged, factor = theta.evidence(), theta.bayes_factor("theta = ratio", ratio=ratio)
    favoured = "$H_0$" if factor.value > 1 else "$H_1$"
    return Question(
        stem=r"""
            In << trials >>, each << unit >> is << success >> with probability $\theta$,
            independently given $\theta$. If << null >> ($H_0$), then $\theta = << ratio >>$.
            Otherwise ($H_1$), $\theta \sim << theta.prior >>$. Of << n >> << units >>, << x >> are
            << success >>.""",
        values=locals(),
        hint=r"""
            A hypothesis that leaves $\theta$ open predicts the data by averaging over its
            prior.""",
        figure=prior_and_posterior(
            theta, r"Under $H_1$. At $\theta = << ratio >>$, posterior over prior is $B_{01}$."
        ),
        parts=[
            Number(
                """
                Find the marginal probability under $H_1$ that exactly << x >> of the << n >>
                << units >> are << success >>.""",
                averaged,
                decimals=4,
                marks=2,
                by_hand="binomial(n, x)*gamma(a + x)*gamma(b + n - x)/gamma(a + b + n)"
                "*gamma(a + b)/(gamma(a)*gamma(b))",
                working=r"""
                    $H_1$ does not fix $\theta$, so average the binomial likelihood over its prior.
                    The integral is a beta function, with $B(r, s) = (r - 1)! \, (s - 1)! /
                    (r + s - 1)!$:

                    $$P(x \mid H_1) = \binom{<< n >>}{<< x >>}
                    \frac{B(<< a + x >>, << b + n - x >>)}{B(<< a >>, << b >>)} << answer >>.$$""",
                slips=[
                    Slip(best, "That maximises the likelihood instead of averaging it."),
                    Slip(at_prior_mean, "That plugs in the prior mean instead of averaging."),
                    Slip(fixed, "That is the probability under $H_0$."),
                    Slip(
                        "averaged*gamma(a)*gamma(b)/gamma(a + b)",
                        "That leaves out the prior's normalising constant.",
                    ),
                ],
            ),
            Number(
                "Find the Bayes factor $B_{01}$ in favour of $H_0$.",
                factor,
                decimals=2,
                by_hand="fixed/averaged",
                working=r"""
                    Under $H_0$ the probability is
                    $\binom{<< n >>}{<< x >>} (<< top >>/<< bottom >>)^{<< x >>}
                    (<< bottom - top >>/<< bottom >>)^{<< n - x >>} <<= fixed >>$. So
                    $B_{01} = << fixed >>/<< averaged >> << answer >>$, and the data lean towards
                    << favoured >>. Averaging charges $H_1$ for every value of $\theta$ that it
                    allows but that fits badly.""",
                slips=[
                    Slip("1/factor", "That is $B_{10}$, the factor in favour of the alternative."),
                    Slip("fixed/best", "That maximises the likelihood instead of averaging it."),
                    Slip("factor/(1 + factor)", "That is a posterior probability, not the factor."),
                    Slip("fixed/at_prior_mean", "That plugs in the prior mean under $H_1$."),
                ],
            ),
        ],
    )
