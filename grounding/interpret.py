"""From text to the reading to act on: the grammar's if it has one, and else the learned parser's."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from wayword.grammar import parsing
from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grounding.misreadings import (
    has_chores,
    is_one_chore,
    is_senseless_route,
    with_jobs_implied,
    with_somewhere_to_go,
)
from wayword.grounding.outcomes import Grounded, Grounder, Reading, attempt
from wayword.logic.instructions import Clause
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.grounding.neural.readings import Text

SURE = 0.7  # the share of belief that a learned reading needs, to be acted on
LIKELY = 0.5
WORTH_ASKING = 0.15  # to be offered in a question
WORTH_GUESSING = 0.35
MAX_LEARNED_CHARACTERS = 600
_MAX_TREES = 6


def listen(text: str, world: World, ground: Grounder, *, guess: bool = False) -> list[Reading]:
    """One reading, which may be a refusal; or several that fit the world, for the speaker to choose from."""
    entries = lexicon_of(world).entries
    if (entries.phrasebook or entries.definitions) and (taught := _as_taught(text, world, ground)):
        return [taught]
    readings = [with_somewhere_to_go(reading, ground) for reading in _readings(text, world, ground, guess=guess)]
    return with_jobs_implied(readings[0], ground) if len(readings) == 1 and not guess else readings


def _as_taught(text: str, world: World, ground: Grounder) -> Reading | None:
    """Only the grammar reads a text that has taught words in it: nothing is guessed about them."""
    from wayword.grounding.translating import has_defined_verb, translated

    english, lexicon = None, lexicon_of(world)
    try:
        english = translated(text, world) if len(text) <= parsing.MAX_CHARACTERS else None
        if english is None and not has_defined_verb(text, lexicon):
            return None
        reading = first_fitting(parsing.parse(english or text, lexicon), ground)
    except NotUnderstood as refusal:
        return Reading(None, NotUnderstood(f'I took that for "{english}". {refusal}') if english else refusal)
    return replace(reading, notes=(f'I took that for "{english}".',)) if english else reading


def _readings(text: str, world: World, ground: Grounder, *, guess: bool) -> list[Reading]:
    try:
        exact = first_fitting(parsing.parse(text, lexicon_of(world)), ground)
    except NotUnderstood as refusal:
        exact = Reading(None, refusal)
    if isinstance(exact.outcome, Ambiguous) and not guess:
        return [exact]
    refused = isinstance(exact.outcome, NotUnderstood)
    as_chore = guess and has_chores(world) and (exact.tree is None or is_one_chore(exact.tree))
    senseless = not refused and is_senseless_route(exact, world)
    if not (refused or as_chore or senseless) or not any(map(str.isalpha, text)) or len(text) > MAX_LEARNED_CHARACTERS:
        return [exact]
    try:
        heard = _heard(text, world)
    except NotUnderstood:
        return [exact]
    if as_chore and (chore := heard.chore(ground)):
        return [chore]
    if senseless and (best := heard.readings(ground)[0]).belief >= SURE and isinstance(best.outcome, Grounded):
        return [best]
    if not refused:
        return [exact]
    mended = heard.mended(ground)
    return [mended] if mended else _decided(heard.readings(ground), exact, guess=guess)


def first_fitting(trees: Iterable[Clause], ground: Grounder) -> Reading:
    """Each of the grammar's trees is another way of telling verbs from nouns and adjectives."""
    failures = []
    for tree in islice(trees, _MAX_TREES):
        reading = Reading(tree, attempt(ground, tree))
        if isinstance(reading.outcome, Grounded):
            return reading
        failures.append(reading)
    return failures[0]


def with_model(world: World, folder: str | os.PathLike[str]) -> World:
    """The world, to be spoken of with another learned parser, which is checked now."""
    from wayword.grounding.neural.onnx_model import load_model

    load_model(Path(folder))
    return replace(world, parser_source=str(Path(folder).resolve()))


def _heard(text: str, world: World) -> Text:
    from wayword.grounding.neural.onnx_model import SHIPPED, load_model
    from wayword.grounding.neural.readings import Text

    return Text(text, world, load_model(Path(world.parser_source or SHIPPED)))


def _decided(readings: list[Reading], refusal: Reading, *, guess: bool) -> list[Reading]:
    best = readings[0]
    if isinstance(best.outcome, NotUnderstood):
        own, grammars = str(best.outcome), str(refusal.outcome)
        adds_little = best.belief < LIKELY or own in grammars or refusal.tree or "endless" in grammars
        return [Reading(None, NotUnderstood(grammars if adds_little else f"{own} {grammars}"))]
    needed = SURE if isinstance(best.outcome, Grounded) else LIKELY  # to say that a thing is absent moves no robot
    if best.belief >= (WORTH_GUESSING if guess else needed):
        doubt = ["That is a guess."] if best.belief < needed else []
        return [Reading(best.tree, best.outcome, best.belief, (*best.notes, *doubt))]
    offered = [each for each in readings if each.belief >= WORTH_ASKING and isinstance(each.outcome, Grounded)]
    if len(offered) > 1 and not guess:
        return offered
    unsure = f' I am not sure enough that it means "{say(best.tree)}".' if best.tree and offered else ""
    return [Reading(None, NotUnderstood(f"{refusal.outcome}{unsure}"))]
