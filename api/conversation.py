"""A conversation with a robot: instructions, answers, rules, questions and corrections, also in mid-plan."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any, Literal

from wayword.adapting import AMBIGUOUS, chosen, options_for
from wayword.describing import step_by_step
from wayword.grammar.changes import parse_changes
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.speaking import phrase, sentence
from wayword.grounding.discourse import Discourse
from wayword.grounding.editing.applying import variants
from wayword.grounding.editing.differences import differences, in_words
from wayword.grounding.editing.draft import Draft, Inapplicable, draft_of
from wayword.grounding.editing.history import Correction, Job, correction, pinned, restoring, things_of
from wayword.grounding.editing.reader import Reader
from wayword.grounding.editing.trees import is_restriction, members
from wayword.grounding.matching import Matcher
from wayword.grounding.outcomes import DIRECT, Mention, Talk, Unmatched
from wayword.grounding.scene import Scene
from wayword.grounding.whereabouts import own_whereabouts, to_the_speaker, whereabouts
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.edits import (
    Add,
    Drop,
    KeepOnly,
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
from wayword.logic.formulas import Fact, Step
from wayword.logic.instructions import YOU, Clause, Description, Pronoun, Reference, Together, together
from wayword.planning import DEFAULT_TIMEOUT, checked_timeout, checked_world, parse, understand
from wayword.results import Option
from wayword.running import Run
from wayword.worlds.lexicon import lexicon_of
from wayword.worlds.live.robot import Robot
from wayword.worlds.world import World

Status = Literal["done", "running", "paused", "told", "question", "impossible", "not_understood", "timeout", "stuck"]

_MOST_READINGS = 8
_MOST_REMEMBERED = 100  # jobs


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
        self._fixed_rules = len(self._run.rules)  # the world's own cannot be lifted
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
        run, taken, texts = self._run, [], []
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

    def _hear(self, text: str, deadline: Deadline) -> Reply:
        self._remember()
        try:
            readings = list(islice(parse_changes(text, lexicon_of(self.world)), _MOST_READINGS))
        except NotUnderstood:
            readings = []
        remarks = readings[0] if readings else ()
        is_answer = len(remarks) < 2 and not any(isinstance(each, Signal | Where | Standing) for each in remarks)
        if is_answer and (answered := self._answer(text)):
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
            case (Lift() | Drop(),) if lifted := self._lift_rule(remarks, deadline):
                return lifted
            case _ if remarks and all(self._is_rule(each, text) for each in remarks):
                return self._add_rules([clause for each in remarks for clause in clauses_in(each)], deadline)
        if not self._is_correction(remarks):
            return self._instruct(text)
        try:
            return self._correct(correction(readings, self._jobs, deadline))
        except Inapplicable as failure:
            if not any(is_verbless(clause) for each in remarks for clause in clauses_in(each)):
                with suppress(InputError):
                    understand(text, self.world)
                    return self._instruct(text)
            raise failure from None

    @property
    def _is_busy(self) -> bool:
        return self._run.status == "running" and bool(self._jobs)

    def _is_correction(self, remarks: Sequence[Remark]) -> bool:
        """A plain clause is a new instruction, unless the robot is at work on another."""
        if not remarks:
            return False
        first = remarks[0]
        if not isinstance(first, Restate | Add | KeepOnly) or any(map(is_verbless, clauses_in(first))):
            return True
        if not self._jobs or not any(clauses_in(first)):
            return bool(self._jobs)
        is_earlier = isinstance(first, Add) and first.place is not None and first.place.side != "after"
        is_earlier = is_earlier and len(remarks) == 1
        return (self._is_busy and not self._paused) or is_earlier or bool(getattr(first, "opening", ""))

    def _is_rule(self, remark: Remark, text: str) -> bool:
        """A prohibition is a rule if it says "never", or if there is no job for it to be about."""
        if not isinstance(remark, Restate | Add):
            return isinstance(remark, Standing)
        lasting = "never" in text.lower().split() or self._run.status == "done"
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
        """None if no question is open, or if this is no answer to it."""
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
        if job is self._jobs[-1]:
            job.abandoned = (job.abandoned | things_of(found.draft)) - things_of(changed)
            self._retarget(changed.finished(), job)
        else:
            current = self._jobs[-1].draft(Deadline(self._timeout)) if self._is_busy else None
            self._interrupted += [pinned(current)] if current else []
            mistakes = restoring(job.start, self.world, things_of(found.draft) - things_of(changed))
            job.instruction = changed.finished()
            self._begin(
                together([pinned(changed, since=found.draft), *(s for some in mistakes.values() for s in some)])
            )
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
        """As they were before the latest job that changed them. "It" is the last thing that was moved."""
        wanted = None if things is None or isinstance(things, Pronoun) else self._named(things, past=True)
        for job in reversed(self._jobs):
            handled = [name for step in job.steps[: job.done] for name in step.args]
            changed = {n: s for n, s in restoring(job.start, self.world, wanted).items() if n in handled and s}
            if things is not None:
                changed = {n: s for n, s in changed.items() if any(_is_about_place(each) for each in s)}
            if things == Pronoun("it") and changed:
                last = max(changed, key=lambda name: -handled[::-1].index(name))
                changed = {last: changed[last]}
            if changed:
                self._interrupted.clear()
                return self._begin(together([state for some in changed.values() for state in some]))
        if self._is_busy:
            self._signal(Signal("cancel"))
        return Reply("told", "There is nothing to put back.")

    def _named(self, things: Reference, *, past: bool = False) -> list[str]:
        """With `past`, also what the words fitted when the latest job began."""
        talk, names = self._talk(), {}
        for world in [self.world, *(job.start for job in self._jobs[-1:] if past)]:
            matcher = Matcher(Scene(world), Discourse({}, Deadline(self._timeout), mentions=talk.mentions))
            for each in members(things):
                with suppress(Unmatched):
                    if isinstance(each, Description):
                        each = matcher.with_noun(each)
                        names |= dict.fromkeys(
                            matcher.ranked(each, matcher.without_mentioned(each, matcher.matches(each)))
                        )
                    elif isinstance(each, Pronoun):
                        names |= dict.fromkeys(map(str, matcher.antecedent(each)))
        return [name for name in names if name in self.world.objects]

    def _where(self, things: Reference) -> Reply:
        if things == YOU:
            return Reply("told", own_whereabouts(self.world))
        if not (names := self._named(things)):
            return Reply("told", sentence(f'I know of nothing that fits "{phrase(things)}"'))
        talk = self._talk()
        clause = 1 + max((mention.clause for mention in talk.mentions), default=0)
        mention = Mention(tuple(names), getattr(things, "noun", ""), DIRECT, clause, plural=len(names) > 1)
        self._run.talk = replace(talk, mentions=(*talk.mentions, mention))
        return Reply("told", whereabouts(names, self.world))

    def _rule_draft(self, rule: Clause, deadline: Deadline) -> Draft:
        return draft_of(rule, Reader(self.world, deadline), earlier=self._talk())

    def _add_rules(self, rules: Sequence[Clause], deadline: Deadline) -> Reply:
        texts = [in_words(self._rule_draft(rule, deadline)) for rule in rules]
        for text in texts:
            try:
                understand(text, self.world)
            except InputError as error:
                raise NotUnderstood(f"I cannot keep that as a rule: {error}") from None
        self._run.rules += [text for text in texts if text not in self._run.rules]
        return self._with_new_rules(f"From now on: {'; '.join(texts)}.")

    def _lift_rule(self, remarks: Sequence[Remark], deadline: Deadline) -> Reply | None:
        rules = self._run.rules
        for index in range(len(rules) - 1, -1, -1):
            draft = self._rule_draft(parse(rules[index], self.world), deadline)
            try:
                rest = variants([[Lift(each.target) for each in remarks if isinstance(each, Lift | Drop)]], draft)[
                    0
                ].draft
            except Inapplicable:
                continue
            if index < self._fixed_rules:
                return (
                    Reply("impossible", f'"{rules[index]}" is a rule of this world, which I cannot lift.')
                    if isinstance(remarks[0], Lift)
                    else None
                )
            if (
                isinstance(remarks[0], Drop)
                and self._run.status != "done"
                and not any(map(is_restriction, clauses_in(remarks[0])))
                and any(clauses_in(remarks[0]))
            ):
                return None
            lifted, rules[index : index + 1] = rules[index], [in_words(rest)] * bool(rest.parts)
            return self._with_new_rules(f"No longer: {lifted}.")
        return None

    def _with_new_rules(self, message: str) -> Reply:
        """The job in hand is thought over."""
        if self._run.status == "done" or self._run.instruction is None or self._paused:
            if self._paused and self._run.instruction:
                self._run.change(self._run.instruction)
            return Reply("told", message)
        self._run.change(self._run.instruction)
        return Reply("running", "", changes=(message.rstrip("."),))


def _is_about_place(state: Clause) -> bool:
    return any(each.target for each in getattr(getattr(state, "body", None), "properties", ()))
