"""English or a logical form in, a checked plan out."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from wayword.garbage import collector_paused
from wayword.grammar import parsing
from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, say, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.answers import meant_by
from wayword.grounding.describe.explanations import explain
from wayword.grounding.goals.lowering import ground
from wayword.grounding.goals.standing_rules import standing_rules
from wayword.grounding.interpret import first_fitting, listen, with_model
from wayword.grounding.outcomes import Grounded, Question, Reading, Talk, Unmatched
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import FALSE, TRUE, Formula, all_of
from wayword.logic.instructions import Clause
from wayword.planner import solve as solving
from wayword.planner.outcomes import Impossible
from wayword.results import Option, Result
from wayword.worlds import formats as readers
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.pddl.goal import checked_goal, read_goal
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine

DEFAULT_TIMEOUT = 30.0
MAX_OPTIONS = 100

Source = str | os.PathLike[str]


@collector_paused()
def load_world(
    source: Source,
    *,
    domain: Source | None = None,
    lexicon: Source | None = None,
    labels: Any = None,
    model: Source | None = None,
) -> World:
    """Read a world from a file, or a bundled example by its name, check its words and rules, and index it.

    With `domain`, the file is a PDDL problem. `lexicon` is a file or a bundled name. `model` is a folder made by
    `wayword train parser`, to use in place of the parser that ships.
    """
    world = readers.load_world(source, domain=domain, lexicon=lexicon, labels=labels)
    if model is not None:
        world = with_model(world, model)
    lexicon_of(world)
    parsing.prepare()
    standing_rules(world)
    solving.prepare(world)
    return world


def parse(text: str, world: World, *, after: Talk | None = None, guess: bool = False) -> Clause:
    """The instruction tree that best fits the world. Raises NotUnderstood."""
    best, *rivals = listen(text, world, partial(ground, world=world, earlier=after), guess=guess)
    if rivals:
        raise NotUnderstood(
            f"That could mean {listing([say(each.tree) for each in (best, *rivals) if each.tree], 'or')}."
        )
    if isinstance(best.outcome, Grounded):
        return best.outcome.instruction
    if best.tree is None or isinstance(best.outcome, NotUnderstood):
        raise best.outcome
    return best.tree


def understand(text: str, world: World) -> Formula:
    """The goal that plain English asks for, with no planning. Raises InputError unless it has one clear meaning."""
    try:
        grounded = first_fitting(parsing.parse(text, lexicon_of(world)), partial(ground, world=world)).outcome
    except NotUnderstood as failure:
        grounded = failure
    if not isinstance(grounded, Grounded):
        raise InputError(f"{text!r}: {grounded}")
    if grounded.questions:
        question = grounded.questions[0]
        raise InputError(f'{text!r}: "{question.words}" could be {listing(question.candidates[:MAX_OPTIONS], "or")}')
    return grounded.goal


def plan(
    instruction: str | Clause,
    world: World,
    *,
    guess: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
    engine: str | Engine | None = None,
    answers: Sequence[str] = (),
    after: Result | Talk | None = None,
) -> Result:
    """Plan an English instruction, or an instruction tree.

    `guess` takes the likeliest reading instead of asking. `answers` answer its questions, in order.
    With `after`, "it", "there" and "the other one" may point back at that result's instruction.
    """
    if not isinstance(instruction, str | Clause):
        raise TypeError(f"the instruction must be text or an instruction tree, not {type(instruction).__name__}")
    began = perf_counter()
    earlier = after.talk if isinstance(after, Result) else after
    result = _Task(checked_world(world), checked_timeout(timeout), engine, instruction, guess, earlier).run()
    for answer in [answers] if isinstance(answers, str) else answers:
        if result.status == "question":
            result = result.answer(answer)
    return replace(result, seconds=perf_counter() - began)


def plan_goal(
    goal: str | Formula, world: World, *, timeout: float | None = DEFAULT_TIMEOUT, engine: str | Engine | None = None
) -> Result:
    """Plan a formula, given as itself, in its text form or as a PDDL goal."""
    began = perf_counter()
    task = _Task(checked_world(world), checked_timeout(timeout), engine)
    deadline = Deadline(timeout)
    formula = read_goal(goal, world) if isinstance(goal, str) else checked_goal(goal, world)
    return replace(task.solve(formula, deadline), seconds=perf_counter() - began)


def checked_world(world: object) -> World:
    if not isinstance(world, World):
        raise TypeError(f"the world must come from wayword.load_world, not be a {type(world).__name__}")
    return world


def checked_timeout(timeout: float | None) -> float | None:
    if timeout is not None and (math.isnan(timeout) or timeout <= 0):
        raise InputError(f"the timeout must be a positive number of seconds, not {timeout}")
    return timeout


@dataclass(frozen=True)
class _Task:
    world: World
    timeout: float | None
    engine: str | Engine | None
    instruction: str | Clause = ""
    guess: bool = False
    earlier: Talk | None = None
    answers: Mapping[Question, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # on how the tree was come by

    def run(self) -> Result:
        world, deadline, said = self.world, Deadline(self.timeout), self.instruction
        grounder = partial(ground, world=world, answers=self.answers, deadline=deadline, earlier=self.earlier)
        try:
            if isinstance(said, str):
                readings = listen(said, world, grounder, guess=self.guess)
            else:
                readings = [first_fitting([said], grounder)]
        except OutOfTime:
            return self._out_of_time()
        if len(readings) > 1:
            return self._ask_which_reading(readings)
        reading = readings[0]
        notes = "".join(f" {note}" for note in reading.notes + self.notes)
        if isinstance(reading.outcome, NotUnderstood):
            return Result("not_understood", str(reading.outcome), world, world)
        if isinstance(reading.outcome, Unmatched):
            return Result("impossible", str(reading.outcome), world, world, reading.tree, FALSE, reading=notes.strip())
        return self._follow(reading.outcome, notes, deadline)

    def _follow(self, grounded: Grounded, notes: str, deadline: Deadline) -> Result:
        if grounded.questions and not self.guess:
            return replace(
                self._ask(grounded.questions[0]), instruction=grounded.instruction, talk=grounded.talk.after(())
            )
        result = self.solve(grounded.goal, deadline, grounded.preferred)
        guessed = listing([f'"{question.words}"' for question in grounded.questions])
        assumed = f" I took {guessed} to mean whichever is easiest." if guessed else ""
        assumed += "".join(f" {note}" for note in grounded.assumed)
        talk = grounded.talk.after({name for step in result.steps for name in step.args})
        return replace(result, instruction=grounded.instruction, talk=talk, reading=result.reading + notes + assumed)

    def _ask_which_reading(self, readings: list[Reading]) -> Result:
        numbered = {str(number): (each.tree, each.notes) for number, each in enumerate(readings, 1) if each.tree}

        def resume(answer: str) -> Result:
            if answer.strip() not in numbered:
                raise InputError(f"the answer {answer!r} fits none of the options: {', '.join(numbered)}")
            began, (tree, notes) = perf_counter(), numbered[answer.strip()]
            return replace(replace(self, instruction=tree, notes=notes).run(), seconds=perf_counter() - began)

        options = tuple(Option(number, say(tree)) for number, (tree, _) in numbered.items())
        return Result("question", "Which of these do you mean?", self.world, self.world, options=options, resume=resume)

    def solve(self, goal: Formula, deadline: Deadline, preferred: Formula = TRUE) -> Result:
        world = self.world
        rules = standing_rules(world)
        wording = Wording(world, Namer(Scene(world)).short)
        understood = Result("plan", "", world, world, None, goal, all_of(rules.values()), sentence(wording.goal(goal)))
        try:
            for wishes in dict.fromkeys([preferred, TRUE]):
                outcome = solving.solve(all_of([goal, *rules.values(), wishes]), world, deadline, self.engine)
                if not isinstance(outcome, Impossible):
                    break
        except OutOfTime:
            return replace(understood, status="timeout", message=self._out_of_time().message)
        if isinstance(outcome, Impossible):
            return replace(understood, status="impossible", message=explain(outcome, rules, wording))
        count = len(outcome.steps)
        message = f"A plan of {count} step{'s' * (count > 1)}." if count else "Nothing needs doing."
        return replace(
            understood,
            message=message,
            world=outcome.world,
            steps=outcome.steps,
            actions=outcome.actions,
            cost=outcome.cost,
        )

    def _out_of_time(self) -> Result:
        message = f"No answer within {self.timeout:g} seconds. That says nothing on whether a plan exists."
        return Result("timeout", message, self.world, self.world)

    def _ask(self, question: Question, candidates: Sequence[str] = ()) -> Result:
        candidates = candidates or question.candidates
        from wayword.grounding.describe.referring import option_texts

        texts = option_texts(shown := candidates[:MAX_OPTIONS], Scene(self.world))
        options = tuple(
            Option(name, text if texts.count(text) == 1 else f"{text} ({name})")
            for name, text in zip(shown, texts, strict=True)
        )
        message = f'Which do you mean by "{question.words}"?'
        if len(candidates) > len(shown):
            message += f" There are {len(candidates):,}; here are the first {len(shown)}."
        return Result(
            "question",
            message,
            self.world,
            self.world,
            options=options,
            resume=partial(self._resume, question, candidates),
        )

    def _resume(self, question: Question, candidates: Sequence[str], answer: str) -> Result:
        began = perf_counter()
        meant = meant_by(answer, replace(question, candidates=tuple(candidates)), self.world)
        if not meant:
            raise InputError(f"the answer {answer!r} fits none of the options: {', '.join(candidates[:MAX_OPTIONS])}")
        if len(meant) > 1:
            result = self._ask(question, meant)
        else:
            result = replace(self, answers={**self.answers, question: meant[0]}).run()
        return replace(result, seconds=perf_counter() - began)
