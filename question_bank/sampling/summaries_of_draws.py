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


@question(level=2)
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
                working="An expectation is estimated by an average: $<< total >>/20 << answer >>$.",
                slips=[
                    Slip((x[9] + x[10]) / 2, "That is the median of the draws."),
                    Slip((x[0] + x[19]) / 2, "That averages only the two extremes."),
                    Slip("total/19", "The divisor $n - 1$ belongs to a variance, not a mean."),
                ],
            ),
            Number(
                r"Estimate the posterior probability that $\theta > << mark | 2 >>$.",
                theta.probability("theta > mark", mark=mark),
                decimals=2,
                by_hand="above/20",
                working="""
                    A probability is estimated by a share of the draws. Of the 20, << above >> lie
                    strictly above the mark, and $<< above >>/20 << answer >>$.""",
                slips=[
                    Slip("1 - above/20", "That is the share that do not exceed the mark."),
                    Slip("(above + 1)/20", "That counts the draw that equals the mark."),
                    Slip("above/(20 - above)", "That is the odds, not the probability."),
                    Slip(sum(x[-above:]) / total, "That adds the draws up. Count them instead."),
                ],
            ),
            Number(
                """
                The << 5*held >>% equal-tailed interval runs from one draw to another, and holds
                << held >> draws, counting its ends. Find its << end >> limit.""",
                theta.quantile(level),
                decimals=2,
                by_hand="limit",
                working="""
                    The << 2*tail >> draws outside it are shared equally between the tails. Drop
                    << tail >> from each end, and the << end >> limit is the next draw:
                    $\\theta << answer >>$.""",
                slips=[
                    Slip(ranked[2 * tail], "That drops all << 2*tail >> draws from one tail."),
                    Slip(ranked[tail - 1], "That is the last draw dropped, not the first kept."),
                    Slip(ranked[19 - tail], "That is the other limit."),
                    Slip(ranked[0], "That is the most extreme draw, so nothing was dropped."),
                ],
            ),
            Number(
                "Find the width of the shortest interval that holds << held >> of the draws.",
                shortest_width(x, held),
                decimals=2,
                by_hand="high - low",
                working="""
                    Slide a window of << held >> consecutive draws along the list. Its widths are
                    $<< widths >>$. The least is $<< high >> - << low >> << answer >>$. This
                    estimates the HPD interval, which need not leave equal tails.""",
                slips=[
                    Slip(widths[tail], "That is the width of the equal-tailed interval."),
                    Slip(
                        min(b - a for a, b in zip(x, x[held:], strict=False)),
                        "That spans << held >> gaps, and so holds one draw too many.",
                    ),
                    Slip(x[19] - x[0], "That is the range of all the draws."),
                    Slip((high - low) / 2, "That is half the width."),
                ],
            ),
        ],
    )
