"""Another time, length of time, limit or number of repeats: "at 10 instead", "two minutes longer", "twice"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Literal, TypeAlias

from wayword.grounding.edit.draft import Draft, Inapplicable, Variant, pointing_at, unmarked
from wayword.grounding.edit.meanings import PLACES, VISITS
from wayword.grounding.edit.nodes import exchanged, fresh, gap, is_among, is_restriction
from wayword.logic.edits import TIMES, Adjust, Quantity
from wayword.logic.instructions import (
    Again,
    Amount,
    Clause,
    ClockTime,
    Description,
    Do,
    Duration,
    InOrder,
    Keep,
    Level,
    Never,
    Node,
    Timed,
    Times,
    Wait,
    nodes,
    rewrite,
)

Setting: TypeAlias = Timed | Wait | Level | Times  # a node that holds a quantity

_HOUR, _DAY = 3600, 86400
_MOST_REPEATS = 20
_SIGNS = {"later": 1, "earlier": -1, "longer": 1, "shorter": -1}
_UNITS = {"battery": "%", "load": "kg"}
# The relations of which a job has only one. "After 9" and "by 10" can both hold.
_RIVALS = {"at": ("at", "by", "after"), "by": ("at", "by"), "after": ("at", "after")}
_RIVALS |= dict.fromkeys(("for", "until"), ("for", "until"))


def adjusted(edit: Adjust, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """Each quantity that it could take the place of. If there is none, the steps get a time or are repeated."""
    found = _settings(edit, scope, draft)
    if found and edit.adds:
        raise Inapplicable("I cannot tell which job is to be done then as well.")
    if len(found) == 1:
        return [Variant(_reset(found, edit, draft))]
    if found:
        each = [Variant(_reset([one], edit, draft), _name(one, found, draft), _about(one, draft)) for one in found]
        return [*each, Variant(_reset(found, edit, draft), "all")]
    steps = [part for part in scope if is_among(part, draft.steps)]
    if isinstance(edit.value, Amount) and edit.value.unit in (TIMES, "") and (edit.value.unit or _repeats(steps)):
        return [Variant(_repeated(int(edit.value.value), steps, draft))]
    if edit.old or edit.relation not in _RIVALS or isinstance(edit.value, Amount) or not scope:
        raise Inapplicable("The instruction has no such time or amount to change.")
    return [Variant(_timed(edit, steps or scope, draft))]


def has_setting(edit: Adjust, scope: Sequence[Clause], draft: Draft) -> bool:
    is_count = isinstance(edit.value, Amount) and not edit.value.unit
    return bool(_settings(edit, scope, draft)) or (is_count and bool(_repeats(scope)))


def setting_in(clause: Clause) -> Adjust | None:
    """What "wait ten minutes", "keep the battery above 30%" or "... at 10" sets."""
    match clause:
        case Wait(time):
            return Adjust(time, "for" if isinstance(time, Duration) else "until")
        case Timed(_, "at" | "by" | "after" | "for" | "until" as relation, time) if time:
            return Adjust(time, relation)
        case Keep(Level(gauge, "more than" | "at least", value), None) if value is not None:
            return Adjust(Amount(value, _UNITS[gauge]))
        case Never(Level(gauge, _, value), None) if value is not None:
            return Adjust(Amount(value, _UNITS[gauge]))
    return None


def untimed(scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Do it now", "don't wait"."""
    steps = [part for part in scope if is_among(part, draft.steps)]
    waits = [node for step in steps for node in nodes(step) if isinstance(node, Wait) or _begins_later(node)]
    found: list[Setting] = [each for each in (_start(scope, draft), *waits) if isinstance(each, Wait | Timed)]
    if not found:
        raise Inapplicable("The instruction waits for nothing.")

    def without(some: Sequence[Setting]) -> Draft:
        rest = draft.exchanged((each, each.body if isinstance(each, Timed) else gap()) for each in some)
        return replace(rest, start=None) if draft.start and is_among(draft.start, some) else rest

    each = [Variant(without([one]), _name(one, found, draft), _about(one, draft)) for one in found]
    return each if len(each) == 1 else [*each, Variant(without(found), "all")]


