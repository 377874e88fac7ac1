"""`bayesdrill grade`"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from bayesdrill.cli import options, terminal
from bayesdrill.errors import BayesdrillError, counted, printable
from bayesdrill.folders import create_file, new_folder, save_over_earlier
from bayesdrill.marking.scheme_names import EXAM_SCHEMES, PLAIN

if TYPE_CHECKING:
    from bayesdrill.marking.grading import Grading
    from bayesdrill.marking.overrides import Override


@click.command()
@click.argument("key_path", metavar="KEY", type=click.Path(exists=True, path_type=Path))
@click.argument("responses", type=options.FILE)
@options.file_option("--roster", help="The class list, to find absent and unknown students.")
@options.file_option(
    "--overrides",
    help="Your own marks, such as a filled review.csv, or corrections to the key. They are kept "
    "for every later run.",
)
@options.bank_option
@click.option(
    "--scheme",
    metavar="S",
    help=f"For a past paper's key table: {', '.join(EXAM_SCHEMES)} or {PLAIN}.",
)
@options.file_option("--gradebook", help="Your Moodle or Canvas export, to copy with marks in.")
@click.option("--column", metavar="NAME", help="The gradebook's column to fill.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 10_000, min_open=True),
    metavar="N",
    help="The maximum mark of the gradebook's column, which Moodle's export lacks.",
)
@click.option(
    "--keep-negative",
    is_flag=True,
    help="Enter totals below zero in a Moodle gradebook whose item allows them, in place of 0.",
)
@click.option(
    "--key-is-right", is_flag=True, help="Give final marks even if hardly any answer fits the key."
)
@click.option(
    "--closes",
    metavar="TIME",
    help='The closing time, after which answers are held back, as in "2027-03-14 17:00".',
)
@click.option(
    "--accept-late", multiple=True, metavar="ID", help="Count this student's late answers."
)
@click.option(
    "--day-first/--month-first", default=None, help="How to read a date such as 3/4/2027."
)
@click.option(
    "--numbered-options",
    is_flag=True,
    help="Read 1 as option A, even where the options are numbers.",
)
@options.output_option(
    "The folder for the marks. By default it is a new one, but --json alone saves no files."
)
@options.json_option
def grade(
    key_path: Path,
    responses: Path,
    roster: Path | None,
    overrides: Path | None,
    banks: tuple[Path, ...],
    scheme: str | None,
    gradebook: Path | None,
    column: str | None,
    out_of: float | None,
    keep_negative: bool,
    key_is_right: bool,
    closes: str | None,
    accept_late: tuple[str, ...],
    day_first: bool | None,
    numbered_options: bool,
    output: Path | None,
    as_json: bool,
) -> None:
    """Mark answers, and write feedback and a class report.

    KEY is a key file, a folder written by `worksheet` or `exam`, or a past paper's key table.
    RESPONSES is a CSV file, a workbook or a form's export, with a `student` column and one for
    each label:

    \b
        student,Q1a,Q1b,Q2
        007,2/3,0.25,B

    \b
        bayesdrill grade sheet sheet/responses.xlsx -o marks
    """
    from bayesdrill.cli.grade_corrections import with_recomputed
    from bayesdrill.marking import outputs, published
    from bayesdrill.marking.bureau import read_sheet
    from bayesdrill.marking.closing_file import amended, closing_path, keep_closing, kept_closing
    from bayesdrill.marking.corrections import corrected
    from bayesdrill.marking.gradebook import fill_gradebook
    from bayesdrill.marking.grading import grade_class
    from bayesdrill.marking.item_analysis import Analysis
    from bayesdrill.marking.key_file import compact_json, find_key, load_key
    from bayesdrill.marking.overrides import kept_files, next_file, read_overrides
    from bayesdrill.marking.students import read_roster

    if (column or out_of or keep_negative) and not gradebook:
        raise click.UsageError("--column, --out-of and --keep-negative go with --gradebook FILE.")
    key_path = find_key(key_path)
    earlier_closing = kept_closing(closing_file := closing_path(key_path))
    closing = amended(earlier_closing, closes, day_first, accept_late)
    if earlier_closing.closes and not closes:
        terminal.notify(f"The closing time is {closing.closes}, as kept in {closing_file}")
    key = load_key(key_path, scheme)
    sheet = read_sheet(responses, key.labels)
    students = read_roster(roster) if roster else ()
    kept = [one for path in kept_files(key_path) for one in read_overrides(path)]
    new = read_overrides(overrides) if overrides else []
    new, recomputed = with_recomputed(key, key_path, kept, new, banks)
    now, corrections = corrected(key, [*kept, *new], recomputed)
    marked = grade_class(now, sheet, students, key_is_right, closing, numbered_options)
    grading = marked.overridden(kept, new)
    grading = replace(grading, notices=[*dict.fromkeys(corrections), *grading.notices])
    if new and (then := corrected(key, kept, recomputed, is_final=False)[0]) != now:
        marked = grade_class(then, sheet, students, key_is_right, closing, numbered_options)
    without_new = marked.overridden(kept).scripts if new else grading.scripts
    paper = published.paper_name(key, key_path)
    before = published.totals_of(without_new) if new else {}
    before |= published.last_published(paper, output.resolve().parent if output else Path())
    grading = replace(grading, changes=published.changes_since(before, grading.scripts))
    filled = (
        fill_gradebook(gradebook, grading, column, out_of, keep_negative) if gradebook else None
    )
    if output:
        inputs = [key_path, responses, *filter(None, [roster, gradebook])]
        _refuse_to_displace(output, inputs, [*kept, *new])
    if new and not (set(new) <= set(kept) and without_new == grading.scripts):
        for name, keys in recomputed.items():
            if not key_path.with_name(name).exists():
                create_file(key_path.with_name(name), compact_json(keys))
        create_file(saved := next_file(key_path), outputs.csv_bytes(outputs.overrides_table(new)))
        terminal.notify(f"The overrides are kept in {saved}, and apply to every later run.")
    elif overrides and not new:
        terminal.notify(f"{overrides} has nothing in its marks column, so it changes nothing.")
    if closing.closes and closing != earlier_closing:
        keep_closing(closing_file, closing)
        terminal.notify(f"The closing time is kept in {closing_file}, for every later run.")
    analysis = Analysis(grading.scripts)
    if output or filled or not as_json:
        from bayesdrill.render.marks_folder import NAMES, marks_files

        output = output or new_folder("marks")
        files = marks_files(grading, analysis, filled, paper)
        if earlier := save_over_earlier(output, files, NAMES):
            terminal.notify(f"The files of the last run are now in {earlier}")
    if as_json:
        terminal.print_json(outputs.marks_record(grading, analysis))
    else:
        from bayesdrill.render.terminal_marks import grading_terminal

        terminal.print_rich(*grading_terminal(grading))
    for notice in [*grading.notices, *(filled.notices if filled else ())]:
        terminal.notify(notice)
    if output:
        click.echo(printable(_closing(grading, output, bool(filled))), err=as_json)


def _refuse_to_displace(output: Path, inputs: Sequence[Path], known: Sequence["Override"]) -> None:
    from bayesdrill.marking.overrides import read_overrides
    from bayesdrill.marking.tables import NoHeaderError
    from bayesdrill.render.marks_folder import NAMES, REVIEW

    for path in inputs:
        if any(path.resolve().is_relative_to((output / name).resolve()) for name in NAMES):
            raise BayesdrillError(
                f"The marks would take the place of {path}. Give -o another folder."
            )
    with suppress(FileNotFoundError, NotADirectoryError, NoHeaderError):
        if not set(read_overrides(output / REVIEW)) <= set(known):
            raise BayesdrillError(
                f"{output / REVIEW} holds marks that are not yet applied. "
                f"Add --overrides {output / REVIEW}, or give -o another folder."
            )


def _closing(grading: "Grading", folder: Path, has_gradebook: bool) -> str:
    from bayesdrill.render.marks_folder import GRADEBOOK, REVIEW

    text = f"The marks, a report and feedback pages are in {folder}"
    text += f"\nImport {folder / GRADEBOOK} into your gradebook." * has_gradebook
    if in_doubt := sum(bool(script.doubt) for script in grading.scripts):
        text += (
            f"\nThe total and the feedback page are held back for {counted(in_doubt, 'script')}. "
            "Do as the notices say, and run this again."
        )
    if waiting := sum(len(script.pending) for script in grading.scripts if not script.doubt):
        review = terminal.quoted(folder / REVIEW)
        text += (
            f"\nAnswers awaiting a mark: {waiting}. Fill in the marks column of {review}, and "
            f"run this again with --overrides {review}"
        )
    return text
