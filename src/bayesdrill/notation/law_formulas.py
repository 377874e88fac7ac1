"""A distribution's density or mass function, and its support, as a textbook prints them."""

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import FAMILIES
from bayesdrill.notation.latex import density_formula, name_latex, number_latex, unworked_latex
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.simplifying import simplified_call
from bayesdrill.notation.tree import Apply, Constant, Name, Node, fold, names_in, number, substitute

_GROWING = ("^", "exp", "gamma", "factorial", "binomial")
_LARGEST_ARGUMENT, _LONGEST_NUMBER = 30, 9


def has_density(law: DistributionSpec) -> bool:
    """Whether one formula gives the density or mass function, before any bounds."""
    return law.has_formula or bool(FAMILIES[law.family].density)


def density_latex(law: DistributionSpec, variable: str, at: Node | None = None) -> str:
    """The density or mass function before any bounds, in the variable or at one value of it."""
    formula = law.arguments[0][1] if law.has_formula else density_formula(law, POINT)
    return factor_latex(substitute(formula, {POINT: at or Name(variable)}))


def tidy_latex(node: Node) -> str:
    return unworked_latex(tidy(node))


def factor_latex(node: Node) -> str:
    """`tidy_latex`, in brackets if it could not otherwise be a factor of a product."""
    match node := tidy(node):
        case Apply("+" | "-" | "neg", _):
            return rf"\left({unworked_latex(node)}\right)"
        case Constant(value) if value < 0:
            return f"({number_latex(value)})"
    return unworked_latex(node)


def ends_of(law: DistributionSpec) -> tuple[Node | None, Node | None]:
    """The ends of the support, after any bounds. None is infinite."""
    low, high = (
        Apply(tighter, (end, bound)) if end and bound else end or bound
        for tighter, end, bound in zip(
            ("max", "min"), law.natural_ends, (law.lower, law.upper), strict=True
        )
    )
    if law.counts:
        low = number(-(-evaluate(low) // 1)) if low and not names_in(low) else low
        high = number(evaluate(high) // 1) if high and not names_in(high) else high
    return low and tidy(low), high and tidy(high)


def support_latex(law: DistributionSpec, variable: str) -> str:
    """As `x = 0, 1, ..., n` for a count, and as `0 < x < 1` otherwise."""
    symbol, (low, high) = name_latex(variable), ends_of(law)
    if law.counts and low:
        first = [tidy(Apply("+", (low, number(k)))) for k in range(3)]
        if high in first:
            shown = [unworked_latex(x) for x in first[: first.index(high) + 1]]
        else:
            shown = [*map(unworked_latex, first[:2]), r"\ldots"]
            shown += [unworked_latex(high)] if high else []
        return f"{symbol} = {', '.join(shown)}"
    if low and not high:
        return f"{symbol} > {unworked_latex(low)}"
    start = unworked_latex(low) if low else r"-\infty"
    return f"{start} < {symbol} < " + (unworked_latex(high) if high else r"\infty")


def tidy(node: Node) -> Node:
    """A formula with its easy arithmetic done. A number such as Γ(652) is left as it is."""
    return fold(node, Constant, Name, _tidy_call)


def _tidy_call(function: str, parts: list[Node]) -> Node:
    match function, parts:
        case "*", [sd, Apply("abs", (other,))] if sd == other:
            return Apply("^", (sd, number(2)))
        case "*", [Apply("/", (Constant(1), below)), x] | [x, Apply("/", (Constant(1), below))] if (
            isinstance(below, Name)
        ):
            return _tidy_call("/", [x, below])
        case "*", [Apply("neg", (x,)), y]:
            return Apply("neg", (_tidy_call("*", [x, y]),))
        case "*", [Apply("*", (Constant(first), x)), Constant(second)]:
            return _tidy_call("*", [Constant(first * second), x])
        case "^", [Constant(1), _]:
            return number(1)
    values = [x.value for x in parts if isinstance(x, Constant)]
    if function not in _GROWING or len(values) < len(parts):
        return simplified_call(function, parts)
    if max(map(abs, values[-1:] if function == "^" else values)) <= _LARGEST_ARGUMENT:
        result = simplified_call(function, parts)
        is_rounded = function == "exp" and values != [0]
        is_short = (
            isinstance(result, Constant) and len(number_latex(result.value)) <= _LONGEST_NUMBER
        )
        if is_short and not is_rounded:
            return result
    return Apply(function, tuple(parts))
