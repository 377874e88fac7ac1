"""`bayesdrill learn`"""

from pathlib import Path

import click

from bayesdrill.catalogue.files import TOPICS, plain_name
from bayesdrill.catalogue.topics import lesson_paths, topic_title
from bayesdrill.cli import options, terminal
from bayesdrill.cli.typesetting import check_page_name, write_page
from bayesdrill.errors import BayesdrillError, printable, unknown_name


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
    paths = lesson_paths(banks)
    if not topic:
        if output:
            raise BayesdrillError("Name the topic to typeset, as in `bayesdrill learn decision`.")
        _list({name: topic_title(name, banks) for name in paths}, as_json)
        return
    name = _topic_of(topic, {name: topic_title(name, banks) for name in paths})
    check_page_name(output)

    from bayesdrill.prose.markdown import parse_prose
    from bayesdrill.questions.lessons import read_lesson
    from bayesdrill.render.solution import SolutionSection
    from bayesdrill.render.terminal import plain, sections_terminal

    lesson, title = read_lesson(paths[name]), topic_title(name, banks)
    sections = [SolutionSection(heading, parse_prose(text)) for heading, text in lesson.sections]
    if output:
        write_page(output, "learn", title, sections, lesson.images)
        terminal.notify(f"The lesson is in {output}")
    if as_json:
        listed = [{"title": heading, "text": text} for heading, text in lesson.sections]
        terminal.print_json({"topic": name, "title": title, "sections": listed})
    elif not output:
        terminal.print_rich(
            plain(title, "bold"), sections_terminal((x.title, x.text) for x in sections)
        )
        terminal.notify(f"\nTo practise this topic: bayesdrill drill --topic {name}")


def _topic_of(typed: str, titles: dict[str, str]) -> str:
    """A topic by its name, by its title, or by the ID of one of its questions."""
    for name, title in titles.items():
        if plain_name(typed).partition("/")[0] in (name, plain_name(title)):
            return name
    raise BayesdrillError(unknown_name("lesson for the topic", typed, titles))


def _list(titles: dict[str, str], as_json: bool) -> None:
    if as_json:
        terminal.print_json([{"topic": name, "title": title} for name, title in titles.items()])
        return
    width = max(map(len, titles), default=0)
    for name, title in titles.items():
        click.echo(printable(f"{name:{width}}  {title}"))
    terminal.notify("\nTo read one: bayesdrill learn TOPIC")
