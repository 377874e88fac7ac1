"""When to reject a hypothesis if the two errors cost differently."""

from bayesdrill.questions import Draw, Number, Question, Slip, question
from bayesdrill.solver.results import break_even_bayes_factor, break_even_probability

# The hypothesis, its alternative, the two errors, and the unit of money.
SETTINGS = [
    ("a seed lot is sound", "it is not", "Discarding a sound lot", "sowing a bad one", "thousand"),
    ("a cow is healthy", "she is infected", "Culling a healthy cow", "keeping an infected one",
     "thousand"),
    ("a cargo of groundnuts is safe", "it is tainted", "Turning away a safe cargo",
     "admitting a tainted one", "lakh"),
    ("a new variety is no better than the old", "it is better", "Releasing one that is no better",
     "shelving a better one", "lakh"),
]  # fmt: skip


@question(level=1)
def error_cost_threshold(draw: Draw) -> Question:
    null, other, first_error, second_error, unit = draw.choice(SETTINGS)
    first, second = draw.sample(range(10, 100, 5), 2)
    p = draw.decimal(0.55, 0.9, 0.05)
    losses = [[0, first], [second, 0]]
    threshold = break_even_probability(losses)
    return Question(
        stem="""
            The hypothesis $H_0$ is that << null >>, and $H_1$ is that << other >>.
            << first_error >>, by wrongly rejecting $H_0$, costs << first >> << unit >> rupees. The
            other error, << second_error >>, costs << second >> << unit >> rupees. A right decision
            costs nothing. The decision with the smaller posterior expected loss is taken.""",
        values=locals(),
        hint="Write down each decision's posterior expected loss, and find where they are equal.",
        parts=[
            Number(
                r"$H_0$ is rejected when $P(H_1 \mid \text{data})$ exceeds $k$. Find $k$.",
                threshold,
                by_hand="first/(first + second)",
                working=r"""
                    Write $q$ for $P(H_1 \mid \text{data})$. Rejecting is wrong only under $H_0$, so
                    its expected loss is $<< first >>(1 - q)$. That of accepting is $<< second >>q$.
                    Rejecting is cheaper when $q$ exceeds
                    $k = << first >>/(<< first >> + << second >>) << answer >>$.""",
                slips=[
                    Slip("second/(first + second)", "That swaps the two costs."),
                    Slip(0.5, "That is right only when the two errors cost the same."),
                    Slip("first/second", "That is the threshold for the odds on $H_1$."),
                    Slip(0.95, "That borrows a 5% level, which takes no account of the costs."),
                ],
            ),
            Number(
                r"""
                The prior probability of $H_0$ is << p >>. Find the value that the Bayes factor
                $B_{10} = p(\text{data} \mid H_1)/p(\text{data} \mid H_0)$ must exceed for $H_0$ to
                be rejected.""",
                break_even_bayes_factor(losses, [p, 1 - p]),
                decimals=2,
                by_hand="threshold/(1 - threshold)*p/(1 - p)",
                working=r"""
                    The posterior odds on $H_1$ must exceed $k/(1 - k) = << first >>/<< second >>$.
                    They are $B_{10}$ times the prior odds of $<< 1 - p >>/<< p >>$, so $B_{10}$
                    must exceed

                    $$\frac{<< first >>}{<< second >>} \times \frac{<< p >>}{<< 1 - p >>}
                    << answer >>.$$""",
                slips=[
                    Slip("second/first*p/(1 - p)", "That swaps the two costs."),
                    Slip("first/second*(1 - p)/p", "That inverts the prior odds."),
                    Slip("p/(1 - p)", "That ignores the costs."),
                    Slip("threshold*p/(1 - p)", "That uses $k$ as odds, but it is a probability."),
                ],
            ),
        ],
    )
