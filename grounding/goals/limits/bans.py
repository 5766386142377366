"""Prohibitions over whole kinds. Their descriptions hold of each moment, and are never spelt out pair by pair."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.words.closed_classes import OTHER, THING
from wayword.grounding.goals.events import comes_about, is_changed_by, step_for
from wayword.grounding.outcomes import DIRECT, NESTED, OBLIQUE, Unclear
from wayword.grounding.reference.referents import Referent, Resolver, Slot
from wayword.grounding.reference.senses import Request
from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Always,
    And,
    Atom,
    Does,
    Eventually,
    Exists,
    ForAll,
    Formula,
    Not,
    Or,
    Term,
    Until,
    Var,
    all_of,
    any_of,
    conjuncts,
    free_variables,
    is_temporal,
    map_children,
    named_objects,
    negate,
    substitute,
    walk,
)
from wayword.logic.instructions import Description, Pronoun, Reference, Several, nodes
from wayword.logic.truth import Trace
from wayword.worlds.lexicon.entries import Sense, X, changes
from wayword.worlds.world import World

Scopes = Mapping[Var, tuple[str, ...]]
_FEW = 6  # cases that are clearer one by one


@dataclass(frozen=True)
class Ban:
    """What must not be, for every value of the variables in `scopes`."""

    state: Formula
    scopes: Scopes = field(default_factory=dict)
    is_act: bool = False  # a deed, which is over once done; not holding something or being somewhere
    meanwhile: Formula = TRUE  # only while this is so
    before: Formula = TRUE  # only if this was so a step earlier: "never put anything in an empty box"
    since: Formula = TRUE  # only once this has been so: "never wash a dirty plate"
    at_end: bool = False  # only in the last state: "never leave the fridge open"

    def during(self, condition: Formula) -> Ban:
        scopes = self.scopes
        if isinstance(self.state, Atom) and not self.is_act:  # "never carry anything while holding the laptop"
            held = {
                part.args[0] for part in conjuncts(condition) if isinstance(part, Atom) and part.predicate == "carried"
            }
            scopes = {var: tuple(name for name in scope if name not in held) for var, scope in scopes.items()}
        return replace(self, scopes=scopes, meanwhile=all_of([self.meanwhile, condition]))

    def breach(self, world: World) -> Formula:
        """True at some moment of each plan that breaks it."""
        is_step = self.since != TRUE or self.before != TRUE or (self.is_act and self.meanwhile != TRUE)
        is_general = any(len(scope) > 1 for scope in self.scopes.values())
        is_step |= self.is_act and is_general and step_for(self.state, world.domain) is not None
        if not is_step or is_temporal(self.state):
            return all_of([self.since, self.before, self.state, self.meanwhile])
        # What the step itself may change is tested just before it: "never turn it off while the lamp is on".
        changing = [part for part in conjuncts(self.meanwhile) if self.is_act and self._may_change(part, world)]
        meanwhile = all_of(part for part in conjuncts(self.meanwhile) if part not in changing)
        step = comes_about(self.state, world, meanwhile, after=all_of([self.before, *changing]))
        return step if self.since == TRUE else all_of([self.since, Eventually(step)])

    def _may_change(self, condition: Formula, world: World) -> bool:
        own = {*named_objects(self.state), *(name for scope in self.scopes.values() for name in scope)}
        is_apart = not any(isinstance(part, Exists | ForAll) for part in walk(condition)) and not free_variables(
            condition
        )
        return is_changed_by(condition, self.state, world.domain) and not (
            is_apart and own.isdisjoint(named_objects(condition))
        )


def ruled_out(ban: Ban, release: Formula | None, world: World, *, ends: bool = False) -> Iterator[Formula]:
    """What is so at the start may stay so, but must not come about again: one cannot enter a room one is in.

    With `ends`, it must also have ended by the last state.
    """
    single = {var: scope[0] for var, scope in ban.scopes.items() if len(scope) == 1}
    scopes = {var: scope for var, scope in ban.scopes.items() if var not in single}
    breach = substitute(ban.breach(world), single)
    if breach == FALSE or not all(scopes.values()):
        return
    if ban.at_end:
        yield for_all(scopes, negate(breach))
        return
    never = Always(negate(breach)) if release is None else Until(negate(breach), substitute(release, single), weak=True)
    tolerated = all_of([Until(breach, never, weak=True), negate(breach) if ends else TRUE])
    if is_temporal(breach):
        yield for_all(scopes, never)
    elif set(free_variables(breach)) - set(scopes):  # it depends on what the plan chooses
        yield for_all(scopes, tolerated)
    elif not scopes:
        yield tolerated if world.holds(breach) else never
        if ban.is_act and world.holds(breach) and (step := _repeatable(breach, world)):
            yield Always(Not(step)) if release is None else Until(Not(step), substitute(release, single), weak=True)
    else:
        first = next(iter(scopes))
        cases = Trace(world).solutions(tuple(scopes.items()), breach, {})
        so = {case[first.name]: None for case in cases}
        yield for_all({**scopes, first: tuple(name for name in scopes[first] if name not in so)}, never)
        yield for_all({**scopes, first: tuple(so)}, tolerated)


def _repeatable(state: Formula, world: World) -> Formula | None:
    """The step that brings it about, if that can be taken when it is so already: a clean mug can be washed."""
    step, domain = step_for(state, world.domain), world.domain
    action = domain.actions.get(step.action) if isinstance(step, Does) else None
    return step if action and predicates_in(state).isdisjoint(predicates_in(action.precondition)) else None


def for_all(scopes: Scopes, formula: Formula) -> Formula:
    if not all(scopes.values()):
        return TRUE
    for var, scope in reversed(list(scopes.items())):
        if var in free_variables(formula):
            formula = substitute(formula, {var: scope[0]}) if len(scope) == 1 else ForAll(var, scope, formula)
    return formula


class Lifter:
    """Gives each description of one prohibited clause a variable, and divides their scopes by the verb's senses."""

    def __init__(self, resolver: Resolver, request: Request) -> None:
        self._resolver, self._request = resolver, request
        self._scene, self._discourse = resolver.scene, resolver.discourse
        self._conditions: dict[Var, Formula] = {}
        # What other roles are found by ("never give a parcel to its owner") must be named one by one.
        inner = (node for _, filler in request.roles if not isinstance(filler, Pronoun) for node in nodes(filler))
        self._can_lift = not any(isinstance(node, Pronoun) and node.word != "you" for node in inner)

    def referent(self, filler: Reference, slot: Slot) -> Referent:
        discourse, rank = self._discourse, DIRECT if slot.direct else OBLIQUE
        if isinstance(filler, Several) and any(map(self._is_general, filler.parts)):
            referents = [self.referent(part, slot) for part in filler.parts]
            return sum(referents[1:], referents[0])
        if not isinstance(filler, Description) or not self._is_general(filler):
            return self._resolver.resolve(filler, slot)
        is_definite = filler.determiner in ("the", "name")
        lifted = self._resolver.lifted(filler, places=not is_definite)
        now = self._resolver.matches(filler, quietly=True) if filler.determiner != "a" else []
        others = {name for term in self._resolver.others(filler) for name in discourse.scope(term)}
        if OTHER in filler.properties and others.isdisjoint(lifted.scope) and self._resolver.are_people(lifted.scope):
            raise Unclear(f'I cannot tell whom "{phrase(filler)}" leaves out: name them.')
        scope = [name for name in (now if is_definite and now else lifted.scope) if name not in others]
        fixed = [part for part in conjuncts(lifted.condition) if self._is_settled(part, scope)]
        scope = self._scene.such_that(all_of(fixed), X, scope) if fixed else scope
        condition = all_of(part for part in conjuncts(lifted.condition) if part not in fixed)
        if slot.direct and self._is_about_its_place():
            scope = [name for name in scope if self._can_move(name)]
        if not scope and is_definite:
            raise self._resolver.absent(filler)
        scope = slot.fitting(scope) or scope
        if filler.noun == THING and len(self._request.roles) > 1:  # "never put anything in the oven while it is on"
            rank = NESTED
        terms = (discourse.choose(scope),) if scope else ()
        self._conditions |= {var: substitute(condition, {X: var}) for var in terms}
        is_plural = filler.determiner == "all"
        discourse.mention(now if is_plural else terms, filler.noun, rank, plural=is_plural)
        discourse.meanings += ((filler, terms),)
        return Referent(terms)

    def _is_settled(self, condition: Formula, scope: Sequence[str]) -> bool:
        """Whether it only says where things are that are never carried: "a room with a person in it"."""
        world = self._scene.world

        def is_fixed(atom: Atom) -> bool:
            if atom.predicate not in world.profile.containment:
                return not changes(atom, world.domain)
            names = scope if atom.args[0] == X else atom.args[:1]
            chains = ([name, *world.holders(name)] if isinstance(name, str) else [] for name in names)
            return all(chain and not any((world.profile.portable, n) in world.facts for n in chain) for chain in chains)

        return world.profile.has_holders and all(is_fixed(part) for part in walk(condition) if isinstance(part, Atom))

    def _is_about_its_place(self) -> bool:
        """ "Nothing may be on the floor" does not mind the sofa."""
        profile, senses = self._scene.world.profile, self._request.senses
        said = (part for sense, _ in senses for part in walk(sense.effect) if isinstance(part, Atom))
        is_placed = (part.predicate in profile.containment and part.args[0] == X for part in said)
        return profile.has_holders and self._request.stated and all(is_placed) and not self._request.negated

    def _can_move(self, name: str) -> bool:
        return (self._scene.world.profile.portable, name) in self._scene or self._scene.world.is_person(name)

    def _is_general(self, reference: Reference) -> bool:
        if not self._can_lift or not isinstance(reference, Description) or reference.count > 1:
            return False
        if reference.determiner in ("the", "name"):
            states = (each for each in reference.properties if each.target is None)
            return any(self._scene.lexicon.can_change(each.word) for each in states)
        return reference.determiner in ("a", "all")

    def cases(self, terms: tuple[Term, ...]) -> Iterator[Scopes]:
        """Narrows the variables, in turn, to each set of objects that one formula serves."""
        discourse = self._discourse
        whole = {term: discourse.scope(term) for term in terms if isinstance(term, Var) and term in self._conditions}
        try:
            for groups in product(*(self._alike(var, terms.index(var)) for var in whole)):
                examples = dict(zip(whole, (group[0] for group in groups), strict=True))
                names = tuple(examples.get(t, discourse.scope(t)[0]) if isinstance(t, Var) else t for t in terms)
                fitting = [sense for sense, variables in self._request.senses if self._fits(sense, variables, names)]
                if whole and not fitting:
                    continue
                is_few = prod(map(len, groups)) <= _FEW or any(map(_is_particular, fitting[:1]))
                for case in product(*([(name,) for name in group] for group in groups)) if is_few else [groups]:
                    discourse.deadline.check()
                    for var, scope in zip(whole, case, strict=True):
                        discourse.narrow(var, scope)
                    yield dict(zip(whole, case, strict=True))
        finally:
            for var, scope in whole.items():
                discourse.narrow(var, scope)

    def _fits(self, sense: Sense, variables: Sequence[Var], names: Sequence[str]) -> bool:
        needs = sense.needs_by_variable
        return all(
            self._scene.holds(all_of(needs[var]), {var: name}) for var, name in zip(variables, names, strict=True)
        )

    def _alike(self, var: Var, index: int) -> list[tuple[str, ...]]:
        """The scope, divided by each fixed property that a sense or the description asks about."""
        tests = list(self._fixed_tests(self._conditions[var], var))
        for sense, variables in self._request.senses:
            own = variables[index]
            said = all_of([*sense.needs, sense.meaning.guard, sense.meaning.forbids or TRUE])
            tests += [substitute(test, {own: var}) for test in self._fixed_tests(said, own)]
        groups = [self._discourse.scope(var)]
        for test in dict.fromkeys(tests):
            having = set(self._scene.such_that(test, var, self._discourse.scope(var)))
            sides = (tuple(n for n in group if (n in having) == side) for group in groups for side in (True, False))
            groups = [side for side in sides if side]
        return groups

    def _fixed_tests(self, formula: Formula, var: Var) -> Iterator[Formula]:
        atoms = (part for part in walk(formula) if isinstance(part, Atom) and free_variables(part) == [var])
        return (atom for atom in atoms if not changes(atom, self._scene.world.domain))

    def bans(self, ban: Ban, subject: Term | None, *, handles: bool) -> list[Ban]:
        """The ban, limited to the moments at which its descriptions fit."""
        domain, discourse = self._scene.world.domain, self._discourse
        places = self._scene.world.profile.containment
        own = next((var for var in ban.scopes if discourse.settled(var) == subject), None)
        ban = replace(ban, state=self._decided(ban.state, ban.scopes))
        for var in ban.scopes:
            for condition in conjuncts(self._decided(self._conditions[var], ban.scopes)):
                is_taken_away = handles and var == own and not predicates_in(condition).isdisjoint(places)
                if self._request.stated or not (is_taken_away or is_changed_by(condition, ban.state, domain)):
                    if (
                        var == own and handles and len(self._request.roles) > 1
                    ):  # it cannot change where it lies, so the two states are ruled out
                        ban = replace(ban, state=all_of([ban.state, condition]))
                    else:
                        ban = ban.during(condition)
                elif var == own:
                    ban = replace(ban, since=all_of([ban.since, condition]))
                else:
                    ban = replace(ban, before=all_of([ban.before, condition]))
        if FALSE in (ban.state, ban.meanwhile):
            return []
        if own is None or free_variables(ban.since) != [own]:
            return [ban]
        now = dict.fromkeys(self._scene.such_that(ban.since, own, ban.scopes[own]))
        later = tuple(name for name in ban.scopes[own] if name not in now)
        if predicates_in(ban.since) & {*self._scene.world.profile.containment}:
            later = tuple(self._scene.such_that(Atom(self._scene.world.profile.portable, (own,)), own, later))
        at_once = replace(ban, since=TRUE, scopes={**ban.scopes, own: tuple(now)})
        if isinstance(ban.state, Atom) and ban.state.predicate == self._scene.world.profile.holding:
            ban = replace(ban, since=TRUE, before=all_of([ban.before, ban.since]))  # it is picked up from there
        return [each for each in (at_once, replace(ban, scopes={**ban.scopes, own: later})) if each.scopes[own]]

    def _decided(self, formula: Formula, scopes: Scopes) -> Formula:
        """Fixed properties are the same throughout a scope, so each is simply true or false."""
        if isinstance(formula, Atom) and not changes(formula, self._scene.world.domain):
            variables = free_variables(formula)
            if len(variables) == 1 and variables[0] in scopes:
                return TRUE if self._scene.holds(formula, {variables[0]: scopes[variables[0]][0]}) else FALSE
        if isinstance(formula, And | Or):
            return (all_of if isinstance(formula, And) else any_of)(self._decided(p, scopes) for p in formula.parts)
        if isinstance(formula, Not):
            return negate(self._decided(formula.body, scopes))
        return map_children(formula, lambda part: self._decided(part, scopes))


def _is_particular(sense: Sense) -> bool:
    """Whether its formula depends on which objects they are: the rooms that a door joins, the lock that a key fits."""
    said = all_of([sense.effect, sense.meaning.forbids or TRUE])
    return bool(sense.needs_by_variable[None]) or any(
        isinstance(inner, Atom) and not changes(inner, sense.domain)
        for part in walk(said)
        if isinstance(part, Exists)
        for inner in walk(part)
    )
