"""Common sense about houses: what cannot be true together, and what a tidy plan leaves alone."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import (
    Always,
    Atom,
    Does,
    Exists,
    Fact,
    ForAll,
    Formula,
    Not,
    Scope,
    Until,
    Var,
    children,
    conjuncts,
)
from wayword.worlds.house.spec import STATES
from wayword.worlds.invariants import split

if TYPE_CHECKING:
    from wayword.worlds.house.model import House
    from wayword.worlds.world import World

_Wish = tuple[str, list[Scope]]  # a predicate or an action, and what each of its arguments may be

_PLACING = ("in", "placed", "put", "give")
_MOVING = (*_PLACING, "holding", "next_to", "put_next_to", "pick", "clean", "hot", "cold", "wash", "heat", "cool")
_RIVALS = {"open": "locked", "hot": "cold"}
MOVING_PEOPLE = frozenset({"lead", "follow"})
_ROBOT = ""  # holds what is carried; no thing has an empty name


def clash(house: House, true: list[Fact], false: list[Fact]) -> bool:
    stated = set(true)
    kinds = Counter(fact[0] for fact in stated)
    if kinds["holding"] > house.loaded.hands or kinds["robot_in"] > 1 or kinds["robot_at"] > 1:
        return True
    direct: dict[str, str] = {}
    within: dict[str, set[str]] = defaultdict(set)
    for name, *args in stated:
        if name in ("placed", "holding"):
            holder = args[1] if name == "placed" else _ROBOT
            if direct.setdefault(args[0], holder) != holder:
                return True
            within[args[0]].add(holder)
        elif name == "in":
            within[args[0]].add(args[1])
        elif name == "robot_at":
            within[args[0]].update(fact[1] for fact in stated if fact[0] == "robot_in")
    for name, *args in stated:
        if not args:
            continue
        if name == "next_to" and (_ROBOT in (homes := {direct.get(arg) for arg in args}) or len(homes - {None}) > 1):
            return True
        pair = [(name, args[0]), (_RIVALS.get(name, ""), args[0])]
        is_exclusive = not _is_given(house, name, _RIVALS.get(name, ""))
        if pair[1] in stated and is_exclusive and not all(fact in house.facts for fact in pair):
            return True
    if any(house.is_person(thing) and thing in direct | _rooms_of(house, stated) for thing in within):
        house = replace(house, acts=house.acts | {"lead"})  # it is asked where someone is, so they may be moved
    for thing, holder in _shared_holders(house, stated):
        within[thing].add(holder)
    for thing, holders in list(within.items()):
        pending = [thing, *holders]
        while pending:  # add what the holders, and a thing that cannot move, are surely in
            inner = pending.pop()
            fixed = house.holder(inner) if _is_fixed(house, inner) else None
            pending += (new := {*within.get(inner, ()), *([fixed] if fixed else [])} - holders)
            holders |= new
        if thing in holders:
            return True
        if thing in direct:
            chain = [direct[thing], *house.holders(direct[thing])]
            is_set = all(_is_fixed(house, holder) for holder in chain if house.objects.get(holder) == "thing")
            if is_set and not holders <= set(chain):
                return True
        stands = [holder for holder in holders if _is_fixed(house, holder)]
        bases = [holder for holder in holders if house.objects.get(holder) != "thing"]
        if len(bases) > 1 or len({house.holder(holder) for holder in stands}) < len(stands):
            return True
        stated.update(("in", thing, holder) for holder in holders)
    return not stated.isdisjoint(false)


def _shared_holders(house: House, facts: Collection[Fact]) -> Iterator[tuple[str, str]]:
    """To be put next to what cannot move is to join it on its holder. A file may say "next to" more loosely."""
    for fact in facts:
        if fact[0] == "next_to" and fact not in house.facts and not _is_given(house, "next_to"):
            for thing, other in fact[1:], fact[:0:-1]:
                if _is_fixed(house, other) and not house.is_person(other) and (holder := house.holder(other)):
                    yield thing, holder


def locks_in_its_key(house: House, true: list[Fact], false: list[Fact]) -> bool:
    """Locking takes the key in hand, so the key stays on the robot's side of a lock, unless it began on the other."""
    if _is_given(house, "open", "locked") or _has_other_ways(house):
        return False
    locks = [fact[1] for fact in true if fact[0] == "locked"]
    for _, lock, key in (fact for name in locks for fact in house.facts.matching("key_of", 0, name)):
        homes = [fact[2] for fact in true if fact[0] in ("in", "placed") and fact[1] == key]
        for home in homes:  # and all that those are surely in
            homes += [holder] if _is_fixed(house, home) and (holder := house.holder(home)) else []
        is_locked = ("locked", lock) in house.facts
        if not homes or (is_locked and ("open", lock) in house.facts):
            continue
        if lock in homes and not (is_locked and ("in", key, lock) in house.facts):
            return True
        for room in (home for home in homes if house.objects.get(home) == "room" and house.objects[lock] == "door"):
            side = _rooms_reached(house, room, lock)
            began_apart = is_locked and house.facts.of("robot_in")[0][1] not in side and side & {*house.holders(key)}
            is_outside = any(fact[0] == "robot_in" and fact[1] not in side for fact in true)
            if not began_apart and (is_outside or all(("robot_in", name) in false for name in side)):
                return True
    return False


