"""The same data under a weak prior and a strong one."""

from bayesdrill.questions import Choice, Draw, Model, Number, Question, Slip, Verified, question

MODEL = Model("theta ~ Beta(m*size, (1 - m)*size); x ~ Binomial(n, theta)")
SETTINGS = [
    ("plants in a field", "have leaf rust", "the field is sprayed"),
    ("tubers in a store", "have soft rot", "the store is cleared"),
    ("cows in a district", "carry ticks", "a dipping campaign is begun"),
]
VERDICTS = {
    (True, True): "Under both priors",
    (True, False): "Under prior A only",
    (False, True): "Under prior B only",
    (False, False): "Under neither prior",
}


def mean_part(label: str, size: str, mean: Verified) -> Number:
    """`size` is the name of that prior's effective sample size."""
    return Number(
        rf"Find the posterior mean of $\theta$ under prior {label}.",
        mean,
        by_hand=f"(m*{size} + x)/({size} + n)",
        working=rf"""
            The prior has $a = << m >> \times << {size} >> = << m*{size} >>$, so the mean is
            $(<< m*{size} >> + << x >>)/(<< {size} >> + << n >>) << answer >>$. The data get the
            weight $<< n >>/<< {size} + n >>$.""",
        slips=[
            Slip(f"(m*n + {size}*x/n)/({size} + n)", "That swaps the weights of prior and data."),
            Slip("(m + x/n)/2", "That weights prior and data equally, whatever their sizes."),
            Slip("x/n", "That ignores the prior."),
            Slip(f"(m*{size} + x)/({size} + n + x)", "That adds $n$ to $b$, not $n - x$."),
        ],
    )


@question(level=1)
def prior_strength(draw: Draw) -> Question:
    units, have, action = draw.choice(SETTINGS)
    m, n = draw.decimal(0.2, 0.35, 0.05), draw.integer(25, 50, 5)
    weak, strong = draw.choice([4, 5, 8, 10]), draw.integer(80, 200, 20)
    x = round(n * (m + draw.sign() * draw.decimal(0.1, 0.18, 0.02)))
    means = [(m * size + x) / (size + n) for size in (weak, strong)]
    middle, gap = (means[0] + means[1]) / 2, abs(means[0] - means[1])
    limit = round(middle + draw.choice([-1, 0, 0, 1]) * gap, 2)
    draw.require(x > 0 and limit > 0.02 and all(abs(mean - limit) > 0.01 for mean in means))
    under_a, under_b = (MODEL.posterior(m=m, size=s, n=n, x=x).mean() for s in (weak, strong))
    verdict = VERDICTS[under_a.value > limit, under_b.value > limit]
    return Question(
        stem=r"""
            A proportion $\theta$ of the many << units >> << have >>. Two
            $\operatorname{Beta}(a, b)$ priors both have mean $<< m >>$. Their effective sample
            sizes, $a + b$, are << weak >> for prior A and << strong >> for prior B. In a random
            sample of << n >>, the number that << have >> is << x >>.""",
        values=locals(),
        hint="A prior's effective sample size is its weight against the real sample's size.",
        parts=[
            mean_part("A", "weak", under_a),
            mean_part("B", "strong", under_b),
            Choice(
                r"""
                If the posterior mean of $\theta$ exceeds $<< limit >>$, << action >>. Under which
                priors does that happen?""",
                verdict,
                working="""
                    Compare $<< under_a | 3 >>$ under A, and $<< under_b | 3 >>$ under B, with
                    $<< limit >>$. The stronger prior holds the mean nearer to $<< m >>$. Where
                    reasonable priors lead to different actions, the data have not settled the
                    matter.""",
                slips=[
                    Slip(
                        text,
                        """
                        The means are $<< under_a | 3 >>$ under A and $<< under_b | 3 >>$ under B.
                        Compare each with $<< limit >>$.""",
                    )
                    for text in VERDICTS.values()
                    if text != verdict
                ],
            ),
        ],
    )
