"""Lists every terminal that could begin at each word of a text."""

from __future__ import annotations

from collections.abc import Iterator

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.scanning.degrees import ranks_at
from wayword.grammar.scanning.misreadings import is_misread
from wayword.grammar.scanning.nouns import closed_words, nouns_at, numbered_lists_at, storeys_at
from wayword.grammar.scanning.numbers import counts_at, numeral_at
from wayword.grammar.scanning.repetitions import repetitions_at
from wayword.grammar.scanning.sentence import ARTICLES, Sentence, Word
from wayword.grammar.words.closed_classes import (
    EMPTYING,
    ENGLISH_WORDS,
    IMPLIED_DESTINATIONS,
    NUMBERS,
    OTHER,
    SEARCHING,
    SWAPPING,
    Head,
    meaning_of,
)
from wayword.logic.instructions import HERE, ONE, YOU, Description, Property
from wayword.worlds.lexicon.object_words import COMMON_QUALITIES
from wayword.worlds.lexicon.spelling import key_of, with_s, without_ed, without_ing
from wayword.worlds.lexicon.vocabulary import Lexicon

__all__ = ["Match", "Scanner", "Word"]

LONGEST_PHRASE = 10  # in words

_UNSTRESSED = frozenset({*ARTICLES, "is", "are", "be", "should", "must", "your"})
_SHORTHANDS = frozenset({*IMPLIED_DESTINATIONS, *EMPTYING, *SWAPPING, *SEARCHING})
_PLACES = ("on", "off", "in")  # "the lamp is on", but never "the on lamp"
_NEVER_LAST = frozenset({"and", "then", "or", "but", "that", "except", "my"})  # of a name or a verb
_DESCRIBING = ("in", "on", "that", "which", "upstairs", "downstairs")
_PAUSES = frozenset(",;.!?:")
# Terminals that a comma may come before.
_AFTER_COMMA = frozenset(
    {"IF", "ORDER", "TAIL", "PREPOSITION", "SIBLING", "WHERE", "_WITHOUT", "_NOT_VIA", "_THAT", "_EXCEPT", "_WHOSE"}
    | {"_NOR", "_LISTING", "OTHERWISE", "_IF_SO", "_POSTURE", "_WITH", "_ON_THE_WAY", "VERB_JOINT", "FACT_JOINT"}
    | {"NOUN_JOINT", "_STOP", "STAGE", "ONLY_VIA", "_BY_MEANS", "BE", "_SHOULD", "AT_CLOCK", "FOR_DURATION", "VAGUE"}
    | {"FROM_CLOCK", "_NOT_VIA_ANY", "PLACE", "_OR_NOT", "_ANY_MORE"}
)
_JOINS_NOUNS = frozenset(
    {"NOUN_JOINT", "SIBLING", "VERB_JOINT", "_WITH", "_PAUSE", "_IN_DOING_SO", "_WHEREVER", "ALTERNATIVE", "_BOTH"}
)
_YIELDS_TO_VERBS = frozenset({"_TELL", "_ASK", "COUNT", "_NAME", "_WAIT", "_SHOW"})  # a world's own
# Which terminal to try first, among matches of one length: that of the word files, but for these. A noun is likelier
# to modify the next word than to end its phrase, and an adjective that stands alone is a last resort.
_ORDER = [*ENGLISH_WORDS.terminals]
_ORDER[_ORDER.index("_WITH") : 0] = ["VERB", "GERUND"]
_ORDER.insert(_ORDER.index("HEAD"), "COMPOUND")
_ORDER.insert(_ORDER.index("QUANTIFIER"), "NUMBER")
_ORDER += ["RELATION", "DONE", "_AS_IT_IS", "_INVERTED", "_AFTER_TOPIC", "_AMONG"]
_RANK = {terminal: rank for rank, terminal in enumerate(_ORDER)} | {"ADJECTIVE": _ORDER.index("THE")}
_RANK |= {"VISITS": 0, "ATTRIBUTE": 0, "STATEMENT": 0}


