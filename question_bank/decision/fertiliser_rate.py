"""A fertiliser rate when too little and too much cost differently."""

from fractions import Fraction

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    normal_point,
    normal_points_table,
    prior_and_posterior,
    question,
)

MODEL = Model("theta ~ Normal(m, sd=s)")
COST_RATIOS = [(3, 2), (7, 3), (3, 1), (4, 1), (9, 1), (2, 3), (3, 7)]
# The nutrient, where it goes, the range of its mean rate, and that of the sd.
SETTINGS = [
    ("nitrogen", "a field of maize", (120, 200), (12, 30)),
    ("phosphate", "a field of potatoes", (60, 110), (8, 16)),
    ("potash", "a banana plantation", (250, 400), (25, 50)),
    ("sulphur", "a field of mustard", (35, 55), (5, 9)),
]


@question(level=1)
def fertiliser_rate(draw: Draw) -> Question:
    nutrient, place, means, sds = draw.choice(SETTINGS)
    m, s, unit = draw.integer(*means), draw.integer(*sds), draw.integer(6, 15)
    under, over = (unit * share for share in draw.choice(COST_RATIOS))
    theta = MODEL.posterior(m=m, s=s)
    rate = theta.estimate("max(under*(theta - d), over*(d - theta))", under=under, over=over)
    level = Fraction(under, under + over)
    z, two_sided = normal_point(level), normal_point((1 + level) / 2)
    side, reason = ("above", "shortfall") if under > over else ("below", "excess")
    points = normal_points_table(0.6, 0.7, 0.75, 0.8, 0.9, 0.95)
    return Question(
        stem=r"""
            The rate $\theta$ of << nutrient >> that << place >> needs, in kilograms per hectare,
            has the posterior distribution $<< theta.prior >>$. On each hectare, a farmer who
            applies the rate $d$ loses << under >> rupees for every kilogram too little, and
            << over >> rupees for every kilogram too much. In the table, $\Phi$ is the standard
            normal distribution function.

            << points >>""",
        values=locals(),
        hint="Ask when one more kilogram is expected to save just as much as it costs.",
        figure=prior_and_posterior(
            theta, "The area to the left of the best $d$ is $<< level >>$.", (m - 4 * s, rate)
        ),
        parts=[
            Number(
                "Find the rate $d$ with the least posterior expected loss.",
                rate,
                decimals=1,
                marks=2,
                by_hand="m + z*s",
                working=r"""
                    One more kilogram saves << under >> rupees if $\theta > d$, and costs << over >>
                    if $\theta < d$. At the best $d$ these balance,
                    $<< under >> \, P(\theta > d) = << over >> \, P(\theta < d)$, so

                    $$P(\theta < d) = \frac{<< under >>}{<< under >> + << over >>} = << level >>.$$

                    That quantile of the standard normal is $<< z | 3 >>$, and so
                    $d = << m >> + << z | bracket >> \times << s >> << answer >>$. It lies
                    << side >> the mean because << reason >> is the dearer mistake.""",
                slips=[
                    Slip(m, "That is the mean, which is best only when the two costs are equal."),
                    Slip("m - z*s", "That swaps the two costs."),
                    Slip("m + z*sqrt(s)", "That reads the sd as a variance."),
                    Slip("m + (level - 1/2)*s", "That uses a probability in place of its $z$."),
                    Slip(
                        "m + two_sided*s",
                        "That is the upper end of a central interval of probability << level >>.",
                    ),
                ],
            )
        ],
    )
