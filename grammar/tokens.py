"""Splits text into words, and lists every terminal that could begin at each of them."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from wayword.grammar.trees.phrases import Storey
from wayword.grammar.words.closed_classes import (
    AFTER_COMMA,
    CLOSED,
    COUNTING,
    DOZENS,
    EMPTYING,
    IMPLIED_DESTINATIONS,
    NEAREST_TO,
    NUMBERS,
    ORDINALS,
    OTHER,
    SEARCHING,
    SWAPPING,
    UNJOINED,
    WHOLES,
    Head,
    Quantifier,
)
from wayword.grammar.words.tables import phrases
from wayword.logic.instructions import YOU, Description, Property
from wayword.worlds.lexicon.object_words import COMMON_QUALITIES, STOREYS
from wayword.worlds.lexicon.spelling import key_of, singulars, with_s, without_ed, without_ing
from wayword.worlds.lexicon.vocabulary import Lexicon

LONGEST_PHRASE = 10  # in words

_WORD = re.compile(
    r"\w+n't\b|\b(?:that|what|there)(?=s\b)|(?<=\w)'(?:s|ve|re|d|m|ll)\b|\w+(?:[-|/.]\d\w*|[-|/]\w+)*|[^\s\"\u201c\u201d`]",
    re.I,
)
_ARTICLES = ("the", "a", "an")
_UNSTRESSED = frozenset({*_ARTICLES, "is", "are", "be", "should", "must", "your"})
_ASIDES = ("(", ")", "\u2013", "\u2014")  # read as commas
_SHORTHANDS = frozenset({*IMPLIED_DESTINATIONS, *EMPTYING, *SWAPPING, *SEARCHING, "throw"})
_PLACES = ("on", "off", "in")  # "the lamp is on", but never "the on lamp"
_REACH_OF_BUT = 25  # in words
_BEFORE_ROOMS = frozenset(
    phrases("""to | into | through | via | then | avoid | avoiding | enter | entering | visit | visiting | reach
    | away from | clear of | out of | way of | go from""")
)
_TENS = ("thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SPOKEN = NUMBERS | {"oh": 0, "zero": 0} | {word: 10 * tens for tens, word in enumerate(_TENS, 3)}
_HAVING = ("have", "hold", "carry")
_PAUSES = frozenset(",;.!?:")
# Which terminal to try first, among matches of one length. A noun is likelier to modify the next word than to end
# its phrase, and an adjective that stands alone is a last resort.
_ORDER = [*CLOSED, "RELATION", "DONE"]
_ORDER[_ORDER.index("_WITH") : 0] = ["VERB", "GERUND"]
_ORDER.insert(_ORDER.index("HEAD"), "COMPOUND")
_ORDER.insert(_ORDER.index("QUANTIFIER"), "NUMBER")
_RANK = {terminal: rank for rank, terminal in enumerate(_ORDER)} | {
    "DONE": len(_ORDER),
    "ADJECTIVE": _ORDER.index("THE"),
}


class Word(NamedTuple):
    text: str  # in lower case
    start: int
    end: int


class Match(NamedTuple):
    terminal: str
    value: Any
    length: int  # in words


def _closed_phrases() -> dict[str, list[tuple[str, Any]]]:
    meanings = defaultdict(list)
    for terminal, table in CLOSED.items():
        for phrase, value in table.items():
            meanings[phrase].append((terminal, value))
    return dict(meanings)


_CLOSED_PHRASES = _closed_phrases()
_CLOSED_WORDS = frozenset(word for phrase in _CLOSED_PHRASES for word in phrase.split())


class Scanner:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self.text = text.replace("\u2019", "'")
        found = _WORD.finditer(self.text)
        self.words = [Word(_plainly(word), *word.span()) for word in found]
        if self.words and self.words[-1].text == "," and self.text.rstrip()[-1] == ")":
            self.words[-1] = self.words[-1]._replace(text=".")
        self._lexicon = lexicon
        self._matches: dict[int, list[Match]] = {}
        self._colours: set[int] = set()  # the positions of those that stand where a room could

    def matches(self, position: int) -> list[Match]:
        """What could begin at this word, longest first."""
        if position not in self._matches:
            found = [*self._phrases(position), *self._numbers(position)]
            word = self.words[position].text
            if word == "," and position + 1 < len(self.words) and self.words[position + 1].text != ",":
                later = self.matches(position + 1)
                found += [m._replace(length=m.length + 1) for m in later if m.terminal in AFTER_COMMA]
                found += [m._replace(length=m.length + 1) for m in later if self._is_aside(m, position + 1)]
            if any(match.terminal == "VERB" for match in found) and not self._follows_determiner(position):
                found = [match for match in found if not self._is_absent(match, shortest=1)]  # "and switch on ..."
            described = {match.length for match in found if match.terminal == "ADJECTIVE" and match.length > 1}
            found = [m for m in found if m.terminal != "TAIL" or m.length not in described]  # "the key behind you"
            found = [match for match in found if not self._is_misread(position, match)]
            closing = {m.length for m in found if m.terminal == "TAIL" and self._closes(position, m)}
            found = [m for m in found if m.terminal != "JOINT" or m.length not in closing]
            found.sort(key=lambda match: (self._is_absent(match), -_reach(match, word), _RANK[match.terminal]))
            if word == "having":
                found.append(Match("ORDER", "after", 0))
            if word in UNJOINED:
                found.append(Match("JOINT", "and", 0))
            found += self._unpunctuated(position, found)
            found += self._room_by_colour(position)
            self._matches[position] = [*found, Match("_UNSAID_THAT", None, 0)]
        return self._matches[position]

    def unknown_words(self) -> list[Word]:
        """The words that are no part of any phrase."""
        covered = {start + i for start in range(len(self.words)) for m in self.matches(start) for i in range(m.length)}
        return [word for i, word in enumerate(self.words) if i not in covered and word.text not in _CLOSED_WORDS]

    def _unpunctuated(self, position: int, found: list[Match]) -> list[Match]:
        """The comma that speech leaves out after a room: "visit the hall the study and the bath"."""
        if not self._ends_room(position):
            return []
        if self.words[position].text == "the" and any(self._ends_room(position + n) for n in range(2, 5)):
            return [Match("NOUN_JOINT", ",", 0)]
        starts_clause = any(match.terminal in ("VERB", "_DONT") for match in found)
        return [Match("JOINT", ",", 0)] if starts_clause and not any(m.terminal == "HEAD" for m in found) else []

    def _ends_room(self, end: int) -> bool:
        last = [word.text for word in self.words[max(0, end - 3) : end]] if end <= len(self.words) else []
        return any(self._lexicon.things.means_rooms(" ".join(last[start:])) for start in range(len(last)))

    def _room_by_colour(self, position: int) -> list[Match]:
        """ "Go to blue via red"."""
        before, word = [each.text for each in self.words[max(0, position - 2) : position]], self.words[position].text
        if not before or word not in COMMON_QUALITIES or before[0] == "next":
            return []
        is_listed = before[-1] in ("and", "or", ",") and position - 2 in self._colours
        if not (is_listed or before[-1] in _BEFORE_ROOMS or " ".join(before) in _BEFORE_ROOMS):
            return []
        self._colours.add(position)
        things = self._lexicon.things
        having, rooms = things.with_quality(word), things.find("room").own
        if things.has(f"{word} room"):
            return [Match("HEAD", Head(f"{word} room"), 1)]
        only_rooms = having and all(name in rooms for name in having)
        return [Match("REFERENCE", Description("room", "the", (Property(word),)), 1)] if only_rooms else []

    def _is_misread(self, position: int, match: Match) -> bool:
        """ "But" is "except" only after "all" or a plural, and "if you open it" is no test of the starting state."""
        if match.terminal == "_EXCEPT" and match.length == 1 and self.words[position].text == "but":
            earlier = (word.text for word in self.words[max(0, position - _REACH_OF_BUT) : position])
            is_noun = self._lexicon.things.is_common_noun
            return not any(word in WHOLES or any(map(is_noun, singulars(word))) for word in earlier)
        if match.terminal == "NOUN_JOINT" and self.words[position + match.length - 1].text == "else":
            return any(word.text in ("if", "unless") for word in self.words[:position])  # then it is "otherwise"
        if match.terminal in ("HEAD", "COMPOUND") and self.words[position].text == "case":  # "in that case"
            before = [word.text for word in self.words[max(0, position - 2) : position]]
            return before in (["in", "that"], ["in", "any"]) and not self._lexicon.things.has("case")
        if match.terminal == "ORDER" and self.words[position + match.length - 1].text == "as" and match.length < 3:
            return [word.text for word in self.words[position + match.length :][:1]] != ["you"]
        if match.terminal in ("ADJECTIVE", "PREPOSITION") and match.value in ("nearest", NEAREST_TO):
            last, *after = (word.text for word in self.words[position + match.length - 1 :][:2])
            compares = any(word in ("to", "my", *_ARTICLES) for word in after)  # "nearest (to) the bed"
            return last in ("nearest", "closest") and compares == (match.terminal == "ADJECTIVE")
        if match.terminal != "IF" or not match.length or self.words[position].text == ",":
            return False
        after = [word.text for word in self.words[position + match.length :][:2]]
        return len(after) == 2 and after[0] == "you" and after[1] in self._lexicon.verbs and after[1] not in _HAVING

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
            for terminal, value in _CLOSED_PHRASES.get(phrase, ()):
                yield Match(terminal, value, length)
            written = self.text[words[0].start : word.end]
            paused = paused or word.text in _PAUSES
            if paused or not (first[0].isalnum() and word.text[-1].isalnum()) or word.text == "'s":
                if self._lexicon.things.spells(written):
                    yield Match("HEAD", Head(written), length)
                elif length == 2 and word.text == "'s" and self._is_quality_alone(first):  # "the men's changing room"
                    yield Match("MODIFIER", first, length)
            elif length > 1 and word.text in _ARTICLES:  # "room a", "labelled A"
                if self._lexicon.things.has(written):
                    yield Match("HEAD", Head(written), length)
                elif written.endswith("A") and self._lexicon.things.with_quality(phrase):
                    yield Match("ADJECTIVE", phrase, length)
            else:
                yield from self._statement(said, length)
                yield from self._storey(said, length) if self._lexicon.things.has_storeys else ()
                following = self.words[position + length].text if position + length < len(self.words) else ""
                yield from self._nouns(written, said, following)
                if length <= 6:
                    yield from self._open_classes(phrase, said, forms, length)

    def _statement(self, said: list[str], length: int) -> Iterator[Match]:
        """ "the hand is empty", for a predicate with no arguments."""
        entries = self._lexicon.entries
        if entries.statements or entries.movers:
            key = "".join(word for word in said if word not in _UNSTRESSED)
            if key in entries.statements and said[-1] not in _UNSTRESSED:
                yield Match("VERB", key, length)
                yield Match("GERUND", key, length)  # so that it can follow "make sure that" and "if"
            if key in entries.closings and said[-1] == key and said[-2:-1] in (["is"], ["be"]) and said[0] != "be":
                yield Match("TAIL", "", length)
            if key in entries.movers and said[-1] == key and (length == 1 or said[:-1] == ["the"]):
                yield Match("REFERENCE", YOU, length)

    def _storey(self, said: list[str], length: int) -> Iterator[Match]:
        """ "the second floor", "floor 2", "upstairs", where rooms have such an attribute."""
        words = said[said[0] == "the" :]
        if not 0 < len(words) < 3:
            return
        spellings = (" ".join(words), *_renumbered(*words))
        if quality := next(filter(None, map(self._lexicon.things.storey, spellings)), None):
            rooms = Storey("room", "a", (Property(quality),))
            yield Match("REFERENCE", rooms, length)
            if said[0].endswith("stairs"):
                yield Match("PLACE", rooms, length)
                yield Match("MODIFIER", quality, length)

    def _nouns(self, written: str, said: list[str], following: str) -> Iterator[Match]:
        things, length = self._lexicon.things, len(said)
        if length > 1 and said[0] in _ARTICLES and not things.spells(written):
            return
        is_spoken = said[0] in ORDINALS or not _SPOKEN.keys().isdisjoint(said[1:])
        if length > 1 and is_spoken and not things.is_noun(written):
            written = _in_digits(said)
        if length == 2 and not things.is_noun(written):
            written = next(filter(things.has, _renumbered(*written.lower().split()[:2])), written)
        if length == 3 and said[1] == "of" and not things.has(written):  # "bottle of water", for a water bottle
            turned = f"{said[2]} {said[0]}"
            written = turned if any(map(things.has, [turned, *singulars(turned)])) else written
        if length == 2 and not things.is_noun(written) and not self._is_word(said[0]):
            written = things.abbreviated(*said) or written
        heads = [Head(written)] if things.is_noun(written) else []
        heads += [Head(noun, plural=True) for noun in singulars(written) if things.is_common_noun(noun)][:1]
        if len(heads) > 1 and not things.has(written) and things.has(heads[1].noun):
            heads.reverse()
        modifies = bool(heads) and (self._can_modify(written) or things.is_a(written, following))
        if modifies and not heads[0].plural and not self._lexicon.is_adjective(written):
            yield Match("COMPOUND", written, length)
        for head in heads:
            yield Match("HEAD", head, length)

    def _is_quality_alone(self, word: str) -> bool:
        things = self._lexicon.things
        return bool(things.with_quality(word)) and not things.has(word)

    def _is_word(self, word: str) -> bool:
        """Other than a noun."""
        return word in _CLOSED_WORDS or word in self._lexicon.verbs or self._lexicon.is_adjective(word)

    def _can_modify(self, noun: str) -> bool:
        """ "the kitchen table" and "the room 4 door", but not "Anna soup" or "mug1 table2"."""
        things = self._lexicon.things
        return " " in noun or (things.is_common_noun(noun) and not things.is_person(noun)) or things.is_room(noun)

    def _open_classes(self, phrase: str, said: list[str], forms: list[tuple[str, str]], length: int) -> Iterator[Match]:
        lexicon = self._lexicon
        rest = "".join([" " + word for word in said[1:] if word not in _ARTICLES])
        plain = said[0] + rest
        if lexicon.is_adjective(phrase) or (plain != phrase and lexicon.is_adjective(plain)):
            adjective = phrase if lexicon.is_adjective(phrase) else plain
            if said[0] not in _PLACES:
                yield Match("COMPOUND" if lexicon.things.has(phrase) else "MODIFIER", adjective, length)
            yield Match("ADJECTIVE", adjective, length)
        if lexicon.is_relation(plain):
            yield Match("RELATION" if said[0].endswith("s") else "PREPOSITION", plain, length)
        for terminal, stem in forms:
            if key_of(stem + rest) in lexicon.verbs or (
                stem + rest in _SHORTHANDS and lexicon.is_relation("placed on")
            ):
                yield Match(terminal, stem + rest, length)
            if terminal != "DONE" and lexicon.is_relation(finite := with_s(stem) + rest):
                yield Match("RELATION" if terminal == "VERB" else "PREPOSITION", finite, length)

    def _numbers(self, position: int) -> Iterator[Match]:
        """ "two", "exactly two", "two more", "two of"."""
        words = [word.text for word in self.words[position : position + 8]]
        skipped = next((n for n in (3, 2, 1) if " ".join(words[:n]) in COUNTING), 0)
        digits = words[skipped] if skipped < len(words) else ""
        count = int(digits) if digits.isdecimal() and len(digits) < 7 else NUMBERS.get(digits)
        length = skipped + 1
        for end in range(skipped + 1, min(skipped + 3, len(words)) + 1):
            if dozens := DOZENS.get(" ".join(words[skipped:end])):
                count, length = dozens, end
        if not count:
            return
        more = words[length : length + 1] == ["more"]
        others = (OTHER,) if more or words[0] == "another" else ()
        determiner, extra = COUNTING.get(" ".join(words[:skipped]), ("a", 0))
        quantifier = Quantifier(determiner, count + extra, others)
        length += more
        if words[length : length + 1] == ["of"]:
            yield Match("QUANTIFIER", quantifier, length + 1)
        yield Match("NUMBER", quantifier, length)


def _plainly(word: re.Match[str]) -> str:
    if word[0] in _ASIDES:
        return ","
    return "'s" if word[0] in ("s", "S") and word.string[: word.start()][-1:].isalpha() else word[0].lower()  # "thats"


def _in_digits(said: list[str]) -> str:
    """ "room one oh one" is "room 101", and "locker twenty one" is "locker 21"."""
    written = " ".join(str(_SPOKEN.get(word, ORDINALS.get(word, word))) for word in said)
    return re.sub(r"(?<=\d) (?=\d)", "", re.sub(r"(?<=\b[2-9])0 (?=[1-9]\b)", "", written))


def _renumbered(first: str, second: str = "") -> Iterator[str]:
    """ "floor 2", "2nd floor" and "second floor" are one place."""
    for number, (word, short) in enumerate(ORDINALS.items(), 1):
        if noun := second if first in (word, short) else first if second == str(number) else "":
            yield from (f"{word} {noun}", f"{short} {noun}", f"{noun} {number}") if noun in STOREYS else ()


def _reach(match: Match, word: str) -> float:
    """How long a match counts as. What joins clauses is tried before what joins nouns, and a bare comma first."""
    if word == "the" and match.terminal == "ADJECTIVE":  # "the nearest", with no noun to follow
        return 0.1
    if match.terminal in (
        "NOUN_JOINT",
        "SIBLING",
        "VERB_JOINT",
        "_WITH",
        "_PAUSE",
        "_WHEREVER",
        "ALTERNATIVE",
        "_BOTH",
    ):
        return match.length / 10
    return match.length - (word == "," and match.terminal == "PREPOSITION")
