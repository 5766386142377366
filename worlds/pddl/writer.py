"""A task as PDDL text, with its names mapped both ways."""

from __future__ import annotations

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from wayword.logic.arithmetic import number_text
from wayword.logic.deadline import Deadline
from wayword.logic.definitions import Parameters
from wayword.logic.errors import InputError
from wayword.logic.formulas import (
    TRUE,
    And,
    Arithmetic,
    Atom,
    Compare,
    Equal,
    Exists,
    Expression,
    Fact,
    ForAll,
    Formula,
    Not,
    Or,
    Quantity,
    Term,
    Var,
    conjuncts,
    named_objects,
)
from wayword.worlds.domain import ROOT, Action, Domain, Effect, GroundAction
from wayword.worlds.files import write_text
from wayword.worlds.pddl.names import Kind, safe_names, spelling, unused
from wayword.worlds.pddl.passes import PASSES, ClassicalTask, formulas_of, inline_definitions
from wayword.worlds.world import World

HEADER = "; Exported by wayword."

_PLAN_STEP = re.compile(r"\(([^()]*)\)")
_WORD = re.compile(r"[^\s(),;?-][^\s(),;?]*")
_COMPOUND_TYPE = re.compile(
    r" or | and |^\("
)  # how the reader names `either`, and the type of an object declared twice


@dataclass(frozen=True, slots=True)
class PddlTask:
    domain: str
    problem: str
    names: Mapping[Kind, Mapping[str, str]]  # for each kind: the world's name -> the one in the text
    recursive: tuple[str, ...]  # the derived predicates that could not be written out
    cost_scale: int  # its costs, over the world's
    goal_action: str | None = None  # a last action that is no step of the world
    is_numeric: bool = False
    highest_cost: float = 0
    has_cycles: bool = False  # a derived predicate rests on itself

    def save(self, folder: str | os.PathLike[str]) -> tuple[Path, Path]:
        """Write domain.pddl and problem.pddl, and give their paths."""
        Path(folder).mkdir(parents=True, exist_ok=True)
        domain, problem = Path(folder, "domain.pddl"), Path(folder, "problem.pddl")
        write_text(domain, self.domain)
        write_text(problem, self.problem)
        return domain, problem

    def refuse_recursion(self) -> None:
        if self.recursive:
            names = ", ".join(self.recursive)
            raise InputError(f"unified-planning has no derived predicates, and these are recursive: {names}")

    def words(self, action: GroundAction) -> list[str]:
        """The action and its arguments as the text names them."""
        return [self.names["action"][action.name], *(self.names["object"][arg] for arg in action.args)]

    def read_plan(self, text: str) -> list[GroundAction]:
        """A plan as planners print it, `(action argument ...)` for each step, in the world's own names."""
        actions, objects = ({safe: name for name, safe in self.names[kind].items()} for kind in ("action", "object"))
        steps = []
        for number, line in enumerate(text.splitlines(), 1):
            content = line.partition(";")[0].strip()
            found = [step.lower().split() for step in _PLAN_STEP.findall(content)]
            if content and not (found and all(found)):
                raise InputError(f"the plan, line {number}: expected (action argument ...), but found {content!r}")
            for action, *args in found:
                try:
                    steps.append(GroundAction(actions[action], tuple(objects[arg] for arg in args)))
                except KeyError as unknown:
                    raise InputError(f"the plan, line {number}: the task has no action or object {unknown}") from None
        return [step for step in steps if step.name != self.goal_action]


def write_pddl(task: ClassicalTask, deadline: Deadline, *, keep_derived: bool = False) -> PddlTask:
    """The task for other planners, in the plainest PDDL that can hold it, or with its derived predicates kept."""
    for apply_pass in PASSES if keep_derived else (inline_definitions, *PASSES):
        task = apply_pass(task)
        deadline.check()
    world = task.world
    names = safe_names(_names_in(world))  # Readers disagree on the type `object`, so it is renamed too.
    title = f"wayword-{spelling(world.domain.name)}"
    domain, problem = _Writer(world, names).texts(task.goal, title, f"{title}-task")
    notes = [f"{safe} is {json.dumps(name)}" for name, safe in names["object"].items() if safe != name.lower()]
    if task.cost_scale != 1:
        notes.append(f"costs are multiplied by {task.cost_scale}")
    domain, problem = f"{HEADER}\n{domain}", "\n".join([HEADER, *(f"; {note}" for note in notes), problem])
    costs = [term for action in world.domain.actions.values() for term in action.cost if not isinstance(term, Atom)]
    highest = max([*costs, *(world.functions or {}).values()], default=0)
    derived, is_numeric = tuple(world.domain.derived), bool(world.domain.quantities)
    has_cycles = any(definition.cycle for definition in world.domain.derived.values())
    return PddlTask(domain, problem, names, derived, task.cost_scale, task.goal_action, is_numeric, highest, has_cycles)


