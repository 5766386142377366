"""Times, waiting, the battery and the load."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from wayword.grammar.lattice import Match
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.clauses import ClauseBuilder
from wayword.grammar.trees.complements import Strands
from wayword.grammar.trees.frames import again
from wayword.grammar.trees.legs import points_back
from wayword.grammar.trees.phrases import Piece, misfit
from wayword.grammar.trees.route_clauses import is_visit, likeliest
from wayword.grammar.trees.sequencing import Marked, inside, sequence, unmarked
from wayword.grammar.trees.subordinates import ordered
from wayword.logic.instructions import (
    HERE,
    OBJECT,
    YOU,
    Again,
    AtEnd,
    Be,
    Clause,
    ClockTime,
    Description,
    Do,
    Duration,
    InOrder,
    Keep,
    Level,
    Never,
    Pronoun,
    Property,
    Role,
    Timed,
    Together,
    Wait,
    Whenever,
    nodes,
)

_PERCEIVING = frozenset({"see", "find", "spot", "notice", "meet", "observe", "locate", "get", "look for"})
OPPOSITE_BOUNDS: dict[str, Any] = {"more than": "at most", "less than": "at least"}
OPPOSITE_BOUNDS |= {second: first for first, second in OPPOSITE_BOUNDS.items()}


class When(NamedTuple):
    relation: Any
    time: ClockTime | Duration | None = None
    end: ClockTime | None = None
    words: str = ""
    follows: bool = False  # "ten minutes later" comes after what was said before


class TimeBuilder(ClauseBuilder):
    def when(self, parts: list[Match]) -> When:
        first = parts[0]
        if first.terminal == "DURATION":
            return When("at", first.value, follows=True)
        if first.terminal == "VAGUE":
            return When("vague", words=first.value.removeprefix(", "))
        return When(first.value, *(part.value for part in parts[1:]))

    def timed(self, parts: list[Any]) -> Any:
        timed = inside(parts[0], lambda clause: _timed(clause, parts[1]))
        return Marked(unmarked(timed), "last") if parts[1].follows else timed

    def delayed_first(self, parts: list[Any]) -> Clause:
        """ "Ten minutes after you switch it on, switch it off"."""
        return _delayed(sequence(parts[3]), *parts[:3], said_backwards=False)

    def delayed_last(self, parts: list[Any]) -> Any:
        return inside(parts[0], lambda main: _delayed(main, *parts[1:], said_backwards=True))

    def timed_first(self, parts: list[Any]) -> Clause | Marked:
        """Several jobs cannot all be done at one time, so they begin then."""
        when, items = parts
        is_start = len(items) > 1 and when.relation == "at"
        timed = InOrder((Wait(when.time), sequence(items))) if is_start else _timed(sequence(items), when)
        return Marked(timed, "last") if when.follows else timed

    def whenever(self, parts: list[Any]) -> Clause:
        first, *others = parts[1]
        if first.mark == "at once next" and not others:
            return _at_once(_whenever(parts[0], first.clause, main_first=False))
        return _whenever(parts[0], sequence(parts[1]), main_first=False)

    def whenever_last(self, parts: list[Any]) -> Any:
        if isinstance(main := parts[0], Marked) and main.mark == "at once next":
            return _at_once(_whenever(parts[1], main.clause, main_first=True))
        return inside(main, lambda clause: _whenever(parts[1], clause, main_first=True))

    def if_you(self, parts: list[Any]) -> Clause:
        """ "If you open it, close it again" is a rule. "If you go there, bring me the mug" may well be an order."""
        deed, (response, *others) = likeliest(parts[0]), parts[1]
        job = likeliest(response.clause.body if isinstance(response.clause, Again) else response.clause)
        if others or not isinstance(deed, Do) or deed.verb in _PERCEIVING:
            raise misfit()
        if isinstance(job, Never) and parts[2:]:
            return ordered(job, "after", deed, main_first=False)
        is_undoing = isinstance(job, Do) and [role.filler for role in job.roles] == [Pronoun("it")]
        is_route = is_visit(deed) and is_visit(job)
        if not is_route and not self.is_rule and not (is_undoing and len(deed.roles) == 1 and not is_visit(deed)):
            raise misfit()
        return self.whenever([deed, [response._replace(clause=job)]])

    def banned_thereafter(self, parts: list[Any]) -> Clause:
        """ "Once you have left the lab, never go back in afterwards"."""
        if parts[0].value != "after" or not isinstance(likeliest(sequence(parts[2])), Never):
            raise misfit()
        return self.order_first(parts[:3])

    def switched_back(self, parts: list[Any]) -> Clause:
        """ "Turn it on at 9 and off at 10"."""
        first = unmarked(parts[0])
        job = likeliest(first.body if isinstance(first, Timed) else first)
        if (
            not isinstance(job, Do)
            or job.verb.split()[1:] not in (["on"], ["off"])
            or not (thing := job.filler(OBJECT))
        ):
            raise misfit()
        back = Do(f"{job.verb.split()[0]} {parts[1].value}", (Role(OBJECT, again(thing)),))
        return InOrder((first, _timed(back, parts[2])))

    def wait(self, parts: list[Any]) -> Clause:
        when = When("for", parts[0].value) if isinstance(parts[0], Match) else parts[0]
        if when.relation not in ("for", "until") or when.time is None:
            raise NotUnderstood("I cannot tell how long to wait.")
        if len(parts) == 1:
            return Wait(when.time)
        return _timed(self.keep([Match("KEEP", "stay", 0), Strands([parts[1]], [])]), when)

    def level(self, parts: list[Match]) -> Level:
        if len(parts) == 1:
            return Level("battery", parts[0].value)
        if parts[1].value.amount.unit not in ("%", "") or parts[1].value.scale:
            raise misfit()
        return Level("battery", parts[0].value, parts[1].value.amount.value)

    def level_or_beyond(self, parts: list[Match]) -> Level:
        return self.level(parts[::-1])

    def gauged(self, parts: list[Any]) -> Clause:
        level: Level = parts[-1]
        values = [part.value for part in parts[:-1]]
        if "not" in values or "never" in values:
            if level.comparison not in OPPOSITE_BOUNDS:
                raise NotUnderstood("I cannot tell what the battery is to be at: give a percentage.")
            level = replace(level, comparison=OPPOSITE_BOUNDS[level.comparison])
        return Keep(level) if "keep" in values or "never" in values else level

    def low_battery(self, _: list[Any]) -> Clause:
        return Level("battery", "low")

    def on_battery(self, parts: list[Match]) -> Clause:
        """ "Charge your battery"."""
        if not self._lexicon.accepts(parts[0].value, set()) or not parts[0].value.endswith(("charge", "top up")):
            raise misfit()
        return Do(parts[0].value)

    def keep_level(self, parts: list[Any]) -> Clause:
        if parts[0].terminal == "KEEP" and parts[0].value != "keep":
            raise misfit()
        level = parts[1] if parts[0].terminal == "KEEP" else self.gauged(parts)
        return level if isinstance(level, Keep) else Keep(level)

    def never_level(self, parts: list[Any]) -> Clause:
        if any(part.terminal == "NOT" and part.value not in ("not", "never") for part in parts[:-1]):
            raise misfit()
        return Never(parts[-1])

    def load_limited(self, parts: list[Match]) -> Clause:
        return self.never_loaded([Match("BOUND", "more than", 0), *parts])

    def never_loaded(self, parts: list[Any]) -> Clause:
        amount = parts[1].value.amount
        if amount.unit != "kg":
            raise misfit()
        load = Level("load", parts[0].value, amount.value)
        if len(parts) == 2:
            return Never(load)
        pieces = [replace(parts[2][0], says=replace(parts[2][0].says, word="in")), *parts[2][1:]]
        if parts[2][0].says.word not in ("in", "into", "on", "via", "to"):
            raise misfit()
        there = self._state(Strands([[Piece("head", Property("", YOU)), *pieces]], []))
        return Never(Together((load, there), at_once=True))


def _delayed(main: Clause, delay: Match, word: Match, first: Clause, *, said_backwards: bool) -> Clause:
    if word.value != "after" or not isinstance(likeliest(first), Do):
        raise NotUnderstood("I can only count a delay from a step of my own.", "unsupported")
    return InOrder((first, _timed(main, When("at", delay.value))), said_backwards=said_backwards)


def _whenever(trigger: Clause, main: Clause, *, main_first: bool) -> Clause:
    """A limit holds as long as the trigger does. A job follows each time that the robot does a deed."""
    trigger, main = likeliest(trigger), likeliest(main)
    match Keep(main) if isinstance(main, Be) and isinstance(trigger, Be) else main:
        case Never():
            return ordered(main, "when", trigger, main_first=main_first)
        case Keep(Be(subject, (state,)), None):
            undone = Never(Be(subject, (replace(state, negated=not state.negated),)))
            return ordered(undone, "while", trigger, main_first=main_first)
    main = likeliest(main.body) if isinstance(main, Again) else main
    if not isinstance(trigger, Do) or not isinstance(main, Do) or points_back(trigger) or not can_react(trigger, main):
        raise NotUnderstood('I can only follow "whenever" with a step of mine on one thing.', "unsupported")
    return Whenever(trigger, main)


def can_react(trigger: Clause, response: Clause) -> bool:
    """All that they name is definite, but for the "a door" of "whenever you open a door, close it"."""
    any_one = trigger.filler(OBJECT) if isinstance(trigger, Do) and points_back(response) else None
    things = (node for part in (trigger, response) for node in nodes(part) if isinstance(node, Description))
    return all(
        e.determiner in ("the", "name") or (e is any_one and (e.determiner, e.count) == ("a", 1)) for e in things
    )


def _at_once(reaction: Clause) -> Clause:
    if not isinstance(reaction, Whenever):
        raise misfit()
    return replace(reaction, immediately=True)


def _timed(clause: Clause, when: When) -> Clause:
    if isinstance(clause, AtEnd) and clause.undisturbed and when.relation in ("for", "until", "between"):
        clause = Keep(clause.body)
    if clause == Keep(Be(YOU, (Property("in", HERE),))) and when.relation in ("for", "until") and when.time:
        return Wait(when.time)
    said = likeliest(clause)
    parts = said.parts if isinstance(said, Together) else (said,)
    is_limit = all(isinstance(part, Never | Keep) for part in parts)
    if is_limit and when.relation in ("at", "by"):
        raise NotUnderstood('I cannot tell how long that holds: say "after", "until" or "between".')
    if when.relation == "from":  # "run it from 10 to 11" lasts as long, but "between 10 and 11" is any time then
        whole_time = Timed(Timed(clause, "at", when.time), "until", when.end)
        return Timed(clause, "between", when.time, when.end) if is_limit else whole_time
    relation: Any = ("until" if is_limit else "by") if when.relation == "before" else when.relation
    return Timed(clause, relation, when.time, when.end, when.words)
