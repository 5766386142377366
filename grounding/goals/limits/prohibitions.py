"""What an instruction rules out, as far as can be told while some of its things are absent or not yet seen."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Unmatched
from wayword.logic.formulas import Formula
from wayword.logic.instructions import (
    Do,
    Either,
    Keep,
    Never,
    Node,
    Several,
    Timed,
    Together,
    Unsettled,
    branches,
    nodes,
    rewrite,
)
from wayword.worlds.world import World


def known_prohibitions(node: Node, world: World, *, is_rule: bool = False) -> Iterator[Formula]:
    """Of "never enter the study or the garage", the study binds even if there is no garage."""
    if isinstance(node, Timed) and isinstance(node.body, Never):
        node = replace(node.body, body=replace(node, body=node.body.body))
    if not isinstance(node, Never | Keep):
        for branch in node.readings[:1] if isinstance(node, Unsettled) else branches(node):
            yield from known_prohibitions(branch, world, is_rule=is_rule)
        return
    try:
        yield ground(node, world, is_rule=is_rule).goal
    except (Unmatched, NotUnderstood):
        for narrower in _narrowed(node):
            yield from known_prohibitions(narrower, world, is_rule=is_rule)


def _narrowed(clause: Never | Keep) -> Iterator[Never | Keep]:
    """One for each item of its first list or, with no list, the same with no end."""
    for listed in nodes(clause.body):
        jobs = isinstance(listed, Together) and all(isinstance(part, Do) for part in listed.parts)
        if isinstance(listed, Several | Either | Together) and (jobs or not isinstance(listed, Together)):
            yield from (_replaced(clause, listed, part) for part in listed.parts)
            return
    if clause.until:
        yield replace(clause, until=None)


def _replaced(clause: Never | Keep, old: Node, new: Node) -> Never | Keep:
    return rewrite(clause, lambda node: new if node == old else node)
