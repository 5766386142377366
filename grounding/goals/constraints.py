"""What holds over a stretch of the plan, as formulas: prohibitions, states to keep, and counts."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.clause_jobs import ClauseJobs
from wayword.grounding.goals.conditions import Conditions
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.schedule import Part
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.ranking import Chooser
from wayword.grounding.reference.scene import Scene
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
    conjuncts,
    free_variables,
    is_temporal,
    negate,
)
from wayword.logic.instructions import YOU, AtEnd, Be, Clause, Do, Either, InOrder, Times, Together, Unsettled, nodes


class Limits:
    def __init__(self, scene: Scene, discourse: Discourse, jobs: ClauseJobs, chooser: Chooser) -> None:
        self._scene, self._discourse, self._jobs, self._chooser = scene, discourse, jobs, chooser
        self._conditions = Conditions(scene, discourse, jobs, chooser)
        self.wishes: list[Formula] = []  # to be met as well, if that can be done
        self.releases: list[Formula] = []  # what each "until" waits for

    def never(self, body: Clause, until: Clause | None) -> Part:
        clauses = [body] if until is None else [body, until]
        start = self._discourse.copy()
        for backwards in (False, True):  # in "avoid the hall until you get there", "there" is not the hall
            lowered = self._chooser.as_said(
                clauses, backwards, lambda index, c: [self.release(c)] if index else self._forbidden(c)
            )
            if not until or lowered[1][0] not in lowered[0]:
                break
            self._discourse.become(start.copy())
        else:
            raise NotUnderstood("That rules something out only until it has happened.")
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
                return self._chooser.best(clause, self._forbidden)
            case Do() | Be():
                known = set(self._discourse.choices)
                return [self._too_many(job, known) for job in self._jobs.part(clause, "forbid").jobs]
            case Either(parts):
                return [state for part in parts for state in self._forbidden(part)]
            case Together((first, *others)) if clause.at_once or not any(map(_has_job, others)):
                states = self._forbidden(first)
                return [all_of([state, *map(self._conditions.test, others)]) for state in states]
            case Together(parts):
                return [state for part in parts for state in self._forbidden(part)]
            case InOrder((first, second), immediately, backwards):
                triggers, states = self._chooser.as_said(
                    [first, second],
                    backwards,
                    lambda index, c: self._forbidden(c) if index else [self._conditions.test(c)],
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

    def kept(self, state: Formula, release: Formula | None) -> Formula:
        kept = Always(state) if release is None else Until(state, release, weak=True)
        return (
            kept
            if not free_variables(state) and self._scene.holds(state)
            else Until(negate(state), all_of([state, kept]))
        )

    def release(self, condition: Clause) -> Formula:
        self.releases.append(self._conditions.test(condition))
        if self.releases[-1] == FALSE:
            raise NotUnderstood(f'I cannot tell how "{say(condition)}" could come about.')
        return self.releases[-1]

    def counted(self, clause: Times) -> Formula:
        state, release = (
            self._conditions.test(clause.body),
            self._conditions.test(clause.until) if clause.until else None,
        )
        if clause.most is None:
            return _comes_true(state, clause.least, release)
        if release is not None:  # "without going back" is better met for good
            self.wishes.append(negate(_comes_true(state, clause.most + 1, None)))
        return all_of([_comes_true(state, clause.least, release), negate(_comes_true(state, clause.most + 1, release))])


def _has_job(clause: Clause) -> bool:
    return any(isinstance(node, Do) for node in nodes(clause))


def _comes_true(state: Formula, times: int, release: Formula | None) -> Formula:
    """At least so many separate times, and before any release."""
    formula: Formula = TRUE
    for index in range(2 * times - 1):
        now = all_of([negate(state) if index % 2 else state, formula])
        formula = Eventually(now) if release is None else Until(negate(release), all_of([negate(release), now]))
    return formula
