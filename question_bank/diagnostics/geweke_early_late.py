"""Geweke's comparison of the start and the end of a chain."""

from fractions import Fraction

from bayesdrill.questions import Choice, Draw, Multi, Number, Question, Slip, cells, question, table
from bayesdrill.solver.results import geweke_score

SETTINGS = [
    ("a variety's mean yield, in quintals per hectare", 45, 2),
    ("the mean height of a maize line, in centimetres", 180, 3),
    ("the mean weight of a breed's calves, in kilograms", 32, 1.5),
]
TRUE = {
    "For a long stationary chain, the score is roughly standard normal.": """
        By the central limit theorem for Markov chains, each mean is roughly normal. The two have
        the same expectation, and the score divides their difference by its standard error.""",
    "A score far from zero suggests that more of the start should be discarded.": """
        Such a score means that the early draws differ from the late ones. This is what happens when
        the chain is still affected by its starting value.""",
    "Of 100 parameters that have all converged, about 5 are expected to fail at the 5% level.": r"""
        Even after convergence, each test fails with probability about 0.05. So the expected number
        of failures is about $100 \times 0.05 = 5$.""",
    "The gap between the two parts helps to make their means nearly independent.": """
        Draws that are far apart in the chain are nearly uncorrelated. This is why the variances of
        the two means can simply be added.""",
    "The score can be found for a function of the parameters, such as a difference.": """
        Calculate the function at each draw. The results form a new sequence, whose early and late
        means can be compared in the same way.""",
}
FALSE = {
    "A score near zero proves that the chain has explored the whole posterior.": """
        A chain that stays in one of two modes has about the same mean early and late, although it
        has never visited the other mode.""",
    "The diagnostic needs at least two chains.": r"""
        It compares two parts of a single chain. It is the Gelman–Rubin statistic, $\hat R$, that
        compares several chains.""",
    "Ignoring positive autocorrelation would bring the score closer to zero.": """
        Ignoring it would make the standard error too small. The score is divided by the standard
        error, so it would move further from zero.""",
    "The score tests whether the two parts have equal variances.": """
        It tests whether they have equal means. Their variances are used only to find the standard
        error of the difference.""",
    "The score changes if the parameter is measured in units ten times as large.": """
        The difference between the means and its standard error would both be divided by 10, so
        their ratio would not change.""",
}


