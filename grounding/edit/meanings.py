"""What single clauses and phrases mean in a world, as far as editing needs to know."""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import groupby, pairwise

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.edit.nodes import Simple, members, roles_of, simple_clauses
from wayword.grounding.goals.clause_jobs import ClauseJobs
from wayword.grounding.goals.requests import job_request
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.referents import Force
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import (
    Atom,
    Does,
    Formula,
    Not,
    Step,
    Term,
    Var,
    all_of,
    conjuncts,
    free_variables,
    substitute,
    walk,
)
from wayword.logic.instructions import OBJECT, YOU, Be, Clause, Description, Do, Reference, Tell
from wayword.planner.analysis.travel import Travel, travel_of
from wayword.worlds.house import catalogue
from wayword.worlds.lexicon.entries import Sense, X
from wayword.worlds.world import World

PLACES, VISITS, SPEAKS = ("places", True), ("visits", True), ("speaks", True)
DESTINATION, TOOL = "destination", "tool"

Deed = tuple[str, bool]  # a predicate or an action, and whether it is to be made true


@dataclass(frozen=True, slots=True)
class Meaning:
    """Of one simple clause. If it has no `effects`, it makes no sense here."""

    terms: Mapping[str, tuple[Term, ...]] = field(default_factory=dict)  # for each role
    names: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # all that those terms may be
    effects: tuple[Formula, ...] = ()  # with some object for each variable
    doubt: int = 0


