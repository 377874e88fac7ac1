"""The number of successes in a future batch, under a beta prior."""

from fractions import Fraction
from math import comb, prod

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question

MODEL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta); y ~ Binomial(m, theta)")
SETTINGS = [
    ("tea cutting", "cuttings", "takes root", "take root"),
    ("onion seed from old stock", "seeds", "germinates", "germinate"),
    ("tuber in a large store", "tubers", "shows scab", "show scab"),
    ("borewell drilled in a district", "borewells", "strikes water", "strike water"),
]


def rising(start: int, count: int) -> int:
    return prod(range(start, start + count))


def beta_binomial(k: int, m: int, a: int, b: int) -> Fraction:
    return Fraction(comb(m, k) * rising(a, k) * rising(b, m - k), rising(a + b, m))


@question(level=3)
def future_batch(draw: Draw) -> Question:
    unit, units, succeeds, succeed = draw.choice(SETTINGS)
    a, b, n, m = draw.integer(1, 5), draw.integer(1, 4), draw.integer(6, 14), draw.integer(4, 9)
    x, k = draw.integer(2, n - 2), draw.integer(2, m - 1)
    first, second, total = a + x, b + n - x, a + b + n
    p, exactly = Fraction(first, total), beta_binomial(k, m, first, second)
    draw.require(exactly > 0.06 and first != second)
    within = Fraction(m * first * second, total * (total + 1))
    between = within * m / total
    theta = MODEL.posterior(a=a, b=b, n=n, x=x, m=m)
    return Question(
        stem=r"""
            Each << unit >> << succeeds >> with probability $\theta$, and given $\theta$ the
            << units >> are independent. The prior is $\theta \sim << theta.prior >>$. In a first
            batch of << n >> << units >>, << x >> << succeed >>. Let $Y$ be the number that
            << succeed >> in a further batch of << m >>.""",
        values=locals(),
        hint=r"""
            The future trials share one unknown $\theta$. Work given $\theta$ first, and then
            average over its posterior.""",
        parts=[
            Distribution(
                r"Find the posterior distribution of $\theta$ after the first batch.",
                theta.distribution,
                names="A B",
                working="<< theta.steps >>",
                slips=[
                    Slip("Beta(a + x, b + n)", "That adds every trial to the second parameter."),
                    Slip("Beta(a + n - x, b + x)", "That swaps the successes and the failures."),
                    Slip("Beta(A - 1, B - 1)", "Each parameter is its exponent plus one."),
                ],
            ),
            Number(
                "Find the posterior predictive probability that $Y = << k >>$.",
                theta.probability("y = k", k=k),
                marks=2,
                by_hand="binomial(m, k)*gamma(A + k)*gamma(B + m - k)/gamma(A + B + m)"
                "*gamma(A + B)/(gamma(A)*gamma(B))",
                working=r"""
                    Averaging the binomial probability over the posterior gives the beta-binomial
                    distribution. With $B(r, s) = (r - 1)! \, (s - 1)!/(r + s - 1)!$,

                    $$P(Y = << k >> \mid \text{data}) = \binom{<< m >>}{<< k >>}
                    \frac{B(<< A >> + << k >>, << B >> + << m - k >>)}{B(<< A >>, << B >>)}
                    << answer >>.$$""",
                slips=[
                    Slip(
                        "binomial(m, k)*p^k*(1 - p)^(m - k)",
                        r"That plugs in the posterior mean, as if $\theta$ were known.",
                    ),
                    Slip(beta_binomial(k, m, a, b), "That predicts from the prior."),
                    Slip("exactly/binomial(m, k)", "That leaves out the binomial coefficient."),
                ],
            ),
            Number(
                "Find the posterior predictive mean of $Y$.",
                theta.of("y").mean(),
                decimals=2,
                by_hand="m*A/(A + B)",
                working=r"""
                    Given $\theta$ the mean is $<< m >>\theta$, so the predictive mean is
                    $<< m >> \times << A >>/<< total >> << answer >>$.""",
                slips=[
                    Slip("m*x/n", "That plugs in the sample proportion."),
                    Slip("m*a/(a + b)", "That predicts from the prior."),
                    Slip("m*(1 - p)", "That is the expected number of failures."),
                ],
            ),
            Number(
                "Find the posterior predictive variance of $Y$.",
                theta.of("y").var(),
                decimals=2,
                marks=2,
                by_hand="m*A*B*(A + B + m)/((A + B)^2*(A + B + 1))",
                working=r"""
                    Add the mean of the conditional variance, $<< m >> \, E[\theta(1 - \theta)]$, to
                    the variance of the conditional mean, $<< m >>^2 \operatorname{Var}(\theta)$:

                    $$\frac{<< m >> \times << A >> \times << B >>}
                    {<< total >> \times << total + 1 >>}
                    + \frac{<< m >>^2 \times << A >> \times << B >>}
                    {<< total >>^2 \times << total + 1 >>} << answer >>.$$

                    This exceeds the binomial variance, $<< m*p*(1 - p) >>$, since the future trials
                    share $\theta$ and so are positively correlated.""",
                slips=[
                    Slip("m*p*(1 - p)", "That treats the future trials as independent."),
                    Slip(within, "That leaves out the variance of the conditional mean."),
                    Slip(between, "That leaves out the binomial sampling variance."),
                    Slip(
                        "m*p*(1 - p) + between",
                        r"That plugs the mean into $\theta(1 - \theta)$ instead of averaging it.",
                    ),
                ],
            ),
        ],
    )
