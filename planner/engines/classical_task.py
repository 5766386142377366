"""Compile time away: any goal on any world as a plain PDDL task, whose plans are the world's own, step for step.

The goal keeps its Boolean skeleton. Each temporal formula in it becomes an automaton whose states are fluents:
every action advances them from the state before it, and the goal tests the last state. An event is a fluent that
each action sets or clears, and a step that is never allowed is ruled out by a precondition.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache
from math import prod
from typing import TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.definitions import Parameters
from wayword.logic.errors import InputError
from wayword.logic.facts import Facts
from wayword.logic.formulas import (
    ANY,
    FALSE,
    TEMPORAL,
    TRUE,
    Always,
    And,
    Atom,
    Compare,
    Does,
    Equal,
    Exists,
    Fact,
    ForAll,
    Formula,
    Not,
    Or,
    Scope,
    Term,
    Var,
    all_of,
    any_of,
    conjuncts,
    free_variables,
    implies,
    map_children,
    named_objects,
    negate,
    substitute,
    terms,
    walk,
)
from wayword.planner.analysis.conjuncts import prenex, split
from wayword.planner.engines.plain_numbers import with_plain_numbers
from wayword.planner.temporal.automaton import Transition, build_automaton
from wayword.worlds.domain import ROOT, Action, Effect, GroundAction
from wayword.worlds.pddl.names import unused
from wayword.worlds.pddl.passes import ClassicalTask, formulas_of, with_goal_action
from wayword.worlds.pddl.writer import PddlTask, write_pddl
from wayword.worlds.world import World

MOST_COUNT_CASES = 100_000
MOST_SPELT_OUT = 2000  # instances of rules; with more, lists of objects become tables
FEW_CASES = 12  # "some x of this kind" is then written out: validators try every object for each variable
_Scopes: TypeAlias = tuple[tuple[Var, Scope], ...]


def export(
    goal: Formula,
    world: World,
    objects: Collection[str] | None = None,
    deadline: Deadline | None = None,
    *,
    goal_action: bool = False,
    steps: Iterable[GroundAction] = (),
    with_limits: bool = True,
    keep_derived: bool = False,
) -> PddlTask:
    """The task as PDDL, on the whole world or on just these objects. It has a name for each text of these `steps`."""
    deadline = deadline or Deadline()
    if with_limits:
        goal = all_of([goal, *map(Always, world.domain.limits)])
    if objects is not None:
        world = restricted(world, goal, objects)
    task = _Compiler(with_plain_numbers(world, goal, steps), deadline).compile(goal)
    deadline.check()
    return write_pddl(with_goal_action(task) if goal_action else task, deadline, keep_derived=keep_derived)


def restricted(world: World, goal: Formula, objects: Collection[str]) -> World:
    """The world with these objects only, and those that the goal's atoms or the domain name."""
    domain = world.domain
    named = [part for part in walk(goal) if isinstance(part, Atom | Does | Equal | Compare)]
    others = [formula for action in domain.actions.values() for formula, _ in formulas_of(action)]
    others += [definition.body for definition in domain.derived.values()]
    kept = {*objects, *named_objects(And((*named, *others)))}
    functions = world.functions and {fact: cost for fact, cost in world.functions.items() if kept.issuperset(fact[1:])}
    facts = Facts(fact for fact in world.facts if kept.issuperset(fact[1:]))
    numbers = {quantity: value for quantity, value in world.numbers.items() if kept.issuperset(quantity[1:])}
    objects = {name: kind for name, kind in world.objects.items() if name in kept}
    return World(domain, objects, facts, functions, numbers=numbers, clock=world.clock, profile=world.profile)


