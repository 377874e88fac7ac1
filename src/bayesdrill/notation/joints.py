"""The joint distribution of two names: `(X, Y) ~ Density(8*X*Y, 0 < X < Y < 1)`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from bayesdrill.errors import unknown_name
from bayesdrill.notation.events import ModelParser, conjuncts, joined, require_comparisons
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.law_formulas import tidy
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.parser import parse_expression
from bayesdrill.notation.tokens import NotationError
from bayesdrill.notation.tree import Apply, Name, Node, combine, names_in, number, substitute

Cell = tuple[Node, Node, Node]
"""The two values, and their probability."""

MOST_ROWS = 40
_FAMILIES = {x.lower(): x for x in ("Density", "Mass", "Discrete", "BivariateNormal")}
_FAMILIES |= dict.fromkeys(("bvn", "bn", "n2"), "BivariateNormal")
_NORMAL_KEYS = [{"mean", spread, link} for spread in ("var", "sd") for link in ("rho", "cov")]
_NORMAL_USAGE = (
    "Write BivariateNormal(mean=[0, 0], var=[1, 4], rho=0.5). You may give sd= in place of var=, "
    "and cov= in place of rho=."
)


@dataclass(frozen=True)
class JointDistribution:
    """`(X, Y) ~ law`. A bivariate normal's arguments are m1, m2, v1, v2, rho and cov."""

    names: tuple[str, str]
    family: str
    arguments: tuple[tuple[str, Node], ...] = ()
    cells: tuple[Cell, ...] = ()

    def map(self, change: Callable[[Node], Node]) -> "JointDistribution":
        arguments = tuple((key, change(node)) for key, node in self.arguments)
        cells = tuple((change(x), change(y), change(p)) for x, y, p in self.cells)
        return replace(self, arguments=arguments, cells=cells)

    def laws(self) -> dict[str, DistributionSpec]:
        """A law for each name. Their product is the joint density or mass function."""
        if self.cells:
            return _table_laws(self.names, self.cells)
        (x, y), given = self.names, dict(self.arguments)
        if self.family == "BivariateNormal":
            return _normal_laws(self.names, given)
        own = {key: substitute(node, {y: Name(POINT)}) for key, node in given.items()}
        return {
            x: DistributionSpec(self.family, (("f", number(1)),), partner=y),
            y: DistributionSpec(
                self.family, (("f", own["f"]),), partner=x, region=own.get("region")
            ),
        }


def _normal_laws(names: tuple[str, str], given: dict[str, Node]) -> dict[str, DistributionSpec]:
    """The first name's distribution, and the second's given the first."""
    meanings = {**given, "x": Name(names[0])}
    mean, var = (
        tidy(substitute(parse_expression(formula), meanings))
        for formula in ("m2 + cov/v1*(x - m1)", "v2 - cov^2/v1")
    )
    return {
        names[0]: DistributionSpec("Normal", (("mean", given["m1"]), ("var", given["v1"]))),
        names[1]: DistributionSpec("Normal", (("mean", mean), ("var", var))),
    }


def _table_laws(names: tuple[str, str], cells: Sequence[Cell]) -> dict[str, DistributionSpec]:
    """The first name's marginal distribution, and the second's given the first."""
    cells = [cell for cell in cells if names_in(cell[2]) or evaluate(cell[2])] or cells
    rows, columns = (dict.fromkeys(cell[k] for cell in cells) for k in (0, 1))
    if max(len(rows), len(columns)) > MOST_ROWS:
        raise NotationError(f"A joint table has at most {MOST_ROWS} values of each name.")
    totals = {row: tidy(combine("+", *(p for x, _, p in cells if x == row))) for row in rows}

    def chance(column: Node) -> Node:
        parts = (
            Apply("*", (Apply("=", (Name(names[0]), x)), tidy(Apply("/", (p, totals[x])))))
            for x, y, p in cells
            if y == column
        )
        return combine("+", *parts)

    return {
        names[0]: DistributionSpec("Discrete", atoms=tuple(totals.items())),
        names[1]: DistributionSpec("Discrete", atoms=tuple((y, chance(y)) for y in columns)),
    }


