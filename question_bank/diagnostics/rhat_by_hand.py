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


@question(level=2)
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
    reason = r"A run fails at each threshold that its largest $\hat R$ exceeds."
    return Question(
        stem=r"""
            A pilot run has << m >> chains for << quantity >>. Each keeps $n = << n >>$ draws, with
            these means and sample variances.

            << shown >>

            Do not split the chains. Take $W$ and $B$ to be the within-chain and between-chain mean
            squares of a one-way analysis of variance of the draws, and use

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
                    The chains' means average $<< grand >>$. Their squared deviations sum to
                    $<< scatter*(m - 1) >>$, on << m - 1 >> degrees of freedom. Each is a mean of
                    $n$ draws, so
                    $B = << n >> \times << scatter*(m - 1) >>/<< m - 1 >> << answer >>$.""",
                slips=[
                    Slip(scatter, "That is the variance of the means, which is $B/n$."),
                    Slip("n*scatter*(m - 1)/m", "That divides by << m >>, not by << m - 1 >>."),
                    Slip("n*scatter*(m - 1)", "That is the sum of squares, not the mean square."),
                    Slip("m*n*scatter", "That multiplies by the draws of all the chains."),
                ],
            ),
            Number(
                r"Find $\hat R$.",
                found.rhat,
                by_hand="sqrt((n - 1)/n + between/(n*within))",
                working=r"""
                    $W$ is the mean of the chains' variances, $<< within >>$. So

                    $$\hat R = \sqrt{\frac{<< n - 1 >>}{<< n >>}
                    + \frac{<< between >>}{<< n >> \times << within >>}} << answer >>.$$""",
                slips=[
                    Slip("(n - 1)/n + scatter/within", "That leaves out the square root."),
                    Slip("sqrt(1 + scatter/within)", "That leaves out the factor $(n - 1)/n$."),
                    Slip("sqrt((n - 1)/n + n*scatter/within)", "That does not divide $B$ by $n$."),
                    Slip(
                        "sqrt((n - 1)/n + scatter/(m*within))",
                        "That adds the variances for $W$, and does not average them.",
                    ),
                ],
            ),
            Choice(
                r"""
                A run fails if any parameter's $\hat R$ is above a threshold, and 1.01, 1.05 and 1.1
                are all in use. In a second run, the three parameters have $\hat R$ values of
                << listed >>. How does that run fare?""",
                verdict,
                working=r"""
                    Compare the largest, $<< worst | 3 >>$, with each threshold. << verdict >> A
                    failure shows that the chains disagree. A pass does not prove convergence, since
                    all the chains may have missed the same region.""",
                slips=[Slip(other, reason) for other in VERDICTS if other != verdict],
            ),
        ],
    )
