"""Where one sitting's files lie, and what its key says was issued."""

from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from pathlib import Path

import msgspec

from bayesdrill.errors import BayesdrillError
from bayesdrill.exams.candidates import file_name
from bayesdrill.exams.printing import Shape
from bayesdrill.marking.key import FORMAT, Item, Origin
from bayesdrill.marking.key_file import KEY_FILE
from bayesdrill.marking.schemes import Kind
from bayesdrill.papers.paper import Candidate


class _Part(msgspec.Struct):
    label: str
    kind: Kind
    marks: Decimal


class PaperListing(msgspec.Struct):
    """The little that is needed of each paper. Reading thousands in full would fill the memory."""

    code: str
    student: str | None = None
    version: str | None = None
    name: str = ""
    email: str = ""

    @property
    def candidate(self) -> Candidate:
        return Candidate(self.student, self.version, self.name, self.email)


class _Parts(msgspec.Struct):
    parts: list[_Part]


class Issued(msgspec.Struct, dict=True):
    format: int
    seed: str
    origin: Origin
    papers: list[msgspec.Raw]
    images: dict[str, bytes] = msgspec.field(default_factory=dict)

    @cached_property
    def listings(self) -> list[PaperListing]:
        return [msgspec.json.decode(paper, type=PaperListing) for paper in self.papers]

    @property
    def candidates(self) -> list[Candidate]:
        return [listing.candidate for listing in self.listings]

    @cached_property
    def parts(self) -> list[_Part]:
        return msgspec.json.decode(self.papers[0], type=_Parts).parts

    @property
    def shape(self) -> Shape:
        return tuple((part.label, part.kind, part.marks) for part in self.parts)

    @property
    def items(self) -> tuple[Item, ...]:
        """As they are recorded, or else with the kind that each one-part question had."""
        kinds = {part.label: part.kind for part in self.parts}
        places = range(1, len(self.origin.questions) + 1)
        return self.origin.items or tuple(Item(kind=kinds.get(f"Q{k}")) for k in places)

    @property
    def labels(self) -> list[str]:
        return [label for label, _, _ in self.shape]


@dataclass(frozen=True)
class Sitting:
    folder: Path
    number: int = 1

    @property
    def students(self) -> Path:
        return self._within("students")

    @property
    def instructor(self) -> Path:
        return self._within("instructor")

    @property
    def key(self) -> Path:
        return self.instructor / KEY_FILE

    def all_issued(self) -> list["Sitting"]:
        """The sittings of this exam that have a key."""
        later = (path.name.removeprefix("sitting-") for path in self.folder.glob("*/sitting-*"))
        numbers = sorted({1, *(int(name) for name in later if name.isdecimal())})
        sittings = (Sitting(self.folder, number) for number in numbers)
        return [sitting for sitting in sittings if sitting.key.exists()]

    @property
    def next_option(self) -> str:
        """What to type for a sitting that is not yet issued."""
        return f"--sitting {self.all_issued()[-1].number + 1}"

    def files_of(self, candidate: Candidate, with_word: bool = False) -> list[Path]:
        """The paper and its solutions as PDF, and then as Word files."""
        pdfs = [x / file_name(candidate) for x in (self.students, self.instructor / "solutions")]
        return pdfs + [pdf.with_suffix(".docx") for pdf in pdfs if with_word]

    def issued(self) -> Issued | None:
        if not self.key.exists():
            return None
        try:
            issued = msgspec.json.decode(self.key.read_bytes(), type=Issued)
            if issued.format == FORMAT and issued.seed.isdigit() and issued.listings:
                return issued
            why = "it is in another format"
        except msgspec.DecodeError as error:
            why = str(error)
        raise BayesdrillError(
            f"{self.key} is not an exam's key that can be added to ({why}). It was left as it is. "
            "Restore it from a copy, or give -o a new folder."
        )

    def _within(self, name: str) -> Path:
        return self.folder / name / (f"sitting-{self.number}" if self.number > 1 else "")
