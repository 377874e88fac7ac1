"""Irreducibility and aperiodicity, and what fails without them."""

from fractions import Fraction

from bayesdrill.questions import Choice, Draw, Multi, Number, Question, Slip, question, table
from bayesdrill.solver.results import long_run_shares, metropolis_matrix, period

# The lengths of a chain's two loops, for each of the periods 1, 2, 3 and 4.
LOOPS = [[(3, 7), (4, 7), (5, 8), (3, 8)], [(4, 6), (6, 8), (4, 10)], [(6, 9)], [(8, 12)]]
SETTINGS = ["infected trees in an orchard", "genes behind a trait", "red balls in an urn"]
TRUE = {
    "An irreducible chain on finitely many states has exactly one stationary distribution.": """
        Finiteness gives one, and irreducibility makes it unique. The period plays no part.""",
    "An irreducible chain that can stay put in at least one state is aperiodic.": """
        That state has a return time of 1, and all states of such a chain share a period.""",
    "In a finite irreducible chain, time averages converge even if the chain is periodic.": """
        The ergodic theorem needs no aperiodicity. Only the law at step $n$ may keep cycling.""",
    "A finite, irreducible, aperiodic chain has the same limiting law from every start.": """
        This is the convergence theorem, and the limit is the stationary distribution.""",
    "A Gibbs sampler can fail to be irreducible.": """
        If all the mass is on $(0, 0)$ and $(1, 1)$, changing one coordinate never moves it.""",
}
FALSE = {
    "Detailed balance with the target ensures convergence to it from every start.": """
        A chain that never moves is in detailed balance with every target.""",
    "A chain that can never stay put is periodic.": """
        With loops of lengths 2 and 3, the return times have greatest common divisor 1.""",
    "A finite chain with exactly one stationary distribution is irreducible.": """
        If state 1 leads to state 2, which is never left, the only stationary law is $(0, 1)$.""",
    "An irreducible, aperiodic chain has exactly its limiting law after finitely many steps.": """
        With two states and a chance 0.1 of switching, the gap shrinks as $0.8^n$, never to 0.""",
    "An irreducible chain on infinitely many states has a stationary distribution.": """
        The symmetric random walk on the integers is irreducible, and has none.""",
}


@question(level=3)
def reach_and_period(draw: Draw) -> Question:
    short, long = draw.choice(draw.choice(LOOPS))
    ring = draw.shuffle(range(long))
    leads = {state: [ring[(k + 1) % long]] for k, state in enumerate(ring)}
    leads[ring[short - 1]].append(ring[0])
    moves = [[Fraction(j in leads[i], len(leads[i])) for j in range(long)] for i in range(long)]
    divisor = round(period(moves, 0).value)
    shown = table(
        ["From", *range(1, long + 1)],
        ["To", *(", ".join(str(j + 1) for j in sorted(leads[i])) for i in range(long))],
    )
    loop = [state + 1 for state in ring[:short]]

    things, size, stride = draw.choice(SETTINGS), draw.integer(7, 9), draw.integer(2, 3)
    weights, start = [draw.integer(1, 9) for _ in range(size)], draw.integer(1, size)
    proposal = [[Fraction(abs(i - j) == stride, 2) for j in range(size)] for i in range(size)]
    for i, row in enumerate(proposal):
        row[i] = Fraction(1) - sum(row)
    reached = [k for k in range(1, size + 1) if (k - start) % stride == 0]
    weight, within, total = weights[start - 1], sum(weights[k - 1] for k in reached), sum(weights)
    count = len(reached)
    target = table(["$k$", *range(1, size + 1)], ["Weight", *weights])
    return Question(
        stem="""
            Two chains are to be checked before their limits are trusted. Chain A moves as in this
            table. Where two states are listed, each has probability $1/2$.

            << shown >>

            Chain B is a Metropolis sampler for $k$, the number of << things >>, whose posterior
            probabilities are proportional to these weights.

            << target >>

            It proposes $k - << stride >>$ or $k + << stride >>$ with equal probability, and rejects
            any proposal outside the table. It starts at $k = << start >>$.""",
        values=locals(),
        hint="Draw each chain's possible moves, and see where they lead and when they return.",
        parts=[
            Choice(
                "Find the period of chain A. An aperiodic chain has period 1.",
                "$<< divisor >>$",
                working=r"""
                    One loop passes through all << long >> states, so the chain is irreducible, and
                    its states share a period. The only other loop is through $<< loop >>$, of
                    length << short >>. Every return is made of these loops, so the period is
                    $\gcd(<< short >>, << long >>) = << divisor >>$.
                    Unless it is 1, the distribution at step $n$ from a fixed start keeps cycling,
                    and has no limit.""",
                slips=[
                    Slip(
                        f"${other}$",
                        f"{other} divides both loops' lengths, but is not the greatest that does."
                        if divisor % other == 0
                        else f"{other} does not divide both << short >> and << long >>.",
                    )
                    for other in range(1, 5)
                    if other != divisor
                ],
            ),
            Number(
                "Find the long-run share of chain B's draws that equal << start >>.",
                long_run_shares(metropolis_matrix(weights, proposal), start - 1)[start - 1],
                by_hand="weight/within",
                working="""
                    Steps of << stride >> reach only $k = << reached >>$, so the chain is not
                    irreducible. Detailed balance still holds among those states, so it samples the
                    posterior restricted to them: $<< weight >>/<< within >> << answer >>$. The true
                    posterior probability is $<< weight >>/<< total >>$, which no length of run
                    would find.""",
                slips=[
                    Slip("weight/total", "That is the posterior, but some states are never seen."),
                    Slip("1/count", "That takes the states it can reach as equally likely."),
                    Slip("within/total", "That is the posterior mass of all that it can reach."),
                    Slip("weight/(within - weight)", "That is the odds, not the share."),
                ],
            ),
            Multi(
                "Which of these statements hold for Markov chains in general?",
                true=TRUE,
                false=FALSE,
            ),
        ],
    )
