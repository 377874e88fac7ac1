"""A slip in words that make sense away from its question."""

import re
from string import ascii_uppercase

from bayesdrill.marking.key import KeyPart, KeySlip


def slip_markdown(part: KeyPart, slip: KeySlip) -> str:
    statements = dict(zip(ascii_uppercase, part.options, strict=False))
    if part.kind != "multi" or slip.answer not in statements:
        return slip.why
    why = re.sub(r"^\*\*[A-H] is ", "**That is ", slip.why)
    return f"“{statements[slip.answer]}” {why}"
