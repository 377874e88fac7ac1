"""Flat and Jeffreys priors on another scale."""

from bayesdrill.questions import Draw, Kernel, Model, Number, Question, Slip, question

FLAT = Model("theta ~ Uniform(0, 1)")
FLAT_ON_PHI = Model("phi ~ Uniform(0, 1); x ~ Binomial(n, phi^(1/k))")
JEFFREYS = Model("phi ~ Jeffreys; x ~ Binomial(n, phi^(1/k))")
SETTINGS = [
    ("seed", "seeds", "germinates", "germinate", "a packet of"),
    ("graft", "grafts", "takes", "take", "a tray of"),
    ("tuber", "tubers", "is virus-free", "are virus-free", "a bag of"),
    ("egg", "eggs", "hatches", "hatch", "a clutch of"),
]


@question(level=3)
def change_of_scale(draw: Draw) -> Question:
    unit, units, succeeds, succeed, group = draw.choice(SETTINGS)
    k, n = draw.integer(2, 12), draw.integer(6, 20)
    x, c = draw.integer(n // 2, n - 1), draw.decimal(0.05, 0.6, 0.05)
    return Question(
        stem=r"""
            Each << unit >> << succeeds >> independently with probability $\theta$. So
            $\phi = \theta^{<< k >>}$ is the probability that all the << units >> in << group >>
            << k >> << succeed >>. In a test of << n >> single << units >>, << x >>
            << succeed >>.""",
        values=locals(),
        hint="""
            A density on a new scale is the old density times a Jacobian, the size of the
            derivative of the old parameter with respect to the new.""",
        parts=[
            Number(
                r"""
                One analyst takes $\theta$ as uniform on $(0, 1)$. Find this analyst's **prior**
                probability that $\phi < << c >>$.""",
                FLAT.posterior().probability("theta^k < c", k=k, c=c),
                by_hand="c^(1/k)",
                working=r"""
                    The event is $\theta < << c >>^{1/<< k >>}$, and a uniform gives it the
                    probability $<< c >>^{1/<< k >>} << answer >>$. That is not $<< c >>$: a prior
                    that is flat for $\theta$ favours small values of $\phi$.""",
                slips=[
                    Slip("c", r"That takes $\phi$ as uniform too, and so drops the Jacobian."),
                    Slip("c^k", "That raises to the power << k >>, where the root is needed."),
                    Slip("1 - c^(1/k)", "That is the other tail."),
                    Slip("c^(1/k - 1)/k", r"That is the density of $\phi$, not a probability."),
                ],
            ),
            Number(
                r"""
                A second analyst takes $\phi$ as uniform on $(0, 1)$. Find this analyst's
                **posterior** mean of $\theta$.""",
                FLAT_ON_PHI.posterior(n=n, x=x, k=k).expectation("phi^(1/k)"),
                by_hand="(x + k)/(n + k + 1)",
                working=r"""
                    The prior density of $\theta$ is $1 \times d\phi/d\theta$, which is
                    $k\theta^{k - 1}$ with $k = << k >>$: a $\operatorname{Beta}(<< k >>, 1)$.
                    The data make it $\operatorname{Beta}(<< x + k >>, << n - x + 1 >>)$, with mean
                    $<< x + k >>/<< n + k + 1 >> << answer >>$.""",
                slips=[
                    Slip("(x + 1)/(n + 2)", r"That drops the Jacobian, leaving $\theta$ uniform."),
                    Slip(
                        "(x + 1/k)/(n + 1 + 1/k)",
                        r"That changes scale the wrong way, as if $\theta = \phi^{<< k >>}$.",
                    ),
                    Slip("(x + k - 1)/(n + k - 1)", "That is the posterior mode."),
                    Slip("k/(k + 1)", "That is the prior mean: it ignores the test."),
                ],
            ),
            Kernel(
                r"""
                A third analyst uses Jeffreys' rule, with the test's binomial likelihood. To what is
                the **prior** density of $\phi$ proportional, for $0 < \phi < 1$?""",
                JEFFREYS.posterior(n=n, x=x, k=k),
                "phi^((1 - 2*k)/(2*k))/sqrt(1 - phi^(1/k))",
                between=(0, 1),
                of_prior=True,
                marks=2,
                working=r"""
                    The rule gives the same prior on whichever scale it is applied, so start from
                    $p(\theta) \propto \theta^{-1/2} (1 - \theta)^{-1/2}$. Put in
                    $\theta = \phi^{1/<< k >>}$, and multiply by
                    $d\theta/d\phi \propto \phi^{-<< k - 1 >>/<< k >>}$:

                    $$p(\phi) \propto << answer >>.$$""",
                slips=[
                    Slip("phi^(-1/(2*k))/sqrt(1 - phi^(1/k))", "That drops the Jacobian."),
                    Slip(
                        "phi^(-1/2)/sqrt(1 - phi)",
                        r"That would be right if the test counted whole groups of << k >>.",
                    ),
                    Slip(
                        "phi^((2*k - 3)/(2*k))/sqrt(1 - phi^(1/k))",
                        "That divides by the Jacobian, where it should multiply.",
                    ),
                    Slip(
                        "phi^((1 - 2*k)/k)/(1 - phi^(1/k))",
                        "That is the Fisher information, without its square root.",
                    ),
                ],
            ),
        ],
    )
