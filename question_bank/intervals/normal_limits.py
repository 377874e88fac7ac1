"""A credible limit and a tail probability from a normal posterior."""

from math import sqrt

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    as_fraction,
    normal_point,
    normal_points_table,
    phi,
    phi_agrees,
    phi_table,
    prior_and_posterior,
    question,
)

MODEL = Model("mu ~ Normal(m, var=v)")
# What is measured, its unit, what it is compared with, and the range of its mean.
SETTINGS = [
    ("yield of a new rice variety", "tonnes per hectare", "The standard variety gives", 3, 6.5),
    ("milk yield of cows on a new ration", "litres a day", "The usual ration gives", 9, 16),
    ("protein content of a wheat line", "per cent", "A miller asks for", 10, 14),
    ("weaning weight of lambs of a new cross", "kilograms", "The local breed averages", 14, 22),
]


@question(level=1)
def normal_limits(draw: Draw) -> Question:
    trait, unit, standard, least, most = draw.choice(SETTINGS)
    m, v = draw.decimal(least, most, 0.01), draw.decimal(0.02, 0.3, 0.01)
    percent = draw.choice([80, 90, 95, 98])
    end, sign = draw.choice([("lower", -1), ("upper", 1)])
    check = round(m, 1) + draw.decimal(-0.8, 0.8, 0.1)
    score = (m - check) / as_fraction(sqrt(v))
    draw.require(0.3 < abs(score) < 2 and phi_agrees(score, 2))
    mu = MODEL.posterior(m=m, v=v)
    sd, limits = mu.sd(), mu.interval(percent / 100)
    z, one_tailed = normal_point((100 + percent) / 200), normal_point(percent / 100)
    above, unrooted = phi(score), phi((m - check) / v)
    chance = mu.probability("mu > check", check=check)
    points = normal_points_table(0.8, 0.9, 0.95, 0.975, 0.98, 0.99)
    areas = phi_table(draw, score, (m - check) / v)
    return Question(
        stem=r"""
            After a trial, the mean << trait >>, $\mu$ << unit >>, has the posterior
            distribution $<< mu.prior >>$. The standard normal
            distribution function $\Phi$ has these percentage points:

            << points >>

            It also takes these values, of which you may use the nearest:

            << areas >>""",
        values=locals(),
        hint="Work in posterior standard deviations from the mean, and sketch the tails you need.",
        working=r"The posterior standard deviation is $\sqrt{<< v >>} <<= sd >>$.",
        figure=prior_and_posterior(mu, "The << percent >>% credible interval.", shade=limits),
        parts=[
            Number(
                r"Find the << end >> limit of the << percent >>% equal-tailed credible interval.",
                limits[sign > 0],
                decimals=2,
                by_hand="m + sign*z*sqrt(v)",
                working=r"""
                    Each tail holds $<< (100 - percent)/200 >>$, so we need
                    $\Phi(z) = << (100 + percent)/200 >>$ and $z = << z | 3 >>$. The limits are
                    $<< m >> \pm << z | 3 >> \times << sd >>$, and the << end >> one is
                    $\mu << answer >>$.""",
                slips=[
                    Slip("m + sign*z*v", "That uses the variance where the sd belongs."),
                    Slip(
                        "m + sign*one_tailed*sd",
                        "That leaves << 100 - percent >>% in each tail, not in the two together.",
                    ),
                    Slip(limits[sign < 0], "That is the other limit."),
                    Slip("m + sign*sd", "That goes one sd from the mean, and leaves out $z$."),
                ],
            ),
            Number(
                r"""
                << standard >> $<< check >>$ << unit >>. Find the posterior
                probability that $\mu$ exceeds this.""",
                chance,
                decimals=2,
                by_hand="above",
                working=r"""
                    Standardise, and use the symmetry $1 - \Phi(z) = \Phi(-z)$:

                    $$P(\mu > << check >>) = \Phi\left(\frac{<< m >> - << check >>}{<< sd >>}\right)
                    \approx \Phi(<< score | 2 >>) << answer >>.$$""",
                slips=[
                    Slip(1 - above, "That is the probability of falling short, the other tail."),
                    Slip(unrooted, "That divides by the variance where the sd belongs."),
                    Slip("abs(2*above - 1)", "That is the area between $-z$ and $z$."),
                    Slip("abs(above - 1/2)", "That is the area from the mean to $<< check >>$."),
                ],
            ),
        ],
    )
