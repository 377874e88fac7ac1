"""A Bayes factor between two Poisson means, and the posterior it gives."""

from math import exp

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

MODEL = Model("lambda ~ Discrete(usual: 1 - p, outbreak: p); y ~ Poisson(n*lambda)")
SETTINGS = [
    ("whiteflies", "on", "cotton plants"),
    ("moths", "in", "pheromone traps"),
    ("locust hoppers", "in", "quadrats"),
    ("blast lesions", "on", "rice leaves"),
]


@question(level=1)
def two_rates(draw: Draw) -> Question:
    pest, on, units = draw.choice(SETTINGS)
    usual = draw.decimal(1, 3, 0.5)
    outbreak = usual + draw.decimal(1, 2.5, 0.5)
    p, n = draw.decimal(0.1, 0.4, 0.05), draw.integer(3, 6)
    y = draw.integer(round(n * (usual + outbreak) / 2), round(n * outbreak))
    draw.require(1.5 < (outbreak / usual) ** y * exp(-n * (outbreak - usual)) < 30)
    mean = MODEL.posterior(usual=usual, outbreak=outbreak, p=p, n=n, y=y)
    factor = mean.bayes_factor("lambda > usual")
    odds = factor.as_fraction() * p / (1 - p)
    return Question(
        stem=r"""
            Given their mean $\lambda$, the numbers of << pest >> << on >> separate << units >> are
            independent Poisson counts. In a usual season ($H_0$), $\lambda = << usual >>$. In an
            outbreak ($H_1$), $\lambda = << outbreak >>$. There is no third possibility, and the
            prior probability of an outbreak is $<< p >>$. A scout finds a total of << y >>
            << pest >> << on >> << n >> << units >>.""",
        values=locals(),
        hint="Compare how probable the total count is under each hypothesis. Then work in odds.",
        parts=[
            Number(
                "Find the Bayes factor $B_{10}$ in favour of an outbreak.",
                factor,
                decimals=2,
                by_hand="(outbreak/usual)^y*exp(-n*(outbreak - usual))",
                working=r"""
                    Both hypotheses are simple, so the Bayes factor is the likelihood ratio, and
                    the prior plays no part. The total is Poisson with mean $<< n >>\lambda$, and
                    the factorials cancel:

                    $$B_{10} = \left(\frac{<< outbreak >>}{<< usual >>}\right)^{<< y >>}
                    e^{-<< n >>(<< outbreak >> - << usual >>)} << answer >>.$$""",
                slips=[
                    Slip("1/factor", "That is $B_{01}$, the factor in favour of a usual season."),
                    Slip(odds, "That is the posterior odds, which include the prior."),
                    Slip("factor^(1/n)", "That treats the mean count as a single observation."),
                    Slip(
                        "factor*(1 - p)/p", "That divides the likelihood ratio by the prior odds."
                    ),
                ],
            ),
            Number(
                "Find the posterior probability of an outbreak.",
                mean.probability("lambda > usual"),
                by_hand="factor*p/(factor*p + 1 - p)",
                working=r"""
                    Posterior odds are the Bayes factor times the prior odds:
                    $<< factor >> \times << p >>/<< 1 - p >> <<= odds >>$. As a probability, that is
                    $<< odds >>/(1 + << odds >>) << answer >>$.""",
                slips=[
                    Slip(odds, "That is the posterior odds, not a probability."),
                    Slip("factor/(1 + factor)", "That takes the two hypotheses as equally likely."),
                    Slip("1/(1 + odds)", "That is the probability of a usual season."),
                    Slip("factor*p/(1 + factor*p)", "That uses the prior probability as the odds."),
                ],
            ),
        ],
    )
