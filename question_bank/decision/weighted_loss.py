"""The Bayes estimate of a proportion under weighted squared error."""

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

MODEL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
# The loss is (theta - d)^2 over theta^j (1 - theta)^k.
DIVISORS = [(1, 0, r"\theta"), (2, 0, r"\theta^2"), (1, 1, r"\theta (1 - \theta)")]


@question(level=3)
def weighted_loss(draw: Draw) -> Question:
    fruit = draw.choice(["mangoes", "guavas", "tomatoes", "apples"])
    a, b, n = draw.integer(2, 5), draw.integer(6, 14), draw.integer(8, 25)
    x = draw.integer(2, n // 2)
    j, k, divisor = draw.choice(DIVISORS)
    theta = MODEL.posterior(a=a, b=b, n=n, x=x)
    estimate = theta.estimate("(theta - d)^2/(theta^j*(1 - theta)^k)", j=j, k=k)
    first, second = a + x - j, b + n - x - k
    tilted = theta.like(first, second)
    return Question(
        stem=r"""
            A proportion $\theta$ of the << fruit >> in a large consignment are damaged, and the
            prior is $\theta \sim << theta.prior >>$. In a random sample of << n >>, there are
            << x >> damaged. An estimate $d$ incurs the loss

            $$L(\theta, d) = \frac{(\theta - d)^2}{<< divisor >>}.$$""",
        values=locals(),
        working="<< theta.steps >>",
        parts=[
            Number(
                r"Find the Bayes estimate of $\theta$.",
                estimate,
                marks=2,
                by_hand="first/(first + second)",
                working=r"""
                    Write the loss as $w(\theta) (\theta - d)^2$. Setting the derivative of its
                    posterior mean to zero gives $d = E[\theta \, w(\theta)] / E[w(\theta)]$. That
                    is the mean of the density proportional to $w$ times the posterior. Dividing
                    the kernel by $<< divisor >>$ leaves that of $<< tilted >>$, so
                    $d = << first >>/<< first + second >> << answer >>$.""",
                slips=[
                    Slip(theta.mean(), "That is the posterior mean: it ignores the weight."),
                    Slip("(a + x + j)/(a + b + n + j + k)", "That multiplies by the divisor."),
                    Slip("first/(a + b + n)", "That lowers the first parameter but not the sum."),
                    Slip("(a + x - j)/(a + b + n + x - j - k)", "That adds $n$, not $n - x$."),
                    Slip("x/n", "That is the maximum likelihood estimate: it ignores the prior."),
                ],
            )
        ],
    )
