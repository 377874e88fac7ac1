"""Fair or two-headed: judging from an unbroken run."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

MODEL = Model("theta ~ Discrete(1: prior, 1/2: 1 - prior); x ~ Binomial(k, theta); x = k")
# The story, the sure kind, the even kind, and the further run.
SETTINGS = [
    (
        """
        A bag holds << total >> coins. Of these, << sure >> have heads on both sides and the rest
        are fair. One coin is drawn at random and tossed << k >> times, and it shows heads every
        time. Given the coin, the tosses are independent.""",
        ("the coin is", "two-headed", "fair"),
        "the next << m >> tosses of the same coin all show heads",
    ),
    (
        """
        A breeder has << total >> tall pea plants, of which << sure >> are pure-bred and the rest
        are hybrids. Crossed with a dwarf, a pure-bred plant gives only tall offspring, while each
        offspring of a hybrid is tall with probability 1/2, independently. One plant is chosen at
        random and crossed with a dwarf, and all << k >> offspring are tall.""",
        ("the plant is", "pure-bred", "a hybrid"),
        "the next << m >> offspring of the same cross are all tall",
    ),
    (
        """
        Of << total >> hornless bulls, << sure >> are true-breeding and the rest carry the gene for
        horns. With horned cows, a true-breeding bull sires only hornless calves, while each calf
        of a carrier is hornless with probability 1/2, independently. One bull is chosen at random.
        Its first << k >> calves from horned cows are all hornless.""",
        ("the bull is", "true-breeding", "a carrier"),
        "the same bull's next << m >> calves from horned cows are all hornless",
    ),
]


@question(level=2, seen_in=["gate"])
def two_headed_coin(draw: Draw) -> Question:
    story, (subject, sure_kind, even_kind), further_run = draw.choice([SETTINGS[0], *SETTINGS])
    sure, even = draw.integer(2, 6), draw.integer(7, 34)
    k, m = draw.integer(2, 5), draw.integer(2, 3)
    total, run, further = sure + even, Fraction(1, 2**k), Fraction(1, 2**m)
    prior = Fraction(sure, total)
    theta = MODEL.posterior(prior=prior, k=k)
    is_sure = theta.probability("theta = 1")
    return Question(
        stem=story,
        values=locals(),
        hint="Find the probability of the whole run under each kind, and weight it by the prior. "
        "To predict, average over the posterior.",
        parts=[
            Number(
                "Find the probability that << subject >> << sure_kind >>.",
                is_sure,
                by_hand="sure/(sure + even*run)",
                working=r"""
                    The run is certain if << subject >> << sure_kind >>. It has probability
                    $(1/2)^{<< k >>} = 1/<< 2^k >>$ if << subject >> << even_kind >>. The priors
                    are $<< sure >>/<< total >>$ and $<< even >>/<< total >>$, whose divisor
                    cancels in Bayes' theorem:

                    $$\frac{<< sure >> \times 1}{<< sure >> \times 1 + << even >> \times
                    1/<< 2^k >>} = \frac{<< sure*2^k >>}{<< sure*2^k + even >>} << answer >>.$$

                    Each result in the run has doubled the odds.""",
                slips=[
                    Slip("1/(1 + run)", "That treats the two kinds as equally common."),
                    Slip("sure/(sure + even/2)", "That uses one result, not the whole run."),
                    Slip("1 - run", "That is 1 minus a likelihood, and it ignores the prior."),
                    Slip(prior, "That is prior times likelihood, not yet normalised."),
                    Slip("1 - is_sure", "That is the chance that << subject >> << even_kind >>."),
                ],
            ),
            Number(
                f"Find the probability that {further_run}.",
                theta.expectation("theta^m", m=m),
                by_hand="is_sure + (1 - is_sure)*further",
                working=r"""
                    The further run is certain for one kind, and has probability
                    $(1/2)^{<< m >>} = << further >>$ for the other. Average these over the
                    posterior:
                    $<< is_sure >> \times 1 + << 1 - is_sure >> \times << further >> << answer >>$.
                    """,
                slips=[
                    Slip("prior + (1 - prior)*further", "That averages over the prior."),
                    Slip(
                        "((1 + is_sure)/2)^m",
                        """
                        That raises the chance of one result to the power << m >>. The results are
                        independent only once the kind is known.""",
                    ),
                    Slip("(1 + is_sure)/2", "That predicts one more result, not << m >>."),
                    Slip(further, "That takes it as known that << subject >> << even_kind >>."),
                ],
            ),
        ],
    )
