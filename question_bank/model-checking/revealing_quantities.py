"""Choosing a test quantity that can expose a model's fault."""

from bayesdrill.questions import Choice, Draw, Model, Number, Question, Slip, question

MODEL = Model("lambda ~ Gamma(a, rate=b); y ~ Poisson(n*lambda)")
SETTINGS = [
    ("stem borers", "plant", "plants", "along one row of maize"),
    ("nematode cysts", "core", "soil cores", "along a transect"),
    ("fruit flies", "trap", "traps", "along an orchard's edge"),
]
ZEROS, SPREAD = "The proportion of counts equal to zero", "The ratio of the variance to the mean"
ORDER = "The lag-one correlation of the counts"
FITTED = "The model fits its mean to the total, so replicates roughly match this despite the fault."
BLIND = [Slip("The arithmetic mean of all the counts", FITTED)]
ORDERLESS = "That stays the same when the counts are shuffled, so it cannot see their order."
ORDERED = [
    Slip(ORDER, "That looks at the order of the counts, and this fault has no pattern in space."),
    Slip("The slope of the counts on position", "That looks for a trend, and none is suspected."),
]
# The worry, the quantity that exposes it and why, and those that do not.
WORRIES = [
    (
        """some << units >>, scattered at random, could never hold any << things >>, while the rest
        follow the model""",
        ZEROS,
        "Such << units >> add zeros beyond the Poisson share, so count the zeros.",
        BLIND + ORDERED,
    ),
    (
        """each << unit >> has its own expected count, and that these differ widely, with no pattern
        in space""",
        SPREAD,
        "A Poisson variance equals the mean. Unequal expected counts push the ratio above 1.",
        BLIND + ORDERED,
    ),
    (
        """each count on its own is Poisson with the common mean, but that neighbouring << units >>
        tend to be alike""",
        ORDER,
        "The fault lies in the order of the counts, so the quantity must compare neighbours.",
        [*BLIND, Slip(ZEROS, ORDERLESS), Slip(SPREAD, ORDERLESS)],
    ),
]
# For each worry: another quantity, and what a large and a small value of it mean.
READINGS = [
    (
        "the number of counts that are at least 1",
        "The data hold fewer zeros than the model predicts.",
        "The data hold more zeros than the model predicts.",
    ),
    (
        "the largest count minus the smallest",
        "The counts are more spread out than the model predicts.",
        "The counts are less spread out than the model predicts.",
    ),
    (
        "the number of times that the sequence crosses its own mean",
        "Neighbours are less alike than the model predicts.",
        "Neighbours are more alike than the model predicts.",
    ),
]


@question(level=2)
def revealing_quantities(draw: Draw) -> Question:
    things, unit, units, where = draw.choice(SETTINGS)
    n, a, b = draw.integer(20, 50), draw.integer(2, 4), draw.integer(1, 3)
    y = draw.integer(n * 2 // 3, 2 * n)
    feared, checked = draw.sample(range(len(WORRIES)), 2)
    worry, best, reason, blind = WORRIES[feared]
    quantity, large, small = READINGS[checked]
    tail, is_large = draw.decimal(0.002, 0.015, 0.001), draw.choice([True, False])
    p, share, side = (tail, "few", "large") if is_large else (1 - tail, "nearly all", "small")
    tie = "" if is_large else "Suppose too that few replicates tie with the data."
    shape, rate = a + y, b + n
    mean = MODEL.posterior(a=a, b=b, n=n, y=y)
    return Question(
        stem=r"""
            Counts of << things >> are taken from << n >> << units >>, in order << where >>. They
            total << y >>. The model says that they are independent and Poisson with a common mean
            $\lambda$, whose prior is $<< mean.prior >>$. It is to be checked against replicates of
            the whole data set, drawn from the posterior predictive distribution.""",
        values=locals(),
        hint="""
            A useful quantity responds to the suspected fault, and is not one that fitting has
            already matched. For a prediction, average over the posterior.""",
        parts=[
            Choice(
                f"It is feared that {worry}. Which test quantity is best placed to expose this?",
                best,
                working=reason,
                slips=blind,
            ),
            Number(
                "Find the expected number of zeros in one replicated data set.",
                mean.expectation("n*exp(-lambda)", n=n),
                by_hand="n*(rate/(rate + 1))^shape",
                decimals=2,
                working=r"""
                    The posterior is $<< mean.distribution >>$. Given $\lambda$, a count is zero
                    with probability $e^{-\lambda}$. Averaging that over the gamma posterior gives

                    $$<< n >> \, E(e^{-\lambda} \mid y) = << n >>
                    \left(\frac{<< rate >>}{<< rate + 1 >>}\right)^{<< shape >>} << answer >>.$$

                    Many more zeros than this in the data would count against the model.""",
                slips=[
                    Slip("n*exp(-shape/rate)", "That plugs in the posterior mean of $\\lambda$."),
                    Slip("n*(b/(b + 1))^a", "That averages over the prior, not the posterior."),
                    Slip("n - n*(rate/(rate + 1))^shape", "That is the number of non-zero counts."),
                    Slip("(rate/(rate + 1))^shape", "That is for one count, not all << n >>."),
                ],
            ),
            Choice(
                r"""
                The same model is fitted to a much longer sequence of counts. The test quantity $T$
                is << quantity >>. Suppose that
                $P(T(y^{\text{rep}}) \ge T(y) \mid y) = << p >>$. << tie >>
                What does that suggest?""",
                large if is_large else small,
                working="""
                    Here << share >> replicates reach the observed value, so the data's own $T$ is
                    unusually << side >>. """
                + (large if is_large else small),
                slips=[
                    Slip(
                        small if is_large else large,
                        "That has the direction reversed: the data's own $T$ is << side >>.",
                    ),
                    Slip(
                        "The model reproduces this feature of the data well.",
                        "A value near either 0 or 1 puts the data in a tail of the replicates.",
                    ),
                    Slip(
                        "The model has a probability of $<< p >>$ of being true.",
                        "It is a probability about replicates, which assumes the model.",
                    ),
                ],
            ),
        ],
    )
