"""The frame parser's ranked readings of a text, rescored against the world."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.tokens import Scanner
from wayword.grounding.neural.chores import absent_kinds, chore_readings
from wayword.grounding.neural.decoding import Frame, Labelling, labellings
from wayword.grounding.neural.frame_clauses import own_verbs
from wayword.grounding.neural.frame_trees import tree_of, worded
from wayword.grounding.neural.labels import DENIALS, denies
from wayword.grounding.neural.mentions import Malformed, Phrases
from wayword.grounding.neural.onnx_model import Model
from wayword.grounding.neural.tokenizing import Word, noun_marks, parted
from wayword.grounding.outcomes import Grounded, Grounder, Outcome, Reading, Unmatched, ordered
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import TRUE
from wayword.logic.instructions import Clause, If, nodes
from wayword.worlds.lexicon.spelling import singulars
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

# How much of the network's belief survives in a reading that names something absent, in one whose labels clash,
# and in those that were never looked at.
_ABSENT, _MALFORMED, _UNSEEN = 0.25, 0.1, 0.1
_NEGLIGIBLE = 0.04
_MAX_CHORES = 12
_AGAIN, _VAGUE_TIME, _CHOICE = ("TAIL", "again"), ("VAGUE", ""), ("JOINT", "or")  # as the grammar scans them


@dataclass(frozen=True, slots=True)
class Framed:
    """A labelling and its reading, whose belief is the frame parser's own."""

    labelling: Labelling
    reading: Reading


class Frames:
    """A text, as the frame parser sees it in one world."""

    def __init__(self, words: Sequence[Word], world: World, model: Model, *, has_chores: bool = False) -> None:
        self.words, self._world, self._model, self._lexicon = parted(words), world, model, lexicon_of(world)
        said, things = [word.text for word in self.words], self._lexicon.things
        self.marks = noun_marks(said, lambda phrase: any(map(things.is_noun, [phrase, *singulars(phrase)])))
        self._absent = absent_kinds(model, self._lexicon) if has_chores else [False] * len(model.details.kinds)
        self.scores = model.scores(said, self.marks, self._absent)
        self._phrases = Phrases(world)

    def readings(self, ground: Grounder, deadline: Deadline) -> list[Framed]:
        """Likeliest first, one for each distinct outcome. Their beliefs add up to at most 1."""
        merged: dict[object, list[Framed]] = {}
        read: dict[Clause, Reading] = {}
        total, unseen = 0.0, 1.0
        for labelling in deadline.watching(labellings([word.text for word in self.words], self.scores)):
            unseen -= math.exp(labelling.score)
            try:
                tree = self.tree(labelling)
                reading = read[tree] = read.get(tree) or _unless_idle(ordered(tree, ground))
            except NotUnderstood as refusal:
                reading = Reading((), outcome=refusal)
            reading = replace(reading, belief=math.exp(labelling.score) * _plausibility(reading.outcome))
            merged.setdefault(_gist(reading.outcome), []).append(Framed(labelling, reading))
            total += reading.belief
            if unseen < _NEGLIGIBLE * total:
                break
        total += _UNSEEN * max(unseen, 1e-9)
        best = [(max(group, key=_belief), sum(map(_belief, group)) / total) for group in merged.values()]
        pooled = (replace(framed, reading=replace(framed.reading, belief=belief)) for framed, belief in best)
        return sorted(pooled, key=_belief, reverse=True)

    def in_own_verbs(self, framed: Framed, ground: Grounder) -> Framed | None:
        """With each job's act taken from the lexicon's entry for its verb, where that gives another tree."""
        frames = [replace(each, act="other") if self._has_own_verb(each) else each for each in framed.labelling.frames]
        labelling = replace(framed.labelling, frames=tuple(frames))
        try:
            tree = self.tree(labelling)
        except NotUnderstood:
            return None
        reading = replace(ordered(tree, ground), belief=framed.reading.belief)
        is_new = reading.fits and _gist(reading.outcome) != _gist(framed.reading.outcome)
        return Framed(labelling, reading) if is_new else None

    def _has_own_verb(self, frame: Frame) -> bool:
        return frame.mood in ("do", "never") and bool(own_verbs(self.words, frame, self._lexicon))

    def tree(self, labelling: Labelling) -> Clause:
        return tree_of(self.words, labelling, self._world, self._phrases)

    def wording(self, labelling: Labelling) -> str:
        return worded(self.words, labelling, self._world)

    def foreign_verbs(self, labelling: Labelling) -> list[Word]:
        """What stands for a job's verb, where the lexicon has no such verb."""
        frames = [frame for frame in labelling.frames if frame.verb and frame.mood == "do"]
        return [self.words[frame.verb - 1] for frame in frames if not own_verbs(self.words, frame, self._lexicon)]

    def unaccounted(self, labelling: Labelling) -> list[Word]:
        """Words taken for mere grammar, though they deny, name, repeat, choose or set a time, and no job does."""
        mentioned = {self.words[place - 1].text for span in labelling.spans.values() for place in span.positions}
        verbs = {frame.verb for frame in labelling.frames}
        cues = [self.words[place - 1] for place in labelling.tagged("cue") if place not in verbs]
        named = [word for word in cues if word.text not in mentioned and things_called(word.text, self._world)]
        if any(denies(vars(frame), frame.roles) for frame in labelling.frames):
            return named  # a ban is put in many ways: "never again", "not this or that"
        unheld = {_AGAIN, _VAGUE_TIME} | ({_CHOICE} if all(job.order != "or" for job in labelling.frames) else set())
        return named + [word for word in cues if word.text in DENIALS or unheld & self._senses(word.text)]

    def _senses(self, word: str) -> set[tuple[str, str]]:
        matches = Scanner(word, self._lexicon).matches(0) if word.isalpha() else []
        return {(m.terminal, m.value if isinstance(m.value, str) and m.terminal != "VAGUE" else "") for m in matches}

    def chores(self, ground: Grounder) -> Iterator[Reading]:
        """The chores that can be done in this world, likeliest first."""
        for tree, guesses in islice(chore_readings(self.words, self.scores, self._model, self._absent), _MAX_CHORES):
            if (reading := ordered(tree, ground)).fits:
                yield replace(reading, guesses=tuple(guesses))


