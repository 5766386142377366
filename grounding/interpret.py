"""The one reader: from text to utterances, and to the decision whether to act on them.

What the grammar reads whole needs no network. Anything else is proposed by the networks, and checked by the listener.
"""

from __future__ import annotations

import os
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING

from wayword.grammar import parsing
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import Interpretation, refused, settled
from wayword.grounding.exact import ExactReader
from wayword.grounding.implicatures import with_jobs_implied, with_somewhere_to_go
from wayword.grounding.outcomes import Grounder, Reading
from wayword.grounding.remarks import heeding_faults, remarks_in
from wayword.logic.deadline import Deadline
from wayword.logic.edits import Changing
from wayword.logic.instructions import OBJECT
from wayword.logic.utterances import Phrase, Report, SmallTalk
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.grounding.listening.hearing import Hearing

MAX_LEARNED_CHARACTERS = 600
_FINAL_REFUSALS = ("endless", "too long", "no request", "no such place")


def interpret(
    text: str,
    world: World,
    ground: Grounder,
    *,
    guess: bool = False,
    conversing: bool = False,
    changing: Changing = False,
    doubting: bool = False,
    deadline: Deadline | None = None,
) -> Interpretation:
    """`ground` tries an order on the world. `guess` acts where it would confirm or ask.

    If `conversing`, a report or a bare phrase is taken as such, and not searched for a request.
    If `changing`, the text is read as a change to an earlier instruction.
    If `doubting`, the grammar's reading has no plan, so the networks are asked for another.
    """
    reader = ExactReader(text, world, ground, changing)
    entries = lexicon_of(world).entries
    if (entries.phrasebook or entries.definitions) and (taught := _as_taught(reader)):
        return settled(taught, guess=guess)
    exact = reader.read()
    as_chore = guess and has_chores(world)
    if remarks_in(exact) and (heeded := heeding_faults(exact, world, ground)):
        found = settled(heeded, guess=guess)
    elif _needs_no_networks(exact, conversing=conversing or bool(changing)) and not (doubting or as_chore):
        found = settled(exact, guess=guess)
    elif len(text) > MAX_LEARNED_CHARACTERS or not any(map(str.isalpha, text)):
        found = settled(_unchecked(exact), guess=guess)
    else:
        try:
            found = _hearing(reader, deadline or Deadline()).interpretation(exact, guess=guess, doubting=doubting)
        except NotUnderstood as too_long:
            found = refused(too_long)
    if found.decision == "refuse" or changing:
        return found
    reading = with_somewhere_to_go(found.reading, ground)
    readings = [reading] if guess else with_jobs_implied(reading, ground)
    return replace(found, decision="ask" if readings[1:] else found.decision, readings=tuple(readings))


def may_mean_stop(text: str) -> float:
    """The listener's probability that the text tells the robot to stop. It needs no world, and a few milliseconds."""
    from wayword.grounding.listening.listener import load_listener
    from wayword.grounding.neural.tokenizing import words_of

    return load_listener().hear(words_of(text[:MAX_LEARNED_CHARACTERS])).acts["stop"]


def has_chores(world: World) -> bool:
    """Whether this is a world like those in which the frame parser learnt chores."""
    lexicon = lexicon_of(world)
    return lexicon.accepts("examine", {OBJECT, "under"}) and lexicon.accepts("put", {OBJECT, "in"})


def with_model(world: World, folder: str | os.PathLike[str]) -> World:
    """The world, to be spoken of with another frame parser, which is checked now."""
    from wayword.grounding.neural.onnx_model import load_model

    load_model(Path(folder))
    return replace(world, parser_source=str(Path(folder).resolve()))


def _needs_no_networks(exact: Reading, *, conversing: bool) -> bool:
    if not exact.fits:
        return isinstance(exact.outcome, NotUnderstood) and exact.outcome.code in _FINAL_REFUSALS
    if exact.tree is None:
        return conversing or not any(isinstance(each, Report | Phrase) for each in exact.utterances)
    # A conversation has a use for a question or a signal beside an order.
    return all(conversing and not isinstance(each, Report | Phrase | SmallTalk) for each in remarks_in(exact))


def _unchecked(exact: Reading) -> Reading:
    """With no listener to ask, a remark beside an order is a doubt."""
    return replace(exact, guesses=("I am not sure how the rest of that bears on it.",)) if remarks_in(exact) else exact


def _hearing(reader: ExactReader, deadline: Deadline) -> Hearing:
    began = monotonic()
    from wayword.grounding.listening.hearing import Hearing
    from wayword.grounding.listening.listener import load_listener

    listener = load_listener()
    deadline.extend(monotonic() - began)
    return Hearing(reader, listener, deadline, has_chores=has_chores(reader.world))


def _as_taught(reader: ExactReader) -> Reading | None:
    """Only the grammar reads a text that has taught words in it: nothing is guessed about them."""
    from wayword.grounding.translating import has_defined_verb, translated

    try:
        english = translated(reader.text, reader.world) if len(reader.text) <= parsing.MAX_CHARACTERS else None
    except NotUnderstood as refusal:
        return refused(refusal).reading
    if english is None and not has_defined_verb(reader.text, lexicon_of(reader.world)):
        return None
    reading = _unchecked(replace(reader, text=english or reader.text).read())
    if english is None:
        return reading
    note = f'I took that for "{english}".'
    if isinstance(reading.outcome, NotUnderstood):
        return replace(reading, outcome=NotUnderstood(f"{note} {reading.outcome}", reading.outcome.code))
    return replace(reading, notes=(note, *reading.notes))
