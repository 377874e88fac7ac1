"""Effective sample size from positive and from negative autocorrelations."""

from bayesdrill.questions import Draw, Number, Question, Slip, question, table
from bayesdrill.solver.results import effective_sample_size

SETTINGS = [
    ("a variety's yield advantage", "the standard deviation between plots"),
    ("the response to nitrogen", "the yield without fertiliser"),
    ("a bull's breeding value", "the mean milk yield of a herd"),
]


@question(level=1)
def effective_size(draw: Draw) -> Question:
    one, other = draw.choice(SETTINGS)
    draws, lags = draw.integer(2000, 12000, 500), range(1, draw.integer(4, 5) + 1)
    decay, swing = draw.decimal(0.35, 0.66, 0.01), -draw.decimal(0.2, 0.45, 0.01)
    slow, alternating = ([round(rho**lag, 2) for lag in lags] for rho in (decay, swing))
    total, first = sum(slow), slow[0]
    net, unsigned, opening = sum(alternating), sum(map(abs, alternating)), alternating[0]
    shown = table(["Lag", *lags], [r"$\alpha$", *slow], [r"$\beta$", *alternating])
    return Question(
        stem=r"""
            After warm-up, a Markov chain gives << draws >> draws of $\alpha$, << one >>, and of
            $\beta$, << other >>. The draws have these autocorrelations.

            << shown >>

            Use every lag shown, and take the autocorrelations to be zero at all later lags.""",
        values=locals(),
        hint="Compare the variance of the chain's mean with that of independent draws.",
        working=r"""
            Each draw is correlated with its neighbours on both sides, hence the 2 in

            $$\mathrm{ESS} = \frac{N}{1 + 2 \sum_{k \ge 1} \rho_k}.$$""",
        parts=[
            Number(
                r"Find the effective sample size for estimating the posterior mean of $\alpha$.",
                effective_sample_size(draws, autocorrelations=slow),
                decimals=0,
                by_hand="draws/(1 + 2*total)",
                working=r"""
                    The autocorrelations sum to $<< total >>$, so
                    $\mathrm{ESS} = << draws >>/<< 1 + 2*total >> << answer >>$.""",
                slips=[
                    Slip("draws/(1 + total)", "That drops the factor 2."),
                    Slip("draws/(1 + 2*first)", "That uses the first lag only."),
                    Slip("draws/(2*total)", "That drops the 1, each draw's own variance."),
                    Slip("draws/(3 + 2*total)", "That counts lag 0 inside the sum as well."),
                ],
            ),
            Number(
                r"Find the effective sample size for estimating the posterior mean of $\beta$.",
                effective_sample_size(draws, autocorrelations=alternating),
                decimals=0,
                by_hand="draws/(1 + 2*net)",
                working=r"""
                    With their signs, they sum to $<< net >>$, so
                    $\mathrm{ESS} = << draws >>/<< 1 + 2*net >> << answer >>$. This exceeds the
                    number of draws: a high draw tends to be followed by a low one, so their errors
                    partly cancel.""",
                slips=[
                    Slip("draws/(1 + 2*unsigned)", "That ignores the signs."),
                    Slip(draws, "The effective size is not capped at the number of draws."),
                    Slip("draws/(1 + net)", "That drops the factor 2."),
                    Slip("draws/(1 + 2*opening)", "That uses the first lag only."),
                ],
            ),
        ],
    )
