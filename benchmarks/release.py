"""Release 0.1.0, taken from the repository's history, to run beside the installed package."""

import compileall
import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

from processes import run

COMMIT = "c032c2c"
PACKAGES = ("bayesdrill", "bayesdrill.question_bank", "bayesdrill.templates")
_WHERE_IMPORTED = """
import multiprocessing, pydoc, sys
paths = [f"{name}.__path__" for name in sys.argv[1:]]
with multiprocessing.get_context("spawn").Pool(1) as pool:
    for path in [*map(pydoc.locate, paths), *pool.map(pydoc.locate, paths)]:
        print(*path, sep="\\n")
"""


def unpack_release(folder: Path) -> Path:
    """The folder to import it from, laid out as pip would. Both sides are compiled."""
    archive, source = str(folder / "release.tar"), folder / "src"
    parts = ["src", "question_bank", "templates"]
    repository = Path(__file__).resolve().parent.parent
    if subprocess.call(["git", "archive", "-o", archive, COMMIT, *parts], cwd=repository):
        sys.exit(f"This benchmark needs a clone of the repository with commit {COMMIT}.")
    subprocess.check_call(["tar", "-xf", archive, "-C", folder])
    for name in parts[1:]:
        (folder / name).rename(source / "bayesdrill" / name)
    for path in [source, *map(files, PACKAGES)]:
        compileall.compile_dir(str(path), quiet=1)
    found = run("-c", _WHERE_IMPORTED, *PACKAGES, source=source, folder=folder).output
    wanted = [str(source.joinpath(*name.split("."))) for name in PACKAGES]
    if found.splitlines() != 2 * wanted:
        sys.exit(f"The release should be imported from {source}, but these were used:\n{found}")
    return source


def question_ids(source: Path) -> list[str]:
    listing = run("-m", "bayesdrill", "list", "--json", source=source).output
    return [entry["id"] for entry in json.loads(listing)]
