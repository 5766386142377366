"""Clauses with "if" and "unless"."""

from __future__ import annotations

from dataclasses import replace
from typing import TypeGuard

from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.trees.frames import with_object
from wayword.grammar.trees.phrases import AnyOf, AnyOne, Each, with_properties
from wayword.grammar.trees.route_clauses import likeliest
from wayword.grammar.trees.sequencing import Marked, denied, existential, is_about_robot
from wayword.grammar.words.closed_classes import Anything
from wayword.logic.instructions import Be, Clause, Description, Do, If, InOrder, Never, Node, Pronoun, Together, rewrite

_OF_CONTAINERS = frozenset({"open", "closed", "shut", "locked", "unlocked", "empty", "on", "off"})


def conditional(word: str, condition: Clause, main: Clause, rest: list[Marked], *, said_backwards: bool) -> Clause:
    if word == "if":
        condition, main = _about_all(condition, main)
    condition = rewrite(condition, existential)
    other = rest[0].clause if rest else None
    if rest and rest[0].mark != "else" and word != "unless":
        raise NotUnderstood(f'I cannot tell which case "{rest[0].mark}" means.')
    if other is None and (narrowed := _for_each(condition, main, negated=word == "unless")):
        return narrowed
    if other is None and isinstance(main, Never) and is_about_robot(fact := likeliest(condition)):
        # What the robot holds changes on the way, so the prohibition binds then too.
        meanwhile = replace(main, body=Together((main.body, (denied(fact) if word == "unless" else None) or fact)))
        then, otherwise = (main, None) if word == "if" else (None, main)
        return Together((If(condition, then, otherwise, said_backwards), meanwhile))
    if word == "unless":
        return If(condition, other, main, said_backwards, otherwise_first=other is not None)
    return If(condition, main, other, said_backwards)


def _about_all(condition: Clause, main: Clause) -> tuple[Clause, Clause]:
    """ "If any mug is dirty, wash it" is "if any mugs are dirty, wash them"."""
    said = likeliest(condition)
    jobs = [likeliest(part) for part in (main.parts if isinstance(main, Together | InOrder) else [main])]
    if not isinstance(said, Be) or not isinstance(said.subject, AnyOne | Anything) or not _is_on_it(jobs[0]):
        return condition, main
    if any(isinstance(job, Do) and job.roles[1:] and any(map(_is_on_it, jobs[i + 1 :])) for i, job in enumerate(jobs)):
        raise Ambiguous('I cannot tell whether "it" is each of them: say "them", or name it.')
    every = AnyOf(said.subject.noun, "all", (*said.subject.properties, *said.properties))
    return Be(every), rewrite(main, lambda node: with_object(node, Pronoun("them")) if _is_on_it(node) else node)


def _is_on_it(node: Node) -> TypeGuard[Do]:
    return isinstance(node, Do) and node.filler("object") == Pronoun("it")


def _for_each(condition: Clause, main: Clause, *, negated: bool) -> Clause | None:
    """ "Wash each plate if it is dirty" is about the dirty plates, and so is "never use a plate if it is dirty"."""
    job = likeliest(main.body if isinstance(main, Never) else main)
    if not isinstance(condition, Be) or condition.subject != Pronoun("it") or not isinstance(job, Do):
        return None
    every, (test, *more) = job.filler("object"), condition.properties
    is_any = isinstance(main, Never) and isinstance(every, Description) and every.determiner == "a"
    if not isinstance(every, Description) or not (is_any or isinstance(every, Each | AnyOne)):
        return None
    if len(job.roles) > 1 and test.word in _OF_CONTAINERS:
        return None
    if negated and more:
        raise Ambiguous('I cannot tell how far "unless" reaches.')
    tests = [replace(test, negated=test.negated != negated), *more]

    def narrowed(node: Node) -> Node:
        if not isinstance(node, Description) or type(node) is not type(every) or node.noun != every.noun:
            return node
        return with_properties(node if is_any else replace(node, determiner="all"), tests)

    return rewrite(main, narrowed)
