"""A labelling as an instruction tree: its jobs put in order, under their conditions and prohibitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.parser.decoding import Frame, Labelling
from wayword.grounding.parser.jobs import ENDLESS, JobReader
from wayword.grounding.parser.labels import DENIALS, TIMES, denies
from wayword.grounding.parser.mentions import Malformed, Mentions, Phrases
from wayword.grounding.parser.words import Word, joined
from wayword.logic.instructions import (
    AtEnd,
    Clause,
    Description,
    Either,
    If,
    InOrder,
    Keep,
    Never,
    Times,
    Together,
    Whenever,
    nodes,
    together,
)
from wayword.worlds.lexicon import lexicon_of
from wayword.worlds.world import World

_IN_TURN = ("after", "right after", "not before", "once each")
_DELAYS = ("until", "till", "before")
_STATE_WORDS = {
    ("heat", "cool"): ("hot", "warm", "cold", "chilled", "heated"),
    ("wash",): ("clean", "dirty", "washed"),
    ("slice",): ("sliced", "chopped"),
    ("lock", "unlock"): ("locked", "unlocked"),
}
_GENERAL = ("person", "robot", "room", "thing", "object", "location", "agent", "key", "tap", "water", "can")
_FOR_EVER = frozenset(
    """forever endlessly indefinitely infinitely infinite repeatedly continuously constantly perpetually patrol
    cycle""".split()  # noqa: SIM905
)
_ROAMING = frozenset(
    {"visit", "going", "visiting", "moving", "returning", "coming", "reaching", "exploring", "patrolling"}
)
_IN_FULL = {"n't": "not", "nt": "not"}


class LooseDenial(NotUnderstood):
    """A word such as "not" seems to matter, and no job answers to it."""


class _Part(NamedTuple):
    frame: Frame
    clause: Clause


def tree_of(words: Sequence[Word], labelling: Labelling, world: World, phrases: Phrases) -> Clause:
    """Raises NotUnderstood if the labels say that the words cannot be followed, and Malformed if they clash."""
    if beyond := tagged(words, labelling, "beyond"):
        raise NotUnderstood(f'I cannot take "{joined(beyond)}" into account.')
    if not labelling.frames:
        raise NotUnderstood("I found nothing in that to do.")
    if _is_endless(words, labelling):
        raise NotUnderstood(ENDLESS)
    reader = JobReader(words, Mentions(words, labelling, phrases), world)
    # In "a, but only once b is so", b is a job that comes first.
    awaited = {frame.follows for frame in labelling.frames} - {frame.depends for frame in labelling.frames}
    frames = [replace(f, mood="do") if f.anchor in awaited and f.mood == "test" else f for f in labelling.frames]
    parts = {frame.anchor: _Part(frame, reader.clause(frame)) for frame in frames}
    _check_denials(words, labelling)
    _check_leftovers(words, labelling, world)
    _check_rejections(words, labelling, [part.clause for part in parts.values()])
    tests = {anchor for anchor, part in parts.items() if part.frame.mood.startswith("test")}
    if tests != {frame.depends for frame in labelling.frames if frame.depends} or any(
        parts[t].frame.depends for t in tests
    ):
        raise Malformed("I cannot tell what the condition governs.")
    numbers = [TIMES.get(word.text) for word in tagged(words, labelling, "number")]
    if len(numbers) != sum(frame.bound != "none" for frame in labelling.frames) or None in numbers:
        raise Malformed("I cannot tell how many times is meant.")
    asked = [
        _Part(
            frame, _limited(frame, clause, parts.get(frame.depends), numbers.pop(0) if frame.bound != "none" else None)
        )
        for frame, clause in parts.values()
        if frame.anchor not in tests
    ]
    return _arranged(_under_conditions(asked, parts))


def tagged(words: Sequence[Word], labelling: Labelling, tag: str) -> list[Word]:
    return [words[position - 1] for position, given in labelling.loose.items() if given == tag]


def _is_endless(words: Sequence[Word], labelling: Labelling) -> bool:
    """ "forever", "keep going to" and "never stop" are never passed over, unless a limit is set."""
    if any(frame.tie == "until" for frame in labelling.frames):
        return False
    cues = [words[position - 1].text for position in labelling.loose if words[position - 1].text not in ("on", "to")]
    pairs = list(pairwise(cues))
    asks = any(frame.mood == "do" for frame in labelling.frames)
    return (
        (asks and not _FOR_EVER.isdisjoint(cues))
        or (asks and any(first in ("keep", "continue") and second in _ROAMING for first, second in pairs))
        or any(first in ("stop", "cease", "quit") and second in _ROAMING for first, second in pairs)
    )


def _check_denials(words: Sequence[Word], labelling: Labelling) -> None:
    """A "not" that the tags say matters must show in the jobs: two heads have to agree before one is dropped."""
    plain = [frame for frame in labelling.frames if not denies(vars(frame), frame.roles)]
    if any(frame.order in ("not before", "once each") for frame in labelling.frames):
        return  # one strict order answers for the many "not"s that spell it out
    for position, tag in labelling.loose.items():
        if tag == "cue" and (word := words[position - 1].text) in DENIALS:
            governed = (frame for frame in plain if position < frame.verb < frame.anchor and frame.verb <= position + 2)
            is_direct = any(words[position].text not in _DELAYS and frame.mood == "do" for frame in governed)
            if is_direct or len(plain) == len(labelling.frames):
                raise LooseDenial(f'I cannot tell what "{_IN_FULL.get(word, word)}" rules out.')


def _check_rejections(words: Sequence[Word], labelling: Labelling, clauses: list[Clause]) -> None:
    """ "not the big one" may be passed over beside "the small spanner", but not beside "a spanner"."""
    things = (part for clause in clauses for part in nodes(clause) if isinstance(part, Description))
    open_ended = [thing for thing in things if thing.determiner != "the" and not thing.properties]
    nouns = {thing.noun.split()[-1] for thing in open_ended if thing.determiner != "name"}
    for is_aside, run in groupby(enumerate(words, 1), lambda pair: labelling.loose.get(pair[0]) == "aside"):
        said = [word.text for _, word in run]
        denied = next((said[place:] for place, word in enumerate(said) if word in DENIALS), [])
        if is_aside and nouns and "the" in denied and not {*nouns, "one", "ones"}.isdisjoint(denied):
            raise LooseDenial(f'I cannot tell what "{" ".join(denied)}" rules out.')


def _check_leftovers(words: Sequence[Word], labelling: Labelling, world: World) -> None:
    """A word for one of the world's things or states cannot be mere grammar."""
    lexicon, acts = lexicon_of(world), {frame.act for frame in labelling.frames}
    mentioned = {words[position - 1].text for span in labelling.spans.values() for position in span.positions}
    verbs = {words[frame.verb - 1].text for frame in labelling.frames if frame.verb}
    for word in (word.text for word in tagged(words, labelling, "cue") if word.text not in mentioned):
        is_unused_state = any(word in states and not acts & set(served) for served, states in _STATE_WORDS.items())
        names_thing = (
            bool(lexicon.things.strictly(word)) and not lexicon.verbs.of(word) and word not in (*verbs, *_GENERAL)
        )
        if is_unused_state or names_thing:
            raise Malformed(f'I cannot tell what "{word}" is for.')


