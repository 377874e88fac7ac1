"""Refusing `^` in a question's Python, where it is exclusive or and not a power."""

import ast
import re
from contextlib import suppress
from pathlib import Path

from bayesdrill.questions.authoring import QuestionError

_LOGICAL_CALLS = {"bool", "set", "frozenset", "any", "all", "isinstance"}


def refuse_carets(path: Path) -> None:
    """Check a question's file, and the helper files of its bank that it names."""
    beside = [x for folder in path.parents[:2] for x in sorted(folder.glob("_[!_]*"))]
    paths = [path]
    for one in paths:
        source = one.read_bytes()
        if b"^" in source:
            # Running the file reports a syntax error.
            with suppress(SyntaxError, ValueError):
                _refuse_in(ast.parse(source), one)
        named = {name.decode() for name in re.findall(rb"\b_\w+", source)}
        for helper in (x for x in beside if x.stem in named):
            files = sorted(helper.rglob("*.py")) if helper.is_dir() else [helper]
            paths += [x for x in files if x.suffix == ".py" and x not in paths]


def _refuse_in(tree: ast.Module, path: Path) -> None:
    carets = [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.BinOp | ast.AugAssign) and isinstance(node.op, ast.BitXor)
    ]
    names = _logical_names(tree) if carets else set()
    if lines := [node.lineno for node in carets if not _is_logical(node, names)]:
        raise QuestionError(
            f"{path}, line {min(lines)}: In Python, ^ is not a power. Write ** for a power, as in "
            "sigma**2. If you mean exclusive or, write bool(a) ^ bool(b) or set(a) ^ set(b)."
        )


def _logical_names(tree: ast.Module) -> set[str]:
    """The names that are given only truth values or sets, wherever the file binds them."""
    given: dict[ast.AST, ast.AST | None] = {}
    for node in ast.walk(tree):
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=items)):
                given.update(zip(targets, items, strict=False))
            case ast.Assign():
                given.update(dict.fromkeys(node.targets, node.value))
            case ast.AnnAssign() | ast.NamedExpr():
                given[node.target] = node.value
            case ast.AugAssign():
                given[node.target] = node
    bindings = [
        (node.id, given.get(node))
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)
    ]
    names = {name for name, _ in bindings}
    names -= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    while others := names & {name for name, value in bindings if not _is_logical(value, names)}:
        names -= others
    return names


def _is_logical(node: ast.AST | None, names: set[str]) -> bool:
    """Whether it is plainly a truth value or a set."""
    match node:
        case ast.Compare() | ast.Set() | ast.SetComp() | ast.UnaryOp(op=ast.Not()):
            return True
        case ast.Constant():
            return isinstance(node.value, bool)
        case ast.Name():
            return node.id in names
        case ast.Call(func=ast.Name(id=function)):
            return function in _LOGICAL_CALLS
        case (
            ast.BoolOp(values=parts)
            | ast.Call(
                func=ast.Attribute(attr="choice"),
                args=[ast.List(elts=parts) | ast.Tuple(elts=parts)],
            )
        ):
            return all(_is_logical(part, names) for part in parts)
        case ast.BinOp(left, op, right) | ast.AugAssign(left, op, right):
            is_closed = isinstance(op, ast.BitXor | ast.BitAnd | ast.BitOr | ast.Sub)
            return is_closed and _is_logical(left, names) and _is_logical(right, names)
    return False
