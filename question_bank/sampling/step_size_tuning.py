"""Tuning a random walk's step, and when to prefer a gradient sampler."""

from fractions import Fraction

from bayesdrill.questions import Choice, Draw, Multi, Question, Slip, exact_text, question, table

SETTINGS = [
    ("a variety's mean yield, in quintals per hectare", 45, 2),
    ("the mean height of a maize line, in centimetres", 180, 5),
    ("the mean weight of a breed's calves, in kilograms", 32, 1),
]
ITERATIONS = 250
# Each report of a random walk, the range of its acceptance rate, its remedy, and the reason.
REPORTS = [
    (
        "one parameter, and a trace plot with long flat stretches",
        (2, 6),
        "Make the proposed steps shorter.",
        """For one parameter, the best acceptance rate is about 44%, and this rate is far lower.
        Nearly every proposal lands where the density is very low, and is rejected. The chain then
        repeats its state, which makes the flat stretches. Shorter steps would stay in the region of
        high density, and would be accepted more often.""",
    ),
    (
        "one parameter, and a trace plot that wanders slowly",
        (94, 98),
        "Make the proposed steps longer.",
        """For one parameter, the best acceptance rate is about 44%, and this rate is far higher.
        Nearly every proposal is accepted because it is so close to the current state that the
        density hardly changes. The chain therefore explores the posterior very slowly. Longer steps
        would be rejected more often, but would cover the posterior sooner.""",
    ),
    (
        "200 continuous parameters with a smooth density, and a tiny effective sample size",
        (22, 26),
        "Change to HMC or NUTS instead.",
        """For a random walk in many dimensions, the best acceptance rate is about 23%. This rate
        is already close to that, so another step size would not help much. The trouble is that a
        random walk needs very short steps in so many dimensions. HMC and NUTS use the gradient of
        the log density to make long moves that are still accepted.""",
    ),
    (
        "one parameter, chains that agree, and an effective sample size well above what is needed",
        (40, 48),
        "Keep the sampler just as it is.",
        """For one parameter, the best acceptance rate is about 44%, and this rate is close to that.
        The chains agree, and there are more than enough effective draws. Nothing suggests a fault,
        so there is no reason to change the sampler.""",
    ),
]
TRUE = {
    "HMC uses the gradient of the log posterior density.": """
        HMC simulates the path of a moving particle, and this gradient is the force that acts on
        the particle.""",
    "NUTS chooses the length of each trajectory by itself.": """
        It extends the trajectory until the path starts to turn back towards its start. This is the
        U-turn in its name.""",
    "A discrete parameter must be summed out, or updated another way, to use standard NUTS.": """
        NUTS needs the gradient of the log density, and there is no derivative with respect to a
        discrete parameter.""",
    "An iteration of HMC usually costs more than an iteration of a random walk.": """
        One iteration of HMC evaluates the gradient many times, whereas a random walk evaluates the
        density once. In return, the draws of HMC are much less correlated.""",
    "A step size may be tuned during warm-up, and then held fixed.": """
        The warm-up is discarded. The draws that are kept all come from one fixed Markov chain,
        whose stationary distribution is the posterior.""",
}
FALSE = {
    "HMC needs the normalising constant of the posterior.": """
        The constant does not affect the gradient of the log density, and it cancels from the
        acceptance ratio.""",
    "NUTS gives independent draws.": """
        Each trajectory starts from the previous draw, so the draws form a Markov chain. Their
        autocorrelations are often small, but need not be zero.""",
    "A badly chosen step size changes the stationary distribution of a Metropolis chain.": """
        The acceptance rule gives detailed balance with the target for every step size. The step
        size affects only how quickly the chain mixes.""",
    "NUTS can be relied on to move between widely separated modes.": """
        The gradient pulls a trajectory back towards the mode that it is near. So it very seldom
        crosses a wide region of low density.""",
    "HMC needs conjugate priors.": """
        HMC needs only a log posterior density that can be differentiated. It is the Gibbs sampler
        that benefits from conjugate priors.""",
}


@question(level=1, alone="ab")
def step_size_tuning(draw: Draw) -> Question:
    from bayesdrill import mcmc

    quantity, centre, sd = draw.choice(SETTINGS)
    best, scale = draw.integer(0, 3), sd * draw.decimal(2, 3, 0.5)
    steps = [scale * Fraction(5) ** (k - best) for k in range(4)]
    model, seed = f"mu ~ Normal({centre}, sd={sd})", draw.integer(1, 10**6)
    accepted = []
    for k, step in enumerate(map(float, steps)):
        run = mcmc.sample(
            model, seed=seed + k, sampler="metropolis", step=step, chains=1, draws=251, warmup=0
        )
        chain = run.draws["mu"][0]
        accepted.append(int((chain[1:] != chain[:-1]).sum()))
    rates = [Fraction(100 * count, ITERATIONS) for count in accepted]
    draw.require(all(35 < x < 53 if k == best else not 15 < x < 75 for k, x in enumerate(rates)))
    shown = table(
        ["Standard deviation of the proposal", *steps],
        [f"Proposals accepted, out of {ITERATIONS}", *accepted],
    )
    chosen, rate = steps[best], rates[best]
    report, usual, remedy, reason = draw.choice(REPORTS)
    percent = draw.integer(*usual)
    return Question(
        stem="A random-walk Metropolis sampler with normal proposals is being tuned.",
        values=locals(),
        hint="A chain explores quickly only if its steps are fairly long and often accepted.",
        parts=[
            Choice(
                """
                One model has a single parameter, << quantity >>, whose posterior is close to
                normal. Four pilot runs give these results.

                << shown >>

                For a run of a given length, which of these standard deviations should give the
                largest effective sample size?""",
                "$<< chosen >>$",
                working="""
                    The effective sample size is largest when successive draws are least correlated.
                    Very short steps are nearly always accepted, but hardly move the chain. Very
                    long steps are nearly always rejected, so the chain repeats its state. For one
                    normal parameter, the best compromise is known to accept about 44% of the
                    proposals. The standard deviation $<< chosen >>$ comes closest, with
                    << rate >>%.""",
                slips=[
                    Slip(
                        f"${exact_text(step)}$",
                        (
                            "These steps are often accepted, but are too short to explore quickly."
                            if step < chosen
                            else "These steps are so long that the chain seldom moves."
                        )
                        + " Look for an acceptance rate near 44%.",
                    )
                    for step in steps
                    if step != chosen
                ],
            ),
            Choice(
                """
                On a new model, the sampler accepts << percent >>% of its proposals. The run has
                << report >>. What is the simplest sensible thing to do? (HMC is Hamiltonian Monte
                Carlo, and NUTS is the No-U-Turn sampler.)""",
                remedy,
                working=reason,
                slips=[
                    Slip(
                        other,
                        f"""This would suit a random walk that accepts about {low}% to {high}% of
                        its proposals, and has {signs}.""",
                    )
                    for signs, (low, high), other, _ in REPORTS
                    if other != remedy
                ],
            ),
            Multi(
                """
                Which of these statements are true? (HMC is Hamiltonian Monte Carlo, and NUTS is the
                No-U-Turn sampler.)""",
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
