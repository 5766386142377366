"""What could begin at each word of a change: its own words, and stretches that the instruction grammar reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, islice
from typing import Any

from wayword.grammar.changes.change_classes import (
    CHANGE_WORDS,
    COUNTING_ON,
    LAST_RESORTS,
    NUMBERED,
    OF_THEM,
    SHARED_TERMINALS,
    meaning_of,
)
from wayword.grammar.changes.quantities import quantities_at
from wayword.grammar.changes.stretches import LACKING, StretchBuilder
from wayword.grammar.compiled import word_class
from wayword.grammar.generate.from_trees import listing
from wayword.grammar.lattice import Grammar, Labelling, Match, Matcher, terminals_under
from wayword.grammar.parsing import build
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.scanning.gaps import Gaps
from wayword.grammar.scanning.times import clock_times_at
from wayword.grammar.tokens import Scanner
from wayword.grammar.words.closed_classes import NUMBERS, Quantifier
from wayword.logic.edits import readings_of
from wayword.logic.instructions import (
    ONE,
    Clause,
    Description,
    Do,
    Inquiry,
    Message,
    Property,
    unsettled,
)
from wayword.logic.utterances import Span
from wayword.worlds.lexicon.vocabulary import Lexicon

# For each kind of stretch, the terminal that would come before it in an instruction.
_CARRIERS = {"PHRASE": ("VERB",), "CLAUSE": (), "DEED": (), "FACTS": ("_MAKE_SURE",)}
_VERB_FORMS = {"CLAUSE": ("GERUND",), "DEED": ("GERUND", "DONE")}
_FORMS_AFTER = {"be": ("DONE",), "the": ("GERUND", "VERB")}  # "to be washed", "the washing", "the beep"
_CONTRASTS = ("instead", "rather")
_IN_PLACE_OF = ["in", "place", "of"]
_TAKEN_OVER = {"MARK": "TAIL", "_INSTEAD_OF": "_EXCEPT", "_AS_WELL_AS": "NOUN_JOINT"}
_UNBROKEN = ("PREPOSITION", "HEAD", "COMPOUND", "MODIFIER")
_MOST_STRETCHES = 200
_MOST_LABELLINGS = 4  # of one stretch
# A change has rules of its own for these.
_LEFT_TO_CHANGES = frozenset({"NUMBER", "_STOP", "_WANTS", "_NEEDS", "_BELONGS", "_GIVE", "ASSIGN", "VAGUE"})
_RANK = {terminal: rank for rank, terminal in enumerate(CHANGE_WORDS.terminals)}
_STRETCH = Grammar("stretch")
_PHRASE_TERMINALS = terminals_under("strands")


@dataclass
class _Stretch:
    """Its tree is built only if the change's grammar has a use for it."""

    labellings: list[list[Match]]
    meaning: Clause | NotUnderstood | None = None


