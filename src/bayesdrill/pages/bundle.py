"""One HTML file with its data, script, styles and fonts inside."""

import base64
import gzip
import hashlib

import msgspec
from markupsafe import Markup

from bayesdrill.history.answers import PROGRESS_FORMAT
from bayesdrill.pages.rules import rules_script
from bayesdrill.render.html import html_page
from bayesdrill.render.templating import TEMPLATES

_SHARED_SCRIPTS = ("arithmetic", "readings", "marker", "page")
_OWN_SCRIPTS = {
    "practice": ("student", "progress_file", "practice_question", "practice"),
    "mock": ("calculator", "mock_result", "mock"),
}


def study_page(name: str, data: dict[str, object], **content: object) -> bytes:
    names = (*_SHARED_SCRIPTS, *_OWN_SCRIPTS[name])
    files = ((TEMPLATES / "scripts" / f"{x}.js").read_text("utf-8") for x in names)
    script = "\n".join([rules_script(), *files])
    # MathML is wordy, and shrinks about tenfold.
    packed = gzip.compress(msgspec.json.encode({**data, "format": PROGRESS_FORMAT}), 6, mtime=0)
    return html_page(
        name,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        data=base64.b64encode(packed).decode(),
        **content,
    ).encode()