def read_joint(parser: ModelParser) -> JointDistribution:
    start, _ = parser.peek(), parser.expect("(")
    listed = parser.separated(parser.name, ")")
    if len(listed) != 2 or listed[0] == listed[1]:
        raise parser.error("A joint distribution is for two different names, as in (X, Y).", start)
    names, _, start = (listed[0], listed[1]), parser.expect("~"), parser.peek()
    family = _FAMILIES.get(parser.name().lower().replace("_", ""))
    if not family:
        raise parser.error(unknown_name("joint family", start.text, _FAMILIES.values()), start)
    parser.expect("(")
    if family == "Discrete":
        cells = tuple(parser.separated(lambda: _cell(parser), ")"))
        if len({cell[:2] for cell in cells}) < len(cells):
            raise parser.error("A pair of values is listed twice.", start)
        return JointDistribution(names, family, cells=cells)
    if family == "BivariateNormal":
        return JointDistribution(names, family, _normal_arguments(parser))
    arguments = [("f", require_comparisons(parser.expression()))]
    if parser.accept(","):
        stated = conjuncts(require_comparisons(parser.conditions(), is_event=True))
        if parts := [x for x in stated if not _is_no_limit(x)]:
            arguments.append(("region", joined("and", parts)))
    parser.expect(")")
    used = names_in(*(node for _, node in arguments))
    if "inf" in used:
        raise parser.error("Use inf only as the end of a range, as in 0 < X < inf.", start)
    for name in (name for name in names if name not in used):
        raise parser.error(f"Neither the formula nor the region holds {name}.", start)
    return JointDistribution(names, family, tuple(arguments))


def _is_no_limit(part: Node) -> bool:
    """Whether it is a comparison such as X < inf, which always holds."""
    if not (isinstance(part, Apply) and part.function[0] in "<>"):
        return False
    small, large = part.arguments[:: 1 if part.function[0] == "<" else -1]
    return large == Name("inf") or small == Apply("neg", (Name("inf"),))


def _cell(parser: ModelParser) -> Cell:
    if not parser.accept("("):
        raise parser.error("Write each pair with its probability, as in (0, 1): 0.2.")
    x, _, y = parser.expression(), parser.expect(","), parser.expression()
    _, _, chance = parser.expect(")"), parser.expect(":"), parser.expression()
    if not names_in(chance) and evaluate(chance) < 0:
        raise parser.error("A probability cannot be negative.")
    return tidy(x), tidy(y), chance


def _normal_arguments(parser: ModelParser) -> tuple[tuple[str, Node], ...]:
    def argument() -> tuple[str, list[Node]]:
        if parser.peek(1).text != "=":
            raise parser.error(_NORMAL_USAGE)
        key, _ = parser.name(), parser.expect("=")
        is_list = parser.accept("[")
        return key, parser.separated(parser.expression, "]") if is_list else [parser.expression()]

    start, arguments = parser.peek(), parser.separated(argument, ")")
    given = dict(arguments)
    sizes_fit = all(len(x) == (1 if key in ("rho", "cov") else 2) for key, x in arguments)
    if len(arguments) != 3 or set(given) not in _NORMAL_KEYS or not sizes_fit:
        raise parser.error(_NORMAL_USAGE, start)
    spreads = given.get("sd") or given["var"]
    if any(not names_in(x) and evaluate(x) <= 0 for x in spreads):
        raise parser.error("Each variance or standard deviation must be positive.", start)
    variances: list[Node]
    if "sd" in given:
        variances, scale = [Apply("^", (x, number(2))) for x in spreads], combine("*", *spreads)
    else:
        variances, scale = spreads, Apply("sqrt", (combine("*", *spreads),))
    rho = given["rho"][0] if "rho" in given else Apply("/", (given["cov"][0], scale))
    cov = given["cov"][0] if "cov" in given else Apply("*", (rho, scale))
    if not names_in(rho) and abs(evaluate(rho)) >= 1:
        raise parser.error("The correlation must lie strictly between -1 and 1.", start)
    nodes = [*given["mean"], *variances, rho, cov]
    return tuple(zip(("m1", "m2", "v1", "v2", "rho", "cov"), nodes, strict=True))
