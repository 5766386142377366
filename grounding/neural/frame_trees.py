"""A labelling as an instruction tree: its jobs put in order, under their conditions and prohibitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.neural.decoding import Frame, Labelling
from wayword.grounding.neural.frame_clauses import JobReader
from wayword.grounding.neural.labels import TIMES
from wayword.grounding.neural.mentions import Malformed, Mentions, Phrases, Verbatim
from wayword.grounding.neural.tokenizing import Word
from wayword.logic.instructions import (
    AtEnd,
    Clause,
    Either,
    If,
    InOrder,
    Keep,
    Never,
    Times,
    Together,
    Whenever,
    together,
)
from wayword.worlds.world import World

_IN_TURN = ("after", "right after", "not before", "once each")
_STRICT = {"once each": " (never out of order nor twice)", "not before": " (never out of order)"}


class _Part(NamedTuple):
    frame: Frame
    clause: Clause


def tree_of(words: Sequence[Word], labelling: Labelling, world: World, phrases: Phrases) -> Clause:
    """Raises NotUnderstood if the labels say that the words cannot be followed, and Malformed if they clash."""
    if not labelling.frames:
        raise NotUnderstood("I found nothing in that to do.")
    reader = JobReader(words, Mentions(words, labelling, phrases), world)
    # In "a, but only once b is so", b is a job that comes first.
    awaited = {frame.follows for frame in labelling.frames} - {frame.depends for frame in labelling.frames}
    frames = [replace(f, mood="do") if f.anchor in awaited and f.mood == "test" else f for f in labelling.frames]
    parts = {frame.anchor: _Part(frame, reader.clause(frame)) for frame in frames}
    tests = {anchor for anchor, part in parts.items() if part.frame.mood.startswith("test")}
    if tests != {frame.depends for frame in labelling.frames if frame.depends} or any(
        parts[t].frame.depends for t in tests
    ):
        raise Malformed("I cannot tell what the condition governs.")
    numbers = [TIMES.get(words[position - 1].text) for position in labelling.tagged("number")]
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


def worded(words: Sequence[Word], labelling: Labelling, world: World) -> str:
    """The labelling's tree as the checker reads it: in plain English, with the speaker's own words for each thing."""
    orders = {frame.order for frame in labelling.frames}
    strictness = next((said for order, said in _STRICT.items() if order in orders), "")
    frames = tuple(replace(frame, order="after") if frame.order in _STRICT else frame for frame in labelling.frames)
    return say(tree_of(words, replace(labelling, frames=frames), world, Verbatim(world))) + strictness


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
        choice = If(parts[test].clause, branches[0], branches[1], test > first.anchor)
        found.append(_Part(first, replace(choice, otherwise_first=bool(then) and first.tie == "unless")))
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
