"""Reads a demonstration: a plan or a trace of states, from a file or from Python."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from wayword.grounding.goals.from_demonstration import Demonstration
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import Fact, Step
from wayword.planner.simulation import world_after
from wayword.worlds.files import read_text
from wayword.worlds.formats.documents import parse_document
from wayword.worlds.formats.faults import Fault
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.world import World

MAX_LENGTH = 10_000  # steps or states

_STEP = re.compile(r"\((?P<lisp>[^()]+)\)|(?P<action>[^\s()]+)\((?P<args>.*)\)")


def demonstration(
    source: str | os.PathLike[str] | Sequence[Any], world: World, deadline: Deadline | None = None
) -> Demonstration:
    """From a file, or a list of steps or of states. It starts in `world`.

    A step is a `Step`, `{"action": ..., "args": [...]}` or `[action, *args]`. A state is a `World`, a house as its
    file has it, or the list of the facts that hold.
    """
    where = "the demonstration"
    if isinstance(source, str | os.PathLike):
        where, source = str(source), _items(Path(source))
    if len(source) > MAX_LENGTH:
        raise InputError(f"{where}: it has {len(source):,} steps or states; the limit is {MAX_LENGTH:,}")
    states, steps = [world], []
    for number, item in enumerate(deadline.watching(source) if deadline else source, 1):
        try:
            steps.append(_as_step(item, world))
            states.append(_after(steps[-1] or item, states[-1]))
        except (InputError, Fault) as error:
            raise InputError(f"{where}: item {number}: {error}") from None
    return Demonstration(tuple(states), tuple(steps))


def steps_in(path: str | os.PathLike[str], world: World) -> list[Step] | None:
    """None if the file holds states."""
    steps = [_as_step(item, world) for item in _items(Path(path))]
    return [step for step in steps if step] if all(steps) else None


def _items(path: Path) -> list[Any]:
    text = read_text(path)
    if path.suffix.lower() not in (".json", ".yaml", ".yml"):
        return list(_plan_lines(text, path))
    data = parse_document(text, path).data
    items = data.get("steps", data.get("states")) if isinstance(data, dict) else data
    if not isinstance(items, list):
        raise InputError(f"{path}: expected a list of steps or of states, alone or under 'steps' or 'states'")
    return items


def _plan_lines(text: str, path: Path) -> Iterator[Step]:
    for number, whole in enumerate(text.splitlines(), 1):
        if not (line := whole.partition(";")[0].strip()):
            continue
        if not (found := _STEP.fullmatch(line)):
            raise InputError(f"{path}:{number}: expected a step such as (pick mug1) or pick(mug1), not {line[:60]!r}")
        words = found["lisp"].split() if found["lisp"] else [found["action"], *found["args"].split(",")]
        if not words:
            raise InputError(f"{path}:{number}: the step names no action")
        yield Step(words[0], tuple(filter(None, map(str.strip, words[1:]))))


def _as_step(item: Any, world: World) -> Step | None:
    if isinstance(item, Mapping) and isinstance(item.get("args", []), list) and "action" in item:
        item = [item["action"], *item.get("args", [])]
    elif isinstance(item, Step):
        item = [item.action, *item.args]
    if not _is_words(item):
        return None
    domain = world.whole_domain
    actions = {domain.signature(name)[0]: action for name, action in domain.actions.items()}
    action = _known(item[0], actions, "action")
    objects = len(item) - actions[action].takes_text
    return Step(action, (*(_known(arg, world.objects, "object") for arg in item[1:objects]), *item[max(objects, 1) :]))


def _is_words(item: Any) -> bool:
    return isinstance(item, list | tuple) and bool(item) and all(isinstance(each, str) for each in item)


def _known(name: str, choices: Any, what: str) -> str:
    """PDDL plans come in either case."""
    found = name if name in choices else next((each for each in choices if each.lower() == name.lower()), None)
    if found is None:
        raise InputError(f"the world has no {what} {name!r}{suggestion(name, choices)}")
    return found


def _after(item: Any, world: World) -> World:
    if isinstance(item, Step):
        if (after := world_after(item, world)) is None:
            raise InputError(f"the step {item} cannot be taken")
        return after
    fluents = world.domain.fluents
    if isinstance(item, Mapping) and "rooms" in item:
        item = world_from_data(dict(item), world.name, Path())
    if isinstance(item, World):
        item = [fact for name in sorted(fluents) for fact in item.facts.of(name)]
    if not isinstance(item, list | tuple) or not all(map(_is_words, item)):
        raise InputError("expected a step, a house, or a list of facts such as [on, a, b]")
    true = [_fact(words, world) for words in item]
    changes = {fact: False for name in fluents for fact in world.facts.of(name)}
    return world.updated(changes | {fact: True for fact in true if fact[0] in fluents})


def _fact(words: Sequence[str], world: World) -> Fact:
    predicate = _known(words[0], world.domain.predicates, "predicate")
    if len(words) - 1 != (arity := len(world.domain.predicates[predicate])):
        raise InputError(f"{predicate} takes {arity} argument{'s' * (arity != 1)}, not {len(words) - 1}")
    return (predicate, *(_known(word, world.objects, "object") for word in words[1:]))
