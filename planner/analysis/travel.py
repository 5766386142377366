"""How the agent gets about, found from the domain's structure: its position, its moves and the map of its places."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Atom, Fact, Term, Var
from wayword.planner.analysis.joins import Getter, Join, Row, Tables, constant_columns, fact_getter, getter
from wayword.planner.analysis.normal_form import Rule, rules_of
from wayword.planner.search.astar import GaveUp
from wayword.worlds.domain import Domain, GroundAction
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


class _Crossing(NamedTuple):
    """A move along the map, compiled: the getters read the rows of its join."""

    action: str
    join: Join
    seed: Row
    ends: Getter
    args: Getter
    objects: Getter
    gates: list[tuple[Getter, bool]]


def _find_travel(world: World) -> Travel:
    domain = world.domain
    if "replaced" not in domain.shared:
        domain.shared["replaced"] = _always_replaced(domain)
    single = frozenset(name for name in domain.shared["replaced"] if len(world.facts.of(name)) <= 1)
    key = "moves", single, world.functions is not None
    if key not in domain.shared:
        domain.shared[key] = _find_moves(domain, *key[1:])
    travel: Travel = domain.shared[key][0]
    for name, column, crossings in domain.shared[key][1]:
        edges: dict[str, list[Edge]] = {fact[column]: [] for fact in world.facts.of(name)}
        with suppress(GaveUp):
            for edge in (edge for crossing in crossings for edge in _edges(crossing, world)):
                edges.setdefault(edge.source, []).append(edge)
                edges.setdefault(edge.target, [])
            return Travel(travel.position, travel.moves, name, column, edges)
    return travel


def _always_replaced(domain: Domain) -> list[str]:
    """The predicates whose facts are only ever added in place of others."""
    rules = rules_of(domain)
    return [
        name
        for name in domain.fluents & rules.read
        if domain.predicates[name] and (achievers := rules.achievers.get((name, True)))
        if all(not change.conditional and _deleted(rule, name) for rule, change, _ in achievers)
    ]


def _find_moves(
    domain: Domain, single: frozenset[str], has_costs: bool
) -> tuple[Travel, list[tuple[str, int, list[_Crossing]]]]:
    """Travel with no map; and each predicate and column whose places could form one, the coarsest first."""
    rules = rules_of(domain)
    changed = {rule: rule.writes & rules.read for rule in rules.actions}
    moves = [rule for rule, names in changed.items() if names <= single and any(_added(rule, name) for name in names)]
    movers = {name: [rule for rule in moves if _added(rule, name)] for name in sorted(single)}
    position = frozenset(name for name in movers if movers[name])
    maps = []
    for name in sorted(
        position, key=lambda name: (len({rule.action.name for rule in movers[name] if rule.action}), name)
    ):
        ends = {rule: _ends(rule, name, domain, has_costs) for rule in movers[name]}
        if len(columns := {end and end[0] for end in ends.values()}) == 1 and (column := columns.pop()):
            crossings = [_crossing(rule, end[1:], position, domain) for rule, end in ends.items() if end]
            maps.append((name, column, crossings))
    return Travel(position, frozenset(rule.action.name for rule in moves if rule.action)), maps


def _added(rule: Rule, predicate: str) -> list[Atom]:
    return [atom for change in rule.changes for atom in change.adds if atom.predicate == predicate]


def _deleted(rule: Rule, predicate: str) -> list[Atom]:
    return [a for change in rule.changes if not change.conditional for a in change.deletes if a.predicate == predicate]


def _ends(rule: Rule, predicate: str, domain: Domain, has_costs: bool) -> tuple[int, Term, Term] | None:
    """The column that a move changes, and from what to what, if one static fact or cost links the two."""
    before = [atom for atom in _deleted(rule, predicate) if atom in rule.when.true]
    pairs = zip(before[0].args, _added(rule, predicate)[0].args, strict=True) if before else ()
    differing = [(column, old, new) for column, (old, new) in enumerate(pairs, 1) if old != new]
    links = [set(atom.args) for atom in rule.when.true if atom.predicate in domain.static]
    if rule.action and has_costs:
        links += [set(term.args) for term in rule.action.cost if isinstance(term, Atom)]
    linked = len(differing) == 1 and any(link >= set(differing[0][1:]) for link in links)
    return differing[0] if linked else None


def _crossing(rule: Rule, ends: tuple[Term, Term], position: frozenset[str], domain: Domain) -> _Crossing:
    assert rule.action
    static = domain.static
    constants = constant_columns([rule.when])
    join = Join(rule.when, constants, {atom.predicate for atom in rule.when.true} - static, static)
    columns = join.columns
    return _Crossing(
        rule.action.name,
        join,
        tuple(map(str, constants)),
        getter([columns[term] for term in ends]),
        getter([columns[var] for var, _ in rule.action.parameters]),
        getter([column for term, column in columns.items() if isinstance(term, Var)]),
        [
            (fact_getter(atom, columns), value)
            for atom, value in rule.when.literals()
            if atom.predicate not in static and atom.predicate not in position
        ],
    )


def _edges(crossing: _Crossing, world: World) -> Iterator[Edge]:
    action, join, seed, ends, args, objects, gates = crossing
    for row in join.run([seed], Tables(world.facts.loaded, world.members, Deadline())):
        if (cost := world.cost(GroundAction(action, args(row)))) is not None:
            source, target = ends(row)
            yield Edge(source, target, cost, tuple([(fact(row), value) for fact, value in gates]), objects(row))
