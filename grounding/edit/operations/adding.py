"""A further step or prohibition."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from wayword.grammar.changes.change_classes import MORE
from wayword.grammar.words.closed_classes import OTHER
from wayword.grounding.edit.draft import Draft, Inapplicable, Variant, options, pointing_at
from wayword.grounding.edit.finding import (
    bare_steps,
    bindings,
    hits,
    is_alone,
    like,
    main_clause,
    parts_named,
    pointed_at,
    set_apart,
)
from wayword.grounding.edit.meanings import VISITS
from wayword.grounding.edit.nodes import (
    Simple,
    core_of,
    exchanged,
    filtered,
    fresh,
    gap,
    is_among,
    is_ban,
    is_restriction,
    parts_of,
    roles_of,
    simple_clauses,
)
from wayword.grounding.edit.operations.merging import is_amount, merged, plain
from wayword.grounding.edit.operations.ordering import inserted, moved
from wayword.grounding.edit.operations.removing import included, without
from wayword.grounding.edit.operations.replacing import candidates, replaced
from wayword.logic.edits import Add, Numbered, Place, Replace, is_verbless, noun_phrase, readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    SPEAKER,
    YOU,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    InOrder,
    Keep,
    Never,
    Node,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Tell,
    Together,
    nodes,
    rewrite,
    unsettled,
)
from wayword.worlds.lexicon.vocabulary import GO_VIA


def added(edit: Add, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    first, place = readings_of(edit.clause)[0], edit.place
    steps = [part for part in scope if is_among(part, draft.steps)]
    if isinstance(first, InOrder) and len(first.parts) == 2 and not place and not first.immediately:
        for own, side, other in (0, "before", 1), (1, "after", 0):
            if pointed_at(first.parts[other], steps, draft):
                return added(Add(first.parts[own], Place(side, first.parts[other])), scope, draft)  # type: ignore[arg-type]
    if place and (found := _moved_or_repeated(edit, place, steps, draft)):
        return found
    if isinstance(first, Tell) and first.content is None and (retold := _told_too(edit, steps, draft)):
        return retold
    if not place and (counted := recounted(edit.clause, scope, draft)):
        return counted
    if is_verbless(first):
        return _copied(edit, scope, draft)
    if (way := way_of(first)) and not place and steps:
        allowed = without(hits(way, draft.mentions_in(list(filter(is_ban, scope))), draft), draft, follow=False)
        return replaced(Replace(Do("", (Role("via", way),))), steps, allowed)
    if len(scope) < len(draft.parts) and place and not place.target and steps:  # "in step two, wash it first"
        draft = replace(draft, focus=tuple(steps))
        place = Place(place.side, _by_number(steps, draft))
    return [
        replace(each, draft=_with(clause, place, draft, joined=edit.joined))
        for clause, each in _bound(edit, steps, draft)
    ]


def _moved_or_repeated(edit: Add, place: Place, steps: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Bring the bread first" moves the step that does so. "Then go to the hall" is a second visit."""
    first = readings_of(edit.clause)[0]
    if core_of(first) is not first or not (is_verbless(first) or len(draft.steps) > 1):
        return []
    found = pointed_at(edit.clause, steps, draft)
    if len(found) == 1:
        base, own_step = set_apart(found[0], draft)
        old = [own_step]
    elif (found or bare_steps(first, steps)) and (is_verbless(first) or Pronoun("it") not in nodes(first)):
        base, old = draft, parts_named(edit.clause, steps, draft)
    else:
        return []
    if len(old) == 1 and (job := main_clause(old[0])):
        again = [Variant(inserted(fresh(core_of(old[0])), place, draft))]
        is_undone = _is_undone(job, draft)
        if edit.is_further and (is_undone or VISITS in draft.reader.deeds(job) or not found):
            return again
        if is_undone and not is_verbless(first):
            return options({"again": again, "move": [Variant(moved(old, place, base))]})
    return [Variant(moved(old, place, base))]


