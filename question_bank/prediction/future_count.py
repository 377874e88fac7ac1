"""Predicting a future Poisson count under a gamma prior."""

from fractions import Fraction
from math import comb, exp, factorial

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question

MODEL = Model("lambda ~ Gamma(a, rate=b); x ~ Poisson(n*lambda); y ~ Poisson(m*lambda)")
SETTINGS = [
    ("moths caught in a light trap", "moths", "night", "nights"),
    ("weed seeds in samples of wheat", "weed seeds", "sample", "samples"),
    ("breakdowns of a harvester", "breakdowns", "season", "seasons"),
    ("egg masses in quadrats of a rice field", "egg masses", "quadrat", "quadrats"),
]


def negative_binomial(k: int, shape: int, p: Fraction) -> Fraction:
    return comb(shape + k - 1, k) * p**shape * (1 - p) ** k


@question(level=2)
def future_count(draw: Draw) -> Question:
    counted, things, unit, units = draw.choice(SETTINGS)
    a, b, n, m = draw.integer(2, 5), draw.integer(2, 4), draw.integer(3, 8), draw.integer(2, 4)
    rate, k = b + n, draw.integer(2, 4)
    # The count is chosen so that about 1 to 3 are expected next.
    x = max(2, round(draw.decimal(1.2, 3.3, 0.1) * rate / m) - a)
    shape = a + x
    p, expected = Fraction(rate, rate + m), Fraction(m * shape, rate)
    draw.require(1 < expected < 3.5 and x != n)
    exactly = negative_binomial(k, shape, p)
    plug_in = exp(-expected) * float(expected) ** k / factorial(k)
    from_prior = negative_binomial(k, a, Fraction(b, b + m))
    draw.require(min(abs(plug_in - exactly), abs(float(from_prior - exactly))) > 0.003)
    draw.require(abs(p**shape - Fraction(b, b + m) ** a) > 0.003)
    mean = MODEL.posterior(a=a, b=b, n=n, x=x, m=m)
    return Question(
        stem=r"""
            The numbers of << counted >> are Poisson with mean $\lambda$ per << unit >>, and given
            $\lambda$ the << units >> are independent. The prior is $\lambda \sim << mean.prior >>$.
            The first << n >> << units >> give << x >> << things >> in all. Let $Y$ be the total
            for the next << m >> << units >>.""",
        values=locals(),
        hint=r"""
            Write the Poisson probability of the future total given $\lambda$, and integrate it
            against the posterior density.""",
        parts=[
            Distribution(
                r"Find the posterior distribution of $\lambda$.",
                mean.distribution,
                names="A B",
                working="<< mean.steps >>",
                slips=[
                    Slip("Gamma(A, rate=b + 1)", "That counts one << unit >>, not << n >>."),
                    Slip("Gamma(a + n, rate=b + x)", "That swaps the count and the exposure."),
                    Slip("Gamma(A - 1, rate=B)", "The shape is the exponent plus one."),
                ],
            ),
            Number(
                "Find the posterior predictive probability that $Y = << k >>$.",
                mean.probability("y = k", k=k),
                marks=2,
                by_hand="gamma(A + k)/(gamma(A)*factorial(k))*(B/(B + m))^A*(m/(B + m))^k",
                working=r"""
                    Given $\lambda$, $Y$ is Poisson with mean $<< m >>\lambda$. Averaging over a
                    gamma distribution with shape $r$ and rate $s$ gives the negative binomial,
                    $P(Y = y) = \binom{r + y - 1}{y} p^r (1 - p)^y$ with $p = s/(s + << m >>)$. So

                    $$P(Y = << k >> \mid \text{data}) = \binom{<< A + k - 1 >>}{<< k >>}
                    \left(\frac{<< B >>}{<< B + m >>}\right)^{<< A >>}
                    \left(\frac{<< m >>}{<< B + m >>}\right)^{<< k >>} << answer >>.$$""",
                slips=[
                    Slip(
                        plug_in,
                        r"That plugs in the posterior mean, as if $\lambda$ were known.",
                    ),
                    Slip(
                        negative_binomial(k, shape, Fraction(rate, rate + 1)),
                        "That predicts for one << unit >>, not << m >>.",
                    ),
                    Slip(from_prior, "That uses the prior."),
                    Slip(
                        "exactly*(A + k)/A",
                        r"That has $r + y$ in the binomial coefficient, in place of $r + y - 1$.",
                    ),
                ],
            ),
            Number(
                "Find the posterior predictive probability that $Y$ is at least 1.",
                mean.probability("y >= 1"),
                by_hand="1 - (B/(B + m))^A",
                working=r"""
                    Take the complement of a zero count:
                    $1 - (<< B >>/<< B + m >>)^{<< A >>} << answer >>$. Plugging in the posterior
                    mean would give $<< 1 - exp(-expected) >>$, which is too high, since plugging in
                    understates the chance of a zero.""",
                slips=[
                    Slip("1 - exp(-expected)", "That plugs in the posterior mean."),
                    Slip("p^A", "That is the probability of a zero count."),
                    Slip("1 - (b/(b + m))^a", "That predicts from the prior."),
                    Slip(
                        "1 - (B/(B + 1))^(A*m)",
                        r"That treats the future << units >> as independent. They share $\lambda$.",
                    ),
                ],
            ),
        ],
    )
