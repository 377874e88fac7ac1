"""`bayesdrill show`"""

from pathlib import Path

import click

from bayesdrill.cli import common


@click.command()
@click.argument("question_id", metavar="ID")
@common.seed_option(bits=16)
@click.option("--solution", "solved", is_flag=True, help="Add the worked solution.")
@common.scheme_option
@common.bank_option
@common.json_option
def show(
    question_id: str, seed: int, solved: bool, scheme: str, banks: tuple[Path, ...], as_json: bool
) -> None:
    """Print one question. Its JSON always holds the answers."""
    from bayesdrill.marking.schemes import find_scheme
    from bayesdrill.questions.bank import load_bank
    from bayesdrill.questions.selection import find
    from bayesdrill.questions.variants import make_variant
    from bayesdrill.render.document import build_question
    from bayesdrill.render.terminal_question import question_terminal

    variant = make_variant(find(load_bank(banks), question_id), find_scheme(scheme), seed)
    question = variant.question
    # Built for JSON too, so that maths which will not typeset is always reported.
    document = build_question(variant, solved=solved or as_json)
    if as_json:
        common.print_json(
            {
                "id": question.id,
                "seed": str(seed),
                "stem": question.stem,
                "values": question.values,
                "parts": variant.parts,
                "solution": variant.solution,
            }
        )
        return
    common.print_rich(question_terminal(document))
    if not solved:
        common.notify(f"\nFor the solution, run this again with: --seed {seed} --solution")
