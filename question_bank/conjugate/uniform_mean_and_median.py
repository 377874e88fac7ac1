"""The mean and median of a shifted or truncated posterior from uniform data."""

from typing import NamedTuple

from bayesdrill.questions import Draw, Kernel, Model, Number, Question, Slip, question

SHIFTED = Model("theta ~ Gamma(n + 1, rate=r); x ~ Uniform(0, theta)")
TRUNCATED = Model("theta ~ Uniform(0, top); x ~ Uniform(0, theta)")
SETTINGS = [
    "depths of cracks in a dry clay soil, in centimetres,",
    "waits for a ferry, in minutes,",
    "distances from a sprinkler at which drops land, in feet,",
    "values of a random variable",
]


class Case(NamedTuple):
    """The formulas of one prior. `low` is the sample maximum."""

    kernel: str
    kernel_working: str
    kernel_slips: list[Slip]
    mean: str
    mean_working: str
    median: str
    median_working: str
    mean_slips: list[Slip]
    median_slips: list[Slip]


UNSHIFTED = "That forgets that the support starts at the sample maximum."
FROM_LEAST = "That starts the support at the least observation, not the greatest."
NOT_FLAT = "That is the middle of the support, but the posterior is not flat."
UNBOUNDED = "That lets the posterior run past the prior's upper limit."
SHIFTED_CASE = Case(
    "exp(-r*theta)",
    r"""
    The prior is proportional to $\theta^{<< n >>} e^{-<< r >> \theta}$, so the powers cancel. That
    leaves $<< answer >>$, for $\theta \ge << low >>$.""",
    [
        Slip("theta^n*exp(-r*theta)", r"That is the prior: the likelihood has powers of $\theta$."),
        Slip("theta^(n - 1)*exp(-r*theta)", "That counts one observation, not << n >>."),
        Slip("theta^(-n)", "That is the likelihood alone."),
    ],
    "low + 1/r",
    r"""
    The excess $\theta - << low >>$ is exponential with rate $<< r >>$, so the mean is
    $<< low >> + 1/<< r >> << answer >>$.""",
    "low + ln(2)/r",
    r"""
    The excess is above $u$ with probability $e^{-<< r >> u}$, which is a half at
    $u = \ln 2/<< r >>$. So the median is $<< low >> + \ln 2/<< r >> << answer >>$.""",
    [Slip("1/r", UNSHIFTED), Slip("low + r", "That reads the rate as a scale.")],
    [Slip("ln(2)/r", UNSHIFTED), Slip("low + r*ln(2)", "That reads the rate as a scale.")],
)
TRUNCATED_CASE = Case(
    "theta^(-n)",
    r"The prior is flat, which leaves $<< answer >>$, for $<< low >> \le \theta \le << top >>$.",
    [
        Slip("theta^(-1)", "That counts one observation, not << n >>."),
        Slip("theta^n", r"Each observation has density $1/\theta$, so the power is negative."),
        Slip("theta^(-n - 1)", r"That takes the prior as $1/\theta$, but it is constant."),
    ],
    "(n - 1)/(n - 2)*(low^(2 - n) - top^(2 - n))/(low^(1 - n) - top^(1 - n))",
    r"""
    Integrate $\theta$ times the kernel from << low >> to << top >>, and divide by the integral
    of the kernel:

    $$\frac{(<< low >>^{<< 2 - n >>} - << top >>^{<< 2 - n >>})/<< n - 2 >>}
    {(<< low >>^{<< 1 - n >>} - << top >>^{<< 1 - n >>})/<< n - 1 >>} << answer >>.$$""",
    "((low^(1 - n) + top^(1 - n))/2)^(1/(1 - n))",
    r"""
    The areas on either side of the median $q$ are equal, so
    $<< low >>^{<< 1 - n >>} - q^{<< 1 - n >>} = q^{<< 1 - n >>} - << top >>^{<< 1 - n >>}$.
    Solving gives $q << answer >>$.""",
    [Slip("low*(n - 1)/(n - 2)", UNBOUNDED), Slip("(low + top)/2", NOT_FLAT)],
    [Slip("low*2^(1/(n - 1))", UNBOUNDED), Slip("(low + top)/2", NOT_FLAT)],
)


@question(level=3)
def uniform_mean_and_median(draw: Draw) -> Question:
    measured, n = draw.choice(SETTINGS), draw.integer(3, 6)
    x = draw.sample(range(2, draw.integer(12, 28)), n)
    smallest, total = min(x), sum(x)
    if draw.choice([True, False]):
        r, top, case = draw.choice([0.1, 0.2, 0.25, 0.4, 0.5]), None, SHIFTED_CASE
        theta = SHIFTED.posterior(n=n, r=r, x=x)
    else:
        top, case = draw.integer(30, 50, 5), TRUNCATED_CASE
        theta = TRUNCATED.posterior(top=top, x=x)
    low = theta.mode()
    return Question(
        stem=r"""
            Given $\theta$, the << measured >> are independent and uniform on $[0, \theta]$. The
            prior is $\theta \sim << theta.prior >>$. The << n >> observations are << x >>.""",
        values=locals(),
        hint=r"Find the range of $\theta$ that data and prior allow, and integrate over it.",
        working=r"""
            Each observation has density $1/\theta$ if $\theta$ is at least as large, and 0
            otherwise. So the likelihood is $\theta^{-<< n >>}$ from the sample maximum upwards, and
            0 below it.""",
        parts=[
            Kernel(
                r"Find the posterior density of $\theta$ on the range where it is not zero.",
                theta,
                case.kernel,
                between=(max(x), top),
                working=case.kernel_working,
                slips=case.kernel_slips,
            ),
            Number(
                r"Find the posterior mode of $\theta$.",
                low,
                decimals=1,
                by_hand=f"max({', '.join(map(str, x))})",
                working=r"""
                    The density is 0 below the sample maximum, and falls from there on. So the mode
                    is that maximum: $\hat{\theta} << answer >>$.""",
                slips=[
                    Slip(smallest, "That is the least observation, not the greatest."),
                    Slip("2*total/n", "That is twice the sample mean, the moment estimate."),
                    Slip("low*(n + 1)/n", "That is the unbiased estimate, not the mode."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta$.",
                theta.mean(),
                decimals=2,
                by_hand=case.mean,
                working=case.mean_working,
                slips=[*case.mean_slips, Slip(case.mean.replace("low", "smallest"), FROM_LEAST)],
            ),
            Number(
                r"Find the posterior median of $\theta$.",
                theta.median(),
                decimals=2,
                by_hand=case.median,
                working=f"{case.median_working} It is below the mean, as the skew is to the right.",
                slips=[
                    *case.median_slips,
                    Slip(case.median.replace("low", "smallest"), FROM_LEAST),
                ],
            ),
        ],
    )
