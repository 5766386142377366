"""Which words to drop, so that the grammar can read the rest: the listener's choice first, then those near to it."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

import numpy as np

from wayword.grounding.listening.listener import HARMLESS, KEPT, REMARK
from wayword.grounding.neural.onnx_model import Array
from wayword.grounding.neural.tokenizing import Word

Dropped = frozenset[int]

_MOST_A_WORD = 4.0  # in nats: the marks are never trusted further than this
_JOINTS = frozenset({"and", "then", "but", "so", "because", "also", "plus"})
_ARTICLES = ("a", "an", "the")
_LONGEST_INSIDE = 3  # words that may be dropped from the middle of a clause


def runs(positions: Collection[int]) -> list[list[int]]:
    """The positions, in groups of neighbours."""
    return [[place for _, place in run] for _, run in groupby(enumerate(sorted(positions)), lambda p: p[1] - p[0])]


class Trimmer:
    def __init__(self, words: Sequence[Word], marks: Array, unknown: Collection[int]) -> None:
        self._words, self._unknown = words, frozenset(unknown)
        self._spoken = frozenset(place for place, word in enumerate(words) if word.text[0].isalnum())
        odds = marks[:, KEPT] - np.logaddexp(marks[:, HARMLESS], marks[:, REMARK])
        self._costs = [float(np.clip(each, -_MOST_A_WORD, _MOST_A_WORD)) for each in odds]
        likeliest = marks.argmax(1)
        harmless, self.remarks = (frozenset(np.flatnonzero(likeliest == m).tolist()) for m in (HARMLESS, REMARK))
        self.harmless = self._less_stops(harmless)

    def marked(self) -> list[Dropped]:
        """Harmless ends, then all that is harmless, then the remarks too. An unknown word may be in a message."""
        options = dict.fromkeys([self._harmless_ends(), self.harmless, self._less_stops(self.harmless | self.remarks)])
        return [dropped for dropped in options if self._spoken - dropped]

    def _harmless_ends(self) -> Dropped:
        """What punctuation sets off at either end. The less is dropped, the more is read by the grammar."""
        count, spoken = len(self._words), self._spoken
        kept, breaks = spoken - self.harmless, [place for place in range(count) if place not in spoken]
        start = max((place + 1 for place in breaks if place < min(kept, default=0)), default=0)
        end = min((place for place in breaks if place > max(kept, default=count)), default=count)
        ends = frozenset(range(count)).difference(range(start, end))
        return ends if ends & spoken else self.harmless

    def nearby(self) -> list[Dropped]:
        """With one more stretch dropped or one restored, and no unknown word left. The cheapest come first."""
        count, marked = len(self._words), self.harmless | self.remarks
        stretches = [range(end) for end in range(count)] + [range(start, count) for start in range(1, count)]
        stretches += [
            range(start, min(start + size + 1, count)) for start in range(count) for size in range(_LONGEST_INSIDE)
        ]
        options = [base | set(stretch) for base in (self.harmless, marked) for stretch in (*stretches, *self.clauses())]
        for run in runs(marked):
            options += [marked.difference(part) for part in (run, run[:1], run[-1:], run[:2], run[-2:])]
        options += [frozenset(), marked | self._unknown, *map(frozenset, self.clauses())]
        return sorted(self._usable(options), key=self._cost)

    def parts(self) -> list[Dropped]:
        """With whole clauses dropped, or the remarks that end a clause; the fewest words first."""
        clauses, count = list(self.clauses()), len(self._words)
        ends = [range(clause.start, count) for clause in clauses[1:]] + [range(clause.stop) for clause in clauses[:-1]]
        stuck = [place for clause in clauses if not self._unknown.isdisjoint(clause) for place in clause]
        endings = {clause.stop - 1 for clause in clauses}
        remarks = [place for run in runs(self.remarks) if endings.intersection(run) for place in run]
        is_phrase = bool(remarks) and self._words[remarks[0]].text in _ARTICLES  # and so a part of the job itself
        options = [self.harmless.union(part) for part in (*clauses, *ends, stuck, remarks * (not is_phrase)) if part]
        return sorted(self._usable(list(map(self.with_loose_joint, options))), key=len)

    def clauses(self) -> Iterator[range]:
        """Each begins with its comma or conjunction."""
        is_joint = [place not in self._spoken or word.text in _JOINTS for place, word in enumerate(self._words)]
        starts = [0, *(place for place in range(1, len(is_joint)) if is_joint[place] and not is_joint[place - 1])]
        return map(range, starts, [*starts[1:], len(is_joint)])

    def with_loose_joint(self, dropped: Dropped) -> Dropped:
        """So that what is left does not begin with a comma or an "and"."""
        kept = (place for place, word in enumerate(self._words) if place not in dropped and word.text not in _JOINTS)
        return dropped.union(range(next((place for place in kept if place in self._spoken), 0)))

    def _usable(self, options: Sequence[Dropped]) -> list[Dropped]:
        """One for each set of words that is left, if any is left and the grammar knows them all."""
        distinct: dict[Dropped, Dropped] = {}
        for dropped in options:
            if self._unknown <= dropped and self._spoken - dropped:
                distinct.setdefault(dropped & self._spoken, self._less_stops(dropped))
        return list(distinct.values())

    def _less_stops(self, dropped: Dropped) -> Dropped:
        """The end of a sentence stays, lest its last word run into the next."""
        return dropped.difference(run[0] for run in runs(dropped) if run[0] and self._words[run[0]].text in ".!?;")

    def _cost(self, dropped: Dropped) -> float:
        return sum(self._costs[place] for place in dropped & self._spoken)
