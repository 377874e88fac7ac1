"""Reading what the commands write."""

import json
from pathlib import Path

from pypdf import PdfReader


def paper(folder):
    return json.loads(Path(folder, "key.json").read_text("utf-8"))["papers"][0]


def pdf_pages(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def progress(cli, *options):
    return json.loads(cli("progress", "--history", "h.db", "--json", *options).stdout)
