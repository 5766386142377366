"""A plan as a behaviour tree: a sequence with one action for each step."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING
from xml.etree import ElementTree

from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.results import Result
from wayword.worlds.live.robot import outcome_of

if TYPE_CHECKING:
    from py_trees.composites import Sequence


def to_behavior_tree_xml(result: Result) -> str:
    """For BehaviorTree.CPP 4. A step's arguments are the ports `arg1`, `arg2`, ..., and its pose `x`, `y` and `yaw`."""
    root = ElementTree.Element("root", BTCPP_format="4", main_tree_to_execute="Plan")
    sequence = ElementTree.SubElement(ElementTree.SubElement(root, "BehaviorTree", ID="Plan"), "Sequence")
    ports: dict[str, dict[str, None]] = {}
    for step, text in zip(_steps(result), result.step_texts(), strict=True):
        values = {f"arg{number}": _literal(arg) for number, arg in enumerate(step.args, 1)}
        values |= {name: f"{value:g}" for name, value in (result.pose(step) or {}).items()}
        ElementTree.SubElement(sequence, "Action", {"ID": step.action, "name": text, **values})
        ports.setdefault(step.action, {}).update(dict.fromkeys(values))
    if not result.steps:
        ElementTree.SubElement(sequence, "AlwaysSuccess")  # a sequence may not be empty
    model = ElementTree.SubElement(root, "TreeNodesModel")
    for action, names in ports.items():
        declared = ElementTree.SubElement(model, "Action", ID=action)
        declared.extend([ElementTree.Element("input_port", name=name) for name in names])
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode") + "\n"


def to_py_trees(result: Result, act: Callable[[Step], object]) -> Sequence:
    """Each tick of a step calls `act`, which returns a `py_trees` status, or what a robot's `act` does."""
    from py_trees.behaviour import Behaviour
    from py_trees.common import Status
    from py_trees.composites import Sequence

    class Act(Behaviour):
        def __init__(self, text: str, step: Step) -> None:
            super().__init__(text)
            self.step = step

        def update(self) -> Status:
            if isinstance(outcome := act(self.step), Status):
                return outcome
            return Status.SUCCESS if outcome_of(outcome)[0] else Status.FAILURE

    steps = [Act(text, step) for step, text in zip(_steps(result), result.step_texts(), strict=True)]
    return Sequence(result.reading or "Plan", memory=True, children=steps)


def _steps(result: Result) -> tuple[Step, ...]:
    if result.status != "plan":
        raise InputError(f"there is no plan to write: the status is {result.status!r}")
    return result.steps


def _literal(text: str) -> str:
    """BehaviorTree.CPP has no escape for a port's value in braces, which it takes for a blackboard entry."""
    if text.strip().startswith("{") and text.strip().endswith("}"):
        raise InputError(f"{text!r} would be read as a blackboard entry, and not as text")
    return text
