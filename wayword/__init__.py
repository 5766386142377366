"""English in, a checked robot plan out."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from wayword.grammar.refusal import NotUnderstood
from wayword.logic.errors import InputError

if TYPE_CHECKING:
    from wayword.adapting import adapt
    from wayword.batches import plan_many
    from wayword.checking import check_plan
    from wayword.demonstrations import demonstration
    from wayword.describing import describe
    from wayword.exports.behavior_trees import to_behavior_tree_xml, to_py_trees
    from wayword.exports.exporting import to_pddl, to_sequential_plan, to_unified_planning
    from wayword.exports.timed_plans import to_timed_plan
    from wayword.learning.parser.user_training import train_parser
    from wayword.planner.engines.registry import register_engine
    from wayword.planning import load_world, parse, plan, plan_goal, understand
    from wayword.results import Option, Result
    from wayword.session.conversation import Conversation
    from wayword.session.run import Run
    from wayword.worlds.world import World

# onnxruntime's builds report to Microsoft unless this is set before they are loaded.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = [
    "Conversation",
    "InputError",
    "NotUnderstood",
    "Option",
    "Result",
    "Run",
    "World",
    "adapt",
    "check_plan",
    "demonstration",
    "describe",
    "load_world",
    "parse",
    "plan",
    "plan_goal",
    "plan_many",
    "register_engine",
    "to_behavior_tree_xml",
    "to_pddl",
    "to_py_trees",
    "to_sequential_plan",
    "to_timed_plan",
    "to_unified_planning",
    "train_parser",
    "understand",
]

# Imported on first use: a command pays only for what it needs, and is ready for Ctrl-C from its start.
_LAZY = {
    **dict.fromkeys(["load_world", "parse", "plan", "plan_goal", "understand"], "wayword.planning"),
    **dict.fromkeys(["Option", "Result"], "wayword.results"),
    "World": "wayword.worlds.world",
    "Run": "wayword.session.run",
    "Conversation": "wayword.session.conversation",
    "adapt": "wayword.adapting",
    "demonstration": "wayword.demonstrations",
    "describe": "wayword.describing",
    "plan_many": "wayword.batches",
    "register_engine": "wayword.planner.engines.registry",
    "to_pddl": "wayword.exports.exporting",
    "to_sequential_plan": "wayword.exports.exporting",
    "to_unified_planning": "wayword.exports.exporting",
    "to_timed_plan": "wayword.exports.timed_plans",
    "check_plan": "wayword.checking",
    **dict.fromkeys(["to_behavior_tree_xml", "to_py_trees"], "wayword.exports.behavior_trees"),
    "train_parser": "wayword.learning.parser.user_training",
}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'wayword' has no attribute {name!r}")
    return globals().setdefault(name, getattr(import_module(_LAZY[name]), name))


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