def things_called(word: str, world: World, *, is_noun: bool = False) -> set[str]:
    """The particular things that the word is a name or a kind of. "me", "room" and what may be a verb name none."""
    lexicon = lexicon_of(world)
    nouns = (word, *singulars(word), word.removesuffix("'s"))
    if word in ("me", "robot") or (lexicon.verbs.of(word) and not is_noun) or any(map(lexicon.entries.nouns.of, nouns)):
        return set()
    people = (name for noun in nouns for name in lexicon.things.find(noun).own if world.is_person(name))
    return {*people, *(name for noun in nouns for name in lexicon.things.strictly(noun))}


def _unless_idle(reading: Reading) -> Reading:
    outcome = reading.outcome
    if (
        isinstance(outcome, Grounded)
        and outcome.goal == TRUE
        and not any(isinstance(n, If) for n in nodes(outcome.instruction))
    ):
        return replace(reading, outcome=NotUnderstood("I found nothing in that to do.", "no request"))
    return reading


def _belief(framed: Framed) -> float:
    return framed.reading.belief


def _plausibility(outcome: Outcome | None) -> float:
    """A refusal keeps its weight: that the robot cannot weld is no reason to hear "wash"."""
    return _ABSENT if isinstance(outcome, Unmatched) else _MALFORMED if isinstance(outcome, Malformed) else 1.0


def _gist(outcome: Outcome | None) -> object:
    if isinstance(outcome, Grounded):
        return outcome.goal, outcome.questions
    return str(outcome) if isinstance(outcome, Unmatched) else type(outcome)
