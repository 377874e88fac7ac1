"""The probability of beating a check variety by a margin."""

from fractions import Fraction

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    phi,
    phi_agrees,
    phi_table,
    question,
)

MODEL = Model("new ~ Normal(m_new, sd=s_new); check ~ Normal(m_check, sd=s_check)")
DIFFERENCE = Model("delta ~ Normal(lead, sd=sd)")
# The trait and its unit, the range of the check's mean, and the step in which numbers are drawn.
SETTINGS = [
    ("rice", "grain yield", "quintals per hectare", 40, 60, Fraction("0.2")),
    ("sugarcane", "cane yield", "tonnes per hectare", 70, 95, Fraction("0.4")),
    ("mustard", "oil yield", "kilograms per hectare", 600, 850, Fraction(2)),
    ("cotton", "lint yield", "kilograms per hectare", 500, 800, Fraction(4)),
]


@question(level=2)
def beating_the_check(draw: Draw) -> Question:
    crop, trait, unit, least, most, step = draw.choice(SETTINGS)
    m_check = draw.integer(least, most)
    margin, s_new = step * draw.integer(15, 25, 5), step * draw.integer(7, 11)
    # With alike sds and a middling score, each slip moves the probability well clear of the key.
    s_check = s_new - step * draw.integer(1, 2)
    spread = float(s_new**2 + s_check**2) ** 0.5
    lead = margin + step * round(draw.sign() * draw.decimal(0.5, 1.4, 0.1) * spread / step)
    m_new, score = m_check + lead, (lead - margin) / spread
    draw.require(lead > 0 and phi_agrees(score, 2))
    wrong_scores = lead / spread, (lead - margin) / s_new, (lead - margin) / (s_new + s_check)
    beats, areas = phi(score), phi_table(draw, score, *wrong_scores)
    draw.require(all(abs(phi(z) - beats) > 0.03 for z in wrong_scores))
    means = MODEL.posterior(m_new=m_new, s_new=s_new, m_check=m_check, s_check=s_check)
    sd = means.of("new - check").sd()
    chance = DIFFERENCE.posterior(lead=lead, sd=sd).probability("delta > margin", margin=margin)
    return Question(
        stem=r"""
            After a << crop >> trial, the true mean << trait >>s of a new variety and of the check
            variety, in << unit >>, have independent normal posteriors. The new variety's posterior
            has mean $<< m_new >>$ and standard deviation $<< s_new >>$. The check's has mean
            $<< m_check >>$ and standard deviation $<< s_check >>$. Use the nearest of these values
            of the standard normal distribution function:

            << areas >>""",
        values=locals(),
        hint="Find the posterior of the difference, and then measure the margin against it.",
        working=r"""
            Let $\delta$ be the new variety's true mean less the check's. A difference of
            independent normals is normal, here with mean
            $<< m_new >> - << m_check >> = << lead >>$.""",
        parts=[
            Number(
                "Find the posterior standard deviation of the difference between the true means.",
                sd,
                decimals=2,
                by_hand="sqrt(s_new^2 + s_check^2)",
                working=r"""
                    Variances add, even for a difference:
                    $\sqrt{<< s_new >>^2 + << s_check >>^2} << answer >>$.""",
                slips=[
                    Slip("s_new + s_check", "That adds the sds, not the variances."),
                    Slip("sqrt(s_new^2 - s_check^2)", "That subtracts the variances."),
                    Slip("s_new^2 + s_check^2", "That is the variance."),
                    Slip("spread/sqrt(2)", "That averages the variances, where they add."),
                ],
            ),
            Number(
                """
                To be released, the new variety must beat the check by more than $<< margin >>$
                << unit >>. Find the posterior probability that its true mean does so.""",
                chance,
                decimals=2,
                by_hand="beats",
                working=r"""
                    $$P(\delta > << margin >>)
                    = \Phi\left(\frac{<< lead >> - << margin >>}{<< spread >>}\right)
                    \approx \Phi(<< score | 2 >>) << answer >>.$$

                    For a negative score, use $\Phi(-z) = 1 - \Phi(z)$.""",
                slips=[
                    Slip(phi(wrong_scores[0]), "That is the chance of beating the check at all."),
                    Slip(1 - beats, "That is the chance of falling short of the margin."),
                    Slip(phi(wrong_scores[2]), "That adds the sds, not the variances."),
                    Slip(phi(wrong_scores[1]), "That treats the check's mean as known."),
                ],
            ),
        ],
    )