def _begins_later(node: Node) -> bool:
    return isinstance(node, Timed) and node.relation in ("at", "after", "between", "vague")


def _start(scope: Sequence[Clause], draft: Draft) -> Wait | None:
    return draft.start if all(is_among(step, scope) for step in draft.steps) else None


def _settings(edit: Adjust, scope: Sequence[Clause], draft: Draft) -> list[Setting]:
    every = [_start(scope, draft), *(node for part in scope for node in nodes(part))]
    found = [node for node in every if isinstance(node, Setting) and _fits(edit, node, draft)]
    alike = [each for each in found if type(_quantity(each)) is type(edit.value)]
    return alike if alike and edit.relation not in _SIGNS else found


def _fits(edit: Adjust, node: Setting, draft: Draft) -> bool:
    value, old = edit.value, _quantity(node)
    if edit.old and not (old and _like(edit.old, old) == old):
        return False
    if isinstance(node, Level | Times):
        return isinstance(value, Amount) and isinstance(old, Amount) and value.unit in ("", old.unit)
    relation = node.relation if isinstance(node, Timed) else "at" if node is draft.start else "for"
    if relation in ("vague", "between"):
        return edit.relation in ("at", "by", "after") or (relation == "vague" and isinstance(value, ClockTime))
    if edit.relation in _SIGNS:
        is_length = relation in ("for", "until")
        return is_length == (edit.relation in ("longer", "shorter")) or (is_length and isinstance(old, ClockTime))
    if not edit.relation:
        return type(value) is type(old) or (isinstance(value, Amount) and not value.unit)
    is_moment = relation in _RIVALS["at"]
    replaces = (edit.old is not None or edit.replaces) and is_moment == (edit.relation in _RIVALS["at"])
    return replaces or relation in _RIVALS[edit.relation] or (node is draft.start and edit.relation == "until")


def _quantity(node: Setting) -> Quantity | None:
    if isinstance(node, Level):
        return None if node.value is None else Amount(node.value, _UNITS[node.gauge])
    return Amount(node.most or node.least, TIMES) if isinstance(node, Times) else node.time


