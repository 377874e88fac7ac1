"""Estimates and credible limits from a fitted model's summary."""

from fractions import Fraction

import numpy as np

from bayesdrill.questions import Draw, Multi, Number, Question, Slip, Statement, question, table
from bayesdrill.solver.results import quantile_of_change

FITTED = """
    a ~ Normal(0, sd=1000); b ~ Normal(0, sd=1000); v ~ InverseGamma(0.01, 0.01)
    sigma = sqrt(v); y ~ Normal(a + b*x, var=v)
"""
# With this many, each quantile in the table is one of the draws, so rounding them rounds it.
DRAWS = 401
LEVELS = [0.025, 0.25, 0.5, 0.75, 0.975]
# The response and its usual size, the covariate with its unit and mean, and the slope's sign.
SETTINGS = [
    ("wheat yield (quintals per hectare)", 45, "plots", "sowing delay", "days", 14, -1),
    ("lamb weight (kg)", 32, "lambs", "time on clover", "days", 30, 1),
    ("tomato yield (tonnes per hectare)", 55, "beds", "compost rate", "tonnes per hectare", 12, 1),
    ("daily milk yield (litres)", 26, "cows", "time since calving", "weeks", 22, -1),
]
TRUE = {
    "The slope lies between its 25% and 75% entries with probability about 0.5.": """
        A quarter of the draws lie below the 25% entry, and a quarter lie above the 75% entry. So
        half of them lie between the two.""",
    "The row for `a` describes the expected response at $x = << centre >>$.": """
        At this value of $x$, the term $b(x - << centre >>)$ is zero, so the expected response is
        $a$.""",
    "A new run with another random seed would give slightly different figures.": """
        The figures are estimated from << DRAWS >> random draws, so they have Monte Carlo error.""",
    """The expected response at $x = << centre >>$ exceeds $<< a_low >>$ with probability about
    0.975.""": """
        The expected response there is $a$. This value is the 2.5% quantile of $a$, so 97.5% of the
        posterior lies above it.""",
}
FALSE = {
    """About 95% of new responses at $x = << centre >>$ will lie between $<< a_low >>$ and
    $<< a_high >>$.""": """
        These are limits for the *expected* response. A single response also has its own error, with
        standard deviation `sigma`, so it needs a wider interval.""",
    """The responses scatter about the line with a standard deviation of about
    $<< noise_sd >>$.""": """
        This number measures the uncertainty about `sigma`. The scatter is `sigma` itself, whose
        posterior median is $<< noise_median >>$.""",
    "A much longer run would shrink the sd column towards zero.": """
        This column estimates the posterior standard deviation, which is fixed by the model and the
        data. A longer run would only estimate it more precisely.""",
    "One in twenty of the slope's draws lies above its 97.5% entry.": """
        Only 2.5% of the draws lie above this entry, which is one in forty. One in twenty lies
        outside the 95% interval, counting both tails.""",
}


