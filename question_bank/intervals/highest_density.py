"""Highest-density sets for posteriors of three shapes."""

from fractions import Fraction
from itertools import accumulate

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    cells,
    prior_and_posterior,
    question,
    table,
)

MONOTONE = Model("theta ~ Beta(1, b)")
DISCRETE = Model("k ~ Discrete(0: p0, 1: p1, 2: p2, 3: p3, 4: p4, 5: p5)")
BIMODAL = Model("mu ~ Density(abs(mu - dip), start, stop)")
SETTINGS = [
    ("seeds in a lot that carry smut", "infested bins in a store"),
    ("tubers in a stock that carry a virus", "blighted fields on a farm"),
    ("hens in a flock that carry salmonella", "infected sheds on a farm"),
]


def first_to_reach(masses: list[Fraction], level: Fraction) -> Fraction:
    return next(total for total in accumulate(masses) if total >= level)


@question(level=3)
def highest_density(draw: Draw) -> Question:
    carriers, counted = draw.choice(SETTINGS)
    percent, b = draw.choice([80, 85, 90]), draw.integer(5, 20)
    level = Fraction(percent, 100)
    alpha = 1 - level

    rare = [draw.integer(10, 45), draw.integer(50, 85), draw.integer(90, 135)]
    common = [draw.integer(140, 185), draw.integer(200, 260)]
    masses = [Fraction(x, 1000) for x in draw.shuffle([*rare, *common, 1000 - sum(rare + common)])]
    ranked = sorted(masses, reverse=True)
    held = first_to_reach(ranked, level)
    draw.require(held - level > 0.002 and abs(first_to_reach(masses, level) - held) > 0.002)
    size = list(accumulate(ranked)).index(held) + 1
    taken, short = ranked[:size], held - ranked[size - 1]
    chances = table(["$k$", *range(6)], ["Probability", *cells(masses, 3)])
    k = DISCRETE.posterior(**{f"p{value}": mass for value, mass in enumerate(masses)})
    members = [int(value.value) for value, _ in k.hpd(level)]

    start, (left, right) = draw.integer(2, 9), draw.sample([4, 5, 6, 7], 2)
    dip, stop = start + left, start + left + right
    gap = float(alpha * (left**2 + right**2) / 2) ** 0.5
    mu = BIMODAL.posterior(start=start, dip=dip, stop=stop)
    return Question(
        stem="""
            The << percent >>% highest posterior density (HPD) set takes values in falling order of
            posterior density, or of probability, until it holds at least << percent >>% of the
            posterior.""",
        values=locals(),
        hint="Sketch each posterior, and lower a level line until enough lies above it.",
        figure=prior_and_posterior(
            mu, "The V-shaped posterior's HPD set omits the shaded gap.", (dip - gap, dip + gap)
        ),
        parts=[
            Number(
                r"""
                The proportion $\theta$ of << carriers >> has the posterior
                $\operatorname{Beta}(1, << b >>)$. Find the upper end of its HPD set.""",
                MONOTONE.posterior(b=b).hpd(level)[0][1],
                by_hand="1 - alpha^(1/b)",
                working=r"""
                    The density $<< b >> (1 - \theta)^{<< b - 1 >>}$ falls all the way, so the set
                    runs from 0 to some $u$, and all of $<< alpha >>$ lies above it. Solving
                    $(1 - u)^{<< b >>} = << alpha >>$ gives $u << answer >>$.""",
                slips=[
                    Slip("1 - (alpha/2)^(1/b)", "That is the equal-tailed upper limit."),
                    Slip("1 - level^(1/b)", "That leaves << percent >>% above the limit."),
                    Slip("alpha^(1/b)", r"That is the limit for $1 - \theta$."),
                    Slip("1 - alpha^(1/(b - 1))", "That uses the density's power for the tail."),
                ],
            ),
            Number(
                """
                The number $k$ of << counted >> has this posterior.

                << chances >>

                Find the total posterior probability of the values in its HPD set.""",
                k.probability(" and ".join(f"k != {x}" for x in range(6) if x not in members)),
                by_hand="held",
                working=r"""
                    Take the largest probabilities in turn: $<< taken >>$. Without the last they
                    total $<< short >>$, which is too little. So the set is $\{<< members >>\}$,
                    with probability $P << answer >>$. Its values need not be neighbours.""",
                slips=[
                    Slip(level, "A discrete set seldom holds exactly its stated level."),
                    Slip(short, "That stops one value short of the level."),
                    Slip(first_to_reach(masses, level), "That takes the values in order of $k$."),
                    Slip(1 - held, "That is the probability outside the set."),
                ],
            ),
            Number(
                r"""
                A parameter $\mu$ has a posterior density proportional to $|\mu - << dip >>|$ for
                $<< start >> \le \mu \le << stop >>$, and zero elsewhere. Find the least value above
                << dip >> in its HPD set.""",
                mu.hpd(level)[1][0],
                decimals=2,
                marks=2,
                by_hand="dip + sqrt(alpha*(left^2 + right^2)/2)",
                working=r"""
                    There is a peak at each end, so the set is two intervals. The density is equal
                    at their inner ends, so the gap is $<< dip >> \pm g$. The two triangles over the
                    gap have area $g^2$, out of $(<< left >>^2 + << right >>^2)/2$ in all. Setting
                    that share to $<< alpha >>$ gives $g <<= gap >>$, and $\mu << answer >>$.""",
                slips=[
                    Slip("dip + alpha*(left + right)/2", "That omits a share of length, not area."),
                    Slip("dip + gap*sqrt(2)", "That omits << 100 - percent >>% on each side."),
                    Slip("dip + right*sqrt(alpha)", "That cuts the two sides at unequal heights."),
                    Slip("dip - gap", "That is the lower end of the gap."),
                ],
            ),
        ],
    )
