"""What a credible interval does and does not say."""

from bayesdrill.questions import Draw, Model, Multi, Question, Statement, question

MODEL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")


@question(level=2)
def interpretation(draw: Draw) -> Question:
    disease = draw.choice(["leaf rust", "late blight", "powdery mildew", "bacterial wilt"])
    a, b, n = draw.integer(1, 3), draw.integer(2, 6), draw.integer(20, 60)
    x, percent = draw.integer(3, n // 4), draw.choice([80, 90, 95])
    theta = MODEL.posterior(a=a, b=b, n=n, x=x)
    lower, upper = theta.interval(percent / 100)
    return Question(
        stem=r"""
            In a random sample of << n >> plants from a large field, << x >> have << disease >>.
            With the prior $<< theta.prior >>$ for the infected proportion $\theta$, the
            << percent >>% equal-tailed credible interval runs from $L = << lower | 3 >>$ to
            $U = << upper | 3 >>$.""",
        values=locals(),
        parts=[Multi("Which of these statements are true?", POOL)],
    )


POOL = [
    Statement(
        r"Given the data and the prior, $P(L < \theta < U) = << percent/100 >>$.",
        True,
        "That is the definition: the interval holds that much of the posterior.",
    ),
    Statement(
        r"The posterior probability that $\theta > U$ is $<< (100 - percent)/200 >>$.",
        True,
        "The two tails share the remaining $<< (100 - percent)/100 >>$ equally.",
    ),
    Statement(
        r"The posterior probability that $\theta < L$ is $<< (100 - percent)/100 >>$.",
        False,
        "That is both tails together. Each holds $<< (100 - percent)/200 >>$.",
    ),
    Statement(
        r"""
        Whatever the true $\theta$, intervals made in this way cover it in exactly << percent >>% of
        repeated samples.""",
        False,
        r"""
        A credible level is not a coverage at fixed $\theta$. If $\theta$ is below the lower limit
        that even $x = 0$ gives, no sample's interval covers it.""",
    ),
    Statement(
        r"""
        The << percent >>% equal-tailed interval for the odds $\theta/(1 - \theta)$ runs from
        $L/(1 - L)$ to $U/(1 - U)$.""",
        True,
        "The limits are quantiles, and an increasing transformation keeps them so.",
    ),
    Statement(
        "No shorter interval holds << percent >>% of the posterior.",
        False,
        """
        The posterior, $<< theta.distribution >>$, is skewed to the right, so the highest-density
        interval lies further left and is shorter.""",
    ),
    Statement(
        "The posterior mean is exactly halfway between $L$ and $U$.",
        False,
        """
        The posterior is skewed. Its mean is $<< (a + x)/(a + b + n) >>$, and the midpoint is
        $<< (lower + upper)/2 >>$.""",
    ),
    Statement(
        "The posterior median lies between $L$ and $U$.",
        True,
        "The median is the 0.5 quantile, so it lies between any lower and upper tail quantiles.",
    ),
    Statement(
        "A 99% equal-tailed interval from the same posterior contains this one.",
        True,
        "It cuts less from each tail, so both limits move outwards.",
    ),
    Statement(
        """
        In a new sample of << n >> plants, the infected proportion will fall between $L$ and $U$
        with probability $<< percent/100 >>$.""",
        False,
        r"""
        The interval is for $\theta$. A new sample adds its own binomial variation, so it needs a
        wider, predictive interval.""",
    ),
]
