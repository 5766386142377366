"""How the clauses of a series are ordered and grouped by the words between them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise, takewhile
from typing import NamedTuple

from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.trees.frames import again, with_object
from wayword.grammar.trees.legs import once_done, points_back, rules_out_any, until_done
from wayword.grammar.trees.phrases import Visit
from wayword.grammar.trees.route_clauses import (
    destination,
    is_onward,
    is_passage,
    is_visit,
    likeliest,
    main_job,
    not_early,
    places_asked,
)
from wayword.grammar.trees.tails import with_tail
from wayword.logic.instructions import (
    Again,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    If,
    InOrder,
    Inquiry,
    Keep,
    Message,
    Never,
    Pronoun,
    Property,
    Tell,
    Timed,
    Together,
    Unsettled,
    Wait,
    together,
)

LIKEWISE = "do the same with"  # as a verb, until the series says what that is
_RIVAL_STATES = (
    {"on", "running", "off"}, {"open", "closed", "shut", "locked", "unlocked"}, {"clean", "dirty"}, {"hot", "cold"},
    {"in x", "on x", "with x"},
)  # fmt: skip


class Item(NamedTuple):
    joints: tuple[str, ...]  # the words before the clause
    clause: Clause
    mark: str  # the word after it


class Marked(NamedTuple):
    """A clause with a closing word that bears on its place in the series: "first", "last", "before"."""

    clause: Clause
    mark: str


def unmarked(part: Clause | Marked) -> Clause:
    return part.clause if isinstance(part, Marked) else part


def inside(part: Clause | Marked, change: Callable[[Clause], Clause]) -> Clause | Marked:
    return Marked(change(part.clause), part.mark) if isinstance(part, Marked) else change(part)


def sequence(items: list[Item]) -> Clause:
    """ "then" binds least, "or" most. Prohibitions stand outside the order, as they hold throughout."""
    if "any order" in items[0].joints:
        joints = tuple(joint for joint in items[0].joints if joint != "any order")
        return with_tail(sequence([items[0]._replace(joints=joints), *items[1:]]), "any order")
    items = [_spelt_out(item, items[:index]) for index, item in enumerate(items)]
    if items[0].mark == "at once next" or any(i.mark == "at once next" and isinstance(i.clause, Never) for i in items):
        raise NotUnderstood('I cannot tell what that comes "right after".')
    items = [item._replace(joints=(*item.joints, "then")) if "only then" in item.joints else item for item in items]
    for index, (one, other) in enumerate(pairwise(items), 1):
        if "or" in other.joints and one.clause == other.clause:  # "a then b, or b then a"
            return Either((sequence(items[:index]), sequence([other._replace(joints=()), *items[index + 1 :]])))
    _check_choices(items)
    items = _with_lists_in_order(_with_parallel_conditions(_with_all_put_first(items)))
    is_job = len(items) > 1 and isinstance(items[0].clause, Do | Unsettled)
    is_apart = is_job and "first" not in items[1].joints and any({"then", "."} & {*item.joints} for item in items[1:])
    if is_job and items[0].mark == "last" and not is_apart:
        return InOrder((sequence(items[1:]), items[0].clause), said_backwards=True)
    stages: list[list[Clause]] = [[]]
    restrictions: list[Clause] = []
    breaks_after = False
    for index, item in enumerate(items):
        joints, clause = item.joints, _read_with_joints(item, alone=len(items) == 1)
        stage, done = stages[-1], [job for each in stages for job in each]
        if (
            stage
            and (is_onward(clause) or ("first" not in joints and _follows_by_sense(clause, stage[-1])))
            and "or" not in joints
        ):
            joints = (*joints, "then")
        if isinstance(clause, Together):  # "go to a without entering b"
            clause = _with_limits_placed(clause, item.mark, done if "then" in joints else [], items[index + 1 :])
        is_new = not places_asked(clause) & places_asked(Together(tuple(stage)))
        if "only then" in item.joints and stage and (place := destination(clause)):
            restrictions += not_early(place, stages)
        belongs_before = "first" in joints and "then" in joints[joints.index("first") :]  # "a first, then b"
        first = ("first" in joints and not belongs_before) or item.mark == "first"
        if is_passage(main_job(clause) or clause) and stage and destination(stage[-1]) and index + 1 == len(items):
            first = first or not {"then", "at once", "or"} & {*joints}  # "go to a, and pass through b"
        if "or" in joints:
            listed = index > 1 and items[index - 1].joints == (",",) and isinstance(items[index - 2].clause, Never)
            if not stage or listed or isinstance(clause, Never | Keep):
                raise NotUnderstood('I cannot tell what "or" chooses between.')
            stage[-1] = Either((stage[-1], clause))
        elif _is_awaited(clause, items[index + 1 :]) and (not stage or "then" in joints or "." in joints):
            stages += [[]] * bool(stage)
            stages[-1].append(clause)
        elif isinstance(clause, Never | Keep):
            # After a list of jobs or a full stop, "finally" may only mean that this is the last thing to say.
            follows_one = len(done) == 1 and "." not in joints and not is_visit(done[0])
            if stage and "then" in joints and (follows_one or rules_out_any(clause, done)):
                clause = once_done(clause, stage[-1])
            elif len(stages) > 1 and len(stage) == 1 and rules_out_any(clause, done[:-1]):
                clause = once_done(clause, done[-2])  # "go there by the hall, and come back avoiding the hall"
            restrictions.append(_for_this_leg(clause, stage[-1], items[index + 1 :]) if stage else clause)
            breaks_after = breaks_after or "then" in joints
        elif not stage:
            stage.append(clause)
            told_later = any("then" in later.joints for later in items[index + 1 :])
            breaks_after = first and (item.mark == "first" or not told_later)
        elif first:
            stages = [[InOrder((clause, _in_order(stages)), said_backwards=True)]]
        elif "at once" in joints or item.mark == "at once next":
            stage[-1] = InOrder((stage[-1], clause), immediately=True)
        elif "then" in joints or item.mark == "last" or breaks_after:
            stages.append([clause])
            breaks_after = False
        elif item.mark == "before" and isinstance(clause, InOrder) and joints == ("and",) and is_new:
            stage[:] = [replace(clause, parts=(together([*stage, clause.parts[0]]), *clause.parts[1:]))]
        elif (
            item.mark == "after"
            and isinstance(clause, InOrder)
            and joints == ("and",)
            and is_new
            and not points_back(clause)
        ):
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
    if points_back(items[-1].clause) and items[-1].clause not in restrictions:  # "... until it is off; switch it off"
        leading += sum(1 for _ in takewhile(lambda limit: not points_back(limit), restrictions[leading:]))
    return together([*restrictions[:leading], _in_order(stages), *restrictions[leading:]])


def _with_all_put_first(items: list[Item]) -> list[Item]:
    """In "a, but first b and c", both b and c come before a."""
    for index, item in enumerate(items[1:-1], 1):
        jobs = [item, *takewhile(lambda each: each.joints == ("and",) and not each.mark, items[index + 1 :])]
        is_plain = all(isinstance(likeliest(each.clause), Do) for each in jobs) and not item.mark
        if "first" in item.joints and not {"then", "."} & {*item.joints} and is_plain and jobs[1:]:
            both = sequence([item._replace(joints=()), *jobs[1:]])
            return [*items[:index], item._replace(clause=both), *items[index + len(jobs) :]]
    return items


def _with_parallel_conditions(items: list[Item]) -> list[Item]:
    """In "if the fan is off, stop the pump; if it is on, ...", it is the fan that may be on."""
    for index, (one, other) in enumerate(pairwise(item.clause for item in items), 1):
        if isinstance(one, If) and isinstance(other, If):
            match likeliest(one.condition), likeliest(other.condition):
                case Be(Description() as subject, (first,)), Be(Pronoun("it"), (second,)) if _are_rivals(first, second):
                    same = replace(other, condition=Be(subject, (second,)))
                    items = [*items[:index], items[index]._replace(clause=same), *items[index + 1 :]]
    return items


def _are_rivals(one: Property, other: Property) -> bool:
    words = {each.word.split()[-1] + " x" * bool(each.target) for each in (one, other)}
    return len(words) == 1 or any(words <= rivals for rivals in _RIVAL_STATES)


def _with_lists_in_order(items: list[Item]) -> list[Item]:
    """ "a, b, and then c" are three steps, and not two."""
    for index in range(len(items) - 2, 0, -1):
        item, following = items[index], items[index + 1]
        is_job = not any(isinstance(likeliest(each.clause), Never | Keep) for each in (item, items[index - 1]))
        if (
            is_job
            and item.joints == (",",)
            and not item.mark
            and ("then" in following.joints or isinstance(likeliest(following.clause), Again))
            and "." not in following.joints
        ):
            items = [*items[:index], item._replace(joints=(",", "then")), *items[index + 1 :]]
    return items


def _follows_by_sense(clause: Clause, before: Clause) -> bool:
    """Waiting, finding out and doing again mean something only in their turn, as does speaking to whoever was met."""
    clause, before = likeliest(clause), likeliest(before)
    is_pause = isinstance(before, Wait) or (isinstance(before, Timed) and isinstance(before.body, Keep))
    if isinstance(clause, Never | Keep):
        return False
    if isinstance(clause, Tell):
        is_sure = clause.hearer is None or not isinstance(clause.content, Message)
        return is_sure or is_pause or points_back(clause) or is_visit(before) or isinstance(before, Inquiry)
    if isinstance(before, Tell):
        return points_back(clause) or isinstance(clause, Wait | Inquiry)
    return isinstance(clause, Wait | Inquiry | Again) or is_pause or isinstance(before, Inquiry)


def _check_choices(items: list[Item]) -> None:
    """ "a and b, or c" and "a or b and c" leave it open how much each choice takes in."""
    for index, (item, following) in enumerate(pairwise(items)):
        has_first = (index > 0 and "first" in items[0].joints) or isinstance(likeliest(item.clause), InOrder)
        if item.mark == "last" and has_first and following.joints[-1:] == ("and",):
            raise Ambiguous('I cannot tell whether "last" is after all the rest.')
    start = 0  # of the sentence, or of its "either"
    for index, item in enumerate(items):
        if index and "or" in item.joints:
            is_apart = bool({",", "."} & {*item.joints})
            before = [each for each in items[start + 1 : index] if "or" not in each.joints]
            after = {*items[index + 1].joints} if index + 1 < len(items) else {"."}
            is_limit = index + 1 < len(items) and isinstance(items[index + 1].clause, Never | Keep)
            runs_on = not is_limit and not after & {".", ",", "or", "but"} and (is_apart or "then" not in after)
            if runs_on or isinstance(item.clause, If) or (before and (is_apart or "either" in items[start].joints)):
                raise NotUnderstood('I cannot tell what "or" chooses between.')
        elif {".", "either"} & {*item.joints}:
            start = index


def _spelt_out(item: Item, earlier: list[Item]) -> Item:
    """ "Do the same with the plate", after jobs that are all about one thing."""
    if not isinstance(item.clause, Do) or item.clause.verb != LIKEWISE:
        return item
    jobs = [likeliest(each.clause) for each in earlier]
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


def _with_limits_placed(job: Together, mark: str, done: list[Clause], later: list[Item]) -> Clause:
    """The job, with its limits cut down to its own leg where the words or the other legs call for that."""
    parts = [_for_this_leg(part, job, later) for part in job.parts]
    if mark == "while" and later and "then" in later[0].joints and not points_back(job):
        parts = [until_done(part, job) for part in parts]
    return replace(job, parts=tuple(once_done(part, done[-1]) if rules_out_any(part, done) else part for part in parts))


def _for_this_leg(limit: Clause, job: Clause, later: list[Item]) -> Clause:
    """In "go to a avoiding b, then go to b", the prohibition can only be meant until a is reached."""
    if not isinstance(limit, Never) or not isinstance(limit.body, Do | Either):
        return limit
    main = main_job(job)
    start = next((index for index, item in enumerate(later) if "then" in item.joints), len(later))
    if isinstance(main, Visit) and isinstance(limit.body, Do) and limit.body.verb == "avoid":
        start = 0
    return until_done(limit, job) if rules_out_any(limit, [item.clause for item in later[start:]]) else limit


def _in_order(stages: list[list[Clause]]) -> Clause:
    return together(stages[0]) if len(stages) == 1 else InOrder(tuple(map(together, stages)))


def _read_with_joints(item: Item, *, alone: bool) -> Clause:
    clause = item.clause
    if isinstance(clause, AtEnd) and clause.undisturbed and "but" in item.joints and item.mark != "last":
        return Keep(clause.body)
    if "only" in item.joints and isinstance(clause, Together) and isinstance(next(iter(clause.parts), None), Never):
        return clause  # "only go through rooms that are not red to get there"
    if "only" in item.joints and isinstance(clause, Never) and getattr(clause.body, "verb", "") == "avoid":
        return clause
    if "only" in item.joints or item.mark == "only after":
        if not (isinstance(clause, InOrder) and clause.said_backwards and len(clause.parts) == 2):
            if "only" in item.joints:
                raise NotUnderstood('I cannot tell what "only" rules out.')
            return clause
        not_yet = Never(clause.parts[1], until=clause.parts[0])
        return not_yet if "but" in item.joints and not alone else Together((clause, not_yet))
    return clause
