"""Normalising a posterior under a truncated polynomial prior."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, prior_and_posterior, question

MODEL = Model("theta ~ Density(1 + c*theta, low, 1); x ~ Binomial(n, theta)")
SETTINGS = [
    ("a cutting takes root", "cuttings", "take root"),
    ("a seed from an old lot germinates", "seeds", "germinate"),
    ("a sprayed larva dies", "larvae", "die"),
    ("a bent coin shows heads", "tosses", "show heads"),
]


def area(power: int, c: int, low: Fraction) -> Fraction:
    """The integral of theta^power (1 - theta) (1 + c theta), from low to 1."""
    terms = enumerate((1, c - 1, -c), power + 1)
    return sum((factor * (1 - low**k) / k for k, factor in terms), Fraction(0))


@question(level=3)
def truncated_polynomial(draw: Draw) -> Question:
    event, trials, succeed = draw.choice(SETTINGS)
    c, x, low = draw.integer(3, 9), draw.integer(2, 5), draw.decimal(0.3, 0.65, 0.05)
    n, mark = x + 1, low + draw.decimal(0.1, 0.3, 0.05)
    theta = MODEL.posterior(c=c, low=low, n=n, x=x)
    prior_area = 1 - low + c * (1 - low**2) / 2
    whole, moment, tail = area(x, c, low), area(x + 1, c, low), area(x, c, mark)
    uncut, uncut_moment = (area(power, c, Fraction(0)) for power in (x, x + 1))
    flat, flat_moment, flat_tail = area(x, 0, low), area(x + 1, 0, low), area(x, 0, mark)
    return Question(
        stem=r"""
            The probability $\theta$ that << event >> has a prior density proportional to
            $1 + << c >>\theta$ for $<< low >> < \theta < 1$, and zero elsewhere. Of << n >>
            << trials >>, which are independent given $\theta$, exactly << x >> << succeed >>.""",
        values=locals(),
        hint="""
            No standard family fits. Multiply out prior times likelihood, and integrate it term by
            term over the range that the prior allows.""",
        working=r"""
            Apart from constants, prior times likelihood is

            $$g(\theta) = (1 + << c >>\theta) \, \theta^{<< x >>} (1 - \theta)
            = \theta^{<< x >>} + << c - 1 >>\theta^{<< x + 1 >>} - << c >>\theta^{<< x + 2 >>}.$$

            Term by term, its integral from $<< low >>$ to 1 is $G \approx << whole | 6 >>$. The
            posterior density is $g(\theta)/G$ on that range.""",
        figure=prior_and_posterior(
            theta, "The data cannot revive values that the prior rules out."
        ),
        parts=[
            Number(
                """
                Find the denominator in Bayes' theorem: the marginal probability that exactly
                << x >> of << n >> << succeed >>.""",
                theta.evidence(),
                decimals=4,
                by_hand="n*whole/prior_area",
                working=r"""
                    Now the constants matter. The binomial coefficient is << n >>, and
                    $1 + << c >>\theta$ integrates to $<< prior_area >>$ over its range. So the
                    probability is $<< n >> G/<< prior_area >> << answer >>$.""",
                slips=[
                    Slip("n*whole", "That does not scale the prior to integrate to 1."),
                    Slip("whole/prior_area", "That leaves out the binomial coefficient."),
                    Slip("n*uncut/(1 + c/2)", "That ignores the truncation."),
                    Slip("n*whole/(1 + c/2)", "That scales the prior over all of $(0, 1)$."),
                ],
            ),
            Number(
                r"Find the posterior mean of $\theta$.",
                theta.mean(),
                by_hand="moment/whole",
                working=r"""
                    Raise each power by one: $\theta g(\theta)$ integrates to $<< moment | 6 >>$
                    over the same range. The mean is $<< moment | 6 >>/G << answer >>$.""",
                slips=[
                    Slip("uncut_moment/uncut", "That ignores the truncation."),
                    Slip("flat_moment/flat", "That treats the prior as flat over its range."),
                    Slip("moment/uncut", "That normalises over $(0, 1)$, not the prior's range."),
                    Slip("moment", "That does not divide by the normalising constant."),
                ],
            ),
            Number(
                r"Find the posterior probability that $\theta > << mark >>$.",
                theta.probability("theta > mark", mark=mark),
                by_hand="tail/whole",
                working=r"""
                    From $<< mark >>$ to 1, $g$ integrates to $<< tail | 6 >>$. The probability is
                    $<< tail | 6 >>/G << answer >>$.""",
                slips=[
                    Slip("tail/uncut", "That ignores the truncation."),
                    Slip("flat_tail/flat", "That treats the prior as flat over its range."),
                    Slip("1 - tail/whole", "That is the other tail."),
                    Slip("tail", "That does not divide by the normalising constant."),
                ],
            ),
        ],
    )
