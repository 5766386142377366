"""An instruction tree and a world to a goal, with the questions that are still open."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.speaking import say, statement
from wayword.grounding.clause_jobs import ClauseJobs
from wayword.grounding.defined_verbs import DefinedVerbs
from wayword.grounding.discourse import Discourse
from wayword.grounding.jobs import Job
from wayword.grounding.matching import Matcher
from wayword.grounding.outcomes import DIRECT, Grounded, NoAntecedent, Question, Talk, Unclear, Unmatched
from wayword.grounding.scene import Scene
from wayword.grounding.schedule import Part, Schedule, in_turn, side_by_side
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Always,
    Eventually,
    Formula,
    Next,
    Until,
    Var,
    all_of,
    any_of,
    conjuncts,
    free_variables,
    implies,
    is_temporal,
    negate,
)
from wayword.logic.instructions import (
    YOU,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    If,
    InOrder,
    Keep,
    Never,
    Reference,
    Times,
    Together,
    Unsettled,
    Whenever,
    nodes,
    rewrite,
)
from wayword.worlds.world import World

T = TypeVar("T")
_REMEMBERED = 30  # mentions from earlier instructions
_ALREADY_SO = 1  # counts against reading "I want the book on the sofa" as a state that holds


def ground(
    instruction: Clause,
    world: World,
    answers: Mapping[Question, str] | None = None,
    deadline: Deadline | None = None,
    earlier: Talk | None = None,
) -> Grounded:
    """Raises Unmatched if something is absent, and NotUnderstood if the tree makes no sense in this world."""
    discourse = Discourse(answers or {}, deadline or Deadline())
    if earlier:
        discourse.mentions, discourse.places = earlier.mentions[-_REMEMBERED:], earlier.places[-_REMEMBERED:]
        discourse.clause = max((mention.clause for mention in earlier.mentions), default=0)
    return _Lowering(Scene(world), discourse).grounded(instruction)


def candidates(description: Description, world: World) -> list[str]:
    """All that the description fits, before any verb or question narrows it."""
    matcher = Matcher(Scene(world), Discourse({}, Deadline()))
    description = matcher.with_noun(description)
    return matcher.ranked(description, matcher.matches(description, quietly=True))


def _is_none(reference: Reference) -> bool:
    return isinstance(reference, Description) and reference.determiner == "no"


def _has_job(clause: Clause) -> bool:
    return any(isinstance(node, Do) for node in nodes(clause))


def _is_bound(reference: Reference) -> bool:
    """ "at most two mugs"."""
    return isinstance(reference, Description) and _is_none(reference) and reference.count > 1


def _as_any(reference: Reference) -> Reference:
    return (
        replace(reference, determiner="a") if isinstance(reference, Description) and _is_none(reference) else reference
    )


class _Lowering:
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self._scene, self._discourse = scene, discourse
        self._jobs = ClauseJobs(scene, discourse)
        self._defined = DefinedVerbs(scene, discourse, self._goal)
        self._chosen: dict[Unsettled, Clause] = {}
        self._wishes: list[Formula] = []
        self._releases: list[Formula] = []  # what each "until" waits for

    def grounded(self, instruction: Clause) -> Grounded:
        discourse = self._discourse
        part = self._goal(instruction)
        goal = discourse.closed(Schedule(part, self._scene, discourse).formula())
        preferred = [Always(job.effect) for job in part.undisturbed if self._can_stay(job, part)]
        settled = self._settled(instruction)
        scopes = {var: choice.scope for var, choice in discourse.choices.items()}
        talk = Talk(discourse.mentions, discourse.places, discourse.meanings, scopes)
        questions = tuple(dict.fromkeys(discourse.questions))
        return Grounded(
            settled,
            goal,
            all_of([*preferred, *self._wishes]),
            questions,
            discourse.doubt,
            talk,
            tuple(dict.fromkeys(discourse.assumed)),
        )

    def _settled(self, clause: Clause) -> Clause:
        if not self._chosen:
            return clause
        if isinstance(clause, Unsettled):
            return self._settled(self._chosen.get(clause, clause.readings[0]))
        if isinstance(clause, Together | InOrder | Either):
            return replace(clause, parts=tuple(map(self._settled, clause.parts)))
        return rewrite(clause, lambda n: self._chosen.get(n, n.readings[0]) if isinstance(n, Unsettled) else n)

    def _can_stay(self, job: Job, part: Part) -> bool:
        needed = any(job.subject in other.terms for other in part.jobs if other is not job)
        return not needed and not free_variables(job.effect) and self._scene.holds(job.effect)

    def _best(self, clause: Unsettled, lower: Callable[[Clause], T]) -> T:
        """The least doubtful reading that fits the world; of equals, the first."""
        discourse, start = self._discourse, self._discourse.copy()
        best: tuple[Discourse, Clause, T] | None = None
        failures: list[Exception] = []
        for reading in clause.readings:
            discourse.become(start)
            try:
                lowered = lower(reading)
            except (Unmatched, NotUnderstood) as failure:
                failures.append(failure)
                continue
            if isinstance(reading, Be) and isinstance(lowered, Part) and isinstance(clause.readings[-1], Do):
                holds = all(not free_variables(j.effect) and self._scene.holds(j.effect) for j in lowered.jobs)
                discourse.doubt += _ALREADY_SO * holds
            if best is None or discourse.doubt < best[0].doubt:
                best = discourse.copy(), reading, lowered
            if discourse.doubt == start.doubt:
                break
        if best is None:
            raise next((failure for failure in failures if isinstance(failure, Unmatched | Unclear)), failures[0])
        discourse.become(best[0])
        self._chosen[clause] = best[1]
        return best[2]

    def _as_said(self, clauses: Sequence[Clause], backwards: bool, lower: Callable[[int, Clause], T]) -> list[T]:
        """Lowers in the order of the words or, if a pronoun comes before its noun, in the other."""
        start = self._discourse.copy()
        indexes = list(range(len(clauses)))[:: -1 if backwards else 1]
        try:
            lowered = {index: lower(index, clauses[index]) for index in indexes}
        except NoAntecedent:
            if len(clauses) != 2:
                raise
            self._discourse.become(start)
            lowered = {index: lower(index, clauses[index]) for index in indexes[::-1]}
        return [lowered[index] for index in range(len(clauses))]

    def _goal(self, clause: Clause) -> Part:
        match clause:
            case Unsettled():
                return self._best(clause, self._goal)
            case Do(verb, roles) if any(_is_none(role.filler) for role in roles):  # "open no doors"
                anything = (replace(r, filler=_as_any(r.filler)) for r in roles)
                return self._never(Do(verb, tuple(anything)), None)
            case Do() if unfolded := self._defined.part(clause):
                return unfolded
            case Be(subject) if _is_bound(subject):
                return Part([Job(self._test(clause), stated=True)])
            case Do() | Be():
                return self._jobs.part(clause, "goal")
            case Together(parts, ends_anywhere):
                return side_by_side(
                    self._as_said(parts, False, lambda _, p: self._goal(p)), ends_anywhere=ends_anywhere
                )
            case InOrder(parts, immediately, backwards):
                return in_turn(self._as_said(parts, backwards, lambda _, p: self._stage(p)), immediately=immediately)
            case Either(parts):
                return self._either(parts)
            case Never(body, until):
                return self._never(body, until)
            case Times():
                return Part(demands=[self._counted(clause)])
            case Whenever(trigger, response, immediately, only):
                cause, effect = self._test(trigger), (Next if immediately else Eventually)(self._test(response))
                return Part(
                    demands=[Always(all_of([implies(cause, effect), implies(effect, cause) if only else TRUE]))]
                )
            case Keep(body, until):
                jobs = self._states(body, prefers_done=True)
                release = self._release(until) if until else None
                return Part(demands=[self._kept(job.effect, release) for job in jobs])
            case AtEnd(body, undisturbed):
                jobs = self._states(body, prefers_done=undisturbed)
                for job in jobs:
                    job.at_end = True
                return Part(jobs, undisturbed=jobs if undisturbed else [])
            case If(condition, then, asserted=True) if then:
                if not self._holds(condition, asserted=True):
                    raise NotUnderstood(f"That starts from something that is not so: {statement(condition)}.")
                return self._goal(then)
            case If(_, then, otherwise, backwards):
                start = self._discourse.copy()
                try:
                    return self._conditional(clause, then or otherwise)
                except NoAntecedent:
                    if backwards and not (then and otherwise):
                        raise
                self._discourse.become(start)
                if not backwards:  # "if it is on, switch off the lamp"
                    return self._conditional(replace(clause, said_backwards=True), then or otherwise)
                return self._conditional(clause, otherwise)  # "a unless c, in which case b"

    def _stage(self, clause: Clause) -> Part:
        """What follows "keep it shut until the oven is on" waits for the oven, and its "it" is not the oven."""
        discourse, known = self._discourse, len(self._discourse.mentions)
        part = self._goal(clause)
        if isinstance(clause, Never | Keep) and clause.until:
            said = discourse.mentions[known:]
            part.jobs.append(Job(self._releases[-1], visit=True, may_end=False))
            discourse.clause += 1
            discourse.mentions += tuple(replace(m, clause=discourse.clause) for m in said[:1] if m.rank == DIRECT)
        return part

    def _release(self, condition: Clause) -> Formula:
        self._releases.append(self._test(condition))
        return self._releases[-1]

    def _counted(self, clause: Times) -> Formula:
        state, release = self._test(clause.body), self._test(clause.until) if clause.until else None
        if clause.most is None:
            return _comes_true(state, clause.least, release)
        if release is not None:  # "without going back" is better met for good
            self._wishes.append(negate(_comes_true(state, clause.most + 1, None)))
        return all_of([_comes_true(state, clause.least, release), negate(_comes_true(state, clause.most + 1, release))])

    def _states(self, clause: Clause, *, prefers_done: bool) -> list[Job]:
        if isinstance(clause, Unsettled):
            return self._best(clause, lambda reading: self._states(reading, prefers_done=prefers_done))
        if isinstance(clause, Together):
            return [job for part in clause.parts for job in self._states(part, prefers_done=prefers_done)]
        if isinstance(clause, Be):
            return self._jobs.part(clause, "goal", prefers_done=prefers_done).jobs
        part = self._goal(clause)
        if part.demands or part.order:
            raise NotUnderstood(f'"{say(clause)}" is not a state that can be kept.')
        return part.jobs

    def _kept(self, state: Formula, release: Formula | None) -> Formula:
        kept = Always(state) if release is None else Until(state, release, weak=True)
        return (
            kept
            if not free_variables(state) and self._scene.holds(state)
            else Until(negate(state), all_of([state, kept]))
        )

    def _either(self, clauses: Sequence[Clause]) -> Part:
        discourse = self._discourse
        options: list[tuple[Part, Formula]] = []
        failures = []
        for clause in clauses:
            known = set(discourse.choices)
            try:
                part = self._goal(clause)
            except Unmatched as failure:
                failures.append(failure)
                continue
            formula = Schedule(part, self._scene, discourse).formula()
            # What was first mentioned in one option stays free, for "put a mug here or put it there".
            later = set(discourse.choices) - known if options else set()
            options.append((part, discourse.closed(formula, later)))
        if not options:
            raise failures[0]
        if len(options) == 1:
            return options[0][0]
        formula, jobs = any_of(formula for _, formula in options), [job for part, _ in options for job in part.jobs]
        if is_temporal(formula):
            return Part(demands=[formula], orderable=False)
        return Part([Job(formula, visit=all(job.visit for job in jobs), stated=all(job.stated for job in jobs))])

    def _never(self, body: Clause, until: Clause | None) -> Part:
        clauses = [body] if until is None else [body, until]
        lowered = self._as_said(clauses, False, lambda index, c: [self._release(c)] if index else self._forbidden(c))
        release = lowered[1][0] if until else None
        releases = self._in_turn(release) if release else [None]
        demands = [self._ruled_out(state, each) for state in lowered[0] if state != FALSE for each in releases]
        stated = body.readings[0] if isinstance(body, Unsettled) else body
        if release is None and isinstance(stated, Be) and stated.subject != YOU:  # "the lamp must not be on": end it
            demands += [negate(demand.hold) for demand in demands if isinstance(demand, Until)]
        return Part(demands=demands)

    def _in_turn(self, release: Formula) -> Sequence[Formula | None]:
        """ "Until you have visited a and b" waits for each, as both cannot be so at once."""
        parts = conjuncts(release)
        return parts if not free_variables(release) and self._scene.world.clash(list(parts)) else [release]

    def _ruled_out(self, state: Formula, release: Formula | None) -> Formula:
        """What is so at the start may stay so, but must not come about again: one cannot enter a room one is in."""
        never = Always(negate(state)) if release is None else Until(negate(state), release, weak=True)
        if is_temporal(state) or (not free_variables(state) and not self._scene.holds(state)):
            return never
        return Until(state, never, weak=True)

    def _forbidden(self, clause: Clause) -> list[Formula]:
        """The states that a prohibition rules out, each on its own."""
        match clause:
            case Unsettled():
                return self._best(clause, self._forbidden)
            case Do() | Be():
                known = set(self._discourse.choices)
                return [self._too_many(job, known) for job in self._jobs.part(clause, "forbid").jobs]
            case Either(parts):
                return [state for part in parts for state in self._forbidden(part)]
            case Together((first, *others)) if clause.at_once or not any(map(_has_job, others)):
                states = self._forbidden(first)
                return [all_of([state, *map(self._test, others)]) for state in states]
            case Together(parts):
                return [state for part in parts for state in self._forbidden(part)]
            case InOrder((first, second), immediately, backwards):
                triggers, states = self._as_said(
                    [first, second], backwards, lambda index, c: self._forbidden(c) if index else [self._test(c)]
                )
                later = Next if immediately else lambda state: Eventually(all_of([negate(state), Next(state)]))
                return [all_of([triggers[0], later(state)]) for state in states]
            case AtEnd(body):
                raise NotUnderstood(f'I cannot tell how long "{say(body)}" is ruled out for.')
        raise NotUnderstood(f'I cannot rule out "{say(clause)}".')

    def _too_many(self, job: Job, known: set[Var]) -> Formula:
        """ "Never carry two plates" is about any two, at one moment."""
        counted = [var for var in free_variables(job.effect) if var not in known and self._discourse.count(var) > 1]
        if counted and not (job.holds or job.stated or len(job.terms) > 1):
            raise NotUnderstood("I can only limit how many things are held, or are in a place.")
        return self._discourse.closed(job.effect, counted) if counted else job.effect

    def _test(self, clause: Clause, *, asserted: bool = False) -> Formula:
        """The state in which the condition is met."""
        test = partial(self._test, asserted=asserted)
        match clause:
            case Unsettled():
                return self._best(clause, test)
            case Together(parts):
                return all_of(map(test, parts))
            case Either(parts):
                return any_of(map(test, parts))
            case Be(subject, properties) if _is_bound(subject):
                return negate(self._jobs.condition(Be(_as_any(subject), properties)))
            case Do() | Be():
                return self._jobs.condition(clause, asserted=asserted)
        raise NotUnderstood(f'I cannot test "{say(clause)}".')

    def _conditional(self, clause: If, main: Clause | None) -> Part:
        """`main` is the branch that was said first."""
        discourse = self._discourse
        if not clause.said_backwards or main is None:
            branch = clause.then if self._holds(clause.condition) else clause.otherwise
            if branch is clause.otherwise and clause.then:
                self._only_mention(clause.then)
            return self._goal(branch) if branch else Part()
        # "Turn the lamp off if it is on": the condition may point back at a job that is not to be done.
        start = discourse.copy()
        outcome: Part | Unmatched
        try:
            outcome = self._goal(main)
        except Unmatched as failure:
            outcome = failure
        asked = discourse.questions[len(start.questions) :]
        try:
            holds = self._holds(clause.condition)
        except NotUnderstood:
            if isinstance(outcome, Unmatched):
                raise outcome from None
            if not asked:
                raise
            return outcome
        branch = clause.then if holds else clause.otherwise
        if branch is not main:
            discourse.questions = tuple(question for question in discourse.questions if question not in asked)
            discourse.visited = start.visited
            return self._goal(branch) if branch else Part()
        if isinstance(outcome, Unmatched):
            raise outcome
        return outcome

    def _only_mention(self, clause: Clause) -> None:
        """Lets "otherwise put it ..." find its noun in the branch that is not taken."""
        discourse, start = self._discourse, self._discourse.copy()
        try:
            self._goal(clause)
        except (Unmatched, NotUnderstood):
            return
        finally:
            discourse.questions, discourse.doubt, discourse.visited = start.questions, start.doubt, start.visited

    def _holds(self, condition: Clause, *, asserted: bool = False) -> bool:
        formula = self._test(condition, asserted=asserted)
        if is_temporal(formula):
            raise NotUnderstood(f'I cannot test "{say(condition)}" before starting.')
        outcomes = set(self._truths(formula, free_variables(formula), {}))
        if len(outcomes) > 1 and not self._discourse.questions:
            raise NotUnderstood("The condition is true of some of the things meant and false of others.")
        return True in outcomes

    def _truths(self, formula: Formula, variables: list[Var], values: dict[Var, str]) -> Iterator[bool]:
        if not variables:
            yield self._scene.holds(formula, values)
            return
        for name in self._discourse.scope(variables[0]):
            yield from self._truths(formula, variables[1:], {**values, variables[0]: name})


def _comes_true(state: Formula, times: int, release: Formula | None) -> Formula:
    """At least so many separate times, and before any release."""
    formula: Formula = TRUE
    for index in range(2 * times - 1):
        now = all_of([negate(state) if index % 2 else state, formula])
        formula = Eventually(now) if release is None else Until(negate(release), all_of([negate(release), now]))
    return formula
