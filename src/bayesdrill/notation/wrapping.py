"""The words and marks that people put round an answer, and between its restatements.

Only listed words are dropped. Any other might change the meaning, as `not` or `lakh` would.
"""

from bayesdrill.notation.rewriting import Rules

_ABOUT = "approximately|approximate|approx|appx|apprx|aprox|about|around|nearly|roughly|exactly"
_ANSWER = "answers?|ans|solution|soln|sol|result"
_FILLER = (
    f"{_ABOUT}|{_ANSWER}|the|my|our|final|correct|right|required|reqd|is|are|will be|would be|"
    "it is|it's|its|i got|i get|we get|we have|so|hence|thus|therefore|then|only|sir|ma'?am"
)
_QUANTITY = (
    "posterior|prior|predictive|bayes'?|estimate|estimator|mean|median|mode|variance|sd|"
    "probability|prob|chance|odds|factor|risk|expected|value|distribution"
)
_COUNT = r"(?:\d\d?|one|two|three|four|five|six)"
_PLACES = r"(?:d\.? ?p|s\.? ?f|decimals?|places?|digits|sig(?:nificant|\.)? ?fig(?:ure)?s?)"
_ROUNDING = (
    rf"(?:(?:round(?:ed|ing)?(?: off)?|correct) )?(?:(?:up ?to|to|till) )?{_COUNT} ?{_PLACES}"
    r"(?: places?| points?| of decimals?)?|round(?:ed|ing)?(?: off)?"
)
_HEDGE = (
    r"\b(?:or|not|either|neither|nor|may|maybe|might|perhaps|possibly|probably|else|also|but|"
    r"if|except|wrong|incorrect|guess|think)\b|n't|\?"
)
# A reason is dropped only if it can hold no second answer.
_REASON = (
    rf"(?:because|since|using|by bayes)\b(?!.*(?:{_HEDGE}|\b(?:and|ans|answer|[b-h])\b))[^\d(),;]*"
)
# After one of these, a word is a product of symbols, as in `my/2`.
_OPERATOR = r"(?:/|\^(?!\(\d+\)c)|\*(?!\*)|\+(?!\d))"
_VARIABLE = r"(?:[a-z]+|[α-ω])"


def _dropping(words: str) -> Rules:
    """Rules that drop these words at either end, but keep the point of `Ans.5` and any sign."""
    return (
        (rf"^(?:{words})(?:\.(?!\d+(?![\d.]))|(?![a-z.'])(?! ?{_OPERATOR}))[,)]?", ""),
        (rf" ?[(\[](?:(?:{words})[. ]*)+[)\]]$", ""),
        (rf"(?:[, ]+|(?<=[\d)%]))(?:{words})$", ""),
    )


WRAPPING: Rules = (
    (r"^(?:[=-]>|[=~≈≃≅∝∴→⇒'`]|:(?:-(?= |-))?)", ""),
    (r"(?:[,;।✓✔✅\ufe0f]|👍|(?<![.])\.|(?<![\d.])\.{2,})$", ""),
    (r"""^["“”‘’]|["“”‘’'`]$|\$|\\[()\[\]]""", ""),
    (r"^(\*\*?)([^*].*)\1$", r"\2"),
    (r"^\\boxed ?\{(.*)\}$", r"\1"),
    (r"\\(?:operatorname|text|mathrm|mathbf|mathcal)\{([^{}]*)\}", r"\1"),
    (r"\\(?:approx|sim|propto)(?![a-z])", "~"),
    (r"^(?:q|question)\.? ?\d+ ?(?:\(?[a-h]\)|[a-h](?=[:.]))?(?:[:)]|\. |(?<=\)) )", ""),
    (rf",? ?[(\[](?:{_ROUNDING})\.?[)\]]$|,? (?:{_ROUNDING})$", ""),
    (rf",? ?\({_REASON}\)$|,? {_REASON}$", ""),
    *_dropping(_FILLER),
    (rf" ?\((?:[=~≈≃≅]|i\.e\.,?|(?:{_ABOUT})\.?) ?([^()]+)\)$", r" = \1"),
    (r" ?\(or ([^()]+)\)$", r" or \1"),
)

