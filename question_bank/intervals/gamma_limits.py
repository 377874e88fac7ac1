"""Equal-tailed limits for a Poisson mean, and for a function of it."""

from fractions import Fraction

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    Summary,
    chi_square_point,
    chi_square_table,
    prior_and_posterior,
    question,
)

MODEL = Model("lambda ~ Gamma(a, rate=b); y ~ Poisson(lambda)")
LEVELS = [0.025, 0.05, 0.1, 0.9, 0.95, 0.975]
SETTINGS = [
    ("wild oat plants", "quadrat"),
    ("weevils", "grain sample"),
    ("nematode cysts", "soil core"),
    ("fruit flies", "trap"),
]


@question(level=2)
def gamma_limits(draw: Draw) -> Question:
    things, place = draw.choice(SETTINGS)
    a, b = draw.integer(2, 6), draw.integer(2, 4)
    n = draw.integer(4, 12)
    total = max(4, round(n * a / b * draw.decimal(0.6, 1.5, 0.1)))
    percent = draw.choice([90, 95])
    density = MODEL.posterior(a=a, b=b, y=Summary(n=n, mean=Fraction(total, n)))
    shape, rate = a + total, b + n
    tail = Fraction(100 - percent, 200)
    lower, upper = density.interval(percent / 100)
    end, same, opposite = draw.choice([("lower", lower, upper), ("upper", upper, lower)])
    low, high = (chi_square_point(2 * shape, p) for p in (tail, 1 - tail))
    wide_low, wide_high = (chi_square_point(2 * shape, p) for p in (2 * tail, 1 - 2 * tail))
    half_low, half_high = (chi_square_point(shape, p) for p in (tail, 1 - tail))
    points = chi_square_table([shape, 2 * total, 2 * shape, 2 * (shape + n)], LEVELS)
    return Question(
        stem=r"""
            The number of << things >> in a << place >> is Poisson with mean $\lambda$, and the
            prior is $\lambda \sim << density.prior >>$. In << n >> independent << place >>s there
            are << total >> << things >> in all.

            If $\lambda$ is gamma with shape $\alpha$ and rate $\beta$, then $2\beta\lambda$ is
            chi-square with $\nu = 2\alpha$ degrees of freedom. The table gives the chi-square
            value with probability $p$ below it.

            << points >>""",
        values=locals(),
        hint="""
            Update the gamma, and rescale it to a chi-square. Quantiles pass through a monotone
            function, but mind its direction.""",
        working=r"""
            << density.steps >>

            Hence $<< 2*rate >>\lambda$ is chi-square with $\nu = << 2*shape >>$. An equal-tailed
            << percent >>% interval leaves $<< tail >>$ on each side.""",
        figure=prior_and_posterior(
            density, "The << percent >>% interval reaches further to the right.", (lower, upper)
        ),
        parts=[
            Number(
                r"""
                Find the lower limit of the << percent >>% equal-tailed credible interval for
                $\lambda$.""",
                lower,
                by_hand="low/(2*rate)",
                working="""
                    Take the entry for $p = << tail >>$ and undo the scaling:
                    $<< low | 3 >>/<< 2*rate >> << answer >>$.""",
                slips=[
                    Slip(
                        "wide_low/(2*rate)", "That puts all the excluded probability in one tail."
                    ),
                    Slip("low/rate", r"That divides by $\beta$, not by $2\beta$."),
                    Slip("half_low/(2*rate)", r"That uses $\nu = \alpha$, not $2\alpha$."),
                    Slip("low/(2*n)", "That leaves the prior's rate out of the posterior's."),
                ],
            ),
            Number(
                "Find the upper limit of that interval.",
                upper,
                by_hand="high/(2*rate)",
                working="""
                    Likewise, with $p = << 1 - tail >>$: $<< high | 3 >>/<< 2*rate >> << answer >>$.
                    A gamma is skewed, so the limits are not equally far from the mean,
                    $<< shape/rate >>$.""",
                slips=[
                    Slip(
                        "wide_high/(2*rate)", "That puts all the excluded probability in one tail."
                    ),
                    Slip("high/rate", r"That divides by $\beta$, not by $2\beta$."),
                    Slip("half_high/(2*rate)", r"That uses $\nu = \alpha$, not $2\alpha$."),
                    Slip("2*shape/rate - lower", "That mirrors the lower limit about the mean."),
                ],
            ),
            Number(
                r"""
                A << place >> has no << things >> with probability $e^{-\lambda}$. Find the
                **<< end >>** limit of the << percent >>% equal-tailed credible interval for this
                probability.""",
                density.of("exp(-lambda)").quantile(tail if end == "lower" else 1 - tail),
                by_hand="exp(-opposite)",
                working=r"""
                    The function falls as $\lambda$ rises, so the limits change places. The
                    << end >> one is $e^{-<< opposite >>} << answer >>$.""",
                slips=[
                    Slip("exp(-same)", "That is the other limit: the function is decreasing."),
                    Slip("1 - exp(-opposite)", "That is a limit for the chance of at least one."),
                    Slip("exp(-shape/rate)", "That transforms the mean, not a limit."),
                    Slip("exp(-2*opposite)", r"That divides by $\beta$, not by $2\beta$."),
                ],
            ),
        ],
    )
