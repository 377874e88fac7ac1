"""The Jinja templates and fonts that ship with the package."""

from importlib.resources import files
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined, select_autoescape

TEMPLATES = Path(str(files("bayesdrill.templates")))


def new_environment() -> Environment:
    """Its delimiters are << >> and <% %>, since braces belong to LaTeX, Typst and CSS."""
    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        variable_start_string="<<",
        variable_end_string=">>",
        block_start_string="<%",
        block_end_string="%>",
        comment_start_string="<#",
        comment_end_string="#>",
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
        autoescape=select_autoescape(["html", "svg", "xml"]),
        auto_reload=False,
    )
