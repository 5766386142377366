"""Random walks, formulas and goals for any world."""

from __future__ import annotations

from itertools import islice, pairwise

from hypothesis import assume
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
    Scope,
    Term,
    Until,
    Var,
    all_of,
)
from wayword.planner.outcomes import Solved
from wayword.planner.replay import Replay, replay
from wayword.worlds.domain import ROOT, GroundAction
from wayword.worlds.world import World

_MOST_CHOICES = 60  # of one action's arguments, at one step of a walk


@st.composite
def walks(draw: st.DrawFn, world: World, *, max_steps: int = 8) -> Solved:
    """Legal steps taken at random, with their cost and the world that they lead to."""
    run = Replay(world)
    for _ in range(draw(st.integers(0, max_steps))):
        choices = []
        for action in world.domain.actions.values():
            bindings = islice(run.trace.solutions(action.parameters, action.precondition, {}), _MOST_CHOICES)
            ground = [
                GroundAction(action.name, tuple(bound[var.name] for var, _ in action.parameters)) for bound in bindings
            ]
            if priced := [step for step in ground if world.cost(step) is not None]:
                choices.append(priced)
        if choices:
            run.take(draw(st.sampled_from(draw(st.sampled_from(choices)))))
    return run.solved()


@st.composite
def formulas(draw: st.DrawFn, world: World, *, depth: int = 3, bound: tuple[Var, ...] = ()) -> Formula:
    """Any closed formula in the world's vocabulary, with every operator. Most make no sense as a goal."""
    objects = st.sampled_from(list(world.objects))
    term: st.SearchStrategy[Term] = st.one_of(st.sampled_from(bound), objects) if bound else objects
    inner = formulas(world, depth=depth - 1, bound=bound)
    shapes = ["atom", "atom", "event", "equal"] + ["unary", "unary", "list", "list", "until", "quantifier"] * 2 * (
        depth > 0
    )
    match draw(st.sampled_from(shapes)):
        case "atom":
            predicate = draw(st.sampled_from(_changeable(world) or list(world.domain.predicates)))
            kinds = [kind for _, kind in world.domain.predicates[predicate]]
            return Atom(predicate, tuple(draw(st.one_of(_members(world, kind), term)) for kind in kinds))
        case "event":
            action, arity = world.domain.signature(draw(st.sampled_from(list(world.domain.actions))))
            return Does(action, tuple(draw(st.lists(st.one_of(term, st.just(ANY)), max_size=arity))))
        case "equal":
            return Equal(draw(term), draw(term))
        case "unary":
            return draw(st.one_of(*(st.builds(kind, inner) for kind in (Not, Eventually, Always, Next))))
        case "list":
            parts = tuple(draw(st.lists(inner, min_size=2, max_size=3)))
            return And(parts) if draw(st.booleans()) else Or(parts)
        case "until":
            return Until(draw(inner), draw(inner), draw(st.booleans()))
    var = Var(draw(st.sampled_from("xy")))
    listed = st.lists(objects, max_size=3, unique=True).map(tuple)
    scope: Scope = draw(st.one_of(listed, st.sampled_from(sorted({*world.objects.values()}))))
    body = draw(formulas(world, depth=depth - 1, bound=(*bound, var)))
    return (
        Exists(var, scope, body, draw(st.sampled_from([1, 1, 2, 3])))
        if draw(st.booleans())
        else ForAll(var, scope, body)
    )


def goals(world: World) -> st.SearchStrategy[Formula]:
    """Goals of the kinds that instructions have: outcomes, orders, prohibitions, counts. Some are impossible."""
    wishes = st.one_of(_wishes(world), witnessed_goals(world).map(lambda pair: pair[0]))
    return st.lists(wishes, min_size=1, max_size=3).map(all_of)


@st.composite
def witnessed_goals(draw: st.DrawFn, world: World, *, max_steps: int = 8) -> tuple[Formula, Solved]:
    """A goal, and a walk that meets it: proof that it is possible, and a bound on its cost."""
    walk = draw(walks(world, max_steps=max_steps))
    run, states = Replay(world), [world]
    for action in walk.actions:
        run.take(action)
        states.append(run.solved().world)
    milestones = [change for before, after in pairwise(states) for change in _changes(before, after)]
    milestones += [Does(step.action, step.args) for step in walk.steps]
    seen = st.sampled_from(milestones) if milestones else _literals(world)
    outcomes = _changes(world, walk.world)
    wishes = st.one_of(st.sampled_from(outcomes) if outcomes else seen, _timed(seen, _literals(world)))
    met = [wish for wish in draw(st.lists(wishes, min_size=1, max_size=5)) if run.trace.holds(wish)]
    assume(met)
    return (goal := all_of(met)), replay(walk.actions, goal, world)


def _wishes(world: World) -> st.SearchStrategy[Formula]:
    literals = _literals(world)
    return st.one_of(literals, _counts(world), _timed(literals, literals), st.builds(Or, st.tuples(literals, literals)))


def _timed(wanted: st.SearchStrategy[Formula], shunned: st.SearchStrategy[Formula]) -> st.SearchStrategy[Formula]:
    return st.one_of(
        st.builds(Eventually, wanted),
        st.builds(lambda first, then: Eventually(And((first, Eventually(then)))), wanted, wanted),
        st.builds(lambda never: Always(Not(never)), shunned),
        st.builds(lambda later, first, weak: Until(Not(later), first, weak), wanted, wanted, st.booleans()),
        st.builds(lambda first, then: Eventually(And((first, Next(then)))), wanted, wanted),
    )


@st.composite
def _literals(draw: st.DrawFn, world: World) -> Formula:
    """Something that is not so yet."""
    predicate = draw(st.sampled_from(_changeable(world) or list(world.domain.predicates)))
    atom = Atom(predicate, tuple(draw(_members(world, kind)) for _, kind in world.domain.predicates[predicate]))
    return Not(atom) if world.holds(atom) else atom


@st.composite
def _counts(draw: st.DrawFn, world: World) -> Formula:
    literal = draw(_literals(world))
    atom = literal.body if isinstance(literal, Not) else literal
    if not isinstance(atom, Atom) or not atom.args:
        return literal
    var, kind = Var("x"), world.domain.predicates[atom.predicate][0][1]
    scope = tuple(draw(st.lists(_members(world, kind), min_size=1, max_size=3, unique=True)))
    body: Formula = Atom(atom.predicate, (var, *atom.args[1:]))
    body = draw(st.sampled_from([body, Eventually(body), Not(body)]))
    return Exists(var, scope, body, draw(st.integers(1, 2))) if draw(st.booleans()) else ForAll(var, scope, body)


def _changeable(world: World) -> list[str]:
    return [name for name in world.domain.predicates if name not in world.domain.static]


def _members(world: World, kind: str) -> st.SearchStrategy[str]:
    return st.sampled_from(list(world.members(kind) or world.members(ROOT)))


def _changes(before: World, after: World) -> list[Formula]:
    def atoms(facts: set[Fact]) -> list[Formula]:
        return [Atom(fact[0], fact[1:]) for fact in sorted(facts)]

    old, new = ({fact for name in world.domain.fluents for fact in world.facts.of(name)} for world in (before, after))
    return atoms(new - old) + [Not(atom) for atom in atoms(old - new)]
