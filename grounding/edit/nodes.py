"""The steps and restrictions of an instruction tree. Nodes are told apart by identity, as two steps may be equal."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any, TypeAlias

from wayword.grounding.reference.referents import Force
from wayword.logic.instructions import (
    OBJECT,
    Again,
    AnyNode,
    Assigned,
    AtEnd,
    Be,
    Behind,
    Clause,
    Do,
    Either,
    If,
    InOrder,
    Inquiry,
    Keep,
    Never,
    Node,
    Property,
    Reference,
    Role,
    Several,
    Tell,
    Timed,
    Times,
    Together,
    branches,
    rewrite,
)

Simple: TypeAlias = Do | Be | Tell
Wrapper: TypeAlias = Timed | Again | Behind | Assigned  # says when, how or by whom its body is done


def gap() -> Clause:
    """Stands where a step was dropped, so that the others keep their numbers until the change is over."""
    return Together(())


def parts_of(tree: Clause) -> list[Clause]:
    """The steps, gaps and restrictions, earliest first."""
    if isinstance(tree, Together | InOrder) and tree.parts:
        return [part for branch in tree.parts for part in parts_of(branch)]
    return [tree]


def is_restriction(part: Clause) -> bool:
    """ "Wait in the hall for a minute" is a step, though it keeps a state."""
    return isinstance(part, Never | Keep) or is_ban(part)


def is_ban(part: Clause) -> bool:
    return is_ban(part.body) if isinstance(part, Timed | Assigned) else isinstance(part, Never)


def core_of(part: Clause) -> Clause:
    """The job itself, less when and on what condition it is done."""
    if isinstance(part, If) and (part.then is None) != (part.otherwise is None):
        return core_of(part.then or part.otherwise or part)
    return core_of(part.body) if isinstance(part, Wrapper) else part


def simple_clauses(clause: Clause, force: Force = "goal") -> Iterator[tuple[Simple, Force]]:
    """In the order said."""
    if isinstance(clause, Do | Be):
        yield clause, force
        return
    if isinstance(clause, Tell):
        yield clause, force
    if isinstance(clause, Inquiry):
        force = "test"
    inner: list[Any] = [branch for branch in branches(clause) if isinstance(branch, Clause)]
    test = clause.condition if isinstance(clause, If) else getattr(clause, "until", None)
    forbids = isinstance(clause, Never) and force != "test"
    if getattr(clause, "said_backwards", False):
        inner.reverse()
    for part in inner:
        yield from simple_clauses(part, "test" if part is test else "forbid" if forbids else force)


def roles_of(clause: Simple) -> tuple[Role, ...]:
    """A state's subject counts as its object."""
    if isinstance(clause, Do):
        return clause.roles
    if isinstance(clause, Tell):
        return (Role("to", clause.hearer),) if clause.hearer else ()
    return Role(OBJECT, clause.subject), *(Role(each.word, each.target) for each in clause.properties if each.target)


def with_roles(clause: Simple, roles: Sequence[Role]) -> Simple:
    if isinstance(clause, Do):
        return Do(clause.verb, tuple(roles))
    if isinstance(clause, Tell):
        return replace(clause, hearer=roles[0].filler if roles else None)
    negated = any(each.negated for each in clause.properties if each.target)
    relations = [Property(role.word, role.filler, negated) for role in roles if role.word != OBJECT]
    subject = next((role.filler for role in roles if role.word == OBJECT), clause.subject)
    return Be(subject, (*(each for each in clause.properties if not each.target), *relations))


def members(reference: Reference) -> list[Reference]:
    if isinstance(reference, Several):
        return [member for part in reference.parts for member in members(part)]
    return [reference]


def fresh(node: AnyNode) -> AnyNode:
    """A copy that shares no node with any other."""
    return rewrite(node, lambda each: each)


def exchanged(tree: AnyNode, pairs: Iterable[tuple[Node, Node]]) -> AnyNode:
    """With each new node in the place of the old. All that is not above a change stays the very same node."""
    news = {id(old): new for old, new in pairs}

    def walk(node: Any) -> Any:
        if id(node) in news:
            return news[id(node)]
        changed = {}
        for field in fields(node):
            value = getattr(node, field.name)
            olds = value if isinstance(value, tuple) else (value,) if isinstance(value, Node) else ()
            walked = tuple(map(walk, olds))
            if any(new is not old for new, old in zip(walked, olds, strict=True)):
                changed[field.name] = walked if isinstance(value, tuple) else walked[0]
        return replace(node, **changed) if changed else node

    result: AnyNode = walk(tree)
    return result


def filtered(tree: Clause, keep: Callable[[Clause], bool]) -> Clause:
    """Only the parts that pass, in the order that they had, with no needless nesting."""
    if not isinstance(tree, Together | InOrder) or not tree.parts:
        return tree if keep(tree) else gap()
    parts: list[Clause] = []
    for part in (filtered(branch, keep) for branch in tree.parts):
        if isinstance(part, Together) and not part.parts:
            continue
        merges = (
            isinstance(part, Together | InOrder) and _is_plain(part) and _is_plain(tree) and type(part) is type(tree)
        )
        parts += part.parts if merges else [part]  # type: ignore[union-attr]
    if len(parts) < 2:
        return parts[0] if parts else gap()
    return InOrder(tuple(parts), tree.immediately) if isinstance(tree, InOrder) else replace(tree, parts=tuple(parts))


def pruned(step: Clause) -> Clause:
    """Less the gaps inside it, and the times and conditions that have no job left."""
    if isinstance(step, Together | InOrder) and step.parts:
        return filtered(replace(step, parts=tuple(map(pruned, step.parts))), lambda part: part != gap())
    if isinstance(step, Either):
        rest = tuple(each for each in map(pruned, step.parts) if each != gap())
        return Either(rest) if len(rest) > 1 else next(iter(rest), gap())
    if isinstance(step, If):
        left = (pruned(branch) if branch else gap() for branch in (step.then, step.otherwise))
        then, otherwise = (None if branch == gap() else branch for branch in left)
        return replace(step, then=then, otherwise=otherwise) if then or otherwise else gap()
    if isinstance(step, Wrapper | AtEnd | Times):
        body = pruned(step.body)
        return gap() if body == gap() else replace(step, body=body)
    return step


def _is_plain(group: Together | InOrder) -> bool:
    return not (group.immediately if isinstance(group, InOrder) else group.ends_anywhere)


def one_by_one(step: Clause) -> Clause:
    """ "visit a and b" as two steps."""
    for role in roles_of(step) if isinstance(step, Simple) else ():
        if isinstance(role.filler, Several) and not role.filler.either and role.word != "via":
            return Together(tuple(fresh(exchanged(step, [(role.filler, part)])) for part in role.filler.parts))
    return step


def is_among(node: Node, nodes: Iterable[Node]) -> bool:
    return any(node is other for other in nodes)