class _Compiler:
    def __init__(self, world: World, deadline: Deadline) -> None:
        self._world, self._deadline = world, deadline
        self._predicates = dict(world.domain.predicates)
        self._facts: list[Fact] = []
        self._lists: dict[Scope, str] = {}
        self._events: dict[Does, Atom] = {}
        self._verdicts: dict[Formula, Formula] = {}  # for each temporal formula: its automaton accepts
        self._ticks: list[Effect] = []  # what every action does to the automata

    def compile(self, goal: Formula) -> ClassicalTask:
        banned, demands, others = [], [], []
        sweeping: dict[tuple[Does, _Scopes], list[Does]] = {}
        parts = conjuncts(goal)
        rules = [prenex(part) for part in parts]
        is_vast = sum(prod(len(self._members(scope)) for _, scope in rule[0]) for rule in rules) > MOST_SPELT_OUT
        for part, (variables, body) in zip(parts, rules, strict=True):
            match body if is_vast and variables else None:
                case Always(Not(Does() as event)) if all(event.args.count(var) == 1 for var, _ in variables):
                    shape = Does(event.action, tuple(ANY if isinstance(arg, str) else arg for arg in event.args))
                    sweeping.setdefault((shape, tuple(variables)), []).append(event)
                case Always(kept) if not any(isinstance(inner, (Does, *TEMPORAL)) for inner in walk(kept)):
                    demands.append(self._timeless(Always(self._lifted(variables, self._expanded(kept)))))
                case _:
                    others.append(part)
        for demand in split(self._expanded(all_of(others))):
            match demand:
                case Always(Not(Does() as event)):
                    banned.append(event)
                case _:
                    demands.append(self._timeless(demand))
        world, domain = self._world, self._world.domain
        actions = {
            name: replace(
                action,
                precondition=precondition,
                effects=(*action.effects, *self._event_effects(action), *self._ticks),
            )
            for name, action in domain.actions.items()
            if (precondition := all_of([action.precondition, *self._all_bans(action, banned, sweeping)])) != FALSE
        }
        domain = replace(domain, predicates=self._predicates, actions=actions, shared={})
        facts = Facts([*world.facts, *self._facts])
        return ClassicalTask(replace(world, domain=domain, facts=facts), all_of(demands))

    def _members(self, scope: Scope) -> Collection[str]:
        return self._world.members(scope) if isinstance(scope, str) else scope

    def _is_among(self, term: Term, scope: Scope) -> Atom:
        if scope not in self._lists:
            name = self._lists[scope] = self._declare("listed", ((Var("x"), ROOT),))
            self._facts += [(name, member) for member in self._members(scope) if member in self._world.objects]
        return Atom(self._lists[scope], (term,))

    def _lifted(self, variables: Sequence[tuple[Var, Scope]], body: Formula) -> Formula:
        """For all values, with a table in place of each list of objects."""
        for var, scope in reversed(variables):
            if isinstance(scope, str):
                body = ForAll(var, scope, body)
            else:
                kinds = {self._world.objects[name] for name in scope if name in self._world.objects}
                body = ForAll(var, kinds.pop() if len(kinds) == 1 else ROOT, implies(self._is_among(var, scope), body))
        return body

    def _all_bans(
        self, action: Action, banned: Sequence[Does], sweeping: Mapping[tuple[Does, _Scopes], list[Does]]
    ) -> Iterator[Formula]:
        """A ban on any of very many objects has a table for each argument, not a row for each combination."""
        yield from self._bans(action, banned)
        for (shape, variables), events in sweeping.items():
            if self._fixed_arguments(action, shape) is not None:
                terms_at = {term: var for term, (var, _) in zip(shape.args, action.parameters, strict=False)}
                listed = [self._is_among(terms_at[var], scope) for var, scope in variables]
                yield any_of([all_of(self._bans(action, events)), *map(Not, listed)])

    def _expanded(self, formula: Formula) -> Formula:
        """Write out the quantifiers that PDDL lacks or that reach across time, and fold what is settled."""
        self._deadline.check()
        world = self._world
        match formula:
            case Exists(var, _, body) | ForAll(var, _, body) if (names := self._cases(formula)) is not None:
                cases = [self._expanded(substitute(body, {var: name})) for name in names]
                return _at_least(formula.count, cases) if isinstance(formula, Exists) else all_of(cases)
            case And(parts) | Or(parts):
                return (all_of if isinstance(formula, And) else any_of)(map(self._expanded, parts))
            case Not(body):
                return negate(self._expanded(body))
            case Equal(str(left), str(right)):
                return TRUE if left == right else FALSE
            case Atom(predicate, args) if predicate in world.domain.static and all(isinstance(a, str) for a in args):
                return TRUE if world.holds(formula) else FALSE
        return map_children(formula, self._expanded)

    def _cases(self, quantifier: Exists | ForAll) -> Collection[str] | None:
        """The objects to write a quantifier out for; None to leave it to the planner."""
        world, var, scope = self._world, quantifier.var, quantifier.scope
        names = (
            world.members(scope) if isinstance(scope, str) else [n for n in dict.fromkeys(scope) if n in world.objects]
        )
        tests = [atom for atom in _required(quantifier) if free_variables(atom) == [var]]
        if tests := [atom for atom in tests if atom.predicate in world.domain.static]:
            names = [name for name in names if world.holds(substitute(all_of(tests), {var: name}))]
        return None if _is_classical(quantifier) and not (tests and len(names) <= FEW_CASES) else names

    def _timeless(self, formula: Formula) -> Formula:
        if isinstance(formula, Does):
            if formula not in self._events:
                self._events[formula] = Atom(self._declare("-".join(["just", formula.action, *named_objects(formula)])))
            return self._events[formula]
        if isinstance(formula, TEMPORAL):
            if formula not in self._verdicts:
                self._verdicts[formula] = self._monitor(formula)
            return self._verdicts[formula]
        return map_children(formula, self._timeless)

    def _monitor(self, formula: Formula) -> Formula:
        """Add the formula's automaton to the task, and give the condition under which it accepts."""
        self._deadline.check()
        automaton = build_automaton(formula)
        name = f"demand-{len(self._verdicts) + 1}-stage"
        always_at_start = Transition(0, TRUE, 0) in automaton.transitions
        states: list[Formula] = [TRUE] * always_at_start
        states += [Atom(self._declare(f"{name}-{n}")) for n in range(len(states), len(automaton.endings))]
        staying: dict[int, list[Formula]] = {}
        for transition in automaton.transitions:
            guard, target = self._timeless(transition.guard), states[transition.target]
            if transition.source == transition.target:
                staying.setdefault(transition.source, []).append(guard)
            elif isinstance(target, Atom):
                self._ticks.append(Effect((), all_of([states[transition.source], guard]), (target,), ()))
        for number, state in enumerate(states):
            if isinstance(state, Atom) and (leaving := negate(any_of(staying.get(number, ())))) != FALSE:
                self._ticks.append(Effect((), leaving, (), (state,)))
        if isinstance(states[0], Atom):
            self._facts.append((states[0].predicate,))
        endings = map(self._timeless, automaton.endings)
        return any_of(all_of([state, ending]) for state, ending in zip(states, endings, strict=True))

    def _event_effects(self, action: Action) -> Iterator[Effect]:
        for event, fluent in self._events.items():
            fixed = self._fixed_arguments(action, event)
            if fixed != {}:
                yield Effect((), TRUE, (), (fluent,))
            if fixed is not None:
                matches = all_of(Equal(action.parameters[position][0], name) for position, name in fixed.items())
                yield Effect((), matches, (fluent,), ())

    def _bans(self, action: Action, banned: Sequence[Does]) -> Iterator[Formula]:
        """Tables of the arguments that the action may not take; inequalities would multiply out in a planner."""
        tables: dict[tuple[int, ...], list[tuple[str, ...]]] = {}
        for event in banned:
            if (fixed := self._fixed_arguments(action, event)) is not None:
                tables.setdefault(tuple(fixed), []).append(tuple(fixed.values()))
        if () in tables:
            yield FALSE
            return
        for positions, rows in tables.items():
            parameters = tuple(action.parameters[position] for position in positions)
            table = self._declare(f"never-{action.name}", parameters)
            self._facts += [(table, *row) for row in rows]
            yield Not(Atom(table, tuple(var for var, _ in parameters)))

    def _fixed_arguments(self, action: Action, event: Does) -> dict[int, str] | None:
        """The arguments, by position, with which the action is the event; None if it never is."""
        name, arity = self._world.domain.signature(action.name)
        positions = [*range(arity), *[len(action.parameters) - 1] * action.takes_text]
        if name != event.action or len(event.args) > len(positions):
            return None
        fixed = {at: term for at, term in zip(positions, terms(event), strict=False) if isinstance(term, str)}
        fits = all(term in self._world.members(action.parameters[position][1]) for position, term in fixed.items())
        return fixed if fits else None

    def _declare(self, name: str, parameters: Parameters = ()) -> str:
        self._predicates[name := unused(name, self._predicates)] = parameters
        return name


