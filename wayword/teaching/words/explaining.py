"""Proposes instructions that could have led from each example's first state to its second, likeliest first."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, count, product
from math import comb, log

from wayword.logic.formulas import Formula
from wayword.logic.instructions import Description
from wayword.teaching.words.candidate_clauses import Clause, Selection, Selector, cost_of, quantified
from wayword.teaching.words.deeds import Act, Deed, Stage
from wayword.worlds.world import World

MOST_CLAUSES = 4
_MOST_COUNTED = 4  # "four mugs"
_KEPT_ALIKE = 4  # clauses that explain just the same changes
_MOST_EXPANDED = 20_000
_ANY = 0.5  # "a mug" is less likely than "the mug"
_RENAMED = 3.0  # one who has just spoken of a thing says "it", and does not describe it another way

Change = tuple[int, Formula]  # with its example's number


class Example:
    def __init__(self, before: World, after: World) -> None:
        self.stage, self.after = Stage(before), after
        self.deeds = self.stage.deeds_until(after)

    def is_trivial(self, deed: Deed) -> bool:
        """What anyone may leave behind in passing: an open door, a tool in another place, where they stand."""
        world, thing = self.stage.world, deed.things[0]
        if not world.entities:
            return False
        is_tool = ("cuts", thing) in world.facts or bool(world.facts.matching("key_of", 1, thing))
        opened = deed.act in (Act("open"), Act("locked", False))
        entered = world.objects[thing] == "door" or any(
            thing in self.stage.surroundings(other.things[0]) + list(other.things[1:]) for other in self.deeds
        )
        handled = deed.act.predicate in ("placed", "holding") and (is_tool or ("holding", thing) in world.facts)
        return deed.act == Act("robot_in") or handled or (opened and entered)

    def may_be_a_means(self, deed: Deed) -> bool:
        """A mug is picked up to be washed, and set down to free a hand."""
        is_moved = deed.act.predicate in ("placed", "holding") or not self.stage.world.entities
        return self.is_trivial(deed) or (
            is_moved and any(other != deed and deed.things[0] in other.things for other in self.deeds)
        )


@dataclass(frozen=True, slots=True)
class Account:
    """A clause, with the changes that it explains."""

    clause: Clause
    explained: frozenset[Change]
    handled: frozenset[tuple[int, str]]
    choices: tuple[tuple[Description, float], ...]  # the cost of saying which things "a mug" or "two mugs" came to


def proposals(examples: Sequence[Example]) -> Iterator[tuple[float, tuple[Account, ...]]]:
    """Best-first search for sets of clauses that explain every change but those that may be a means to another."""
    changes = [((n, deed.goal), each.may_be_a_means(deed)) for n, each in enumerate(examples) for deed in each.deeds]
    accounts = _accounts(examples)
    explaining = {change: [n for n, each in enumerate(accounts) if change in each.explained] for change, _ in changes}
    order = count()
    queue: list[tuple[float, int, frozenset[int]]] = [(0.0, next(order), frozenset())]
    seen = set()
    for _ in range(_MOST_EXPANDED):
        if not queue:
            return
        cost, _, chosen = heapq.heappop(queue)
        explained = {change for number in chosen for change in accounts[number].explained}
        left = [(change, is_means) for change, is_means in changes if change not in explained]
        needed = sorted((change for change, is_means in left if not is_means), key=lambda each: len(explaining[each]))
        if chosen and not needed:
            yield cost, tuple(accounts[number] for number in sorted(chosen))
        for change in needed[:1] or [change for change, _ in left] if len(chosen) < MOST_CLAUSES else ():
            for more in (chosen | {number} for number in explaining[change]):
                if more not in seen:
                    seen.add(more)
                    heapq.heappush(queue, (_cost([accounts[number] for number in more]), next(order), more))


def _cost(accounts: Sequence[Account]) -> float:
    choices = {description: cost for each in accounts for description, cost in each.choices}
    handled = {each.clause.selections[0].description: each.handled for each in accounts}
    renamed = sum(not first.isdisjoint(second) for first, second in combinations(handled.values(), 2))
    return cost_of(each.clause for each in accounts) + sum(choices.values()) + _RENAMED * renamed


def _accounts(examples: Sequence[Example]) -> list[Account]:
    selector = Selector([each.stage for each in examples])
    by_act: dict[Act, list[tuple[int, Deed]]] = defaultdict(list)
    for number, example in enumerate(examples):
        for deed in (deed for deed in example.deeds if deed.job.roles):
            by_act[deed.act].append((number, deed))
    alike: dict[frozenset[Change], list[Account]] = defaultdict(list)
    for deeds in by_act.values():
        things = selector.fitting((number, deed.things[0]) for number, deed in deeds)
        places = selector.fitting(((number, name) for number, deed in deeds for name in deed.things[1:]), most=1)
        ends: list[Selection | None] = [*places]
        for thing, place in product(things, ends or [None]):
            if account := _account(deeds, thing, place, examples):
                alike[account.explained].append(account)
    cheapest = [each for some in alike.values() for each in sorted(some, key=lambda one: _cost([one]))[:_KEPT_ALIKE]]
    shared = {each.clause.selections[0].description for each in cheapest}  # these cost nothing to say again
    again = (each for some in alike.values() for each in some if each.clause.selections[0].description in shared)
    return list(dict.fromkeys([*cheapest, *again]))


def _account(
    deeds: Sequence[tuple[int, Deed]], thing: Selection, place: Selection | None, examples: Sequence[Example]
) -> Account | None:
    """The clause about these things, if one determiner makes it true of every example."""
    if not all(thing.members) or (place and not all(place.members)):
        return None
    act = deeds[0][1].act
    own = [
        (n, d) for n, d in deeds if d.things[0] in thing.members[n] and (not place or d.things[1] in place.members[n])
    ]
    targets = [{deed.things[1:] for n, deed in own if n == number} for number in range(len(examples))]
    if not own or any(len(some) > 1 for some in targets):
        return None
    sizes, done, choices = [len(members) for members in thing.members], [], []
    for number, example in enumerate(examples):
        ends = targets[number] or ({(name,) for name in place.members[number]} if place else {()})
        held = ([x for x in thing.members[number] if example.after.holds(act.on((x, *end)))] for end in ends)
        done.append(max(map(len, held)))
    if done == sizes:
        thing = quantified(thing, "all") if max(sizes) > 1 else thing
    elif 0 < (counted := min(done)) <= _MOST_COUNTED and all(done[n] == counted for n, _ in own):
        thing = quantified(thing, "a", counted)
        choices.append((thing.description, _ANY + sum(log(comb(sizes[n], counted)) for n in dict(own))))
    else:
        return None
    if place and any(len(members) > 1 for members in place.members):
        place = quantified(place, "a")
        choices.append((place.description, _ANY + sum(log(len(members)) for members in place.members)))
    return Account(
        Clause(act, own[0][1].job, (thing, place) if place else (thing,)),
        frozenset((number, deed.goal) for number, deed in own),
        frozenset((number, deed.things[0]) for number, deed in own),
        tuple(choices),
    )
