"""Dropping steps and things, and lifting prohibitions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.words.closed_classes import THING
from wayword.grounding.edit.draft import Draft, Inapplicable, Variant
from wayword.grounding.edit.finding import (
    Hit,
    bare_steps,
    chain_of,
    excepting,
    hits,
    is_alone,
    jobs_in,
    main_clause,
    not_there,
    parts_named,
    pointed_at,
)
from wayword.grounding.edit.meanings import DESTINATION, VISITS
from wayword.grounding.edit.nodes import (
    exchanged,
    gap,
    is_among,
    is_ban,
    is_restriction,
    members,
    pruned,
    roles_of,
    with_roles,
)
from wayword.grounding.edit.operations.adjusting import untimed
from wayword.grounding.edit.operations.ordering import unordered
from wayword.logic.edits import Aspect, Numbered, Target, noun_phrase, readings_of
from wayword.logic.instructions import (
    OBJECT,
    AtEnd,
    Clause,
    Description,
    Either,
    If,
    Node,
    Pronoun,
    Reference,
    Several,
    nodes,
)


def dropped(target: Target, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    if isinstance(target, Aspect) and target.word.startswith("restriction"):
        return lifted(target, scope, draft)
    if target == Aspect("route"):
        ways = [
            each
            for each in draft.mentions_in(scope)
            if each.kind == "via"
            or (is_restriction(each.part) and each.kind == DESTINATION and VISITS in draft.reader.deeds(each.clause))
        ]
        return [Variant(without([Hit(each, each.names) for each in ways], draft, follow=False))]
    if target == Aspect("time"):
        return untimed(scope, draft)
    if target == Aspect("condition"):
        return _unconditional(scope, draft)
    if target == Aspect("order"):
        return [Variant(unordered(draft))]
    if isinstance(target, Numbered | Aspect):
        return [Variant(draft.without(parts_named(target, scope, draft)))]
    found = pointed_at(target, [part for part in scope if is_among(part, draft.steps)], draft)
    if not found:
        steps = bare_steps(target, scope)
        return [Variant(draft.without(steps))] if steps else lifted(target, scope, draft)
    phrases = [said for reading in readings_of(target) if (said := noun_phrase(reading))]
    if phrases and any(_is_one_of_many(phrases[0], hit) for hit in found):
        raise Inapplicable("I cannot tell which of them is to be left out.")
    return _each_thing(target, found, draft, follow=bool(phrases))


def _is_one_of_many(said: Reference, hit: Hit) -> bool:
    """ "Not that hat" leaves out one of a group, and never all of it."""
    is_one = (
        isinstance(said, Description) and said.determiner in ("the", "a") and said.count == 1 and said.noun != THING
    )
    return is_one and hit.mention.said.determiner == "all" and len(hit.names) > 1


def _unconditional(scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Do it anyway"."""
    tested = [part for part in scope if isinstance(part, If)]
    if not tested:
        return lifted(Aspect("restriction"), scope, draft)
    if len(tested) > 1 or (tested[0].then and tested[0].otherwise):
        raise Inapplicable("I cannot tell what is to be done in any case.")
    return [Variant(draft.exchanged([(tested[0], tested[0].then or tested[0].otherwise or gap())]))]


