"""One Gibbs sweep for a normal mean and precision."""

from math import sqrt

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    Summary,
    question,
)

MODEL = Model("""
    mu ~ Normal(m, precision=p)
    tau ~ Gamma(a, rate=b)
    y ~ Normal(mu, precision=tau)
""")
SETTINGS = [
    ("heights", "seedlings", "centimetres"),
    ("birth weights", "calves", "kilograms"),
    ("yields", "wheat plots", "quintals per hectare"),
]


@question(level=3)
def gibbs_normal(draw: Draw) -> Question:
    measures, units, scale = draw.choice(SETTINGS)
    m, p = draw.integer(20, 40), draw.decimal(0.1, 0.6, 0.05)
    a, b, n = draw.integer(2, 5), draw.integer(2, 8), draw.integer(5, 12)
    ybar, s = m + draw.sign() * draw.decimal(1, 3, 0.1), draw.decimal(1.2, 2.5, 0.1)
    old_mu, old_tau = m + draw.integer(-2, 2), draw.decimal(0.2, 0.6, 0.05)
    z = draw.sign() * draw.decimal(0.4, 1.8, 0.01)
    precision, scatter = p + n * old_tau, (n - 1) * s**2
    # Further from ybar, rounding the new mean would move the rate by more than its last place.
    draw.require(n * abs(p * (m - ybar) / precision + z / sqrt(precision)) < 10)
    data = Summary(n=n, mean=ybar, sd=s)
    mu = MODEL.posterior(m=m, p=p, a=a, b=b, y=data, tau=old_tau)
    centre, new_mu = mu.mean(), mu.at_score(z)
    tau = MODEL.posterior(m=m, p=p, a=a, b=b, y=data, mu=new_mu)
    law = MODEL.law("y")
    squares = scatter + n * (ybar - new_mu.as_fraction()) ** 2
    return Question(
        stem=r"""
            The << measures >> of << n >> << units >>, in << scale >>, are independent $<< law >>$.
            Their mean is $<< ybar >>$, and their standard deviation (with divisor $n - 1$) is
            $<< s >>$. The priors are independent: $\mu \sim << mu.prior >>$ and
            $\tau \sim << tau.prior >>$. A Gibbs sampler stands at $\mu = << old_mu >>$ and
            $\tau = << old_tau >>$. It updates $\mu$ first, and then $\tau$.""",
        values=locals(),
        hint="Hold one parameter at its latest value, and the other has a conjugate update.",
        parts=[
            Number(
                r"Find the mean of the full conditional from which $\mu$ is drawn.",
                centre,
                by_hand="(p*m + n*old_tau*ybar)/precision",
                working=r"""
                    With $\tau$ held at $<< old_tau >>$, this is a normal mean with known variance.
                    The precisions add, $<< p >> + << n >> \times << old_tau >> = << precision >>$,
                    and they weight the two centres:

                    $$\frac{<< p >> \times << m >> + << n*old_tau >> \times << ybar >>}
                    {<< precision >>} << answer >>.$$""",
                slips=[
                    Slip("(p*m + old_tau*ybar)/(p + old_tau)", "That drops $n$."),
                    Slip(
                        "(m/p + n*ybar/old_tau)/(1/p + n/old_tau)",
                        "That reads precisions as variances.",
                    ),
                    Slip(ybar, "That is the sample mean: it ignores the prior."),
                    Slip(
                        "(p*m + n*ybar/s^2)/(p + n/s^2)",
                        r"That uses the sample variance instead of the chain's current $\tau$.",
                    ),
                ],
            ),
            Number(
                r"""
                The new $\mu$ is that mean plus $z$ conditional standard deviations, where the
                standard normal draw is $z = << z >>$. Find the new $\mu$.""",
                new_mu,
                by_hand="centre + z/sqrt(precision)",
                working=r"""
                    The conditional sd is $1/\sqrt{<< precision >>} <<= 1/sqrt(precision) >>$, so
                    $\mu = << centre >> + << z | bracket >> \times << 1/sqrt(precision) >>
                    << answer >>$.""",
                slips=[
                    Slip("centre + z/precision", "That scales $z$ by the variance, not the sd."),
                    Slip("old_mu + z/sqrt(precision)", r"That steps from the old $\mu$."),
                    Slip("centre + z/sqrt(old_tau)", "That uses the sd of a single observation."),
                    Slip("centre + z*sqrt(precision)", "That reads the precision as a variance."),
                ],
            ),
            Distribution(
                r"Find the full conditional from which $\tau$ is then drawn.",
                tau.distribution,
                decimals=2,
                by_hand="Gamma(a + n/2, rate=b + (scatter + n*(ybar - new_mu)^2)/2)",
                working=r"""
                    In $\tau$, the likelihood is $\tau^{n/2} e^{-\tau S/2}$, where $S$ is the sum of
                    squares about the *new* $\mu$:

                    $$\begin{aligned} S &= (n - 1) s^2 + n (\bar y - \mu)^2 \\
                    &= << scatter >> + << n >> (<< ybar >> - << new_mu >>)^2
                    <<= squares >>. \end{aligned}$$

                    Add $n/2$ to the prior's shape and $S/2$ to its rate: $<< answer >>$.""",
                slips=[
                    Slip(
                        "Gamma(a + n/2, rate=b + (scatter + n*(ybar - old_mu)^2)/2)",
                        r"That conditions on the old $\mu$. Gibbs uses each new value at once.",
                    ),
                    Slip(
                        "Gamma(a + n/2, rate=b + scatter/2)",
                        r"That takes the squares about $\bar y$, not about $\mu$.",
                    ),
                    Slip("Gamma(a + n, rate=b + squares)", "That halves neither $n$ nor $S$."),
                    Slip("Gamma(a + n, rate=b + squares/2)", "That adds $n$, not $n/2$."),
                ],
            ),
        ],
    )
