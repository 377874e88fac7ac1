"""Reading a dummy-coded analysis of covariance, by least squares and by Bayes."""

from fractions import Fraction

from bayesdrill.questions import Draw, Multi, Number, Question, Slip, cells, question, table
from bayesdrill.solver.results import conjugate_regression

# The units, treatments, response and covariate; and the covariate's usual size.
SETTINGS = [
    ("plants", "grazing regimes", "seed mass (g)", "initial root diameter (mm)", 9),
    ("lambs", "diets", "final weight (kg)", "initial weight (kg)", 18),
    ("apple trees", "pruning systems", "yield (kg)", "trunk girth before pruning (cm)", 24),
]
# Residuals that follow these patterns leave the least-squares coefficients as they were drawn.
CUBIC, QUADRATIC = [-1, 2, 0, -2, 1], [2, -1, -2, -1, 2]
TRUE = {
    r"$\beta_B$ compares B with A at equal values of $x$.": """
        A is the reference level, and the covariate is held fixed.""",
    "The model makes the three treatments' lines parallel.": r"""
        They share the slope $\gamma$. Different slopes would need an interaction.""",
    """Here each 95% equal-tailed credible interval for a coefficient has the same limits as its 95%
    confidence interval.""": """
        With this prior, both are the estimate plus or minus $t$ times the standard error.""",
    r"Subtracting its mean from $x$ would change the posterior of $\alpha$.": r"""
        $\alpha$ would become A's expected response at the mean of $x$, instead of at zero.""",
    "The posterior sds exceed the standard errors because the posteriors are $t$, not normal.": r"""
        Each sd is $\sqrt{<< df >>/<< df - 2 >>}$ times the scale, the standard error.""",
}
FALSE = {
    r"$\alpha$ is the mean response over all three treatments.": """
        It is the expected response under A alone, at $x = 0$.""",
    r"$\beta_C$ is the difference between the slopes for C and A.": """
        It is a difference between intercepts. The dummy is not multiplied by $x$.""",
    r"The posterior variance of $\beta_C - \beta_B$ must be the sum of their two variances.": """
        Both are measured from A, so they are correlated, and their covariance is needed too.""",
    "Making B the reference level would change the fitted values.": """
        It only relabels the same three lines, and the prior stays flat.""",
    "The posterior means would equal the least-squares estimates under every normal prior.": """
        An informative prior pulls them towards its own mean.""",
}


@question(level=2)
def dummy_coded_covariance(draw: Draw) -> Question:
    units, treatments, response, covariate, usual = draw.choice(SETTINGS)
    alpha, slope = draw.decimal(8, 16, 0.01), draw.decimal(0.8, 1.6, 0.01)
    beta_b, beta_c = (draw.sign() * draw.decimal(1, 6, 0.01) for _ in "BC")
    draw.require(abs(abs(beta_b) - abs(beta_c)) > 0.5)
    # Centres further apart could make beta_B and beta_C exactly uncorrelated.
    centres = [usual + shift for shift in draw.sample(range(-2, 3), 3)]
    rows, ys = [], []
    for group, (centre, effect) in enumerate(
        zip(centres, [Fraction(0), beta_b, beta_c], strict=True)
    ):
        wiggle, bend = draw.decimal(0.3, 0.9, 0.1), draw.decimal(-0.5, 0.5, 0.1)
        for x, cubic, quadratic in zip(
            range(centre - 2, centre + 3), CUBIC, QUADRATIC, strict=True
        ):
            rows.append([1, int(group == 1), int(group == 2), x])
            ys.append(alpha + effect + slope * x + wiggle * cubic + bend * quadratic)
    fit = conjugate_regression(rows, ys)
    df = len(ys) - 4
    widening = (df / (df - 2)) ** 0.5
    lines = []
    for symbol, one in zip(["alpha", "beta_B", "beta_C", "gamma"], fit.coefficients, strict=True):
        mean, error = one.location.value, one.scale.value
        lines.append([f"$\\{symbol}$", *cells([mean, error, mean, error * widening], 2)])
    summary = table(
        ["", "Least squares", "Standard error", "Posterior mean", "Posterior sd"], *lines
    )
    name, own, other = draw.choice([("B", beta_b, beta_c), ("C", beta_c, beta_b)])
    at, (_, x_b, x_c) = usual + draw.integer(-1, 2), centres
    return Question(
        stem=r"""
            Three << treatments >>, A, B and C, are each given to five << units >>. The response $y$
            is << response >>, and the covariate $x$ is << covariate >>. The model is

            $$y = \alpha + \beta_B d_B + \beta_C d_C + \gamma x + \varepsilon,$$

            where $d_B$ is 1 under B and 0 otherwise, and $d_C$ likewise. The errors are independent
            and normal, with mean 0 and variance $\sigma^2$. The exact posterior below is for a flat
            prior on the coefficients and on $\log\sigma$.

            << summary >>""",
        values=locals(),
        hint="Write out each treatment's line by setting the dummies to 0 or 1.",
        parts=[
            Number(
                """
                Find the posterior mean of the expected response under << name >> at
                $x = << at >>$.""",
                fit.expected_at([1, int(name == "B"), int(name == "C"), at]).location,
                decimals=2,
                by_hand="alpha + own + slope*at",
                working=r"""
                    Under << name >> the line is $\alpha + \beta_<< name >> + \gamma x$. It is
                    linear in the coefficients, so put in their posterior means:
                    $<< alpha >> + << own | bracket >> + << slope >> \times << at >> << answer >>$.
                    """,
                slips=[
                    Slip("own + slope*at", "That takes the dummy's coefficient for an intercept."),
                    Slip("alpha + slope*at", "That is the line for A, the reference level."),
                    Slip("alpha + own", "That is at $x = 0$."),
                    Slip("alpha + own + other + slope*at", "That sets both dummies to 1."),
                ],
            ),
            Number(
                """
                The mean of $x$ is << x_b >> under B and << x_c >> under C. Find the posterior mean
                of the effect of C relative to B (C minus B), adjusted for the covariate.""",
                fit.expected_at([0, -1, 1, 0]).location,
                decimals=2,
                by_hand="beta_c - beta_b",
                working=r"""
                    Adjusting means comparing at the same $x$. Then $\alpha$ and $\gamma x$ cancel,
                    and the groups' own means of $x$ play no part. What is left is
                    $\beta_C - \beta_B$, with mean
                    $<< beta_c >> - << beta_b | bracket >> << answer >>$.""",
                slips=[
                    Slip(beta_c, "That compares C with A, the reference level."),
                    Slip("beta_b - beta_c", "That is B minus C."),
                    Slip(
                        "beta_c - beta_b + slope*(x_c - x_b)",
                        "That is the unadjusted difference, with each group at its own mean $x$.",
                    ),
                    Slip(
                        "beta_c - beta_b - slope*(x_c - x_b)",
                        "That adjusts twice. The coefficients already allow for the covariate.",
                    ),
                ],
            ),
            Multi("Which of these statements are true?", true=TRUE, false=FALSE),
        ],
    )
