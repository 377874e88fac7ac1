"""Fitting a gamma or beta prior to the counts from many groups."""

from fractions import Fraction
from statistics import mean, variance

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question
from bayesdrill.solver.results import beta_prior_by_moments, gamma_prior_by_moments

GAMMA = Model("theta ~ Gamma(a, rate=b); x ~ Poisson(theta)")
BETA = Model("theta ~ Beta(a, b); x ~ Binomial(n, theta)")
GAMMA_PRIOR, BETA_PRIOR = Model("theta ~ Gamma(a, rate=b)"), Model("theta ~ Beta(a, b)")
# Marginal likelihoods. Under a flat prior, the posterior mode is where they peak.
TOTAL = Model("b ~ Density(1, 0, 100); total ~ NegativeBinomial(k*shape, b/(b + 1))")
CLEAN = Model("b ~ Density(1, 0, 1000); clean ~ Binomial(groups, b/(b + n))")
POISSON_SETTINGS = [
    ("stem borers caught in one trap", "field"),
    ("weed seedlings in one quadrat", "paddock"),
    ("weevils in one sample of grain", "store"),
]
BINOMIAL_SETTINGS = [
    ("seeds", "infected", "lot"),
    ("mangoes", "bruised", "consignment"),
    ("plants", "wilted", "field"),
]
HINT = """
    Average over the prior to get the distribution of one count. Match its mean and variance to the
    data, or maximise the likelihood that it gives."""
MOMENTS = """
    Fit the prior by matching the mean and the sample variance (with divisor << k - 1 >>) of the
    counts."""
SHRUNK = r"""
    Under that prior, find the posterior mean of $\theta$ for a << group >> with count << x >>."""


@question(level=3)
def count_prior_fit(draw: Draw) -> Question:
    counts = [Fraction(draw.integer(0, draw.choice([5, 13]))) for _ in range(draw.integer(6, 9))]
    draw.require(mean(counts) > 2 and 1.6 < variance(counts) / mean(counts) < 4.5)
    return draw.choice([gamma_fit, beta_fit])(draw, counts)


def gamma_fit(draw: Draw, counts: list[Fraction]) -> Question:
    counted, group = draw.choice(POISSON_SETTINGS)
    k, total, m, v, x = len(counts), sum(counts), mean(counts), variance(counts), max(counts)
    squares, shape = sum(y**2 for y in counts), draw.integer(2, 5)
    # Finding the shape from the rounded rate must still earn the mark.
    exact, rough = 100 * m**2 / (v - m), m * round(100 * m / (v - m))
    draw.require(abs(round(rough) - round(exact)) <= (0 if exact.denominator == 1 else 1))
    a, b = gamma_prior_by_moments(counts)
    biased = m / (v * (k - 1) / k - m)
    return Question(
        stem=r"""
            The numbers of << counted >> from each of << k >> << group >>s are $<< counts >>$. Their
            sum is << total >>, and their sum of squares is << squares >>. Each count is Poisson,
            with its << group >>'s own mean $\theta$. The << group >>s are independent, and their
            means come from one gamma prior.""",
        values=locals(),
        hint=HINT,
        working=r"The counts have mean $m <<= m >>$ and sample variance $s^2 <<= v >>$.",
        parts=[
            Distribution(
                MOMENTS,
                GAMMA_PRIOR.posterior(a=a, b=b).distribution,
                names="A B",
                by_hand="Gamma(m*(m/(v - m)), rate=m/(v - m))",
                decimals=2,
                working=r"""
                    With shape $a$ and rate $b$, a count has mean $a/b$ and variance $a/b + a/b^2$:
                    the Poisson noise plus the prior's variance. So $b = m/(s^2 - m) <<= b >>$ and
                    $a = m b <<= a >>$.""",
                slips=[
                    Slip("Gamma(m^2/v, rate=m/v)", "That does not subtract the Poisson variance."),
                    Slip("Gamma(a, rate=1/b)", "That gives the scale as the rate."),
                    Slip("Gamma(m^2/(v + m), rate=m/(v + m))", "That adds the Poisson variance."),
                    Slip("Gamma(m*biased, rate=biased)", "That divides the squares by << k >>."),
                ],
            ),
            Number(
                SHRUNK,
                GAMMA.posterior(a=a, b=b, x=x).mean(),
                decimals=2,
                by_hand="(A + x)/(B + 1)",
                working=r"""
                    One count adds << x >> to the shape and 1 to the rate, so the mean is
                    $<< a + x >>/<< b + 1 >> << answer >>$.""",
                slips=[
                    Slip(x, "That is the count itself, with no shrinkage."),
                    Slip("(m^2/v + x)/(m/v + 1)", "That prior still holds the Poisson variance."),
                    Slip("(a + x)/(b + k)", "That adds all << k >> << group >>s to the rate."),
                    Slip("(a + x)/b", "That updates the shape but not the rate."),
                ],
            ),
            Number(
                """
                Now suppose that the prior's shape is known to be << shape >>. Find the rate that
                maximises the marginal likelihood of the counts.""",
                TOTAL.posterior(k=k, shape=shape, total=total).mode(),
                by_hand="k*shape/total",
                working=r"""
                    With $\theta$ integrated out, a count $x$ is negative binomial, with probability
                    proportional to $b^{<< shape >>}/(b + 1)^{<< shape >> + x}$. The product is
                    $b^{<< k*shape >>}/(b + 1)^{<< k*shape + total >>}$. Its logarithm has slope
                    $<< k*shape >>/b - << k*shape + total >>/(b + 1)$, which is zero at
                    $b = << k*shape >>/<< total >> << answer >>$.""",
                slips=[
                    Slip("m/shape", "That is the scale, not the rate."),
                    Slip("shape/(shape + m)", "That is $b/(b + 1)$, not $b$."),
                    Slip("shape/total", "That counts the shape once, not once for each count."),
                    Slip("1/m", "That takes the shape to be 1."),
                ],
            ),
        ],
    )


