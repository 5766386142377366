"""Teach words and skills without logical forms. Each method is a module here, imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from wayword.teaching.exploring import Explored, explore, load_explored
    from wayword.teaching.probing import (
        Example,
        LearnedCheck,
        SimulatedRobot,
        learn_check,
        load_check,
        simulated_example,
    )
    from wayword.teaching.sketches import Skills, learn_sketches, load_skills

_MODULES: dict[str, str] = {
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
    "Example",
    "Explored",
    "LearnedCheck",
    "SimulatedRobot",
    "Skills",
    "explore",
    "learn_check",
    "learn_sketches",
    "load_check",
    "load_explored",
    "load_skills",
    "simulated_example",
]


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
