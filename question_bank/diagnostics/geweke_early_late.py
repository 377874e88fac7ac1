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
        Each mean is roughly normal, and the two have the same expectation.""",
    "A score far from zero suggests that more of the start should be discarded.": """
        The early draws then differ from the late ones, as they do in an unfinished warm-up.""",
    "Of 100 parameters that have all converged, about 5 are expected to fail at the 5% level.": """
        Each test has a 5% chance of a false alarm.""",
    "The gap between the two parts helps to make their means nearly independent.": """
        Autocorrelation dies away over the gap, so the two variances can be added.""",
    "The score can be found for a function of the parameters, such as a difference.": """
        Work out the function at each draw, and treat the results as a chain.""",
}
FALSE = {
    "A score near zero proves that the chain has explored the whole posterior.": """
        A chain that stays in one of two modes has the same mean early and late.""",
    "The diagnostic needs at least two chains.": r"""
        It compares two parts of one chain. It is $\hat R$ that compares chains.""",
    "Ignoring positive autocorrelation would bring the score closer to zero.": """
        It would understate the standard error, and so inflate the score.""",
    "The score tests whether the two parts have equal variances.": """
        It compares their means. The variances only set the standard error.""",
    "The score changes if the parameter is measured in units ten times as large.": """
        The difference and its standard error are rescaled alike.""",
}


@question(level=2)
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
        (True, True): "The chain fails: the early part is too high to match the late one.",
        (True, False): "The chain fails: the early part is too low to match the late one.",
        (False, True): "The chain passes: the early part is higher, but within chance.",
        (False, False): "The chain passes: the early part is lower, but within chance.",
    }
    # The test is of another score, since the options for this chain's could give its verdict away.
    fails, is_high = draw.choice(list(verdicts))
    size = draw.decimal(2.1, 3.5, 0.01) if fails else draw.decimal(0.5, 1.8, 0.01)
    score, verdict = size if is_high else -size, verdicts[fails, is_high]
    reason = "The score's size decides the test, and its sign says which part is higher."
    independent = "That treats the draws as independent. Use the effective sizes."
    added = "That adds the two standard errors. It is their squares that add."
    return Question(
        stem="""
            A chain has << n >> draws of << quantity >>. Geweke's diagnostic compares its first 10%
            with its last 50%, and takes the two parts to be independent of each other.

            << shown >>""",
        values=locals(),
        hint="It is a two-sample $z$ test, in which each part counts for what its draws are worth.",
        parts=[
            Number(
                "Find the Monte Carlo standard error of the difference between the two means.",
                error,
                by_hand="sqrt(s1^2/e1 + s2^2/e2)",
                working=r"""
                    Each mean has variance $s^2/\mathrm{ESS}$, and the variances add:

                    $$\sqrt{\frac{<< s1 >>^2}{<< e1 >>} + \frac{<< s2 >>^2}{<< e2 >>}}
                    << answer >>.$$""",
                slips=[
                    Slip("sqrt(s1^2/n1 + s2^2/n2)", independent),
                    Slip("s1/sqrt(e1) + s2/sqrt(e2)", added),
                    Slip("s1^2/e1 + s2^2/e2", "That is the variance of the difference."),
                    Slip("sqrt(s1/e1 + s2/e2)", "That does not square the standard deviations."),
                ],
            ),
            Number(
                "Find Geweke's $z$-score, taking the early mean minus the late mean.",
                found.score,
                decimals=2,
                by_hand="(early - late)/error",
                working="""
                    $z = (<< early >> - << late >>)/<< error >> << answer >>$. Beyond about 2 either
                    way, the two parts disagree by more than Monte Carlo error readily explains.""",
                slips=[
                    Slip("(early - late)/sqrt(s1^2/n1 + s2^2/n2)", independent),
                    Slip("(early - late)/(s1/sqrt(e1) + s2/sqrt(e2))", added),
                    Slip("(late - early)/error", "That takes the late mean minus the early one."),
                    Slip("(early - late)/sqrt(s1^2 + s2^2)", "That uses the sds of single draws."),
                ],
            ),
            Choice(
                """
                A second chain, scored in the same way, has $z = << score | 2 >>$. What does the
                two-sided test at the 5% level, with critical value 1.96, find for it?""",
                verdict,
                working="Compare $|z| = << size | 2 >>$ with 1.96. << verdict >>",
                slips=[Slip(other, reason) for other in verdicts.values() if other != verdict],
            ),
            Multi(
                "Which of these statements about the diagnostic are true?", true=TRUE, false=FALSE
            ),
        ],
    )