def _rooms_reached(house: House, start: str, shut: str) -> set[str]:
    """Without passing the door."""
    reached, pending = {start}, [start]
    for room in pending:
        for _, _, other in house.facts.matching("passage", 0, room):
            if other not in reached and ("doorway", shut, room, other) not in house.facts:
                reached.add(other)
                pending.append(other)
    return reached


def displaces(house: House, later: Formula, earlier: Formula) -> bool:
    """Whether the later literal moves a thing, or the robot, from where the earlier one had it."""
    true, _ = split([later, earlier])
    if len(true) < 2:
        return False
    (new, *moved), (old, *stayed) = true
    if new in ("robot_in", "robot_at", "near"):
        return old in ("robot_in", "robot_at", "near")
    places = ("in", "placed", "holding", "next_to")
    if new == "in" and old in ("in", "placed") and moved[1] in house.holders(stayed[1]):
        return False
    return new in places and old in places and moved[0] in (stayed if old == "next_to" else stayed[:1])


def tidiness(house: World, goal: Formula, objects: Collection[str]) -> list[Formula]:
    facts, mentions = house.facts, list(_wishes(goal, house, {}, True))
    mentions += list(_handled_for_skills(house, mentions))
    wishes: dict[str, list[list[Collection[str]]]] = defaultdict(list)
    for name, args in mentions:
        wishes[name].append([house.members(arg) if isinstance(arg, str) else frozenset(arg) for arg in args])

    def wished(names: tuple[str, ...], *things: str) -> bool:
        options = (args for name in names for args in wishes.get(name, ()))
        return any(all(thing in arg for thing, arg in zip(things, args, strict=False)) for args in options)

    def closed(thing: str) -> bool:
        return ("openable", thing) in facts and ("open", thing) not in facts

    def never(action: str, *args: str | Var) -> Formula:
        return Always(Not(Does(action, args)))

    things = [name for name in objects if house.objects[name] == "thing"]
    movable = dict.fromkeys(name for name in things if ("portable", name) in facts or ("holding", name) in facts)
    placings = [args for name in _PLACING for args in wishes.get(name, ())]

    @cache
    def strays_for(asked: tuple[int, ...]) -> tuple[str, ...]:
        """What none of those placings is about. Most holders are named by the same ones."""
        return tuple(x for x in movable if not any(not placings[n] or x in placings[n][0] for n in asked))

    tidy = [] if wished(("next_to", "put_next_to")) else [never("put_next_to")]
    tidy += [never(name) for name in _unasked_skills(house, wishes.keys())]
    for thing in things:
        outside = [fact[2] for fact in facts.matching("in", 0, thing)]
        owned = any(("person", holder) in facts for holder in outside)
        receives = ("surface", thing) in facts or ("container", thing) in facts
        if closed(thing) and not wished(("open",), thing):
            tidy.append(Not(Atom("open", (thing,))))
        is_no_place_to_park = owned or thing in movable or any(map(closed, [thing, *outside]))
        if ("person", thing) in facts or (receives and is_no_place_to_park):
            beside = any(wished(("next_to",), fact[1]) for fact in facts.matching("placed", 1, thing)[:20])
            asked = tuple(n for n, args in enumerate(placings) if len(args) < 2 or thing in args[1])
            if not beside and (strays := strays_for(asked)):
                action = "give" if ("person", thing) in facts else "put"
                tidy.append(ForAll(Var("x"), strays, never(action, Var("x"), thing)))
        is_landmark = any(thing in args[1] for args in wishes.get("next_to", ()))
        if thing in movable and is_landmark and not wished(("next_to", "put_next_to"), thing):
            tidy.append(never("put_next_to", thing))  # the other thing comes to it
            tidy += [] if wished(_MOVING, thing) else [never("pick", thing)]
        elif thing in movable and (owned or receives):
            named = any(name in _MOVING and args[:1] == [(thing,)] for name, args in mentions)
            if not (named if owned else wished(_MOVING, thing)):
                tidy.append(never("pick", thing))
    return tidy


