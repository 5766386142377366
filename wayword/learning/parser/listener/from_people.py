"""Lessons from text that people wrote: ALFRED's goals, Lang2LTL, HuRIC, and CLINC (Larson et al. 2019)."""

from __future__ import annotations

import json
import random
import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from wayword.grammar.generate.from_trees import say
from wayword.grounding.neural.chores import chore_tree
from wayword.grounding.neural.labels import CHORES
from wayword.learning.parser.corpus.alfred import Goal
from wayword.learning.parser.listener.corruptions import content_words, less_a_span
from wayword.learning.parser.listener.from_frames import parsed
from wayword.learning.parser.listener.lessons import Lesson, pair, tidied
from wayword.worlds.lexicon.spelling import name_parts

TEST_ONE_IN = 5
# These may be a robot's job, or a turn in a conversation with one.
_LEFT_OUT = ("smart_home", "find_phone", "yes", "no", "maybe", "cancel", "repeat")
_ACTS = {
    **dict.fromkeys(("thank_you", "greeting", "goodbye"), "thanks"),
    **dict.fromkeys(("reminder_update", "todo_list_update"), "later"),
}
_LONGEST_BARE_CHORE = 9  # words; a longer one mostly describes its things, which a chore leaves out


def assistant_requests(folder: Path, *, for_testing: bool = False) -> list[Lesson]:
    rows = map(json.loads, (folder / "train.jsonl").read_text("utf-8").splitlines())
    return [
        Lesson(row["text"], _ACTS.get(row["intent"], "beyond"))
        for row in rows
        if row["intent"] not in _LEFT_OUT and (zlib.crc32(row["text"].encode()) % TEST_ONE_IN == 0) == for_testing
    ]


def assistant_lessons(request: Lesson, chance: random.Random) -> Iterator[Lesson]:
    yield request
    if chance.random() < 0.5:
        yield from (pair(request.text, read.wording, agrees=False) for read in parsed(request.text)[:1])


def chore_lessons(goal: Goal, other: Goal, chance: random.Random) -> Iterator[Lesson]:
    """`other` lends a wrong task or kind."""
    text, kind = tidied(goal.text), chance.random()
    if len(text.split()) <= _LONGEST_BARE_CHORE and kind < 0.8 and _is_as_labelled(goal):
        place = chance.randrange(2)
        wrong = replace(goal, kinds=(*goal.kinds[:place], other.kinds[place], *goal.kinds[place + 1 :]))
        if chance.random() < 0.5 and not {goal.chore, other.chore} & {"examine", "carry in"}:
            wrong = replace(goal, chore=other.chore)
        read = goal if kind < 0.5 else wrong
        yield pair(goal.text, _said(read), agrees=read == goal)
    elif kind < 0.3 and (rest := less_a_span(text, content_words(text), chance)):
        yield pair(goal.text, rest, agrees=False)
    else:
        yield Lesson(goal.text, "request", is_marked=True)


def _is_as_labelled(goal: Goal) -> bool:
    """Many goals leave out or contradict a part of their label."""
    said = goal.text.lower()
    is_named = all(any(part in said for part in name_parts(kind)) for kind in goal.kinds if kind)
    return is_named and ("two" in said) == (goal.chore == "place two") and goal.sliced == ("slice" in said)


def _said(goal: Goal) -> str:
    thing, place, carrier = (" ".join(name_parts(kind)) for kind in goal.kinds)
    return say(chore_tree(CHORES.index(goal.chore), int(goal.sliced), thing, place, carrier))
