"""Reading trace plots."""

from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import fmean

from bayesdrill.questions import Choice, Draw, Question, Slip, line_chart, question

# A parameter, and its posterior mean and sd.
SETTINGS = [
    ("a variety's mean yield, in quintals per hectare", 45, 1),
    ("the mean height of a maize line, in centimetres", 180, 3),
    ("the mean weight of a breed's calves, in kilograms", 32, 0.5),
    ("the best rate of nitrogen, in kilograms per hectare", 140, 4),
]
# In posterior sds. Chains start near the prior's middle, and the posterior is standard normal.
MODEL = "z ~ Normal(start, sd=2); y ~ Normal(z, var=4/3); y = -start/3; start = {start}"
LENGTH = 300


@dataclass(frozen=True)
class Pattern:
    step: float
    start: int
    name: str
    verdict: str
    look: str


HEALTHY = Pattern(
    1.8,
    0,
    "mixes well from its first iteration to its last",
    "It shows no fault, so compare it with other chains.",
    """moves quickly up and down around one level, in a band of constant width. This is how a chain
    looks when it mixes well. The next check is whether other chains, from other starting values,
    settle in the same band.""",
)
STICKING = Pattern(
    35,
    0,
    "is often stuck, because nearly all of its proposals are rejected",
    "It is stuck for long periods, so shorten the steps.",
    """has long flat stretches. A Metropolis chain repeats its state after each rejection, so each
    flat stretch is a series of rejections. Its proposals are too far from the current state, and
    shorter steps would be accepted more often.""",
)
DRIFTING = Pattern(
    0.13,
    22,
    "drifts throughout, and is still drifting at the end",
    "It drifts until the very end, so lengthen the steps.",
    """moves in one direction by tiny steps, and never levels off. It has not yet reached the main
    part of the posterior, so none of its draws can be used. Longer steps would take it there
    sooner.""",
)
SETTLING = Pattern(
    1.3,
    26,
    "begins with a period of warm-up (burn-in), and then settles into a steady band",
    "It settles only after a while, so discard the start.",
    """travels from a distant starting value, and then varies around one level. The early draws
    reflect the starting value and not the posterior. They are called the warm-up, or burn-in, and
    should be discarded.""",
)
PATTERNS = [HEALTHY, STICKING, DRIFTING, SETTLING]


def is_plain(pattern: Pattern, z: list[float]) -> bool:
    """Whether a trace, in posterior sds, shows its pattern beyond doubt."""
    spells = sorted(len(list(spell)) for _, spell in groupby(z))
    levels = [fmean(z[k : k + 50]) for k in range(0, LENGTH, 50)]
    if pattern is HEALTHY:
        return max(map(abs, levels)) < 0.7 and max(map(abs, z)) < 3.5 and spells[-1] < 11
    if pattern is STICKING:
        # A staircase that runs one way could be read as drift.
        is_level = abs(levels[0] - levels[-1]) < 1.2 and max(map(abs, z)) < 3
        return is_level and 6 <= len(spells) <= 20 and spells[-2] >= 35
    if pattern is DRIFTING:
        return all(abs(a) - abs(b) > 1 for a, b in pairwise(levels))
    return abs(z[20]) > 8 and max(map(abs, z[100:])) < 3.5


def trace(draw: Draw, pattern: Pattern) -> list[float]:
    from bayesdrill import mcmc

    model = MODEL.format(start=pattern.start * draw.sign())
    warmup = 0 if pattern.start else 60
    for seed in [draw.integer(1, 10**6) for _ in range(3)]:
        run = mcmc.sample(
            model,
            seed=seed,
            sampler="metropolis",
            step=pattern.step,
            chains=1,
            draws=LENGTH,
            warmup=warmup,
        )
        z = [round(float(value), 2) for value in run.draws["z"][0]]
        if is_plain(pattern, z):
            break
    draw.require(is_plain(pattern, z))
    return z


@question(level=1, alone="a")
def trace_faults(draw: Draw) -> Question:
    quantity, centre, sd = draw.choice(SETTINGS)
    patterns = draw.shuffle(PATTERNS)
    runs = {pattern: f"Run {k}" for k, pattern in enumerate(patterns, 1)}
    sought, judged = draw.sample(PATTERNS, 2)
    number = patterns.index(judged) + 1
    return Question(
        stem="""
            Four runs of a random-walk Metropolis sampler have the same target, the posterior of
            << quantity >>. They differ in their starting values and step sizes. Each trace plot
            shows the draws against the iteration number, on its own vertical scale.""",
        values=locals(),
        hint="For each trace, ask whether its level changes, and how often it moves.",
        charts=[
            line_chart(runs[pattern], [[centre + sd * z for z in trace(draw, pattern)]])
            for pattern in patterns
        ],
        parts=[
            Choice(
                "Which run << sought.name >>?",
                runs[sought],
                working=f"{runs[sought]} {sought.look}",
                slips=[Slip(runs[x], f"{runs[x]} {x.look}") for x in patterns if x is not sought],
            ),
            Choice(
                "Which is the best description of run << number >>, with the best next step?",
                judged.verdict,
                working=f"{runs[judged]} {judged.look} A trace plot can reveal a fault, but it "
                "cannot prove convergence.",
                slips=[
                    Slip(
                        x.verdict,
                        f"This describes {runs[x].lower()}. In run {number}, look at whether the "
                        "level changes, and at how often the chain moves.",
                    )
                    for x in patterns
                    if x is not judged
                ],
            ),
        ],
    )
