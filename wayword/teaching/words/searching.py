"""Search over instructions for the one that pays: short ones first, and the neighbours of any that earns something."""

from __future__ import annotations

import random
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product

from wayword.logic.errors import InputError
from wayword.teaching.words.candidate_clauses import Clause, Selection, Selector, cost_of, quantified
from wayword.teaching.words.deeds import Act, Stage
from wayword.teaching.words.explaining import MOST_CLAUSES

MAX_THINGS = 200  # in one world
_LARGEST_GROUP = 8  # things in one clause
_SHUFFLE = 1.0  # clauses that differ by less than this in cost are tried in any order

Candidate = frozenset[int]  # numbers of clauses


@dataclass(frozen=True, slots=True)
class Trial:
    clauses: tuple[Clause, ...]
    reward: float


class InstructionSearch:
    """Clauses that ask for the same in all the worlds are tried once, and stay each other's rivals."""

    def __init__(self, stages: Sequence[Stage], chance: random.Random) -> None:
        if any(len(stage.world.entities or stage.world.objects) > MAX_THINGS for stage in stages):
            raise InputError(f"a world to search in has a limit of {MAX_THINGS} things")
        alike: dict[Hashable, list[Clause]] = defaultdict(list)
        for clause in sorted(_clauses(stages), key=lambda each: cost_of([each])):
            alike[clause.act, *(each.members for each in clause.selections)].append(clause)
        groups = sorted(alike.values(), key=lambda same: cost_of(same[:1]) + chance.uniform(0, _SHUFFLE))
        self._clauses = [same[0] for same in groups]
        self._rivals = {same[0]: same[1:] for same in groups}

    def rivals(self, clause: Clause) -> list[Clause]:
        return self._rivals[clause]

    def trials(self, earn: Callable[[Sequence[Clause]], float | None], idle: float, enough: float) -> Iterator[Trial]:
        """Each is better than the last. `earn` gives None for what is of no use, and doing nothing earns `idle`.

        Once one earns `enough`, the search only looks for another that earns as much and does less.
        """
        unexplored = deque(frozenset([number]) for number in range(len(self._clauses)))
        promising: deque[Candidate] = deque()
        tried: set[Candidate] = {frozenset()}
        paying: list[int] = []
        best, leader = Trial((), idle), frozenset[int]()
        while promising or unexplored:
            candidate = (promising or unexplored).popleft()
            clauses = tuple(self._clauses[number] for number in sorted(candidate))
            is_needless = bool(leader) and best.reward >= enough and _size(clauses) >= _size(best.clauses)
            if candidate in tried or len(candidate) > MOST_CLAUSES or is_needless:
                continue
            tried.add(candidate)
            if (reward := earn(clauses)) is None:
                continue
            if len(candidate) == 1 and reward > idle:
                paying += candidate
                promising.appendleft(leader | candidate)
            if (reward, -_size(clauses)) > (best.reward, -_size(best.clauses)):
                best, leader = Trial(clauses, reward), candidate
                yield best
                if reward >= enough:
                    unexplored.clear()
                    promising.clear()
                promising = deque([*self._neighbours(candidate, paying), *promising])

    def _neighbours(self, candidate: Candidate, paying: Sequence[int]) -> Iterator[Candidate]:
        """With a clause dropped, widened or narrowed; joined by one that has paid, or by another on the same things."""
        own = {number: self._clauses[number] for number in sorted(candidate)}
        yield from (candidate - {number} for number in own)
        for (number, clause), (other, rival) in product(own.items(), enumerate(self._clauses)):
            pairs = zip(clause.selections[0].members, rival.selections[0].members, strict=True)
            overlap = any(not first.isdisjoint(second) for first, second in pairs)
            if overlap and (clause.act, clause.selections[1:]) == (rival.act, rival.selections[1:]):
                yield candidate - {number} | {other}
        yield from (candidate | {number} for number in paying)
        for clause, (other, rival) in product(own.values(), enumerate(self._clauses)):
            if rival.act != clause.act and any(rival.selections[0].members == s.members for s in clause.selections):
                yield candidate | {other}


def _size(clauses: Sequence[Clause]) -> int:
    return sum(len(members) for clause in clauses for members in clause.selections[0].members)


def _clauses(stages: Sequence[Stage]) -> Iterator[Clause]:
    selector, first = Selector(stages), stages[0]
    for act in first.acts():
        names = first.fillers(act)
        things = [each for each in selector.fitting((0, name) for name in names[0]) if all(each.members)]
        things = [each for each in things if max(map(len, each.members)) <= _LARGEST_GROUP]
        places = selector.fitting(((0, name) for some in names[1:] for name in some), most=1)
        single = {each.members: each for each in reversed(places) if {*map(len, each.members)} == {1}}
        for thing, place in product(things, [*single.values()][::-1] if names[1:] else [None]):
            if clause := _clause(act, thing, place, stages):
                yield clause


def _clause(act: Act, thing: Selection, place: Selection | None, stages: Sequence[Stage]) -> Clause | None:
    """None unless the verb fits each thing, and there is something to do in some world."""
    wanted = [[(x, *(place.members[n] if place else ())) for x in sorted(some)] for n, some in enumerate(thing.members)]
    deeds = [stages[0].deed(act, things) for things in wanted[0]]
    if not deeds[0] or not all(deeds) or (len(deeds) > 1 and stages[0].is_visit(deeds[0])):
        return None
    if all(stage.world.holds(act.on(things)) for stage, own in zip(stages, wanted, strict=True) for things in own):
        return None
    thing = quantified(thing, "all") if max(map(len, wanted)) > 1 else thing
    return Clause(act, deeds[0].job, (thing, place) if place else (thing,))