def _limited(frame: Frame, clause: Clause, other: _Part | None, number: int | None) -> Clause:
    """The job with its mood, its count, and any tie but "if" and "unless"."""
    tie = "none" if frame.tie in ("if", "unless") else frame.tie
    if number is not None and (frame.mood, tie) == ("do", "none"):
        least = {"at least": number, "exactly": number, "more than": number + 1}.get(frame.bound, 0)
        return Times(clause, least, {"at most": number, "exactly": number, "fewer than": number - 1}.get(frame.bound))
    match frame.mood, tie, other, number:
        case "do", "none", _, None:
            return clause
        case "leave", "none", _, None:
            return AtEnd(clause, undisturbed=True)
        case "never" | "keep" | "leave", "none" | "until", _, None:
            return (Never if frame.mood == "never" else Keep)(
                clause, other.clause if other and tie == "until" else None
            )
        case "never", "while", _Part(_, meanwhile), None:
            return Never(Together((clause, meanwhile)))
        case "never", "whenever", _Part(test, trigger), None:
            return Never(InOrder((trigger, clause), said_backwards=test.anchor > frame.anchor))
        case "do", "whenever" | "whenever next" | "only next", _Part(_, trigger), None:
            return Whenever(trigger, clause, immediately=tie != "whenever", only=tie == "only next")
    raise Malformed("I cannot tell when that is meant to hold.")


