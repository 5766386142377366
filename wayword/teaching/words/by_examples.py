"""Teach by examples: from worlds before and after, infer the instruction in English."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial

from wayword.logic.errors import InputError
from wayword.logic.formulas import all_of, conjuncts, is_temporal
from wayword.planning import DEFAULT_TIMEOUT, checked_world, plan_goal, understand
from wayword.teaching.latent_language import propose_and_check
from wayword.teaching.words.candidate_clauses import instruction
from wayword.teaching.words.explaining import MOST_CLAUSES, Account, Example, proposals
from wayword.teaching.words.inferred import MARGIN, MOST_RIVALS, Inferred
from wayword.worlds.world import World

MAX_EXAMPLES = 50
MAX_CHANGES = 50  # in one example
_LEFT_BEHIND = 3.0  # the cost, in each example, of a trivial change that all show and the instruction would not make
_OUT_OF_THE_WAY = 2.0  # of taking another thing than the cheapest, where any would do


def teach_by_examples(pairs: Iterable[Sequence[World]], *, timeout: float = DEFAULT_TIMEOUT) -> Inferred:
    """The likeliest instruction that, when planned in each world before, gives the world after.

    Raises InputError if there is none. `timeout` is for each plan.
    """
    examples = [_example(number, pair) for number, pair in enumerate(pairs, 1)]
    if not any(each.deeds for each in examples):
        raise InputError("no example shows a change, so there is nothing to learn from")
    kept = propose_and_check(proposals(examples), partial(_misfit, examples, timeout), MARGIN)
    if not kept:
        raise InputError(
            f"no instruction of up to {MOST_CLAUSES} jobs explains all the examples. "
            "Check that each shows the same task, and nothing else"
        )
    best, *rivals = dict.fromkeys(instruction(each.clause for each in accounts) for _, accounts in kept)
    return Inferred(best, tuple(rivals[:MOST_RIVALS]), examples[0].stage.world)


def _example(number: int, pair: Sequence[World]) -> Example:
    if number > MAX_EXAMPLES:
        raise InputError(f"there are more examples than the limit of {MAX_EXAMPLES}")
    if not isinstance(pair, Sequence) or len(pair) != 2:
        raise InputError(f"example {number}: expected two worlds, before and after")
    before, after = map(checked_world, pair)
    first, second = (set(world.entities or world.objects) for world in (before, after))
    if first != second:
        odd = min(first ^ second)
        raise InputError(f"example {number}: {odd!r} is only in the world {'before' if odd in first else 'after'}")
    example = Example(before, replace(after, lexicon_source=before.lexicon_source))
    if len(example.deeds) > MAX_CHANGES:
        raise InputError(f"example {number}: it has {len(example.deeds)} changes; the limit is {MAX_CHANGES}")
    return example


def _misfit(examples: Sequence[Example], timeout: float, accounts: Sequence[Account]) -> float | None:
    """The instruction is read and planned as a user's would be. Where it leaves a choice, the example's is made."""
    text, cost = instruction(each.clause for each in accounts), 0.0
    unmade = []
    for number, example in enumerate(examples):
        before = example.stage.world
        try:
            goal = understand(text, before)
        except InputError:
            return None
        if not all(example.after.holds(part) for part in conjuncts(goal) if not is_temporal(part)):
            return None
        shown = {change for each in accounts if each.choices for n, change in each.explained if n == number}
        chosen = [deed.goal for deed in example.deeds if deed.goal in shown]
        result = plan_goal(all_of([goal, *chosen]), before, timeout=timeout)
        missed = [deed for deed in example.deeds if not result.world.holds(deed.goal)]
        if result.status != "plan" or not all(map(example.is_trivial, missed)):
            return None
        unmade.append({(deed.act, *map(example.stage.lexicon.things.label, deed.things)) for deed in missed})
        if chosen and plan_goal(goal, before, timeout=timeout).cost < result.cost:
            cost += _OUT_OF_THE_WAY
    return cost + _LEFT_BEHIND * len(examples) * len(set.intersection(*unmade))
