"""What a remark beside an order may be getting at: "the red one is broken" rules a thing out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from wayword.grammar.trees.route_clauses import likeliest
from wayword.grounding.outcomes import Grounded, Grounder, Reading, ordered
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Be,
    Clause,
    Description,
    Do,
    Never,
    Property,
    Role,
    Together,
    nodes,
    rewrite,
)
from wayword.logic.utterances import OUT_OF_ORDER, Introduction, Order, Report, Rule, SmallTalk, Utterance
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World


def remarks_in(reading: Reading) -> list[Utterance]:
    """What is said beside an order, and may bear on it."""
    return [
        each
        for each in reading.utterances
        if reading.tree and not _is_idle(each) and not isinstance(each, Order | Rule)
    ]


def _is_idle(utterance: Utterance) -> bool:
    return isinstance(utterance, Introduction) or (isinstance(utterance, SmallTalk) and utterance.kind != "no request")


def heeding_faults(reading: Reading, world: World, ground: Grounder) -> Reading | None:
    """If all the remarks say that something cannot be used, their meaning is clear: the order goes without it."""
    if not isinstance(reading.outcome, Grounded):
        return None
    tree: Clause | None = reading.outcome.instruction
    for remark in remarks_in(reading):
        fact = likeliest(remark.fact) if isinstance(remark, Report) else None
        if not (tree and isinstance(fact, Be) and fact.properties == (Property(OUT_OF_ORDER),)):
            return None
        tree = next(with_exclusions(tree, fact.subject, world), None) if isinstance(fact.subject, Description) else None
    if tree is None or not (heeded := ordered(tree, ground)).fits:
        return None
    kept = [each for each in reading.utterances if not isinstance(each, Order | Rule) and not _is_about_one(each)]
    is_urgent = any(isinstance(each, Order) and each.urgent for each in reading.utterances)
    return replace(reading, utterances=(*kept, Order(tree, is_urgent)), tree=tree, outcome=heeded.outcome)


def _is_about_one(utterance: Utterance) -> bool:
    """ "the red one" means nothing apart from the order."""
    parts = nodes(utterance.fact) if isinstance(utterance, Report) else ()
    return any(isinstance(part, Description) and part.noun == ONE for part in parts)


def with_exclusions(tree: Clause, thing: Description, world: World) -> Iterator[Clause]:
    """The order with the thing left out or kept away from; and then, where there is a choice, with it chosen."""
    described = [node for node in nodes(tree) if isinstance(node, Description)]
    for group in described:
        is_among = thing.noun == ONE or (thing.noun.split()[-1] == group.noun and thing.noun != group.noun)
        if group.determiner in ("a", "all") and (is_among or (thing.noun == group.noun and thing.properties)):
            named = replace(thing, noun=group.noun) if thing.noun == ONE else thing
            yield _swapped(
                tree, group, replace(group, properties=(*group.properties, Property("is", thing, negated=True)))
            )
            yield from [_swapped(tree, group, named)] if group.determiner == "a" and group.count == 1 else []
            return
    things = lexicon_of(world).things
    is_spoken_of = any(set(things.strictly(each.noun)) == set(things.strictly(thing.noun)) for each in described)
    if thing.noun != ONE and not is_spoken_of:
        ban = Do("go", (Role("to", thing),)) if things.is_room(thing.noun) else Do("use", (Role(OBJECT, thing),))
        yield Together((tree, Never(ban)))


def _swapped(tree: Clause, old: Description, new: Description) -> Clause:
    def change(node: Any) -> Any:
        return new if node == old else node

    return rewrite(tree, change)
