"""Whether a seed lot is good or poor, from a germination test."""

from math import comb

from bayesdrill.questions import Draw, Model, Number, Question, Slip, prior_and_posterior, question

MODEL = Model("theta ~ Discrete(good: share, poor: 1 - share); x ~ Binomial(n, theta)")


@question(level=2)
def seed_lot(draw: Draw) -> Question:
    crop = draw.choice(["wheat", "chickpea", "mustard", "sorghum", "lentil"])
    good, poor = draw.decimal(0.8, 0.95, 0.05), draw.decimal(0.5, 0.7, 0.05)
    share, n = draw.decimal(0.6, 0.9, 0.05), draw.integer(8, 15)
    x = draw.integer(round(n * poor), n - 1)
    if_good, if_poor = (comb(n, x) * p**x * (1 - p) ** (n - x) for p in (good, poor))
    draw.require(0.1 < share * if_good / (share * if_good + (1 - share) * if_poor) < 0.95)
    theta = MODEL.posterior(good=good, poor=poor, share=share, n=n, x=x)
    evidence, is_good = theta.evidence(), theta.probability("theta = good")
    return Question(
        stem=r"""
            A supplier's lots of << crop >> seed are of two kinds. In a good lot each seed
            germinates with probability $\theta = << good >>$, and in a poor lot with probability
            $\theta = << poor >>$. Of all lots, << 100*share >>% are good. Given the kind of lot,
            seeds germinate independently. In a test of << n >> seeds from one lot, chosen at
            random, << x >> germinate.""",
        values=locals(),
        hint="Multiply each kind's prior by its binomial likelihood, and divide by the sum.",
        working=r"""
            The likelihood is binomial, $\binom{<< n >>}{<< x >>} \theta^{<< x >>}
            (1 - \theta)^{<< n - x >>}$. << theta.steps >>""",
        figure=prior_and_posterior(theta, "How the test moves belief between the two kinds."),
        parts=[
            Number(
                "Before the test, what was the probability that exactly << x >> would germinate?",
                evidence,
                decimals=4,
                by_hand="share*if_good + (1 - share)*if_poor",
                working=r"By total probability it is the sum of the products: $P(x) << answer >>$.",
                slips=[
                    Slip("(if_good + if_poor)/2", "That treats the two kinds as equally common."),
                    Slip("evidence/binomial(n, x)", "That leaves out the binomial coefficient."),
                    Slip("share*if_good", "That counts the good lots only."),
                    Slip("if_good + if_poor", "That adds the likelihoods without their priors."),
                ],
            ),
            Number(
                "Find the posterior probability that the lot is good.",
                is_good,
                by_hand="share*if_good/evidence",
                working=r"""
                    Divide the good lot's product by that sum:
                    $P(\text{good} \mid x) = << share*if_good >> / << evidence >> << answer >>$.""",
                slips=[
                    Slip("share*if_good", "That is prior times likelihood, not yet normalised."),
                    Slip("if_good/(if_good + if_poor)", "That ignores the unequal priors."),
                    Slip("1 - is_good", "That is the probability that the lot is poor."),
                    Slip(if_good, "That is P(data given good), the reverse condition."),
                ],
            ),
            Number(
                "Find the probability that one more seed from this lot germinates.",
                theta.mean(),
                by_hand="is_good*good + (1 - is_good)*poor",
                working=r"""
                    The kind is still unknown, so average the two rates over the posterior:
                    $<< is_good >> \times << good >> + << 1 - is_good >> \times << poor >>
                    << answer >>$.""",
                slips=[
                    Slip("share*good + (1 - share)*poor", "That averages over the prior."),
                    Slip("x/n", "That is the sample proportion: it ignores the two known rates."),
                    Slip(
                        good if is_good.value > 0.5 else poor,
                        "That plugs in the likelier rate instead of averaging.",
                    ),
                ],
            ),
        ],
    )
