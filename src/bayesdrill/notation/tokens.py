"""Typed text to tokens, whichever keyboard or word processor it came from."""

import re
import unicodedata
from dataclasses import dataclass
from typing import Literal

from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.rewriting import Doubts

GREEK = {
    "α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ζ": "zeta",
    "η": "eta", "θ": "theta", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi",
    "π": "pi", "ρ": "rho", "σ": "sigma", "τ": "tau", "φ": "phi", "χ": "chi", "ψ": "psi",
    "ω": "omega",
}  # fmt: skip

_SIGNS = str.maketrans(
    {
        **dict.fromkeys("−–—‐‑", "-"),
        **dict.fromkeys("×·⋅∙•∗", "*"),
        **dict.fromkeys("÷⁄∕", "/"),
        **dict.fromkeys("\u200b\u200e\u200f\ufeff", ""),
        "∼": "~",
        "∣": "|",
        "′": "'",
        "≤": "<=",
        "≥": ">=",
        "≠": "!=",
        "∞": "inf",
        "∈": " in ",
    }
)
# Between whole numbers, a raised dot is usually a decimal point, though not in 3·10^5.
RAISED_POINT = (
    r"(?<!\d)(?<!\d\.)(\d+|^|(?<=[(=:,-])|(?<=[=:,] ))[·⋅∙•]"
    r"(?=\d+(?!\.?\d))(?!10(?:[\^⁰¹²³⁴-⁻]|\*\*))"
)
DOT_DOUBTS: Doubts = (
    (r"(\d)[·⋅∙•](?=\d)", r"\1*", "It is right only if its raised dot means times."),
    (r"(\d) [·⋅∙•] (?=\d)", r"\1.", "It is right only if its raised dot is a decimal point."),
)
_SAME_SIGNS = {"**": "^", "==": "=", "\n": ";", "&": "and", "∩": "and", "∪": "or", "¬": "not"}
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+(?:\.(?!\.)[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)"
    r"|(?P<word>(?:and|or|not)(?![A-Za-z0-9_])|in(?=\s*[{\[]|\s+\())"
    rf"|(?P<name>(?:[A-Za-z][A-Za-z0-9_]*|[{''.join(GREEK)}](?:_?[0-9]+)?))"
    r"|(?P<sign>\*\*|<=|>=|!=|==|\.\.|[-+*/^!()\[\]{},:;=~<>√|&∩∪¬'\n])"
    r"|(?P<space>[^\S\n]+)"
)


class NotationError(BayesdrillError):
    """Text that cannot be read. `reason` is the message without the pointer to its place."""

    def __init__(self, reason: str, text: str = "", position: int = 0) -> None:
        self.reason = reason
        start = max(text.rfind("\n", 0, position) + 1, position - 50)
        line = text[start : position + 25].split("\n")[0]
        super().__init__(f"{reason}\n  {line}\n  {' ' * (position - start)}^" if text else reason)


@dataclass(frozen=True)
class Token:
    kind: Literal["number", "name", "sign", "end"]
    text: str
    position: int


def normalise(text: str) -> str:
    """Plain signs and digits. Superscripts and fractions go first: NFKC would make 2² into 22."""
    if text.isascii():
        return text
    text = re.sub("[⁰ⁱ¹²³⁴-⁻⁽-ⁿᵃ-ᵡʰʲʳʷʸˡˢˣᶜᶠᶻᶿ]+", lambda power: f"^({power[0]})", text)
    text = re.sub("[¼-¾⅐-⅞]", lambda fraction: f" {fraction[0]}", text)
    text = re.sub(RAISED_POINT, r"\1.", unicodedata.normalize("NFKC", text)).translate(_SIGNS)
    return re.sub(r"(?![0-9])\d", lambda digit: str(unicodedata.decimal(digit[0])), text)


def tokenise(text: str) -> list[Token]:
    """Tokens of normalised text. A line break outside brackets is a `;`."""
    tokens: list[Token] = []
    position = depth = 0
    while position < len(text):
        found = _TOKEN.match(text, position)
        if not found:
            raise NotationError(f"Cannot read {text[position]!r}.", text, position)
        word = found[0]
        if found.lastgroup == "number":
            tokens.append(Token("number", word, position))
        elif found.lastgroup == "word":
            tokens.append(Token("sign", word, position))
        elif found.lastgroup == "name":
            tokens.append(Token("name", GREEK.get(word[0], word[0]) + word[1:], position))
        elif found.lastgroup == "sign" and not (word == "\n" and depth):
            depth += (word in "([{") - (word in ")]}")
            tokens.append(Token("sign", _SAME_SIGNS.get(word, word), position))
        position = found.end()
    return [*tokens, Token("end", "", position)]
