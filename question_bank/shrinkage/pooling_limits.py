"""How pooling changes with the variance between groups."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Multi, Number, Question, Slip, question, table
from bayesdrill.solver.results import blup

ONE_MEAN = Model("""
    mu ~ Flat
    y1 ~ Normal(mu, sd=s1); y2 ~ Normal(mu, sd=s2); y3 ~ Normal(mu, sd=s3)
""")
SETTINGS = [
    ("the gain in rice yield from zinc, in quintals per hectare", "site", 2),
    ("the gain in lamb weight from a feed supplement, in kilograms", "farm", 1),
    ("the rise in germination from seed priming, in percentage points", "laboratory", 4),
]
TRUE = {
    r"As $\tau^2 \to \infty$, the posterior mean of each $\theta_j$ tends to $y_j$.": r"""
        The weight on $\mu$ is $s_j^2/(s_j^2 + \tau^2)$, which tends to 0. This is no pooling.""",
    r"As $\tau^2 \to \infty$, the posterior variance of each $\theta_j$ tends to $s_j^2$.": """
        The other groups then say nothing about this one, so only its own data count.""",
    r"As $\tau^2 \to 0$, the posterior variance of $\theta_1 - \theta_2$ tends to 0.": r"""
        Every $\theta_j$ is then forced to equal $\mu$. This is complete pooling.""",
    r"For any $\tau^2$, each $\theta_j$ has a posterior mean within the range of the $y_j$.": """
        Each is a weighted average of the three estimates, with positive weights.""",
    r"As $\tau^2 \to \infty$, the posterior mean of $\mu$ tends to $(y_1 + y_2 + y_3)/3$.": r"""
        The ratios of the weights $1/(s_j^2 + \tau^2)$ tend to 1.""",
}
FALSE = {
    r"As $\tau^2 \to 0$, the posterior variance of each $\theta_j$ tends to 0.": r"""
        The common value is still unknown. Its variance tends to $1/\sum s_j^{-2}$.""",
    r"As $\tau^2 \to \infty$, the posterior variance of $\mu$ tends to a finite limit.": r"""
        It is $1/\sum (s_j^2 + \tau^2)^{-1}$, which grows like $\tau^2/3$.""",
    r"The most precise $y_j$ moves the largest fraction of the way to $E(\mu \mid y)$.": r"""
        The fraction is $s_j^2/(s_j^2 + \tau^2)$, which is smallest for the smallest $s_j$.""",
    r"For any $\tau^2 > 0$, the $\theta_j$ are independent in the posterior.": r"""
        They are independent given $\mu$, but they share the uncertainty about $\mu$.""",
    r"Multiplying $\tau^2$ and every $s_j^2$ by 4 increases the amount of pooling.": """
        The weights depend only on the ratios of the variances, so no posterior mean changes.""",
}


@question(level=3)
def pooling_limits(draw: Draw) -> Question:
    effect, place, level = draw.choice(SETTINGS)
    s1, s2, s3 = errors = [Fraction(x, 10) for x in draw.sample(range(4, 17, 2), 3)]
    y1, y2, y3 = means = [level + Fraction(x, 10) for x in draw.sample(range(50), 3)]
    between, plain = draw.decimal(0.5, 2, 0.25), (y1 + y2 + y3) / 3
    far = [j for j, y in enumerate(means, 1) if abs(y - plain) > 0.7]
    draw.require(bool(far))
    j = draw.choice(far)
    y, s = means[j - 1], errors[j - 1]
    p1, p2, p3 = (1 / x**2 for x in errors)
    w1, w2, w3 = (1 / (x**2 + between) for x in errors)
    weight = s**2 / (s**2 + between)
    weighted = (w1 * y1 + w2 * y2 + w3 * y3) / (w1 + w2 + w3)
    draw.require(abs(weighted - plain) > 0.08)
    common = ONE_MEAN.posterior(y1=y1, y2=y2, y3=y3, s1=s1, s2=s2, s3=s3).mean()
    fit = blup(means, sampling_var=[x**2 for x in errors], between_var=between)
    centre, data = fit.centre, table(["$j$", 1, 2, 3], ["$y_j$", *means], ["$s_j$", *errors])
    return Question(
        stem=r"""
            Three trials estimate << effect >>, each at a different << place >>. Given the true
            effects $\theta_j$, the estimates $y_j$ are independent and normal, with means
            $\theta_j$ and known standard errors $s_j$. Given $\mu$, the $\theta_j$ are independent
            and normal, with mean $\mu$ and variance $\tau^2$. The prior on $\mu$ is flat, and an
            analyst tries several fixed values of $\tau^2$.

            << data >>""",
        values=locals(),
        hint=r"Find the variance of each $y_j$ about $\mu$, and weight by precision.",
        working=r"""
            About $\mu$, each $y_j$ has variance $s_j^2 + \tau^2$. So the posterior mean of $\mu$
            weights the $y_j$ by $w_j = 1/(s_j^2 + \tau^2)$. That of $\theta_j$ moves $y_j$ a
            fraction $B_j = s_j^2/(s_j^2 + \tau^2)$ of the way to it.""",
        parts=[
            Number(
                r"Find the limit of the posterior mean of $\theta_<< j >>$ as $\tau^2 \to 0$.",
                common,
                decimals=2,
                by_hand="(p1*y1 + p2*y2 + p3*y3)/(p1 + p2 + p3)",
                working=r"""
                    Now $B_j \to 1$, so pooling is complete. The weights $1/s_j^2$ are $<< p1 >>$,
                    $<< p2 >>$ and $<< p3 >>$, and the weighted mean is
                    $<< p1*y1 + p2*y2 + p3*y3 >>/<< p1 + p2 + p3 >> << answer >>$.""",
                slips=[
                    Slip(y, r"That is no pooling, the limit as $\tau^2 \to \infty$."),
                    Slip(plain, "That weights the trials equally, whatever their precision."),
                    Slip(
                        "(y1/s1 + y2/s2 + y3/s3)/(1/s1 + 1/s2 + 1/s3)",
                        "That weights by $1/s_j$, not by $1/s_j^2$.",
                    ),
                    Slip(
                        "(y1/p1 + y2/p2 + y3/p3)/(1/p1 + 1/p2 + 1/p3)",
                        "That weights by variances, not precisions.",
                    ),
                ],
            ),
            Number(
                r"Find the posterior mean of $\mu$ when $\tau^2 = << between >>$.",
                centre,
                decimals=2,
                by_hand="(w1*y1 + w2*y2 + w3*y3)/(w1 + w2 + w3)",
                working=r"""
                    The weights are $<< w1 >>$, $<< w2 >>$ and $<< w3 >>$, which give
                    $<< w1*y1 + w2*y2 + w3*y3 >>/<< w1 + w2 + w3 >> << answer >>$.""",
                slips=[
                    Slip(
                        "(y1*w1^0.5 + y2*w2^0.5 + y3*w3^0.5)/(w1^0.5 + w2^0.5 + w3^0.5)",
                        "That weights by reciprocal sds, not by precisions.",
                    ),
                    Slip(plain, "That weights the trials equally, whatever their precision."),
                    Slip(
                        "(y1/w1 + y2/w2 + y3/w3)/(1/w1 + 1/w2 + 1/w3)",
                        "That weights by variances, not precisions.",
                    ),
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta_<< j >>$ when $\tau^2 = << between >>$.",
                fit.estimates[j - 1],
                decimals=2,
                by_hand="weight*centre + (1 - weight)*y",
                working=r"""
                    Pooling is partial, with $B = << s^2 >>/<< s^2 + between >> <<= weight >>$. So
                    the mean is $<< weight >> \times << centre >> + << 1 - weight >> \times << y >>
                    << answer >>$.""",
                slips=[
                    Slip("weight*y + (1 - weight)*centre", "That swaps $B$ and $1 - B$."),
                    Slip(
                        "weight*common + (1 - weight)*y",
                        r"That weights the centre as if $\tau^2 = 0$.",
                    ),
                    Slip(y, "That is the trial's own estimate, with no pooling."),
                    Slip(
                        "(s*centre + sqrt(between)*y)/(s + sqrt(between))",
                        "That uses sds in place of variances.",
                    ),
                ],
            ),
            Multi("Which of these statements about the model are true?", true=TRUE, false=FALSE),
        ],
    )
