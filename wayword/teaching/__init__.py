"""Teach words and skills without logical forms. Each method is a module here, imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wayword.teaching.edits.by_edit import Edit, load_edit, teach_edit, train_edit_reader
    from wayword.teaching.exploring.by_exploring import Explored, explore, load_explored
    from wayword.teaching.exploring.continuous.by_ensemble import ExploredSpace, explore_with_ensemble, load_ensemble
    from wayword.teaching.probing.by_probing import (
        Example,
        LearnedCheck,
        SimulatedRobot,
        learn_check,
        load_check,
        simulated_example,
    )
    from wayword.teaching.probing.task_policy import TaskPolicy, check_reward, learn_policy
    from wayword.teaching.sketches.by_sketches import Skills, learn_sketches, load_skills
    from wayword.teaching.words.by_definition import define, save_verbs
    from wayword.teaching.words.by_description import Taught, teach_by_description
    from wayword.teaching.words.by_examples import teach_by_examples
    from wayword.teaching.words.by_rewards import teach_by_rewards
    from wayword.teaching.words.inferred import Inferred

_MODULES: dict[str, str] = {
    **dict.fromkeys(["Taught", "teach_by_description"], "words.by_description"),
    **dict.fromkeys(["Edit", "load_edit", "teach_edit", "train_edit_reader"], "edits.by_edit"),
    **dict.fromkeys(["teach_by_examples"], "words.by_examples"),
    **dict.fromkeys(["Inferred"], "words.inferred"),
    **dict.fromkeys(["teach_by_rewards"], "words.by_rewards"),
    **dict.fromkeys(["define", "save_verbs"], "words.by_definition"),
    "Explored": "exploring.by_exploring",
    "explore": "exploring.by_exploring",
    "load_explored": "exploring.by_exploring",
    **dict.fromkeys(["ExploredSpace", "explore_with_ensemble", "load_ensemble"], "exploring.continuous.by_ensemble"),
    "Example": "probing.by_probing",
    "LearnedCheck": "probing.by_probing",
    "SimulatedRobot": "probing.by_probing",
    "learn_check": "probing.by_probing",
    "load_check": "probing.by_probing",
    "simulated_example": "probing.by_probing",
    **dict.fromkeys(["TaskPolicy", "check_reward", "learn_policy"], "probing.task_policy"),
    "Skills": "sketches.by_sketches",
    "learn_sketches": "sketches.by_sketches",
    "load_skills": "sketches.by_sketches",
}
__all__ = [
    "Edit",
    "Example",
    "Explored",
    "ExploredSpace",
    "Inferred",
    "LearnedCheck",
    "SimulatedRobot",
    "Skills",
    "TaskPolicy",
    "Taught",
    "check_reward",
    "define",
    "explore",
    "explore_with_ensemble",
    "learn_check",
    "learn_policy",
    "learn_sketches",
    "load_check",
    "load_edit",
    "load_ensemble",
    "load_explored",
    "load_skills",
    "save_verbs",
    "simulated_example",
    "teach_by_description",
    "teach_by_examples",
    "teach_by_rewards",
    "teach_edit",
    "train_edit_reader",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
