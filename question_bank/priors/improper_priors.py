"""When an improper prior gives a proper posterior."""

from fractions import Fraction

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Multi,
    Question,
    Slip,
    Statement,
    question,
)

MODEL = Model("lambda ~ Density(lambda^(-c), 0, inf); y ~ Poisson(n*lambda)")
SETTINGS = [("aphids", "tillers"), ("weed seedlings", "quadrats"), ("nematode cysts", "soil cores")]


def claims(draw: Draw) -> list[Statement]:
    """Each model's truth follows from its own numbers."""
    trials, size, few = draw.integer(5, 12), draw.integer(1, 4), draw.integer(1, 4)
    successes = draw.choice([0, 1, trials - 1, trials])
    power, times = draw.integer(2, 5), draw.integer(2, 4)
    return [
        Statement(
            rf"""
            Binomial data, with $x = {successes}$ successes in {trials} trials, and the prior
            $p(\theta) \propto \theta^{{-1}} (1 - \theta)^{{-1}}$.""",
            0 < successes < trials,
            rf"""
            The kernel is a beta's, with parameters {successes} and {trials - successes}. It has a
            finite integral just when both are positive.""",
        ),
        Statement(
            rf"""
            A sample of size {size} from a normal with mean 0 and unknown variance $v$, and a flat
            prior on $v > 0$.""",
            size > 2,
            rf"""
            For large $v$ the kernel falls like $v^{{-n/2}}$, which has a finite integral just when
            $n > 2$. Here $n = {size}$.""",
        ),
        Statement(
            rf"""
            A sample of size {few} from the uniform on $(0, \theta)$, and a flat prior on
            $\theta > 0$.""",
            few > 1,
            rf"""
            The kernel is $\theta^{{-n}}$ above the sample maximum, which has a finite integral just
            when $n > 1$. Here $n = {few}$.""",
        ),
        Statement(
            rf"""
            A sample of {times} exponential lifetimes with rate $\beta$, and the prior
            $p(\beta) \propto \beta^{{-{power}}}$ on $\beta > 0$.""",
            times >= power,
            rf"""
            The kernel is a gamma's, with shape ${times} - {power} + 1$. It has a finite integral
            just when that shape is positive.""",
        ),
    ]


PROPER = {
    r"One observation from a normal with variance 1 and mean $\mu$, and a flat prior on $\mu$.": """
        The posterior is the normal with variance 1 that is centred on the observation.""",
    r"One observation from a Cauchy with scale 1 and centre $\mu$, and a flat prior on $\mu$.": """
        The posterior is a Cauchy centred on the observation. It has no mean, but it is proper.""",
    r"""Two unequal observations from a normal with mean $\mu$ and variance $v$, and the prior
    $p(\mu, v) \propto 1/v$.""": r"""
        Integrating out $\mu$ leaves an inverse gamma for $v$, with the positive shape $1/2$.""",
}
IMPROPER = {
    r"""Fifty observations from a normal with variance 1 and mean $\alpha + \beta$, and a flat prior
    on the whole plane of $(\alpha, \beta)$.""": r"""
        The likelihood is constant along every line on which $\alpha + \beta$ is fixed.""",
    r"""Twenty observations from a normal with variance 1 and mean $\mu$, and the prior
    $p(\mu) \propto 1/\mu$ on $\mu > 0$.""": r"""
        The likelihood stays positive as $\mu \to 0$, where the integral of $1/\mu$ diverges.""",
    """A logistic regression on dose, in which all insects above one dose die and all below it live,
    and a flat prior on the intercept and slope.""": """
        The likelihood tends to 1 as the curve steepens at that dose, so its integral diverges.""",
}


@question(level=2)
def improper_priors(draw: Draw) -> Question:
    things, places = draw.choice(SETTINGS)
    c, n, y = Fraction(draw.integer(1, 5), 2), draw.integer(3, 12), draw.integer(4, 30)
    rate = MODEL.posterior(c=c, n=n, y=y)
    return Question(
        stem=r"""
            The numbers of << things >> in << n >> << places >> are independent and Poisson, each
            with mean $\lambda$, and they total << y >>. The prior is
            $p(\lambda) \propto \lambda^{-<< c >>}$ for $\lambda > 0$, which is improper.""",
        values=locals(),
        hint="""
            Multiply prior by likelihood, and ask whether the integral is finite at each end of the
            range.""",
        parts=[
            Distribution(
                r"With these data the posterior of $\lambda$ is proper. Find it.",
                rate.distribution,
                working=r"""
                    Prior times likelihood is $\lambda^{<< y - c >>} e^{-<< n >>\lambda}$. The
                    exponential tames large $\lambda$. Near 0 the integral is finite because the
                    power exceeds $-1$. The shape is that power plus one, so the posterior is
                    $<< answer >>$.""",
                slips=[
                    Slip("Gamma(y - c, rate=n)", "The shape is the power plus one."),
                    Slip("Gamma(y + 1, rate=n)", "That treats every improper prior as flat."),
                    Slip("Gamma(y + c + 1, rate=n)", "The prior's power is negative."),
                    Slip("Gamma(y - c + 1, rate=n + 1)", "This prior adds nothing to the rate."),
                ],
            ),
            Multi(
                "In which of these other problems is the posterior proper?",
                claims(draw),
                true=PROPER,
                false=IMPROPER,
            ),
        ],
    )
