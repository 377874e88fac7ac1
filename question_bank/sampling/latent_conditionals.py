"""Full conditionals in a hierarchy with latent indicators."""

from bayesdrill.questions import Distribution, Draw, Model, Number, Question, Slip, question

SITE = Model("z ~ Bernoulli(psi); y ~ Poisson(z*rate)")
# Given the indicators, the k occupied units' counts have a Poisson total, and k is binomial.
RATES = Model("""
    beta ~ Gamma(c, rate=d)
    lambda ~ Gamma(a, rate=beta)
    total ~ Poisson(k*lambda)
""")
SHARE = Model("psi ~ Beta(r, s); k ~ Binomial(n, psi)")
SETTINGS = [
    ("Nematode cysts", "soil cores", "core", "infested"),
    ("Borer larvae", "maize stems", "stem", "attacked"),
    ("Rust pustules", "wheat leaves", "leaf", "infected"),
    ("Ticks", "calves", "calf", "exposed"),
]


@question(level=3)
def latent_conditionals(draw: Draw) -> Question:
    things, units, unit, affected = draw.choice(SETTINGS)
    a, c, d = draw.integer(3, 7), draw.integer(3, 6), draw.integer(2, 6)
    r, s = draw.integer(1, 4), draw.integer(1, 4)
    positive, zeros = draw.integer(6, 14), draw.integer(7, 16)
    n, total = positive + zeros, positive + draw.integer(4, 18)
    hidden = draw.integer(2, 5)
    k, psi, rate = positive + hidden, draw.decimal(0.35, 0.75, 0.05), draw.decimal(0.8, 2.2, 0.1)
    rates = RATES.symbolic_posterior(a=a, c=c, d=d, k=k, total=total)
    rate_prior, hyperprior = rates.of("lambda").prior, rates.of("beta").prior
    share = SHARE.posterior(r=r, s=s, n=n, k=k)
    return Question(
        stem=r"""
            << things >> are counted in a sample of << n >> << units >>. A latent indicator $z_i$ is
            1 if the $i$th << unit >> is << affected >>, and 0 if not. Given $\psi$, the indicators
            are independent, with $P(z_i = 1) = \psi$. Given the indicators and $\lambda$, the
            counts are independent and Poisson with mean $z_i \lambda$, so a count is 0 if
            $z_i = 0$. The priors are:

            - $\lambda \mid \beta \sim << rate_prior >>$;
            - $\beta \sim << hyperprior >>$;
            - $\psi \sim << share.prior >>$, independently of $\lambda$ and $\beta$.

            Of the counts, << zeros >> are zero, and the other << positive >> sum to
            << total >>.""",
        values=locals(),
        hint="Write out the joint density, and keep only the factors that hold the one unknown.",
        working=r"""
            The joint density is proportional to

            $$p(\beta) \, p(\lambda \mid \beta) \, p(\psi)
            \prod_i p(z_i \mid \psi) \, p(y_i \mid z_i, \lambda).$$

            A full conditional keeps just the factors that hold its unknown.""",
        parts=[
            Number(
                r"""
                A Gibbs sampler stands at $\psi = << psi >>$ and $\lambda = << rate >>$. For one
                << unit >> whose count is zero, find the full conditional probability that
                $z_i = 1$.""",
                SITE.posterior(psi=psi, rate=rate, y=0).probability("z = 1"),
                by_hand="psi*exp(-rate)/(psi*exp(-rate) + 1 - psi)",
                working=r"""
                    A zero has probability $e^{-\lambda}$ if $z_i = 1$, and is certain if not. So

                    $$P(z_i = 1 \mid \dots) = \frac{<< psi >> e^{-<< rate >>}}
                    {<< psi >> e^{-<< rate >>} + << 1 - psi >>} << answer >>.$$""",
                slips=[
                    Slip(psi, "That is the prior probability, which ignores the zero."),
                    Slip("psi*exp(-rate)", "That is prior times likelihood, not normalised."),
                    Slip("exp(-rate)/(exp(-rate) + 1)", r"That leaves out $\psi$."),
                    Slip("(1 - psi)/(psi*exp(-rate) + 1 - psi)", "That is for $z_i = 0$."),
                ],
            ),
            Distribution(
                r"""
                At a later sweep, $z_i = 1$ for << hidden >> of the zero counts, and $z_i = 0$ for
                the other zeros. Find the full conditional of $\psi$.""",
                share.distribution,
                working=r"""
                    A positive count forces $z_i = 1$, so $<< positive >> + << hidden >> = << k >>$
                    indicators are 1, and << n - k >> are 0. They multiply the prior by
                    $\psi^{<< k >>} (1 - \psi)^{<< n - k >>}$, which gives $<< answer >>$.""",
                slips=[
                    Slip(
                        "Beta(r + positive, s + zeros)", "That takes every zero to have $z_i = 0$."
                    ),
                    Slip("Beta(r + k, s + n)", "That adds all the indicators, not those at 0."),
                    Slip("Beta(r + hidden, s + n - k)", "A positive count has $z_i = 1$ too."),
                ],
            ),
            Distribution(
                r"With those same indicators, find the full conditional of $\lambda$.",
                rates.conditional("lambda").distribution,
                symbols="beta",
                working=r"""
                    Only the << k >> counts with $z_i = 1$ involve $\lambda$, and they include
                    << hidden >> zeros. The factors are $\lambda^{<< a - 1 >>} e^{-\beta \lambda}
                    \times \lambda^{<< total >>} e^{-<< k >> \lambda}$, so it is $<< answer >>$.""",
                slips=[
                    Slip("Gamma(a + total, rate=beta + n)", "That counts those with $z_i = 0$."),
                    Slip(
                        "Gamma(a + total, rate=beta + positive)",
                        r"A zero with $z_i = 1$ is evidence about $\lambda$ too.",
                    ),
                    Slip("Gamma(a + k, rate=beta + total)", "That swaps the sum and the number."),
                ],
            ),
            Distribution(
                r"Find the full conditional of $\beta$.",
                rates.conditional("beta").distribution,
                symbols="lambda",
                working=r"""
                    Given $\lambda$, the counts say nothing more about $\beta$. The factors are its
                    prior, $\beta^{<< c - 1 >>} e^{-<< d >> \beta}$, and the density of $\lambda$,
                    $\beta^{<< a >>} e^{-\beta \lambda}$. So it is $<< answer >>$.""",
                slips=[
                    Slip(
                        "Gamma(c, rate=lambda + d)",
                        r"That drops $\beta^{<< a >>}$, which is no constant when $\beta$ varies.",
                    ),
                    Slip("Gamma(c + 1, rate=lambda + d)", r"That takes $\lambda$ as exponential."),
                    Slip(
                        "Gamma(c + a - 1, rate=lambda + d)", "The shape is the exponent plus one."
                    ),
                    Slip(
                        "Gamma(c + n*a, rate=n*lambda + d)",
                        r"There is one $\lambda$ in all, not one for each count.",
                    ),
                ],
            ),
        ],
    )
