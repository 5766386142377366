"""Rules that are given or lifted in mid-shift, and what that does to the jobs in hand."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wayword.grounding.edit.meanings import Meanings
from wayword.logic.edits import Drop, Lift
from wayword.logic.instructions import Clause, Never
from wayword.session.brake import BrakedRobot
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.rulebook import Rulebook
from wayword.session.hearing.speaker import Speaker
from wayword.session.jobs import Job
from wayword.session.replies import GO_ON, Reply


@dataclass(frozen=True)
class Ruling:
    rulebook: Rulebook
    dispatcher: Dispatcher
    robot: BrakedRobot
    who: Speaker

    def add_rule(self, clause: Clause) -> Reply:
        kept = self.rulebook.add([clause], Meanings(self.who.world(), self.who.deadline()), self.who.talk())
        return self.going_on(f"From now on: {'; '.join(kept)}")

    def withdraw(self, rules: Sequence[str]) -> None:
        """Those that were never meant. A job that they ruled out is taken up again."""
        run = self.dispatcher.run
        run.rules[:] = [rule for rule in run.rules if rule not in rules]
        self._reopen(self.dispatcher.jobs, rules)

    def going_on(self, news: str) -> Reply:
        """The job in hand is thought over. A stopped robot stays so."""
        if self.dispatcher.current:
            self.dispatcher.current.is_revised = True
        if not self.dispatcher.queue or self.robot.is_stopped:
            return Reply("told", f"{news}.")
        return replace(GO_ON, changes=(news,), reading=f"{news}.")

    def lift_rule(self, edit: Lift | Drop) -> Reply | None:
        """While a job is in hand, "forget the study" is about the job."""
        is_about_job = isinstance(edit, Drop) and self.dispatcher.open and not isinstance(edit.target, Never)
        if is_about_job or not (
            found := self.rulebook.lift(edit.target, Meanings(self.who.world(), self.who.deadline()))
        ):
            return None
        rule, is_lifted = found
        if not is_lifted:
            message = f'"{rule}" is a rule of this world, which I cannot lift.'
            return Reply("impossible", message) if isinstance(edit, Lift) else None
        self._reopen([job for job in self.dispatcher.jobs[-1:] if job.task.speaker == self.who.name], [rule])
        return self.going_on(f"No longer: {rule}")

    def _reopen(self, jobs: Sequence[Job], rules: Sequence[str]) -> None:
        for job in jobs:
            if job.status == "impossible" and job.state == "failed" and any(rule in job.message for rule in rules):
                job.reopen()
                self.dispatcher.touched.add(job)
