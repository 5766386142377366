"""The pragmatic speaker: it proposes wordings of a goal, and the product's own listener judges each."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from wayword.grounding.describe.demands import comparable, demands_of
from wayword.grounding.describe.outline import Outline
from wayword.grounding.describe.realising import Dresser, Style, spoken
from wayword.grounding.describe.referring import Referrer
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.pragmatics import Scored, pragmatic_speaker
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Eventually, Formula
from wayword.logic.instructions import Clause
from wayword.worlds.world import World

# Log-probabilities. Any word is cheaper than any demand lost, and a demand lost is worse than one added.
_PER_WORD, _PER_ADDED, _PER_LOST, _NOT_UNDERSTOOD = -0.001, -10.0, -30.0, -1e6
_UNUSUAL = 4  # words that a rare verb, or an order said with "and", must save
_STYLES: tuple[Style, ...] = ("brief", "careful", "named")


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    tree: Clause
    exact: bool = False  # the listener gets just the goal back from it, with no question
    complete: bool = False  # or a goal that leaves none of its demands out


class Speaker:
    """`listen` gives the goal that a text is understood as, or None if it is refused or raises a question."""

    def __init__(self, world: World, listen: Callable[[str], Formula | None], deadline: Deadline) -> None:
        self._reader, self._listen = Meanings(world, deadline), cache(listen)
        self._scene = self._reader.scene
        self._referrer = Referrer(self._scene, deadline, compounds=True)

    def utterance(self, goal: Formula) -> Utterance:
        """A style that says more is tried only if no wording in the one before is exact."""
        best: tuple[float, Utterance] | None = None
        for style in _STYLES:
            speak = pragmatic_speaker(lambda goal, style=style: self.proposals(goal, style), self._critic, weight=0.5)  # type: ignore[misc]
            said: Utterance = speak(goal)[0].item
            (opinion,) = self._critic(goal, [said])
            if opinion == 0:
                return Utterance(said.text, said.tree, exact=True, complete=True)
            best = (opinion, said) if best is None or opinion > best[0] else best
        assert best
        return replace(best[1], complete=self._is_complete(goal, best[1]))

    def proposals(self, goal: Formula, style: Style) -> Iterator[Scored[Utterance]]:
        outline = Outline(demands_of(goal, self._scene), self._scene)
        for arrangement in outline.arrangements():
            tree = Dresser(outline, self._reader, self._referrer, style).dressed(outline.tree(arrangement))
            text = spoken(tree, style)
            is_unusual = arrangement == "paired" or (arrangement == "listed" and "staged" in outline.arrangements())
            yield Scored(Utterance(text, tree), _PER_WORD * (len(text.split()) + _UNUSUAL * is_unusual))

    def _is_complete(self, goal: Formula, utterance: Utterance) -> bool:
        """An order counts as kept if its milestones are, as English says "then" in its own way."""
        if (understood := self._listen(utterance.text)) is None:
            return False
        meant, heard = (demands_of(each, self._scene) for each in (goal, understood))
        meant.parts = [part for part in meant.parts if not isinstance(part, Eventually) and getattr(part, "weak", True)]
        return comparable(meant, self._scene) <= comparable(heard, self._scene)

    def _critic(self, goal: Formula, utterances: Sequence[Utterance]) -> Iterator[float]:
        meant = comparable(demands_of(goal, self._scene), self._scene)
        for utterance in utterances:
            self._reader.deadline.check()
            if (understood := self._listen(utterance.text)) is None:
                yield _NOT_UNDERSTOOD
            else:
                heard = comparable(demands_of(understood, self._scene), self._scene)
                yield _PER_LOST * len(meant - heard) + _PER_ADDED * len(heard - meant)
