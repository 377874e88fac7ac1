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
        Half of the draws lie between the quartiles.""",
    "The row for `a` describes the expected response at $x = << centre >>$.": """
        The covariate is centred there, so the slope's term vanishes.""",
    "A rerun with another random seed would give slightly different figures.": """
        They are estimates from << DRAWS >> draws, so they carry Monte Carlo error.""",
    """The expected response at $x = << centre >>$ exceeds $<< a_low >>$ with probability about
    0.975.""": """
        That is the 2.5% point of `a`.""",
}
FALSE = {
    """About 95% of new responses at $x = << centre >>$ will lie between $<< a_low >>$ and
    $<< a_high >>$.""": """
        Those limits are for their mean. Single responses also scatter about it, by `sigma`.""",
    "The responses scatter about the line with an sd of about $<< noise_sd >>$.": """
        That is the uncertainty about `sigma`, whose median is $<< noise_median >>$.""",
    "A much longer run would shrink the sd column towards zero.": """
        It estimates the posterior sd, which only more data would shrink.""",
    "One in twenty of the slope's draws lies above its 97.5% entry.": """
        It is one in forty. The 95% interval cuts 2.5% from each tail.""",
}


@question(level=1)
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
    order = "keeps the limits in order" if change > 0 else "is negative, so the limits swap ends"
    mark = round(noise_median * draw.decimal(0.7, 1.3, 0.1), 1)
    draw.require(min(abs(low), abs(high), abs(mark - noise_median)) > 0.005)
    pool = [
        Statement(
            "The 95% equal-tailed interval for the slope excludes zero.",
            low * high > 0,
            "It runs from $<< low >>$ to $<< high >>$.",
        ),
        Statement(
            "The errors' standard deviation is more likely than not to exceed $<< mark >>$.",
            noise_median > mark,
            "The posterior median of `sigma` is $<< noise_median >>$.",
        ),
    ]
    return Question(
        stem=r"""
            For << n >> << units >>, << response >> is regressed on $x$, the << covariate >> in
            << unit >>. The expected response is $a + b(x - << centre >>)$, and the errors are
            normal with sd `sigma`. With vague priors, a short Gibbs run of << DRAWS >> draws gives
            this posterior summary.

            << summary >>

            Let $\Delta$ be the change in the expected response (new minus old) when $x$ << moves >>
            by << step >>.""",
        values=locals() | {"DRAWS": DRAWS},
        hint="Write the change as a multiple of one parameter, and rescale that row's quantiles.",
        working=r"The intercept cancels, so $\Delta = << change >>b$.",
        parts=[
            Number(
                r"Find the posterior median of $\Delta$.",
                quantile_of_change(slopes, change, 0.5),
                by_hand="change*median",
                working=r"""
                    The median of $b$ is in the 50% column, so that of $\Delta$ is
                    $<< change >> \times << median | bracket >> << answer >>$.""",
                slips=[
                    Slip("change*mean", "That uses the mean. The median is in the 50% column."),
                    Slip(median, "That is for a rise of one unit."),
                    Slip("-change*median", "That has the direction of the change reversed."),
                    Slip("a_median + change*median", "That is a response, not a change in it."),
                    Slip("change*upper_quartile", "That reads the 75% column."),
                ],
            ),
            Number(
                r"Find the << end >> limit of the 95% equal-tailed credible interval for $\Delta$.",
                quantile_of_change(slopes, change, p),
                by_hand="change*used",
                working=r"""
                    The limits for $b$ are $<< low >>$ and $<< high >>$. The multiplier << order >>.
                    The << end >> limit for $\Delta$ is
                    $<< change >> \times << used | bracket >> << answer >>$.""",
                slips=[
                    Slip("change*unused", "That is the other limit. The multiplier << order >>."),
                    Slip(used, "That is a limit for the slope, not yet rescaled."),
                    Slip("change*quartile", "That is a limit of the 50% interval."),
                    Slip(
                        change * median + (step if end == "upper" else -step) * sd,
                        "That goes only one sd from the centre.",
                    ),
                ],
            ),
            Multi("Which of these statements are true?", pool, true=TRUE, false=FALSE),
        ],
    )
