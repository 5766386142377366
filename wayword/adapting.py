""" "Like that, but ...": plans a changed instruction from the same starting state."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING, NamedTuple, Protocol

from wayword.demonstrated_tasks import kept_whole
from wayword.grammar.generate.from_trees import listing
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.answers import meant_by
from wayword.grounding.decide import Interpretation
from wayword.grounding.decide import is_sure as is_surely_read
from wayword.grounding.edit.applying import variants
from wayword.grounding.edit.differences import differences
from wayword.grounding.edit.draft import Draft, Variant, draft_of
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.goals.from_demonstration import Demonstration, inferred_task
from wayword.grounding.goals.lowering import ground
from wayword.grounding.interpret import MAX_LEARNED_CHARACTERS, interpret
from wayword.grounding.outcomes import Grounded, Question, Talk, attempt
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.edits import Changing, clauses_in
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, Step, named_objects
from wayword.logic.instructions import ONE, Clause, Description, nodes
from wayword.logic.utterances import Change, Introduction, WorldQuestion
from wayword.planning import DEFAULT_TIMEOUT, NO_REQUEST, checked_timeout, checked_world, plan, to_confirm
from wayword.results import Option, Result
from wayword.worlds.pddl.goal import checked_goal
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine

Source = str | Clause | Formula | Result | Demonstration

AMBIGUOUS = "The change could be meant in more than one way. Which do you mean?"

_SYNONYMS = {"both": "all", "all of them": "all", "as well": "also", "too": "also", "the order": "order"}


class Proposal(NamedTuple):
    """A learned reading of a change."""

    draft: Draft
    doubts: tuple[str, ...]
    is_sure: bool


class Proposer(Protocol):
    def proposal(self, change: str, draft: Draft) -> Proposal | None: ...


def adapt(
    change: str,
    source: Source,
    world: World | None = None,
    *,
    guess: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
    engine: str | Engine | None = None,
    answers: Sequence[str] = (),
    adapter: Proposer | None = None,
) -> Result:
    """Plan the source as the change would have it. The result's `changes` say what differs.

    The source is an instruction (English or a tree), a goal formula, an earlier result or a demonstration. The last
    two bring their own world. The options are those of `plan`. An `adapter`, from `wayword.adapter`, reads the changes
    that the grammar cannot read whole.
    """
    if not isinstance(change, str):
        raise TypeError(f"the change must be text, not {type(change).__name__}")
    if not isinstance(source, Source):
        raise TypeError(
            f"the source must be an instruction, a goal, a result or a demonstration, not {type(source).__name__}"
        )
    if adapter is not None and not hasattr(adapter, "proposal"):
        raise TypeError(f"the adapter must come from wayword.adapter.load_adapter, not be a {type(adapter).__name__}")
    began = perf_counter()
    own = (
        source.start if isinstance(source, Result) else source.states[0] if isinstance(source, Demonstration) else None
    )
    world, deadline = checked_world(world or own).at_present(), Deadline(checked_timeout(timeout))
    terms = _Terms(world, guess, timeout, engine)
    try:
        result = _adapted(change, source, terms, deadline, adapter)
    except NotUnderstood as failure:
        result = Result("not_understood", str(failure), world, world)
    except OutOfTime:
        result = terms.out_of_time
    for answer in [answers] if isinstance(answers, str) else answers:
        if result.status == "question":
            result = result.answer(answer)
    return replace(result, seconds=perf_counter() - began)


@dataclass(frozen=True)
class _Terms:
    world: World
    guess: bool
    timeout: float | None
    engine: str | Engine | None

    @property
    def out_of_time(self) -> Result:
        return Result("timeout", f"No answer within {self.timeout:g} seconds.", self.world, self.world)

    def read(self, text: str, deadline: Deadline, *, changing: Changing = False) -> Interpretation:
        grounder = partial(ground, world=self.world, deadline=deadline)
        return interpret(text, self.world, grounder, guess=self.guess, changing=changing, deadline=deadline)

    def plan(self, instruction: str | Clause, deadline: Deadline, after: Talk | None = None) -> Result:
        """In the time that is left."""
        if (left := deadline.left()) <= 0:
            raise OutOfTime
        timeout = None if self.timeout is None else left
        result = plan(instruction, self.world, guess=self.guess, timeout=timeout, engine=self.engine, after=after)
        return replace(result, message=self.out_of_time.message) if result.status == "timeout" else result


@dataclass(frozen=True)
class _Heard:
    """How a text was read."""

    notes: tuple[str, ...] = ()  # on each word that was mended, passed over or guessed at
    is_sure: bool = True

    @classmethod
    def of(cls, found: Interpretation) -> _Heard:
        """Doubts about which things are meant are left out: they arise again if the changed instruction has them."""
        reading = found.reading
        is_sure = found.decision == "act" or (
            found.decision == "confirm" and is_surely_read(reading) and bool(reading.doubts)
        )
        return cls((*reading.notes, *reading.guesses), is_sure)

    def __add__(self, other: _Heard) -> _Heard:
        return _Heard(self.notes + other.notes, self.is_sure and other.is_sure)


def _adapted(change: str, source: Source, terms: _Terms, deadline: Deadline, adapter: Proposer | None) -> Result:
    found = terms.read(change, deadline, changing="only")
    is_open = adapter is not None and len(change) <= MAX_LEARNED_CHARACTERS and not _is_read_whole(found)
    if found.refusal and not is_open:
        raise found.refusal
    tree, heard = _instruction_in(source, terms, deadline)
    meant = named_objects(source.formula) if isinstance(source, Result) and source.formula else []

    def steps() -> Sequence[Step]:
        is_planned = isinstance(source, Result) and source.start is terms.world
        return source.steps if isinstance(source, Result) and is_planned else terms.plan(tree, deadline).steps

    draft = draft_of(tree, Meanings(terms.world, deadline, steps), meant)
    if adapter and is_open and (proposal := adapter.proposal(change, draft)):
        learned = _Heard(("The adapter read the change.", *proposal.doubts), proposal.is_sure or terms.guess)
        result = _Adaptation(draft, terms, heard + learned, False).outcome([Variant(proposal.draft)])
        return to_confirm(result) if result.status == "impossible" else result  # a learned reading proves nothing
    if found.refusal:
        raise found.refusal
    parses = (found.utterances, *found.reading.others)
    readings = [each.edits for parse in parses for each in parse if isinstance(each, Change)]
    if not readings:
        return _unchanged(change, found, tree, terms, deadline)
    ways = variants(readings, draft)
    named = (node for edit in readings[0] for clause in clauses_in(edit) for node in nodes(clause))
    nouns = [each for each in named if isinstance(each, Description) and each.noun != ONE]
    is_absent = any(not draft.reader.names(each) for each in nouns)
    result = _Adaptation(draft, terms, heard + _Heard.of(found), is_absent).outcome(ways[:1] if terms.guess else ways)
    # Several edits that cannot be done together are likelier to have been misread than meant.
    return to_confirm(result) if result.status == "impossible" and len(readings[0]) > 1 else result


def _is_read_whole(found: Interpretation) -> bool:
    return found.refusal.code == "no request" if found.refusal else is_surely_read(found.reading)


def _unchanged(text: str, found: Interpretation, source: Clause, terms: _Terms, deadline: Deadline) -> Result:
    """A question is answered. It may point back at the things of the instruction."""
    if any(isinstance(each, WorldQuestion) for each in found.utterances):
        grounded = attempt(partial(ground, world=terms.world, deadline=deadline), source)
        result = terms.plan(text, deadline, grounded.talk.after(()) if isinstance(grounded, Grounded) else None)
        if result.status == "told":
            return result
    raise NotUnderstood("That asks for no change to the instruction.", "no request")


def _instruction_in(source: Source, terms: _Terms, deadline: Deadline) -> tuple[Clause, _Heard]:
    world = terms.world
    if isinstance(source, str):
        return _read_instruction(source, terms, deadline)
    if isinstance(source, Result):
        if source.instruction:
            return source.instruction, _Heard(is_sure=source.proposed is None)
        if source.formula is None:
            raise InputError(f"the result has no instruction to change: {source.message}")
        return _tree_of(source.formula, world, deadline), _Heard()
    if isinstance(source, Demonstration):
        task = inferred_task(source, deadline)
        tree = _tree_of(task, world, deadline) if isinstance(task, Formula) else task
        in_own_world = replace(terms, world=source.states[0].at_present())
        tree, left_out = kept_whole(tree, source, partial(in_own_world.plan, deadline=deadline))
        notes = (f"Left out of the demonstration: {listing(left_out)}.",) if left_out else ()
        return tree, _Heard(notes, is_sure=terms.guess or not (left_out and world.profile.has_holders))
    return _tree_of(checked_goal(source, world), world, deadline) if isinstance(source, Formula) else source, _Heard()


def _read_instruction(text: str, terms: _Terms, deadline: Deadline) -> tuple[Clause, _Heard]:
    found = terms.read(text, deadline)
    reading, refusal = found.reading, found.refusal
    if refusal or reading.tree is None:
        cause = refusal or NotUnderstood(NO_REQUEST, "no request")
        raise NotUnderstood(f"In the instruction to be changed: {cause}", cause.code)
    if any(isinstance(each, Introduction) for each in reading.utterances):
        raise NotUnderstood('In the instruction to be changed: say who "me" is with the speaker option.', "unsupported")
    return reading.outcome.instruction if isinstance(reading.outcome, Grounded) else reading.tree, _Heard.of(found)


def _tree_of(goal: Formula, world: World, deadline: Deadline) -> Clause:
    from wayword.describing import utterance

    said = utterance(goal, world, deadline)
    if not said.complete:
        raise NotUnderstood(f'The goal cannot be put in the words of this world, so I cannot change it: "{said.text}"')
    return said.tree


def options_for(found: Sequence[Variant], draft: Draft) -> tuple[Option, ...]:
    return tuple(Option(each.id, "; ".join(differences(draft, each.draft)) or "change nothing") for each in found)


def chosen(answer: str, found: Sequence[Variant], world: World) -> list[Variant]:
    """The variants that an answer fits: by id, by position ("the second"), or by a thing ("the mug")."""
    words = answer.lower().strip(" .!")
    ids = tuple(each.id for each in found)
    for said in _spellings(words):
        if said in ids:
            return [found[ids.index(said)]]
    about = tuple(dict.fromkeys(name for each in found for name in each.about))
    if meant := meant_by(words.removesuffix(" step"), Question("", ids), world):
        return [each for each in found if each.id in meant]
    names = meant_by(answer, Question("", about), world) if about else []
    if fitting := [each for each in found if not set(names).isdisjoint(each.about)]:
        return fitting
    raise InputError(f"the answer {answer!r} fits none of the options: {', '.join(ids)}")


def _spellings(words: str) -> Iterator[str]:
    yield from (words, _SYNONYMS.get(words, ""), words.removeprefix("the ").replace(" ", ""), f"step{words}")


@dataclass(frozen=True)
class _Adaptation:
    draft: Draft
    terms: _Terms
    heard: _Heard
    names_what_is_absent: bool  # so that it has no plan, wherever the change belongs

    def outcome(self, found: Sequence[Variant]) -> Result:
        world, deadline = self.terms.world, self.draft.reader.deadline
        if len(found) > 1:
            options, resume = options_for(found, self.draft), partial(self._resume, found)
            reading = " ".join(self.heard.notes)
            return Result("question", AMBIGUOUS, world, world, options=options, reading=reading, resume=resume)
        changed = found[0].draft
        changes = tuple(differences(self.draft, changed)) or ("nothing",)
        result = self.terms.plan(changed.finished, deadline)
        is_placed = self.names_what_is_absent or len(self.draft.parts) == 1
        if result.status == "impossible" and found[0].doubtful and not is_placed:
            doubt = f"I cannot tell what that is to change. My best guess: {'; '.join(changes)}. {result.message}"
            return Result("not_understood", doubt, world, world)
        return self._explained(changes, result)

    def _resume(self, found: Sequence[Variant], answer: str) -> Result:
        began = perf_counter()
        self.draft.reader.deadline = Deadline(self.terms.timeout)  # the user's time to think does not count
        try:
            result = self.outcome(chosen(answer, found, self.terms.world))
        except OutOfTime:
            result = self.terms.out_of_time
        return replace(result, seconds=perf_counter() - began)

    def _explained(self, changes: tuple[str, ...], result: Result) -> Result:
        """With what changed and how the words were read. A doubt about either text makes it a confirmation."""
        if result.status == "question" and not result.proposed:
            return replace(
                result, changes=changes, resume=lambda answer: self._explained(changes, result.answer(answer))
            )
        planned = result.proposed or result
        planned = replace(
            planned, changes=changes, reading=" ".join(filter(None, [planned.reading, *self.heard.notes]))
        )
        is_sure = self.heard.is_sure and not result.proposed
        return planned if is_sure else replace(to_confirm(planned), changes=changes)
