"""Judging a slope's prior against the data's scale, and changing its units."""

from bayesdrill.questions import Choice, Draw, Model, Number, Question, Slip, question

MODEL = Model("beta ~ Normal(0, sd=s)")
# The response and its unit, a unit 1,000 times as large, the covariate and its unit, its least
# value, and a believable slope.
SETTINGS = [
    ("maize yield", "kg/ha", "t/ha", "nitrogen rate", "kg/ha", 0, 20),
    ("wheat yield", "kg/ha", "t/ha", "seasonal rainfall", "mm", 250, 10),
    ("broiler weight", "g", "kg", "starter feed eaten", "g", 400, 1),
    ("pasture growth", "kg/ha", "t/ha", "irrigation water", "mm", 50, 15),
]
# What the prior is, and its sd as multiples of a believable slope.
VERDICTS = {
    "Far too narrow: it all but excludes the changes expected": (0.05, 0.15, 0.01),
    "About the right scale: most of its weight is on believable changes": (0.8, 1.6, 0.1),
    "Far too wide: most of its weight is on absurd changes": (30, 90, 5),
}


@question(level=2)
def coefficient_prior_scale(draw: Draw) -> Question:
    response, unit, big_unit, covariate, x_unit, low, believable = draw.choice(SETTINGS)
    span, step = draw.integer(120, 240, 10), draw.choice([20, 25, 40, 50, 100])
    verdict, *wrong = draw.shuffle(VERDICTS)
    s = believable * draw.decimal(*VERDICTS[verdict])
    expected = round(believable * span, -2 if believable > 1 else -1)
    beta = MODEL.posterior(s=s)
    change = beta.of("span*beta", span=span).sd()
    comparison = """
        The prior sd of the change is $<< change >>$ << unit >>, which is
        $<< change/expected | 2 >>$ times the $<< expected >>$ << unit >> thought plausible."""
    return Question(
        stem=r"""
            In a linear regression, $y$ is << response >> in << unit >>, and $x$ is << covariate >>
            in << x_unit >>. In the study $x$ runs from << low >> to << low + span >>. The slope
            $\beta$ is given the prior $<< beta.prior >>$, copied from another analysis.""",
        values=locals(),
        hint="A slope has units: those of the response, per unit of the covariate.",
        parts=[
            Number(
                """
                Find the prior sd, in << unit >>, of the change in the expected response from the
                least $x$ to the greatest.""",
                change,
                decimals=1,
                by_hand="span*s",
                working=r"""
                    The change is $<< span >>\beta$, and an sd scales with its variable:
                    $<< span >> \times << s >> << answer >>$ << unit >>.""",
                slips=[
                    Slip(s, "That is for a change of just one unit in $x$."),
                    Slip("sqrt(span)*s", "That multiplies the variance by the range, unsquared."),
                    Slip("span*s/2", "That goes only from the middle of the range to one end."),
                    Slip("span*sqrt(s)", "That reads the prior's sd as a variance."),
                ],
            ),
            Choice(
                """
                Earlier work suggests a change of roughly << expected >> << unit >> over that range,
                and rules out anything five times as large. Which best describes the prior?""",
                verdict,
                working=f"{comparison} An sd is large or small only against the data's scale.",
                slips=[
                    *(Slip(text, comparison) for text in wrong),
                    Slip(
                        "Uninformative at any scale: it is centred exactly on zero",
                        "A mean of zero favours neither sign, but the sd still limits the size.",
                    ),
                ],
            ),
            Number(
                """
                The model is refitted with $y$ in << big_unit >> (units of 1000 << unit >>), and
                with $x$ in units of << step >> << x_unit >>. What prior sd on the new slope
                expresses just the same beliefs as the copied prior?""",
                beta.of("step*beta/1000", step=step).sd(),
                decimals=3,
                by_hand="s*step/1000",
                working=r"""
                    One new unit of $x$ changes the response by $<< step >>\beta$ << unit >>, which
                    is $<< step >>\beta/1000$ << big_unit >>. That is the new slope, so its sd is
                    $<< s >> \times << step >>/1000 << answer >>$.""",
                slips=[
                    Slip(s, "That keeps the number, which now means something else."),
                    Slip("s/1000", "That converts $y$ and not $x$."),
                    Slip("s*step", "That converts $x$ and not $y$."),
                    Slip("s*1000/step", "That applies both factors the wrong way up."),
                    Slip("s*sqrt(step/1000)", "That scales the variance by the factor, unsquared."),
                ],
            ),
        ],
    )
