"""An author's parts, set in the form that a marking scheme allows."""

import dataclasses
import re
from collections.abc import Sequence
from decimal import Decimal

from msgspec.structs import replace

from bayesdrill.checks import Check
from bayesdrill.errors import BayesdrillError, counted
from bayesdrill.marking.key import KeyPart
from bayesdrill.marking.schemes import Scheme
from bayesdrill.questions.algebra_keys import AlgebraKey, distribution_key, formula_key
from bayesdrill.questions.authoring import (
    Choice,
    Count,
    Distribution,
    Formula,
    Kernel,
    Multi,
    Number,
    Part,
    QuestionError,
    Unasked,
    Written,
)
from bayesdrill.questions.centrality import off_centre
from bayesdrill.questions.distractors import rounded_options
from bayesdrill.questions.draw import Draw, UnsuitableNumbersError
from bayesdrill.questions.earlier_formulas import by_hand_written_out, follow_through
from bayesdrill.questions.exact_options import exact_result, numeric_options
from bayesdrill.questions.glance import glance_at
from bayesdrill.questions.lines import at_line
from bayesdrill.questions.notes import with_note
from bayesdrill.questions.number_keys import DISTRACTORS, number_key
from bayesdrill.questions.options import (
    Option,
    coded_statements,
    is_about_the_rest,
    multi_select,
    names_options,
    refers_to_others,
    shuffled,
    single_choice,
)
from bayesdrill.questions.placeholders import Values
from bayesdrill.questions.shortcuts import Answers
from bayesdrill.questions.working import Source
from bayesdrill.solver.named_distributions import NamedDistribution

ROUNDED_OPTIONS = "Options are rounded to"
_BARE_NAME = re.compile(r"[A-Z][a-z]+ [\dA-Z]\.?")


class UnfitForSchemeError(BayesdrillError):
    """The question is sound, but this scheme cannot carry it."""

    why = ""


