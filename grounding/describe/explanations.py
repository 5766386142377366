"""Puts the planner's causes of failure into words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from wayword.grammar.generate.formula_numbers import CLOCKS, amount_text, clock_text, duration_text, expression_text
from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, sentence
from wayword.logic.formulas import (
    STARTED,
    Always,
    Atom,
    Does,
    Eventually,
    ForAll,
    Formula,
    Not,
    Scope,
    Term,
    Until,
    Var,
    all_of,
    children,
    comparisons,
    conjuncts,
    is_temporal,
    named_objects,
    negate,
    opposite,
)
from wayword.planner.outcomes import Impossible, Shortfall
from wayword.worlds.world import World

_MOST_LINKS = 10
_MOST_DEMANDS = 6
_WAYS = ("doorless", "doorway", "sprung_doorway")
_APPLIANCES = {"clean": ("washes", "wash"), "hot": ("heats", "heat"), "cold": ("cools", "cool")}


def explain(failure: Impossible, rules: Mapping[str, Formula], wording: Wording) -> str:
    """What cannot be had and under which limits, and then the facts or the numbers that stand in the way."""
    own = {demand: [text for text, rule in rules.items() if _is_part(demand, rule)] for demand in failure.demands}
    broken = list(dict.fromkeys(texts[0] for texts in own.values() if texts))
    asked = [demand for demand, texts in own.items() if not texts][:_MOST_DEMANDS]
    wishes = [demand for demand in asked if not _is_limit(demand)] or asked
    limits = wording.goal(all_of(demand for demand in asked if demand not in wishes))
    rule = f"the rule{'s' * (len(broken) > 1)} " + listing([f'"{text.rstrip(".")}"' for text in broken])
    if wishes:
        opening = _no_way(wishes, wording) + f" if {limits}" * (wishes != asked)
        opening += f" without breaking {rule}" * bool(broken)
    else:
        opening = f"{rule} cannot be kept" if broken else "no plan meets the goal"
    found = [_by_how_much(failure.shortfall, wording)] if failure.shortfall else _causes(failure, wording)
    causes = "; ".join(list(dict.fromkeys(found))[:_MOST_LINKS])
    return sentence(f"{opening}: {causes}" if causes else opening)


def _by_how_much(shortfall: Shortfall, wording: Wording) -> str:
    quantity, allowed, needed, now = shortfall.limit.left, shortfall.allowed, shortfall.needed, wording.world.clock
    if quantity in CLOCKS:
        if needed is None or shortfall.limit.relation[0] != "<":
            return f"the time cannot be kept ({wording.formula(shortfall.limit)})"
        late = duration_text(needed - allowed)
        if quantity == STARTED:
            return f"it could start at {clock_text(needed, now)} at the earliest, over {late} too late"
        return f"the earliest time is {clock_text(needed, now)}, which is {late} after {clock_text(allowed, now)}"
    name, most = getattr(quantity, "name", ""), amount_text(allowed, quantity)
    bound = f"its payload is {most}" if name == "load" and shortfall.is_built_in else f"the limit is {most}"
    if needed is None:
        return f"{expression_text(quantity, str)} does not allow it: {bound}"
    gap = amount_text(abs(needed - allowed), quantity)
    if name == "load":
        return f"the robot would have to carry {amount_text(needed, quantity)}, and {bound}: {gap} too heavy"
    if name == "battery":
        charge = amount_text(wording.world.number(("battery",)) or 0, quantity)
        return f"the battery is at {charge}, and would fall {gap} short of staying at {most} or more"
    return f"{expression_text(quantity, str)} would be {amount_text(needed, quantity)}, and {bound}: {gap} off"


def _is_part(demand: Formula, rule: Formula) -> bool:
    """Whether it is one of the rule's demands, a piece of one, or what one says of some of its things."""
    while isinstance(demand, ForAll):
        demand = demand.body
    for part in conjuncts(rule):
        scopes = {}
        while isinstance(part, ForAll):
            scopes[part.var], part = part.scope, part.body
        pieces = [part, *conjuncts(part)]
        if isinstance(part, Always):
            pieces += map(Always, conjuncts(opposite(part.body.body) if isinstance(part.body, Not) else part.body))
        if any(_is_instance(demand, piece, scopes) for piece in pieces):
            return True
    return False


def _is_instance(formula: Formula, pattern: Formula, scopes: Mapping[Var, Scope]) -> bool:
    def fits(term: Term, wanted: Term) -> bool:
        scope = scopes.get(wanted) if isinstance(wanted, Var) else None
        return term == wanted or (
            scope is not None and (isinstance(term, Var) or isinstance(scope, str) or term in scope)
        )

    if isinstance(formula, Atom | Does) and isinstance(pattern, Atom | Does):
        is_alike = replace(formula, args=()) == replace(pattern, args=()) and len(formula.args) == len(pattern.args)
        return is_alike and all(map(fits, formula.args, pattern.args))
    parts, wanted = children(formula), children(pattern)
    if type(formula) is not type(pattern) or not parts or len(parts) != len(wanted):
        return formula == pattern
    return all(_is_instance(part, other, scopes) for part, other in zip(parts, wanted, strict=True))


def _is_limit(demand: Formula) -> bool:
    if isinstance(demand, Until):
        return demand.weak or not comparisons(demand)
    return isinstance(demand, Always) or (isinstance(demand, Not | ForAll) and is_temporal(demand))


def _no_way(wishes: Sequence[Formula], wording: Wording) -> str:
    states = [wish.body if isinstance(wish, Eventually) and len(wishes) == 1 else wish for wish in wishes]
    if any(map(is_temporal, states)):
        return f"there is no way to make sure that {wording.goal(all_of(wishes)).removeprefix('in the end ')}"
    said = [wording.formula(state) for state in states]
    if not all(words.count(" is ") == 1 for words in said):
        return f"there is no way to make sure that {listing(said)}"
    wanted = [words.replace(" is not ", " not to be ").replace(" is ", " to be ") for words in said]
    return f"there is no way for {listing(wanted)}" + " at the same time" * (len(wanted) > 1)


