"""Deriving the posterior of a mean from trials of unequal precision."""

from fractions import Fraction

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    Written,
    question,
    table,
)

TRIALS = """
    mu ~ Normal(m, sd=s)
    y1 ~ Normal(mu, sd=s1); y2 ~ Normal(mu, sd=s2); y3 ~ Normal(mu, sd=s3)"""
THREE, FOUR = Model(TRIALS), Model(f"{TRIALS}; y4 ~ Normal(mu, sd=s4)")
# What is estimated, and the range of its prior mean.
SETTINGS = [
    ("mean yield of a maize hybrid, in quintals per hectare", 50, 70),
    ("mean number of days that a rice variety takes to flower", 85, 105),
    ("mean weight that steers gain on a new ration, in kilograms", 60, 90),
]
GUIDE = r"""
    Award one mark for each step.

    1. By independence, the likelihood is proportional to
       $\exp(-\frac{1}{2} \sum (y_i - \mu)^2/s_i^2)$.
    2. The posterior is proportional to that times the prior, $\exp(-\frac{1}{2} (\mu - m)^2/s^2)$.
    3. Expanding, and dropping terms free of $\mu$, leaves $\exp(-\frac{1}{2} (P \mu^2 - 2 Q \mu))$,
       where $P = 1/s^2 + \sum 1/s_i^2$ and $Q = m/s^2 + \sum y_i/s_i^2$.
    4. Completing the square gives $\exp(-\frac{1}{2} P (\mu - Q/P)^2)$, so the posterior is normal
       with mean $Q/P$ and variance $1/P$.
    5. The mean gives $m$ the weight $1/(P s^2)$ and each $y_i$ the weight $1/(P s_i^2)$. These are
       positive and sum to 1.
    6. As $s$ grows without limit, the mean tends to $\sum (y_i/s_i^2) / \sum (1/s_i^2)$, which is
       the maximum likelihood estimate.

    A result that is quoted and not derived earns none of the first four marks. Do not penalise one
    error in the algebra twice."""


@question(level=3, has_written_part=True)
def derive_pooled_trials(draw: Draw) -> Question:
    quantity, low, high = draw.choice(SETTINGS)
    m, s, s4 = draw.integer(low, high), draw.integer(3, 6), draw.integer(2, 4)
    s1, s2, s3 = errors = draw.sample([2, 3, 4, 5, 6], 3)
    true_mean = m + draw.sign() * draw.integer(2, 6)
    y1, y2, y3 = y = [true_mean + draw.integer(-error, error) for error in errors]
    given = {"m": m, "s": s, "s1": s1, "s2": s2, "s3": s3, "y1": y1, "y2": y2, "y3": y3}
    mu, later = THREE.posterior(**given), FOUR.posterior(**given, s4=s4, y4=m)
    precision = sum(Fraction(1, error**2) for error in errors)
    weighted = sum(Fraction(value, error**2) for value, error in zip(y, errors, strict=True))
    p, q = precision + Fraction(1, s**2), weighted + Fraction(m, s**2)
    # The weights must matter: a plain average should miss the posterior mean.
    draw.require(abs(q / p - Fraction(m + sum(y), 4)) > 0.1)
    results = table(["Trial $i$", 1, 2, 3], ["$y_i$", *y], ["$s_i$", *errors])
    return Question(
        stem=r"""
            Let $\mu$ be the << quantity >>. Given $\mu$, trials $1, \ldots, k$ give independent
            estimates $y_i$, each normal with mean $\mu$ and a known standard deviation $s_i$. The
            prior for $\mu$ is normal with mean $m$ and standard deviation $s$. In one series,
            $m = << m >>$, $s = << s >>$, and the results are these.

            << results >>""",
        values=locals(),
        hint=r"Multiply the prior by the likelihood, and complete the square in $\mu$.",
        parts=[
            Written(
                r"""
                Working in symbols, derive the posterior distribution of $\mu$ from Bayes' theorem.
                Show that its mean is a weighted average of $m$ and the $y_i$, and find and
                interpret the limit of that mean as $s \to \infty$.""",
                working=GUIDE,
                marks=6,
            ),
            Distribution(
                r"Find the posterior distribution of $\mu$ for this series.",
                mu.distribution,
                names="M V",
                by_hand="Normal(q/p, var=1/p)",
                decimals=2,
                marks=2,
                working=r"""
                    The precisions add:
                    $P = 1/<< s >>^2 + 1/<< s1 >>^2 + 1/<< s2 >>^2 + 1/<< s3 >>^2 <<= p >>$.
                    Likewise $Q = << m >>/<< s >>^2 + << y1 >>/<< s1 >>^2 +
                    << y2 >>/<< s2 >>^2 + << y3 >>/<< s3 >>^2 <<= q >>$. The mean is $Q/P$ and the
                    variance $1/P$, which gives $<< answer >>$.""",
                slips=[
                    Slip("Normal(weighted/precision, var=1/precision)", "That ignores the prior."),
                    Slip("Normal(q/p, var=p)", "That gives the precision as the variance."),
                    Slip(
                        "Normal((m + y1 + y2 + y3)/4, var=(s^2 + s1^2 + s2^2 + s3^2)/16)",
                        "That averages the prior mean and the estimates with equal weights.",
                    ),
                    Slip(
                        "Normal((m/s + y1/s1 + y2/s2 + y3/s3)/(1/s + 1/s1 + 1/s2 + 1/s3), "
                        "var=1/(1/s + 1/s1 + 1/s2 + 1/s3))",
                        "That treats the standard deviations as variances.",
                    ),
                ],
            ),
            Number(
                r"""
                A fourth trial is planned, with $s_4 = << s4 >>$. What will the posterior standard
                deviation of $\mu$ be after it?""",
                later.sd(),
                decimals=2,
                by_hand="1/sqrt(1/V + 1/s4^2)",
                working=r"""
                    The precision does not depend on the estimates, so it is known in advance. It
                    gains $1/<< s4 >>^2$, and the standard deviation will be
                    $1/\sqrt{<< p >> + 1/<< s4 >>^2} << answer >>$.""",
                slips=[
                    Slip("1/(p + 1/s4^2)", "That is the variance. Take its square root."),
                    Slip("sqrt(1/p + s4^2)", "That adds the variances, not the precisions."),
                    Slip(
                        "1/sqrt(p + 1/s4)", "That treats the new standard deviation as a variance."
                    ),
                    Slip("1/sqrt(precision + 1/s4^2)", "That leaves out the prior's precision."),
                ],
            ),
        ],
    )
