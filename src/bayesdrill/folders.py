"""Saving output so that nothing is overwritten, and no file is left half written."""

import csv
import errno
import io
import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import BinaryIO

from bayesdrill.errors import BayesdrillError


def refuse_handout_folder(path: Path) -> None:
    """Keeps answers out of an exam's `students` folder, which also holds its later sittings."""
    # Either the path or that folder may be a link, so look both ways.
    for whole in map(Path, (os.path.abspath(path), os.path.realpath(path))):  # noqa: PTH100
        for folder in (whole, *whole.parents):
            key = folder.parent / "instructor" / "key.json"
            if folded(folder.name) == "students" and os.path.isfile(key):  # noqa: PTH113
                raise BayesdrillError(
                    f"{folder} is handed out to students, and this command writes answers or "
                    f"marks. Choose a place outside it, such as one in {key.parent}."
                )


def new_folder(stem: str) -> Path:
    """Creates `stem`, or `stem-2`, `stem-3`, ... if that is taken."""
    refuse_handout_folder(Path(stem))
    for number in count(1):
        folder = Path(stem if number == 1 else f"{stem}-{number}")
        try:
            folder.mkdir()
        except FileExistsError:
            continue
        return folder
    raise AssertionError


def is_taken(path: Path) -> bool:
    """An empty file holds nothing to lose, and is what a crash or a full disk may leave."""
    return os.path.lexists(path) and not _is_empty_file(path)


def _is_empty_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink() and not path.stat().st_size


def refuse_if_taken(folder: Path, names: Collection[str], owner: str) -> None:
    for name in names:
        if is_taken(folder / name):
            raise BayesdrillError(
                f"{folder} already holds another {owner}'s {name}, so nothing was written. "
                "Give -o a new folder."
            )


def save_with_key(
    folder: Path, key_name: str, files: Mapping[str, bytes], reserved: Collection[str]
) -> list[str]:
    """Writes the files that the folder lacks, and returns their names.

    A folder with this very key is completed. One with another key, or with any of the `reserved`
    names and no key, belongs to another paper and is refused.
    """
    key = folder / key_name
    if not (key.is_file() and key.read_bytes() == files[key_name]):
        refuse_if_taken(folder, (key_name, *reserved), "sheet")
    make_folder(folder)
    # The key goes first, so that no sheet ever exists without it.
    names = sorted(files, key=lambda name: name != key_name)
    missing = [name for name in names if not is_taken(folder / name)]
    for name in missing:
        create_file(folder / name, files[name])
    return missing


def refuse_existing(path: Path) -> None:
    if is_taken(path):
        raise BayesdrillError(f"{path} is already there, and was left alone. Give -o another name.")


def save_beside_earlier(path: Path, content: bytes) -> Path:
    """Writes to `path`, or to `name-2.ext`, ... if it holds something else. Returns which."""
    make_folder(path.parent)
    for number in count(1):
        target = path if number == 1 else path.with_stem(f"{path.stem}-{number}")
        if not is_taken(target):
            create_file(target, content)
        if target.is_file() and target.read_bytes() == content:
            return target
    raise AssertionError


def save_over_earlier(
    folder: Path, files: Iterable[tuple[str, bytes]], names: Collection[str]
) -> Path | None:
    """The newest files take these names. Older ones move to a folder, which is returned."""
    make_folder(folder)
    with TemporaryDirectory(prefix=".draft-", dir=folder) as name:
        draft, is_same = Path(name), True
        for relative, content in files:
            (new := draft / relative).parent.mkdir(exist_ok=True)
            new.write_bytes(content)
            old = folder / relative
            is_same = is_same and old.is_file() and old.read_bytes() == content
        if is_same:
            return None
        earlier = None
        if taken := [name for name in names if os.path.lexists(folder / name)]:
            make_folder(folder / "earlier")
            earlier = new_folder(str(folder / "earlier" / "run"))
            for name in taken:
                (folder / name).rename(earlier / name)
        for path in draft.iterdir():
            path.rename(folder / path.name)
    return earlier


def safe_name(text: str) -> str:
    """A file name that Windows too will take."""
    stem = re.sub(r'[\s<>:"/\\|?*\x00-\x1f]+', "_", text)[:50].strip("._-") or "student"
    return "_" * bool(re.match(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", stem, re.I)) + stem


def safe_names(texts: Iterable[str]) -> list[str]:
    """A different one for each."""
    names: dict[str, str] = {}
    for stem in map(safe_name, texts):
        numbered = (stem if number == 1 else f"{stem}~{number}" for number in count(1))
        name = next(one for one in numbered if folded(one) not in names)
        names[folded(name)] = name
    return list(names.values())


def folded(name: str) -> str:
    """The same for any two names that Windows or macOS takes for one file."""
    return unicodedata.normalize("NFKC", name).casefold()


def replace_own_file(path: Path, content: bytes, mark: bytes) -> None:
    """Replaces an earlier file only if it bears this mark, and so can be made again."""
    if is_taken(path) and not (path.is_file() and mark in path.read_bytes()):
        raise BayesdrillError(f"{path} already holds something else. Give -o another name.")
    make_folder(path.parent)
    with drafted(path) as file:
        file.write(content)


def make_folder(folder: Path) -> None:
    if folder.is_file():
        raise BayesdrillError(f"{folder} is a file, and -o needs a folder.")
    folder.mkdir(parents=True, exist_ok=True)


def create_file(path: Path, content: bytes) -> None:
    """Raises FileExistsError rather than overwrite, even if another run got there just now."""
    with drafted(path, must_be_new=True) as file:
        file.write(content)


@contextmanager
def drafted(path: Path, must_be_new: bool = False) -> Iterator[BinaryIO]:
    """What is written takes the place of `path` whole, or not at all."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if must_be_new:
            _give_new_name(draft, path)
        else:
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _give_new_name(draft: Path, path: Path) -> None:
    try:
        # A link takes the name and its content in one step, and fails if the name is in use.
        os.link(draft, path)
    except OSError:
        # The name is in use, or this drive has no links, as a memory stick may not.
        if is_taken(path):
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), str(path)) from None
        draft.replace(path)


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """The rows as comma-separated values, with every cell as it is given."""
    output = io.StringIO()
    csv.writer(output).writerows(rows)
    return output.getvalue()
