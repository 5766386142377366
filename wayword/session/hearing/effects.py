"""What each utterance does to the jobs, the rules and the belief."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from wayword.grammar.generate.from_trees import listing, say, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.edit.nodes import parts_of
from wayword.grounding.exact import agreement
from wayword.grounding.outcomes import Reading, Talk, Unmatched
from wayword.grounding.questions import things_named, to_the_speaker
from wayword.logic.edits import Drop, Lift, PutBack, readings_of
from wayword.logic.errors import InputError
from wayword.logic.instructions import Be, Clause, Reference, together
from wayword.logic.utterances import (
    Answer,
    Change,
    Introduction,
    Order,
    Phrase,
    Report,
    Rule,
    Signal,
    SmallTalk,
    Utterance,
    WorkQuestion,
    WorldQuestion,
)
from wayword.results import YES_OR_NO
from wayword.session.brake import BrakedRobot
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.asking import Asker, Outcome
from wayword.session.hearing.gist import (
    as_urgent,
    bans_added,
    gist_of,
    in_words,
    is_ban,
    names_something,
)
from wayword.session.hearing.reading.clauses import has_any
from wayword.session.hearing.reports import News, news_in
from wayword.session.hearing.revising import Reviser
from wayword.session.hearing.rivals import rivals
from wayword.session.hearing.rulebook import Rulebook
from wayword.session.hearing.ruling import Ruling
from wayword.session.hearing.speaker import Speaker
from wayword.session.hearing.status import StatusReport
from wayword.session.jobs import Job, once_more, one_more
from wayword.session.replies import GO_ON, Choice, Reply
from wayword.session.task import Task, wording
from wayword.worlds.world import World

_SMALL_TALK = {
    "greeting": "Hello. What shall I do?",
    "thanks": "You are welcome.",
    "patience": "All right.",
    "farewell": "Goodbye.",
}


class Effects:
    def __init__(self, dispatcher: Dispatcher, robot: BrakedRobot, asker: Asker) -> None:
        self.dispatcher, self.robot, self._run, self._asker = dispatcher, robot, dispatcher.run, asker
        self.rulebook = Rulebook(self._run.rules)
        self.speaker: str | None = None  # whoever last gave their name
        self._speakers: dict[str | None, Speaker] = {}
        # Of this turn:
        self.who = self._speaker(None)
        self.spoken_of: frozenset[str] = frozenset()  # by its remarks
        self._stops = 0  # how many there had been when it was said
        self._is_for_this_job = self._is_in_turn = False

    def world(self) -> World:
        return replace(self._run.executor.world, rules=tuple(self._run.rules))

    def begin_turn(self, text: str, speaker: str | None, stops: int) -> None:
        self.who = self._speaker(self.world().with_speaker(speaker).profile.speaker if speaker else self.speaker)
        self.spoken_of, self._stops, self._is_for_this_job = frozenset(), stops, has_any("this_job_only", text)
        self._is_in_turn = has_any("in_turn", text)

    def resume(self, stops: int) -> Reply:
        """A job that waits for an answer goes on waiting."""
        if self.robot.release(stops):
            for job in self.dispatcher.open:
                if job.state == "paused" and job not in self.dispatcher.queries:
                    self.dispatcher.set_state(job, "waiting")
        return GO_ON

    def cancel_by_id(self, number: int) -> Reply:
        job = next((job for job in self.dispatcher.open if job.id == number), None)
        if job is None:
            raise InputError(f"there is no open job {number!r}")
        self.dispatcher.end(job, "cancelled", "")
        return Reply("told", "Cancelled.")

    @property
    def ruling(self) -> Ruling:
        return Ruling(self.rulebook, self.dispatcher, self.robot, self.who)

    def reviser(self) -> Reviser:
        return Reviser(self.dispatcher, self.who, self._accept, self.spoken_of)

    def _speaker(self, name: str | None) -> Speaker:
        name = None if name == self._run.executor.world.profile.speaker else name
        return self._speakers.setdefault(name, Speaker(name, self.dispatcher, self.robot))

    def confirmed(self, reading: Reading, text: str) -> Reply | None:
        return self.follow(reading) if agreement(text, self.world()) else None

    def follow(self, reading: Reading) -> Reply:
        """Each utterance in turn. If one fails, those before it have still been taken, and the reply says so."""
        meant: list[Utterance] = [each for each in reading.utterances if not isinstance(each, SmallTalk | Answer)]
        said = list(dict.fromkeys(meant or reading.utterances[-1:]))
        if not all(isinstance(each, WorldQuestion | WorkQuestion | SmallTalk) for each in said):
            self.who.choice = None
        if Signal("stop") in said and any(isinstance(each, Order) for each in said):
            return self._stop_and_offer(replace(reading, utterances=tuple(u for u in said if u != Signal("stop"))))
        replies: list[Reply] = []
        for utterance in said:
            try:
                reply = self._asker.offered(self._take(utterance, reading), self.who)
            except (NotUnderstood, Unmatched, InputError) as failure:
                if isinstance(utterance, Report) and _is_only_a_reason(utterance, said):
                    continue
                reply = Reply("not_understood", str(failure))
            replies.append(replace(reply, reading=reply.reading or in_words(utterance)))
            if reply.status in ("not_understood", "question", "impossible"):
                break
        last, works = replies[-1], any(reply.status == GO_ON.status for reply in replies)
        told = tuple(reply.message for reply in replies if reply.status == "told")
        changes = tuple(change for reply in replies for change in reply.changes)
        understood_as = " ".join(filter(None, [*(reply.reading for reply in replies), *reading.notes]))
        if works and last.status in (GO_ON.status, "told"):
            return replace(GO_ON, changes=changes + told, reading=understood_as)
        message = " ".join(reply.message for reply in replies if reply.message)
        return replace(last, message=message, changes=changes, reading=understood_as)

    def _stop_and_offer(self, rest: Reading) -> Reply:
        """The robot stays still. An order that names nothing may be more of the stop: "whoa, hold it"."""
        self._stops = self._stops if self.robot.is_stopped else self.robot.stop_after(self._stops)
        if all(map(names_something, rest.utterances)):
            self._stops = -1  # so that the order lifts no stop
            reply = self.follow(replace(rest, utterances=tuple(map(as_urgent, rest.utterances))))
            news = 'That comes first when you say "go on".' if reply.status == GO_ON.status else reply.message
            return replace(reply, status="paused", message=f"Stopped. {news}")
        asked = Choice(f"Stopped. Shall I do this? {gist_of(rest)}", YES_OR_NO, partial(self.confirmed, rest))
        return replace(self._asker.offered(asked, self.who), status="paused")

    def _take(self, utterance: Utterance, reading: Reading) -> Reply | Choice:
        thread = self.who
        inquiry, thread.inquiry = thread.inquiry, None
        match utterance:
            case Order(clause) if is_ban(clause):
                return self._forbid(clause)
            case Rule(clause):
                return self._add_rule(clause)
            case Order(clause, urgent):
                if is_ban(first := parts_of(readings_of(clause)[0])[0]):  # "stay out of the lab, and bring me the pen"
                    self._restrict(first)
                return self._accept(clause, urgent, reading.doubts)
            case Change():
                others = [each for parse in reading.others for each in parse if isinstance(each, Change)]
                return self._change([utterance, *others])
            case WorldQuestion(clause):
                return self.who.ask(clause)
            case WorkQuestion():
                self.dispatcher.settle()
                report = StatusReport(
                    self.dispatcher, self.who.world(), self.who.talk(), is_stopped=self.robot.is_stopped
                )
                return Reply("told", report.answer(utterance))
            case Phrase(readings, _) if inquiry and isinstance(inquiry.fact, Be):
                return self.who.ask(replace(inquiry, fact=replace(inquiry.fact, subject=readings[0])))
            case Phrase(readings, _):
                return self.working(self.reviser().likewise(readings, adds=utterance.adds))
            case Report(fact):
                return self._note(fact, is_alone=Signal("resume") not in reading.utterances)
            case Introduction(person):
                return self._introduce(person)
            case Signal():
                return self._signal(utterance)
            case Answer():
                return Reply("told", "I have asked nothing that is still open.")
            case SmallTalk(kind) if kind in _SMALL_TALK:
                return Reply("told", _SMALL_TALK[kind])
        raise NotUnderstood("That asks for nothing to be done.", "no request")

    def _accept(self, clause: Clause, is_urgent: bool = False, agreed: Sequence[str] = ()) -> Reply:
        dispatcher = self.dispatcher
        task = Task(clause, self.who.talk(), self.who.name, agreed=list(agreed))
        for job in dispatcher.open:
            if job.state == "asking" and job.task.speaker == self.who.name:
                dispatcher.end(job, "cancelled", "My question about it was not answered.")
        halted = [job for job in dispatcher.open if job.state == "paused" or self.robot.is_stopped]
        overtaken = rivals(clause, [job for job in halted if job.task.speaker == self.who.name], self.who)
        job = dispatcher.accept(task, is_urgent=is_urgent)
        job.is_in_turn = self._is_in_turn
        for other in overtaken if job.is_open else ():
            self._asker.ask_if_still_wanted(other, job, self.who)
        self.who.job, self.who.mentions = job, ()
        self.robot.cut_wait_short()
        self.start_working(job)
        return replace(GO_ON, reading=task.reading(self.world()))

    def start_working(self, job: Job) -> None:
        """An order lifts a stop for itself alone. The jobs that were stopped wait for "go on"."""
        if self.robot.is_stopped and job.can_run and self.robot.release(self._stops):
            for other in self.dispatcher.queue:
                if other is not job:
                    self.dispatcher.set_state(other, "paused")

    def working(self, outcome: Outcome, *, lifts_a_stop: bool = True) -> Reply | Choice:
        if not isinstance(outcome, Job):
            return outcome
        self.who.job, changes, outcome.changes = outcome, outcome.changes, ()
        if lifts_a_stop:
            self.start_working(outcome)
        elif self.robot.is_stopped:
            return Reply("told", f'Job {outcome.id} is now: "{outcome.text}".', changes=changes)
        return replace(GO_ON, changes=changes, reading=sentence(outcome.text))

    def _forbid(self, ban: Clause) -> Reply:
        """A ban stands, whether or not the robot is at work, unless its words limit it to the jobs in hand."""
        return self._restrict(ban) if self._is_for_this_job and self.dispatcher.open else self._add_rule(ban)

    def _add_rule(self, rule: Clause) -> Reply:
        reply = self.ruling.add_rule(rule)
        return replace(reply, changes=(*reply.changes, *self.reviser().take_back(rule)))

    def _restrict(self, ban: Clause) -> Reply:
        for job in self.dispatcher.open:
            self.reviser().restrict(job, ban)
        return self.ruling.going_on(f"For the jobs in hand: {say(ban)}")

    def _change(self, readings: Sequence[Change]) -> Reply | Choice:
        match readings[0].edits:
            case (PutBack(things),):
                return self.working(self.reviser().put_back(things))
            case (Lift() | Drop() as edit,) if lifted := self.ruling.lift_rule(edit):
                return lifted
        if (bans := bans_added(readings[0])) and not self._is_for_this_job:
            return self._add_rule(together(bans))
        return self.working(self.reviser().correct([each.edits for each in readings]))

    def _signal(self, signal: Signal) -> Reply | Choice:
        reviser = self.reviser()
        match signal.word:
            case "stop":
                self._stops = self.robot.stop_after(self._stops)
                return Reply("paused", "Stopped.")
            case "resume":
                return self.resume(self._stops)
            case "undo":
                return self.working(reviser.put_back(None))
            case "retry":
                return self.working(reviser.retry(signal.job))
            case "repeat" if job := self.who.job:
                return self._accept(one_more(job.wording) if job.places else once_more(job.wording))
            case "repeat":
                raise NotUnderstood("There is no job yet to do again.")
            case "hurry":
                return self.working(reviser.hurry(signal.job))
        return self.working(reviser.cancel(signal, is_stopped=self.robot.is_stopped), lifts_a_stop=False)

    def take_news(self, news: News) -> str:
        self._run.executor.tell(news.applied)
        spared = self.dispatcher.spared
        spared += [thing for thing in news.faulted if thing not in spared]
        self.who.mention(news.things)
        if self.dispatcher.current:
            self.dispatcher.current.is_revised = True
        return f"Noted: {to_the_speaker(news.in_words(self.who.world()))}"

    def _note(self, fact: Clause, *, is_alone: bool) -> Reply:
        noted = self.take_news(news := news_in(fact, self.who.world(), self.who.talk()))
        steps = self._run.plan() if is_alone and news.faulted and self.dispatcher.settle() else ()
        if any(name in news.faulted for step in steps for name in step.args):
            return self._asker.pausing(Reply("told", f"{noted}. That bears on my job."), self.who)
        return self.ruling.going_on(noted)

    def _introduce(self, person: Reference) -> Reply:
        world = self.world()
        names = [name for name in things_named(person, world, Talk()) if world.is_person(name) or not world.entities]
        if len(names) != 1:
            known = f"That could be {listing(names[:5], 'or')}." if names else "I know of nobody by that name."
            raise NotUnderstood(f"{known} Who is speaking?")
        self.speaker, self.who = names[0], self._speaker(names[0])
        return Reply("told", f"Hello, {wording(world).name(names[0])}.")


def _is_only_a_reason(report: Report, said: Sequence[Utterance]) -> bool:
    """Beside a signal, or before later news, a report that fits nothing stands in the way of nothing."""
    later = said[said.index(report) + 1 :]
    return any(isinstance(each, Signal) for each in said) or any(isinstance(each, Report) for each in later)
