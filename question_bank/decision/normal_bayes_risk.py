"""Bayes risk for a normal mean with a normal prior."""

from fractions import Fraction

from bayesdrill.questions import Draw, Formula, Model, Number, Question, Slip, question
from bayesdrill.solver.results import bayes_risk_of

MODEL = Model("theta ~ Normal(m, var=v); y ~ Normal(theta, var=s2/n)")
OBSERVED = Model("theta ~ Normal(m, var=v); y ~ Normal(theta, var=s2/n); y = xbar")
SETTINGS = [
    ("yields, in quintals per hectare, of {} plots of wheat", 35, 55),
    ("weights, in kilograms, of {} lambs at market", 30, 45),
    ("heights, in centimetres, of {} rice plants", 80, 110),
    ("weights, in grams, of {} eggs", 50, 62),
]


@question(level=2, seen_in=["iss"])
def normal_bayes_risk(draw: Draw) -> Question:
    things, low, high = draw.choice(SETTINGS)
    m, n = draw.integer(low, high), draw.integer(3, 8)
    w = draw.integer(2, 9)  # The variance of the sample mean.
    v = draw.choice([5, 8, 10, 12, 15, 20, 25]) - w
    c, s2 = Fraction(draw.integer(2, 8), 10), n * w
    draw.require(v > 1 and v not in (w, s2))
    draw.require(c * (v + w) != v and c + Fraction(v, v + w) != 1)
    observed, theta = things.format(n), MODEL.posterior(m=m, v=v, s2=s2, n=n)
    rule = OBSERVED.symbolic_posterior(m=m, v=v, s2=s2, n=n).estimate("(theta - d)^2")
    loss = "(theta - d)^2"
    least = bayes_risk_of(theta, "(v*y + m*s2/n)/(v + s2/n)", loss)
    rival = bayes_risk_of(theta, f"m + ({c})*(y - m)", loss)
    return Question(
        stem=r"""
            Given $\theta$, the << observed >> are independent and normal, with mean $\theta$ and
            variance << s2 >>. The sample mean is $\bar{x}$. The prior is
            $\theta \sim << theta.prior >>$, and an estimate $d$ incurs the loss
            $(\theta - d)^2$.""",
        values=locals(),
        hint=r"Bayes risk averages the loss over both the data and the prior for $\theta$.",
        working=r"Given $\theta$, the variance of $\bar{x}$ is $<< s2 >>/<< n >> = << w >>$.",
        parts=[
            Formula(
                r"Find the Bayes estimator of $\theta$.",
                rule,
                symbols="xbar",
                written="(v*xbar + w*m)/(v + w)",
                marks=1,
                working=r"""
                    It is the posterior mean. That weights $\bar{x}$ and << m >> by their
                    precisions, $1/<< w >>$ and $1/<< v >>$, which gives $<< answer >>$.""",
                slips=[
                    Slip("(w*xbar + v*m)/(v + w)", "That weights by variances, not precisions."),
                    Slip("(v*xbar + s2*m)/(v + s2)", "That treats the mean as one observation."),
                    Slip("(v^2*xbar + w*m)/(v^2 + w)", "That reads the prior variance as an sd."),
                    Slip("(n*xbar + m)/(n + 1)", "That counts the prior as one observation."),
                ],
            ),
            Number(
                "Find the Bayes risk of the Bayes estimator.",
                least,
                decimals=2,
                by_hand="v*s2/(n*v + s2)",
                working=r"""
                    The posterior expected loss at the posterior mean is the posterior variance.
                    That is the same for every sample, so it is also the average over samples:
                    $(1/<< v >> + 1/<< w >>)^{-1} = << v*w >>/<< v + w >> << answer >>$.""",
                slips=[
                    Slip("v*s2/(v + s2)", "That treats the mean as one observation."),
                    Slip(w, r"That is the Bayes risk of $\bar{x}$, which ignores the prior."),
                    Slip("w*(v/(v + w))^2", "That is the estimator's variance, without its bias."),
                    Slip("1/v + 1/w", "That is the posterior precision, not yet inverted."),
                ],
            ),
            Number(
                r"Find the Bayes risk of the estimator $<< c >>\bar{x} + << (1 - c)*m >>$.",
                rival,
                decimals=2,
                marks=2,
                by_hand="c^2*s2/n + (1 - c)^2*v",
                working=r"""
                    Given $\theta$, its variance is $<< c >>^2 \times << w >>$ and its bias is
                    $<< 1 - c >>(<< m >> - \theta)$. Its risk is the variance plus the squared
                    bias. Over the prior, $(<< m >> - \theta)^2$ has mean << v >>, so the Bayes risk
                    is $<< c^2 >> \times << w >> + << (1 - c)^2 >> \times << v >> << answer >>$.
                    As it must, this exceeds the Bayes estimator's.""",
                slips=[
                    Slip("c^2*w", r"That is the risk at $\theta = << m >>$, not its prior mean."),
                    Slip("c*w + (1 - c)*v", "That does not square the weights."),
                    Slip("c^2*s2 + (1 - c)^2*v", "That treats the mean as one observation."),
                    Slip("(1 - c)^2*v", "That is the mean squared bias, without the variance."),
                ],
            ),
        ],
    )
