"""The Bayes estimate under each of three standard losses."""

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    chi_square_point,
    chi_square_table,
    question,
)

MODEL = Model("lambda ~ Gamma(a, rate=b)")
SETTINGS = [
    ("aphids on a leaf", "fields"),
    ("ticks on a cow", "herds"),
    ("weed seeds in a packet", "seed lots"),
    ("breakdowns in a season", "pumping stations"),
]
IS_MEAN = "That is the mean, the estimate under squared-error loss."
IS_MEDIAN = "That is the median, the estimate under absolute-error loss."
IS_MODE = "That is the mode, the estimate under 0–1 loss."


@question(level=1, seen_in=["iss"])
def three_losses(draw: Draw) -> Question:
    counted, places = draw.choice(SETTINGS)
    # Each loss has its own posterior, so that one part's options do not answer another.
    a1, a2, a3 = draw.sample(range(4, 25), 3)
    b1, b2, b3 = (draw.choice([2, 3, 4, 5]) for _ in range(3))
    one, two, three = (MODEL.posterior(a=a, b=b) for a, b in [(a1, b1), (a2, b2), (a3, b3)])
    middle1, middle2, middle3 = (chi_square_point(2 * a, 0.5) for a in (a1, a2, a3))
    half_middle = chi_square_point(a2, 0.5)
    points = chi_square_table([2 * a1, 2 * a2, 2 * a3, a2], [0.25, 0.5, 0.75])
    squared = Number(
        r"""
        One posterior is $<< one.prior >>$, and the loss is $(\lambda - d)^2$. Find the Bayes
        estimate $d$.""",
        one.estimate("(lambda - d)^2"),
        decimals=2,
        by_hand="a1/b1",
        working=r"""
            The expected loss is $\operatorname{Var}(\lambda) + (E\lambda - d)^2$, which is least
            at the mean: $d = << a1 >>/<< b1 >> << answer >>$.""",
        slips=[
            Slip("middle1/(2*b1)", IS_MEDIAN),
            Slip("(a1 - 1)/b1", IS_MODE),
            Slip("a1*b1", "That reads the rate as a scale."),
            Slip("a1/b1^2", "That is the least expected loss, not the $d$ that attains it."),
        ],
    )
    absolute = Number(
        r"""
        One posterior is $<< two.prior >>$, and the loss is $\lvert \lambda - d \rvert$. Find the
        Bayes estimate $d$.""",
        two.estimate("abs(lambda - d)"),
        decimals=2,
        by_hand="middle2/(2*b2)",
        working=r"""
            Moving $d$ helps until half the posterior lies on each side, so $d$ is the median.
            Here $<< 2*b2 >>\lambda$ is chi-square with << 2*a2 >> degrees of freedom, so
            $d = << middle2 | 3 >>/<< 2*b2 >> << answer >>$.""",
        slips=[
            Slip("a2/b2", IS_MEAN),
            Slip("(a2 - 1)/b2", IS_MODE),
            Slip("middle2/b2", "That divides by the rate, not by twice the rate."),
            Slip("half_middle/(2*b2)", "That takes the shape as the degrees of freedom."),
        ],
    )
    all_or_nothing = Number(
        r"""
        One posterior is $<< three.prior >>$, and the loss is 0 if
        $\lvert \lambda - d \rvert < \varepsilon$ and 1 otherwise. Give the limit of the Bayes
        estimate $d$ as $\varepsilon \to 0$.""",
        three.mode(),
        decimals=2,
        by_hand="(a3 - 1)/b3",
        working=r"""
            The best narrow window sits where the density is highest. The log density is
            $<< a3 - 1 >> \log \lambda - << b3 >> \lambda$ plus a constant, and its slope is zero
            at the mode: $d = << a3 - 1 >>/<< b3 >> << answer >>$.""",
        slips=[
            Slip("a3/b3", IS_MEAN),
            Slip("middle3/(2*b3)", IS_MEDIAN),
            Slip("a3/(b3 - 1)", "That takes the 1 from the rate, not from the shape."),
            Slip("(a3 - 1)*b3", "That reads the rate as a scale."),
        ],
    )
    return Question(
        stem=r"""
            The mean number $\lambda$ of << counted >> is to be estimated separately for different
            << places >>. If $\lambda$ is gamma with shape $a$ and rate $b$, then $2b\lambda$ is
            chi-square with $\nu = 2a$ degrees of freedom. The table gives the chi-square value
            with probability $p$ below it.

            << points >>""",
        values=locals(),
        hint="Each loss is least, on average, at a different summary of the posterior's centre.",
        parts=draw.shuffle([squared, absolute, all_or_nothing]),
    )
