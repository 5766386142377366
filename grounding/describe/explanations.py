"""Puts the planner's causes of failure into words."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, sentence
from wayword.logic.formulas import Always, Atom, Eventually, Formula, Not, Until, conjuncts, is_temporal, negate, walk
from wayword.planner.outcomes import Impossible
from wayword.worlds.world import World

_MOST_LINKS = 10
_MOST_DEMANDS = 6
_APPLIANCES = {"clean": ("washes", "wash"), "hot": ("heats", "heat"), "cold": ("cools", "cool")}


def explain(failure: Impossible, rules: Mapping[str, Formula], wording: Wording) -> str:
    """What cannot be had and under which limits, and then the facts that stand in the way."""
    broken = [text for text, rule in rules.items() if any(_is_part(demand, rule) for demand in failure.demands)]
    asked = [d for d in failure.demands if not any(_is_part(d, rules[text]) for text in broken)][:_MOST_DEMANDS]
    wishes = [demand for demand in asked if not _is_limit(demand)] or asked
    limits = [wording.formula(demand) for demand in asked if demand not in wishes]
    rule = f"the rule{'s' * (len(broken) > 1)} " + listing([f'"{text}"' for text in broken])
    if wishes:
        opening = _no_way(wishes, wording) + f" if {listing(limits)}" * bool(limits)
        opening += f" without breaking {rule}" * bool(broken)
    else:
        opening = f"{rule} cannot be kept" if broken else "no plan meets the goal"
    causes = "; ".join(list(dict.fromkeys(_causes(failure, wording)))[:_MOST_LINKS])
    return sentence(f"{opening}: {causes}" if causes else opening)


def _is_part(demand: Formula, rule: Formula) -> bool:
    return any(demand == part for part in walk(rule)) or any(demand in walk(part) for part in conjuncts(rule))


def _is_limit(demand: Formula) -> bool:
    return isinstance(demand, Always | Until) or (isinstance(demand, Not) and is_temporal(demand))


def _no_way(wishes: Sequence[Formula], wording: Wording) -> str:
    states = [wish.body if isinstance(wish, Eventually) and len(wishes) == 1 else wish for wish in wishes]
    said = [wording.formula(state) for state in states]
    if any(map(is_temporal, states)) or not all(words.count(" is ") == 1 for words in said):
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
    else:
        needs = chain[1:-1] if failure.ending in ("fixed", "circular") else chain[1:]
        for index, need in enumerate(needs):
            yield f"{'before that' if index else 'first'}, {wording.formula(need).replace(' is ', ' must be ', 1)}"
        yield from ["each of these needs another of them first"] * (failure.ending == "circular" and bool(needs))
    if failure.ending == "fixed" and chain and isinstance(last := chain[-1], Atom | Not):
        yield f"{wording.formula(negate(last))}, and no step changes that"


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
            where = whereabouts(keys[0]) or "in the robot's hand"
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
