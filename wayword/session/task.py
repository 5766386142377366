"""An instruction for a live robot. It is grounded anew whenever more of the world has been seen."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal, NamedTuple

from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.generate.from_trees import listing, say, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.answers import meant_by
from wayword.grounding.decide import Interpretation
from wayword.grounding.exact import agreement
from wayword.grounding.goals.defined_verbs import with_definitions
from wayword.grounding.goals.limits.prohibitions import known_prohibitions
from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.grounding.goals.lowering import ground
from wayword.grounding.interpret import interpret
from wayword.grounding.outcomes import Grounded, Question, Talk, Unmatched
from wayword.grounding.questions import answer as answer_to
from wayword.grounding.reference.matching import RANKING
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Always, Atom, Exists, Formula, Not, all_of, walk
from wayword.logic.instructions import Clause, Description, If, Inquiry, Never, Node, Property, branches, nodes
from wayword.logic.utterances import WorldQuestion
from wayword.planner.execution.progress import Aim, Attempt
from wayword.planning import plan
from wayword.results import YES_OR_NO, Option
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World


class Halt(NamedTuple):
    status: Literal["question", "not_understood", "timeout"]
    message: str
    options: tuple[Option, ...] = ()


@dataclass(frozen=True, slots=True)
class Terms:
    """What binds every task of a run."""

    rules: list[str]
    guess: bool
    timeout: float

    def standing(self, world: World) -> dict[str, Formula]:
        return standing_rules(replace(world, rules=tuple(self.rules)), partly_known=True)

    @property
    def out_of_time(self) -> Halt:
        return Halt("timeout", f"No plan within {self.timeout:g} seconds. That says nothing on whether one exists.")


@dataclass
class Task:
    said: str | Clause
    earlier: Talk = field(default_factory=Talk)  # what its pronouns may point back at
    speaker: str | None = None
    answers: list[tuple[str, str]] = field(default_factory=list)  # the words asked about, and the object meant
    agreed: list[str] = field(default_factory=list)  # the doubts that the speaker has confirmed
    said_at: int = 0  # the steps tried by then
    put_right: Clause | None = None  # what was disturbed by mistake, to be restored if it can be
    spared: tuple[str, ...] = ()  # things to leave alone if another will do
    is_question: bool = False  # the robot only looks, until it knows the answer

    # Found by `aim`.
    instruction: Clause | None = field(default=None, init=False)
    goal: Formula = field(default=TRUE, init=False)
    talk: Talk = field(default_factory=Talk, init=False)
    absence: str = field(default="", init=False)
    halt: Halt | None = field(default=None, init=False)
    _notes: tuple[str, ...] = field(default=(), init=False)
    _doubts: tuple[str, ...] = field(default=(), init=False)
    _question: Question | None = field(default=None, init=False)

    def aim(self, start: World, terms: Terms, attempts: Sequence[Attempt] = ()) -> Aim:
        self.halt, self._question, self.absence, self._doubts, self.goal = None, None, "", (), TRUE
        rules, world = all_of(terms.standing(start).values()), self.heard_in(start)
        try:
            self.instruction = tree = self._read(world, terms)
            if self.is_question:
                return Aim(rules, survey=not answer_to(tree, world, self.earlier, is_complete=False).is_settled)
            grounded, answers = self._grounded(tree, world, terms, attempts)
        except NotUnderstood as failure:
            self.halt = Halt("not_understood", str(failure))
            return Aim(rules)
        except OutOfTime:
            self.halt = terms.out_of_time
            return Aim(rules)
        except Unmatched as failure:
            self.absence = str(failure)
            self._confirm_doubts(world, terms)
            return Aim(all_of([rules, *known_prohibitions(tree, world)]), complete=False)
        self.instruction, self.talk, self.goal = grounded.instruction, grounded.talk, grounded.goal
        self._notes, self._doubts = (*self._notes, *grounded.assumed), (*self._doubts, *grounded.guesses)
        if grounded.questions and not terms.guess:
            self._question = grounded.questions[0]
            asked = plan(tree, replace(world, rules=()), answers=answers, after=self.earlier)
            self.halt = Halt("question", asked.message, asked.options)
        else:
            self._confirm_doubts(world, terms)
        parts = list(with_definitions(tree, lexicon_of(world)))
        any_will_do = any(isinstance(n, Description) and n.determiner == "a" for part in parts for n in nodes(part))
        preferred = all_of([grounded.preferred, *self._wishes(world)])
        return Aim(all_of([grounded.goal, rules]), True, any(map(_needs_survey, parts)), preferred, any_will_do)

    def finding(self, world: World, *, is_complete: bool) -> str:
        """The answer to a question that the robot went to look into."""
        assert self.instruction is not None
        try:
            return answer_to(self.instruction, self.heard_in(world), self.earlier, is_complete=is_complete).text
        except (NotUnderstood, Unmatched) as failure:
            return str(failure)

    def heard_in(self, world: World) -> World:
        """The world in which "me" is this task's speaker."""
        if self.speaker is None or self.speaker not in world.objects:
            return world
        return replace(world, profile=replace(world.profile, speaker=self.speaker))

    def reading(self, world: World) -> str:
        if self.goal == TRUE:
            understood = say(self.instruction) if self.instruction else ""
        else:
            understood = wording(self.heard_in(world)).goal(self.goal)
        return " ".join([sentence(understood), *self._notes, *self._doubts]) if understood else ""

    def answer(self, text: str, world: World) -> bool:
        """Takes the answer to the open question. True if that settles it, so that the task is to be aimed again."""
        assert self.halt is not None
        if self._question is None and (agrees := agreement(text, world)) is not None:
            self.agreed += self._doubts * agrees
            self.halt = self.halt if agrees else Halt("not_understood", "Then please put it another way.")
            return agrees
        meant = meant_by(text, self._question, self.heard_in(world)) if self._question else []
        if self._question is None or not meant:
            choices = ", ".join(option.id for option in self.halt.options)
            raise InputError(f"the answer {text!r} fits none of the options: {choices}")
        if len(meant) > 1:
            self._question = replace(self._question, candidates=tuple(meant))
            self.halt = self.halt._replace(options=tuple(each for each in self.halt.options if each.id in meant))
        else:
            self.answers.append((self._question.words, meant[0]))
        return len(meant) == 1

    def _read(self, world: World, terms: Terms) -> Clause:
        self._notes = ()
        if not isinstance(self.said, str):
            return self.said
        grounder = partial(ground, world=world, earlier=self.earlier)
        found = interpret(self.said, world, grounder, guess=terms.guess, deadline=Deadline(terms.timeout))
        found = found if terms.guess else heeding_remarks(found, world, self.earlier, terms.timeout)
        asked = [each.clause for each in found.utterances if isinstance(each, WorldQuestion)]
        self.is_question = bool(asked) and found.decision == "act" and found.reading.tree is None
        if self.is_question:
            return asked[0]
        if found.refusal or found.reading.tree is None:
            raise found.refusal or NotUnderstood("That asks for nothing to be done.", "no request")
        self._notes, self._doubts = found.reading.notes, found.reading.guesses
        if found.decision != "act" and not found.reading.doubts:
            self._doubts = (f'I took it for "{say(found.reading.tree)}".',)
        return found.reading.tree

    def _grounded(
        self, tree: Clause, world: World, terms: Terms, attempts: Sequence[Attempt]
    ) -> tuple[Grounded, list[str]]:
        """An answer outlasts the finding of further candidates, and so does a choice that the robot has acted on."""
        tried = attempts[self.said_at :]
        handled = {each.step.args[0] for each in tried if each.worked and each.step.args and each.step.action != "go"}
        answers: dict[Question, str] = {}
        while True:
            grounded = ground(tree, world, answers, Deadline(terms.timeout), self.earlier)
            if not grounded.questions:
                return grounded, list(answers.values())
            question = grounded.questions[0]
            told = [name for words, name in self.answers if words == question.words and name in question.candidates]
            acted_on = handled.intersection(question.candidates)
            if not told and len(acted_on) != 1:
                return grounded, list(answers.values())
            answers[question] = told[0] if told else acted_on.pop()

    def _confirm_doubts(self, world: World, terms: Terms) -> None:
        if not terms.guess and not set(self._doubts) <= set(self.agreed):
            self.halt = Halt("question", f"Is this what you mean? {self.reading(world)}", YES_OR_NO)

    def _wishes(self, world: World) -> list[Formula]:
        options = {name for part in walk(self.goal) if isinstance(part, Exists) for name in _listed(part)}
        untouched = [Atom(world.profile.holding, (name,)) for name in self.spared if name in options]
        unentered = [Atom(world.profile.robot_in, (name,)) for name in self.spared if world.objects.get(name) == "room"]
        avoided = [state for state in untouched + unentered if world.profile.has_hands and not world.holds(state)]
        wishes: list[Formula] = [Always(Not(state)) for state in avoided]
        with suppress(NotUnderstood, Unmatched):
            wishes += [ground(self.put_right, world).goal] if self.put_right else []
        return wishes


