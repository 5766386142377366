"""A conversation with a robot: instructions, answers, rules, questions and corrections, also in mid-plan."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Literal

from wayword.adapting import AMBIGUOUS, chosen, options_for
from wayword.describing import step_by_step
from wayword.grammar import parsing
from wayword.grammar.changes.change_parser import parse_changes
from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.questions import Aside, aside, inquiries
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.edit.differences import differences
from wayword.grounding.edit.draft import Inapplicable
from wayword.grounding.edit.history import Correction, Job, correction, pinned, putting_back, restoring, things_of
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.edit.nodes import is_restriction
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import DIRECT, Mention, Talk, Unmatched
from wayword.grounding.world_questions import own_whereabouts, reply_to, things_named, to_the_speaker, whereabouts
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.edits import (
    Add,
    Drop,
    Lift,
    PutBack,
    Remark,
    Restate,
    Signal,
    Standing,
    Where,
    clauses_in,
    is_verbless,
    readings_of,
)
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Fact, Step
from wayword.logic.instructions import YOU, Clause, Never, Reference, Together, together
from wayword.planning import DEFAULT_TIMEOUT, checked_timeout, checked_world, parse
from wayword.results import Option
from wayword.session.rulebook import Rulebook
from wayword.session.run import Run
from wayword.teaching.words.by_definition import define, is_definition, usage
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.live.robot import Robot
from wayword.worlds.world import World

Status = Literal["done", "running", "paused", "told", "question", "impossible", "not_understood", "timeout", "stuck"]

_MOST_READINGS = 8
_MOST_REMEMBERED = 100  # jobs
_NEXT = ("now", "next", "then", "likewise")
_MENDING = frozenset({"instead", "no", "not", "meant", "sorry", "actually", "rather"})
_SMALL_TALK = {
    "greeting": "Hello. What shall I do?",
    "thanks": "You are welcome.",
    "help": 'Tell me what to do ("take the mug to the hall"), correct me ("no, the other one", "undo that"), '
    'give me a rule ("never enter the study") or ask me ("where is the mug?", "what is on the table?").',
}


@dataclass(frozen=True, slots=True)
class Reply:
    """`steps` are those that the robot took in this turn. "told" answers a question or confirms a rule."""

    status: Status
    message: str
    steps: tuple[Step, ...] = ()
    step_texts: tuple[str, ...] = ()
    options: tuple[Option, ...] = ()
    changes: tuple[str, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return {
            "status": self.status,
            "message": self.message,
            "steps": [{"action": step.action, "args": list(step.args)} for step in self.steps],
            "options": [{"id": option.id, "text": option.text} for option in self.options],
            "changes": list(self.changes),
        }


class _Obedient:
    """A robot in a world that is just as it is believed to be."""

    def observe(self) -> Mapping[Fact, bool]:
        return {}

    def act(self, step: Step) -> bool:
        return True


class Conversation:
    """With no `robot`, every step simply works. `guess` takes the likeliest reading instead of asking."""

    def __init__(
        self, world: World, robot: Robot | None = None, *, guess: bool = False, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        checked_timeout(timeout)
        self._run = Run(robot or _Obedient(), checked_world(world), guess=guess, timeout=timeout)
        self._guess, self._timeout = guess, timeout
        self._rules = Rulebook(self._run.rules)
        self._jobs: list[Job] = []
        self._interrupted: list[Clause] = []  # to be taken up again, latest last
        self._unclear: Correction | None = None
        self._paused = False

    @property
    def world(self) -> World:
        """As it is believed to be now, with the rules added so far."""
        return replace(self._run.executor.world, rules=tuple(self._run.rules))

    @property
    def plan(self) -> tuple[Step, ...]:
        """The steps to come."""
        with suppress(OutOfTime):
            return self._run.executor.plan if self._run.status == "running" else ()
        return ()

    def say(self, text: str, *, steps: int | None = None) -> Reply:
        """Take in one turn, then let the robot work: to the end, or for at most `steps` steps."""
        if not isinstance(text, str):
            raise TypeError(f"what is said must be text, not {type(text).__name__}")
        try:
            heard = self._hear(text, Deadline(self._timeout))
        except NotUnderstood as failure:
            return Reply("not_understood", str(failure))
        except OutOfTime:
            return Reply("timeout", f"No answer within {self._timeout:g} seconds.")
        return heard if heard.status != "running" else replace(self.advance(steps), changes=heard.changes)

    def advance(self, steps: int | None = None) -> Reply:
        """Let the robot work on."""
        run = self._run
        taken: list[Step] = []
        texts: list[str] = []
        self._paused = False
        for _ in count() if steps is None else range(steps):
            if run.status == "done" and self._interrupted:
                self._begin(self._interrupted.pop())
            attempt = run.step()
            if attempt is None and not (run.status == "done" and self._interrupted):
                break
            if attempt and attempt.worked:
                taken.append(attempt.step)
                texts += map(to_the_speaker, step_by_step([attempt.step], run.executor.start))
        status: Status = "running" if self.plan or (run.status == "done" and self._interrupted) else run.status
        message = "Under way." if status == "running" else run.message
        return Reply(status, message, tuple(taken), tuple(texts), run.options)

    def _define(self, text: str) -> Reply:
        try:
            knowing = define(text, self.world)
        except InputError as error:
            return Reply("not_understood", str(error))
        self._run.executor.add_verb(knowing.verbs[-1])
        return Reply("told", f"You can now say {usage(text, knowing)}.")

    def _hear(self, text: str, deadline: Deadline) -> Reply:
        if is_definition(text, self.world):
            return self._define(text)
        self._remember()
        if small_talk := aside(text):
            return self._aside(small_talk)
        if told := reply_to(inquiries(text, lexicon_of(self.world)), self.world, self._talk()):
            self._mention(told[1], "")
            return Reply("told", told[0])
        try:
            readings = list(islice(parse_changes(text, lexicon_of(self.world)), _MOST_READINGS))
        except NotUnderstood:
            readings = []
        remarks = readings[0] if readings else ()
        is_answer = len(remarks) < 2 and not any(isinstance(each, Signal | Where | Standing) for each in remarks)
        is_open = self._unclear or self._run.status == "question"
        if is_open and is_answer and not self._is_instruction(text) and (answered := self._answer(text)):
            return answered
        self._unclear = None
        while len(remarks) > 1 and isinstance(remarks[0], Signal):  # "cancel that, and come here"
            self._signal(remarks[0])
            remarks, readings = remarks[1:], [remarks[1:]]
            if isinstance(remarks[0], Restate | Add):
                return self._begin(together([clause for each in remarks for clause in clauses_in(each)]))
        match remarks:
            case (Signal() as signal,):
                return self._signal(signal)
            case (Where(things),):
                return self._where(things)
            case (PutBack(things),):
                return self._put_back(things)
            case (Lift() | Drop() as remark,) if lifted := self._lift_rule(remark, deadline):
                return lifted
            case _ if remarks and all(self._is_rule(each, text) for each in remarks):
                rules = [clause for each in remarks for clause in clauses_in(each)]
                kept = self._rules.add(rules, Meanings(self.world, deadline), self._talk())
                return self._with_new_rules(f"From now on: {'; '.join(kept)}")
        if not remarks or not self._is_correction(remarks, text):
            return self._instruct(text)
        try:
            return self._correct(replace(correction(readings, self._jobs, deadline), is_anew=self._is_anew(text)))
        except Inapplicable:
            if not self._is_instruction(text) and (self._jobs or not isinstance(remarks[0], Restate | Add)):
                raise
        return self._instruct(text)

    @property
    def _is_busy(self) -> bool:
        return self._run.status == "running" and bool(self._jobs)

    def _is_correction(self, remarks: Sequence[Remark], text: str) -> bool:
        """What would do as an instruction is one, unless a word marks it as a correction or the robot is at work."""
        first = remarks[0]
        if "instead" in _words(text) or (self._is_busy and not self._paused and not isinstance(first, Drop)):
            return True
        if not isinstance(first, Restate | Add) or any(map(is_verbless, clauses_in(first))):
            return not self._is_instruction(text)
        if isinstance(first, Add):
            return len(remarks) == 1 and first.place is not None and first.place.side != "after"  # "wash it first"
        return bool(first.opening)

    def _is_anew(self, text: str) -> bool:
        """Once a job is done, "now the blue one" and "do the same with the bowl" take nothing back."""
        words = _words(text)
        return self._run.status == "done" and not _MENDING & {*words} and (words[0] in _NEXT or "same" in words)

    def _is_instruction(self, text: str) -> bool:
        """One that the grammar takes whole, and that makes sense now."""
        with suppress(NotUnderstood):
            for tree in islice(parsing.parse(text, lexicon_of(self.world)), _MOST_READINGS):
                with suppress(NotUnderstood, Unmatched):
                    return ground(tree, self.world, earlier=self._talk()).goal != TRUE
        return False

    def _is_rule(self, remark: Remark, text: str) -> bool:
        """A prohibition is a rule if it says "never", or if there is no job for it to be about."""
        if not isinstance(remark, Restate | Add):
            return isinstance(remark, Standing)
        lasting = "never" in _words(text) or self._run.status == "done"
        return lasting and is_restriction(readings_of(remark.clause)[0])

    def _remember(self) -> None:
        if self._jobs:
            job, run = self._jobs[-1], self._run
            job.start, job.instruction = run.executor.start, job.corrected or run.instruction
            job.steps, job.done = (*run.executor.steps, *self.plan), len(run.executor.steps)
            job.meant = {str(names[0]) for _, names in run.talk.after(()).meanings if len(names) == 1}

    def _talk(self) -> Talk:
        return self._run.talk.after({name for step in self._run.executor.steps for name in step.args})

    def _instruct(self, text: str) -> Reply:
        parse(text, self.world, after=self._talk(), guess=self._guess)  # what is not understood interrupts nothing
        self._interrupted.clear()
        return self._begin(text)

    def _begin(self, instruction: str | Clause) -> Reply:
        self._remember()
        self._jobs = [*self._jobs[-_MOST_REMEMBERED:], Job(self._run.executor.world, self._talk())]
        self._run.begin(instruction)
        return Reply("running", "")

    def _answer(self, text: str) -> Reply | None:
        """None if this is no answer to the open question."""
        with suppress(InputError):
            if self._unclear:
                fitting = chosen(text, self._unclear.variants, self._unclear.job.start)
                self._unclear.draft.reader.deadline = Deadline(self._timeout)
                return self._correct(replace(self._unclear, variants=fitting))
            self._run.answer(text.strip())
            return Reply("running", "")
        return None

    def _correct(self, found: Correction) -> Reply:
        self._unclear = found if len(found.variants) > 1 and not self._guess else None
        if self._unclear:
            return Reply("question", AMBIGUOUS, options=options_for(found.variants, found.draft))
        job, changed = found.job, found.variants[0].draft
        if found.is_anew:
            return self._begin(changed.finished)
        if job is self._jobs[-1]:
            job.abandoned = (job.abandoned | things_of(found.draft)) - things_of(changed)
            self._retarget(changed.finished, job)
        else:
            current = self._jobs[-1].draft(Deadline(self._timeout)) if self._is_busy else None
            self._interrupted += [pinned(current)] if current else []
            mistakes = restoring(job.start, self.world, things_of(found.draft) - things_of(changed))
            job.instruction = job.corrected = changed.finished
            states = [state for some in mistakes.values() for state in some]
            self._begin(together([pinned(changed, since=found.draft), *states]))
        return Reply("running", "", changes=tuple(differences(found.draft, changed)))

    def _retarget(self, instruction: Clause, job: Job) -> None:
        """What was handled by mistake is put back as well, if that can be done."""
        states = [state for some in restoring(job.start, self.world, job.abandoned).values() for state in some]
        for tree in dict.fromkeys([together([instruction, *states]), instruction]):
            self._run.change(tree)
            if self.plan or self._run.status != "impossible":
                break
        job.corrected = instruction

    def _signal(self, signal: Signal) -> Reply:
        if signal.word == "resume":
            return Reply("running", "")
        if signal.word == "undo":
            return self._put_back(None)
        if signal.word == "stop":
            self._paused = self._is_busy
            return Reply("paused", "Stopped.") if self._paused else Reply("told", "I am not doing anything.")
        self._interrupted.clear()
        if self._run.status != "done":
            self._run.change(Together(()))
            self._jobs[-1].corrected = Together(())
        return Reply("told", "Cancelled.")

    def _put_back(self, things: Reference | None) -> Reply:
        states = putting_back(things, self._jobs, self.world, self._talk())
        if states:
            self._interrupted.clear()
            return self._begin(together(states))
        if self._is_busy:
            self._signal(Signal("cancel"))
        return Reply("told", "There is nothing to put back.")

    def _where(self, things: Reference) -> Reply:
        talk = self._talk()
        if things == YOU:
            return Reply("told", own_whereabouts(self.world))
        if not (names := things_named(things, self.world, talk)):
            return Reply("told", to_the_speaker(f'I know of nothing that fits "{phrase(things)}".'))
        self._mention(names, getattr(things, "noun", ""))
        return Reply("told", whereabouts(names, self.world))

    def _mention(self, names: Sequence[str], noun: str) -> None:
        """What an answer speaks of is "it" or "them" in the next turn."""
        talk = self._talk()
        clause = 1 + max((mention.clause for mention in talk.mentions), default=0)
        mentions = [Mention(tuple(names), noun, DIRECT, clause, plural=len(names) > 1)] if names else []
        self._run.talk = replace(talk, mentions=(*talk.mentions, *mentions))

    def _aside(self, remark: Aside) -> Reply:
        run = self._run
        has_failed = run.status in ("impossible", "stuck", "timeout")
        if remark == "again" and has_failed and run.instruction is not None:
            run.change(run.instruction)
            return Reply("running", "")
        if remark in ("again", "why"):
            return Reply("told", run.message if has_failed else "Nothing has gone wrong.")
        if remark == "report":
            texts = step_by_step(run.executor.steps, run.executor.start)
            return Reply("told", to_the_speaker(" ".join(["My steps:", *texts])) if texts else "Nothing.")
        return Reply("told", _SMALL_TALK[remark])

    def _lift_rule(self, remark: Lift | Drop, deadline: Deadline) -> Reply | None:
        """While a job is in hand, "forget the study" is about the job."""
        is_about_job = isinstance(remark, Drop) and self._run.status != "done" and not isinstance(remark.target, Never)
        if is_about_job or not (found := self._rules.lift(remark.target, Meanings(self.world, deadline))):
            return None
        rule, is_lifted = found
        if is_lifted:
            return self._with_new_rules(f"No longer: {rule}")
        message = f'"{rule}" is a rule of this world, which I cannot lift.'
        return Reply("impossible", message) if isinstance(remark, Lift) else None

    def _with_new_rules(self, news: str) -> Reply:
        """The job in hand is thought over."""
        if self._run.status == "done" or self._run.instruction is None:
            return Reply("told", f"{news}.")
        self._run.change(self._run.instruction)
        return Reply("told", f"{news}.") if self._paused else Reply("running", "", changes=(news,))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())
