"""A lesson's sections, and the lesson in the terminal."""

import re

from rich.console import Group

from bayesdrill.prose.markdown import Prose, parse_prose
from bayesdrill.questions.lessons import Lesson
from bayesdrill.render.terminal import plain, prose_text, sections_terminal, spaced


def lesson_sections(lesson: Lesson) -> list[tuple[str, Prose]]:
    """A heading is plain text in every format, so any maths in it is written in characters."""
    return [(_heading_text(heading), parse_prose(text)) for heading, text in lesson.sections]


def lesson_terminal(title: str, lesson: Lesson) -> Group:
    return spaced([plain(title, "bold underline"), sections_terminal(lesson_sections(lesson))])


def _heading_text(heading: str) -> str:
    # Markdown would take "1. Priors" for a list.
    return prose_text(parse_prose(re.sub(r"^(\d+)([.)])", r"\1\\\2", heading)))