class Scanner:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.sentence = Sentence(text, lexicon)
        self.text, self.words = self.sentence.text, self.sentence.words
        self._lexicon = lexicon
        self._matches: dict[int, list[Match]] = {len(self.words): []}
        self._colours: set[int] = set()  # the positions of those that stand where a room could

    def matches(self, position: int) -> list[Match]:
        """What could begin at this word, longest first."""
        if position not in self._matches:
            self._matches[position] = self._ranked(position) if position < len(self.words) else []
        return self._matches[position]

    def _ranked(self, position: int) -> list[Match]:
        sentence, word = self.sentence, self.words[position].text
        found = [
            *self._the_others(position),
            *self._closed(position),
            *self._phrases(position),
            *self._attributes(position),
        ]
        found += [*counts_at(sentence, position), *ranks_at(sentence, position), *numbered_lists_at(sentence, position)]
        found += repetitions_at(sentence, position)
        if word == "," and sentence.at(position + 1) != ",":
            later = [m for m in self.matches(position + 1) if self._may_follow_comma(m, position + 1)]
            found += [match._replace(length=match.length + 1) for match in later]
        found = [match for index, match in enumerate(found) if match not in found[:index]]
        if sentence.class_at("endless", position) > 1:  # "keep going to" is no state to keep
            found = [match for match in found if match.terminal == "SIGNAL"]
        found += [
            match._replace(length=end - position) for match in found if (end := self._pointed_at(position, match))
        ]
        verbs = {match.length for match in found if match.terminal == "VERB"}
        if verbs and not self._follows_determiner(position):
            found = [match for match in found if not self._is_absent(match, shortest=1)]  # "and switch on ..."
        described = {match.length for match in found if match.terminal == "ADJECTIVE" and match.length > 1}
        found = [m for m in found if m.terminal != "TAIL" or m.length not in described]  # "the key behind you"
        found = [match for match in found if not is_misread(sentence, position, match, found)]
        closing = {m.length for m in found if m.terminal == "TAIL" and self._closes(position, m)}
        found = [m for m in found if m.terminal != "JOINT" or m.length not in closing]

        def rank(match: Match) -> tuple[bool, float, int]:
            is_late = self._is_absent(match) or (match.terminal in _YIELDS_TO_VERBS and match.length in verbs)
            return is_late, -_reach(match, word), _RANK[match.terminal]

        found.sort(key=rank)
        if word == "having":
            found.append(Match("ORDER", "after", 0))
        if word in word_class("unjoined"):
            found.append(Match("JOINT", "and", 0))
        if word == "here" and sentence.at(position - 1) in ("in", "from", "of", "around", "near"):
            found.append(Match("REFERENCE", HERE, 1))
        found += [*self._unpunctuated(position, found), *self._room_by_colour(position)]
        if self._is_amid_rooms(position):
            found.sort(key=lambda match: match.terminal != "NOUN_JOINT")
        return [*found, Match("_UNSAID_THAT", None, 0)]

    def unknown_words(self) -> list[Word]:
        """The words that are no part of any phrase."""
        covered = {start + i for start in range(len(self.words)) for m in self.matches(start) for i in range(m.length)}
        return [word for i, word in enumerate(self.words) if i not in covered and not self._is_known(i)]

    def _is_known(self, position: int) -> bool:
        word, lexicon = self.words[position].text, self._lexicon
        is_number = (word[0].isdecimal() and len(word) < 8) or numeral_at(self.sentence, position) is not None
        is_of_time = any(word in word_class(name) for name in ("seconds", "minutes", "hours", "of_time", "reflexive"))
        return word in closed_words() or is_number or is_of_time or lexicon.is_measure(word) or lexicon.is_use(word)

    def _closed(self, position: int) -> Iterator[Match]:
        said = self.sentence.said
        for terminal, name, length in ENGLISH_WORDS.phrases_at(said, position):
            yield Match(terminal, meaning_of(terminal, name, " ".join(said[position : position + length])), length)

    def _the_others(self, position: int) -> Iterator[Match]:
        """ "the other two" and "except those in the hall", with no noun to follow."""
        said = self.sentence.said[position : position + 3]
        is_exception = self.sentence.at(position - 1) in ("except", "for", "but", "from", "than", "excluding")
        if said[0] == "those" and is_exception and self.sentence.at(position + 1) in _DESCRIBING:
            yield Match("REFERENCE", Description(ONE, "all"), 1)
        if said[:2] in (["the", "other"], ["the", "remaining"]) and (count := NUMBERS.get(said[-1], 0)) > 1:
            following = {match.terminal for match in self.matches(position + 3)}
            if following.isdisjoint(("HEAD", "MODIFIER", "COMPOUND")):
                yield Match("REFERENCE", Description(ONE, "the", (OTHER,), count), 3)

    def _attributes(self, position: int) -> Iterator[Match]:
        """ "what colour", "how heavy", "what is the size of", "whose"."""
        words = self.sentence.said[position : position + 5]
        is_what_is = words[:1] == ["what"] and words[1:2] in (["is"], ["'s"])
        rest = words[2 * is_what_is :]
        if len(rest) > 2 and (rest[0], rest[2]) == ("the", "of") and self._is_attribute(rest[1]):
            yield Match("ATTRIBUTE", rest[1], 3 + 2 * is_what_is)
        elif len(words) > 1 and words[0] in ("what", "which", "how") and self._is_attribute(words[1]):
            yield Match("ATTRIBUTE", words[1], 2)
        elif words[0] == "whose":
            yield Match("ATTRIBUTE", "owner", 1)

    def _is_attribute(self, word: str) -> bool:
        return word in word_class("attribute") or self._lexicon.is_measure(word)

    def _may_follow_comma(self, match: Match, position: int) -> bool:
        if match.terminal == "PREPOSITION" and any(m.terminal == "GERUND" for m in self.matches(position)):
            return match.value in ("via", "with")  # ", opening no door" does not describe a noun
        is_loose = self.sentence.is_loose_comma(position - 1) and match.length > 0 and match.terminal != "JOINT"
        return match.terminal in _AFTER_COMMA or is_loose or self._is_aside(match, position)

    def _unpunctuated(self, position: int, found: list[Match]) -> list[Match]:
        """The comma that speech leaves out after a room: "visit the hall the study and the bath"."""
        if not self._ends_room(position):
            return []
        if self.words[position].text == "the" and any(self._ends_room(position + n) for n in range(2, 5)):
            return [Match("NOUN_JOINT", ",", 0)]
        starts_clause = any(match.terminal in ("VERB", "_DONT") for match in found)
        return [Match("JOINT", ",", 0)] if starts_clause and not any(m.terminal == "HEAD" for m in found) else []

    def _is_amid_rooms(self, position: int) -> bool:
        """Between two rooms of a list, a comma is the likeliest thing, and long lists would never come to it last."""
        if self.words[position].text != "the" or not self._ends_room(position):
            return False
        ends = (end for end in range(position + 2, position + 5) if self._ends_room(end))
        return any(self.sentence.at(end) in ("the", "and", "or", "") for end in ends)

    def _ends_room(self, end: int) -> bool:
        last = [word.text for word in self.words[max(0, end - 3) : end]] if end <= len(self.words) else []
        return any(self._lexicon.things.means_rooms(" ".join(last[start:])) for start in range(len(last)))

    def _room_by_colour(self, position: int) -> list[Match]:
        """ "Go to blue via red"."""
        before, word = [each.text for each in self.words[max(0, position - 2) : position]], self.words[position].text
        if not before or word not in COMMON_QUALITIES or before[0] == "next":
            return []
        is_listed = before[-1] in ("and", "or", ",") and position - 2 in self._colours
        if not (
            is_listed or before[-1] in word_class("before_rooms") or " ".join(before) in word_class("before_rooms")
        ):
            return []
        self._colours.add(position)
        things = self._lexicon.things
        having, rooms = things.with_quality(word), things.find("room").own
        if things.has(f"{word} room"):
            return [Match("HEAD", Head(f"{word} room"), 1)]
        is_a_room = any(name in rooms for name in having)
        return [Match("REFERENCE", Description("room", "the", (Property(word),)), 1)] if is_a_room else []

    def _pointed_at(self, position: int, match: Match) -> int:
        """Where "that desk there" ends, whose "there" is no place said earlier."""
        sentence, end = self.sentence, position + match.length
        if match.terminal != "HEAD" or not {"that", "those"} & {*sentence.said[max(0, position - 2) : position]}:
            return 0
        end += sentence.at(end) == "over"
        is_placed = {*sentence.said[max(0, position - 3) : position]} & {"on", "in", "from", "at"}
        return end + 1 if sentence.at(end) == "there" and is_placed else 0

    def _closes(self, position: int, tail: Match) -> bool:
        """In "open it first, and ...", "first" is about what it follows."""
        if not position or self.words[position - 1].text in (*_PAUSES, "and", "but", "then"):
            return False
        after = [word.text for word in self.words[position + tail.length :][:2] if word.text != ","][:1]
        return tail.value in ("first", "last") and after in (["and"], ["but"], ["then"])

    def _is_aside(self, match: Match, position: int) -> bool:
        """The adjective in "take the wine, chilled, to Anna"."""
        after = self.words[position + match.length :][:1]
        closed = not after or after[0].text in _PAUSES
        return match.terminal == "ADJECTIVE" and closed and self._lexicon.is_achievable(match.value)

    def _follows_determiner(self, position: int) -> bool:
        before = self.matches(position - 1) if position - 1 in self._matches else []
        return any(match.terminal in ("THE", "QUANTIFIER", "OWNER", "MODIFIER", "_POSSESSIVE") for match in before)

    def _is_absent(self, match: Match, shortest: int = 2) -> bool:
        """A compound that only the catalogue knows is tried last: a "glass table" may be a table of glass."""
        if match.length < shortest or match.terminal not in ("HEAD", "COMPOUND"):
            return False
        phrase = match.value.noun if match.terminal == "HEAD" else match.value
        return not (self._lexicon.things.has(phrase) or self._lexicon.is_adjective(phrase))

    def _phrases(self, position: int) -> Iterator[Match]:
        words = self.words[position : position + LONGEST_PHRASE]
        first = words[0].text
        forms = [("VERB", first), *(("GERUND", stem) for stem in without_ing(first))]
        forms += [("DONE", stem) for stem in without_ed(first)]
        said: list[str] = []
        paused = False
        for length, word in enumerate(words, 1):
            said.append(word.text)
            phrase = " ".join(said)
            written = self.text[words[0].start : word.end]
            paused = paused or word.text in _PAUSES
            if (
                paused
                or not (first[0].isalnum() and written[0].isalnum() and written[-1].isalnum())
                or word.text == "'s"
            ):
                if self._lexicon.things.spells(written):
                    yield Match("HEAD", Head(written), length)
                elif length == 2 and word.text == "'s" and self._is_quality_alone(first):  # "the men's changing room"
                    yield Match("MODIFIER", first, length)
            elif length > 1 and word.text in ARTICLES:  # "room a", "labelled A"
                if self._lexicon.things.has(written):
                    yield Match("HEAD", Head(written), length)
                elif written.endswith("A") and self._lexicon.things.with_quality(phrase):
                    yield Match("ADJECTIVE", phrase, length)
            elif length < 4 or word.text not in _NEVER_LAST:
                yield from self._statement(said, length)
                yield from (
                    storeys_at(self.sentence, position, length)
                    if length < 4 and self._lexicon.things.has_storeys
                    else ()
                )
                yield from nouns_at(self.sentence, position, length)
                if length <= 6:
                    yield from self._open_classes(phrase, said, forms, length)

    def _statement(self, said: list[str], length: int) -> Iterator[Match]:
        """ "the hand is empty", for a predicate with no arguments."""
        entries = self._lexicon.entries
        if entries.statements or entries.movers:
            key = "".join(word for word in said if word not in _UNSTRESSED)
            if key in entries.statements and said[-1] not in _UNSTRESSED:
                yield Match("STATEMENT", key, length)
            if key in entries.statements and said[-1] not in _UNSTRESSED and said[0] not in ("is", "are"):
                yield Match("VERB", key, length)
                yield Match("GERUND", key, length)  # so that it can follow "make sure that" and "if"
            if key in entries.closings and said[-1] == key and said[-2:-1] in (["is"], ["be"]) and said[0] != "be":
                yield Match("TAIL", "", length)
            if key in entries.movers and said[-1] == key and (length == 1 or said[:-1] == ["the"]):
                yield Match("REFERENCE", YOU, length)

    def _is_quality_alone(self, word: str) -> bool:
        things = self._lexicon.things
        return bool(things.with_quality(word)) and not things.has(word)

    def _open_classes(self, phrase: str, said: list[str], forms: list[tuple[str, str]], length: int) -> Iterator[Match]:
        lexicon = self._lexicon
        rest = "".join([" " + word for word in said[1:] if word not in ARTICLES])
        plain = said[0] + rest
        if lexicon.is_adjective(phrase) or (plain != phrase and lexicon.is_adjective(plain)):
            adjective = phrase if lexicon.is_adjective(phrase) else plain
            if said[0] not in _PLACES:
                yield Match("COMPOUND" if lexicon.things.has(phrase) else "MODIFIER", adjective, length)
            yield Match("ADJECTIVE", adjective, length)
        if raised := _as_raising(said):
            yield from [Match("PROPERTY", Property(raised), length)] * lexicon.is_adjective(raised)
        if lexicon.is_relation(plain):
            yield Match("RELATION" if said[0].endswith("s") else "PREPOSITION", plain, length)
        for terminal, stem in forms:
            if key_of(stem + rest) in lexicon.verbs or (
                stem + rest in _SHORTHANDS and lexicon.is_relation("placed on")
            ):
                yield Match(terminal, stem + rest, length)
            if terminal != "DONE" and lexicon.is_relation(finite := with_s(stem) + rest):
                yield Match("RELATION" if terminal == "VERB" else "PREPOSITION", finite, length)


def _reach(match: Match, word: str) -> float:
    """How long a match counts as. What joins clauses is tried before what joins nouns, and a bare comma first."""
    if word == "the" and match.terminal == "ADJECTIVE":  # "the nearest", with no noun to follow
        return 0.1
    if match.terminal in _JOINS_NOUNS:
        return match.length / 10
    return match.length - (word == "," and match.terminal == "PREPOSITION")


def _as_raising(said: list[str]) -> str:
    """ "with her right arm up" is "raising right arm"."""
    rest = said[2:] if said[:2] in (["who", "has"], ["that", "has"]) else said[1:] if said[0] == "with" else []
    return " ".join(["raising", *rest[1:-1]]) if len(rest) > 2 and rest[-1] in ("raised", "up", "lifted") else ""
