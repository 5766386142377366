"""What a remark beside an order may be getting at: "the red one is cracked" rules a thing out."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.neural.mentions import Phrases
from wayword.grounding.neural.tokenizing import Word, joined, parted
from wayword.logic.instructions import (
    OBJECT,
    ONE,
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
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_LONGEST_MENTION = 4  # in words


def with_exclusions(tree: Clause, remark: Sequence[Word], world: World) -> Iterator[Clause]:
    """The order, with the first thing that the remark speaks of left out, or chosen, or kept away from."""
    if not (thing := _first_thing(parted(remark), world)):
        return
    described = [node for node in nodes(tree) if isinstance(node, Description)]
    for group in described:
        if group.determiner in ("a", "all") and thing.noun.split()[-1] in (ONE, group.noun):
            named = replace(thing, noun=group.noun) if thing.noun == ONE else thing
            excepted = replace(group, properties=(*group.properties, Property("is", thing, negated=True)))
            yield _swapped(tree, group, excepted)
            yield from [_swapped(tree, group, named)] if group.determiner == "a" and group.count == 1 else []
            return
    if thing.noun != ONE and all(each.noun != thing.noun for each in described):
        is_room = lexicon_of(world).things.is_room(thing.noun)
        yield Together((tree, Never(Do("go", (Role("to", thing),)) if is_room else Do("use", (Role(OBJECT, thing),)))))


def _swapped(tree: Clause, old: Description, new: Description) -> Clause:
    def change(node: Any) -> Any:
        return new if node == old else node

    return rewrite(tree, change)


def _first_thing(words: Sequence[Word], world: World) -> Description | None:
    phrases, things = Phrases(world), lexicon_of(world).things
    for start, first in enumerate(words):
        for end in range(min(start + _LONGEST_MENTION, len(words)), start + 1, -1):
            text = joined(words[start:end])
            if not (first.text == "the" or things.has(text)) or not words[end - 1].text.isalnum():
                continue
            try:
                thing = phrases.readings(text)[0]
            except NotUnderstood:
                continue
            if isinstance(thing, Description) and (thing.noun == ONE or things.has(thing.noun)):
                return None if things.is_person(thing.noun) else thing
    return None