def _under_conditions(asked: list[_Part], parts: dict[int, _Part]) -> list[_Part]:
    """Neighbours that depend on one test become a single part."""
    found: list[_Part] = []
    for test, group in groupby(asked, lambda part: part.frame.tie in ("if", "unless") and part.frame.depends):
        members = list(group)
        if not test:
            found += members
            continue
        then, otherwise = ([part for part in members if part.frame.tie == tie] for tie in ("if", "unless"))
        first = members[0].frame
        branches = [_arranged(branch) if branch else None for branch in (then, otherwise)]
        found.append(_Part(first, If(parts[test].clause, branches[0], branches[1], test > first.anchor)))
    return found


def _arranged(parts: list[_Part]) -> Clause:
    """Prohibitions hold throughout, so they stand outside the order, but on the side where they were said."""
    jobs = [part for part in parts if not isinstance(part.clause, Never | Keep | Times | Whenever)]
    if any(part.frame.order == "or" for part in parts if part not in jobs):
        raise Malformed('I cannot tell what "or" chooses between.')
    if not jobs:
        return together([part.clause for part in parts])
    leading = parts.index(jobs[0])
    later = [part.clause for part in parts[leading:] if part not in jobs]
    return together([*(part.clause for part in parts[:leading]), *_in_order(jobs), *later])


def _in_order(said: list[_Part]) -> list[Clause]:
    """The jobs as one clause, and then what a strict order rules out."""
    jobs = _sorted(said)
    by_anchor = {part.frame.anchor: part.clause for part in jobs}
    stages: list[list[Clause]] = [[]]
    limits: list[Clause] = []
    for frame, clause in jobs:
        earlier = by_anchor.get(frame.follows)
        if earlier and frame.order == "or":
            stages[-1][-1] = Either((stages[-1][-1], clause))
        elif earlier and frame.order in _IN_TURN:
            stages.append([clause])
            limits += [Never(clause, until=earlier)] if frame.order in ("not before", "once each") else []
            limits += [Times(earlier, 0, 1, until=clause)] if frame.order == "once each" else []
        else:
            stages[-1].append(clause)
    if len(stages) > 1:
        backwards = len(stages) == 2 and jobs[0] != said[0]
        return [InOrder(tuple(map(together, stages)), said_backwards=backwards), *limits]
    if any(part.frame.order == "any order" for part in jobs):
        return [Together(tuple(stages[0]), ends_anywhere=True)]
    return [together(stages[0])]


def _sorted(said: list[_Part]) -> list[_Part]:
    """In the order said, but each job waits for the one that it follows."""
    waiting, jobs = list(said), []
    while waiting:
        pending = {part.frame.anchor for part in waiting}
        ready = next((part for part in waiting if part.frame.follows not in pending), None)
        if ready is None:
            raise Malformed("I cannot tell what comes first.")
        waiting.remove(ready)
        jobs.append(ready)
    return jobs