class Meanings:
    """`steps` gives the instruction's plan, for the few changes that are about it. `done` of them have been taken."""

    def __init__(
        self, world: World, deadline: Deadline, steps: Callable[[], Sequence[Step]] = tuple, done: int = 0
    ) -> None:
        self.world, self.scene, self.deadline = world, Scene(world), deadline
        self.lexicon = self.scene.lexicon
        self._steps, self._done = cache(steps), done
        self.names, self.meaning, self.deeds = cache(self._names), cache(self._meaning), cache(self._deeds)

    def used(self) -> Collection[str]:
        """Tells which one "a mug" was."""
        return {name for step in self._steps() for name in step.args}

    def way(self) -> tuple[str, str] | None:
        """The next passage of the plan that could be gone round."""
        travel, steps = travel_of(self.world), self._steps()

        def places(some: Sequence[Step]) -> list[str]:
            return [name for step in some for name in step.args if name in travel.edges]

        here = [*travel.here(self.world), *places(steps[: self._done])][-1:]
        ahead = [place for place, _ in groupby([*here, *places(steps[self._done :])])]
        behind = [place for place, _ in groupby([*travel.here(self.world), *places(steps[: self._done])])]
        passages = [*pairwise(ahead), *reversed([*pairwise(behind)])]
        return next((passage for passage in passages if _can_go_round(*passage, travel)), None)

    def _names(self, reference: Reference) -> tuple[str, ...]:
        """All that the words fit, whatever the verb, and with no guessing."""
        found: dict[str, None] = {}
        for member in members(reference):
            matcher = Matcher(self.scene, Discourse({}, self.deadline))
            try:
                if isinstance(member, Description):
                    names = matcher.ranked(member, matcher.matches(member))
                    found |= dict.fromkeys(() if matcher.discourse.doubts else names)
            except (Unmatched, NotUnderstood):
                continue
        return tuple(name for name in found if name in self.world.objects)

    def _meaning(self, clause: Simple, force: Force = "goal") -> Meaning:
        return self.meaning_in(Discourse({}, self.deadline), clause, force)

    def meaning_in(self, discourse: Discourse, clause: Simple, force: Force) -> Meaning:
        doubt = discourse.doubt
        try:
            jobs = ClauseJobs(self.scene, discourse).part(clause, force).jobs
            roles = job_request(clause, self.lexicon, force)[0].roles if isinstance(clause, Do) else None
        except (Unmatched, NotUnderstood):
            return Meaning()
        words = [word for word, _ in roles] if roles else [role.word for role in roles_of(clause) if role.filler != YOU]
        if isinstance(clause, Do) and clause.filler("via") and not roles:
            words = []
        own = [
            job for job in jobs if job.step is jobs[-1].step or not isinstance(clause, Do) or not clause.filler("via")
        ]
        terms = {
            word: tuple(dict.fromkeys(job.terms[index] for job in own if index < len(job.terms)))
            for index, word in enumerate(words)
        }
        names = {word: tuple({n: None for t in found for n in discourse.scope(t)}) for word, found in terms.items()}
        effects = [substitute(job.effect, self._examples(job.effect, discourse)) for job in own]
        return Meaning(terms, names, tuple(effects), discourse.doubt - doubt)

    @staticmethod
    def _examples(formula: Formula, discourse: Discourse) -> dict[Var, Term]:
        return {var: name for var in free_variables(formula) for name in discourse.scope(var)[:1]}

    def makes_sense(self, clause: Clause) -> bool:
        return all(self.meaning(*each).effects for each in simple_clauses(clause) if each[1] != "test")

    def doubt(self, clause: Clause) -> int:
        return sum(self.meaning(*each).doubt for each in simple_clauses(clause))

    def undoes(self, later: Simple, earlier: Simple) -> bool:
        news, olds = (conjuncts(all_of(self.meaning(each).effects)) for each in (later, earlier))
        opposite = any(new == Not(old) or old == Not(new) for new in news for old in olds)
        return opposite or any(new != old and self.world.undoes(new, old) for new in news[:20] for old in olds[:20])

    def _senses(self, clause: Do | Be) -> list[Sense]:
        entries = self.lexicon.entries
        if isinstance(clause, Be):
            return [
                s for p in clause.properties for s in (entries.relations if p.target else entries.adjectives).of(p.word)
            ]
        words = [role.word for role in clause.roles]
        fitting = self.lexicon.senses(clause.verb, words)
        fitting = fitting or self.lexicon.senses(clause.verb, [word for word in words if word not in ("via", "from")])
        return [sense for sense, _ in fitting] or self.lexicon.verbs.of(clause.verb)

    def _deeds(self, clause: Simple) -> frozenset[Deed]:
        """What the verb does, whatever to. All ways of placing are one deed, and so are all ways of going."""
        if isinstance(clause, Tell):
            return frozenset([SPEAKS])
        if isinstance(clause, Be) and clause.subject == YOU:
            return frozenset([VISITS])
        deeds: set[Deed] = set()
        for sense in self._senses(clause):
            deeds.update([VISITS] if sense.visit else _deeds_in(sense.effect))
        return frozenset(deeds)

    def role_kind(self, word: str, clause: Simple) -> str:
        """The same for "go to x" and "enter x", for "in" and "onto", and for "wash it in" and "wash it with"."""
        deeds = self.deeds(clause)
        if word in ("via", "from") or (word == OBJECT and deeds != {VISITS}):
            return word
        return DESTINATION if deeds & {PLACES, VISITS, SPEAKS} else TOOL

    def are_rooms(self, reference: Reference) -> bool:
        names = self.names(reference)
        return self.world.profile.has_holders and {self.world.objects[name] for name in names} == {"room"}

    def label(self, name: str) -> str:
        return self.lexicon.things.label(name)

    def distance(self, first: str, second: str) -> int:
        """0 for things of one kind, 1 for two rooms or two things that can be carried, and otherwise 2."""
        if self.label(first) == self.label(second):
            return 0
        return 1 if self._sort(first) == self._sort(second) else 2

    def _sort(self, name: str) -> object:
        taking = [sense for sense, _ in self.lexicon.senses("pick up", [OBJECT])]
        carried = any(self.scene.holds(all_of(sense.needs), {X: name}) for sense in taking)
        return self.world.objects[name], carried, self.world.is_person(name)

    def are_akin(self, first: str, second: str) -> bool:
        """A mug and a bowl are both dishes."""
        one, other = (catalogue.entry(self.label(name)) for name in (first, second))
        return bool(one and other and set(one.kind_of) & set(other.kind_of))

    def with_preposition(self, clause: Simple) -> Simple:
        """ "on the sofa" becomes "in the drawer"."""
        names, has_holders = self.meaning(clause).names, self.world.profile.has_holders
        word = next((word for word in ("in", "on") if names.get(word)), None)
        if not (isinstance(clause, Do) and has_holders and word and names.get(OBJECT) and PLACES in self.deeds(clause)):
            return clause
        better = self.world.preposition(names[OBJECT][0], names[word][0]).replace("with", word)
        return Do(
            clause.verb, tuple(replace(role, word=better) if role.word == word else role for role in clause.roles)
        )


def _deeds_in(effect: Formula) -> Iterator[Deed]:
    """What stands under a quantifier or a choice only says how it is done, unless there is nothing else."""
    parts = conjuncts(effect)
    plain = [part for part in parts if isinstance(part.body if isinstance(part, Not) else part, Atom | Does)]
    for part in plain or parts:
        for atom in walk(part):
            if isinstance(atom, Does):
                yield atom.action, not isinstance(part, Not)
            elif isinstance(atom, Atom):
                yield PLACES if atom is part and len(atom.args) > 1 else (atom.predicate, not isinstance(part, Not))


def _can_go_round(start: str, end: str, travel: Travel) -> bool:
    reached = travel.spread([start], lambda edge: math.inf if {edge.source, edge.target} == {start, end} else 0)
    return any(each.place == end and each.cost < math.inf for each in reached)
