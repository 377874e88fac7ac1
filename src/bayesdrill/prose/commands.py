"""LaTeX commands that come from packages or from habit, in terms of those that are built in."""

import re
from collections.abc import Callable

_OPERATORS = (
    "Var var Cov cov Corr corr Cor cor sd SD se SE MSE Bias bias tr Tr trace diag rank sgn sign "
    "logit expit probit median mode sech cosec erf plim"
)
_SAME_AS = {
    r"\boldsymbol": "bm pmb",
    r"\mathbb": "mathbbm mathds",
    r"\mathit": "mathnormal",
    r"\text": "mbox hbox textnormal textup",
    r"\overline": "widebar",
    r"\tfrac": "nicefrac sfrac",
    r"\utilde": "undertilde",
    r"\check": "widecheck",
    r"\cancel": "sout",
    r"\hspace": "hspace*",
    r"\ldots": "dotsc dotso hdots",
    r"\cdots": "dotsb dotsm dotsi",
    r"\cdot": "centerdot",
    r"\sim": "thicksim",
    r"\approx": "thickapprox",
    r"\propto": "varpropto",
    r"\setminus": "smallsetminus",
    r"\square": "qed",
    r"\quad": "hfill",
    r"\mathstrut": "strut",
    r"\$": "textdollar",
    r"\text{€}": "euro",
    r"\text{₹}": "rupee",
    r"{}^\circ": "degree",
    r":=": "coloneqq",
    r"\mathrel{\perp\!\!\!\perp}": "indep independent Perp",
    r"\not\perp": "nperp",
    r"\overset{\text{iid}}{\sim}": "iid simiid",
    r"\operatorname*{arg\,max}": "argmax",
    r"\operatorname*{arg\,min}": "argmin",
    r"\mathrm{E}": "E",
    r"\mathrm{P}": "P Prob",
    r"\mathbb{R}": "R",
    r"\mathbb{N}": "N",
    r"\mathbb{Z}": "Z",
    # These only adjust the size or the layout.
    "": "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge boldmath "
    "allowbreak ensuremath smash mathclap mathrlap mathllap nonumber notag",
} | {rf"\operatorname{{{name}}}": name for name in _OPERATORS.split()}
_RENAMED = {name: standard for standard, names in _SAME_AS.items() for name in names.split()}

# What stands in braces, which may hold further braces; and then a command's arguments.
_INSIDE = r"(?:[^{}\\]|\\.)*+"
for _ in range(8):
    _INSIDE = rf"(?:[^{{}}\\]|\\.|\{{{_INSIDE}\}})*+"
_ONE = rf"\s*(\{{{_INSIDE}\}}|\\[a-zA-Z]+|\w)"
_TWO = _ONE * 2

_Rules = tuple[tuple[str, str, str | Callable[[re.Match[str]], str]], ...]
"""A pattern and its replacement, after some text without which the pattern is never compiled."""


def _text_round_maths(found: re.Match[str]) -> str:
    command, pieces = found[1], re.split(r"(?<!\\)\$", found[2][1:-1])
    if len(pieces) == 1:
        return found[0]
    return "".join(f"{{{x}}}" if k % 2 else f"{command}{{{x}}}" for k, x in enumerate(pieces))


def _without_second_tabs(found: re.Match[str]) -> str:
    rows = re.sub(r"&([^&]*)&", r"&\1 ", found[1])
    return rf"\begin{{aligned}}{rows}\end{{aligned}}"


