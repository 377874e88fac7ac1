"""Matching a method of model comparison to the question asked."""

from bayesdrill.questions import Choice, Draw, Multi, Question, Slip, question

# The response, a unit and a group, and an effect that one model lacks.
SETTINGS = [
    ("wheat yield", "plot", "site", "a response to sulphur"),
    ("milk yield", "cow", "herd", "an effect of a feed additive"),
    ("mango yield", "tree", "orchard", "an effect of pruning"),
    ("cotton yield", "field", "village", "an effect of sowing date"),
]
# The aim, the method that suits it, and what that method measures.
AIMS = [
    (
        "The chosen model will predict results in the same years for << group >>s that were not "
        "in the study.",
        "Cross-validation that leaves out one whole << group >> at a time",
        "Leaving out a whole << group >> mimics predicting one that has given no data.",
    ),
    (
        "The chosen model will fill in a few scattered records that were lost, from << group >>s "
        "and years that are otherwise well covered.",
        "Cross-validation that leaves out one single record at a time",
        "Leaving out one record mimics predicting it with its own << group >> and year well known.",
    ),
    (
        "The priors are vague, and the chosen model will forecast next year's results for the same "
        "<< group >>s.",
        "Cross-validation that predicts each year from the earlier years",
        "Predicting each year from those before it mimics a forecast, with no help from that year.",
    ),
    (
        "One of the two models is believed to be true, and each has carefully elicited proper "
        "priors. The aim is to say how far the data shift the odds between them.",
        "A Bayes factor, from the two models' marginal likelihoods",
        "A Bayes factor turns prior odds on the models into posterior odds.",
    ),
]
TRUE = {
    "Widening an already vague prior on the extra effect can change the Bayes factor greatly.": """
        The marginal likelihood averages over the prior, so it falls as that prior spreads out.""",
    """Cross-validation can be used with an improper prior, if each training set gives a proper
    posterior.""": """
        Its predictions come from those posteriors, in which the prior's constant has cancelled.""",
    "Two schemes of cross-validation can rank the same two models in opposite orders.": """
        They score different tasks, and a model may be good at one and poor at the other.""",
    """The log marginal likelihood is a sum of log predictive densities, each for one record given
    those before it.""": r"""
        By the chain rule, $p(y) = p(y_1) \, p(y_2 \mid y_1) \cdots$, starting from the prior.""",
    "Cross-validation remains meaningful when neither model is true.": """
        It estimates how well each predicts, and does not assume that either made the data.""",
}
FALSE = {
    "Exponentiating a difference in cross-validated log scores gives the Bayes factor.": """
        That gives a pseudo-Bayes factor. Its terms condition on nearly all the other data.""",
    "An improper flat prior on the extra effect gives an objective Bayes factor.": """
        That prior's arbitrary constant does not cancel, so the Bayes factor is undefined.""",
    "A Bayes factor of 100 shows that the favoured model fits the data well.": """
        It only compares the two, and both may fit badly.""",
    "The log score on the fitted data is an unbiased estimate of the score on new data.": """
        It is optimistic, because the fit has adapted to the noise in those data.""",
    "A Bayes factor depends on the prior probabilities given to the two models.": """
        Those enter the prior odds. It depends on the priors for the parameters within each.""",
}


@question(level=2)
def comparison_purpose(draw: Draw) -> Question:
    response, unit, group, effect = draw.choice(SETTINGS)
    groups, years = draw.integer(8, 20), draw.integer(5, 9)
    (aim, method, reason), *others = draw.shuffle(AIMS)
    return Question(
        stem="""
            A study records the << response >> of many << unit >>s in each of << groups >>
            << group >>s, over << years >> years. Records from one << group >> are correlated, and
            so are records from one year. Two hierarchical models are to be compared. Both allow for
            << group >>s and years, but only one has << effect >>.""",
        values=locals(),
        hint="Is the aim prediction or evidence? If prediction, what will be known at the time?",
        parts=[
            Choice(
                f"{aim} Which comparison suits this aim best?",
                method,
                working=reason,
                slips=[Slip(other, f"{why} That is not the aim here.") for _, other, why in others],
            ),
            Multi("Which of these statements are true?", true=TRUE, false=FALSE),
        ],
    )
