"""A best linear unbiased prediction from variance components."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question
from bayesdrill.solver.results import blup

MODEL = Model("g ~ Normal(0, var=vg); gap ~ Normal(g, var=vi/m + ve/(m*r))")
# An entry, its short name, where it is tried, on what, what is measured, and a typical level.
SETTINGS = [
    ("maize hybrid", "hybrid", "site", "plot", "yield, in quintals per hectare", 60),
    ("sugarcane clone", "clone", "station", "plot", "cane yield, in tonnes per hectare", 85),
    ("teak family", "family", "plantation", "tree", "girth, in centimetres", 48),
]


@question(level=2)
def blup_components(draw: Draw) -> Question:
    entry, short, site, unit, measure, level = draw.choice(SETTINGS)
    vg, vi, ve = draw.integer(4, 14), draw.integer(3, 12), draw.integer(12, 36, 2)
    m, r, mu = draw.integer(2, 6), draw.integer(2, 4), level + draw.integer(-6, 6)
    gap = draw.sign() * draw.decimal(2.5, 7, 0.1)
    ybar, v = mu + gap, Fraction(vi, m) + Fraction(ve, m * r)
    # A gap of 1 makes the posterior mean its own slope. The variance is the same for any gap.
    g = MODEL.posterior(vg=vg, vi=vi, ve=ve, m=m, r=r, gap=1)
    slope = g.mean()
    effect = blup([gap], sampling_var=v, between_var=vg, centre=0).estimates[0]
    single, no_interaction = Fraction(vg, vg + vi + ve), vg / (vg + Fraction(ve, m * r))
    lumped = vg / (vg + Fraction(vi + ve, m * r))
    mistakes = [
        (1 - vg / (vg + v), "That uses $1 - h^2$, the weight on the prior mean, for $h^2$."),
        (single, "That uses the variance of a single << unit >>, not of the average."),
        (no_interaction, "That leaves out the interaction, which is also noise here."),
        (lumped, "That divides the interaction by the number of << unit >>s, not of << site >>s."),
    ]
    return Question(
        stem=r"""
            A << entry >> is grown at << m >> << site >>s, with << r >> << unit >>s at each. Its
            << measure >>, for << unit >> $k$ at << site >> $j$ is

            $$y_{jk} = \mu_j + g + u_j + e_{jk}.$$

            The << site >> means $\mu_j$ are known, and average $<< mu >>$. The genetic effect $g$,
            the interactions $u_j$ and the errors $e_{jk}$ are independent and normal, with mean 0
            and variances $\sigma_g^2 = << vg >>$, $\sigma_u^2 = << vi >>$ and
            $\sigma_e^2 = << ve >>$. The << short >> averages $\bar y = << ybar >>$ over all its
            << unit >>s.""",
        values=locals(),
        hint=r"""
            Under normality the BLUP is the posterior mean. Find the variance of $\bar y$ given
            $g$, counting how many of each random term it averages.""",
        parts=[
            Number(
                r"""
                The best linear unbiased prediction (BLUP) of $g$ is
                $h^2 (\bar y - << mu >>)$. Find $h^2$.""",
                slope,
                by_hand="vg/(vg + vi/m + ve/(m*r))",
                working=r"""
                    The average holds << m >> interactions and << m*r >> errors, so given $g$ its
                    variance is $V = << vi >>/<< m >> + << ve >>/<< m*r >> <<= v >>$. The
                    distribution of $g$ acts as a prior with mean 0, and the posterior mean gives
                    the data the weight

                    $$h^2 = \frac{\sigma_g^2}{\sigma_g^2 + V} = \frac{<< vg >>}{<< vg + v >>}
                    << answer >>.$$

                    Breeders call this the heritability of an entry's mean.""",
                slips=[Slip(weight, why) for weight, why in mistakes],
            ),
            Number(
                "Find the BLUP of $g$.",
                effect,
                decimals=2,
                by_hand="slope*gap",
                working=r"""
                    It is the posterior mean, $<< slope >> \times (<< ybar >> - << mu >>)
                    << answer >>$. Treating $g$ as fixed would credit the << short >> with the whole
                    difference.""",
                slips=[
                    Slip(gap, "That treats $g$ as a fixed effect, with no shrinkage."),
                    *(Slip(weight * gap, why) for weight, why in mistakes),
                ],
            ),
            Number(
                "Find its prediction error variance, which is the posterior variance of $g$.",
                g.var(),
                decimals=2,
                by_hand="(1 - slope)*vg",
                working=r"""
                    The data explain a share $h^2$ of the genetic variance, which leaves
                    $(1 - h^2) \sigma_g^2 = << 1 - slope >> \times << vg >> << answer >>$.""",
                slips=[
                    Slip("slope*vg", "That is the variance of the BLUP, not of its error."),
                    Slip(v, "That is the error variance of the unshrunk difference."),
                    Slip("(1 - slope)*v", r"The factor $1 - h^2$ goes with $\sigma_g^2$, not $V$."),
                    Slip("sqrt((1 - slope)*vg)", "That is the sd, not the variance."),
                ],
            ),
        ],
    )
