"""What to make of a turn: an answer, something to act on, or something to ask about. No step is taken here."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wayword.grounding.decide import Interpretation
from wayword.grounding.exact import agreement
from wayword.grounding.interpret import may_mean_stop
from wayword.grounding.outcomes import Reading
from wayword.logic.errors import InputError
from wayword.logic.utterances import (
    Change,
    Report,
    Signal,
)
from wayword.results import YES_OR_NO, Option
from wayword.session.brake import BrakedRobot, has_stop_word
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.asking import Asker
from wayword.session.hearing.effects import Effects
from wayword.session.hearing.gist import (
    cancels_several,
    gist_of,
    is_only_a_stop,
    may_halt,
    only_forbids,
)
from wayword.session.hearing.lessons import Lessons
from wayword.session.hearing.reading.clauses import bare_answer, has_any
from wayword.session.hearing.reading.understanding import Understanding, Understood
from wayword.session.hearing.rivals import rivals
from wayword.session.hearing.speaker import Speaker
from wayword.session.jobs import Job
from wayword.session.replies import GO_ON, Choice, Reply
from wayword.teaching.words.by_definition import define, is_definition, usage
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_WORTH_PAUSING, _LIKELY = 0.1, 0.5  # the chance that a turn means stop


class Turns:
    def __init__(self, dispatcher: Dispatcher, robot: BrakedRobot) -> None:
        self.dispatcher, self.robot, self._run = dispatcher, robot, dispatcher.run
        self._asker = Asker(dispatcher, robot)
        self.effects = Effects(dispatcher, robot, self._asker)
        self.lessons = Lessons(self.effects.follow)

    def world(self) -> World:
        return self.effects.world()

    def hear(self, text: str, speaker: str | None, stops: int) -> Reply:
        self.effects.begin_turn(text, speaker, stops)
        if not self._run.executor.is_acting:
            self._run.executor.look()
        if is_definition(text, self._who.world()):
            return self._define(text)
        self.dispatcher.remember()
        if answered := self._as_answer(text.strip()):
            return answered
        heard = Understanding(self._who, self.dispatcher, self.effects.take_news).of(text)
        answer = bare_answer(text, lexicon_of(self.world())) if heard.is_all_harmless else None
        if answer and (answered := self._as_answer(answer)):
            return replace(answered, changes=(*heard.noted, *answered.changes))
        if heard.found is None:
            return self._asker.cleared_up(self.effects.ruling.going_on(". ".join(heard.noted)), self._who)
        self.effects.spoken_of, unanswered = heard.spoken_of, self._who.choice
        reply = self._decided(text, heard.found, heard)
        is_dropped = unanswered and unanswered.order and self._who.choice is not unanswered
        dropped = [f"Not taken, as it was not confirmed: {unanswered.order}"] if unanswered and is_dropped else []
        return replace(reply, changes=(*heard.noted, *dropped, *reply.changes))

    @property
    def _who(self) -> Speaker:
        return self.effects.who

    @property
    def _is_busy(self) -> bool:
        return bool(self.dispatcher.queue)

    def _decided(self, text: str, found: Interpretation, heard: Understood) -> Reply:
        if taught := self.lessons.hear(text, found, heard.as_change, self._who):
            return self._pausing(self._offered(taught), isinstance(taught, Choice) and self._is_busy)
        if is_only_a_stop(found.utterances) and (found.speech_acts or found.utterances[1:]):
            return self._stopped(text)
        change, reviser = heard.change, self.effects.reviser()
        if found.decision != "refuse" and any(map(cancels_several, found.utterances)):
            change = None
        if change and (not heard.is_order or reviser.may_be_changing(change.utterances)):
            reply = self._followed(change)
            if reply.status != "not_understood" or not heard.is_order:
                halts = reply.status == "not_understood" and may_halt(change) and self._is_busy
                return self._after_unclear(text, self._if_unchanged(reply, text) if halts else reply, halts)
            if self.dispatcher.open:  # whether it was to replace one of them cannot be told
                found = replace(found, decision="confirm" if found.decision == "act" else found.decision)
        if found.decision == "confirm" and all(map(only_forbids, found.utterances)):
            return self._forbid_for_now(found.reading)
        if found.decision == "act" or self._who.may_search_for(found):
            reply = self._followed(found.reading)
            is_warning = any(isinstance(each, Report | Signal) for each in found.utterances)
            return self._pausing(reply, reply.status == "not_understood" and is_warning and self._is_busy)
        return self._in_doubt(text, found, heard)

    def _followed(self, reading: Reading) -> Reply:
        """A correction, a ban or news clears up an earlier turn that halted the work. A new order does not."""
        reply = self.effects.follow(reading)
        clears_up = any(isinstance(each, Change | Report | Signal) or only_forbids(each) for each in reading.utterances)
        return self._asker.cleared_up(reply, self._who) if clears_up else reply

    def _in_doubt(self, text: str, found: Interpretation, heard: Understood) -> Reply:
        is_stop = any(isinstance(each, Signal) and each.word == "stop" for each in found.utterances)
        if is_stop and all(isinstance(each, Signal) for each in found.utterances):
            return self._stopped(text)
        chance = 1.0 if is_stop or has_stop_word(text) else may_mean_stop(text)
        as_change = heard.as_change if found.reading.belief < 1 or found.reading.tree is None else None
        is_likelier = as_change and (found.decision == "refuse" or as_change.reading.belief >= found.reading.belief)
        if as_change and is_likelier and (foreseen := self.effects.reviser().foreseen(as_change.utterances)):
            job, changes = foreseen
            confirmed = partial(self.effects.confirmed, as_change.reading)
            reply = self._offered(Choice(f"Is this what you mean? {changes}", YES_OR_NO, confirmed, (job,)))
            halts = self._is_busy or job.is_open
        else:
            reply = self._query(found)
            halts = self._is_busy and (found.may_forbid or chance > _WORTH_PAUSING or self._is_in_plan(heard.spoken_of))
            discards = has_any("discarding", text) and not has_any("reminding", text)
            if self._is_busy and not reply.options and (found.may_be_a_change or discards):
                reply, halts = self._if_unchanged(reply, text), True
            elif self._is_busy and discards and self._who.choice and not self._who.choice.about:
                reply, halts = self._if_unchanged(replace(reply, message="I am not sure what is wanted."), text), True
        if chance > _LIKELY:
            return self._pausing(reply, True, may_be_a_stop=True)
        return self._after_unclear(text, reply, halts)

    def _stopped(self, text: str) -> Reply:
        """By words that the grammar did not read whole, which may also call the job off."""
        reply = self._followed(Reading((Signal("stop"),)))
        may_discard = has_any("discarding", text) or self._jobs_named_in(text)
        return replace(self._if_unchanged(reply, text), status="paused") if may_discard else reply

    def _jobs_named_in(self, text: str) -> list[Job]:
        things = self._who.things_in(text)
        return [job for job in self._who.open_jobs() if job.can_run and job.things.intersection(things)]

    def _if_unchanged(self, reply: Reply, text: str) -> Reply:
        """Holds the speaker's jobs that the text speaks of, or else all of them."""
        jobs = self._jobs_named_in(text) or [job for job in self._who.open_jobs() if job.can_run]
        return self._asker.ask_if_unchanged(reply, jobs, self._who) if jobs else reply

    def _after_unclear(self, text: str, reply: Reply, halts: bool) -> Reply:
        """Words that are surely no stop and no ban are answered as a question, though the robot waits."""
        paused, may_ban = self._pausing(reply, halts), has_any("ban", text) and not has_any("discarding", text)
        if not (halts and reply.options) or may_ban or may_mean_stop(text) > _WORTH_PAUSING:
            return paused
        return replace(paused, status="question")

    def _is_in_plan(self, names: frozenset[str]) -> bool:
        """Whether the steps to come use one of these things or rooms: "rack 2 is full"."""
        things = {name for name in names if not self.world().is_person(name)}
        steps = self._run.plan() if things and self.dispatcher.settle() else ()
        needed = {name for job in self.dispatcher.queue for name in job.things}
        return not things.isdisjoint(needed.union(name for step in steps for name in step.args))

    def _pausing(self, reply: Reply, halts: bool, *, may_be_a_stop: bool = False) -> Reply:
        return self._asker.pausing(reply, self._who, may_be_a_stop=may_be_a_stop) if halts else reply

    def _offered(self, outcome: Reply | Choice) -> Reply:
        return self._asker.offered(outcome, self._who)

    def _as_answer(self, text: str) -> Reply | None:
        asking = [job for job in self.dispatcher.open if job.state == "asking" and job.task.speaker == self._who.name]
        if (self._who.choice or not asking) and (reply := self._asker.answered(text, self._who, self.effects.working)):
            return reply
        for job in asking[-1:]:
            with suppress(InputError):
                is_settled = job.task.answer(text, job.progress.start if job.progress else self.world())
                if job.task.halt and job.task.halt.status == "not_understood":
                    self.dispatcher.end(job, "cancelled", "")
                    return Reply("told", job.task.halt.message)
                if not is_settled:
                    return GO_ON
                job.reopen()
                self.dispatcher.review(job)
                self.effects.start_working(job)
                return replace(GO_ON, reading=job.task.reading(self.world()))
        return None

    def _query(self, found: Interpretation) -> Reply:
        """Asks about, or refuses, what is not to be acted on."""
        if found.refusal or not gist_of(found.reading):
            return Reply("not_understood", str(found.refusal or "I hear no request in that."))
        about, numbered = self._put_in_doubt(found.reading), {str(n): r for n, r in enumerate(found.readings, 1)}
        order = gist_of(found.reading) if found.reading.tree else ""
        if found.decision == "ask":
            options = tuple(Option(number, gist_of(reading)) for number, reading in numbered.items())
            take = partial(self._numbered, numbered)
            return self._offered(Choice("Which of these do you mean?", options, take, about, order))
        said = " ".join([gist_of(found.reading), *found.reading.notes, *found.reading.doubts])
        confirmed = partial(self.effects.confirmed, found.reading)
        asked = self._offered(Choice(f"Is this what you mean? {said}", YES_OR_NO, confirmed, about, order))
        return replace(asked, reading=said)

    def _put_in_doubt(self, reading: Reading) -> tuple[Job, ...]:
        """The jobs that the reading would cancel, or whose things it would take elsewhere."""
        for each in reading.utterances:
            if isinstance(each, Signal) and each.word in ("cancel", "cancel both", "cancel all", "undo"):
                return tuple(self.effects.reviser().named_by(each))
        return tuple(rivals(reading.tree, self._who.open_jobs(), self._who)) if reading.tree else ()

    def _forbid_for_now(self, reading: Reading) -> Reply:
        """To obey a ban that was not meant does less harm than to break one that was."""
        before = len(self._run.rules)
        reply = self._followed(reading)
        added = self._run.rules[before:]
        if not added:
            return self._pausing(reply, reply.status == "not_understood" and self._is_busy)

        def take(text: str) -> Reply | None:
            if (agrees := agreement(text, self.world())) is None:
                return None
            if not agrees:
                self.effects.ruling.withdraw(added)
            return self.effects.ruling.going_on(f"{'From now on' if agrees else 'No longer'}: {'; '.join(added)}")

        message = f"I will keep to this unless you say no: {'; '.join(added)}. Is it what you mean?"
        return replace(self._offered(Choice(message, YES_OR_NO, take)), reading=reply.reading)

    def _numbered(self, readings: Mapping[str, Reading], text: str) -> Reply | None:
        return self.effects.follow(readings[text]) if text in readings else None

    def _define(self, text: str) -> Reply:
        try:
            knowing = define(text, self.world())
        except InputError as error:
            return Reply("not_understood", str(error))
        self._run.executor.add_verb(knowing.verbs[-1])
        return Reply("told", f"You can now say {usage(text, knowing)}.")
