"""Proving that an estimator of a Poisson mean is minimax."""

from bayesdrill.questions import Draw, Formula, Model, Number, Question, Slip, Written, question
from bayesdrill.solver.results import bayes_risk_of

MODEL = Model("theta ~ Gamma(a, rate=b); y ~ Poisson(n*theta)")
OBSERVED = Model("theta ~ Gamma(a, rate=b); y ~ Poisson(n*theta); y = t")
SETTINGS = [
    ("weevils", "sacks of grain"),
    ("nematode cysts", "soil cores"),
    ("colonies", "culture plates"),
    ("fruit flies", "traps"),
]


@question(level=3, has_written_part=True)
def poisson_minimax_proof(draw: Draw) -> Question:
    counted, units = draw.choice(SETTINGS)
    a, b = draw.sample(range(2, 10), 2)
    n, k = draw.integer(4, 20), draw.integer(2, 9)
    draw.require(n != b and n != a)
    theta, loss = MODEL.posterior(a=a, b=b, n=n), f"{k}*(theta - d)^2/theta"
    rule = OBSERVED.symbolic_posterior(a=a, b=b, n=n).estimate(loss)
    least = bayes_risk_of(theta, "(a + y - 1)/(b + n)", loss)
    return Question(
        stem=r"""
            Given $\theta > 0$, the numbers of << counted >> in << n >> << units >> are independent
            and Poisson, each with mean $\theta$. Their total is $t$. An estimate $d$ incurs the
            loss $<< k >>(\theta - d)^2/\theta$.""",
        values=locals(),
        hint="A rule's greatest risk is at least the least Bayes risk, whatever the prior.",
        working=r"""
            Under a gamma prior with shape $a > 1$ and rate $b$, the posterior is gamma with shape
            $a + t$ and rate $b + << n >>$. So $E[\theta \mid t] = (a + t)/(b + << n >>)$ and
            $E[1/\theta \mid t] = (b + << n >>)/(a + t - 1)$.""",
        parts=[
            Formula(
                r"Find the Bayes estimator of $\theta$ under the prior $<< theta.prior >>$.",
                rule,
                symbols="t",
                written="(a - 1 + t)/(b + n)",
                working=r"""
                    The posterior expected loss is
                    $<< k >>(E[\theta \mid t] - 2d + d^2 E[1/\theta \mid t])$. It is least at
                    $d = 1/E[1/\theta \mid t] = << answer >>$.""",
                slips=[
                    Slip("(a + t)/(b + n)", "That is the posterior mean: it ignores the weight."),
                    Slip("(a + 1 + t)/(b + n)", r"That multiplies the kernel by $\theta$."),
                    Slip("(a - 1 + t)/(b + 1)", "That adds 1, not << n >>, to the rate."),
                    Slip("(a + t)/(b + n - 1)", "That takes the 1 from the rate, not the shape."),
                ],
            ),
            Number(
                "Find the Bayes risk of that estimator.",
                least,
                marks=2,
                by_hand="k/(b + n)",
                working=r"""
                    At that $d$, the posterior expected loss is
                    $<< k >>(E[\theta \mid t] - d) = << k >>/(b + << n >>)$. This is the same for
                    every $t$, so it is also the Bayes risk: $<< k >>/<< b + n >> << answer >>$.""",
                slips=[
                    Slip("k/n", "That is the Bayes risk of the sample mean."),
                    Slip("1/(b + n)", "That leaves out the loss's factor of << k >>."),
                    Slip("k*a/(b*(b + n))", r"That is for a loss with no $\theta$ dividing it."),
                    Slip("k*n/(b + n)^2", "That counts the estimator's variance but not its bias."),
                ],
            ),
            Written(
                r"""
                Prove that the sample mean $t/<< n >>$ is minimax under this loss. Prove any result
                about minimax rules that you use.""",
                marks=6,
                working=r"""
                    **Marking guide.** Each step carries one sixth of the marks.

                    1. The sample mean is unbiased, with variance $\theta/<< n >>$. So its risk is
                       $<< k >>/<< n >>$ at every $\theta$.
                    2. Take a family of proper priors that spread out: $\pi_b$ is gamma with shape
                       << a >> and rate $b$, for any $b > 0$.
                    3. As in the earlier parts, the least Bayes risk under $\pi_b$ is
                       $r_b = << k >>/(b + << n >>)$.
                    4. Let $\delta$ be any estimator. An average cannot exceed a supremum, so
                       $\sup_\theta R(\theta, \delta) \geq \int R(\theta, \delta) \, \pi_b(\theta)
                       \, d\theta$.
                    5. That integral is the Bayes risk of $\delta$, so it is at least $r_b$, for
                       every $b$.
                    6. Let $b \to 0$. Then $\sup_\theta R(\theta, \delta) \geq << k >>/<< n >>$,
                       which is the sample mean's greatest risk. So the sample mean is minimax.

                    Accept any other complete proof, such as one with other priors whose least Bayes
                    risks tend to $<< k >>/<< n >>$. Withhold steps 4 and 5 if the limiting theorem
                    is only quoted. Give step 1 alone for arguing that constant risk is enough, or
                    that the sample mean is Bayes for a flat prior: that prior is improper.""",
            ),
        ],
    )
