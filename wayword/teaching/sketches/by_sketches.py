"""Teaching skills by sketches: each task is a list of symbols, and only its end is rewarded."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any, get_args

from wayword.logic.errors import InputError

if not (find_spec("torch") and find_spec("safetensors") and find_spec("gymnasium")):
    raise InputError("learning from sketches needs torch and gymnasium: in the checkout, run `pip install '.[rl]'`")

from wayword.learning.saving import check_destination
from wayword.learning.training import Progress
from wayword.teaching.environments import Source, maker
from wayword.teaching.sketches import policies
from wayword.teaching.sketches.actor_critic import success_rates, train_policy
from wayword.teaching.sketches.policies import SYMBOL_STEPS, Layout, Sharing, Sketches, SketchPolicy
from wayword.teaching.sketches.rollouts import Players
from wayword.teaching.world_environment import WorldTasks
from wayword.worlds.files import read_text
from wayword.worlds.formats.documents import parse_document
from wayword.worlds.formats.faults import Fault, wrong_type

EPISODES = 100_000
MAX_TASKS, MAX_SYMBOLS = 1000, 50  # in all, and in one sketch
_Path = str | os.PathLike[str]


@dataclass(frozen=True, slots=True)
class Performance:
    won: bool
    parts: tuple[tuple[str, tuple[Any, ...]], ...]  # each symbol that was reached, with its actions or a world's steps


@dataclass(frozen=True, slots=True)
class Skills:
    policy: SketchPolicy

    @property
    def sketches(self) -> Sketches:
        """Those that it was trained on."""
        return self.policy.layout.sketches

    def success(
        self, env: Source, sketches: Sketches | _Path | None = None, *, episodes: int = 100, seed: int = 0
    ) -> dict[str, float]:
        """The share of episodes won in each task. The sketches may be new ones, of known symbols."""
        _require_positive(episodes=episodes)
        given = self.sketches if sketches is None else read_sketches(sketches)
        with closing(Players(maker(env, given), seed)) as players:
            return success_rates(self.policy, players, given, episodes)

    def perform(self, env: Source, task: str, sketch: Sequence[str] | None = None, *, seed: int = 0) -> Performance:
        """One episode. A task that it was not trained on needs a sketch."""
        if sketch is None and task not in self.sketches:
            raise InputError(f"{task!r} needs a sketch; those trained on are: {', '.join(map(repr, self.sketches))}")
        symbols = self.sketches[task] if sketch is None else read_sketches({task: sketch})[task]
        program, make = self.policy.program(task, symbols), maker(env, [task])
        with closing(Players(make, seed)) as players:
            played = players.play(self.policy, [task], [program])
        actions = make.steps if isinstance(make, WorldTasks) else players.actions
        by_stage: dict[int, list[Any]] = {}
        for turn in played.turns:
            if (choice := int(turn.choices)) != self.policy.stop:
                by_stage.setdefault(int(turn.stages), []).append(actions[choice])
        names = symbols if self.policy.layout.sharing == "modular" else [task]
        return Performance(played.won[0], tuple((names[stage], tuple(done)) for stage, done in by_stage.items()))

    def save(self, path: _Path) -> None:
        check_destination(Path(path))
        policies.save_policy(Path(path), self.policy)


def learn_sketches(
    sketches: Sketches | _Path,
    env: Source,
    *,
    episodes: int = EPISODES,
    symbol_steps: int = SYMBOL_STEPS,
    sharing: Sharing = "modular",
    seed: int = 0,
    out: _Path | None = None,
    progress: Callable[[Progress], object] | None = None,
) -> Skills:
    """The environment is told the task by `reset(options={"task": NAME})`, and ends a won episode with a reward."""
    _require_positive(episodes=episodes, symbol_steps=symbol_steps)
    if sharing not in get_args(Sharing):
        raise InputError(f"sharing is one of {', '.join(get_args(Sharing))}, not {sharing!r}")
    if out is not None:
        check_destination(Path(out))
    given = read_sketches(sketches)
    with closing(Players(maker(env, given), seed)) as players:
        players.require_tasks(given)
        layout = Layout(given, players.signature, players.inputs, len(players.actions), sharing, symbol_steps)
        skills = Skills(train_policy(players, layout, episodes, seed, progress))
    if out is not None:
        skills.save(out)
    return skills


def load_skills(path: _Path) -> Skills:
    return Skills(policies.load_policy(Path(path)))


def read_sketches(source: Sketches | _Path) -> dict[str, tuple[str, ...]]:
    """A YAML or JSON file, or the mapping that it would hold. A sketch is a list, or text with commas."""
    if isinstance(source, str | os.PathLike):
        document = parse_document(read_text(source), Path(source))
        with document.blamed():
            return _checked(document.data)
    try:
        return _checked(source)
    except Fault as fault:
        raise InputError(f"the sketches: {fault}") from None


def _checked(data: object) -> dict[str, tuple[str, ...]]:
    if not isinstance(data, Mapping) or not 0 < len(data) <= MAX_TASKS:
        raise wrong_type((), f"a mapping from 1 to {MAX_TASKS:,} tasks to their symbols", data)
    sketches = {}
    for task, sketch in data.items():
        symbols = sketch.split(",") if isinstance(sketch, str) else sketch
        if not isinstance(symbols, Sequence) or not 0 < len(symbols) <= MAX_SYMBOLS:
            raise wrong_type((str(task),), f"a list of 1 to {MAX_SYMBOLS} symbols", sketch)
        for number, symbol in enumerate(symbols):
            if not (isinstance(symbol, str) and symbol.strip()):
                raise wrong_type((str(task), number)[: 1 + (symbols is sketch)], "a symbol's name", symbol)
        sketches[str(task)] = tuple(symbol.strip() for symbol in symbols)
    return sketches


def _require_positive(**counts: int) -> None:
    for name, value in counts.items():
        if value < 1:
            raise InputError(f"{name} must be 1 or more, not {value}")
