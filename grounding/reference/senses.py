"""Chooses the sense of a word that suits its objects, and gives that sense's formula for them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import islice, product

from wayword.grammar.generate.from_formulas import Wording
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.referents import Force
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    FALSE,
    Atom,
    Does,
    Equal,
    Exists,
    Formula,
    Term,
    Var,
    all_of,
    any_of,
    conjuncts,
    map_children,
    substitute,
    walk,
)
from wayword.logic.instructions import OBJECT, SPEAKER, Reference
from wayword.worlds.lexicon.entries import Sense, changes

MAX_COMBINATIONS = 50_000

Filled = tuple[Sense, list[Var]]  # a sense, and its variable for each role


@dataclass(frozen=True, slots=True)
class Request:
    """A verb or a state, ready to be grounded."""

    words: str  # for messages
    senses: list[Filled]
    roles: list[tuple[str, Reference]]
    force: Force
    negated: bool = False
    stated: bool = False
    prefers_done: bool = False  # "keep the door shut" is about the door that is shut


class SenseChooser:
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self._scene, self._discourse = scene, discourse

    def effect(self, request: Request, terms: tuple[Term, ...]) -> tuple[Sense | None, Formula]:
        scopes = [self._discourse.scope(term) for term in terms]
        if not all(scopes):
            return None, FALSE
        chosen = self.sense_for(request, tuple(scope[0] for scope in scopes))
        if chosen and all(map(self._serves_all(request, chosen), range(len(terms)), scopes)):
            return chosen[0], self._formula(request, chosen, terms)
        options, first = [], None
        for names in islice(product(*scopes), MAX_COMBINATIONS):
            if filled := self.sense_for(request, names):
                first = first or filled[0]
                which = [Equal(term, name) for term, name in zip(terms, names, strict=True) if isinstance(term, Var)]
                options.append(all_of([*which, self._formula(request, filled, names)]))
        return first, any_of(options)

    def _serves_all(self, request: Request, filled: Filled) -> Callable[[int, tuple[str, ...]], bool]:
        sense, variables = filled

        def serves(index: int, scope: tuple[str, ...]) -> bool:
            if len(scope) == 1:
                return True
            needs = sense.needs_by_variable
            fit = self._scene.such_that(all_of(needs[variables[index]]), variables[index], scope)
            quantified = (part for each in walk(sense.effect) if isinstance(each, Exists) for part in walk(each))
            has_fixed_part = any(isinstance(part, Atom) and not changes(part, sense.domain) for part in quantified)
            return not needs[None] and len(fit) == len(scope) and not has_fixed_part

        return serves

    def sense_for(self, request: Request, names: tuple[str, ...], *, guarded: bool = False) -> Filled | None:
        """The first sense that these objects suit, preferring one that an action can bring about for them."""
        suitable, last_resorts = [], []
        for sense, variables in request.senses:
            values = dict(zip(variables, names, strict=True))
            if not all(self._scene.holds(need, values) for need in sense.needs):
                continue
            possible = self._scene.holds(sense.meaning.guard, values)
            if sense.last_resort:
                last_resorts += [(sense, variables)] * possible
            elif possible or self._scene.holds(sense.effect, values):
                return sense, variables
            else:
                suitable.append((sense, variables))
        if len({sense.effect for sense, _ in last_resorts}) == 1:
            return last_resorts[0]
        return suitable[0] if suitable and not guarded else None

    def _formula(self, request: Request, filled: Filled, terms: tuple[Term, ...]) -> Formula:
        sense, variables = filled
        forbids = sense.meaning.forbids if request.force == "forbid" else None
        formula = sense.effect if forbids is None else all_of(p for p in conjuncts(forbids) if p not in sense.needs)
        me = self._scene.world.profile.speaker
        formula = formula if me == SPEAKER.noun else _with_speaker(formula, me)
        formula = self._scene.unfolded(substitute(formula, dict(zip(variables, terms, strict=True))))
        formula = formula if forbids is None else self._scene.decided(formula)
        if me not in self._scene.world.objects and any(me in getattr(part, "args", ()) for part in walk(formula)):
            raise Matcher(self._scene, self._discourse).absent(SPEAKER)
        return formula

    def unfit(self, request: Request, names: list[str]) -> Unmatched:
        wording = Wording(self._scene.world, Namer(self._scene).short)

        def unmet(filled: Filled) -> list[Formula]:
            values = dict(zip(filled[1], names, strict=True))
            return [substitute(need, values) for need in filled[0].needs if not self._scene.holds(need, values)]

        def unlikeliness(needs: list[Formula]) -> tuple[int, int, int]:
            """A television that cannot be brought is too heavy, rather than no person."""
            people = sum(getattr(need, "predicate", "") == self._scene.world.profile.person for need in needs)
            return sum(map(self._scene.is_type_test, needs)), len(needs), people

        needs = min(map(unmet, request.senses[::-1]), key=unlikeliness)
        roles = [f"{word} {wording.name(name)}" for (word, _), name in zip(request.roles, names, strict=True)]
        order = sorted(roles, key=lambda role: not role.startswith(OBJECT))
        said = " ".join(role.removeprefix(f"{OBJECT} ") for role in order)
        cause = f": {wording.formula(needs[0], 'not')}" if needs else ""
        return Unmatched(
            f'"{request.words}" cannot apply to {said}{cause}.'
            if request.stated
            else f"I cannot {request.words} {said}{cause}."
        )


def _with_speaker(formula: Formula, speaker: str) -> Formula:
    """ "me" in a lexicon's formula is whoever speaks."""
    if isinstance(formula, Atom | Does):
        return replace(formula, args=tuple(speaker if arg == SPEAKER.noun else arg for arg in formula.args))
    return map_children(formula, lambda part: _with_speaker(part, speaker))
