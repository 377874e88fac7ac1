"""Estimating a normal prior from the group means, then shrinking."""

from fractions import Fraction
from statistics import variance

from bayesdrill.questions import Draw, Model, Number, Question, Slip, question, table
from bayesdrill.solver.results import blup, normal_prior_by_moments

ONE_MEAN = Model("mu ~ Flat; y ~ Normal(mu, var=v)")
# The groups, one group, what is measured, on what, and a typical level.
SETTINGS = [
    ("rice varieties", "variety", "yield, in quintals per hectare", "plot", 45),
    ("goat flocks", "flock", "weight at one year, in kilograms", "goat", 26),
    ("cotton lines", "line", "time to flowering, in days", "row", 62),
]


@question(level=2)
def normal_hyperparameters(draw: Draw) -> Question:
    groups, group, measure, unit, level = draw.choice(SETTINGS)
    k, n, within = draw.integer(5, 6), draw.choice([2, 4, 5]), draw.integer(8, 24, 2)
    # Now and then the averages vary less than sampling alone explains.
    reach = 2 if draw.integer(1, 7) == 1 else 5
    gaps = [draw.integer(-reach, reach) for _ in range(k - 1)]
    middle = level + draw.decimal(-3, 3, 0.5)
    means = draw.shuffle(middle + gap for gap in [*gaps, -sum(gaps)])
    v, spread = Fraction(within, n), variance(means)
    far = [j for j, y in enumerate(means, 1) if abs(y - middle) >= 2]
    draw.require(abs(sum(gaps)) <= reach + 2 and bool(far))
    draw.require(spread < v if reach == 2 else spread > v + 1)
    j = draw.choice(far)
    y, squares = means[j - 1], (k - 1) * spread
    centre, between = normal_prior_by_moments(means, sampling_var=v)
    weight = v / max(v, spread)
    if spread > v:
        estimate = blup([y], sampling_var=v, between_var=between, centre=centre).estimates[0]
        verdict = "That leaves"
        variance_slips = [
            Slip("max(0, spread - within)", "That subtracts the variance of one << unit >>."),
            Slip("max(0, squares/k - v)", "That divides by << k >>, not << k - 1 >>."),
        ]
        estimate_slip = Slip("weight*y + (1 - weight)*middle", "That swaps $B$ and $1 - B$.")
    else:
        # With no variance between them, every group's estimate is the common mean.
        estimate = ONE_MEAN.posterior(v=v, y=means).mean()
        verdict = "A variance cannot be negative, so"
        variance_slips = [
            Slip("spread - v", "A variance cannot be negative. The nearest possible value is 0."),
            Slip("v - spread", "That subtracts the wrong way round."),
        ]
        estimate_slip = Slip("y - v/spread*(y - middle)", "That keeps the negative variance.")
    data = table([group.title(), *range(1, k + 1)], ["Average", *means])
    return Question(
        stem=r"""
            For each of << k >> << groups >>, the << measure >>, is averaged over << n >>
            << unit >>s. Given a << group >>'s true mean $\theta$, the values for its
            << unit >>s are independent and normal, with mean $\theta$ and known variance
            << within >>. The true means are independent and normal, with mean $\mu$ and variance
            $\tau^2$.

            << data >>

            Estimate $\mu$ and $\tau^2$ by matching the mean and the sample variance (with divisor
            << k - 1 >>) of these averages as closely as the model allows.""",
        values=locals(),
        hint="The averages vary for two reasons: the true means differ, and each average is noisy.",
        working=r"""
            The averages have mean $\hat\mu = << middle >>$ and sample variance
            $s^2 = << squares >>/<< k - 1 >> <<= spread >>$. Each has sampling variance
            $V = << within >>/<< n >> = << v >>$, so their marginal variance is $V + \tau^2$.""",
        parts=[
            Number(
                r"Find the estimate of $\tau^2$.",
                between,
                decimals=2,
                by_hand="max(0, spread - v)",
                working=r"""
                    Take away the noise: $s^2 - V <<= spread - v >>$. << verdict >>
                    $\hat\tau^2 << answer >>$.""",
                slips=[
                    Slip(spread, "That does not subtract the sampling variance."),
                    Slip("spread + v", "That adds $V$, which is already part of $s^2$."),
                    *variance_slips,
                ],
            ),
            Number(
                r"Find the empirical Bayes estimate of $\theta$ for << group >> << j >>.",
                estimate,
                decimals=2,
                by_hand="y - v/(v + between)*(y - middle)",
                working=r"""
                    Use the fitted prior as if it were known. The weight on $\hat\mu$ is
                    $B = V/(V + \hat\tau^2) <<= weight >>$, so the posterior mean is
                    $<< weight >> \times << middle >> + << 1 - weight >> \times << y >>
                    << answer >>$.""",
                slips=[
                    estimate_slip,
                    Slip(y, "That is the group's own average, with no shrinkage."),
                    Slip("y - v/(v + spread)*(y - middle)", r"That uses $s^2$ for $\tau^2$."),
                    Slip(
                        "y - within/(within + spread)*(y - middle)",
                        r"That uses $s^2$ for $\tau^2$, and one << unit >>'s variance for $V$.",
                    ),
                ],
            ),
        ],
    )
