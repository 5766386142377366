"""What the robot has to see to along the way: states to keep, and jobs that a step or a state brings on."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace

from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.frames import with_object
from wayword.grammar.words.closed_classes import LEAVING, OTHER, THING
from wayword.grounding.goals.clause_jobs import ClauseJobs
from wayword.grounding.goals.conditions import Conditions
from wayword.grounding.goals.events import is_event
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.schedule import Part
from wayword.grounding.reference.ranking import Chooser
from wayword.grounding.reference.scene import Scene
from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import (
    FALSE,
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
    negate,
)
from wayword.logic.instructions import (
    OBJECT,
    Be,
    Clause,
    Description,
    Do,
    Either,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Together,
    Unsettled,
    Whenever,
)
from wayword.worlds.lexicon.vocabulary import GO_VIA


class Duties:
    def __init__(
        self,
        scene: Scene,
        jobs: ClauseJobs,
        chooser: Chooser,
        conditions: Conditions,
        goal: Callable[[Clause], Part],
        *,
        is_rule: bool,
    ) -> None:
        self._world, self._jobs, self._chooser, self._conditions = scene.world, jobs, chooser, conditions
        self._goal, self._is_rule, self._lexicon = goal, is_rule, scene.lexicon

    def reaction(self, clause: Whenever) -> Formula:
        """A duty that follows from a step is not brought on by a state that was so from the start."""
        match clause.trigger:
            case Do() as deed if isinstance(any_one := deed.filler(OBJECT), Description) and any_one.determiner == "a":
                return all_of(self._for_each(clause, deed, any_one))
        said = [clause.trigger, clause.response]
        cause, response = self._chooser.as_said(said, False, lambda _, each: self._conditions.test(each))
        if cause == FALSE:
            raise NotUnderstood(f'I cannot tell how "{say(clause.trigger)}" could come about.')
        effect = (Next if clause.immediately else Eventually)(response)
        is_leaving = isinstance(clause.trigger, Do) and clause.trigger.verb in LEAVING
        is_plain = not (is_temporal(cause) or is_event(cause) or self._world.profile.robot_in in predicates_in(cause))
        if is_leaving or (self._is_rule and is_plain and response != negate(cause)):
            cause, effect = all_of([negate(cause), Next(cause)]), Next(effect)
        elif self._is_rule and is_temporal(cause):  # passing a door ends a step later
            effect = Next(effect)
        return Always(all_of([implies(cause, effect), implies(effect, cause) if clause.only else TRUE]))

    def _for_each(self, clause: Whenever, deed: Do, kind: Description) -> Iterator[Formula]:
        """ "Shut every door you open" comes to this: those that are shut at the start are shut in the end."""
        names = self._jobs.chores.names(replace(kind, determiner="all"))
        names += self._jobs.chores.names(replace(kind, noun="door", determiner="all")) * (kind.noun == THING)
        undoes = isinstance(clause.response, Do) and self._lexicon.undoes(clause.response.verb, deed.verb)
        if not names or not undoes or clause.immediately or len(deed.roles) > 1:
            raise NotUnderstood('Name each thing, or say it as a prohibition: "never leave the fridge open".')
        for name in names:
            done = self._conditions.test(with_object(deed, self._jobs.chores.named([name])))
            yield TRUE if self._world.holds(done) else negate(done)

    def is_a_door(self, reference: Reference) -> bool:
        return [self._world.objects[name] for name in self._jobs.chores.names(reference)] == ["door"]

    def after_passing(self, door: Reference, job: Clause) -> Formula:
        """ "Close it behind you", as a rule, binds only a plan that goes through it."""
        passing = self._conditions.test(Do(GO_VIA, (Role(OBJECT, door),)))
        left = all_of(each.effect for each in self._goal(job).jobs)
        return any_of([left, Always(negate(passing))])

    def kept(self, body: Clause) -> list[Formula]:
        """In "keep one of them on", it need not be the same one throughout."""
        match body:
            case Be(Description(_, "a", (Property("is", Pronoun("them"), False),))) | Be(Several(_, True)) | Either():
                return [self._conditions.test(body)]
            case Be(subject, (Property("in" | "on", Several(_, True) | Description(_, "a"), False) as place,)):
                names = self._jobs.chores.names(subject) if getattr(subject, "determiner", "") == "all" else []
                each = [self._jobs.chores.named([name]) for name in names] or [subject]
                return [self._conditions.test(Be(one, (place,))) for one in each]
        return [job.effect for job in self.states(body, prefers_done=True)]

    def states(self, clause: Clause, *, prefers_done: bool) -> list[Job]:
        if isinstance(clause, Unsettled):
            return self._chooser.best(clause, lambda reading: self.states(reading, prefers_done=prefers_done))
        if isinstance(clause, Together):
            return [job for part in clause.parts for job in self.states(part, prefers_done=prefers_done)]
        if isinstance(clause, Be):
            jobs = self._jobs.part(clause, "goal", prefers_done=prefers_done).jobs
            if prefers_done and OTHER in getattr(clause.subject, "properties", ()):  # "leave the others on"
                return [job for job in jobs if free_variables(job.effect) or self._world.holds(job.effect)] or jobs
            return jobs
        part = self._goal(clause)
        if part.demands or part.order or any(is_event(job.effect) for job in part.jobs):
            raise NotUnderstood(f'"{say(clause)}" is not a state that can be kept.')
        return part.jobs
