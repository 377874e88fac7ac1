"""A posterior predictive p-value from replicated data sets."""

from fractions import Fraction

from bayesdrill.questions import (
    Draw,
    Model,
    Multi,
    Number,
    Question,
    Slip,
    Statement,
    question,
    table,
)

FITTED = "lambda ~ Gamma(1, rate=0.2); y ~ Poisson(lambda)"
COLUMNS = 7
TALLY = Model(f"t ~ Discrete({', '.join(f't{i}: share{i}' for i in range(COLUMNS))})")
SETTINGS = [
    ("aphids", "on", "wheat tillers"),
    ("weed seedlings", "in", "quadrats"),
    ("moths", "in", "pheromone traps"),
    ("ticks", "on", "calves"),
]
TRUE = {
    "The replicates allow for uncertainty about the Poisson mean as well as for sampling.": """
        Each replicate is simulated at a different posterior draw of the mean.""",
    "A predictive $p$-value very near 1 can signal misfit.": """
        Nearly every replicate may then exceed the data, so that $T(y)$ is unusually small.""",
    "The check uses the data twice: to fit the model, and to judge it.": """
        The replicates come from the posterior, which has already been drawn towards the data.""",
    "Another test quantity could lead to a different verdict on the same fit.": """
        A model may reproduce one feature of the data and miss another.""",
    "The check can be made without naming any rival model.": """
        It compares the data only with what this one model predicts.""",
}
FALSE = {
    "The $p$-value is the posterior probability that the Poisson model is true.": """
        It is a probability about replicated data, worked out on the assumption that it is true.""",
    "If the model is right, a posterior predictive $p$-value is uniform on $(0, 1)$.": """
        It is not calibrated. The fit follows the data, so it tends to lie nearer to 0.5.""",
    "A predictive $p$-value near 0.5 would establish that the counts are Poisson.": """
        It would show only that the model reproduces this one feature.""",
    "Simulating many more replicates would drive the $p$-value towards 0.": """
        More replicates only estimate the same probability more precisely.""",
    "Each replicate is made by resampling the observed counts with replacement.": """
        That is the bootstrap. A replicate is simulated from the model, at a posterior draw.""",
}


@question(level=1)
def predictive_p_value(draw: Draw) -> Question:
    from bayesdrill import mcmc

    things, within, units = draw.choice(SETTINGS)
    n, size, low = draw.integer(10, 14), draw.choice([200, 250, 400]), draw.integer(0, 2)
    counts = [low + draw.integer(0, 5) + draw.integer(0, 4) for _ in range(n)]
    counts[draw.integer(0, n - 1)] += draw.integer(0, 7)
    is_range, seed = draw.choice([True, False]), draw.integer(1, 10**6)
    quantity = "the largest count" + " minus the smallest" * is_range
    observed = max(counts) - is_range * min(counts)
    data = mcmc.DataTable.of({"y": counts})
    fit = mcmc.sample(FITTED, data, seed=seed, sampler="gibbs", chains=1, draws=size, warmup=10)
    rows = fit.replicate("y", seed + 1)[1]
    replicated = rows.max(1) - is_range * rows.min(1)
    centred = round(float(replicated.mean())) - COLUMNS // 2
    first = min(max(centred, observed + 2 - COLUMNS), observed - 1)
    values = range(first, first + COLUMNS)
    tally = [int((replicated.clip(first, values[-1]) == t).sum()) for t in values]
    draw.require(min(tally) > 0)
    equal, above = tally[observed - first], sum(tally[observed - first + 1 :])
    p = Fraction(equal + above, size)
    verdict = Statement(
        "If a $p$-value below 0.05 or above 0.95 is taken as misfit, this check finds misfit.",
        not 1 <= 20 * p <= 19,
        "Here $p = << p >>$.",
    )
    shares = {f"share{i}": Fraction(count, size) for i, count in enumerate(tally)}
    statistic = TALLY.posterior(**shares, **{f"t{i}": t for i, t in enumerate(values)})
    frequencies = table(
        [r"$T(y^{\text{rep}})$", rf"$\le {first}$", *values[1:-1], rf"$\ge {values[-1]}$"],
        ["Replicates", *tally],
    )
    return Question(
        stem=r"""
            The numbers of << things >> << within >> << n >> << units >> are

            $$y = (<< counts >>).$$

            They are modelled as independent Poisson counts with a common mean. At each of
            << size >> posterior draws of that mean, a replicate $y^{\text{rep}}$ of all << n >>
            counts is simulated. The test quantity $T$ is << quantity >>.

            << frequencies >>""",
        values=locals(),
        hint="Work out the test quantity for the real data, and place it among the replicates.",
        parts=[
            Number(
                r"""
                Estimate the posterior predictive $p$-value,
                $P(T(y^{\text{rep}}) \ge T(y) \mid y)$.""",
                statistic.probability("t >= observed", observed=observed),
                by_hand="(equal + above)/size",
                working=r"""
                    For the real data, $T(y) = << observed >>$. Of the replicates, << equal >> equal
                    this and << above >> exceed it. Ties count, so

                    $$p = \frac{<< equal >> + << above >>}{<< size >>} << answer >>.$$

                    Only a value near 0 or 1 would say that the model fails to reproduce $T$.""",
                slips=[
                    Slip("above/size", "That leaves out the replicates that tie with the data."),
                    Slip("1 - above/size", "That is the lower tail, with the ties."),
                    Slip("1 - (equal + above)/size", "That is the share below the observed value."),
                    Slip("equal/size", "That counts only the ties, and not the tail beyond them."),
                ],
            ),
            Multi(
                "Which of these statements about the check are true?",
                [verdict],
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
