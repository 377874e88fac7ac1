"""Claims about Bayes, minimax and admissible rules."""

from bayesdrill.questions import Draw, Multi, Question, Statement, question

POOL = [
    Statement(
        "Every unique Bayes rule with finite Bayes risk is admissible.",
        True,
        "A rule that dominated it would have no greater Bayes risk, and so be a second Bayes rule.",
    ),
    Statement(
        "A Bayes rule whose risk is constant is minimax.",
        True,
        """
        Any rule's greatest risk is at least its Bayes risk, and so at least the Bayes rule's,
        which is the constant.""",
    ),
    Statement(
        "Every admissible rule whose risk is constant is minimax.",
        True,
        "A rule with a smaller greatest risk would be better everywhere, and so dominate it.",
    ),
    Statement(
        "A unique minimax rule is admissible.",
        True,
        "A rule that dominated it would have no larger greatest risk, and so be minimax too.",
    ),
    Statement(
        "Under squared-error loss, an estimator's risk is its variance plus its squared bias.",
        True,
        "The risk is then the mean squared error, which splits in just that way.",
    ),
    Statement(
        "A rule whose risk is constant is minimax.",
        False,
        r"""
        For $X \sim N(\theta, 1)$ under squared error, $X + 1$ has constant risk 2, while $X$ has
        risk 1.""",
    ),
    Statement(
        "A minimax rule with finite risk is admissible.",
        False,
        """
        For three or more normal means under total squared error, the observations themselves are
        minimax, yet the James–Stein estimator dominates them.""",
    ),
    Statement(
        "An admissible rule is minimax.",
        False,
        r"""
        For $X \sim N(\theta, 1)$ under squared error, always answering 0 is admissible, yet its
        risk $\theta^2$ is unbounded.""",
    ),
    Statement(
        "The posterior mean is the Bayes estimate under every convex loss.",
        False,
        "Absolute error is convex, and it gives the posterior median.",
    ),
    Statement(
        "The Bayes risk of a rule depends on the data that were observed.",
        False,
        """
        It is one number, averaged over both the data and the prior. It is the posterior expected
        loss that depends on the data.""",
    ),
]


@question(level=3, seen_in=["csir"])
def rule_claims(draw: Draw) -> Question:
    return Question(
        stem=r"""
            In a decision problem with a non-negative loss $L$, a rule $\delta$ has the risk
            $R(\theta, \delta) = E_\theta \, L(\theta, \delta(X))$. Its Bayes risk is the mean of
            $R$ over a proper prior, and a Bayes rule is one that minimises this.""",
        values={},
        parts=[Multi("Which of these statements are always true?", POOL)],
    )
