"""Self-corrections: which earlier words are taken back by "no, sorry" or "I mean".

What is taken back is of the same kind as what follows the correction. If several earlier phrases are, nothing is.
"""

from __future__ import annotations

from typing import NamedTuple

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.tokens import Scanner
from wayword.grammar.words.closed_classes import ENGLISH_WORDS
from wayword.logic.instructions import ONE

Respelling = dict[tuple[int, int], str]

_BEFORE_NOUNS = ("THE", "QUANTIFIER", "OWNER", "NUMBER", "MODIFIER", "COMPOUND", "_POSSESSIVE")
_ADDING = frozenset({"too", "also", "well", "first", "then", "and", "before", "after"})
_TAKING_BACK = frozenset({"no", "rather", "mean", "meant", "correction"})
_LONGEST = 60  # in words


class _Phrase(NamedTuple):
    """A noun with the words before it. One that was broken off has no `noun`."""

    start: int
    end: int
    noun: str
    is_described: bool


def repair(scanner: Scanner) -> Respelling | None:
    if len(scanner.words) > _LONGEST:
        return None
    for position in range(1, len(scanner.words)):
        terms = [
            Match(*each) for each in ENGLISH_WORDS.phrases_at(scanner.sentence.said, position) if each[0] == "REPAIR"
        ]
        term = terms[-1] if terms else None
        if term and not scanner.sentence.pauses_at(position + term.length):
            return _Repair(scanner, position, term).respelling()
    return None


class _Repair:
    def __init__(self, scanner: Scanner, position: int, term: Match) -> None:
        self._sentence, self._matches = scanner.sentence, scanner.matches
        self._broken, self._resumed, self._retracts = position, position + term.length, term.value == "retraction"
        self._start = max((i + 1 for i in range(position) if self._sentence.ends_at(i)), default=0)
        self._is_first_sentence = self._start == 0
        while (joint := self._find(self._start, "JOINT")) and not self._find(self._start, "VERB"):
            self._start += joint.length

    def respelling(self) -> Respelling | None:
        new = self._phrase(self._resumed, len(self._sentence.words))
        if self._find(self._resumed, "VERB") and not (new and new.noun and self._sentence.ends_at(new.end)):
            return self._restarted()
        if link := self._find(self._resumed, "PREPOSITION"):
            return self._redirected(link)
        return self._renamed(new) if new else None

    def _find(self, position: int, *terminals: str) -> Match | None:
        return next((m for m in self._matches(position) if m.terminal in terminals and m.length), None)

    def _dropped(self, start: int) -> Respelling:
        return {self._sentence.span(start, self._resumed): ""}

    def _phrase(self, start: int, limit: int) -> _Phrase | None:
        end, is_described = start, False
        while end < limit:
            head, before = self._find(end, "HEAD"), self._find(end, *_BEFORE_NOUNS)
            goes_on = before and end + before.length < limit and self._find(end + before.length, "HEAD", "MODIFIER")
            is_owner = head and self._find(end + head.length, "_POSSESSIVE")
            if head and not is_owner and not (before and goes_on and before.length >= head.length):
                return _Phrase(start, end + head.length, head.value.noun, is_described)
            if not (step := head if is_owner else before):
                break
            end, is_described = end + step.length, is_described or step.terminal in ("MODIFIER", "OWNER", "_POSSESSIVE")
        return _Phrase(start, end, "", is_described) if end > start else None

    def _phrases(self) -> list[_Phrase]:
        found: list[_Phrase] = []
        position = self._start
        while position < self._broken:
            verb = self._find(position, "VERB") if not found else None
            phrase = None if verb else self._phrase(position, self._broken)
            found += [phrase] if phrase else []
            position = phrase.end if phrase else position + (verb.length if verb else 1)
        return found

    def _is_one_clause(self) -> bool:
        return not {"and", "then", ",", "but", "if", "or"} & {*self._sentence.said[self._start : self._broken]}

    def _restarted(self) -> Respelling | None:
        """ "Put it in the sink, no, put it on the desk"."""
        said = self._sentence.said
        is_same = said[self._resumed] in said[self._start : self._broken] and not _ADDING & {*said[self._resumed :]}
        is_sure = self._retracts or (is_same and not _TAKING_BACK.isdisjoint(said[self._broken : self._resumed]))
        if not is_sure or not self._is_one_clause() or not self._is_first_sentence:
            return None
        pronoun = next((i for i in range(self._resumed, len(said)) if said[i] in ("it", "them")), None)
        phrases = self._phrases()
        if pronoun is None or any(self._find(i, "HEAD") for i in range(self._resumed + 1, pronoun)):
            return self._dropped(0)
        things = [each for each in phrases if self._sentence.lexicon.things.sort_of(each.noun) != "person"]
        if not things or len(phrases) > 2:
            return None
        return self._dropped(0) | {self._sentence.span(pronoun, pronoun + 1): self._sentence.written(*things[0][:2])}

    def _redirected(self, link: Match) -> Respelling | None:
        """ "... in the fridge, no, in the cupboard"."""
        links = [(i, found) for i in range(self._start, self._broken) if (found := self._find(i, "PREPOSITION"))]
        links = [(i, found) for i, found in links if self._phrase(i + found.length, self._broken)]
        if not links or len({i + found.length for i, found in links}) > 1 or not self._is_one_clause():
            return None
        return self._dropped(links[0][0]) if (links[0][1].value == "from") == (link.value == "from") else None

    def _renamed(self, new: _Phrase) -> Respelling | None:
        sentence, earlier = self._sentence, self._phrases()
        if not earlier:
            return None
        last = earlier[-1]
        if not last.noun and last.end == self._broken:  # "the blue, no, the red book"
            has_article = sentence.at(last.start) in word_class("determiner")
            keeps_article = has_article and sentence.at(new.start) not in word_class("determiner")
            return self._dropped(last.start + (keeps_article and last.start + 1 < last.end))
        if new.end == new.start + 1 and self._find(new.start, "NUMBER") and sentence.ends_at(new.end):
            numbers = [i for i in range(self._start, self._broken) if self._find(i, "NUMBER")]
            return self._swapped(numbers[0], numbers[0] + 1, new, sentence.at(new.start)) if len(numbers) == 1 else None
        sort_of = sentence.lexicon.things.sort_of
        if new.noun in (ONE, ""):
            alike = [each for each in earlier if each.is_described and new.is_described]
        else:
            alike = [each for each in earlier if each.noun == new.noun]
            alike = alike or [each for each in earlier if sort_of(each.noun) == sort_of(new.noun) != ""]
            can_hold = sentence.lexicon.things.can_hold
            if can_hold(new.noun) and can_hold(last.noun) and not any(can_hold(each.noun) for each in alike):
                alike.append(last)  # "put the pen in the bin, no, the bucket"
        if len(alike) != 1:
            return None
        old, words = alike[0], sentence.written(new.start, new.end)
        if new.noun in (ONE, ""):
            words = f"{sentence.written(new.start, new.end - bool(new.noun))} {sentence.at(old.end - 1)}"
        if sentence.at(old.start) in word_class("determiner") and sentence.at(new.start) not in word_class(
            "determiner"
        ):
            words = f"{sentence.at(old.start)} {words}" if new.is_described and not new.noun else words
        return self._swapped(old.start, old.end, new, words) if old is last or sentence.ends_at(new.end) else None

    def _swapped(self, start: int, end: int, new: _Phrase, words: str) -> Respelling:
        return {self._sentence.span(start, end): words, self._sentence.span(self._broken, new.end): ""}
