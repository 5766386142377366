"""Goes through the kinds of proposal, cheapest first, until one is sure; and says why, if none will do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import (
    LIKELY,
    WORTH_CONFIRMING,
    WORTH_PAUSING,
    Interpretation,
    chosen,
    is_sure,
    refused,
    settled,
)
from wayword.grounding.exact import ExactReader
from wayword.grounding.listening.frame_proposals import FrameProposer
from wayword.grounding.listening.heard import HeardText
from wayword.grounding.listening.listener import Listener
from wayword.grounding.listening.proposals import MOST_CHECKS, GrammarProposer, is_ambiguous
from wayword.grounding.neural.chores import is_one_chore
from wayword.grounding.neural.labels import DENIALS
from wayword.grounding.neural.tokenizing import parted
from wayword.grounding.outcomes import Reading, Unmatched
from wayword.grounding.remarks import remarks_in
from wayword.logic.deadline import Deadline
from wayword.logic.instructions import Clause, Keep, Never, Together, nodes
from wayword.logic.utterances import Rule, Signal

_WORTH_GUESSING = 0.25  # and better than offering a part of the job
_WORTH_MENTIONING = 0.008
_NO_REQUEST = {
    "information": "That tells me something, but there is no request in it.",
    "warning": "I hear no request in that.",
    "later": "That is about some other time: there is no request for now in it.",
    "thanks": "There is no request in that.",
    "elsewhere": "That sounds like someone else's job, and no request to me.",
    "beyond": "I find no request in that which a robot could carry out.",
    "question": "That sounds like a question, but not one that I can answer.",
}


class Hearing:
    def __init__(self, reader: ExactReader, listener: Listener, deadline: Deadline, *, has_chores: bool) -> None:
        self._heard, self._changing = HeardText(reader.text, reader.world, listener, deadline), reader.changing
        self._grammar = GrammarProposer(self._heard, reader)
        self._frames = FrameProposer(self._heard, reader.ground, has_chores=has_chores and not reader.changing)

    def interpretation(self, exact: Reading, *, guess: bool, doubting: bool) -> Interpretation:
        """`exact` is what the grammar made of the text as it stands."""
        if guess and (exact.tree is None or is_one_chore(exact.tree)) and (chore := self._frames.chore()):
            found = settled(chore, guess=True)
        elif doubting:
            found = self._second_opinion(exact)
        elif exact.tree is not None and exact.fits:
            found = settled(self._with_remarks(exact) if remarks_in(exact) else exact, guess=guess)
        else:
            found = self._decided(self._grammar.weighed(exact), guess=guess)
        acts, said = self._heard.acts, (word.text for word in parted(self._heard.words))
        has_denial = acts["request"] + acts["warning"] > WORTH_PAUSING and not DENIALS.isdisjoint(said)
        return replace(found, speech_acts=acts, has_denial=has_denial)

    def _second_opinion(self, exact: Reading) -> Interpretation:
        """Another reading is offered only if, but for the grammar's, it would have been acted on."""
        others = [each for each in self._frames.readings() if each.fits and is_sure(each)]
        other = next(iter(others), None) or self._frames.chore()
        if other and other.tree and exact.tree and _limits_in(other.tree) < _limits_in(exact.tree):
            other = None  # it is likelier the limit that leaves no plan
        return settled(replace(other, belief=LIKELY) if other else exact)

    def _with_remarks(self, exact: Reading) -> Reading:
        """Where the remark takes something back, a shorter text may be the better reading."""
        bare = self._grammar.beside_remarks(exact)
        if is_sure(bare):
            return bare
        other = chosen(self._proposals([]))
        return self._heeding(other if other and other.fits and other.belief > max(bare.belief, LIKELY) else bare)

    def _decided(self, exact: Reading, *, guess: bool) -> Interpretation:
        heard = self._heard
        # That the grammar took the words for something that fails is a reason to doubt any other reading.
        readings = self._proposals([exact] if exact.tree is not None or is_ambiguous(exact) else [])
        best = chosen(readings)
        is_request = heard.request_share >= LIKELY
        if best and is_sure(best) and best.fits:
            return settled(self._as_rule(best), guess=guess)
        if heard.acts["stop"] > LIKELY and not self._changing:
            return settled(Reading((Signal("stop"),)))
        if is_request and (chore := self._frames.chore()):
            return settled(chore, guess=guess)
        if best and is_sure(best) and _is_absent(best):
            return settled(best) if is_request else self._refusal(exact, readings)
        if is_request and not (best and best.fits and best.belief >= _WORTH_GUESSING):
            best = self._grammar.part() or best
        if not (best and best.fits) and not self._changing and heard.acts["elsewhere"] + heard.request_share >= LIKELY:
            best = self._grammar.own_share() or best
        if best and best.fits:
            best = self._as_rule(self._heeding(best))
            return settled(best, guess=guess and best.belief >= _WORTH_GUESSING)
        if exact.fits:
            return settled(exact)
        return settled(best) if best else self._refusal(exact, readings)

    def _proposals(self, readings: list[Reading]) -> list[Reading]:
        grammar = self._grammar
        for reading in grammar.marked():
            readings.append(reading)
            if is_sure(reading) and reading.fits:
                return readings
        frames = [] if self._changing else [self._frames.readings]
        for stage in (grammar.resolved, *frames, grammar.nearby, grammar.linked, grammar.needs):
            readings += stage()
            if any(is_sure(reading) and reading.fits for reading in readings):
                break
        return readings

    def _heeding(self, reading: Reading) -> Reading:
        """A reading that leaves out a remark, or else one that obeys it, if the checker likes that better."""
        rivals = [] if is_sure(reading) else islice(self._grammar.excluding(reading), MOST_CHECKS)
        best = max(rivals, key=lambda each: each.belief, default=reading)
        return best if best.belief > max(reading.belief, WORTH_CONFIRMING) else reading

    def _as_rule(self, reading: Reading) -> Reading:
        tree = reading.tree
        limits = tree.parts if isinstance(tree, Together) else (tree,)
        if tree and self._heard.acts["rule"] > LIKELY and all(isinstance(each, Never | Keep) for each in limits):
            return replace(reading, utterances=(Rule(tree),))
        return reading

    def _refusal(self, exact: Reading, readings: Sequence[Reading]) -> Interpretation:
        """Says what kind of thing was heard, or which words were not followed and the nearest that can be done."""
        acts = self._heard.acts
        cause = self._grammar.refusal() or exact.outcome
        cause = cause if isinstance(cause, NotUnderstood) else NotUnderstood(f"I may have misunderstood. {cause}")
        act = max(acts, key=lambda each: acts[each])
        if act in _NO_REQUEST and self._heard.request_share < LIKELY:
            detail = f" {cause}" if act in ("question", "beyond") and cause.code == "unknown word" else ""
            return refused(NotUnderstood(_NO_REQUEST[act] + detail, "no request", cause.span), exact)
        near = [each for each in readings if each.tree and each.fits and each.belief >= _WORTH_MENTIONING]
        nearest = max(near, key=lambda each: each.belief, default=None)
        advice = f' The nearest that I can do is "{say(nearest.tree)}".' if nearest and nearest.tree else ""
        return refused(NotUnderstood(f"{cause}{advice}", cause.code, cause.span), exact)


def _is_absent(reading: Reading) -> bool:
    return isinstance(reading.outcome, Unmatched) and reading.outcome.certain


def _limits_in(tree: Clause) -> int:
    return sum(isinstance(node, Never | Keep) for node in nodes(tree))
