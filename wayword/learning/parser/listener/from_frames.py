"""Lessons whose readings are in the frame parser's wording: its labels, true or corrupted, and its own mistakes."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.neural.decoding import Labelling, labellings
from wayword.grounding.neural.frame_trees import worded
from wayword.grounding.neural.labels import CLASSES, POINTERS
from wayword.grounding.neural.onnx_model import Scores, load_model, normalised
from wayword.grounding.neural.tokenizing import Word, noun_marks, split
from wayword.learning.parser.corpus.generating import knowing
from wayword.learning.parser.examples import UNLABELLED, Example
from wayword.learning.parser.listener.corruptions import BROKEN, THING, content_words, corrupted
from wayword.learning.parser.listener.lessons import Lesson, pair, unmarked
from wayword.learning.parser.listener.sentences import NO_REQUEST, Group
from wayword.worlds.formats import load_world
from wayword.worlds.world import World

_GLUED = re.compile(r"'\w+|n'?t|[,.!?;:]|\.\.\.|[sm]|re|ve|ll")
_NEAR_ACTS = ("wash", "open", "on", "off", "heat", "pick", "fetch", "empty")
_ON_THE_WAY = ("go", "pick")  # people name these steps of an errand, or leave them unsaid
_ALSO_SAID_IN_FRAMES = re.compile(r"\b(?:throw|find|take|give|bring|look|visit|return|leave|move|unload|keep)\b")


class Framed(NamedTuple):
    wording: str
    jobs: tuple[tuple[str, ...], ...]  # the classes and roles of each
    things: frozenset[str]  # the content words of its mentions


@cache
def _house() -> World:
    return load_world("flat")


def _framed(words: Sequence[Word], labelling: Labelling) -> Framed | None:
    try:
        wording = worded(words, labelling, _house())
    except NotUnderstood:
        return None
    jobs = tuple((f.act, f.mood, f.order, f.tie, f.bound, *f.roles) for f in labelling.frames)
    mentioned = " ".join(words[position - 1].text for span in labelling.spans.values() for position in span.positions)
    return Framed(wording, jobs, frozenset(content_words(mentioned)))


def _true_labelling(example: Example) -> Labelling:
    def certain(labels: Sequence[int], size: int) -> np.ndarray[tuple[int, ...], np.dtype[np.float32]]:
        return normalised(np.eye(size, dtype=np.float32)[[0 if each == UNLABELLED else each for each in labels]] * 30)

    classes = {
        name: certain(row, len(CLASSES[name]))
        for name, row in zip(CLASSES, zip(*example.classes, strict=True), strict=True)
    }
    pointers = {
        name: certain(row, len(row)) for name, row in zip(POINTERS, zip(*example.pointers, strict=True), strict=True)
    }
    unused = np.zeros(1, np.float32)
    return next(labellings(example.words, Scores(classes, pointers, unused, unused, unused)))


def _spelt_out(tokens: Sequence[str]) -> tuple[str, list[Word]]:
    text, words = "", []
    for token in tokens:
        text += "" if not text or _GLUED.fullmatch(token) else " "
        words.append(Word(token, len(text), len(text) + len(token)))
        text += token
    return text, words


def labelled_lessons(example: Example, chance: random.Random) -> Iterator[Lesson]:
    """One pair from a sentence with true labels. What no tree can hold is a reason to disagree with the nearest."""
    text, words = _spelt_out(example.words)
    labelling = _true_labelling(example)
    if not labelling.frames:
        yield from (pair(text, each.wording, agrees=False) for each in parsed(text)[:1])
        return
    stand_ins = {"patrol": "go", "other": chance.choice(_NEAR_ACTS)}
    nearest = tuple(replace(frame, act=stand_ins.get(frame.act, frame.act)) for frame in labelling.frames)
    if not (framed := _framed(words, replace(labelling, frames=nearest))):
        return
    if nearest != labelling.frames or labelling.tagged("beyond"):
        yield pair(text, framed.wording, agrees=False)
    elif chance.random() < 0.55:
        yield pair(text, framed.wording, agrees=True)
    elif wrong := corrupted(framed.wording, text, [text], chance):
        yield pair(text, wrong, agrees=False)
    if chance.random() < 0.2:
        yield Lesson(text, "request")


@cache
def parsed(text: str, nouns: tuple[str, ...] = ()) -> list[Framed]:
    """The shipped frame parser's likeliest readings."""
    words, model = split(text), load_model()
    said = [word.text for word in words]
    scores = model.scores(said, noun_marks(said, knowing(nouns)), [False] * len(model.details.kinds))
    found: dict[str, Framed] = {}
    for _, labelling in zip(range(3), labellings(said, scores), strict=False):
        if (framed := _framed(words, labelling)) and not BROKEN.search(framed.wording):
            found.setdefault(framed.wording, framed)
    return list(found.values())


def parser_lessons(group: Group) -> Iterator[Lesson]:
    """The frame parser's own readings of a group's lines, where the group shows whether they are right."""
    nouns = tuple(thing.split()[-1] for thing in THING.findall(group.plain.lower()))
    meant = next(iter(parsed(group.plain, nouns)), None)
    if meant and not content_words(group.plain) - {"bring", "give", "take", "not", "but"} <= content_words(
        meant.wording
    ):
        meant = None
    has_no_frames = not parsed(group.plain, nouns) and not _ALSO_SAID_IN_FRAMES.search(group.plain)
    for code, line in group.lines:
        remarks = content_words(" ".join(re.findall(r"\{.*?\}", line)))
        for rank, read in enumerate(parsed(unmarked(line), nouns)[:2] if code in "RX" + NO_REQUEST else []):
            is_same = meant is not None and read.jobs == meant.jobs and read.things == meant.things
            if code in NO_REQUEST:
                yield from [pair(line, read.wording, agrees=False)] if rank == 0 else []
            elif code == "X":
                is_bare = meant is not None and read.jobs == meant.jobs
                if is_same or (is_bare and remarks and not remarks & (read.things - content_words(group.plain))):
                    yield pair(line, read.wording, agrees=False)
            elif is_same:
                yield pair(line, read.wording, agrees=True)
            elif any(act == "other" for act, *_ in read.jobs):
                continue  # the speaker's own verb, which may well be right
            elif has_no_frames or (meant and _deeds(read) != _deeds(meant)):
                yield pair(line, read.wording, agrees=False)


def _deeds(framed: Framed) -> set[tuple[str, bool]]:
    """Each act, and whether it is forbidden. To fetch is to put, and a step on the way is no deed."""
    deeds = {
        ("put" if act in ("fetch", "drop") else act, mood == "never")
        for act, mood, *_ in framed.jobs
        if mood in ("do", "never")
    }
    if any(mood in ("keep", "leave") for _, mood, *_ in framed.jobs):
        deeds.add(("keep", False))
    return {deed for deed in deeds if deed[0] not in _ON_THE_WAY or deed[1]} or deeds
