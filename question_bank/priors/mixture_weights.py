"""Updating a mixture of two beta priors."""

from fractions import Fraction
from math import factorial

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

MODEL = Model("""
    first ~ Bernoulli(w)
    theta ~ Beta(first*a + (1 - first)*c, first*b + (1 - first)*g)
    x ~ Binomial(n, theta)""")
SETTINGS = [
    ("seed lot", "was either stored dry", "stored damp", "seeds", "germinate"),
    ("weed population", "is either susceptible", "resistant", "sprayed plants", "die"),
    ("nursery batch", "was either kept under mist", "left in the open", "grafts", "take"),
]


def beta_function(a: int, b: int) -> Fraction:
    return Fraction(factorial(a - 1) * factorial(b - 1), factorial(a + b - 1))


@question(level=2)
def mixture_weights(draw: Draw) -> Question:
    source, good, poor, units, succeed = draw.choice(SETTINGS)
    a, b, c, g = draw.integer(5, 9), draw.integer(1, 3), draw.integer(1, 3), draw.integer(3, 6)
    w, n = draw.choice([0.2, 0.3, 0.4, 0.6, 0.7, 0.8]), draw.integer(4, 8)
    x = draw.integer(2, n - 1)
    top, other_top = beta_function(a + x, b + n - x), beta_function(c + x, g + n - x)
    one, other = top / beta_function(a, b), other_top / beta_function(c, g)
    draw.require(0.08 < w * one / (w * one + (1 - w) * other) < 0.92)
    high, low = Fraction(a + x, a + b + n), Fraction(c + x, c + g + n)
    plug, other_plug = (p**x * (1 - p) ** (n - x) for p in (a / (a + b), c / (c + g)))
    posterior = MODEL.posterior(w=w, a=a, b=b, c=c, g=g, n=n, x=x)
    weight = posterior.probability("first = 1")
    return Question(
        stem=r"""
            A << source >> << good >> or << poor >>. The prior for the proportion $\theta$ of
            its << units >> that << succeed >> is a mixture, with one component for each case:

            $$<< w >> \, \operatorname{Beta}(<< a >>, << b >>)
            + << 1 - w >> \, \operatorname{Beta}(<< c >>, << g >>).$$

            Of << n >> << units >>, which are independent given $\theta$, << x >> << succeed >>. For
            whole numbers, the beta function is $B(a, b) = (a - 1)! \, (b - 1)!/(a + b - 1)!$.""",
        values=locals(),
        hint="""
            Update each component as usual. Then apply Bayes' rule to the weights, using the
            marginal probability that each component gave to the data.""",
        working=r"""
            Each component is conjugate, so the posterior is a mixture of
            $\operatorname{Beta}(<< a + x >>, << b + n - x >>)$ and
            $\operatorname{Beta}(<< c + x >>, << g + n - x >>)$, with new weights.""",
        parts=[
            Number(
                "Find the posterior weight of the first component.",
                weight,
                marks=2,
                by_hand="w*one/(w*one + (1 - w)*other)",
                working=r"""
                    Apart from a shared binomial coefficient, the components give the data the
                    probabilities

                    $$m_1 = \frac{B(<< a + x >>, << b + n - x >>)}{B(<< a >>, << b >>)}
                    \approx << one | 6 >>, \quad
                    m_2 = \frac{B(<< c + x >>, << g + n - x >>)}{B(<< c >>, << g >>)}
                    \approx << other | 6 >>.$$

                    The weight is $<< w >> m_1/(<< w >> m_1 + << 1 - w >> m_2) << answer >>$.""",
                slips=[
                    Slip("w", "That leaves the weight at its prior value."),
                    Slip("one/(one + other)", "That ignores the prior weights."),
                    Slip(
                        "w*top/(w*top + (1 - w)*other_top)",
                        "That does not divide by each prior's own beta function.",
                    ),
                    Slip(
                        "w*plug/(w*plug + (1 - w)*other_plug)",
                        "That takes the likelihood at each prior mean, and does not average it.",
                    ),
                    Slip("1 - weight", "That is the second component's weight."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta$.",
                posterior.of("theta").mean(),
                by_hand="weight*high + (1 - weight)*low",
                working=r"""
                    Average the updated components' means with the new weights:
                    $<< weight >> \times << a + x >>/<< a + b + n >>
                    + << 1 - weight >> \times << c + x >>/<< c + g + n >> << answer >>$.""",
                slips=[
                    Slip("w*high + (1 - w)*low", "That leaves the weights at their prior values."),
                    Slip(
                        "weight*a/(a + b) + (1 - weight)*c/(c + g)",
                        "That updates the weights but not the components.",
                    ),
                    Slip("weight*low + (1 - weight)*high", "That swaps the two weights."),
                    Slip("high", "That is the mean of the first component alone."),
                ],
            ),
        ],
    )
