"""Moodle XML: a category for each pool, and a question for each variant."""

import base64
import math
import re
from collections.abc import Sequence
from string import ascii_uppercase

from markupsafe import Markup

from bayesdrill.lms.items import Gap, QuizAnswer, QuizItem, in_folder
from bayesdrill.lms.pools import Pool
from bayesdrill.render.templating import new_environment


def moodle_xml(title: str, pools: Sequence[Pool]) -> bytes:
    return _ENVIRONMENT.get_template("lms/moodle.xml").render(title=title, pools=pools).encode()


def _midpoint(answer: QuizAnswer) -> str:
    return f"{(answer.low + answer.high) / 2:f}"


def _tolerance(answer: QuizAnswer) -> str:
    return f"{(answer.high - answer.low) / 2:f}"


def _whole_marks_factor(item: QuizItem) -> int:
    """A cloze takes only whole weights, so halves are doubled along with every other part."""
    return math.lcm(*(gap.marks.as_integer_ratio()[1] for gap in item.gaps))


def _cloze(gap: Gap, factor: int) -> str:
    # The question's files belong to its own text, so options with images stand above the gap.
    has_images = any("<img " in one.text for one in gap.answers)
    lettered = dict(zip(ascii_uppercase, gap.answers, strict=False)) if has_images else {}
    above = "".join(f"<p>({letter})</p>{one.text}" for letter, one in lettered.items())

    def alternative(place: int, one: QuizAnswer) -> str:
        if gap.kind == "number":
            text = f"{_midpoint(one)}:{_tolerance(one)}"
        else:
            text = f"({ascii_uppercase[place]})" if has_images else _in_cloze(one.text)
        # A gap's feedback appears in a popover, where MathJax never runs.
        feedback = f"#{_in_cloze(one.plain_feedback)}" if one.why else ""
        return f"{'=' if one.is_right else '%0%'}{text}{feedback}"

    kind = "NUMERICAL" if gap.kind == "number" else "MULTICHOICE_V"
    alternatives = "~".join(alternative(k, one) for k, one in enumerate(gap.answers))
    return f"{above}{{{int(gap.marks * factor)}:{kind}:{alternatives}}}"


def _in_cloze(markup: str) -> str:
    """Moodle decodes entities here, so those that must stay are written twice over."""
    text = " ".join(str(markup).replace("<p>", "").replace("</p>", " ").split())
    text = re.sub(r'<img [^>]*alt="([^"]*)">', r"[Image: \1]", text)
    text = text.replace("&#39;", "'").replace("&#34;", '"').replace("&", "&amp;")
    return text.replace("~", "∼").replace("}", r"\}").replace("#", r"\#")


def _text_and_files(markup: str, item: QuizItem) -> Markup:
    """Each text carries the files that it shows."""
    html = in_folder(str(markup), "@@PLUGINFILE@@").replace("]]>", "]]&gt;")
    files = (
        f'<file name="{name}" path="/" encoding="base64">{base64.b64encode(data).decode()}</file>'
        for name, data in item.files.items()
        if f"/{name}" in html
    )
    # In escaped HTML, Moodle's importer drops any space that stands alone between two tags.
    return Markup(f"<text><![CDATA[{html}]]></text>{''.join(files)}")


_ENVIRONMENT = new_environment()
_ENVIRONMENT.filters |= {
    "midpoint": _midpoint,
    "tolerance": _tolerance,
    "cloze": _cloze,
    "text_and_files": _text_and_files,
    "whole_marks_factor": _whole_marks_factor,
}
