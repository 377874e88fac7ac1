"""WAIC from a table of pointwise likelihoods."""

import math
from statistics import fmean, variance

from bayesdrill.questions import (
    Draw,
    Number,
    Question,
    Slip,
    as_fraction,
    cells,
    question,
    rounded,
    table,
)
from bayesdrill.solver.results import waic

DRAWS = 4
POISSON = "lambda ~ Gamma(2, rate=0.5); y ~ Poisson(lambda)"
BINOMIAL = "p ~ Beta(1, 1); y ~ Binomial(12, p)"
SETTINGS = [
    ("A Poisson", POISSON, "the numbers of weevils in three sacks of grain"),
    ("A Poisson", POISSON, "the numbers of lesions on three rice leaves"),
    ("A binomial", BINOMIAL, "the numbers of seeds that germinate in three trays"),
    ("A binomial", BINOMIAL, "the numbers of grafts that take in three batches"),
]


@question(level=2)
def pointwise_waic(draw: Draw) -> Question:
    from bayesdrill import mcmc

    family, model, data = draw.choice(SETTINGS)
    low, seed = draw.integer(1, 4), draw.integer(1, 10**6)
    counts = draw.shuffle([low, low + draw.integer(1, 3), low + draw.integer(4, 5)])
    columns = mcmc.DataTable.of({"y": counts})
    fit = mcmc.sample(model, columns, seed=seed, sampler="gibbs", chains=1, draws=DRAWS, warmup=5)
    rows = [
        [rounded(as_fraction(math.exp(x)), 3) for x in row] for row in fit.log_likelihoods()[0].T
    ]
    draw.require(min(map(min, rows)) >= 0.005)
    logs = [[math.log(x) for x in row] for row in rows]
    averages, variances = [sum(row) / DRAWS for row in rows], [variance(row) for row in logs]
    draw.require(sum(variances) > 0.25)
    m1, m2, m3 = averages
    v1, v2, v3 = variances
    mean_logs = sum(map(fmean, logs))
    found = waic(rows)
    lppd, penalty = found.lppd, found.penalty
    likelihoods = table(
        ["Count", *(f"Draw {s + 1}" for s in range(DRAWS))],
        *([f"$y_{i}$", *cells(row, 3)] for i, row in enumerate(rows, 1)),
    )
    log_table = table(
        ["Count", *(f"Draw {s + 1}" for s in range(DRAWS)), "Variance"],
        *([f"$y_{i}$", *cells([*row, variance(row)], 4)] for i, row in enumerate(logs, 1)),
    )
    return Question(
        stem=r"""
            << family >> model is fitted to << data >>. The table gives the likelihood
            $p(y_i \mid \theta)$ of each count at four posterior draws of $\theta$. A real analysis
            would use thousands, but take these four to represent the posterior. Use natural logs.

            << likelihoods >>""",
        values=locals(),
        hint="Work along each row, then add the rows. Mind whether the log comes first or last.",
        parts=[
            Number(
                "Find the log pointwise predictive density, lppd.",
                lppd,
                decimals=2,
                by_hand="log(m1) + log(m2) + log(m3)",
                working=r"""
                    A count's predictive probability is its likelihood averaged over the draws. So
                    average each row first, then take logs and add:

                    $$\text{lppd} = \log << m1 >> + \log << m2 >> + \log << m3 >> << answer >>.$$
                    """,
                slips=[
                    Slip(mean_logs, "That averages the logs. Take the log of the average."),
                    Slip("log(64*m1*m2*m3)", "That adds each row without dividing by 4."),
                    Slip("log(m1*m2*m3)/3", "That averages over the counts, where lppd adds."),
                    Slip("log(m1*m2*m3)/log(10)", "That uses logs to base 10."),
                ],
            ),
            Number(
                r"""
                Find the penalty $p_{\text{WAIC}}$ in its variance form. With $S$ draws, give each
                variance the divisor $S - 1$.""",
                penalty,
                decimals=2,
                by_hand="v1 + v2 + v3",
                working=r"""
                    Here the logs come first. Find the variance of each row of log likelihoods:

                    << log_table >>

                    Their sum is $p_{\text{WAIC}} << answer >>$.""",
                slips=[
                    Slip("3*penalty/4", "That divides by 4 draws, not by 3."),
                    Slip("penalty/3", "That averages the three variances, where the penalty adds."),
                    Slip("sqrt(v1) + sqrt(v2) + sqrt(v3)", "That adds sds, not variances."),
                    Slip("3*penalty", "That adds the squared deviations without dividing by 3."),
                ],
            ),
            Number(
                "Find WAIC on the deviance scale, on which smaller is better.",
                found.value,
                decimals=1,
                by_hand="-2*(lppd - penalty)",
                working=r"""
                    The lppd flatters the model, since it scores the data that were fitted. Take
                    off the penalty, and multiply by $-2$:

                    $$\text{WAIC} = -2(<< lppd >> - << penalty >>) << answer >>.$$""",
                slips=[
                    Slip("-2*(lppd + penalty)", "That adds the penalty to lppd, as a reward."),
                    Slip("-2*lppd", "That leaves out the penalty."),
                    Slip("penalty - lppd", "That leaves out the factor 2."),
                    Slip("lppd - penalty", "That is on the log scale, not yet multiplied by $-2$."),
                ],
            ),
        ],
    )
