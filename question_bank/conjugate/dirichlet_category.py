"""Updating a Dirichlet prior, and summarising one category."""

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question, table

MODEL = Model("p ~ Dirichlet([a1, a2, a3]); x ~ Multinomial(n, p)")
# What is sampled, from where, and its categories.
SETTINGS = [
    ("seeds", "a large lot", ["normal", "abnormal", "dead"]),
    ("mangoes", "an orchard's harvest", ["export", "local market", "pulp"]),
    ("farms", "a district", ["rainfed", "canal", "tube well"]),
    ("wheat lines", "a large collection", ["susceptible", "intermediate", "resistant"]),
]


@question(level=2)
def dirichlet_category(draw: Draw) -> Question:
    units, source, categories = draw.choice(SETTINGS)
    a1, a2, a3 = prior = [draw.integer(3, 9), draw.integer(2, 6), draw.integer(2, 4)]
    x1, x2, x3 = counts = [draw.integer(12, 30), draw.integer(4, 16), draw.integer(2, 10)]
    j, n, worth = draw.integer(1, 3), sum(counts), sum(prior)
    a, x = prior[j - 1], counts[j - 1]
    p = MODEL.posterior(a1=a1, a2=a2, a3=a3, n=n, x=counts)
    share = p.components[j - 1]
    mean = share.mean()
    tally = table(
        ["Category", *categories], ["Proportion", "$p_1$", "$p_2$", "$p_3$"], ["Count", *counts]
    )
    return Question(
        stem=r"""
            Each of << n >> << units >>, drawn at random from << source >>, falls in one of three
            categories. The counts are multinomial, and the prior for the true proportions is
            $(p_1, p_2, p_3) \sim << p.prior >>$.

            << tally >>""",
        values=locals(),
        hint="Collect the powers of each proportion. For one category, merge the other two.",
        working="<< p.steps >>",
        parts=[
            Distribution(
                "Find the posterior distribution of $(p_1, p_2, p_3)$.",
                p.distribution,
                names="A1 A2 A3",
                working="""
                    The parameters are $<< a1 >> + << x1 >>$, $<< a2 >> + << x2 >>$ and
                    $<< a3 >> + << x3 >>$, which gives $<< answer >>$.""",
                slips=[
                    Slip("Dirichlet([x1 + 1, x2 + 1, x3 + 1])", "That uses a flat prior."),
                    Slip(
                        "Dirichlet([a1 + x1 - 1, a2 + x2 - 1, a3 + x3 - 1])",
                        "Those are the kernel's exponents. Each parameter is one more.",
                    ),
                    Slip(
                        "Dirichlet([a1 + n - x1, a2 + n - x2, a3 + n - x3])",
                        "That adds to each category the count outside it.",
                    ),
                    Slip("Dirichlet([a1 + n, a2 + n, a3 + n])", "That adds the total to each."),
                ],
            ),
            Number(
                "Find the posterior mean of $p_<< j >>$.",
                mean,
                by_hand=f"A{j}/(A1 + A2 + A3)",
                working=r"""
                    Merging the other two categories adds their parameters, so the marginal
                    posterior of $p_<< j >>$ is $<< share.distribution >>$. Its mean is
                    $<< a + x >>/<< worth + n >> << answer >>$.""",
                slips=[
                    Slip("x/n", "That is the sample proportion: it ignores the prior."),
                    Slip("a/worth", "That is the prior mean: it ignores the counts."),
                    Slip(
                        "(a + x)/(a + n)", "That leaves the other prior parameters out of the sum."
                    ),
                    Slip("(a + x)/n", "That adds the prior to the count but not to the total."),
                    Slip("(a + x - 1)/(worth + n - 2)", "That is the mode, not the mean."),
                ],
            ),
            Number(
                "Find the posterior standard deviation of $p_<< j >>$.",
                share.sd(),
                decimals=4,
                by_hand="sqrt(mean*(1 - mean)/(A1 + A2 + A3 + 1))",
                working=r"""
                    A beta with mean $m$, whose parameters sum to $s$, has variance
                    $m (1 - m)/(s + 1)$. So the standard deviation is
                    $\sqrt{<< mean >> \times << 1 - mean >>/<< worth + n + 1 >>} << answer >>$.""",
                slips=[
                    Slip("mean*(1 - mean)/(worth + n + 1)", "That is the variance."),
                    Slip(
                        "sqrt(mean*(1 - mean)/(worth + n))",
                        "That divides by the parameters' sum, without adding 1.",
                    ),
                    Slip("sqrt(x*(n - x)/n^3)", "That is the sample proportion's standard error."),
                    Slip(
                        "sqrt(a*(worth - a)/(worth + 1))/worth",
                        "That is the prior's standard deviation.",
                    ),
                ],
            ),
        ],
    )
