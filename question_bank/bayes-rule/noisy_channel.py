"""Inferring the bit sent through a noisy channel."""

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

DIRECT = Model("s ~ Bernoulli(p); y ~ Bernoulli((1 - drop)*s + rise*(1 - s))")
RELAYED = Model("""
    s ~ Bernoulli(p)
    relay ~ Bernoulli((1 - drop)*s + rise*(1 - s))
    y ~ Bernoulli((1 - drop)*relay + rise*(1 - relay))
""")
SETTINGS = [
    ("A source sends one bit, 0 or 1, through a noisy channel.", "channel"),
    ("A soil probe sends one bit over a radio link: 1 for dry soil, and 0 for moist.", "link"),
    ("A grain silo's sensor sends one bit along a cable: 1 for warm, and 0 for cool.", "cable"),
    ("A sluice gate sends one bit down a telephone line: 1 for open, and 0 for shut.", "line"),
]


@question(level=3, seen_in=["gate"])
def noisy_channel(draw: Draw) -> Question:
    opening, link = draw.choice(SETTINGS)
    p = draw.decimal(0.2, 0.8, 0.05)
    drop, rise = draw.decimal(0.05, 0.3, 0.05), draw.decimal(0.05, 0.3, 0.05)
    draw.require(drop != rise and 2 * p != 1)
    bit = draw.integer(0, 1)
    other = 1 - bit
    copies = draw.shuffle([bit, bit, other])
    # From here on, `prior` is that of the bit asked about, and `miss` is its chance of a flip.
    prior, miss, fake = (p, drop, rise) if bit else (1 - p, rise, drop)
    rest, keep, stay = 1 - prior, 1 - miss, 1 - fake
    if_bit, if_other = keep**2 * miss, fake**2 * stay
    far_bit, far_other = keep**2 + miss * fake, fake * keep + stay * fake
    link_rates = {"p": p, "drop": drop, "rise": rise}
    event = f"s = {bit}"
    return Question(
        stem="""
            << opening >> The bit is 1 with probability << p >>. The << link >> turns a 1 into a 0
            with probability << drop >>, and a 0 into a 1 with probability << rise >>. Given what
            is put in, each passage through a << link >> is independent of any other.""",
        values=locals(),
        hint="In each case, find the probability of what arrived if 0 was sent and if 1 was sent. "
        "Then weight these by the priors.",
        working="""
            The prior probability of a << bit >> is << prior >>. A << bit >> arrives as << bit >>
            with probability $1 - << miss >> = << keep >>$, and a << other >> arrives as << bit >>
            with probability << fake >>.""",
        parts=[
            Number(
                """
                The bit is sent once, and << bit >> is received. Find the probability that << bit >>
                was sent.""",
                DIRECT.posterior(y=bit, **link_rates).probability(event),
                by_hand="prior*keep/(prior*keep + rest*fake)",
                working=r"""
                    Either a << bit >> came through intact or a << other >> was flipped:

                    $$\frac{<< prior >> \times << keep >>}{<< prior >> \times << keep >>
                    + << rest >> \times << fake >>} << answer >>.$$""",
                slips=[
                    Slip(keep, "That is P(received given sent), the reverse condition."),
                    Slip("prior*keep", "That is prior times likelihood, not yet normalised."),
                    Slip("keep/(keep + fake)", "That treats the two bits as equally likely."),
                    Slip("prior*stay/(prior*stay + rest*miss)", "That swaps the two error rates."),
                ],
            ),
            Number(
                """
                In a separate case, the bit is sent three times over, and << copies >> are received.
                Find the probability that << bit >> was sent.""",
                DIRECT.posterior(y=copies, **link_rates).probability(event),
                by_hand="prior*if_bit/(prior*if_bit + rest*if_other)",
                working=r"""
                    Given the bit, the three likelihoods multiply. They come to
                    $<< keep >>^2 \times << miss >> = << if_bit >>$ if << bit >> was sent, and
                    $<< fake >>^2 \times << stay >> = << if_other >>$ if << other >> was. The prior
                    enters once, as there is only one bit:

                    $$\frac{<< prior >> \times << if_bit >>}{<< prior >> \times << if_bit >>
                    + << rest >> \times << if_other >>} << answer >>.$$""",
                slips=[
                    Slip(
                        "prior*keep^2/(prior*keep^2 + rest*fake^2)",
                        "That ignores the copy that disagrees.",
                    ),
                    Slip("if_bit/(if_bit + if_other)", "That treats the bits as equally likely."),
                    Slip(
                        "prior^3*if_bit/(prior^3*if_bit + rest^3*if_other)",
                        "That uses the prior three times, though there is only one bit.",
                    ),
                    Slip("2/3", "That is the share of the votes, not a posterior probability."),
                ],
            ),
            Number(
                """
                In a separate case, the bit is sent once to a relay, which passes on what it
                receives through a second << link >> with the same error rates. At the far end
                << bit >> is received. Find the probability that << bit >> was first sent.""",
                RELAYED.posterior(y=bit, **link_rates).probability(event),
                by_hand="prior*far_bit/(prior*far_bit + rest*far_other)",
                working=r"""
                    Sum over what the relay received. A << bit >> ends as << bit >> after no flip
                    or two: $<< keep >>^2 + << miss >> \times << fake >> = << far_bit >>$. A
                    << other >> ends as << bit >> after one flip, early or late:
                    $<< fake >> \times << keep >> + << stay >> \times << fake >> = << far_other >>$.

                    $$\frac{<< prior >> \times << far_bit >>}{<< prior >> \times << far_bit >>
                    + << rest >> \times << far_other >>} << answer >>.$$""",
                slips=[
                    Slip(
                        "prior*keep^2/(prior*keep^2 + rest*far_other)",
                        "That forgets that two flips cancel.",
                    ),
                    Slip(
                        "prior*keep^2/(prior*keep^2 + rest*fake^2)",
                        "That treats the two passages as two copies of the first bit.",
                    ),
                    Slip("far_bit/(far_bit + far_other)", "That ignores the unequal priors."),
                    Slip(far_bit, "That is P(received given sent), the reverse condition."),
                ],
            ),
        ],
    )
