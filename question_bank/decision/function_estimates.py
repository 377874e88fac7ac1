"""Bayes estimates of a reciprocal, an exponential and a product."""

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

RATE, SHARE = Model("lambda ~ Gamma(a, rate=b)"), Model("theta ~ Beta(p, q)")
SETTINGS = [
    ("Weeds occur along a crop row", "weeds", "metre", "a grass"),
    ("Moths arrive at a light trap", "moths", "hour", "female"),
    ("Leaks occur along a canal", "leaks", "kilometre", "serious"),
    ("Bees arrive at a sunflower", "bees", "minute", "a honeybee"),
]


@question(level=2)
def function_estimates(draw: Draw) -> Question:
    process, things, unit, kind = draw.choice(SETTINGS)
    a, b, t = draw.integer(3, 12), draw.integer(4, 12), draw.integer(2, 3)
    p, q = draw.sample(range(2, 11), 2)
    draw.require(0.8 < t * a / b < 3.5 and a != b)
    rate, share = RATE.posterior(a=a, b=b), SHARE.posterior(p=p, q=q)
    return Question(
        stem=r"""
            << process >> as a Poisson process, at the rate of $\lambda$ per << unit >>. Each is
            << kind >> with probability $\theta$, independently of the others. After a survey, the
            posterior distributions are $\lambda \sim << rate.prior >>$ and
            $\theta \sim << share.prior >>$. The loss in estimating a quantity is the square of the
            error in that quantity.""",
        values=locals(),
        hint="Average the function itself over the posterior, by spotting a new kernel.",
        working=r"""
            Under squared error the Bayes estimate of $g$ is the posterior mean of $g$. Unless $g$
            is linear, that need not be $g$ at the posterior mean.""",
        parts=[
            Number(
                r"""
                Find the Bayes estimate of the mean gap between << things >>, $1/\lambda$, in
                << unit >>s.""",
                rate.estimate("(1/lambda - d)^2"),
                by_hand="b/(a - 1)",
                working=r"""
                    Dividing the gamma kernel by $\lambda$ lowers its shape by 1, so

                    $$E[1/\lambda] = \frac{<< b >>^{<< a >>}}{\Gamma(<< a >>)} \times
                    \frac{\Gamma(<< a - 1 >>)}{<< b >>^{<< a - 1 >>}}
                    = \frac{<< b >>}{<< a - 1 >>} << answer >>.$$""",
                slips=[
                    Slip("b/a", "That is the reciprocal of the mean, not the mean reciprocal."),
                    Slip("b/(a + 1)", r"That is the mode of $1/\lambda$, not its mean."),
                    Slip("1/(b*(a - 1))", "That reads the rate as a scale."),
                    Slip("a/b", r"That estimates $\lambda$ itself."),
                ],
            ),
            Number(
                r"""
                Find the Bayes estimate of the probability of no << things >> in << t >>
                << unit >>s, $e^{-<< t >>\lambda}$.""",
                rate.estimate("(exp(-t*lambda) - d)^2", t=t),
                decimals=4,
                by_hand="(b/(b + t))^a",
                working=r"""
                    Multiplying the gamma kernel by $e^{-<< t >>\lambda}$ raises its rate from
                    << b >> to << b + t >>. The mean is the ratio of the two normalising constants,
                    $(<< b >>/<< b + t >>)^{<< a >>} << answer >>$.""",
                slips=[
                    Slip("exp(-t*a/b)", r"That plugs in the posterior mean of $\lambda$."),
                    Slip("(b/(b + 1))^a", "That is for one << unit >>, not << t >>."),
                    Slip("(b/(b + 1))^(a*t)", r"That raises $E[e^{-\lambda}]$ to a power."),
                    Slip("(b/(b + t))^(a - 1)", "That uses the kernel's exponent as the shape."),
                ],
            ),
            Number(
                r"""
                Find the Bayes estimate of the probability that exactly one of the next two
                << things >> is << kind >>, $2\theta(1 - \theta)$.""",
                share.estimate("(2*theta*(1 - theta) - d)^2"),
                by_hand="2*p*q/((p + q)*(p + q + 1))",
                working=r"""
                    Multiplying the beta kernel by $\theta(1 - \theta)$ raises each parameter by 1:

                    $$2 \, \frac{B(<< p + 1 >>, << q + 1 >>)}{B(<< p >>, << q >>)}
                    = \frac{2 \times << p >> \times << q >>}{<< p + q >> \times << p + q + 1 >>}
                    << answer >>.$$""",
                slips=[
                    Slip("2*p*q/(p + q)^2", "That multiplies the means of two dependent factors."),
                    Slip("p*q/((p + q)*(p + q + 1))", "That leaves out the factor 2."),
                    Slip(
                        "2*p*q/((p + q)^2*(p + q + 1))",
                        r"That confuses $\theta(1 - \theta)$ with the posterior variance.",
                    ),
                    Slip(
                        "2*p*q/(p + q)^2*(1 + 1/(p + q + 1))",
                        r"That subtracts the variance from $(E\theta)^2$ to get $E[\theta^2]$.",
                    ),
                ],
            ),
        ],
    )
