"""Approximate Bayesian computation with a tolerance."""

from fractions import Fraction
from statistics import mean

from bayesdrill.questions import Draw, Model, Multi, Number, Question, Slip, cells, question, table
from bayesdrill.solver.results import abc_mean

MODEL = Model("p ~ Uniform(0, 1); x ~ Binomial(n, p)")
SIMULATION = "p ~ Uniform(0, 1); x ~ Binomial({n}, p)"
SETTINGS = [("seeds", "germinate"), ("cuttings", "take root"), ("leaves", "show rust")]
TRUE = {
    "With a tolerance of 0, the kept values here would be draws from the exact posterior.": """
        Keeping just the simulations that match the count is conditioning on it.""",
    "The method can be run without evaluating the likelihood.": """
        It needs only a way to simulate data for a given parameter.""",
    "With a tolerance of << n >>, the kept values here would be draws from the prior.": """
        Every simulation would be kept, so the data would play no part.""",
    "The kept values are independent of one another.": """
        Each comes from a fresh prior draw. There is no chain.""",
    "The method can be used for a model whose data are continuous.": """
        An exact match then has probability 0, which is why a tolerance is allowed.""",
}
FALSE = {
    "More simulations at the same tolerance would remove the error that the tolerance causes.": """
        They reduce Monte Carlo error only. The draws still condition on a window of counts.""",
    "Narrowing the tolerance raises the share of simulations that are kept.": """
        A narrower window holds fewer simulations. That is the price of accuracy.""",
    "Whatever summary of the data is chosen, an exact match to it gives the exact posterior.": """
        It gives the posterior given that summary, which can differ unless it is sufficient.""",
    "After a rejection, the last kept value should be recorded again.": """
        That is the rule of Metropolis. Here a rejected value is simply dropped.""",
    "The first kept values should be discarded as warm-up.": """
        Every kept value has the same distribution, so there is nothing to warm up.""",
}


def is_telling(observed: int, counts: list[int], tolerance: int) -> bool:
    """Three or more are kept, with one on the very edge of the window and one inside it."""
    gaps = sorted(abs(count - observed) for count in counts)
    return gaps[2] <= tolerance and tolerance in gaps and gaps[0] < tolerance


@question(level=2)
def abc_tolerance(draw: Draw) -> Question:
    from bayesdrill import mcmc

    units, outcome = draw.choice(SETTINGS)
    n, tolerance = draw.integer(14, 30), draw.integer(2, 4)
    seed = draw.integer(1, 10**6)
    run = mcmc.sample(
        SIMULATION.format(n=n), seed=seed, sampler="gibbs", chains=1, draws=10, warmup=0
    )
    values = [Fraction(f"{value:.2f}") for value in run.draws["p"][0]]
    counts = [int(count) for count in run.draws["x"][0]]
    suitable = [x for x in range(tolerance, n - tolerance + 1) if is_telling(x, counts, tolerance)]
    draw.require(bool(suitable) and min(values) > 0 and max(values) < 1)
    x = draw.choice(suitable)
    pairs = list(zip(values, counts, strict=True))
    kept = [value for value, count in pairs if abs(count - x) <= tolerance]
    inside = [value for value, count in pairs if abs(count - x) < tolerance]
    total, number = sum(kept), len(kept)
    shown = table(["Simulation", *range(1, 11)], ["$p$", *cells(values, 2)], ["Count", *counts])
    return Question(
        stem="""
            Of << n >> << units >>, << x >> << outcome >>. The count is binomial, and the prior for
            its probability $p$ is uniform on $(0, 1)$. In approximate Bayesian computation, $p$ is
            drawn from the prior and a count is simulated from it. That $p$ is kept if its count
            differs from the observed one by at most << tolerance >>. The first simulations are:

            << shown >>""",
        values=locals(),
        hint="Judge each simulation by its count. For the long run, use the prior predictive.",
        working="The counts that pass are those from << x - tolerance >> to << x + tolerance >>.",
        parts=[
            Number(
                "Find the estimate of the posterior mean of $p$ that these simulations give.",
                abc_mean(values, counts, observed=x, tolerance=tolerance),
                by_hand="total/number",
                working="""
                    The values kept are $<< kept >>$. They stand in for posterior draws, so average
                    them: $<< total >>/<< number >> << answer >>$.""",
                slips=[
                    Slip(mean(values), "That averages every draw, so it estimates the prior mean."),
                    Slip(mean(inside), "That drops a count at the edge. *At most* includes it."),
                    Slip("total/10", "That divides by all the simulations, not by those kept."),
                    Slip("(x + 1)/(n + 2)", "That is the exact posterior mean, not this estimate."),
                ],
            ),
            Number(
                "Find the share of simulations that would be kept in a very long run.",
                MODEL.posterior(n=n).probability("a <= x <= b", a=x - tolerance, b=x + tolerance),
                by_hand="(2*tolerance + 1)/(n + 1)",
                working=r"""
                    Under a uniform prior, $\int_0^1 \binom{n}{k} p^k (1 - p)^{n - k} \, dp
                    = 1/(n + 1)$ for each count $k$ from 0 to $n$. The window holds
                    << 2*tolerance + 1 >> counts, so the share is
                    $<< 2*tolerance + 1 >>/<< n + 1 >> << answer >>$.""",
                slips=[
                    Slip("(2*tolerance + 1)/n", "The count can be 0, so it has $n + 1$ values."),
                    Slip("2*tolerance/(n + 1)", "That leaves out the exact match."),
                    Slip("(tolerance + 1)/(n + 1)", "That allows an error on one side only."),
                    Slip("number/10", "That is the share in this short run."),
                ],
            ),
            Multi("Which of these statements about the method are true?", true=TRUE, false=FALSE),
        ],
    )
