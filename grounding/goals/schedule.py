"""From jobs and their order to a temporal formula: what comes after what, and what lasts to the end."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.jobs import Job, lasting
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    ANY,
    TRUE,
    Atom,
    Does,
    Eventually,
    Formula,
    Next,
    Term,
    Until,
    Var,
    all_of,
    conjuncts,
    free_variables,
    is_temporal,
    named_objects,
    negate,
    substitute,
    walk,
)
from wayword.worlds.lexicon.guards import deleted

_MOST_PATHS = 16


@dataclass
class Part:
    """What a clause lowers to."""

    jobs: list[Job] = field(default_factory=list)  # earliest first
    order: list[tuple[Sequence[Job], Sequence[Job]]] = field(default_factory=list)  # each of these before each of those
    demands: list[Formula] = field(default_factory=list)
    undisturbed: list[Job] = field(default_factory=list)
    orderable: bool = True

    def include(self, other: Part) -> None:
        self.orderable &= other.orderable
        self.jobs += other.jobs
        self.order += other.order
        self.demands += other.demands
        self.undisturbed += other.undisturbed


def in_turn(parts: Sequence[Part], *, immediately: bool = False) -> Part:
    whole, previous = Part(), Part()
    for part in parts:
        whole.include(part)
        if len(parts) > 1 and not part.orderable:
            raise NotUnderstood('I cannot put a choice between sequences ("or") in order with other jobs.')
        if previous.jobs and part.jobs:
            whole.order.append((previous.jobs, part.jobs))
            if immediately:
                whole.demands.append(_right_after(previous.jobs, part.jobs))
        previous = part if part.jobs else previous
    return whole


def _right_after(earlier: list[Job], later: list[Job]) -> Formula:
    first, then = all_of(job.done for job in earlier), Next(all_of(job.done for job in later))
    if all(job.visit for job in earlier):
        return Eventually(all_of([first, then]))
    return Eventually(all_of([negate(first), Next(all_of([first, then]))]))


def side_by_side(parts: Sequence[Part], *, ends_anywhere: bool = False) -> Part:
    """ "and" leaves the order free, but "go there and do it" means doing it there, and one thing's jobs go in turn."""
    whole = Part()
    for part in parts:
        whole.include(part)
    for job in whole.jobs if ends_anywhere else ():
        job.may_end = False
    steps = [jobs for part in parts if (jobs := [job for job in part.jobs if not job.stated and not job.at_end])]
    if ends_anywhere or len(steps) < 2:
        return whole
    last_with: dict[Term, Job] = {}
    visit: list[Job] = []
    since_visit: list[Job] = []
    for index, jobs in enumerate(steps):
        if all(job.visit for job in jobs):
            work_follows = index + 1 < len(steps) and not all(job.visit for job in steps[index + 1])
            if since_visit and (work_follows or visit):
                whole.order.append((since_visit, jobs))
            visit, since_visit = jobs, []
            continue
        if visit:
            whole.order.append((visit, jobs))
        since_visit = [*since_visit, *jobs]
        for job in jobs:
            earlier = last_with.get(job.subject) if job.subject else None
            if earlier and _comes_first(earlier, job):
                whole.order.append(([earlier], [job]))
        last_with.update({term: job for job in jobs for term in job.terms})
    return whole


def _comes_first(earlier: Job, later: Job) -> bool:
    """These go in turn: "wash it and put it away", "put it in and turn the oven on". Not so "bring it and wash it"."""
    if earlier.subject != later.subject:
        return len(later.terms) == 1
    sets_down = (
        earlier.handles and (len(earlier.terms) > 1 or earlier.midway) and lasting(earlier.effect) == earlier.effect
    )
    return not sets_down


