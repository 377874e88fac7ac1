"""From R-hat, effective sample size and divergences to a remedy."""

from bayesdrill.questions import Choice, Draw, Multi, Question, Slip, cells, question, table

# The data fix the sum of the first two effects far better than either one.
MODEL = """
    a ~ Normal(3, sd=2); b ~ Normal(3, sd=2); c ~ Normal(3, sd=2); d ~ Normal(3, sd=2)
    both ~ Normal(a + b, sd=0.15); both = {}
    third ~ Normal(c, sd=0.8); third = {}
    fourth ~ Normal(d, sd=0.6); fourth = {}
"""
SETTINGS = [
    ("four nutrients on wheat yield", ["nitrogen", "phosphorus", "potassium", "zinc"]),
    ("four practices on maize yield", ["mulching", "irrigation", "weeding", "liming"]),
    ("four feeds on milk yield", ["silage", "oilcake", "bran", "molasses"]),
]
OTHER_FIT = r"""A different model has normal group effects, with mean $\mu$ and standard deviation
    $\tau$. It is fitted in centred form, by NUTS with four chains."""
# Each report on a NUTS fit, its remedy, the reason, and when that remedy is called for.
REPORTS = {
    r"""It has << divergences >> divergences, nearly all where $\tau$ is close to 0, and they
    persist with a smaller step. The effective sample size of $\tau$ is << few >>.""": (
        r"Write each group effect as $\mu + \tau z_j$.",
        r"""Near $\tau = 0$ the effects are squeezed into a funnel that no one step size suits. With
        standard normal $z_j$, the non-centred form removes that dependence from the prior.""",
        r"That is for divergences, or slow mixing, near $\tau = 0$.",
    ),
    r"""It has no divergences, every $\hat R$ is below 1.01, and the traces overlap. The least
    effective sample size is << some >>, and << wanted >> is wanted. The run took seconds.""": (
        "Run the same chains several times as long.",
        "Nothing suggests bias. The effective sample size grows in proportion to the run.",
        "That helps when too few effective draws are the only fault.",
    ),
    r"""It has no divergences, but one $\hat R$ is << apart >>. Each chain mixes quickly, two about
    one level and two about another, and a run ten times as long looks the same.""": (
        "Look for several modes, and for their cause.",
        """Chains that are steady in different places have found different modes. Their draws
        cannot be pooled, since the share in each reflects only where the chains began.""",
        "That is for chains that settle at different levels.",
    ),
    r"""It has no divergences, every $\hat R$ is below 1.01, and the traces overlap. The least
    effective sample size is << plenty >>, and << wanted >> is wanted.""": (
        "Use the draws, and go on to check the model.",
        "No diagnostic shows a fault. That proves nothing, but there is nothing here to mend.",
        "That must wait until every diagnostic is met.",
    ),
}
TRUE = {
    r"Divergences can signal bias even when every $\hat R$ is below 1.01.": """
        All the chains may avoid the same sharply curved region, and so agree.""",
    r"Widely scattered starts make $\hat R$ more likely to reveal a second mode.": """
        Chains that start together may all settle in the same mode.""",
    "The effective sample size for a tail quantile can be much less than that for the mean.": """
        A chain can mix well in the bulk, and yet visit a tail in rare, long spells.""",
    "Centring a covariate can reduce the posterior correlation of intercept and slope.": """
        The intercept then refers to the middle of the data, where the slope matters least.""",
    "A model can mix better in centred form when each group has plenty of data.": """
        The data then pin each effect down, and it is the non-centred form that is correlated.""",
}
FALSE = {
    "Thinning the draws already made is a cure for a low effective sample size.": """
        It lowers the autocorrelation of what is left, but adds no information.""",
    "Deleting the divergent iterations removes the bias that they warn of.": """
        The bias comes from a region that the chain fails to enter, and deleting adds no visits.""",
    r"An $\hat R$ of 1.00 shows that the model fits the data.": """
        It compares the chains with one another. A bad model can be sampled perfectly.""",
    "A non-centred form changes the posterior distribution of the group effects.": """
        It is the same model in other coordinates. Only the sampler's task changes.""",
    "Running a converged chain four times as long halves the posterior standard deviation.": """
        It halves the Monte Carlo error. The posterior itself is unchanged.""",
}


@question(level=3)
def summary_to_remedy(draw: Draw) -> Question:
    from bayesdrill import mcmc

    subject, inputs = draw.choice(SETTINGS)
    one, two, three, four = names = draw.shuffle(inputs)
    model = MODEL.format(draw.integer(4, 9), draw.integer(1, 5), draw.integer(1, 5))
    seed = draw.integer(1, 10**6)
    run = mcmc.sample(model, seed=seed, sampler="gibbs", chains=3, draws=100, warmup=5)
    rows = {}
    for name, chains in zip(names, map(run.draws.__getitem__, "abcd"), strict=True):
        rhat = mcmc.gelman_rubin(list(chains.mean(1)), list(chains.var(1, ddof=1)), 100)
        size = round(sum(map(mcmc.effective_size, chains)))
        draw.require(rhat > 1.1 and size < 50 if name in (one, two) else rhat < 1.03 and size > 120)
        figures = cells([chains.mean(), chains.std(ddof=1), rhat], 2)
        rows[name] = [name.capitalize(), *figures, f"${size}$"]
    shown = table(["Effect", "Mean", "Sd", r"$\hat R$", "ESS"], *(rows[name] for name in inputs))

    def block(*pair: str) -> str:
        return f"Draw {' and '.join(sorted(pair, key=inputs.index))} jointly."

    divergences, few, some = draw.integer(40, 160), draw.integer(30, 90), draw.integer(420, 560, 10)
    wanted, plenty = draw.integer(1500, 2000, 500), draw.integer(2400, 3600, 100)
    apart, report = draw.decimal(1.6, 2.8, 0.1), draw.choice(list(REPORTS))
    remedy, reason, _ = REPORTS[report]
    half = "One of those two already mixes well, so it is not what holds the other back."
    return Question(
        stem="""
            The effects of << subject >> are fitted by a Gibbs sampler that updates one at a time.
            Their posterior is multivariate normal. A pilot run has 3 chains of 100 draws, and ESS
            is the sum of the chains' own effective sample sizes.

            << shown >>""",
        values=locals(),
        hint="Ask what shape of posterior would give each symptom, and what would remove it.",
        parts=[
            Choice(
                "Which block update should help this sampler most?",
                block(one, two),
                working=r"""
                    The effects of << one >> and << two >> have $\hat R$ well above 1, and few
                    effective draws. In a normal posterior that points to a strong correlation: the
                    data fix a combination of the two, and each can move only a little while the
                    other is held. Drawing them jointly moves along that ridge.""",
                slips=[
                    Slip(block(three, four), "Those two mix well. A large ESS is a good sign."),
                    Slip(block(one, three), half),
                    Slip(block(two, four), half),
                    Slip(block(one, four), half),
                    Slip(block(two, three), half),
                ],
            ),
            Choice(
                " ".join(f"{OTHER_FIT} {report} What is the best next move?".split()),
                remedy,
                working=reason,
                slips=[Slip(other, when) for other, _, when in REPORTS.values() if other != remedy],
            ),
            Multi(
                "Which of these statements about diagnostics and remedies are true?",
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
