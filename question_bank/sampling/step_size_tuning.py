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
        "one parameter, and a trace with long flat stretches",
        (2, 6),
        "Make the proposed steps shorter.",
        "Nearly every proposal lands where the density is far lower, so the chain seldom moves.",
    ),
    (
        "one parameter, and a trace that wanders slowly",
        (94, 98),
        "Make the proposed steps longer.",
        "Nearly every proposal is accepted because it hardly moves, so the chain crawls.",
    ),
    (
        "200 continuous parameters with a smooth density, and a tiny effective sample size",
        (22, 26),
        "Change to HMC or NUTS instead.",
        "The rate is already near the best for many dimensions, 23%. Gradients allow longer moves.",
    ),
    (
        "one parameter, chains that agree, and an effective sample size well above what is needed",
        (40, 48),
        "Keep the sampler just as it is.",
        "The rate is near the best for one dimension, and the run already does its job.",
    ),
]
TRUE = {
    "HMC uses the gradient of the log posterior density.": """
        The gradient steers each leapfrog step.""",
    "NUTS chooses the length of each trajectory by itself.": """
        It extends the path until it starts to turn back.""",
    "A discrete parameter must be summed out, or updated another way, to use standard NUTS.": """
        There is no gradient with respect to a discrete parameter.""",
    "An iteration of HMC usually costs more than an iteration of a random walk.": """
        It takes many gradients. It pays by giving far less correlated draws.""",
    "A step size may be tuned during warm-up, and then held fixed.": """
        The draws that are kept then come from one fixed, valid chain.""",
}
FALSE = {
    "HMC needs the normalising constant of the posterior.": """
        A constant has no gradient, and cancels from the acceptance ratio.""",
    "NUTS gives independent draws.": """
        It is a Markov chain. Its autocorrelations are often small, but need not be zero.""",
    "A badly chosen step size changes the stationary distribution of a Metropolis chain.": """
        Detailed balance holds for every step size. Only the speed of mixing changes.""",
    "NUTS can be relied on to move between widely separated modes.": """
        A trajectory seldom has the energy to cross a deep valley.""",
    "HMC needs conjugate priors.": """
        It needs only a log density that can be differentiated.""",
}


@question(level=1)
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
    shown = table(["Proposal sd", *steps], [f"Accepted, of {ITERATIONS}", *accepted])
    chosen, rate = steps[best], rates[best]
    report, usual, remedy, reason = draw.choice(REPORTS)
    percent = draw.integer(*usual)
    return Question(
        stem="""
            A random-walk Metropolis sampler with normal proposals is tuned for one parameter,
            << quantity >>, whose posterior is close to normal. Four pilot runs give:

            << shown >>""",
        values=locals(),
        hint="Progress needs steps that are both long and often accepted.",
        parts=[
            Choice(
                "For a given run length, which sd should give the largest effective sample size?",
                "$<< chosen >>$",
                working="""
                    In one dimension a random walk does best when about 44% of its proposals are
                    accepted. The sd $<< chosen >>$ gives << rate >>%. Shorter steps are accepted
                    but go nowhere, and longer ones are mostly rejected.""",
                slips=[
                    Slip(
                        f"${exact_text(step)}$",
                        "Those steps are often accepted, but too short to explore."
                        if step < chosen
                        else "Those steps are so long that the chain seldom moves.",
                    )
                    for step in steps
                    if step != chosen
                ],
            ),
            Choice(
                """
                Another random walk accepts << percent >>% of its proposals. It has << report >>.
                What is the simplest sound course? (HMC is Hamiltonian Monte Carlo, and NUTS is the
                No-U-Turn sampler.)""",
                remedy,
                working=reason,
                slips=[
                    Slip(other, f"That suits a walk with {signs}.")
                    for signs, _, other, _ in REPORTS
                    if other != remedy
                ],
            ),
            Multi("Which of these statements are true?", true=TRUE, false=FALSE),
        ],
    )
