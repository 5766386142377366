"""Terminals that depend on what came before, and those that stand for no word: what speech and haste leave out."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.scanning.degrees import (
    ages_at,
    comparisons_at,
    extremes_at,
    is_comparative,
    is_superlative,
    use_ends_at,
    uses_at,
)
from wayword.grammar.scanning.messages import Messages
from wayword.grammar.scanning.misreadings import are_listed
from wayword.grammar.scanning.numbers import amounts_at
from wayword.grammar.scanning.sentence import ARTICLES
from wayword.grammar.scanning.times import clock_times_at, durations_at
from wayword.grammar.tokens import Scanner
from wayword.grammar.words.closed_classes import THING, Head
from wayword.logic.instructions import ONE, YOU, Description, Pronoun, Property
from wayword.worlds.lexicon.object_words import COMMON_QUALITIES

_PHRASE_ENDS = frozenset({"HEAD", "REFERENCE", "PLACE", "PARTICLE", "PROPERTY", "CLOCK", "DURATION"})
_CLAUSE_STARTS = frozenset({"VERB", "_DONT", "_TELL", "_ASK", "_MAKE_SURE", "FIND_OUT", "COUNT", "_REPORT_BACK"})
_TALK = frozenset({"SIGNAL", "SMALL_TALK", "ANSWER", "WORK_QUESTION", "JOB_SIGNAL", "_STOP_DOING"})
_ASKING = frozenset({"WHERE_IS", "WHAT", "WHICH", "IS"})
_OPENERS = frozenset({"JOINT", "SMALL_TALK", "ANSWER", "BREAK", "_STOP"})
_NOUN_STARTS = ("HEAD", "THE", "QUANTIFIER", "OWNER")
_DIRECTIONS = ("to", "into", "onto", "in", "on", "next to")
_SWITCHED = (("PARTICLE", "on"), ("PARTICLE", "off"))
_REACH_OF_A_LIST = 16  # in words


class Terse(NamedTuple):
    """What shows that words with no verb are an order."""

    is_polite: bool
    has_article: bool


class Gaps:
    def __init__(self, scanner: Scanner) -> None:
        self._sentence, self._matches = scanner.sentence, scanner.matches
        self._lexicon = scanner.sentence.lexicon
        self._messages = Messages(scanner.sentence, scanner.matches)

    def matches(self, position: int, accepted: Collection[str], previous: Match) -> Iterator[Match]:
        """All that could begin at a word, likeliest first."""
        yield from self.surely(position, accepted, previous)
        found = self._matches(position)
        if position not in self._opening:  # "Find the mug. Hold it." has no signal
            found = sorted(found, key=lambda match: match.terminal in _TALK)
        elif self._sentence.at(position) in word_class("finite") and self._sentence.at(position + 1) != "of":
            found = [
                m for m in found if m.length > 1 or m.terminal not in ("HEAD", "COMPOUND", "MODIFIER")
            ]  # "can jam go"
            found = [m for m in found if m.terminal != "JOINT" or self._sentence.at(position) != "should"]
        elif self._sentence.at(position) == "what":  # it opens a question
            found = [match for match in found if match.terminal not in ("REFERENCE", "WHICHEVER")]
        if previous.terminal == "HEAD" and self._lexicon.things.has(
            f"{previous.value.noun} {self._sentence.at(position)}"
        ):
            found = [match for match in found if match.terminal != "HEAD"]  # "coffee maker" is one noun
        yield from found
        yield from self.possibly(position, accepted, previous)
        yield from ages_at(self._sentence, position)
        yield from self._unsaid(position, accepted, previous)

    def surely(self, position: int, accepted: Collection[str], previous: Match) -> Iterator[Match]:
        """Those that are tried before the plain matches of a word."""
        sentence = self._sentence
        if not sentence.at(position):
            return
        if "MESSAGE" in accepted:
            yield from self._messages.surely_at(position, previous)
        if "CLOCK" in accepted:
            yield from clock_times_at(sentence, position)
        if "DURATION" in accepted:
            yield from durations_at(sentence, position)
        if "AMOUNT" in accepted or "NUMERAL" in accepted:
            yield from amounts_at(sentence, position)
        if "COMPARED" in accepted:
            yield from comparisons_at(sentence, position)
        if previous.terminal in ("_WITH_AMOUNT", "_HAS_AMOUNT", "BE"):
            yield from extremes_at(sentence, position)
        if "SCALE" in accepted and self._lexicon.is_measure(sentence.at(position)):
            yield Match("SCALE", sentence.at(position), 1)
        if "USE" in accepted:
            yield from uses_at(sentence, position)
        if "USE_END" in accepted:
            yield from use_ends_at(sentence, position)
        if previous[:2] == ("PREPOSITION", "with") and sentence.at(position) in ("something", "anything"):
            yield from self._contents(position)
        if previous.terminal == "BE" and sentence.at(position) == "inside" and sentence.pauses_at(position + 1):
            yield Match("PLACE", Pronoun("there"), 1)
        if previous.terminal == "NOUN_JOINT" and sentence.said[position : position + 2] == ["back", "to"]:
            yield Match("PREPOSITION", "to", 2)
        if sentence.at(position) == "and" and (onward := sentence.at(position + 1)) in ("onto", "into"):
            yield from [Match("PREPOSITION", onward, 2)] * bool({"off", "out"} & {*sentence.said[:position]})
        comma = sentence.at(position) == ","
        word = sentence.at(position + comma)
        is_ridden = (
            word == "in"
            and previous.terminal in ("HEAD", "PARTICLE")
            and {"lift", "elevator"} & {*sentence.said[position:][:3]}
        )
        if (word in ("by", "using", "taking") or is_ridden) and self._is_way(position + comma, previous):
            yield Match("PREPOSITION", "via", 1 + comma)

    def possibly(self, position: int, accepted: Collection[str], previous: Match) -> Iterator[Match]:
        """Those that are tried after them."""
        sentence = self._sentence
        if "MESSAGE" in accepted and sentence.at(position):
            yield from self._messages.possibly_at(position)
        if "JOB" in accepted and (length := sentence.class_at("light_article", position)):
            verbs = (match for match in self._matches(position + length) if match.terminal == "VERB")
            yield from (Match("JOB", verb.value, length + verb.length) for verb in verbs)
        if "STRANDED" in accepted:
            links = (match for match in self._matches(position) if match.terminal in ("PREPOSITION", "RELATION"))
            yield from (match._replace(terminal="STRANDED") for match in links)
            states = (match for match in self._matches(position) if match.terminal == "ADJECTIVE")
            yield from (Match("STRANDED", Property(match.value), match.length) for match in states)
        if previous.terminal == "MODIFIER" and self._is_room_colour(position, previous):
            yield Match("HEAD", Head("room"), 0)
        if "HEAD" in accepted and self._needs_no_noun(position, previous):
            yield Match("HEAD", Head(ONE, plural=previous.terminal in ("NUMBER", "THE")), 0)

    def _unsaid(self, position: int, accepted: Collection[str], previous: Match) -> Iterator[Match]:
        sentence, word = self._sentence, self._sentence.at(position)
        if previous.terminal == "VERB" and position > min(self._nouns, default=position):
            yield from self._object(position, previous)
        if previous.terminal in ("VERB", "GERUND") and self._bans_any(position, previous):
            yield Match("REFERENCE", Description("place", "a"), 0)
        if not word:
            return
        if previous[:2] in (("VERB", "go"), ("VERB", "head")) and word in ("the", "everywhere"):
            yield Match("PREPOSITION", "to", 0)
        is_next_switch = previous[:2] in _SWITCHED and ("PARTICLE", sentence.said[-1]) in _SWITCHED  # "tv off fan on"
        if is_next_switch or (previous.terminal == "HEAD" and self._lists_on(position, previous)):
            yield Match("NOUN_JOINT", ",", 0)
        if previous.terminal in ("HEAD", "REFERENCE") and word == "out" and sentence.at(position + 1) in ("the", "my"):
            yield Match("PREPOSITION", "out of", 1)
        if previous.terminal in _PHRASE_ENDS and self._begins_clause(position):
            yield from self._clause_joints(position, previous)
        if previous.terminal in ("SMALL_TALK", "_SPEAKING") or previous[:2] == ("SIGNAL", "stop"):
            begins = {match.terminal for match in self._matches(position)}
            yield from [Match("BREAK", "pause", 0)] * bool(begins & {*_CLAUSE_STARTS, *_TALK, *_ASKING, "JOINT"})
        if "NEW_WORD" in accepted and word.isalpha() and sentence.pauses_at(position + 1):
            yield from [Match("NEW_WORD", word, 1)] * (not any(match.length for match in self._matches(position)))
        if "_SHOULD" in accepted and ("BE", "keep") in (match[:2] for match in self._matches(position)):
            yield from [Match("_SHOULD", "", 0)] * (previous.terminal == "HEAD")  # "the blind stays shut"
        if "_NOTICE" in accepted and word in ("no", "nothing"):
            yield Match("_NOTICE", "", 0)
        if "_FORBIDDEN" in accepted and any(match.terminal == "GERUND" for match in self._matches(position)):
            yield Match("_FORBIDDEN", "", 0)
        if "_FRONTED" in accepted and any(match.terminal == "PREPOSITION" for match in self._matches(position)):
            yield Match("_FRONTED", "", 0)
        if position in self._opening:
            yield from (Match("_ELLIPTIC", "", 0), Match("_NAMED", "", 0))
            if word == "any" and (sentence.said[-1] == "?" or len(sentence.said) > position + 3):
                yield Match("_IS_THERE", "", 0)
            elif sentence.said[-1] != "?":
                yield Match("VERBLESS", Terse(sentence.is_polite, word in ARTICLES), 0)
            yield from [Match("_ALONE", "", 0)] * (sentence.at(position - 1) != "to")

    @cached_property
    def _opening(self) -> set[int]:
        """The positions with nothing before them but greetings and the like."""
        reached = [0]
        for position in reached:
            steps = {position + match.length for match in self._matches(position) if match.terminal in _OPENERS}
            reached += steps - set(reached)
        return set(reached)

    @cached_property
    def _nouns(self) -> list[int]:
        positions = range(len(self._sentence.words))
        return [i + match.length for i in positions for match in self._matches(i) if match.terminal == "HEAD"]

    def _object(self, position: int, verb: Match) -> Iterator[Match]:
        """ "Take the bag and give to Alex"."""
        goes_on = any(m.terminal == "PREPOSITION" and m.value in _DIRECTIONS for m in self._matches(position))
        if goes_on and not self._lexicon.is_visit(verb.value, ["to"], ever=True):
            yield Match("REFERENCE", Pronoun("them" if self._names_several(position) else "it"), 0)

    def _names_several(self, end: int) -> bool:
        """Whether the words before have a plural or a list."""
        for position in range(end):
            is_verb = any(match.terminal == "VERB" for match in self._matches(position))
            is_listed = self._sentence.at(position - 1) == "and" and position - 1 in self._nouns and not is_verb
            for match in self._matches(position):
                if (match.terminal == "HEAD" and match.value.plural) or (is_listed and match.terminal in _NOUN_STARTS):
                    return True
        return False

    def _contents(self, position: int) -> Iterator[Match]:
        """The "something hot" of "with something hot in it"."""
        for state in (match for match in self._matches(position + 1) if match.terminal == "ADJECTIVE"):
            if any(match.terminal == "_IN_IT" for match in self._matches(position + 1 + state.length)):
                yield Match("REFERENCE", Description(THING, "a", (Property(state.value),)), 1 + state.length)

    def _bans_any(self, position: int, verb: Match) -> bool:
        """ "Never mop after ten" is about whatever could be mopped."""
        is_ban = self._sentence.at(position - verb.length - 1) in ("never", "don't", "not", "no")
        goes_on = any(m.terminal in ("AT_CLOCK", "FROM_CLOCK", "PREPOSITION", "PLACE") for m in self._matches(position))
        is_first = all(end >= position for end in self._nouns)
        is_whole = self._lexicon.accepts(verb.value, set()) or any(s.visit for s in self._lexicon.verbs.of(verb.value))
        return is_ban and is_first and not is_whole and (goes_on or self._sentence.ends_at(position))

    def _is_way(self, position: int, previous: Match) -> bool:
        """ "to the nursery by the stairs" names a route, as there is only one nursery. "the room by" does not."""
        things = self._lexicon.things
        if previous.terminal == "HEAD":
            follows_goal = things.means_rooms(previous.value.noun) and len(things.find(previous.value.noun).own) == 1
        else:
            follows_goal = previous.terminal in ("PLACE", "PARTICLE", "VERB")
        after = self._matches(position + 1 + (self._sentence.at(position + 1) in ARTICLES))
        nouns = (match.value.noun for match in after if match.terminal == "HEAD")
        is_passed = self._sentence.at(position - previous.length - 2) in ("leave", "enter", "exit")
        return follows_goal and any(
            things.means_rooms(n) or (is_passed and n.endswith(("door", "gate"))) for n in nouns
        )

    def _is_room_colour(self, position: int, colour: Match) -> bool:
        """ "through the red room to the green"."""
        things = self._lexicon.things
        if colour.value not in COMMON_QUALITIES or not {"room", "rooms"} & {*self._sentence.said}:
            return False
        is_last = not any(m.terminal in ("HEAD", "MODIFIER", "MODIFIER_JOINT") for m in self._matches(position))
        has_room = any(name in things.find("room").own for name in things.with_quality(colour.value))
        return has_room and (is_last or self._sentence.ends_at(position))

    def _needs_no_noun(self, position: int, previous: Match) -> bool:
        """ "the heaviest", "the three that weigh least"."""
        if any(match.terminal == "HEAD" and match.length for match in self._matches(position)):
            return False
        if previous.terminal == "THE":
            return self._sentence.at(position - 1) == "those" and self._sentence.at(position) in (
                "that",
                "which",
                "who",
            )
        if previous.terminal == "NUMBER":
            return self._sentence.at(position - previous.length - 1) in ("the", "which", "what")
        word = previous.value.word if isinstance(previous.value, Property) else previous.value
        is_degree = previous.terminal == "MODIFIER" and (
            word not in ("nearest", "farthest", "middle") or self._sentence.at(position) == "of"
        )
        return is_degree and (
            word == "nth" or is_superlative(word, self._lexicon) or is_comparative(word, self._lexicon)
        )

    def _lists_on(self, position: int, previous: Match) -> bool:
        """ "the apple the bread and the milk". After a person, the next noun is what they get."""
        sentence = self._sentence
        begins = sentence.at(position) in (*ARTICLES, "my") or any(
            m.terminal == "NUMBER" for m in self._matches(position)
        )
        if (
            self._messages.names_someone(position) and sentence.at(position + 1) in ARTICLES
        ):  # "... the pen Ann the ink"
            return self._lexicon.things.sort_of(previous.value.noun) == "portable"
        if are_listed(sentence, position - previous.length, position):
            return True
        later = sentence.said[position + 2 : position + _REACH_OF_A_LIST]
        return (
            begins
            and ("and" in later or "or" in later)
            and self._lexicon.things.sort_of(previous.value.noun) != "person"
        )

    def _clause_joints(self, position: int, previous: Match) -> Iterator[Match]:
        """None where the verb may be its noun's own: "Ann put it there", "have Ann wash it", "she can wash it"."""
        sentence, is_noun = self._sentence, previous.terminal == "HEAD"
        is_person = is_noun and self._lexicon.things.sort_of(previous.value.noun) == "person"
        may_be_past = any(match.terminal == "DONE" for match in self._matches(position))
        is_asked = is_person and "have" in sentence.said[max(0, position - 4) : position]
        has_object = sentence.at(position + 1) in (*word_class("determiner"), *word_class("object_pronoun"))
        if sentence.at(position - 1) in word_class("modal") or is_asked or (may_be_past and not has_object):
            return
        yield from (Match("JOINT", ",", 0), Match("_SO", "", 0))
        is_doer = is_person or previous.value == YOU
        if (is_noun and not is_doer and not previous.value.plural) or (is_doer and not may_be_past):
            yield Match("_AFTER_TOPIC", "", 0)

    def _begins_clause(self, position: int) -> bool:
        """A verb that may be a noun too must have its object after it: not "the lamp switch"."""
        matches = self._matches(position)
        starts = [match for match in matches if match.terminal in _CLAUSE_STARTS]
        if not any(match.terminal in ("HEAD", "ADJECTIVE", "PARTICLE") for match in matches):
            return any(not self._sentence.pauses_at(position + match.length) or match.length > 1 for match in starts)
        objects = (*word_class("determiner"), *word_class("object_pronoun"))
        return any(self._sentence.at(position + match.length) in objects for match in starts)
