"""A world's standing rules, as formulas."""

from __future__ import annotations

from wayword.grammar.parsing import NotUnderstood, parse
from wayword.grounding.lowering import ground
from wayword.grounding.outcomes import Unmatched
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Formula
from wayword.worlds.lexicon import lexicon_of
from wayword.worlds.world import World


def standing_rules(world: World) -> dict[str, Formula]:
    """Each rule's text, and what it demands from this state on. A rule about several matches covers them all."""
    return {rule: _lowered(rule, world) for rule in world.rules}


def _lowered(rule: str, world: World) -> Formula:
    key = ("rule", world.lexicon_source, rule)
    try:
        if key not in world.shared:
            world.shared[key] = list(parse(rule, lexicon_of(world)))
        failures: list[Exception] = []
        for tree in world.shared[key]:
            try:
                return ground(tree, world).goal
            except (Unmatched, NotUnderstood) as failure:
                failures.append(failure)
        if isinstance(failures[0], Unmatched):
            return TRUE  # what it speaks of is not here
        raise failures[0]
    except NotUnderstood as failure:
        raise InputError(f"{world.name}: the rule {rule!r} is not understood. {failure}") from None
