"""Predicting the next trial, and the rule of succession."""

from bayesdrill.questions import Draw, Formula, Model, Number, Question, Slip, question

MODEL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta); y ~ Bernoulli(theta)")
UNBROKEN_RUN = Model("theta ~ Beta(a, b); x ~ Binomial(k, theta); x = k; y ~ Bernoulli(theta)")
SETTINGS = [
    ("okra seed in a packet", "seeds", "germinates", "germinate"),
    ("mango graft in a nursery", "grafts", "survives", "survive"),
    ("egg in an incubator", "eggs", "hatches", "hatch"),
    ("toss of a bent coin", "tosses", "gives a head", "give a head"),
]


@question(level=1)
def next_trial(draw: Draw) -> Question:
    unit, units, succeeds, succeed = draw.choice(SETTINGS)
    is_uniform, n = draw.integer(1, 10) == 1, draw.integer(6, 20)
    a, b = (1, 1) if is_uniform else (draw.integer(2, 7), draw.integer(1, 5))
    x = draw.integer(n // 2, n - 1)
    theta = MODEL.posterior(a=a, b=b, n=n, x=x)
    return Question(
        stem=r"""
            Each << unit >> << succeeds >> with probability $\theta$. Given $\theta$, the
            << units >> are independent. The prior is $\theta \sim << theta.prior >>$.""",
        values=locals(),
        hint=r"Average the next trial's chance of success over what is now known about $\theta$.",
        working=r"""
            Given $\theta$, the next trial succeeds with probability $\theta$. Averaging over the
            posterior, $P(\text{success} \mid \text{data}) = E(\theta \mid \text{data})$. The mean
            of a beta distribution is its first parameter over the sum of the two.""",
        parts=[
            Number(
                """
                Of the first << n >> << units >>, << x >> << succeed >>. Find the predictive
                probability that the next one << succeeds >>.""",
                theta.probability("y = 1"),
                by_hand="(a + x)/(a + b + n)",
                working=r"""
                    Add the successes to the first parameter and the failures to the second, to get
                    $<< theta.distribution >>$. Its mean is
                    $<< a + x >>/<< a + b + n >> << answer >>$.""",
                slips=[
                    Slip("x/n", "That plugs in the sample proportion, and ignores the prior."),
                    Slip("a/(a + b)", "That predicts from the prior, and ignores the data."),
                    Slip("(a + x - 1)/(a + b + n - 2)", "That plugs in the posterior mode."),
                    Slip(
                        "(a + x)/(a + x + b + n)",
                        "That adds all the trials to the second parameter, not just the failures.",
                    ),
                ],
            ),
            Formula(
                """
                Suppose instead that the only data are $k$ << units >>, all of which << succeed >>.
                Find the predictive probability that the next one << succeeds >>.""",
                UNBROKEN_RUN.symbolic_posterior(a=a, b=b).probability("y = 1"),
                symbols="k",
                written="(k + a)/(k + (a + b))",
                marks=1,
                working=r"""
                    The posterior is now $\operatorname{Beta}(k + << a >>, << b >>)$, and its mean
                    is $<< answer >>$. It nears 1 as the run lengthens, but never gets there. Under
                    a uniform prior this is Laplace's rule of succession, $(k + 1)/(k + 2)$.""",
                slips=[
                    Slip("b/(k + (a + b))", "That is the chance that the run is broken."),
                    Slip("k/(k + (a + b))", "That adds the prior to the denominator only."),
                    Slip(
                        "(k + a)/(2*k + (a + b))",
                        "That adds $k$ to the second parameter too, though there is no failure.",
                    ),
                    Slip(
                        "(k + (a + 1))/(k + (a + b + 1))",
                        "That counts the next trial as a success before it is seen.",
                    ),
                ],
            ),
        ],
    )
