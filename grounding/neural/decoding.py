"""From the network's scores to whole labellings, likeliest first."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from wayword.grounding.neural.labels import CLASSES, DENIALS, ROLES
from wayword.grounding.neural.onnx_model import Array, Scores

MAX_LABELLINGS = 12
_LEAST_ODDS = -5.0  # log-odds against the best choice, below which another is not tried
_ASIDE, _CUE, _BEGIN, _INSIDE, _NOISE, _NUMBER, _BEYOND = range(len(CLASSES["tag"]))
_LOOSE_TAGS = ("aside", "cue", "number", "beyond")

_Overrides = dict[tuple[str, int], int]


@dataclass(frozen=True, slots=True)
class Span:
    """A mention: its positions, less any noise, and where the mention that it refers to begins."""

    positions: tuple[int, ...]
    refers: int


@dataclass(frozen=True)
class Frame:
    """One job. Positions count words from 1, and 0 is none."""

    anchor: int
    act: str
    mood: str
    order: str
    tie: str
    bound: str
    roles: Mapping[str, int]
    verb: int
    follows: int
    depends: int


@dataclass(frozen=True, slots=True)
class Labelling:
    frames: tuple[Frame, ...]
    spans: Mapping[int, Span]  # by their first position
    loose: Mapping[int, str]  # the tag of each word that is in no mention, or is noise
    score: float

    def tagged(self, tag: str) -> list[int]:
        return [position for position, given in self.loose.items() if given == tag]


def labellings(words: Sequence[str], scores: Scores) -> Iterator[Labelling]:
    """The greedy labelling, then those that differ from an earlier one in a single close choice."""
    queue: list[tuple[float, int, _Overrides]] = [(0.0, 0, {})]
    tried: list[_Overrides] = [{}]
    found: list[Labelling] = []
    for _ in range(MAX_LABELLINGS):
        if not queue:
            return
        overrides = heapq.heappop(queue)[2]
        decoder = _Decoder(words, scores, overrides)
        labelling = decoder.labelling()
        if labelling not in found:
            found.append(labelling)
            yield labelling
        for key, option, odds in decoder.near_misses:
            if (changed := overrides | {key: option}) not in tried:
                tried.append(changed)
                heapq.heappush(queue, (-labelling.score - odds, len(tried), changed))


class _Decoder:
    """Works down from the jobs to their mentions to the other words, so that a labelling always hangs together."""

    def __init__(self, words: Sequence[str], scores: Scores, overrides: _Overrides) -> None:
        self._words, self._scores, self._overrides = ["", *words], scores, overrides
        self._tags = scores.classes["tag"]
        self._score = 0.0
        self.near_misses: list[tuple[tuple[str, int], int, float]] = []

    def labelling(self) -> Labelling:
        positions = range(1, len(self._words))
        acts = {position: self._class("act", position) for position in positions}
        frames = tuple(self._frame(position, act) for position, act in acts.items() if act != "none")
        starts = [start for frame in frames for start in frame.roles.values()]
        referred: dict[int, int] = {}
        for start in starts:
            if start not in referred:
                referred[start] = self._pointer("refers", start)
                starts += [referred[start]] if referred[start] else []
        ordered = sorted(referred)
        limits = [*ordered[1:], len(self._words)]
        spans = {
            start: Span(self._span(start, limit), referred[start])
            for start, limit in zip(ordered, limits, strict=False)
        }
        covered = {position for span in spans.values() for position in range(span.positions[0], span.positions[-1] + 1)}
        noise = covered.difference(*(span.positions for span in spans.values()))
        loose = {p: "aside" if p in noise else self._loose(p) for p in positions if p in noise or p not in covered}
        return Labelling(frames, spans, loose, round(self._score, 4))

    def _choose(self, name: str, position: int, options: Array, *, counted: bool = True) -> int:
        key, best = (name, position), int(options.argmax())
        chosen = self._overrides.get(key, best)
        chosen = chosen if chosen < len(options) else best
        if key not in self._overrides and options[best] < -1e-3:
            close = np.flatnonzero(options > options[best] + _LEAST_ODDS)
            self.near_misses += [(key, int(i), float(options[i] - options[best])) for i in close if i != best]
        self._score += float(options[chosen]) * counted
        return chosen

    def _class(self, name: str, position: int) -> str:
        return CLASSES[name][self._choose(name, position, self._scores.classes[name][position])]

    def _pointer(self, name: str, position: int) -> int:
        return self._choose(name, position, self._scores.pointers[name][position])

    def _frame(self, anchor: int, act: str) -> Frame:
        mood, order, tie, bound = (self._class(name, anchor) for name in ("mood", "order", "tie", "bound"))
        roles = {role: start for role in ROLES if (start := self._pointer(role, anchor))}
        verb = int(self._scores.pointers["verb"][anchor].argmax())
        follows, depends = self._other_job("follows", anchor, order), self._other_job("depends", anchor, tie)
        return Frame(anchor, act, mood, order, tie, bound, roles, verb, follows, depends)

    def _other_job(self, name: str, anchor: int, relation: str) -> int:
        if relation == "none":
            return 0
        options = self._scores.pointers[name][anchor, 1:]
        return 1 + self._choose(name, anchor, options - np.logaddexp.reduce(options))

    def _span(self, start: int, limit: int) -> tuple[int, ...]:
        tags = self._tags[start + 1 : limit]
        within = np.logaddexp(tags[:, _INSIDE], tags[:, _NOISE])
        outside = np.logaddexp.reduce(tags[:, [_ASIDE, _CUE, _NUMBER, _BEYOND]], axis=1)
        gains = np.concatenate([np.zeros(1, np.float32), np.cumsum(within - outside)])
        end = start + 1 + self._choose("end", start, gains - np.logaddexp.reduce(gains), counted=False)
        self._score += float(self._tags[start, _BEGIN])
        kept = [p for p in range(start + 1, end) if not self._choose("noise", p, self._tags[p, [_INSIDE, _NOISE]])]
        return (start, *kept)

    def _loose(self, position: int) -> str:
        tags = self._tags[position]
        options = tags[[_ASIDE, _CUE, _NUMBER, _BEYOND]]
        if self._words[position] not in DENIALS:  # for other words, an aside and a cue mean the same
            either = np.logaddexp(tags[_ASIDE], tags[_CUE])
            options[:2] = (either, -np.inf) if tags[_ASIDE] > tags[_CUE] else (-np.inf, either)
        return _LOOSE_TAGS[self._choose("loose", position, options)]
