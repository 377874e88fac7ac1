"""Updating week by week, and all at once."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question, table

STATE = "theta ~ Discrete(high: prior, low: 1 - prior)"
ONE_COUNT = Model(f"{STATE}; x ~ Binomial(n, theta)")
TWO_COUNTS = Model(f"{STATE}; x1 ~ Binomial(n1, theta); x2 ~ Binomial(n2, theta)")
# The place, its two states, the unit that is checked, and what a check may show.
SETTINGS = [
    ("cotton field", "heavily infested", "lightly infested", "boll", "damaged"),
    ("grain store", "damp", "dry", "sample", "mouldy"),
    ("dairy herd", "badly infected", "mildly infected", "milk sample", "positive"),
    ("seed drill", "worn", "sound", "test row", "gappy"),
]


def updated(prior: Fraction, ratio: Fraction) -> Fraction:
    return prior * ratio / (prior * ratio + 1 - prior)


@question(level=2)
def weekly_updating(draw: Draw) -> Question:
    place, bad, good, unit, hit = draw.choice(SETTINGS)
    prior = draw.decimal(0.2, 0.45, 0.05)
    low, high = draw.decimal(0.1, 0.2, 0.05), draw.decimal(0.3, 0.45, 0.05)
    n1, n2, _ = sizes = [draw.integer(4, 8) for _ in range(3)]
    x1, x2, _ = counts = [draw.integer(1, size // 2) for size in sizes]
    n, x, up, down = sum(sizes), sum(counts), high / low, (1 - high) / (1 - low)
    b1, b2, b3 = (up**k * down ** (size - k) for size, k in zip(sizes, counts, strict=True))
    draw.require(all(0.1 < updated(prior, b) < 0.92 for b in (b1, b1 * b2, b1 * b2 * b3)))
    state = {"prior": prior, "low": low, "high": high}
    first = ONE_COUNT.posterior(n=n1, x=x1, **state).probability("theta = high")
    second = TWO_COUNTS.posterior(n1=n1, x1=x1, n2=n2, x2=x2, **state).probability("theta = high")
    given = table(["Week", 1, 2, 3], ["Checked", *sizes], [hit.capitalize(), *counts])
    return Question(
        stem="""
            A << place >> is either << bad >> or << good >>, and stays so for three weeks. The
            prior probability that it is << bad >> is << prior >>. Each << unit >> is << hit >>
            with probability << high >> if the << place >> is << bad >>, and << low >> otherwise.
            Given the state, all << unit >>s are independent. New ones are checked each week:

            << given >>""",
        values=locals(),
        hint="Each week's posterior is the next week's prior. Use each week's data exactly once.",
        working=r"""
            Let $B$ be the ratio of the likelihoods, << bad >> to << good >>. Bayes' theorem turns
            a probability $p$ into $pB/(pB + 1 - p)$. The binomial coefficients cancel, so $x$
            << hit >> out of $n$ gives

            $$B = \left(\frac{<< high >>}{<< low >>}\right)^x
            \left(\frac{<< 1 - high >>}{<< 1 - low >>}\right)^{n - x}.$$""",
        parts=[
            Number(
                "Find the probability that the << place >> is << bad >>, after week 1.",
                first,
                by_hand="prior*b1/(prior*b1 + 1 - prior)",
                working="""
                    With << x1 >> out of << n1 >>, $B <<= b1 >>$. From $p = << prior >>$, the
                    posterior is $<< prior*b1 >>/(<< prior*b1 >> + << 1 - prior >>) << answer >>$.
                    """,
                slips=[
                    Slip("b1/(b1 + 1)", "That ignores the unequal priors."),
                    Slip(updated(prior, up**x1), "That ignores those that were not << hit >>."),
                    Slip(
                        "prior*binomial(n1, x1)*high^x1*(1 - high)^(n1 - x1)",
                        "That is prior times likelihood, not yet normalised.",
                    ),
                    Slip("1 - first", "That is the probability that it is << good >>."),
                ],
            ),
            Number(
                "Update that probability with the data of week 2.",
                second,
                by_hand="first*b2/(first*b2 + 1 - first)",
                working="""
                    The prior is now $p <<= first >>$. With << x2 >> out of << n2 >>, $B <<= b2 >>$,
                    which gives $<< first*b2 >>/(<< first*b2 >> + << 1 - first >>) << answer >>$.
                    """,
                slips=[
                    Slip(updated(prior, b2), "That goes back to the first prior, losing week 1."),
                    Slip(updated(prior, b1**2 * b2), "That counts week 1 twice."),
                    Slip("b1*b2/(b1*b2 + 1)", "That uses both weeks, but drops the prior."),
                    Slip("1 - second", "That is the probability that it is << good >>."),
                ],
            ),
            Number(
                """
                An adviser is told only the totals for all three weeks, and updates the original
                prior once. Find the adviser's probability that the << place >> is << bad >>.""",
                ONE_COUNT.posterior(n=n, x=x, **state).probability("theta = high"),
                by_hand="second*b3/(second*b3 + 1 - second)",
                working=r"""
                    The totals are << x >> out of << n >>, so $B <<= b1*b2*b3 >>$. From
                    $p = << prior >>$, the posterior is
                    $<< prior*b1*b2*b3 >>/(<< prior*b1*b2*b3 >> + << 1 - prior >>) << answer >>$.

                    A third weekly step, with $p <<= second >>$ and $B <<= b3 >>$, also gives
                    $<< second*b3 >>/(<< second*b3 >> + << 1 - second >>) << answer >>$. The two
                    must match, because the pooled $B$ is the product of the weekly ones.""",
                slips=[
                    Slip(updated(prior, b3), "That uses week 3 alone."),
                    Slip(
                        updated(prior, (b1 * b2) ** 2 * b3),
                        "That applies the totals to week 2's posterior, counting two weeks twice.",
                    ),
                    Slip("b1*b2*b3/(b1*b2*b3 + 1)", "That ignores the unequal priors."),
                    Slip(
                        sum(updated(prior, b) for b in (b1, b2, b3)) / Fraction(3),
                        "That averages three separate posteriors. Evidence multiplies.",
                    ),
                ],
            ),
        ],
    )