class ChangeScanner:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        text = text.replace("\u2019", "'").replace("'ll ", " will ")
        self._scanner, self._builder = Scanner(text, lexicon), StretchBuilder(lexicon)
        self.words, self._lexicon, self._gaps = self._scanner.words, lexicon, Gaps(self._scanner)
        self._english = cache(self._english_matches)
        self._own = cache(self._own_matches)
        self._stretches = cache(self._find_stretches)

    def matches(self, position: int, accepted: Collection[str], _: Match) -> Iterator[Match]:
        if position == len(self.words):
            return
        own, word = self._own(position), self.words[position].text
        if "QUANTITY" in accepted:
            yield from quantities_at(self._scanner, position)
        yield from (match for match in own if match.terminal not in LAST_RESORTS)
        stretches = [match for kind in _CARRIERS if kind in accepted for match in self._stretches(kind, position)]
        yield from sorted(stretches, key=lambda match: (_has_order(match.value), -match.length))
        yield from (match for match in own if match.terminal in LAST_RESORTS)
        forms = _FORMS_AFTER.get(self.words[position - 1].text if position else "", ("GERUND",))
        forms = () if forms == _FORMS_AFTER["the"] and self._lexicon.things.has(word) else forms  # "the lift"
        yield from (Match("DOING", Do(m.value), m.length) for m in self._english(position) if m.terminal in forms)
        if "BARE_VERB" in accepted:
            verbs = (match for match in self._english(position) if match.terminal in ("VERB", "GERUND"))
            yield from (Match("BARE_VERB", Do(verb.value), verb.length) for verb in verbs)
        if "JOB" in accepted:
            yield from self._jobs(position)
        if word in NUMBERS or word == "a" or (word.replace(".", "", 1).isdecimal() and len(word) < 9):
            yield Match("NUMERAL", float(word) if word[0].isdecimal() else NUMBERS.get(word, 1), 1)
        if any(match.terminal in ("VERB", "TAKING") for match in [*own, *self._english(position)]):
            yield Match("_PAUSE", None, 0)
        if word in word_class("joining"):
            yield Match("_BREAK", None, 0)

    def read(self, label: Match) -> Match:
        """With a stretch's tree as its value. Raises NotUnderstood if it has none."""
        if not isinstance(stretch := label.value, _Stretch):
            return label
        if stretch.meaning is None:
            readings: list[Clause] = []
            for labels in stretch.labellings[:_MOST_LABELLINGS]:
                try:
                    readings += _wishes(build(_STRETCH, labels, self._builder))
                except NotUnderstood as refusal:
                    stretch.meaning = stretch.meaning or refusal
            readings = [each for each in readings if isinstance(each, Inquiry)] or readings  # "count" is a verb too
            stretch.meaning = unsettled(readings) if readings else stretch.meaning
        if isinstance(stretch.meaning, NotUnderstood):
            raise stretch.meaning
        return label._replace(value=stretch.meaning)

    def passed_over(self, labels: Sequence[Match]) -> tuple[Span, ...]:
        """Fillers and courtesies."""
        sentence, ends = self._scanner.sentence, accumulate(label.length for label in labels)
        spans = [
            sentence.span(end - label.length, end)
            for label, end in zip(labels, ends, strict=True)
            if label.terminal in ("LEAD", "MARK") and not label.value
        ]
        return tuple(sorted([*sentence.passed_over, *spans]))

    def unknown(self) -> NotUnderstood | None:
        """Names the words that belong to no phrase of either grammar."""
        covered = {
            self.words[start + i]
            for start in range(len(self.words))
            for match in [*self._own(start), *self._english(start)]
            for i in range(match.length)
        }
        words = [f'"{word.text[:80]}"' for word in self._scanner.unknown_words() if word not in covered][:5]
        return (
            NotUnderstood(f"I do not know the word{'s' * (len(words) > 1)} {listing(words)}.", "unknown word")
            if words
            else None
        )

    def lost_at(self, position: int) -> NotUnderstood:
        if not self.words:
            return NotUnderstood("The change is empty.", "empty")
        rest = self.words[position:][:6] if position < len(self.words) - 1 else self.words[-6:]
        return NotUnderstood(
            f'I cannot tell what "{self._scanner.text[rest[0].start : rest[-1].end]}" is to change.', "syntax"
        )

    def _closed(self, position: int) -> list[Match]:
        """Longest first. A comma may come before what closes a remark."""
        said, found = self._scanner.sentence.said, []
        for terminal, name, length in CHANGE_WORDS.phrases_at(said, position):
            terminals = ("MARK", "LEAD") if terminal == "EITHER_END" else (terminal,)
            found += [Match(each, meaning_of(terminal, name), length) for each in terminals]
        if said[position] == ",":
            later = CHANGE_WORDS.phrases_at(said, position + 1)
            found += [Match("MARK", meaning_of(t, name), length + 1) for t, name, length in later if t == "EITHER_END"]
        return sorted(found, key=lambda match: (-match.length, _RANK[match.terminal]))

    def _jobs(self, position: int) -> Iterator[Match]:
        """A verb used as a noun: "a quick wash". In "give her a brush", the brush is a thing."""
        if article := self._scanner.sentence.class_at("light_article", position):
            after = self._scanner.matches(position + article)
            if not any(match.terminal == "HEAD" and self._lexicon.things.has(match.value.noun) for match in after):
                verbs = (match for match in after if match.terminal == "VERB")
                yield from (Match("JOB", Do(verb.value), article + verb.length) for verb in verbs)

    def _is_passive(self, position: int, match: Match) -> bool:
        """ "It needs to be washed" asks for a step, and not for a washed one."""
        end = position + match.length
        if match.terminal != "TAKING" or end == len(self.words) or self.words[end - 1].text != "be":
            return False
        return any(each.terminal == "DONE" for each in self._scanner.matches(end))

    def _is_own_place(self, position: int, match: Match) -> bool:
        """ "Put it in its place" does not mean "instead"."""
        before, last = self.words[max(position - 1, 0)].text, self.words[position + match.length - 1].text
        return match.value == "instead" and last == "place" and before in ("it", "them", "back")

    def _begins_tag(self, position: int) -> bool:
        end = position + self._scanner.sentence.class_at("tag", position)
        return end > position and (
            end == len(self.words) or any(m.terminal in ("_END", "MARK") for m in self._own(end))
        )

    def _own_matches(self, position: int) -> list[Match]:
        """Less those that would cut a longer phrase short: "next to", "first aid kit"."""
        whole = max((m.length for m in self._scanner.matches(position) if m.terminal in _UNBROKEN), default=0)
        whole *= self.words[position].text != ","
        return [
            match
            for match in self._closed(position)
            if match.terminal not in SHARED_TERMINALS
            if match.length >= whole or match.terminal not in ("LEAD", "MARK", "TAKING")
            if match.terminal != "LEAD" or match.length > 1 or self._may_lead(position)
            if match.terminal != "LEAD" or not (self._is_owed_for(position) or self._is_timed_wait(position))
            if not self._is_passive(position, match) and not self._is_own_place(position, match)
        ]

    def _is_owed_for(self, position: int) -> bool:
        sentence = self._scanner.sentence
        return bool(length := sentence.class_at("owing", position)) and sentence.at(position + length) == "for"

    def _is_timed_wait(self, position: int) -> bool:
        """ "Wait ten minutes" is a job, though "wait, ten minutes" is a correction."""
        ends = (position + match.length for match in self._scanner.matches(position) if match.terminal == "_WAIT")
        return any(end < len(self.words) and quantities_at(self._scanner, end) for end in ends)

    def _may_lead(self, position: int) -> bool:
        word, rest = self.words[position].text, self.words[position + 1 :]
        if word not in word_class("interjection") or not rest or not rest[0].text[0].isalnum():
            return True
        begins = {match.terminal for match in self._scanner.matches(position + 1)}
        if word == "wait" and not begins.isdisjoint(("PREPOSITION", "PLACE")):  # "wait in the hall"
            return False
        return word in ("no", "wait") and (
            rest[0].text in ("no", "not", "i") or not begins & {"GERUND", "MODIFIER", "HEAD"}
        )

    def _english_matches(self, position: int) -> list[Match]:
        """Less those that would pass over a word such as "instead" or "too", which means much in a change."""
        if self._begins_tag(position) or [word.text for word in self.words[position : position + 3]] == _IN_PLACE_OF:
            return []
        taken = {(_TAKEN_OVER.get(match.terminal), match.length) for match in self._own(position)}
        found = [
            match
            for match in self._scanner.matches(position)
            if (match.terminal, match.length) not in taken
            if match.terminal == "_DONT"
            or not any(word.text in _CONTRASTS for word in self.words[position : position + match.length])
        ]
        if clock_times_at(self._scanner.sentence, position + 1) and self.words[position].text in ("at", "by"):
            found = [match for match in found if match.terminal != "PREPOSITION" or self._names_a_thing(position + 1)]
        extra = [match for match in self._closed(position) if match.terminal in SHARED_TERMINALS]
        extra += self._amounts(position, found)
        found = [match for match in found if match.terminal not in _LEFT_TO_CHANGES]
        if self.words[position].text == "number" and position + 1 < len(self.words):
            numbers = self._amounts(position + 1, self._scanner.matches(position + 1))
            found += [
                Match("REFERENCE", replace(each.value, properties=(NUMBERED,)), each.length + 1)
                for each in numbers
                if each.terminal == "REFERENCE"
            ]
        if self.words[position].text == "the" and position + 1 < len(self.words):  # "all but the blue"
            adjectives = (match for match in self._scanner.matches(position + 1) if match.terminal == "ADJECTIVE")
            found += [
                Match("REFERENCE", Description(ONE, "the", (Property(m.value),)), m.length + 1) for m in adjectives
            ]
        lacks = self.words[position].text in ("no", "without")
        return [m._replace(value=LACKING) if lacks and m.terminal == "_AVOID" else m for m in extra + found]

    def _names_a_thing(self, position: int) -> bool:
        """ "at 9" is a time, unless there is a room 9 or a noun follows."""
        return any(
            m.terminal in ("HEAD", "QUANTIFIER") for i in (position, position + 1) for m in self._scanner.matches(i)
        )

    def _amounts(self, position: int, matches: list[Match]) -> Iterator[Match]:
        """A number needs no noun: "three", "two of them", "one fewer"."""
        words = [word.text for word in self.words[position : position + 7]]
        for match in (match for match in matches if match.terminal == "NUMBER"):
            length = match.length - (words[match.length - 1] == "more")
            relative = COUNTING_ON.get(words[length]) if length < len(words) else None
            length += relative is not None
            determiner: Any = "exactly" if words[0] == "exactly" else "a"
            properties = (relative,) if relative else match.value.properties
            yield Match("NUMBER", Quantifier(determiner, match.value.count, properties), length)
            if words[length : length + 2] in (["of", "them"], ["of", "those"], ["of", "these"]):
                length, properties = length + 2, (*properties, OF_THEM)
            yield Match("REFERENCE", Description(ONE, determiner, properties, match.value.count), length)

    def _find_stretches(self, kind: str, start: int) -> list[Match]:
        carrier = _CARRIERS[kind]
        search = Labelling(_STRETCH, self._matcher(kind, start), len(self.words))
        by_length: dict[int, list[list[Match]]] = defaultdict(list)
        for labels in islice(search.labellings(start, after=carrier, whole=False), _MOST_STRETCHES):
            by_length[sum(label.length for label in labels)].append(
                [*(Match(each, "", 0) for each in carrier), *labels]
            )
        return [Match(kind, _Stretch(labellings), length) for length, labellings in by_length.items() if length]

    def _matcher(self, kind: str, start: int) -> Matcher:
        """A stretch is one clause: only "if ..., ..." and the like may hold a joint."""
        opens = [match for match in self._english(start) if match.terminal not in ("JOINT", "_POSTURE")]
        opens = [m._replace(terminal="VERB") if m.terminal in _VERB_FORMS.get(kind, ()) else m for m in opens]
        is_complex = any(match.terminal in ("IF", "ORDER") for match in opens)

        def matches(position: int, accepted: Collection[str], previous: Match) -> list[Match]:
            found = opens if position == start else self._english(position) if position < len(self.words) else []
            gaps = self._gaps
            found = [*gaps.surely(position, accepted, previous), *found, *gaps.possibly(position, accepted, previous)]
            is_marked = position < len(self.words) and self.words[position].text == "instead"
            found = [] if is_marked else [self._less_marks(position, match) for match in found]
            if kind == "PHRASE":
                return [match for match in found if match.terminal in _PHRASE_TERMINALS]
            return found if is_complex else [match for match in found if match.terminal != "JOINT"]

        return matches

    def _less_marks(self, position: int, match: Match) -> Match:
        """The "instead" of "tell her to wait instead" is said to the robot."""
        if not isinstance(match.value, Message) or match.value.form == "quotation":
            return match
        end = position + match.length
        for start in range(max(position + 1, end - 2), end):
            if any(Match("MARK", mark, end - start) in self._own(start) for mark in ("instead", "also")):
                before = self._scanner.sentence.typed[slice(*self._scanner.sentence.span(start, end))]
                text = match.value.text.removesuffix(before).rstrip(" ,")
                return Match(match.terminal, replace(match.value, text=text), start - position)
        return match


def _wishes(clause: Clause) -> list[Clause]:
    """In a change, "it goes on the desk" says what is wanted, and not how things are."""
    if wishes := [each for each in readings_of(clause) if not getattr(each, "asserted", False)]:
        return wishes
    raise NotUnderstood("That says how things are, but not what is to change.")


def _has_order(stretch: _Stretch) -> bool:
    """In "wash it before you put it away", the second half is likelier to name a step than to add one."""
    return any(label.value in ("before", "after") or label.terminal == "ORDER" for label in stretch.labellings[0])
