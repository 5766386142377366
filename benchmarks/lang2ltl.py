"""Lang2LTL's human route commands (Liu et al. 2023): is our goal equivalent to the gold formula?

The places get room names, in a house whose robot starts elsewhere; but if our own reading has it stay in a place or
not leave one, it starts there. Two formulas are compared exactly, on all finite traces with the robot in at most one
of the places at a time. Where the robot ends is left out: if our goal has it end in a place, only traces that end
there are compared. The gold formula's "next" may be weak or strong. The strict accuracy lets our answer choose nothing:
the robot starts in the foyer, and all traces are compared, with each ending read as a visit. The novel accuracy leaves
out sentences that nearly repeat one of the training split.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from rapidfuzz import fuzz, process

import wayword
from wayword.learning.parser.corpus.lang2ltl import PLACE, Utterance, read_utterances
from wayword.logic.formulas import (
    Always,
    And,
    Atom,
    Does,
    Eventually,
    Exists,
    ForAll,
    Formula,
    Next,
    Not,
    Or,
    Until,
    all_of,
    any_of,
    conjuncts,
    implies,
    is_temporal,
    map_children,
    substitute,
    walk,
)
from wayword.logic.instructions import Clause, Description, Do, Keep, Never, nodes

PLANNING_SECONDS = 5
NEARLY = 90  # percent of the characters
ROOMS = (
    "kitchen",
    "garage",
    "music room",
    "greenhouse",
    "boiler room",
    "library",
    "dock",
    "annex",
    "gym",
    "print shop",
)


class _State(NamedTuple):
    room: str
    arrived: bool  # by the step that led here


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="test", choices=("test", "development", "train"))
    parser.add_argument("--misses", action="store_true", help="print each miss")


def run(data: Path | None, quick: bool, split: str = "test", misses: bool = False) -> dict[str, Any]:
    if data is None:
        raise wayword.InputError("give --data, a folder that holds lang2ltl")
    utterances = read_utterances(data / "lang2ltl" / ("test.csv" if split == "test" else "train.csv"))
    utterances = [each for each in utterances if split == "test" or each.for_development == (split == "development")]
    chance, step = random.Random(0), 8 if quick else 1
    wayword.plan("um, wait", _house())  # loads the model
    right: dict[str, list[bool]] = defaultdict(list)
    statuses, seconds, from_foyer, strict, novel = [], [], [], [], []
    known = [each.text for each in read_utterances(data / "lang2ltl" / "train.csv") if not each.for_development]
    for utterance in utterances[::step]:
        first, result, rooms = _asked(utterance, chance)
        ours, hit = result.formula, _is_right(result, utterance, rooms)
        from_foyer.append(hit if first is result else _is_right(first, utterance, rooms))
        strict.append(_is_right(first, utterance, rooms, strictly=True))
        novel += [hit] * (process.extractOne(utterance.text, known, scorer=fuzz.ratio, score_cutoff=NEARLY) is None)
        right[utterance.pattern].append(hit)
        is_offered = result.proposed is not None and _is_right(result.proposed, utterance, rooms)
        statuses.append("right" if hit else "confirmed" if is_offered else "refused" if ours is None else "wrong")
        seconds.append(result.seconds)
        if misses and not hit and not is_offered:
            print(f"{utterance.pattern}: {utterance.text}\n    {result.goal or result.message}")
    patrols = [_asked(each, chance)[0] for each in read_utterances(data / "lang2ltl" / "patrols.csv")[::step]]
    return {
        "split": split,
        "sentences": len(statuses),
        "accuracy": round(statuses.count("right") / len(statuses), 4),
        "accuracy_from_one_start": round(statistics.mean(from_foyer), 4),
        "strict_accuracy": round(statistics.mean(strict), 4),
        "novel_sentences": len(novel),
        "novel_accuracy": round(statistics.mean(novel), 4) if novel else None,
        "within_one_yes": round((statuses.count("right") + statuses.count("confirmed")) / len(statuses), 4),
        "wrong": round(statuses.count("wrong") / len(statuses), 4),
        "refused": round(statuses.count("refused") / len(statuses), 4),
        "by_pattern": {pattern: round(statistics.mean(hits), 2) for pattern, hits in sorted(right.items())},
        "patrols_refused": round(statistics.mean(result.status == "not_understood" for result in patrols), 4),
        "patrols_acted_on": sum(result.status == "plan" for result in patrols),
        "median_ms": round(1000 * statistics.median(seconds), 1),
    }


@cache
def _house(start: str = "foyer") -> wayword.World:
    house = {"rooms": ["foyer", *ROOMS], "passages": [["foyer", room] for room in ROOMS], "robot": {"in": start}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "house.json").write_text(json.dumps(house), "utf-8")
        return wayword.load_world(Path(folder, "house.json"))


def _asked(utterance: Utterance, chance: random.Random) -> tuple[wayword.Result, wayword.Result, dict[str, str]]:
    """The answers from the foyer, and from where our own reading takes the robot to be."""
    rooms = dict(zip("abcdh", chance.sample(ROOMS, 5), strict=True))
    is_place = {*utterance.places, *"bcdh"}.__contains__  # "a" may be the article
    text = PLACE.sub(lambda found: f"the {rooms[found[0]]}" if is_place(found[0]) else found[0], utterance.text)
    result = wayword.plan(text, _house(), timeout=PLANNING_SECONDS)
    starts = list(_presupposed(result.instruction)) if result.instruction else []
    return result, wayword.plan(text, _house(starts[0]), timeout=PLANNING_SECONDS) if starts else result, rooms


def _presupposed(tree: Clause) -> Iterator[str]:
    for node in nodes(tree):
        leaves = isinstance(node, Never) and isinstance(node.body, Do) and node.body.verb in ("leave", "exit")
        if isinstance(node, Keep | Never) and (leaves or isinstance(node, Keep)):
            yield from (part.noun for part in nodes(node.body) if isinstance(part, Description) and part.noun in ROOMS)


def _is_right(result: wayword.Result, utterance: Utterance, rooms: dict[str, str], *, strictly: bool = False) -> bool:
    if result.formula is None:
        return False
    ours = _spelt_out(result.formula)
    if strictly:
        ours = all_of(part if is_temporal(part) else Eventually(part) for part in conjuncts(ours))
    golds = (_gold(iter(utterance.formula.split()), rooms, weak=weak) for weak in (False, True))
    return any(_equivalent(ours, gold, list(rooms.values())) for gold in golds)


def _spelt_out(formula: Formula) -> Formula:
    """With "one of these places" as a disjunction."""
    if isinstance(formula, Exists | ForAll) and not isinstance(formula.scope, str):
        cases = [_spelt_out(substitute(formula.body, {formula.var: name})) for name in formula.scope]
        return any_of(cases) if isinstance(formula, Exists) else all_of(cases)
    return map_children(formula, _spelt_out)


def _gold(symbols: Iterator[str], rooms: dict[str, str], *, weak: bool) -> Formula:
    """Reads prefix notation."""
    symbol = next(symbols)
    if symbol in rooms:
        return Atom("robot_in", (rooms[symbol],))
    first = _gold(symbols, rooms, weak=weak)
    if symbol in "!FGX":
        following = Not(Next(Not(first))) if weak else Next(first)
        return {"!": Not(first), "F": Eventually(first), "G": Always(first), "X": following}[symbol]
    second = _gold(symbols, rooms, weak=weak)
    return {
        "&": all_of([first, second]),
        "|": any_of([first, second]),
        "i": implies(first, second),
        "e": all_of([implies(first, second), implies(second, first)]),
        "U": Until(first, second),
        "M": Until(second, all_of([first, second])),
    }[symbol]


def _equivalent(goal: Formula, gold: Formula, rooms: list[str]) -> bool:
    """On every finite trace that ends where the goal has the robot end, of which some must meet both.

    Traces are built from the back: all that matters of one is which subformulas hold at its start.
    """
    endings = [part for part in conjuncts(goal) if not is_temporal(part)]
    rest = all_of(part for part in conjuncts(goal) if is_temporal(part))
    formulas = list(dict.fromkeys([*walk(rest), *walk(gold)]))
    counts_steps = any(isinstance(part, Does) for part in formulas)
    states = [_State(room, arrived) for room in ("", *rooms) for arrived in {False, counts_steps}]

    def trace(state: _State, later: frozenset[Formula] | None) -> tuple[_State, frozenset[Formula]]:
        return state, frozenset(formula for formula in formulas if _holds(formula, state, later))

    reached = list({trace(state, None) for state in states if _holds(all_of(endings), state, None)})
    for first, truths in reached:
        is_start = first == _State("", False) or not counts_steps  # to start in a room is not to go there
        if is_start and (rest in truths) != (gold in truths):
            return False
        before = (state for state in states if not counts_steps or first.arrived == (state.room != first.room))
        reached += {trace(state, truths) for state in before}.difference(reached)
    return any(gold in truths for _, truths in reached)


def _holds(formula: Formula, state: _State, later: frozenset[Formula] | None) -> bool:
    """At the start of a trace, given what holds from its second state on, if it has one."""
    match formula:
        case And(parts) | Or(parts):
            return (all if isinstance(formula, And) else any)(_holds(part, state, later) for part in parts)
        case Not(body):
            return not _holds(body, state, later)
        case Next(body):
            return body in (later or ())
        case Eventually(body):
            return _holds(body, state, later) or formula in (later or ())
        case Always(body):
            return _holds(body, state, later) and (later is None or formula in later)
        case Until(hold, release, weak):
            return _holds(release, state, later) or (
                _holds(hold, state, later) and (weak if later is None else formula in later)
            )
        case Does("go", args):
            return state.arrived and args == (state.room,)
    return formula == Atom("robot_in", (state.room,))
