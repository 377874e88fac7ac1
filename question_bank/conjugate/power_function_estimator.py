"""The Bayes estimator for a power-function density under a gamma prior."""

from math import gcd

from bayesdrill.questions import (
    Distribution,
    Draw,
    Formula,
    Model,
    Number,
    Question,
    Slip,
    question,
)

# If u has density c theta u^(c theta - 1), then -ln u is exponential with rate c theta. So the
# sufficient statistic is a gamma variable, and the sample size can stay a symbol.
MODEL = Model("theta ~ Gamma(a, rate=b); total ~ Gamma(n, rate=c*theta); total = t")
SETTINGS = [
    "The values",
    "The fractions of ground that a cover crop shades in $n$ plots,",
    "The fractions of their capacity that $n$ village tanks hold,",
    "The fractions of leaf area that blight has damaged on $n$ plants,",
]


@question(level=3, seen_in=["iss"])
def power_function_estimator(draw: Draw) -> Question:
    setting = draw.choice(SETTINGS)
    comma = "," * setting.endswith(",")
    base, term = draw.choice([("x", "x_i"), ("x", "x_i"), ("(1 - x)", "(1 - x_i)")])
    a, b, c = draw.integer(2, 6), draw.integer(2, 7), draw.choice([1, 1, 2, 3])
    # A common factor would be taken out of the key's rate, and set it apart from the options.
    draw.require(gcd(b, c) == 1)
    # The last answer's denominator is round, so that it needs no calculator.
    size, logs = draw.choice([8, 10, 20]) + 1 - a, draw.integer(3, 12)
    power = r"\theta" if c == 1 else rf"{c} \theta"
    exponent = "t" if c == 1 else f"{c} t"
    theta = MODEL.symbolic_posterior(a=a, b=b, c=c)
    observed = MODEL.posterior(a=a, b=b, c=c, n=size, t=logs)
    shape, rate = a + size, b + c * logs
    one_short = "That takes the kernel's exponent as the shape, which is one more."
    as_scale = "That reads the prior's rate as a scale."
    both = f"{as_scale} The shape is also 1 too small."
    return Question(
        stem=rf"""
            {setting} $x_1, \ldots, x_n${comma} are a random sample from the density

            $$f(x \mid \theta) = {power} \, {base}^{{{power} - 1}}, \quad 0 < x < 1.$$

            The prior is $\theta \sim << theta.prior >>$, and the loss is squared error. Write
            $t = -\sum_{{i=1}}^n \ln {term}$.""",
        values=locals(),
        hint=r"Write each power as an exponential, using $u^\theta = e^{\theta \ln u}$.",
        working=r"""
            Since $\prod << term >> = e^{-t}$, the likelihood is

            $$\prod << power >> \, << term >>^{<< power >> - 1} \propto
            \theta^n e^{-<< exponent >> \theta}.$$

            The prior is proportional to $\theta^{<< a >> - 1} e^{-<< b >> \theta}$.""",
        parts=[
            Distribution(
                r"Find the posterior distribution of $\theta$.",
                theta.distribution,
                symbols="n t",
                working=r"""
                    Their product is $\theta^{n + << a >> - 1} e^{-(<< exponent >> + << b >>)
                    \theta}$, which is the kernel of $<< answer >>$.""",
                slips=[
                    Slip("Gamma(n + (a - 1), rate=c*t + b)", one_short),
                    Slip("Gamma(n + a, rate=c*t + 1/b)", as_scale),
                    Slip("Gamma(n + (a - 1), rate=c*t + 1/b)", both),
                ],
            ),
            Formula(
                r"Find the Bayes estimator of $\theta$.",
                theta.mean(),
                symbols="n t",
                written="(n + a)/(c*t + b)",
                working="""
                    Under squared error it is the posterior mean, which is shape over rate:
                    $<< answer >>$. For a large sample this is close to the maximum likelihood
                    estimator.""",
                slips=[
                    Slip("(n + (a - 1))/(c*t + b)", f"{one_short} It is the posterior mode."),
                    Slip("(n + a)/(c*t + 1/b)", as_scale),
                    Slip("(n + (a - 1))/(c*t + 1/b)", both),
                ],
            ),
            Number(
                r"""
                A sample of << size >> has $\prod << term >> = e^{-<< logs >>}$. Find the Bayes
                estimate of $1/\theta$.""",
                observed.expectation("1/theta"),
                decimals=2,
                by_hand="(b + c*logs)/(a + size - 1)",
                working=r"""
                    Here $t = << logs >>$, so the posterior is $<< observed.distribution >>$.
                    Dividing its kernel by $\theta$ lowers the shape by 1, and so the posterior mean
                    of $1/\theta$ is $<< rate >>/(<< shape >> - 1) << answer >>$.""",
                slips=[
                    Slip("rate/shape", r"That is one over the estimate of $\theta$."),
                    Slip("rate/(shape - 2)", one_short),
                    Slip("(1/b + c*logs)/(shape - 1)", as_scale),
                    Slip("c*logs/size", "That is the maximum likelihood estimate."),
                ],
            ),
        ],
    )
