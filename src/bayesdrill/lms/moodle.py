"""Moodle XML: a category for each pool, and a question for each variant."""

import base64
import math
from collections.abc import Sequence

from markupsafe import Markup

from bayesdrill.lms.items import Gap, QuizAnswer, QuizItem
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
    def alternative(one: QuizAnswer) -> str:
        is_number = gap.kind == "number"
        text = f"{_midpoint(one)}:{_tolerance(one)}" if is_number else _in_cloze(one.text)
        # A gap's feedback appears in a popover, where MathJax never runs.
        feedback = f"#{_in_cloze(one.plain_feedback)}" if one.why else ""
        return f"{'=' if one.is_right else '%0%'}{text}{feedback}"

    kind = "NUMERICAL" if gap.kind == "number" else "MULTICHOICE_V"
    return f"{{{int(gap.marks * factor)}:{kind}:{'~'.join(map(alternative, gap.answers))}}}"


def _in_cloze(markup: str) -> str:
    """Moodle decodes entities here, so those that must stay are written twice over."""
    text = " ".join(str(markup).replace("<p>", "").replace("</p>", " ").split())
    text = text.replace("&#39;", "'").replace("&#34;", '"').replace("&", "&amp;")
    return text.replace("~", "∼").replace("}", r"\}").replace("#", r"\#")


def _cdata(markup: str) -> Markup:
    """In escaped HTML, Moodle's importer drops any space that stands alone between two tags."""
    return Markup(f"<![CDATA[{str(markup).replace(']]>', ']]&gt;')}]]>")


_ENVIRONMENT = new_environment()
_ENVIRONMENT.filters |= {
    "midpoint": _midpoint,
    "tolerance": _tolerance,
    "cloze": _cloze,
    "cdata": _cdata,
    "whole_marks_factor": _whole_marks_factor,
    "base64": lambda data: base64.b64encode(data).decode(),
}
