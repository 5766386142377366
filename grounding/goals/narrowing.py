"""Narrows "the lamp" by sense, before anyone is asked which one it is."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from itertools import product

from wayword.grammar.words.closed_classes import OTHER
from wayword.grounding.goals.events import is_event, lasting
from wayword.grounding.reference.referents import Referent, Resolver
from wayword.grounding.reference.senses import Request, SenseChooser
from wayword.logic.formulas import TRUE, Term, Var, negate
from wayword.logic.instructions import OBJECT, Description
from wayword.worlds.lexicon.entries import Sense, X, Y

_NARROWED = 2  # counts against a reading


class Narrower:
    def __init__(self, resolver: Resolver, senses: SenseChooser, pick_up: list[Sense]) -> None:
        self._scene, self._discourse = resolver.scene, resolver.discourse
        self._resolver, self._senses, self._pick_up = resolver, senses, pick_up

    def by_sense(self, request: Request, referents: list[Referent], index: int, var: Var, *, definite: bool) -> None:
        """Prefers what the verb can apply to, what is where the robot was sent, and what is not so already."""
        discourse = self._discourse
        others = [[n for term in referent.terms for n in discourse.scope(term)[:8]][:8] for referent in referents]

        def prefer(test: Callable[[str], bool]) -> bool:
            discourse.deadline.check()
            scope = discourse.scope(var)
            kept = (
                list(filter(test, discourse.deadline.watching(scope))) if len(scope) > discourse.count(var) else scope
            )
            if discourse.count(var) <= len(kept) < len(scope):
                discourse.narrow(var, kept)
            return len(discourse.scope(var)) < len(scope)

        def combinations(name: str) -> Iterator[tuple[str, ...]]:
            return product(*others[:index], [name], *others[index + 1 :])

        @cache
        def done() -> set[str]:
            found = list(discourse.scope(var))
            sides: list[Sequence[Term]] = [*others[:index], [var], *others[index + 1 :]]
            for names in product(*sides):
                sense, effect = self._senses.effect(request, names)
                effect = negate(lasting(effect)) if request.negated else lasting(effect)
                found = self._scene.such_that(effect, var, found) if sense else []
            return set(found)

        def is_done(name: str) -> bool:
            return name in done()

        senses = [sense for sense, _ in request.senses]
        if any(sense.meaning.guard != TRUE or (definite and sense.needs_by_variable[None]) for sense in senses):
            prefer(
                lambda name: any(self._senses.sense_for(request, names, guarded=True) for names in combinations(name))
            )
        if request.force == "test" and not request.prefers_done:
            return
        filler = request.roles[index][1]
        if isinstance(filler, Description) and OTHER in filler.properties and not definite:  # "one more mug"
            if len(more := [name for name in discourse.scope(var) if not is_done(name)]) < discourse.count(var):
                raise self._resolver.absent(filler, len(more))
            discourse.narrow(var, more)
        is_near = definite or not discourse.is_loose
        if is_near and discourse.visited and isinstance(place := discourse.settled(discourse.visited), str):
            prefer(self.at(place, discourse.scope(var)).__contains__)
        if request.prefers_done:
            prefer(is_done)
        elif not definite and _is_delivery(request, index):  # "take a towel to 102", where there is one already
            prefer(lambda name: not any(self._is_so(request, names) for names in combinations(name)))
        elif definite and request.force == "goal" and len(referents) > 1:
            discourse.doubt += _NARROWED * prefer(lambda name: not is_done(name))
        elif definite or (len(referents) == 1 and not request.stated and not self._is_transient(request)):
            prefer(lambda name: not is_done(name))

    def _is_so(self, request: Request, names: tuple[str, ...]) -> bool:
        sense, effect = self._senses.effect(request, names)
        return sense is not None and not is_event(effect) and self._scene.holds(effect)

    def _is_transient(self, request: Request) -> bool:
        return any(sense.visit or sense in self._pick_up for sense, _ in request.senses)

    def at(self, place: str, names: Collection[str]) -> set[str]:
        senses = [sense for sense in self._scene.lexicon.relations.of("in") if not sense.last_resort]
        scene = self._scene
        found = {n for n in names for sense in senses if scene.holds(sense.meaning.formula, {X: n, Y: place})}
        return found | {place}


def _is_delivery(request: Request, index: int) -> bool:
    words = [word for word, _ in request.roles]
    is_job = request.force == "goal" and not (request.stated or request.negated)
    return is_job and words[index] == OBJECT and "to" in words
