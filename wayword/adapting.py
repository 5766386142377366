""" "Like that, but ...": plans a changed instruction from the same starting state."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from time import perf_counter
from typing import TYPE_CHECKING

from wayword.grammar.changes.change_parser import parse_changes
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.answers import meant_by
from wayword.grounding.edit.applying import variants
from wayword.grounding.edit.differences import differences
from wayword.grounding.edit.draft import Draft, Variant, draft_of
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.goals.from_demonstration import Demonstration, inferred_goal
from wayword.grounding.outcomes import Question
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, Step, named_objects
from wayword.logic.instructions import Clause
from wayword.logic.utterances import Change
from wayword.planning import DEFAULT_TIMEOUT, checked_timeout, checked_world, parse, plan
from wayword.results import Option, Result
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.pddl.goal import checked_goal
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine

Source = str | Clause | Formula | Result | Demonstration

AMBIGUOUS = "The change could be meant in more than one way. Which do you mean?"

_SYNONYMS = {"both": "all", "all of them": "all", "as well": "also", "too": "also", "the order": "order"}


def adapt(
    change: str,
    source: Source,
    world: World | None = None,
    *,
    guess: bool = False,
    timeout: float | None = DEFAULT_TIMEOUT,
    engine: str | Engine | None = None,
    answers: Sequence[str] = (),
) -> Result:
    """Plan the source as the change would have it. The result's `changes` say what differs.

    The source is an instruction (English or a tree), a goal formula, an earlier result or a demonstration. The last
    two bring their own world. The options are those of `plan`.
    """
    if not isinstance(change, str):
        raise TypeError(f"the change must be text, not {type(change).__name__}")
    if not isinstance(source, Source):
        raise TypeError(
            f"the source must be an instruction, a goal, a result or a demonstration, not {type(source).__name__}"
        )
    began = perf_counter()
    own = (
        source.start if isinstance(source, Result) else source.states[0] if isinstance(source, Demonstration) else None
    )
    world, deadline = checked_world(world or own), Deadline(checked_timeout(timeout))
    planner = partial(plan, world=world, timeout=timeout, engine=engine)
    try:
        draft = _draft(source, world, deadline, planner)
        parses = parse_changes(change, lexicon_of(world))
        found = variants((each.edits for p in parses for each in p.utterances if isinstance(each, Change)), draft)
        result = _Adaptation(draft, partial(planner, guess=guess)).outcome(found[:1] if guess else found)
    except NotUnderstood as failure:
        result = Result("not_understood", str(failure), world, world)
    except OutOfTime:
        result = Result("timeout", f"No answer within {timeout:g} seconds.", world, world)
    for answer in [answers] if isinstance(answers, str) else answers:
        if result.status == "question":
            result = result.answer(answer)
    return replace(result, seconds=perf_counter() - began)


def _draft(source: Source, world: World, deadline: Deadline, planner: Callable[..., Result]) -> Draft:
    meant: list[str] = []
    if isinstance(source, Result):
        if source.instruction is None and source.formula is None:
            raise InputError(f"the result has no instruction to change: {source.message}")
        meant = named_objects(source.formula) if source.formula else []
        tree = source.instruction or _tree_of(source.formula, world, deadline)
    elif isinstance(source, str):
        try:
            tree = parse(source, world)
        except NotUnderstood as failure:
            raise NotUnderstood(f"In the instruction to be changed: {failure}") from None
    elif isinstance(source, Demonstration):
        tree = _tree_of(inferred_goal(source, deadline), world, deadline)
    else:
        tree = _tree_of(checked_goal(source, world), world, deadline) if isinstance(source, Formula) else source

    def steps() -> Sequence[Step]:
        return source.steps if isinstance(source, Result) and source.start is world else planner(tree).steps

    return draft_of(tree, Meanings(world, deadline, steps), meant)


def _tree_of(goal: Formula | None, world: World, deadline: Deadline) -> Clause:
    from wayword.describing import utterance

    assert goal is not None
    said = utterance(goal, world, deadline)
    if not said.complete:
        raise NotUnderstood(f'The goal cannot be put in the words of this world, so I cannot change it: "{said.text}"')
    return parse(said.text, world)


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
    planner: Callable[[Clause], Result]

    def outcome(self, found: Sequence[Variant]) -> Result:
        world = self.draft.reader.world
        if len(found) > 1:
            options, resume = options_for(found, self.draft), partial(self._resume, found)
            return Result("question", AMBIGUOUS, world, world, options=options, resume=resume)
        changed = found[0].draft
        return _with_changes(tuple(differences(self.draft, changed)), self.planner(changed.finished))

    def _resume(self, found: Sequence[Variant], answer: str) -> Result:
        began = perf_counter()
        self.draft.reader.deadline = Deadline()  # the user's time to think does not count
        result = self.outcome(chosen(answer, found, self.draft.reader.world))
        return replace(result, seconds=perf_counter() - began)


def _with_changes(changes: tuple[str, ...], result: Result) -> Result:
    resume = partial(_answered, changes, result) if result.resume else None
    return replace(result, changes=changes or ("nothing",), resume=resume)


def _answered(changes: tuple[str, ...], result: Result, answer: str) -> Result:
    return _with_changes(changes, result.answer(answer))
