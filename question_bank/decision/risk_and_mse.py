"""The risk of an estimator, and its link with mean squared error."""

from bayesdrill.questions import Draw, Formula, Model, Multi, Number, Question, Slip, question

# What is observed, the model of the total, and the power of theta that is one value's variance.
SETTINGS = [
    ("numbers of borers in {} stalks", "Poisson", Model("t ~ Poisson(n*theta)"), 1),
    ("numbers of weeds in {} quadrats", "Poisson", Model("t ~ Poisson(n*theta)"), 1),
    ("lives, in years, of {} pumps", "exponential", Model("t ~ Gamma(n, scale=theta)"), 2),
    ("waits, in days, for {} deliveries", "exponential", Model("t ~ Gamma(n, scale=theta)"), 2),
]
TRUE = {
    "Under squared-error loss, the risk is the mean squared error, with or without bias.": r"""
        Both are $E_\theta (\delta - \theta)^2$, by definition.""",
    r"""If the loss is 1 when $\lvert \theta - d \rvert > 1$ and 0 otherwise, the risk is the
    probability, given $\theta$, of missing by more than 1.""": """
        The mean of an indicator is the probability of its event.""",
    "Under absolute-error loss, the risk never exceeds the root of the mean squared error.": r"""
        The variance of $\lvert \delta - \theta \rvert$ cannot be negative.""",
    "An estimator that ignores the data can have a risk that varies with the parameter.": r"""
        Always answering 1 has the risk $(1 - \theta)^2$ under squared-error loss.""",
    """Multiplying the loss by a positive constant never changes which of two estimators has the
    smaller risk.""": """
        Both risks are multiplied by that constant.""",
}
FALSE = {
    "The risk function of an estimator depends on the sample that happens to be observed.": r"""
        It averages over all possible samples, which leaves a function of $\theta$ alone.""",
    "The risk function of a given estimator can be found only after a prior is chosen.": r"""
        Risk holds $\theta$ fixed. It is the Bayes risk that averages over a prior.""",
    "Under absolute-error loss, the risk of an unbiased estimator is its variance.": r"""
        It is $E_\theta \lvert \delta - \theta \rvert$, which is not even in the same units.""",
    "Under squared-error loss, an unbiased estimator never has more risk than a biased one.": r"""
        Always answering 1 is biased, yet its risk is close to zero for $\theta$ near 1.""",
    "Under squared-error loss, adding a constant to an estimator leaves its risk unchanged.": """
        The variance is unchanged, but the bias is not.""",
}


@question(level=2, seen_in=["iss"])
def risk_and_mse(draw: Draw) -> Question:
    things, family, model, power = draw.choice(SETTINGS)
    divisor, j, k = draw.choice([5, 10, 10, 20]), draw.integer(1, 3), draw.integer(1, 9)
    n, at, cost = divisor - j, draw.choice([2, 4, 5]), draw.choice([2, 3, 4, 5, 10])
    draw.require(k != j * at and cost != at)
    observed, variance = things.format(n), r"\theta" if power == 1 else r"\theta^2"
    error = "((t + k)/divisor - theta)^2"
    risk = model.symbolic_posterior(n=n).expectation(error, k=k, divisor=divisor)
    weighted = model.posterior(n=n, theta=at).expectation(
        f"cost*{error}/theta", k=k, divisor=divisor, cost=cost
    )
    scatter, bias = "n*theta^power/divisor^2", "((k - j*theta)/divisor)"
    pull = r"\theta" if j == 1 else rf"{j}\theta"
    return Question(
        stem=r"""
            The << observed >> are independent and << family >>, each with mean $\theta$. Their
            total is $T$, and $\theta$ is estimated by $\delta = (T + << k >>)/<< divisor >>$.""",
        values=locals(),
        hint=r"Risk is the mean loss over the data, with $\theta$ fixed. Find the bias first.",
        parts=[
            Formula(
                r"Find the risk of $\delta$ under the loss $(\theta - d)^2$.",
                risk,
                symbols="theta",
                written="(n*theta^power + (k - j*theta)^2)/divisor^2",
                working=r"""
                    Under this loss the risk is the mean squared error: variance plus squared bias.
                    $T$ has mean $<< n >>\theta$ and variance $<< n >><< variance >>$. So $\delta$
                    has variance $<< n >><< variance >>/<< divisor^2 >>$ and bias
                    $(<< k >> - << pull >>)/<< divisor >>$, and its risk is $<< answer >>$.""",
                slips=[
                    Slip(scatter, "That is the variance alone, but the estimator is biased."),
                    Slip(f"{scatter} + {bias}", "That adds the bias without squaring it."),
                    Slip(
                        "(theta^power + (k - j*theta)^2)/divisor^2",
                        "That gives the total the variance of one observation.",
                    ),
                    Slip(
                        "(n*divisor*theta^power + (k - j*theta)^2)/divisor^2",
                        "That divides the variance of $T$ by << divisor >>, not by its square.",
                    ),
                    Slip(
                        "(n*theta^power + k^2)/divisor^2",
                        r"That takes $T/<< divisor >>$ to be unbiased for $\theta$.",
                    ),
                ],
            ),
            Number(
                r"""
                Find the risk of $\delta$ at $\theta = << at >>$ under the loss
                $<< cost >>(\theta - d)^2/\theta$.""",
                weighted,
                by_hand="cost*(n*at^power + (k - j*at)^2)/(at*divisor^2)",
                working=r"""
                    Risk holds $\theta$ fixed, so the weight $<< cost >>/\theta$ comes outside the
                    mean. The risk is no longer the mean squared error, but a multiple of it:

                    $$\frac{<< cost >>}{<< at >>} \times \frac{<< n*at^power >>
                    + << k - j*at | bracket >>^2}{<< divisor^2 >>} << answer >>.$$""",
                slips=[
                    Slip(
                        "(n*at^power + (k - j*at)^2)/divisor^2",
                        "That is the mean squared error, the risk under the unweighted loss.",
                    ),
                    Slip("cost*n*at^power/(at*divisor^2)", "That leaves out the squared bias."),
                    Slip("cost*(k - j*at)^2/(at*divisor^2)", "That leaves out the variance."),
                    Slip(
                        "cost*(n*at^power + (k - j*at)^2)/(at*divisor)^2",
                        "That squares the loss's divisor too.",
                    ),
                ],
            ),
            Multi(
                "Which of these statements are true of estimators in general?",
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
