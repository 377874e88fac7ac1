"""Tables for stems, among them the constants that a scientific calculator lacks."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from scipy import special

from bayesdrill.notation.decimals import Numeric, as_fraction, fixed, rounded, units_in
from bayesdrill.notation.latex import number_latex
from bayesdrill.questions.draw import Draw

_PHI_COLUMNS = 6
# In hundredths. A student's own rounding then cannot change which entry is nearest.
_PHI_SPACING = 10


class Tabled(Fraction):
    """A constant that a calculator lacks. The audit fails a stem that needs one and omits it."""


class NormalPoint(Tabled):
    """A percentage point of the standard normal. A student may take it to two places."""


def tabled(value: Numeric, places: int) -> Tabled:
    """As a printed table would give it."""
    return Tabled(rounded(as_fraction(value), places))


def table(*rows: Iterable[str | Numeric]) -> str:
    """The first row is the heading. Text is Markdown; numbers are printed exactly."""
    heading, *body = (
        [cell if isinstance(cell, str) else f"${number_latex(as_fraction(cell))}$" for cell in row]
        for row in rows
    )
    lines = [heading, [":-:"] * len(heading), *body]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def cells(numbers: Iterable[Numeric], places: int) -> list[str]:
    """For a table, each with exactly this many decimal places."""
    return [f"${fixed(as_fraction(number), places)}$" for number in numbers]


def phi(z: Numeric) -> Fraction:
    """The standard normal distribution function, as a four-place table gives it."""
    return tabled(float(special.ndtr(float(rounded(as_fraction(z), 2)))), 4)


def phi_agrees(z: Numeric, places: int) -> bool:
    """Whether the table rounds as the exact area does. If not, its answer may be no option."""
    exact = as_fraction(float(special.ndtr(float(as_fraction(z)))))
    return rounded(phi(z), places) == rounded(exact, places)


def phi_table(draw: Draw, needed: Numeric, *decoys: Numeric) -> str:
    """Φ at the score that is needed, hidden among those that slips give and some others."""
    wanted = [abs(units_in(as_fraction(z), 2)) for z in (needed, *decoys)]
    chosen = wanted[:1]
    for z in wanted[1:] + draw.shuffle(range(10, 280)):
        has_room = z < 350 and len(chosen) < _PHI_COLUMNS
        if has_room and all(abs(z - other) >= _PHI_SPACING for other in chosen):
            chosen.append(z)
    scores = [Fraction(z, 100) for z in sorted(chosen)]
    return table(["$z$", *cells(scores, 2)], [r"$\Phi(z)$", *cells(map(phi, scores), 4)])


def normal_point(p: Numeric) -> Fraction:
    """The standard normal quantile, as a three-place table gives it."""
    return NormalPoint(tabled(float(special.ndtri(float(as_fraction(p)))), 3))


def normal_points_table(*levels: Numeric) -> str:
    return table(["$z$", *cells(map(normal_point, levels), 3)], [r"$\Phi(z)$", *levels])


def chi_square_point(df: int, p: Numeric) -> Fraction:
    """The value with probability p below it, as a three-place table gives it."""
    return tabled(float(special.chdtri(df, float(1 - as_fraction(p)))), 3)


def chi_square_table(dfs: Iterable[int], levels: Sequence[Numeric]) -> str:
    return _points_table(chi_square_point, dfs, levels)


def t_point(df: int, p: Numeric) -> Fraction:
    """The value with probability p below it, as a three-place table gives it."""
    return tabled(float(special.stdtrit(df, float(as_fraction(p)))), 3)


def t_table(dfs: Iterable[int], levels: Sequence[Numeric]) -> str:
    return _points_table(t_point, dfs, levels)


def _points_table(
    point: Callable[[int, Numeric], Fraction], dfs: Iterable[int], levels: Sequence[Numeric]
) -> str:
    columns = sorted(set(dfs))
    return table(
        ["$p$", *(rf"$\nu = {df}$" for df in columns)],
        *([p, *cells((point(df, p) for df in columns), 3)] for p in levels),
    )
