"""The Bayes estimate of a proportion under weighted squared error."""

from fractions import Fraction

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question

MODEL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
SETTINGS = [
    ("mangoes in a large consignment", "bruised"),
    ("seeds in a large lot", "dormant"),
    ("goats in a district", "anaemic"),
    ("wells in a river basin", "saline"),
]
# The loss is (theta - d)^2 over theta^j (1 - theta)^k. Last is the weight's mean under Beta(A, B).
DIVISORS = [
    (1, 0, r"\theta", "(A + B - 1)/(A - 1)"),
    (2, 0, r"\theta^2", "(A + B - 1)*(A + B - 2)/((A - 1)*(A - 2))"),
    (1, 1, r"\theta (1 - \theta)", "(A + B - 1)*(A + B - 2)/((A - 1)*(B - 1))"),
]
LOSS = "(theta - d)^2/(theta^j*(1 - theta)^k)"
BEST = "((A - j)/(A + B - j - k))"


@question(level=3)
def weighted_loss(draw: Draw) -> Question:
    population, state = draw.choice(SETTINGS)
    a, b, n = draw.integer(2, 5), draw.integer(6, 14), draw.integer(8, 25)
    x = draw.integer(2, (n - 1) // 2)
    j, k, divisor, mean_weight = draw.choice(DIVISORS)
    theta = MODEL.posterior(a=a, b=b, n=n, x=x)
    estimate = theta.estimate(LOSS, j=j, k=k)
    first, second = a + x - j, b + n - x - k
    tilted, total = theta.like(first, second), first + second
    tilted_var = Fraction(first * second, total**2 * (total + 1))
    weight = theta.expectation("1/(theta^j*(1 - theta)^k)", j=j, k=k)
    return Question(
        stem=r"""
            A proportion $\theta$ of the << population >> are << state >>, and the prior is
            $\theta \sim << theta.prior >>$. In a random sample of << n >>, there are << x >> that
            are << state >>. An estimate $d$ incurs the loss

            $$L(\theta, d) = \frac{(\theta - d)^2}{<< divisor >>}.$$""",
        values=locals(),
        hint="Absorb the loss's weight into the posterior kernel, and see what family results.",
        parts=[
            Distribution(
                r"Find the posterior distribution of $\theta$.",
                theta.distribution,
                names="A B",
                working="<< theta.steps >>",
                slips=[
                    Slip("Beta(a + x, b + n)", "That adds $n$, not $n - x$, to the second."),
                    Slip("Beta(a + n - x, b + x)", "That swaps the two counts."),
                    Slip("Beta(x + 1, n - x + 1)", "That ignores the prior."),
                    Slip("Beta(a + x - 1, b + n - x - 1)", "Those are the kernel's exponents."),
                ],
            ),
            Number(
                r"Find the Bayes estimate of $\theta$.",
                estimate,
                decimals=4,
                marks=2,
                by_hand=BEST,
                working=r"""
                    Write the loss as $w(\theta) (\theta - d)^2$. Setting the derivative of its
                    posterior mean to zero gives $d = E[\theta \, w(\theta)] / E[w(\theta)]$. That
                    is the mean of the density proportional to $w$ times the posterior. Dividing
                    the kernel by $<< divisor >>$ leaves that of $<< tilted >>$, so
                    $d = << first >>/<< total >> << answer >>$.""",
                slips=[
                    Slip("A/(A + B)", "That is the posterior mean: it ignores the weight."),
                    Slip("(A + j)/(A + B + j + k)", "That multiplies by the divisor."),
                    Slip("first/(A + B)", "That lowers the first parameter but not the sum."),
                    Slip("first/(total + x)", "That adds $n$, not $n - x$."),
                    Slip("x/n", "That is the maximum likelihood estimate: it ignores the prior."),
                ],
            ),
            Number(
                "Find the posterior expected loss of the Bayes estimate.",
                theta.expectation(LOSS, j=j, k=k, d=estimate.as_fraction()),
                decimals=4,
                marks=2,
                by_hand=f"{mean_weight}*({BEST}*(1 - {BEST})/(A + B - j - k + 1)"
                f" + (estimate - {BEST})^2)",
                working=r"""
                    The weight times the posterior density is $E[w]$ times the density of
                    $<< tilted >>$, whose mean is $d$. So the expected loss is $E[w]$ times that
                    distribution's variance. The constant is a ratio of beta functions,
                    $E[w] = B(<< first >>, << second >>)/B(<< A >>, << B >>) <<= weight >>$, so

                    $$E[L] = E[w] \times \frac{<< first >> \times << second >>}
                    {<< total >>^2 \times << total + 1 >>} << answer >>.$$""",
                slips=[
                    Slip(
                        "A*B/((A + B)^2*(A + B + 1))",
                        "That is the posterior variance, the least loss when there is no weight.",
                    ),
                    Slip(tilted_var, "That leaves out the constant $E[w]$."),
                    Slip(
                        "weight*(tilted_var + (A/(A + B) - estimate)^2)",
                        "That is the expected loss of the posterior mean, which is not the best.",
                    ),
                    Slip(
                        "weight*tilted_var*(total + 1)/total",
                        "That drops the 1 from the last factor of a beta variance's denominator.",
                    ),
                ],
            ),
        ],
    )
