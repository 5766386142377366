"""Answers questions about how things are: "where is my phone?", "is the oven on?"."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import pairwise

from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, number_word, phrase, sentence
from wayword.grammar.questions import Inquiry
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.describe.referring import Referrer
from wayword.grounding.edit.nodes import members
from wayword.grounding.outcomes import Talk, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Atom
from wayword.logic.instructions import Description, Pronoun, Reference
from wayword.planner.analysis.travel import travel_of
from wayword.worlds.world import World

_MOST_TOLD = 8
_NONE = {"which": "Nothing that I know of.", "count": "None that I know of.", "exists": "Not that I know of."}
_TO_THE_SPEAKER = {"my": "your", "me": "you"}


def things_named(things: Reference, world: World, earlier: Talk) -> list[str]:
    """All that the words fit. Raises NotUnderstood for a pronoun with nothing to point back at."""
    matcher = Matcher(Scene(world), Discourse({}, Deadline(), mentions=earlier.mentions))
    names: list[str] = []
    for each in members(things):
        with suppress(Unmatched):
            if isinstance(each, Description):
                whole = matcher.with_noun(each)
                names += matcher.ranked(whole, matcher.without_mentioned(whole, matcher.matches(whole)))
            elif isinstance(each, Pronoun):
                names += map(str, matcher.antecedent(each))
    return [name for name in dict.fromkeys(names) if name in world.objects]


def reply_to(inquiries: Iterable[Inquiry], world: World, earlier: Talk) -> tuple[str, list[str]] | None:
    """The answer to the first reading that makes sense, and the things that it speaks of."""
    for inquiry in inquiries:
        with suppress(NotUnderstood, Unmatched):
            names = things_named(inquiry.things, world, earlier)
            return to_the_speaker(_answer(inquiry, names, world, earlier)), names
    return None


def _answer(inquiry: Inquiry, names: list[str], world: World, earlier: Talk) -> str:
    if not names:
        return _NONE.get(inquiry.kind, f'I know of nothing that fits "{phrase(inquiry.things)}".')
    if inquiry.kind == "where":
        return whereabouts(names, world)
    if inquiry.kind == "exists":
        return f"Yes. {whereabouts(names, world)}"
    if inquiry.kind == "count":
        return sentence(number_word(len(names)))
    if not isinstance(inquiry.such, Description):
        return sentence(_listed(names, world))
    matcher = Matcher(Scene(world), Discourse({}, Deadline(), mentions=earlier.mentions))
    so = matcher.filtered(dict.fromkeys(names), inquiry.such.properties, inquiry.such)
    if isinstance(asked := inquiry.things, Description) and asked.determiner == "a":
        return "Yes." if len(so) >= asked.count else "No."
    if not so or len(so) == len(names):
        return "Yes." if so else "No."
    return sentence(f"only {_listed(so, world)}")


def _listed(names: Sequence[str], world: World) -> str:
    referrer, more = Referrer(Scene(world)), len(names) - _MOST_TOLD
    return listing([phrase(referrer.one(name)) for name in names[:_MOST_TOLD]] + [f"{more:,} more"] * (more > 0))


def whereabouts(names: Sequence[str], world: World) -> str:
    """A sentence for each thing."""
    referrer = Referrer(Scene(world))
    wording = Wording(world, lambda name: phrase(referrer.one(name, 0)))
    told = [_place(name, wording) for name in names[:_MOST_TOLD]]
    told += [f"there are {len(names) - _MOST_TOLD:,} more"] * (len(names) > _MOST_TOLD)
    return " ".join(sentence(to_the_speaker(each)) for each in told)


def to_the_speaker(text: str) -> str:
    """ "my book" is "your book" when the robot says it."""
    return re.sub(r"\b(my|me)\b(?![-_])", lambda found: _TO_THE_SPEAKER[found[0]], text)


def own_whereabouts(world: World) -> str:
    referrer = Referrer(Scene(world))
    places = [phrase(referrer.one(place)) for place in travel_of(world).here(world)]
    return sentence(f"I am {'in' if world.profile.has_rooms else 'at'} {places[0]}" if places else "I am in no place")


def _place(name: str, wording: Wording) -> str:
    world, said = wording.world, wording.name(name)
    if not world.profile.has_holders:
        facts = [
            fact
            for each in sorted(world.domain.fluents)
            if world.domain.predicates[each]
            for fact in world.facts.matching(each, 0, name)
        ]
        facts = [fact for fact in facts if len(fact) > 2] or facts
        return listing([wording.formula(Atom(fact[0], fact[1:])) for fact in facts]) or f"nothing says where {said} is"
    subject = "you are" if name == world.profile.speaker else f"{said} is"
    if world.objects[name] != "thing":
        relation, word = ("door_of", "between") if world.objects[name] == "door" else ("passage", "next to")
        rooms = [wording.name(fact[2]) for fact in world.facts.matching(relation, 0, name)[:_MOST_TOLD]]
        return f"{subject} {word} {listing(rooms) or 'no other room'}"
    chain = [name, *world.holders(name)]
    places = [f"{world.preposition(inner, outer)} {wording.name(outer)}" for inner, outer in pairwise(chain)]
    return " ".join([subject, *places, *["in the robot's hand"] * ((world.profile.holding, chain[-1]) in world.facts)])
