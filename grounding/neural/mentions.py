"""Links a labelling's mentions to the lexicon, and to the mentions that they refer to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, pairwise
from typing import TypeGuard

from wayword.grammar import parsing
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import START
from wayword.grounding.neural.decoding import Labelling
from wayword.grounding.neural.labels import TIMES
from wayword.grounding.neural.tokenizing import Word, joined
from wayword.logic.instructions import ONE, SPEAKER, Description, Pronoun, Reference, Several
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

MAX_READINGS = 3  # of one mention
_LONGEST_MENTION = 6  # in words, of a thing in a remark
_DEFINITE = ("the", "that", "this", "those", "these", "my")
_PLACES: dict[str, Reference] = {"there": Pronoun("there"), "back": START}
_PLACES |= dict.fromkeys(("here", "back here", "over here"), SPEAKER)
_UNFINISHED = frozenset({"the", "a", "an", "my", "and", "or", "in", "to", "of", "except", "but", "with", ","})
_PERSONAL = ("him", "her", "he", "she")
_POINTING = {"em": "them", "in": "there", "inside": "there", "that room": "it", "those": "them"}


class Malformed(NotUnderstood):
    """The labels do not make a tree, whatever the world."""


class Phrases:
    """Reads noun phrases with the grammar."""

    def __init__(self, world: World) -> None:
        self._lexicon, self._world = lexicon_of(world), world
        self._read: dict[str, list[Reference]] = {}

    def readings(self, text: str) -> list[Reference]:
        if text not in self._read:
            try:
                self._read[text] = self._parsed(text)
            except NotUnderstood:
                if text.split()[-1] in ("on", "off") or not self._lexicon.is_adjective(text.split()[-1]):
                    raise
                self._read[text] = self._parsed(f"{text} one")  # "any cheese but the smoked"
        return self._read[text]

    def people(self, text: str) -> list[str]:
        described = self.readings(text)[0]
        found = self._lexicon.things.find(described.noun).own if isinstance(described, Description) else ()
        return list(filter(self._world.is_person, found))

    def sole_person(self, words: Sequence[str]) -> str | None:
        """The name of the one person, the speaker aside, that the words speak of."""
        names = [word for word in words if word.isalpha()]
        phrases = [*map(" ".join, pairwise(names)), *names]
        things = self._lexicon.things
        found = {tuple(things.find(phrase).own): phrase for phrase in phrases if things.has(phrase)}
        speaker, is_person = (self._world.profile.speaker,), self._world.is_person
        people = [p for names, p in found.items() if len(names) == 1 and names != speaker and is_person(*names)]
        return people[0] if len(people) == 1 else None

    def _parsed(self, text: str) -> list[Reference]:
        if text in _PLACES:
            return [_PLACES[text]]
        if text.split()[-1] in _UNFINISHED:
            raise Malformed(f'I cannot tell what "{text}" is.')
        words = (
            text.replace("thats ", "that is ")
            .replace("'s got", " has")
            .replace("'s holding", " is holding")
            .removesuffix(" in there")
            .split()
        )
        plain = [{"them": "the", "your": "the"}.get(word, word) for word in words[:-1] if word != "own"] + words[-1:]
        unreadable = f'I cannot tell what "{text}" is.'
        try:
            found = list(islice(parsing.parse_reference(" ".join(plain), self._lexicon), MAX_READINGS))
        except NotUnderstood as refusal:
            if words[-1] in ("on", "off"):
                raise Malformed(unreadable) from None
            raise (refusal if refusal.code == "unknown word" else NotUnderstood(unreadable)) from None
        if not found:
            raise NotUnderstood(unreadable)
        return found


class Verbatim(Phrases):
    """Reads no phrase, but takes its words for a name."""

    def readings(self, text: str) -> list[Reference]:
        return [_PLACES.get(text) or Description(text, "name")]


class Mentions:
    """Asked in the order of the words. A thing is described once, and is "it" for as long as it is the topic."""

    def __init__(self, words: Sequence[Word], labelling: Labelling, phrases: Phrases) -> None:
        self._words, self._spans, self._phrases = words, labelling.spans, phrases
        self._topic = 0

    def text(self, start: int) -> str:
        text = joined([self._words[position - 1] for position in self._spans[start].positions])
        return _POINTING.get(text, text)

    def readings(self, start: int) -> list[Reference]:
        source = self._source(start)
        described = self._described(source)
        if source == self._topic:
            return [Pronoun("them" if _is_plural(described[0]) else "it")]
        return described

    def is_someone(self, start: int) -> bool:
        text = self.text(self._source(start))
        return text in ("he", "she") or bool(self._phrases.people(text))

    def make_topic(self, start: int) -> None:
        self._topic = self._source(start)

    def exception(self, start: int) -> list[Reference]:
        """ "the red one" keeps only the noun of what it is an exception to."""
        own, earlier = self._phrases.readings(self.text(start)), self._earlier(start)
        return [replace(each, noun=earlier.noun) if earlier and _is_one(each) else each for each in own]

    def _source(self, start: int) -> int:
        """The mention that describes what a pronoun stands for."""
        refers = self._spans[start].refers
        if not refers or (refers >= start and self._spans[refers].refers):  # it may point ahead, but not in a circle
            return start
        if self.text(start) in _PERSONAL:
            return self._source(refers) if self._phrases.people(self.text(refers)) else start
        return self._source(refers) if self.text(start) in ("it", "that", "them", "there", "they", "this") else start

    def _earlier(self, start: int) -> Description | None:
        refers = self._spans[start].refers
        found = self._described(self._source(refers))[0] if 0 < refers < start else None
        return found if isinstance(found, Description) else None

    def _by_name(self, text: str, start: int) -> str:
        """ "her" may be someone named among words that were passed over."""
        first, _, rest = text.partition(" ")
        if first in (*_PERSONAL, "his") and (name := self._phrases.sole_person([w.text for w in self._words[:start]])):
            return f"{name}'s {rest}" if rest or first == "his" else name
        return text

    def _described(self, start: int) -> list[Reference]:
        text, earlier = self.text(start), self._earlier(start)
        if text in TIMES:
            if not earlier:
                raise Malformed(f'I cannot tell what "{text}" counts.')
            return [replace(earlier, determiner="a", count=TIMES[text])]
        if text.endswith("'s") and not self._spans[start].refers:
            raise Malformed(f'I cannot tell what "{text}" is.')
        own = self._phrases.readings(self._by_name(text, start))
        if all(map(_has_idle_exception, own)):
            raise Malformed(f'I cannot tell what the exception in "{text}" is to.')
        return [_amended(earlier, each) if earlier and _is_one(each) else each for each in own]


def things_spoken_of(words: Sequence[Word], world: World) -> Iterator[tuple[str, Description]]:
    """The longest phrases, from the left, that describe particular things, places or people of this world."""
    phrases, things, start = Phrases(world), lexicon_of(world).things, 0
    while start < len(words):
        for end in range(min(start + _LONGEST_MENTION, len(words)), start, -1):
            text = joined(words[start:end]).removesuffix("'s")
            if words[end - 1].text[0].isalnum() and (words[start].text in _DEFINITE or things.has(text)):
                with suppress(NotUnderstood):
                    thing = phrases.readings(text)[0]
                    if (
                        isinstance(thing, Description)
                        and thing != SPEAKER
                        and (thing.noun == ONE or things.has(thing.noun))
                    ):
                        yield text, thing
                        start = end - 1
                        break
        start += 1


def _has_idle_exception(reference: Reference) -> bool:
    """ "the bench apart from the pliers": the exception belongs to something else."""
    if not isinstance(reference, Description) or reference.determiner != "the" or reference.count > 1:
        return False
    excepted = [each.target for each in reference.properties if each.word == "is" and each.negated]
    return any(isinstance(each, Description) and each.noun not in (reference.noun, ONE) for each in excepted)


def _is_one(reference: Reference) -> TypeGuard[Description]:
    return isinstance(reference, Description) and reference.noun == ONE


def _amended(earlier: Description, later: Description) -> Description:
    """ "the red mug on the desk, sorry, the blue one" is still on the desk."""
    if any(each.word == "other" for each in later.properties):
        raise NotUnderstood(f"I cannot tell which other {earlier.noun} is meant.")
    placed = tuple(each for each in earlier.properties if each.target)
    kept = () if any(each.target for each in later.properties) else placed
    return replace(later, noun=earlier.noun, properties=later.properties + kept)


def _is_plural(reference: Reference) -> bool:
    if isinstance(reference, Description):
        return reference.determiner == "all" or reference.count > 1
    return not reference.either if isinstance(reference, Several) else reference.word == "them"
