"""Moving between prior odds, a Bayes factor and a posterior probability."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question
from bayesdrill.solver.results import posterior_probability

# A datum whose likelihoods, scaled alike, turn the prior p into the posterior q.
SHIFT = Model("h ~ Bernoulli(p); x ~ Bernoulli((h*q/p + (1 - h)*(1 - q)/(1 - p))/100); x = 1")
SETTINGS = [
    ("a seed treatment has no effect on yield", "it has an effect", "A field trial"),
    ("a marker is not linked to a resistance gene", "it is linked", "A test cross"),
    ("a jar of honey is pure", "it is adulterated", "A laboratory test"),
    ("a weed population is susceptible to a herbicide", "it is resistant", "A pot test"),
]


@question(level=1)
def odds_conversion(draw: Draw) -> Question:
    null, alternative, study = draw.choice(SETTINGS)
    against, factor = draw.integer(2, 9), draw.decimal(1.5, 15, 0.5)
    on = draw.integer(1, against - 1)
    draw.require(Fraction(on, against).denominator == against)
    odds = factor * on / against
    asked, wanted = draw.choice([(1, odds), (0, 1 / odds)])
    prior, favour = Fraction(on, on + against), factor
    if asked == 0:
        prior, favour = 1 - prior, 1 / factor
    p, q = draw.decimal(0.1, 0.6, 0.05), draw.decimal(0.2, 0.9, 0.05)
    draw.require(abs(q - p) > 0.1)
    before, after = p / (1 - p), q / (1 - q)
    return Question(
        stem="""
            Either << null >> ($H_0$), or << alternative >> ($H_1$). The Bayes factor in favour of
            $H_1$ is written $B_{10}$.""",
        values=locals(),
        hint="A Bayes factor multiplies odds, not probabilities. Keep track of which is on top.",
        working=r"""
            Posterior odds are the Bayes factor times the prior odds:

            $$\frac{P(H_1 \mid \text{data})}{P(H_0 \mid \text{data})}
            = B_{10} \times \frac{P(H_1)}{P(H_0)}.$$""",
        parts=[
            Number(
                """
                The prior odds are << against >> to << on >> in favour of $H_0$. << study >> gives
                $B_{10} = << factor >>$. Find the posterior probability of $H_<< asked >>$.""",
                posterior_probability(favour, prior=prior),
                by_hand="wanted/(1 + wanted)",
                working=r"""
                    The posterior odds of $H_1$ to $H_0$ are $<< factor >> \times << on >>$ to
                    $<< against >>$. So $H_1$ has the share $<< factor*on >>$ and $H_0$ the share
                    $<< against >>$ of a total of $<< factor*on + against >>$, and
                    $P(H_<< asked >> \mid \text{data}) << answer >>$.""",
                slips=[
                    Slip("1/(1 + wanted)", "That is the probability of the other hypothesis."),
                    Slip("favour/(1 + favour)", "That takes the prior odds to be even."),
                    Slip("prior/(prior + favour*(1 - prior))", "That takes $B_{10}$ for $B_{01}$."),
                    Slip(
                        "favour*(1 - prior)/(favour*(1 - prior) + prior)",
                        "That turns the prior odds upside down.",
                    ),
                ],
            ),
            Number(
                r"""
                Another analyst starts with $P(H_1) = << p >>$, sees different data, and ends with
                $P(H_1 \mid \text{data}) = << q >>$. Find $B_{10}$ for those data.""",
                SHIFT.posterior(p=p, q=q).bayes_factor("h > 0"),
                decimals=2,
                by_hand="after/before",
                working=r"""
                    Turn both probabilities into odds, and divide:

                    $$B_{10} = \frac{<< q >>/<< 1 - q >>}{<< p >>/<< 1 - p >>} << answer >>.$$""",
                slips=[
                    Slip(after, "That is the posterior odds, which include the prior."),
                    Slip("q/p", "That divides the probabilities, not the odds."),
                    Slip("before/after", "That is $B_{01}$."),
                    Slip("after*before", "That multiplies by the prior odds instead of dividing."),
                ],
            ),
        ],
    )
