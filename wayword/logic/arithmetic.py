"""The values of numeric expressions."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Mapping

from wayword.logic.formulas import Arithmetic, Expression, Fact, Quantity, Relation

TOLERANCE = 1e-9  # so that 0.1 + 0.2 kg fits a payload of 0.3
OPERATIONS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
CONVERSE: dict[Relation, Relation] = {"<": ">", "<=": ">=", "==": "==", ">=": "<=", ">": "<"}  # with the sides swapped
NEGATION: dict[Relation, Relation] = {"<": ">=", "<=": ">", ">=": "<", ">": "<="}


def key_of(quantity: Quantity, binding: Mapping[str, str]) -> Fact:
    return quantity.name, *(term if isinstance(term, str) else binding[term.name] for term in quantity.args)


def evaluate(expression: Expression, binding: Mapping[str, str], value: Callable[[Fact], float | None]) -> float | None:
    """None if a quantity has no value, or on division by zero or overflow."""
    if isinstance(expression, Quantity):
        return value(key_of(expression, binding))
    if not isinstance(expression, Arithmetic):
        return expression
    left, right = evaluate(expression.left, binding, value), evaluate(expression.right, binding, value)
    if left is None or right is None or (expression.operator == "/" and not right):
        return None
    result = OPERATIONS[expression.operator](left, right)
    return result if math.isfinite(result) else None


def is_related(left: float | None, relation: Relation, right: float | None) -> bool:
    """False if a side is None or NaN."""
    if left is None or right is None:
        return False
    if left < right - TOLERANCE:
        return relation[0] == "<"
    if left > right + TOLERANCE:
        return relation[0] == ">"
    return "=" in relation and left >= right - TOLERANCE


def number_text(number: float) -> str:
    """The shortest text that reads back as the number: 300, not 300.0. It is how `wait` names its seconds."""
    return str(int(number)) if number == int(number) and abs(number) < 1e15 else repr(float(number))
