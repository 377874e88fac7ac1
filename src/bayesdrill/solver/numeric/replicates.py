"""The density of one more observation, from a fixed grid over its two parameters.

A fresh double integral for each value would take many seconds. One grid serves for all values,
because the posterior already holds factors of the same shape, and so is at least as sharp.
"""

from collections.abc import Sequence

import numpy as np

from bayesdrill.notation.tree import names_in
from bayesdrill.solver.numeric.factors import Factor, range_of
from bayesdrill.solver.numeric.functions import Array, Values, signed_sum
from bayesdrill.solver.numeric.inner_integrals import Rows, rule_for_rows
from bayesdrill.solver.numeric.log_densities import ends_of
from bayesdrill.solver.problem import Problem

_NEGLIGIBLE = 90
_CELLS_AT_ONCE = 50_000


def is_replicate(problem: Problem, target: str) -> bool:
    """Whether the target is distributed as some of the data are, given two plain parameters."""
    parameters = [law for name, law in problem.unknowns.items() if name != target]
    return (
        len(parameters) == 2
        and target not in problem.parameters
        and any(item.law == problem.unknowns[target] for item in problem.observed)
        and not any(law.is_discrete or law.components for law in parameters)
        and not any(names_in(end) for _, law in problem.laws for _, end in ends_of(law))
    )


class ReplicateGrid:
    """Values of the two parameters, each with its share of likelihood times prior."""

    def __init__(self, problem: Problem, target: str, factors: Sequence[Factor]) -> None:
        self._target = target
        ends = {x: range_of(law, {}) for x, law in problem.unknowns.items() if x != target}
        # A scale goes outside. Given the scale, a location has no heavy tail.
        outer, inner = sorted(ends, key=lambda name: bool(np.isinf(ends[name]).all()))

        def given(x: Array) -> tuple[Array, Array]:
            def log_joint(rows: Rows, y: Array) -> Array:
                values = {outer: x[rows, None], inner: y}
                logs = sum((factor.log_value(values) for factor in factors), np.zeros_like(y))
                return np.where(logs < np.inf, logs, -np.inf)

            low, high = (np.full(len(x), end) for end in ends[inner])
            points, logs = rule_for_rows(log_joint, low, high, 8)
            return points, logs + log_joint(np.arange(len(x)), points)

        def log_marginal(_: Rows, x: Array) -> Array:
            return signed_sum(np.ones(()), given(x.ravel())[1])[1].reshape(x.shape)

        low, high = ends[outer]
        (x,), (log_steps,) = rule_for_rows(log_marginal, low[None], high[None], 16)
        y, logs = given(x)
        logs += log_steps[:, None]
        rows, columns = np.nonzero(logs > logs.max() - _NEGLIGIBLE)
        self._values: Values = {outer: x[rows], inner: y[rows, columns]}
        self._logs = logs[rows, columns]

    def log_density(self, own: Factor, x: Array) -> Array:
        """The unnormalised log density at each value. `own` is the target's own distribution."""

        def at(values: Array) -> Array:
            logs = own.log_value({**self._values, self._target: values[:, None]})
            return signed_sum(np.ones(()), logs + self._logs)[1]

        chunks = np.array_split(x, len(x) * len(self._logs) // _CELLS_AT_ONCE + 1)
        return np.concatenate([at(chunk) for chunk in chunks])
