"""What to do about a description that fits nothing: find what was probably meant, or say that it is absent."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from wayword.grammar.generate.from_trees import listing, phrase
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.degrees import NTH
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import all_of
from wayword.logic.instructions import YOU, Description, Pronoun, Property, nodes
from wayword.worlds.lexicon.entries import X
from wayword.worlds.lexicon.knowledge import kinds
from wayword.worlds.lexicon.object_words import COLOURS, COMMON_QUALITIES, MATERIALS, ON_A_MAP, SIZES
from wayword.worlds.lexicon.spelling import key_of

if TYPE_CHECKING:
    from wayword.grounding.reference.matching import Matcher

_DIMENSIONS = {"color": COLOURS, "material": MATERIALS, "size": frozenset(SIZES)}
_VAGUE_RELATIONS = ("of", "for", "to", "with", "next to", "under", "above")
_PACKAGES = ("can", "bottle", "carton")  # a drink may be called by these
_MOST_NAMED, _MOST_CHECKED = 3, 500


class _Guess(NamedTuple):
    among: Collection[str]
    properties: tuple[Property, ...]
    is_safe: bool = False  # the world or the catalogue bears it out, so it needs no confirming


def guessed(matcher: Matcher, description: Description) -> list[str]:
    """The first looser reading that fits something. It is noted in the discourse, to be confirmed unless safe."""
    discourse, start = matcher.discourse, matcher.discourse.copy()
    if not matcher.scene.world.profile.has_house_words or discourse.doubts:  # one guess at most
        return []
    if any(each.word == NTH for each in description.properties):
        return []
    for guess in _guesses(matcher, description):
        try:
            found = matcher.filtered(guess.among, guess.properties, description)
        except Unmatched:
            found = []
        if found and (len(found) == 1 or not _is_a_role(description.noun) or matcher.kind(description).own):
            names = listing([Namer(matcher.scene).short(name) for name in found[:_MOST_NAMED]], "or")
            holder = matcher.scene.world.holder(found[0])
            if holder and len(found) == 1 and any(each.target for each in description.properties):
                names += f" {matcher.scene.world.preposition(found[0], holder)} {Namer(matcher.scene).short(holder)}"
            note = f'I took "{phrase(description)}" to be {names if len(found) <= _MOST_NAMED else "one of several"}.'
            (discourse.assume if guess.is_safe else discourse.confirm)(note)
            return found
        discourse.become(start)
    return []


def _guesses(matcher: Matcher, description: Description) -> Iterator[_Guess]:
    things, said = matcher.lexicon.things, matcher.filters(description)
    own, wider = matcher.kind(description)
    if description.determiner != "all":
        yield _Guess(things.everyday.serving_as(key_of(description.noun)), said, is_safe=True)
    if not own and description.noun in ON_A_MAP and any(each.word in COLOURS for each in said):
        yield _Guess(things.rooms, said, is_safe=True)  # "the green square"
    if not own:
        yield _Guess(things.resembling(description.noun), said)
        yield _Guess(
            [name for name in things.with_quality(description.noun) if name in things.rooms], said
        )  # "the roof"
        if said and _is_a_role(description.noun):  # "the girl in the hall", where people have no ages
            yield _Guess(matcher.kind(Description("person")).own, said)
        return
    if said and description.determiner != "all" and not matcher.lexicon.entries.nouns.of(description.noun):
        yield _Guess(things.kinds_of(description.noun), said, is_safe=True)  # "the cup in the sink" is a mug
    kind = {**dict.fromkeys(own), **dict.fromkeys(wider)} if wider else own
    for each in (each for each in said if not each.negated and not each.inverse):
        rest = tuple(other for other in said if other != each)
        if isinstance(each.target, Description):
            yield from _misplaced(matcher, each, each.target, kind, rest)
        elif each.target is None and not each.scale and not each.use and description.noun != "thing":
            if matcher.lexicon.scales(each.word):  # "the heavy box"
                yield _Guess(kind, (*rest, Property("most", scale=each.word)))
            if len(kind) <= _MOST_CHECKED:
                yield _Guess([name for name in kind if is_unrecorded(matcher.scene, each.word, name)], rest)


def _misplaced(
    matcher: Matcher, each: Property, target: Description, kind: Collection[str], rest: tuple[Property, ...]
) -> Iterator[_Guess]:
    scene, things = matcher.scene, matcher.lexicon.things

    def said_as(word: str, place: Description = target) -> tuple[Property, ...]:
        return (*rest, Property(word, place))

    if each.word in ("next to", "of", "to"):  # "the pen by the desk" is on it
        yield _Guess(kind, said_as("from"), is_safe=each.word != "to")
    if each.word in ("in", "on"):  # "Ann in the armchair" is at it
        yield _Guess([name for name in kind if scene.world.is_person(name)], said_as("next to"), is_safe=True)
        yield _Guess(kind, said_as("from"))
    if each.word in ("in", "on", "at", "from", "next to") and not target.properties:
        for name in islice(things.kinds_of(target.noun), _MOST_NAMED * 3):  # "on the table", of the nightstand
            if name not in things.rooms:
                yield _Guess(kind, said_as(each.word, Description(name, "name")))
    if each.word in ("next to", "at") and things.sort_of(target.noun) != "room":  # few worlds state all of these
        unplaced = [name for name in islice(kind, _MOST_CHECKED) if not scene.matching("next_to", 0, name)]
        yield _Guess(unplaced, said_as("in same room as"))
    if each.word in ("in", "on", "at", "next to") and len(kind) == 1 and scene.world.is_person(next(iter(kind))):
        yield _Guess(kind, rest)  # "Ann in the hall" is Ann, wherever she is
    if each.word == "belongs to":
        rooms = scene.rooms_of(next(iter(matcher.kind(target).own), ""))
        yield _Guess([room for room in rooms if room in kind], rest)  # "Ann's room" may be where she is
        if len(kind) == 1 or (target.noun == "me" and len(kind) <= _MOST_NAMED):
            yield _Guess([name for name in kind if not scene.matching("owner", 0, name)], rest)


def is_unrecorded(scene: Scene, word: str, name: str) -> bool:
    """Whether the world is silent on what the adjective is about, so that it may be true of the thing."""
    things, entity = scene.lexicon.things, scene.world.entities.get(name)
    if entity is None or scene.lexicon.entries.adjectives.of(word) or things.storey(word):
        return False
    for attribute, values in _DIMENSIONS.items():
        if word in values:
            is_stated = things.attribute_called(attribute) in entity.attributes
            return not is_stated and not any(name in things.with_quality(value) for value in values)
    if things.means_rooms(word):  # a "kitchen knife" may be anywhere
        return scene.is_portable(name)
    return word in COMMON_QUALITIES and not things.with_quality(word)


def _is_a_role(noun: str) -> bool:
    known = kinds.known(noun)
    return known is not None and "person" in known.callings and noun != "person"


def absent(matcher: Matcher, description: Description, found: int = 0) -> Unmatched:
    world = matcher.scene.world
    if found:
        return Unmatched(f'"{phrase(description)}" asks for {description.count}, but there are only {found}.')
    if description.noun == "me" and world.profile.speaker not in world.objects:
        return Unmatched('There is no person called "me" in this world, so I do not know where the speaker is.')
    words = phrase(description, article=False)
    if is_surely_absent(matcher, description):
        return Unmatched(f"There is no {words}.")
    return Unmatched(f"I know of no {words}.", certain=False)


def is_surely_absent(matcher: Matcher, description: Description, *, trusting_relations: bool = False) -> bool:
    """False if the world may have the thing under other words, or may not record what was said of it."""
    world, things, key = matcher.scene.world, matcher.lexicon.things, key_of(description.noun)
    kind = matcher.kind(description).own
    if not world.entities:
        return bool(kind) or not any(key in key_of(name) for name in world.objects)
    places = [each.word for each in description.properties if each.word in ("in", "on") and each.target]
    if len(set(places)) < len(places):  # "the tv in 11 and in 14" is two of them
        return False
    if kind:
        said = [node for node in nodes(description) if isinstance(node, Property)]
        adjectives = (each for each in said if each.use or each.target is None)
        relations = (each for each in said if each.target and not each.negated and not trusting_relations)
        return all(_is_sure_adjective(matcher, each, description.noun, kind) for each in adjectives) and all(
            _is_sure_relation(matcher.scene, each, description.noun, kind) for each in relations
        )
    if _is_a_role(description.noun) and matcher.kind(Description("person")).own:
        return False
    if (key in _PACKAGES and things.everyday.has("drink")) or things.everyday.serving_as(key):
        return False
    is_known = kinds.is_catalogued(key) or things.has(description.noun) or things.is_numbered_name(description.noun)
    return is_known and not things.resembling(key) and not (kinds.is_category(key) and _has_unknowns(matcher.scene))


def _is_sure_adjective(matcher: Matcher, each: Property, noun: str, kind: Collection[str]) -> bool:
    things, word = matcher.lexicon.things, each.word
    if each.use or each.word in (NTH, "other", "same") or things.typically(word):
        return False
    if things.is_noun(word) and not (
        matcher.lexicon.is_adjective(word) or things.means_rooms(word) or things.storey(word)
    ):
        return False  # a "lamp shade" is no shade that is a lamp
    senses = matcher.lexicon.entries.adjectives.of(word)
    if senses and next(iter(kind)) in things.rooms:  # "empty" may not be defined for rooms
        return any(matcher.scene.such_that(all_of(sense.needs), X, kind) for sense in senses)
    if noun == "thing" and (things.with_quality(word) or word in COLOURS):
        return True
    return not any(is_unrecorded(matcher.scene, word, name) for name in islice(kind, _MOST_CHECKED))


def _is_sure_relation(scene: Scene, each: Property, noun: str, kind: Collection[str]) -> bool:
    if each.word == "belongs to":
        return any(fact[1] in kind for fact in scene.of("owner"))
    if isinstance(each.target, Pronoun):
        return each.target == YOU
    if each.word == "from" and isinstance(each.target, Description) and not _holds_things(scene, each.target):
        return False  # "tv off kettle on" speaks of no tv from a kettle
    if each.word in ("in", "on") and next(iter(kind)) in scene.lexicon.things.rooms:
        return False  # no room is in a thing, so "go to the loft in the hoist" says how
    return each.word not in _VAGUE_RELATIONS or noun in ("key", "door")


def _holds_things(scene: Scene, place: Description) -> bool:
    names, facts = scene.lexicon.things.find(place.noun).own, scene.world.facts
    is_holder = (any((trait, name) in facts for trait in ("surface", "container", "person")) for name in names)
    return not names or any(is_holder) or next(iter(names)) in scene.lexicon.things.rooms


def _has_unknowns(scene: Scene) -> bool:
    """Whether something that can be carried is of a type that nothing is known of."""
    return any(map(scene.is_portable, scene.lexicon.things.everyday.unknown))
