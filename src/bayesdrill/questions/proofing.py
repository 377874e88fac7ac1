"""An instructor's text, checked for faults of typesetting while its line is still known."""

import re
from contextlib import suppress
from pathlib import Path

from bayesdrill.catalogue.files import read_source
from bayesdrill.prose.images import ImageError, image_digest, image_path, load_image
from bayesdrill.prose.markdown import IMAGE, SPANS, parse_prose, refuse_unclosed
from bayesdrill.prose.maths import parse_maths
from bayesdrill.questions.lines import Text, at_line


class Proofreader:
    """Reads one variant's texts, and gathers the images that they include."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.images: dict[str, bytes] = {}

    def read(self, filled: str, source: str) -> str:
        """The filled text, with each image under its stored name. `source` is as it was written."""

        def checked(span: re.Match[str]) -> str:
            with at_line(_line_of(span, source)):
                refuse_unclosed(span)
                if span["maths"]:
                    parse_maths(" ".join(span["maths"].split("\n")), len(span["dollars"]) == 2)
                if span["file"] is None or span["file"] in self.images:
                    return span[0]
                name, self.images[name] = load_image(self._folder, span["file"])
                return f"![{span['description']}]({name})"

        text = SPANS.sub(checked, filled)
        with at_line(source):
            parse_prose(text)
        return text


def image_digests(path: Path) -> list[str]:
    """A digest of each image that a question's file names."""
    digests = []
    for found in IMAGE.finditer(read_source(path)):
        # A faulty one is reported, with its line, if the question is set.
        with suppress(ImageError, OSError):
            digests.append(image_digest(image_path(path.parent, found["file"]).read_bytes()))
    return digests


def _line_of(span: re.Match[str], source: str) -> int | None:
    """A placeholder may have added lines, such as a table's, so the lines are counted last."""
    if not isinstance(source, Text):
        return None
    before = span.string.count("\n", 0, span.start())
    if span.string.count("\n") != source.count("\n"):
        before = source.count("\n", 0, max(source.find(span.string[span.start() :][:8]), 0))
    return source.line + before
