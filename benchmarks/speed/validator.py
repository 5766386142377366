"""A plan validator for PDDL files that shares no code with wayword. It covers ADL, with no derived predicates."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

Form = Any
Values = dict[str, str]


def forms(text: str) -> Form:
    def rest(words: Iterator[str]) -> Form:
        return [rest(words) if word == "(" else word for word in iter(words.__next__, ")")]

    return rest(iter(re.findall(r"[()]|[^\s(),]+", re.sub(r";.*", "", text.lower()))[1:]))


def goal_text(problem: str) -> str:
    """The `(:goal ...)` section, as it is written."""
    text = re.sub(r";.*", "", problem)
    start, depth = text.lower().index("(:goal"), 0
    for bracket in re.finditer(r"[()]", text[start:]):
        if not (depth := depth + (1 if bracket[0] == "(" else -1)):
            return text[start : start + bracket.end()]
    raise ValueError("the goal is never closed")


def _declared(words: list[str]) -> list[tuple[str, str]]:
    groups = re.findall(r"(.*?)(?: - (\S+)|$)", " ".join(words))
    return [(name, kind or "object") for names, kind in groups for name in names.split()]


class Validator:
    def __init__(self, domain: str, problem: str) -> None:
        sections: dict[str, list[Form]] = defaultdict(list)
        for keyword, *body in forms(domain)[2:] + forms(problem)[2:]:
            sections[keyword] += [body] if keyword == ":action" else body
        parents = dict(_declared(sections[":types"]))
        self._objects: dict[str, set[str]] = defaultdict(set)
        for name, kind in _declared(sections[":constants"]) + _declared(sections[":objects"]):
            while name not in self._objects[kind]:
                self._objects[kind].add(name)
                kind = parents.get(kind, "object")
        self._actions = {name: dict(zip(body[::2], body[1::2], strict=True)) for name, *body in sections[":action"]}
        self._start = {tuple(fact) for fact in sections[":init"] if fact[0] != "="}
        self._state = set(self._start)
        self.goal = sections[":goal"][0]

    def accepts(self, plan: list[list[str]]) -> bool:
        self._state = set(self._start)
        for name, *args in ([word.lower() for word in step] for step in plan):
            action = self._actions[name]
            typed = list(zip(_declared(action[":parameters"]), args, strict=True))
            values = {variable: arg for (variable, _), arg in typed}
            if any(arg not in self._objects[kind] for (_, kind), arg in typed):
                return False
            if not self._true(action[":precondition"], values):
                return False
            changes = sorted(self._effects(action[":effect"], values))
            for is_add, fact in changes:
                (self._state.add if is_add else self._state.discard)(fact)
        return self._true(self.goal, {})

    def _each(self, variables: list[str], values: Values) -> Iterator[Values]:
        names, kinds = zip(*_declared(variables), strict=True)
        return (values | dict(zip(names, row, strict=True)) for row in product(*map(self._objects.__getitem__, kinds)))

    def _true(self, form: Form, values: Values) -> bool:
        keyword, *parts = form or ["and"]
        if keyword in ("and", "or"):
            return (all if keyword == "and" else any)(self._true(part, values) for part in parts)
        if keyword in ("forall", "exists"):
            return (all if keyword == "forall" else any)(self._true(parts[1], v) for v in self._each(parts[0], values))
        if keyword in ("not", "imply"):
            return not self._true(parts[0], values) or (keyword == "imply" and self._true(parts[1], values))
        fact = tuple(values.get(word, word) for word in form)
        return fact[1] == fact[2] if keyword == "=" else fact in self._state

    def _effects(self, form: Form, values: Values) -> list[tuple[bool, tuple[str, ...]]]:
        keyword, *parts = form
        if keyword == "and":
            return [change for part in parts for change in self._effects(part, values)]
        if keyword == "forall":
            return [change for v in self._each(parts[0], values) for change in self._effects(parts[1], v)]
        if keyword == "when":
            return self._effects(parts[1], values) if self._true(parts[0], values) else []
        atom = parts[0] if keyword == "not" else form
        return [] if keyword == "increase" else [(keyword != "not", tuple(values.get(word, word) for word in atom))]