def _is_given(house: House, *states: str) -> bool:
    """Whether a skill changes one of the states. What holds of the built-in actions then proves nothing."""
    return any(atom.predicate in states for skill in house.skills for atom, _ in skill.gives)


def _has_other_ways(house: House) -> bool:
    """Whether the robot, or a key, can change rooms other than by crossing a passage with the key in hand."""
    return bool(house.acts & MOVING_PEOPLE or house.features & {"lifts", "badges"})


def _rooms_of(house: House, facts: Collection[Fact]) -> dict[str, str]:
    return {fact[1]: fact[2] for fact in facts if fact[0] == "in" and house.objects.get(fact[2]) == "room"}


def _is_fixed(house: House, name: str) -> bool:
    if house.acts & MOVING_PEOPLE and house.is_person(name):
        return False
    return house.holder(name) is not None and ("portable", name) not in house.facts


def _handled_for_skills(house: World, wishes: list[_Wish]) -> Iterator[_Wish]:
    """To ask for a skill, or for what it gives, is to let the robot hold what the skill needs held."""
    for skill in house.skills:
        names = {skill.name, *(atom.predicate for atom, _ in skill.gives)}
        for name, args in wishes:
            for var, guard in zip(skill.variables, skill.guards, strict=True) if name in names else ():
                if Atom("holding", (var,)) in conjuncts(skill.needs):
                    is_subject = var == skill.variables[0] and args
                    yield "holding", [args[0] if is_subject else tuple(fact[1] for fact in house.facts.of(guard))]


def _unasked_skills(house: World, wished: Collection[str]) -> Iterator[str]:
    """Those that would be taken only for a built-in state, and leave a mark of their own: forcing a door to open it."""
    needed = {name for skill in house.skills for name in predicates_in(skill.needs)}
    for skill in house.skills:
        given = {atom.predicate for atom, _ in skill.gives}
        marks = given.difference(STATES)
        if marks and marks != given and marks.isdisjoint([*wished, *needed]) and skill.name not in wished:
            yield skill.name


def _wishes(
    formula: Formula, house: World, scopes: Mapping[Var, Scope], wanted: bool, is_kept: bool = False
) -> Iterator[_Wish]:
    """The predicates and actions that the goal asks for, with what each argument may be."""
    if isinstance(formula, Atom | Does):
        name = formula.predicate if isinstance(formula, Atom) else formula.action
        args: list[Scope] = [(arg,) if isinstance(arg, str) else scopes.get(arg, "object") for arg in formula.args]
        if wanted:
            yield name, args
        elif name in ("in", "placed", "next_to") and not is_kept:  # it is to be taken away
            is_all_there = isinstance(args[0], str) and isinstance(formula.args[1], str)
            there = house.facts.matching(name, 1, str(formula.args[1])) if is_all_there else ()
            yield "holding", [tuple(fact[1] for fact in there)] if is_all_there else args[:1]
        return
    if isinstance(formula, Exists | ForAll):
        scopes = {**scopes, formula.var: formula.scope}
    for part in children(formula):
        yield from _wishes(
            part, house, scopes, wanted != isinstance(formula, Not), is_kept or isinstance(formula, Always | Until)
        )
