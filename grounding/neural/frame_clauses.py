"""One frame as a clause, in the verbs and adjectives of the world's lexicon."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice, product

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import with_properties
from wayword.grounding.neural.decoding import Frame
from wayword.grounding.neural.mentions import Malformed, Mentions
from wayword.grounding.neural.tokenizing import Word, joined
from wayword.logic.instructions import (
    OBJECT,
    SPEAKER,
    YOU,
    Be,
    Clause,
    Description,
    Do,
    Property,
    Reference,
    Role,
    unsettled,
)
from wayword.worlds.lexicon.spelling import key_of, singulars, without_ed, without_ing
from wayword.worlds.lexicon.vocabulary import Lexicon, lexicon_of
from wayword.worlds.world import World

MAX_READINGS = 8
ENDLESS = "That asks for an endless patrol, which has no finite plan."
_VERBS = {
    "go": ("visit", "go"), "exit": ("leave",), "pick": ("pick up",), "put": ("put", "bring", "move"),
    "drop": ("put down",), "on": ("turn on",), "off": ("turn off",),
}  # fmt: skip
_STATES = {
    "open": "open", "close": "closed", "lock": "locked", "unlock": "unlocked", "on": "on", "off": "off",
    "wash": "clean", "heat": "hot", "cool": "cold", "slice": "sliced", "empty": "empty",
}  # fmt: skip
_LONGEST_CONDITION = 10  # in words
_SENSING = frozenset({"looks", "seems", "smells", "tastes", "sounds", "feels"})  # the robot knows only what is so
_CARRYING = ("pick", "fetch", "put", "drop")  # as the network learnt them, these are never done to people
_ROLE_WORDS = {"beside": "next to"}
_PLACING = {"in": "in", "inside": "in", "into": "into", "on": "on", "onto": "onto"}


class JobReader:
    def __init__(self, words: Sequence[Word], mentions: Mentions, world: World) -> None:
        self._words, self._mentions, self._lexicon = words, mentions, lexicon_of(world)

    def clause(self, frame: Frame) -> Clause:
        if frame.act == "patrol":
            raise NotUnderstood(ENDLESS, "endless")
        if frame.act == "other" and not own_verbs(self._words, frame, self._lexicon):
            raise self._unknown(frame)
        if OBJECT not in frame.roles or (frame.act == "put" and not frame.roles.keys() & {"to", "beside"}):
            raise Malformed("Something seems to be missing.")
        if frame.act == "fetch" and self._lacks_a_destination(frame):
            raise Malformed("I cannot tell where that is to go.")
        is_stray = frame.act not in ("put", "other") and bool(frame.roles.keys() & {"to", "beside"})
        if is_stray or len(set(frame.roles.values())) < len(frame.roles):
            raise Malformed("I cannot tell which thing plays which part.")
        mentions = self._mentions
        if frame.mood == "do" and frame.act in _CARRYING and mentions.is_someone(frame.roles[OBJECT]):
            raise Malformed("I cannot tell who is to have what.")
        if frame.mood.startswith("test") and frame.act in _STATES and not self._can_test(frame):
            raise self._unknown(frame)
        options = [
            mentions.exception(s) if role == "except" else mentions.readings(s) for role, s in frame.roles.items()
        ]
        if frame.act != "go":
            mentions.make_topic(frame.roles[OBJECT])
        chosen = (dict(zip(frame.roles, each, strict=True)) for each in islice(product(*options), MAX_READINGS))
        return unsettled([self._reading(frame, fillers) for fillers in chosen])

    def _lacks_a_destination(self, frame: Frame) -> bool:
        """ "Deliver the letters" does not say that they are for the speaker."""
        senses = [
            each for verb in own_verbs(self._words, frame, self._lexicon) for each in self._lexicon.verbs.of(verb)
        ]
        needs_one = all(any("to" in words for words, _ in sense.slots) for sense in senses)
        return bool(senses) and needs_one and not any(word.text in ("me", "us", "here") for word in self._words)

    def _can_test(self, frame: Frame) -> bool:
        """A condition must name a state that the world has: "chipped" is not "hot", nor "she looks cold" a chilling."""
        around = [word.text for word in self._words[max(frame.anchor - 3, 0) : frame.anchor + _LONGEST_CONDITION]]
        named = any(self._lexicon.entries.adjectives.of(word) for word in around[min(frame.anchor, 3) :])
        stems = [stem for word in around for stem in (*without_ed(word), *without_ing(word))]
        done = any(self._lexicon.verbs.of(stem) or self._lexicon.verbs.of(f"{stem} {frame.act}") for stem in stems)
        if not _SENSING.isdisjoint(around):
            return False
        return (named or done or "going" in around) and not self._mentions.is_someone(frame.roles[OBJECT])

    def _reading(self, frame: Frame, fillers: dict[str, Reference]) -> Clause:
        if exception := fillers.pop("except", None):
            group = fillers[OBJECT]
            if isinstance(group, Description) and group.determiner == "the" and group.count > 1:  # "both, but not mine"
                group = replace(group, determiner="all", count=1)
            relation = _PLACING.get(self._before(frame.roles["except"]), "is")  # "except in the bedroom"
            fillers[OBJECT] = with_properties(group, [Property(relation, exception, negated=True)])
        if frame.mood not in ("do", "never") and (state := _state(frame, fillers)):
            return state
        if frame.mood in ("do", "never", "test") and frame.act != "exist":
            for verb, words in self._wordings(frame):
                if len(set(words.values())) == len(words) and self._lexicon.accepts(verb, set(words.values())):
                    return Do(verb, tuple(Role(words[role], filler) for role, filler in fillers.items()))
        raise self._unknown(frame)

    def _wordings(self, frame: Frame) -> Iterator[tuple[str, dict[str, str]]]:
        """Verbs to try, each with the preposition for every role."""
        starts = {role: start for role, start in frame.roles.items() if role != "except"}
        words = {role: _ROLE_WORDS.get(role, role) for role in starts}
        said = {role: self._before(start) for role, start in starts.items() if role != OBJECT}
        if frame.act == "go":
            yield "go", words | {OBJECT: "to"}
        if frame.act == "put" and said.get("to") in _PLACING:
            yield "put", words | {"to": _PLACING[said["to"]]}
        if frame.act == "put":
            yield "bring", words
        yield from ((verb, words) for verb in _VERBS.get(frame.act, (frame.act,)) if frame.act != "other")
        for verb in own_verbs(self._words, frame, self._lexicon):
            yield from ((verb, words | said), (verb, words))

    def _before(self, position: int) -> str:
        return self._words[position - 2].text if position > 1 else ""

    def _unknown(self, frame: Frame) -> NotUnderstood:
        positions = [frame.anchor, frame.verb or frame.anchor]
        said = joined(self._words[min(positions) - 1 : max(positions) + 1])
        return NotUnderstood(f'I do not know how to {"tell" if frame.mood.startswith("test") else "do"} "{said}".')


def verb_for(act: str) -> str:
    return "go to" if act == "go" else _VERBS.get(act, (act,))[0]


def own_verbs(words: Sequence[Word], frame: Frame, lexicon: Lexicon) -> list[str]:
    """The lexicon's verbs that begin at the frame's verb and end before its object, longest first."""
    if not frame.verb:
        return []
    start = frame.roles.get(OBJECT, 0)
    first, *rest = (word.text for word in words[frame.verb - 1 : max(start - 1, frame.verb)])
    stems = (first, *without_ing(first), *without_ed(first), *singulars(first))
    phrases = (" ".join([stem, *rest[:length]]) for length in range(len(rest), -1, -1) for stem in stems)
    return [phrase for phrase in phrases if key_of(phrase) in lexicon.verbs]


def _state(frame: Frame, fillers: Mapping[str, Reference]) -> Be | None:
    subject, negated, others = fillers[OBJECT], frame.mood == "test not", fillers.keys() - {OBJECT}
    if frame.act in _STATES and not others:
        return Be(subject, (Property(_STATES[frame.act], negated=negated),))
    if frame.act == "put" and len(others) == 1 and (role := min(others)) in ("to", "beside"):
        return Be(subject, (Property(_ROLE_WORDS.get(role, "in"), fillers[role], negated),))
    if frame.act == "fetch" and not others:
        return Be(subject, (Property("in", SPEAKER, negated),))
    if frame.act == "go" and not others:
        return Be(YOU, (Property("in", subject, negated),))
    if frame.act == "exist" and frame.mood.startswith("test") and isinstance(subject, Description):
        is_denied = negated or subject.determiner == "no"
        where = [Property("in", fillers[role]) for role in others]
        sought = with_properties(replace(subject, determiner="no") if is_denied else subject, where)
        return Be(sought) if others <= {"from", "to"} else None
    return None
