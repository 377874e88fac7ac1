"""Effective sample size and Monte Carlo error from autocorrelations."""

from bayesdrill.questions import Draw, Number, Question, Slip, question, table
from bayesdrill.solver.results import effective_sample_size, monte_carlo_error


@question(level=1)
def effective_size(draw: Draw) -> Question:
    quantity = draw.choice(["a variety's yield advantage", "a nitrogen response", "a block effect"])
    draws, sd = draw.integer(2000, 12000, 500), draw.decimal(0.4, 3, 0.1)
    decay = draw.decimal(0.35, 0.66, 0.01)
    lags = [round(decay**lag, 2) for lag in range(1, draw.integer(4, 5) + 1)]
    total, first = sum(lags), lags[0]
    size = effective_sample_size(draws, autocorrelations=lags)
    shown = table(["Lag", *range(1, len(lags) + 1)], ["Autocorrelation", *lags])
    return Question(
        stem="""
            After warm-up, a Markov chain gives << draws >> draws of << quantity >>, whose
            posterior standard deviation is $<< sd >>$. The draws have these autocorrelations.

            << shown >>

            Take the autocorrelation to be zero at every later lag.""",
        values=locals(),
        parts=[
            Number(
                "Find the effective sample size for estimating the posterior mean.",
                size,
                decimals=0,
                by_hand="draws/(1 + 2*total)",
                working=r"""
                    Each draw is correlated with its neighbours on both sides, hence the 2. The
                    autocorrelations sum to $<< total >>$, so

                    $$\mathrm{ESS} = \frac{N}{1 + 2 \sum_k \rho_k}
                    = \frac{<< draws >>}{<< 1 + 2*total >>} << answer >>.$$""",
                slips=[
                    Slip("draws/(1 + total)", "That drops the factor 2."),
                    Slip("draws/(1 + 2*first)", "That uses the first lag only."),
                    Slip("draws/(2*total)", "That drops the 1, each draw's own variance."),
                    Slip("draws/(3 + 2*total)", "That counts lag 0 inside the sum as well."),
                ],
            ),
            Number(
                "Find the Monte Carlo standard error of the mean of the draws.",
                monte_carlo_error(sd, draws, autocorrelations=lags),
                decimals=4,
                by_hand="sd/sqrt(size)",
                working=r"""
                    The chain is worth ESS independent draws, so
                    $\mathrm{MCSE} = << sd >>/\sqrt{<< size | 1 >>} << answer >>$. This is the
                    error of the simulation. A longer run shrinks it, but not the posterior sd.""",
                slips=[
                    Slip("sd/sqrt(draws)", "That treats the draws as independent."),
                    Slip("sd/size", "That divides by the ESS, not by its square root."),
                    Slip("sd*sqrt((1 + total)/draws)", "That drops the factor 2 from the ESS."),
                    Slip("sd*(1 + 2*total)/sqrt(draws)", "That inflates the sd, not the variance."),
                ],
            ),
        ],
    )
