"""ALFRED's goals (Shridhar et al. 2020) as chores, with each kind aligned to the word that best predicts it."""

from __future__ import annotations

import gzip
import json
import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wayword.grounding.neural.labels import CHORE_ROLES, CHORES, POINTERS
from wayword.grounding.neural.tokenizing import noun_marks, split
from wayword.learning.parser.corpus.generating import knowing
from wayword.learning.parser.examples import Example, unlabelled
from wayword.worlds.lexicon.spelling import name_parts

TASKS = {
    "pick_and_place_simple": "place",
    "pick_two_obj_and_place": "place two",
    "pick_and_place_with_movable_recep": "carry in",
    "pick_clean_then_place_in_recep": "clean",
    "pick_heat_then_place_in_recep": "heat",
    "pick_cool_then_place_in_recep": "cool",
    "look_at_obj_in_light": "examine",
}
DEVELOPMENT_ONE_IN = 25
_LEAST_LIFT = 3  # how much likelier a word must make a kind, to be aligned with it


@dataclass(frozen=True, slots=True)
class Goal:
    text: str
    chore: str
    sliced: bool
    kinds: tuple[str, ...]  # object, destination (or lamp), carrier; "" where there is none
    scene: frozenset[str]
    trial: str
    for_development: bool


def read_goals(folder: Path, split_name: str) -> list[Goal]:
    with gzip.open(folder / f"{split_name}.jsonl.gz", "rt", encoding="utf-8") as file:
        trials = [json.loads(line) for line in file]
    layouts = {plan: _layout(folder, plan) for plan in {trial["scene"]["floor_plan"] for trial in trials}}
    goals = []
    for trial in trials:
        gold, scene = trial["pddl_params"], trial["scene"]
        kinds = (gold["object_target"], gold["toggle_target"] or gold["parent_target"], gold["mrecep_target"])
        present = layouts[scene["floor_plan"]] | {pose["objectName"].split("_")[0] for pose in scene["object_poses"]}
        aside = zlib.crc32(trial["task"].encode()) % DEVELOPMENT_ONE_IN == 0
        chore, sliced = TASKS[trial["task_type"]], gold["object_sliced"]
        goals += [
            Goal(note["task_desc"].strip(), chore, sliced, kinds, present, trial["task"], aside)
            for note in trial["turk_annotations"]["anns"]
        ]
    return goals


def _layout(folder: Path, plan: str) -> frozenset[str]:
    objects, receptacles = (
        json.loads((folder / "layouts" / f"{plan}-{part}.json").read_bytes()) for part in ("objects", "openable")
    )
    return frozenset(objects) | {part for name in receptacles for part in name.split("|") if part.isalpha()}


def kinds_of(goals: Sequence[Goal]) -> list[str]:
    return sorted({"", *(kind for goal in goals for kind in goal.kinds)})


def examples(goals: Sequence[Goal], kinds: Sequence[str]) -> list[Example]:
    sentences = [[word.text for word in split(goal.text)] for goal in goals]
    seen = Counter(word for words in sentences for word in set(words))
    meant = Counter(item for goal in goals for item in enumerate(goal.kinds))
    both = Counter(
        (word, item)
        for goal, words in zip(goals, sentences, strict=True)
        for word in set(words)
        for item in enumerate(goal.kinds)
    )
    is_noun = knowing([" ".join(name_parts(kind)) for kind in kinds])
    found = []
    for goal, words in zip(goals, sentences, strict=True):
        example = unlabelled(words, noun_marks(words, is_noun))
        for item in enumerate(goal.kinds):
            shares = [(both[word, item] - 1) / (seen[word] + 10) for word in words]
            if not item[1] or max(shares) > _LEAST_LIFT * meant[item] / len(goals):
                place = shares.index(max(shares)) + 1 if item[1] else 0
                example.pointers[0][POINTERS.index(CHORE_ROLES[item[0]])] = place
        example.chore = (CHORES.index(goal.chore), int(goal.sliced), *map(kinds.index, goal.kinds))
        example.absent = tuple(i for i, kind in enumerate(kinds) if kind not in {"", *goal.scene, *goal.kinds})
        found.append(example)
    return found