_TO_STANDARD: _Rules = (
    ("Declare", rf"\\DeclareMathOperator(\*?){_TWO}", r"\\newcommand\2{\\operatorname\1\3}"),
    (r"\abs", rf"\\abs\b{_ONE}", r"\\left|\1\\right|"),
    (r"\norm", rf"\\norm\b{_ONE}", r"\\left\\|\1\\right\\|"),
    (r"\utilde", rf"\\utilde{_ONE}", r"\\underset{\\sim}{\1}"),
    (r"\cancelto", rf"\\cancelto{_TWO}", r"\\overset{\1}{\\cancel{\2}}"),
    (r"\prescript", rf"\\prescript{_TWO}", r"{}^{\1}_{\2}"),
    (r"\colorbox", rf"\\colorbox{_ONE}", r"\\text"),
    (r"\label", rf"\\label{_ONE}", ""),
    (r"\tag", rf"\\tag\*{_ONE}", r"\\qquad\\text{\1}"),
    (r"\tag", r"\\tag\{([^{}]*)\}", r"\\qquad\\text{(\1)}"),
    (r"\up", r"\\up(alpha|beta|gamma|delta|theta|lambda|mu|pi|sigma|tau|chi)\b", r"\\\1"),
    ("\\text{\\", r"\\text\{\\(bf|it|rm) +", r"\\text\1{"),
    ("$", rf"(\\text[a-z]*)\s*(\{{{_INSIDE}\}})", _text_round_maths),
    (r"\left<", r"\\left<", r"\\left\\langle "),
    (r"\right>", r"\\right>", r"\\right\\rangle "),
    ("eqnarray", r"\\begin\{eqnarray\*?\}(.*?)\\end\{eqnarray\*?\}", _without_second_tabs),
    # Equations are not numbered, since each formula would start again at 1.
    ("{equation", r"\\(?:begin|end)\{equation\*?\}", ""),
    (r"\end", r"\\(begin|end)\{(?:split|align\*?)\}", r"\\\1{aligned}"),
    ("at}", r"\\(begin|end)\{align(?:ed)?at\}(?:\{\d+\})?", r"\\\1{aligned}"),
    (r"\end", r"\\(begin|end)\{(?:gather|multline)\*?\}", r"\\\1{gathered}"),
    ("{dcases}", r"\{dcases\}", "{cases}"),
    ("{tabular}", r"\{tabular\}", "{array}"),
    ("matrix", r"\{([pbv]?)(?:smallmatrix\}|matrix\*\}(?:\[[lcr]\])?)", r"{\1matrix}"),
)
# Standard LaTeX that math-core lacks or misreads.
_TO_MATH_CORE: _Rules = (
    (r"\substack", rf"\\substack\s*\{{({_INSIDE})\}}", r"\\begin{subarray}{c}\1\\end{subarray}"),
    (r"\pmatrix", rf"\\pmatrix\s*\{{({_INSIDE})\}}", r"\\begin{pmatrix}\1\\end{pmatrix}"),
    (r"\cr", r"\\cr\b", r"\\\\"),
    (r"\mathop", rf"\\mathop{_ONE}\\limits_{_ONE}", r"\\underset{\2}{\\mathop\1}"),
    (r"\\[", r"\\\\\[ *-?[\d.]+ *[a-z]{2} *\]", r"\\\\"),
    (r"\end", r"\\\\\s*(?=\\end\b)", ""),
    (r"\boldsymbol", r"\\boldsymbol\s*(\{\d+\}|\d)", r"\\mathbf\1"),
)


def standard_latex(latex: str) -> str:
    """The same formula in the commands of LaTeX and amsmath, which MathJax reads too."""
    own = re.findall(r"\\(?:newcommand|def|DeclareMathOperator\*?)\{?\\([a-zA-Z]+)", latex)

    def renamed(found: re.Match[str]) -> str:
        name = found[1]
        return f"{_RENAMED[name]} " if name in _RENAMED and name not in own else found[0]

    latex = re.sub(r"\\(hspace\*|[a-zA-Z]+|.)", renamed, latex)
    return _rewritten(latex, _TO_STANDARD)


def math_core_latex(latex: str) -> str:
    return _rewritten(standard_latex(latex), _TO_MATH_CORE)


def _rewritten(latex: str, rules: _Rules) -> str:
    for sign, pattern, replacement in rules:
        # Twice, since a command may stand inside its own argument.
        for _ in range(2 if sign in latex else 0):
            latex = re.sub(pattern, replacement, latex, flags=re.DOTALL)
    return latex
