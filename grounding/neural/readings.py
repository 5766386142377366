"""The learned parser's ranked readings of a text, rescored against the world."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise

from wayword.grammar import parsing
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.misreadings import has_chores
from wayword.grounding.neural.chores import absent_kinds, chore_readings
from wayword.grounding.neural.decoding import Labelling, labellings
from wayword.grounding.neural.frame_trees import tree_of
from wayword.grounding.neural.loose_words import LooseDenial, asides
from wayword.grounding.neural.mentions import Malformed, Phrases
from wayword.grounding.neural.onnx_model import Model
from wayword.grounding.neural.respelling import Respeller
from wayword.grounding.neural.tokenizing import Word, joined, noun_marks, split
from wayword.grounding.outcomes import Grounded, Grounder, Outcome, Reading, Unmatched, attempt
from wayword.logic import truth
from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import TRUE, Atom, Formula, Or, Until, conjuncts, free_variables, is_temporal, walk
from wayword.logic.instructions import Clause, If, nodes
from wayword.planner.analysis.travel import travel_of
from wayword.worlds.lexicon.spelling import singulars
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

# How much of the network's belief survives in a reading that names something absent, in one whose labels clash,
# and in those that were never looked at.
_ABSENT, _MALFORMED, _UNSEEN = 0.25, 0.1, 0.1
_LOOSE_DENIAL = 3.0  # to drop a "not" is the worst fault, so doubt about one counts several times
_MAX_CHORES = 12
_RANKED_BY_TRAVEL = ("nearest", "closest")


class Text:
    """A text, as the network sees it in one world."""

    def __init__(self, text: str, world: World, model: Model) -> None:
        self._text, self._world, self._model = text, world, model
        self.words = list(Respeller(world, model).respelt(split(text)))
        said, things = [word.text for word in self.words], lexicon_of(world).things
        self.marks = noun_marks(said, lambda phrase: any(map(things.is_noun, [phrase, *singulars(phrase)])))
        none_absent = [False] * len(model.details.kinds)
        self._absent = absent_kinds(model, lexicon_of(world)) if has_chores(world) else none_absent
        self.scores = model.scores(said, self.marks, self._absent)
        self._phrases = Phrases(world)

    def readings(self, ground: Grounder) -> list[Reading]:
        """Likeliest first, one for each distinct outcome. Their beliefs add up to at most 1."""
        merged: dict[object, list[Reading]] = {}
        grounded: dict[Clause, Outcome] = {}
        unseen = 1.0
        for labelling in labellings([word.text for word in self.words], self.scores):
            unseen -= math.exp(labelling.score)
            try:
                tree = self.tree(labelling)
            except NotUnderstood as refusal:
                reading = Reading(None, refusal, math.exp(labelling.score) * _plausibility(refusal))
            else:
                outcome = grounded[tree] = grounded.get(tree) or self._unless_odd(attempt(ground, tree))
                notes = (*self._respellings(), *self._passed_over(labelling))
                reading = Reading(tree, outcome, math.exp(labelling.score) * _plausibility(outcome), notes)
            merged.setdefault(_gist(reading.outcome), []).append(reading)
        total = sum(reading.belief for group in merged.values() for reading in group) + _UNSEEN * max(unseen, 1e-9)
        best = [(max(group, key=_belief), sum(map(_belief, group)) / total) for group in merged.values()]
        return sorted((Reading(r.tree, r.outcome, belief, r.notes) for r, belief in best), key=_belief, reverse=True)

    def _unless_odd(self, outcome: Outcome) -> Outcome:
        """Refuses on signs that something was made up or lost, which the labels do not show."""
        if not isinstance(outcome, Grounded):
            return outcome
        said, parts = [word.text for word in self.words], list(walk(outcome.goal))
        if any(word in _RANKED_BY_TRAVEL and after in ("to", "me") for word, after in pairwise(said)):
            return NotUnderstood("I can only tell what is nearest to the robot.")
        placings = {truth.ground(part, {}) for part in parts if isinstance(part, Atom) and not free_variables(part)}
        given = [
            fact[1] for fact in placings if fact[0] == self._world.profile.placed and self._world.is_person(fact[-1])
        ]
        if len(given) > len(set(given)) and not any(isinstance(part, Or) for part in parts):
            return NotUnderstood("I cannot tell who is to have it in the end.")
        if outcome.goal == TRUE and not any(isinstance(part, If) for part in nodes(outcome.instruction)):
            return NotUnderstood("I found nothing in that to do.")
        releases = [part.release for part in conjuncts(outcome.goal) if isinstance(part, Until)]
        if any(map(self._is_a_job, releases)) and self._world.holds(outcome.goal):
            return NotUnderstood("I cannot tell whether that asks for anything to be done.")
        return outcome

    def _is_a_job(self, release: Formula) -> bool:
        position = travel_of(self._world).position
        return not is_temporal(release) and predicates_in(release).isdisjoint(position)

    def tree(self, labelling: Labelling) -> Clause:
        return tree_of(self.words, labelling, self._world, self._phrases)

    def mended(self, ground: Grounder) -> Reading | None:
        """The grammar's reading, if only slips of typing stood in its way."""
        if notes := tuple(self._respellings()):
            try:
                tree = next(parsing.parse(joined(self.words), lexicon_of(self._world)))
            except NotUnderstood:
                return None
            if isinstance(outcome := attempt(ground, tree), Grounded):
                return Reading(tree, outcome, 1.0, notes)
        return None

    def chore(self, ground: Grounder) -> Reading | None:
        """The likeliest chore that can be done in this world."""
        for tree, notes in islice(chore_readings(self.words, self.scores, self._model, self._absent), _MAX_CHORES):
            if isinstance(outcome := attempt(ground, tree), Grounded):
                return Reading(tree, outcome, 1.0, (*self._respellings(), *notes))
        return None

    def _respellings(self) -> Iterator[str]:
        for index, word in enumerate(self.words):
            start = self.words[index - 1].start if word.text == "'s" and word.end - word.start == 1 else word.start
            written, read = self._text[start : word.end], joined([w for w in self.words if start <= w.start < word.end])
            if written.isalpha() and written.lower() != read and written.isascii():
                yield f'I read "{written}" as "{read}".'

    def _passed_over(self, labelling: Labelling) -> Iterator[str]:
        parts = map(self._written, asides(self.words, labelling))
        if quoted := [f'"{part}"' for part in parts if any(map(str.isalnum, part))]:
            yield f"I passed over {', '.join(quoted)}."

    def _written(self, words: Sequence[Word]) -> str:
        return " ".join(self._text[words[0].start : words[-1].end].split()).strip(" ,.;-")


def _belief(reading: Reading) -> float:
    return reading.belief


def _plausibility(outcome: Outcome) -> float:
    """A refusal keeps its weight: that the robot cannot weld is no reason to hear "wash"."""
    weights = {Unmatched: _ABSENT, Malformed: _MALFORMED, LooseDenial: _LOOSE_DENIAL}
    return next((weight for kind, weight in weights.items() if isinstance(outcome, kind)), 1.0)


def _gist(outcome: Outcome) -> object:
    if isinstance(outcome, Grounded):
        return outcome.goal, outcome.questions
    return str(outcome) if isinstance(outcome, Unmatched) else type(outcome)
