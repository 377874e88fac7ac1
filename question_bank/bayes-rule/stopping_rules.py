"""Sufficiency and the likelihood principle under two stopping rules."""

from bayesdrill.questions import Distribution, Draw, Model, Multi, Number, Question, Slip, question

# Under the second design, what is random is the number of zeros before the last one.
BETA = Model("theta ~ Beta(a, b); zeros ~ NegativeBinomial(r, theta)")
TWO_VALUES = Model("theta ~ Discrete(low: w, high: 1 - w); zeros ~ NegativeBinomial(r, theta)")
SETTINGS = [
    ("plants", "plant", "is diseased"),
    ("mangoes", "mango", "holds a fruit-fly larva"),
    ("seeds", "seed", "is dormant"),
    ("ewes", "ewe", "carries twins"),
]
TRUE = {
    r"The two inspectors have the same maximum likelihood estimate of $\theta$.": """
        Their likelihoods are proportional, so both peak at $<< r >>/<< n >>$.""",
    r"Under the first design, the number of ones is sufficient for $\theta$.": """
        With the length fixed, a record's probability depends on it only through that number.""",
    r"Under the second design, the length of the record is sufficient for $\theta$.": """
        With the number of ones fixed, a record's probability depends only on its length.""",
    r"The two designs have different Jeffreys priors for $\theta$.": r"""
        They are proportional to $\theta^{-1/2}(1 - \theta)^{-1/2}$ and
        $\theta^{-1}(1 - \theta)^{-1/2}$, as Fisher information averages over unseen records.""",
    r"""A third inspector with the same prior and record, who stopped at a time unrelated to
    $\theta$, would have the first inspector's posterior.""": r"""
        Such a rule multiplies the likelihood by a factor free of $\theta$, which cancels.""",
}
FALSE = {
    r"""In a test of $\theta = 0.5$ against $\theta < 0.5$, the two designs give the same exact
    p-value.""": """
        One sums over << r >> or fewer ones in << n >>, and the other over << r - 1 >> or fewer in
        the first << n - 1 >>, a smaller event. P-values do not obey the likelihood principle.""",
    r"The proportion of ones in the record is unbiased for $\theta$ under both designs.": r"""
        Under the second it is $<< r >>/N$, where the length $N$ has mean $<< r >>/\theta$. By
        Jensen's inequality, the proportion's mean exceeds $\theta$.""",
    """The first inspector's number of ones and the second inspector's length of record had the same
    prior predictive probability.""": r"""
        They stand in the ratio $\binom{<< n >>}{<< r >>}$ to $\binom{<< n - 1 >>}{<< r - 1 >>}$,
        since the second record must end in a one. The constants cancel only in the posterior.""",
    """By the likelihood principle, analysts who see the same record must reach the same posterior
    even if their priors differ.""": """
        It says how the data enter. The prior still multiplies the likelihood.""",
    """An inspector who chose to stop once the posterior mean passed a set level would have to
    correct the posterior for that rule.""": r"""
        The rule depends only on the record, so it adds no factor in $\theta$ to the likelihood.""",
}


@question(level=3)
def stopping_rules(draw: Draw) -> Question:
    units, unit, outcome = draw.choice(SETTINGS)
    a, b = draw.integer(1, 4), draw.integer(2, 8)
    r, zeros = draw.integer(3, 5), draw.integer(6, 11)
    n, record = r + zeros, [*draw.shuffle([1] * (r - 1) + [0] * zeros), 1]
    low, high = draw.decimal(0.1, 0.25, 0.05), draw.decimal(0.3, 0.5, 0.05)
    at_low, at_high = (x**r * (1 - x) ** zeros for x in (low, high))
    theta = BETA.posterior(a=a, b=b, r=r, zeros=zeros)
    return Question(
        stem=r"""
            Each << unit >> in a large population << outcome >> with probability $\theta$,
            independently of the rest. Two inspectors, each with the prior $<< theta.prior >>$,
            examine separate << units >> one at a time. They write 1 if the << unit >>
            << outcome >> and 0 if not, and neither sees the other's data. The first inspector's
            design is to examine exactly << n >>, and the second's is to stop on reaching << r >>
            ones. By chance they write down the same record:

            $$<< record >>$$""",
        values=locals(),
        hint=r"Write each design's likelihood, and see which factors involve $\theta$.",
        working=r"""
            The record has << r >> ones and << zeros >> zeros, and their order does not matter. The
            first inspector's count has probability $\binom{<< n >>}{<< r >>} \theta^{<< r >>}
            (1 - \theta)^{<< zeros >>}$. The second inspector's record must end in a one, so its
            length has probability $\binom{<< n - 1 >>}{<< r - 1 >>} \theta^{<< r >>}
            (1 - \theta)^{<< zeros >>}$. Only the constants differ.""",
        parts=[
            Distribution(
                r"Find the second inspector's posterior distribution of $\theta$.",
                theta.distribution,
                working="""
                    The constant cancels on normalising. Add the ones to << a >> and the zeros to
                    << b >>, which gives $<< answer >>$, just as for the first inspector.""",
                slips=[
                    Slip("Beta(a + r - 1, b + zeros)", "The last one is data too, and counts."),
                    Slip("Beta(a + r, b + n)", "That adds the whole length, not just the zeros."),
                    Slip("Beta(a + r - 1, b + n)", "That drops the last one, and adds the length."),
                    Slip("Beta(a + zeros, b + r)", "That swaps the ones and the zeros."),
                ],
            ),
            Number(
                r"""
                If $\theta = << high >>$, what is the probability that the second design gives a
                record of length exactly << n >>?""",
                TWO_VALUES.posterior(w=0, low=low, high=high, r=r, zeros=zeros).evidence(),
                decimals=4,
                by_hand="binomial(n - 1, r - 1)*at_high",
                working=r"""
                    Here the design does matter: $<< binomial(n - 1, r - 1) >> \times
                    << high >>^{<< r >>} \times << 1 - high >>^{<< zeros >>} << answer >>$.""",
                slips=[
                    Slip("binomial(n, r)*at_high", "That is binomial, as for the first design."),
                    Slip(at_high, "That is for one order only, not every record of that length."),
                    Slip("binomial(n - 1, r - 1)*at_high/high", "That omits the final one."),
                    Slip("binomial(n, r - 1)*at_high", "That lets an earlier one fall last."),
                ],
            ),
            Number(
                r"""
                For the second inspector's data, find the likelihood ratio of $\theta = << high >>$
                to $\theta = << low >>$.""",
                TWO_VALUES.posterior(w=0.5, low=low, high=high, r=r, zeros=zeros).bayes_factor(
                    "theta > low"
                ),
                decimals=2,
                by_hand="(high/low)^r*((1 - high)/(1 - low))^zeros",
                working=r"""
                    The constant cancels again, so both inspectors get
                    $(<< high >>/<< low >>)^{<< r >>} (<< 1 - high >>/<< 1 - low >>)^{<< zeros >>}
                    << answer >>$.""",
                slips=[
                    Slip("at_low/at_high", "That is the ratio the other way up."),
                    Slip("at_high/at_low*low/high", "The last one is data too, and counts."),
                    Slip("(high/low)^r", "That ignores the zeros."),
                    Slip("at_high/at_low*r/n", "That corrects for a design whose factor cancels."),
                ],
            ),
            Multi("Which of these statements are true?", true=TRUE, false=FALSE),
        ],
    )
