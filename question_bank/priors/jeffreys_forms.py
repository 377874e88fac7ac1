"""Deriving a Jeffreys prior from the Fisher information."""

from dataclasses import dataclass

from bayesdrill.questions import (
    Choice,
    Distribution,
    Draw,
    Formula,
    Model,
    Question,
    Slip,
    question,
)


@dataclass(frozen=True)
class Case:
    """Each tuple has the right answer first, then those of the slips that are listed below."""

    law: str
    curvature: str
    derivation: str
    information: tuple[str, str, str, str]
    priors: tuple[str, str, str, str]
    wrong_posteriors: tuple[str, str, str]


BINOMIAL = Case(
    "x ~ Binomial(n, theta)",
    "x/theta^2 + (n - x)/(1 - theta)^2",
    r"""With $x$ successes, $\ell = x \log\theta + (n - x) \log(1 - \theta)$, so
    $-\ell'' = x/\theta^2 + (n - x)/(1 - \theta)^2$. The mean of $x$ is $n\theta$, which gives
    $I(\theta) = << answer >>$.""",
    ("n/(theta*(1 - theta))", "1/(theta*(1 - theta))", "theta*(1 - theta)/n", "n/theta"),
    (
        r"[\theta (1 - \theta)]^{-1/2}",
        r"[\theta (1 - \theta)]^{-1}",
        r"[\theta (1 - \theta)]^{1/2}",
        "1",
    ),
    ("Beta(x, n - x)", "Beta(x + 3/2, n - x + 3/2)", "Beta(x + 1, n - x + 1)"),
)
POISSON = Case(
    "x ~ Poisson(n*theta)",
    "x/theta^2",
    r"""With a total count $x$, $\ell = x \log\theta - n\theta$, so $-\ell'' = x/\theta^2$. The
    mean of $x$ is $n\theta$, which gives $I(\theta) = << answer >>$.""",
    ("n/theta", "1/theta", "theta/n", "n/theta^2"),
    (r"\theta^{-1/2}", r"\theta^{-1}", r"\theta^{1/2}", "1"),
    ("Gamma(x, rate=n)", "Gamma(x + 3/2, rate=n)", "Gamma(x + 1, rate=n)"),
)
VARIANCE = Case(
    "x ~ Normal(0, var=theta)",
    "n*(x^2/theta^3 - 1/(2*theta^2))",
    r"""With a sum of squares $S$, $\ell = -(n/2) \log\theta - S/(2\theta)$, so
    $-\ell'' = S/\theta^3 - n/(2\theta^2)$. The mean of $S$ is $n\theta$, which gives
    $I(\theta) = << answer >>$.""",
    ("n/(2*theta^2)", "1/(2*theta^2)", "2*theta^2/n", "n/theta^2"),
    (r"\theta^{-1}", r"\theta^{-2}", r"\theta", "1"),
    (
        "InverseGamma(n/2 + 1, squares/2)",
        "InverseGamma(n/2 - 2, squares/2)",
        "InverseGamma(n/2 - 1, squares/2)",
    ),
)
INFORMATION_SLIPS = [
    "That is the information in one observation, not in all << n >>.",
    "That is the reciprocal: the variance of the maximum likelihood estimate.",
    r"That drops a term or a factor in taking the mean of $-\ell''$.",
]
PRIOR_SLIPS = [
    "That takes the prior as the information itself, without the square root.",
    "That takes the prior as the root of the reciprocal of the information.",
    r"That takes the prior as flat, which it is only if $I(\theta)$ is constant.",
]


@question(level=2)
def jeffreys_forms(draw: Draw) -> Question:
    case = draw.choice([BINOMIAL, POISSON, VARIANCE])
    model = Model(f"theta ~ Jeffreys; {case.law}")
    n = draw.integer(5, 10) if case is VARIANCE else draw.integer(8, 40)
    if case is VARIANCE:
        errors = [draw.integer(-6, 6) for _ in range(n)]
        squares = sum(error**2 for error in errors)
        draw.require(squares > 0)
        theta, found = model.posterior(x=errors), rf"$n = {n}$ and $S = {squares}$"
        stem = r"""
            The errors of a grain scale, in grams, are independent and normal with mean 0 and
            **variance** $\theta$. In << n >> test weighings they are $<< errors >>$."""
    else:
        x = draw.integer(n // 2, n - 1) if case is BINOMIAL else draw.integer(n, 4 * n)
        theta, found = model.posterior(n=n, x=x), rf"$n = {n}$ and $x = {x}$"
        stem = (
            r"Of << n >> seeds, each germinating independently with probability $\theta$, "
            "<< x >> germinate."
            if case is BINOMIAL
            else r"The numbers of moths in << n >> traps are independent and Poisson, each with "
            r"mean $\theta$. The traps hold << x >> moths in all."
        )
    sampling = Model(case.law).symbolic_posterior(**({} if case is VARIANCE else {"n": n}))
    root, *others = case.priors
    return Question(
        stem=stem,
        values=locals(),
        hint="""
            Differentiate the log likelihood twice, and average over the data. Jeffreys' rule turns
            that into a prior.""",
        working=r"""
            Write $\ell$ for the log likelihood, less any constant. The Fisher information is the
            mean of $-\ell''$ over the data. Here << found >>.""",
        parts=[
            Formula(
                r"Find the expected Fisher information $I(\theta)$ in the whole sample.",
                sampling.expectation(case.curvature, n=n),
                symbols="theta",
                domains={"theta": (0, 1 if case is BINOMIAL else None)},
                written=case.information[0],
                working=case.derivation,
                slips=list(map(Slip, case.information[1:], INFORMATION_SLIPS)),
            ),
            Choice(
                r"Which is the Jeffreys prior for $\theta$?",
                rf"$p(\theta) \propto {root}$",
                working=r"""
                    It is proportional to $\sqrt{I(\theta)}$, and so to $<< root >>$. The sample
                    size is a constant factor, and drops out. (For a normal *mean*, $I$ is
                    constant, and the same rule gives a flat prior.)""",
                slips=list(map(Slip, (rf"$p(\theta) \propto {x}$" for x in others), PRIOR_SLIPS)),
            ),
            Distribution(
                r"Find the posterior distribution of $\theta$ under the Jeffreys prior.",
                theta.distribution,
                working="<< theta.steps >>",
                slips=list(map(Slip, case.wrong_posteriors, PRIOR_SLIPS)),
            ),
        ],
    )
