"""A distribution's wrong options, chosen so that the key does not stand in their middle.

Slips mostly change one parameter each, so the option that shares most with the others would be the
key. Crossing their parameters gives four options that all share equally.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import combinations, product
from operator import itemgetter

from bayesdrill.notation.latex import law_latex, rounded_latex
from bayesdrill.notation.laws import DistributionSpec
from bayesdrill.questions.draw import Draw
from bayesdrill.questions.number_keys import DISTRACTORS
from bayesdrill.questions.options import Option

Reasons = Mapping[DistributionSpec, tuple[str, ...]]
"""Each wrong distribution, with every mistake that gives it."""

_ORDINALS = ("first", "second", "third")


def law_distractors(
    key: DistributionSpec, slips: Reasons, is_wrong: Callable[[DistributionSpec], bool], draw: Draw
) -> list[Option]:
    """As many real slips as an even set allows. Where there is no such set, all the slips."""
    reasons = dict(slips)
    for law, whys in _crosses(key, slips):
        reasons.setdefault(law, whys)
    pool = [key, *reasons]
    features = list(map(_features, pool))
    overlaps = [[len(row & other) * (other is not row) for other in features] for row in features]

    def is_even(places: tuple[int, ...]) -> bool:
        among = itemgetter(0, *places)
        shared = set(map(sum, map(among, among(overlaps))))
        return len(shared) == 1 and len(set(among(features))) > len(places)

    sets = filter(is_even, combinations(range(1, len(pool)), DISTRACTORS))
    even = draw.shuffle([pool[k] for k in places] for places in sets)
    even.sort(key=lambda laws: sum(law not in slips for law in laws))
    # The slips are already marked. Marking is slow, so a cross is marked only if its set is next.
    chosen = next((laws for laws in even if all(x in slips or is_wrong(x) for x in laws)), slips)
    return [Option(f"${law_latex(law, '', rounded_latex)}$", reasons[law]) for law in chosen]


def _features(law: DistributionSpec) -> frozenset[tuple[int, str]]:
    """Its family and each parameter, as printed."""
    return frozenset(enumerate([law.family, *map(rounded_latex, law.nodes())]))


def _crosses(
    key: DistributionSpec, slips: Reasons
) -> Iterator[tuple[DistributionSpec, tuple[str, ...]]]:
    """The key with one or two parameters taken from slips."""
    alike = [
        x for x in slips if (x.family, *dict(x.arguments)) == (key.family, *dict(key.arguments))
    ]
    changes = {
        (place, argument): slip
        for slip in sorted(alike, key=lambda slip: -len(_changed(key, slip)))
        for place, argument in enumerate(slip.arguments)
        if place in _changed(key, slip)
    }

    def reason(place: int, slip: DistributionSpec) -> tuple[str, ...]:
        if _changed(key, slip) == [place]:
            return slips[slip]
        return (f"Its {_ORDINALS[place]} parameter is wrong.",)

    pairs = (
        pair for pair in combinations(sorted(changes, key=itemgetter(0)), 2) if len(dict(pair)) == 2
    )
    for made in (*((one,) for one in changes), *pairs):
        arguments = tuple(dict(made).get(place, x) for place, x in enumerate(key.arguments))
        ways = product(*(reason(place, changes[place, x]) for place, x in made))
        yield replace(key, arguments=arguments), tuple(map(" ".join, ways))


def _changed(key: DistributionSpec, slip: DistributionSpec) -> list[int]:
    pairs = enumerate(zip(key.arguments, slip.arguments, strict=True))
    return [place for place, (one, other) in pairs if one != other]
