"""How the agent gets about, found from the domain's structure: its position, its moves and the map of its places."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Atom, Fact, Term, Var
from wayword.planner.best_first import GaveUp
from wayword.planner.joins import Join, Tables, constant_columns, fact_getter, getter
from wayword.planner.rules import Rule, rules_of
from wayword.worlds.domain import GroundAction
from wayword.worlds.world import World

Literal: TypeAlias = tuple[Fact, bool]


class Edge(NamedTuple):
    source: str
    target: str
    cost: float
    gates: tuple[Literal, ...]  # what crossing needs, besides being at the source
    objects: tuple[str, ...]


class Reached(NamedTuple):
    place: str
    cost: float
    origin: str
    edge: Edge | None


@dataclass(frozen=True)
class Travel:
    position: frozenset[str] = frozenset()  # predicates with one true fact at most, which moves replace
    moves: frozenset[str] = frozenset()  # actions that change nothing else that an action reads
    place_predicate: str | None = None  # the coarsest of the position's, if its places form a map
    place_column: int = 0
    edges: dict[str, list[Edge]] = field(default_factory=dict)  # by source; every place is a key

    def place_of(self, fact: Fact) -> str | None:
        return fact[self.place_column] if fact[0] == self.place_predicate else None

    def here(self, world: World) -> list[str]:
        facts = world.facts.of(self.place_predicate) if self.place_predicate else ()
        return [fact[self.place_column] for fact in facts]

    def spread(self, origins: Iterable[str], toll: Callable[[Edge], float]) -> Iterator[Reached]:
        """Each place, nearest first, with its nearest origin. `toll` adds to the cost of an edge."""
        best = dict.fromkeys(origins, 0.0)
        queue: list[tuple[float, int, str, str, Edge | None]] = [(0.0, n, o, o, None) for n, o in enumerate(best)]
        order = len(queue)
        while queue:
            cost, _, place, origin, last = heapq.heappop(queue)
            if cost > best[place]:
                continue
            yield Reached(place, cost, origin, last)
            for edge in self.edges.get(place, ()):
                known = best.get(edge.target)
                if known is None or known > cost:
                    total = cost + edge.cost + toll(edge)
                    if known is None or total < known:
                        best[edge.target] = total
                        order += 1
                        heapq.heappush(queue, (total, order, edge.target, origin, edge))


def travel_of(world: World) -> Travel:
    if "travel" not in world.shared:
        world.shared["travel"] = _find_travel(world)
    travel: Travel = world.shared["travel"]
    return travel


def _find_travel(world: World) -> Travel:
    rules = rules_of(world.domain)
    read = {name for rule in rules.actions + rules.axioms for name, _ in rule.needs}
    single = {
        name
        for name in world.domain.fluents & read
        if world.domain.predicates[name]
        and len(world.facts.of(name)) <= 1
        and all(
            not change.conditional and _deleted(rule, name) for rule, change, _ in rules.achievers.get((name, True), ())
        )
        and (name, True) in rules.achievers
    }
    changed = {rule: rule.writes & read for rule in rules.actions}
    moves = [rule for rule, names in changed.items() if names <= single and any(_added(rule, name) for name in names)]
    movers = {name: [rule for rule in moves if _added(rule, name)] for name in sorted(single)}
    position = frozenset(name for name in movers if movers[name])
    travel = Travel(position, frozenset(rule.action.name for rule in moves if rule.action))
    for name in sorted(
        position, key=lambda name: (len({rule.action.name for rule in movers[name] if rule.action}), name)
    ):
        ends = [_ends(rule, name, world) for rule in movers[name]]
        if len(columns := {end and end[0] for end in ends}) == 1 and (column := columns.pop()):
            edges: dict[str, list[Edge]] = {fact[column]: [] for fact in world.facts.of(name)}
            with suppress(GaveUp):
                for rule, end in zip(movers[name], ends, strict=True):
                    for edge in _edges(rule, end[1], end[2], position, world) if end else ():
                        edges.setdefault(edge.source, []).append(edge)
                        edges.setdefault(edge.target, [])
                return Travel(position, travel.moves, name, column, edges)
    return travel


def _added(rule: Rule, predicate: str) -> list[Atom]:
    return [atom for change in rule.changes for atom in change.adds if atom.predicate == predicate]


def _deleted(rule: Rule, predicate: str) -> list[Atom]:
    return [a for change in rule.changes if not change.conditional for a in change.deletes if a.predicate == predicate]


def _ends(rule: Rule, predicate: str, world: World) -> tuple[int, Term, Term] | None:
    """The column that a move changes, and from what to what, if one static fact or cost links the two."""
    before = [atom for atom in _deleted(rule, predicate) if atom in rule.when.true]
    pairs = zip(before[0].args, _added(rule, predicate)[0].args, strict=True) if before else ()
    differing = [(column, old, new) for column, (old, new) in enumerate(pairs, 1) if old != new]
    links = [set(atom.args) for atom in rule.when.true if atom.predicate in world.domain.static]
    if rule.action and world.functions is not None:
        links += [set(term.args) for term in rule.action.cost if isinstance(term, Atom)]
    linked = len(differing) == 1 and any(link >= set(differing[0][1:]) for link in links)
    return differing[0] if linked else None


def _edges(rule: Rule, source: Term, target: Term, position: frozenset[str], world: World) -> Iterator[Edge]:
    assert rule.action
    static = world.domain.static
    constants = constant_columns([rule.when])
    join = Join(rule.when, constants, {atom.predicate for atom in rule.when.true} - static, static)
    columns = join.columns
    gates = [
        (fact_getter(atom, columns), value)
        for atom, value in rule.when.literals()
        if atom.predicate not in static and atom.predicate not in position
    ]
    args = getter([columns[var] for var, _ in rule.action.parameters])
    objects = getter([column for term, column in columns.items() if isinstance(term, Var)])
    start, end = columns[source], columns[target]
    for row in join.run([tuple(map(str, constants))], Tables(world.facts.loaded, world.members, Deadline())):
        if (cost := world.cost(GroundAction(rule.action.name, args(row)))) is not None:
            yield Edge(row[start], row[end], cost, tuple([(fact(row), value) for fact, value in gates]), objects(row))
