"""The summaries of a skewed posterior."""

from bayesdrill.questions import (
    Choice,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    prior_and_posterior,
    question,
)

MODEL = Model("theta ~ Beta(a, b)")
# The proportion, and whether it is usually high.
SETTINGS = [
    ("seeds in a lot that germinate", True),
    ("saplings that survive their first summer", True),
    ("ewes in a flock that conceive", True),
    ("pods with borer damage", False),
    ("plants in a seed crop that are off-types", False),
    ("eggs that crack in transit", False),
]


@question(level=1)
def skewed_summaries(draw: Draw) -> Question:
    what, is_high = draw.choice(SETTINGS)
    few, many = draw.integer(2, 10), draw.integer(16, 50)
    a, b = (many, few) if is_high else (few, many)
    theta = MODEL.posterior(a=a, b=b)
    mean, median, mode = theta.mean(), theta.median(), theta.mode()
    summaries = {"The mean": mean.value, "The median": median.value, "The mode": mode.value}
    rising = sorted(summaries, key=lambda name: summaries[name])
    rank, place = draw.choice(
        [(0, "is the smallest"), (1, "lies between the others"), (2, "is the largest")]
    )
    side = "left" if is_high else "right"
    return Question(
        stem=r"The proportion $\theta$ of << what >> has the posterior $<< theta.prior >>$.",
        values=locals(),
        hint="Use the beta's standard formulas. To place the median, ask which tail is longer.",
        figure=prior_and_posterior(theta, "The longer tail is on the << side >>."),
        parts=[
            Number(
                "Find the posterior mode.",
                mode,
                by_hand="(a - 1)/(a + b - 2)",
                working="""
                    Both parameters exceed 1, so the peak is at
                    $(a - 1)/(a + b - 2) = << a - 1 >>/<< a + b - 2 >> << answer >>$. With a
                    parameter below 1 the formula would fail, as the density would be unbounded at
                    an end.""",
                slips=[
                    Slip(mean, "That is the mean."),
                    Slip("(a - 1)/(a + b - 1)", "That takes 1 from the sum, where 2 is needed."),
                    Slip("(a - 1)/(a + b)", "That takes nothing from the sum."),
                    Slip("(b - 1)/(a + b - 2)", "That swaps the two parameters."),
                ],
            ),
            Number(
                "Find the posterior standard deviation.",
                theta.sd(),
                decimals=4,
                by_hand="sqrt(a*b/((a + b)^2*(a + b + 1)))",
                working=r"""
                    The mean is $m = << a >>/<< a + b >>$, and the variance is
                    $m(1 - m)/(a + b + 1)$. So the sd is
                    $\sqrt{<< mean >> \times << 1 - mean >>/<< a + b + 1 >>} << answer >>$.""",
                slips=[
                    Slip("mean*(1 - mean)/(a + b + 1)", "That is the variance."),
                    Slip(
                        "sqrt(mean*(1 - mean)/(a + b))", "That divides by $a + b$, without the 1."
                    ),
                    Slip("sqrt(mean*(1 - mean))", r"That is the sd of one trial, not of $\theta$."),
                    Slip("sqrt(a*b/((a + b)*(a + b + 1)))", "That does not square $a + b$."),
                ],
            ),
            Choice(
                "Of the posterior mean, median and mode, which << place >>?",
                rising[rank],
                working="""
                    The longer tail is on the << side >>, and it pulls the mean furthest that way.
                    A beta with both parameters above 1 has its median between its mode and its
                    mean. Here the mode is $<< mode | 3 >>$, the median $<< median | 3 >>$ and the
                    mean $<< mean | 3 >>$.""",
                slips=[
                    *(
                        Slip(name, "Going << side >> from the mode, the median precedes the mean.")
                        for name in rising
                        if name != rising[rank]
                    ),
                    Slip("None: they are equal", "That needs a symmetric beta, with $a = b$."),
                ],
            ),
        ],
    )
