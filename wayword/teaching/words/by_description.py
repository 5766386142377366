"""Teach by description (ILIAD; ADEL, Nguyen et al. 2021): the robot acts, and the teacher only says what it did."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import msgspec

from wayword.grammar.parsing import parse_reference
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.outcomes import Talk
from wayword.grounding.questions import things_named
from wayword.grounding.translating import MAX_WORDS
from wayword.learning.records import decoded, records
from wayword.logic.errors import InputError
from wayword.planning import checked_world, plan_goal
from wayword.results import Result
from wayword.teaching.words.deeds import Deed, Stage
from wayword.teaching.words.lexicon_files import Source, continued, with_section
from wayword.teaching.words.pupil import Pupil
from wayword.teaching.words.sentence_patterns import phrasebook
from wayword.teaching.words.word_meanings import Evidence, Hearing
from wayword.worlds.files import write_text
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

Teacher = Callable[[Result], str | None]

EPISODES = 300
_PLANNING_SECONDS = 5.0
_MOST_ATTEMPTS = 12  # at finding something that can be done, in one episode
_CARRY_ON = 0.5  # how often an episode starts where the last one ended, so that things are seen in new places


@dataclass(frozen=True)
class Taught:
    world: World = field(repr=False)  # the first world, with the new lexicon
    descriptions: int  # in this lesson and earlier ones
    words: dict[str, list[str]]  # each with the meanings that it may still have
    sentences: dict[str, str]
    unsure: list[str]

    def __str__(self) -> str:
        lines = [f"{word}: {' or '.join(meanings)}" for word, meanings in self.words.items()]
        lines += [f"{said}: {meant}" for said, meant in self.sentences.items()]
        learned = "".join(f"\n  {line}" for line in lines) or " nothing yet."
        unsure = f"\nNot yet sure of: {', '.join(self.unsure)}." if self.unsure else ""
        return f"From {self.descriptions} description{'s' * (self.descriptions != 1)} I have learned:{learned}{unsure}"


def teach_by_description(
    teacher: Teacher,
    worlds: World | Iterable[World],
    *,
    out: Source,
    episodes: int = EPISODES,
    requests: Sequence[str] = (),
    about: Sequence[str] = (),
    seed: int = 0,
) -> Taught:
    """Learns the teacher's words, and saves them to the lexicon file `out`. A later lesson carries on from there.

    The teacher is given what the robot did, and says it in words. None passes an episode over, and EOFError ends the
    lesson. `requests` are things that the teacher might ask for. `about` names the things to practise on.
    """
    if episodes < 1:
        raise InputError(f"a lesson needs at least 1 episode, not {episodes}")
    stages = [Stage(continued(world, out)) for world in listed(worlds)]
    topics = [_topic([about] if isinstance(about, str) else about, stage.world) for stage in stages]
    if about and not any(topics):
        raise InputError(f"there is nothing here that fits {', '.join(map(repr, about))}")
    evidence = heard_before(Path(out), stages[0].world)
    chance = random.Random(f"{seed} {len(evidence.hearings)}")
    pupil, current = Pupil(evidence, chance), list(stages)
    try:
        for _ in range(episodes):
            index, request = chance.randrange(len(stages)), pupil.request(requests)
            for stage in dict.fromkeys([current[index], stages[index]]):
                if done := perform(pupil.deeds(stage, request, topics[index]), stage):
                    break
            else:
                raise InputError(f"{stage.world.name}: the robot can do nothing here that it has a verb for")
            pupil.hear(_described(teacher, done[1]), done[0], stage)
            current[index] = Stage(done[1].world) if chance.random() < _CARRY_ON else stages[index]
    except EOFError:
        pass
    finally:  # what has been said is kept, whatever ends the lesson
        taught = saved(evidence, stages[0].world, out)
    return taught


def listed(worlds: World | Iterable[World]) -> list[World]:
    given = [worlds] if isinstance(worlds, str) or not isinstance(worlds, Iterable) else list(worlds)
    if not given:
        raise InputError("there is no world to teach in")
    return [checked_world(world) for world in given]


def perform(deeds: Iterable[Deed], stage: Stage) -> tuple[Deed, Result] | None:
    """The first of the deeds that has a plan."""
    for deed in islice(deeds, _MOST_ATTEMPTS):
        if (result := plan_goal(deed.goal, stage.world, timeout=_PLANNING_SECONDS)).steps:
            return deed, result
    return None


def saved(evidence: Evidence, world: World, out: Source) -> Taught:
    book = phrasebook(evidence)
    if evidence.hearings:
        lines = (msgspec.json.encode(each).decode() for each in evidence.hearings)
        write_text(_notes(Path(out)), "".join(f"{line}\n" for line in lines))
        world = with_section(world, out, "taught", msgspec.to_builtins(book))
    return Taught(world, len(evidence.hearings), book.words, book.sentences, book.unsure)


def _described(teacher: Teacher, result: Result) -> str | None:
    said = teacher(result)
    if said is not None and not isinstance(said, str):
        raise InputError(f"a teacher answers with text or None; this one gave {type(said).__name__}")
    if said and (len(said.split()) > MAX_WORDS or len(said) > 20 * MAX_WORDS):
        raise InputError(f"a description has a limit of {MAX_WORDS} words")
    return said and said.encode(errors="replace").decode().strip()


def _notes(out: Path) -> Path:
    return out.with_suffix(".heard.jsonl")


def heard_before(out: Path, world: World) -> Evidence:
    """The notes of the lessons that made the world's lexicon."""
    notes = _notes(Path(world.lexicon_source or out))
    if lexicon_of(world).entries.phrasebook is None:
        return Evidence()
    if not notes.exists():
        raise InputError(
            f"{notes}: the notes of earlier lessons are missing; remove the `taught` section to start anew"
        )
    evidence = Evidence()
    for place, line in records(notes):
        try:
            evidence.add(decoded(line, Hearing))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return evidence


def _topic(about: Sequence[str], world: World) -> set[str]:
    found: set[str] = set()
    for words in about:
        try:
            reference = next(parse_reference(words, lexicon_of(world)))
            found.update(things_named(reference, world, Talk()))
        except (NotUnderstood, StopIteration):
            raise InputError(f"I cannot tell which things {words!r} means") from None
    return found