# Not for formulas, where a symbol may be called `mean`, and `(a) (b + 1)` is a product.
_NAMES: Rules = (*_dropping(_QUANTITY), (r"^\(?(?:[a-df-h]|i+)\) ?(?=.*\d)", ""))
# A support that holds nothing back. Any other may truncate the distribution.
_SUPPORT = (
    rf"(?:0 ?<=? ?{_VARIABLE} ?<=? ?(?:1|inf)|{_VARIABLE} ?>=? ?0|-inf ?< ?{_VARIABLE} ?< ?inf|"
    rf"{_VARIABLE} ?(?:∈|in) ?(?:[(\[]0, ?(?:1|inf)[)\]]|R))"
)


def dropping_support(support: str) -> Rules:
    return ((rf"(?:[,;] ?| )(?:(?:for|where) )?{support}$| ?\({support}\)$", ""),)


NUMBER_WRAPPING: Rules = (
    *WRAPPING,
    *_NAMES,
    (r"(?<=\d) (?:units?|ways|times|in favou?r)$", ""),
    (r"^(?:rs\.?|inr|₹) ?(?=[\d-])|/-$", ""),
)
MARK_WRAPPING: Rules = (
    *WRAPPING,
    *_dropping("marks?|m|points?|pts?|score"),
    (r" ?\((out of [\d.]+)\)$", r" \1"),
)
FORMULA_WRAPPING: Rules = (
    *WRAPPING,
    *dropping_support(_SUPPORT),
    (r"^proportional to ", ""),
    (r"(?<=[\w)]) (?:divided by|by|upon) (?=[\w(])", "/"),
)
OPTION_WRAPPING: Rules = (
    *WRAPPING,
    *_dropping("options?|opt|choices?|both"),
    (r" as well as ", " and "),
    (r"^-(?= ?\(?[a-h]\b)|!$", ""),
)
DISTRIBUTION_WRAPPING: Rules = (
    *FORMULA_WRAPPING,
    *_NAMES,
    # The data in `θ | x = 7 ~ Beta(9, 5)`.
    (rf"^{_VARIABLE} ?\|(?!.*(?:{_HEDGE}))[^~()]*~", ""),
    (rf"^(?!.*(?:{_HEDGE}))([^()]+?) (?:with|having) (?:parameters? )?([^()]*\d)$", r"\1(\2)"),
    (r"^(beta|gamma|normal|poisson) (-?[\d.][-\d.,/ ]*)$", r"\1(\2)"),
    (r"(\([^()]*?),? and (?=[^()]*\)$)", r"\1, "),
)

PATTERNS = {
    "nothing": r"^[ -]*$",
    "noAnswer": (
        r"^(?:n[/.]? ?a|not (?:answered|attempted|done|known)|un(?:answered|attempted)|"
        r"no (?:answer|idea)|skip(?:ped)?|blank|left(?: blank)?|(?:i )?(?:do not|don['’]?t) know|"
        r"idk|\?+)\.?$"
    ),
    "or": r",? or ",
    "equals": (
        r"=>|->|(?<![<>!=])==?|[~≈≃≅∝→⇒∴]|(?:(?<=[a-zα-ω]) ?:|(?<=\)):(?! ?\())(?:-(?= |-))?|"
        r",? (?:(?:is )?(?:equal|proportional) to|is|equals|follows|will be|i\.?e\.?|so|hence|"
        r"thus|therefore),? "
    ),
    # `mean`, `θ1` or `p(x | n)`, even where that could be read as a value.
    "name": rf"^(?!{_HEDGE})[a-zα-ω][\wα-ω]*(?: ?\([a-zα-ω|, ]+\))?$",
    # What other text on the left of an equals sign must have, and must not have outside brackets.
    "letter": r"^(?!.*[(\[][-\d.,/ ]+[)\]] ?[a-zα-ω]).*[a-zα-ω]",
    "secondAnswer": (
        rf"{_HEDGE}|\band\b|[,;&]|(?:^|[^-+*/^ ] )-?[\d.]+(?:/[\d.]+)?"
        r"(?:%(?! (?:lower|upper|cred|conf|hpd|ci))|$| [^-+*/^])"
    ),
    # In `Ans:-0.4` or `mean - 0.4`, the dash may be punctuation or a sign.
    "dash": (
        rf"(?:\b(?:{_ANSWER})\.?( ?)|\b(?:{_FILLER}|{_QUANTITY})\.?(?: (?=- ))?|:(?!- ))"
        r"-( ?)(?=[^ >-])"
    ),
}
