"""The one decision on a text's readings: act, confirm, ask or refuse. To act needs evidence; the rest do not."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.outcomes import Grounded, NoAntecedent, Reading, Unmatched
from wayword.logic.utterances import Utterance

SURE = 0.93  # the belief that a reading needs, to be acted on
SURE_IF_MUCH_IS_DROPPED = 0.98
LIKELY = 0.5
_CREDIBLE = 0.7
WORTH_CONFIRMING = 0.04
WORTH_PAUSING = 0.1
_RIVALRY = 3


@dataclass(frozen=True, slots=True)
class Interpretation:
    """For "ask" there are several readings, likeliest first, and else one. To "refuse", its outcome says why.

    A reading to "act" on may name something that is surely absent: its outcome is then `Unmatched`.
    """

    decision: Literal["act", "confirm", "ask", "refuse"]
    readings: tuple[Reading, ...]
    speech_acts: Mapping[str, float] = field(default_factory=dict)  # empty if the grammar needed no help
    has_denial: bool = False  # a word such as "not", in what may be a request

    @property
    def reading(self) -> Reading:
        return self.readings[0]

    @property
    def utterances(self) -> tuple[Utterance, ...]:
        return self.reading.utterances

    @property
    def refusal(self) -> NotUnderstood | None:
        outcome = self.reading.outcome
        return outcome if isinstance(outcome, NotUnderstood) else None

    @property
    def may_forbid(self) -> bool:
        """Whether words that are not acted on may be a stop or a ban, so that a robot at work had better pause."""
        return self.decision != "act" and (self.has_denial or self._share("stop", "rule", "change") >= WORTH_PAUSING)

    @property
    def may_be_a_change(self) -> bool:
        return self._share("change") >= LIKELY

    def _share(self, *acts: str) -> float:
        return sum(self.speech_acts.get(act, 0.0) for act in acts)


def is_sure(reading: Reading) -> bool:
    """Whether the words are surely understood, whatever the world makes of them."""
    return not reading.guesses and reading.belief >= (SURE_IF_MUCH_IS_DROPPED if reading.drops_much else SURE)


def settled(reading: Reading, *, guess: bool = False) -> Interpretation:
    """The decision on a reading that has no rival."""
    outcome = reading.outcome
    if isinstance(outcome, Unmatched) and not (outcome.certain and is_sure(reading)):
        return refused(NotUnderstood(f"I may have misunderstood. {outcome}"), reading)
    if isinstance(outcome, NotUnderstood):
        return refused(outcome, reading)
    if is_sure(reading) and not reading.doubts:
        return Interpretation("act", (reading,))
    if guess:
        return Interpretation("act", (replace(reading, notes=(*reading.notes, "That is a guess.")),))
    return Interpretation("confirm", (reading,))


def refused(refusal: NotUnderstood, reading: Reading | None = None) -> Interpretation:
    return Interpretation("refuse", (replace(reading or Reading(()), outcome=refusal),))


def chosen(readings: Sequence[Reading]) -> Reading | None:
    """The reading to go by, of all that were proposed. A credible rival turns it into a guess."""
    fitting = [reading for reading in readings if reading.fits and reading.belief >= WORTH_CONFIRMING]
    # A pronoun is often left with nothing to refer to, once words are dropped.
    failures = [r for r in readings if not r.fits and r.belief >= LIKELY and not isinstance(r.outcome, NoAntecedent)]
    best = max(fitting, key=lambda reading: (is_sure(reading), reading.belief), default=None)
    failure = next(filter(is_sure, failures), None)
    if best is None or (failure and best.belief < _needed_against(failure)):
        return failure or next(iter(failures), None)
    rivals = [each for each in (*fitting, *failures) if each.belief >= LIKELY and _gist(each) != _gist(best)]
    # The checker may vouch for one so much more that the other is no rival.
    if any(1 - rival.belief <= _RIVALRY * (1 - best.belief) for rival in rivals):
        return replace(best, belief=min(best.belief, LIKELY))
    return best


def _needed_against(failure: Reading) -> float:
    """That a thing is absent, or a job beyond the robot, is no reason to hear something else."""
    outcome = failure.outcome
    if isinstance(outcome, Unmatched):
        return _CREDIBLE if outcome.certain else LIKELY
    return SURE if isinstance(outcome, NotUnderstood) and outcome.code == "unsupported" else LIKELY


def _gist(reading: Reading) -> object:
    outcome = reading.outcome
    return (outcome.goal, outcome.questions) if isinstance(outcome, Grounded) else reading.utterances