def heeding_remarks(found: Interpretation, world: World, earlier: Talk, timeout: float) -> Interpretation:
    """To be confirmed, if its plan uses a thing that only the words passed over speak of: "the hall floor is wet"."""
    reading = found.reading
    if found.decision != "act" or reading.tree is None or not reading.in_passing:
        return found
    used = reading.unheeded(plan(reading.tree, world, guess=True, timeout=timeout, after=earlier).steps)
    if not used:
        return found
    doubt = f"The plan uses {listing(list(map(wording(world).name, used)))}, which you spoke of."
    return replace(found, decision="confirm", readings=(replace(reading, guesses=(*reading.guesses, doubt)),))


def wording(world: World) -> Wording:
    return Wording(world, Namer(Scene(world)).short)


def _listed(choice: Exists) -> tuple[str, ...]:
    return () if isinstance(choice.scope, str) else choice.scope


def _needs_survey(node: Node) -> bool:
    """Whether a thing not yet seen could change what is asked: "all the mugs", "the largest", "if there is"."""
    if isinstance(node, Never):
        return False
    counts = isinstance(node, Description) and node.determiner in ("all", "no", "exactly")
    ranks = isinstance(node, Property) and node.word in ("most", "least", *RANKING) and node.word != "nearest"
    tests = isinstance(node, If) and any(
        isinstance(n, Description) and n.determiner == "a" for n in nodes(node.condition)
    )
    return counts or ranks or tests or isinstance(node, Inquiry) or any(map(_needs_survey, branches(node)))
