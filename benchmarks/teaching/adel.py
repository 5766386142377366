"""Teaching by description, beside the same learner taught by demonstrations and by rewards, in as many episodes."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

import wayword
from benchmarks.teaching import houses
from benchmarks.teaching.teacher import Teacher, point_of, wish
from wayword.logic.formulas import Step
from wayword.results import Result
from wayword.teaching import teach_by_description
from wayword.teaching.words.by_description import perform, saved
from wayword.teaching.words.deeds import Act, Deed, Stage
from wayword.teaching.words.lexicon_files import continued
from wayword.teaching.words.pupil import Pupil
from wayword.teaching.words.word_meanings import Evidence
from wayword.worlds.house.model import House

EPISODES = (100, 300, 1000)  # the last gives the headline
_ACTS = {
    "pick": Act("holding"), "put": Act("placed"), "give": Act("placed"), "open": Act("open"),
    "close": Act("open", False), "switch_on": Act("switched_on"), "switch_off": Act("switched_on", False),
    "wash": Act("clean"), "heat": Act("hot"), "cool": Act("cold"), "slice": Act("sliced"),
}  # fmt: skip

Request = tuple[House, Step, str]


def measure(data: Path | None, quick: bool, seeds: Sequence[int]) -> dict[str, Any]:
    marks = EPISODES[:1] if quick else EPISODES
    runs = [_run(seed, marks, 20 if quick else 200) for seed in seeds]
    details: dict[str, Any] = {"episodes": list(marks), "requests": runs[0]["description"][0].total()}
    for method in runs[0]:
        for name, verdict in (method, "right"), (f"{method}_wrong_plans", "wrong"):
            shares = [[each[verdict] / each.total() for each in run[method]] for run in runs]
            details[name] = [round(fmean(column), 4) for column in zip(*shares, strict=True)]
    details["by_seed"] = [run["description"][-1]["right"] / details["requests"] for run in runs]
    return {"adel": details["description"][-1], "adel_details": details}


def _run(seed: int, marks: Sequence[int], tests: int) -> dict[str, list[Counter[str]]]:
    chance = random.Random(seed)
    school, elsewhere = ([houses.house(chance) for _ in range(8)] for _ in range(2))
    teacher = Teacher(seed, school[0])

    def request(worlds: Sequence[House]) -> Request:
        step = wish(chance, world := chance.choice(worlds))
        return world, step, teacher.say(step, world)

    requests = [request(school) for _ in range(marks[-1])]
    held_out = [request(elsewhere) for _ in range(tests)]
    stages = {id(world): Stage(world) for world in school}
    shown, paid = Pupil(Evidence(), random.Random(seed)), Pupil(Evidence(), random.Random(seed))
    verdicts: dict[str, list[Counter[str]]] = {"description": [], "imitation": [], "reward_only": []}
    with TemporaryDirectory() as folder:
        files = {method: Path(folder) / f"{method}.yaml" for method in verdicts}
        for start, end in zip([0, *marks], marks, strict=False):
            texts = [text for _, _, text in requests]
            teach_by_description(
                teacher, school, out=files["description"], episodes=end - start, requests=texts, seed=seed
            )
            for world, step, text in requests[start:end]:
                stage = stages[id(world)]
                shown.hear(text, _demonstration(step, stage), stage)
                if (done := perform(paid.deeds(stage, text), stage)) and point_of(done[1].steps) == step:
                    paid.hear(text, done[0], stage)
            for method, pupil in ("imitation", shown), ("reward_only", paid):
                saved(pupil.evidence, school[0], files[method])
            for method, file in files.items():
                taught = {id(world): continued(world, file) for world in elsewhere}
                results = ((wayword.plan(text, taught[id(world)]), step) for world, step, text in held_out)
                verdicts[method].append(Counter(_verdict(*each) for each in results))
    return verdicts


def _demonstration(step: Step, stage: Stage) -> Deed:
    visit = Act("robot_in" if stage.world.objects[step.args[0]] == "room" else "near")
    deed = stage.deed(_ACTS.get(step.action, visit), step.args)
    assert deed
    return deed


def _verdict(result: Result, wanted: Step) -> str:
    if result.status != "plan":
        return "refused"
    return "right" if result.steps and point_of(result.steps) == wanted else "wrong"
