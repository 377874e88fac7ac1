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
    $\tau$. It is fitted in centred form, by the No-U-Turn sampler with four chains."""
# Each report on that fit, its remedy, the reason, and when that remedy is called for.
REPORTS = {
    r"""The run has << divergences >> divergences, nearly all where $\tau$ is close to 0, and they
    remain when the step size is reduced. The effective sample size of $\tau$ is << few >>.""": (
        r"Write each group effect as $\mu + \tau z_j$.",
        r"""A divergence is a trajectory that the sampler could not follow accurately. When $\tau$
        is near 0, all the group effects must be very close to $\mu$. So the posterior has the shape
        of a funnel, and no single step size suits both its narrow and its wide end. In the
        non-centred form, each effect is $\mu + \tau z_j$ with $z_j$ standard normal. The model is
        the same, but the prior of the $z_j$ does not depend on $\tau$, so it has no funnel.""",
        r"""The non-centred form helps when there are divergences, or slow mixing, near $\tau = 0$.
        This run reports neither.""",
    ),
    r"""The run has no divergences, every $\hat R$ is below 1.01, and the trace plots overlap. The
    smallest effective sample size is << some >>, and we want << wanted >>. The run took only
    seconds.""": (
        "Run the same chains several times as long.",
        r"""There are no divergences and the chains agree, so nothing suggests that the draws are
        biased. The only fault is that there are too few effective draws. The effective sample size
        grows roughly in proportion to the length of the run, so the run should be about
        $<< wanted >>/<< some >> <<= wanted/some | 1 >>$ times as long. That will take little
        time.""",
        """A longer run is the remedy when the only fault is too few effective draws. That is not
        the case here.""",
    ),
    r"""The run has no divergences, but one $\hat R$ is << apart >>. Each chain mixes quickly, two
    around one level and two around another. A run ten times as long looks the same.""": (
        "Look for several modes, and for their cause.",
        r"""A large $\hat R$ means that the chains disagree. Each chain is steady, and a much longer
        run changes nothing, so they have probably found different modes of the posterior. Their
        draws cannot simply be combined, because the proportion in each mode reflects where the
        chains started, and not its posterior probability. First find out why the model has several
        modes.""",
        """Several modes are suggested by chains that settle at different levels. This run reports
        no such chains.""",
    ),
    r"""The run has no divergences, every $\hat R$ is below 1.01, and the trace plots overlap. The
    smallest effective sample size is << plenty >>, and we want << wanted >>.""": (
        "Use the draws, and go on to check the model.",
        """There are no divergences, the chains agree, and there are more effective draws than we
        need. Diagnostics cannot prove convergence, but these give no reason to change the sampler.
        They say nothing about whether the model fits the data, so that is the next thing to
        check.""",
        "This run fails at least one diagnostic. Correct that before you use the draws.",
    ),
}
TRUE = {
    r"Divergences can signal bias even when every $\hat R$ is below 1.01.": r"""
        All the chains may fail to enter the same sharply curved region. They then agree with one
        another, so $\hat R$ is near 1, but they are all biased.""",
    r"Widely scattered starting values make $\hat R$ more likely to reveal a second mode.": r"""
        $\hat R$ detects only disagreement between chains. Chains that start close together may all
        settle in the same mode, and so agree.""",
    "The effective sample size for a tail quantile can be much less than that for the mean.": """
        A chain can mix well in the centre of the posterior, and yet make only a few long visits to
        a tail. Those few visits say little about the tail's probability.""",
    "Centring a covariate can reduce the posterior correlation of intercept and slope.": """
        The intercept becomes the height of the line at the mean of the covariate. In a normal
        linear model with flat priors, that height is uncorrelated with the slope.""",
    "A hierarchical model can mix better in centred form when each group has plenty of data.": r"""
        The data then almost fix each group effect, $\mu + \tau z_j$. In the non-centred form, this
        makes $z_j$ depend strongly on $\mu$ and $\tau$, which slows the sampler.""",
}
FALSE = {
    "Thinning the draws already made is a cure for a low effective sample size.": """
        The draws that remain are less correlated, but there are fewer of them. Throwing draws away
        adds no information.""",
    "Deleting the divergent iterations removes the bias that they warn of.": """
        The bias arises because the chain fails to enter some region. Deleting iterations adds no
        draws from that region.""",
    r"An $\hat R$ of 1.00 shows that the model fits the data.": r"""
        $\hat R$ compares the chains with one another, and not with the data. The posterior of a bad
        model can be sampled perfectly.""",
    "A non-centred form changes the posterior distribution of the group effects.": """
        It is the same model, written in terms of other parameters. The group effects have the same
        posterior, and only the sampler's efficiency changes.""",
    "Running a converged chain four times as long halves the posterior standard deviation.": """
        It halves the Monte Carlo standard error. The posterior standard deviation depends only on
        the model and the data.""",
}


@question(level=3, alone="a")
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
    heading = ["Effect", "Mean", "Standard deviation", r"$\hat R$", "ESS"]
    shown = table(heading, *(rows[name] for name in inputs))

    def block(*pair: str) -> str:
        return f"Draw {' and '.join(sorted(pair, key=inputs.index))} jointly."

    divergences, few, some = draw.integer(40, 160), draw.integer(30, 90), draw.integer(420, 560, 10)
    wanted, plenty = draw.integer(1500, 2000, 500), draw.integer(2400, 3600, 100)
    apart, report = draw.decimal(1.6, 2.8, 0.1), draw.choice(list(REPORTS))
    remedy, reason, _ = REPORTS[report]
    half = r"""One of these two already mixes well, so it is not what slows the other. Choose the
        two effects that both have a large $\hat R$ and a small ESS."""
    return Question(
        stem=r"""
            The effects of << subject >> are fitted by a Gibbs sampler that updates one effect at a
            time. Their posterior is multivariate normal. A pilot run has 3 chains of 100 draws. In
            the table, $\hat R$ is the Gelman–Rubin statistic, and ESS is the sum of the three
            chains' effective sample sizes.

            << shown >>""",
        values=locals(),
        hint="Ask what shape of posterior would cause each symptom, and what would remove it.",
        parts=[
            Choice(
                "Which block update should help this sampler most?",
                block(one, two),
                working=r"""
                    The effects of << one >> and << two >> have $\hat R$ well above 1 and a small
                    ESS, so they mix slowly. For a Gibbs sampler on a normal posterior, this points
                    to a strong correlation between them. The data determine a combination of the
                    two, such as their sum, so each can move only a little while the other is held
                    fixed. A block update draws both together from their joint conditional
                    distribution, so both can move far in one step.""",
                slips=[
                    Slip(
                        block(three, four),
                        r"""These two already mix well, since a large ESS is a good sign. Choose the
                        two effects that have a large $\hat R$ and a small ESS.""",
                    ),
                    Slip(block(one, three), half),
                    Slip(block(two, four), half),
                    Slip(block(one, four), half),
                    Slip(block(two, three), half),
                ],
            ),
            Choice(
                " ".join(f"{OTHER_FIT} {report} What is the best next step?".split()),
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
