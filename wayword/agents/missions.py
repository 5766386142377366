"""A BabyAI mission, read by the common grammar before any of its things has been seen."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from wayword.agents.minigrid.situations import Kind, kinds, world_of_kinds
from wayword.grammar.parsing import parse
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Unmatched
from wayword.logic.errors import InputError
from wayword.logic.formulas import (
    FALSE,
    And,
    Does,
    Eventually,
    Exists,
    Formula,
    Next,
    Not,
    Or,
    Until,
    all_of,
    map_children,
    substitute,
    walk,
)
from wayword.logic.instructions import Description, rewrite
from wayword.logic.truth import Binding
from wayword.planner.temporal.progression import after, awaited
from wayword.worlds.lexicon.vocabulary import lexicon_of


@dataclass(frozen=True, slots=True)
class Mission:
    goal: Formula  # about events, whose arguments are roles
    roles: Mapping[str, frozenset[Kind]]  # the kinds of thing that can play each


@lru_cache(maxsize=4096)
def read_mission(text: str) -> Mission:
    world = world_of_kinds()
    try:
        tree = rewrite(next(parse(text, lexicon_of(world))), _any_match)
        goal = ground(tree, world).goal
    except (NotUnderstood, Unmatched) as failure:
        raise InputError(f"the mission {text!r} is not one of BabyAI's. {failure}") from None
    roles: dict[str, frozenset[Kind]] = {}

    def with_roles(formula: Formula, names: dict[Any, str]) -> Formula:
        if isinstance(formula, Exists) and formula.count == 1:
            roles[formula.var.name] = frozenset(map(kinds().__getitem__, formula.scope))
            return with_roles(formula.body, names | {formula.var: formula.var.name})
        if isinstance(formula, Does):
            return substitute(formula, names)
        return map_children(formula, lambda part: with_roles(part, names))

    goal = _in_turn(with_roles(goal, {}))
    if not all(_is_plain(part, roles) for part in walk(goal)) or not next_jobs(goal):
        raise InputError(
            f"the mission {text!r} is not one of BabyAI's, which are jobs about one thing each, in some order"
        )
    return Mission(goal, roles)


def _in_turn(formula: Formula) -> Formula:
    """BabyAI's later job waits for all the earlier ones, so "a, and then b" becomes "no b until a, and b"."""
    match formula:
        case Eventually(And((Does() as job, Next(Eventually() as later) | (Eventually() as later)))):
            waiting = [Until(Not(other), job) for other in walk(later) if isinstance(other, Does)]
            return all_of([*waiting, _in_turn(later)])
    return map_children(formula, _in_turn)


def _is_plain(part: Formula, roles: Collection[str]) -> bool:
    if isinstance(part, Does):
        return all(arg in roles for arg in part.args)
    return isinstance(part, And | Or | Not | Eventually) or (isinstance(part, Until) and not part.weak)


def _any_match(node: Any) -> Any:
    """ "The" says that a level has just one match, so it means any of the kinds that fit."""
    return replace(node, determiner="a") if isinstance(node, Description) and node.determiner == "the" else node


@dataclass(frozen=True, slots=True)
class _Event:
    """A moment at which just one job is done."""

    job: Does

    def holds(self, formula: Formula, binding: Binding) -> bool:
        def valued(part: Formula) -> bool:
            if isinstance(part, And | Or):
                return (all if isinstance(part, And) else any)(map(valued, part.parts))
            return not valued(part.body) if isinstance(part, Not) else part == self.job

        return valued(formula)

    def members(self, type_name: str) -> Collection[str]:
        return ()


@lru_cache(maxsize=4096)
def next_jobs(left: Formula) -> dict[Does, Formula]:
    """The jobs whose turn it is, each with what it would leave. BabyAI takes no notice of a job done out of turn."""
    jobs = (job for job in dict.fromkeys(awaited(left)) if isinstance(job, Does))
    return {job: rest for job in jobs if (rest := after(left, _Event(job), stepped=True)) != FALSE}
