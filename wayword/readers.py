"""A user's trained model as one more reader inside `plan`. It only proposes: the grammar and the planner decide."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Protocol, runtime_checkable

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import LIKELY, SURE, WORTH_CONFIRMING, Interpretation
from wayword.grounding.exact import ExactReader
from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.prohibitions import set_apart
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, all_of
from wayword.results import Result, to_confirm
from wayword.worlds.world import World

# By the kind in a model's header, the package whose `load_reader(path)` opens it. Each imports torch.
PACKAGES = {"route follower": "wayword.routes", "placement model": "wayword.placement"}
_NO_REQUESTS = ("warning", "later", "thanks", "elsewhere", "question", "stop")


@dataclass(frozen=True, slots=True)
class Proposal:
    goal: Formula
    reading: str  # the goal in whole English sentences
    confidence: float  # the probability that the speaker meant just this
    doubts: tuple[str, ...] = ()  # a sentence for each thing guessed or passed over; any forces a confirmation
    finish: Callable[[Result], Result] | None = None  # adds to a plan what no formula says, such as a place


@runtime_checkable
class Reader(Protocol):
    def propose(self, text: str, world: World, limits: Formula, deadline: Deadline) -> Proposal:
        """Raises NotUnderstood if the text is not of its kind. `limits` will bind the plan, so it may steer by them."""


def load_reader(source: Reader | str | os.PathLike[str]) -> Reader:
    """The reader in a model's file, whose header says which kind it is. A reader is given back as it is."""
    if isinstance(source, Reader):
        return source
    if not isinstance(source, str | os.PathLike):
        raise TypeError(f"the reader must be a model's file or have `propose`, not be a {type(source).__name__}")
    kind = _kind_of(Path(source))
    if kind not in PACKAGES:
        raise InputError(f"{source}: this is a {kind}; a reader is a {' or a '.join(PACKAGES)}")
    reader: Reader = import_module(PACKAGES[kind]).load_reader(source)
    return reader


def _kind_of(path: Path) -> str:
    from safetensors import SafetensorError, safe_open

    if not path.is_file():
        raise InputError(f"{path}: {'this is a folder, and a reader is one file' if path.is_dir() else 'no such file'}")
    try:
        with safe_open(path, "np") as file:
            return str(json.loads(file.metadata()["wayword"])["kind"])
    except (SafetensorError, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path}: this is not a model saved by wayword, or it is damaged") from error


def consult(
    reader: Reader,
    text: str,
    found: Interpretation,
    usual: Result,
    solve: Callable[[Formula, Deadline], Result],
    deadline: Deadline,
    *,
    guess: bool,
) -> Result:
    """The answer once the reader is heard too. `found` and `usual` are the reading and the answer without it."""
    world = usual.start
    exact = ExactReader(text, world, partial(ground, world=world, deadline=deadline))
    if usual.status in ("told", "timeout") or _is_the_grammars(exact, found):
        return usual
    try:
        request, bans, said_of_bans = set_apart(exact)
        proposal = reader.propose(request, world, all_of([bans, *standing_rules(world).values()]), deadline)
    except NotUnderstood as refusal:
        return replace(usual, message=f"{usual.message} {refusal}") if usual.status == "not_understood" else usual
    doubts = [*proposal.doubts, *_doubts(found)]
    is_sure = proposal.confidence >= SURE and not doubts
    is_settled = found.decision == "act" and usual.status != "not_understood"
    if not proposal.confidence >= WORTH_CONFIRMING or (is_settled and not is_sure):
        return usual
    result = solve(all_of([proposal.goal, bans]), deadline)
    if proposal.finish and result.status == "plan":
        result = proposal.finish(result)
    is_same = usual.status == "plan" and (result.steps, result.poses) == (usual.steps, usual.poses)
    if is_settled and (result.status != "plan" or is_same):
        return usual
    is_sure = is_sure and not is_settled  # two sure readers differ
    guessed = ["That is a guess."] if guess and not is_sure else []
    result = replace(result, reading=" ".join([proposal.reading, *said_of_bans, *doubts, *guessed]))
    return result if result.status == "plan" and (is_sure or guess) else to_confirm(result)


def _is_the_grammars(exact: ExactReader, found: Interpretation) -> bool:
    """Whether the grammar reads it whole, as an order that fits the world or as something that is no order."""
    if not found.speech_acts and not found.refusal:
        return not isinstance(found.reading.outcome, Unmatched)
    reading = exact.read()
    return reading.tree is not None and reading.fits


def _doubts(found: Interpretation) -> list[str]:
    """A reader was trained on requests alone, so it hears one in anything."""
    share = sum(found.speech_acts.get(act, 0.0) for act in _NO_REQUESTS)
    return ["I am not sure that this is a request for now."] if share > LIKELY else []
