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
IS_MEAN = "This is the posterior mean, which is the Bayes estimate under squared-error loss."
IS_MEDIAN = "This is the posterior median, which is the Bayes estimate under absolute-error loss."
IS_MODE = "This is the posterior mode, which is the Bayes estimate under 0–1 loss."


@question(level=1, seen_in=["iss"], alone="abc")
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
            The posterior expected loss is $\operatorname{Var}(\lambda) + [E(\lambda) - d]^2$. The
            first term does not depend on $d$, and the second is zero when $d = E(\lambda)$. So the
            Bayes estimate under squared-error loss is the posterior mean. The mean of a gamma
            distribution is its shape divided by its rate, so
            $d = << a1 >>/<< b1 >> << answer >>$.""",
        slips=[
            Slip("middle1/(2*b1)", f"{IS_MEDIAN} Use the mean."),
            Slip("(a1 - 1)/b1", f"{IS_MODE} Use the mean."),
            Slip("a1*b1", "You read the rate as a scale. Divide the shape by the rate."),
            Slip(
                "a1/b1^2",
                """This is the posterior variance, which is the smallest expected loss. Give the
                estimate that attains it, which is the mean.""",
            ),
            Slip(
                "a1*(a1 + 1)/b1^2",
                r"""
                This is the posterior mean of $\lambda^2$. The loss squares the error, but its
                minimum is at the mean of $\lambda$ itself.""",
            ),
        ],
    )
    absolute = Number(
        r"""
        One posterior is $<< two.prior >>$, and the loss is $\lvert \lambda - d \rvert$.

        If $\lambda$ is gamma with shape $a$ and rate $b$, then $2b\lambda$ is chi-square with
        $\nu = 2a$ degrees of freedom. The table gives the chi-square value that has probability
        $p$ below it.

        << points >>

        Find the Bayes estimate $d$.""",
        two.estimate("abs(lambda - d)"),
        decimals=2,
        by_hand="middle2/(2*b2)",
        working=r"""
            A small increase in $d$ raises the loss if $\lambda < d$, and lowers it by the same
            amount if $\lambda > d$. So the posterior expected loss has the derivative
            $P(\lambda < d) - P(\lambda > d)$, which rises through zero at the posterior median.
            Here $<< 2*b2 >>\lambda$ is chi-square with << 2*a2 >> degrees of freedom, and the table
            gives its median as << middle2 | 3 >>. So
            $d = << middle2 | 3 >>/<< 2*b2 >> << answer >>$.""",
        slips=[
            Slip("a2/b2", f"{IS_MEAN} Use the median."),
            Slip("(a2 - 1)/b2", f"{IS_MODE} Use the median."),
            Slip(
                "middle2/b2",
                "You divided the chi-square median by the rate. Divide it by twice the rate.",
            ),
            Slip(
                "half_middle/(2*b2)",
                "You took the shape as the degrees of freedom. Use twice the shape, << 2*a2 >>.",
            ),
            Slip(
                "middle2",
                """
                This is the median of the chi-square variable. Divide it by twice the rate.""",
            ),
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
            The posterior expected loss is $1 - P(\lvert \lambda - d \rvert < \varepsilon)$. For a
            small $\varepsilon$, this probability is about $2\varepsilon$ times the posterior
            density at $d$. So the Bayes estimate tends to the point of highest density, which is
            the posterior mode. The log density is $<< a3 - 1 >> \ln \lambda - << b3 >> \lambda$
            plus a constant. Its derivative, $<< a3 - 1 >>/\lambda - << b3 >>$, is zero at
            $\lambda = << a3 - 1 >>/<< b3 >> << answer >>$.""",
        slips=[
            Slip("a3/b3", f"{IS_MEAN} Use the mode."),
            Slip("middle3/(2*b3)", f"{IS_MEDIAN} Use the mode."),
            Slip(
                "a3/(b3 - 1)",
                "You subtracted 1 from the rate. To get the mode, subtract 1 from the shape.",
            ),
            Slip("(a3 - 1)*b3", "You read the rate as a scale. Divide << a3 - 1 >> by the rate."),
            Slip(
                "(a3 - 2)/b3",
                """
                You took the power in the density as the shape, and so subtracted 1 twice.
                Subtract 1 from the shape only once.""",
            ),
            Slip(
                "b3/(a3 - 1)",
                """
                You divided the rate by << a3 - 1 >>. Divide << a3 - 1 >> by the rate.""",
            ),
        ],
    )
    return Question(
        stem=r"""
            The mean number $\lambda$ of << counted >> is to be estimated separately for different
            << places >>.""",
        values=locals(),
        hint="Each expected loss is minimised by a different measure of the posterior's centre.",
        parts=draw.shuffle([squared, absolute, all_or_nothing]),
    )
