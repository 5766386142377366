"""Changing, cancelling, repeating and undoing the job that the words describe."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from wayword.adapting import AMBIGUOUS, chosen, options_for
from wayword.grammar.generate.from_trees import listing, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.answers import meant_by
from wayword.grounding.edit.applying import variants
from wayword.grounding.edit.differences import differences, in_words
from wayword.grounding.edit.draft import Inapplicable, Variant, draft_of
from wayword.grounding.edit.history import Correction, correction, pinned, putting_back, restoring, things_of
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.exact import agreement
from wayword.grounding.outcomes import Question
from wayword.logic.edits import (
    Add,
    Aspect,
    Drop,
    Edit,
    Move,
    Numbered,
    Place,
    PutBack,
    Replace,
    Target,
    fragment,
    is_verbless,
)
from wayword.logic.errors import InputError
from wayword.logic.instructions import Clause, Pronoun, Reference, Together, nodes, together, unsettled
from wayword.logic.utterances import Change, Signal, Utterance
from wayword.results import YES_OR_NO, Option
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.asking import Outcome
from wayword.session.hearing.ownership import Claim
from wayword.session.hearing.speaker import Speaker
from wayword.session.hearing.status import jobs_about
from wayword.session.jobs import Job
from wayword.session.replies import GO_ON, Choice, Reply

T = TypeVar("T", bound=Outcome)
Readings = Sequence[Sequence[Edit | PutBack]]


@dataclass(frozen=True)
class Reviser:
    dispatcher: Dispatcher
    who: Speaker
    accept: Callable[[Clause, bool], Reply]
    spoken_of: frozenset[str]  # by the remarks beside the change

    def correct(self, readings: Readings) -> Outcome:
        match readings[0]:  # "the first one", of several jobs
            case (Drop(Numbered() as place),) if len(self.dispatcher.open) > 1:
                draft = self.dispatcher.open[-1].order.draft(self.who.deadline())
                if draft and len(draft.steps) > 1:
                    raise NotUnderstood("That could be a job, or a step of the last one. Name what I am to drop.")
                return self._pick(place, self.dispatcher.open, "cancel", partial(self._cancel_part, None, False))
            case (Add(phrase, Place("before", None)),) if is_verbless(phrase) and len(self.dispatcher.queue) > 1:
                if jobs_about(phrase, self.dispatcher.queue, self.who.world(), self.who.talk()):  # "do the book first"
                    return self.hurry(phrase)
        if _says_likewise(readings):
            return self._further(self._correction(readings), readings[0], adds=False)
        if ahead := self._put_ahead(readings):
            return self.hurry(ahead)
        try:
            return self._as_meant(self._correction(readings), readings[0])
        except Inapplicable:  # to no step of a job, so perhaps to the jobs themselves
            match readings[0]:
                case (Drop(target),) if len(self.dispatcher.open) > 1:
                    return self._pick(target, self.dispatcher.open, "cancel", partial(self._cancel_part, None, False))
                case (Move(target, Place("before", None)),) if len(self.dispatcher.queue) > 1:
                    return self.hurry(target)
            raise

    def _put_ahead(self, readings: Readings) -> Clause | None:
        """ "Do the lamp before the towel", where those are two jobs."""
        for edits in readings:
            match edits:
                case (Add(one, Place(side, other)),) if is_verbless(one) and isinstance(other, Clause):
                    first, second = (self._named(each, self.dispatcher.queue) for each in (one, other))
                    if len(first) == len(second) == 1 and first != second:
                        return one if side == "before" else other
        return None

    def may_be_changing(self, said: Sequence[Utterance]) -> bool:
        """Of words that would also do as an order. They leave another speaker's job alone, unless they name it."""
        change = next(each for each in said if isinstance(each, Change))
        claim = Claim(change.edits, self.who, self.spoken_of)
        try:
            return claim.allows(self._job_of(self._correction([change.edits])), is_order=True)
        except Inapplicable:
            return claim.is_about_rules or any(job.task.speaker == self.who.name for job in self._orders)

    def foreseen(self, said: Sequence[Utterance]) -> tuple[Job, str] | None:
        """The job, and in words what the change would do to it. None if it fits no job."""
        with suppress(Inapplicable):
            for change in (each for each in said if isinstance(each, Change)):
                found = self._correction([change.edits])
                return None if found.variants[0].doubtful else (self._job_of(found), _told(found))
        return None

    def _correction(self, readings: Readings) -> Correction:
        jobs = Claim(readings[0], self.who, self.spoken_of).likeliest_last(self._orders)
        return correction(readings, [job.order for job in jobs], self.who.world(), self.who.deadline())

    def _as_meant(self, found: Correction, edits: Sequence[Edit | PutBack]) -> Outcome:
        """What is added to another speaker's job, or to one that came to nothing, is a job of its own."""
        job, claim = self._job_of(found), Claim(edits, self.who, self.spoken_of)
        is_own = job.task.speaker == self.who.name
        if claim.only_adds and (not is_own or job.state in ("failed", "cancelled")):
            old = found.draft.steps
            added = [replace(v, draft=v.draft.without(s for s in v.draft.steps if s in old)) for v in found.variants]
            return self._anew(replace(found, variants=added), claim)
        if claim.allows(job, is_order=False):
            return self._apply(found)
        return self._if_agreed(f"{_whose(job)} Shall I change it? {_told(found)}", partial(self._apply, found), job)

    def _anew(self, found: Correction, claim: Claim) -> Outcome:
        """Modelled on another speaker's job, it must say whom it is for, and not take that job's things."""
        job, new = self._job_of(found), found.variants[0].draft
        start = partial(self._apply, replace(found, is_anew=True))
        takes_theirs = len(things_of(new)) == 1 and things_of(new) == things_of(found.draft)
        if job.task.speaker == self.who.name or (claim.names_a_person and not takes_theirs):
            return start()
        return self._if_agreed(f"Is this a new job? {sentence(in_words(new))}", start)

    def _if_agreed(self, question: str, then: Callable[[], Outcome], *about: Job) -> Outcome:
        if self.dispatcher.run.terms.guess:
            return then()
        return Choice(question, YES_OR_NO, lambda text: then() if agreement(text, self.who.world()) else None, about)

    def likewise(self, phrase: Sequence[Reference], *, adds: bool) -> Outcome:
        """ "Now the bread" is a further job like the last. While that is under way, it could also replace it."""
        edits = [Replace(unsettled([fragment(each) for each in phrase]), None, "object" if adds else "", adds)]
        return self._further(self._correction([edits]), edits, adds=adds)

    def _further(self, found: Correction, edits: Sequence[Edit | PutBack], *, adds: bool) -> Outcome:
        job = self._job_of(found)
        if adds or job.state == "done" or job.task.speaker != self.who.name:
            return self._anew(found, Claim(edits, self.who, self.spoken_of))
        if not job.is_open or job.state == "asking" or self.dispatcher.run.terms.guess:
            return self._apply(found)
        options = (Option("also", f'as well as "{job.text}"'), Option("instead", "in its place"))
        ways = {"also": True, "as well": True, "too": True, "both": True, "instead": False}

        def take(text: str) -> Outcome | None:
            is_anew = ways.get(text.lower().strip(" .!"))
            return None if is_anew is None else self._apply(replace(found, is_anew=is_anew))

        return Choice("Is that a further job, or a correction?", options, take, (job,))

    def take_back(self, rule: Clause) -> list[str]:
        """Drops the steps of the speaker's jobs that a new rule forbids, where others are left. Gives the changes."""
        ban = draft_of(rule, Meanings(self.who.world(), self.who.deadline()), earlier=self.who.talk()).finished
        changes: list[str] = []
        for job in self.who.open_jobs():
            draft = job.order.draft(self.who.deadline())
            with suppress(Inapplicable):
                rest = variants([[Add(ban)]], draft)[0].draft if draft else None
                if draft and rest and rest.steps and rest.steps != draft.steps:
                    rest = rest.with_body(rest.body, draft.restrictions)
                    changes += self._revise(job, Correction(job.order, draft, [Variant(rest)])).changes
        return changes

    def restrict(self, job: Job, ban: Clause) -> None:
        assert not isinstance(job.task.said, str)
        job.order.corrected, job.task.said = Together((job.wording, ban)), Together((job.task.said, ban))
        job.is_revised = True
        self.dispatcher.touched.add(job)

    def cancel(self, signal: Signal, *, is_stopped: bool) -> Outcome:
        jobs, target = self.dispatcher.open, signal.job
        if not jobs:
            return Reply("told", "I have no job to cancel.")
        if signal.word == "cancel all":
            return self._cancelled(jobs, is_stopped)
        if signal.word == "cancel both":  # two jobs, or the two things of one
            cancelled = partial(self._cancelled, meant := self.named_by(signal), is_stopped)
            if len(self.who.open_jobs()) in (1, 2):
                return cancelled()
            return self._if_agreed(f"Shall I cancel {listing([_quoted(job) for job in meant])}?", cancelled, *meant)
        if isinstance(target, Clause) and not self.named_by(signal):  # "skip room 2", of all the beds
            with suppress(Inapplicable):
                return self._as_meant(self._correction([[Drop(target)]]), [Drop(target)])
        if isinstance(target, Clause) and self._is_about_something_else(target):
            return Reply("told", "I have no job for that.")
        if (target is None or isinstance(target, Aspect)) and not self.who.open_jobs():
            cancelled = partial(self._cancelled, jobs[-1:], is_stopped)
            return self._if_agreed(f"{_whose(jobs[-1])} Shall I cancel it?", cancelled, jobs[-1])
        return self._pick(target, jobs, "cancel", partial(self._cancel_part, target, is_stopped))

    def _is_about_something_else(self, target: Clause) -> bool:
        """ "I don't need it", of a thing that was only asked about."""
        latest = {term for mention in self.who.mentions[-1:] for term in mention.terms}
        things = [name for name in latest if isinstance(name, str) and not self.who.world().is_person(name)]
        is_in_hand = any(job.things.intersection(things) for job in self.dispatcher.open)
        return target == fragment(Pronoun("it")) and bool(things) and not is_in_hand

    def named_by(self, signal: Signal) -> list[Job]:
        jobs = self.dispatcher.open
        if signal.word == "cancel both":
            return self._own(jobs)[-2:]
        return jobs if signal.word == "cancel all" else self._named(signal.job, jobs)

    def hurry(self, target: Target | None) -> Outcome:
        def hurried(job: Job) -> Job:
            job.is_urgent, job.changes = True, (f"Job {job.id} is urgent",)
            self.dispatcher.touched.add(job)
            return job

        jobs = self.dispatcher.queue
        return self._pick(target, jobs, "hurry", hurried) if jobs else Reply("told", "I have no job in hand.")

    def retry(self, target: Target | None) -> Outcome:
        def retried(job: Job) -> Job:
            job.reopen()
            self.dispatcher.review(job)
            return job

        jobs = self._own(self.dispatcher.jobs)
        failed = [job for job in (jobs if target else jobs[-1:]) if job.state == "failed"]
        return self._pick(target, failed, "try again", retried) if failed else Reply("told", "Nothing has gone wrong.")

    def put_back(self, things: Reference | None) -> Outcome:
        jobs = [job for job in self._own(self._orders) if job.progress]
        states = putting_back(things, [job.order for job in jobs], self.who.world(), self.who.talk())
        undone = [job for job in jobs if job.is_open and (things is None or self._is_about(job, states))]
        for job in undone[-1:]:
            self.dispatcher.end(job, "cancelled", "")
        return self.accept(together(states), True) if states else Reply("told", "There is nothing to put back.")

    @property
    def _orders(self) -> list[Job]:
        return [job for job in self.dispatcher.jobs if not job.task.is_question]

    def _own(self, jobs: Sequence[Job]) -> list[Job]:
        """Words that name no job are about the speaker's own, if there are any."""
        return [job for job in jobs if job.task.speaker == self.who.name] or list(jobs)

    def _job_of(self, found: Correction) -> Job:
        return next(job for job in self.dispatcher.jobs if job.order is found.job)

    def _is_about(self, job: Job, states: Sequence[Clause]) -> bool:
        names = (getattr(node, "noun", None) for state in states for node in nodes(state))
        return not states or not job.used.isdisjoint(names)

    def _named(self, target: Target | None, jobs: Sequence[Job]) -> list[Job]:
        if target is None or isinstance(target, Aspect):
            return [job for job in self._own(jobs) if self.spoken_of & job.things][-1:] or self._own(jobs)[-1:]
        if isinstance(target, Numbered):
            by_place = [jobs[n - (n > 0)] for n in target.positions if abs(n) <= len(jobs)]
            return list(dict.fromkeys([*(job for job in jobs if job.id in target.positions), *by_place]))
        return self._own(jobs_about(target, jobs, self.who.world(), self.who.talk()))

    def _pick(self, target: Target | None, jobs: Sequence[Job], verb: str, then: Callable[[Job], T]) -> T | Choice:
        found = self._named(target, jobs)
        if not found:
            raise NotUnderstood(f"I have no such job to {verb}.")
        if len({(job.text, job.task.speaker) for job in found}) == 1:
            return then(found[-1])
        by_id = {str(job.id): job for job in found}

        def take(text: str) -> T | None:
            meant = meant_by(text, Question("", tuple(by_id)), self.who.world())
            return then(by_id[meant[0]]) if len(meant) == 1 else None

        options = tuple(Option(key, job.text) for key, job in by_id.items())
        return Choice(f"Which job shall I {verb}?", options, take, tuple(found) if verb == "cancel" else ())

    def _cancel_part(self, target: Target | None, is_stopped: bool, job: Job) -> Reply:
        """ "Forget the milk" leaves the bread, if the job is for both."""
        draft = job.order.draft(self.who.deadline())
        found: Sequence[Variant] = ()
        with suppress(Inapplicable):
            found = variants([[Drop(target)]], draft) if draft and isinstance(target, Clause) else ()
        rest = found[0].draft if len(found) == 1 else None
        if not (draft and rest and rest.steps and things_of(rest) < things_of(draft)):
            return self._cancelled([job], is_stopped)
        self._revise(job, Correction(job.order, draft, found))
        return replace(
            Reply("told", f'Job {job.id} is now: "{job.text}".') if is_stopped else GO_ON, changes=job.changes
        )

    def _cancelled(self, jobs: Sequence[Job], is_stopped: bool) -> Reply:
        for job in jobs:
            if job.is_open:
                self.dispatcher.end(job, "cancelled", "")
        return GO_ON if self.dispatcher.queue and not is_stopped else Reply("told", "Cancelled.")

    def _apply(self, found: Correction) -> Outcome:
        if len(found.variants) > 1 and not self.dispatcher.run.terms.guess:
            about = () if found.is_anew else (self._job_of(found),)
            return Choice(AMBIGUOUS, options_for(found.variants, found.draft), partial(self._chosen, found), about)
        job, changed = self._job_of(found), found.variants[0].draft
        if not changed.steps and not found.is_anew:
            return self._cancelled([job], False)
        if found.variants[0].doubtful and job.is_open and not self.dispatcher.run.executor.has_unseen:
            raise NotUnderstood(f'I have left the job as it was, since I cannot "{in_words(changed)}".')
        if found.is_anew:
            return self.accept(changed.finished, False)
        later = self.dispatcher.jobs[self.dispatcher.jobs.index(job) + 1 :]
        if job.is_open or not any(each.steps for each in later):
            return self._revise(job, found)
        # Other work has been done since, which the old job must not undo: only what differs is done now.
        mistakes = restoring(job.order.start, self.who.world(), things_of(found.draft) - things_of(changed))
        job.order.corrected = changed.finished
        states = [state for some in mistakes.values() for state in some]
        reply = self.accept(together([pinned(changed, since=found.draft), *states]), True)
        return replace(reply, changes=tuple(differences(found.draft, changed)))

    def _chosen(self, found: Correction, text: str) -> Outcome | None:
        try:
            fitting = chosen(text, found.variants, found.job.start)
        except InputError:
            return None
        found.draft.reader.deadline = self.who.deadline()
        return self._apply(replace(found, variants=fitting))

    def _revise(self, job: Job, found: Correction) -> Job:
        """What has been done still counts, and what was handled by mistake is put back if that can be done."""
        order, task, changed = job.order, job.task, found.variants[0].draft
        order.abandoned = (order.abandoned | things_of(found.draft)) - things_of(changed)
        mistakes = restoring(order.start, self.who.world(), order.abandoned & job.used)
        states = [state for some in mistakes.values() for state in some]
        order.corrected = task.said = changed.finished
        task.said_at = len(job.progress.attempts) if job.progress else 0
        task.put_right = together(states) if states else None
        job.text, job.changes, job.is_settled = in_words(changed), tuple(differences(found.draft, changed)), False
        job.reopen()
        self.dispatcher.review(job)
        return job


def _says_likewise(readings: Readings) -> bool:
    """A further job is the safer reading, as a correction would undo the last."""
    return any(isinstance(edits[0], Replace) and edits[0].is_likewise for edits in readings)


def _told(found: Correction) -> str:
    return sentence("; ".join(differences(found.draft, found.variants[0].draft)) or "change nothing")


def _quoted(job: Job) -> str:
    return f'"{job.text}"'


def _whose(job: Job) -> str:
    return f'Job {job.id}, "{job.text}", was given by {job.task.speaker or "someone else"}.'
