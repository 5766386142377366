"""Random walks, formulas and goals for any world."""

from __future__ import annotations

from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import islice, pairwise
from typing import TypeVar

from hypothesis import strategies as st

from wayword.logic.formulas import (
    ANY,
    Always,
    And,
    Atom,
    Does,
    Equal,
    Eventually,
    Exists,
    Fact,
    ForAll,
    Formula,
    Next,
    Not,
    Or,
    Term,
    Until,
    Var,
    all_of,
    negate,
)
from wayword.planner.outcomes import Solved
from wayword.planner.replay import InvalidPlan, Replay
from wayword.worlds.domain import ROOT, Action, GroundAction
from wayword.worlds.world import World

Value = TypeVar("Value")

_MOST_CHOICES = 60  # of one action's arguments, at one step of a walk


def walks(world: World, *, max_steps: int = 8) -> st.SearchStrategy[Solved]:
    """Legal steps taken at random, with their cost and the world that they lead to."""
    return drawn(lambda draw: _Drawer(draw, world).walk(max_steps))


def formulas(world: World, *, depth: int = 3) -> st.SearchStrategy[Formula]:
    """Any closed formula in the world's vocabulary, with every operator. Most make no sense as a goal."""
    return drawn(lambda draw: _Drawer(draw, world).formula(depth, ()))


def goals(world: World) -> st.SearchStrategy[Formula]:
    """Goals of the kinds that instructions have: outcomes, orders, prohibitions, counts. Some are impossible."""
    return drawn(lambda draw: _Drawer(draw, world).goal())


def witnessed_goals(world: World, *, max_steps: int = 8) -> st.SearchStrategy[tuple[Formula, Solved]]:
    """A goal, and a walk that meets it: proof that it is possible, and a bound on its cost."""
    return drawn(lambda draw: _Drawer(draw, world).witnessed_goal(max_steps))


def drawn(make: Callable[[st.DrawFn], Value]) -> st.SearchStrategy[Value]:
    """A strategy with no world among its arguments, which Hypothesis would print whole."""

    @st.composite
    def from_world(draw: st.DrawFn) -> Value:
        return make(draw)

    return from_world()


