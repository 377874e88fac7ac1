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
        The pairs of $p$ and a count come from their joint distribution. Keeping only those that
        match the observed count gives the distribution of $p$ given that count.""",
    "The method can be run without evaluating the likelihood.": """
        It only simulates data and compares them with the observed data. No probability of the data
        is ever calculated.""",
    "With a tolerance of << n >>, the kept values here would be draws from the prior.": """
        No two counts can differ by more than << n >>. So every draw from the prior would be kept,
        whatever the data.""",
    "The kept values are independent of one another.": """
        Each comes from a new draw from the prior and its own simulated count. Unlike a state of a
        Markov chain, it does not depend on the value before it.""",
    "The method can be used for a model whose data are continuous.": """
        An exact match then has probability 0, but a positive tolerance still lets some simulations
        be kept.""",
}
FALSE = {
    "More simulations at the same tolerance would remove the error that the tolerance causes.": """
        More simulations reduce only the random error. The kept values still come from the posterior
        given a range of counts, instead of the observed count.""",
    "Reducing the tolerance raises the proportion of simulations that are kept.": """
        A simulation that passes a smaller tolerance also passes a larger one. So a smaller
        tolerance keeps fewer simulations, which is the cost of its greater accuracy.""",
    "Whatever summary of the data is chosen, an exact match to it gives the exact posterior.": """
        An exact match gives the posterior given that summary. This can differ from the posterior
        given all the data, unless the summary is a sufficient statistic.""",
    "After a rejection, the last kept value should be recorded again.": """
        That is the rule in the Metropolis algorithm. Here a rejected value is simply discarded, and
        nothing is recorded.""",
    "The first kept values should be discarded as warm-up.": """
        A warm-up lets a Markov chain forget its start. Here there is no chain, and the first kept
        value has the same distribution as all the others.""",
}


def is_telling(observed: int, counts: list[int], tolerance: int) -> bool:
    """Three or more are kept, with one on the very edge of the window and one inside it."""
    gaps = sorted(abs(count - observed) for count in counts)
    return gaps[2] <= tolerance and tolerance in gaps and gaps[0] < tolerance


@question(level=2, alone="a")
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
            drawn from the prior, and a count is simulated with that $p$. The value of $p$ is kept
            if its count differs from the observed count by at most << tolerance >>, which is called
            the tolerance. The first ten simulations are:

            << shown >>""",
        values=locals(),
        hint="""
            Keep or discard each simulation according to its count. For the long run, find the prior
            predictive distribution of the count.""",
        parts=[
            Number(
                "Find the estimate of the posterior mean of $p$ that these simulations give.",
                abc_mean(values, counts, observed=x, tolerance=tolerance),
                by_hand="total/number",
                working="""
                    A simulation is kept if its count is within << tolerance >> of << x >>, that is,
                    from << x - tolerance >> to << x + tolerance >> inclusive. This holds for
                    << number >> simulations, whose values of $p$ are $<< kept >>$. These values are
                    approximate draws from the posterior, so their average estimates the posterior
                    mean: $<< total >>/<< number >> << answer >>$.""",
                slips=[
                    Slip(
                        mean(values),
                        """You averaged all ten values, which estimates the prior mean. Average only
                        those that are kept.""",
                    ),
                    Slip(
                        mean(inside),
                        """You discarded a count that differs by exactly << tolerance >>. The rule
                        says *at most*, so keep it.""",
                    ),
                    Slip(
                        "total/10",
                        "You divided by all ten simulations. Divide by the number that are kept.",
                    ),
                    Slip(
                        "(x + 1)/(n + 2)",
                        """This is the exact posterior mean. For the estimate from the simulations,
                        average the kept values of $p$.""",
                    ),
                    Slip(
                        "total/(number - 1)",
                        """
                        You divided by one less than the number kept, as for a sample variance.
                        For a mean, divide by << number >>.""",
                    ),
                ],
            ),
            Number(
                "Find the proportion of simulations that would be kept in a very long run.",
                MODEL.posterior(n=n).probability("a <= x <= b", a=x - tolerance, b=x + tolerance),
                by_hand="(2*tolerance + 1)/(n + 1)",
                working=r"""
                    A simulated count follows the prior predictive distribution, which is the
                    binomial distribution averaged over the uniform prior. By the beta integral,
                    the count $k$ out of $n$ has probability

                    $$\int_0^1 \binom{n}{k} p^k (1 - p)^{n - k} \, dp
                    = \binom{n}{k} \frac{k! \, (n - k)!}{(n + 1)!} = \frac{1}{n + 1}.$$

                    So the counts from 0 to << n >> are equally likely. The << 2*tolerance + 1 >>
                    counts from << x - tolerance >> to << x + tolerance >> are kept, so the
                    proportion is $<< 2*tolerance + 1 >>/<< n + 1 >> << answer >>$.""",
                slips=[
                    Slip(
                        "(2*tolerance + 1)/n",
                        "You divided by $n$. The count can also be 0, so divide by $n + 1$.",
                    ),
                    Slip(
                        "2*tolerance/(n + 1)",
                        "You left out the exact match. Include the observed count itself.",
                    ),
                    Slip(
                        "(tolerance + 1)/(n + 1)",
                        "You allowed a difference on one side only. Include both sides.",
                    ),
                    Slip(
                        "number/10",
                        """This is the proportion in these ten simulations. For the long run, use
                        the prior predictive distribution of the count.""",
                    ),
                ],
            ),
            Multi("Which of these statements about the method are true?", true=TRUE, false=FALSE),
        ],
    )
