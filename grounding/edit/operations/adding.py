"""A further step or prohibition, and a clause that could be either that or a replacement."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.changes.change_classes import MORE
from wayword.grammar.trees.phrases import with_properties
from wayword.grammar.words.closed_classes import OTHER
from wayword.grounding.edit.draft import Draft, Inapplicable, Variant, options, pointing_at
from wayword.grounding.edit.finding import (
    bare_steps,
    bindings,
    hits,
    is_alone,
    jobs_in,
    like,
    main_clause,
    parts_named,
    pointed_at,
    set_apart,
)
from wayword.grounding.edit.meanings import VISITS
from wayword.grounding.edit.nodes import (
    core_of,
    exchanged,
    filtered,
    fresh,
    gap,
    is_among,
    is_restriction,
    parts_of,
    roles_of,
    simple_clauses,
)
from wayword.grounding.edit.operations.merging import is_amount, merged, plain
from wayword.grounding.edit.operations.ordering import inserted, moved
from wayword.grounding.edit.operations.removing import dropped, included, without
from wayword.grounding.edit.operations.replacing import candidates, replaced
from wayword.logic.edits import Add, Numbered, Place, Replace, Restate, fragment, is_verbless, readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    InOrder,
    Inquiry,
    Keep,
    Never,
    Node,
    Pronoun,
    Reference,
    Role,
    Several,
    Tell,
    Together,
    nodes,
    rewrite,
)
from wayword.worlds.lexicon.vocabulary import GO_VIA


def added(edit: Add, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    first, place = readings_of(edit.clause)[0], edit.place
    steps = [part for part in scope if is_among(part, draft.steps)]
    if isinstance(first, InOrder) and len(first.parts) == 2 and not place and not first.immediately:
        for own, side, other in (0, "before", 1), (1, "after", 0):
            if pointed_at(first.parts[other], steps, draft):
                return added(Add(first.parts[own], Place(side, first.parts[other])), scope, draft)  # type: ignore[arg-type]
    if place and not edit.is_further and (moving := _moved_instead(edit, place, steps, draft)):
        if is_verbless(first) or not _is_worth_repeating(first, draft):
            return moving
        return options({"move": moving, "again": added(replace(edit, is_further=True), scope, draft)})
    if isinstance(first, Tell) and first.content is None and (retold := _told_too(edit, steps, draft)):
        return retold
    if not place and (counted := _recounted(edit.clause, scope, draft)):
        return counted
    if is_verbless(first):
        return _copied(edit, scope, draft)
    if (way := _way(first)) and not place and steps:
        return replaced(Replace(Do("", (Role("via", way),))), steps, draft)
    if len(scope) < len(draft.parts) and place and not place.target and steps:  # "in step two, wash it first"
        draft = replace(draft, focus=tuple(steps))
        place = Place(place.side, _by_number(steps, draft))
    return [
        replace(each, draft=_with(clause, place, draft, joined=edit.joined))
        for clause, each in _bound(edit, steps, draft)
    ]


def _moved_instead(edit: Add, place: Place, steps: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Bring the bread first" moves the step that does so."""
    first = readings_of(edit.clause)[0]
    if core_of(first) is not first or not (is_verbless(first) or len(draft.steps) > 1):
        return []
    found = pointed_at(edit.clause, steps, draft)
    if len(found) == 1:
        draft, own_step = set_apart(found[0], draft)
        return [Variant(moved([own_step], place, draft))]
    if (found or bare_steps(first, steps)) and (is_verbless(first) or Pronoun("it") not in nodes(first)):
        return [Variant(moved(parts_named(edit.clause, steps, draft), place, draft))]
    return []


def _is_worth_repeating(clause: Clause, draft: Draft) -> bool:
    """Another step undoes it, so that it could well be wanted twice."""
    said, jobs = main_clause(clause), [job for step in draft.steps for job in jobs_in(step)]
    if said is None or VISITS in draft.reader.deeds(said):
        return False
    opposite = {(name, not value) for name, value in draft.reader.deeds(said)}
    undoing = [
        each for each in draft.mentions if is_among(each.clause, jobs) and opposite & draft.reader.deeds(each.clause)
    ]
    return any(hits(role.filler, undoing, draft) for role in roles_of(said))


