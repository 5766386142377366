"""How the clauses of a series are ordered and grouped by the words between them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from wayword.grammar.phrases import AnyOf, with_properties
from wayword.grammar.refusal import NotUnderstood
from wayword.logic.instructions import (
    YOU,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    If,
    InOrder,
    Keep,
    Never,
    Pronoun,
    Property,
    Role,
    Several,
    Together,
    Unsettled,
    nodes,
    rewrite,
    together,
)

_PASSING = frozenset({"avoid", "go", "visit", "enter", "pass"})


class Item(NamedTuple):
    joints: tuple[str, ...]  # the words before the clause
    clause: Clause
    mark: str  # the word after it


class Marked(NamedTuple):
    """A clause with a closing word that bears on its place in the series: "first", "last", "before"."""

    clause: Clause
    mark: str


def sequence(items: list[Item]) -> Clause:
    """ "then" binds least, "or" most. Prohibitions stand outside the order, as they hold throughout."""
    stages: list[list[Clause]] = [[]]
    restrictions: list[Clause] = []
    breaks_after = False
    for index, item in enumerate(items):
        joints, clause = item.joints, _read_with_joints(item, alone=len(items) == 1)
        stage = stages[-1]
        if isinstance(clause, Together) and isinstance(clause.parts[0], Do):  # "go to a without entering b"
            main, *rest = clause.parts
            clause = replace(clause, parts=(main, *(_for_this_leg(part, main, items[index + 1 :]) for part in rest)))
        belongs_before = "first" in joints and "then" in joints[joints.index("first") :]  # "a first, then b"
        first = ("first" in joints and not belongs_before) or item.mark == "first"
        if "or" in joints:
            listed = index > 1 and items[index - 1].joints == (",",) and isinstance(items[index - 2].clause, Never)
            if not stage or listed or isinstance(clause, Never | Keep):
                raise NotUnderstood('I cannot tell what "or" chooses between.')
            stage[-1] = Either((stage[-1], clause))
        elif isinstance(clause, Never | Keep):
            restrictions.append(_for_this_leg(clause, stage[-1], items[index + 1 :]) if stage else clause)
            breaks_after = breaks_after or "then" in joints
        elif not stage:
            stage.append(clause)
            told_later = any("then" in later.joints for later in items[index + 1 :])
            breaks_after = first and (item.mark == "first" or not told_later)
        elif first:
            stages = [[InOrder((clause, _in_order(stages)), said_backwards=True)]]
        elif "at once" in joints:
            stage[-1] = InOrder((stage[-1], clause), immediately=True)
        elif "then" in joints or item.mark == "last" or breaks_after:
            stages.append([clause])
            breaks_after = False
        elif item.mark == "before" and isinstance(clause, InOrder) and joints == ("and",):
            stage[:] = [replace(clause, parts=(together([*stage, clause.parts[0]]), *clause.parts[1:]))]
        elif item.mark == "after" and isinstance(clause, InOrder) and joints == ("and",) and not _points_back(clause):
            stage[:] = [replace(clause, parts=(*clause.parts[:-1], together([*stage, clause.parts[-1]])))]
        elif item.mark == "in order":
            stage[:] = [InOrder((*stage, clause))]
        elif item.mark == "any order":
            stage[:] = [Together((*stage, clause), ends_anywhere=True)]
        else:
            stage.append(clause)
    if not stages[0]:
        return together(restrictions)
    # Kept in the order said where that is possible, so that pronouns find what they refer to.
    leading = next(i for i, item in enumerate(items) if not isinstance(item.clause, Never | Keep))
    return together([*restrictions[:leading], _in_order(stages), *restrictions[leading:]])


def _for_this_leg(limit: Clause, job: Clause, later: list[Item]) -> Clause:
    """In "go to a avoiding b, then go to b", the prohibition can only be meant until a is reached."""
    if not isinstance(limit, Never) or limit.until or not isinstance(limit.body, Do | Either):
        return limit
    start = next((index for index, item in enumerate(later) if "then" in item.joints), len(later))
    goals = (item.clause.parts[0] if isinstance(item.clause, Together) else item.clause for item in later[start:])
    asked = {goal.roles[0].filler for goal in goals if isinstance(goal, Do) and len(goal.roles) == 1}
    main = job.parts[0] if isinstance(job, Together) else job
    avoids = any(isinstance(node, Do) and node.verb in _PASSING for node in nodes(limit))
    return replace(limit, until=main) if avoids and isinstance(main, Do) and asked & set(nodes(limit)) else limit


def _points_back(clause: Clause) -> bool:
    return any(isinstance(node, Pronoun) and node != YOU for node in nodes(clause))


def _in_order(stages: list[list[Clause]]) -> Clause:
    return together(stages[0]) if len(stages) == 1 else InOrder(tuple(map(together, stages)))


def _read_with_joints(item: Item, *, alone: bool) -> Clause:
    clause = item.clause
    if isinstance(clause, AtEnd) and clause.undisturbed and "but" in item.joints and item.mark != "last":
        return Keep(clause.body)
    if "only" in item.joints or item.mark == "only after":
        if not (isinstance(clause, InOrder) and clause.said_backwards and len(clause.parts) == 2):
            if "only" in item.joints:
                raise NotUnderstood('I cannot tell what "only" rules out.')
            return clause
        not_yet = Never(clause.parts[1], until=clause.parts[0])
        return not_yet if "but" in item.joints and not alone else Together((clause, not_yet))
    return clause


def ordered(main: Clause, word: str, other: Clause, *, main_first: bool) -> Clause:
    """ "main after other", "main until other" and the like. `main_first` is the order of the words."""
    if word == "while" and isinstance(other, Do) and other.verb in ("hold", "carry") and len(other.roles) == 1:
        other = Be(YOU, (Property("has", other.roles[0].filler),))
    if isinstance(main, Together) and all(isinstance(part, Never | Keep) for part in main.parts):
        return Together(tuple(ordered(part, word, other, main_first=main_first) for part in main.parts))
    if isinstance(main, AtEnd) and main.undisturbed and word == "until":
        main = Keep(main.body)
    if isinstance(main, Never | Keep) and word in ("until", "before") and main.until is None:
        return replace(main, until=rewrite(other, _existential))
    if isinstance(main, Never) and word == "while" and _is_state(other):
        return replace(main, body=Together((main.body, other)))
    if isinstance(main, Never) and word in ("after", "right after"):
        return replace(main, body=InOrder((other, main.body), word == "right after", main_first))
    if isinstance(main, Together) and isinstance(main.parts[-1], Never) and word == "until":
        return Together((*main.parts[:-1], ordered(main.parts[-1], word, other, main_first=main_first)))
    if word == "while" and not isinstance(main, Never) and (isinstance(other, Keep) or _is_about_robot(other)):
        return Together((other if isinstance(other, Keep) else Keep(other), main)[:: -1 if main_first else 1])
    if word in ("until", "while") or isinstance(main, Never | Keep):
        raise NotUnderstood(f'I cannot use "{word}" with that kind of clause.')
    immediately = word.startswith("right")
    if word.endswith("after"):
        return InOrder((other, main), immediately, said_backwards=main_first)
    return InOrder((main, other), immediately, said_backwards=not main_first)


def _is_state(clause: Clause) -> bool:
    return not any(isinstance(node, Do) for node in nodes(clause))


def _is_about_robot(clause: Clause) -> bool:
    return isinstance(clause, Be) and clause.subject == YOU and clause.properties[0].word in ("has", "holds", "carries")


def with_tail(clause: Clause, word: str) -> Clause:
    """The clause, as changed by a closing "afterwards", "in that order" or "in any order"."""
    if isinstance(clause, Unsettled):
        return Unsettled(tuple(with_tail(reading, word) for reading in clause.readings))
    if word == "last" and isinstance(clause, Be | Keep | AtEnd):
        return AtEnd(clause if isinstance(clause, Be) else clause.body)
    if word == "last" and isinstance(clause, Never):
        raise NotUnderstood("I cannot tell when the prohibition begins.")
    if word == "once":
        if not isinstance(clause, Do) or any(
            isinstance(n, Description) and n.determiner not in ("the", "name") for n in nodes(clause)
        ):
            raise NotUnderstood('I can only use "once" with a job about definite things.')
        return Together((clause, *(Never(InOrder((part, part))) for part in _one_by_one(clause))))
    if word not in ("in order", "any order"):
        return clause
    parts = clause.parts if isinstance(clause, Together) else _one_by_one(clause)
    return InOrder(parts) if word == "in order" else Together(parts, ends_anywhere=True)


def _one_by_one(clause: Clause) -> tuple[Clause, ...]:
    for role in clause.roles if isinstance(clause, Do) else ():
        if isinstance(clause, Do) and isinstance(role.filler, Several) and not role.filler.either:
            return tuple(
                Do(clause.verb, tuple(Role(role.word, part) if other is role else other for other in clause.roles))
                for part in role.filler.parts
            )
    return (clause,)


def conditional(word: str, condition: Clause, main: Clause, rest: list[Marked], *, said_backwards: bool) -> Clause:
    condition = rewrite(condition, _existential)
    other = rest[0].clause if rest else None
    if rest and rest[0].mark != "else" and word != "unless":
        raise NotUnderstood(f'I cannot tell which case "{rest[0].mark}" means.')
    if word == "unless":
        return If(condition, other, main, said_backwards)
    return If(condition, main, other, said_backwards)


def _existential(node: Any) -> Any:
    """As a condition, "any lamps are on" is "there are lamps that are on"."""
    is_any = isinstance(node, Be) and isinstance(node.subject, AnyOf)
    return Be(with_properties(node.subject, node.properties)) if is_any else node
