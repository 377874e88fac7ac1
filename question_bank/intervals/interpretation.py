"""Credible and Wald intervals, in value and in meaning."""

from bayesdrill.questions import (
    Draw,
    Model,
    Multi,
    Number,
    Question,
    Slip,
    normal_point,
    normal_points_table,
    question,
)
from bayesdrill.solver.results import normal_for_beta

MODEL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
WALD = Model("theta ~ Normal(estimate, sd=error)")
SETTINGS = [
    ("plants from a large field", "have leaf rust"),
    ("mangoes from a large consignment", "hold fruit-fly larvae"),
    ("cows from a large district", "have mastitis"),
    ("seeds from a large lot", "fail to germinate"),
]


@question(level=2)
def interpretation(draw: Draw) -> Question:
    units, have = draw.choice(SETTINGS)
    a, b, n = draw.integer(1, 3), draw.integer(2, 6), draw.integer(20, 60)
    x, percent = draw.integer(4, n // 4), draw.choice([80, 90, 95])
    theta = MODEL.posterior(a=a, b=b, n=n, x=x)
    lower, upper = theta.interval(percent / 100)
    # The likelihood is a beta kernel, and Wald's interval comes from the normal that matches it.
    estimate, error = normal_for_beta(x + 1, n - x + 1)
    end, sign = draw.choice([("lower", -1), ("upper", 1)])
    wald = WALD.posterior(estimate=estimate, error=error).interval(percent / 100)
    z, one_tailed = normal_point((100 + percent) / 200), normal_point(percent / 100)
    points = normal_points_table(0.8, 0.9, 0.95, 0.975, 0.99)
    return Question(
        stem=r"""
            In a random sample of << n >> << units >>, << x >> << have >>.
            With the prior $<< theta.prior >>$ for the proportion $\theta$ that << have >>, the
            << percent >>% equal-tailed credible interval runs from $L = << lower | 3 >>$ to
            $U = << upper | 3 >>$. The standard normal distribution function $\Phi$ has these
            percentage points:

            << points >>""",
        values=locals(),
        hint="""
            Wald's interval is the estimate give or take some standard errors. For each statement,
            ask what is treated as random: the parameter or the sample.""",
        parts=[
            Number(
                "Find the << end >> limit of the << percent >>% Wald confidence interval.",
                wald[sign > 0],
                by_hand="x/n + sign*z*sqrt(x*(n - x)/n^3)",
                working=r"""
                    The estimate is $\hat\theta = << x >>/<< n >>$, with standard error
                    $\sqrt{\hat\theta (1 - \hat\theta)/n} <<= error >>$. The limits are
                    $<< estimate >> \pm << z | 3 >> \times << error >>$, and the << end >> one is
                    $\theta << answer >>$. Unlike the credible interval, this ignores the prior and
                    is symmetric about the estimate.""",
                slips=[
                    Slip((lower, upper)[sign > 0], "That is the credible limit."),
                    Slip("x/n + sign*z*error^2", "That uses the variance where the sd belongs."),
                    Slip(
                        "x/n + sign*one_tailed*error",
                        "That leaves << 100 - percent >>% in each tail, not in the two together.",
                    ),
                    Slip(wald[sign < 0], "That is the other limit."),
                ],
            ),
            Multi("Which of these statements are true?", true=TRUE, false=FALSE),
        ],
    )


TRUE = {
    r"Given the data and the prior, $P(L < \theta < U) = << percent/100 >>$.": """
        That is the definition: the interval holds that much of the posterior.""",
    "With other data, a Wald limit could be negative, but a credible limit could not.": """
        With $x = 1$ the Wald interval reaches below 0. The posterior has no mass there.""",
    "Had the count been 0, the Wald interval would have had no width.": """
        Its standard error would be 0. The credible interval would still have a positive width.""",
    r"""The << percent >>% equal-tailed interval for the odds $\theta/(1 - \theta)$ runs from
    $L/(1 - L)$ to $U/(1 - U)$.""": """
        The limits are quantiles, and an increasing transformation keeps them so.""",
    "The posterior median lies between $L$ and $U$.": """
        The median is the 0.5 quantile, so it lies between any lower and upper tail quantiles.""",
    "A 99% equal-tailed interval from the same posterior contains $(L, U)$.": """
        It cuts less from each tail, so both limits move outwards.""",
}
FALSE = {
    r"The posterior probability that $\theta > U$ is $<< (100 - percent)/100 >>$.": """
        That is both tails together. Each holds $<< (100 - percent)/200 >>$.""",
    r"""The Wald interval's level means that, given these data, $\theta$ lies in it with probability
    $<< percent/100 >>$.""": r"""
        A confidence level describes the method over repeated samples, with $\theta$ held fixed.""",
    r"""Whatever the true $\theta$, credible intervals made in this way cover it in exactly
    << percent >>% of repeated samples.""": r"""
        A credible level is not a coverage at fixed $\theta$. If $\theta$ is below the lower limit
        that even $x = 0$ gives, no sample's interval covers it.""",
    "No interval shorter than $(L, U)$ holds << percent >>% of the posterior.": """
        The posterior, $<< theta.distribution >>$, is skewed to the right, so the highest-density
        interval lies further left and is shorter.""",
    "The posterior mean is exactly halfway between $L$ and $U$.": """
        The posterior is skewed. Its mean is $<< (a + x)/(a + b + n) >>$, and the midpoint is
        $<< (lower + upper)/2 >>$.""",
    """In a new sample of << n >>, the sample proportion will fall between $L$ and $U$ with
    probability $<< percent/100 >>$.""": r"""
        The interval is for $\theta$. A new sample adds its own binomial variation, so it needs a
        wider, predictive interval.""",
}
