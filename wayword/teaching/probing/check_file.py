"""A check as a file. An atom is written as its predicate, then its roles."""

from __future__ import annotations

from pathlib import Path
from typing import Annotated

import msgspec

from wayword.logic.errors import InputError
from wayword.logic.formulas import Atom, Not, Var, all_of, conjuncts
from wayword.planner.execution.checks import Check, Sign
from wayword.teaching.lessons import load_lesson, save_lesson

KIND, VERSION = "check", 1
_Words = Annotated[list[str], msgspec.Meta(min_length=1)]


class _Saved(msgspec.Struct):
    fact: _Words
    roles: dict[str, str]
    true: list[_Words]
    false: list[_Words]
    probe: list[_Words]
    weights: list[tuple[int, _Words | None, float]]
    bias: float


def save_check(path: Path, check: Check) -> None:
    setting = conjuncts(check.setting)
    saved = _Saved(
        _words(check.fact),
        {role.name: kind for role, kind in check.roles},
        [_words(part) for part in setting if isinstance(part, Atom)],
        [_words(part.body) for part in setting if isinstance(part, Not) and isinstance(part.body, Atom)],
        list(map(_words, check.probe)),
        [(sign.moment, _words(sign.atom) if sign.atom else None, weight) for sign, weight in check.weights],
        check.bias,
    )
    save_lesson(path, KIND, VERSION, saved)


def load_check(path: Path) -> Check:
    saved = load_lesson(path, KIND, VERSION, _Saved)

    def atom(words: list[str]) -> Atom:
        if unknown := set(words[1:]).difference(saved.fact[1:], saved.roles):
            raise InputError(f"{path}: this check is damaged: it has no role {min(unknown)!r}")
        return Atom(words[0], tuple(map(Var, words[1:])))

    if not all((words is None) <= moment <= len(saved.probe) for moment, words, _ in saved.weights):
        raise InputError(f"{path}: this check is damaged: it weighs a step that its probe does not have")
    return Check(
        atom(saved.fact),
        tuple((Var(name), kind) for name, kind in saved.roles.items()),
        all_of([*map(atom, saved.true), *(Not(atom(words)) for words in saved.false)]),
        tuple(map(atom, saved.probe)),
        tuple((Sign(moment, atom(words) if words else None), weight) for moment, words, weight in saved.weights),
        saved.bias,
    )


def _words(atom: Atom) -> list[str]:
    return [atom.predicate, *(role.name for role in atom.args if isinstance(role, Var))]