def _told_too(edit: Add, steps: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Tell Ann too" passes on the same message, or what was found."""
    if not any(isinstance(node, Tell) for step in steps for node in nodes(step)):
        return [Variant(inserted(plain(edit.clause), edit.place or Place("after"), draft))]
    return _copies(replaced(Replace(edit.clause), steps, draft), edit.place, draft)


def _way(clause: Clause) -> Reference | None:
    """ "Go through the hall" is about how a step is done."""
    if not isinstance(clause, Do) or len(clause.roles) != 1:
        return None
    return clause.filler(OBJECT if clause.verb == GO_VIA else "via")


def _by_number(steps: Sequence[Clause], draft: Draft) -> Numbered:
    return Numbered(tuple(map(draft.number, steps)))


def _recounted(clause: Clause, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Bring another one" and "two more" add to a count."""

    def as_more(node: object) -> object:
        if isinstance(node, Description) and node.determiner == "a" and OTHER in node.properties:
            return replace(node, properties=tuple(MORE if each == OTHER else each for each in node.properties))
        return node

    more = rewrite(clause, as_more)
    if MORE not in nodes(more):
        return []
    base, found = candidates(Replace(more), scope, draft)
    destinations = [
        [each.names for each in one.mentions if each.kind != OBJECT] for one in (draft, base.exchanged(found[0].pairs))
    ]
    return replaced(Replace(more), scope, draft) if found[0].resembles and destinations[0] == destinations[1] else []


def _copied(edit: Add, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "The bread too": the steps that the bread could have been in, once more."""
    if whole := included(readings_of(edit.clause)[0], draft):
        return [Variant(whole)]
    if any(isinstance(node, Description) and is_amount(node) for node in nodes(edit.clause)):
        return replaced(Replace(edit.clause), scope, draft)
    return _copies(replaced(Replace(edit.clause, hint="object"), scope, draft), edit.place, draft)


def _copies(changed: Sequence[Variant], place: Place | None, draft: Draft) -> list[Variant]:
    """For each variant, the draft with the parts in which that differs added. With no place, beside their originals."""
    variants = []
    for each in (each for each in changed if each.id != "all"):
        whole = Together((each.draft.body, *each.draft.restrictions))
        copy = fresh(filtered(whole, lambda part: part not in draft.parts))
        originals = [step for step in draft.steps if step not in each.draft.steps]
        if copy == gap():
            raise Inapplicable("That is what the instruction says already.")
        if place is None and len(originals) == len(parts_of(copy)) and _are_neighbours(originals, draft):
            pairs = zip(originals, parts_of(copy), strict=True)
            variants.append(replace(each, draft=draft.exchanged((old, Together((old, new))) for old, new in pairs)))
        else:
            variants.append(replace(each, draft=inserted(copy, place, draft)))
    return variants


def _are_neighbours(steps: Sequence[Clause], draft: Draft) -> bool:
    """Whether a copy of the steps belongs where they stand: among others, whose order then binds it too."""
    is_ordered = any(isinstance(node, InOrder) for node in nodes(draft.body))
    return len(steps) == 1 and is_ordered and not is_restriction(steps[0])


def _bound(edit: Add, steps: Sequence[Clause], draft: Draft) -> list[tuple[Clause, Variant]]:
    """The clause with its pronouns spelt out: once for each thing that they could sensibly mean."""
    reader, place = draft.reader, edit.place
    near = list(draft.focus) or list(steps)
    if place and place.target and place.side != "at":
        near = [*parts_named(place.target, draft.steps, draft)]
    senseless: list[Clause] = []
    best: dict[Clause, Clause] = {}
    for reading in readings_of(edit.clause):
        for parts in near, draft.parts:
            found: dict[Clause, Clause] = {}
            for part in parts or [reading]:
                ways = [_completed(way, part, draft) for way in _ways(reading, part, parts, draft)]
                senseless += ways[:1]
                found |= {way: part for way in [way for way in ways if reader.makes_sense(way)][:1] if way not in found}
            if found:
                break
        if found and (not best or min(map(reader.doubt, found)) < min(map(reader.doubt, best))):
            best = found
    if not best and not senseless:
        raise Inapplicable('I cannot tell what "it" refers to.')
    if not best:
        return [(senseless[0], Variant(draft, doubtful=True))]
    direct = {way: part for way, part in best.items() if _points_at_object(way, part, draft)} or best
    chosen = list(direct.items())[-1:] if place == Place("after") else list(direct.items())
    return [
        (way, Variant(draft, f"step{draft.number(part)}", tuple(n for m in draft.mentions_in([part]) for n in m.names)))
        if len(chosen) > 1
        else (way, Variant(draft))
        for way, part in chosen
    ]


def _ways(reading: Clause, part: Clause, parts: Sequence[Clause], draft: Draft) -> list[Clause]:
    """ "them" is the objects of all the steps, unless this one has several."""
    objects = [each for each in draft.mentions_in(parts) if each.kind == OBJECT]
    things = tuple(dict.fromkeys(pointing_at(each.said) for each in objects))
    if len(things) > 1 and all(is_alone(each) and not each.is_plural for each in objects):
        both = Description(ONE, "the", (), 2)
        reading = rewrite(reading, lambda node: Several(things) if node in (Pronoun("them"), both) else node)
    first = next(simple_clauses(reading), None)
    if first and not any(isinstance(node, Pronoun) for node in nodes(first[0])) and not isinstance(reading, InOrder):
        return [fresh(reading)]  # its pronouns point at its own nouns
    return bindings(reading, part, draft)


def _points_at_object(way: Clause, part: Clause, draft: Draft) -> bool:
    objects = {pointing_at(each.said) for each in draft.mentions_in([part]) if each.kind == OBJECT}
    return any(node in objects for node in nodes(way))


def _completed(clause: Clause, part: Clause, draft: Draft) -> Clause:
    """Spells out "the red one", and "the mug" where it is one that the instruction already speaks of."""
    pairs: list[tuple[Node, Node]] = []
    mentions = draft.mentions_in([part])
    for said in (node for node in nodes(clause) if isinstance(node, Description)):
        if said.noun == ONE or OTHER in said.properties:
            options = [
                merged(said, each, draft.reader)
                for each in mentions
                if said.noun in (ONE, each.said.noun) and each.names
            ]
            pairs += [(said, option) for option in options if draft.reader.names(option)][:1]
        elif (
            said.determiner == "the"
            and len(draft.reader.names(said)) > 1
            and "same" not in [p.word for p in said.properties]
        ):
            known = {
                pointing_at(hit.mention.said)
                for hit in hits(said, draft.mentions_in(draft.steps), draft)
                if hit.is_whole and not hit.mention.is_plural
            }
            pairs += [(said, known.pop())] if len(known) == 1 else []
    whole = plain(exchanged(clause, pairs))
    old = main_clause(part)
    if not isinstance(whole, Do) or not old or not draft.reader.deeds(whole) & draft.reader.deeds(old):
        return whole
    if draft.reader.lexicon.accepts(whole.verb, [role.word for role in whole.roles]) or len(whole.roles) > 1:
        return whole
    rest = (fresh(role) for role in roles_of(old) if role.word != OBJECT)  # "put the plate too"
    return Do(whole.verb, (*whole.roles, *rest))


def _with(clause: Clause, place: Place | None, draft: Draft, *, joined: bool) -> Draft:
    if joined and draft.focus and isinstance(clause, Do):
        return draft.exchanged([(draft.focus[-1], Together((draft.focus[-1], clause)))])
    for part in parts_of(clause):
        draft = _cleared(part, draft)
    return inserted(clause, place, draft)


def _cleared(clause: Clause, draft: Draft) -> Draft:
    """ "Don't wash it" and "leave the lamp on" take back the steps that say otherwise, if any others are left."""
    reader, found = draft.reader, []
    if isinstance(clause, Never) and clause.until is None and (bare := bare_steps(clause.body, draft.steps)):
        return draft.without(bare) if len(bare) < len(draft.steps) else draft
    if isinstance(clause, Never) and clause.until is None and isinstance(clause.body, Do | Either):
        for said in (each for each, _ in simple_clauses(clause) if isinstance(each, Do) and each.verb != "avoid"):
            matched = like(said, draft.steps, draft, loosely=True)
            found += [
                hit for hit in matched if reader.deeds(said) or (hit.mention.kind == OBJECT and said.verb != "use")
            ]
    elif (
        isinstance(clause, Keep | AtEnd)
        and isinstance(state := clause.body, Be)
        and getattr(clause, "undisturbed", True)
    ):
        opposite = {(name, not value) for name, value in reader.deeds(state)}
        objects = [
            each
            for each in draft.mentions_in(draft.steps)
            if each.kind == OBJECT and opposite & reader.deeds(each.clause)
        ]
        found = hits(state.subject, objects, draft)
    cleared = without(found, draft, follow=False) if found else draft
    return cleared if cleared.steps or not isinstance(clause, Never) else draft


def restated(edit: Restate, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """It replaces a step that it would undo. If it merely resembles one, the words before it decide, or the user."""
    first, reader = readings_of(edit.clause)[0], draft.reader
    if first == gap():  # "do nothing"
        return [Variant(draft.without(part for part in scope if is_among(part, draft.steps)))]
    is_job = isinstance(first, Do | Tell | Inquiry) or (isinstance(first, Together) and isinstance(first.parts[0], Do))
    if (
        not draft.steps
        or not (is_job or isinstance(first, Be | AtEnd))
        or (draft.focus and not edit.opening)
        or _way(first)
    ):
        return added(Add(edit.clause), scope, draft)
    if isinstance(first, AtEnd):
        if not isinstance(first.body, Be) or not any(each.target for each in first.body.properties):
            return added(Add(edit.clause), scope, draft)
        staying = fragment(with_properties(first.body.subject, first.body.properties))
        if (
            first.undisturbed
            and not isinstance(first.body.subject, Pronoun)
            and pointed_at(staying, draft.steps, draft)
        ):
            return dropped(staying, scope, draft)  # "leave the one on the desk"
        edit = replace(edit, clause=first.body)  # "leave it on the table"
    if edit.opening != "no" and (counted := _recounted(edit.clause, scope, draft)):
        return counted
    try:
        _, found = candidates(Replace(edit.clause), scope, draft)
    except Inapplicable:
        return added(Add(edit.clause), scope, draft)
    instead = replaced(Replace(edit.clause), scope, draft)
    old, new = main_clause(found[0].part), main_clause(exchanged(found[0].part, found[0].pairs))
    if not (old and new) or isinstance(first, Tell | Inquiry):  # two things may well be said, or looked into
        if not found[0].resembles and edit.opening != "no":
            return added(Add(edit.clause), scope, draft)
        return instead if edit.opening else options({"instead": instead, "also": added(Add(edit.clause), scope, draft)})
    same_things = reader.meaning(new).names.get(OBJECT) == reader.meaning(old).names.get(OBJECT)
    same_deed = bool(reader.deeds(new) & reader.deeds(old))
    is_visit = VISITS in reader.deeds(new)
    says_which = any(isinstance(node, Description) and node.noun == ONE for node in nodes(first))
    revises = (same_things and not is_visit and (same_deed or reader.undoes(new, old))) or (same_deed and says_which)
    overlaps = not set(reader.meaning(new).names.get(OBJECT, ())).isdisjoint(reader.meaning(old).names.get(OBJECT, ()))
    named = [{name for names in reader.meaning(each).names.values() for name in names} for each in (new, old)]
    is_news = edit.opening == "but" and getattr(first, "verb", "") == "give" and named[0].isdisjoint(named[1])
    contrasts = edit.opening and not is_news  # "Nora wants the apple", with neither of them in the step
    if revises or (same_deed and (contrasts or overlaps or len(scope) < len(draft.parts))):
        return instead
    also = added(Add(edit.clause), scope, draft)
    if not same_deed and edit.opening != "no" and len(scope) == len(draft.parts):
        return also
    if instead[0].doubtful and also[0].doubtful:
        return also[:1]
    names = ["instead"] if len(instead) == 1 else [each.id for each in instead]
    return [
        *(replace(each, id=name) for each, name in zip(instead, names, strict=True)),
        replace(also[0], id="also", about=()),
    ]
