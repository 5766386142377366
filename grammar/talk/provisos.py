"""Provisos on a step: what must be so when it is taken, what goes first, and what must be undone after it."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from wayword.grammar.lattice import Match
from wayword.grammar.talk.permissions import PermissionBuilder
from wayword.grammar.trees.complements import Strands, as_strands
from wayword.grammar.trees.frames import again, with_object
from wayword.grammar.trees.legs import points_back
from wayword.grammar.trees.phrases import misfit
from wayword.grammar.trees.repeats import IT_OR_THEM
from wayword.grammar.trees.route_clauses import likeliest
from wayword.grammar.trees.sequencing import unmarked
from wayword.grammar.trees.statements import NO_STRANDS, Passive
from wayword.grammar.trees.subordinates import ordered
from wayword.grammar.trees.tails import one_by_one
from wayword.logic.instructions import (
    OBJECT,
    Again,
    Be,
    Clause,
    Description,
    Do,
    InOrder,
    Never,
    Pronoun,
    Property,
    Reference,
    Role,
    Together,
    Whenever,
    nodes,
    together,
)


class ProvisoBuilder(PermissionBuilder):
    def handled_must_be(self, parts: list[Any]) -> Clause:
        """ "Anything put in the cupboard must be clean", "any door you open must be closed again"."""
        self._check_is_rule()
        subject, verb, *rest, said = parts
        things = self._any(subject)
        deed = likeliest(self.fact([as_strands(Pronoun("it")), Passive(verb.value, *rest or [NO_STRANDS])]))
        needed = likeliest(self.fact([as_strands(things), said]))
        if not isinstance(deed, Do):
            raise misfit()
        if isinstance(needed, Do) and self._lexicon.undoes(needed.verb, deed.verb):
            return Whenever(with_object(deed, things), with_object(needed, Pronoun("it")))
        if not isinstance(needed, Be) or not (rest or deed.roles[1:]):
            raise misfit()
        return InOrder((needed, deed))

    def undo_each(self, parts: list[Any]) -> Clause:
        """ "Shut every door you open"."""
        undoing, things, doing = parts[0].value, self._any(parts[1]), parts[2].value
        if not self._lexicon.undoes(undoing, doing):
            raise misfit()
        return Whenever(Do(doing, (Role(OBJECT, things),)), Do(undoing, (Role(OBJECT, Pronoun("it")),)))

    def if_you(self, parts: list[Any]) -> Clause:
        """ "If you give her soup, it must be hot", "if you need to go in, turn the radio off first"."""
        word, *parts = parts
        deed, (response, *others) = likeliest(parts[0]), parts[1]
        if self.is_rule and isinstance(deed, Do) and not others:
            if response.mark == "first" or "first" in response.joints:
                return _prepared_by(response.clause, deed)
            needed = likeliest(response.clause)
            if isinstance(needed, Be) and needed.subject in IT_OR_THEM:
                return _prepared_by(needed, deed)
        if word.value == "need":
            raise misfit()
        return super().if_you(parts)

    def if_you_last(self, parts: list[Any]) -> Clause:
        self._check_is_rule()
        if getattr(parts[0], "mark", "") != "first" or not isinstance(deed := likeliest(parts[2]), Do):
            raise misfit()
        return _prepared_by(unmarked(parts[0]), deed)

    def whenever(self, parts: list[Any]) -> Clause:
        """ "Whenever you open it, shut it again before you leave" is "shut it before you leave"."""
        match likeliest(parts[0]), [likeliest(item.clause) for item in parts[1]]:
            case Do(verb, (Role("object", thing),)), [InOrder((first, later), False, False)] if self.is_rule:
                job = likeliest(first.body if isinstance(first, Again) else first)
                is_undoing = isinstance(job, Do) and self._lexicon.undoes(job.verb, verb)
                if isinstance(job, Do) and is_undoing and job.filler(OBJECT) in IT_OR_THEM:
                    return InOrder((with_object(job, thing), later))
        return super().whenever(parts)

    def may_but_not_when(self, parts: list[Any]) -> Clause:
        """ "You may go in, but not while holding anything hot"."""
        return ordered(Never(parts[0]), "while", parts[1], main_first=True)

    def may_but_not_there(self, parts: list[Any]) -> Clause:
        """ "You may carry the knife, but not into the nursery"."""
        verb, given, word, place = parts
        link = self.link([word, place])
        return Never(self._job(verb.value, given._replace(strands=[*given.strands[:-1], [*given.strands[-1], link]])))

    def one_in_turn(self, parts: list[Any]) -> Clause:
        """ "Turn off the lamp and the fan, the fan first"."""
        said, named, turn = likeliest(unmarked(parts[0])), parts[1], parts[2].value
        jobs = said.parts if isinstance(said, Together) else one_by_one(said)
        chosen = [job for job in jobs if named in nodes(likeliest(job))]
        if len(chosen) != 1 or len(jobs) < 2 or any(map(points_back, jobs)):
            raise misfit()
        others = together([job for job in jobs if job not in chosen])
        return InOrder((chosen[0], others) if turn == "first" else (others, chosen[0]))

    def with_it_so(self, parts: list[Any]) -> Clause:
        """ "Never leave the kitchen with the fridge open"."""
        if not isinstance(parts[0], Never):
            raise misfit()
        return ordered(parts[0], "while", self._setting(*parts[1:]), main_first=True)

    def not_carrying(self, parts: list[Any]) -> Clause:
        """ "Never go in carrying the knife"."""
        if not isinstance(parts[0], Never):
            raise misfit()
        return ordered(parts[0], "while", self._job("carry", Strands([parts[1]], [])), main_first=True)

    def only_with_it_so(self, parts: list[Any]) -> Clause:
        """ "Only handle the solvent with the fan running"."""
        return self.you_may_only([*parts[:2], Match("SO_LONG", "while", 0), self._setting(*parts[2:])])

    def _setting(self, fixture: Reference, state: Match) -> Clause:
        if self._sort(fixture) not in ("fixed", "") or not self._lexicon.can_change(state.value):
            raise misfit()
        return Be(fixture, (Property(state.value),))

    def _any(self, given: Strands) -> Description:
        things = self.noun_phrases(given)[0]
        if not isinstance(things, Description) or things.count > 1 or things.determiner in ("no", "exactly"):
            raise misfit()
        return Description(things.noun, "the" if things.determiner == "the" else "a", things.properties)


def _prepared_by(first: Clause, deed: Do) -> Clause:
    """The thing is named in the earlier part, where a rule looks for it."""
    earlier, thing = likeliest(first), deed.filler(OBJECT)
    if thing and isinstance(earlier, Be) and earlier.subject in IT_OR_THEM:
        return InOrder((replace(earlier, subject=thing), with_object(deed, again(thing))))
    if thing and isinstance(earlier, Do) and earlier.filler(OBJECT) in IT_OR_THEM:
        return InOrder((with_object(earlier, thing), with_object(deed, again(thing))))
    return InOrder((first, deed))
