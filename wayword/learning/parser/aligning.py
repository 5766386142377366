"""Labels for a sentence whose goal is known: a search for a labelling that means that goal."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.lowering import ground
from wayword.grounding.neural.decoding import Frame, Labelling, Span, labellings
from wayword.grounding.neural.labels import CLASSES
from wayword.grounding.neural.readings import Frames
from wayword.grounding.outcomes import Grounded, attempt
from wayword.learning.parser.examples import Example, Job, Mention, Token, labelled
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.formulas import Formula, conjuncts
from wayword.planner.outcomes import Solved
from wayword.planner.replay import InvalidPlan, replay
from wayword.planner.solve import solve
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

MAX_MENTIONS = 6
SECONDS_A_PLAN = 2.0
_ONE_PLACE = [act for act in CLASSES["act"] if act not in ("none", "other", "patrol", "put", "exist")]
_OPENERS = frozenset({"the", "a", "an", "my", "that", "this", "those", "some", "all", "both", "every", "two", "three"})


class Meaning:
    """A goal, to compare others with."""

    def __init__(self, goal: Formula, world: World) -> None:
        self.goal, self._world = goal, world
        self._shown = self._solved(goal)

    def is_same(self, goal: Formula) -> bool:
        """Written alike, or else each is met by the other's plan."""
        if set(conjuncts(goal)) == set(conjuncts(self.goal)):
            return True
        return self.allows(goal) and self._meets(self._solved(goal), self.goal)

    def allows(self, goal: Formula) -> bool:
        return self._meets(self._shown, goal)

    def _solved(self, goal: Formula) -> Solved | None:
        try:
            outcome = solve(goal, self._world, Deadline(SECONDS_A_PLAN))
        except OutOfTime:
            return None
        return outcome if isinstance(outcome, Solved) else None

    def _meets(self, solved: Solved | None, goal: Formula) -> bool:
        try:
            return solved is not None and bool(replay(solved.actions, goal, self._world))
        except InvalidPlan:
            return False


def aligned(text: Frames, meaning: Meaning, world: World) -> Example | None:
    """From the network's own labellings if one is right, and else from the goal's parts. None if neither serves."""
    own = list(labellings([word.text for word in text.words], text.scores))
    mentions = (own[0].spans, _noun_phrases(text, world))
    built = (_from_parts(text, spans, meaning, world) for spans in mentions if len(spans) <= MAX_MENTIONS)
    for candidates in (own, built):
        for labelling in candidates:
            goal = _goal(text, labelling, world)
            if goal is not None and meaning.is_same(goal):
                return _example(text, labelling)
    return None


def _goal(text: Frames, labelling: Labelling, world: World) -> Formula | None:
    try:
        outcome = attempt(partial(ground, world=world), text.tree(labelling))
    except NotUnderstood:
        return None
    return outcome.goal if isinstance(outcome, Grounded) else None


def _noun_phrases(text: Frames, world: World) -> dict[int, Span]:
    """Each run of the world's nouns, with the adjectives and determiners before it."""
    words, marks, lexicon = ["", *(word.text for word in text.words)], [0, *text.marks], lexicon_of(world)

    def leads(place: int) -> bool:
        word = words[place]
        describes = bool(marks[place]) or lexicon.is_adjective(word)
        return word in _OPENERS or word == "'s" or (describes and word not in ("on", "off", "me"))

    spans: dict[int, Span] = {}
    start = len(words)
    for end in range(len(words) - 1, 0, -1):
        if end < start and (marks[end] or words[end] in ("it", "them")):
            start = end
            while marks[end] and words[start] not in _OPENERS and leads(start - 1):
                start -= 1
            spans[start] = Span(tuple(range(start, end + 1)), 0)
    return dict(sorted(spans.items()))


def _from_parts(text: Frames, spans: Mapping[int, Span], meaning: Meaning, world: World) -> Labelling:
    """For each mention, a job that is among the goal's parts or that the goal's plan gets done."""
    frames: dict[int, Frame] = {}
    wanted = set(conjuncts(meaning.goal))
    for frame in _possible_frames(list(spans)):
        if frame.anchor in frames:
            continue
        goal = _goal(text, Labelling((frame,), spans, {}, 0.0), world)
        is_taken = any(frame.anchor in other.roles.values() for other in frames.values())
        if goal is None or is_taken:
            continue
        is_deed = frame.mood == "do" and frame.act not in ("go", "exit") and not world.holds(goal)
        if set(conjuncts(goal)) <= wanted or (is_deed and meaning.allows(goal)):
            frames[frame.anchor] = frame
    used = {start: spans[start] for frame in frames.values() for start in frame.roles.values()}
    covered = {position for span in used.values() for position in span.positions}
    loose = {position: "cue" for position in range(1, len(text.words) + 1) if position not in covered}
    return Labelling(tuple(frames[anchor] for anchor in sorted(frames)), used, loose, 0.0)


def _possible_frames(starts: Sequence[int]) -> Iterator[Frame]:
    plain = Frame(0, "put", "do", "none", "none", "none", {}, 0, 0, 0)
    for mood in ("do", "never"):
        for role in ("to", "beside"):
            for thing, place in permutations(starts, 2):
                yield replace(plain, anchor=thing, mood=mood, roles={"object": thing, role: place})
        yield from (
            replace(plain, anchor=s, act=act, mood=mood, roles={"object": s}) for act in _ONE_PLACE for s in starts
        )


def _example(text: Frames, labelling: Labelling) -> Example:
    tokens = {place: Token(word.text, labelling.loose.get(place, "cue")) for place, word in enumerate(text.words, 1)}
    mentions = {
        start: Mention("", [tokens[place] for place in span.positions]) for start, span in labelling.spans.items()
    }
    for start, span in labelling.spans.items():
        mentions[start].refers = mentions.get(span.refers) if span.refers < start else None
    jobs = {}
    for frame in labelling.frames:
        classes = {name: getattr(frame, name) for name in CLASSES if name != "tag"}
        shares = frame.roles["object"] != frame.anchor
        roles = {role: mentions[start] for role, start in frame.roles.items()}
        jobs[frame.anchor] = Job(classes, tokens[frame.anchor] if shares else None, roles, shares_object=shares)
    for frame in labelling.frames:
        jobs[frame.anchor].follows, jobs[frame.anchor].depends = jobs.get(frame.follows), jobs.get(frame.depends)
    return labelled(list(tokens.values()), list(jobs.values()), text.marks)
