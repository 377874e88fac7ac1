"""Conditional expectations from the kernel of a joint density."""

from typing import NamedTuple

from bayesdrill.questions import Draw, Formula, Model, Number, Question, Slip, question


class Joint(NamedTuple):
    """A joint law. As a function of y it is y^power exp(-rate y)."""

    model: Model
    printed: str
    power: str
    rate: str
    left_out: str
    """The mean, if the factor that links x and y is dropped."""


JOINTS = [
    Joint(
        Model("y ~ Gamma(j - 1, rate=b); z ~ Gamma(2, rate=c*y); z = x"),
        r"x \, y^{<< j >>} e^{-<< b >> y - << c >> x y}, \quad x > 0",
        "j",
        "b + c*x",
        "(j + 1)/b",
    ),
    Joint(
        Model("y ~ Gamma(j + 1/2, rate=b); z ~ Normal(0, precision=2*c*y); z = x"),
        r"y^{<< j >>} e^{-y (<< b >> + << c >> x^2)}, \quad -\infty < x < \infty",
        "j",
        "b + c*x^2",
        "(j + 1)/b",
    ),
    Joint(
        Model("y ~ Gamma(j + 1, rate=b); z ~ Poisson(c*y); z = x"),
        r"\frac{<< c >>^x}{x!} \, y^{x + << j >>} e^{-<< b + c >> y}, \quad x = 0, 1, 2, \ldots",
        "x + j",
        "b + c",
        "(j + 1)/(b + c)",
    ),
]


@question(level=2, seen_in=["csir"])
def kernel_conditional_mean(draw: Draw) -> Question:
    joint = draw.choice(JOINTS)
    j, b, c, x = draw.integer(2, 8), draw.integer(2, 6), draw.integer(2, 4), draw.integer(1, 3)
    given_any = joint.model.symbolic_posterior(j=j, b=b, c=c)
    given_x = joint.model.posterior(j=j, b=b, c=c, x=x)
    power, rate = f"({joint.power})", f"({joint.rate})"
    shape = f"({joint.power} + 1)"
    one_short = "That takes the power of $y$ as the shape, which is one more."
    return Question(
        stem=rf"""
            The joint distribution of $X$ and $Y$ is given, for a constant $K$, by

            $$f(x, y) = K \, {joint.printed}, \quad y > 0,$$

            and $f$ is zero elsewhere.""",
        values=locals(),
        hint="Hold $x$ fixed, drop each factor free of $y$, and recognise the density.",
        working=r"""
            The conditional density of $Y$ is proportional to $f(x, y)$ with $x$ held fixed, so
            neither $K$ nor the marginal of $X$ is needed. What is left has the form
            $y^{s - 1} e^{-r y}$, the kernel of a gamma with shape $s$ and rate $r$:

            $$Y \mid X = x \sim << given_any.distribution >>.$$""",
        parts=[
            Formula(
                r"Find $E(Y \mid X = x)$.",
                given_any.mean(),
                symbols="x",
                written=f"{shape}/{rate}",
                working=r"A gamma mean is shape over rate, so it is $<< answer >>$.",
                slips=[
                    Slip(f"{power}/{rate}", one_short),
                    Slip(f"{rate}/{shape}", "That is rate over shape, the mean's reciprocal."),
                    Slip(f"{shape}*{rate}", "That reads the rate as a scale."),
                    Slip(joint.left_out, "That drops a factor that holds both $x$ and $y$."),
                ],
            ),
            Number(
                r"Find $E(1/Y \mid X = << x >>)$.",
                given_x.expectation("1/y"),
                decimals=2,
                by_hand=f"{rate}/{power}",
                working=rf"""
                    Here $s = << {shape} >>$ and $r = << {rate} >>$. Dividing by $y$ leaves a gamma
                    kernel with shape $s - 1$, so

                    $$E(1/Y \mid X = << x >>) = \frac{{r^s}}{{\Gamma(s)}} \times
                    \frac{{\Gamma(s - 1)}}{{r^{{s - 1}}}} = \frac{{r}}{{s - 1}} << answer >>.$$""",
                slips=[
                    Slip(f"{rate}/{shape}", "That is one over the mean, not the mean of $1/Y$."),
                    Slip(f"{rate}/({power} - 1)", one_short),
                    Slip(f"1/({rate}*{power})", "That reads the rate as a scale."),
                ],
            ),
        ],
    )
