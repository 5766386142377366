"""The places in a draft where new words could go."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from wayword.grounding.edit.draft import SAME, Draft, Mention
from wayword.grounding.edit.finding import chain_of
from wayword.logic.instructions import Clause, Node

SENSELESS = 20  # counts against a candidate that cannot be done
UNLIKE = 4  # a restated step is this far from one with which it shares nothing


@dataclass(frozen=True, slots=True)
class Candidate:
    """One place where the new words could go. The lower the `distance`, the likelier."""

    part: Clause
    pairs: tuple[tuple[Node, Node], ...]
    distance: float
    mention: Mention | None = None

    @property
    def resembles(self) -> bool:
        return self.distance < UNLIKE - 1


@dataclass(frozen=True, slots=True)
class Region:
    """The steps and restrictions that a change may be about."""

    draft: Draft
    parts: Sequence[Clause]
    is_named: bool  # the change says which they are: "in the second step"

    def chain(self, mention: Mention) -> list[Mention]:
        """A change to a named step reaches another only through a pronoun that points at it."""
        chain = chain_of(mention, self.draft.mentions)
        if not self.is_named:
            return chain
        leads = SAME not in mention.said.properties
        return [each for each in chain if each is mention or (leads and SAME in each.said.properties)]