@question(level=1, alone="ab")
def fitted_summary(draw: Draw) -> Question:
    from bayesdrill import mcmc

    response, level, units, covariate, unit, centre, sign = draw.choice(SETTINGS)
    xs, trend = [-9, -6, -3, 0, 3, 6, 9] * 2, sign * draw.decimal(0.15, 0.5, 0.01)
    ys = [float(level + trend * x + draw.decimal(-5, 5, 0.1)) for x in xs]
    n, step, seed = len(xs), draw.integer(4, 12), draw.integer(1, 10**6)
    moves, change = draw.choice([("rises", step), ("falls", -step)])
    end, p = draw.choice([("lower", 0.025), ("upper", 0.975)])
    data = mcmc.DataTable.of({"x": xs, "y": ys})
    fit = mcmc.sample(FITTED, data, seed=seed, sampler="gibbs", chains=1, draws=DRAWS, warmup=30)
    draws = {name: fit.draws[name][0].round(3) + 0.0 for name in ("a", "b", "sigma")}
    figures = {
        name: [f"{x:.3f}" for x in (one.mean(), one.std(ddof=1), *np.quantile(one, LEVELS))]
        for name, one in draws.items()
    }
    summary = table(
        ["", "mean", "sd", "2.5%", "25%", "50%", "75%", "97.5%"],
        *([f"`{name}`", *(f"${x}$" for x in row)] for name, row in figures.items()),
    )
    mean, sd, low, lower_quartile, median, upper_quartile, high = map(Fraction, figures["b"])
    _, _, a_low, _, a_median, _, a_high = map(Fraction, figures["a"])
    _, noise_sd, _, _, noise_median, _, _ = map(Fraction, figures["sigma"])
    uses_low = (end == "lower") == (change > 0)
    used, unused = (low, high) if uses_low else (high, low)
    quartile, slopes = lower_quartile if uses_low else upper_quartile, draws["b"].tolist()
    order = "positive number keeps" if change > 0 else "negative number reverses"
    mark = round(noise_median * draw.decimal(0.7, 1.3, 0.1), 1)
    draw.require(min(abs(low), abs(high), abs(mark - noise_median)) > 0.005)
    pool = [
        Statement(
            "The 95% equal-tailed interval for the slope excludes zero.",
            low * high > 0,
            """The interval runs from the 2.5% entry for `b`, which is $<< low >>$, to the 97.5%
            entry, which is $<< high >>$.""",
        ),
        Statement(
            "The errors' standard deviation is more likely than not to exceed $<< mark >>$.",
            noise_median > mark,
            """The posterior median of `sigma` is $<< noise_median >>$. So `sigma` is more likely
            than not to exceed a value if and only if that value is below this median.""",
        ),
    ]
    return Question(
        stem=r"""
            For << n >> << units >>, << response >> is regressed on $x$, the << covariate >> in
            << unit >>. The expected response is $a + b(x - << centre >>)$, and the errors are
            normal with standard deviation `sigma`. With vague priors, a short run of a Gibbs
            sampler gives << DRAWS >> draws. The table shows each parameter's posterior mean,
            standard deviation (sd) and quantiles.

            << summary >>

            Let $\Delta$ be the change in the expected response (new minus old) when $x$ << moves >>
            by << step >>.""",
        values=locals() | {"DRAWS": DRAWS},
        hint="Write the change as a multiple of one parameter, and rescale that row's quantiles.",
        parts=[
            Number(
                r"Find the posterior median of $\Delta$.",
                quantile_of_change(slopes, change, 0.5),
                by_hand="change*median",
                working=r"""
                    When we subtract the old expected response from the new one, the intercept
                    cancels. The change in $x$ is $<< change >>$, so $\Delta = << change >>b$.
                    Multiplying every draw by a constant leaves the middle draw in the middle, so
                    the median is multiplied by the same constant. The median of $b$ is in the 50%
                    column, so the median of $\Delta$ is
                    $<< change >> \times << median | bracket >> << answer >>$.""",
                slips=[
                    Slip(
                        "change*mean",
                        "You used the posterior mean. Read the median from the 50% column.",
                    ),
                    Slip(
                        median,
                        """This is for a rise of one unit in $x$. Multiply it by the change in $x$,
                        which is $<< change >>$.""",
                    ),
                    Slip(
                        "-change*median",
                        """You reversed the direction of the change. Since $x$ << moves >>, multiply
                        the slope by $<< change >>$.""",
                    ),
                    Slip(
                        "a_median + change*median",
                        """You added the intercept, which gives an expected response. It cancels
                        from a change, so leave it out.""",
                    ),
                    Slip(
                        "change*upper_quartile",
                        "You read the 75% column. The median is in the 50% column.",
                    ),
                    Slip(
                        "change*lower_quartile",
                        """
                        You read the 25% column. The median is in the 50% column.""",
                    ),
                ],
            ),
            Number(
                r"Find the << end >> limit of the 95% equal-tailed credible interval for $\Delta$.",
                quantile_of_change(slopes, change, p),
                by_hand="change*used",
                working=r"""
                    The intercept cancels from the change, so $\Delta = << change >>b$. The 95%
                    equal-tailed interval for $b$ runs from its 2.5% quantile, $<< low >>$, to its
                    97.5% quantile, $<< high >>$. Multiplying both limits by $<< change >>$ gives
                    the interval for $\Delta$. Multiplying by a << order >> their order, so the
                    << end >> limit for $\Delta$ is
                    $<< change >> \times << used | bracket >> << answer >>$.""",
                slips=[
                    Slip(
                        "change*unused",
                        """This is the other limit. Multiplying by a << order >> the order of the
                        limits, so start from $<< used >>$.""",
                    ),
                    Slip(
                        used,
                        """This is a limit for the slope. Multiply it by the change in $x$, which is
                        $<< change >>$.""",
                    ),
                    Slip(
                        "change*quartile",
                        """This is a limit of the 50% interval. For 95%, use the 2.5% and 97.5%
                        columns.""",
                    ),
                    Slip(
                        change * median + (step if end == "upper" else -step) * sd,
                        """You went one standard deviation from the median. For a 95% interval, use
                        the 2.5% and 97.5% columns.""",
                    ),
                    Slip(
                        change * median + (step if end == "upper" else -step) * (high - low),
                        """
                        You went the whole width of the interval from the median. Multiply the
                        slope's own limit, $<< used >>$, by $<< change >>$.""",
                    ),
                    Slip(
                        change * median + (step if end == "upper" else -step) * noise_median,
                        """
                        You used the errors' standard deviation as the margin for the slope.
                        Read the slope's limits from its own 2.5% and 97.5% columns.""",
                    ),
                ],
            ),
            Multi("Which of these statements are true?", pool, true=TRUE, false=FALSE),
        ],
    )
