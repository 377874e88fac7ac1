"""A right value that is given to too few places, which a drill asks for again."""

from collections.abc import Mapping

from bayesdrill.marking.kinds.follow_through import inputs_for
from bayesdrill.marking.kinds.numbers import NumberJudge
from bayesdrill.marking.marks import AGREES, Mark
from bayesdrill.marking.scheme_names import PLAIN
from bayesdrill.marking.schemes import SCHEMES
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tokens import NotationError


def has_too_few_places(mark: Mark, earlier: Mapping[str, Mark]) -> bool:
    """Whether it rounds the key too far, or the value that follows from the `earlier` answers."""
    if mark.verdict != "wrong":
        return False
    if mark.note.startswith(AGREES):
        return True
    part, inputs = mark.part, inputs_for(mark.part, earlier)
    if part.kind != "number" or not inputs:
        return False
    try:
        expected = evaluate(inputs.expected())
    except NotationError:
        return False
    typed = (x.value for x in NumberJudge(part, SCHEMES[PLAIN], inputs).readings(mark.typed))
    return any(x.places and x.places < part.places and x.stands_for(expected) for x in typed)
