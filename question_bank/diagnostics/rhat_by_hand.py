"""R-hat from the means and variances of several chains."""

from fractions import Fraction
from statistics import mean, variance

from bayesdrill.questions import Choice, Draw, Number, Question, Slip, cells, fixed, question, table
from bayesdrill.solver.results import scale_reduction

SETTINGS = [
    ("a variety's mean yield, in quintals per hectare", 45, 2),
    ("the mean height of a maize line, in centimetres", 180, 3),
    ("the mean weight of a breed's calves, in kilograms", 32, 1.5),
]
# For each verdict, a range of the largest R-hat that is well clear of the thresholds.
VERDICTS = {
    "It fails at none of the three.": (1.004, 1.008),
    "It fails at 1.01 and no other.": (1.016, 1.044),
    "It fails at 1.01 and 1.05 only.": (1.056, 1.094),
    "It fails at all three of them.": (1.11, 1.2),
}


@question(level=2, alone="b")
def rhat_by_hand(draw: Draw) -> Question:
    from bayesdrill import mcmc

    quantity, centre, sd = draw.choice(SETTINGS)
    m, n, step = draw.integer(3, 4), draw.integer(50, 150, 10), draw.choice([0.4, 0.7, 1.2])
    model, seed = f"mu ~ Normal({centre}, sd={sd})", draw.integer(1, 10**6)
    run = mcmc.sample(
        model, seed=seed, sampler="metropolis", step=step * sd, chains=m, draws=n, warmup=20
    )
    chains = run.draws["mu"]
    centres = [round(float(x), 2) for x in chains.mean(1)]
    spreads = [round(float(x), 2) for x in chains.var(1, ddof=1)]
    draw.require(1.01 < mcmc.gelman_rubin(centres, spreads, n) < 1.6)
    means, variances = ([Fraction(str(x)) for x in row] for row in (centres, spreads))
    found = scale_reduction(means, variances, draws=n)
    between, grand, scatter, within = found.between, mean(means), variance(means), mean(variances)
    shown = table(
        ["Chain", *range(1, m + 1)],
        ["Mean", *cells(means, 2)],
        ["Variance", *cells(variances, 2)],
    )
    # The verdict is on another run, since the options for this run's R-hat could give it away.
    verdict = draw.choice(list(VERDICTS))
    worst = draw.decimal(*VERDICTS[verdict], 0.001)
    others = [draw.decimal(1.001, float(worst), 0.001) for _ in range(2)]
    listed = ", ".join(fixed(x, 3) for x in draw.shuffle([worst, *others]))
    reason = r"""Compare the *largest* of the three values of $\hat R$ with each threshold. The run
        fails at every threshold that this value exceeds."""
    return Question(
        stem=r"""
            A pilot run has << m >> Markov chains for << quantity >>. Each keeps $n = << n >>$
            draws, with these means and sample variances.

            << shown >>

            Do not split the chains. Let $W$ and $B$ be the within-chain and between-chain mean
            squares in a one-way analysis of variance of the draws. The Gelman–Rubin statistic is

            $$\hat R = \sqrt{\frac{(n - 1) W/n + B/n}{W}}.$$""",
        values=locals(),
        hint="One mean square comes from the row of means, and one from the row of variances.",
        parts=[
            Number(
                "Find $B$.",
                between,
                decimals=1,
                by_hand="n*scatter",
                working=r"""
                    For $m$ chains with means $\bar\theta_j$ and overall mean $\bar\theta$, the
                    between-chain mean square is

                    $$B = \frac{n}{m - 1} \sum_{j=1}^m (\bar\theta_j - \bar\theta)^2.$$

                    The factor $n$ appears because each chain's mean represents $n$ draws. Here
                    $m = << m >>$ and $\bar\theta <<= grand >>$, and the squared deviations sum to
                    $<< scatter*(m - 1) >>$. So
                    $B = << n >> \times << scatter*(m - 1) >>/<< m - 1 >> << answer >>$.""",
                slips=[
                    Slip(
                        scatter,
                        "This is the variance of the means, which is $B/n$. Multiply it by $n$.",
                    ),
                    Slip(
                        "n*scatter*(m - 1)/m",
                        """You divided by the number of chains. Divide by the degrees of freedom,
                        which are << m - 1 >>.""",
                    ),
                    Slip(
                        "n*scatter*(m - 1)",
                        """This is the sum of squares. For the mean square, divide it by its
                        << m - 1 >> degrees of freedom.""",
                    ),
                    Slip(
                        "m*n*scatter",
                        """You multiplied by the number of draws in all the chains. Multiply by the
                        number in one chain.""",
                    ),
                ],
            ),
            Number(
                r"Find $\hat R$.",
                found.rhat,
                by_hand="sqrt((n - 1)/n + between/(n*within))",
                working=r"""
                    The within-chain mean square is the average of the chains' variances, so
                    $W <<= within >>$. The between-chain mean square is $n$ times the sample
                    variance of their means, so $B <<= between >>$. Therefore

                    $$\hat R = \sqrt{\frac{n - 1}{n} + \frac{B}{n W}}
                    = \sqrt{\frac{<< n - 1 >>}{<< n >>}
                    + \frac{<< between >>}{<< n >> \times << within >>}} << answer >>.$$

                    This compares the spread of all the draws with the spread within one chain. It
                    is close to 1 when the chains agree.""",
                slips=[
                    Slip(
                        "(n - 1)/n + scatter/within", r"This is $\hat R^2$. Take its square root."
                    ),
                    Slip(
                        "sqrt(1 + scatter/within)",
                        "You left out the factor $(n - 1)/n$. Multiply $W$ in the numerator by it.",
                    ),
                    Slip(
                        "sqrt((n - 1)/n + n*scatter/within)",
                        "You used $B$ itself in the numerator. Divide it by $n$ first.",
                    ),
                    Slip(
                        "sqrt((n - 1)/n + scatter/(m*within))",
                        "You added the chains' variances to get $W$. Take their average.",
                    ),
                    Slip(
                        "sqrt((n - 1)/n + scatter/(n*within))",
                        """
                        You took $B$ to be the variance of the chains' means. Multiply that
                        variance by $n$ to get $B$.""",
                    ),
                ],
            ),
            Choice(
                r"""
                A run fails if any parameter's $\hat R$ is above a threshold. Three thresholds are
                in common use: 1.01, 1.05 and 1.1. In a second run, the parameters have $\hat R$
                values of << listed >>. At which thresholds does that run fail?""",
                verdict,
                working=r"""
                    One parameter above the threshold is enough to fail the run. So compare the
                    largest value, $<< worst | 3 >>$, with 1.01, 1.05 and 1.1. << verdict >>

                    A failure shows that the chains disagree. A pass does not prove convergence,
                    because all the chains may have missed the same region of the posterior.""",
                slips=[Slip(other, reason) for other in VERDICTS if other != verdict],
            ),
        ],
    )
