"""`bayesdrill show`"""

from pathlib import Path

import click

from bayesdrill.cli import options, terminal
from bayesdrill.errors import BayesdrillError


@click.command()
@click.argument("question_id", metavar="ID", shell_complete=options.complete_id)
@options.seed_option(bits=16)
@click.option("--solution", "solved", is_flag=True, help="Add the worked solution.")
@click.option("--hint", "hinted", is_flag=True, help="Add a hint that names the method.")
@options.scheme_option
@options.bank_option
@options.json_option
def show(
    question_id: str,
    seed: int,
    solved: bool,
    hinted: bool,
    scheme: str,
    banks: tuple[Path, ...],
    as_json: bool,
) -> None:
    """Print one question. Its JSON always holds the answers.

    \b
        bayesdrill show conjugate/germination --seed 1 --solution
    """
    from bayesdrill.marking.schemes import find_scheme
    from bayesdrill.prose.markdown import parse_prose
    from bayesdrill.questions.bank import find_all
    from bayesdrill.questions.variants import make_variant
    from bayesdrill.questions.working import WORKING_RULE
    from bayesdrill.render.document import build_question
    from bayesdrill.render.terminal import prose_terminal
    from bayesdrill.render.terminal_question import question_terminal

    entry, *others = find_all([question_id], banks)
    if others:
        raise BayesdrillError(f"{entry.topic} is a topic. Give one ID, such as {entry.id}.")
    variant = make_variant(entry, find_scheme(scheme), seed)
    question = variant.question
    # Built for JSON too, so that maths which will not typeset is always reported.
    document = build_question(variant, solved=solved or as_json)
    if as_json:
        terminal.print_json(
            {
                "id": question.id,
                "seed": str(seed),
                "stem": question.stem,
                "charts": question.charts,
                "hint": question.hint,
                "values": question.values,
                "parts": variant.parts,
                "solution": variant.solution,
            }
        )
        return
    terminal.print_rich(question_terminal(document))
    if hinted:
        terminal.print_rich(
            "", prose_terminal(parse_prose(f"**Hint.** {question.hint or 'It has none.'}"))
        )
    if not solved:
        terminal.notify(f"\n{WORKING_RULE}")
        terminal.notify(f"For the solution, run this again with: --seed {seed} --solution")
