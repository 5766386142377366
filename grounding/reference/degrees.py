"""Superlatives and comparisons, by any attribute that is a number."""

from __future__ import annotations

import math
import operator
from collections.abc import Collection
from dataclasses import replace
from typing import TYPE_CHECKING

from wayword.grounding.outcomes import Unclear, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.instructions import Amount, Description, Property
from wayword.planner.distances import reach_costs
from wayword.worlds.lexicon.knowledge.measures import Scale, degrees
from wayword.worlds.lexicon.object_words import SIZES
from wayword.worlds.lexicon.vocabulary import Lexicon

if TYPE_CHECKING:
    from wayword.grounding.reference.matching import Matcher

NTH = "nth"  # the word of a property whose amount says which in order: "the second heaviest"
BY_TRAVEL = ("nearest", "farthest")
COMPARING = {
    "more than": operator.gt,
    "less than": operator.lt,
    "at least": operator.ge,
    "at most": operator.le,
    "exactly": operator.eq,
}
_BY_UNIT = {"kg": ("weight",), "m": ("height", "length", "width"), "%": ("full",), "": ("age",)}


def is_rank(each: Property, lexicon: Lexicon) -> bool:
    """Whether the property picks the best of those that fit the rest of its description."""
    if each.target or each.amount:
        return False
    if each.scale or each.word in BY_TRAVEL:
        return True
    if each.word == "lower" or (degrees().get(each.word) in ("high", "low") and not lexicon.scales("high")):
        return False  # "the lower drawer" is the bottom one
    return each.word in degrees() and not lexicon.things.with_quality(each.word) and not lexicon.can_change(each.word)


def is_comparison(each: Property) -> bool:
    return each.word in COMPARING


def best(scene: Scene, discourse: Discourse, rank: Property, among: Collection[str], count: int) -> list[str]:
    """The first `count`, best first, with any that tie with the last of them."""
    if rank.word == "nearest":
        costs = reach_costs(scene.world, among, discourse.deadline)
    elif rank.word == "farthest":
        each_cost = {name: reach_costs(scene.world, [name], discourse.deadline)[name] for name in among}
        costs = {name: -cost if cost < math.inf else cost for name, cost in each_cost.items()}
    elif not scene.lexicon.scales(rank.scale) and (counted := scene.lexicon.counted(rank.scale)):
        kind, sign = scene.kind(Description(counted, "all")), -1 if rank.word == "most" else 1
        inside = {name: scene.matching(scene.world.profile.inside, 1, name) for name in among}
        costs = {n: sign * sum(f[1] in kind.own or f[1] in kind.wider for f in facts) for n, facts in inside.items()}
    else:
        scale = scale_for(scene, [rank.scale or degrees().get(rank.word, rank.word)], among)
        sign = -scale.sign if rank.word == "least" else scale.sign
        costs = {name: -sign * value for name, value in values(scene, scale, among).items()}
        if passed_over := [name for name in among if name not in costs and scene.is_portable(name)]:
            discourse.assumed += (f"I do not know the {scale.attribute} of {len(passed_over)} of them.",)
    limit = sorted(costs.values())[min(count, len(costs)) - 1]
    return sorted((name for name, cost in costs.items() if cost <= limit), key=costs.__getitem__)


def nth(matcher: Matcher, description: Description, place: Property) -> list[str]:
    """By a superlative or an end of a row. With neither, "the second bed" may be bed 2."""
    number = int(place.amount.value) if place.amount else 1
    rest = replace(description, properties=tuple(each for each in description.properties if each != place))
    if not any(map(matcher.picks_best, rest.properties)):
        numbered = matcher.lexicon.things.find(f"{description.noun} {number}").own
        matcher.discourse.confirm(f"I took the order to be that of the {description.noun}'s number.")
        return [name for name in matcher.matches(rest) if name in numbered]

    def first(count: int) -> list[str]:
        counted = replace(rest, count=count)
        return matcher.ranked(counted, matcher.matches(counted)) if count else []

    before = first(number - 1)
    return [name for name in first(number) if name not in before]


def compared(
    scene: Scene, each: Property, among: Collection[str], targets: Collection[str], *, to_any: bool
) -> list[str]:
    """Those that pass the comparison with the amount, or with every target. "Lighter" than 3 kg is under 3 kg."""
    amount = each.amount or Amount(0)
    scale = scale_for(scene, [each.scale] if each.scale else _BY_UNIT.get(amount.unit, ()), among)
    if amount.unit and scale.unit and amount.unit != scale.unit:
        raise Unclear(f"I cannot measure {scale.attribute} in {amount.unit}.")
    limits = [amount.value] if each.amount else list(values(scene, scale, targets).values())
    if not limits:
        raise Unmatched(f"I do not know the {scale.attribute} of what it is compared with.", certain=False)
    # "At most 2 m short" is not said, so only a strict comparison with an amount is turned round.
    sign = scale.sign if not each.amount or each.word.endswith("than") else 1
    test, joined = COMPARING[each.word], any if to_any else all
    measured = values(scene, scale, [name for name in among if name not in targets])
    return [name for name, value in measured.items() if joined(test(sign * value, sign * limit) for limit in limits)]


def scale_for(scene: Scene, words: Collection[str], among: Collection[str]) -> Scale:
    """The first that some of the objects have a value on."""
    for scale in (scale for word in words for scale in scene.lexicon.scales(word)):
        if any(_value(scene, scale, name) is not None for name in among):
            return scale
    raise Unmatched(f'Nothing tells me how these compare on "{next(iter(words), "that")}".', certain=False)


def values(scene: Scene, scale: Scale, among: Collection[str]) -> dict[str, float]:
    return {name: value for name in among if (value := _value(scene, scale, name)) is not None}


def _value(scene: Scene, scale: Scale, name: str) -> float | None:
    entity = scene.world.entities.get(name)
    value = entity.attributes.get(scale.attribute) if entity else None
    if isinstance(value, str):
        return SIZES.get(value)
    return value if isinstance(value, int | float) and not isinstance(value, bool) else None
