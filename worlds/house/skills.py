"""The `skills` section of a house file: the robot's own actions."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from typing import Any

from wayword.logic import text as formula_text
from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import (
    TRUE,
    And,
    Atom,
    Equal,
    Exists,
    ForAll,
    Formula,
    Not,
    Or,
    Var,
    any_of,
    conjuncts,
    free_variables,
    named_objects,
    walk,
)
from wayword.worlds.formats import values
from wayword.worlds.formats.faults import Fault, Place, wrong_type
from wayword.worlds.house.actions import FEATURES, built_in_predicates, features_of, reserved_words
from wayword.worlds.house.catalogue import entry
from wayword.worlds.house.facts import fits
from wayword.worlds.house.keys import RESERVED_KEYS, refuse_unknown_keys
from wayword.worlds.house.spec import SKILL_VARIABLES, STATES, HouseSpec, Skill

MAX_SKILLS = 200
MAX_FORMULA_CHARACTERS = 1000

_KEYS = ("of", "with", "needs", "gives", "seconds", "aka")
_WORDS = re.compile(r"[^\W\d_]\w*(?:[ -]\w+)*")
_STATE = re.compile(r"[^\W\d_]\w*")
_SCOPES = ("room", "thing", "door")


def read_skills(section: object, rooms: Collection[str]) -> tuple[Skill, ...]:
    """Each skill by itself; `check_skills` judges them against the house. `rooms` are the types that rooms have."""
    listed = values.mapping(section, ("skills",), "a mapping of names to skills, such as wipe: {of: [table]}")
    if len(listed) > MAX_SKILLS:
        raise Fault(("skills",), f"there are {len(listed):,} skills; the limit is {MAX_SKILLS}")
    skills: dict[str, Skill] = {}
    for key, details in listed.items():
        place = ("skills", key)
        skill = _read_skill(values.name(key, place), values.mapping(details, place), place, rooms)
        if skills.setdefault(skill.name.lower(), skill) is not skill:
            raise Fault(place, f"there is already a skill called {skills[skill.name.lower()].name!r}")
    return tuple(skills.values())


def check_skills(spec: HouseSpec) -> None:
    entities = {**spec.rooms, **{name: thing.entity for name, thing in {**spec.doors, **spec.things}.items()}}
    types = {entity.type.lower() for entity in entities.values()} | {"room", "thing", "person", "door"}
    flags = {key for entity in entities.values() for key, value in entity.attributes.items() if type(value) is bool}
    optional = {name for feature in FEATURES.values() for name in feature.predicates}
    arities = {name: arity for name, arity in built_in_predicates().items() if name not in optional}
    arities |= dict.fromkeys([*spec.states, *flags.difference(built_in_predicates())], 1)
    guards = {guard for skill in spec.skills for guard in skill.guards}
    reserved = reserved_words(features_of(spec))
    for skill in spec.skills:
        place = ("skills", skill.name)
        if skill.name.lower() in reserved or not built_in_predicates().keys().isdisjoint(skill.guards):
            raise Fault(place, f"{skill.name!r} is a built-in step or word: give the skill another name")
        for key, kinds in zip(("of", "with"), skill.kinds, strict=False):
            for kind in kinds:
                _check_type(kind, (*place, key), types, entities)
        for atom in (part for part in walk(skill.needs) if isinstance(part, Atom)):
            _check_atom(atom, (*place, "needs"), arities)
        for atom, _ in skill.gives:
            if atom.predicate in guards:
                raise Fault((*place, "gives"), f"{atom.predicate!r} is taken: give the state another name")
        for key, formula in ("needs", skill.needs), *(("gives", atom) for atom, _ in skill.gives):
            for name in named_objects(formula):
                if name not in entities:
                    hint = f"; did you mean ?{name}?" if name in "xy" else suggestion(name, entities)
                    raise Fault((*place, key), f"there is no room or thing called {name!r}{hint}")
        _check_rooms(skill, spec)


def skill_data(skill: Skill) -> dict[str, Any]:
    gives = " and ".join(formula_text.show(atom if value else Not(atom)) for atom, value in skill.gives)
    optional = {"gives": gives, "seconds": skill.seconds != 1 and skill.seconds, "aka": list(skill.aka)}
    return {
        **{key: list(kinds) for key, kinds in zip(("of", "with"), skill.kinds, strict=False)},
        "needs": formula_text.show(skill.needs),
        **{key: value for key, value in optional.items() if value},
    }


def _read_skill(name: str, details: dict[str, Any], place: Place, rooms: Collection[str]) -> Skill:
    for key in ("needs", "gives"):
        if isinstance(text := details.get(key), str) and text.count("(") != text.count(")"):
            cause = "its brackets do not match; in YAML, put quotes round a formula with a comma in it"
            raise Fault((*place, key), f"{text[:60]!r} is not a formula: {cause}")
    refuse_unknown_keys(details, place, _KEYS, "key")
    if not _WORDS.fullmatch(name):
        raise Fault(place, "a skill's name is its verb, so it is made of words, as in wipe or top up")
    of, tools = (values.names(details.get(key), (*place, key)) for key in ("of", "with"))
    if tools and not of:
        raise Fault((*place, "with"), "'with' gives the types of a second argument, so it needs 'of' for the first")
    kinds = tuple(each for each in (of, tools) if each)
    variables = SKILL_VARIABLES[: len(kinds)]
    needs = _read_formula(details.get("needs"), (*place, "needs"), variables)
    if needs is None:
        needs = Atom("near", variables[:1]) if kinds else TRUE
        if kinds and any(kind.lower() in ("room", *rooms) for kind in of):
            inside = Atom("robot_in", variables[:1])
            needs = inside if all(kind.lower() in ("room", *rooms) for kind in of) else any_of([needs, inside])
    gives = _read_formula(details.get("gives"), (*place, "gives"), variables)
    seconds = values.amount(details.get("seconds"), (*place, "seconds"), above=0) or 1
    aka = values.names(details.get("aka"), (*place, "aka"))
    return Skill(name, kinds, needs, _literals(gives, (*place, "gives")) if gives else (), seconds, aka)


def _read_formula(value: object, place: Place, variables: tuple[Var, ...]) -> Formula | None:
    if value is None or value == "":
        return None
    parts = value if isinstance(value, list) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise wrong_type(place, "a formula, such as near(?x) and holding(?y)", value)
    text = " and ".join(f"({values.text(part, place)})" for part in parts) or "true"
    if len(text) > MAX_FORMULA_CHARACTERS:
        raise Fault(place, f"a formula here may have at most {MAX_FORMULA_CHARACTERS:,} characters")
    try:
        formula = formula_text.read(f"exists ?x in thing: exists ?y in thing: {text}")
    except InputError as error:
        cause = f"{value!r} is not a formula such as near(?x) and not hot(?y)"
        if "outside any" in str(error):
            cause = "a skill's arguments are ?x and ?y, and any other variable needs an 'exists' or 'forall'"
        raise Fault(place, cause) from None
    assert isinstance(formula, Exists) and isinstance(formula.body, Exists)
    formula = formula.body.body
    for var in free_variables(formula):
        if var not in variables:
            raise Fault(
                place, f"?{var.name} stands for nothing: list its types in {'of' if var.name == 'x' else 'with'!r}"
            )
    for part in walk(formula):
        is_quantifier = isinstance(part, Exists | ForAll) and part.scope in _SCOPES and getattr(part, "count", 1) == 1
        if not is_quantifier and not isinstance(part, Atom | Equal | Not | And | Or):
            allowed = "facts joined by and, or, not, and exists or forall over room, thing or door"
            raise Fault(place, f"a skill is about one moment, so its formulas are {allowed}")
    return formula


def _literals(formula: Formula, place: Place) -> tuple[tuple[Atom, bool], ...]:
    given: dict[Atom, bool] = {}
    for part in conjuncts(formula):
        atom = part.body if isinstance(part, Not) else part
        if not isinstance(atom, Atom) or len(atom.args) != 1:
            raise Fault(place, "a skill gives states of single things, joined by and, as in wiped(?x) and not hot(?x)")
        state = atom.predicate
        if state == "dirty":
            raise Fault(place, f"write {'' if atom is not part else 'not '}clean(...): dirty follows from that")
        if state not in STATES and (state in built_in_predicates() or state in RESERVED_KEYS or state in _SCOPES):
            raise Fault(place, f"a skill cannot change {state!r}; it gives a new state, or one of {', '.join(STATES)}")
        if not _STATE.fullmatch(state):
            raise Fault(place, f"a state's name is a word, as in wiped or topped_up, and {state!r} is not")
        if given.setdefault(atom, atom is part) != (atom is part):
            raise Fault(place, f"it gives {formula_text.show(atom)} and its opposite")
    return tuple(given.items())


def _check_type(kind: str, place: Place, types: Collection[str], entities: Mapping[str, Any]) -> None:
    """A type that nothing has is fair, as one robot's skills serve many houses, unless it looks like a slip."""
    if kind.lower() in types:
        return
    if kind in entities:
        raise Fault(place, f"{kind!r} is a name, and this lists types; its type is {entities[kind].type!r}")
    is_plural = kind.lower().removesuffix("s") in types
    if (is_plural or not entry(kind)) and (hint := suggestion(kind, types)):
        raise Fault(place, f"nothing has the type {kind!r}{hint}")


def _check_atom(atom: Atom, place: Place, arities: Mapping[str, int]) -> None:
    name = atom.predicate
    if name not in arities:
        hint = suggestion(name, arities) or "; use near, in_reach, holding, robot_in, in, a trait or a state"
        raise Fault(place, f"{name!r} is not built in, no skill gives it and nothing states it{hint}")
    if len(atom.args) != arities[name]:
        raise Fault(place, f"{name} takes {arities[name]} argument{'s' * (arities[name] != 1)}, not {len(atom.args)}")


def _check_rooms(skill: Skill, spec: HouseSpec) -> None:
    """A skill that needs to be near or to hold what can only be a room could never be used."""
    for var, kinds in zip(skill.variables, skill.kinds, strict=True):
        handled = [Atom(name, (var,)) for name in ("near", "in_reach", "holding", "robot_at")]
        if any(part in handled for part in conjuncts(skill.needs)):
            has_rooms = any(fits(kinds, room, ("room",)) for room in spec.rooms.values())
            things = (*spec.things.values(), *spec.doors.values())
            if has_rooms and not any(fits(kinds, thing.entity, ("thing",)) for thing in things):
                raise Fault(("skills", skill.name, "needs"), f"?{var.name} is a room, so write robot_in(?{var.name})")