def beta_fit(draw: Draw, counts: list[Fraction]) -> Question:
    items, state, group = draw.choice(BINOMIAL_SETTINGS)
    k, total, m, v, x = len(counts), sum(counts), mean(counts), variance(counts), max(counts)
    squares, n = sum(y**2 for y in counts), draw.choice([20, 25, 30, 40])
    groups, clean = draw.integer(40, 80, 5), draw.integer(6, 18)
    p, ratio = m / n, v / (m * (1 - m / n))
    a, b = beta_prior_by_moments(counts, trials=n)
    size, raw = (n - ratio) / (ratio - 1), n / ratio - 1
    return Question(
        stem=r"""
            A sample of $n = << n >>$ << items >> is taken from each of << k >> << group >>s in a
            region. The numbers << state >> are $<< counts >>$, with sum << total >> and sum of
            squares << squares >>. Each count is binomial, with its << group >>'s own probability
            $\theta$. The << group >>s are independent, and their probabilities come from one beta
            prior.""",
        values=locals(),
        hint=HINT,
        working=r"The counts have mean $m <<= m >>$ and sample variance $s^2 <<= v >>$.",
        parts=[
            Distribution(
                MOMENTS,
                BETA_PRIOR.posterior(a=a, b=b).distribution,
                names="A B",
                by_hand="Beta(p*((n - ratio)/(ratio - 1)), (1 - p)*((n - ratio)/(ratio - 1)))",
                decimals=1,
                working=r"""
                    Put $p = a/(a + b)$. A count has mean $np$, so $p <<= p >>$. Its variance is the
                    binomial $np(1 - p)$ times $R = (a + b + n)/(a + b + 1)$, so
                    $R = << v >>/<< m*(1 - p) >> <<= ratio >>$. Then
                    $a + b = (n - R)/(R - 1) <<= size >>$, which splits into $a <<= a >>$ and
                    $b <<= b >>$.""",
                slips=[
                    Slip("Beta(p*raw, (1 - p)*raw)", "That does not remove the binomial variance."),
                    Slip("Beta(b, a)", "That swaps the two parameters."),
                    Slip("Beta(p*(size + 1), (1 - p)*(size + 1))", "That splits $a + b + 1$."),
                    Slip("Beta(m, n - m)", "That matches the mean, but not the variance."),
                ],
            ),
            Number(
                SHRUNK,
                BETA.posterior(a=a, b=b, n=n, x=x).mean(),
                by_hand="(A + x)/(A + B + n)",
                working=r"""
                    Add the << group >>'s own sample to the prior:
                    $(<< a >> + << x >>)/(<< size >> + << n >>) << answer >>$.""",
                slips=[
                    Slip("x/n", "That is the sample proportion, with no shrinkage."),
                    Slip("(p*raw + x)/(raw + n)", "That prior still holds the binomial variance."),
                    Slip("(a + x)/(size + n + x)", "That adds $n$ to $b$, not $n - x$."),
                    Slip(p, "That is the prior mean, which pools the << group >>s completely."),
                ],
            ),
            Number(
                r"""
                Another region's prior is $\text{Beta}(1, b)$. Its records show only that, of
                << groups >> independent samples of << n >>, each from a different << group >>,
                << clean >> had none << state >>. Find the $b$ that maximises their marginal
                likelihood.""",
                CLEAN.posterior(groups=groups, clean=clean, n=n).mode(),
                decimals=2,
                by_hand="n*clean/(groups - clean)",
                working=r"""
                    A sample has none with marginal probability
                    $q = \int_0^1 (1 - \theta)^{<< n >>} \, b (1 - \theta)^{b - 1} \, d\theta
                    = b/(b + << n >>)$. The binomial likelihood peaks at
                    $q = << clean >>/<< groups >>$, so
                    $b = << n >> \times << clean >>/<< groups - clean >> << answer >>$.""",
                slips=[
                    Slip("n*(groups - clean)/clean", "That swaps samples with none and with some."),
                    Slip("n*clean/groups", "That takes $q$ to be $b/n$, not $b/(b + n)$."),
                    Slip("clean/(groups - clean)", "That treats each sample as a single item."),
                    Slip(
                        "1/(1 - (clean/groups)^(1/n)) - 1",
                        r"That plugs in the prior mean of $\theta$, instead of averaging over it.",
                    ),
                ],
            ),
        ],
    )
