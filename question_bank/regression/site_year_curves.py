"""Pooled and site-year response curves, with nested blocks."""

from fractions import Fraction

from bayesdrill.questions import (
    Count,
    Draw,
    Model,
    Multi,
    Number,
    Question,
    Slip,
    phi,
    phi_agrees,
    phi_table,
    question,
    table,
)
from bayesdrill.solver.results import ResponseCurve, nested_effects

MODEL = Model("one ~ Normal(c1, sd=s1); other ~ Normal(c2, sd=s2)")
DIFFERENCE = Model("delta ~ Normal(lead, sd=sd)")
# The crop, the input and its unit; and a usual intercept, slope and optimum.
SETTINGS = [
    ("maize", "nitrogen", "kg/ha", 5500, 50, 190),
    ("rice", "nitrogen", "kg/ha", 3200, 34, 140),
    ("potato", "potash", "kg/ha", 18000, 90, 170),
    ("wheat", "irrigation water", "mm", 2000, 22, 230),
]
TRUE = {
    "The pooled fit counts real differences between site-years as residual noise.": """
        It has one curve and no other term that could take them up.""",
    "Within a site-year, the block effects shift the curve without moving its optimum.": """
        They add a constant to the yield, whatever the input.""",
    "A narrow interval for the pooled optimum can go with widely differing local optima.": """
        It measures doubt about one compromise value, and not the spread among site-years.""",
    "Drawing the optima from a common distribution would let site-years share information.": """
        That is partial pooling, which helps most where an optimum is poorly determined.""",
    "In the site-year fit, plots in one block share a term that plots in other blocks lack.": """
        That is the block's effect, which makes their yields alike.""",
}
FALSE = {
    "Block 1 has the same effect in every site-year of the site-year fit.": """
        The blocks are nested. The label recurs, but it names different ground each time.""",
    "The pooled optimum must equal the mean of all the site-year optima.": """
        The curve is not linear in its optimum, so fitting and averaging do not commute.""",
    "Smaller residuals in the site-year fit would prove that it predicts a new site better.": """
        They score the fitted data. A new site has no curve of its own, so hold out whole sites.""",
    "Giving each site-year its own intercept alone would let the optima differ.": """
        An intercept moves the curve up or down. The optimum $c$ would still be shared.""",
    "Input beyond a site-year's optimum lowers its expected yield in this model.": """
        The curve is level there. The excess wastes money, but loses no yield.""",
}


