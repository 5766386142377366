"""Which objects of a PDDL world are the robots that "you" can mean, and what it is to address one of them."""

from __future__ import annotations

from dataclasses import dataclass

from wayword.logic.formulas import (
    Always,
    Atom,
    Does,
    Exists,
    Formula,
    Not,
    Term,
    Var,
    all_of,
    any_of,
    conjuncts,
    map_children,
    named_objects,
    substitute,
    walk,
)
from wayword.worlds.domain import ROOT, Action, Domain
from wayword.worlds.lexicon.guards import added, event, movements
from wayword.worlds.lexicon.spelling import name_parts
from wayword.worlds.world import World

AGENTS = ("robot", "agent", "robby", "bot", "player", "rover", "drone")
GOING = ("go", "move", "walk", "drive", "travel", "navigate", "head", "return", "come")
SOME_ROBOT = Var("robot")


@dataclass(frozen=True)
class Robots:
    domain: Domain
    kinds: frozenset[str]  # types, or static predicates of one argument
    names: tuple[str, ...]

    def parameters(self, action: Action) -> list[Var]:
        """Those that only a robot can fill."""
        return [var for var, _ in action.parameters if not self.kinds.isdisjoint(_kinds(action, var, self.domain))]

    def are_subject_of(self, predicate: str) -> bool:
        return any(
            atom.predicate == predicate and atom.args[0] in self.parameters(action)
            for action in self.domain.actions.values()
            for atom in added(action)
            if atom.args
        )

    def positions(self) -> set[str]:
        """The predicates that change when a robot goes somewhere."""
        return {atom.predicate for action, atom in _journeys(self.domain) if atom.args[0] in self.parameters(action)}

    def fact(self, predicate: str, other: Term) -> Formula:
        """It holds of some robot, until `addressed` says which."""
        return Exists(SOME_ROBOT, self.names, Atom(predicate, (SOME_ROBOT, other)))


def robots_of(world: World) -> Robots:
    """The objects of a kind that is named like a robot; failing that, the only object that goes anywhere."""
    if "robots" not in world.shared:
        domain = world.domain
        kinds = [*domain.types, *(name for name in domain.static if len(domain.predicates[name]) == 1)]
        found = _of_kinds(world, {kind for kind in kinds if name_parts(kind)[-1] in AGENTS})
        if not found.names:
            movers = (_kinds(action, atom.args[0], domain) for action, atom in _journeys(domain))
            only = _of_kinds(world, {kinds[0] for kinds in movers if kinds})
            found = only if len(only.names) == 1 else found
        world.shared["robots"] = found
    robots: Robots = world.shared["robots"]
    return robots


def addressed(goal: Formula, world: World, robot: str | None) -> Formula:
    """The goal as one robot's job: others that it does not name stay idle. With None, any one robot may take it."""
    robots = robots_of(world)
    if robot is None:
        is_shared = len({part for part in walk(goal) if _is_about_some_robot(part)}) > 1
        return any_of(addressed(goal, world, name) for name in robots.names) if is_shared else goal

    def bound(formula: Formula) -> Formula:
        if isinstance(formula, Exists) and _is_about_some_robot(formula):
            return substitute(formula.body, {SOME_ROBOT: robot})
        return map_children(formula, bound)

    busy = {robot, *named_objects(bound(goal))}
    return all_of([bound(goal), *(Always(Not(_works(name, robots))) for name in robots.names if name not in busy)])


def _is_about_some_robot(formula: Formula) -> bool:
    return isinstance(formula, Exists) and formula.var == SOME_ROBOT


def _works(name: str, robots: Robots) -> Formula:
    steps: list[Does] = []
    for action in robots.domain.actions.values():
        steps += [event(action, {var: name}) for var in robots.parameters(action)[:1]]
    return any_of(steps)


def _journeys(domain: Domain) -> list[tuple[Action, Atom]]:
    """Each action that is named for going and moves one object, with the fact that says where to."""
    return [
        (action, moved[0])
        for action in domain.actions.values()
        if name_parts(action.name)[0].removesuffix("to") in GOING
        and len(moved := [atom for atom in movements(action) if len(atom.args) == 2]) == 1
    ]


def _kinds(action: Action, parameter: Term, domain: Domain) -> list[str]:
    """The static predicates that the parameter must meet, then its types from the narrowest."""
    tests = [
        part.predicate
        for part in conjuncts(action.precondition)
        if isinstance(part, Atom) and part.args == (parameter,) and part.predicate in domain.static
    ]
    types = [above for var, kind in action.parameters if var == parameter for above in domain.supertypes(kind)]
    return tests + [kind for kind in types if kind != ROOT]


def _of_kinds(world: World, kinds: set[str]) -> Robots:
    names: list[str] = []
    for kind in sorted(kinds):
        names += world.members(kind) if kind in world.domain.types else [fact[1] for fact in world.facts.of(kind)]
    return Robots(world.domain, frozenset(kinds), tuple(dict.fromkeys(names)))