def lifted(target: Target, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    limits = [part for part in scope if is_among(part, draft.restrictions) or isinstance(part, AtEnd)]
    if isinstance(target, Aspect) and target.word in ("that", "restriction", "restrictions") and limits:
        every = Variant(draft.without(limits), "all")
        if target.word == "restrictions" or len(limits) == 1:
            return [every]
        return [*(_variant(draft.without([part]), part, draft) for part in limits), every]
    if found := pointed_at(target, limits, draft) or _against(target, limits, draft):
        return _each_thing(target, found, draft, follow=False)
    if not limits and draft.reader.world.rules and isinstance(target, Aspect):
        raise Inapplicable("The instruction forbids nothing, and a standing rule of the world cannot be lifted by one.")
    raise not_there(target)


def _against(target: Target, limits: Sequence[Clause], draft: Draft) -> list[Hit]:
    """ "You may open the door" lifts "keep the door closed"."""
    kept = [part for part in limits if not is_ban(part)]
    for reading in () if isinstance(target, Numbered | Aspect) else readings_of(target):
        if (said := main_clause(reading)) and (roles := roles_of(said)):
            if getattr(said, "verb", "") == "use":  # in whatever way was forbidden
                return hits(roles[0].filler, draft.mentions_in(limits), draft)
            touched = {name for name, _ in draft.reader.deeds(said)}
            found = hits(roles[0].filler, draft.mentions_in(kept), draft)
            if related := [
                hit for hit in found if touched & {name for name, _ in draft.reader.deeds(hit.mention.clause)}
            ]:
                return related
    return []


def _each_thing(target: Target, found: list[Hit], draft: Draft, *, follow: bool) -> list[Variant]:
    """ "The mug" may fit the mugs of two steps, and "it" their objects."""
    said = [node for reading in readings_of(target)[:1] for node in nodes(reading)]  # type: ignore[arg-type]
    several = any(
        isinstance(each, Several) or each == Pronoun("them") or getattr(each, "determiner", "") == "all"
        for each in said
    )
    groups: dict[object, list[Hit]] = {}
    for hit in found:
        groups.setdefault(None if several else hit.names or hit.mention.said.noun, []).append(hit)
    if len(groups) == 1:
        return [Variant(without(found, draft, follow=follow))]
    each = [
        _variant(without(some, draft, follow=follow), some[0].mention.part, draft, some) for some in groups.values()
    ]
    distinct = [replace(one, id=one.about[0]) if [v.id for v in each].count(one.id) > 1 else one for one in each]
    return [*distinct, Variant(without(found, draft, follow=follow), "all")]


def _variant(changed: Draft, part: Clause, draft: Draft, found: Sequence[Hit] = ()) -> Variant:
    names = [hit.names for hit in found] or [mention.names for mention in draft.mentions_in([part])]
    return Variant(changed, f"step{draft.number(part)}", tuple(name for some in names for name in some) or ("",))


def without(found: Sequence[Hit], draft: Draft, *, follow: bool) -> Draft:
    """With `follow`, what is left out of one step is left out of those that point back at it."""
    if follow:
        found = [
            Hit(each, hit.names if not hit.is_whole else each.names)
            for hit in found
            for each in chain_of(hit.mention, draft.mentions)
        ]
    gone = [hit.mention.said for hit in found if hit.is_whole and not hit.mention.nested]
    pairs: list[tuple[Node, Node]] = [
        (hit.mention.said, excepting(hit.mention, hit.names)) for hit in found if not hit.is_whole
    ]
    draft_parts: list[tuple[Node, Node]] = []
    emptied: list[Clause] = []  # the steps that lose one of their jobs
    for hit in (hit for hit in found if hit.is_whole):
        mention, clause = hit.mention, hit.mention.clause
        role = next(role for role in roles_of(clause) if role.word == mention.word)
        rest = tuple(each for each in members(role.filler) if not is_among(each, gone))
        if rest and not mention.nested and not is_alone(mention) and isinstance(role.filler, Several):
            pairs.append((role.filler, Several(rest, role.filler.either) if len(rest) > 1 else rest[0]))
        elif mention.kind not in (OBJECT, DESTINATION) and len(roles_of(clause)) > 1:  # a route, a source or a tool
            pairs.append((clause, with_roles(clause, [each for each in roles_of(clause) if each.word != role.word])))
        elif not is_restriction(mention.part) and is_among(clause, jobs_in(mention.part)):
            pairs.append((clause, gap()))
            emptied.append(mention.part)
        else:
            draft_parts.append(_less_clause(mention.part, [hit.mention.clause for hit in found if hit.is_whole]))
    rests = [(step, pruned(exchanged(step, pairs))) for step in emptied]
    return draft.exchanged([*pairs, *rests, *draft_parts])


def _less_clause(part: Clause, clauses: Sequence[Clause]) -> tuple[Node, Node]:
    """ "Never a or b", less a, is "never b"."""
    for node in (node for node in nodes(part) if isinstance(node, Either)):
        rest = tuple(each for each in node.parts if not is_among(each, clauses))
        if 0 < len(rest) < len(node.parts):
            return node, Either(rest) if len(rest) > 1 else rest[0]
    return part, gap()


def included(target: Clause, draft: Draft) -> Draft | None:
    """ "The ball too", after "all the toys except the ball"."""
    reference = noun_phrase(target)
    names = set(draft.reader.names(reference)) if reference else set()
    pairs: list[tuple[Node, Node]] = []
    for mention in (each for each in draft.mentions if each.said.determiner == "all"):
        kept = []
        for each in mention.said.properties:
            if not (each.word == "is" and each.negated and each.target):
                kept.append(each)
            elif rest := [one for one in members(each.target) if not names.issuperset(draft.reader.names(one) or [""])]:
                kept.append(replace(each, target=Several(tuple(rest)) if len(rest) > 1 else rest[0]))
        if tuple(kept) != mention.said.properties:
            pairs.append((mention.said, replace(mention.said, properties=tuple(kept))))
    return draft.exchanged(pairs) if pairs else None
