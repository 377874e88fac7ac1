"""One skewed posterior, and its estimates under three losses."""

from bayesdrill.questions import (
    Draw,
    Model,
    Number,
    Question,
    Slip,
    chi_square_point,
    chi_square_table,
    prior_and_posterior,
    question,
)

MODEL = Model("lambda ~ Gamma(a, rate=b)")


@question(level=1, seen_in=["iss"])
def three_losses(draw: Draw) -> Question:
    counted = draw.choice(["aphids on a leaf", "lesions on a leaf", "larvae on a plant"])
    a, b = draw.integer(4, 30), draw.integer(2, 9)
    posterior = MODEL.posterior(a=a, b=b)
    mean, median = posterior.estimate("(lambda - d)^2"), posterior.estimate("abs(lambda - d)")
    mode = posterior.mode()
    middle, half_middle = chi_square_point(2 * a, 0.5), chi_square_point(a, 0.5)
    points = chi_square_table([a, 2 * a - 2, 2 * a], [0.25, 0.5, 0.75])
    is_mean = Slip(mean, "That is the mean, the estimate under squared-error loss.")
    is_median = Slip(median, "That is the median, the estimate under absolute-error loss.")
    is_mode = Slip(mode, "That is the mode, the estimate under 0–1 loss.")
    return Question(
        stem=r"""
            The mean number $\lambda$ of << counted >> has the posterior distribution
            $<< posterior.prior >>$. Hence $<< 2*b >>\lambda$ is chi-square with
            $\nu = << 2*a >>$ degrees of freedom. The table gives the chi-square value with
            probability $p$ below it.

            << points >>

            Find the Bayes estimate $d$ of $\lambda$ under each loss.""",
        values=locals(),
        figure=prior_and_posterior(posterior, "A right skew puts mode below median below mean."),
        parts=[
            Number(
                r"Squared-error loss, $(\lambda - d)^2$.",
                mean,
                by_hand="a/b",
                working=r"""
                    The expected loss is $\operatorname{Var}(\lambda) + (E\lambda - d)^2$, which is
                    least at the mean: $d = << a >>/<< b >> << answer >>$.""",
                slips=[is_median, is_mode, Slip("a*b", "That reads the rate as a scale.")],
            ),
            Number(
                r"Absolute-error loss, $\lvert \lambda - d \rvert$.",
                median,
                by_hand="middle/(2*b)",
                working=r"""
                    Moving $d$ helps until half the posterior lies on each side, so $d$ is the
                    median: $d = << middle | 3 >>/<< 2*b >> << answer >>$.""",
                slips=[
                    is_mean,
                    is_mode,
                    Slip("middle/b", "That divides by the rate, not by twice the rate."),
                    Slip("half_middle/(2*b)", "That takes the shape as the degrees of freedom."),
                ],
            ),
            Number(
                r"""
                The limit, as $\varepsilon \to 0$, of the loss that is 0 if
                $\lvert \lambda - d \rvert < \varepsilon$ and 1 otherwise.""",
                mode,
                by_hand="(a - 1)/b",
                working=r"""
                    The best narrow window sits where the density is highest. The log density is
                    $<< a - 1 >> \log \lambda - << b >> \lambda$ plus a constant, and its slope is
                    zero at the mode: $d = << a - 1 >>/<< b >> << answer >>$.""",
                slips=[
                    is_mean,
                    is_median,
                    Slip("a/(b - 1)", "That takes the 1 from the rate, not from the shape."),
                    Slip("(a - 1)*b", "That reads the rate as a scale."),
                ],
            ),
        ],
    )
