"""Bayes factors under vague and improper priors, and their repairs."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Multi, Number, Question, Slip, question

WIDE = Model("mu ~ Uniform(-w, w); xbar ~ Normal(mu, var=v)")
# The fraction b of the likelihood makes the flat prior proper, and the rest of it is the data.
FRACTIONAL = Model("mu ~ Normal(seen, var=v/b); xbar ~ Normal(mu, var=v/(1 - b)); xbar = seen")
SETTINGS = [
    ("differences in yield between paired plots, in quintals per hectare,", 2),
    ("changes in the daily milk yield of cows on a new feed, in litres,", 1),
    ("differences in weight between twin lambs on two diets, in kilograms,", 1),
]
TRUE = {
    "A Bayes factor can favour a model over a larger one that contains it.": """
        The larger model spreads its predictions over more data sets. That is Occam's penalty.""",
    "A marginal likelihood under a proper prior cannot exceed the maximised likelihood.": """
        It is an average of the likelihood. Its ratio to the maximum is the Occam factor.""",
    r"""With an improper flat prior for $\mu$ under $H_1$, the ordinary $B_{01}$ depends on an
    arbitrary constant.""": """
        The prior's height multiplies the marginal likelihood of $H_1$, and nothing cancels it.""",
    r"With a flat prior for $\mu$, one observation is a minimal training sample here.": """
        After one observation $x$, the posterior is normal with mean $x$, and so is proper.""",
    """The arithmetic intrinsic Bayes factor averages partial Bayes factors over the minimal
    training samples.""": """
        Each training sample makes the prior proper. Averaging removes the choice of one of
        them.""",
    "The height of an improper prior cancels from a fractional Bayes factor.": """
        It multiplies both the integral of the likelihood and that of its fractional power.""",
}
FALSE = {
    """A Bayes factor charges for extra parameters only if the prior odds favour the smaller
    model.""": """
        The prior odds do not enter it. The charge comes from averaging the likelihood.""",
    r"If widening the prior for $\mu$ barely moves its posterior, it barely moves $B_{01}$.": """
        Doubling a wide uniform prior's width barely moves the posterior, but doubles $B_{01}$.""",
    "A partial Bayes factor has the same value whichever observations are used for training.": """
        The trained prior is centred on those observations, so the factor changes with them.""",
    """As the fraction $b$ tends to 1, the fractional Bayes factor tends to the ratio of the
    maximised likelihoods.""": """
        It tends to 1, since no part of the likelihood is left with which to compare the models.""",
    """Under the uniform prior, the ratio of the marginal likelihood of $H_1$ to its maximised
    likelihood tends to 1 as $n$ grows.""": r"""
        The likelihood narrows, so that ratio shrinks like $1/\sqrt{n}$.""",
    "The fractional Bayes factor depends on which of the observations are listed first.": """
        It trains on a power of the whole likelihood, and singles out no observations.""",
}


@question(level=3)
def vague_alternative(draw: Draw) -> Question:
    measurements, least_sd = draw.choice(SETTINGS)
    # The factors are sensitive to z, so the numbers are chosen to leave nothing to round in it.
    root, z = draw.integer(3, 6), draw.decimal(1.3, 2.7, 0.1)
    error = Fraction(draw.integer(10 * least_sd // root, 10 * (least_sd + 2) // root), 10)
    sigma, n, xbar = root * error, root**2, z * error
    w = draw.integer(15, 50, 5)
    b, v = Fraction(draw.integer(1, 3), n), sigma**2 / n
    wide = WIDE.posterior(w=w, v=v, xbar=xbar).bayes_factor("mu = 0")
    fractional = FRACTIONAL.posterior(seen=xbar, v=v, b=b).bayes_factor("mu = 0")
    return Question(
        stem=r"""
            The << measurements >> are independent and normal with mean $\mu$ and known standard
            deviation $\sigma = << sigma >>$. A sample of $n = << n >>$ has mean
            $\bar{x} = << xbar >>$. We test $H_0$: $\mu = 0$ against $H_1$, which leaves $\mu$
            open. $B_{01}$ is the Bayes factor in favour of $H_0$.""",
        values=locals(),
        hint=r"""
            As a function of $\mu$, the likelihood is a normal curve, and so is any power of it.
            The area under such a curve is its height times $\sqrt{2\pi}$ times its sd.""",
        working=r"""
            Scale the likelihood so that its peak is 1: $L(\mu) = \exp(-(\mu - \bar{x})^2/(2v))$,
            where $v = \sigma^2/n <<= v >>$. Its area is $\sqrt{2\pi v} <<= sqrt(2*pi*v) >>$. With
            $z = \bar{x}/\sqrt{v} = << z >>$, $L(0) = e^{-z^2/2} <<= exp(-z^2/2) >>$.""",
        parts=[
            Number(
                r"""
                Under $H_1$, let $\mu$ be uniform on $(-<< w >>, << w >>)$. The likelihood is
                negligible outside this range. Find $B_{01}$.""",
                wide,
                decimals=2,
                marks=2,
                by_hand="2*w*exp(-z^2/2)/sqrt(2*pi*v)",
                working=r"""
                    The prior density is $1/<< 2*w >>$, so the average likelihood under $H_1$ is
                    $<< sqrt(2*pi*v) >>/<< 2*w >>$. That is the Occam factor: the share of its best
                    fit that $H_1$ keeps. Dividing $L(0)$ by it gives $B_{01} << answer >>$. This
                    is proportional to the prior's width, so it has no finite limit as the prior
                    becomes flat.""",
                slips=[
                    Slip("1/wide", "That is $B_{10}$."),
                    Slip("exp(-z^2/2)", "That maximises the likelihood instead of averaging."),
                    Slip("wide/2", "The prior's width is $<< 2*w >>$, not $<< w >>$."),
                    Slip("wide*sqrt(2*pi)", r"That leaves $\sqrt{2\pi}$ out of the area."),
                ],
            ),
            Number(
                r"""
                Now give $\mu$ an improper flat prior under $H_1$. The fractional Bayes factor
                divides each hypothesis's marginal likelihood by the value that it would have if
                the likelihood were raised to the power $b$. Find the fractional $B_{01}$ for
                $b = << b*n >>/<< n >>$.""",
                fractional,
                marks=2,
                by_hand="exp(-(1 - b)*z^2/2)/sqrt(b)",
                working=r"""
                    $H_0$ gives $L(0)/L(0)^b = e^{-(1 - b)z^2/2}$. The curve $L^b$ has variance
                    $v/b$, so with a prior of any height $c$, $H_1$ gives
                    $c\sqrt{2\pi v}/(c\sqrt{2\pi v/b}) = \sqrt{b}$. The height has cancelled, and

                    $$B_{01} = \frac{e^{-(1 - b)z^2/2}}{\sqrt{b}} << answer >>.$$""",
                slips=[
                    Slip("1/fractional", "That is the factor in favour of $H_1$."),
                    Slip("exp(-z^2/2)/sqrt(b)", "That adjusts $H_1$ only, and not $H_0$."),
                    Slip(
                        "fractional/sqrt(b)", r"The areas stand in the ratio $\sqrt{b}$, not $b$."
                    ),
                    Slip("exp(-(1 - b)*z^2/2)", "That leaves out the ratio of the areas."),
                ],
            ),
            Multi("Which of these statements are true?", true=TRUE, false=FALSE),
        ],
    )
