"""The posterior mean as a weighted average of the prior mean and the MLE."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

BINOMIAL = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
POISSON = Model("theta ~ Gamma(a, rate=b); x ~ Poisson(n*theta)")
# The model, what theta is, the units that are sampled, and what is counted.
SETTINGS = [
    (BINOMIAL, "probability that a tuber has scab", "tubers", "with scab"),
    (BINOMIAL, "probability that a farmer uses drip irrigation", "farmers", "users"),
    (POISSON, "mean of the Poisson number of aphids on a leaf", "leaves", "aphids in all"),
    (POISSON, "mean of the Poisson number of larvae in a soil core", "cores", "larvae in all"),
]
WEIGHT = "(theta - prior_mean)/(mle - prior_mean)"


@question(level=2)
def mean_as_weighted_average(draw: Draw) -> Question:
    model, meaning, units, counted = draw.choice(SETTINGS)
    n, times = draw.integer(10, 40), draw.integer(2, 5)
    if model is BINOMIAL:
        a, b, x = draw.integer(2, 9), draw.integer(5, 16), draw.integer(2, 2 * n // 3)
        worth, source = a + b, "the sum of its parameters"
        misread = Slip("n/(n + worth - 2)", "That is the MLE's weight in the posterior mode.")
    else:
        b = draw.integer(3, 12)
        a, x = draw.integer(b + 2, 4 * b), draw.integer(n + 2, 4 * n)
        worth, source = b, "its rate"
        misread = Slip("n/(n + 1/b)", "That reads the prior's rate as a scale.")
    prior_mean, mle = Fraction(a, worth), Fraction(x, n)
    draw.require(abs(mle - prior_mean) > prior_mean / 6)
    theta = model.posterior(a=a, b=b, n=n, x=x)
    larger = model.posterior(a=a, b=b, n=times * n, x=times * x)
    w = theta.expectation(WEIGHT, prior_mean=prior_mean, mle=mle)
    return Question(
        stem=r"""
            Let $\theta$ be the << meaning >>, with the prior $<< theta.prior >>$. A random sample
            of << n >> << units >> has << x >> << counted >>. The posterior mean can be written as
            $w \hat{\theta} + (1 - w) m$, where $\hat{\theta}$ is the maximum likelihood estimate
            (MLE) and $m$ is the prior mean.""",
        values=locals(),
        hint="Split the posterior mean in two, and ask how many observations the prior is worth.",
        working=r"""
            The posterior is $<< theta.distribution >>$. Its mean splits into the data's share and
            the prior's:

            $$\frac{<< x >> + << a >>}{<< n >> + << worth >>} =
            \frac{<< n >>}{<< n + worth >>} \times \frac{<< x >>}{<< n >>} +
            \frac{<< worth >>}{<< n + worth >>} \times \frac{<< a >>}{<< worth >>}.$$

            So the prior counts as << worth >> << units >>, which is << source >>.""",
        parts=[
            Number(
                "Find $w$.",
                w,
                by_hand="n/(n + worth)",
                working="""
                    The MLE is $<< x >>/<< n >>$, and its weight is the sample's share of the
                    << units >>: $<< n >>/<< n + worth >> << answer >>$.""",
                slips=[
                    Slip("worth/(n + worth)", "That is the weight on the prior mean."),
                    Slip("n/(n + a)", "That counts the prior as << a >> << units >>."),
                    Slip("x/(x + a)", "That compares the counts, not the sample sizes."),
                    misread,
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta$.",
                theta.mean(),
                by_hand="w*mle + (1 - w)*prior_mean",
                working=r"""
                    With $\hat{\theta} <<= mle >>$ and $m <<= prior_mean >>$, it is
                    $<< w >> \times << mle >> + << 1 - w >> \times << prior_mean >>
                    << answer >>$.""",
                slips=[
                    Slip("(1 - w)*mle + w*prior_mean", "That swaps the two weights."),
                    Slip("(mle + prior_mean)/2", "That gives the two equal weights."),
                    Slip(mle, "That is the MLE: it ignores the prior."),
                    Slip("w*mle", "That leaves out the prior's share."),
                ],
            ),
            Number(
                """
                Suppose that the sample had been << times >> times as large, with the same MLE. What
                weight would the **prior mean** then have?""",
                larger.expectation(f"1 - {WEIGHT}", prior_mean=prior_mean, mle=mle),
                by_hand="(1 - w)/(1 - w + times*w)",
                working="""
                    The prior still counts as << worth >> << units >>, now against << times*n >>, so
                    its weight is $<< worth >>/<< worth + times*n >> << answer >>$. This tends to 0
                    as the sample grows.""",
                slips=[
                    Slip("times*n/(times*n + worth)", "That is the weight on the MLE."),
                    Slip("(1 - w)/times", "That scales the prior's part of the denominator too."),
                    Slip("worth/(times*n)", "That leaves the prior out of the denominator."),
                ],
            ),
        ],
    )
