"""A genetic ratio tested against a beta alternative."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, prior_and_posterior, question

ALTERNATIVE = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
NULL = Model("theta ~ Discrete(ratio: 1); x ~ Binomial(n, theta)")
RATIOS = [("backcross", Fraction(1, 2)), ("second-generation cross", Fraction(3, 4))]


@question(level=3)
def point_null(draw: Draw) -> Question:
    cross, ratio = draw.choice(RATIOS)
    a, b, n = draw.integer(2, 4), draw.integer(1, 3), draw.integer(10, 24)
    x = min(n - 1, round(n * ratio) + draw.choice([-4, -3, -2, 2, 3]))
    theta = ALTERNATIVE.posterior(a=a, b=b, n=n, x=x)
    averaged, fixed = theta.evidence(), NULL.posterior(ratio=ratio, n=n, x=x).evidence()
    best = NULL.posterior(ratio=Fraction(x, n), n=n, x=x).evidence()
    at_prior_mean = NULL.posterior(ratio=Fraction(a, a + b), n=n, x=x).evidence()
    factor = theta.bayes_factor("theta = ratio", ratio=ratio)
    favoured = "the single gene" if factor.value > 1 else "the alternative"
    return Question(
        stem=r"""
            In a << cross >>, each seedling is resistant to rust with probability $\theta$,
            independently of the others. If a single gene is responsible ($H_0$), then
            $\theta = << ratio >>$. Otherwise ($H_1$), $\theta \sim << theta.prior >>$. Of << n >>
            seedlings, << x >> are resistant.""",
        values=locals(),
        figure=prior_and_posterior(
            theta, r"Under $H_1$. At $\theta = << ratio >>$, the ratio of the heights is $B_{01}$."
        ),
        parts=[
            Number(
                """
                Find the marginal probability under $H_1$ that exactly << x >> of the << n >>
                seedlings are resistant.""",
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
                "Find the Bayes factor $B_{01}$ in favour of a single gene.",
                factor,
                decimals=2,
                by_hand="fixed/averaged",
                working=r"""
                    Under $H_0$ the probability is
                    $\binom{<< n >>}{<< x >>} \, << ratio >>^{<< x >>}
                    \times << 1 - ratio >>^{<< n - x >>} <<= fixed >>$. So
                    $B_{01} = << fixed >>/<< averaged >> << answer >>$, and the data lean towards
                    << favoured >>. Averaging charges $H_1$ for every value of $\theta$ that it
                    allows but that fits badly.""",
                slips=[
                    Slip("1/factor", "That is $B_{10}$, the factor in favour of the alternative."),
                    Slip("fixed/best", "That maximises the likelihood instead of averaging it."),
                    Slip("factor/(1 + factor)", "That is a posterior probability, not the factor."),
                    Slip(fixed, "That is the numerator alone."),
                ],
            ),
        ],
    )
