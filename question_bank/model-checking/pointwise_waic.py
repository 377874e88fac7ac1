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
    ("A binomial", BINOMIAL, "the numbers of grafts that succeed in three batches"),
]


@question(level=2, alone="ab")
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
            << family >> model is fitted to << data >>, and is assessed by the widely applicable
            information criterion (WAIC). The table gives the likelihood $p(y_i \mid \theta)$ of
            each count at four posterior draws of $\theta$. A real analysis would use thousands of
            draws, but take these four to represent the posterior. Use natural logarithms.

            << likelihoods >>""",
        values=locals(),
        hint="""
            Work along each row, and then add the results for the rows. Take care over whether the
            logarithm comes first or last.""",
        parts=[
            Number(
                "Find the log pointwise predictive density (lppd).",
                lppd,
                decimals=2,
                by_hand="log(m1) + log(m2) + log(m3)",
                working=r"""
                    The posterior predictive probability of a count is its likelihood averaged over
                    the posterior. We estimate it by the average of that count's row. The lppd is
                    the sum of the logarithms of these probabilities. So average each row first,
                    then take logarithms, and add:

                    $$\text{lppd} = \ln << m1 >> + \ln << m2 >> + \ln << m3 >> << answer >>.$$
                    """,
                slips=[
                    Slip(
                        mean_logs,
                        """You averaged the logarithms in each row. Average the likelihoods first,
                        and then take the logarithm.""",
                    ),
                    Slip(
                        "log(64*m1*m2*m3)",
                        "You used the sum of each row. Divide it by 4 to get the average.",
                    ),
                    Slip(
                        "log(m1*m2*m3)/3",
                        "You averaged over the three counts. Add their three logarithms instead.",
                    ),
                    Slip(
                        "log(m1*m2*m3)/log(10)",
                        "You used logarithms to base 10. Use natural logarithms.",
                    ),
                    Slip(
                        "log(m1*m2*m3) - v1 - v2 - v3",
                        """
                        You subtracted the penalty of WAIC. The lppd has no penalty, so only add
                        the logarithms of the row averages.""",
                    ),
                ],
            ),
            Number(
                r"""
                Find the penalty $p_{\text{WAIC}}$ in its variance form. With $S$ draws, use the
                divisor $S - 1$ in each variance.""",
                penalty,
                decimals=2,
                by_hand="v1 + v2 + v3",
                working=r"""
                    The penalty is the sum, over the counts, of the posterior variance of
                    $\ln p(y_i \mid \theta)$. So take the logarithm of every entry first. Then find
                    the sample variance of each row, with the divisor $4 - 1 = 3$.

                    << log_table >>

                    The three variances sum to $p_{\text{WAIC}} << answer >>$. This estimates the
                    effective number of parameters.""",
                slips=[
                    Slip("3*penalty/4", "You used the divisor 4 in each variance. Use 3."),
                    Slip("penalty/3", "You averaged the three variances. Add them instead."),
                    Slip(
                        "sqrt(v1) + sqrt(v2) + sqrt(v3)",
                        "You added the standard deviations. Add the variances.",
                    ),
                    Slip(
                        "3*penalty",
                        """You added the sums of squared deviations. Divide each by 3 to get a
                        variance.""",
                    ),
                    Slip(
                        "2*penalty",
                        """
                        You doubled the penalty, as WAIC does on the deviance scale. The penalty
                        itself is the sum of the three variances.""",
                    ),
                ],
            ),
            Number(
                "Find WAIC on the deviance scale, on which smaller is better.",
                found.value,
                decimals=1,
                by_hand="-2*(lppd - penalty)",
                working=r"""
                    The log pointwise predictive density (lppd) is the sum of the logarithms of the
                    row averages, which is $<< lppd >>$. It overstates how well the model predicts,
                    because it scores the same data that were used in the fit. To correct this, we
                    subtract the penalty $p_{\text{WAIC}} <<= penalty >>$, which is the sum of the
                    variances of each row's logarithms. Multiplying by $-2$ puts the result on the
                    deviance scale:

                    $$\text{WAIC} = -2(<< lppd >> - << penalty >>) << answer >>.$$""",
                slips=[
                    Slip(
                        "-2*(lppd + penalty)",
                        "You added the penalty to the lppd. Subtract it, and multiply by $-2$.",
                    ),
                    Slip(
                        "-2*lppd",
                        "You left out the penalty. Subtract it from the lppd before multiplying.",
                    ),
                    Slip("penalty - lppd", "You multiplied by $-1$. Multiply by $-2$."),
                    Slip(
                        "lppd - penalty",
                        "This is on the log scale. For the deviance scale, multiply it by $-2$.",
                    ),
                ],
            ),
        ],
    )
