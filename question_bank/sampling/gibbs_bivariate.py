"""One Gibbs sweep through a bivariate normal, and how fast it mixes."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question
from bayesdrill.solver.results import effective_sample_size

MODEL = Model("x ~ Normal(mx, sd=1); y ~ Normal(my + rho*(x - mx), var=1 - rho^2)")
SETTINGS = [
    "two parameters",
    "a crop's responses to nitrogen and to phosphorus",
    "the effects of sowing date and of rainfall on yield",
    "the effects of two feed supplements on milk yield",
]


@question(level=2)
def gibbs_bivariate(draw: Draw) -> Question:
    def signed(low: float, high: float, step: float) -> Fraction:
        return draw.sign() * draw.decimal(low, high, step)

    pair, sweeps = draw.choice(SETTINGS), draw.integer(1000, 8000, 500)
    mx, my, rho = draw.integer(1, 6), draw.integer(1, 6), signed(0.4, 0.9, 0.05)
    old_x, old_y = mx + signed(0.5, 2.5, 0.5), my + signed(0.5, 2.5, 0.5)
    z1, z2 = signed(0.3, 1.6, 0.01), signed(0.3, 1.6, 0.01)
    new_x = MODEL.posterior(mx=mx, my=my, rho=rho, y=old_y).at_score(z1)
    conditional = MODEL.posterior(mx=mx, my=my, rho=rho, x=new_x)
    sd, centre_x, centre_y = conditional.sd(), mx + rho * (old_y - my), conditional.mean()
    return Question(
        stem=r"""
            Let $x$ and $y$ be << pair >>. Their posterior is bivariate normal, with
            $E(x) = << mx >>$, $E(y) = << my >>$, both variances 1, and correlation $<< rho >>$. A
            Gibbs sampler stands at $(x, y) = (<< old_x >>, << old_y >>)$. It updates $x$ first, and
            then $y$. Each new value is its conditional mean plus $z$ conditional standard
            deviations. The standard normal draws are $z = << z1 >>$ for $x$, and $z = << z2 >>$
            for $y$.""",
        values=locals(),
        hint="Regress each coordinate on the latest value of the other.",
        working=r"""
            Given $y$, $x$ is normal with mean $E(x) + \rho \, (y - E(y))$ and variance
            $1 - \rho^2$, and likewise for $y$ given $x$. Both conditional sds are
            $\sqrt{1 - << rho^2 >>} <<= sd >>$. The stronger the correlation, the smaller these
            steps, and the slower the chain mixes.""",
        parts=[
            Number(
                "Find the new value of $x$.",
                new_x,
                by_hand="centre_x + z1*sd",
                working=r"""
                    The conditional mean is $<< mx >> + << rho | bracket >> (<< old_y >> - << my >>)
                    = << centre_x >>$. The old $x$ plays no part. So
                    $x = << centre_x >> + << z1 | bracket >> \times << sd >> << answer >>$.""",
                slips=[
                    Slip("centre_x + z1*sd^2", "That scales $z$ by the variance, not the sd."),
                    Slip("centre_x + z1", "That uses the marginal sd, not the conditional one."),
                    Slip("old_x + z1*sd", "That steps from the old $x$, as a random walk would."),
                    Slip("mx + rho*old_y + z1*sd", "That does not subtract $E(y)$ from $y$."),
                ],
            ),
            Number(
                "Find the new value of $y$.",
                conditional.at_score(z2),
                by_hand="my + rho*(new_x - mx) + z2*sqrt(1 - rho^2)",
                working=r"""
                    Condition on the *new* $x$. The mean is
                    $<< my >> + << rho | bracket >> (<< new_x >> - << mx >>) <<= centre_y >>$, so
                    $y = << centre_y >> + << z2 | bracket >> \times << sd >> << answer >>$.""",
                slips=[
                    Slip(
                        "my + rho*(old_x - mx) + z2*sd",
                        "That conditions on the old $x$. Gibbs uses each new value at once.",
                    ),
                    Slip("centre_y + z2*sd^2", "That scales $z$ by the variance, not the sd."),
                    Slip("centre_y + z2", "That uses the marginal sd, not the conditional one."),
                    Slip("old_y + z2*sd", "That steps from the old $y$, as a random walk would."),
                ],
            ),
            Number(
                """
                After warm-up, the sampler makes << sweeps >> sweeps. Find the effective sample size
                for the mean of $x$, from the chain's true autocorrelations at all lags.""",
                effective_sample_size(sweeps, lag_one=rho**2),
                decimals=0,
                by_hand="sweeps*(1 - rho^2)/(1 + rho^2)",
                working=r"""
                    One sweep passes from $x$ to $y$ and back, and each half multiplies the expected
                    distance from the mean by $\rho$. So the autocorrelation at lag $k$ is $r^k$,
                    where $r = \rho^2 = << rho^2 >>$, and

                    $$\mathrm{ESS} = \frac{N}{1 + 2 \sum_{k \ge 1} r^k} = N \, \frac{1 - r}{1 + r}
                    << answer >>.$$""",
                slips=[
                    Slip(
                        "sweeps*(1 - rho)/(1 + rho)",
                        r"That takes $\rho$ as the lag-one autocorrelation. A sweep has two steps.",
                    ),
                    Slip("sweeps*(1 - rho^2)", "That drops the factor 2 from the ESS."),
                    Slip("sweeps/(1 + 2*rho^2)", "That uses the first lag only."),
                    Slip(sweeps, "Gibbs accepts every draw, but its draws are not independent."),
                ],
            ),
        ],
    )
