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


@question(level=2)
def fertiliser_rate(draw: Draw) -> Question:
    crop = draw.choice(["maize", "wheat", "rice", "cotton"])
    m, s, unit = draw.integer(100, 200, 5), draw.integer(12, 30), draw.integer(6, 15)
    under, over = (unit * share for share in draw.choice(COST_RATIOS))
    theta = MODEL.posterior(m=m, s=s)
    rate = theta.estimate("max(under*(theta - d), over*(d - theta))", under=under, over=over)
    level = Fraction(under, under + over)
    z = normal_point(level)
    side, reason = ("above", "shortfall") if under > over else ("below", "excess")
    points = normal_points_table(0.6, 0.7, 0.75, 0.8, 0.9, 0.95)
    return Question(
        stem=r"""
            The best nitrogen rate $\theta$ for a field of << crop >>, in kilograms per hectare,
            has the posterior distribution $<< theta.prior >>$. A farmer who applies the rate $d$
            loses << under >> rupees a hectare for each unit by which $d$ falls short of $\theta$,
            and << over >> rupees a hectare for each unit by which it exceeds $\theta$. In the
            table, $\Phi$ is the standard normal distribution function.

            << points >>""",
        values=locals(),
        figure=prior_and_posterior(
            theta, "The area to the left of the best rate is $<< level >>$.", (m - 4 * s, rate)
        ),
        parts=[
            Number(
                "Find the rate $d$ with the least posterior expected loss.",
                rate,
                decimals=1,
                marks=2,
                by_hand="m + z*s",
                working=r"""
                    One more unit saves << under >> rupees if $\theta > d$, and costs << over >> if
                    $\theta < d$. At the best rate these balance,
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
                    Slip("m + z*s*max(under/over, over/under)", "That applies the costs twice."),
                ],
            )
        ],
    )
