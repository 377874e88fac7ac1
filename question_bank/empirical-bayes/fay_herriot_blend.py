"""A district's estimate under the Fay–Herriot model."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question, table

MODEL = Model("theta ~ Normal(b0 + b1*x, var=between); y ~ Normal(theta, sd=se)")
NAMES = ["P", "Q", "R"]
# What is estimated, the covariate with its range and step, and a typical slope.
SETTINGS = [
    ("wheat yield, in quintals per hectare", "a satellite greenness index", (0.4, 0.8, 0.05), 35),
    ("rice yield, in quintals per hectare", "the share of land irrigated", (0.2, 0.9, 0.05), 24),
    ("farm income, in thousands of rupees a month", "the mean holding in hectares", (1, 3, 0.1), 6),
]


@question(level=1)
def fay_herriot_blend(draw: Draw) -> Question:
    measure, covariate, span, slope = draw.choice(SETTINGS)
    b0, b1, between = draw.integer(8, 16), slope + draw.integer(-2, 2), draw.decimal(1.5, 6, 0.5)
    xs = [draw.decimal(*span) for _ in NAMES]
    errors = [Fraction(tenths, 10) for tenths in draw.sample(range(12, 31), 3)]
    direct = [round(b0 + b1 * x + draw.sign() * draw.decimal(2, 5, 0.1), 1) for x in xs]
    name, x, y, se = draw.choice(list(zip(NAMES, xs, direct, errors, strict=True)))
    line, average = b0 + b1 * x, sum(direct, Fraction(0)) / 3
    theta = MODEL.posterior(b0=b0, b1=b1, x=x, between=between, se=se, y=y)
    # The posterior mean is linear in the direct estimate, so this is its slope.
    weight = MODEL.posterior(b0=0, b1=0, x=0, between=between, se=se, y=1).mean()
    data = table(["District", *NAMES], ["$x$", *xs], ["$y$", *direct], ["Standard error", *errors])
    return Question(
        stem=r"""
            A survey gives a direct estimate $y$ of each district's mean << measure >>. It is normal
            about the true mean $\theta$, with a known standard error. The covariate $x$ is
            << covariate >>. A Fay–Herriot model, fitted to all the state's districts, gives

            $$\theta = << b0 >> + << b1 >> x + u,$$

            where the district effects $u$ are independent and normal, with mean 0 and variance
            $<< between >>$. Treat these fitted values as known. Three of the districts are shown.

            << data >>""",
        values=locals(),
        hint="The regression gives each district its own prior mean. Weight by precision.",
        parts=[
            Number(
                "What weight does district << name >>'s Fay–Herriot estimate give to its $y$?",
                weight,
                by_hand="between/(between + se^2)",
                working=r"""
                    The direct estimate misses $\theta$ with variance $<< se >>^2 = << se^2 >>$, and
                    the regression misses it with variance $<< between >>$. The worse the
                    regression, the more the direct estimate counts:

                    $$\gamma = \frac{<< between >>}{<< between >> + << se^2 >>} << answer >>.$$""",
                slips=[
                    Slip("1 - weight", "That is the weight on the regression's prediction."),
                    Slip("between/(between + se)", "That does not square the standard error."),
                    Slip("sqrt(between)/(sqrt(between) + se)", "That uses sds, not variances."),
                    Slip("between^2/(between^2 + se^2)", "That squares the variance of $u$."),
                ],
            ),
            Number(
                r"Find the Fay–Herriot estimate of $\theta$ for district << name >>.",
                theta.mean(),
                decimals=2,
                by_hand="weight*y + (1 - weight)*(b0 + b1*x)",
                working=r"""
                    The regression predicts $<< b0 >> + << b1 >> \times << x >> = << line >>$. The
                    blend is $<< weight >> \times << y >> + << 1 - weight >> \times << line >>
                    << answer >>$.""",
                slips=[
                    Slip("weight*line + (1 - weight)*y", "That swaps the two weights."),
                    Slip(line, "That is the regression's prediction, which ignores the survey."),
                    Slip(
                        "weight*y + (1 - weight)*average",
                        "That shrinks to the three districts' average, not to the regression.",
                    ),
                    Slip(
                        "(between*y + se*line)/(between + se)",
                        "That does not square the standard error.",
                    ),
                ],
            ),
        ],
    )
