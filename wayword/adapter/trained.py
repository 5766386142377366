"""A trained adapter."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

import torch
from torch import Tensor

from wayword.adapter.control import Control, relations
from wayword.adapter.first_format.frame_reader import FrameReader
from wayword.adapter.in_arenas import guesses_in
from wayword.adapter.in_worlds import proposal_in
from wayword.adapter.reader import EditReader
from wayword.adapter.world_terms import WorldTerms
from wayword.adapting import Proposal
from wayword.arenas.arena import Arena, Episode, Goal, State
from wayword.arenas.guesses import Guesses
from wayword.grounding.edit.draft import Draft
from wayword.logic.errors import InputError


@dataclass(frozen=True)
class Adapter:
    """One that was trained in an arena has its `control` too: a distance and a policy."""

    reader: EditReader | FrameReader = field(repr=False)
    arena: Arena | None = None
    control: Control | None = field(default=None, repr=False)

    def proposal(self, change: str, draft: Draft) -> Proposal | None:
        """The changed instruction, for `wayword.adapt`."""
        if self.arena or isinstance(self.reader, FrameReader):
            raise InputError(f"the adapter was trained for {self.arena}: use it with imitate or arenas.adapt_episode")
        return proposal_in(draft, change, self.reader, WorldTerms(draft.reader.world))

    def guesses(self, shown: Episode, change: str) -> Guesses:
        """The new goals that the change may ask for."""
        if shown.arena != self.in_arena()[0]:
            raise InputError(f"the adapter was trained for {self.arena}, but the demonstration is in {shown.arena}")
        reader = self.reader
        return reader.guesses(shown, change) if isinstance(reader, FrameReader) else guesses_in(shown, change, reader)

    def in_arena(self) -> tuple[Arena, Control]:
        if not (self.arena and self.control):
            raise InputError("the adapter was trained on instructions, not in an arena: use it with adapt")
        return self.arena, self.control

    def steps_to_go(self, states: Sequence[State], goal: Goal) -> list[float]:
        """The learned distance. Its negative is the potential, and the value by which states are ranked."""
        arena, control = self.in_arena()
        with torch.inference_mode():
            return control.steps_to_go(relations(arena, states, [goal])).tolist()

    def actions(self, states: Sequence[State], source: Goal, goal: Goal | None = None) -> Tensor:
        """The policy's logits or velocities for the source goal; adapted to the new `goal`, if one is given."""
        arena, control = self.in_arena()
        seen = relations(arena, states, [source])
        with torch.no_grad():
            if goal is None:
                unchanged: Tensor = control.policy(seen)
                return unchanged
            return control.adapted(seen, relations(arena, states, [goal]))
