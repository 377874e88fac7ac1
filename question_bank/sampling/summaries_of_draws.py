"""A mean, a probability and two intervals from posterior draws."""

from fractions import Fraction
from itertools import pairwise

from bayesdrill.questions import Draw, Model, Number, Question, Slip, cells, question, table
from bayesdrill.solver.results import shortest_width

COUNTS = "lambda ~ Gamma(1, rate=0.1); y ~ Poisson(lambda); y = {count}"
DRAWS = Model(f"theta ~ Discrete({', '.join(f'x{k}: 1/20' for k in range(20))})")
SETTINGS = [
    "the mean number of aphids on a tiller",
    "the mean number of weeds in a quadrat",
    "the mean number of lesions on a leaf",
    "the mean number of weevils in a sack of grain",
]


@question(level=2, alone="abcd")
def summaries_of_draws(draw: Draw) -> Question:
    from bayesdrill import mcmc

    quantity = draw.choice(SETTINGS)
    model = COUNTS.format(count=draw.integer(2, 8))
    run = mcmc.sample(
        model, seed=draw.integer(1, 10**6), sampler="gibbs", chains=1, draws=40, warmup=0
    )
    distinct = dict.fromkeys(Fraction(f"{value:.2f}") for value in run.draws["lambda"][0])
    x = sorted(list(distinct)[:20])
    # With fewer above the mark, the odds would be too near the probability.
    above, tail = draw.integer(3, 9), draw.integer(2, 3)
    held, mark, total = 20 - 2 * tail, x[19 - above], sum(x)
    end, ranked = draw.choice([("lower", x), ("upper", x[::-1])])
    limit = ranked[tail]
    widths = [high - low for low, high in zip(x, x[held - 1 :], strict=False)]
    best = widths.index(min(widths))
    centres = sorted([total / Fraction(20), (x[9] + x[10]) / 2, (x[0] + x[19]) / 2])
    draw.require(all(b - a > 0.03 for a, b in pairwise(centres)))
    draw.require(widths[tail] - widths[best] > 0.02 and abs(limit - ranked[tail - 1]) > 0.02)
    low, high = x[best], x[best + held - 1]
    # Half a draw inside the tail's edge, so that no convention for quantiles matters.
    level = Fraction(2 * x.index(limit) + 1, 40)
    theta = DRAWS.posterior(**{f"x{k}": value for k, value in enumerate(x)})
    shown = table(
        ["Ranks", *[""] * 5],
        *([f"{k + 1} to {k + 5}", *cells(x[k : k + 5], 2)] for k in range(0, 20, 5)),
    )
    return Question(
        stem=r"""
            Here are 20 draws from the posterior of $\theta$, << quantity >>, in increasing order.

            << shown >>

            Answer from these draws alone, with no interpolation.""",
        values=locals(),
        hint="Treat the draws as a distribution in which each has the same probability.",
        parts=[
            Number(
                r"Estimate the posterior mean of $\theta$.",
                theta.mean(),
                decimals=2,
                by_hand="total/20",
                working="""
                    By the law of large numbers, the average of draws from a distribution converges
                    to its mean. So we estimate the posterior mean by the average of the draws. The
                    20 draws sum to $<< total >>$, so the estimate is
                    $<< total >>/20 << answer >>$.""",
                slips=[
                    Slip(
                        (x[9] + x[10]) / 2,
                        "This is the median of the draws. For the mean, average all 20 of them.",
                    ),
                    Slip(
                        (x[0] + x[19]) / 2,
                        "You averaged only the smallest and largest draws. Average all 20.",
                    ),
                    Slip(
                        "total/19",
                        "You divided by 19, as for a sample variance. For a mean, divide by 20.",
                    ),
                ],
            ),
            Number(
                r"Estimate the posterior probability that $\theta > << mark | 2 >>$.",
                theta.probability("theta > mark", mark=mark),
                decimals=2,
                by_hand="above/20",
                working="""
                    We estimate the posterior probability of an event by the proportion of draws
                    for which it happens. The inequality is strict, so the draw that equals
                    $<< mark | 2 >>$ does not count. Of the 20 draws, << above >> are greater than
                    $<< mark | 2 >>$, so the estimate is $<< above >>/20 << answer >>$.""",
                slips=[
                    Slip(
                        "1 - above/20",
                        """This is the proportion of draws that are at most $<< mark | 2 >>$.
                        Subtract it from 1.""",
                    ),
                    Slip(
                        "(above + 1)/20",
                        """You included the draw that equals $<< mark | 2 >>$. Count only those that
                        are strictly greater.""",
                    ),
                    Slip(
                        "above/(20 - above)",
                        "These are the odds. For a probability, divide by all 20 draws.",
                    ),
                    Slip(
                        sum(x[-above:]) / total,
                        "You added the values of the draws. Count the draws instead.",
                    ),
                    Slip(
                        "(above - 1)/20",
                        """
                        You subtracted the rank of the first draw above $<< mark | 2 >>$ from
                        20, which leaves that draw out. Count it too.""",
                    ),
                ],
            ),
            Number(
                """
                The << 5*held >>% equal-tailed interval runs from one draw to another. It contains
                << held >> draws, including the two at its ends. Find its << end >> limit.""",
                theta.quantile(level),
                decimals=2,
                by_hand="limit",
                working=r"""
                    The interval contains << held >> of the 20 draws, so << 2*tail >> draws lie
                    outside it. An equal-tailed interval leaves the same number on each side. So
                    remove the << tail >> smallest and the << tail >> largest draws. The interval
                    then runs from the draw of rank << tail + 1 >> to that of rank << 20 - tail >>,
                    and its << end >> limit is $\theta << answer >>$.""",
                slips=[
                    Slip(
                        ranked[2 * tail],
                        """You removed all << 2*tail >> draws from one tail. Remove << tail >> from
                        each.""",
                    ),
                    Slip(
                        ranked[tail - 1],
                        """This draw is just outside the interval. The limit is the next draw
                        towards the centre.""",
                    ),
                    Slip(
                        ranked[19 - tail],
                        "This is the other limit. The question asks for the << end >> one.",
                    ),
                    Slip(
                        ranked[0],
                        "This is the most extreme draw. First remove << tail >> from each end.",
                    ),
                    Slip(
                        ranked[tail + 1],
                        """
                        You removed the draw at the limit as well. Remove only << tail >> draws
                        from each end.""",
                    ),
                ],
            ),
            Number(
                "Find the width of the shortest interval that contains << held >> of the draws.",
                shortest_width(x, held),
                decimals=2,
                by_hand="high - low",
                working="""
                    The shortest interval must run from the first to the last of << held >>
                    consecutive draws. There are << 21 - held >> such sets: ranks 1 to << held >>,
                    ranks 2 to << held + 1 >>, and so on. Their widths are $<< widths >>$. The
                    smallest is $<< high >> - << low >> << answer >>$.

                    This interval estimates the highest posterior density (HPD) interval, which need
                    not leave equal probabilities in the two tails.""",
                slips=[
                    Slip(
                        widths[tail],
                        """This is the width of the equal-tailed interval. Compare all the sets of
                        << held >> consecutive draws, and take the narrowest.""",
                    ),
                    Slip(
                        min(b - a for a, b in zip(x, x[held:], strict=False)),
                        """Your interval contains << held + 1 >> draws. One that starts at rank $i$
                        should end at rank $i + << held - 1 >>$.""",
                    ),
                    Slip(
                        x[19] - x[0],
                        "This is the range of all 20 draws. Use only << held >> consecutive ones.",
                    ),
                    Slip(
                        (high - low) / 2,
                        "This is half the width. Subtract the lower limit from the upper limit.",
                    ),
                    Slip(
                        min(b - a for a, b in zip(x, x[held - 2 :], strict=False)),
                        """
                        Your interval contains only << held - 1 >> draws. One that starts at
                        rank $i$ should end at rank $i + << held - 1 >>$.""",
                    ),
                ],
            ),
        ],
    )
