"""English or a logical form in, a checked plan out."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, Any

from wayword.garbage import collector_paused
from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, phrase, say, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.answers import meant_by
from wayword.grounding.decide import Interpretation, settled
from wayword.grounding.describe.explanations import explain
from wayword.grounding.exact import ExactReader
from wayword.grounding.goals.acts.sparing import unasked_changes
from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.grounding.goals.lowering import ground
from wayword.grounding.interpret import interpret, with_model
from wayword.grounding.outcomes import Grounded, Question, Reading, Talk, Unmatched, attempt, ordered
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import FALSE, TRUE, Formula, all_of, conjuncts
from wayword.logic.instructions import Clause, Reference
from wayword.logic.utterances import (
    Introduction,
    Order,
    Rule,
    Signal,
    SmallTalk,
    Utterance,
    WorkQuestion,
    WorldQuestion,
)
from wayword.planner import solve as solving
from wayword.planner.outcomes import Impossible
from wayword.readers import Reader, consult, load_reader
from wayword.results import YES_OR_NO as YES_OR_NO
from wayword.results import Option, Result
from wayword.results import to_confirm as to_confirm
from wayword.worlds import formats as readers
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.pddl.goal import checked_goal, read_goal
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine

DEFAULT_TIMEOUT = 30.0
MAX_OPTIONS = 100
NO_REQUEST = "There is no request in that."

Source = str | os.PathLike[str]


@collector_paused()
def load_world(
    source: Source | Mapping[str, Any],
    *,
    domain: Source | None = None,
    lexicon: Source | None = None,
    labels: Any = None,
    model: Source | None = None,
    speaker: str | None = None,
    now: str | None = None,
) -> World:
    """Read a world from a file, or a bundled example by its name, check its words and rules, and index it.

    With `domain`, the file is a PDDL problem. `lexicon` is a file or a bundled name. `model` is a folder made by
    `wayword train parser`, to use in place of the parser that ships. `speaker` says who "me" is, and `now` sets the
    clock, as in "08:30".
    """
    world = readers.load_world(source, domain=domain, lexicon=lexicon, labels=labels)
    if model is not None:
        world = with_model(world, model)
    if speaker is not None:
        world = world.with_speaker(speaker)
    if now is not None:
        world = world.with_now(now)
    lexicon_of(world)
    standing_rules(world)
    solving.prepare(world)
    return world


def parse(text: str, world: World, *, after: Talk | None = None, guess: bool = False) -> Clause:
    """The instruction tree that best fits the world. Raises NotUnderstood, also where `plan` would only confirm."""
    found = interpret(text, world, partial(ground, world=world, earlier=after), guess=guess)
    reading = found.reading
    if found.refusal:
        raise found.refusal
    if reading.tree is None:
        raise NotUnderstood(NO_REQUEST, "no request")
    if found.decision != "act":
        meanings = listing([f'"{say(each.tree)}"' for each in found.readings if each.tree], "or")
        raise NotUnderstood(" ".join([f"That could mean {meanings}, but I am not sure.", *reading.doubts]), "ambiguous")
    return reading.outcome.instruction if isinstance(reading.outcome, Grounded) else reading.tree


def understand(text: str, world: World) -> Formula:
    """The goal that plain English asks for, with no planning. Raises InputError unless it has one clear meaning."""
    reading = ExactReader(text, world, partial(ground, world=world)).read()
    grounded = reading.outcome or NO_REQUEST
    if reading.fits and not all(isinstance(each, Order | Rule | SmallTalk) for each in reading.utterances):
        raise InputError(f"{text!r}: some of that is no instruction")
    if reading.doubts:
        raise InputError(f"{text!r}: {' '.join(reading.doubts)}")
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
    reader: Reader | Source | None = None,
) -> Result:
    """Plan an English instruction, or an instruction tree.

    `guess` takes the likeliest reading instead of asking. `answers` answer its questions, in order.
    With `after`, "it", "there" and "the other one" may point back at that result's instruction.
    `reader` is a trained model, or its file, that proposes a goal where the grammar cannot read the text whole.
    """
    if not isinstance(instruction, str | Clause):
        raise TypeError(f"the instruction must be text or an instruction tree, not {type(instruction).__name__}")
    trained = None if reader is None else load_reader(reader)
    began = perf_counter()
    earlier = after.talk if isinstance(after, Result) else after
    result = _Task(
        checked_world(world).at_present(), checked_timeout(timeout), engine, instruction, guess, earlier, trained
    ).run()
    for answer in [answers] if isinstance(answers, str) else answers:
        if result.status == "question":
            result = result.answer(answer)
    return replace(result, seconds=perf_counter() - began)


def plan_goal(
    goal: str | Formula, world: World, *, timeout: float | None = DEFAULT_TIMEOUT, engine: str | Engine | None = None
) -> Result:
    """Plan a formula, given as itself, in its text form or as a PDDL goal."""
    began = perf_counter()
    task = _Task(checked_world(world).at_present(), checked_timeout(timeout), engine)
    deadline = Deadline(timeout)
    formula = read_goal(goal, task.world) if isinstance(goal, str) else checked_goal(goal, task.world)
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
    reader: Reader | None = None
    answers: Mapping[Question, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # on how the tree was come by

    def run(self) -> Result:
        deadline = Deadline(self.timeout)
        try:
            found = self._interpreted(deadline)
            result = self._follow(found, deadline)
            if self.reader and isinstance(self.instruction, str) and not self.answers:
                result = consult(self.reader, self.instruction, found, result, self.solve, deadline, guess=self.guess)
        except OutOfTime:
            return self._out_of_time()
        if result.status == "impossible" and result.formula != FALSE:
            with suppress(OutOfTime):
                return self._other_choice(result, deadline) or self._other_reading(result, deadline) or result
        return result

    def _other_choice(self, impossible: Result, deadline: Deadline) -> Result | None:
        """ "Go to the kitchen and fetch a mug" is likely about one there. If that cannot be, another is offered."""
        if (tree := impossible.instruction) is None:
            return None
        loosely = partial(ground, world=self.world, answers=self.answers, earlier=self.earlier, is_loose=True)
        outcome = attempt(partial(loosely, deadline=deadline), tree)
        if not isinstance(outcome, Grounded) or outcome.goal == impossible.formula:
            return None
        offer = self._planned(outcome, (), deadline)
        if offer.status != "plan":
            return offer if offer.status == "timeout" else None
        offer = to_confirm(offer)
        return replace(offer, message=f"{impossible.message} {offer.message}")

    def _other_reading(self, impossible: Result, deadline: Deadline) -> Result | None:
        """One that has a plan, if the words may well have meant that."""
        if not isinstance(self.instruction, str):
            return None
        found = self._interpreted(deadline, doubting=True)
        outcome = found.reading.outcome
        if found.decision != "confirm" or not isinstance(outcome, Grounded) or outcome.goal == impossible.formula:
            return None
        if self.world.rules:  # what only a rule prevents was well understood
            lawless = replace(self, world=replace(self.world, rules=()))
            if lawless._follow(lawless._interpreted(deadline), deadline).status == "plan":
                return None
        offer = self._follow(found, deadline)
        return replace(offer, message=f"{impossible.message} {offer.message}") if offer.proposed else None

    def _interpreted(self, deadline: Deadline, *, doubting: bool = False) -> Interpretation:
        world, said = self.world, self.instruction
        grounder = partial(ground, world=world, answers=self.answers, deadline=deadline, earlier=self.earlier)
        if not isinstance(said, str):
            return settled(ordered(said, grounder), guess=self.guess)
        return interpret(said, world, grounder, guess=self.guess, doubting=doubting, deadline=deadline)

    def _follow(self, found: Interpretation, deadline: Deadline) -> Result:
        reading, world = found.reading, self.world
        introduced = [each.speaker for each in reading.utterances if isinstance(each, Introduction)]
        if introduced and (speaker := _speaker(introduced[-1], world)) != world.profile.speaker:
            if speaker is None:
                return Result("not_understood", f'I cannot tell who "{phrase(introduced[-1])}" is.', world, world)
            return replace(self, world=world.with_speaker(speaker)).run()
        if found.decision == "ask":
            return self._ask_which_reading(found.readings)
        if found.refusal:
            return Result("not_understood", str(found.refusal), world, world)
        notes = (*reading.notes, *self.notes, *reading.doubts)
        if reading.outcome is None:
            result = self._told(reading, notes, deadline)
            return to_confirm(result) if found.decision == "confirm" else result
        if not isinstance(reading.outcome, Grounded):
            return Result(
                "impossible", str(reading.outcome), world, world, reading.tree, FALSE, reading=" ".join(notes)
            )
        result = self._planned(reading.outcome, notes, deadline)
        surprises = [] if self.guess or not isinstance(self.instruction, str) else _surprises(result, reading)
        is_doubtful = found.decision == "confirm" or (reading.by_frames and result.status == "impossible")
        result = replace(result, reading=" ".join([result.reading, *surprises]))
        return to_confirm(result) if is_doubtful or surprises else result

    def _told(self, reading: Reading, notes: Sequence[str], deadline: Deadline) -> Result:
        """The answer to the first parse of a question that makes sense in this world."""
        from wayword.grounding.questions import answer

        world, failures = self.world, []
        for utterances in (reading.utterances, *reading.others):
            asked = [each.clause for each in utterances if isinstance(each, WorldQuestion)]
            try:
                replies = [answer(each, world, self.earlier, answers=self.answers, deadline=deadline) for each in asked]
            except (NotUnderstood, Unmatched) as failure:
                failures.append(str(failure))
                continue
            if question := next((each for reply in replies for each in reply.questions), None):
                return self._ask(question)
            if replies:
                message, said = " ".join(reply.text for reply in replies), " ".join([*map(_as_said, asked), *notes])
                value = replies[0].value if len(replies) == 1 else None
                return Result("told", message, world, world, reading=said, value=value, talk=replies[-1].talk)
        return Result("not_understood", next(iter(failures), _why_idle(reading.utterances)), world, world)

    def _planned(self, grounded: Grounded, notes: Sequence[str], deadline: Deadline) -> Result:
        if grounded.questions and not self.guess:
            question = self._ask(grounded.questions[0])
            question = replace(question, message=" ".join([*notes, question.message]))
            return replace(question, instruction=grounded.instruction, talk=grounded.talk.after(()))
        result = self.solve(grounded.goal, deadline, grounded.preferred)
        guessed = listing([f'"{question.words}"' for question in grounded.questions])
        assumed = [f"I took {guessed} to mean whichever is easiest."] if guessed else []
        said = " ".join([result.reading, *notes, *assumed, *grounded.assumed])
        talk = grounded.talk.after({name for step in result.steps for name in step.args})
        return replace(result, instruction=grounded.instruction, talk=talk, reading=said)

    def _ask_which_reading(self, readings: Sequence[Reading]) -> Result:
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
                if not isinstance(outcome, Impossible) or _is_regardless(outcome, wishes):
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
            starts=outcome.starts,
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


def _is_regardless(proof: Impossible, wishes: Formula) -> bool:
    """Whether it would stand without the wishes."""
    return bool(proof.demands) and set(proof.demands).isdisjoint(conjuncts(wishes))


def _surprises(result: Result, reading: Reading) -> list[str]:
    """What the plan does that the words allow, but that the speaker may not want."""
    if result.formula is None or not result.steps:
        return []
    world, found = result.start, []
    if unheeded := reading.unheeded(result.steps):
        found.append(f"The plan uses {listing(list(map(Namer(Scene(world)).short, unheeded)))}, which you spoke of.")
    if world.rules and (unasked := unasked_changes(result.formula, result.steps, world)):
        found.append(f"To keep the rules I would also {listing(replace(result, steps=tuple(unasked)).step_texts())}.")
    return found


def _speaker(introduced: Reference, world: World) -> str | None:
    from wayword.grounding.questions import things_named

    people = list(filter(world.is_person, things_named(introduced, world, Talk())))
    return people[0] if len(people) == 1 else None


def _as_said(clause: Clause) -> str:
    return sentence(say(clause))


def _why_idle(utterances: Sequence[Utterance]) -> str:
    is_about_work = any(isinstance(each, Signal | WorkQuestion) for each in utterances)
    return NO_REQUEST + " It is about a job in hand, and only a conversation has one." * is_about_work
