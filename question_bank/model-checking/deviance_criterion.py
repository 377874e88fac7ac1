"""DIC, its effective number of parameters, and its limits."""

from bayesdrill.questions import Draw, Multi, Number, Question, Slip, cells, question, table
from bayesdrill.solver.results import dic

SETTINGS = [
    "the yields in a multi-site barley trial",
    "the numbers of mastitis cases in some dairy herds",
    "the germination counts of some seed lots",
    "the monthly catches in a network of light traps",
]
TRUE = {
    "Rewriting a model in terms of other parameters can change its DIC.": r"""
        The plug-in point moves: the mean of $\log\sigma$ is not the log of $\sigma$'s mean.""",
    "$p_D$ can be negative.": """
        The posterior mean may fit worse than a typical draw, as when it lies between two modes.""",
    "Strong shrinkage can make $p_D$ much smaller than the number of parameters.": """
        An effect that its prior holds tightly is barely free to follow the data.""",
    "A hierarchical model's DIC depends on whether its group effects are integrated out.": """
        The likelihood differs, and so does the target: the same groups again, or new ones.""",
    "Adding the same constant to every model's deviance leaves their ranking by DIC unchanged.": """
        It cancels in $p_D$ and shifts each DIC equally. Only differences matter.""",
}
FALSE = {
    "The model with the least DIC in a set must fit the data adequately.": """
        DIC only compares. Every model in the set may fit badly.""",
    r"DICs for a model of $y$ and a model of $\log y$ can be compared with no adjustment.": """
        Their densities are on different scales, so one needs the Jacobian first.""",
    "Half the difference between two DICs is the log of the Bayes factor.": """
        DIC estimates predictive error. Unlike a Bayes factor, it barely feels a vaguer prior.""",
    "DIC cannot be calculated unless every prior is proper.": """
        It uses the posterior. A normal mean with a flat prior and known variance has $p_D = 1$.""",
    "DIC can compare two models only if one is a special case of the other.": """
        The models need only be for the same data.""",
}


@question(level=1)
def deviance_criterion(draw: Draw) -> Question:
    data, base = draw.choice(SETTINGS), draw.integer(90, 480)
    means = [base + draw.decimal(0, 14, 0.1) for _ in "ABC"]
    penalties = draw.shuffle(draw.decimal(low, low + 5, 0.1) for low in (2, 8, 14))
    plugged = [mean - penalty for mean, penalty in zip(means, penalties, strict=True)]
    scores = [mean + penalty for mean, penalty in zip(means, penalties, strict=True)]
    best, second, worst = sorted(range(3), key=lambda i: scores[i])
    draw.require(scores[second] - scores[best] >= 2)
    asked = draw.choice([second, worst])
    name, winner, mean, at_mean = "ABC"[asked], "ABC"[best], means[asked], plugged[asked]
    best_mean, best_at_mean, greatest = means[best], plugged[best], scores[worst]
    figures = table(
        ["Model", *"ABC"], [r"$\bar D$", *cells(means, 1)], [r"$D(\bar\theta)$", *cells(plugged, 1)]
    )
    return Question(
        stem=r"""
            Three models are proposed for << data >>. The deviance is
            $D(\theta) = -2 \log p(y \mid \theta)$. Its posterior mean is $\bar D$, and its value at
            the posterior mean of the parameters is $D(\bar\theta)$. Suppose that they are:

            << figures >>""",
        values=locals(),
        hint="DIC is a measure of fit plus a penalty, and both come from the table's two rows.",
        parts=[
            Number(
                "Find the effective number of parameters $p_D$ of model << name >>.",
                dic(mean, at_mean).penalty,
                decimals=1,
                by_hand="mean - at_mean",
                working=r"""
                    It measures how much better the posterior mean fits than a typical draw does:
                    $p_D = \bar D - D(\bar\theta) = << mean >> - << at_mean >> << answer >>$.""",
                slips=[
                    Slip("at_mean - mean", "That subtracts the wrong way round."),
                    Slip("(mean - at_mean)/2", "That halves the gap, which is already $p_D$."),
                    Slip("2*(mean - at_mean)", "That is $2p_D$, the penalty on the plug-in fit."),
                ],
            ),
            Number(
                "Find the DIC of the model that DIC prefers.",
                dic(best_mean, best_at_mean).value,
                decimals=1,
                by_hand="2*best_mean - best_at_mean",
                working=r"""
                    $\text{DIC} = \bar D + p_D = D(\bar\theta) + 2p_D$. For A, B and C in turn this
                    gives << scores >>. Smaller is better, so model << winner >> is preferred, with
                    $\text{DIC} = << best_mean >> + << best_mean - best_at_mean >> << answer >>$.
                    """,
                slips=[
                    Slip(greatest, "That is the largest DIC, and smaller is better."),
                    Slip(min(means), r"That adds $p_D$ only once to $D(\bar\theta)$."),
                    Slip(
                        min(x + 2 * y for x, y in zip(means, penalties, strict=True)),
                        r"That adds $p_D$ twice to $\bar D$, which already holds it once.",
                    ),
                    Slip(min(plugged), "That is the best plug-in fit, with no penalty."),
                ],
            ),
            Multi("Which of these statements about DIC are true?", true=TRUE, false=FALSE),
        ],
    )
