"""The query `power`."""

from bayesdrill.notation.queries import Query
from bayesdrill.solver.bound_model import BoundModel
from bayesdrill.solver.problem import TooHardError
from bayesdrill.solver.worked import Worked


def answer_power(query: Query, model: BoundModel) -> Worked:
    raise TooHardError(f"The solver cannot yet find {query.kind}.")
