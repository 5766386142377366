"""One person in a conversation: who "me" is, what "it" points back at, and the questions that they ask."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.answers import meant_by
from wayword.grounding.decide import Interpretation
from wayword.grounding.describe.referring import option_texts
from wayword.grounding.goals.lowering import ground
from wayword.grounding.interpret import interpret
from wayword.grounding.outcomes import DIRECT, Mention, Question, Talk, Unmatched
from wayword.grounding.questions import answer, things_named
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.edits import readings_of
from wayword.logic.instructions import Clause, Inquiry
from wayword.planning import MAX_OPTIONS
from wayword.results import Option
from wayword.session.brake import BrakedRobot
from wayword.session.dispatcher import Dispatcher
from wayword.session.jobs import Job
from wayword.session.replies import Choice, Reply
from wayword.session.task import Task, heeding_remarks
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_MOST_MENTIONS = 3


class Speaker:
    """With no `name`, the world's own speaker."""

    def __init__(self, name: str | None, dispatcher: Dispatcher, robot: BrakedRobot) -> None:
        self.name, self._dispatcher, self._robot, self._run = name, dispatcher, robot, dispatcher.run
        self.job: Job | None = None  # the last that they gave or changed
        self.mentions: tuple[Mention, ...] = ()  # in answers and reports since that job
        self.inquiry: Inquiry | None = None  # their last turn, if it was a question
        self.choice: Choice | None = None  # what they have been asked

    def world(self) -> World:
        return Task("", speaker=self.name).heard_in(replace(self._run.executor.world, rules=tuple(self._run.rules)))

    def deadline(self) -> Deadline:
        return Deadline(self._run.terms.timeout)

    def open_jobs(self) -> list[Job]:
        return [job for job in self._dispatcher.open if job.task.speaker == self.name]

    def talk(self) -> Talk:
        job, known = self.job or next(reversed(self._dispatcher.jobs), None), self._run.executor.world.objects
        talk = job.task.talk.after({name for step in job.steps for name in step.args}) if job else Talk()
        mentions = [each for each in (*talk.mentions, *self.mentions) if all(x in known for x in each.terms)]
        return Talk(tuple(mentions), tuple(place for place in talk.places if place in known))

    def interpreted(self, text: str, *, changing: bool = False) -> Interpretation:
        world, deadline, guess = self.world(), self.deadline(), self._run.terms.guess
        grounder = partial(ground, world=world, earlier=self.talk(), deadline=deadline)
        found = interpret(text, world, grounder, guess=guess, conversing=True, changing=changing, deadline=deadline)
        return found if guess or changing else heeding_remarks(found, world, self.talk(), self._run.terms.timeout)

    def may_search_for(self, found: Interpretation) -> bool:
        """A thing that has not been seen may yet be found, so its absence casts no doubt on the words."""
        reading = found.reading
        if (
            found.decision != "refuse"
            or reading.tree is None
            or reading.belief < 1
            or not self._run.executor.has_unseen
        ):
            return False
        try:
            ground(reading.tree, self.world(), earlier=self.talk())
        except (Unmatched, NotUnderstood) as failure:
            return isinstance(failure, Unmatched)
        return False

    def ask(self, question: Clause, answers: Mapping[Question, str] | None = None) -> Reply | Choice:
        world, is_complete = self.world(), not self._run.executor.has_unseen
        told = answer(question, world, self.talk(), answers=answers, deadline=self.deadline(), is_complete=is_complete)
        if told.questions:
            unclear = told.questions[0]

            def take(text: str) -> Reply | Choice | None:
                meant = meant_by(text, unclear, world)
                return self.ask(question, {**(answers or {}), unclear: meant[0]}) if len(meant) == 1 else None

            names = unclear.candidates[:MAX_OPTIONS]
            options = tuple(map(Option, names, option_texts(names, Scene(world))))
            return Choice(f'Which do you mean by "{unclear.words}"?', options, take)
        if told.things and all(map(world.is_person, told.things)):  # after "who has the pen?", "it" is the pen
            named = (term for each in told.talk.mentions[len(self.talk().mentions) :] for term in each.terms)
            self.mention([name for name in named if isinstance(name, str) and not world.is_person(name)][-1:])
        self.mention(told.things)
        self.inquiry = next((each for each in readings_of(question) if isinstance(each, Inquiry)), None)
        message = told.text
        if not told.is_settled and self._run.executor.has_unseen and not self._robot.is_stopped:
            self._dispatcher.accept(Task(question, self.talk(), self.name, is_question=True))
            message += " I will go and look."
        return Reply("told", message, value=told.value)

    def things_in(self, text: str) -> list[str]:
        from wayword.grounding.neural.mentions import things_spoken_of
        from wayword.grounding.neural.tokenizing import parted, words_of

        world, names = self.world(), list[str]()
        for words, thing in things_spoken_of(parted(words_of(text)), world):
            with suppress(NotUnderstood):
                found = things_named(thing, world, self.talk())
                # Of "the lounge floor", the world knows only the lounge.
                names += found or [name for word in words.split() for name in lexicon_of(world).things.named(word)]
        return names

    def mention(self, names: Sequence[str]) -> None:
        """What an answer speaks of is "it" or "them" in the next turn."""
        if names:
            clause = 1 + max((mention.clause for mention in self.talk().mentions), default=0)
            noun = self.world().entities[names[0]].type if names[0] in self.world().entities else ""
            latest = Mention(tuple(names), noun, DIRECT, clause, plural=len(names) > 1)
            self.mentions = (*self.mentions[-_MOST_MENTIONS:], latest)
