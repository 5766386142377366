"""A world's standing rules, as formulas."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.parsing import NotUnderstood, parse
from wayword.grammar.trees.sequencing import is_about_robot
from wayword.grounding.goals.lowering import ground
from wayword.grounding.goals.prohibitions import known_prohibitions
from wayword.grounding.outcomes import Unmatched
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, all_of
from wayword.logic.instructions import Be, Clause, Description, If, InOrder, Never, Together, nodes
from wayword.worlds.lexicon.vocabulary import lexicon_of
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
                return ground(_as_rule(tree), world).goal
            except (Unmatched, NotUnderstood) as failure:
                failures.append(failure)
        if isinstance(failures[0], Unmatched):
            return all_of(known_prohibitions(_as_rule(world.shared[key][0]), world))  # some of its things are not here
        raise failures[0]
    except NotUnderstood as failure:
        raise InputError(f"{world.name}: the rule {rule!r} is not understood. {failure}") from None


def _as_rule(clause: Clause) -> Clause:
    """ "Always wash it before you hand it over" limits plans: it does not ask every plan to do both."""
    if isinstance(clause, Together):
        return Together(tuple(map(_as_rule, clause.parts)))
    match clause:  # "never go in unless you have the badge" is about the moment of going in
        case If(Be(subject, (state,)) as condition, None, Never(body, None)) if is_about_robot(condition):
            return Never(Together((body, Be(subject, (replace(state, negated=not state.negated),)))))
    if isinstance(clause, InOrder):
        vague = any(isinstance(node, Description) and node.determiner in ("a", "all") for node in nodes(clause))
        if vague or clause.immediately or clause.said_backwards or len(clause.parts) > 2:
            raise NotUnderstood('Say it as a prohibition: "never ... until ...".')
        return Never(clause.parts[1], until=clause.parts[0])
    return clause