def world_as_pddl(world: World) -> tuple[str, str]:
    """A domain and a problem that `parse_pddl` reads back as this world, with its own spellings."""
    names: dict[Kind, dict[str, str]] = {}
    for kind, group in _names_in(world).items():
        names[kind] = {name: _as_declared(name) if kind == "type" else name for name in group}
        words = [name.lower() for name in group if kind != "type" or not _COMPOUND_TYPE.search(name)]
        if odd := [word for word, count in Counter(words).items() if count > 1 or not _WORD.fullmatch(word)]:
            raise InputError(f"the world cannot be saved: PDDL cannot spell the {kind} {odd[0]!r}, or tell it apart")
    return _Writer(world, names, as_it_is=True).texts(TRUE, world.domain.name, spelling(world.name))


def _as_declared(kind: str) -> str:
    return _form("either", *kind.split(" or ")) if " or " in kind else kind


def _names_in(world: World) -> dict[Kind, Iterable[str]]:
    domain = world.domain
    return {
        "action": domain.actions,
        "object": world.objects,
        "predicate": domain.predicates,
        "function": dict.fromkeys([*_functions(domain), *(fact[0] for fact in _values(world))]),
        "type": dict.fromkeys([ROOT, *domain.types]),
    }


def _values(world: World) -> dict[Fact, float]:
    return {**(world.functions or {}), **world.numbers}


def _number(value: float) -> str:
    """PDDL has no exponents."""
    return format(Decimal(number_text(value)), "f")


def _functions(domain: Domain) -> dict[str, Parameters]:
    of_costs = {
        cost.predicate: tuple((Var(f"x{n}"), kinds.get(term, ROOT)) for n, term in enumerate(cost.args, 1))
        for action in domain.actions.values()
        for kinds in [dict[Term, str](action.parameters)]
        for cost in action.cost
        if isinstance(cost, Atom)
    }
    return of_costs | dict(domain.quantities)


