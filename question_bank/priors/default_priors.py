"""Choosing among weakly informative, reference and matching priors."""

from bayesdrill.questions import Choice, Draw, Multi, Question, Slip, question

# What varies, among what, in which unit; and a size that its sd is unlikely to pass by much.
SETTINGS = [
    ("wheat yield", "sites", "kilograms per hectare", range(400, 1001, 100)),
    ("milk yield in a lactation", "herds", "litres", range(300, 801, 100)),
    ("tuber weight", "farms", "grams", range(20, 61, 10)),
    ("plant height", "maize lines", "centimetres", range(15, 41, 5)),
]
TRUE = {
    "In a regular model with one parameter, the reference prior is the Jeffreys prior.": """
        Maximising the information expected from a large sample gives the root of the Fisher
        information.""",
    """For a normal mean with known variance, a flat prior gives equal-tailed credible intervals
    whose frequentist coverage is exactly their level.""": """
        They are the usual $z$ intervals, so the flat prior is an exact matching prior.""",
    r"""The prior $p(\sigma) \propto 1/\sigma$ for a scale keeps its form when the unit of
    measurement changes.""": r"""
        It is flat in $\log\sigma$, and a change of unit only shifts $\log\sigma$.""",
    "With several parameters, the reference prior can depend on which of them is of interest.": """
        It is built one parameter at a time, in an order that the analyst chooses.""",
    "A half-Cauchy prior for a standard deviation is proper, although it has no finite mean.": r"""
        Its tail falls like $1/\sigma^2$, so it has a finite area but no finite first moment.""",
    r"""For normal data with both parameters unknown, $p(\mu, \sigma) \propto 1/\sigma$ makes the
    equal-tailed credible interval for $\mu$ the usual $t$ interval.""": r"""
        The posterior of $\sqrt{n} (\mu - \bar{x})/s$ is then $t$ on $n - 1$ degrees of freedom.""",
}
FALSE = {
    "A normal prior with mean 0 and sd 100 for a log odds is nearly flat for the probability.": """
        It puts about 96% of its mass on probabilities below 0.01 or above 0.99.""",
    "A probability-matching prior is one whose mean is chosen to match the sample's mean.": """
        What it matches is a credible bound's level to its frequentist coverage.""",
    "A reference prior depends on the values that were observed in the sample.": """
        It comes from the sampling model and the parameter of interest, before any data are
        seen.""",
    "A normal prior with mean 0 and sd 10 is weakly informative for a slope in any units.": """
        If the slope is 40 kg of grain for each kg of nitrogen, this prior all but rules it out.""",
    """For a binomial proportion, the Jeffreys prior gives 95% credible intervals whose coverage is
    exactly 95% at each true value.""": """
        Counts are discrete, so coverage jumps about as the true value moves. The match is
        rough.""",
    "Jeffreys' rule gives an improper prior for a parameter, whatever the sampling model.": r"""
        For a binomial proportion it gives the proper $\operatorname{Beta}(1/2, 1/2)$.""",
}


@question(level=2)
def default_priors(draw: Draw) -> Question:
    trait, groups, unit, sizes = draw.choice(SETTINGS)
    size, k = draw.choice(sizes), draw.integer(4, 7)
    family = draw.choice(["Half-normal", "Half-Cauchy"])
    return Question(
        stem=r"""
            In a normal hierarchical model for << trait >>, the true means of << k >> << groups >>
            vary with standard deviation $\tau$, in << unit >>. Experience says that $\tau$ could
            be anywhere from nearly 0 to about << size >>, and is unlikely to be far larger.""",
        values=locals(),
        hint="""
            Ask what each kind of prior is designed to do. For a scale, look at where it puts its
            mass, both near zero and far out.""",
        parts=[
            Choice(
                r"Which prior for $\tau$ is both proper and weakly informative here?",
                "<< family >>, with scale $<< size >>$",
                working=r"""
                    A weakly informative prior covers the plausible range, and discourages absurd
                    values. With scale $<< size >>$, half or more of the mass lies below
                    $<< size >>$, values near 0 are allowed, and the tail lets the data overrule
                    it. With only << k >> << groups >>, the choice matters.""",
                slips=[
                    Slip(
                        "<< family >>, with scale $<< size/100 >>$",
                        r"That is strongly informative: it pulls $\tau$ towards 0.",
                    ),
                    Slip(
                        "<< family >>, with scale $<< 1000*size >>$",
                        "That is merely vague: nearly all its mass is on absurd values.",
                    ),
                    Slip(
                        r"Proportional to $1/\tau$, for $\tau > 0$",
                        "That is improper, and in this model so is the posterior that it gives.",
                    ),
                    Slip(
                        "Uniform, from $<< size >>$ to $<< 10*size >>$",
                        "That rules out the very values that experience supports.",
                    ),
                ],
            ),
            Multi(
                "Which of these statements about default priors are true?", true=TRUE, false=FALSE
            ),
        ],
    )
