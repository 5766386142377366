"""How the clauses of a series are ordered and grouped by the words between them."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from wayword.grammar.frames import again, with_object
from wayword.grammar.phrases import AnyOf, Each, is_plural, with_properties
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
    Times,
    Together,
    Unsettled,
    nodes,
    rewrite,
    together,
)

LIKEWISE = "do the same with"  # as a verb, until the series says what that is
PASSING = frozenset({"avoid", "go", "visit", "enter", "pass"})
_ERRANDS = frozenset({"fetch", "bring", "get", "put", "take", "deliver", "go", "move"})  # "keep it shut while you ..."
_OF_CONTAINERS = frozenset({"open", "closed", "shut", "locked", "unlocked", "empty", "on", "off"})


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
    items = [_spelt_out(item, items[:index]) for index, item in enumerate(items)]
    is_job = len(items) > 1 and isinstance(items[0].clause, Do | Unsettled)
    if is_job and items[0].mark == "last" and not any({"then", "."} & {*item.joints} for item in items[1:]):
        return InOrder((sequence(items[1:]), items[0].clause), said_backwards=True)
    stages: list[list[Clause]] = [[]]
    restrictions: list[Clause] = []
    breaks_after = False
    for index, item in enumerate(items):
        joints, clause = item.joints, _read_with_joints(item, alone=len(items) == 1)
        stage = stages[-1]
        if (
            isinstance(clause, Together) and clause.parts and isinstance(clause.parts[0], Do)
        ):  # "go to a without entering b"
            main, *rest = clause.parts
            clause = replace(clause, parts=(main, *(_for_this_leg(part, main, items[index + 1 :]) for part in rest)))
        belongs_before = "first" in joints and "then" in joints[joints.index("first") :]  # "a first, then b"
        first = ("first" in joints and not belongs_before) or item.mark == "first"
        if "or" in joints:
            listed = index > 1 and items[index - 1].joints == (",",) and isinstance(items[index - 2].clause, Never)
            if not stage or listed or isinstance(clause, Never | Keep):
                raise NotUnderstood('I cannot tell what "or" chooses between.')
            stage[-1] = Either((stage[-1], clause))
        elif _is_awaited(clause, items[index + 1 :]) and (not stage or "then" in joints or "." in joints):
            stages += [[]] * bool(stage)
            stages[-1].append(clause)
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
    leading = next(i for i, item in enumerate(items) if item.clause not in restrictions)
    return together([*restrictions[:leading], _in_order(stages), *restrictions[leading:]])


def _spelt_out(item: Item, earlier: list[Item]) -> Item:
    """ "Do the same with the plate", after jobs that are all about one thing."""
    if not isinstance(item.clause, Do) or item.clause.verb != LIKEWISE:
        return item
    jobs = [each.clause.readings[0] if isinstance(each.clause, Unsettled) else each.clause for each in earlier]
    objects = [job.filler("object") if isinstance(job, Do) else None for job in jobs]
    if not objects or not objects[0] or not all(isinstance(each, Pronoun) for each in objects[1:]):
        raise NotUnderstood('I cannot tell what "the same" is.')
    new = item.clause.roles[0].filler
    redone = (with_object(job, again(new) if index else new) for index, job in enumerate(jobs) if isinstance(job, Do))
    return item._replace(clause=sequence([old._replace(clause=job) for old, job in zip(earlier, redone, strict=True)]))


def _is_awaited(limit: Clause, later: list[Item]) -> bool:
    """In "keep it shut until the oven is on, then open it", the end of the limit is a stage of the work."""
    followed = bool(later) and "then" in later[0].joints and not isinstance(later[0].clause, Never | Keep)
    return followed and isinstance(limit, Never | Keep) and limit.until is not None


def _for_this_leg(limit: Clause, job: Clause, later: list[Item]) -> Clause:
    """In "go to a avoiding b, then go to b", the prohibition can only be meant until a is reached."""
    if not isinstance(limit, Never) or limit.until or not isinstance(limit.body, Do | Either):
        return limit
    start = next((index for index, item in enumerate(later) if "then" in item.joints), len(later))
    goals = (item.clause.parts[0] if isinstance(item.clause, Together) else item.clause for item in later[start:])
    asked = {goal.roles[0].filler for goal in goals if isinstance(goal, Do) and len(goal.roles) == 1}
    main = job.parts[0] if isinstance(job, Together) else job
    avoids = any(isinstance(node, Do) and node.verb in PASSING for node in nodes(limit))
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
    if word == "when":
        word = "while" if isinstance(main, Never) and _is_state(other) else "after"
    if word == "while" and isinstance(other, Do) and other.verb in ("hold", "carry") and len(other.roles) == 1:
        other = Be(YOU, (Property("has", other.roles[0].filler),))
    if isinstance(main, Together) and all(isinstance(part, Never | Keep) for part in main.parts):
        return Together(tuple(ordered(part, word, other, main_first=main_first) for part in main.parts))
    if isinstance(main, AtEnd) and main.undisturbed and word == "until":
        main = Keep(main.body)
    if isinstance(main, Do) and main.verb in ("hold", "carry") and len(main.roles) == 1 and word == "until":
        main = Keep(Do("pick up", main.roles))
    if isinstance(main, Never | Keep) and word in ("until", "before") and main.until is None:
        return replace(main, until=rewrite(other, _existential))
    if isinstance(main, Never) and word == "while" and _is_state(other):
        return replace(main, body=Together((main.body, other)))
    if isinstance(main, Never) and word in ("after", "right after"):
        return replace(main, body=InOrder((other, main.body), word == "right after", main_first))
    if isinstance(main, Together) and isinstance(main.parts[-1], Never) and word == "until":
        return Together((*main.parts[:-1], ordered(main.parts[-1], word, other, main_first=main_first)))
    if word == "while" and not isinstance(main, Never) and (isinstance(other, Keep) or is_about_robot(other)):
        if not isinstance(other, Keep):  # it is picked up first, and then kept
            main, other = InOrder((other, main), said_backwards=main_first), Keep(other)
        return Together((other, main)[:: -1 if main_first else 1])
    if word == "while" and isinstance(main, Never | Keep) and isinstance(other, Do) and other.verb in _ERRANDS:
        return Together((main, other)[:: 1 if main_first else -1])
    if word in ("until", "while") or isinstance(main, Never | Keep):
        raise NotUnderstood(f'I cannot use "{word}" with that kind of clause.')
    immediately = word.startswith("right")
    if word.endswith("after"):
        return InOrder((other, main), immediately, said_backwards=main_first)
    return InOrder((main, other), immediately, said_backwards=not main_first)


def _is_state(clause: Clause) -> bool:
    return not any(isinstance(node, Do) for node in nodes(clause))


def is_about_robot(clause: Clause) -> bool:
    return isinstance(clause, Be) and clause.subject == YOU and clause.properties[0].word in ("has", "holds", "carries")


def with_tail(clause: Clause, word: str) -> Clause:
    """The clause, as changed by a closing "afterwards", "in that order" or "in any order"."""
    if isinstance(clause, Unsettled):
        return Unsettled(tuple(with_tail(reading, word) for reading in clause.readings))
    if word == "last" and isinstance(clause, Be | Keep | AtEnd):
        return AtEnd(clause if isinstance(clause, Be) else clause.body)
    if word == "last" and isinstance(clause, Never):
        raise NotUnderstood("I cannot tell when the prohibition begins.")
    if word == "at once" and isinstance(clause, Never):
        return replace(clause, body=_all_at_once(clause.body))
    if word == "at once" and not _is_single(clause):
        raise NotUnderstood('I cannot tell what is to happen "at once".')
    if word == "again" and isinstance(clause, Never) and isinstance(clause.body, Do) and not clause.until:
        is_definite = all(n.determiner in ("the", "name") for n in nodes(clause) if isinstance(n, Description))
        return Times(clause.body, 0, 1) if is_definite else clause
    if word == "again" and isinstance(clause, Together) and clause.parts:  # "... without opening it again"
        return replace(clause, parts=(*clause.parts[:-1], with_tail(clause.parts[-1], word)))
    if word == "behind" and isinstance(clause, Do) and is_plural(clause.filler("object")):
        raise NotUnderstood('I cannot tell which are "behind you": name them.')
    if word == "too" and isinstance(clause, Do):
        return _with_more_objects(clause)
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


def _all_at_once(body: Clause) -> Clause:
    """ "Never hold the knife and the bread at the same time" allows either alone."""
    if isinstance(body, Unsettled):
        return Unsettled(tuple(map(_all_at_once, body.readings)))
    if isinstance(body, Be) and isinstance(body.subject, Several) and not body.subject.either:
        return Together(tuple(Be(part, body.properties) for part in body.subject.parts))
    if isinstance(body, Do) and len(body.roles) == 1 and len(parts := _one_by_one(body)) > 1:
        return Together(parts, at_once=True)
    if not any(isinstance(n, Description) and n.determiner == "a" and n.count > 1 for n in nodes(body)):
        raise NotUnderstood('I cannot tell what must not happen "at the same time".')
    return body


def _is_single(clause: Clause) -> bool:
    return isinstance(clause, Do) and not any(is_plural(role.filler) for role in clause.roles)


def _with_more_objects(job: Do) -> Do:
    """In "put the mug in the sink and the plate too", the plate is no second place for the mug."""
    match job.roles:
        case (
            Role("object", Description(determiner="the" | "name" | "all") as first),
            Role(word, Several(places, False)),
        ):
            return Do(job.verb, (Role("object", Several((first, *places[1:]))), Role(word, places[0])))
    return job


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
    if other is None and (narrowed := _for_each(condition, main, negated=word == "unless")):
        return narrowed
    if word == "if" and other is None and isinstance(main, Never) and is_about_robot(condition):
        # What the robot holds changes on the way, so the prohibition binds then too.
        meanwhile = replace(main, body=Together((main.body, condition)))
        return Together((If(condition, main, None, said_backwards), meanwhile))
    if word == "unless":
        return If(condition, other, main, said_backwards)
    return If(condition, main, other, said_backwards)


def _for_each(condition: Clause, main: Clause, *, negated: bool) -> Clause | None:
    """ "Wash each plate if it is dirty" is about the dirty plates."""
    job = main.readings[0] if isinstance(main, Unsettled) else main
    if not isinstance(condition, Be) or condition.subject != Pronoun("it") or not isinstance(job, Do):
        return None
    every, (test, *more) = job.filler("object"), condition.properties
    if not isinstance(every, Each) or (len(job.roles) > 1 and test.word in _OF_CONTAINERS):
        return None
    if negated and more:
        raise NotUnderstood('I cannot tell how far "unless" reaches.')
    tests = [replace(test, negated=test.negated != negated), *more]
    return rewrite(
        main, lambda node: with_properties(node, tests) if isinstance(node, Each) and node.noun == every.noun else node
    )


def _existential(node: Any) -> Any:
    """As a condition, "any lamps are on" is "there are lamps that are on"."""
    is_any = isinstance(node, Be) and isinstance(node.subject, AnyOf)
    return Be(with_properties(node.subject, node.properties)) if is_any else node
