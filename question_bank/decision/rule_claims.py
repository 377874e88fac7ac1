"""Claims about Bayes, minimax and admissible rules."""

from fractions import Fraction

from bayesdrill.questions import Draw, Multi, Question, Statement, question

TRUE = {
    "Every rule that is the unique Bayes rule for some prior is admissible.": """
        A rule that dominated it would have no greater Bayes risk, and so be a second Bayes
        rule.""",
    "Every Bayes rule whose risk is constant is minimax.": """
        Any rule's greatest risk is at least its Bayes risk, and so at least the Bayes rule's, which
        is the constant.""",
    "Every admissible rule whose risk is constant is minimax.": """
        A rule with a smaller greatest risk would be better everywhere, and so dominate it.""",
    "Every rule that is the unique minimax rule is admissible.": """
        A rule that dominated it would have no larger greatest risk, and so be minimax too.""",
    r"""If $\theta$ has finitely many values, every Bayes rule for a prior that gives each of them
    positive probability is admissible.""": """
        A rule that dominated it would have a strictly smaller Bayes risk, which is impossible.""",
}
FALSE = {
    "Every minimax rule whose risk is constant is admissible.": """
        For three or more normal means with unit variances, under total squared error, the
        observations are minimax with constant risk, yet the James–Stein rule dominates them.""",
    "Every rule that is the unique Bayes rule for some prior is minimax.": r"""
        For $X \sim N(\theta, 1)$ under squared error, $X/2$ is the unique Bayes rule for the prior
        $N(0, 1)$. Its risk $(1 + \theta^2)/4$ is unbounded, while that of $X$ is 1.""",
    "Every minimax rule has a constant risk.": """
        For three or more normal means, the James–Stein rule is minimax, and its risk is lowest at
        the point towards which it shrinks.""",
    "Every admissible Bayes rule is the only Bayes rule for its prior.": """
        With two equally likely states, no data and 0–1 loss, naming either state is both Bayes and
        admissible.""",
    r"If $\theta$ has finitely many values, every Bayes rule with constant risk is admissible.": """
        Let two actions have the losses (1, 1) and (1, 0) in two states, with no data. If the prior
        is certain of the first state, the first action is Bayes, yet the second dominates it.""",
}
UNIQUE_BAYES = "It is the unique Bayes rule for a normal prior, with finite Bayes risk."
EXAMPLES = [
    Statement("$<< a >>X + << b >>$ is admissible.", True, UNIQUE_BAYES),
    Statement(
        "The estimator that always answers << b + 1 >> is admissible.",
        True,
        r"""
        To match its zero risk at $\theta = << b + 1 >>$, a rival must give the same answer with
        probability 1, and it then does so at every $\theta$.""",
    ),
    Statement(
        "No estimator has a greatest risk below << v >>.",
        True,
        r"""
        A greatest risk is at least the least Bayes risk under any prior. For normal priors of
        growing variance that tends to << v >>, the constant risk of $X$.""",
    ),
    Statement(
        "$X - << b + 2 >>$ has a constant risk.",
        True,
        r"Its variance and bias are constant, so its risk is $<< v >> + << b + 2 >>^2$.",
    ),
    Statement(
        "$X + << b >>$ is minimax.",
        False,
        "Its risk is constant at << v + b^2 >>, but that of $X$ is only << v >>.",
    ),
    Statement(
        "$<< 1 + a >>X$ is admissible.",
        False,
        "It has a larger variance than $X$, which has no bias, so $X$ dominates it.",
    ),
    Statement(
        "$<< f >>X - << b >>$ is minimax.",
        False,
        r"Its bias grows without limit with $\theta$, while $X$ has the constant risk << v >>.",
    ),
    Statement(
        "$X$ is the Bayes rule for some normal prior with a finite variance.",
        False,
        "Any such prior gives $X$ a weight below 1 in the posterior mean.",
    ),
]


@question(level=3, seen_in=["csir"])
def rule_claims(draw: Draw) -> Question:
    v, b, t = draw.integer(2, 9), draw.integer(1, 6), draw.integer(1, 8)
    a, f, g, h = (Fraction(tenths, 10) for tenths in draw.sample([2, 4, 5, 6, 8], 4))
    prior_var = draw.choice([v * g / (1 - g), v * (1 - g) / g])
    shrunk_risk = h**2 * v + (1 - h) ** 2 * t**2
    computed = [
        Statement(
            "$<< g >>X$ is the Bayes rule for the normal prior with mean 0 and variance "
            "$<< prior_var >>$.",
            prior_var / (prior_var + v) == g,
            "The posterior mean gives $X$ the weight $w <<= prior_var/(prior_var + v) >>$.",
        ),
        Statement(
            r"At $\theta = << t >>$, the risk of $<< h >>X$ is less than that of $X$.",
            shrunk_risk < v,
            "Variance plus squared bias is << shrunk_risk >>, against << v >> for $X$.",
        ),
    ]
    return Question(
        stem=r"""
            In a decision problem with a non-negative loss $L$, a rule $\delta$ has the risk
            $R(\theta, \delta) = E_\theta \, L(\theta, \delta(X))$. Its Bayes risk is the mean of
            $R$ over a proper prior. A Bayes rule is one whose Bayes risk is finite and as small as
            possible.""",
        values=locals(),
        hint="Suppose that a better rule exists, and see what follows. Else seek a counterexample.",
        parts=[
            Multi("Which of these statements hold in every such problem?", true=TRUE, false=FALSE),
            Multi(
                r"""
                One observation $X$ is normal with variance << v >> and mean $\theta$, which may be
                any real number. The loss is $(\theta - d)^2$. Which of these are true?""",
                [*EXAMPLES, *computed],
            ),
        ],
    )
