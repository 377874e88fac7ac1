"""Matching likelihoods to their conjugate priors."""

from bayesdrill.questions import Choice, Draw, Multi, Question, Slip, Statement, question

KERNELS = {
    "beta": r"\theta^{a - 1} (1 - \theta)^{b - 1}",
    "gamma": r"\theta^{a - 1} e^{-b \theta}",
    "inverse gamma": r"\theta^{-a - 1} e^{-b/\theta}",
    "normal": r"e^{-(\theta - a)^2/(2b)}",
}
# The conjugate family, a density or mass function, and the likelihood of a sample from it.
DENSITIES = [
    (
        "gamma",
        r"<< c >> \theta x^{<< c >> - 1} e^{-\theta x^{<< c >>}}, \quad x > 0",
        r"\theta^n e^{-\theta \sum x_i^{<< c >>}}",
    ),
    (
        "gamma",
        r"\frac{\theta}{2} e^{-\theta |x - << c >>|}, \quad -\infty < x < \infty",
        r"\theta^n e^{-\theta \sum |x_i - << c >>|}",
    ),
    (
        "inverse gamma",
        r"\frac{<< c >> x^{<< c >> - 1}}{\theta} e^{-x^{<< c >>}/\theta}, \quad x > 0",
        r"\theta^{-n} e^{-\sum x_i^{<< c >>}/\theta}",
    ),
    (
        "inverse gamma",
        r"\frac{1}{x \sqrt{2 \pi \theta}} e^{-(\ln x - << c >>)^2/(2 \theta)}, \quad x > 0",
        r"\theta^{-n/2} e^{-\sum (\ln x_i - << c >>)^2/(2 \theta)}",
    ),
    (
        "normal",
        r"\frac{1}{x \sqrt{<< 2*c >> \pi}} e^{-(\ln x - \theta)^2/<< 2*c >>}, \quad x > 0",
        r"e^{-(n \theta^2 - 2 \theta \sum \ln x_i)/<< 2*c >>}",
    ),
    (
        "normal",
        r"\frac{1}{\sqrt{2 \pi}} e^{<< c >> \theta x - (x^2 + << c^2 >> \theta^2)/2}, "
        r"\quad -\infty < x < \infty",
        r"e^{<< c >> \theta \sum x_i - << c^2 >> n \theta^2/2}",
    ),
    (
        "beta",
        r"(\theta/2)^{|x|} (1 - \theta)^{1 - |x|}, \quad x = -1, 0, 1",
        r"\theta^{\sum |x_i|} (1 - \theta)^{n - \sum |x_i|}",
    ),
    (
        "beta",
        r"(1 - \theta) \theta^{x - << c >>}, \quad x = << c >>, << c + 1 >>, \ldots",
        r"\theta^{\sum x_i - << c >> n} (1 - \theta)^n",
    ),
]
# A family, a parameter, whether the family is conjugate for it, and why.
PAIRS = [
    ("beta", "the success probability of a binomial with known size", True,
     r"The likelihood is a power of $\theta$ times a power of $1 - \theta$."),
    ("gamma", "the precision of a normal with known mean", True,
     r"The likelihood's kernel is $\theta^{n/2} e^{-\theta \sum (x_i - \mu)^2/2}$."),
    ("gamma", "the shape of a Pareto with known minimum", True,
     r"With minimum $m$, the likelihood's kernel is $\theta^n e^{-\theta \sum \ln(x_i/m)}$."),
    ("inverse gamma", "the mean of an exponential", True,
     r"The likelihood is $\theta^{-n} e^{-\sum x_i/\theta}$, an inverse gamma kernel."),
    ("normal", "the slope of a line through the origin, with normal errors of known variance", True,
     "The log likelihood is a quadratic in the slope, as is the log of a normal density."),
    ("Dirichlet", "the cell probabilities of a multinomial", True,
     "Likelihood and prior are both products of powers of the probabilities."),
    ("normal", "the logarithm of a Poisson mean", False,
     r"The log likelihood, $\theta \sum x_i - n e^\theta$, is not a quadratic."),
    ("normal", "the log odds of success in Bernoulli trials", False,
     r"The log likelihood, $\theta \sum x_i - n \ln(1 + e^\theta)$, is not a quadratic."),
    ("gamma", "the shape of a gamma with known rate", False,
     r"The likelihood has the factor $\Gamma(\theta)^{-n}$, which no gamma kernel absorbs."),
    ("gamma", "the standard deviation of a normal with known mean", False,
     r"The likelihood has $1/\theta^2$ in its exponent, where a gamma kernel has $\theta$."),
    ("inverse gamma", "the mean of a Poisson", False,
     r"The posterior's exponent would hold both $\theta$ and $1/\theta$."),
    ("beta", r"$\theta \in (0, 1)$ in trials with success probability $(1 + \theta)/2$", False,
     r"Each success gives a factor $1 + \theta$, which no beta kernel absorbs."),
]  # fmt: skip
POOL = [Statement(f"The {prior} family, for {of}.", true, why) for prior, of, true, why in PAIRS]


@question(level=2)
def matching_families(draw: Draw) -> Question:
    (family, density, likelihood), c = draw.choice(DENSITIES), draw.integer(2, 6)
    return Question(
        stem="""
            A family of priors is conjugate for a parameter if, for every prior in the family and
            every random sample, the posterior is in the family too.""",
        values=locals(),
        hint="Compare the likelihood, as a function of the parameter, with each kernel.",
        parts=[
            Choice(
                rf"""
                Which family is conjugate for $\theta$ in this model?

                $$f(x \mid \theta) = {density}$$""",
                family,
                working=rf"""
                    The likelihood of a sample of $n$ is proportional to ${likelihood}$. Multiplying
                    the {family} kernel, ${KERNELS[family]}$, by it changes only $a$ and $b$.""",
                slips=[
                    Slip(
                        other,
                        f"Its kernel, ${kernel}$, cannot absorb the likelihood, ${likelihood}$.",
                    )
                    for other, kernel in KERNELS.items()
                    if other != family
                ],
            ),
            Multi("In which of these is the family conjugate for the parameter?", POOL),
        ],
    )
