"""The normal approximation to a posterior, and when it holds."""

from bayesdrill.questions import (
    Draw,
    Model,
    Multi,
    Number,
    Question,
    Slip,
    phi,
    phi_agrees,
    phi_table,
    question,
)
from bayesdrill.solver.results import normal_for_gamma

MODEL = Model("lambda ~ Gamma(a, rate=b); y ~ Poisson(n*lambda)")
APPROXIMATION = Model("lambda ~ Normal(mode, sd=sd)")
SETTINGS = [("thrips", "leaves"), ("weed seedlings", "quadrats"), ("earthworms", "soil cores")]
TRUE = {
    """In a regular model, any two proper priors that are continuous and positive at the true value
    give the same limiting normal.""": """
        The log likelihood grows with $n$, and the log prior does not.""",
    "The limit can fail to be normal if the true value is on the edge of the parameter space.": """
        If a Poisson mean is 0, all counts are 0, and a flat prior gives an exponential.""",
    """Under the theorem's conditions, the coverage of an equal-tailed 95% credible interval tends
    to 95%.""": """
        The interval comes to agree with the Wald confidence interval.""",
    "Under the theorem's conditions, four times the data give about half the posterior sd.": r"""
        The limiting variance is $1/(n I(\theta))$, where $I$ is one observation's information.""",
    "The normal limit can fail if the number of parameters grows as fast as the sample size.": """
        With a new mean for each pair of plots, no mean ever has more than two observations.""",
}
FALSE = {
    """If a Poisson model is fitted to overdispersed counts, the coverage of a 95% credible interval
    for their mean still tends to 95%.""": """
        The theorem assumes that the model is right. Here the interval stays too narrow.""",
    "The theorem requires the observations themselves to be normally distributed.": """
        It holds for regular models in general, such as the binomial and the Poisson.""",
    """With enough data, the posterior settles on the true value even if the prior rules out an
    interval around it.""": """
        Where the prior is zero, so is the posterior, whatever the data.""",
    r"""For a sample from the uniform on $(0, \theta)$, the standardised posterior of $\theta$ tends
    to a normal.""": r"""
        The support depends on $\theta$, so the model is not regular. The limit is exponential.""",
    r"""If the likelihood depends only on $\alpha + \beta$, enough data still shrink the posterior
    sd of $\alpha$ to zero.""": """
        The theorem needs an identifiable parameter. Only the sum is learnt.""",
}


@question(level=3)
def large_sample_normal(draw: Draw) -> Question:
    things, places = draw.choice(SETTINGS)
    b, n = draw.integer(2, 5), draw.integer(15, 30)
    a, y = b * draw.integer(2, 5), draw.integer(2 * n, 6 * n)
    mode, sd = normal_for_gamma(a + y, b + n)
    side = draw.sign() * draw.decimal(0.5, 1.8, 0.1)
    mark = round(mode.as_fraction() + side * sd.as_fraction(), 1)
    score = (mode.as_fraction() - mark) / sd.as_fraction()
    draw.require(phi_agrees(score, 2))
    above, unrooted = phi(score), phi(score / sd.as_fraction())
    areas = phi_table(draw, score, score / sd.as_fraction())
    chance = APPROXIMATION.posterior(mode=mode, sd=sd).probability("lambda > c", c=mark)
    rate = MODEL.posterior(a=a, b=b, n=n, y=y)
    return Question(
        stem=r"""
            The numbers of << things >> in a sample of << n >> << places >> are independent and
            Poisson, each with mean $\lambda$, and they total << y >>. The prior is
            $<< rate.prior >>$. Approximate the posterior of $\lambda$ by the normal whose log
            density has the same mode, and the same second derivative there. Use the nearest of
            these values of the standard normal distribution function:

            << areas >>""",
        values=locals(),
        hint="""
            Differentiate the log posterior once to find its peak, and again to find the precision
            of the matching normal.""",
        working=r"""
            Apart from a constant, the log posterior is
            $h(\lambda) = << a + y - 1 >> \log\lambda - << b + n >>\lambda$.""",
        parts=[
            Number(
                "Find the mean of the approximating normal.",
                mode,
                by_hand="(a + y - 1)/(b + n)",
                working=r"""
                    It is the mode. The slope $h' = << a + y - 1 >>/\lambda - << b + n >>$ is zero
                    at $\lambda = << a + y - 1 >>/<< b + n >> << answer >>$.""",
                slips=[
                    Slip("(a + y)/(b + n)", "That is the exact posterior mean, not the mode."),
                    Slip("y/n", "That is the peak of the likelihood alone."),
                    Slip("(a + y - 1)/n", "That leaves out the prior's rate."),
                    Slip("y/(b + n)", "That leaves out the prior's shape."),
                ],
            ),
            Number(
                "Find its standard deviation.",
                sd,
                by_hand="mode/sqrt(a + y - 1)",
                working=r"""
                    The precision is $-h'' = << a + y - 1 >>/\lambda^2$ at the mode. The sd is the
                    root of its reciprocal: $<< mode >>/\sqrt{<< a + y - 1 >>} << answer >>$.""",
                slips=[
                    Slip("sd^2", "That is the variance."),
                    Slip("1/sd", "That is the root of the curvature, without the reciprocal."),
                    Slip("sqrt(mode)", "That uses the information in one count only."),
                    Slip("sqrt(y)/n", "That uses the curvature of the likelihood alone."),
                ],
            ),
            Number(
                r"Use the approximation to find the probability that $\lambda > << mark >>$.",
                chance,
                decimals=2,
                by_hand="above",
                working=r"""
                    It is $\Phi((<< mode >> - << mark >>)/<< sd >>) \approx \Phi(<< score | 2 >>)
                    << answer >>$.""",
                slips=[
                    Slip(1 - above, "That is the other tail."),
                    Slip(unrooted, "That divides by the variance where the sd belongs."),
                    Slip(phi((mode.value - mark) / mode.value**0.5), "That uses one count's sd."),
                    Slip("abs(above - 1/2)", "That is the area from the mode to $<< mark >>$."),
                ],
            ),
            Multi(
                """
                The Bernstein–von Mises theorem says when a posterior tends to a normal. Which of
                these statements about large samples are true?""",
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
