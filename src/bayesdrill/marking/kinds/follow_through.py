"""The values that a later part rightly follows from, given the student's own earlier answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from bayesdrill.marking.key import KeyPart, split_source
from bayesdrill.marking.marks import Mark
from bayesdrill.marking.ranges import key_number


@dataclass(frozen=True)
class Inputs:
    formula: str
    values: Mapping[str, Fraction]
    own: tuple[Fraction, ...]
    """Those that are the student's, and not the key's."""
    note: str


def inputs_for(part: KeyPart, earlier: Mapping[str, Mark]) -> Inputs | None:
    """None unless an earlier answer differs from its key."""
    rule = part.follow_through
    if rule is None or not earlier:
        return None
    values = {name: key_number(text) for name, text in rule.constants.items()}
    own, labels = [], []
    for name, source in rule.parts.items():
        label, parameter = split_source(source, earlier)
        correct = earlier[label].part.value_of(parameter)
        typed = earlier[label].readings.get(parameter, ())
        values[name] = min(typed, key=lambda x: abs(x - correct), default=correct)
        if values[name] != correct:
            own.append(values[name])
            labels.append(label)
    # A row of zeros fits many formulas and shows no working.
    if not own or 0 in own:
        return None
    note = (
        f"Follow-through: right working from the answer to {' and '.join(dict.fromkeys(labels))}."
    )
    return Inputs(rule.formula, values, tuple(own), note)
