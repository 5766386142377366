"""From what was heard to a phrasebook: the words for things, and the sentences that are left without them."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import groupby, islice, product
from typing import Literal

from wayword.grounding.translating import forms
from wayword.teaching.words.deeds import SLOTS
from wayword.teaching.words.word_meanings import FEWEST_HEARINGS, PLACES, Belief, Evidence, Hearing
from wayword.worlds.lexicon.phrasebook import Phrasebook

_MAJORITY = 4  # to one, for a sentence to keep a meaning in spite of the teacher's slips
_MOST_ALIGNMENTS = 256
_SIDES: tuple[Literal["before", "after"], ...] = ("before", "after")


def phrasebook(evidence: Evidence) -> Phrasebook:
    beliefs = {word: evidence.belief(word) for word in sorted(evidence.said)}
    heard: dict[str, list[Hearing]] = defaultdict(list)
    sides: Counter[str] = Counter()
    for each in evidence.hearings:
        if slots := _aligned(each, beliefs, evidence.adjectives):
            groups = groupby(zip(slots, each.words, strict=True), key=lambda pair: pair[0])
            runs = [(slot, [word for _, word in run]) for slot, run in groups]
            heard[" ".join(slot or " ".join(words) for slot, words in runs)].append(each)
            sides.update(side for slot, words in runs if slot for side in _sides(words, beliefs, evidence.adjectives))
    sentences = {said: meant for said in sorted(heard) if (meant := _meaning(said, heard[said]))}
    words = {w: list(each.things) for w, each in beliefs.items() if each.names_things and each.things != (w,)}
    used = {*words, *(word for said in sentences for word in said.split())}
    return Phrasebook(
        words,
        {said: meant for said, meant in sentences.items() if not _is_plain_english(said, meant)},
        [side for side in _SIDES if sides[side] * _MAJORITY >= max(sides.values(), default=0)],
        [word for word, each in beliefs.items() if word not in used and not each.is_english],
    )


def _aligned(heard: Hearing, beliefs: Mapping[str, Belief], adjectives: set[str]) -> Sequence[str] | None:
    """For each word, the slot that it speaks of, or "". None unless there is just one way to tell."""
    options = []
    for word in heard.words:
        belief = beliefs[word]
        if belief.things == (word,) and belief.is_english:
            options.append(heard.english.get(word, []))
        elif belief.names_things:
            options.append([slot for slot, true in heard.slots.items() if set(belief.things) & set(true)])
        else:
            options.append([""] * belief.is_settled)
    found = [
        slots
        for slots in islice(product(*options), _MOST_ALIGNMENTS)
        if _is_sentence(slots, heard, beliefs, adjectives)
    ]
    return found[0] if len(found) == 1 else None


def _is_sentence(slots: Sequence[str], heard: Hearing, beliefs: Mapping[str, Belief], adjectives: set[str]) -> bool:
    """Each thing handled is spoken of, once and with a noun, and some word is left to say what was done."""
    runs = [slot for slot, _ in groupby(slots) if slot]
    named = {slot for slot, word in zip(slots, heard.words, strict=True) if set(beliefs[word].things) - adjectives}
    return "" in slots and len(runs) == len(set(runs)) and heard.slots.keys() & set(SLOTS) <= set(runs) <= named


def _sides(words: Sequence[str], beliefs: Mapping[str, Belief], adjectives: set[str]) -> set[str]:
    nouns = [index for index, word in enumerate(words) if not set(beliefs[word].things) <= adjectives]
    return {_SIDES[index > nouns[0]] for index in range(len(words)) if index not in nouns}


def _meaning(said: str, hearings: Sequence[Hearing]) -> str | None:
    act, count = Counter(each.act for each in hearings).most_common(1)[0]
    if count < max(FEWEST_HEARINGS, _MAJORITY * (len(hearings) - count)):
        return None
    meant = Counter(each.frame for each in hearings if each.act == act).most_common(1)[0][0]
    for slot, places in PLACES.items():
        where = " and ".join(f"that is in {place}" for place in places if place in said.split())
        meant = meant.replace(slot, f"{slot} {where}".strip())
    return meant


def _is_plain_english(said: str, meant: str) -> bool:
    first, second = said.split(), meant.split()
    return len(first) == len(second) and all(forms(a) & forms(b) for a, b in zip(first, second, strict=True))