class _Drawer:
    def __init__(self, draw: st.DrawFn, world: World) -> None:
        self._draw, self._world, self._domain = draw, world, world.domain

    def walk(self, max_steps: int) -> Solved:
        run = Replay(self._world)
        for _ in range(self._draw(st.integers(1, max_steps))):
            if choices := [steps for action in self._domain.actions.values() if (steps := self._legal(action, run))]:
                with suppress(InvalidPlan):  # it breaks a limit, such as the payload
                    run.take(self._one(self._one(choices)))
        return run.solved()

    def formula(self, depth: int, bound: tuple[Var, ...]) -> Formula:
        def term(kind: str = ROOT) -> Term:
            return self._one(bound) if bound and self._coin() else self._object(self._one([kind, kind, ROOT]))

        def inner() -> Formula:
            return self.formula(depth - 1, bound)

        shapes = ["atom", "atom", "event", "equal"] + ["unary", "unary", "list", "until", "quantifier"] * 2 * (
            depth > 0
        )
        match self._one(shapes):
            case "atom":
                predicate = self._predicate()
                return Atom(predicate, tuple(term(kind) for _, kind in self._domain.predicates[predicate]))
            case "event" if self._domain.actions:
                action, arity = self._domain.signature(self._one(self._domain.actions))
                return Does(action, tuple(term() if self._coin() else ANY for _ in range(self._one(range(arity + 1)))))
            case "equal" | "event":
                return Equal(term(), term())
            case "unary":
                operators: list[Callable[[Formula], Formula]] = [Not, Eventually, Always, Next]
                return self._one(operators)(inner())
            case "list":
                parts = tuple(inner() for _ in range(self._one([2, 3])))
                return And(parts) if self._coin() else Or(parts)
            case "until":
                return Until(inner(), inner(), self._coin())
        var = Var(self._one("xy"))
        scope = self._objects(ROOT, 0) if self._coin() else self._world.objects[self._object(ROOT)]
        body = self.formula(depth - 1, (*bound, var))
        return Exists(var, scope, body, self._one([1, 1, 2, 3])) if self._coin() else ForAll(var, scope, body)

    def goal(self) -> Formula:
        wishes: list[Callable[[], Formula]] = [
            self._literal,
            lambda: self.witnessed_goal(8)[0],
            lambda: self._timed(self._literal),
            self._count,
            lambda: Or((self._literal(), self._literal())),
        ]
        return all_of(self._one(wishes)() for _ in range(self._one([1, 2, 3])))

    def witnessed_goal(self, max_steps: int) -> tuple[Formula, Solved]:
        walk = self.walk(max_steps)
        run, states = Replay(self._world), [self._world]
        for action in walk.actions:
            run.take(action)
            states.append(run.solved().world)
        milestones = [change for before, after in pairwise(states) for change in _changes(before, after)]
        milestones += [Does(step.action, step.args) for step in walk.steps]
        outcomes = _changes(self._world, walk.world)

        def wish() -> Formula:
            if outcomes and not self._coin():
                return self._one(outcomes)
            return self._timed(lambda: self._one(milestones) if milestones else self._literal())

        wishes = [wish() for _ in range(self._one(range(1, 6)))]
        return all_of(filter(run.trace.holds, wishes)), walk

    def _legal(self, action: Action, run: Replay) -> list[GroundAction]:
        bindings = islice(run.trace.solutions(action.parameters, action.precondition, {}), _MOST_CHOICES)
        text = ("5",) * action.takes_text  # as seconds to wait, or as words to say
        steps = [
            GroundAction(action.name, (*(bound[var.name] for var, _ in action.parameters), *text)) for bound in bindings
        ]
        return [step for step in steps if self._world.cost(step) is not None]

    def _timed(self, wanted: Callable[[], Formula]) -> Formula:
        match self._one(["sometime", "in order", "never", "not before", "right after"]):
            case "sometime":
                return Eventually(wanted())
            case "in order":
                return Eventually(And((wanted(), Eventually(wanted()))))
            case "never":
                return Always(negate(self._literal()))
            case "not before":
                return Until(negate(wanted()), wanted(), self._coin())
        return Eventually(And((wanted(), Next(wanted()))))

    def _literal(self) -> Formula:
        """Something that is not so yet."""
        predicate = self._predicate()
        atom = Atom(predicate, tuple(self._object(kind) for _, kind in self._domain.predicates[predicate]))
        return Not(atom) if self._world.holds(atom) else atom

    def _count(self) -> Formula:
        predicate, var = self._predicate(), Var("x")
        kinds = [kind for _, kind in self._domain.predicates[predicate]]
        if not kinds:
            return Atom(predicate)
        atom = Atom(predicate, (var, *map(self._object, kinds[1:])))
        bodies: list[Formula] = [atom, Eventually(atom), Not(atom)]
        scope, body = self._objects(kinds[0], 1), self._one(bodies)
        return Exists(var, scope, body, self._one([1, 2])) if self._coin() else ForAll(var, scope, body)

    def _predicate(self) -> str:
        predicates = self._domain.predicates
        return self._one([name for name in predicates if name not in self._domain.static] or predicates)

    def _object(self, kind: str) -> str:
        return self._one(self._world.members(kind) or self._world.objects)

    def _objects(self, kind: str, fewest: int) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self._object(kind) for _ in range(self._one(range(fewest, 4)))))

    def _coin(self) -> bool:
        return self._draw(st.booleans())

    def _one(self, choices: Collection[Value]) -> Value:
        return one_of(self._draw, choices)


def one_of(draw: st.DrawFn, choices: Collection[Value]) -> Value:
    """It shrinks towards the first."""
    return next(islice(choices, draw(st.integers(0, len(choices) - 1)), None))


def _changes(before: World, after: World) -> list[Formula]:
    def atoms(facts: set[Fact]) -> list[Formula]:
        return [Atom(fact[0], fact[1:]) for fact in sorted(facts)]

    old, new = ({fact for name in world.domain.fluents for fact in world.facts.of(name)} for world in (before, after))
    return atoms(new - old) + [Not(atom) for atom in atoms(old - new)]
