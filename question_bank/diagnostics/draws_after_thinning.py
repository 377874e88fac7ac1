"""Counting the draws that remain after warm-up and thinning."""

from bayesdrill.questions import Count, Draw, Question, Slip, question
from bayesdrill.solver.results import draws_kept, iterations_needed

SETTINGS = [
    "a variety trial",
    "a fertiliser response curve",
    "district rice yields",
    "the milk records of a dairy herd",
]
THINNING = {2: "second", 4: "fourth", 5: "fifth", 10: "tenth", 20: "twentieth"}


@question(level=1)
def draws_after_thinning(draw: Draw) -> Question:
    subject, chains, thin = draw.choice(SETTINGS), draw.integer(2, 6), draw.choice(list(THINNING))
    warmup = draw.integer(500, 3000, 500)
    iterations = warmup + draw.integer(2000, 12000, 1000)
    each = (iterations - warmup) // thin
    wanted = chains * 100 * (each // 100 + draw.integer(2, 12))
    ordinal = THINNING[thin]
    return Question(
        stem="""
            A model for << subject >> is fitted with << chains >> chains. Each runs for
            << iterations >> iterations, of which the first << warmup >> are discarded as warm-up.
            The rest are thinned: only every << ordinal >> one is kept, starting with the
            << ordinal >> after warm-up.""",
        values=locals(),
        hint="Follow one chain through warm-up and then thinning, before you pool the chains.",
        parts=[
            Count(
                "How many draws of each parameter are kept, over all the chains?",
                draws_kept(chains=chains, iterations=iterations, warmup=warmup, thin=thin),
                by_hand="chains*(iterations - warmup)/thin",
                working=r"""
                    Each chain keeps $(<< iterations >> - << warmup >>)/<< thin >> = << each >>$, so
                    the total is $<< chains >> \times << each >> << answer >>$. Thinning saves
                    storage, but adds no information.""",
                slips=[
                    Slip(each, "That counts one chain only."),
                    Slip("chains*iterations/thin", "That keeps the warm-up."),
                    Slip("(chains*iterations - warmup)/thin", "Every chain has its own warm-up."),
                    Slip("chains*(iterations - warmup)", "That leaves out the thinning."),
                ],
            ),
            Count(
                """
                A second run, with as many chains and the same warm-up and thinning, must keep
                << wanted >> draws in all. Find the least number of iterations for each chain,
                including its warm-up.""",
                iterations_needed(wanted, chains=chains, warmup=warmup, thin=thin),
                by_hand="warmup + thin*wanted/chains",
                working=r"""
                    Each chain must keep $<< wanted >>/<< chains >> = << wanted/chains >>$, so it
                    needs $<< warmup >> + << thin >> \times << wanted/chains >> << answer >>$.""",
                slips=[
                    Slip("thin*wanted/chains", "That leaves out the warm-up."),
                    Slip("warmup + thin*wanted", "That asks one chain to supply every draw."),
                    Slip("warmup + wanted/chains", "That leaves out the thinning."),
                    Slip("thin*(warmup + wanted/chains)", "The warm-up is counted unthinned."),
                ],
            ),
        ],
    )
