"""A house's domain: the one in domain.pddl, with only those additions that the house or the goal has a use for."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from wayword.logic.definitions import Definition, predicates_in
from wayword.logic.formulas import TRUE, Atom, Formula, Not, Or, Var, all_of
from wayword.worlds.domain import Action, Domain, Effect
from wayword.worlds.house.numbers import CROSSINGS, with_battery, with_drain, with_payload, with_time_and_load
from wayword.worlds.house.spec import OUT_OF_ORDER, HouseSpec, Skill
from wayword.worlds.pddl.parser import parse_domain

_SHOWN_AS = {
    "go_to_room": ("go", 1),
    "go_through_door": ("go", 1),
    "go_through_sprung_door": ("go", 1),
    "go_to_thing": ("go", 1),
    "pick": ("pick", 1),
    "put": ("put", 2),
    "put_on_floor": ("put", 2),
    "give": ("give", 2),
    "put_next_to": ("put_next_to", 2),
    "put_on_floor_next_to": ("put_next_to", 2),
    "look_at": ("look", 1),
    "look_round": ("look", 1),
    "leave": ("leave", 1),
    "follow_to": ("follow", 2),
    "follow_on": ("follow", 1),
    "unlock_by_badge": ("unlock", 2),
    "lock_by_badge": ("lock", 2),
    "push_open": ("open", 1),
    "call_lift": ("call", 1),
    "ride_lift": ("ride", 2),
    "charge_at": ("charge", 1),
}


class Feature(NamedTuple):
    """A part of optional.pddl."""

    actions: tuple[str, ...]
    predicates: tuple[str, ...] = ()


FEATURES = {
    # Of a house.
    "chargers": Feature(("charge_at",), ("charges",)),
    "badges": Feature(("unlock_by_badge", "lock_by_badge"), ("wears",)),
    "sprung doors": Feature(("push_open", "go_through_sprung_door"), ("self_closing", "sprung_doorway", "held_open")),
    "lifts": Feature(("call_lift", "ride_lift"), ("lift_stop", "lift_link", "lift_waiting")),
    "faults": Feature((), (OUT_OF_ORDER, "blocked")),
    # Of a goal.
    "look": Feature(("look_at", "look_round")),
    "say": Feature(("say",)),
    "ask": Feature(("ask",)),
    "lead": Feature(("lead", "leave"), ("leading", "led", "escorting", "may_lead")),
    "follow": Feature(("follow_to",), ("bound_for", "escorting")),
    "follow on": Feature(("follow_on",), ("following", "trailing", "escorting")),
}
_MOVES = (*CROSSINGS, "go_to_thing", "push_open", "call_lift", "ride_lift", "follow_to")
_X, _Y, _DOOR, _LIFT, _FROM, _TO = map(Var, ("x", "y", "d", "l", "from", "to"))
_MUST_WORK = {
    **dict.fromkeys(("open", "close", "switch_on", "charge_at"), (_X,)),
    **dict.fromkeys(("lock", "unlock", "lock_by_badge", "unlock_by_badge"), (_X, Var("key"))),
    **dict.fromkeys(("wash", "heat", "cool", "slice"), (_Y,)),
    **dict.fromkeys(("go_through_door", "go_through_sprung_door"), (_DOOR, _TO)),
    **dict.fromkeys(("go_to_room", "follow_to"), (_TO,)),
    "push_open": (_DOOR,),
    "call_lift": (_LIFT,),
    "ride_lift": (_LIFT, _TO),
}


def features_of(spec: HouseSpec) -> frozenset[str]:
    things = [*spec.things.values(), *spec.doors.values()]
    is_faulty = (
        any(thing.states.get(OUT_OF_ORDER) for thing in things if thing.states)
        or any(states.get(OUT_OF_ORDER) for states in spec.room_states.values())
        or any(lift.out_of_order for lift in spec.lifts.values())
        or any(passage.blocked for passage in spec.passages)
    )
    used = {
        "chargers": any("charges" in traits for traits in {thing.traits for thing in things}),
        "badges": spec.wearing,
        "sprung doors": any(passage.self_closing for passage in spec.passages),
        "lifts": spec.lifts,
        "faults": is_faulty,
        "payload": spec.payload is not None,
        "battery": spec.battery is not None,
        "drain": spec.drain,
    }
    return frozenset(name for name, is_used in used.items() if is_used)


@lru_cache(maxsize=256)
def house_domain(features: frozenset[str], skills: tuple[Skill, ...]) -> Domain:
    """Houses with the same features and skills have one domain, and so share all that is compiled from it."""
    written = _written_domain()
    used = [FEATURES[name] for name in features if name in FEATURES]
    unused = {name for feature in FEATURES.values() for name in feature.actions + feature.predicates}
    unused -= {name for feature in used for name in feature.actions + feature.predicates}
    actions = {name: action for name, action in written.actions.items() if name not in unused}
    actions |= {name: replace(actions[name], takes_text=True) for name in ("say", "ask") if name in actions}
    domain = Domain(
        written.name,
        written.types,
        {name: parameters for name, parameters in written.predicates.items() if name not in unused},
        actions,
        {name: definition for name, definition in written.derived.items() if name not in unused},
        {name: shown for name, shown in _SHOWN_AS.items() if name in actions},
    )
    domain = with_time_and_load(domain)
    for skill in skills:
        domain = _with_skill(domain, skill, has_faults="faults" in features)
    for name, amend in _AMENDMENTS.items():
        if name in features:
            domain = amend(domain)
    return domain


def reserved_words(features: frozenset[str]) -> set[str]:
    """The names of built-in steps and actions, which no skill may have. With no lifts, `call` is free."""
    domain = house_domain(features.union(FEATURES.keys() - {"chargers", "lifts"}), ())
    return {*_written_domain().actions, *(domain.signature(name)[0] for name in domain.actions)}


def built_in_predicates() -> dict[str, int]:
    """With the number of arguments of each."""
    return {name: len(parameters) for name, parameters in _written_domain().predicates.items()}


@cache
def _written_domain() -> Domain:
    base, more = (Path(__file__).with_name(name).read_text("utf-8") for name in ("domain.pddl", "optional.pddl"))
    return parse_domain(f"{base.rstrip().removesuffix(')')}\n{more})", "domain.pddl")


def _with_skill(domain: Domain, skill: Skill, *, has_faults: bool) -> Domain:
    guards = [Atom(guard, (var,)) for guard, var in zip(skill.guards, skill.variables, strict=True)]
    tools = [Not(Atom(OUT_OF_ORDER, (var,))) for var in skill.variables[1:] if has_faults]
    adds, deletes = (tuple(atom for atom, value in skill.gives if value == wanted) for wanted in (True, False))
    action = Action(
        skill.name,
        tuple((var, "place") for var in skill.variables),
        all_of([*guards, *tools, skill.needs]),
        (Effect((), TRUE, adds, deletes),) if skill.gives else (),
        (1.0,),
        duration=float(skill.seconds),
    )
    # A skill may give a room a state that the built-in actions give only to things.
    new = predicates_in(action.precondition) - domain.predicates.keys() | {atom.predicate for atom in adds + deletes}
    predicates = {**domain.predicates, **dict.fromkeys(sorted(new), ((_X, "place"),))}
    return replace(domain, predicates=predicates, actions={**domain.actions, skill.name: action})


def _requiring(domain: Domain, names: Iterable[str], *conditions: Formula) -> Domain:
    actions = dict(domain.actions)
    for name in actions.keys() & set(names):
        actions[name] = replace(actions[name], precondition=all_of([actions[name].precondition, *conditions]))
    return replace(domain, actions=actions)


def _ended_by_moving(domain: Domain, predicate: str) -> Domain:
    other = Var("other")
    ((_, kind),) = domain.predicates[predicate]
    ending = Effect(((other, kind),), TRUE, (), (Atom(predicate, (other,)),))
    actions = dict(domain.actions)
    for name in actions.keys() & set(_MOVES):
        actions[name] = replace(actions[name], effects=(*actions[name].effects, ending))
    return replace(domain, actions=actions)


def _with_sprung_doors(domain: Domain) -> Domain:
    domain = _requiring(domain, ["open"], Not(Atom("self_closing", (_X,))))
    effects = [effect for name, action in domain.actions.items() if name != "open" for effect in action.effects]
    if not any(atom.predicate == "open" for effect in effects for atom in effect.adds):  # as a skill may prop it open
        domain = _requiring(domain, ["go_through_door"], Not(Atom("self_closing", (_DOOR,))))
    domain = _requiring(domain, ["lock", "lock_by_badge"], Not(Atom("held_open", (_X,))))
    return _ended_by_moving(domain, "held_open")


def _with_faults(domain: Domain) -> Domain:
    for name, variables in _MUST_WORK.items():
        domain = _requiring(domain, [name], *(Not(Atom(OUT_OF_ORDER, (var,))) for var in variables))
    return _requiring(domain, CROSSINGS, Not(Atom("blocked", (_FROM, _TO))))


def _also_near(domain: Domain, predicate: str) -> Domain:
    """The robot is at whoever it leads, and at the lift that it has called."""
    near = domain.derived["near"]
    wider = Definition(near.parameters, Or((near.body, Atom(predicate, (_X,)))))
    return replace(domain, derived={**domain.derived, "near": wider})


_AMENDMENTS: dict[str, Callable[[Domain], Domain]] = {
    "sprung doors": _with_sprung_doors,
    "lifts": lambda domain: _also_near(_ended_by_moving(domain, "lift_waiting"), "lift_waiting"),
    "faults": _with_faults,
    "payload": with_payload,
    "battery": with_battery,
    "drain": with_drain,
    "lead": lambda domain: _also_near(domain, "led"),
    "follow on": lambda domain: _requiring(domain, domain.actions.keys() - {"wait"}, Not(Atom("trailing"))),
}
