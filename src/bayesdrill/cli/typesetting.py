"""A document of titled sections, written as one PDF or HTML file."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from bayesdrill.errors import BayesdrillError
from bayesdrill.folders import replace_own_file


def check_page_name(output: Path | None) -> None:
    if output and output.suffix.lower() not in (".pdf", ".html"):
        raise BayesdrillError(f"-o needs a name that ends in .pdf or .html, not {output}.")


def write_page(
    output: Path,
    command: str,
    heading: str,
    sections: Sequence[object],
    images: Mapping[str, bytes] | None = None,
) -> None:
    """It replaces only a file that the same command wrote."""
    from bayesdrill.render.html import html_page, with_images
    from bayesdrill.render.pdf import pdf_pages

    # A user's own notes may well mention the command, but not in these words.
    mark = f"bayesdrill {command}, whose next run may replace this file"
    content = {"heading": heading, "footer": "", "mark": mark, "sections": sections}
    images = images or {}
    if output.suffix.lower() == ".pdf":
        page = pdf_pages("solution", **content, images=images)
    else:
        page = with_images(html_page("solution", **content), images).encode()
    replace_own_file(output, page, mark.encode())
