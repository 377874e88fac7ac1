"""The marker's patterns and wording, as the first script of a page."""

import json

from bayesdrill.marking.alternatives import EITHER, OR
from bayesdrill.notation import numbers, readings, tokens, typed_numbers, wrapping


def rules_script() -> str:
    rules = {
        "patterns": {
            **wrapping.PATTERNS,
            **numbers.DIGIT_PATTERNS,
            **typed_numbers.NUMBER_PATTERNS,
            "raisedPoint": tokens.RAISED_POINT,
        },
        "wrapping": wrapping.WRAPPING,
        "numberWrapping": wrapping.NUMBER_WRAPPING,
        "optionWrapping": wrapping.OPTION_WRAPPING,
        "spellings": numbers.SPELLINGS,
        "dotDoubts": tokens.DOT_DOUBTS,
        "numberDoubts": typed_numbers.NUMBER_DOUBTS,
        "notes": readings.NOTES,
        "either": EITHER,
        "or": OR,
    }
    return f'"use strict";\nconst RULES = {json.dumps(rules)};\n'
