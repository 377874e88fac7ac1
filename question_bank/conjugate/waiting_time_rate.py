"""Updating a gamma prior on the rate of exponential or gamma times."""

from bayesdrill.questions import (
    Distribution,
    Draw,
    Model,
    Number,
    Question,
    Slip,
    prior_and_posterior,
    question,
)

EXPONENTIAL = Model("lambda ~ Gamma(a, rate=b); t ~ Exponential(rate=lambda)")
GAMMA = Model("lambda ~ Gamma(a, rate=b); t ~ Gamma(k, rate=lambda)")
TIMES = [
    "times between breakdowns of an irrigation pump, in months,",
    "lifetimes of adult fruit flies in a cage, in weeks,",
    "lengths of dry spells in the monsoon, in days,",
    "times that lorries wait at a sugar mill, in hours,",
]


@question(level=1)
def waiting_time_rate(draw: Draw) -> Question:
    times, k = draw.choice(TIMES), draw.choice([1, 1, 2, 3])
    a, n = draw.integer(2, 6), draw.integer(4, 7)
    b = max(2, round(a * draw.integer(3, 7) / k))
    t = [draw.integer(k, 9) for _ in range(n)]
    total = sum(t)
    if k == 1:
        rate = EXPONENTIAL.posterior(a=a, b=b, t=t)
        gain, miscount = 1, "That counts one time, where there are << n >>."
    else:
        rate = GAMMA.posterior(a=a, b=b, k=k, t=t)
        gain, miscount = n, "That adds 1 to the shape for each time, where each adds << k >>."
    law, power = rate.sampling("t"), "" if k == 1 else f"^{k}"
    return Question(
        stem=r"""
            Given $\lambda$, the << times >> are independent $<< law >>$. The prior is
            $\lambda \sim << rate.prior >>$. The << n >> times on record are << t >>.""",
        values=locals(),
        hint=r"Multiply the densities of the times, and keep every factor that holds $\lambda$.",
        working=r"""
            Each time $t$ gives the likelihood a factor $\lambda<< power >> e^{-\lambda t}$, and the
            times total << total >>. << rate.steps >>""",
        figure=prior_and_posterior(rate, "The rate, before and after the times are seen."),
        parts=[
            Distribution(
                r"Find the posterior distribution of $\lambda$.",
                rate.distribution,
                names="A B",
                working=r"""
                    The shape gains << k >> for each time: $<< a >> + << n*k >> = << A >>$. The rate
                    gains the total time: $<< b >> + << total >> = << B >>$.""",
                slips=[
                    Slip("Gamma(a + total, rate=b + n)", "That is the update for Poisson counts."),
                    Slip("Gamma(a + gain, rate=b + total)", miscount),
                    Slip("Gamma(a + n*k, rate=b + total/n)", "That adds the mean, not the total."),
                    Slip(
                        "Gamma(a + n*k - 1, rate=b + total)",
                        "That gives the kernel's exponent. The shape is one more.",
                    ),
                ],
            ),
            Number(
                r"Find the posterior mean of $\lambda$.",
                rate.mean(),
                by_hand="A/B",
                working="A gamma mean is shape over rate: $<< A >>/<< B >> << answer >>$.",
                slips=[
                    Slip("n*k/total", "That is the maximum likelihood estimate."),
                    Slip("(A - 1)/B", "That is the posterior mode."),
                    Slip("A/(1/b + total)", "That reads the prior's rate as a scale."),
                    Slip("B/A", "That is rate over shape, the reciprocal of the mean."),
                ],
            ),
        ],
    )