def _like(new: Quantity, old: Quantity) -> Quantity:
    """A bare number has the unit of the one that it replaces."""
    if isinstance(new, ClockTime) and isinstance(old, ClockTime) and (new.seconds - old.seconds) % (_DAY // 2) == 0:
        return old if new.either_half or old.either_half else new
    if not isinstance(new, Amount) or new.unit:
        return new
    if isinstance(old, Amount):
        return Amount(new.value, old.unit)
    if isinstance(old, Duration):
        return Duration(new.value * next(unit for unit in (_HOUR, 60, 1) if unit == 1 or old.seconds % unit == 0))
    if not 0 <= new.value < 24:
        raise Inapplicable(f"{new.value:g} is no time of day.")
    hour = int(new.value)
    return _like(ClockTime(hour % 12 * _HOUR, True) if 0 < hour <= 12 else ClockTime(hour * _HOUR), old)


def _in_the_half_of(new: Quantity, old: Quantity | None) -> Quantity:
    """After "at 9 pm", "at 10" is in the evening too."""
    if not (isinstance(new, ClockTime) and new.either_half and isinstance(old, ClockTime) and not old.either_half):
        return new
    halves = (new.seconds % (_DAY // 2) + half for half in (0, _DAY // 2))
    return ClockTime(min(halves, key=lambda seconds: abs((seconds - old.seconds + _DAY // 2) % _DAY - _DAY // 2)))


def _value(edit: Adjust, old: Quantity | None) -> Quantity:
    if edit.relation not in _SIGNS:
        return _in_the_half_of(_like(edit.value, old) if old else edit.value, old)
    assert isinstance(edit.value, Duration)
    assert isinstance(old, ClockTime | Duration)
    seconds = old.seconds + _SIGNS[edit.relation] * edit.value.seconds
    if isinstance(old, ClockTime):
        return replace(old, seconds=int(seconds) % (_DAY // 2 if old.either_half else _DAY))
    if seconds <= 0:
        raise Inapplicable("That would leave no time at all.")
    return Duration(seconds)


def _reset(found: Sequence[Setting], edit: Adjust, draft: Draft) -> Draft:
    pairs: list[tuple[Node, Node]] = []
    for node in found:
        value = _value(edit, _quantity(node))
        if isinstance(value, Amount):
            pairs.append((node, _with_amount(node, value.value)))
        elif isinstance(node, Timed):
            relation = _relation(edit, node) or ("at" if node.relation == "vague" else node.relation)
            pairs.append((node, Timed(node.body, relation, value)))
        elif node is not draft.start:
            pairs.append((node, Wait(value)))
        elif edit.relation == "by":
            draft = replace(draft, start=None)
            pairs.append((draft.body, Timed(draft.body, "by", value)))
        else:
            draft = replace(draft, start=Wait(value))
    return draft.exchanged(pairs)


def _relation(edit: Adjust, limited: Clause) -> Literal["at", "by", "after", "for", "until"] | None:
    """None if the change keeps the old one."""
    match edit.relation:
        case "at" | "by" if is_restriction(limited):
            raise Inapplicable('I cannot tell how long that holds: say "after", "until" or "between".')
        case "at" | "by" | "after" | "for" | "until" as relation:
            return relation
    return None


def _with_amount(node: Setting, value: float) -> Clause:
    if isinstance(node, Times):
        return replace(node, least=node.least and int(value), most=node.most and int(value))
    assert isinstance(node, Level)
    return replace(node, value=value)


def _timed(edit: Adjust, parts: Sequence[Clause], draft: Draft) -> Draft:
    """Several jobs cannot all be done at one time, so they begin then."""
    relation, time = _relation(edit, parts[0]), edit.value
    assert relation
    assert not isinstance(time, Amount)
    is_whole = len(parts) == len(draft.steps) > 1
    if is_whole and relation in ("for", "until"):
        raise Inapplicable("I cannot tell which step is to last so long.")
    if is_whole and relation == "at":
        return replace(draft, start=Wait(time))
    return draft.exchanged((part, Timed(part, relation, time)) for part in parts)


def _repeats(parts: Sequence[Clause]) -> list[Clause]:
    """The steps that only do once more what the one before them did."""

    def bare(step: Clause) -> Clause:
        job = step.body if isinstance(step, Again) else step
        return rewrite(job, lambda node: unmarked(node) if isinstance(node, Description) else node)

    return [step for last, step in pairwise(parts) if isinstance(step, Again) and bare(step) == bare(last)]


def _repeated(count: int, steps: Sequence[Clause], draft: Draft) -> Draft:
    repeats = _repeats(steps)
    firsts = [step for step in steps if not is_among(step, repeats)]
    if repeats:
        firsts = [last for last, step in pairwise(steps) if is_among(step, repeats) and is_among(last, firsts)]
    if len(firsts) != 1 or not isinstance(job := firsts[0], Do) or not 0 < count <= _MOST_REPEATS:
        raise Inapplicable("I cannot tell which job is to be done so many times.")
    if not draft.reader.deeds(job).isdisjoint({VISITS, PLACES}):
        raise Inapplicable("I cannot tell what is to be done between one time and the next.")
    same = exchanged(job, [(role.filler, pointing_at(role.filler)) for role in job.roles])
    series = InOrder((job, *(Again(fresh(same)) for _ in range(count - 1))))
    return draft.exchanged([(job, series if count > 1 else job), *((each, gap()) for each in repeats)])


def _holder(node: Setting, draft: Draft) -> Clause | None:
    return next((part for part in draft.parts if is_among(node, nodes(part))), None)


def _name(node: Setting, found: Sequence[Setting], draft: Draft) -> str:
    part = _holder(node, draft)
    beside = [each for each in found if _holder(each, draft) is part]
    name = f"step{draft.number(part)}" if part else "start"
    return name if len(beside) == 1 else f"{name}-{next(n for n, each in enumerate(beside, 1) if each is node)}"


def _about(node: Setting, draft: Draft) -> tuple[str, ...]:
    part = _holder(node, draft)
    return tuple(name for mention in draft.mentions_in([part] if part else []) for name in mention.names)
