"""A model with its numbers: all that the two routes have in common."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from bayesdrill.errors import BayesdrillError
from bayesdrill.notation.decimals import Numeric, as_fraction, exact_text
from bayesdrill.notation.exact import evaluate
from bayesdrill.notation.families import COUNT, FAMILIES
from bayesdrill.notation.statements import Law
from bayesdrill.notation.tree import names_in

ACTION = "d"
"""What a loss calls the estimate."""

# For each family, the parameters for which the sample mean is sufficient.
_MEAN_SUFFICES = {
    "Bernoulli": {"p"},
    "Binomial": {"p"},
    "Poisson": {"mean"},
    "Normal": {"mean"},
    "Gamma": {"rate", "scale"},
    "Exponential": {"rate", "mean"},
}


class ModelError(BayesdrillError):
    """A model or query with no answer, or none that the solver can vouch for."""


class Summary:
    """Stands for an independent sample. `sd` has divisor n - 1, and is for normal data."""

    def __init__(self, *, n: Numeric, mean: Numeric, sd: Numeric | None = None) -> None:
        self.n, self.mean = as_fraction(n), as_fraction(mean)
        self.sd = None if sd is None else as_fraction(sd)
        if self.n.denominator != 1 or self.n < 1 or (self.sd or 0) < 0:
            raise ModelError("A Summary needs a whole n of 1 or more, and an sd of 0 or more.")


@dataclass(frozen=True)
class Observed:
    name: str
    law: Law
    data: tuple[Fraction, ...] | Summary


@dataclass(frozen=True)
class Problem:
    unknown: str
    prior: Law
    observed: tuple[Observed, ...]
    values: Mapping[str, Fraction]

    def __post_init__(self) -> None:
        self._check_parameters(self.unknown, self.prior, self.values)
        points = [value for value, _ in self.atoms()]
        for item in self.observed:
            if item.law.atoms:
                raise ModelError(f"{item.name} is observed, and Discrete can only be a prior.")
            self._check_parameters(item.name, item.law, self.values)
            for point in points:
                self._check_parameters(item.name, item.law, {**self.values, self.unknown: point})
            self._check_data(item)

    def atoms(self) -> list[tuple[Fraction, Fraction]]:
        """A discrete prior's values in order, with their probabilities."""
        atoms = sorted(
            (evaluate(value, self.values), evaluate(weight, self.values))
            for value, weight in self.prior.atoms
        )
        total = sum((weight for _, weight in atoms), Fraction(0))
        if any(weight < 0 for _, weight in atoms):
            raise ModelError("A prior probability is negative.")
        if atoms and total != 1:
            raise ModelError(f"The prior probabilities sum to {exact_text(total)}, not 1.")
        if len(dict(atoms)) < len(atoms):
            raise ModelError(f"The prior lists a value of {self.unknown} twice.")
        return atoms

    @property
    def summarised(self) -> bool:
        return any(isinstance(item.data, Summary) for item in self.observed)

    def _check_parameters(self, name: str, law: Law, values: Mapping[str, Fraction]) -> None:
        known = {
            parameter: evaluate(node, values)
            for parameter, node in law.arguments
            if names_in(node) <= values.keys()
        }
        for domains in FAMILIES[law.family].parameters if known else ():
            for parameter, domain in domains.items():
                if parameter in known and not domain.holds(known[parameter]):
                    raise ModelError(
                        f"In {name} ~ {law.family}, {parameter} must be {domain.description}, "
                        f"not {exact_text(known[parameter])}."
                    )
        if known.keys() == {"lo", "hi"} and known["lo"] >= known["hi"]:
            raise ModelError(f"In {name} ~ {law.family}, lo must be below hi.")

    def _check_data(self, item: Observed) -> None:
        law, data = item.law, item.data
        totals = (data.n * data.mean,) if isinstance(data, Summary) else data
        if FAMILIES[law.family].counts and not all(map(COUNT.holds, totals)):
            raise ModelError(f"The data are impossible: {item.name} ~ {law.family} holds counts.")
        if not isinstance(data, Summary):
            return
        if data.sd is not None and law.family != "Normal":
            raise ModelError("Only a Summary of normal data takes an sd.")
        needed = {name for name, node in law.arguments if self.unknown in names_in(node)}
        if data.sd is None and not needed <= _MEAN_SUFFICES.get(law.family, set()):
            remedy = "Add sd=" if law.family == "Normal" else "List the observations"
            raise ModelError(
                f"The mean of {item.name} is not sufficient for {self.unknown}. {remedy}."
            )
