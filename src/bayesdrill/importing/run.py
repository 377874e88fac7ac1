"""Importing one file into a bank."""

import re
import unicodedata
import zipfile
from dataclasses import dataclass, field
from pathlib import Path

from bayesdrill.catalogue.files import question_files, read_source
from bayesdrill.errors import BayesdrillError, listed
from bayesdrill.folders import create_file, drafted, folded, is_taken, make_folder, safe_name
from bayesdrill.importing.aiken import read_aiken
from bayesdrill.importing.drafts import draft, unprintable
from bayesdrill.importing.ledger import (
    Imported,
    Ledger,
    earlier_names,
    identity,
    load_ledger,
    new_name,
    save_ledger,
    text_digest,
)
from bayesdrill.importing.rows import Row, RowError, SourceFile, without_serial_numbers
from bayesdrill.importing.spreadsheets import read_spreadsheet
from bayesdrill.marking.files import decode, read_bytes
from bayesdrill.marking.tables import MAX_BYTES
from bayesdrill.questions.variants import Variant

DEFAULT_TOPIC = "own"
MOST_ROWS = 5000


@dataclass
class ImportReport:
    """What became of each row. The first four are lists of IDs."""

    added: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    edited: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


def import_questions(path: Path, bank: Path, topic: str = "") -> ImportReport:
    """`topic` is for the rows that name none."""
    topic = topic and _folder_name(topic)
    source = _read(path)
    rows, report = without_serial_numbers(source.rows), ImportReport(notices=source.notices)
    ledger = load_ledger(bank)
    names = earlier_names(rows, path.name, ledger.questions)
    texts, faults = _drafts(rows, report)
    writer = _Writer(bank, ledger, path.name, report)
    try:
        for index, text in texts.items():
            row = rows[index]
            try:
                own_topic = _folder_name(row.topic) if row.topic else topic
                name = names.setdefault(index, new_name(row, ledger.questions))
                writer.save(row, text, name, own_topic)
            except RowError as error:
                faults[index] = str(error)
    finally:
        if texts and bank.is_dir():
            save_ledger(bank, ledger)
    for index, fault in sorted(faults.items()):
        opening = " ".join(rows[index].question.split())[:40]
        report.faults.append(f"{rows[index].place}{f' ({opening})' if opening else ''}: {fault}")
    own = {name for name, old in ledger.questions.items() if old.source == path.name}
    if gone := sorted((own - set(names.values())) & writer.files.keys()):
        report.notices.append(
            f"These are no longer in the file, but stay in the bank: {listed(gone)}."
        )
    return report


def _read(path: Path) -> SourceFile:
    is_zip = zipfile.is_zipfile(path)
    if path.suffix.lower() in (".doc", ".docx", ".odt", ".pdf", ".rtf"):
        raise BayesdrillError(f"{path} is a document. Save it as plain text, and import that.")
    source = read_spreadsheet(path)
    if not source and not is_zip:
        source = read_aiken(decode(read_bytes(path, MAX_BYTES)))
    if not source:
        raise BayesdrillError(
            f"{path} needs a row of headings with question and answer among them, or else a line "
            "such as ANSWER: B under each question."
        )
    if not 0 < len(source.rows) <= MOST_ROWS:
        raise BayesdrillError(
            f"{path} holds {len(source.rows)} questions. A file must hold 1 to {MOST_ROWS}."
        )
    if is_zip and _holds_pictures(path):
        source.notices.append(
            "The workbook holds pictures, which were not imported. Save each beside its question, "
            "and add ![description](name.png) to that file."
        )
    return source


def _holds_pictures(workbook: Path) -> bool:
    with zipfile.ZipFile(workbook) as archive:
        return any(name.startswith(("xl/media/", "Pictures/")) for name in archive.namelist())


def _drafts(rows: list[Row], report: ImportReport) -> tuple[dict[int, str], dict[int, str]]:
    """By index, the text of each good row, and the fault of each bad one."""
    texts, faults = dict[int, str](), dict[int, str]()
    variants, firsts = dict[int, Variant](), dict[str, int]()
    for index, row in enumerate(rows):
        try:
            text, variant = draft(row)
        except RowError as error:
            faults[index] = str(error)
            continue
        first = firsts.setdefault(identity(row), index)
        if first == index:
            texts[index], variants[index] = text, variant
        elif sorted(text.split("\n")) == sorted(texts[first].split("\n")):
            report.notices.append(f"The question at {row.place} repeats {rows[first].place}.")
        else:
            faults[index] = (
                f"It repeats {rows[first].place}, with another answer, solution or mark."
            )
    faults |= unprintable(variants)
    return {k: text for k, text in texts.items() if k not in faults}, faults


class _Writer:
    def __init__(self, bank: Path, ledger: Ledger, source: str, report: ImportReport) -> None:
        self._bank, self._known, self._source, self._report = bank, ledger.questions, source, report
        self.files = {path.stem: path for path in question_files(bank) if path.suffix == ".md"}
        if lost := {x.digest: name for name, x in self._known.items() if name not in self.files}:
            # A file that was only renamed still has its text.
            digests = {text_digest(read_source(path)): path for path in self.files.values()}
            self.files |= {lost[digest]: digests[digest] for digest in lost.keys() & digests.keys()}

    def save(self, row: Row, text: str, name: str, topic: str) -> None:
        path = self.files.get(name) or self._bank / (topic or DEFAULT_TOPIC) / f"{name}.md"
        question_id, report = f"{path.parent.name}/{path.stem}", self._report
        new, old = text_digest(text), self._known[name].digest if name in self._known else None
        if not is_taken(path):
            make_folder(path.parent)
            create_file(path, text.encode())
            report.added.append(question_id)
        elif (now := text_digest(read_source(path))) == new:
            report.unchanged.append(question_id)
        elif now == old:
            with drafted(path) as file:
                file.write(text.encode())
            report.updated.append(question_id)
        elif new == old:
            report.edited.append(question_id)
        else:
            raise RowError(
                f"It differs from {path}, which may have been edited and so was left alone. To "
                "take the row as it is, delete that file and import again."
            )
        if topic and topic != path.parent.name:
            report.notices.append(
                f"{question_id} keeps its ID. Move its file to put it in {topic}."
            )
        self._known[name] = Imported(self._source, row.question, row.options, row.answer, new)


def _folder_name(topic: str) -> str:
    kept = (x if unicodedata.category(x)[0] in "LMN" else "-" for x in folded(topic))
    name = re.sub("-+", "-", "".join(kept))[:40].strip("-")
    if not name or safe_name(name) != name:
        raise RowError(f"The topic {topic[:40]!r} cannot be the name of a folder. Choose another.")
    return name
