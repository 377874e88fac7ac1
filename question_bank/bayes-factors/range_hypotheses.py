"""Weighing a one-sided or interval hypothesis by its prior and posterior masses."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, prior_and_posterior, question

PRIOR = Model("theta ~ Beta(a, 1)")
MODEL = Model("theta ~ Beta(a, 1); x ~ Binomial(n, theta); x = n")
SETTINGS = [
    ("seed of a lot", "seeds", "germinates", "germinate"),
    ("larva given a new insecticide", "larvae", "dies", "die"),
    ("vaccinated hen", "hens", "becomes immune", "become immune"),
    ("sapling planted on a slope", "saplings", "survives", "survive"),
]


@question(level=2)
def range_hypotheses(draw: Draw) -> Question:
    unit, units, succeeds, succeed = draw.choice(SETTINGS)
    a, n = draw.integer(2, 5), draw.integer(3, 8)
    high = draw.choice([Fraction(1), draw.decimal(0.85, 0.95, 0.05)])
    low = high - draw.decimal(0.05, 0.25, 0.05)
    claim = r"\theta > << low >>" if high == 1 else r"<< low >> < \theta < << high >>"
    mass_before, mass_after = high**a - low**a, high ** (a + n) - low ** (a + n)
    draw.require(min(mass_before, mass_after) > 0.1 and max(mass_before, mass_after) < 0.9)
    theta = MODEL.posterior(a=a, n=n)
    event = "low < theta < high"
    before = PRIOR.posterior(a=a).probability(event, low=low, high=high)
    after = theta.probability(event, low=low, high=high)
    factor = theta.bayes_factor(event, low=low, high=high)
    moved = "towards" if factor.value > 1 else "away from"
    return Question(
        stem=rf"""
            Each << unit >> << succeeds >> with probability $\theta$, independently given $\theta$.
            The prior is $\theta \sim << theta.prior >>$. The hypothesis $H_1$ is that ${claim}$,
            and $H_0$ is that $\theta$ lies outside this range. In a test of << n >> << units >>,
            all of them << succeed >>.""",
        values=locals(),
        hint="""
            Both densities can be integrated directly. Compare the odds on the range after the test
            with the odds on it before.""",
        figure=prior_and_posterior(theta, "The range of $H_1$ is shaded.", shade=(low, high)),
        working=r"""
            A $\operatorname{Beta}(r, 1)$ density is $r\theta^{r - 1}$, so its distribution function
            is $\theta^r$.""",
        parts=[
            Number(
                "Find the prior probability of $H_1$.",
                before,
                by_hand="high^a - low^a",
                working="It is $<< high >>^{<< a >>} - << low >>^{<< a >>} << answer >>$.",
                slips=[
                    Slip("1 - mass_before", "That is the prior probability of $H_0$."),
                    Slip("1/2", "The prior for $\\theta$ need not split evenly between the two."),
                    Slip("high^(a + 1) - low^(a + 1)", "That power is one too high."),
                    Slip("mass_before/a", "That leaves out the density's constant."),
                ],
            ),
            Number(
                "Find the posterior probability of $H_1$.",
                after,
                by_hand="high^(a + n) - low^(a + n)",
                working=r"""
                    The likelihood is $\theta^{<< n >>}$, so the posterior is
                    $<< theta.distribution >>$, and the range now holds
                    $<< high >>^{<< a + n >>} - << low >>^{<< a + n >>} << answer >>$.""",
                slips=[
                    Slip("1 - mass_after", "That is the posterior probability of $H_0$."),
                    Slip("high^(n + 1) - low^(n + 1)", "That uses a uniform prior."),
                    Slip(
                        "high^(a + n - 1) - low^(a + n - 1)",
                        "That is the density's power. Integrating raises it by one.",
                    ),
                    Slip("mass_after/(a + n)", "That leaves out the density's constant."),
                ],
            ),
            Number(
                "Find the Bayes factor $B_{10}$ in favour of $H_1$.",
                factor,
                decimals=2,
                by_hand="after/(1 - after)*(1 - before)/before",
                working=r"""
                    The Bayes factor is the posterior odds over the prior odds:

                    $$B_{10} = \frac{<< after >>/<< 1 - after >>}{<< before >>/<< 1 - before >>}
                    << answer >>.$$

                    The test has moved belief << moved >> $H_1$.""",
                slips=[
                    Slip("after/(1 - after)", "That is the posterior odds, which hold the prior."),
                    Slip("after/before", "That divides the probabilities, not the odds."),
                    Slip("1/factor", "That is $B_{01}$."),
                    Slip(
                        "after/(1 - after)*before/(1 - before)",
                        "That multiplies by the prior odds instead of dividing.",
                    ),
                ],
            ),
        ],
    )
