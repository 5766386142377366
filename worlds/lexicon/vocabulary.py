"""A world's words: its own names, the house's or the domain's vocabulary, and the user's lexicon file."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from wayword.logic.formulas import TRUE, Atom, Formula, Var, conjuncts, negate
from wayword.logic.instructions import OBJECT
from wayword.worlds.lexicon.derived import PLACING, derive
from wayword.worlds.lexicon.entries import Entries, Sense
from wayword.worlds.lexicon.file_format import house_lexicon, read_lexicon
from wayword.worlds.lexicon.knowledge.links import is_use
from wayword.worlds.lexicon.knowledge.measures import Scale, degrees, scales
from wayword.worlds.lexicon.object_words import Things
from wayword.worlds.lexicon.skills import skill_words
from wayword.worlds.lexicon.spelling import key_of, singulars, topic_key
from wayword.worlds.lexicon.verb_definitions import defined_verbs, read_definition
from wayword.worlds.world import World

SUPERLATIVES = {
    "largest": ("size", 1), "biggest": ("size", 1), "larger": ("size", 1), "bigger": ("size", 1),
    "smallest": ("size", -1), "smaller": ("size", -1), "heaviest": ("weight", 1), "heavier": ("weight", 1),
    "lightest": ("weight", -1), "lighter": ("weight", -1), "tallest": ("height", 1), "longest": ("length", 1),
}  # fmt: skip
ENDS = (
    *("leftmost", "rightmost", "topmost", "bottommost", "uppermost", "frontmost", "rearmost"),
    *("upper", "lower", "highest", "lowest"),
)
GO_VIA = "go via"  # the verb that a "via" role stands for


class Lexicon:
    def __init__(self, world: World, entries: Entries) -> None:
        self.entries = entries
        self.profile = world.profile
        self.things = Things(world, entries)
        self.verbs, self.relations = entries.verbs, entries.relations
        self._senses: dict[tuple[str, ...], list[tuple[Sense, list[Var]]]] = {}

    def is_adjective(self, phrase: str) -> bool:
        key = key_of(phrase)
        if self.entries.adjectives.get(key) or self.things.is_quality(key) or phrase in SUPERLATIVES:
            return True
        if not self.profile.has_house_words:
            return False
        if phrase in ENDS or (phrase in degrees() and self.scales(degrees()[phrase])):
            return True
        is_storey = " " in phrase and self.things.storey(phrase)
        return bool(
            is_storey or self.things.with_quality(phrase) or self.things.typically(phrase) or self._grades(phrase)
        )

    def is_measure(self, word: str) -> bool:
        """Whether things can have more or less of it: "heavy", "weight", "pages"."""
        is_usual = word in scales() or any(word == each.attribute for each in _all_scales())
        return is_usual or bool(self.things.attribute_called(word) or self.counted(word))

    def counted(self, word: str) -> str | None:
        """The noun in "the room with the most chairs"."""
        return next(filter(self.things.has, singulars(word)), None) if self.profile.has_holders else None

    def scales(self, word: str) -> list[Scale]:
        """The attributes of this world that an adjective or a noun may measure, likeliest first."""
        usual = scales().get(word) or [each for each in _all_scales() if each.attribute == word and each.sign > 0][:1]
        named = [each._replace(attribute=self.things.attribute_called(each.attribute) or "") for each in usual]
        own = self.things.attribute_called(word)
        return [each for each in named if each.attribute] or ([Scale(own)] if own else [])

    def _grades(self, adjective: str) -> bool:
        return adjective in scales() and bool(self.scales(adjective))

    def is_use(self, verb: str) -> bool:
        """Whether "something to ..." can go on with it."""
        return self.profile.has_house_words and is_use(verb)

    def phrase(self, topic: str) -> str | None:
        """What the robot says for "a joke" or "your name"."""
        return self.entries.phrases.get(topic_key(topic))

    def can_change(self, adjective: str) -> bool:
        return any(sense.effect != TRUE for sense in self.entries.adjectives.of(adjective))

    def is_achievable(self, adjective: str) -> bool:
        return self.achievement(adjective) is not None

    def achievement(self, adjective: str) -> Formula | None:
        """What the robot is to bring about, for "a clean plate"."""
        for sense in self.entries.adjectives.of(adjective):
            parts = conjuncts(sense.effect)
            if parts and all(type(p) is Atom and p.predicate in self.entries.achievable for p in parts):
                return sense.effect
        return None

    def is_relation(self, phrase: str) -> bool:
        return bool(self.relations.of(phrase))

    def places(self, verb: str) -> bool:
        return verb in PLACING

    def undoes(self, verb: str, other: str) -> bool:
        """As "shut" does "open"."""
        effects = [sense.effect for each in (verb, other) for sense, _ in self.senses(each, [OBJECT])[:1]]
        return len(effects) == 2 and effects[0] == negate(effects[1])

    def senses(self, verb: str, words: list[str]) -> list[tuple[Sense, list[Var]]]:
        """The verb's senses that have just these roles, each with the variables that the roles fill."""
        if (key := (verb, *words)) not in self._senses:
            filled = ((sense, sense.variables_for(words)) for sense in self.verbs.of(verb))
            self._senses[key] = [(sense, variables) for sense, variables in filled if variables is not None]
        return self._senses[key]

    def accepts(self, verb: str, words: Collection[str]) -> bool:
        """Any job may have a route ("via"), and its object a source ("from")."""
        if self.senses(verb, list(words)):
            return True
        rest = [word for word in words if word not in ("via", "from")]
        if not rest and "via" in words and any(sense.visit for sense in self.verbs.of(verb)):
            rest, verb = [OBJECT], GO_VIA
        return bool(rest) and bool(self.senses(verb, rest))

    def is_visit(self, verb: str, words: list[str], *, ever: bool = False) -> bool:
        """Whether the verb, with these roles, sends the robot somewhere: in all its senses, or with `ever` in one."""
        rest = [word for word in words if word not in ("via", "from")]
        senses = [sense for sense, _ in self.senses(verb, words) or self.senses(verb, rest)]
        if not rest and words and not senses:  # "go through the hall"
            return any(sense.visit for sense in self.verbs.of(verb))
        return (
            bool(words) and len(rest) < 2 and bool(senses) and (any if ever else all)(sense.visit for sense in senses)
        )


def _all_scales() -> Iterator[Scale]:
    return (each for measured in scales().values() for each in measured)


def lexicon_of(world: World) -> Lexicon:
    """Built on first use, and shared by the worlds that follow from this one."""
    key = ("lexicon", world.lexicon_source, world.verbs)
    if key not in world.shared:
        entries = Entries()
        if world.lexicon_source:
            entries.include(read_lexicon(world.lexicon_source, world))
        entries.include(_house_words(world) if world.profile.has_house_words else derive(world))
        entries.definitions += map(read_definition, world.verbs)
        if entries.definitions:
            entries.include(defined_verbs(entries.definitions, world.domain))
        world.shared[key] = Lexicon(world, entries)
    lexicon: Lexicon = world.shared[key]
    return lexicon


def _house_words(house: World) -> Entries:
    shared = house.domain.shared
    if "lexicon" not in shared:
        shared["lexicon"] = skill_words(house) if house.skills else Entries()
        shared["lexicon"].include(house_lexicon(house))
    entries: Entries = shared["lexicon"]
    return entries
