"""What a teacher's words mean, from the deeds that they were said of.

A word that means something is said, with some unknown probability, when that is present, and otherwise only by mistake.
So a meaning loses by each time that the word was said without it, and by each time that it was there and went unsaid.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from math import lgamma, log
from typing import Literal

import msgspec

from wayword.grammar.tokens import Scanner
from wayword.grounding.describe.referring import is_code
from wayword.grounding.translating import fitted_by, forms, is_english_for_things, tokens
from wayword.teaching.words.deeds import SLOTS, Deed, Stage

ODDS = 50  # against a meaning, for it to be ruled out
FEWEST_HEARINGS = 2
PLACES = {"?x": ("?h", "?r"), "?y": ("?k", "?s")}  # the slots for what a thing is in or on, and for its room
_MISTAKE = log(0.002)
_LEAST_SHARE = 0.7  # of a word's hearings that its meaning must account for
_PRIORS = {"plain": log(1 / 150), "unlikely": log(1 / 15_000)}
_FRAME_PRIOR = log(1 / 20)


class Hearing(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One episode, with all that learning needs of the world that it happened in."""

    version: Literal[1]
    said: str
    words: list[str]
    act: str
    frame: str
    slots: dict[str, list[str]]  # what could be said of each thing, and of where it was
    adjectives: list[str]  # those of the meanings that are not nouns
    unlikely: list[str]  # a state, a wide kind or a name like mug1 is seldom what a word means
    english: dict[str, list[str]]  # the words that the world already has, each with the slots that it is true of


def hearing(said: str, deed: Deed, stage: Stage) -> Hearing:
    lexicon = stage.lexicon
    things = dict(zip(SLOTS, deed.things, strict=False))
    for slot, name in list(things.items()):
        around = stage.surroundings(name)
        things |= dict(zip(PLACES[slot][-len(around) :], around, strict=False))
    things = {slot: name for slot, name in things.items() if slot in SLOTS or name not in deed.things}
    slots, adjectives, unlikely = {}, set(), set()
    for slot, name in things.items():
        nouns, own = stage.nouns(name), stage.adjectives(name)
        slots[slot] = list(dict.fromkeys([*nouns, *own, name]))
        adjectives |= set(own)
        unlikely |= {*nouns[1:], *filter(lexicon.can_change, own)}
        unlikely |= {name} if is_code(name) and stage.world.entities else set()
    words = [token.text for token in tokens(said, lexicon) if token.text[0].isalnum()]
    english = {}
    for word in words:
        is_vague = bool(lexicon.entries.nouns.of(word)) and not lexicon.things.strictly(word)  # "place", "thing"
        if is_english_for_things(word, lexicon) and not is_vague:
            english[word] = [slot for slot, name in things.items() if name in fitted_by(word, stage.world)]
            adjectives |= {word} if not lexicon.things.has(word) else set()
        elif any(not Scanner(form, lexicon).unknown_words() for form in forms(word)):
            english[word] = []
    return Hearing(
        version=1,
        said=said,
        words=words,
        act="visit" if stage.is_visit(deed) else f"{'not ' * (not deed.act.value)}{deed.act.predicate}",
        frame=deed.frame,
        slots=slots,
        adjectives=sorted(adjectives),
        unlikely=sorted(unlikely),
        english=english,
    )


@dataclass(frozen=True, slots=True)
class Belief:
    """The meanings that a word may still have, likeliest first."""

    things: tuple[str, ...] = ()
    frames: frozenset[str] = frozenset()  # the deeds that it goes with, if it is no word for a thing
    may_be_other: bool = True  # than a word for a thing
    is_english: bool = False

    @property
    def names_things(self) -> bool:
        return bool(self.things) and not self.may_be_other

    @property
    def is_settled(self) -> bool:
        return len(self.things) == 1 if self.names_things else not self.things and bool(self.frames)


class Evidence:
    def __init__(self, hearings: Iterable[Hearing] = ()) -> None:
        self.hearings: list[Hearing] = []
        self.adjectives: set[str] = set()
        self.said: Counter[str] = Counter()
        self._unlikely: set[str] = set()
        # Each meaning counts twice over: as true of a thing handled (True), and of anything at the scene (False).
        self._present: Counter[tuple[str, bool]] = Counter()
        self._together: dict[str, Counter[tuple[str, bool]]] = defaultdict(Counter)
        self._frames: Counter[str] = Counter()
        self._frames_of: dict[str, Counter[str]] = defaultdict(Counter)
        self._true_as_english: Counter[str] = Counter()
        for each in hearings:
            self.add(each)

    def add(self, heard: Hearing) -> None:
        self.hearings.append(heard)
        self.adjectives.update(heard.adjectives)
        self._unlikely.update(heard.unlikely)
        present = dict.fromkeys(
            (meaning, handled)
            for slot, meanings in heard.slots.items()
            for handled in (False, slot in SLOTS)
            for meaning in meanings
        ).keys()
        self._present.update(present)
        self._frames[heard.frame] += 1
        for word in dict.fromkeys(heard.words):
            self.said[word] += 1
            self._together[word].update(present)
            self._frames_of[word][heard.frame] += 1
            if word in heard.english:
                self._true_as_english[word] += bool(heard.english[word])

    def belief(self, word: str) -> Belief:
        count, is_english = self.said[word], word in self._true_as_english
        if is_english and self._true_as_english[word] >= _LEAST_SHARE * count:
            return Belief((word,), may_be_other=False, is_english=True)
        scores: dict[str, float] = {}
        for (meaning, handled), together in self._together.get(word, Counter()).items():
            if together >= _LEAST_SHARE * count:
                prior = _PRIORS["unlikely" if meaning in self._unlikely else "plain"]
                score = prior + _likelihood(together, self._present[meaning, handled], count)
                scores[meaning] = max(score, scores.get(meaning, score))
        other, frames = self._as_part_of_a_verb(word)
        floor = max([other, *scores.values()]) - log(ODDS)
        things = tuple(sorted((each for each in scores if scores[each] >= floor), key=lambda each: -scores[each]))
        may_be_other = other >= floor or count < FEWEST_HEARINGS
        if is_english and may_be_other:  # "put" or "in" is what it seems, until it is shown to name a thing
            things = ()
        return Belief(
            things, frames if count >= FEWEST_HEARINGS or is_english else frozenset(), may_be_other, is_english
        )

    def _as_part_of_a_verb(self, word: str) -> tuple[float, frozenset[str]]:
        """The best account of it as a word that goes with some deeds, or with all."""
        count, own = self.said[word], self._frames_of.get(word, Counter())
        best = _likelihood(count, len(self.hearings), count), frozenset(self._frames)
        ranked = sorted(own, key=lambda frame: -own[frame] / self._frames[frame])
        together = present = 0
        for size, frame in enumerate(ranked, 1):
            together, present = together + own[frame], present + self._frames[frame]
            score = size * _FRAME_PRIOR + _likelihood(together, present, count)
            best = (score, frozenset(ranked[:size])) if score > best[0] and together >= _LEAST_SHARE * count else best
        return best


def _likelihood(together: int, present: int, said: int) -> float:
    """With the probability of saying it integrated out, under a uniform prior."""
    return lgamma(together + 1) + lgamma(present - together + 1) - lgamma(present + 2) + (said - together) * _MISTAKE
