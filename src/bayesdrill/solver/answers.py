"""The answer to one query."""

from collections.abc import Callable
from dataclasses import dataclass

from bayesdrill.notation.queries import Query
from bayesdrill.notation.tree import Apply, Node, number
from bayesdrill.solver.named_distributions import NamedDistribution
from bayesdrill.solver.posterior import Posterior
from bayesdrill.solver.verified import Verified

Value = Verified | NamedDistribution | list["Value"]


@dataclass(frozen=True)
class Result:
    query: Query
    value: Value
    about: Posterior | None = None
    """The marginal or conditional posterior that it summarises, if any."""
    rule: Verified | None = None
    """The Bayes rule behind a Bayes risk."""
    given: Posterior | None = None
    """The posterior under the query's condition, if that changed anything."""
    steps: Callable[[], str] | None = None
    """Writes the working, if the answer brings its own."""
    parts: tuple[tuple["Result", Posterior], ...] = ()
    """The answers that this one was found from, each with its model. Their working follows."""


def estimation_error(query: Query) -> Node:
    """The expression whose mean is a bias, or a mean squared error."""
    error = Apply("-", query.arguments)
    return Apply("^", (error, number(2))) if query.kind == "mse" else error