class _Writer:
    def __init__(self, world: World, names: Mapping[Kind, Mapping[str, str]], *, as_it_is: bool = False) -> None:
        self._world, self._domain, self._names, self._as_it_is = world, world.domain, names, as_it_is
        formulas = [formula for action in self._domain.actions.values() for formula, _ in formulas_of(action)]
        formulas += [definition.body for definition in self._domain.derived.values()]
        self._constants = dict.fromkeys(name for formula in formulas for name in named_objects(formula))
        self._needs = {":strips", ":typing"}

    def texts(self, goal: Formula, domain_name: str, problem_name: str) -> tuple[str, str]:
        problem = [f"(:domain {domain_name})", *self._problem_sections(goal)]
        domain = self._domain_sections()
        domain.insert(0, _form(":requirements", *sorted(self._needs)))
        return (
            _block(f"define (domain {domain_name})", domain) + "\n",
            _block(f"define (problem {problem_name})", problem) + "\n",
        )

    def _domain_sections(self) -> list[str]:
        domain = self._domain
        sections = [
            _block(":types", self._types()),
            _block(":constants", self._objects(self._constants)),
            _block(":predicates", (self._declaration("predicate", *entry) for entry in domain.predicates.items())),
        ]
        functions = [self._declaration("function", *entry) for entry in _functions(domain).items()]
        if any(action.cost for action in domain.actions.values()):
            self._needs.add(":action-costs")
            functions.insert(0, "(total-cost)")
        sections.append(_block(":functions", (f"{function} - number" for function in functions)))
        for name, definition in domain.derived.items():
            self._needs.add(":derived-predicates")
            body = self._formula(definition.body, self._bind(definition.parameters, {})[1])
            sections.append(_block(f":derived {self._declaration('predicate', name, definition.parameters)}", [body]))
        return [*sections, *map(self._action, domain.actions.values())]

    def _problem_sections(self, goal: Formula) -> list[str]:
        world = self._world
        init = [self._fact("predicate", fact) for fact in world.facts]
        init += [f"(= {self._fact('function', fact)} {_number(value)})" for fact, value in _values(world).items()]
        if world.functions is not None and not self._as_it_is:
            init.append("(= (total-cost) 0)")
        return [
            _block(":objects", self._objects(name for name in world.objects if name not in self._constants)),
            _block(":init", init) or "(:init)",
            _block(":goal", [_block("and", (self._formula(part, {}) for part in conjuncts(goal))) or "(and)"]),
            "(:metric minimize (total-cost))" if world.functions is not None else "",
        ]

    def _types(self) -> Iterator[str]:
        names = self._names["type"]
        if not self._as_it_is:
            yield f"{names[ROOT]} - {ROOT}"
        for kind in sorted(names, key=lambda kind: len(self._domain.supertypes(kind))):
            if kind != ROOT and not _COMPOUND_TYPE.search(names[kind]):
                parents = self._domain.types[kind]
                if not self._as_it_is:
                    parents = tuple(parent for parent in parents if parent != ROOT) or (ROOT,)
                yield from (f"{names[kind]} - {names[parent]}" for parent in parents)

    def _objects(self, names: Iterable[str]) -> Iterator[str]:
        for name in names:
            for kind in self._names["type"][self._world.objects[name]].split(" and "):
                yield f"{self._names['object'][name]} - {kind}"

    def _fact(self, kind: Kind, fact: Fact) -> str:
        return _form(self._names[kind][fact[0]], *(self._names["object"][name] for name in fact[1:]))

    def _declaration(self, kind: Kind, name: str, parameters: Parameters) -> str:
        return _form(self._names[kind][name], *self._bind(parameters, {})[0])

    def _bind(self, variables: Parameters, outer: Mapping[Var, str]) -> tuple[list[str], dict[Var, str]]:
        """The variables' declarations, and the names in scope under them. None hides another."""
        declared, scope, taken = [], dict(outer), set(outer.values())
        for var, kind in variables:
            scope[var] = unused(f"?{spelling(var.name)}", taken)
            taken.add(scope[var])
            declared.append(f"{scope[var]} - {self._names['type'][kind]}")
        return declared, scope

    def _action(self, action: Action) -> str:
        parameters, scope = self._bind(action.parameters, {})
        conditions = [self._formula(part, scope) for part in conjuncts(action.precondition)]
        effects = [text for effect in action.effects for text in self._effect(effect, scope)]
        for cost in action.cost:
            amount = self._atom("function", cost, scope) if isinstance(cost, Atom) else _number(cost)
            effects.append(f"(increase (total-cost) {amount})")
        head, needs = ":action", ":precondition"
        if action.duration not in (1, None):  # its steps are taken one after another, so all may happen at the end
            self._needs.add(":durative-actions")
            head = ":durative-action"
            needs = f":duration (= ?duration {self._expression(action.duration or 0.0, scope)})\n:condition"
            conditions = [_form("at start", text) for text in conditions]
            effects = [_form("at end", text) for text in effects]
        parts = [
            f":parameters {_form(*parameters)}",
            f"{needs} {_block('and', conditions) or '(and)'}",
            f":effect {_block('and', effects) or '(and)'}",
        ]
        return _block(f"{head} {self._names['action'][action.name]}", parts)

    def _effect(self, effect: Effect, outer: Mapping[Var, str]) -> Iterator[str]:
        variables, scope = self._bind(effect.variables, outer)
        changes = [f"(not {self._atom('predicate', atom, scope)})" for atom in effect.deletes]
        changes += [self._atom("predicate", atom, scope) for atom in effect.adds]
        for update in effect.updates:
            self._needs.add(":numeric-fluents")
            sides = self._expression(update.target, scope), self._expression(update.value, scope)
            changes.append(_form(update.kind, *sides))
        if effect.condition == TRUE and not variables:
            yield from changes
        elif changes:
            self._needs.add(":conditional-effects")
            text = changes[0] if len(changes) == 1 else _form("and", *changes)
            if effect.condition != TRUE:
                text = _form("when", self._formula(effect.condition, scope), text)
            yield _form("forall", _form(*variables), text) if variables else text

    def _formula(self, formula: Formula, scope: Mapping[Var, str]) -> str:
        match formula:
            case Atom():
                return self._atom("predicate", formula, scope)
            case Equal(left, right):
                self._needs.add(":equality")
                return _form("=", self._term(left, scope), self._term(right, scope))
            case Compare(first, relation, second):
                self._needs.add(":numeric-fluents")
                sides = self._expression(first, scope), self._expression(second, scope)
                return _form("=" if relation == "==" else relation, *sides)
            case Not(body):
                self._needs.add(":negative-preconditions")
                if not isinstance(body, Atom | Equal):
                    self._needs.add(":disjunctive-preconditions")
                return _form("not", self._formula(body, scope))
            case And(parts):
                return _form("and", *(self._formula(part, scope) for part in parts))
            case Or(parts):
                self._needs.add(":disjunctive-preconditions")
                return _form("or", *(self._formula(part, scope) for part in parts))
            case Exists(var, str(kind), body, 1) | ForAll(var, str(kind), body):
                word, need = ("exists", "existential") if isinstance(formula, Exists) else ("forall", "universal")
                self._needs.add(f":{need}-preconditions")
                variables, inner = self._bind(((var, kind),), scope)
                return _form(word, _form(*variables), self._formula(body, inner))
        raise ValueError(f"not a classical formula: {formula}")

    def _expression(self, expression: Expression, scope: Mapping[Var, str]) -> str:
        if isinstance(expression, Arithmetic):
            sides = self._expression(expression.left, scope), self._expression(expression.right, scope)
            return _form(expression.operator, *sides)
        if isinstance(expression, Quantity):
            return self._atom("function", Atom(expression.name, expression.args), scope)
        return _number(expression)

    def _atom(self, kind: Kind, atom: Atom, scope: Mapping[Var, str]) -> str:
        return _form(self._names[kind][atom.predicate], *(self._term(term, scope) for term in atom.args))

    def _term(self, term: Term, scope: Mapping[Var, str]) -> str:
        return scope[term] if isinstance(term, Var) else self._names["object"][term]


def _form(*words: str) -> str:
    return f"({' '.join(words)})"


def _block(title: str, entries: Iterable[str]) -> str:
    """One entry a line, indented; nothing at all if there is none."""
    body = "\n".join(entry for entry in entries if entry).replace("\n", "\n  ")
    return f"({title}\n  {body})" if body else ""