class Schedule:
    def __init__(self, part: Part, scene: Scene, discourse: Discourse) -> None:
        self._part, self._scene, self._discourse = part, scene, discourse
        self._before: dict[Job, list[Job]] = defaultdict(list)
        for earlier, later in part.order:
            discourse.deadline.check()
            for job in later:
                self._before[job] += earlier
        self._undone: set[Job] = set()
        self._reverses: dict[Job, Job] = {}  # a job, and the earlier one that it undoes
        self._find_overrides()
        self._followed = {job for earlier in self._before.values() for job in earlier}
        self._gates: dict[Job, Formula | None] = {}

    def formula(self) -> Formula:
        """With the discourse's variables still free."""
        jobs = self._part.jobs
        parts = [self._final(job) for job in self._discourse.deadline.watching(jobs)]
        for job in jobs:
            self._discourse.deadline.check()
            parts += self._ordering(job)
        return all_of([*parts, *self._part.demands])

    def _find_overrides(self) -> None:
        """A job that a later one undoes need only be done at some time before it."""
        seen: dict[Term, list[Job]] = defaultdict(list)
        held: list[Job] = []
        jobs = self._part.jobs
        for position, later in enumerate(jobs):
            self._discourse.deadline.check()
            rivals = [job for term in later.terms for job in seen[term][-8:]] + held
            for earlier in dict.fromkeys(rivals):
                if earlier not in self._undone and self._may_override(earlier, later) and self._undoes(later, earlier):
                    self._undone.add(earlier)
                    self._reverses[later] = earlier
                    if earlier.midway:
                        earlier.effect, earlier.holds = earlier.midway, True
                    between = [] if earlier.holds else jobs[jobs.index(earlier) + 1 : position]
                    self._before[later] += [earlier, *(job for job in between if job.subject != earlier.subject)]
            for term in later.terms:
                seen[term].append(later)
            held = [job for job in [*held, later] if job.holds and job not in self._undone][-8:]

    def _may_override(self, earlier: Job, later: Job) -> bool:
        if earlier.visit or later.visit or earlier.step is later.step:
            return False
        ordered = self._precedes(earlier, later)
        return ordered or (earlier.subject == later.subject and not earlier.stated and not earlier.at_end)

    def _precedes(self, earlier: Job, later: Job) -> bool:
        reached, pending = {later}, [later]
        while pending and earlier not in reached:
            new = [job for job in self._before.get(pending.pop(), ()) if job not in reached]
            reached.update(new)
            pending += new
        return earlier in reached

    def _undoes(self, later: Job, earlier: Job) -> bool:
        world = self._scene.world
        values = self._examples([earlier, later])
        olds, news = (conjuncts(substitute(lasting(job.done), values)) for job in (earlier, later))
        if any(new == negate(old) or (new != old and world.undoes(new, old)) for new in news for old in olds):
            return True
        if not world.profile.has_hands and self._deletes(substitute(later.effect, values), olds):
            return True
        if not (earlier.holds and later.handles and earlier.subject and later.subject):
            return False
        first, second = (values.get(term, term) for term in (earlier.subject, later.subject))  # type: ignore[arg-type]
        also_held = [_renamed(old, first, second) for old in olds]
        return first != second and world.clash([*olds, *also_held])

    def _deletes(self, effect: Formula, facts: Sequence[Formula]) -> bool:
        """Whether a step that is asked for by name takes one of the facts away: "pick it up, then put it down"."""
        for step in (part for part in walk(effect) if isinstance(part, Does)):
            if action := self._scene.world.domain.actions.get(step.action):
                given = {var: arg for (var, _), arg in zip(action.parameters, step.args, strict=False) if arg != ANY}
                gone = (substitute(atom, given) for atom in deleted(action))
                if any(_could_be(atom, fact) for atom in gone for fact in facts):
                    return True
        return False

    def _examples(self, jobs: list[Job]) -> dict[Var, str]:
        """A different object for each variable, to stand for whichever the planner chooses."""
        taken = {name for job in jobs for name in named_objects(job.effect)}
        values: dict[Var, str] = {}
        for var in dict.fromkeys(var for job in jobs for var in free_variables(job.done)):
            scope = self._discourse.scope(var)
            values[var] = next((name for name in scope if name not in taken), scope[0])
            taken.add(values[var])
        return values

    def _lasts(self, job: Job) -> bool:
        if not job.visit:
            return job not in self._undone
        if is_temporal(job.effect) or job in self._followed:
            return False
        last_asked = next(other for other in reversed(self._part.jobs) if other.visit or not other.at_end)
        return job.stated or job.at_end or (job.may_end and job is last_asked)

    def _final(self, job: Job) -> Formula:
        return lasting(job.done) if self._lasts(job) else job.wanted if job in self._undone and job.holds else TRUE

    def _true_now(self, formula: Formula) -> bool:
        """For some choice of its variables."""
        return self._scene.can_hold(formula, {var: self._discourse.scope(var) for var in free_variables(formula)})

    def _gate(self, job: Job) -> Formula | None:
        """What must stay false until the job's turn. None if it may come true early, as a room passed through does."""
        if job not in self._gates:
            handled_before = job.holds and any(job.subject in other.terms for other in self._earlier_than(job))
            is_repeat = any(other.effect == job.effect and other in self._undone for other in self._earlier_than(job))
            soft = job.visit or handled_before or is_repeat or (job.at_end and len(job.terms) < 2)
            options = () if soft else dict.fromkeys([job.effect, job.done])
            self._gates[job] = next((option for option in options if not self._true_now(option)), None)
        return self._gates[job]

    def _earlier_than(self, job: Job) -> list[Job]:
        return [other for other in self._part.jobs[: self._part.jobs.index(job)] if other.step is not job.step]

    def _paths(self, job: Job) -> Iterator[list[Formula]]:
        """The completions that lead up to the job's own, back to one that cannot have come early."""
        before = list(dict.fromkeys(self._before.get(job, ())))
        if not before or self._gate(job) is not None:
            yield [job.done]
            return
        paths = (path for earlier in before for path in self._paths(earlier))
        yield from ([*path, job.done] for path in islice(paths, max(_MOST_PATHS, len(before))))

    def _ordering(self, job: Job) -> Iterator[Formula]:
        before = list(dict.fromkeys(self._before.get(job, ())))
        gate = self._gate(job) if before else None
        before = [earlier for earlier in before if not self._goes_without_saying(earlier, job)]
        for path in (path for earlier in before for path in self._paths(earlier)) if gate is not None else ():
            if gate is not None and (free_variables(path[0]) or len(path) > 1 or not self._true_now(path[0])):
                yield _chain(path, negate(gate))
        if gate is None and (undone := self._reverses.get(job)) and not job.holds and not job.at_end:
            # It is so at the start, so nothing holds it back: what lies between must happen while it is not so.
            pending = negate(lasting(job.effect))
            later = (e for e in before if not self._precedes(e, undone))
            between = (e for e in later if not e.handles or self._is_ordered(e, job))
            for *start, last in (path for earlier in between for path in self._paths(earlier)):
                yield _chain([*start, all_of([last, pending])], None)
        if self._lasts(job) and lasting(job.done) == job.done:
            return
        if job not in self._followed or not self._is_covered(job):
            yield from (_chain(path, None) for path in self._paths(job))

    def _is_ordered(self, earlier: Job, later: Job) -> bool:
        return any(earlier in first and later in second for first, second in self._part.order)

    def _goes_without_saying(self, earlier: Job, later: Job) -> bool:
        """With hands, nothing is moved or washed before it has been picked up."""
        picked_first = earlier.holds and later.handles and earlier.subject == later.subject
        return picked_first and not self._before.get(earlier) and self._scene.world.profile.has_hands

    def _is_covered(self, job: Job) -> bool:
        """Whether the formula of a later job already says that this one happens."""
        later = (other for other, earlier in self._before.items() if job in earlier)
        return any(self._gate(other) is not None or not self._lasts(other) for other in later)


def _chain(path: list[Formula], hold: Formula | None) -> Formula:
    """Each completion at or after the one before, with `hold` true up to the last."""
    formula: Formula = TRUE
    for done in reversed(path):
        formula = Eventually(all_of([done, formula])) if hold is None else Until(hold, all_of([done, formula]))
    return formula


def _could_be(pattern: Formula, fact: Formula) -> bool:
    """Whether they agree wherever the pattern names an object, which it must somewhere."""
    if not (isinstance(pattern, Atom) and isinstance(fact, Atom) and pattern.predicate == fact.predicate):
        return False
    named = [a == b for a, b in zip(pattern.args, fact.args, strict=True) if isinstance(a, str)]
    return bool(named) and all(named)


def _renamed(formula: Formula, old: Term, new: Term) -> Formula:
    if isinstance(formula, Atom):
        return Atom(formula.predicate, tuple(new if arg == old else arg for arg in formula.args))
    return formula
