"""Goals that users write: wayword's text form or a PDDL goal, checked against a world."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import replace

from wayword.logic import text as formula_text
from wayword.logic.arithmetic import number_text
from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import (
    ANY,
    TIMES,
    Atom,
    Compare,
    Does,
    Equal,
    Exists,
    ForAll,
    Formula,
    Quantity,
    Scope,
    Term,
    Var,
    is_too_deep,
    map_children,
    map_quantities,
)
from wayword.worlds.domain import ROOT, WAIT
from wayword.worlds.pddl.expressions import FormulaReader
from wayword.worlds.pddl.syntax import Source, Tree, brief, head
from wayword.worlds.world import World

_EITHER = " or "  # between the types in the name of their union
_SECONDS = re.compile(r"[0-9]{1,9}(\.[0-9]+)?")
_CALL = re.compile(r'[\w"]\((?!\s*\?[\w-]+\s+-)[^()]*\)')  # `open(door)`; PDDL has the name inside the bracket
_PDDL_START = re.compile(r"\s*(;.*\n\s*)*\(\s*(and|or|imply|:goal|(not|exists|forall)\s*\()", re.IGNORECASE)


def read_goal(text: str, world: World) -> Formula:
    if text.lstrip()[:1] not in ("(", ";") or (_CALL.search(text) and not _PDDL_START.match(text)):
        return checked_goal(formula_text.read(text), world)
    try:
        return checked_goal(_read_pddl_goal(text, world), world)
    except InputError:
        if not _CALL.search(text):
            raise
    return checked_goal(formula_text.read(text), world)


def checked_goal(goal: Formula, world: World) -> Formula:
    """The goal with each name spelt as the world spells it."""
    if is_too_deep(goal):
        raise InputError(formula_text.TOO_DEEP)
    domain = world.whole_domain
    arities = dict(sorted(map(domain.signature, domain.actions)))  # the longest form of each step
    measures = {**dict.fromkeys([*domain.totals, *(time.name for time in TIMES)], ()), **domain.quantities}
    measure = _finder(measures, "quantity")
    predicate, action = _finder(domain.predicates, "predicate"), _finder(arities, "action")
    kind, thing = _finder(domain.types, "type"), _finder(world.objects, "object")

    def term(value: Term, wildcard: bool = False) -> Term:
        if value == ANY and not wildcard:
            raise InputError("the goal uses ?_ outside the arguments of 'does'")
        return value if isinstance(value, Var) else thing(value)

    def quantity(part: Quantity) -> Quantity:
        name = measure(part.name)
        if len(part.args) != len(measures[name]):
            raise InputError(f"the goal gives {name} {len(part.args)} argument(s), but it takes {len(measures[name])}")
        return Quantity(name, tuple(map(term, part.args)))

    def step(name: str, args: tuple[Term, ...]) -> Does:
        arity = arities[name] + (name in domain.text_places)
        if len(args) > arity:
            raise InputError(f"the goal gives {name} {len(args)} arguments, but it takes {arity}")
        texts = args[arities[name] :]
        if name == WAIT.name and texts and texts != (ANY,) and domain.actions[name] == WAIT:
            texts = (_seconds(texts[0]),)
        return Does(name, tuple(term(arg, wildcard=True) for arg in args[: arities[name]]) + texts)

    def typed(name: str) -> Scope:
        if name in domain.types or _EITHER not in name:
            return kind(name)
        return tuple(member for option in name.split(_EITHER) for member in world.members(kind(option)))

    def check(part: Formula) -> Formula:
        match part:
            case Atom(name, args):
                if len(args) != (arity := len(domain.predicates[name := predicate(name)])):
                    raise InputError(f"the goal gives {name} {len(args)} argument(s), but it takes {arity}")
                return Atom(name, tuple(map(term, args)))
            case Does(name, args):
                return step(action(name), args)
            case Compare(first, relation, second):
                return Compare(map_quantities(first, quantity), relation, map_quantities(second, quantity))
            case Equal(left, right):
                return Equal(term(left), term(right))
            case Exists(var, scope) | ForAll(var, scope):
                term(var)
                part = replace(part, scope=typed(scope) if isinstance(scope, str) else tuple(map(thing, scope)))
        return map_children(part, check)

    return check(goal)


def _seconds(term: Term) -> str:
    if isinstance(term, Var) or not _SECONDS.fullmatch(term):
        raise InputError("the goal's wait takes a number of seconds, from 0 to under a thousand million")
    return number_text(float(term))


def _read_pddl_goal(text: str, world: World) -> Formula:
    source = Source(text, "the goal")

    def find_type(declared: Tree | str | None, _: Tree) -> str:
        if isinstance(declared, list) and head(declared) != "either":
            source.fail(declared, f"expected a type or (either ...), but found {brief(declared)}")
        return _EITHER.join(map(str, declared[1:])) if isinstance(declared, list) else declared or ROOT

    predicates = {name.lower(): (name, parameters) for name, parameters in world.whole_domain.predicates.items()}
    form = source.tree[1] if head(source.tree) == ":goal" and len(source.tree) == 2 else source.tree
    reader = FormulaReader(source, predicates, lambda word, _: word, find_type, world.domain.quantities)
    return reader.condition(form, (), source.tree)


def _finder(names: Collection[str], what: str) -> Callable[[str], str]:
    folded: dict[str, list[str]] = {}

    def find(word: str) -> str:
        if word in names:
            return word
        if not folded:
            for name in names:
                folded.setdefault(name.lower(), []).append(name)
        if len(found := folded.get(word.lower(), [])) != 1:
            raise InputError(f"the goal names {word!r}, but the world has no such {what}{suggestion(word, names)}")
        return found[0]

    return find
