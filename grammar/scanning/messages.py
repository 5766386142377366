"""Words that are passed on and not understood: where a message begins, and where the robot's next job does."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.scanning.sentence import Sentence
from wayword.logic.instructions import Message

Matches = Callable[[int], list[Match]]

_OPENING_QUOTES, _CLOSING_QUOTES = '"\u201c', '"\u201d'
_JOINTS = (",", "-", "and", "then", "but", "also")
_IMPERATIVES = frozenset({"VERB", "_TELL", "_ASK", "_LET", "FIND_OUT", "COUNT", "_DONT", "_REPORT_BACK", "_WAIT"})
_GOING_ON = frozenset({"PREPOSITION", "_THAT", "NOUN_JOINT", "_POSTURE", "WHERE", "_WHETHER", "_POSSESSIVE", "_EXCEPT"})
_AUXILIARIES = ("is", "are", "do", "does", "did", "has", "have", "can", "could", "will", "would")
_LONGEST_TOPIC, _LONGEST_MESSAGE = 5, 200  # in words


class Messages:
    """A match whose value is None could end in two places."""

    def __init__(self, sentence: Sentence, matches: Matches) -> None:
        self._sentence, self._matches = sentence, matches
        self._end = cache(self._find_end)

    def surely_at(self, position: int, previous: Match) -> Iterator[Match]:
        """Those with a word that marks them, or the verb of a statement."""
        sentence = self._sentence
        word, after = sentence.at(position), sentence.at(position + 1)
        if quoted := self._quotation(position):
            yield quoted
        elif word == "that" and after not in word_class("finite"):
            yield from self._message("MESSAGE", "statement", position, 1)
        elif word == "to" and after not in word_class("determiner") and not self.names_someone(position + 1):
            yield from self._message("MESSAGE", "request", position, 1)
        elif (word, after) == ("not", "to"):
            yield from self._message("MESSAGE", "request", position, 0)
        elif (word in word_class("question_word") and (word, after) not in (("who", "is"), ("who", "'s"))) or (
            word in _AUXILIARIES and after in (*word_class("subject_pronoun"), *word_class("determiner"))
        ):
            yield from self._message("QUESTION", "question", position, 0)
        elif previous[:2] != ("_TELL", "tell") and self._is_statement(position):
            yield from self._message("MESSAGE", "statement", position, 0, says=previous.terminal == "_TELL")

    def possibly_at(self, position: int) -> Iterator[Match]:
        """ "a story", "your team's name", "her age", "who is coming"."""
        word, end = self._sentence.at(position), self._end(position, "topic")
        if word == "who" or (
            word in ("his", "her", "their", "about", "for") and end and end - position <= _LONGEST_TOPIC
        ):
            yield from self._message("QUESTION", "question", position, 0)
        elif word in ("a", "an", "the", "your", "something") and end:
            ends = [i for i in range(position + 2, end) if self._sentence.at(i) == "to"]
            for each in [*ends[:1], end]:
                if 1 < each - position <= _LONGEST_TOPIC:
                    yield Match("MESSAGE", Message(self._typed(position, each), "topic"), each - position)

    def _message(self, terminal: str, form: Any, position: int, mark: int, *, says: bool = False) -> Iterator[Match]:
        start = position + mark
        if self._sentence.pauses_at(start):
            return
        end = self._end(start, form)
        if end is None:
            yield Match(terminal, None, len(self._sentence.words) - position)
            return
        hearers = [i for i in range(start + 1, end - 1) if self._sentence.at(i) == "to" and self.names_someone(i + 1)]
        for each in [*hearers[-1:] * says, end]:
            yield Match(terminal, Message(self._typed(start, each), form), each - position)

    def _typed(self, start: int, end: int) -> str:
        return self._sentence.typed[slice(*self._sentence.span(start, end))]

    def _quotation(self, position: int) -> Match | None:
        sentence = self._sentence
        start = sentence.words[position].start
        if not start or sentence.typed[start - 1] not in _OPENING_QUOTES:
            return None
        close = next((i for i in range(start, len(sentence.typed)) if sentence.typed[i] in _CLOSING_QUOTES), None)
        if close is None:
            return None
        length = sum(start <= word.start < close for word in sentence.words)
        return Match("MESSAGE", Message(sentence.typed[start:close].rstrip(","), "quotation"), length)

    def names_someone(self, position: int) -> bool:
        sentence = self._sentence
        position += sentence.at(position) == "the"
        heads = (match.value.noun for match in self._matches(position) if match.terminal == "HEAD")
        is_pronoun = sentence.at(position) in ("him", "her", "them", "me", "everyone")
        return is_pronoun or any(sentence.lexicon.things.sort_of(noun) == "person" for noun in heads)

    def _is_statement(self, position: int) -> bool:
        sentence = self._sentence
        word = sentence.at(position)
        if word in word_class("subject_pronoun") and not sentence.pauses_at(position + 1):
            return not any(match.terminal == "_POSTURE" for match in self._matches(position))
        goes_on = any(match.terminal in _GOING_ON for match in self._matches(position)) and word != "that"
        describes = word.endswith("ing") and sentence.at(position + 1) not in word_class("finite")
        if goes_on or describes or word in word_class("finite"):
            return False
        end = self._end(position, "statement") or len(sentence.words)
        verbs = (i for i in range(position + 1, end) if sentence.at(i) in word_class("finite"))
        return any(sentence.at(i - 1) not in ("that", "which", "who") for i in verbs)

    def _find_end(self, start: int, form: str) -> int | None:
        """After "tell her to wash it", "and dry it" is more for her to do, and "then come back" is for the robot."""
        sentence = self._sentence
        end = start + 1
        while not sentence.ends_at(end):
            if end - start > _LONGEST_MESSAGE:
                return None
            after = end
            if any(match.terminal == "OTHERWISE" for match in self._matches(end)) and self._follows_condition(start):
                return end
            if any(match.terminal == "_IF_SO" for match in self._matches(end)):
                return None
            while sentence.at(after) in _JOINTS:
                after += 1
            if sentence.at(end) == "," and self._is_courtesy(after):
                return end
            if after > end and form != "topic" and self._is_afterthought(end, after):
                return None
            if after > end and self._is_imperative(after):
                is_hers = form == "request" or not set(word_class("modal")).isdisjoint(sentence.said[start:end])
                may_be_past = any(match.terminal == "DONE" for match in self._matches(after))
                runs_on = sentence.said[end:after] == ["and"]
                if sentence.class_at("own_job", after) or not (is_hers or (may_be_past and runs_on)):
                    return end
                if not runs_on or not is_hers:
                    return None
            end = max(after, end + 1)
        return end

    def _follows_condition(self, start: int) -> bool:
        return "if" in self._sentence.said[: max(0, start - 1)]

    def _is_afterthought(self, joint: int, position: int) -> bool:
        """ ", she's in the hall" and "and he'll take the lot" may be said to the robot, and not be for passing on."""
        sentence = self._sentence
        word, after = sentence.at(position), sentence.at(position + 1)
        if sentence.at(joint) in (",", "-"):
            is_listed = any(
                match.terminal in ("HEAD", "MODIFIER", "THE", "NUMBER") for match in self._matches(position)
            )
            return not self._is_imperative(position) and (
                word in word_class("subject_pronoun") or word == "that" or not is_listed
            )
        return word in word_class("subject_pronoun") and after in ("'ll", "will")

    def _is_courtesy(self, position: int) -> bool:
        tails = (match for match in self._matches(position) if match[:2] == ("TAIL", "courtesy"))
        return any(self._sentence.ends_at(position + tail.length) for tail in tails)

    def _is_imperative(self, position: int) -> bool:
        """A verb that the lexicon lacks is known by the object that follows it."""
        sentence = self._sentence
        word, after = sentence.at(position), sentence.at(position + 1)
        if word in (*word_class("subject_pronoun"), *word_class("determiner")) or after in word_class("finite"):
            return False
        terminals = {match.terminal for match in self._matches(position)}
        has_object = after in (*word_class("determiner"), *word_class("object_pronoun"))
        is_small_word = word in word_class("finite") or bool(terminals & {"PREPOSITION", "IF", "ORDER", "NOT"})
        return bool(terminals & _IMPERATIVES) or (has_object and not is_small_word)
