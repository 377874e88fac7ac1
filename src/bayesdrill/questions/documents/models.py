"""A document's models, which take their numbers from its values, and the queries put to them."""

import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache

from bayesdrill.errors import unknown_name
from bayesdrill.notation.parser import FUNCTIONS
from bayesdrill.notation.queries import ACTION, QUERIES, parse_query
from bayesdrill.notation.statistics import STATISTICS
from bayesdrill.questions.authoring import QuestionError
from bayesdrill.questions.documents.functions import for_python
from bayesdrill.questions.placeholders import is_number, number_of
from bayesdrill.solver import Model, Posterior
from bayesdrill.solver.solution import answer

_NAME = re.compile(r"(?<![A-Za-z_])(?<!\d(?=[eE][+-]?\d))[A-Za-z]\w*")
_CALLED = {*FUNCTIONS, *QUERIES, *STATISTICS}
_LOSS_QUERIES = ("estimate", "risk", "bayes_risk")

Posteriors = dict[tuple[Model, str], Posterior]


@lru_cache(maxsize=512)
def read_model(text: str) -> Model:
    # A definition may be there only for a query to use.
    return Model(text, _NAME.findall(text))


@dataclass(frozen=True)
class DocumentModel:
    model: Model
    posteriors: Posteriors
    """Those made so far, by the values that they were given. All of a variant's models share it."""
    changes: Mapping[str, object] = field(default_factory=dict)

    def given(self, **changes: object) -> "DocumentModel":
        """The same model with other values. `none` takes a value away."""
        for name in changes.keys() - self.model.open_names:
            raise QuestionError(
                unknown_name("name in the model called", name, self.model.open_names)
            )
        return replace(self, changes={**self.changes, **changes})

    def posterior(self, values: Mapping[str, object]) -> Posterior:
        known = ChainMap(dict(self.changes), values)  # type: ignore[arg-type]
        given = {x: for_python(known[x]) for x in self.model.open_names if known.get(x) is not None}
        for name, value in given.items():
            if isinstance(value, str | Posterior | DocumentModel):
                raise QuestionError(f"The model uses the name {name}, so it must be a number.")
        key = self.model, repr(given)
        if key not in self.posteriors:
            self.posteriors[key] = self.model.symbolic_posterior(**given)
        return self.posteriors[key]

    def ask(self, query: str, arguments: str, values: Mapping[str, object]) -> object:
        posterior = self.posterior(values)
        if query == "sampling":
            return posterior.sampling(arguments)
        known = ChainMap(dict(self.changes), values)  # type: ignore[arg-type]
        reserved = {*self.model.names, *([ACTION] if query in _LOSS_QUERIES else [])}

        def filled(found: re.Match[str]) -> str:
            name, after = found[0], arguments[found.end() :].lstrip()[:1]
            is_call = after == "(" and name in _CALLED
            if is_call or name in reserved or not is_number(known.get(name)):
                return name
            return str(number_of(known[name])) if after == "]" else f"({number_of(known[name])})"

        text = f"{query}({_NAME.sub(filled, arguments)})" if arguments else query
        return answer(parse_query(text), posterior).value
