"""Monte Carlo error, and how long to run a chain for a target."""

from bayesdrill.questions import Count, Draw, Number, Question, Slip, question
from bayesdrill.solver.results import draws_needed, monte_carlo_error

# Each makes (1 + rho)/(1 - rho) a short decimal, so that no rounding can move the exact count.
LAG_ONE = [0.2, 0.5, 0.6, 0.75, 0.8, 0.84, 0.9, 0.92, 0.95]
SETTINGS = [
    "The effect of irrigation on yield, in quintals per hectare,",
    "The effect of a feed supplement on daily milk yield, in litres,",
    "The effect of mulching on soil temperature, in degrees Celsius,",
    "The effect of a growth regulator on plant height, in centimetres,",
]


@question(level=2)
def run_length(draw: Draw) -> Question:
    effect, pilot = draw.choice(SETTINGS), draw.integer(400, 2000, 100)
    rho, target = draw.choice(LAG_ONE), draw.decimal(0.01, 0.03, 0.01)
    sd = target * draw.integer(20, 90, 2)
    inflation = (1 + rho) / (1 - rho)
    independent = (sd / target) ** 2
    draw.require(independent * inflation > 2 * pilot)
    return Question(
        stem=r"""
            << effect >> has posterior standard deviation $<< sd >>$. Its posterior mean is
            estimated by the average of a Markov chain's draws after warm-up. Their autocorrelation
            at lag $k$ is $<< rho >>^k$. In the effective sample size, sum over all lags
            $k \ge 1$.""",
        values=locals(),
        hint="Sum a geometric series to find the effective sample size.",
        working=r"""
            The autocorrelations form a geometric series, so one independent draw is worth

            $$1 + 2 \sum_{k=1}^{\infty} \rho^k = \frac{1 + \rho}{1 - \rho}
            = << (1 + rho)/(1 - rho) >>$$

            of the chain's.""",
        parts=[
            Number(
                "Find the Monte Carlo standard error of the average of << pilot >> draws.",
                monte_carlo_error(sd, pilot, lag_one=rho),
                decimals=4,
                by_hand="sd*sqrt((1 + rho)/(1 - rho)/pilot)",
                working=r"""
                    The effective sample size is $<< pilot >>/<< (1 + rho)/(1 - rho) >>
                    <<= pilot*(1 - rho)/(1 + rho) >>$, and
                    $\mathrm{MCSE} = << sd >>/\sqrt{\mathrm{ESS}} << answer >>$. This is the error
                    of the simulation. A longer run shrinks it, but not the posterior sd.""",
                slips=[
                    Slip("sd/sqrt(pilot)", "That treats the draws as independent."),
                    Slip("sd*inflation/pilot", "That divides by the ESS, not by its square root."),
                    Slip("sd/sqrt(pilot*(1 - rho))", "That drops the factor 2 from the ESS."),
                    Slip("sd*inflation/sqrt(pilot)", "That inflates the sd, not the variance."),
                ],
            ),
            Count(
                """
                Find the least number of draws, in all, for which the Monte Carlo standard error is
                at most $<< target >>$. Use no rounded value in your working.""",
                draws_needed(sd, target, lag_one=rho),
                by_hand="(sd/target)^2*(1 + rho)/(1 - rho)",
                working=r"""
                    The effective sample size must reach
                    $(<< sd >>/<< target >>)^2 = << independent >>$, so
                    $N = << independent >> \times << (1 + rho)/(1 - rho) >> << answer >>$. Halving
                    the error would take four times as many.""",
                slips=[
                    Slip(independent, "That would do only if the draws were independent."),
                    Slip("independent/(1 - rho)", "That drops the factor 2 from the ESS."),
                    Slip("independent*(1 + 2*rho)", "That uses the first lag only."),
                    Slip("independent*(inflation + 2)", "That counts lag 0 in the sum as well."),
                    Slip("1.96^2*independent*inflation", "That reads the target as a 95% margin."),
                ],
            ),
        ],
    )
