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
        Each replicate is simulated at a different posterior draw of the mean. So the replicates
        vary both because the mean varies and because Poisson counts are random.""",
    "A predictive $p$-value very near 1 can be a sign of poor fit.": """
        Nearly every replicate may then have a larger $T$ than the data do. The observed $T$ would
        be unusually small for this model.""",
    "The check uses the data twice: to fit the model, and to judge it.": """
        The replicates come from the posterior, which depends on the data. They are then compared
        with those same data.""",
    "Another test quantity could lead to a different conclusion about the same fit.": """
        Each test quantity examines one feature of the data. For example, a model may reproduce the
        largest count well, but predict too few zeros.""",
    "The check can be made without specifying any alternative model.": """
        It compares the data only with replicates from this one model.""",
}
FALSE = {
    "The $p$-value is the posterior probability that the Poisson model is true.": """
        It is a probability about replicated data, and is calculated on the assumption that the
        model is true.""",
    "If the model is right, a posterior predictive $p$-value is uniform on $(0, 1)$.": """
        The posterior has been fitted to the data, so the replicates tend to resemble them. The
        $p$-value therefore tends to lie nearer to 0.5 than a uniform variable does.""",
    "A predictive $p$-value near 0.5 would establish that the counts are Poisson.": """
        It would show only that the model reproduces this one feature of the data. Many other
        distributions could do the same.""",
    "Simulating many more replicates would make the $p$-value tend to 0.": """
        The $p$-value is fixed by the model and the data. More replicates only estimate it more
        precisely.""",
    "Each replicate is made by resampling the observed counts with replacement.": """
        That describes the bootstrap. A replicate consists of new Poisson counts, which are
        simulated at a posterior draw of the mean.""",
}


@question(level=1, alone="a")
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
        "If a $p$-value below 0.05 or above 0.95 indicates poor fit, this check finds poor fit.",
        not 1 <= 20 * p <= 19,
        """The observed $T$ is << observed >>, and << equal + above >> of the << size >> replicates
        have a $T$ at least as large. So the $p$-value is $<< p >>$.""",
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
            counts is simulated. The test quantity $T$ is << quantity >>. The table shows how many
            replicates give each value of $T$.

            << frequencies >>""",
        values=locals(),
        hint="Find the test quantity for the observed data, and compare it with the replicates.",
        parts=[
            Number(
                r"""
                Estimate the posterior predictive $p$-value,
                $P(T(y^{\text{rep}}) \ge T(y) \mid y)$.""",
                statistic.probability("t >= observed", observed=observed),
                by_hand="(equal + above)/size",
                working=r"""
                    The test quantity is << quantity >>, so for the observed data
                    $T(y) = << observed >>$. We estimate the $p$-value by the proportion of
                    replicates whose $T$ is at least this large. The table shows that << equal >>
                    replicates equal this value, and << above >> exceed it. So

                    $$p = \frac{<< equal >> + << above >>}{<< size >>} << answer >>.$$

                    A value near 0 or 1 means that the observed $T$ is unusual under the model, so
                    that the model fails to reproduce this feature of the data.""",
                slips=[
                    Slip(
                        "above/size",
                        r"""You left out the replicates that equal the observed value. The
                        inequality is $\ge$, so include them.""",
                    ),
                    Slip(
                        "1 - above/size",
                        """You counted the replicates at or below the observed value. Count those at
                        or above it.""",
                    ),
                    Slip(
                        "1 - (equal + above)/size",
                        """This is the proportion of replicates below the observed value. Subtract
                        it from 1.""",
                    ),
                    Slip(
                        "equal/size",
                        """You counted only the replicates that equal the observed value. Add those
                        that exceed it.""",
                    ),
                    Slip(
                        Fraction(sum(tally[observed - first - 1 :]), size),
                        """
                        You started counting one column too early. The observed $T$ is
                        << observed >>, so start at that column.""",
                    ),
                    Slip(
                        "(equal + above)/(size - equal - above)",
                        """
                        These are the odds. For a probability, divide by all << size >>
                        replicates.""",
                    ),
                    Slip(
                        "(equal/2 + above)/size",
                        r"""
                        You counted only half of the replicates that equal the observed value.
                        The inequality is $\ge$, so count all of them.""",
                    ),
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
