"""A p-value beside the posterior probability of a point null, in a large sample."""

from fractions import Fraction
from math import erfc, exp, sqrt

from bayesdrill.questions import (
    Draw,
    Model,
    Multi,
    Number,
    Question,
    Slip,
    phi,
    phi_table,
    question,
)
from bayesdrill.solver.results import posterior_probability

SCORE = Model("z ~ Normal(0, sd=1)")
# The mean's distance from the null value, in standard errors.
ALTERNATIVE = Model("shift ~ Normal(0, var=r); z ~ Normal(shift, sd=1)")
# The measurement, the units sampled, the null mean, and the least sd.
SETTINGS = [
    ("weight of a bag of seed, in grams,", "bags", 1000, 8),
    ("volume of a pouch of milk, in millilitres,", "pouches", 500, 4),
    ("weight of an egg at a packing station, in grams,", "eggs", 58, 3),
]
# The scores at which doubling the table's rounded tail gives the key to its last place.
SCORES = [
    z
    for z in (Fraction(k, 100) for k in range(197, 261))
    if abs(2 * (1 - phi(z)) - erfc(z / sqrt(2))) < 0.00005
]
TRUE = {
    r"With $z$ and the prior held fixed, $P(H_0 \mid \text{data})$ tends to 1 as $n$ grows.": r"""
        $B_{01}$ grows like $\sqrt{n}$, while the p-value stays put. This is Lindley's paradox.""",
    """With the data held fixed, $B_{01}$ grows without limit as the sd of the prior under $H_1$
    grows.""": """
        A more widely spread $H_1$ gives ever less density to the mean that was seen.""",
    "The p-value is computed on the assumption that $H_0$ is true.": """
        It is the probability under $H_0$ of a score at least as far from zero as this one.""",
    r"No prior for $\mu$ under $H_1$ could make $B_{01}$ smaller than $e^{-z^2/2}$.": r"""
        An average of the likelihood cannot exceed its maximum, which is at $\mu = \bar{x}$.""",
    r"""If $\mu$ is fixed and differs from $<< null >>$, then $B_{01}$ tends to 0 as data
    accumulate.""": r"""
        Then $z^2$ grows like $n$, and the exponential term overwhelms the factor $\sqrt{n}$.""",
}
FALSE = {
    "The p-value is the probability that a rejection of $H_0$ on these data is mistaken.": r"""
        That probability is $P(H_0 \mid \text{data})$, which needs a prior and an alternative.""",
    """Of two samples of different sizes, the one with the smaller p-value must have its mean
    further from $<< null >>$.""": """
        The p-value counts standard errors. In a huge sample, a tiny gap is many of them.""",
    "Halving the prior probability of $H_0$ would halve the Bayes factor $B_{01}$.": """
        The prior probabilities of the hypotheses do not enter the Bayes factor.""",
    "If $H_0$ is true, the p-value tends to 1 as data accumulate.": """
        Under $H_0$ it is uniform on $(0, 1)$ at every sample size.""",
    "If $H_0$ is true, $B_{01}$ tends to 1 as data accumulate.": r"""
        Then $z$ stays standard normal, and $B_{01}$ grows in probability like $\sqrt{n}$.""",
}


@question(level=3)
def lindley_paradox(draw: Draw) -> Question:
    measurement, units, null, least_sd = draw.choice(SETTINGS)
    sigma, tau = least_sd + draw.integer(0, 4), least_sd + draw.integer(-1, 4)
    n, z = draw.integer(1000, 9000, 500), draw.choice(SCORES)
    prior, r = draw.decimal(0.2, 0.7, 0.05), Fraction(n * tau**2, sigma**2)
    below, areas = phi(z), phi_table(draw, z)
    best = exp(-(z**2) / 2)
    draw.require(sqrt(r) * best > 1.5)
    factor = ALTERNATIVE.posterior(r=r, z=z).bayes_factor("shift = 0")
    odds = factor.as_fraction() * prior / (1 - prior)
    return Question(
        stem=r"""
            The << measurement >> is normal with mean $\mu$ and known standard deviation
            $\sigma = << sigma >>$. Under $H_0$, which has prior probability $<< prior >>$,
            $\mu = << null >>$. Under the only alternative, $H_1$, $\mu$ is normal with mean
            $<< null >>$ and standard deviation $<< tau >>$. A random sample of $n = << n >>$
            << units >> has a mean $\bar{x}$ that is $z = << z >>$ standard errors above
            $<< null >>$. The standard normal distribution function takes these values:

            << areas >>""",
        values=locals(),
        hint="""
            The p-value is a tail area under one hypothesis. The Bayes factor compares the
            densities of the sample mean under both.""",
        parts=[
            Number(
                "Find the two-sided p-value for $H_0$.",
                SCORE.posterior().probability("abs(z) > seen", seen=z),
                decimals=4,
                by_hand="2*(1 - below)",
                working=r"""
                    Double the upper tail, $1 - << below >>$, to get $p << answer >>$. A test at
                    the 5% level rejects $H_0$.""",
                slips=[
                    Slip("1 - below", "That is one tail only."),
                    Slip("2*below - 1", "That is the area between the two tails."),
                    Slip(below, "That is the area below $z$."),
                    Slip("2*best/sqrt(2*pi)", "That doubles the density, not the tail's area."),
                ],
            ),
            Number(
                "Find the Bayes factor $B_{01}$ in favour of $H_0$.",
                factor,
                decimals=2,
                marks=2,
                by_hand="sqrt(1 + r)*exp(-z^2*r/(2*(1 + r)))",
                working=r"""
                    Under $H_0$, $\bar{x}$ has variance $\sigma^2/n$. Under $H_1$ the prior variance
                    is added, which multiplies this by $1 + r$, where
                    $r = << n >> \times << tau >>^2/<< sigma >>^2 <<= r >>$. The two normal
                    densities have the same centre, and their ratio is

                    $$B_{01} = \sqrt{1 + r} \, \exp\left(-\frac{z^2}{2} \, \frac{r}{1 + r}\right)
                    << answer >>.$$""",
                slips=[
                    Slip("1/factor", "That is $B_{10}$."),
                    Slip(best, "That maximises the likelihood under $H_1$ instead of averaging."),
                    Slip("sqrt(1 + r)*exp(-z^2*r/(1 + r))", "That does not halve $z^2$."),
                    Slip("factor*sqrt(1 + r)", "That uses the ratio of the variances, not sds."),
                ],
            ),
            Number(
                "Find the posterior probability of $H_0$.",
                posterior_probability(factor, prior=prior),
                by_hand="factor*prior/(factor*prior + 1 - prior)",
                working=r"""
                    The posterior odds are
                    $<< factor >> \times << prior >>/<< 1 - prior >> <<= odds >>$, so
                    $P(H_0 \mid \text{data}) << answer >>$. Data that reject $H_0$ at the 5% level
                    have made it more probable: they are unusual under $H_0$, but more so under
                    $H_1$.""",
                slips=[
                    Slip("1/(1 + odds)", "That is the posterior probability of $H_1$."),
                    Slip("prior/(prior + factor*(1 - prior))", "That takes $B_{01}$ for $B_{10}$."),
                    Slip("factor/(1 + factor)", "That takes the prior odds to be even."),
                    Slip("factor*prior/(1 + factor*prior)", "That uses the prior as the odds."),
                ],
            ),
            Multi("Which of these statements about this model are true?", true=TRUE, false=FALSE),
        ],
    )
