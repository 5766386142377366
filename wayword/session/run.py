"""English instructions carried out by a live robot."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.answers import meant_by
from wayword.grounding.describe.explanations import explain
from wayword.grounding.goals.defined_verbs import with_definitions
from wayword.grounding.goals.lowering import ground
from wayword.grounding.goals.prohibitions import known_prohibitions
from wayword.grounding.goals.standing_rules import standing_rules
from wayword.grounding.outcomes import Grounded, Question, Talk, Unmatched
from wayword.grounding.reference.matching import RANKING
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import Atom, Fact, Formula, Step, all_of
from wayword.logic.instructions import Clause, Description, If, Never, Node, Property, branches, nodes
from wayword.planner.execution.checks import Check
from wayword.planner.execution.executor import PATIENCE, Aim, Attempt, Done, Executor, Stuck
from wayword.planner.execution.verification import VerifyingExecutor
from wayword.planning import DEFAULT_TIMEOUT, parse, plan
from wayword.results import Option
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.live.robot import Robot
from wayword.worlds.world import World

Status = Literal["running", "done", "question", "impossible", "not_understood", "timeout", "stuck"]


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
        self.instruction: Clause | None = None  # as it is understood so far
        self.talk = Talk()  # what it speaks of
        self.options: tuple[Option, ...] = ()
        self._guess, self._timeout = guess, timeout
        self._said: str | Clause = ""
        self._said_at = 0  # the steps tried by then
        self._earlier: Talk | None = None
        self._answers: list[tuple[str, str]] = []  # the words asked about, and the object meant
        self._question: Question | None = None
        self._absence = ""
        self._halt: tuple[Status, str] | None = None

    @property
    def status(self) -> Status:
        outcome = self.executor.outcome
        if self._halt:
            return self._halt[0]
        if isinstance(outcome, Stuck):
            return "stuck" if outcome.failing or outcome.out_of_steps else "impossible"
        return "running" if outcome is None else "done" if isinstance(outcome, Done) else "impossible"

    @property
    def unchecked(self) -> tuple[Fact, ...]:
        """Once done: the facts that this rests on, and that no check could get at."""
        return self.executor.outcome.unchecked if isinstance(self.executor.outcome, Done) else ()

    @property
    def message(self) -> str:
        outcome = self.executor.outcome
        if self._halt:
            return self._halt[1]
        if self.unchecked:
            wording = _wording(self.executor.world)
            doubts = [wording.formula(Atom(fact[0], fact[1:])) for fact in self.unchecked]
            return f"Done, but I could not check whether {listing(doubts, 'or')}."
        if outcome is None or isinstance(outcome, Done):
            return "Done." if outcome else "Under way."
        if isinstance(outcome, Stuck):
            return self._why_stuck(outcome)
        wording = _wording(self.executor.world)
        return " ".join([*self._locks_found(wording), explain(outcome, self._rules(self.executor.start), wording)])

    def begin(self, instruction: str | Clause) -> None:
        """A new instruction, from what is believed now. Its pronouns may point back at the one before."""
        known = self.executor.world.objects
        talk = self.talk.after({name for step in self.executor.steps for name in step.args})
        mentions = tuple(mention for mention in talk.mentions if all(term in known for term in mention.terms))
        self._earlier = Talk(mentions, tuple(place for place in talk.places if place in known))
        self._said, self._said_at, self._answers = instruction, 0, []
        self.executor.begin(self._aim)

    def change(self, instruction: str | Clause) -> None:
        """Another instruction in place of this one. What has been done since `begin` counts towards it."""
        self._said, self._said_at = instruction, len(self.executor.attempts)
        self.executor.retarget(self._aim)

    def answer(self, answer: str) -> None:
        """Answers the question with an option's id, or in English."""
        if self._question is None or self.status != "question":
            raise InputError(f"there is no question to answer: the status is {self.status!r}")
        meant = meant_by(answer, self._question, self.executor.start)
        if not meant:
            choices = ", ".join(option.id for option in self.options)
            raise InputError(f"the answer {answer!r} fits none of the options: {choices}")
        if len(meant) > 1:
            self._question = replace(self._question, candidates=tuple(meant))
            self.options = tuple(option for option in self.options if option.id in meant)
        else:
            self._answers.append((self._question.words, meant[0]))
            self.executor.retarget(self._aim)

    def step(self) -> Attempt | None:
        """Tries the next step. None if there is none to try: `status` says why. After a timeout, it tries again."""
        if self.status == "timeout":
            self.executor.retarget(self._aim)
        try:
            if self.status == "running":
                self.executor.look()
            return self.executor.step(look=False) if self.status == "running" else None
        except OutOfTime:
            self._time_out()
            return None

    def finish(self) -> Status:
        while self.step():
            pass
        return self.status

    def step_text(self, step: Step) -> str:
        return _wording(self.executor.start).step(step)

    def _aim(self, start: World) -> Aim:
        self._halt, self._question, self.options, self._absence = None, None, (), ""
        rules = list(self._rules(start).values())
        try:
            tree = self._parsed(start)
            grounded, answers = self._grounded(tree, start)
        except NotUnderstood as failure:
            self._halt = "not_understood", str(failure)
            return Aim(all_of(rules))
        except OutOfTime:
            self._time_out()
            return Aim(all_of(rules))
        except Unmatched as failure:
            self.instruction, self._absence = tree, str(failure)
            return Aim(all_of([*rules, *known_prohibitions(tree, start)]), complete=False)
        self.instruction, self.talk = grounded.instruction, grounded.talk
        if grounded.questions and not self._guess:
            self._question = grounded.questions[0]
            asked = plan(tree, replace(start, rules=()), answers=answers, after=self._earlier)
            self._halt, self.options = ("question", asked.message), asked.options
        survey = any(map(_needs_survey, with_definitions(tree, lexicon_of(start))))
        said = (node for part in with_definitions(tree, lexicon_of(start)) for node in nodes(part))
        any_will_do = any(isinstance(node, Description) and node.determiner == "a" for node in said)
        return Aim(all_of([grounded.goal, *rules]), True, survey, grounded.preferred, any_will_do)

    def _time_out(self) -> None:
        self._halt = "timeout", f"No plan within {self._timeout:g} seconds. That says nothing on whether one exists."

    def _parsed(self, start: World) -> Clause:
        return (
            parse(self._said, start, after=self._earlier, guess=self._guess)
            if isinstance(self._said, str)
            else self._said
        )

    def _grounded(self, tree: Clause, start: World) -> tuple[Grounded, list[str]]:
        """An answer outlasts the finding of further candidates, and so does a choice that the robot has acted on."""
        tried = self.executor.attempts[self._said_at :]
        handled = {each.step.args[0] for each in tried if each.worked and each.step.args and each.step.action != "go"}
        answers: dict[Question, str] = {}
        while True:
            grounded = ground(tree, start, answers, Deadline(self._timeout), self._earlier)
            if not grounded.questions:
                return grounded, list(answers.values())
            question = grounded.questions[0]
            told = [name for words, name in self._answers if words == question.words and name in question.candidates]
            acted_on = handled.intersection(question.candidates)
            if not told and len(acted_on) != 1:
                return grounded, list(answers.values())
            answers[question] = told[0] if told else acted_on.pop()

    def _rules(self, world: World) -> dict[str, Formula]:
        """A rule that names something not yet seen has nothing to bind so far."""
        rules: dict[str, Formula] = {}
        for rule in self.rules:
            with suppress(InputError):
                rules |= standing_rules(replace(world, rules=(rule,)))
        return rules

    def _locks_found(self, wording: Wording) -> list[str]:
        """A proof takes the world as given, so it need not mention what has changed."""
        locked = [fact[1] for fact, value in self.executor.surprises.items() if fact[0] == "locked" and value]
        return [f"I found {listing([wording.name(name) for name in locked])} locked."] if locked else []

    def _why_stuck(self, stuck: Stuck) -> str:
        wording = _wording(self.executor.start)
        if stuck.out_of_steps:
            return f"I stopped after {len(self.executor.attempts)} steps, with the job still not done."
        causes = [self._absence] if self._absence else []
        if stuck.lost:
            causes.append(sentence(f"{listing([wording.name(name) for name in stuck.lost])} went missing"))
        if stuck.failing:
            steps = listing([wording.step(step) for step in stuck.failing])
            causes.append(f"I tried {PATIENCE} times to {steps}, and found no other way.")
        else:
            causes.append("I have looked everywhere that I can and may go.")
        return " ".join(causes)


def _wording(world: World) -> Wording:
    return Wording(world, Namer(Scene(world)).short)


def _needs_survey(node: Node) -> bool:
    """Whether a thing not yet seen could change what is asked: "all the mugs", "the largest", "if there is"."""
    if isinstance(node, Never):
        return False
    counts = isinstance(node, Description) and node.determiner in ("all", "no", "exactly")
    ranks = isinstance(node, Property) and node.word in RANKING and node.word != "nearest"
    tests = isinstance(node, If) and any(
        isinstance(n, Description) and n.determiner == "a" for n in nodes(node.condition)
    )
    return counts or ranks or tests or any(map(_needs_survey, branches(node)))
