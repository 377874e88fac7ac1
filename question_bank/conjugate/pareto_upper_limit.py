"""Updating a Pareto prior on the upper limit of a uniform distribution."""

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question

MODEL = Model("theta ~ Pareto(a, m); x ~ Uniform(0, theta)")
# What is measured, and a typical upper limit.
SETTINGS = [
    ("waits for a bus to the market, in minutes,", 30),
    ("depths of weed seeds in a ploughed field, in centimetres,", 20),
    ("distances of leaks from the inlet of a buried pipe, in metres,", 80),
    ("values of a random variable", 50),
]


@question(level=2)
def pareto_upper_limit(draw: Draw) -> Question:
    measured, typical = draw.choice(SETTINGS)
    a, n = draw.integer(2, 5), draw.integer(4, 7)
    m = draw.integer(typical // 2, typical)
    x = draw.sample(range(2, typical + typical // 5), n)
    largest = max(x)
    start, lesser = max(m, largest), min(m, largest)
    draw.require(0.6 * start < lesser < start)
    c = start + draw.integer(1, typical // 5)
    theta = MODEL.posterior(a=a, m=m, x=x)
    if largest > m:
        wrong_start = r"That keeps the prior's minimum, but $\theta$ cannot be below << largest >>."
    else:
        wrong_start = "That starts at the sample maximum, but the prior is zero below << m >>."
    one_over = "That takes the kernel's exponent as the shape, which is one less."
    return Question(
        stem=r"""
            Given $\theta$, the << measured >> are independent and uniform on $[0, \theta]$. The
            prior is $<< theta.prior >>$, whose density is proportional to $\theta^{-<< a + 1 >>}$
            for $\theta \ge << m >>$ and is zero below that. The observations are << x >>.""",
        values=locals(),
        hint=r"Ask for which $\theta$ the likelihood and the prior are both positive.",
        working=r"""
            Each observation has density $1/\theta$, but only if $\theta$ is at least as large. So
            the likelihood is zero below the sample maximum, << largest >>. << theta.steps >>""",
        parts=[
            Distribution(
                r"Find the posterior distribution of $\theta$.",
                theta.distribution,
                names="A M",
                working=r"""
                    The shape gains the sample size: $<< a >> + << n >> = << A >>$. The minimum is
                    the larger of the prior's and the sample maximum:
                    $\max(<< m >>, << largest >>) = << M >>$.""",
                slips=[
                    Slip("Pareto(a + n, lesser)", wrong_start),
                    Slip("Pareto(a + n + 1, start)", one_over),
                    Slip(
                        "Pareto(a + n + 1, lesser)", f"{wrong_start} The shape is also 1 too big."
                    ),
                    Slip("Pareto(a + 1, start)", "That counts one observation, not << n >>."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta$.",
                theta.mean(),
                decimals=2,
                by_hand="A*M/(A - 1)",
                working=r"""
                    A Pareto with shape $s$ and minimum $k$ has density $s k^s/\theta^{s + 1}$, so
                    its mean is $s k/(s - 1) = << A >> \times << M >>/<< A - 1 >> << answer >>$.""",
                slips=[
                    Slip("A*lesser/(A - 1)", wrong_start),
                    Slip("(A + 1)*M/A", one_over),
                    Slip("M*2^(1/A)", "That is the posterior median."),
                    Slip("a*M/(a - 1)", "That keeps the prior's shape."),
                ],
            ),
            Number(
                r"Find the posterior probability that $\theta > << c >>$.",
                theta.probability("theta > c", c=c),
                by_hand="(M/c)^A",
                working=r"""
                    Integrating the density from << c >> upwards gives
                    $(<< M >>/<< c >>)^{<< A >>} << answer >>$.""",
                slips=[
                    Slip("(lesser/c)^A", wrong_start),
                    Slip("1 - (M/c)^A", r"That is the probability that $\theta$ is below << c >>."),
                    Slip("(M/c)^(A + 1)", one_over),
                    Slip("(m/c)^a", "That is the prior probability."),
                ],
            ),
        ],
    )