def _causes(failure: Impossible, wording: Wording) -> Iterator[str]:
    chain, world, profile = failure.chain, wording.world, wording.world.profile
    if failure.ending == "clash":
        if profile.has_hands and all(type(each) is Atom and each.predicate == profile.holding for each in chain):
            yield "it does not have enough hands"
        return
    if profile.has_holders:
        yield from _obstacles(_direct(chain, world), world, wording)
        yield from _one_way(failure, world, wording)
        yield from () if chain[1:] else _faults(failure, world, wording)
    else:
        needs = chain[1:-1] if failure.ending in ("fixed", "circular") else chain[1:]
        for index, need in enumerate(needs):
            yield f"{'before that' if index else 'first'}, {wording.formula(need).replace(' is ', ' must be ', 1)}"
        yield from ["each of these needs another of them first"] * (failure.ending == "circular" and bool(needs))
    if failure.ending == "fixed" and chain and isinstance(last := chain[-1], Atom | Not):
        yield f"{wording.formula(negate(last))}, and no step changes that"


def _faults(failure: Impossible, world: World, wording: Wording) -> Iterator[str]:
    """With no chain of needs to go by: what is out of order, and what nothing here can do."""
    for predicate in "out_of_order", "blocked":
        yield from (wording.formula(Atom(predicate, fact[1:])) for fact in world.facts.of(predicate)[:_MOST_DEMANDS])
    for demand in failure.demands:
        trait, verb = _APPLIANCES.get(getattr(demand, "predicate", ""), ("", ""))
        if trait and not world.facts.of(trait):
            yield f"nothing can {verb} things"


def _one_way(failure: Impossible, world: World, wording: Wording) -> Iterator[str]:
    """The one-way passages into the rooms of the things that are wanted, or out of one that has no way in."""
    wishes = all_of(demand for demand in failure.demands if not _is_limit(demand))
    names = [name for name in named_objects(wishes)[:_MOST_LINKS] if name in world.objects]
    for room in dict.fromkeys([name, *world.holders(name)][-1] for name in names):
        ways_in, ways_out = ([fact for way in _WAYS for fact in _passages(world, way, at, room)] for at in (1, 0))
        both = {fact[1] for fact in ways_in} & {fact[2] for fact in ways_out}
        for _, start, end in ways_in or ways_out:
            if both.isdisjoint((start, end)):
                yield f"the passage from {wording.name(start)} to {wording.name(end)} is one-way"


def _passages(world: World, predicate: str, position: int, room: str) -> list[tuple[str, ...]]:
    """Each as its predicate and the rooms that it leads from and to."""
    has_door = predicate != "doorless"
    return [(fact[0], *fact[-2:]) for fact in world.facts.matching(predicate, position + has_door, room)]


def _direct(chain: Sequence[Formula], world: World) -> Sequence[Formula]:
    """Up to where it wanders off: to reach a thing, the robot does not first put it somewhere else."""
    for index, literal in enumerate(chain):
        is_move = type(literal) is Atom and literal.predicate in world.profile.containment and not world.holds(literal)
        if is_move and isinstance(literal, Atom) and Atom(world.profile.holding, literal.args[:1]) in chain[:index]:
            return chain[:index]
    return chain


def _obstacles(chain: Sequence[Formula], world: World, wording: Wording) -> Iterator[str]:
    """The facts that make each link necessary: where a thing is, or what is shut or locked."""
    placed: set[str] = set()
    reaching = (world.profile.holding, world.profile.robot_at, world.profile.near, *world.profile.containment)

    def whereabouts(thing: str) -> str:
        holders = world.holders(thing)
        placed.update([thing, *holders])
        pairs = zip([thing, *holders], holders, strict=False)
        return " ".join(f"{world.preposition(inner, outer)} {wording.name(outer)}" for inner, outer in pairs)

    for literal in chain:
        atom = literal.body if isinstance(literal, Not) else literal
        if not isinstance(atom, Atom) or not atom.args or not isinstance(thing := atom.args[0], str):
            continue
        name, keys = wording.name(thing), [fact[2] for fact in world.facts.matching("key_of", 0, thing)]
        if atom.predicate == "locked" and not keys:
            yield f"{name} has no key" if atom is literal else f"{name} is locked, and it has no key"
        elif atom.predicate == "locked" and atom is not literal:
            where = whereabouts(keys[0]) or ("worn" if ("wears", keys[0]) in world.facts else "in the robot's hand")
            behind = {thing, *(fact[2] for fact in world.facts.matching("door_of", 0, thing))}
            wanted = {each.args[0] for each in chain[: chain.index(literal)] if type(each) is Atom and each.args}
            is_inside = not (behind & wanted).isdisjoint(world.holders(keys[0]))
            yield f"{name} is locked, and its key, {wording.name(keys[0])}, is {'inside' if is_inside else where}"
        elif atom is not literal:
            continue
        elif atom.predicate == "open" and ("locked", thing) not in world.facts:
            yield f"{name} is closed"
        elif atom.predicate in _APPLIANCES and literal is chain[-1]:
            trait, verb = _APPLIANCES[atom.predicate]
            tools = [wording.name(fact[1]) for fact in world.facts.of(trait)][:_MOST_DEMANDS]
            yield f"only {listing(tools)} can {verb} things" if tools else f"nothing can {verb} things"
        elif atom.predicate in reaching and thing not in placed and world.holder(thing):
            yield f"{name} is {whereabouts(thing)}"
