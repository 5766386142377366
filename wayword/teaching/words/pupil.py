"""Chooses what to do for the teacher to describe: at random, or its own best guess at a request (ADEL's mixture)."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import islice

from wayword.grounding.translating import tokens
from wayword.teaching.words.deeds import Act, Deed, Stage
from wayword.teaching.words.word_meanings import Evidence, hearing

OWN_POLICY = 0.4  # the share of episodes spent on a request, when there is one
_ON_TOPIC = 0.7  # the other episodes show what the words are not about
_MOST_TRIED = 60  # things, in one place of one act
_PARTNERS_TRIED = 12


class Pupil:
    def __init__(self, evidence: Evidence, chance: random.Random) -> None:
        self.evidence, self._chance = evidence, chance
        self._shown: Counter[str | Act] = Counter()
        self._frames: dict[Act, set[str]] = {}

    def hear(self, said: str | None, deed: Deed, stage: Stage) -> None:
        """A deed that the teacher passes over still counts as shown."""
        if said:
            self.evidence.add(hearing(said, deed, stage))
        self._frames.setdefault(deed.act, set()).add(deed.frame)
        self._shown.update([deed.act, *(stage.lexicon.things.label(name) for name in deed.things)])

    def request(self, requests: Sequence[str]) -> str | None:
        """What to attempt next, if anything. With no requests, a description that is not yet understood will do."""
        if self._chance.random() >= OWN_POLICY:
            return None
        if requests:
            return self._chance.choice(requests)
        evidence = self.evidence
        doubtful = {word for word in evidence.said if not evidence.belief(word).is_settled}
        earlier = [each.said for each in evidence.hearings if doubtful.intersection(each.words)]
        return self._chance.choice(earlier) if earlier else None

    def deeds(self, stage: Stage, request: str | None, topic: Collection[str] = ()) -> Iterator[Deed]:
        """Best first. Without a request, those that have been shown least; `topic` are things to favour."""
        chance = self._chance
        beliefs = [self.evidence.belief(token.text) for token in tokens(request or "", stage.lexicon)]
        meant = {chance.choice(belief.things) for belief in beliefs if belief.things}
        favoured = topic if not request and chance.random() < _ON_TOPIC else ()

        def thing_rank(name: str) -> tuple[int, float]:
            fits = meant.intersection([*stage.nouns(name), *stage.adjectives(name), name]) if meant else ()
            return -len(fits) - (name in favoured), (
                1 + self._shown[stage.lexicon.things.label(name)]
            ) * chance.random()

        def act_rank(act: Act) -> tuple[int, float]:
            fits = sum(bool(belief.frames & self._frames.get(act, set())) for belief in beliefs)
            arity = len(stage.world.domain.predicates[act.predicate])
            return -fits, (1 + self._shown[act]) * chance.random() / arity**2

        off_topic = []
        for act in sorted(stage.acts(), key=act_rank):
            first, *rest = (sorted(names, key=thing_rank)[:_MOST_TRIED] for names in stage.fillers(act))
            deed = next(self._possible(stage, act, first, rest[0] if rest else None), None)
            if deed and favoured and not any(name in favoured for name in deed.things):
                off_topic.append(deed)
            elif deed:
                yield deed
        yield from off_topic

    @staticmethod
    def _possible(stage: Stage, act: Act, first: Sequence[str], second: Sequence[str] | None) -> Iterator[Deed]:
        for name in first:
            pairs = [(name,)] if second is None else [(name, other) for other in islice(second, _PARTNERS_TRIED)]
            undone = (things for things in pairs if not stage.world.holds(act.on(things)))
            yield from filter(None, (stage.deed(act, things) for things in undone))
