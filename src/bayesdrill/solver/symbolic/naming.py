"""A marginal posterior, written in the model notation."""

from contextlib import suppress

import sympy
from sympy import Expr

from bayesdrill.notation.families import FAMILIES
from bayesdrill.solver.symbolic.continuous_forms import Named
from bayesdrill.solver.symbolic.count_forms import recognise_count
from bayesdrill.solver.symbolic.expressions import NoClosedFormError, tidied
from bayesdrill.solver.symbolic.marginal import MOST_LISTED, Piece, SymbolicMarginal
from bayesdrill.solver.symbolic.writing import is_short, notation, parameter_notation

_LONGEST_KERNEL = 400


def describe(marginal: SymbolicMarginal) -> str | None:
    """None if it is too long, or the notation cannot say it. A count may be `4 + Poisson(7)`."""
    try:
        pieces = marginal.pieces
    except NoClosedFormError:
        return None
    if len(pieces) > 1 and marginal.form and (found := marginal.form.named()):
        return f"{found[0][0]}({', '.join(parameters_text(*found[0]))})"
    laws = [_law(piece) for piece in pieces] if len(pieces) <= MOST_LISTED else [None]
    atoms = marginal.atoms
    if len(laws) == 1 and laws[0] and not atoms:
        return laws[0]
    if marginal.listed is not None:
        pairs = (map(parameter_notation, pair) for pair in marginal.listed.items())
        return f"Discrete({', '.join(': '.join(pair) for pair in pairs)})"
    if (
        not all(law and law.partition("(")[0] in FAMILIES for law in laws)
        or len(atoms) > MOST_LISTED
    ):
        return None
    parts = [(weight, f"Discrete({parameter_notation(x)}: 1)") for x, weight in atoms.items()]
    parts += [(piece.probability, str(law)) for piece, law in zip(pieces, laws, strict=True)]
    return f"Mixture({', '.join(f'{parameter_notation(w)}: {law}' for w, law in parts)})"


def family_of(piece: Piece) -> tuple[Named, tuple[Expr, Expr]] | None:
    """Its family and parameters, and that family's own support."""
    if not piece.marginal.counts:
        return piece.form.named() if piece.form else None
    if not piece.term.holding(piece.marginal.t) and piece.high.is_finite:
        return ("DiscreteUniform", {"lo": piece.low, "hi": piece.high}), (piece.low, piece.high)
    if named := _beta_binomial(piece):
        return named, (piece.low, piece.high)
    with suppress(NoClosedFormError):
        if piece.kernel and (named := (form := recognise_count(piece.kernel)).named()):
            return named, (form.start, form.stop)
    return None


def _beta_binomial(piece: Piece) -> Named | None:
    """The law of j = t - low, if the kernel is Gamma(j + a) Gamma(n - j + b) / (j! (n - j)!)."""
    kernel, t, low, high = piece.kernel, piece.marginal.t, piece.low, piece.high
    if not kernel or high.is_infinite or kernel.lines:
        return None
    if kernel.polynomial or kernel.quadratics or kernel.under_exp:
        return None
    # Where a or b is 1, its gamma function has cancelled a factorial, and this puts it back.
    gammas = dict(kernel.gammas)
    for argument in (t - low + 1, high - t + 1):
        gammas[argument] = gammas.get(argument, 0) + 1
    left = [(argument, exponent) for argument, exponent in gammas.items() if exponent]
    by_slope = {argument.diff(t): argument for argument, exponent in left if exponent == 1}
    if len(left) != 2 or by_slope.keys() != {1, -1}:
        return None
    a, b = by_slope[1].xreplace({t: low}), by_slope[-1].xreplace({t: high})
    if min(map(kernel.context.sign, (a, b))) <= 0:
        return None
    if high - low == 1:
        return "Bernoulli", {"p": a / (a + b)}
    return "BetaBinomial", {"n": high - low, "a": a, "b": b}


def kernel_of(piece: Piece) -> Expr:
    """The factors that hold the unknown, each without a constant of its own."""
    t, kernel = piece.marginal.t, piece.kernel
    if kernel is None or piece.marginal.counts:
        powers = list(piece.term.holding(t).items())
    else:
        powers = [(t - root, x) for root, x in kernel.below.items()]
        powers += [(root - t, x) for root, x in kernel.above.items()] + kernel.polynomial
        powers += [((t - mid) ** 2 + gap, x) for (mid, gap), x in kernel.quadratics.items()]
        powers += [(sympy.gamma(argument), x) for argument, x in kernel.gammas.items()]
        powers.append((sympy.E, sympy.Add(*(x * t**k for k, x in kernel.under_exp.items()))))
    return sympy.Mul(*(_without_constant(base, exponent, t) for base, exponent in powers))


def _without_constant(base: Expr, exponent: Expr, t: sympy.Symbol) -> Expr:
    if not base.has(t):
        return base ** exponent.as_independent(t, as_Add=True)[1]
    size, rest = base.as_independent(t, as_Add=False)
    return (rest if size.is_positive and not exponent.has(t) else base) ** exponent


def parameters_text(family: str, parameters: dict[str, Expr]) -> list[str]:
    """One on which books differ is named."""
    conventions = FAMILIES[family].parameters
    return [
        f"{name}=" * (len(names) > 1) + parameter_notation(tidied(value))
        for names, (name, value) in zip(conventions, parameters.items(), strict=True)
    ]


def _law(piece: Piece) -> str | None:
    found = family_of(piece)
    if found is None:
        kernel = kernel_of(piece)
        if (
            piece.marginal.counts
            or not is_short(kernel, _LONGEST_KERNEL)
            or not _is_sayable(kernel)
        ):
            return None
        ends = map(parameter_notation, (piece.low, piece.high))
        return f"Density({notation(kernel)}, {', '.join(ends)})"
    (family, parameters), support = found
    shown = parameters_text(family, parameters)
    start = support[0] if piece.marginal.counts and "lo" not in parameters else sympy.S.Zero
    for name, end, natural in zip(
        ("lower", "upper"), (piece.low, piece.high), support, strict=True
    ):
        shown += [f"{name}={parameter_notation(end - start)}"] * (end != natural)
    return f"{parameter_notation(start)} + " * bool(start) + f"{family}({', '.join(shown)})"


def _is_sayable(kernel: Expr) -> bool:
    names = {call.func.__name__ for call in kernel.atoms(sympy.Function)}
    return names <= {"exp", "log", "Abs", "gamma", "LazyGamma"}
