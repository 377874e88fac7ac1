"""Tracing Metropolis moves from given jumps and uniforms."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from itertools import pairwise
from statistics import mean

from bayesdrill.questions import Draw, Number, Question, Slip, exact_text, question, table
from bayesdrill.solver.results import metropolis_walk, move_acceptance

MODEL = "p ~ Uniform(0, 1); x ~ Binomial({n}, p); x = {x}"
SETTINGS = [
    "the germination rate of a seed lot",
    "the proportion of plants that carry a virus",
    "the proportion of grafts that succeed",
    "a coin's probability of heads",
]
STEPS = 5

Density = Callable[[Fraction], Fraction]
Moves = list[tuple[Fraction, Fraction]]


def kernel(x: int, y: int, p: Fraction) -> Fraction:
    return p**x * (1 - p) ** y if 0 < p < 1 else Fraction(0)


def follow(
    density: Density,
    start: Fraction,
    moves: Moves,
    accepts: Callable[[Fraction, Fraction], bool] = lambda u, ratio: u < ratio,
) -> tuple[list[Fraction], list[Fraction]]:
    """The states from the start on, and each step's ratio, under a right or a mistaken rule."""
    states, ratios = [start], []
    for jump, u in moves:
        ratios.append(density(states[-1] + jump) / density(states[-1]))
        states.append(states[-1] + jump * (ratios[-1] > 0 and accepts(u, ratios[-1])))
    return states, ratios


def reversed_rule(u: Fraction, ratio: Fraction) -> bool:
    return u > ratio or ratio > 1


def uphill_rule(_: Fraction, ratio: Fraction) -> bool:
    return ratio > 1


def is_instructive(density: Density, start: Fraction, moves: Moves) -> bool:
    """It leaves the range once, takes one downhill step and refuses another, with no close call."""
    if not (density(start) and all(jump and 0 < u < 1 for jump, u in moves)):
        return False
    states, ratios = follow(density, start, moves)
    margins = [ratio - u for ratio, (_, u) in zip(ratios, moves, strict=True) if 0 < ratio < 1]
    has_all = 0.1 < ratios[0] < 0.9 and 0 in ratios and min(margins) < 0 < max(margins)
    if not (has_all and min(map(abs, margins)) > 0.03 and min(filter(None, ratios)) > 0.001):
        return False
    # The last state must not be a printed number, and leaving out repeats must change the mean.
    if min(abs(states[-1] - x) for move in moves for x in (start, *move)) < Fraction(2, 100):
        return False
    if abs(mean(states[1:]) - mean(b for a, b in pairwise(states) if a != b)) < 0.003:
        return False
    # The mistaken rules must end well apart from the right one, and from each other.
    ends = [follow(density, start, moves, rule)[0][-1] for rule in (reversed_rule, uphill_rule)]
    return all(high - low > Fraction(2, 100) for low, high in pairwise(sorted([*ends, states[-1]])))


