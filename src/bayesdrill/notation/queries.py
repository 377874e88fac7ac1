"""What to find: `mean`, `interval(0.95)`, `P(theta > 0.5)`, `estimate((theta - d)^2)`."""

from dataclasses import dataclass
from itertools import count, takewhile

from bayesdrill.errors import unknown_name
from bayesdrill.notation.events import ModelParser, require_comparisons
from bayesdrill.notation.tree import Node, names_in

ACTION = "d"
"""What a loss calls the estimate."""

# How each is written, and the numbers of arguments that it may take.
QUERIES: dict[str, tuple[str, tuple[int, ...]]] = {
    **{
        name: (f"{name}, or {name}(mu)", (0, 1)) for name in ("mean", "median", "mode", "var", "sd")
    },
    "quantile": ("quantile(0.9), or quantile(mu, 0.9)", (1, 2)),
    "interval": ("interval(0.95), or interval(mu, 0.95)", (1, 2)),
    "hpd": ("hpd(0.95), or hpd(mu, 0.95)", (1, 2)),
    "P": ("P(theta > 0.5)", (1,)),
    "E": ("E(1/theta)", (1,)),
    "cov": ("cov(X, Y)", (2,)),
    "corr": ("corr(X, Y)", (2,)),
    "posterior": ("posterior, or posterior(mu)", (0, 1)),
    "prior": ("prior, or prior(mu)", (0, 1)),
    "density": ("density(Y), or density(Y = 0.5)", (0, 1)),
    "evidence": ("evidence", (0,)),
    "bayes_factor": ("bayes_factor(theta > 0.5)", (1,)),
    "conditional": ("conditional(mu)", (1,)),
    "estimate": ("estimate((theta - d)^2)", (1,)),
    "risk": ("risk(RULE, LOSS), as in risk(x/10, (theta - d)^2)", (2,)),
    "bayes_risk": ("bayes_risk(LOSS), or bayes_risk(RULE, LOSS)", (1, 2)),
    "mle": ("mle(theta), or mle(exp(-theta))", (1,)),
    "mom": ("mom(theta)", (1,)),
    "information": ("information(theta)", (1,)),
    "crlb": ("crlb(theta), or crlb(theta^2)", (1,)),
    "bias": ("bias(ESTIMATOR, TARGET), as in bias(max(x), theta)", (2,)),
    "mse": ("mse(ESTIMATOR, TARGET), as in mse(2*xbar, theta)", (2,)),
    "power": ("power(NULL, ALTERNATIVE, LEVEL), as in power(theta = 1, theta = 2, 0.05)", (3,)),
}
_SYNONYMS = {
    "variance": "var", "v": "var", "pr": "P", "map": "mode", "bf": "bayes_factor",
    "covariance": "cov", "cor": "corr", "correlation": "corr", "pdf": "density", "pmf": "density",
}  # fmt: skip
_OFTEN_NESTED = ("E", "P", "var", "Var", "sd", "cov", "mode", "mle", "mom", "bias")


@dataclass(frozen=True)
class Query:
    text: str
    kind: str
    arguments: tuple[Node, ...] = ()
    condition: Node | None = None
    """What follows `|`."""

    @property
    def names(self) -> frozenset[str]:
        return names_in(*self.arguments, *filter(None, [self.condition]))


def parse_query(text: str) -> Query:
    parser = ModelParser(text)
    start, typed = parser.peek(), parser.name()
    kind = ({name.lower(): name for name in QUERIES} | _SYNONYMS).get(typed.lower())
    if kind is None:
        raise parser.error(unknown_name("query", typed, QUERIES), start)
    _refuse_nested(parser)
    arguments, condition = [], None
    if opening := parser.accept("(", "["):
        closing = ")" if opening == "(" else "]"
        if parser.peek().text != closing:
            arguments = _arguments(parser, kind)
            condition = _condition(parser)
        parser.expect(closing)
    condition = condition or _condition(parser)
    parser.finish()
    usage, counts = QUERIES[kind]
    if len(arguments) not in counts:
        raise parser.error(f"Write {usage}.", start)
    return Query(text.strip(), kind, tuple(arguments), condition)


def _refuse_nested(parser: ModelParser) -> None:
    """E(X - E(X)) would be read with a product of E and X."""
    for ahead in takewhile(lambda k: parser.peek(k).text, count()):
        token = parser.peek(ahead)
        if token.text in _OFTEN_NESTED and parser.peek(ahead + 1).text == "(":
            raise parser.error(
                "A query cannot stand inside another. Ask for it alone. For a product, write *.",
                token,
            )


def _arguments(parser: ModelParser, kind: str) -> list[Node]:
    if kind in ("P", "bayes_factor"):
        return [parser.conditions()]
    arguments = [parser.proposition()]
    while parser.accept(","):
        arguments.append(parser.proposition())
    return list(map(require_comparisons, arguments))


def _condition(parser: ModelParser) -> Node | None:
    return parser.conditions() if parser.accept("|") else None
