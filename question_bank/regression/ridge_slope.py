"""A slope's conjugate posterior, beside least squares and ridge regression."""

from bayesdrill.questions import (
    Distribution,
    Draw,
    Formula,
    Model,
    Number,
    Question,
    Slip,
    cells,
    question,
    table,
)
from bayesdrill.solver.results import conjugate_regression

# With a centred covariate, the least-squares slope holds all that the data say about beta.
MODEL = Model("beta ~ Normal(0, var=v); estimate ~ Normal(beta, var=noise/sxx)")
PRIOR = Model("beta ~ Normal(0, var=w)")
SETTINGS = [
    ("grain yield, in quintals per hectare,", "plots", "nitrogen rate", 42, 1),
    ("daily milk yield, in litres,", "cows", "concentrate ration", 22, 1),
    ("seedling height, in centimetres,", "pots", "soil salinity", 30, -1),
    ("bulb yield, in tonnes per hectare,", "beds", "weed density", 26, -1),
]
DESIGNS = [[-2, -1, 0, 1, 2], [-3, -1, 1, 3], [-1, -1, 0, 0, 1, 1], [-2, -2, 0, 2, 2]]


@question(level=2)
def ridge_slope(draw: Draw) -> Question:
    response, units, covariate, level, sign = draw.choice(SETTINGS)
    xs, trend = draw.choice(DESIGNS), sign * draw.decimal(1.2, 3, 0.1)
    ys = [level + trend * x + draw.decimal(-2.5, 2.5, 0.1) for x in xs]
    noise, v = draw.decimal(2, 9, 0.5), draw.choice([0.25, 0.4, 0.5, 0.8, 1.25, 2, 2.5])
    n = len(xs)
    sxx, sxy = sum(x * x for x in xs), sum(x * y for x, y in zip(xs, ys, strict=True))
    draw.require(sign * sxy > sxx * 0.7)
    slope = conjugate_regression([[1, x] for x in xs], ys, variance=noise).coefficients[1].location
    beta = MODEL.posterior(v=v, noise=noise, sxx=sxx, estimate=slope.as_fraction())
    data = table(["$x$", *xs], ["$y$", *cells(ys, 1)])
    return Question(
        stem=r"""
            The << response >> is recorded for << n >> << units >>. The << covariate >> $x$ is coded
            so that its mean is zero.

            << data >>

            The model is $y_i = \alpha + \beta x_i + \varepsilon_i$, with independent normal errors
            of mean 0 and known variance $<< noise >>$. The prior on $\alpha$ is flat, and
            independent of that on $\beta$.""",
        values=locals(),
        hint="Treat the least-squares slope as one normal observation, and combine precisions.",
        working=r"""
            Since $x$ is centred, $\alpha$ drops out of the inference on $\beta$. The sums needed
            are $\sum x_i^2 = << sxx >>$ and $\sum x_i y_i = << sxy >>$.""",
        parts=[
            Number(
                r"Find the posterior mean of $\beta$ if its prior is flat too.",
                slope,
                by_hand="sxy/sxx",
                working=r"""
                    The posterior is then proportional to the likelihood, so it is centred on the
                    least-squares slope, $\hat\beta = << sxy >>/<< sxx >> << answer >>$.""",
                slips=[
                    Slip("sxy/n", r"That divides by $n$, where $\sum x_i^2$ belongs."),
                    Slip("sxy/noise", "That is precision times mean, not yet divided out."),
                    Slip("sxy/sqrt(sxx)", r"That divides by the root of $\sum x_i^2$."),
                    Slip("sxy/(sxx + noise)", "That shrinks, as a prior of variance 1 would."),
                ],
            ),
            Distribution(
                r"Now give $\beta$ the prior $<< beta.prior >>$. Find its posterior distribution.",
                beta.distribution,
                by_hand="Normal(slope*sxx/(sxx + noise/v), var=1/(sxx/noise + 1/v))",
                working=r"""
                    The data's precision is $<< sxx >>/<< noise >> <<= sxx/noise >>$, and the
                    prior's is $1/<< v >> <<= 1/v >>$. They add to $<< sxx/noise + 1/v >>$, whose
                    reciprocal is the variance. The mean weights $\hat\beta$ and 0 by their
                    precisions, so it is $<< sxx/(sxx + noise/v) >>$ of $\hat\beta$. This gives
                    $<< answer >>$.""",
                slips=[
                    Slip(
                        "Normal(slope*noise/(noise + v*sxx), var=noise/sxx + v)",
                        "That weights by the variances and adds them, where precisions belong.",
                    ),
                    Slip(
                        "Normal(slope*v/(noise + v), var=1/(1/noise + 1/v))",
                        r"That leaves $\sum x_i^2$ out of the data's precision.",
                    ),
                    Slip(
                        "Normal(sxy/(sxx + noise*v), var=1/(sxx/noise + v))",
                        "That reads the prior's variance as a precision.",
                    ),
                    Slip(
                        "Normal(sxy/(sxx + noise/v), var=sxx/noise + 1/v)",
                        "That gives the posterior precision as the variance.",
                    ),
                ],
            ),
            Formula(
                r"""
                Ridge regression minimises $\sum (y_i - \alpha - \beta x_i)^2 + k\beta^2$. Which
                $k$ makes its slope equal the posterior mean under a normal prior on $\beta$ with
                mean 0 and variance $w$?""",
                PRIOR.symbolic_posterior().of(f"beta/sqrt({noise})").precision(),
                symbols="w",
                written="noise/w",
                working=r"""
                    Up to a constant, $-2$ times the log posterior is
                    $\sum (y_i - \alpha - \beta x_i)^2/<< noise >> + \beta^2/w$. Multiplying by
                    $<< noise >>$ gives the ridge criterion, with $k = << answer >>$. Its minimum
                    is the posterior mode, which for a normal is the mean.""",
                slips=[
                    Slip("w/noise", "That inverts the ratio. A tighter prior penalises more."),
                    Slip("1/w", "That is the prior precision, without the error variance."),
                    Slip("sqrt(noise/w)", "That is the ratio of the sds, not of the variances."),
                    Slip("noise/(2*w)", "Both terms of the log posterior have a half: it cancels."),
                ],
            ),
        ],
    )
