"""Lang2LTL's utterances (Liu et al. 2023): each place's first mention is a job, labelled by the formula's pattern."""

from __future__ import annotations

import csv
import random
import re
import zlib
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from wayword.grounding.neural.labels import TIMES
from wayword.learning.parser.corpus.generating import finished
from wayword.learning.parser.corpus.nouns import Nouns
from wayword.learning.parser.examples import Example, Job, Mention, Token, new_job

DEVELOPMENT_ONE_IN = 10
# The places are called a, b, c, d and h, and "a" is also an article.
PLACE = re.compile(
    r"\b(?:[bcdh]|a(?! (?:single|total|maximum|minimum|specific|strict|particular|certain|visit to)\b))\b"
)
_ORDERS = {"sequenced_visit": "after", "ordered_visit": "not before", "strictly_ordered_visit": "once each"}
_BOUNDS = {"lower": ("at least", "more than", -1), "upper": ("at most", "fewer than", 1), "exact": ("exactly", "", 0)}
# Which of the two places is the job, its mood, and its tie to the other.
_TIES = {
    "past_avoidance": (0, "never", "until"),
    "wait": (0, "keep", "until"),
    "future_avoidance": (1, "never", "whenever"),
    "delayed_reaction": (1, "do", "whenever"),
    "prompt_reaction": (1, "do", "whenever next"),
    "bound_delay": (1, "do", "only next"),
}
_SYNONYMS = (
    (
        "go to",
        "visit",
        "reach",
        "move to",
        "head to",
        "get to",
        "travel to",
        "navigate to",
        "make your way to",
        "enter",
    ),
    ("going to", "visiting", "reaching", "moving to", "entering"),
    ("avoid", "stay away from", "keep away from", "stay out of"),
    ("avoiding", "staying away from", "keeping away from", "not visiting"),
    ("see", "observe", "arrive at"),
)
_COLOURS = ("red", "blue", "green", "yellow", "orange", "purple")


@dataclass(frozen=True, slots=True)
class Utterance:
    text: str
    pattern: str
    places: tuple[str, ...]  # one for each visit, in a pattern that counts them
    formula: str

    @property
    def for_development(self) -> bool:
        return zlib.crc32(self.text.encode()) % DEVELOPMENT_ONE_IN == 1


def read_utterances(path: Path) -> list[Utterance]:
    with path.open(encoding="utf-8", newline="") as file:
        return [
            Utterance(
                " ".join(row["utterance"].split()),
                row["pattern_type"],
                tuple(re.findall(r"\w", row["props"])),
                row["ltl_formula"],
            )
            for row in csv.DictReader(file)
        ]


def example(utterance: Utterance, nouns: Nouns, chance: random.Random) -> Example | None:
    """With new names for the places. None if the words cannot be aligned with the formula."""
    style = chance.random()
    names = [f"{colour} room" for colour in chance.sample(_COLOURS, 5)]
    names = names if style < 0.1 else [nouns.draw("room", chance) for _ in names]
    named = dict(zip("abcdh", names, strict=True))
    tokens: list[Token] = []
    jobs: dict[str, Job] = {}
    text = PLACE.sub(lambda found: f"@{found[0]}", utterance.text)
    for phrases in _SYNONYMS:
        if chance.random() < 0.3:
            text = re.sub(rf"\b({'|'.join(phrases)})(?= @)", chance.choice(phrases), text)
    for word in text.split():
        if word[0] != "@":
            tokens.append(Token(word))
            continue
        mention = Mention("room", [Token(part) for part in ["the"] * (style < 0.75) + named[word[1]].split()])
        tokens += mention.tokens
        jobs.setdefault(word[1], new_job("go")).roles.setdefault("object", mention)
    if set(jobs) != set(utterance.places) or not _relate(
        utterance, [jobs[p] for p in dict.fromkeys(utterance.places)], tokens
    ):
        return None
    return finished(tokens, list(jobs.values()), names)


def _relate(utterance: Utterance, jobs: list[Job], tokens: list[Token]) -> bool:
    pattern = utterance.pattern
    if pattern in _ORDERS:
        for earlier, later in pairwise(jobs):
            later.classes["order"], later.follows = _ORDERS[pattern], earlier
    elif pattern in _TIES:
        main, mood, tie = _TIES[pattern]
        jobs[main].classes |= {"mood": mood, "tie": tie}
        jobs[main].depends, jobs[1 - main].classes["mood"] = jobs[1 - main], "test"
    elif bound := _BOUNDS.get(pattern.partition("_")[0]):
        for name, count in ((bound[0], len(utterance.places)), (bound[1], len(utterance.places) + bound[2])):
            if numbers := [token for token in tokens if TIMES.get(token.text) == count]:
                jobs[0].classes["bound"], numbers[0].tag = name, "number"
                return True
        return False
    elif pattern == "global_avoidance":
        for job in jobs:
            job.classes["mood"] = "never"
    elif "order" in utterance.text:
        for earlier, later in pairwise(sorted(jobs, key=lambda job: tokens.index(job.roles["object"].tokens[0]))):
            later.classes["order"], later.follows = "any order", earlier
    return True
