"""Acceptance probabilities when the proposal is not symmetric."""

from fractions import Fraction
from math import exp, log

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question
from bayesdrill.solver.results import move_acceptance

TARGET = Model("theta ~ Gamma(a, rate=b)")
PROPOSAL = Model("theta ~ Exponential(rate=c)")
# Without its correction, a sampler's target is multiplied by 1/theta, or by the proposal density.
UNCORRECTED = Model("theta ~ Density(theta^(a - 1)*exp(-b*theta)*exp(-c*theta)/theta^j, 0, inf)")
SETTINGS = [
    "the mean number of borers in a maize stem",
    "the mean number of moths in a trap each night",
    "the mean number of breakdowns of a pump each season",
    "the mean of a Poisson count",
]


@question(level=3)
def hastings_correction(draw: Draw) -> Question:
    quantity = draw.choice(SETTINGS)
    a, b, c = draw.integer(4, 10), draw.integer(2, 4), draw.decimal(0.2, 0.8, 0.1)
    sd, side = draw.decimal(0.4, 0.8, 0.1), draw.sign()
    old = round(Fraction(a - 1, b), 1) + side * draw.decimal(0.1, 0.6, 0.1)
    new = old + side * draw.decimal(0.4, 1.6, 0.1)
    draw.require(new > 0.3)

    def height(theta: Fraction) -> float:
        return float(theta) ** (a - 1) * exp(-b * theta)

    def log_normal(start: Fraction, end: Fraction) -> float:
        return exp(-(log(end / start) ** 2) / (2 * sd**2)) / end

    ratio, stretch, tilt = height(new) / height(old), float(new / old), exp(c * (new - old))
    draw.require(ratio * min(stretch, tilt) > 0.1 and ratio * max(stretch, tilt, 1) < 0.95)
    heights = height(old), height(new)
    target, fixed = TARGET.posterior(a=a, b=b).prior, PROPOSAL.posterior(c=c).prior
    faulty = draw.choice("AB")
    if faulty == "A":
        limit, factor = UNCORRECTED.posterior(a=a, b=b, c=0, j=1), r"1/\theta"
        inverted, other = "Gamma(a + 1, rate=b)", "Gamma(a - 2, rate=b)"
    else:
        limit, factor = UNCORRECTED.posterior(a=a, b=b, c=c, j=0), rf"e^{{-{float(c)} \theta}}"
        inverted, other = "Gamma(a, rate=b - c)", "Gamma(a, rate=b + 2*c)"
    omitted = "That leaves out the proposal ratio, as if the proposal were symmetric."
    upside_down = "That inverts the proposal ratio. The *reverse* move goes on top."
    return Question(
        stem=r"""
            The posterior of $\theta$, << quantity >>, is $<< target >>$. Two Metropolis–Hastings
            samplers have it as their target.

            - Sampler A proposes $\theta^* = \theta e^{Z}$, where $Z$ is normal with mean 0 and
              standard deviation $<< sd >>$.
            - Sampler B proposes $\theta^*$ from $<< fixed >>$, whatever the current $\theta$.

            Each stands at $\theta = << old >>$, and happens to propose $\theta^* = << new >>$.""",
        values=locals(),
        hint="Write down each proposal's density, for the move and for its reverse.",
        working=r"""
            A move is accepted with probability

            $$\alpha = \min\left(1, \frac{\pi(\theta^*)}{\pi(\theta)} \cdot
            \frac{q(\theta \mid \theta^*)}{q(\theta^* \mid \theta)}\right).$$

            For both samplers, the ratio of the target's densities is
            $(<< new >>/<< old >>)^{<< a - 1 >>} e^{-<< b >> (<< new >> - << old >>)}
            <<= ratio >>$.""",
        parts=[
            Number(
                "Find the probability that sampler A accepts.",
                move_acceptance(
                    *heights, forward=log_normal(old, new), reverse=log_normal(new, old)
                ),
                by_hand="(new/old)^a*exp(-b*(new - old))",
                working=r"""
                    The proposal is log-normal. Its density is $1/\theta^*$ times a factor that is
                    the same in both directions, so the proposal ratio is $\theta^*/\theta$, and
                    $\alpha = << ratio >> \times << new >>/<< old >> << answer >>$.""",
                slips=[
                    Slip(ratio, omitted),
                    Slip("min(1, ratio/stretch)", upside_down),
                    Slip("min(1, ratio*stretch^2)", "The gamma exponent is the shape minus one."),
                    Slip("1 - ratio*stretch", "That is the probability of rejection."),
                ],
            ),
            Number(
                "Find the probability that sampler B accepts.",
                move_acceptance(*heights, forward=exp(-c * new), reverse=exp(-c * old)),
                by_hand="(new/old)^(a - 1)*exp(-(b - c)*(new - old))",
                working=r"""
                    The proposal ratio is $q(\theta)/q(\theta^*)
                    = e^{<< c >> (<< new >> - << old >>)} <<= tilt >>$, so
                    $\alpha = << ratio >> \times << tilt >> << answer >>$.""",
                slips=[
                    Slip(ratio, omitted),
                    Slip("min(1, ratio/tilt)", upside_down),
                    Slip("min(1, ratio*exp((new - old)/c))", "That reads the rate as a mean."),
                    Slip("1 - ratio*tilt", "That is the probability of rejection."),
                ],
            ),
            Distribution(
                r"""
                A faulty version of sampler << faulty >> accepts with probability
                $\min(1, \pi(\theta^*)/\pi(\theta))$, where $\pi$ is the posterior density. Find the
                stationary distribution of its chain.""",
                limit.distribution,
                working=r"""
                    Ask for which target $h$ this rule would be right. It needs
                    $h(\theta^*) \, q(\theta \mid \theta^*) / (h(\theta) \, q(\theta^* \mid \theta))
                    = \pi(\theta^*)/\pi(\theta)$, which holds for
                    $h(\theta) \propto \pi(\theta) \times << factor >>$. That is the kernel of
                    $<< answer >>$. The chain still converges, but to the wrong distribution.""",
                slips=[
                    Slip("Gamma(a, rate=b)", "Only the corrected rule has the posterior as limit."),
                    Slip(inverted, "That divides by $<< factor >>$, where it should multiply."),
                    Slip(
                        other, "That is the limit if the proposal ratio is inverted, not omitted."
                    ),
                ],
            ),
        ],
    )
