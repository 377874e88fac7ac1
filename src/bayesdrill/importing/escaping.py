"""Typed text as Markdown that prints as it was typed, but for its maths, which is typeset."""

import re
import unicodedata
from collections.abc import Iterator

from bayesdrill.questions.documents.outline import FIELDS

_MATHS = re.compile(
    r"\\\$|\\\((?P<inline>.+?)\\\)|(?P<shown>\\\[.+?\\\]|\$\$.+?\$\$)"
    r"|(?P<alone>\\begin\{(?P<name>[a-z]+\*?)\}.+?\\end\{(?P=name)\})"
    r"|\$(?P<dollars>(?:\\.|[^$\\])+)\$(?!\d)",
    re.DOTALL,
)
_SIGN_OF_LATEX = re.compile(r"\\[a-zA-Z]|[\^{]|_\w\b")
# Signs that Markdown, a placeholder or a comment would take for their own.
_SPECIAL = re.compile(
    r"[\\`$*]|(?<![^\W_])_|_(?![^\W_])|<(?=<)|(?<=<)(?:<|!(?=--))|>(?=>)|(?<=>)>|(?<=!)\[|\{(?=\w+\})"
)
_LINE_START = re.compile(
    rf"^(?:(?:{'|'.join(FIELDS)})(?=:)|\d+(?=[.)](?: |$))|(?=[#>:|~\[]|[-+](?![\w.])))",
    re.IGNORECASE,
)
_UNSEEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\xad\u200b\u2060\ufeff\u202a-\u202e]")


def as_markdown(text: str, joint: str = "\n\n") -> str:
    """Each line of the text is a paragraph, unless the `joint` between lines is a space."""
    marked = ""
    for words, latex, dollars in _pieces(text):
        marked += _SPECIAL.sub(lambda found: f"\\{found[0]}", words)
        if latex:
            # Two formulas side by side would read as one that is displayed.
            gap = " " if marked.endswith("$") else ""
            marked += f"{gap}{dollars}{_safe_latex(latex)}{dollars}"
    lines = filter(None, (" ".join(line.split()) for line in marked.splitlines()))
    return joint.join(_LINE_START.sub(lambda found: f"{found[0]}\\", line) for line in lines)


def as_title(text: str) -> str:
    """Its words on one line, with each formula's commands as bare names."""
    pieces = (words + re.sub(r"[\\{}]+", " ", latex).strip() for words, latex, _ in _pieces(text))
    return " ".join("".join(pieces).replace("<!--", "").split())


def _pieces(text: str) -> Iterator[tuple[str, str, str]]:
    """Some words, then any formula after them, with the dollar signs that it needs."""
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", text))
    start = position = 0
    while found := _MATHS.search(text, position):
        if found["dollars"] and not _is_maths(found):
            position = found.start() + 1
            continue
        words = text[start : found.start()]
        if shown := found["alone"] or (found["shown"] or "")[2:-2]:
            yield words, shown.strip(), "$$"
        elif inline := found["inline"] or found["dollars"]:
            yield words, inline.strip(), "$"
        else:
            yield f"{words}$", "", ""
        start = position = found.end()
    yield text[start:], "", ""


def _is_maths(found: re.Match[str]) -> bool:
    """Whether the text between two dollar signs is a formula, and not money or R's `df$x`."""
    inner, before = found["dollars"], found.string[: found.start()][-1:]
    after = found.string[found.end() :][:1]
    if inner[-1].isspace() and not inner[0].isspace() and (inner[0].isdigit() or before.isalnum()):
        return False
    if _SIGN_OF_LATEX.search(inner):
        return True
    if (before.isalnum() and after.isalnum()) or before.isdigit() or not re.search(r"\w", inner):
        return False
    has_a_word = re.search(r"(?<![^\s(])[a-zA-Z]{2,}(?![^\s,.?)])", inner)
    is_padded = inner != inner.strip()
    return not (has_a_word and (is_padded or (inner[0].isdigit() and "=" not in inner)))


def _safe_latex(latex: str) -> str:
    latex = re.sub(
        r"\\.|[%$]", lambda x: x[0] if x[0][1:] else f"\\{x[0]}", " ".join(latex.split())
    )
    return re.sub(r"<(?=<|!--)|>(?=>)", r"\g<0> ", latex)