@question(level=2, alone="b")
def geweke_early_late(draw: Draw) -> Question:
    from bayesdrill import mcmc

    quantity, centre, sd = draw.choice(SETTINGS)
    model, seed = f"mu ~ Normal({centre}, sd={sd})", draw.integer(1, 10**6)
    n = draw.integer(600, 1000, 200)
    run = mcmc.sample(
        model, seed=seed, sampler="metropolis", step=1.2 * sd, chains=1, draws=n, warmup=0
    )
    chain = run.draws["mu"][0]
    parts = chain[: n // 10], chain[n // 2 :]
    early, late = means = [Fraction(f"{part.mean():.2f}") for part in parts]
    s1, s2 = sds = [Fraction(f"{part.std(ddof=1):.2f}") for part in parts]
    e1, e2 = sizes = [round(mcmc.effective_size(part)) for part in parts]
    draw.require(e1 >= 8 and abs(early - late) > 0.1 * sd)
    n1, n2 = map(len, parts)
    found = geweke_score(means, sds, sizes)
    error = found.standard_error
    shown = table(
        ["Part", "Draws", "Mean", "Standard deviation", "Effective sample size"],
        ["First 10%", n1, *cells([early, s1], 2), e1],
        ["Last 50%", n2, *cells([late, s2], 2), e2],
    )
    verdicts = {
        (True, True): "The chain fails: the early mean is significantly higher than the late mean.",
        (True, False): "The chain fails: the early mean is significantly lower than the late mean.",
        (False, True): "The chain passes: the early mean is higher, but not significantly higher.",
        (False, False): "The chain passes: the early mean is lower, but not significantly lower.",
    }
    # The test is of another score, since the options for this chain's could give its verdict away.
    fails, is_high = draw.choice(list(verdicts))
    size = draw.decimal(2.1, 3.5, 0.01) if fails else draw.decimal(0.5, 1.8, 0.01)
    score, verdict = size if is_high else -size, verdicts[fails, is_high]
    side, sign = "more" if fails else "less", "positive" if is_high else "negative"
    reason = """First compare $|z|$ with 1.96 to decide the test. Then use the sign of $z$: it is
        positive when the early mean is the higher one."""
    independent = """You treated the draws as independent. Divide each variance by the effective
        sample size, not by the number of draws."""
    added = """You added the two standard errors. Add their squares, and then take the square
        root."""
    return Question(
        stem="""
            A Markov chain has << n >> draws of << quantity >>. Geweke's diagnostic compares the
            mean of its first 10% with that of its last 50%, and takes these two parts to be
            independent of each other.

            << shown >>""",
        values=locals(),
        hint="""
            This is a two-sample $z$ test, in which each part's effective sample size takes the
            place of its number of draws.""",
        parts=[
            Number(
                "Find the Monte Carlo standard error of the difference between the two means.",
                error,
                by_hand="sqrt(s1^2/e1 + s2^2/e2)",
                working=r"""
                    The draws within a part are correlated. So the variance of its mean is
                    $s^2/\mathrm{ESS}$, where $s$ is its standard deviation and ESS is its effective
                    sample size. The two means are independent, so the variance of their difference
                    is the sum of their variances. The standard error is the square root of this:

                    $$\sqrt{\frac{<< s1 >>^2}{<< e1 >>} + \frac{<< s2 >>^2}{<< e2 >>}}
                    << answer >>.$$""",
                slips=[
                    Slip("sqrt(s1^2/n1 + s2^2/n2)", independent),
                    Slip("s1/sqrt(e1) + s2/sqrt(e2)", added),
                    Slip(
                        "s1^2/e1 + s2^2/e2",
                        "This is the variance of the difference. Take its square root.",
                    ),
                    Slip(
                        "sqrt(s1/e1 + s2/e2)",
                        "You used the standard deviations as variances. Square them first.",
                    ),
                ],
            ),
            Number(
                "Find Geweke's $z$-score, taking the early mean minus the late mean.",
                found.score,
                decimals=2,
                by_hand="(early - late)/error",
                working=r"""
                    The score is the difference between the two means, divided by its standard
                    error. Using the effective sample sizes, that standard error is
                    $\sqrt{<< s1 >>^2/<< e1 >> + << s2 >>^2/<< e2 >>} <<= error >>$. So

                    $$z = \frac{<< early >> - << late >>}{<< error >>} << answer >>.$$

                    If the chain is stationary, $z$ is roughly standard normal. So a value of $|z|$
                    above about 2 would suggest that the chain had not converged at its start.""",
                slips=[
                    Slip("(early - late)/sqrt(s1^2/n1 + s2^2/n2)", independent),
                    Slip("(early - late)/(s1/sqrt(e1) + s2/sqrt(e2))", added),
                    Slip(
                        "(late - early)/error",
                        "You took the late mean minus the early mean. Subtract in the other order.",
                    ),
                    Slip(
                        "(early - late)/sqrt(s1^2 + s2^2)",
                        """You used the variances of single draws. For the variance of a mean,
                        divide each by its effective sample size.""",
                    ),
                    Slip(
                        "(early - late)/sqrt(s2^2/e2)",
                        """
                        You used the standard error of the late mean alone. The early mean is
                        uncertain too, so add its variance.""",
                    ),
                ],
            ),
            Choice(
                """
                For a second chain, Geweke's score (early minus late) is $z = << score | 2 >>$. What
                is the result of the two-sided test at the 5% level, with critical value 1.96?""",
                verdict,
                working="""
                    For a stationary chain, $z$ is roughly standard normal, so the test fails a
                    chain when $|z| > 1.96$. Here $|z| = << size | 2 >>$, which is << side >> than
                    1.96. The score is the early mean minus the late mean, divided by a standard
                    error, and it is << sign >>. << verdict >>""",
                slips=[Slip(other, reason) for other in verdicts.values() if other != verdict],
            ),
            Multi(
                "Which of these statements about the diagnostic are true?", true=TRUE, false=FALSE
            ),
        ],
    )
