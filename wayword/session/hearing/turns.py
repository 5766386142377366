"""What each utterance does to the jobs, the rules and the belief. No step is taken here."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wayword.grammar.generate.from_trees import listing, say, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import Interpretation
from wayword.grounding.edit.nodes import is_restriction
from wayword.grounding.exact import agreement
from wayword.grounding.interpret import may_mean_stop
from wayword.grounding.outcomes import Reading, Talk, Unmatched
from wayword.grounding.questions import things_named, to_the_speaker
from wayword.logic.edits import Add, Drop, Lift, PutBack, readings_of
from wayword.logic.errors import InputError
from wayword.logic.instructions import Be, Clause, Reference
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
from wayword.results import YES_OR_NO, Option
from wayword.session.brake import BrakedRobot, has_stop_word
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.gist import (
    as_urgent,
    in_words,
    is_addition,
    is_marked,
    may_halt,
    names_an_owner,
    names_something,
    only_forbids,
)
from wayword.session.hearing.lessons import Lessons
from wayword.session.hearing.reports import news_in
from wayword.session.hearing.revising import Reviser
from wayword.session.hearing.rulebook import Rulebook
from wayword.session.hearing.ruling import Ruling
from wayword.session.hearing.speaker import Speaker
from wayword.session.hearing.status import StatusReport
from wayword.session.jobs import Job, one_more
from wayword.session.replies import GO_ON, Choice, Reply
from wayword.session.task import Task, wording
from wayword.teaching.words.by_definition import define, is_definition, usage
from wayword.worlds.world import World

_WORTH_PAUSING, _LIKELY = 0.1, 0.5  # the chance that a turn means stop
_SMALL_TALK = {"greeting": "Hello. What shall I do?", "thanks": "You are welcome.", "farewell": "Goodbye."}


class Turns:
    def __init__(self, dispatcher: Dispatcher, robot: BrakedRobot) -> None:
        self.dispatcher, self.robot, self._run = dispatcher, robot, dispatcher.run
        self.rulebook, self.lessons = Rulebook(self._run.rules), Lessons(self._follow)
        self.speaker: str | None = None  # whoever last gave their name
        self._speakers: dict[str | None, Speaker] = {}
        self._who = self._speaker(None)  # of this turn
        self._stops = 0  # how many there had been when this turn was said

    def world(self) -> World:
        return replace(self._run.executor.world, rules=tuple(self._run.rules))

    def hear(self, text: str, speaker: str | None, stops: int) -> Reply:
        self._who = self._speaker(self.world().with_speaker(speaker).profile.speaker if speaker else self.speaker)
        self._stops = stops
        if not self._run.executor.is_acting:
            self._run.executor.look()
        if is_definition(text, self._who.world()):
            return self._define(text)
        self.dispatcher.remember()
        if answered := self._as_answer(text):
            return answered
        found = self._who.interpreted(text)
        as_change = None if names_an_owner(found.utterances) else self._as_change(text)
        if taught := self.lessons.hear(text, found, as_change, self._who):
            return self._pausing(self._offered(taught), isinstance(taught, Choice) and self._is_busy)
        change = as_change.reading if as_change and as_change.decision == "act" else None
        is_order = found.reading.tree is not None and (found.decision == "act" or found.reading.belief == 1)
        if change and (not is_order or is_marked(change.utterances)):
            reply = self._follow(change)
            if reply.status != "not_understood" or not is_order:
                return self._pausing(reply, reply.status == "not_understood" and may_halt(change) and self._is_busy)
            if self.dispatcher.open:  # whether it was to replace one of them cannot be told
                found = replace(found, decision="confirm" if found.decision == "act" else found.decision)
        if found.decision == "confirm" and all(map(only_forbids, found.utterances)):
            return self._forbid_for_now(found.reading)
        if found.decision == "act" or self._who.may_search_for(found):
            reply = self._follow(found.reading)
            is_warning = any(isinstance(each, Report | Signal) for each in found.utterances)
            return self._pausing(reply, reply.status == "not_understood" and is_warning and self._is_busy)
        if as_change and found.reading.belief < 1 and (changes := self._reviser().foreseen(as_change.utterances)):
            offer = Choice(f"Is this what you mean? {changes}", YES_OR_NO, partial(self._confirmed, as_change.reading))
            return self._pausing(self._offered(offer), self._is_busy)
        is_stop = any(isinstance(each, Signal) and each.word == "stop" for each in found.utterances)
        may_stop = (
            is_stop or has_stop_word(text) or may_mean_stop(text) > (_WORTH_PAUSING if self._is_busy else _LIKELY)
        )
        return self._pausing(self._query(found), may_stop or (self._is_busy and found.may_forbid))

    def _pausing(self, reply: Reply, may_be_a_stop: bool) -> Reply:
        if not may_be_a_stop:
            return reply
        if not self.robot.is_stopped:
            self.robot.stop()
        note = 'I have stopped, in case that was meant. Say "go on" if it was not.'
        return replace(reply, status="paused", message=f"{note} {reply.message}")

    def resume(self, stops: int) -> Reply:
        if self.robot.release(stops):
            for job in self.dispatcher.open:
                if job.state == "paused":
                    self.dispatcher.set_state(job, "waiting")
        return GO_ON

    def cancel_by_id(self, number: int) -> Reply:
        job = next((job for job in self.dispatcher.open if job.id == number), None)
        if job is None:
            raise InputError(f"there is no open job {number!r}")
        self.dispatcher.end(job, "cancelled", "")
        return Reply("told", "Cancelled.")

    @property
    def _is_busy(self) -> bool:
        return bool(self.dispatcher.queue)

    @property
    def _ruling(self) -> Ruling:
        return Ruling(self.rulebook, self.dispatcher, self.robot, self._who)

    def _speaker(self, name: str | None) -> Speaker:
        name = None if name == self._run.executor.world.profile.speaker else name
        return self._speakers.setdefault(name, Speaker(name, self.dispatcher, self.robot))

    def _reviser(self) -> Reviser:
        return Reviser(
            self.dispatcher, self._who.world(), self._who.talk(), self._who.name, self._accept, self._who.deadline
        )

    def _as_change(self, text: str) -> Interpretation | None:
        found = self._who.interpreted(text, changing=True) if self.dispatcher.jobs or self._run.rules else None
        if found is None or found.decision == "refuse":
            return None
        reading = found.reading
        if isinstance(reading.utterances[-1], Phrase) and not self._who.inquiry:  # "and one for Ann"
            reading = replace(reading, utterances=next(filter(is_addition, reading.others[:1]), ()), others=())
        is_change = any(isinstance(each, Change) for each in reading.utterances)
        return replace(found, readings=(reading,)) if is_change else None

    def _as_answer(self, text: str) -> Reply | None:
        thread = self._who
        if (choice := thread.choice) and (reply := choice.take(text.strip())):
            thread.choice = None if thread.choice is choice else thread.choice
            return self._offered(self._working(reply))
        asking = [job for job in self.dispatcher.open if job.state == "asking" and job.task.speaker == self._who.name]
        for job in asking[-1:]:
            with suppress(InputError):
                is_settled = job.task.answer(text.strip(), job.progress.start if job.progress else self.world())
                if job.task.halt and job.task.halt.status == "not_understood":
                    self.dispatcher.end(job, "cancelled", "")
                    return Reply("told", job.task.halt.message)
                if not is_settled:
                    return GO_ON
                job.reopen()
                self.dispatcher.review(job)
                self._start_working(job)
                return replace(GO_ON, reading=job.task.reading(self.world()))
        return None

    def _query(self, found: Interpretation) -> Reply:
        """Asks about, or refuses, what is not to be acted on."""
        self._who.choice = None
        if found.refusal:
            return Reply("not_understood", str(found.refusal))
        numbered = {str(number): reading for number, reading in enumerate(found.readings, 1)}
        if found.decision == "ask":
            options = tuple(Option(number, self._gist(reading)) for number, reading in numbered.items())
            return self._offered(Choice("Which of these do you mean?", options, partial(self._numbered, numbered)))
        said = " ".join([self._gist(found.reading), *found.reading.notes, *found.reading.doubts])
        asked = self._offered(
            Choice(f"Is this what you mean? {said}", YES_OR_NO, partial(self._confirmed, found.reading))
        )
        return replace(asked, reading=said)

    def _forbid_for_now(self, reading: Reading) -> Reply:
        """To obey a ban that was not meant does less harm than to break one that was."""
        before = len(self._run.rules)
        reply = self._follow(reading)
        added = self._run.rules[before:]
        if not added:
            return reply

        def take(text: str) -> Reply | None:
            if (agrees := agreement(text, self.world())) is None:
                return None
            self._run.rules[:] = [rule for rule in self._run.rules if agrees or rule not in added]
            return self._ruling.going_on(f"{'From now on' if agrees else 'No longer'}: {'; '.join(added)}")

        message = f"I will keep to this unless you say no: {'; '.join(added)}. Is it what you mean?"
        return replace(self._offered(Choice(message, YES_OR_NO, take)), reading=reply.reading)

    def _numbered(self, readings: Mapping[str, Reading], text: str) -> Reply | None:
        return self._follow(readings[text]) if text in readings else None

    def _confirmed(self, reading: Reading, text: str) -> Reply | None:
        agrees = agreement(text, self.world())
        if agrees is None:
            return None
        return self._follow(reading) if agrees else Reply("told", "Then please put it another way.")

    def _gist(self, reading: Reading) -> str:
        return " ".join(map(in_words, reading.utterances))

    def _offered(self, outcome: Reply | Choice) -> Reply:
        if isinstance(outcome, Reply):
            return outcome
        self._who.choice = outcome
        return Reply("question", outcome.message, options=outcome.options)

    def _follow(self, reading: Reading) -> Reply:
        """Each utterance in turn. If one fails, those before it have still been taken, and the reply says so."""
        replies: list[Reply] = []
        meant: list[Utterance] = [each for each in reading.utterances if not isinstance(each, SmallTalk | Answer)]
        said = list(dict.fromkeys(meant or reading.utterances[-1:]))
        if not all(isinstance(each, WorldQuestion | WorkQuestion | SmallTalk) for each in said):
            self._who.choice = None
        if Signal("stop") in said and any(isinstance(each, Order) for each in said):
            return self._stop_and_offer(replace(reading, utterances=tuple(u for u in said if u != Signal("stop"))))
        for utterance in said:
            try:
                replies.append(self._offered(self._take(utterance, reading)))
            except (NotUnderstood, Unmatched, InputError) as failure:
                replies.append(Reply("not_understood", str(failure)))
            if replies[-1].status in ("not_understood", "question", "impossible"):
                break
        last, works = replies[-1], any(reply.status == GO_ON.status for reply in replies)
        told = tuple(reply.message for reply in replies if reply.status == "told")
        changes = tuple(change for reply in replies for change in reply.changes)
        understood = [reply.reading or in_words(each) for each, reply in zip(said, replies, strict=False)]
        understood_as = " ".join(filter(None, [*understood, *reading.notes]))
        if works and last.status in (GO_ON.status, "told"):
            return replace(GO_ON, changes=changes + told, reading=understood_as)
        message = " ".join(reply.message for reply in replies if reply.message)
        return replace(last, message=message, changes=changes, reading=understood_as)

    def _stop_and_offer(self, rest: Reading) -> Reply:
        """The robot stays still. An order that names nothing may be more of the stop: "whoa, hold it"."""
        self._stops = self._stops if self.robot.is_stopped else self.robot.stop_after(self._stops)
        if all(map(names_something, rest.utterances)):
            self._stops = -1  # so that the order lifts no stop
            reply = self._follow(replace(rest, utterances=tuple(map(as_urgent, rest.utterances))))
            news = 'That comes first when you say "go on".' if reply.status == GO_ON.status else reply.message
            return replace(reply, status="paused", message=f"Stopped. {news}")
        asked = Choice(f"Stopped. Shall I do this? {self._gist(rest)}", YES_OR_NO, partial(self._confirmed, rest))
        return replace(self._offered(asked), status="paused")

    def _take(self, utterance: Utterance, reading: Reading) -> Reply | Choice:
        thread = self._who
        inquiry, thread.inquiry = thread.inquiry, None
        match utterance:
            case Order(clause) if is_restriction(readings_of(clause)[0]) and self._is_busy and self.dispatcher.current:
                return self._restrict(clause)
            case Rule(clause):
                return self._ruling.add_rule(clause)
            case Order(clause) if is_restriction(readings_of(clause)[0]):
                return self._ruling.add_rule(clause)
            case Order(clause, urgent):
                return self._accept(clause, urgent, reading.doubts)
            case Change():
                others = [each for parse in reading.others for each in parse if isinstance(each, Change)]
                return self._change([utterance, *others])
            case WorldQuestion(clause):
                return self._who.ask(clause)
            case WorkQuestion():
                self.dispatcher.settle()
                report = StatusReport(
                    self.dispatcher, self._who.world(), self._who.talk(), is_stopped=self.robot.is_stopped
                )
                return Reply("told", report.answer(utterance))
            case Phrase(readings, _) if inquiry and isinstance(inquiry.fact, Be):
                return self._who.ask(replace(inquiry, fact=replace(inquiry.fact, subject=readings[0])))
            case Phrase(readings, _):
                return self._working(self._reviser().likewise(readings, adds=utterance.adds))
            case Report(fact):
                return self._note(fact)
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
        task = Task(clause, self._who.talk(), self._who.name, agreed=list(agreed))
        for job in dispatcher.open:
            if job.state == "asking" and job.task.speaker == self._who.name:
                dispatcher.end(job, "cancelled", "My question about it was not answered.")
        job = dispatcher.accept(task, is_urgent=is_urgent)
        self._who.job, self._who.mentions = job, ()
        self.robot.cut_wait_short()
        self._start_working(job)
        return replace(GO_ON, reading=task.reading(self.world()))

    def _start_working(self, job: Job) -> None:
        """An order lifts a stop for itself alone. The jobs that were stopped wait for "go on"."""
        if self.robot.is_stopped and job.can_run and self.robot.release(self._stops):
            for other in self.dispatcher.queue:
                if other is not job:
                    self.dispatcher.set_state(other, "paused")

    def _working(self, outcome: Job | Reply | Choice) -> Reply | Choice:
        if not isinstance(outcome, Job):
            return outcome
        self._who.job, changes, outcome.changes = outcome, outcome.changes, ()
        self._start_working(outcome)
        return replace(GO_ON, changes=changes, reading=sentence(outcome.text))

    def _restrict(self, ban: Clause) -> Reply | Choice:
        """A plain prohibition binds the jobs that are open now."""
        for job in self.dispatcher.open:
            self._reviser().restrict(job, ban)
        return self._ruling.going_on(f"For the jobs in hand: {say(ban)}")

    def _change(self, readings: Sequence[Change]) -> Reply | Choice:
        match readings[0].edits:
            case (PutBack(things),):
                return self._working(self._reviser().put_back(things))
            case (Lift() | Drop() as edit,) if lifted := self._ruling.lift_rule(edit):
                return lifted
            case (Add(clause),) if is_restriction(readings_of(clause)[0]) and not self._is_busy:
                return self._ruling.add_rule(clause)
        return self._working(self._reviser().correct([each.edits for each in readings]))

    def _signal(self, signal: Signal) -> Reply | Choice:
        reviser = self._reviser()
        match signal.word:
            case "stop":
                self._stops = self.robot.stop_after(self._stops)
                return Reply("paused", "Stopped.")
            case "resume":
                return self.resume(self._stops)
            case "undo":
                return self._working(reviser.put_back(None))
            case "retry":
                return self._working(reviser.retry(signal.job))
            case "repeat" if job := self._who.job:
                return self._accept(one_more(job.wording))
            case "repeat":
                raise NotUnderstood("There is no job yet to do again.")
            case "hurry":
                return self._working(reviser.hurry(signal.job))
        return reviser.cancel(signal.job, everything=signal.word == "cancel all", is_stopped=self.robot.is_stopped)

    def _note(self, fact: Clause) -> Reply:
        news = news_in(fact, self._who.world(), self._who.talk())
        self._run.executor.tell(news.applied)
        spared = self.dispatcher.spared
        spared += [thing for thing in news.faulted if thing not in spared]
        self._who.mention(news.things)
        reply = self._ruling.going_on(noted := f"Noted: {to_the_speaker(news.in_words(self._who.world()))}")
        is_needed = (
            news.faulted
            and self.dispatcher.settle()
            and any(name in news.faulted for step in self._run.plan() for name in step.args)
        )
        return self._pausing(Reply("told", f"{noted}. My job needs it."), True) if is_needed else reply

    def _introduce(self, person: Reference) -> Reply:
        world = self.world()
        names = [name for name in things_named(person, world, Talk()) if world.is_person(name) or not world.entities]
        if len(names) != 1:
            known = f"That could be {listing(names[:5], 'or')}." if names else "I know of nobody by that name."
            raise NotUnderstood(f"{known} Who is speaking?")
        self.speaker, self._who = names[0], self._speaker(names[0])
        return Reply("told", f"Hello, {wording(world).name(names[0])}.")

    def _define(self, text: str) -> Reply:
        try:
            knowing = define(text, self.world())
        except InputError as error:
            return Reply("not_understood", str(error))
        self._run.executor.add_verb(knowing.verbs[-1])
        return Reply("told", f"You can now say {usage(text, knowing)}.")
