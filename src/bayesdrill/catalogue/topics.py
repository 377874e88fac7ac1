"""Each topic's title and lesson, found without running anything."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bayesdrill.catalogue.files import (
    BUILT_IN,
    TOPICS,
    is_built_in,
    lesson_files,
    plain_name,
    read_source,
)
from bayesdrill.catalogue.headings import front_matter_lines
from bayesdrill.errors import BayesdrillError, one_line, unknown_name


def lesson_paths(own: Iterable[Path] = ()) -> dict[str, Path]:
    """Each topic's lesson, in teaching order. An instructor's replaces the built-in one."""
    found: dict[str, Path] = {}
    for folder in dict.fromkeys(path.resolve() for path in [BUILT_IN, *own]):
        for path in lesson_files(folder):
            topic = plain_name(path.parent.name)
            if topic in found and not is_built_in(found[topic]):
                raise BayesdrillError(f"{path} and {found[topic]} teach one topic. Keep only one.")
            found[topic] = path
    return {topic: found[topic] for topic in (*TOPICS, *found) if topic in found}


def topic_title(topic: str, own: Iterable[Path] = ()) -> str:
    """The title of its lesson, or else of the built-in lesson, or else its name in words."""
    title = _titles(tuple(path.resolve() for path in own)).get(topic) or _titles(()).get(topic)
    return title or topic.replace("-", " ").capitalize()


def find_lesson(typed: str, own: tuple[Path, ...]) -> tuple[str, Path]:
    """A topic and its lesson, from the topic's name or title, or the ID of one of its questions."""
    paths, wanted = lesson_paths(own), plain_name(typed)
    names = {plain_name(topic_title(x, own)): x for x in paths} | {x: x for x in paths}
    if topic := names.get(wanted) or names.get(wanted.partition("/")[0].replace(" ", "-")):
        return topic, paths[topic]
    raise BayesdrillError(unknown_name("lesson for the topic", typed, paths))


@cache
def _titles(own: tuple[Path, ...]) -> dict[str, str]:
    return {topic: _title(read_source(path)) for topic, path in lesson_paths(own).items()}


def _title(text: str) -> str:
    heading = "\n".join(text.split("\n")[: front_matter_lines(text)])
    found = re.search(r"""^ *title *:[ \t]*(["']?)(.*?)\1[ \t]*$""", heading, re.M | re.I)
    return one_line(found[2]) if found else ""
