"""An instruction tree and a world to a goal, with the questions that are still open."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import say, statement
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.clause_jobs import ClauseJobs
from wayword.grounding.goals.conditions import Conditions, as_any, is_bound, is_none
from wayword.grounding.goals.constraints import Limits
from wayword.grounding.goals.defined_verbs import DefinedVerbs
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.schedule import Part, Schedule, in_turn, side_by_side
from wayword.grounding.outcomes import DIRECT, Grounded, NoAntecedent, Question, Talk, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.ranking import Chooser
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import (
    TRUE,
    Always,
    Eventually,
    Formula,
    Next,
    all_of,
    any_of,
    free_variables,
    implies,
    is_temporal,
)
from wayword.logic.instructions import (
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
    Times,
    Together,
    Unsettled,
    Whenever,
)
from wayword.worlds.world import World

_REMEMBERED = 30  # mentions from earlier instructions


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


class _Lowering:
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self._scene, self._discourse = scene, discourse
        self._jobs = ClauseJobs(scene, discourse)
        self._defined = DefinedVerbs(scene, discourse, self._goal)
        self._chooser = Chooser(scene, discourse)
        self._conditions = Conditions(scene, discourse, self._jobs, self._chooser)
        self._limits = Limits(scene, discourse, self._jobs, self._chooser)

    def grounded(self, instruction: Clause) -> Grounded:
        discourse = self._discourse
        part = self._goal(instruction)
        goal = discourse.closed(Schedule(part, self._scene, discourse).formula())
        preferred = [Always(job.effect) for job in part.undisturbed if self._can_stay(job, part)]
        settled = self._chooser.settled(instruction)
        scopes = {var: choice.scope for var, choice in discourse.choices.items()}
        talk = Talk(discourse.mentions, discourse.places, discourse.meanings, scopes)
        questions = tuple(dict.fromkeys(discourse.questions))
        return Grounded(
            settled,
            goal,
            all_of([*preferred, *self._limits.wishes]),
            questions,
            discourse.doubt,
            talk,
            tuple(dict.fromkeys(discourse.assumed)),
        )

    def _can_stay(self, job: Job, part: Part) -> bool:
        needed = any(job.subject in other.terms for other in part.jobs if other is not job)
        return not needed and not free_variables(job.effect) and self._scene.holds(job.effect)

    def _goal(self, clause: Clause) -> Part:
        match clause:
            case Unsettled():
                return self._chooser.best(clause, self._goal)
            case Do(verb, roles) if any(is_none(role.filler) for role in roles):  # "open no doors"
                anything = (replace(r, filler=as_any(r.filler)) for r in roles)
                return self._limits.never(Do(verb, tuple(anything)), None)
            case Do() if unfolded := self._defined.part(clause):
                return unfolded
            case Be(subject) if is_bound(subject):
                return Part([Job(self._conditions.test(clause), stated=True)])
            case Do() | Be():
                return self._jobs.part(clause, "goal")
            case Together(parts, ends_anywhere):
                return side_by_side(
                    self._chooser.as_said(parts, False, lambda _, p: self._goal(p)), ends_anywhere=ends_anywhere
                )
            case InOrder(parts, immediately, backwards):
                return in_turn(
                    self._chooser.as_said(parts, backwards, lambda _, p: self._stage(p)), immediately=immediately
                )
            case Either(parts):
                return self._either(parts)
            case Never(body, until):
                return self._limits.never(body, until)
            case Times():
                return Part(demands=[self._limits.counted(clause)])
            case Whenever(trigger, response, immediately, only):
                cause, effect = (
                    self._conditions.test(trigger),
                    (Next if immediately else Eventually)(self._conditions.test(response)),
                )
                return Part(
                    demands=[Always(all_of([implies(cause, effect), implies(effect, cause) if only else TRUE]))]
                )
            case Keep(body, until):
                jobs = self._states(body, prefers_done=True)
                release = self._limits.release(until) if until else None
                return Part(demands=[self._limits.kept(job.effect, release) for job in jobs])
            case AtEnd(body, undisturbed):
                jobs = self._states(body, prefers_done=undisturbed)
                for job in jobs:
                    job.at_end = True
                return Part(jobs, undisturbed=jobs if undisturbed else [])
            case If(condition, then, asserted=True) if then:
                if not self._conditions.holds(condition, asserted=True):
                    raise NotUnderstood(f"That starts from something that is not so: {statement(condition)}.")
                return self._goal(then)
            case If(_, then, otherwise, backwards):
                start, main = self._discourse.copy(), otherwise if clause.otherwise_first else then or otherwise
                try:
                    return self._conditional(clause, main)
                except NoAntecedent:
                    if backwards:
                        raise
                self._discourse.become(start)
                # "If it is on, switch off the lamp".
                return self._conditional(replace(clause, said_backwards=True), main)

    def _stage(self, clause: Clause) -> Part:
        """What follows "keep it shut until the oven is on" waits for the oven, and its "it" is not the oven."""
        discourse, known = self._discourse, len(self._discourse.mentions)
        part = self._goal(clause)
        if isinstance(clause, Never | Keep) and clause.until:
            said = discourse.mentions[known:]
            part.jobs.append(Job(self._limits.releases[-1], visit=True, may_end=False))
            discourse.clause += 1
            discourse.mentions += tuple(replace(m, clause=discourse.clause) for m in said[:1] if m.rank == DIRECT)
        return part

    def _states(self, clause: Clause, *, prefers_done: bool) -> list[Job]:
        if isinstance(clause, Unsettled):
            return self._chooser.best(clause, lambda reading: self._states(reading, prefers_done=prefers_done))
        if isinstance(clause, Together):
            return [job for part in clause.parts for job in self._states(part, prefers_done=prefers_done)]
        if isinstance(clause, Be):
            return self._jobs.part(clause, "goal", prefers_done=prefers_done).jobs
        part = self._goal(clause)
        if part.demands or part.order:
            raise NotUnderstood(f'"{say(clause)}" is not a state that can be kept.')
        return part.jobs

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

    def _conditional(self, clause: If, main: Clause | None) -> Part:
        """`main` is the branch that was said first."""
        discourse = self._discourse
        if not clause.said_backwards or main is None:
            branch = clause.then if self._conditions.holds(clause.condition) else clause.otherwise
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
            holds = self._conditions.holds(clause.condition)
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
