"""`bayesdrill learn`"""

from pathlib import Path

import click

from bayesdrill.catalogue.files import TOPICS, question_paths
from bayesdrill.catalogue.topics import find_lesson, lesson_paths, topic_title
from bayesdrill.cli import options, terminal
from bayesdrill.cli.typesetting import check_page_name, write_page
from bayesdrill.errors import BayesdrillError, printable


@click.command()
@click.argument("topic", required=False, shell_complete=options.completing(lambda: TOPICS))
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Typeset the lesson as FILE.pdf or FILE.html.",
)
@options.bank_option
@options.json_option
def learn(topic: str | None, output: Path | None, banks: tuple[Path, ...], as_json: bool) -> None:
    """Read a topic's lesson. With no topic, list the lessons.

    \b
        bayesdrill learn decision
        bayesdrill learn testing -o testing.pdf
    """
    if not topic:
        if output:
            raise BayesdrillError("Name the topic to typeset, as in `bayesdrill learn decision`.")
        _list(banks, as_json)
        return
    name, path = find_lesson(topic, banks)
    check_page_name(output)

    from bayesdrill.questions.lessons import read_lesson
    from bayesdrill.render.solution import SolutionSection
    from bayesdrill.render.terminal_lesson import lesson_sections, lesson_terminal

    lesson, title = read_lesson(path), topic_title(name, banks)
    if output:
        sections = [SolutionSection(*section) for section in lesson_sections(lesson)]
        write_page(output, "learn", title, sections, lesson.images)
        terminal.notify(f"The lesson is in {output}")
    if as_json:
        listed = [{"title": heading, "text": text} for heading, text in lesson.sections]
        terminal.print_json({"topic": name, "title": title, "sections": listed})
    elif not output:
        terminal.print_rich(lesson_terminal(title, lesson))
        _suggest_drill(name, banks)


def _suggest_drill(topic: str, banks: tuple[Path, ...]) -> None:
    """A lesson may have no questions."""
    if any(name.startswith(f"{topic}/") for name in question_paths(banks)):
        command = f"bayesdrill drill --topic {terminal.quoted(Path(topic))}"
        terminal.notify(
            f"\nTo practise this topic: {command}{terminal.repeated_options(None, banks)}"
        )


def _list(banks: tuple[Path, ...], as_json: bool) -> None:
    titles = {name: topic_title(name, banks) for name in lesson_paths(banks)}
    if as_json:
        terminal.print_json([{"topic": name, "title": title} for name, title in titles.items()])
        return
    width = max(map(len, titles), default=0)
    for name, title in titles.items():
        click.echo(printable(f"{name:{width}}  {title}"))
    first = next(iter(titles)) + terminal.repeated_options(None, banks)
    terminal.notify(f"\nTo read one: bayesdrill learn {first}")
