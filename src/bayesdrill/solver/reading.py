"""A model's statements, sorted by kind, with the textbook's forms rewritten as plain ones.

The solver and the samplers both start from this.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from bayesdrill.errors import unknown_name
from bayesdrill.notation.events import conjuncts, joined, require_comparisons
from bayesdrill.notation.joints import JointDistribution
from bayesdrill.notation.laws import POINT, DistributionSpec
from bayesdrill.notation.statements import (
    Condition,
    Data,
    DistributionStatement,
    Equation,
    EventProbability,
    Independence,
    Sample,
    SampleSummary,
    parse_model,
)
from bayesdrill.notation.statistics import statistics_in
from bayesdrill.notation.transforms import Transform
from bayesdrill.notation.tree import (
    NAMED_CONSTANTS,
    Apply,
    Name,
    Node,
    is_indicator,
    names_in,
    number,
    substitute,
)
from bayesdrill.notation.writing import expression_text
from bayesdrill.solver.parameters import range_conditions
from bayesdrill.solver.problem import ModelError, TooHardError


@dataclass(frozen=True)
class Transformed:
    """A distribution as it was stated: for a function of a name."""

    transform: Transform
    law: DistributionSpec


@dataclass
class ModelReading:
    laws: dict[str, DistributionSpec] = field(default_factory=dict)
    """The distribution of each name itself, even if the model stated that of a function of it."""
    transformed: dict[str, Transformed] = field(default_factory=dict)
    data: dict[str, Data] = field(default_factory=dict)
    definitions: dict[str, Node] = field(default_factory=dict)
    lists: dict[str, Sample] = field(default_factory=dict)
    """Covariates: the lists that have no distribution."""
    events: list[Node] = field(default_factory=list)
    """The propositions that were observed to hold."""
    ranges: list[Node] = field(default_factory=list)
    """The propositions about parameters, which are names with no distribution."""
    samples: dict[str, Node] = field(default_factory=dict)
    """The size of each name that is stated as a sample, `x[1..n]`."""
    joints: list[JointDistribution] = field(default_factory=list)
    """The joint distributions, each of which is also in `laws` as two laws."""
    probabilities: list[EventProbability] = field(default_factory=list)
    independent: list[Independence] = field(default_factory=list)

    def nodes(self) -> list[Node]:
        """Every expression that a name can be used in."""
        stated = [*self.laws.values(), *self.data.values(), *self.lists.values()]
        nodes = [node for one in stated for node in one.nodes()]
        values = [one.value for one in self.probabilities]
        return [*nodes, *self.definitions.values(), *self.events, *values, *self.samples.values()]


def read_statements(text: str, most: int | None = None) -> ModelReading:
    statements = parse_model(text)
    if most and len(statements) > most:
        raise TooHardError(f"A model has at most {most} statements.")
    reading = ModelReading()
    distributions: dict[str, list[DistributionStatement]] = defaultdict(list)
    equations: list[Equation] = []
    for statement in statements:
        match statement:
            case DistributionStatement():
                distributions[statement.name].append(statement)
            case JointDistribution():
                reading.joints.append(statement)
                for name, law in statement.laws().items():
                    distributions[name].append(DistributionStatement(name, law, Name(name)))
            case Equation():
                equations.append(statement)
            case EventProbability():
                reading.probabilities.append(statement)
            case Independence():
                reading.independent.append(statement)
    known = {*distributions, *(equation.name for equation in equations)}
    for condition in (x.proposition for x in statements if isinstance(x, Condition)):
        if solved := _as_definition(condition, known):
            equations.append(solved)
        else:
            reading.events.append(condition)
    for cases in distributions.values():
        _add_law(reading, cases, known)
    for equation in equations:
        _add_equation(reading, equation)
    _move_ranges(reading)
    for joint in reading.joints:
        _check_joint(reading, joint)
    for name in reading.samples:
        _add_summary(reading, name)
    _check_samples(reading)
    _check_kinds(reading)
    return reading


def check_lengths(name: str, data: Data | None, lists: Mapping[str, Sample]) -> None:
    """Refuses a name that uses lists, unless it has one observed value for each entry."""
    for other, covariate in lists.items():
        count = len(covariate.values)
        if not isinstance(data, Sample) or len(data.values) != count:
            raise ModelError(
                f"The distribution of {name} uses {other}, which lists {count} values, so {name} "
                f"must be observed as a list of {count} values. Where you mean one value of "
                f"{other}, as in a prediction, write that number in its place."
            )


def check_event(
    event: Node, unknowns: Mapping[str, DistributionSpec], observed: Collection[str]
) -> None:
    """Refuses an event that is about no unknown, or that sets a continuous quantity exactly."""
    for part in conjuncts(event):
        text, names = expression_text(part)[1:-1], names_in(part)
        held = sorted(names & unknowns.keys())
        for name in sorted(names & set(observed)) if not held else ():
            raise ModelError(
                f"{name} is observed, so {text} adds nothing. If this is a further observation, "
                f"give it a name of its own, with the same distribution as {name}."
            )
        if not held:
            hint = unknown_name("distribution for", min(names), unknowns) if names else ""
            raise ModelError(f"The event {text} must be about a name with a distribution. {hint}")
        is_continuous = (
            not any(one.is_discrete for one in unknowns[name].leaves()) for name in held
        )
        if isinstance(part, Apply) and part.function == "=" and any(is_continuous):
            raise ModelError(
                f"The event {text} has probability zero, so it does not define a conditional "
                "distribution. Give the value of one name, as in y = 2, or give a range. A query "
                "may also give the value of a function, as in E(X | X - Y = 0)."
            )


def _as_definition(condition: Node, known: Collection[str]) -> Equation | None:
    """`sigma^2 = 4` as a definition of sigma, if sigma is not otherwise stated."""
    match condition:
        case Apply("=", (left, right)) if len(names_in(left)) == 1:
            (name,) = names_in(left)
            if name not in known:
                return Equation(name, Transform.of(left, name).inverse(right))
    return None


def _add_law(
    reading: ModelReading, cases: Sequence[DistributionStatement], known: Collection[str]
) -> None:
    name, function = cases[0].name, cases[0].function
    weighted = [_case(case, known) for case in cases]
    weights = [weight for weight, _ in weighted if weight]
    if len(cases) > 1 and (len({*weights}) < len(cases) or len({x.function for x in cases}) > 1):
        raise ModelError(f"{name} is stated twice.")
    law = weighted[0][1]
    if weights:
        laws = [one for _, one in weighted]
        if len(laws) < 2 or any(x.vector or x.family in ("Flat", "Jeffreys") for x in laws):
            raise ModelError(
                f"{name} needs a proper distribution of one value in every case, as in "
                f"{name} | z = 0 ~ Poisson(1); {name} | z = 1 ~ Poisson(3)."
            )
        law = DistributionSpec("Mixture", components=tuple(zip(weights, laws, strict=True)))
    if function != Name(name):
        transform = Transform.of(function, name)
        if law.has_formula:
            law = law.map(lambda node: substitute(node, {name: transform.inverse(Name(POINT))}))
        if name in law.names:
            raise ModelError(f"{name} depends on itself.")
        reading.transformed[name] = Transformed(transform, law)
        law = transform.law_of_name(law)
    reading.laws[name] = law
    if size := cases[0].size:
        reading.samples[name] = size


def _case(
    statement: DistributionStatement, known: Collection[str]
) -> tuple[Node | None, DistributionSpec]:
    """The case in which a distribution holds, or None if its `|` only names what it depends on."""
    law, parts = statement.law, []
    for part in conjuncts(statement.given) if statement.given else ():
        match part:
            case Name():
                pass
            case Apply("=", (Name() as other, Name(value))) if value in law.names - set(known):
                law = law.map(lambda node, given={value: other}: substitute(node, given))  # type: ignore[misc]
            case Apply() if len(names_in(part)) == 1 and not is_indicator(part):
                # As in y | mu, sigma^2.
                pass
            case _:
                parts.append(require_comparisons(part, is_event=True))
    return joined("and", parts) if parts else None, law


def _add_equation(reading: ModelReading, equation: Equation) -> None:
    name, right = equation.name, equation.right
    if name in reading.data or name in reading.definitions or name in reading.lists:
        raise ModelError(f"{name} is stated twice.")
    if name in reading.laws:
        reading.data[name] = right if isinstance(right, Data) else Sample((right,))
    elif isinstance(right, SampleSummary):
        hint = unknown_name("distribution for", name, reading.laws)
        raise ModelError(f"{name} is given as a sample. {hint}")
    elif isinstance(right, Sample):
        reading.lists[name] = right
    else:
        reading.definitions[name] = right


def _move_ranges(reading: ModelReading) -> None:
    """Takes each comparison that is only about parameters for their range."""
    events, reading.events = reading.events, []
    parameters = names_in(*reading.nodes()) - reading.laws.keys()
    random = {k for k, x in reading.definitions.items() if names_in(x) & reading.laws.keys()}
    random |= reading.laws.keys()
    for event in events:
        names = names_in(event) - {"inf", *NAMED_CONSTANTS}
        if names & parameters and not names & random and not any(statistics_in(event)):
            reading.ranges += range_conditions(event)
        else:
            reading.events.append(event)


def _check_joint(reading: ModelReading, joint: JointDistribution) -> None:
    """Refuses a list of data, and keeps a correlation that is a symbol within its range."""
    for name in joint.names:
        if name in reading.data and len(reading.data[name].nodes()) > 1:
            raise ModelError(f"{name} has a joint distribution, so it can have only one value.")
    rho = dict(joint.arguments).get("rho")
    if rho and names_in(rho) - {*reading.definitions} and names_in(rho).isdisjoint(reading.laws):
        reading.ranges += [Apply("<", (number(-1), rho)), Apply("<", (rho, number(1)))]


def _add_summary(reading: ModelReading, name: str) -> None:
    """Reads `xbar = 3` or `sum(x) = 12`, with any `s2 = 4`, as the data of a sample."""
    size, mean = reading.samples[name], reading.definitions.pop(f"{name}bar", None)
    for event in list(reading.events):
        match event:
            case Apply("=", (Apply("sum" | "mean" as statistic, (Name(own),)), value)) if (
                own == name and not mean
            ):
                mean = Apply("/", (value, size)) if statistic == "sum" else value
                reading.events.remove(event)
    if mean and name in reading.data:
        raise ModelError(f"{name} is stated twice.")
    if mean:
        variance = reading.definitions.pop("s2", None) if len(reading.samples) == 1 else None
        reading.data[name] = SampleSummary(size, mean, variance and Apply("sqrt", (variance,)))


def _check_samples(reading: ModelReading) -> None:
    in_laws = [node for law in reading.laws.values() for node in law.nodes()]
    in_data = [node for one in reading.data.values() for node in one.nodes()]
    for statistic in statistics_in(*in_laws, *in_data, *reading.events, *reading.ranges):
        raise ModelError(
            f"The statistic {expression_text(statistic)} can stand only in a definition or a "
            "query. To condition on it, write it after | in the query."
        )
    used = {name.partition("[")[0] for name in names_in(*in_laws, *reading.events)}
    for name in reading.samples:
        if used & {name, f"{name}bar"}:
            raise ModelError(
                f"{name} is a sample, so no distribution or observed event can use it. To "
                "condition on one of its statistics, write that after | in the query."
            )
        law = reading.laws[name]
        if law.vector or law.family in ("Flat", "Jeffreys"):
            raise ModelError(
                f"A sample needs a proper distribution of one value, not {law.family}."
            )


def _check_kinds(reading: ModelReading) -> None:
    if not (reading.laws or reading.probabilities):
        raise ModelError("A model needs a distribution, as in theta ~ Beta(2, 3).")
    if reading.independent and not reading.probabilities:
        raise ModelError(
            "independent(...) is for named events. Names with distributions are already "
            "independent, given the names that those distributions use."
        )
    if reading.probabilities and (reading.laws or reading.events):
        raise ModelError(
            "A model states either the probabilities of named events, or distributions. To use "
            "both, write the event as A ~ Bernoulli(0.4), and its cases as y | A = 1 ~ ... and "
            "y | A = 0 ~ ..."
        )
    used = names_in(*reading.nodes())
    for name in sorted(reading.lists.keys() - used):
        hint = unknown_name("distribution for", name, reading.laws)
        raise ModelError(f"{name} is given as a sample. {hint}")
