"""From BIC to a Bayes factor, and its strength on the Kass–Raftery scale."""

from fractions import Fraction
from math import log

from bayesdrill.questions import Choice, Draw, Number, Question, Slip, question, table
from bayesdrill.solver.results import Fit, compare_by_bic, kass_raftery

# The data, the smaller model and its parameters, and the larger model and its parameters.
SETTINGS = [
    ("plot yields", "Straight line in nitrogen", 3, "Quadratic in nitrogen", 4),
    ("milk yields", "One mean for three diets", 2, "A mean for each diet", 4),
    ("aphid counts", "Poisson", 1, "Negative binomial", 2),
    ("grain weights", "Normal, with no covariates", 2, "Normal, with three soil covariates", 5),
]
# Each label's range of Bayes factors, and differences in BIC that lie well inside it.
SCALE = {
    "not worth more than a bare mention": ("from 1 to 3", 0.5, 1.8),
    "positive": ("from 3 to 20", 2.5, 5.7),
    "strong": ("from 20 to 150", 6.3, 9.7),
    "very strong": ("above 150", 10.3, 11.5),
}


@question(level=2)
def bic_evidence(draw: Draw) -> Question:
    data, small, k_small, large, k_large = draw.choice(SETTINGS)
    n, extra = draw.integer(24, 120, 6), k_large - k_small
    _, least, most = draw.choice(list(SCALE.values()))
    side, fit_small = draw.sign(), -draw.decimal(1.5 * n, 2.5 * n, 0.1)
    penalty, aim = extra * log(n), float(draw.decimal(least, most, 0.1))
    gain = round(Fraction(penalty + side * aim) / 2, 1)
    draw.require(gain > 0)
    fits = table(
        ["Model", "Description", "Free parameters", "Maximised log-likelihood"],
        ["$M_0$", small, k_small, fit_small],
        ["$M_1$", large, k_large, fit_small + gain],
    )
    both = [Fit(fit_small, k_small), Fit(fit_small + gain, k_large)]
    best, worst = (1, 0) if side > 0 else (0, 1)
    difference, factor = compare_by_bic(both[best], both[worst], observations=n)
    label = kass_raftery(factor)
    band = SCALE[label][0]
    bic_small = k_small * log(n) - 2 * fit_small
    bic_large = bic_small + penalty - 2 * gain
    return Question(
        stem=r"""
            Two models are fitted by maximum likelihood to the same << n >> independent << data >>.
            Logarithms are natural, and BIC is on the deviance scale, where smaller is better.

            << fits >>""",
        values=locals(),
        hint="""
            BIC charges for each parameter according to the sample size. It approximates a multiple
            of the log marginal likelihood.""",
        parts=[
            Number(
                "Find the larger BIC minus the smaller.",
                difference,
                decimals=2,
                by_hand="abs(2*gain - extra*log(n))",
                working=r"""
                    With $k$ parameters, $\text{BIC} = k \ln n - 2 \ln L$. As
                    $\ln << n >> \approx << log(n) | 4 >>$, this is $<< bic_small | 3 >>$ for $M_0$
                    and $<< bic_large | 3 >>$ for $M_1$. So $M_<< best >>$ is preferred, by
                    $\Delta << answer >>$.""",
                slips=[
                    Slip("abs(2*gain - 2*extra)", "That uses AIC's penalty, 2 for each parameter."),
                    Slip("abs(gain - penalty)", "That does not double the log-likelihoods."),
                    Slip("abs(2*gain - penalty/log(10))", "That takes logarithms to base 10."),
                    Slip("2*gain", "That leaves out the penalty."),
                ],
            ),
            Number(
                "Use BIC to approximate the Bayes factor in favour of the model that it prefers.",
                factor,
                decimals=1,
                by_hand="exp(difference/2)",
                working=r"""
                    BIC approximates $-2$ times the log marginal likelihood, so halve the
                    difference: $B \approx \exp(<< difference >>/2) << answer >>$.""",
                slips=[
                    Slip("exp(difference)", "That does not halve the difference."),
                    Slip("exp(-difference/2)", "That is the factor in favour of the other model."),
                    Slip("exp(side*gain)", "That is the likelihood ratio, with no penalty."),
                    Slip("10^(difference/2)", "The logarithms are natural, so the base is $e$."),
                ],
            ),
            Choice(
                "How do Kass and Raftery describe evidence of this strength?",
                label.capitalize(),
                working="""
                    Their scale changes at Bayes factors of 3, 20 and 150. A factor of about
                    $<< factor | 1 >>$ lies in the range << band >>: << label >>.""",
                slips=[
                    Slip(other.capitalize(), f"That is for a Bayes factor {factors}.")
                    for other, (factors, _, _) in SCALE.items()
                    if other != label
                ],
            ),
        ],
    )
