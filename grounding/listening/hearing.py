"""Goes through the kinds of proposal, cheapest first, until one is sure; and says why, if none will do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import (
    LIKELY,
    SURE,
    WORTH_CONFIRMING,
    WORTH_PAUSING,
    Interpretation,
    chosen,
    is_sure,
    refused,
    settled,
)
from wayword.grounding.exact import ExactReader
from wayword.grounding.listening.listener import Listener
from wayword.grounding.listening.proposals import Proposer
from wayword.grounding.neural.chores import is_one_chore
from wayword.grounding.neural.labels import DENIALS
from wayword.grounding.neural.tokenizing import parted
from wayword.grounding.outcomes import Reading, Unmatched
from wayword.logic.deadline import Deadline
from wayword.logic.instructions import Keep, Never, Together
from wayword.logic.utterances import Order, Rule, Signal

_NO_REQUEST = {
    "information": "That tells me something, but asks for nothing.",
    "warning": "That does not sound like a request.",
    "later": "That is about some other time, and asks for nothing now.",
    "thanks": "That asks for nothing.",
    "elsewhere": "That sounds like someone else's job.",
    "beyond": "That is no job that I can do.",
    "question": "That sounds like a question, but not one that I can answer.",
}


class Hearing:
    def __init__(self, reader: ExactReader, listener: Listener, deadline: Deadline, *, has_chores: bool) -> None:
        self._proposer, self._changing = Proposer(reader, listener, deadline, has_chores=has_chores), reader.changing

    def interpretation(self, exact: Reading, *, guess: bool, doubting: bool) -> Interpretation:
        """`exact` is what the grammar made of the text as it stands."""
        try:
            found = self._decided(exact, guess=guess, doubting=doubting)
        except NotUnderstood:  # too long for the frame parser
            found = settled(replace(exact, belief=0) if exact.fits else exact, guess=guess)
        acts, said = self._proposer.acts, (word.text for word in parted(self._proposer.words))
        has_denial = acts["request"] + acts["warning"] > WORTH_PAUSING and not DENIALS.isdisjoint(said)
        return replace(found, speech_acts=acts, has_denial=has_denial)

    def _decided(self, exact: Reading, *, guess: bool, doubting: bool) -> Interpretation:
        proposer = self._proposer
        if guess and (exact.tree is None or is_one_chore(exact.tree)) and (chore := proposer.chore()):
            return settled(chore, guess=True)
        if doubting:
            exact = replace(exact, outcome=Unmatched("It has no plan.")) if exact.fits else exact
        if exact.tree is not None and exact.fits:
            is_unmixed = all(isinstance(each, Order | Rule) for each in exact.utterances)
            return settled(exact if is_unmixed else self._heeding(proposer.beside_remarks(exact)), guess=guess)
        # That the grammar took the words for something that fails is a reason to doubt any other reading.
        exact = exact if doubting else proposer.weighed(exact)
        readings = self._proposals([exact] if exact.tree is not None or _is_ambiguous(exact) else [])
        best = chosen(readings)
        if (best is None or not is_sure(best)) and not self._changing and proposer.acts["stop"] > LIKELY:
            return settled(Reading((Signal("stop"),)))
        if best is not None and _is_absent(best) and not doubting and (chore := proposer.chore()):
            return settled(chore)
        if best is not None and is_sure(best) and (best.fits or _is_absent(best)):
            is_idle = not best.fits and best.tree is not None and proposer.is_request < LIKELY
            return self._refusal(exact, readings) if is_idle else settled(self._as_rule(best), guess=guess)
        if proposer.is_request >= LIKELY and (best is None or best.belief < SURE or best.guesses):
            best = self._best_offer(best)
        if best is not None and best.fits:
            best = self._heeding(best)
            return settled(self._as_rule(best), guess=guess and best.belief >= LIKELY / 2)
        if exact.fits:
            return settled(exact)
        return settled(best) if best is not None else self._refusal(exact, readings)

    def _proposals(self, readings: list[Reading]) -> list[Reading]:
        proposer = self._proposer
        for reading in proposer.marked():
            readings.append(reading)
            if is_sure(reading) and reading.fits:
                return readings
        stages = (
            [proposer.nearby, proposer.linked]
            if self._changing
            else [proposer.framed, proposer.nearby, proposer.linked]
        )
        for stage in stages:
            readings += stage()
            if any(is_sure(reading) and reading.fits for reading in readings):
                break
        return readings

    def _best_offer(self, best: Reading | None) -> Reading | None:
        """For a request with no sure reading: a chore, the checker's choice, or else the part that can be done."""
        if not self._changing and (chore := self._proposer.chore()):
            return chore
        if best is not None and best.fits and best.belief >= LIKELY / 2:
            return best
        part = next(self._proposer.parts(), None)
        return replace(part, belief=0) if part else best

    def _heeding(self, reading: Reading) -> Reading:
        """A reading that leaves out a remark, or else one that obeys it, if the checker likes that better."""
        rivals = [] if is_sure(reading) else self._proposer.excluding(reading)
        best = max(rivals, key=lambda each: each.belief, default=reading)
        return best if best.belief > max(reading.belief, WORTH_CONFIRMING) else reading

    def _as_rule(self, reading: Reading) -> Reading:
        tree = reading.tree
        limits = tree.parts if isinstance(tree, Together) else (tree,)
        if tree and self._proposer.acts["rule"] > LIKELY and all(isinstance(each, Never | Keep) for each in limits):
            return replace(reading, utterances=(Rule(tree),))
        return reading

    def _refusal(self, exact: Reading, readings: Sequence[Reading]) -> Interpretation:
        """Says what kind of thing was heard, or which words were not followed and the nearest that can be done."""
        acts = self._proposer.acts
        cause = next(iter(self._proposer.refusals), exact.outcome)
        cause = cause if isinstance(cause, NotUnderstood) else NotUnderstood(str(cause))
        act = max(acts, key=lambda each: acts[each])
        if act in _NO_REQUEST and self._proposer.is_request < LIKELY:
            detail = f" {cause}" if act in ("question", "beyond") and cause.code == "unknown word" else ""
            return refused(NotUnderstood(_NO_REQUEST[act] + detail, "no request", cause.span))
        nearest = max(
            (each for each in readings if each.tree and each.fits), key=lambda each: each.belief, default=None
        )
        advice = f' The nearest that I can do is "{say(nearest.tree)}".' if nearest and nearest.tree else ""
        return refused(NotUnderstood(f"{cause}{advice}", cause.code, cause.span))


def _is_ambiguous(reading: Reading) -> bool:
    return isinstance(reading.outcome, NotUnderstood) and reading.outcome.code == "ambiguous"


def _is_absent(reading: Reading) -> bool:
    return isinstance(reading.outcome, Unmatched) and reading.outcome.certain