@question(level=3)
def site_year_curves(draw: Draw) -> Question:
    crop, supply, unit, intercept, slope, optimum = draw.choice(SETTINGS)
    sites, years, blocks = draw.integer(3, 7), draw.integer(2, 4), draw.integer(3, 5)
    rates, pooled = draw.integer(5, 7), optimum + draw.integer(-10, 10)
    c1, c2 = pooled + draw.integer(25, 55), pooled - draw.integer(-10, 15)
    # With alike sds, leaving one out moves the probability well clear of the key.
    # Neither is the answer to the first part, which could then be copied.
    s1 = draw.choice([x for x in range(26, 39) if abs(x - sites * years * blocks) > 4])
    s2 = s1 + draw.integer(-4, 4)
    b, other_b = (round(slope * draw.decimal(0.8, 1.2, 0.02)) for _ in "PQ")
    a, other_a = (intercept + draw.integer(-600, 600, 50) for _ in "PQ")
    high, low = draw.shuffle("PQ")
    spread = (s1**2 + s2**2) ** 0.5
    score = (c1 - c2) / spread
    draw.require(score < 1.9 and phi_agrees(score, 2))
    (first, second), sign = draw.choice([((high, low), 1), ((low, high), -1)])
    scores = [score, (c1 - c2) / (s1 + s2), (c1 - c2) / s1, (c1 - c2) / s2]
    area, added, ignoring_low, _ = (phi(sign * z) for z in scores)
    draw.require(
        min(abs(area - x) for x in (added, ignoring_low, 1 - area, abs(area - Fraction(1, 2))))
        > 0.035
    )
    rows: dict[str, list[str | int]] = {
        high: [high, a, b, c1, s1],
        low: [low, other_a, other_b, c2, s2],
    }
    curves = table(
        ["Site-year", "Mean of $a$", "Mean of $b$", "Mean of $c$", "Sd of $c$"],
        rows["P"],
        rows["Q"],
    )
    areas = phi_table(draw, *scores)
    curve = ResponseCurve(a, b, Fraction(b, 2 * c1), plateau=True)
    optima = MODEL.posterior(c1=c1, s1=s1, c2=c2, s2=s2)
    # Quadrature checks a tail of the difference more exactly than a region of the plane.
    difference = DIFFERENCE.posterior(lead=sign * (c1 - c2), sd=optima.of("one - other").sd())
    return Question(
        stem=r"""
            A << crop >> trial is run at << sites >> sites in each of << years >> years, on fresh
            ground each time. Each site-year has << blocks >> blocks, numbered from 1, and each
            block has one plot at each of << rates >> rates of << supply >>. At the rate
            $x$ << unit >>, the expected yield in kg/ha follows a plateau curve with optimum $c$:

            $$a + b\left(m - \frac{m^2}{2c}\right), \qquad m = \min(x, c).$$

            A pooled fit has one curve for all plots and no block effects. A site-year fit has its
            own $a$, $b$ and $c$ for each site-year, and adds an effect for each block, nested
            within site-year. Suppose that the pooled fit puts $c$ at << pooled >>, and that the
            site-year fit has these posterior summaries for two site-years:

            << curves >>

            You may use the nearest of these values of the standard normal distribution function.

            << areas >>""",
        values=locals(),
        hint="Ask what piece of ground each block is. Judge each site-year by its own curve.",
        parts=[
            Count(
                "How many block effects does the site-year fit have, if none is fixed at zero?",
                nested_effects(sites, years, blocks),
                by_hand="sites*years*blocks",
                working=r"""
                    Blocks with the same number in different site-years are different ground, so
                    each has its own effect:
                    $<< sites >> \times << years >> \times << blocks >> << answer >>$.""",
                slips=[
                    Slip(blocks, "That crosses blocks with site-years, as if the labels matched."),
                    Slip("sites*blocks", "That nests blocks in sites only, ignoring the years."),
                    Slip("sites*years", "That counts the site-years."),
                    Slip("sites*years*blocks*rates", "That counts the plots."),
                ],
            ),
            Number(
                """
                Use the curve for << high >> with its parameters at their posterior means. How much
                yield, in kg/ha, is lost there by applying the pooled optimum instead of
                << high >>'s own?""",
                curve.gain(pooled, c1),
                decimals=0,
                by_hand="b*c1/2 - b*(pooled - pooled^2/(2*c1))",
                working=r"""
                    At its own optimum, $m = << c1 >>$ and the yield is
                    $a + bc/2 = << a + b*c1/2 >>$. The pooled rate is short of the plateau, so
                    $m = << pooled >>$, with $c$ still << c1 >>. The yield is then
                    $<< a + b*(pooled - pooled^2/(2*c1)) >>$. The loss is the difference,
                    $b(c - m)^2/(2c) << answer >>$ kg/ha.""",
                slips=[
                    Slip("b*(c1 - pooled)", "That uses the initial slope, ignoring the curvature."),
                    Slip("b*(c1 - pooled)/2", "That changes $c$ too. Only the rate changes."),
                    Slip(
                        "b*(c1 - pooled)^2/c1", "That keeps the slope as it is at the pooled rate."
                    ),
                    Slip(
                        "b*(pooled - pooled^2/(2*c1))", "That is the pooled rate's gain over none."
                    ),
                ],
            ),
            Number(
                """
                Take the two optima to have independent normal posteriors. Find the probability that
                the optimum is greater for << first >> than for << second >>.""",
                difference.probability("delta > 0"),
                decimals=2,
                by_hand="area",
                working=r"""
                    The difference, << first >> minus << second >>, is normal with mean
                    $<< sign*(c1 - c2) >>$. Variances add, so its sd is
                    $\sqrt{<< s1 >>^2 + << s2 >>^2} <<= spread >>$. It is positive with probability
                    $\Phi(<< sign*score | 2 >>) << answer >>$."""
                + r" This uses $\Phi(-z) = 1 - \Phi(z)$." * (sign < 0),
                slips=[
                    Slip(1 - area, "That is the probability of the opposite order."),
                    Slip(added, "That adds the two sds, where it is the variances that add."),
                    Slip(ignoring_low, "That treats the optimum for << low >> as known."),
                    Slip("abs(area - 1/2)", "That is only the area between the mean and zero."),
                ],
            ),
            Multi("Which of these statements are true?", true=TRUE, false=FALSE),
        ],
    )
