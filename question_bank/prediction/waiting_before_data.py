"""Summing or integrating out a rate, to predict before any data."""

from bayesdrill.questions import Draw, Formula, Model, Number, Question, Slip, question

TWO_POINT = Model("lambda ~ Discrete(slow: p, fast: 1 - p); y ~ Exponential(rate=lambda)")
GAMMA = Model("lambda ~ Gamma(a, rate=b); y ~ Exponential(rate=lambda)")
DENSITY = Model("lambda ~ Gamma(a, rate=b); y ~ Exponential(rate=lambda); y = t")
SETTINGS = [
    ("until a new pump first fails", "months", "engineer"),
    ("until a trap catches its first fruit fly", "days", "entomologist"),
    ("until a bee first visits a newly opened flower", "minutes", "ecologist"),
]


@question(level=2)
def waiting_before_data(draw: Draw) -> Question:
    event, units, expert = draw.choice(SETTINGS)
    slow, fast = draw.decimal(0.02, 0.1, 0.02), draw.decimal(0.2, 0.5, 0.05)
    p, wait = draw.decimal(0.2, 0.8, 0.1), draw.integer(4, 12)
    a, b = draw.integer(2, 5), draw.integer(12, 40, 2)
    draw.require(p != 0.5)
    rate = GAMMA.posterior(a=a, b=b)
    return Question(
        stem=r"""
            Given $\lambda$, the time $T$ << event >>, in << units >>, has the density
            $\lambda e^{-\lambda t}$ for $t > 0$. There are no data yet. One << expert >> believes
            that $\lambda = << slow >>$ with probability $<< p >>$, and that otherwise
            $\lambda = << fast >>$. A second has the prior $\lambda \sim << rate.prior >>$.""",
        values=locals(),
        hint=r"""
            Find what is asked as if $\lambda$ were known. Then average it over the prior, by a sum
            or by a gamma integral.""",
        parts=[
            Number(
                "Find the first << expert >>'s prior predictive probability that $T > << wait >>$.",
                TWO_POINT.posterior(slow=slow, fast=fast, p=p).probability("y > wait", wait=wait),
                by_hand="p*exp(-slow*wait) + (1 - p)*exp(-fast*wait)",
                working=r"""
                    Given $\lambda$, $P(T > << wait >>) = e^{-<< wait >>\lambda}$. Weight its two
                    values by their prior probabilities:

                    $$<< p >> \, e^{-<< slow*wait >>} + << 1 - p >> \, e^{-<< fast*wait >>}
                    << answer >>.$$""",
                slips=[
                    Slip(
                        "exp(-(p*slow + (1 - p)*fast)*wait)",
                        "That averages the rates. It is the probabilities that are averaged.",
                    ),
                    Slip(
                        "1 - p*exp(-slow*wait) - (1 - p)*exp(-fast*wait)",
                        "That is the probability of a shorter wait.",
                    ),
                    Slip("(1 - p)*exp(-slow*wait) + p*exp(-fast*wait)", "That swaps the weights."),
                    Slip("exp(-slow*wait) + exp(-fast*wait)", "That leaves out the weights."),
                ],
            ),
            Formula(
                "Find the second << expert >>'s prior predictive density of $T$, for $t > 0$.",
                DENSITY.symbolic_posterior(a=a, b=b).evidence(),
                symbols="t",
                written="a*b^a/(t + b)^(a + 1)",
                working=r"""
                    Multiply the density of $T$ by the prior density, constant included, and use
                    $\int_0^\infty \lambda^{r - 1} e^{-s\lambda} \, d\lambda = \Gamma(r)/s^r$:

                    $$\frac{<< b >>^{<< a >>}}{\Gamma(<< a >>)} \int_0^\infty \lambda^{<< a >>}
                    e^{-(t + << b >>)\lambda} \, d\lambda
                    = \frac{<< b >>^{<< a >>}}{\Gamma(<< a >>)} \,
                    \frac{\Gamma(<< a + 1 >>)}{(t + << b >>)^{<< a + 1 >>}} = << answer >>.$$

                    Its tail is heavier than that of any exponential density.""",
                slips=[
                    Slip("a/b*exp(-(a/b)*t)", r"That plugs in the prior mean of $\lambda$."),
                    Slip("b^a/(t + b)^(a + 1)", "That drops the ratio of the gamma functions."),
                    Slip(
                        "b^a/(t + b)^a",
                        r"That drops the factor $\lambda$ from the density, and gives $P(T > t)$.",
                    ),
                    Slip("a*b/(b*t + 1)^(a + 1)", "That reads the prior's rate as a scale."),
                ],
            ),
            Number(
                "Find the second << expert >>'s predictive probability that $T > << wait >>$.",
                rate.probability("y > wait", wait=wait),
                by_hand="(b/(b + wait))^a",
                working=r"""
                    Integrate that density from $<< wait >>$ upwards, or average
                    $e^{-<< wait >>\lambda}$ over the prior. Either gives
                    $(<< b >>/<< b + wait >>)^{<< a >>} << answer >>$.""",
                slips=[
                    Slip("exp(-a*wait/b)", r"That plugs in the prior mean of $\lambda$."),
                    Slip("1 - (b/(b + wait))^a", "That is the probability of a shorter wait."),
                    Slip("(b/(b + wait))^(a + 1)", "Integrating lowers the power by one."),
                    Slip("a*b^a/(wait + b)^(a + 1)", "That is the density, not the tail's area."),
                ],
            ),
        ],
    )
