"""How an adapter does on examples that it never saw."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from wayword.adapter.imitating import imitate
from wayword.adapter.in_worlds import goal_of, proposal_in
from wayword.adapter.reader import EditReader
from wayword.adapter.trained import Adapter
from wayword.adapter.training.generating import Pair
from wayword.adapter.world_terms import WorldTerms
from wayword.arenas.triples import Triple


@dataclass(frozen=True, slots=True)
class Report:
    """Of the examples held out, the shares that end right when it guesses, that it asks about, and that go wrong."""

    trained_on: int
    left_out: int
    held_out: int
    right: float
    asks: float
    wrong_unasked: float
    examples: str = field(default="triples", repr=False)

    def __str__(self) -> str:
        skipped = f" Left out {self.left_out}, which are more than one edit from their source." * bool(self.left_out)
        return (
            f"Trained on {self.trained_on} {self.examples}.{skipped}\n"
            f"Of {self.held_out} held out, the likeliest goal is right in {self.right:.0%}. "
            f"It asks or refuses in {self.asks:.0%}, and goes wrong without asking in {self.wrong_unasked:.0%}."
        )


def judge(adapter: Adapter, triples: Sequence[Triple]) -> tuple[float, float, float]:
    """The three shares of a `Report`. Right means that the replayed plan ends at the triple's goal."""
    right = asks = wrong = 0
    for change, shown, goal in ((triple.change, triple.source, triple.goal) for triple in triples):
        first = imitate(change, shown, adapter, timeout=2)
        guessed = first if first.episode else imitate(change, shown, adapter, guess=True, timeout=2)
        reached = guessed.episode is not None and shown.arena.reached(guessed.episode.states[-1], goal)
        right, asks, wrong = right + reached, asks + (not first.episode), wrong + bool(first.episode and not reached)
    return right / len(triples), asks / len(triples), wrong / len(triples)


def judge_pairs(reader: EditReader, pairs: Sequence[Pair], terms: WorldTerms) -> tuple[float, float, float]:
    """The same. Right means that the likeliest instruction has the goal of the pair's."""
    right = asks = wrong = 0
    for source, change, wanted, _ in pairs:
        proposal = proposal_in(source, change, reader, terms)
        is_right = goal_of(proposal.draft if proposal else source) == goal_of(wanted)
        acts = bool(proposal and proposal.is_sure)
        right, asks, wrong = right + is_right, asks + (not acts), wrong + (acts and not is_right)
    return right / len(pairs), asks / len(pairs), wrong / len(pairs)
