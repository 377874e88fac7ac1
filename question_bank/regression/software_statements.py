"""Translating normal statements between BUGS, Stan and brms."""

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    as_fraction,
    exact_text,
    question,
)

BUGS = Model("b ~ Normal(m, precision=p)")
STAN = Model("a ~ Normal(m, sd=s)")
RESPONSE = Model("y ~ Normal(a + b*x, precision=tau)")
SETTINGS = [
    ("rice yield (quintals per hectare)", "the number of irrigations", 30),
    ("daily milk yield (litres)", "the concentrate fed (kg a day)", 12),
    ("seedling height (cm)", "the weeks since sowing", 8),
    ("tuber yield (tonnes per hectare)", "the number of blight sprays", 20),
]


@question(level=1)
def software_statements(draw: Draw) -> Question:
    response, covariate, level = draw.choice(SETTINGS)
    m, p = draw.integer(0, 3), draw.decimal(0.02, 0.5, 0.01)
    centre, s = level + draw.integer(-3, 3), draw.decimal(1.5, 9, 0.5)
    a, b, x = level + draw.integer(-4, 4), draw.decimal(0.8, 2.5, 0.1), draw.integer(2, 6)
    tau = as_fraction(draw.choice([0.04, 0.05, 0.08, 0.1, 0.16, 0.2, 0.25, 0.4, 0.5]))
    prior = f"normal({centre}, {exact_text(s)})"
    language, statement = draw.choice(
        [("Stan", f"a ~ {prior};"), ("brms", f'prior({prior}, coef = "Intercept")')]
    )
    note = ", with the formula `y ~ 0 + Intercept + x`," * (language == "brms")
    return Question(
        stem="""
            This BUGS model regresses << response >> on << covariate >>.

            ```
            for (i in 1:n) {
              y[i] ~ dnorm(mu[i], tau)
              mu[i] <- a + b * x[i]
            }
            a ~ dnorm(0, 1.0E-6)
            b ~ dnorm(<< m >>, << p >>)
            tau ~ dgamma(0.01, 0.01)
            ```""",
        values=locals(),
        hint="The programs differ in what the second argument of a normal distribution means.",
        working="""
            In BUGS, the second argument of `dnorm` is the precision, which is the reciprocal of the
            variance. In Stan and brms, the second argument of `normal` is the standard deviation.
            """,
        parts=[
            Number(
                """
                In Stan, the same prior on the slope is `b ~ normal(<< m >>, s);`. What number
                should replace `s`?""",
                BUGS.posterior(m=m, p=p).sd(),
                decimals=2,
                by_hand="1/sqrt(p)",
                working=r"The precision is $<< p >>$, so $s = 1/\sqrt{<< p >>} << answer >>$.",
                slips=[
                    Slip(p, "That reads the BUGS precision as an sd."),
                    Slip("sqrt(p)", "That reads the BUGS precision as a variance."),
                    Slip("1/p", "That is the variance, and Stan wants its root."),
                ],
            ),
            Number(
                """
                A version in << language >><< note >> has a more informative prior on the intercept:
                `<< statement >>`. In BUGS this is `a ~ dnorm(<< centre >>, q)`. What number should
                replace `q`?""",
                STAN.posterior(m=centre, s=s).precision(),
                decimals=4,
                by_hand="1/s^2",
                working="The sd is $<< s >>$, so the precision is $1/<< s >>^2 << answer >>$.",
                slips=[
                    Slip(s, "That copies the sd, where BUGS wants the precision."),
                    Slip("s^2", "That is the variance, and BUGS wants its reciprocal."),
                    Slip("1/s", "That inverts the sd without squaring it."),
                    Slip("1/sqrt(s)", "That converts the wrong way, from a precision to an sd."),
                ],
            ),
            Distribution(
                """
                In the BUGS model, what is the distribution of `y[i]` given `a` = << a >>,
                `b` = << b >>, `tau` = << tau >> and `x[i]` = << x >>?""",
                RESPONSE.posterior(a=a, b=b, x=x, tau=tau).distribution,
                working=r"""
                    The mean is $<< a >> + << b >> \times << x >> = << a + b*x >>$, and the variance
                    is $1/<< tau >> = << 1/tau >>$. So it is $<< answer >>$.""",
                slips=[
                    Slip("Normal(a + b*x, var=tau)", "That reads `tau` as the variance."),
                    Slip("Normal(a + b*x, var=tau^2)", "That reads `tau` as the sd."),
                    Slip("Normal(a + b*x, var=1/tau^2)", "That takes `1/tau` for the sd."),
                ],
            ),
        ],
    )