def _is_classical(quantifier: Exists | ForAll) -> bool:
    plain = isinstance(quantifier.scope, str) and (isinstance(quantifier, ForAll) or quantifier.count == 1)
    return plain and not any(isinstance(part, (Does, *TEMPORAL)) for part in walk(quantifier))


def _required(formula: Formula, hidden: Var | None = None) -> Iterator[Atom]:
    """Atoms without which an existential's body is false, less those in which its variable is bound anew."""
    if isinstance(formula, Atom):
        yield formula
    elif isinstance(formula, And):
        yield from (atom for part in formula.parts for atom in _required(part, hidden))
    elif isinstance(formula, Exists) and formula.count and formula.var != hidden:
        yield from _required(formula.body, hidden or formula.var)


def _at_least(count: int, cases: Sequence[Formula]) -> Formula:
    """At least k of A and B: for some j, at least j of A and k - j of B. Far smaller than listing the subsets."""
    possible = [case for case in cases if case != FALSE]

    @cache
    def among(needed: int, start: int, end: int) -> tuple[Formula, int]:
        """The formula for a run of the cases, and how many cases it holds when written out."""
        if needed <= 0:
            return TRUE, 0
        if needed >= end - start:
            return (all_of(possible[start:end]), needed) if needed == end - start else (FALSE, 0)
        if needed == 1:
            return any_of(possible[start:end]), end - start
        middle = (start + end) // 2
        shares = range(max(0, needed - (end - middle)), min(needed, middle - start) + 1)
        halves = [(among(share, start, middle), among(needed - share, middle, end)) for share in shares]
        if (size := sum(left[1] + right[1] for left, right in halves)) > MOST_COUNT_CASES:
            raise InputError(f"the goal's 'at least {count}' of {len(possible)} is too large to write as PDDL")
        return any_of(all_of([left[0], right[0]]) for left, right in halves), size

    return among(count, 0, len(possible))[0]
