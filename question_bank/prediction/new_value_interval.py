"""A normal predictive interval, compared with the plug-in interval."""

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    Summary,
    normal_point,
    normal_points_table,
    question,
)

MODEL = Model("mu ~ Normal(m, sd=tau); x ~ Normal(mu, sd=sigma); y ~ Normal(mu, sd=sigma)")
# The measurement, one unit and several, the least prior mean, and the least sd.
SETTINGS = [
    ("yield of a plot of wheat, in quintals per hectare,", "plot", "plots", 36, 3),
    ("weight of a lamb at weaning, in kilograms,", "lamb", "lambs", 16, 2),
    ("length of a rice panicle, in centimetres,", "panicle", "panicles", 19, 2),
]


@question(level=2)
def new_value_interval(draw: Draw) -> Question:
    measurement, unit, units, least_mean, least_sd = draw.choice(SETTINGS)
    m, n = least_mean + draw.integer(0, 12), draw.integer(2, 6)
    sigma, tau = least_sd + draw.decimal(0, 2, 0.5), least_sd + draw.decimal(-1, 2, 1)
    xbar = m + draw.sign() * draw.decimal(1, least_sd + 1, 0.1)
    percent = draw.choice([80, 90, 95, 98])
    end, sign = draw.choice([("lower", -1), ("upper", 1)])
    z, one_tailed = normal_point((100 + percent) / 200), normal_point(percent / 100)
    points = normal_points_table(0.8, 0.9, 0.95, 0.975, 0.98, 0.99)
    v = 1 / (n / sigma**2 + 1 / tau**2)
    centre = v * (m / tau**2 + n * xbar / sigma**2)
    mu = MODEL.posterior(m=m, tau=tau, sigma=sigma, x=Summary(n=n, mean=xbar))
    new = mu.of("y")
    return Question(
        stem=r"""
            The << measurement >> is normal with mean $\mu$ and known standard deviation
            $<< sigma >>$. Given $\mu$, the << units >> are independent. The prior is
            $\mu \sim << mu.prior >>$, and a sample of << n >> << units >> has mean $<< xbar >>$.
            Let $Y$ be the value for one new << unit >>. The standard normal distribution function
            $\Phi$ has these percentage points:

            << points >>""",
        values=locals(),
        hint=r"A new value is $\mu$ plus an independent error. Both of these are uncertain.",
        working=r"""
            Precisions add, so the posterior precision of $\mu$ is
            $1/<< tau >>^2 + << n >>/<< sigma >>^2 <<= 1/v >>$, and its variance is $v <<= v >>$.
            Its mean is
            $v \, (<< m >>/<< tau >>^2 + << n >> \times << xbar >>/<< sigma >>^2) <<= centre >>$.
            """,
        parts=[
            Distribution(
                "Find the posterior predictive distribution of $Y$.",
                new.distribution,
                names="M V",
                by_hand="Normal(v*(m/tau^2 + n*xbar/sigma^2), var=v + sigma^2)",
                decimals=2,
                marks=2,
                working=r"""
                    $Y$ is $\mu$ plus an independent normal error with mean zero. So it is normal
                    with the posterior mean, and the variances add:
                    $<< v >> + << sigma >>^2 <<= V >>$.""",
                slips=[
                    Slip("Normal(centre, var=v)", "That leaves out the sampling variance."),
                    Slip("Normal(centre, var=sigma^2)", "That leaves out the posterior variance."),
                    Slip("Normal(m, var=tau^2 + sigma^2)", "That predicts from the prior."),
                    Slip("Normal(xbar, var=sigma^2*(1 + 1/n))", "That ignores the prior."),
                ],
            ),
            Number(
                "Find the << end >> limit of the << percent >>% equal-tailed predictive interval.",
                new.quantile((100 + sign * percent) / 200),
                decimals=2,
                by_hand="M + sign*z*sqrt(V)",
                working=r"""
                    Each tail holds $<< (100 - percent)/200 >>$, so $z = << z | 3 >>$. The limits
                    are $<< M >> \pm << z | 3 >> \sqrt{<< V >>}$, and the << end >> one is
                    $y << answer >>$.""",
                slips=[
                    Slip("M + sign*z*sqrt(v)", r"That is the limit for $\mu$, not for $Y$."),
                    Slip("M + sign*z*sigma", r"That treats $\mu$ as known."),
                    Slip("M + sign*z*(sigma + sqrt(v))", "That adds sds, not variances."),
                    Slip("M + sign*one_tailed*sqrt(V)", "That uses the $z$ of a one-sided limit."),
                ],
            ),
            Number(
                r"""
                A plug-in interval at the same level treats $\mu$ as known to equal its posterior
                mean. Divide the predictive interval's width by the plug-in interval's width.""",
                mu.of("y/sigma").sd(),
                by_hand="sqrt(V)/sigma",
                working=r"""
                    The plug-in interval is $<< M >> \pm << z | 3 >> \times << sigma >>$. The same
                    $z$ is in both widths, so their ratio is
                    $\sqrt{<< V >>}/<< sigma >> << answer >>$. The plug-in ignores the doubt about
                    $\mu$, so $Y$ falls inside it with probability below << percent >>%.""",
                slips=[
                    Slip("V/sigma^2", "That is the ratio of the variances, not of the widths."),
                    Slip("sigma/sqrt(V)", "That ratio is upside down."),
                    Slip("1 + sqrt(v)/sigma", "That adds sds, not variances."),
                    Slip("sqrt(1 + 1/n)", "That ignores the prior."),
                ],
            ),
        ],
    )
