"""Ranking entries whose trial means differ in precision."""

from collections.abc import Mapping
from fractions import Fraction
from itertools import pairwise

from bayesdrill.questions import Choice, Draw, Model, Number, Question, Slip, cells, question, table

MODEL = Model("theta ~ Normal(mu, var=between); y ~ Normal(theta, var=within/n)")
ONE_UNIT = Model("y ~ Normal(theta, var=within)")
NAMES = ["P", "Q", "R", "S"]
# What varies, one entry, what is measured on, and a typical level.
SETTINGS = [
    ("yields of chickpea varieties, in quintals per hectare", "variety", "plot", 18),
    ("yields of soybean lines, in quintals per hectare", "line", "plot", 22),
    ("daily milk yields of bulls' daughters, in litres", "bull", "daughter", 16),
    ("yields of guava clones, in kilograms per tree", "clone", "tree", 35),
]


def ranked(scores: Mapping[str, Fraction | int]) -> list[str]:
    return sorted(NAMES, key=lambda name: -scores[name])


@question(level=2)
def rerank(draw: Draw) -> Question:
    measure, entry, unit, level = draw.choice(SETTINGS)
    mu, between, within = level + draw.integer(-3, 3), draw.integer(2, 5), draw.integer(6, 16)
    # Fewer units give wilder averages, as in a real trial.
    sizes = dict(zip(NAMES, draw.sample([1, 2, 3, 4, 6, 8, 12], 4), strict=True))
    means = {x: mu + draw.decimal(1, 3 + Fraction(4, n), 0.1) for x, n in sizes.items()}
    shrink = {x: Fraction(within, within + n * between) for x, n in sizes.items()}
    shrunk = {x: shrink[x] * mu + (1 - shrink[x]) * means[x] for x in NAMES}
    order, raw = ranked(shrunk), ranked(means)
    draw.require(all(shrunk[x] - shrunk[y] > 0.05 for x, y in pairwise(order)))
    # The order changes in most variants but not all, so neither guess is safe.
    draw.require(len(set(means.values())) == 4 and (order != raw or draw.integer(1, 2) == 1))
    top = raw[0]
    n, ybar, weight = sizes[top], means[top], shrink[top]
    theta = MODEL.posterior(mu=mu, between=between, within=within, n=n, y=ybar)
    law = ONE_UNIT.symbolic_posterior(within=within).prior
    swapped = {x: shrink[x] * (means[x] - mu) for x in NAMES}
    wrong = {", ".join(ranked(sizes)): "That ranks by replication alone."}
    wrong[", ".join(ranked(swapped))] = "That swaps the weights $B$ and $1 - B$."
    wrong[", ".join(raw)] = "That ranks the raw averages, or shrinks them all equally."
    wrong.pop(right := ", ".join(order), None)
    for k in draw.shuffle(range(3)):
        near = [*order[:k], order[k + 1], order[k], *order[k + 2 :]]
        if len(wrong) < 3:
            wrong.setdefault(", ".join(near), f"After shrinkage {near[k + 1]} is above {near[k]}.")
    heading, units = [entry.title(), *NAMES], f"{unit.title()}s"
    trial = table(heading, [units, *sizes.values()], ["Average", *means.values()])
    results = table(
        heading, ["$B$", *cells(shrink.values(), 3)], ["Posterior mean", *cells(shrunk.values(), 2)]
    )
    return Question(
        stem=r"""
            The true mean << measure >>, are independent draws $\theta \sim << theta.prior >>$, one
            for each << entry >>. Given its $\theta$, the yields of a << entry >>'s << unit >>s are
            independent $<< law >>$. The table shows four promising entries in a trial.

            << trial >>""",
        values=locals(),
        hint="Each average has its own sampling variance, and so its own shrinkage factor.",
        working=r"""
            An average $\bar y$ of $n$ << unit >>s has variance $V = << within >>/n$. The posterior
            mean is $B \times << mu >> + (1 - B) \, \bar y$, with $B = V/(V + << between >>)$. So a
            << entry >> with few << unit >>s is pulled further towards $<< mu >>$.""",
        parts=[
            Number(
                r"Find the posterior mean of $\theta$ for << entry >> << top >>.",
                theta.mean(),
                decimals=2,
                by_hand="weight*mu + (1 - weight)*ybar",
                working=r"""
                    Here $V <<= within/n >>$ and $B <<= weight >>$, which gives
                    $<< weight >> \times << mu >> + << 1 - weight >> \times << ybar >>
                    << answer >>$.""",
                slips=[
                    Slip("weight*ybar + (1 - weight)*mu", "That swaps $B$ and $1 - B$."),
                    Slip(ybar, "That is the entry's own average, with no shrinkage."),
                    Slip(
                        "(within^2/n*mu + between^2*ybar)/(within^2/n + between^2)",
                        "That squares the two variances, as if they were sds.",
                    ),
                    Slip("(mu + ybar)/2", "That weights the two equally, whatever the precision."),
                ],
            ),
            Choice(
                "Rank the four by posterior mean, highest first.",
                right,
                working="""
                    Shrink each average by its own factor. The order is << right >>.

                    << results >>""",
                slips=[Slip(option, why) for option, why in wrong.items()],
            ),
        ],
    )