def _is_undone(job: Simple, draft: Draft) -> bool:
    """By another step, so that it could well be wanted twice."""
    opposite = {(name, not value) for name, value in draft.reader.deeds(job)}
    undoing = [each for each in draft.mentions_in(draft.steps) if opposite & draft.reader.deeds(each.clause)]
    return any(hits(role.filler, [each for each in undoing if each.clause is not job], draft) for role in roles_of(job))


def _told_too(edit: Add, steps: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Tell Ann too" passes on the same message, or what was found."""
    asks = getattr(readings_of(edit.clause)[0], "asks", False)
    if not any(isinstance(node, Tell) and node.asks == asks for step in steps for node in nodes(step)):
        return [Variant(inserted(plain(edit.clause), edit.place or Place("after"), draft))]
    return _copies(replaced(Replace(edit.clause), steps, draft), edit.place, draft)


def way_of(clause: Clause) -> Reference | None:
    """ "Go through the hall" is about how a step is done."""
    if not isinstance(clause, Do) or len(clause.roles) != 1:
        return None
    return clause.filler(OBJECT if clause.verb == GO_VIA else "via")


def _by_number(steps: Sequence[Clause], draft: Draft) -> Numbered:
    return Numbered(tuple(map(draft.number, steps)))


def recounted(clause: Clause, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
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
    is_for_another = len(getattr(readings_of(edit.clause)[0], "roles", ())) > 1  # "one for Ann too"
    has_amount = [
        any(isinstance(n, Description) and is_amount(n) for n in nodes(each)) for each in readings_of(edit.clause)
    ]
    is_count = all(has_amount) or any(is_amount(noun_phrase(each) or YOU) for each in readings_of(edit.clause))
    if is_count and not is_for_another:
        names = [each for each in readings_of(edit.clause) if not is_amount(noun_phrase(each) or YOU)]
        counts = [each for each in readings_of(edit.clause) if each not in names]
        found = replaced(Replace(unsettled(counts or names)), scope, draft)
        if not (names and counts and found[0].doubtful):
            return found
        edit = replace(edit, clause=unsettled(names))  # "102 as well" is a room
    return _copies(replaced(Replace(edit.clause, hint="object"), scope, draft), edit.place, draft)


def _copies(changed: Sequence[Variant], place: Place | None, draft: Draft) -> list[Variant]:
    """For each variant, the draft with the parts in which that differs added. With no place, beside their originals."""
    variants = []
    for each in (each for each in changed if each.id != "all"):
        whole = Together((each.draft.body, *each.draft.restrictions))
        copy = fresh(filtered(whole, lambda part: part not in draft.parts))
        copy = rewrite(copy, partial(_less_known, {mention.said for mention in draft.mentions}))
        originals = [step for step in draft.steps if step not in each.draft.steps]
        if copy == gap():
            raise Inapplicable("That is what the instruction says already.")
        if place is None and len(originals) == len(parts_of(copy)) and _are_neighbours(originals, draft):
            pairs = zip(originals, parts_of(copy), strict=True)
            variants.append(replace(each, draft=draft.exchanged((old, Together((old, new))) for old, new in pairs)))
        else:
            variants.append(replace(each, draft=inserted(copy, place, draft)))
    return variants


def _less_known(known: set[Description], node: object) -> object:
    """The copy of a step about a list is about the new thing alone."""
    new = [each for each in node.parts if each not in known] if isinstance(node, Several) and not node.either else []
    return node if not new else new[0] if len(new) == 1 else Several(tuple(new))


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
    landmarks = [node.target for node in nodes(clause) if isinstance(node, Property) and node.word in ("in", "on")]
    for said in (node for node in nodes(clause) if isinstance(node, Description)):
        if is_amount(said) and said in landmarks:
            raise Inapplicable("I cannot tell which place that number stands for.")  # "the one in 1"
        if said.noun == ONE or OTHER in said.properties:
            options = [
                merged(said, each, draft.reader)
                for each in mentions
                if said.noun in (ONE, each.said.noun) and each.names and each.said != SPEAKER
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
