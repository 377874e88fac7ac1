"""The minimax estimator of a proportion."""

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question
from bayesdrill.solver.results import constant_risk_shape

MODEL = Model("theta ~ Beta(sqrt(n)/2, sqrt(n)/2); x ~ Binomial(n, theta)")
SAMPLING = Model("x ~ Binomial(n, theta)")
SETTINGS = [
    ("seeds", "germinates"),
    ("grafts", "takes"),
    ("eggs", "hatches"),
    ("inseminated cows", "conceives"),
]


@question(level=2)
def minimax_proportion(draw: Draw) -> Question:
    things, succeeds = draw.choice(SETTINGS)
    n = draw.integer(10, 70)
    x = draw.integer(2 * n // 3 + 1, n - 1)
    a = constant_risk_shape(n)
    estimate = MODEL.posterior(n=n, x=x).estimate("(theta - d)^2")
    # The risk is constant, so any proportion gives it.
    risk = SAMPLING.posterior(n=n, theta=0.5).expectation(
        "((x + sqrt(n)/2)/(n + sqrt(n)) - theta)^2"
    )
    return Question(
        stem=r"""
            Each of << n >> << things >> << succeeds >> with probability $\theta$, independently of
            the others, and $X$ is the number that do. The loss in estimating $\theta$ by $d$ is
            $(\theta - d)^2$. Let $\delta_a$ be the Bayes estimator under the prior
            $\operatorname{Beta}(a, a)$.""",
        values=locals(),
        hint=r"Write the risk as variance plus squared bias, and collect the terms in $\theta$.",
        working=r"""
            The Bayes estimator is the posterior mean, $\delta_a = (X + a)/(<< n >> + 2a)$. Its risk
            is its variance plus its squared bias:

            $$R(\theta) = \frac{<< n >> \theta(1 - \theta) + a^2 (1 - 2\theta)^2}{(<< n >> + 2a)^2}
            = \frac{a^2 + (<< n >> - 4a^2) \, \theta(1 - \theta)}{(<< n >> + 2a)^2}.$$""",
        parts=[
            Number(
                r"Find the $a$ for which the risk of $\delta_a$ does not depend on $\theta$.",
                a,
                marks=2,
                by_hand="sqrt(n)/2",
                working=r"""
                    The term in $\theta$ vanishes when $4a^2 = << n >>$, so
                    $a = \sqrt{<< n >>}/2 << answer >>$.""",
                slips=[
                    Slip("sqrt(n)", "That is $2a$, the sum of the prior's two parameters."),
                    Slip("n/4", "That is $a^2$."),
                    Slip("sqrt(n/2)", r"That expands $(2\theta)^2$ as $2\theta^2$."),
                    Slip(0.5, "That is Jeffreys' prior, whose risk is constant only if $n = 1$."),
                    Slip(1, "That is the uniform prior. A flat prior does not give a flat risk."),
                ],
            ),
            Number(
                r"Find the minimax estimate of $\theta$ when $X = << x >>$.",
                estimate,
                by_hand="(x + a)/(n + 2*a)",
                working=r"""
                    A Bayes rule with constant risk is minimax: any rule's greatest risk is at least
                    its Bayes risk, and so at least this constant. The estimate is
                    $(<< x >> + << a >>)/(<< n >> + << 2*a >>) << answer >>$.""",
                slips=[
                    Slip("x/n", "That is the sample proportion, whose greatest risk is larger."),
                    Slip("(x + 1)/(n + 2)", "That uses the uniform prior."),
                    Slip("(x + a)/(n + a)", "That adds $a$, not $2a$, to the denominator."),
                    Slip("(x + 2*a)/(n + 4*a)", r"That takes $a$ as $\sqrt{n}$."),
                ],
            ),
            Number(
                "Find the greatest risk of the minimax estimator.",
                risk,
                decimals=5,
                by_hand="(a/(n + 2*a))^2",
                working=r"""
                    With no term in $\theta$, the risk is $a^2/(<< n >> + 2a)^2 << answer >>$
                    everywhere. The sample proportion does better near 0 and 1, but its risk reaches
                    $1/<< 4*n >> <<= 1/(4*n) | 5 >>$ at $\theta = 1/2$.""",
                slips=[
                    Slip("1/(4*n)", "That is the greatest risk of the sample proportion."),
                    Slip("1/(1 + sqrt(n))^2", r"That takes $a^2$ as $n$ in the numerator."),
                    Slip("(a/(n + a))^2", "That adds $a$, not $2a$, to the denominator."),
                    Slip(
                        "x*(n - x)/(n*(n + 2*a)^2)",
                        "That is the variance at the sample proportion, without the squared bias.",
                    ),
                ],
            ),
        ],
    )