@question(level=2, alone="a")
def metropolis_by_hand(draw: Draw) -> Question:
    from bayesdrill import mcmc

    quantity, (x, y) = draw.choice(SETTINGS), draw.sample(range(2, 6), 2)
    density, model, seed = partial(kernel, x, y), MODEL.format(n=x + y, x=x), draw.integer(1, 10**6)
    run = mcmc.sample(
        model, seed=seed, sampler="metropolis", step=0.3, chains=1, draws=100, warmup=0
    )
    log = [
        [Fraction(f"{v.item():.2f}") for v in (m.current, m.proposal - m.current, m.uniform)]
        for (m,) in run.log
        if isinstance(m, mcmc.Move)
    ]
    stretches = (
        (log[k][0], [(jump, u) for _, jump, u in log[k : k + STEPS]])
        for k in range(len(log) - STEPS)
    )
    suitable = (stretch for stretch in draw.shuffle(stretches) if is_instructive(density, *stretch))
    start, moves = next(suitable, (Fraction(0), []))
    draw.require(bool(moves))
    jumps, uniforms = zip(*moves, strict=True)
    walk = metropolis_walk(density, start, jumps, uniforms)
    states, ratios = follow(density, start, moves)
    first, last, total = start + jumps[0], states[-1], sum(states[1:])
    backwards = follow(density, start, moves, reversed_rule)[0]
    uphill = follow(density, start, moves, uphill_rule)[0]
    every = follow(density, start, moves, lambda *_: True)[0]
    visited = [new for old, new in pairwise(states) if new != old]
    shown = table(["Step", *range(1, STEPS + 1)], ["Jump", *jumps], ["$u$", *uniforms])
    worked = table(
        ["Step", "Proposal", "Ratio", "$u$", "Decision", "State"],
        *(
            [k + 1, old + jump, round(ratio, 3), u, "accept" if u < ratio else "reject", new]
            for k, ((jump, u), ratio, old, new) in enumerate(
                zip(moves, ratios, states, states[1:], strict=False)
            )
        ),
    )
    path = r" \to ".join(map(exact_text, states))
    reversal = """You accepted a move to a lower density when $u$ was *above* the ratio of the
        densities. Accept it when $u$ is below the ratio."""
    climbing = """You accepted only moves to a higher density. Also accept a move to a lower density
        when $u$ is below the ratio of the densities."""
    return Question(
        stem=r"""
            The posterior density of $p$, << quantity >>, is proportional to
            $p^{<< x >>} (1 - p)^{<< y >>}$ on $(0, 1)$, and is zero elsewhere. A Metropolis chain
            starts at $p = << start >>$. Each proposal is the current state plus a jump, which is
            drawn from a normal distribution with mean 0.""",
        values=locals(),
        hint="At each step, divide the density at the proposal by that at the current state.",
        parts=[
            Number(
                """
                The first jump is $<< first - start >>$. Find the acceptance probability at
                step 1.""",
                move_acceptance(density(start), density(first)),
                by_hand="(first/start)^x*((1 - first)/(1 - start))^y",
                working=r"""
                    The first proposal is $<< start >> + << first - start | bracket >>
                    = << first >>$. The jumps are symmetric about 0, so the acceptance probability
                    is $\min(1, r)$, where $r$ is the posterior density at the proposal divided by
                    that at the current state. The normalising constant cancels, so

                    $$r = \frac{<< first >>^{<< x >>} \times << 1 - first >>^{<< y >>}}
                    {<< start >>^{<< x >>} \times << 1 - start >>^{<< y >>}} << answer >>.$$

                    This is less than 1, so it is the acceptance probability.""",
                slips=[
                    Slip(
                        1,
                        """You inverted the ratio, which made it greater than 1. Put the density at
                        the proposal in the numerator.""",
                    ),
                    Slip(
                        1 - ratios[0], "This is the probability of rejection. Subtract it from 1."
                    ),
                    Slip(
                        ratios[0] / (1 + ratios[0]),
                        """You divided by the sum of both densities. Divide by the density at the
                        current state alone.""",
                    ),
                    Slip(
                        density(first),
                        """This is the unnormalised density at the proposal. Divide it by that at
                        the current state.""",
                    ),
                    Slip(
                        "(first/start)^(x - 1)*((1 - first)/(1 - start))^(y - 1)",
                        """
                        You subtracted 1 from each power, as if the powers were the parameters
                        of a beta distribution. Use the powers as they are given.""",
                    ),
                    Slip(
                        "(first/start)^(x + 1)*((1 - first)/(1 - start))^(y + 1)",
                        """
                        You used the parameters of the beta distribution as the powers. Use the
                        powers as they are given.""",
                    ),
                ],
            ),
            Number(
                """
                A proposal is accepted if the uniform draw $u$ is below its acceptance
                probability. The first five steps use these draws.

                << shown >>

                Find the state after the last step.""",
                walk.states[-1],
                decimals=2,
                by_hand="last",
                working="""
                    At each step, add the jump to the current state to get the proposal. Then find
                    the ratio of the density at the proposal to that at the current state, which is
                    0 for a proposal outside $(0, 1)$. The chain moves if $u$ is below this ratio,
                    and otherwise stays where it is. Starting from $<< start >>$, this gives:

                    << worked >>

                    So the state after the last step is $p << answer >>$.""",
                slips=[
                    Slip(backwards[-1], reversal),
                    Slip(uphill[-1], climbing),
                    Slip(
                        every[-1],
                        """You accepted every proposal inside $(0, 1)$. Accept one only when $u$ is
                        below the ratio of the densities.""",
                    ),
                    Slip(
                        start + sum(jumps),
                        "You added all five jumps. Add a jump only if its proposal is accepted.",
                    ),
                ],
            ),
            Number(
                """
                Find the estimate of the posterior mean that these five steps give. Do not count
                the starting value as a draw.""",
                walk.mean,
                by_hand="total/5",
                working="""
                    The chain moves whenever $u$ is below the ratio of the density at the proposal
                    to that at the current state. Including its start, its path is

                    $$<< path >>.$$

                    Every step gives one draw, so after a rejection the current state is recorded
                    again. These repeats give values of high density their correct weight. The
                    estimate is the average of the five states after the start, which is
                    $<< total >>/5 << answer >>$.""",
                slips=[
                    Slip(
                        mean(visited),
                        """You averaged only the accepted proposals. After each rejection, count the
                        current state again.""",
                    ),
                    Slip(mean(backwards[1:]), reversal),
                    Slip(mean(uphill[1:]), climbing),
                    Slip(
                        mean(states[:-1]) + mean(jumps),
                        "You averaged the proposals. Average the states after each step.",
                    ),
                ],
            ),
        ],
    )
