"""What a plug-in interval leaves out, and how to repair it."""

from fractions import Fraction

from bayesdrill.questions import Draw, Model, Multi, Number, Question, Slip, question

MODEL = Model("theta ~ Normal(centre, var=spread); y ~ Normal(theta, var=v)")
SETTINGS = [
    ("groundnut varieties", "variety", "yield, in quintals per hectare", 22),
    ("fish ponds", "pond", "length of carp, in centimetres", 34),
    ("tea estates", "estate", "weight of leaf that a worker plucks in a day, in kilograms", 26),
]
TRUE = {
    r"Plugging in ignores how the estimate of $\theta$ would vary with $\mu$ and $\tau^2$.": """
        The full variance is the mean of the conditional variance plus the variance of the
        conditional mean. Plugging in drops the second term.""",
    r"If $\tau^2$ is estimated as 0, the plug-in interval has no width at all.": """
        The fitted prior is then a single point, and so is the posterior, however few the data.""",
    r"Integrating over proper priors on $\mu$ and $\tau^2$ allows for their uncertainty.": """
        This is the full hierarchical analysis, which the plug-in approximates.""",
    "A bootstrap that refits the prior to each simulated study can allow for its uncertainty.": """
        The refitted values vary as the estimates do, which shows the error that was ignored.""",
    r"If $\tau^2 > 0$, the error from plugging in fades as more groups are added.": """
        The hyperparameters are then estimated more and more precisely.""",
    r"Uncertainty about $\tau^2$ adds most to the variance for groups far from $\hat\mu$.": """
        An error in the shrinkage factor is multiplied by the group's distance from the centre.""",
}
FALSE = {
    r"Plugging in an unbiased estimate of $\tau^2$ is enough to give the nominal coverage.": """
        An unbiased estimate still varies, and the interval still ignores that variation.""",
    "A bootstrap that never refits the prior restores the missing variance.": """
        It treats the prior as known in every simulated study, and so misses the same error.""",
    "Taking more Monte Carlo draws from the plug-in posterior corrects its coverage.": """
        More draws only describe the same posterior more precisely.""",
    "Plug-in intervals run narrow only when the normal model is wrong.": """
        Even under the right model, they treat estimated hyperparameters as known.""",
    r"Estimating $\tau^2$ by maximum likelihood, not REML, tends to widen the interval.": r"""
        Maximum likelihood ignores the fitting of $\mu$, so its $\tau^2$ is no larger.""",
    "Morris's correction narrows the interval, to allow for the strength that is borrowed.": """
        It widens the interval, with terms for the error in the centre and in the shrinkage.""",
}


@question(level=2)
def plug_in_intervals(draw: Draw) -> Question:
    groups, group, measure, level = draw.choice(SETTINGS)
    k, v, between = draw.integer(4, 8), draw.decimal(2.5, 8, 0.5), draw.decimal(1, 4, 0.25)
    centre = level + draw.integer(-3, 3)
    y, weight = centre + draw.sign() * draw.decimal(1, 2.5, 0.5), v / (v + between)
    naive = MODEL.posterior(centre=centre, spread=between, v=v, y=y).var()
    # With a flat prior on mu, the other k - 1 groups give this one its prior.
    others, spread = Fraction(k * centre - y, k - 1), between + (v + between) / (k - 1)
    full = MODEL.posterior(centre=others, spread=spread, v=v, y=y).var()
    return Question(
        stem=r"""
            A study estimates the mean << measure >>, for each of << k >> << groups >>. Each
            estimate $y$ is normal about its true mean $\theta$, with known variance $<< v >>$. The
            true means are normal, with mean $\mu$ and variance $\tau^2$. Given $\mu$ and $\tau^2$,
            these groups are independent. The estimates average $\hat\mu = << centre >>$, and their
            spread gives $\hat\tau^2 = << between >>$. One << group >> has $y = << y >>$.""",
        values=locals(),
        hint="Use the law of total variance, conditioning on the hyperparameters.",
        working=r"""
            Given the hyperparameters, $\theta$ has posterior mean $B \mu + (1 - B) y$ and variance
            $(1 - B) V$. Here $V = << v >>$ and $B = V/(V + \hat\tau^2) <<= weight >>$.""",
        parts=[
            Number(
                r"""
                A plug-in interval treats $\hat\mu$ and $\hat\tau^2$ as the true values. Find the
                posterior variance that it uses for this << group >>'s $\theta$.""",
                naive,
                by_hand="v*between/(v + between)",
                working=r"It is $(1 - B) V = << 1 - weight >> \times << v >> << answer >>$.",
                slips=[
                    Slip("weight*v", "That uses $B$ where $1 - B$ belongs."),
                    Slip(v, "That is the variance of the raw estimate, with no pooling."),
                    Slip("(1 - weight)^2*v", "That is the sampling variance of the shrunk value."),
                    Slip("sqrt(naive)", "That is the sd, not the variance."),
                ],
            ),
            Number(
                r"""
                Keep $\tau^2$ at $<< between >>$, but give $\mu$ a flat prior and use all << k >>
                estimates. Find the posterior variance of this $\theta$ now.""",
                full,
                by_hand="naive + weight^2*(v + between)/k",
                working=r"""
                    Each estimate has variance $V + \tau^2$ about $\mu$, so $\mu$ has posterior
                    variance $<< v + between >>/<< k >> <<= (v + between)/k >>$. It enters the
                    conditional mean with weight $B$, so the total is
                    $<< naive >> + << weight >>^2 \times << (v + between)/k >> << answer >>$. The
                    interval is about << 100*(sqrt(full/naive) - 1) | 0 >>% wider, before any
                    allowance for $\tau^2$.""",
                slips=[
                    Slip("naive + (v + between)/k", r"That gives $\mu$ the weight 1, not $B$."),
                    Slip("naive + weight*(v + between)/k", "That does not square the weight $B$."),
                    Slip("naive + weight^2*v/k", r"That leaves $\tau^2$ out of $\mu$'s variance."),
                    Slip("weight^2*(v + between)/k", "That is only the term that is added."),
                ],
            ),
            Multi(
                r"Both $\mu$ and $\tau^2$ are in fact unknown. Which of these are true?",
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