class PartSetter:
    """Sets one question's parts in order, since a later one may follow from an earlier one."""

    def __init__(
        self,
        question_id: str,
        stem: str,
        values: Values,
        scheme: Scheme,
        draw: Draw,
        is_fixed: bool,
        is_exam_item: bool,
    ) -> None:
        self._id, self._values, self._scheme, self._draw = question_id, values, scheme, draw
        self._stem, self._is_fixed, self._is_exam_item = stem, is_fixed, is_exam_item
        self.answers = Answers()
        self.prompts: list[str] = []
        """As the author wrote them, without the notes that a scheme adds."""
        self._choices: list[str] = []
        self.followers: set[str] = set()
        """The labels of the parts that are worked from an earlier answer."""

    def set(self, part: Part, label: str) -> KeyPart:
        with at_line(part.prompt):
            keyed = self._keyed(part, label)
        self._choices += [label] * (keyed.kind == "choice")
        sources = keyed.follow_through.parts.values() if keyed.follow_through else ()
        # A letter gives no number to work on from.
        if any(source.partition(".")[0] in self._choices for source in sources):
            return replace(keyed, follow_through=None)
        return keyed

    def _keyed(self, part: Part, label: str) -> KeyPart:
        values, marks = self._values, self._scheme.marks_for(Decimal(str(part.marks)))
        # Its kind and answer are filled in below.
        prompt = values.ask(part.prompt)
        self.prompts.append(prompt)
        blank = KeyPart(
            label, "written", marks, question=self._id, prompt=prompt, check=Check("stated")
        )
        match part:
            case Unasked():
                return blank
            case Multi():
                return self._multi(part, blank)
            case Choice():
                return self._choice(part, blank)
            case Count():
                return self._number(part, blank)
            case Distribution():
                return self._algebra(
                    distribution_key(part, blank, values, self.answers.sources), part.working
                )
            case Formula() | Kernel():
                return self._algebra(
                    formula_key(part, blank, values, self.answers.sources), part.working
                )
            case Written() if "written" in self._scheme.kinds:
                return replace(blank, solution=values.explain(part.working))
        raise self._unfit("it has a written part")

    def _multi(self, part: Multi, blank: KeyPart) -> KeyPart:
        if "multi" in self._scheme.kinds:
            return multi_select(part, blank, self._values, self._draw, self._is_fixed)
        texts = [statement.text for statement in part.pool]
        if any(map(refers_to_others, texts)):
            raise self._unfit("one of its options refers to the others")
        return coded_statements(
            part, blank, self._values, self._draw, self._is_fixed or self._is_exam_item
        )

    def _number(self, part: Count, blank: KeyPart) -> KeyPart:
        by_hand, sources = part.by_hand, self.answers.sources
        part = dataclasses.replace(part, by_hand=by_hand_written_out(by_hand, self._values))
        key = number_key(part, self._values, sources)
        if part.by_hand != by_hand:
            rule = follow_through(by_hand, (), self._values, sources)
            key = dataclasses.replace(key, follow_through=rule)
        self.followers |= {blank.label} if key.follow_through else set()
        printed = key.band.value
        self.answers.sources.append(Source(blank.label, part.answer, printed, key.written))
        self.answers.numeric.append((blank.label, part, key.band))
        exact = printed == part.answer.as_fraction()
        result = ("= " if exact else r"\approx ") + key.band.text
        if self._is_exam_item:
            result = exact_result(part, key.band, self._values)
        working = self._values.explain(part.working, answer=result)
        blank = replace(blank, check=part.answer.check, solution=working)
        places = key.band.places
        unit = counted(places, "decimal place") if places else "the nearest integer"
        if "number" not in self._scheme.kinds:
            self._require_slips(len(key.distractors))
            # Working from a printed table may miss the key in its last place.
            note = f"{ROUNDED_OPTIONS} {unit}. Choose the nearest." * isinstance(part, Number)
            glance = glance_at(key.band.text, key.slips, self._stem, blank.prompt, self._values)
            if self._is_exam_item:
                found = numeric_options(part, key, self._values, glance, self._draw)
                options, note = found.options, "" if found.is_exact else note
            else:
                options = rounded_options(key, glance, self._draw)
            return single_choice(options, replace(blank, prompt=with_note(blank.prompt, note)))
        note = f"Round to {unit}." if isinstance(part, Number) else "Answer as an integer."
        return replace(
            blank,
            kind="number",
            prompt=with_note(blank.prompt, note),
            answer=key.band.text,
            range=key.range,
            slips=key.slips,
            follow_through=key.follow_through,
        )

    def _algebra(self, key: AlgebraKey, working: str) -> KeyPart:
        self.answers.sources += key.sources
        typed = key.part
        if typed.kind == "distribution":
            self.answers.distributions.append(typed)
        self.followers |= {typed.label} if typed.follow_through else set()
        solution = self._values.explain(working, answer=key.right.text.strip("$"))
        if typed.kind in self._scheme.kinds:
            return replace(typed, prompt=with_note(typed.prompt, key.note), solution=solution)
        self._require_slips(len(typed.slips))
        shared = {name: getattr(typed, name) for name in ("question", "prompt", "check")}
        blank = KeyPart(typed.label, "written", typed.marks, solution=solution, **shared)
        return self._among(key.right, key.wrong(self._draw), blank)

    def _choice(self, part: Choice, blank: KeyPart) -> KeyPart:
        right = Option(self._option_text(part.answer))
        wrong = [
            Option(self._option_text(slip.value), (self._values.explain(slip.why),))
            for slip in part.slips
        ]
        if not wrong:
            raise QuestionError("A Choice needs slips, which are its wrong options.")
        if len({option.text for option in [right, *wrong]}) <= len(wrong):
            raise UnsuitableNumbersError("two options are the same")
        if self._scheme.choices_only and len(wrong) < DISTRACTORS:
            raise self._unfit(f"it has fewer than {DISTRACTORS + 1} options")
        derived = part.answer.check if isinstance(part.answer, NamedDistribution) else None
        working = self._values.explain(part.working)
        blank = replace(blank, check=derived or blank.check, solution=working)
        if part.place is None:
            return self._among(right, wrong, blank)
        options = [*wrong[: part.place], right, *wrong[part.place :]]
        prose = [blank.prompt, working, *(why for option in wrong for why in option.slips)]
        keeps_order = names_options([option.text for option in options], prose, is_fixed=True)
        if self._scheme.choices_only and (excess := len(wrong) - DISTRACTORS):
            plain = [option for option in wrong if not is_about_the_rest(option.text)]
            if keeps_order or len(plain) <= excess:
                raise self._unfit(f"it has over {DISTRACTORS + 1} options, which name one another")
            options = [option for option in options if option not in plain[-excess:]]
        return single_choice(options if keeps_order else shuffled(options, self._draw), blank)

    def _option_text(self, value: object) -> str:
        if isinstance(value, NamedDistribution):
            return f"${value.latex}$"
        if not isinstance(value, str):
            raise QuestionError("A Choice's options must be text or distributions.")
        return " ".join(self._values.ask(value).split())

    def _among(self, right: Option, wrong: Sequence[Option], blank: KeyPart) -> KeyPart:
        wrong = self._draw.shuffle(wrong)
        chosen = off_centre(right, wrong, self._draw) if self._is_exam_item else wrong[:DISTRACTORS]
        options = self._draw.shuffle([right, *chosen])
        options.sort(key=lambda option: refers_to_others(option.text))
        # "(A) Plan 3, (B) Plan 1" would invite a slip of the pen.
        if all(_BARE_NAME.fullmatch(option.text) for option in options):
            options.sort(key=lambda option: option.text)
        return single_choice(options, blank)

    def _require_slips(self, count: int) -> None:
        if count < DISTRACTORS:
            raise self._unfit(f"a choice of four needs {DISTRACTORS} slips in every part")

    def _unfit(self, why: str) -> UnfitForSchemeError:
        error = UnfitForSchemeError(f"{self._id} cannot be set under {self._scheme.name}: {why}.")
        error.why = why
        return error
