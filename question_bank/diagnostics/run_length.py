"""How long to run a chain for a target Monte Carlo error."""

from bayesdrill.questions import Count, Draw, Question, Slip, question
from bayesdrill.solver.results import draws_needed

# Each makes (1 + rho)/(1 - rho) a short decimal, so that no rounding can move the exact count.
LAG_ONE = [0.2, 0.5, 0.6, 0.75, 0.8, 0.84, 0.9, 0.92, 0.95]


@question(level=2)
def run_length(draw: Draw) -> Question:
    effect = draw.choice(["irrigation", "mulching", "seed treatment", "early sowing"])
    rho, target = draw.choice(LAG_ONE), draw.decimal(0.01, 0.05, 0.01)
    sd = target * draw.integer(12, 90, 2)
    independent = draws_needed(sd, target)
    return Question(
        stem="""
            The effect of << effect >> on yield has posterior standard deviation $<< sd >>$. Its
            posterior mean is to be estimated by an average of draws, with a Monte Carlo standard
            error of at most $<< target >>$.""",
        values=locals(),
        parts=[
            Count(
                "Find the least number of *independent* draws that would do.",
                independent,
                by_hand="(sd/target)^2",
                working=r"""
                    An average of $N$ independent draws has standard error $<< sd >>/\sqrt{N}$, so
                    $N = (<< sd >>/<< target >>)^2 << answer >>$. Halving the error would take four
                    times as many.""",
                slips=[
                    Slip("sd/target", "That takes the error to fall as $1/N$."),
                    Slip("sd/target^2", "That reads the sd as a variance."),
                    Slip("(1.96*sd/target)^2", "That treats the target as a 95% margin of error."),
                    Slip("(sd^2/target)^2", "That puts the variance where the sd belongs."),
                ],
            ),
            Count(
                r"""
                Instead, the draws come from a Markov chain whose autocorrelation at lag $k$ is
                $<< rho >>^k$. Summing over all lags $k = 1, 2, \dots$ in the effective sample
                size, find the least number of draws needed after warm-up.""",
                draws_needed(sd, target, lag_one=rho),
                by_hand="independent*(1 + rho)/(1 - rho)",
                working=r"""
                    The effective sample size must reach $<< independent >>$. The autocorrelations
                    form a geometric series, so one independent draw is worth

                    $$1 + 2 \sum_{k=1}^{\infty} \rho^k = \frac{1 + \rho}{1 - \rho}
                    = << (1 + rho)/(1 - rho) >>$$

                    of the chain's, and
                    $N = << independent >> \times << (1 + rho)/(1 - rho) >> << answer >>$.""",
                slips=[
                    Slip("independent/(1 - rho)", "That drops the factor 2 from the ESS."),
                    Slip("independent*(1 + 2*rho)", "That uses the first lag only."),
                    Slip(
                        "independent*(3 - rho)/(1 - rho)", "That counts lag 0 in the sum as well."
                    ),
                    Slip("independent*2*rho/(1 - rho)", "That drops the 1 from the ESS."),
                ],
            ),
        ],
    )
