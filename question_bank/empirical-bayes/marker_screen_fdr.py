"""The null proportion and false discovery rates in a marker screen."""

from fractions import Fraction
from itertools import pairwise

from bayesdrill.questions import Draw, Number, Question, Slip, exact_text, question, table
from bayesdrill.solver.results import false_discovery_rate, null_proportion

SETTINGS = [
    ("marker", "an association with grain length in rice"),
    ("gene", "a change in expression under drought in chickpea"),
    ("marker", "an association with milk fat in buffaloes"),
    ("metabolite", "a response to rust infection in wheat"),
]


@question(level=3)
def marker_screen_fdr(draw: Draw) -> Question:
    item, effect = draw.choice(SETTINGS)
    m, truth = draw.integer(1000, 6000, 200), draw.decimal(0.65, 0.9, 0.002)
    strict, loose = draw.decimal(0.005, 0.01, 0.005), draw.decimal(0.03, 0.05, 0.01)
    cut = Fraction(draw.choice([40, 60, 70, 75]), 100)
    bins = list(pairwise([Fraction(0), strict, loose, Fraction(1, 5), cut, Fraction(1)]))
    # The share of the real effects in each bin. None reaches the last.
    real = [draw.decimal(0.3, 0.45, 0.01), draw.decimal(0.2, 0.3, 0.01), Fraction(22, 100)]
    real += [1 - sum(real, Fraction(0)), Fraction(0)]
    counts = [
        round(m * (truth * (high - low) + (1 - truth) * share))
        for (low, high), share in zip(bins, real, strict=True)
    ]
    counts[3] += m - sum(counts)
    first, second, *_, above = counts
    found, nulls = first + second, null_proportion(above, tests=m, cut=cut)
    rate = false_discovery_rate(found, tests=m, nulls=nulls, up_to=loose)
    local = false_discovery_rate(second, tests=m, nulls=nulls, over=strict, up_to=loose)
    labels = (f"${exact_text(low)} < p \\le {exact_text(high)}$" for low, high in bins)
    data = table(["$p$-value", f"{item.title()}s"], *zip(labels, counts, strict=True))
    return Question(
        stem=r"""
            Each of << m >> << item >>s is tested for << effect >>. A proportion $\pi_0$ are null:
            they have no effect, and their $p$-values are uniform on $(0, 1)$. Assume that a
            << item >> with a real effect never gives $p > << cut >>$.

            << data >>""",
        values=locals(),
        hint="""
            Null $p$-values spread evenly, so a range that holds only nulls shows how many there
            are. Then compare the nulls expected in any other range with the count seen there.""",
        parts=[
            Number(
                r"Estimate $\pi_0$ from the number of $p$-values above $<< cut >>$.",
                nulls,
                by_hand="above/(m*(1 - cut))",
                working=r"""
                    A share $<< 1 - cut >>$ of the nulls fall there, and nothing else does. So
                    $\hat\pi_0 = << above >>/(<< m >> \times << 1 - cut >>) << answer >>$.""",
                slips=[
                    Slip("above/m", "That leaves out the nulls with smaller $p$-values."),
                    Slip("1 - nulls", "That is the proportion with a real effect."),
                    Slip("above/(m*cut)", "That divides by the cut, not by the width above it."),
                    Slip("1 - found/m", "That takes the nulls to be those with $p > << loose >>$."),
                ],
            ),
            Number(
                r"""
                Every << item >> with $p \le << loose >>$ is declared a discovery. Using your
                $\hat\pi_0$, estimate the false discovery rate of this list.""",
                rate,
                by_hand="nulls*m*loose/found",
                working=r"""
                    We expect $<< nulls >> \times << m >> \times << loose >> <<= nulls*m*loose >>$
                    nulls among the $<< first >> + << second >> = << found >>$ discoveries. Their
                    share is $<< nulls*m*loose >>/<< found >> << answer >>$.""",
                slips=[
                    Slip(loose, "That is the chance that a null is listed, which is the reverse."),
                    Slip("m*loose/found", r"That takes $\pi_0 = 1$, as Benjamini and Hochberg do."),
                    Slip("1 - rate", "That is the share of the discoveries that are real."),
                    Slip("nulls*loose", "That divides by all the tests, not by the discoveries."),
                ],
            ),
            Number(
                r"""
                One << item >> is picked at random from those with
                $<< strict >> < p \le << loose >>$. Estimate the probability that it is null.""",
                local,
                by_hand="nulls*m*(loose - strict)/second",
                working=r"""
                    This range has width $<< loose - strict >>$, so it should hold about
                    $<< nulls*m*(loose - strict) >>$ nulls. The local rate is
                    $<< nulls*m*(loose - strict) >>/<< second >> << answer >>$. It is above the
                    rate for the whole list, which also holds the strongest results.""",
                slips=[
                    Slip("nulls*m*(loose - strict)/found", "That divides by all the discoveries."),
                    Slip("nulls*m*loose/second", "That counts the nulls below this range too."),
                    Slip("m*(loose - strict)/second", r"That takes $\pi_0 = 1$."),
                    Slip("1 - local", "That is the probability of a real effect."),
                ],
            ),
        ],
    )
