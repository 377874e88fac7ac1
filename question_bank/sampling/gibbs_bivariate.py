"""One Gibbs sweep through a bivariate normal."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question

MODEL = Model("x ~ Normal(mx, sd=1); y ~ Normal(my + rho*(x - mx), var=1 - rho^2)")


@question(level=2)
def gibbs_bivariate(draw: Draw) -> Question:
    def signed(low: float, high: float, step: float) -> Fraction:
        return draw.choice([-1, 1]) * draw.decimal(low, high, step)

    mx, my, rho = draw.integer(1, 6), draw.integer(1, 6), signed(0.4, 0.9, 0.05)
    old_x, old_y = mx + signed(0.5, 2.5, 0.5), my + signed(0.5, 2.5, 0.5)
    z1, z2 = signed(0.3, 1.6, 0.01), signed(0.3, 1.6, 0.01)
    new_x = MODEL.posterior(mx=mx, my=my, rho=rho, y=old_y).at_score(z1)
    conditional = MODEL.posterior(mx=mx, my=my, rho=rho, x=new_x)
    sd, centre_x, centre_y = conditional.sd(), mx + rho * (old_y - my), conditional.mean()
    return Question(
        stem=r"""
            The posterior of $(x, y)$ is bivariate normal, with $E(x) = << mx >>$,
            $E(y) = << my >>$, both variances 1, and correlation $<< rho >>$. A Gibbs sampler
            stands at $(x, y) = (<< old_x >>, << old_y >>)$. It updates $x$ first, and then $y$.
            Each new value is its conditional mean plus $z$ conditional standard deviations. The
            standard normal draws are $z = << z1 >>$ for $x$, and $z = << z2 >>$ for $y$.""",
        values=locals(),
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
                    Slip("mx + rho*old_y + z1*sd", "That does not take $y$ from its own mean."),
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
        ],
    )
