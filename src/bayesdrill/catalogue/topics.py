"""Each topic's title and lesson, found without running anything."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from bayesdrill.catalogue.files import BUILT_IN, TOPICS, plain_name, read_source
from bayesdrill.catalogue.headings import front_matter_lines

LESSON_FILE = "_lesson.md"


def lesson_paths(own: Iterable[Path] = ()) -> dict[str, Path]:
    """Each topic's lesson, in teaching order. An instructor's replaces the built-in one."""
    folders = [BUILT_IN, *own]
    paths = (path for folder in folders for path in sorted(folder.glob(f"*/{LESSON_FILE}")))
    found = {plain_name(path.parent.name): path for path in paths}
    return {topic: found[topic] for topic in (*TOPICS, *found) if topic in found}


def topic_title(topic: str, own: Iterable[Path] = ()) -> str:
    """The title of its lesson, or else its name in words."""
    return _titles(tuple(own)).get(topic) or topic.replace("-", " ").capitalize()


@cache
def _titles(own: tuple[Path, ...]) -> dict[str, str]:
    return {topic: _title(read_source(path)) for topic, path in lesson_paths(own).items()}


def _title(text: str) -> str:
    heading = "\n".join(text.split("\n")[: front_matter_lines(text)])
    found = re.search(r"^title: *(.*)", heading, re.MULTILINE | re.IGNORECASE)
    return found[1].strip(" \"'") if found else ""
