"""A probability of named events, by exact elimination.

Each case says which of the events occur. Every stated probability is a linear equation in the
probabilities of the cases, and the answer is determined if all the solutions give the same ratio.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import product

import sympy
from sympy import Expr
from sympy.polys.matrices import DomainMatrix

from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.tree import Node, names_in
from bayesdrill.solver.problem import Constraint, ImpossibleError, TooHardError
from bayesdrill.solver.symbolic.expressions import tidied, to_sympy

Case = dict[str, Fraction]

_MOST_CASES = 256


def possible_cases(names: Sequence[str], constraints: Sequence[Constraint]) -> list[Case]:
    """The cases that no probability of 0 or 1 rules out."""
    truths = product((Fraction(0), Fraction(1)), repeat=len(names))
    cases = [dict(zip(names, row, strict=True)) for row in truths]
    for one in constraints:
        if not names_in(one.value) and (value := evaluate(one.value)) in (0, 1):
            cases = [
                x for x in cases if not evaluate(one.given, x) or evaluate(one.event, x) == value
            ]
    if len(cases) > _MOST_CASES:
        raise TooHardError(f"These events can occur in more than {_MOST_CASES} combinations.")
    return cases


class EventAlgebra:
    def __init__(self, names: Sequence[str], constraints: Sequence[Constraint]) -> None:
        self._cases = possible_cases(names, constraints)
        equations: dict[object, dict[int, Expr]] = defaultdict(dict)
        for one in constraints:
            symbols = {name: sympy.Symbol(name, positive=True) for name in names_in(one.value)}
            value = to_sympy(one.value, symbols)
            for column, case in enumerate(self._cases):
                if evaluate(one.given, case) and (size := int(evaluate(one.event, case)) - value):
                    equations[one, tuple(case[name] for name in one.others)][column] = size
        rows = dict(enumerate(equations.values()))
        matrix = DomainMatrix.from_dict_sympy(len(rows) + 1, len(self._cases), rows)
        self._solutions = matrix.to_field().nullspace().to_Matrix().tolist()

    def probability(self, event: Node, given: Node) -> Expr | None:
        """P(event | given), or None if the equations leave it open."""
        below = [k for k, case in enumerate(self._cases) if evaluate(given, case)]
        above = [k for k in below if evaluate(event, self._cases[k])]
        ratios = set()
        for solution in self._solutions:
            top, bottom = (
                sympy.cancel(sympy.Add(*(solution[k] for k in side))) for side in (above, below)
            )
            if top != 0 or bottom != 0:
                ratios.add(sympy.cancel(top / bottom) if bottom != 0 else None)
        if not ratios:
            raise ImpossibleError("The condition has probability zero.")
        ratio = ratios.pop()
        return None if ratios or ratio is None else tidied(ratio)
