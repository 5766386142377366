"""English instructions carried out by a live robot."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Literal

from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, sentence
from wayword.grounding.describe.explanations import explain
from wayword.grounding.outcomes import Talk
from wayword.logic.deadline import OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Atom, Fact, Formula, Step, all_of
from wayword.logic.instructions import Clause, Together
from wayword.planner.execution.checks import Check
from wayword.planner.execution.executor import PATIENCE, Executor
from wayword.planner.execution.progress import Aim, Attempt, Done, Progress, Stuck
from wayword.planner.execution.verification import VerifyingExecutor
from wayword.planning import DEFAULT_TIMEOUT
from wayword.results import Option
from wayword.session.task import Task, Terms, wording
from wayword.worlds.live.robot import Failure, Robot
from wayword.worlds.world import World

Status = Literal["running", "done", "told", "question", "impossible", "not_understood", "timeout", "stuck"]

_FAILURES = {
    Failure.BLOCKED: "I could not {step}: the way is blocked, and I found no other.",
    Failure.REFUSED: "I could not {step}: that was refused.",
    Failure.MISSING: "I could not {step}: it is not there.",
    Failure.TRY_LATER: "I cannot {step} just now.",
    None: f"I tried {PATIENCE} times to {{step}}, and found no other way.",
}


class Run:
    """A robot, what is believed of its world, and the instruction that it is carrying out.

    `known` is whatever is known beforehand: the whole world, its floor plan, or nothing. With `checks`, it probes the
    facts that the robot cannot sense.
    """

    def __init__(
        self,
        robot: Robot,
        known: World | None = None,
        *,
        checks: Sequence[Check] = (),
        guess: bool = False,
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self.executor = (
            VerifyingExecutor(robot, known, checks, timeout=timeout)
            if checks
            else Executor(robot, known, timeout=timeout)
        )
        self.rules = list(known.rules if known else ())  # one that is added binds from the next `begin` or `change`
        self.terms = Terms(self.rules, guess, timeout)
        self.terms.standing(self.executor.start)  # a rule that cannot be read is an error now, and not later
        self.task = Task(Together(()))
        self.alongside: Formula = TRUE  # what other jobs ask for, to be done on the same trip if it can be

    @property
    def instruction(self) -> Clause | None:
        """As it is understood so far."""
        return self.task.instruction

    @property
    def reading(self) -> str:
        return self.task.reading(self.executor.start)

    @property
    def options(self) -> tuple[Option, ...]:
        return self.task.halt.options if self.task.halt else ()

    @property
    def talk(self) -> Talk:
        """What the instruction has spoken of, for the next one to point back at."""
        known = self.executor.start.objects
        talk = self.task.talk.after({name for step in self.executor.steps for name in step.args})
        mentions = tuple(mention for mention in talk.mentions if all(term in known for term in mention.terms))
        return Talk(mentions, tuple(place for place in talk.places if place in known))

    @property
    def status(self) -> Status:
        outcome = self.executor.outcome
        if self.task.halt:
            return self.task.halt.status
        if isinstance(outcome, Stuck):
            return "stuck" if outcome.failing or outcome.out_of_steps else "impossible"
        if isinstance(outcome, Done):
            return "told" if self.task.is_question else "done"
        return "running" if outcome is None else "impossible"

    @property
    def unchecked(self) -> tuple[Fact, ...]:
        """Once done: the facts that this rests on, and that no check could get at."""
        return self.executor.outcome.unchecked if isinstance(self.executor.outcome, Done) else ()

    @property
    def message(self) -> str:
        outcome = self.executor.outcome
        if self.task.halt:
            return self.task.halt.message
        if self.status == "told":
            return self.task.finding(self.executor.world, is_complete=not self.executor.has_unseen)
        if self.unchecked:
            words = wording(self.executor.world)
            doubts = [words.formula(Atom(fact[0], fact[1:])) for fact in self.unchecked]
            return f"Done, but I could not check whether {listing(doubts, 'or')}."
        if outcome is None or isinstance(outcome, Done):
            return "Done." if outcome else "Under way."
        if isinstance(outcome, Stuck):
            return self._why_stuck(outcome)
        words = wording(self.task.heard_in(self.executor.world))
        return " ".join([*self._locks_found(words), explain(outcome, self.terms.standing(self.executor.start), words)])

    def begin(self, instruction: str | Clause, *, speaker: str | None = None) -> None:
        """A new instruction, from what is believed now. Its pronouns may point back at the one before."""
        speaker = speaker and self.executor.world.with_speaker(speaker).profile.speaker
        self.take_up(Task(instruction, self.talk, speaker))

    def take_up(self, task: Task, earlier: Progress | None = None) -> None:
        self.task, self.alongside = task, TRUE
        self.executor.begin(self._aim, earlier)

    def change(self, instruction: str | Clause) -> None:
        """Another instruction in place of this one. What has been done since `begin` counts towards it."""
        self.task.said, self.task.said_at = instruction, len(self.executor.attempts)
        self.think_again()

    def think_again(self) -> None:
        self.executor.retarget(self._aim)

    def answer(self, answer: str) -> None:
        """Answers the question with an option's id, or in English."""
        if self.status != "question":
            raise InputError(f"there is no question to answer: the status is {self.status!r}")
        if self.task.answer(answer, self.executor.start):
            self.think_again()

    def update(self, changes: Mapping[Fact, bool | float]) -> None:
        """Facts and numbers that the robot has not seen for itself, checked as by `World.changed`."""
        self.executor.tell(lambda world: world.changed(changes))

    def plan(self) -> tuple[Step, ...]:
        """The steps to come. Finding them may show that the instruction is done, or cannot be."""
        try:
            return self.executor.plan if self.status == "running" else ()
        except OutOfTime:
            self.task.halt = self.terms.out_of_time
            return ()

    def step(self) -> Attempt | None:
        """Tries the next step. None if there is none to try: `status` says why. After a timeout, it tries again."""
        if self.status == "timeout":
            self.think_again()
        if self.status == "running":
            self.executor.look()
        return self.executor.step(look=False) if self.plan() else None

    def finish(self) -> Status:
        while self.step():
            pass
        return self.status

    def step_text(self, step: Step) -> str:
        return wording(self.task.heard_in(self.executor.start)).step(step)

    def _aim(self, start: World) -> Aim:
        aim = self.task.aim(start, self.terms, self.executor.attempts)
        return replace(aim, preferred=all_of([aim.preferred, self.alongside]))

    def _locks_found(self, words: Wording) -> list[str]:
        """A proof takes the world as given, so it need not mention what has changed."""
        locked = [fact[1] for fact, value in self.executor.surprises.items() if fact[0] == "locked" and value]
        return [f"I found {listing([words.name(name) for name in locked])} locked."] if locked else []

    def _why_stuck(self, stuck: Stuck) -> str:
        if stuck.out_of_steps:
            return f"I stopped after {len(self.executor.attempts)} steps, with the job still not done."
        causes = [self.task.absence] if self.task.absence else []
        if stuck.lost:
            words = wording(self.executor.start)
            causes.append(sentence(f"{listing([words.name(name) for name in stuck.lost])} went missing"))
        for failure in dict.fromkeys(attempt.failure for attempt in stuck.failing):
            steps = [self.step_text(attempt.step) for attempt in stuck.failing if attempt.failure == failure]
            causes.append(_FAILURES[failure].format(step=listing(steps)))
        return " ".join(causes if stuck.failing else [*causes, "I have looked everywhere that I can and may go."])
