"""Plans random instructions, and has the second interpreter judge each answer."""

import warnings
from pathlib import Path
from typing import NamedTuple

import wayword
from tests.oracle.cases import Speaker, house_data
from tests.oracle.house import House
from tests.oracle.judge import Judge, TooLarge
from tests.oracle.meaning import readings
from wayword.worlds.formats.loading import world_from_data

AGREED = ("plan", "impossible")


class Verdict(NamedTuple):
    outcome: str  # one of AGREED; "disagreement"; or why nothing was judged
    text: str = ""
    fault: str = ""


def trials(random, count, timeout=2.0):
    """One house, perhaps with a standing rule, and so many instructions in it."""
    data = house_data(random)
    house, speaker = House(data), Speaker(data, random)
    rules = [speaker.prohibition() for _ in range(random.choice([0, 0, 1, 1, 2]))]
    world = world_from_data({**data, "rules": [rule.text for rule in rules]}, "house", Path())
    for _ in range(count):
        said = speaker.instruction()
        with warnings.catch_warnings(action="ignore"):
            result = wayword.plan(said.text, world, timeout=timeout)
        try:
            fault = _fault(house, readings(house, said.tree), [rule.tree for rule in rules], result)
        except TooLarge:
            yield Verdict("too large to search", said.text)
            continue
        context = f"{fault}\n  rules: {world.rules}\n  goal: {result.goal}\n  {result.message}\n  {data}"
        yield Verdict("disagreement" if fault else result.status, said.text, context)


def _fault(house, meanings, rules, result):
    if result.status == "impossible":
        plans = (Judge(house, reading, rules, strict=True).search() for reading in meanings)
        return next((f"there is a plan: {plan}" for plan in plans if plan is not None), None)
    if result.status != "plan":
        return None
    steps = [(step.action, *step.args) for step in result.steps]
    faults = [Judge(house, reading, rules, strict=False).fault(steps) for reading in meanings]
    if not all(faults):
        return None
    for reading in meanings:  # a door may be opened before its turn, but only if there is no other way
        is_met = Judge(house, reading, rules, strict=False, means_may_come_early=True).fault(steps) is None
        if is_met and Judge(house, reading, rules, strict=True).search() is None:
            return None
    return f"{faults[0]}, in {steps}"
