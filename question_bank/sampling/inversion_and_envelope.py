"""A draw by inversion, and rejection sampling under an envelope."""

from fractions import Fraction
from math import factorial

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

# Target over proposal is proportional to p^r (1 - p)^s, whose greatest value is `peak`.
SAMPLER = "p ~ Beta(k, 1); kept ~ Bernoulli(p^r*(1 - p)^s/peak)"
MODEL, ACCEPTED = Model(SAMPLER), Model(f"{SAMPLER}; kept = 1")
TARGET = Model("p ~ Beta(a, b)")
SETTINGS = [
    "the germination rate of a seed lot",
    "the share of grafts that take",
    "the share of a herd that responds to a vaccine",
    "a coin's probability of heads",
]


@question(level=3)
def inversion_and_envelope(draw: Draw) -> Question:
    quantity = draw.choice(SETTINGS)
    k, r, s = draw.integer(2, 4), draw.integer(1, 5), draw.integer(1, 4)
    u = draw.decimal(0.05, 0.9, 0.01)
    a, b, top = k + r, s + 1, Fraction(r, r + s)
    peak = top**r * (1 - top) ** s
    constant = factorial(a + b - 1) // (factorial(a - 1) * factorial(b - 1))
    bound, mode = constant * peak / k, Fraction(a - 1, a + b - 2)
    root = float(u) ** (1 / k)
    draw.require(0.1 < root**r * (1 - root) ** s / peak < 0.9)
    target = TARGET.posterior(a=a, b=b).prior
    candidate = MODEL.posterior(k=k, r=r, s=s, peak=peak).of("p").quantile(u)
    trial = MODEL.posterior(k=k, r=r, s=s, peak=peak, p=candidate)
    proposal = f"{k} p" if k == 2 else f"{k} p^{k - 1}"
    powers = f"p^{r} (1 - p)^{s}".replace("^1", "")
    return Question(
        stem=r"""
            The posterior of $p$, << quantity >>, is $<< target >>$, with density $f$. It is to be
            sampled by rejection. Candidates come from the density $g(p) = << proposal >>$ on
            $(0, 1)$. The envelope is $M g$, where $M$ is the least constant for which
            $f(p) \le M g(p)$ everywhere.""",
        values=locals(),
        hint="Integrate $g$ for the candidate. For $M$, maximise the ratio of the two densities.",
        working=r"""
            The constant in $f$ is $1/B(<< a >>, << b >>) = << constant >>$, so

            $$\frac{f(p)}{g(p)} = \frac{<< constant >>}{<< k >>} \, << powers >>.$$

            Its log has zero slope at $p = << r >>/<< r + s >>$, where it takes its greatest value,
            $M <<= bound >>$.""",
        parts=[
            Number(
                """
                A candidate is made by inversion: it solves $G(p) = u$, where $G$ is the
                distribution function of $g$. Find the candidate for $u = << u >>$.""",
                candidate,
                by_hand="u^(1/k)",
                working="""
                    Integrating $g$ gives $G(p) = p^{<< k >>}$, so
                    $p = << u >>^{1/<< k >>} << answer >>$.""",
                slips=[
                    Slip("u^k", "That is $G(u)$. Inversion needs $G^{-1}(u)$."),
                    Slip("(u/k)^(1/(k - 1))", "That inverts the density $g$, not its integral."),
                    Slip("(1 - u)^(1/k)", "That solves $1 - G(p) = u$."),
                    Slip("(u/k)^(1/k)", "That keeps the factor << k >> after integrating."),
                ],
            ),
            Number(
                "Find the probability that this candidate is accepted.",
                trial.probability("kept = 1"),
                decimals=2,
                by_hand="candidate^r*(1 - candidate)^s/peak",
                working=r"""
                    It is accepted if a fresh uniform is below $f(p)/(M g(p))$. Here
                    $f/g <<= constant/k*candidate^r*(1 - candidate)^s >>$, and dividing by $M$ gives
                    $P(\text{accept}) << answer >>$. After a rejection nothing is recorded, and a
                    new candidate is drawn.""",
                slips=[
                    Slip(
                        "1 - candidate^r*(1 - candidate)^s/peak", "That is the chance of rejection."
                    ),
                    Slip(
                        "candidate^r*(1 - candidate)^s",
                        "That is the ratio of the kernels, not scaled to reach 1 at its peak.",
                    ),
                    Slip(
                        "(candidate/mode)^(a - 1)*((1 - candidate)/(1 - mode))^s",
                        "That compares $f$ with its own peak, as if $g$ were flat.",
                    ),
                    Slip("constant/k*candidate^r*(1 - candidate)^s", "That leaves out $M$."),
                ],
            ),
            Number(
                "Find the long-run share of candidates that are accepted.",
                ACCEPTED.posterior(k=k, r=r, s=s, peak=peak).evidence(),
                by_hand="k/(constant*peak)",
                working=r"""
                    It is the area under $f$, which is 1, over the area under the envelope, which
                    is $M$. So it is $1/<< bound >> << answer >>$.""",
                slips=[
                    Slip("1 - 1/bound", "That is the share that are rejected."),
                    Slip(
                        "1/(constant*mode^(a - 1)*(1 - mode)^s)",
                        "That takes $M$ as the peak of $f$, as if $g$ were flat.",
                    ),
                    Slip("1/(k*bound)", "That leaves the factor << k >> out of $g$."),
                    Slip(
                        "k/(constant*mode^r*(1 - mode)^s)",
                        "That takes $f/g$ at the mode of $f$, which is not where the ratio peaks.",
                    ),
                ],
            ),
        ],
    )
