"""The best input and the top yield on a quadratic or plateau curve."""

from bayesdrill.questions import Draw, Number, Question, Slip, question
from bayesdrill.solver.results import ResponseCurve

# The crop, the input and its unit; and the ranges of the intercept, the slope and the peak.
SETTINGS = [
    ("maize", "nitrogen", "kg/ha", (4000, 6500), (35, 60), (150, 230)),
    ("wheat", "nitrogen", "kg/ha", (1800, 3000), (22, 38), (110, 170)),
    ("soybean", "phosphate", "kg/ha", (1200, 1900), (16, 28), (60, 95)),
    ("barley", "irrigation water", "mm", (1200, 2200), (15, 24), (180, 280)),
]


@question(level=3)
def optimum_input(draw: Draw) -> Question:
    crop, supply, unit, intercepts, slopes, peaks = draw.choice(SETTINGS)
    b0, b1 = draw.integer(*intercepts, 10), draw.decimal(*slopes, 0.5)
    b2 = round(b1 / (2 * draw.integer(*peaks)), 3)
    plateau, vertex = draw.choice([True, False]), b1 / (2 * b2)
    start, end = (10 * round(vertex * draw.decimal(x, x + 0.2, 0.05) / 10) for x in (0.3, 1.2))
    price = draw.integer(16, 28, 2)
    cost = price * draw.decimal(2.5, 6, 0.5)
    curve = ResponseCurve(b0, b1, b2, plateau=plateau)
    peak, reached = curve.optimum(), vertex if plateau else end
    before, after = (b0 + b1 * x - b2 * x**2 for x in (start, reached))
    shape, beyond, misread = (
        (
            "up to the parabola's peak, and stays level from there on",
            "past the start of the plateau, so the yield there is the top yield",
            "That follows the parabola down, beyond the start of the plateau.",
        )
        if plateau
        else (
            "over the whole range of interest",
            "past the peak, where this curve has begun to fall",
            "That holds the yield level after the peak, but this curve has no plateau.",
        )
    )
    return Question(
        stem=r"""
            In a << crop >> trial, the expected yield in kg/ha with $x$ << unit >> of << supply >>
            follows $\beta_0 + \beta_1 x + \beta_2 x^2$ << shape >>. Throughout, set the
            coefficients to their posterior means: $\beta_0 = << b0 >>$, $\beta_1 = << b1 >>$ and
            $\beta_2 = -<< b2 >>$.""",
        values=locals(),
        hint="Find where the curve's slope is zero, and where it just pays for the input.",
        parts=[
            Number(
                "Find the least input $x$ that gives the top yield.",
                peak,
                decimals=1,
                by_hand="b1/(2*b2)",
                working=r"""
                    The slope $<< b1 >> - << 2*b2 >>x$ is zero at
                    $x = << b1 >>/<< 2*b2 >> << answer >>$ << unit >>. This is a plug-in estimate.
                    The optimum's own posterior would come from working this ratio at every draw.
                    """,
                slips=[
                    Slip("b1/b2", "That drops the 2 that comes from differentiating $x^2$."),
                    Slip("b1/(4*b2)", "That takes the 4 from the formula for the top yield."),
                    Slip(
                        "(b1 + sqrt(b1^2 + 4*b0*b2))/(2*b2)",
                        "That is where the parabola is zero, not where its slope is.",
                    ),
                ],
            ),
            Number(
                "Find the top yield, in kg/ha.",
                curve.top(),
                decimals=0,
                by_hand="b0 + b1*peak - b2*peak^2",
                working=r"""
                    Put that input into the curve:
                    $<< b0 >> + << b1 >> \times << peak >> - << b2 >> \times << peak >>^2
                    << answer >>$ kg/ha.""",
                slips=[
                    Slip("b1*peak/2", "That is only the gain over using none."),
                    Slip("b0 + b1*peak", "That leaves out the squared term."),
                    Slip("b0 + b1*peak + b2*peak^2", "That adds the squared term. It is negative."),
                    Slip("b0 + b1*peak - b2*peak", "That forgets to square the input."),
                ],
            ),
            Number(
                """
                Find the gain in expected yield, in kg/ha, when $x$ is raised from << start >> to
                << end >>.""",
                curve.gain(start, end),
                decimals=0,
                by_hand="b0 + b1*peak - b2*peak^2 - before" if plateau else "after - before",
                working="""
                    At << start >> the parabola gives $<< before >>$. The input << end >> is
                    << beyond >>: $<< after >>$. The gain is
                    $<< after >> - << before >> << answer >>$ kg/ha.""",
                slips=[
                    Slip(
                        "b0 + b1*end - b2*end^2 - before" if plateau else "b2*(peak - start)^2",
                        misread,
                    ),
                    Slip("b1*(end - start)", "That uses the linear term alone."),
                    Slip(
                        "(b1 - 2*b2*start)*(end - start)",
                        "That keeps the slope at its starting value, though it falls.",
                    ),
                    Slip("after - b0", "That is the gain over using none."),
                ],
            ),
            Number(
                """
                The crop sells at << price >> rupees a kilogram, and each extra unit of $x$ costs
                << cost >> rupees a hectare. Find the most profitable input.""",
                curve.optimum(cost / price),
                decimals=1,
                by_hand="peak - cost/(2*b2*price)",
                working=r"""
                    A unit pays while it adds over $<< cost >>/<< price >> = << cost/price >>$
                    kg/ha. Setting the slope equal to this gives

                    $$x = \frac{<< b1 >> - << cost/price >>}{<< 2*b2 >>} << answer >>,$$

                    which is short of the input for the top yield.""",
                slips=[
                    Slip("(b1 - price/cost)/(2*b2)", "That inverts the ratio of the prices."),
                    Slip(
                        "(b1 + cost/price)/(2*b2)", "That adds the cost, where it should subtract."
                    ),
                    Slip("(b1 - cost/price)/b2", "That drops the 2 in the slope."),
                    Slip("peak - cost/price", "That takes the ratio off the input, not the slope."),
                ],
            ),
        ],
    )
