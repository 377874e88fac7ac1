"""How long to run a chain for a target Monte Carlo error."""

from bayesdrill.questions import Count, Draw, Number, Question, Slip, question
from bayesdrill.solver import draws_needed, monte_carlo_error

# Each makes (1 + rho)/(1 - rho) a short decimal, so that no rounding can move the exact count.
LAG_ONE = [0.2, 0.5, 0.6, 0.75, 0.8, 0.84, 0.9, 0.92, 0.95]


@question(level=2)
def run_length(draw: Draw) -> Question:
    rho, pilot = draw.choice(LAG_ONE), draw.integer(400, 1500, 100)
    target, ratio = draw.decimal(0.01, 0.05, 0.01), draw.integer(20, 90, 2)
    sd = ratio * target
    error = monte_carlo_error(sd, pilot, lag_one=rho)
    draw.require(error.value > 1.3 * target)
    return Question(
        stem=r"""
            A sampler's draws of a treatment effect have posterior standard deviation $<< sd >>$,
            and their autocorrelation at lag $k$ is $<< rho >>^k$. A pilot run keeps << pilot >>
            draws after warm-up. Use the effective sample size for a long chain.""",
        values=locals(),
        working=r"""
            The autocorrelations form a geometric series with $\rho = << rho >>$, so

            $$1 + 2 \sum_{k=1}^{\infty} \rho^k = \frac{1 + \rho}{1 - \rho}
            = << (1 + rho)/(1 - rho) >>.$$

            That many draws are worth one independent draw.""",
        parts=[
            Number(
                "Find the Monte Carlo standard error of the pilot run's mean.",
                error,
                by_hand="sd*sqrt((1 + rho)/(1 - rho)/pilot)",
                working=r"""
                    $\mathrm{ESS} = << pilot >>/<< (1 + rho)/(1 - rho) >>
                    <<= pilot*(1 - rho)/(1 + rho) | 1 >>$, so
                    $\mathrm{MCSE} = << sd >>/\sqrt{\mathrm{ESS}} << answer >>$.""",
                slips=[
                    Slip("sd/sqrt(pilot)", "That treats the draws as independent."),
                    Slip("sd/sqrt(pilot*(1 - rho))", "That drops the factor 2 from the ESS."),
                    Slip("sd*sqrt((1 + 2*rho)/pilot)", "That uses the first lag only."),
                    Slip(
                        "sd*(1 + rho)/(1 - rho)/sqrt(pilot)",
                        "That inflates the sd, not the variance.",
                    ),
                ],
            ),
            Count(
                """
                Find the least total number of kept draws for which that standard error is at most
                $<< target >>$.""",
                draws_needed(sd, target, lag_one=rho),
                by_hand="(sd/target)^2*(1 + rho)/(1 - rho)",
                working=r"""
                    We need $\mathrm{ESS} \ge (<< sd >>/<< target >>)^2 = << ratio^2 >>$, and so
                    $N = << ratio^2 >> \times << (1 + rho)/(1 - rho) >> << answer >>$. Halving the
                    error would take four times as many.""",
                slips=[
                    Slip("ratio^2", "That is the ESS needed, not the number of draws."),
                    Slip("ratio^2/(1 - rho)", "That drops the factor 2 from the ESS."),
                    Slip("pilot*error/target", "That takes the error to fall as $1/N$."),
                    Slip("ratio^2*(1 + 2*rho)", "That uses the first lag only."),
                ],
            ),
        ],
    )
