"""Which jobs undo earlier ones. A job that is undone need only be done at some time; the others last to the end."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from wayword.grounding.goals.events import is_emptying, lasting
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.schedule import Part
from wayword.grounding.reference.discourse import Discourse
from wayword.logic.formulas import (
    ANY,
    Atom,
    Does,
    Equal,
    Exists,
    Formula,
    Not,
    Term,
    Var,
    conjuncts,
    free_variables,
    map_children,
    named_objects,
    negate,
    substitute,
    walk,
)
from wayword.worlds.lexicon.guards import deleted
from wayword.worlds.world import World

_RECENT = 8  # jobs on one thing that a new one is compared with


class Undoing:
    """`before` is the order that was said, and that in which a job follows the one that it undoes."""

    def __init__(self, part: Part, world: World, discourse: Discourse) -> None:
        self._jobs, self._world, self._discourse = part.jobs, world, discourse
        self.before: dict[Job, list[Job]] = defaultdict(list)
        for earlier, later in part.order:
            discourse.deadline.check()
            for job in later:
                self.before[job] += earlier
        self.undone: set[Job] = set()
        self.undone_if: dict[Job, list[Formula]] = defaultdict(list)  # "turn them all on, then turn one off"
        # For a job: the earlier ones that it undoes, earliest first, each with the result that must not come too soon.
        self.reverses: dict[Job, list[tuple[Job, Formula]]] = {}
        self.moves_on: dict[Job, Job] = {}  # the same, and also from a room to a table in it
        self._find_undone()
        for job in self._jobs if part.order else ():
            if isinstance(job.subject, Var):
                self._find_chosen_undone(job, job.subject)

    def precedes(self, earlier: Job, later: Job) -> bool:
        reached, pending = {later}, [later]
        while pending and earlier not in reached:
            new = [job for job in self.before.get(pending.pop(), ()) if job not in reached]
            reached.update(new)
            pending += new
        return earlier in reached

    def excludes(self, one: Job, other: Job) -> bool:
        """Whether their results cannot be so at once."""
        values = self._examples([one, other], {})
        return self._world.clash([substitute(lasting(job.effect), values) for job in (one, other)])

    def _find_undone(self) -> None:
        seen: dict[Term, list[Job]] = defaultdict(list)
        held: list[Job] = []
        for position, later in enumerate(self._jobs):
            self._discourse.deadline.check()
            emptied = [job for term in later.terms for job in seen[term]] if is_emptying(later.effect) else []
            about = _about(later)
            for earlier in dict.fromkeys([*emptied, *(j for t in about for j in seen[t][-_RECENT:]), *held]):
                if earlier in self.undone or not self._may_undo(later, earlier):
                    continue
                if self._undoes(later, earlier, {}):
                    self._note(later, earlier, position)
                elif self._has_left_its_carrier(later, earlier, seen):
                    self.undone.add(earlier)
                    self.moves_on[later] = earlier
            for term in about:
                seen[term].append(later)
            held = [job for job in [*held, later] if job.holds and job not in self.undone][-_RECENT:]

    def _has_left_its_carrier(self, later: Job, earlier: Job, seen: Mapping[Term, list[Job]]) -> bool:
        """The tray stood in the room that the cup is to go to, but another job takes the tray elsewhere."""
        if not (earlier.handles and later.handles and earlier.subject == later.subject and len(earlier.terms) == 2):
            return False
        carrier = earlier.terms[1]
        moves = [job for job in self._jobs if job.subject == carrier and job.handles]
        between = [job for job in moves if job in seen.get(carrier, ())][-1:]
        ordered = [job for job in between if self.precedes(job, later)]
        ordered += [job for job in moves[-1:] if self.precedes(later, job)]
        for move in ordered:
            values = self._examples([earlier, move, later], {})
            if self._world.clash([substitute(lasting(job.effect), values) for job in (earlier, move, later)]):
                return True
        return False

    def _note(self, later: Job, earlier: Job, position: int) -> None:
        self.undone.add(earlier)
        if earlier.midway and not self._is_delivered_first(earlier, later):
            earlier.effect, earlier.holds = earlier.midway, True
        if not earlier.holds or earlier.subject == later.subject:
            self.moves_on[later] = earlier
            if not self._may_both_hold(later, earlier):
                self.reverses.setdefault(later, []).append((earlier, later.effect))
        if not self.precedes(earlier, later):  # "open the fridge, take the milk and close it"
            between = [] if earlier.holds else self._jobs[self._jobs.index(earlier) + 1 : position]
            between = [job for job in between if job.subject != earlier.subject]
            self.before[later] += [earlier, *between]
            for job in between if not earlier.handles else ():  # "on, off, shut the window, and on again"
                if not (job.stated or job.at_end or self.precedes(job, earlier) or self.precedes(earlier, job)):
                    self.before[job].append(earlier)

    def _may_both_hold(self, later: Job, earlier: Job) -> bool:
        """To be in the sink is also to be in the kitchen."""
        values, world = self._examples([earlier, later], {}), self._world
        old, new = (substitute(lasting(job.effect), values) for job in (earlier, later))
        is_placing = world.profile.has_holders and isinstance(old, Atom) and old.predicate == world.profile.inside
        return is_placing and isinstance(new, Atom) and not world.clash([old, new])

    def _is_delivered_first(self, earlier: Job, later: Job) -> bool:
        """In "fetch it, then turn on the lamp, then put it away" it is not merely held meanwhile."""
        said = self.before.get(later, ())
        return (
            self.precedes(earlier, later) and all(job.subject != earlier.subject for job in said) and not earlier.holds
        )

    def _find_chosen_undone(self, job: Job, var: Var) -> None:
        """One of the lamps that were all switched on is switched off, or the other way round."""
        scope = self._discourse.scope(var)
        named = [other for other in self._jobs if isinstance(other.subject, str) and other.subject in scope]
        for is_later in (False, True):
            pairs = [(job, other) if is_later else (other, job) for other in named]
            clashing = [
                (later, earlier, name)
                for (later, earlier), name in zip(pairs, (str(other.subject) for other in named), strict=True)
                if earlier not in self.undone and not earlier.visit and self.precedes(earlier, later)
                if self._undoes(later, earlier, {var: name})
            ]
            if len(scope) - len({name for _, _, name in clashing}) >= self._discourse.count(var):
                continue
            for later, earlier, name in clashing:
                if Equal(var, name) in self.undone_if[earlier]:  # a job before this one has undone it
                    continue
                self.undone_if[earlier].append(Equal(var, name))
                self.reverses[later] = [(earlier, _renamed(later.effect, name, var))]

    def _may_undo(self, later: Job, earlier: Job) -> bool:
        if earlier.visit or later.visit or earlier.step is later.step:
            return False
        is_same_thing = earlier.subject == later.subject or _changed(earlier) == _changed(later)
        is_same_thing |= is_emptying(earlier.effect) and earlier.subject in later.terms[1:]
        return (is_same_thing and not earlier.stated and not earlier.at_end) or self.precedes(earlier, later)

    def _undoes(self, later: Job, earlier: Job, given: dict[Var, str]) -> bool:
        world = self._world
        values = self._examples([earlier, later], given)
        olds, news = (conjuncts(substitute(lasting(job.done), values)) for job in (earlier, later))
        if any(_rules_out(new, old, world) for new in news for old in olds):
            return True
        if not world.profile.has_hands and self._deletes(substitute(later.effect, values), olds):
            return True
        if not (earlier.holds and later.handles and earlier.subject and later.subject):
            return False
        first, second = (values.get(t, t) if isinstance(t, Var) else t for t in (earlier.subject, later.subject))
        also_held = [_renamed(old, first, second) for old in olds]
        return first != second and world.clash([*olds, *also_held])

    def _deletes(self, effect: Formula, facts: Sequence[Formula]) -> bool:
        """Whether a step that is asked for by name takes one of the facts away: "pick it up, then put it down"."""
        for step in (part for part in walk(effect) if isinstance(part, Does)):
            if action := self._world.domain.actions.get(step.action):
                given = {var: arg for (var, _), arg in zip(action.parameters, step.args, strict=False) if arg != ANY}
                gone = (substitute(atom, given) for atom in deleted(action))
                if any(_could_be(atom, fact) for atom in gone for fact in facts):
                    return True
        return False

    def _examples(self, jobs: list[Job], given: dict[Var, str]) -> dict[Var, str]:
        """A different object for each variable, to stand for whichever the planner chooses."""
        taken = {name for job in jobs for name in named_objects(job.effect)}
        values = dict(given)
        for var in (var for job in jobs for var in free_variables(job.done) if var not in values):
            scope = self._discourse.scope(var)
            values[var] = next((name for name in scope if name not in taken), scope[0])
            taken.add(values[var])
        return values


def _changed(job: Job) -> Term | None:
    """To lock a room is to lock its door."""
    names = list(named_objects(job.effect)) if len(job.terms) == 1 and isinstance(job.subject, str) else []
    return names[0] if len(names) == 1 else job.subject


def _about(job: Job) -> tuple[Term, ...]:
    return job.terms if (changed := _changed(job)) is None or changed in job.terms else (*job.terms, changed)


def _rules_out(new: Formula, old: Formula, world: World) -> bool:
    for one, other in (new, old), (old, new):
        if isinstance(one, Not) and isinstance(one.body, Exists) and _could_be(one.body.body, other):
            return True  # "empty the sink" and "put the mug in the sink"
    new, old = _somewhere(new, world), _somewhere(old, world)
    return new == negate(old) or (new != old and world.undoes(new, old))


def _somewhere(state: Formula, world: World) -> Formula:
    """One room stands for any, in "on the floor"."""
    if isinstance(state, Exists) and state.scope == "room" and isinstance(state.body, Atom):
        return substitute(state.body, {state.var: next(iter(world.members("room")))})
    return state


def _could_be(pattern: Formula, fact: Formula) -> bool:
    """Whether they agree wherever the pattern names an object, which it must somewhere."""
    if not (isinstance(pattern, Atom) and isinstance(fact, Atom) and pattern.predicate == fact.predicate):
        return False
    named = [a == b for a, b in zip(pattern.args, fact.args, strict=True) if isinstance(a, str)]
    return bool(named) and all(named)


def _renamed(formula: Formula, old: Term, new: Term) -> Formula:
    if isinstance(formula, Atom):
        return Atom(formula.predicate, tuple(new if arg == old else arg for arg in formula.args))
    return map_children(formula, lambda part: _renamed(part, old, new))
