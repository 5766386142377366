"""Descriptions gathered in a conversation, for the learner of `teach description`. They only ever yield guesses."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.grounding.translating import _Translator, forms, is_english_for_things, tokens
from wayword.teaching.words.by_description import Taught, heard_before, saved
from wayword.teaching.words.deeds import SLOTS, Deed, Stage
from wayword.teaching.words.lexicon_files import Source, continued
from wayword.teaching.words.sentence_patterns import phrasebook
from wayword.teaching.words.word_meanings import Evidence, Hearing, hearing
from wayword.worlds.lexicon.phrasebook import SLOT, Phrasebook
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

LONGEST = 12  # words in a description of one deed


@dataclass(frozen=True, slots=True)
class Lesson:
    heard: Hearing
    meant: str  # the deed, in English


def lesson(said: str, deed: Deed, stage: Stage) -> Lesson | None:
    """None unless the words could be of that deed alone: one clause, that denies nothing and names no other thing."""
    said = said.encode(errors="replace").decode().strip().rstrip(".! ")
    words = tokens(said, stage.lexicon) if len(said) <= 20 * LONGEST else []
    if not 0 < len(words) <= LONGEST or any(word.is_joint or word.text.endswith("n't") for word in words):
        return None
    heard = hearing(said, deed, stage)
    if any(not slots and is_english_for_things(word, stage.lexicon) for word, slots in heard.english.items()):
        return None
    names = dict(zip(SLOTS, map(Namer(Scene(stage.world)).short, deed.things), strict=False))
    return Lesson(heard, SLOT.sub(lambda slot: names[slot[0]], deed.frame))


class Notebook:
    """Only the lessons that the teacher has said yes to are saved. The others may be misunderstandings."""

    def __init__(self) -> None:
        self._confirmed: list[Lesson] = []
        self._tentative: list[Lesson] = []
        self._rejected: set[tuple[tuple[str, ...], str]] = set()
        self._book = Phrasebook()
        self._saved: dict[Path, int] = {}

    def add(self, new: Lesson, *, is_confirmed: bool) -> None:
        (self._confirmed if is_confirmed else self._tentative).append(new)
        self._rejected.discard((tuple(new.heard.words), new.meant))
        self._relearn()

    def guess(self, text: str, world: World) -> str | None:
        """The text in English: by the latest lesson in just those words, or else by all that the lessons show."""
        if not (lessons := self._tentative + self._confirmed):
            return None
        words = _words(text, world)
        guesses = [each.meant for each in reversed(lessons) if _are_alike(words, each.heard.words)]
        with suppress(NotUnderstood):
            guesses += filter(None, [_Translator(text, world, self._book).english()])
        return next((each for each in guesses if (words, each) not in self._rejected), None)

    def reject(self, text: str, guess: str, world: World) -> None:
        """It is not offered again, and the tentative lessons that share a new word with it are forgotten."""
        words = _words(text, world)
        self._rejected.add((words, guess))
        said = {form for word in words for form in forms(word)}
        self._tentative = [
            each
            for each in self._tentative
            if not any(forms(word) & said for word in each.heard.words if word not in each.heard.english)
        ]
        self._relearn()

    def save(self, world: World, out: Source) -> Taught | None:
        """Adds to the lessons that `out` has. None, with nothing written, if there is no new one."""
        path = Path(out).resolve()
        if not (new := self._confirmed[self._saved.get(path, 0) :]):
            return None
        world = continued(world, out)
        evidence = Evidence([*heard_before(Path(out), world).hearings, *(each.heard for each in new)])
        taught = saved(evidence, world, out)
        self._saved[path] = len(self._confirmed)
        return taught

    def _relearn(self) -> None:
        self._book = phrasebook(Evidence(each.heard for each in self._tentative + self._confirmed))


def _words(text: str, world: World) -> tuple[str, ...]:
    return tuple(token.text for token in tokens(text.rstrip(".! "), lexicon_of(world)))


def _are_alike(first: tuple[str, ...], second: list[str]) -> bool:
    return len(first) == len(second) and all(forms(a) & forms(b) for a, b in zip(first, second, strict=True))
