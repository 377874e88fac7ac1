"""Robbins' estimate from a table of count frequencies."""

from math import comb

from bayesdrill.questions import Draw, Number, Question, Slip, question, table
from bayesdrill.solver.results import robbins

# A unit, what is counted, and over what period.
SETTINGS = [
    ("field", "armyworm colonies found", "season"),
    ("farm", "crop insurance claims made", "decade"),
    ("herd", "cases of mastitis recorded", "month"),
    ("tractor", "breakdowns reported", "year"),
]


@question(level=1)
def robbins_table(draw: Draw) -> Question:
    unit, counted, period = draw.choice(SETTINGS)
    size, shape, q = draw.integer(300, 900), draw.integer(1, 3), draw.decimal(0.3, 0.45, 0.01)
    # Negative binomial frequencies, roughened as a real table would be.
    chances = [comb(x + shape - 1, x) * (1 - q) ** shape * q**x for x in range(6)]
    seen = [round(size * chance * draw.decimal(0.9, 1.1, 0.01)) for chance in chances]
    beyond, x = round(size * (1 - sum(chances))), draw.integer(1, 3)
    here, above = seen[x : x + 2]
    none, one, total = seen[0], seen[1], sum(seen) + beyond
    draw.require(above >= 8 and seen[-1] > 0)
    data = table(["Count", *range(6), "6 or more"], [f"{unit.title()}s", *seen, beyond])
    return Question(
        stem=r"""
            The table shows the << counted >> in one << period >> for each of << total >>
            << unit >>s. Each count is Poisson, with its << unit >>'s own mean $\theta$. The means
            are independent draws from a prior whose form is unknown.

            << data >>

            Use Robbins' formula, with these frequencies unsmoothed.""",
        values=locals(),
        hint="Write the posterior mean in terms of the marginal probabilities of two counts.",
        working=r"""
            Let $f(x)$ be the marginal probability of the count $x$. Multiplying the Poisson
            probability of $x$ by $\theta$ gives $x + 1$ times that of $x + 1$. So, whatever the
            prior,

            $$E(\theta \mid x) = (x + 1) \frac{f(x + 1)}{f(x)},$$

            and the ratio of the observed frequencies estimates the ratio here.""",
        parts=[
            Number(
                r"Estimate the posterior mean of $\theta$ for a << unit >> whose count is << x >>.",
                robbins(seen, x),
                decimals=2,
                by_hand="(x + 1)*above/here",
                working=r"It is $<< x + 1 >> \times << above >>/<< here >> << answer >>$.",
                slips=[
                    Slip("above/here", "That drops the factor $x + 1$."),
                    Slip("(x + 1)*here/above", "That inverts the ratio."),
                    Slip(x, "That is the count itself, which ignores the other << unit >>s."),
                    Slip("x*above/here", "That multiplies by $x$, not $x + 1$."),
                ],
            ),
            Number(
                r"""
                If the means stay the same, estimate the expected count in the next << period >> for
                a << unit >> whose count was 0.""",
                robbins(seen, 0),
                by_hand="one/none",
                working=r"""
                    The next count has mean $\theta$, so we need $E(\theta \mid 0)$, which is
                    estimated by $1 \times << one >>/<< none >> << answer >>$. A count of 0 is
                    partly luck, so the estimate is above 0.""",
                slips=[
                    Slip("none/one", "That inverts the ratio."),
                    Slip("one/total", "That divides by all the << unit >>s, not those with 0."),
                    Slip(
                        "1 - none/total", "That is the share of << unit >>s with a count above 0."
                    ),
                    Slip(0, "That is the maximum likelihood estimate, which ignores the others."),
                ],
            ),
        ],
    )
