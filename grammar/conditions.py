"""Clauses with "if" and "unless"."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.phrases import Each, with_properties
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.routes import likeliest
from wayword.grammar.sequencing import Marked, existential, is_about_robot
from wayword.logic.instructions import (
    Be,
    Clause,
    Do,
    If,
    Never,
    Pronoun,
    Together,
    rewrite,
)

_OF_CONTAINERS = frozenset({"open", "closed", "shut", "locked", "unlocked", "empty", "on", "off"})


def conditional(word: str, condition: Clause, main: Clause, rest: list[Marked], *, said_backwards: bool) -> Clause:
    condition = rewrite(condition, existential)
    other = rest[0].clause if rest else None
    if rest and rest[0].mark != "else" and word != "unless":
        raise NotUnderstood(f'I cannot tell which case "{rest[0].mark}" means.')
    if other is None and (narrowed := _for_each(condition, main, negated=word == "unless")):
        return narrowed
    if word == "if" and other is None and isinstance(main, Never) and is_about_robot(condition):
        # What the robot holds changes on the way, so the prohibition binds then too.
        meanwhile = replace(main, body=Together((main.body, condition)))
        return Together((If(condition, main, None, said_backwards), meanwhile))
    if word == "unless":
        return If(condition, other, main, said_backwards, otherwise_first=other is not None)
    return If(condition, main, other, said_backwards)


def _for_each(condition: Clause, main: Clause, *, negated: bool) -> Clause | None:
    """ "Wash each plate if it is dirty" is about the dirty plates."""
    job = likeliest(main)
    if not isinstance(condition, Be) or condition.subject != Pronoun("it") or not isinstance(job, Do):
        return None
    every, (test, *more) = job.filler("object"), condition.properties
    if not isinstance(every, Each) or (len(job.roles) > 1 and test.word in _OF_CONTAINERS):
        return None
    if negated and more:
        raise NotUnderstood('I cannot tell how far "unless" reaches.')
    tests = [replace(test, negated=test.negated != negated), *more]
    return rewrite(
        main, lambda node: with_properties(node, tests) if isinstance(node, Each) and node.noun == every.noun else node
    )
