"""Teach words and skills without logical forms. Each method is a module here, imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wayword.teaching.description import Taught, teach_by_description
    from wayword.teaching.edits import Edit, load_edit, teach_edit, train_edit_reader
    from wayword.teaching.examples import teach_by_examples
    from wayword.teaching.exploring import Explored, explore, load_explored
    from wayword.teaching.inferred import Inferred
    from wayword.teaching.probing import (
        Example,
        LearnedCheck,
        SimulatedRobot,
        learn_check,
        load_check,
        simulated_example,
    )
    from wayword.teaching.rewards import teach_by_rewards
    from wayword.teaching.sketches import Skills, learn_sketches, load_skills
    from wayword.teaching.verbs import define, save_verbs

_MODULES: dict[str, str] = {
    **dict.fromkeys(["Taught", "teach_by_description"], "description"),
    **dict.fromkeys(["Edit", "load_edit", "teach_edit", "train_edit_reader"], "edits"),
    **dict.fromkeys(["teach_by_examples"], "examples"),
    **dict.fromkeys(["Inferred"], "inferred"),
    **dict.fromkeys(["teach_by_rewards"], "rewards"),
    **dict.fromkeys(["define", "save_verbs"], "verbs"),
    "Explored": "exploring",
    "explore": "exploring",
    "load_explored": "exploring",
    "Example": "probing",
    "LearnedCheck": "probing",
    "SimulatedRobot": "probing",
    "learn_check": "probing",
    "load_check": "probing",
    "simulated_example": "probing",
    "Skills": "sketches",
    "learn_sketches": "sketches",
    "load_skills": "sketches",
}
__all__ = [
    "Edit",
    "Example",
    "Explored",
    "Inferred",
    "LearnedCheck",
    "SimulatedRobot",
    "Skills",
    "Taught",
    "define",
    "explore",
    "learn_check",
    "learn_sketches",
    "load_check",
    "load_edit",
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
