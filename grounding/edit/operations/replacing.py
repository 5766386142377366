"""Another object, place, count or verb: "the red one", "to Tom", "put it on the bed instead"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.trees.phrases import with_properties
from wayword.grammar.words.closed_classes import THING
from wayword.grounding.edit.candidates import SENSELESS, Candidate, Region
from wayword.grounding.edit.draft import Draft, Inapplicable, Variant
from wayword.grounding.edit.finding import Hit, hits, is_carrying, not_there, parts_named, pointed_at, set_apart
from wayword.grounding.edit.meanings import DESTINATION, PLACES
from wayword.grounding.edit.nodes import exchanged, is_among, is_restriction, roles_of
from wayword.grounding.edit.operations.merging import asks_for_another, is_amount
from wayword.grounding.edit.operations.new_clauses import NewClause
from wayword.grounding.edit.operations.new_phrases import NewPhrase
from wayword.logic.edits import Aspect, Numbered, Replace, noun_phrase, readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Be,
    Clause,
    Description,
    Do,
    Inquiry,
    Pronoun,
    Property,
    Reference,
    nodes,
    rewrite,
)


def replaced(edit: Replace, scope: Sequence[Clause], draft: Draft, *, everywhere: bool = False) -> list[Variant]:
    """Each way to make the change in one place and, if there are several, a last one that makes it in them all."""
    objects = {each.names for each in draft.mentions_in(scope) if each.kind == OBJECT and not each.is_plural}
    jobs = [each for each in readings_of(edit.new) if not noun_phrase(each) and any(map(_is_everything, nodes(each)))]
    if len(objects) > 1 and jobs:  # "put both on the desk"
        edit = replace(edit, new=rewrite(jobs[0], lambda node: Pronoun("them") if _is_everything(node) else node))
    draft, found = candidates(edit, scope, draft)
    variants = [_variant([each], found, draft) for each in found]
    places = {id(each.part if each.mention else each.pairs[0][0]) for each in found}
    if len(found) > 1 and len(places) == len(found):
        every = replace(_variant(found, found, draft), id="all", about=())
        return [every] if everywhere or _speaks_of_all(edit, found, draft) else [*variants, every]
    return variants


def candidates(edit: Replace, scope: Sequence[Clause], draft: Draft) -> tuple[Draft, list[Candidate]]:
    """The likeliest places, in a draft where the things spoken of may have been given a step of their own."""
    best: tuple[Draft, list[Candidate]] | None = None
    failure = Inapplicable("I cannot tell what that is to take the place of.")
    for new in readings_of(edit.new):
        try:
            base, found = _candidates_for(new, edit, Region(draft, scope, len(scope) < len(draft.parts)))
        except Inapplicable as error:
            failure = error
            continue
        nearest = min((each.distance for each in found), default=0)
        found = list(
            {base.exchanged(each.pairs).finished: each for each in found[::-1] if each.distance == nearest}.values()
        )
        if found and (best is None or _standing(found[0], base) < _standing(best[1][0], best[0])):
            best = base, found[::-1]
    if best is None:
        raise failure
    return best


def _standing(candidate: Candidate, draft: Draft) -> tuple[bool, int]:
    """How well a reading of the new words fares."""
    return candidate.distance >= SENSELESS, draft.reader.doubt(exchanged(candidate.part, candidate.pairs))


def _variant(chosen: list[Candidate], every: list[Candidate], draft: Draft) -> Variant:
    first = chosen[0]
    name = f"step{draft.number(first.part)}"
    rivals = [each for each in every if each.part is first.part]
    if len(rivals) > 1 and first.mention:
        kinds = [each.mention.kind for each in rivals if each.mention]
        role = first.mention.kind if len(set(kinds)) == len(rivals) else str(rivals.index(first) + 1)
        name = role if len(rivals) == len(every) and not role.isdigit() else f"{name}-{role}"
    elif len(rivals) > 1:
        name += f"-{rivals.index(first) + 1}"
    about = first.mention.names if first.mention else tuple(n for m in draft.mentions_in([first.part]) for n in m.names)
    changed = draft.exchanged([pair for each in chosen for pair in each.pairs])
    steps = [step for step in changed.focus if isinstance(step, Do)]
    worded = changed.exchanged([(step, draft.reader.with_preposition(step)) for step in steps])
    focus = tuple(step for step in worded.steps if not is_among(step, draft.steps))
    return Variant(replace(worded, focus=focus), name, about, doubtful=first.distance >= SENSELESS)


def _speaks_of_all(edit: Replace, found: list[Candidate], draft: Draft) -> bool:
    """ "give them to Tom instead", where each step has one thing."""
    plural = Pronoun("them") in nodes(edit.new)
    return plural and not any(mention.is_plural for mention in draft.mentions_in([each.part for each in found]))


def _is_everything(said: object) -> bool:
    return said in (Description(ONE, "all"), Description(THING, "all"), Description(ONE, "the", (), 2))


def _candidates_for(new: Clause, edit: Replace, region: Region) -> tuple[Draft, list[Candidate]]:
    old, draft, reference, hint = edit.old, region.draft, noun_phrase(new), edit.hint
    said = noun_phrase(readings_of(old)[0]) if isinstance(old, Clause) else None
    named: list[Hit] = []
    if isinstance(old, Clause) and not (said and is_amount(said)):  # in "two instead of one", "one" adds nothing
        if not (named := pointed_at(old, region.parts, draft)):
            raise not_there(old)
        region = replace(region, parts=[part for part in region.parts if any(h.mention.part is part for h in named)])
    elif isinstance(old, Numbered) or (isinstance(old, Aspect) and old.word.startswith("restriction")):
        region = Region(draft, parts_named(old, region.parts, draft), is_named=True)
    if named and all(map(is_restriction, region.parts)) and isinstance(new, Do) and not new.verb and new.roles:
        reference = new.roles[0].filler
    if isinstance(new, Do) and new.verb and hint != "job" and (carried := _carried(new, region, is_named=bool(named))):
        reference, hint = carried, "object"
    if isinstance(new, Do) and new.verb == "check" and len(new.roles) == 1 and (asking := _inquiries(region)):
        reference, region = new.roles[0].filler, replace(region, parts=asking)  # the same is asked of another thing
    if reference and said and named and all(hit.is_whole for hit in named):
        return draft, NewPhrase(region, hint).for_named(reference, said, [hit.mention for hit in named])
    if not reference or named:
        region = _narrowed(region, named or _members_named(new, region))
    if not reference:
        return region.draft, list(NewClause(region, is_aimed=bool(old) and len(region.parts) == 1).candidates(new))
    kind = old.word if isinstance(old, Aspect) and old.word in (OBJECT, DESTINATION) else None
    return region.draft, list(NewPhrase(region, hint).candidates(reference, kind))


def _inquiries(region: Region) -> list[Clause]:
    return [part for part in region.parts if any(isinstance(node, Inquiry) for node in nodes(part))]


def _carried(new: Do, region: Region, *, is_named: bool) -> Reference | None:
    """In "take the knife instead", the knife is to go where the other thing was going."""
    draft, reader, thing = region.draft, region.draft.reader, new.filler(OBJECT)
    if not thing or isinstance(thing, Pronoun) or not is_carrying(new, draft):
        return None
    if not (is_named or reader.lexicon.places(new.verb) or PLACES in reader.deeds(new) or new.verb == "grab"):
        return None  # "pick up the knife instead" is taken at its word
    objects = [each for each in draft.mentions_in(region.parts) if each.kind == OBJECT]
    is_spelt = isinstance(thing, Description) and thing.noun != ONE and not asks_for_another(thing)
    is_repeated = is_spelt and not is_named and any(reader.names(thing) == each.names for each in objects)
    if is_repeated or not any(PLACES in reader.deeds(each.clause) for each in objects):
        return None
    source = new.filler("from")
    return with_properties(thing, [Property("from", source)] if source else [])


def _members_named(new: Clause, region: Region) -> list[Hit]:
    """The ball, of "all the toys", in "put the ball on the bed instead"."""
    roles = roles_of(new) if isinstance(new, Do | Be) else ()
    thing = next((role.filler for role in roles if role.word == OBJECT), None)
    if not isinstance(thing, Description) or is_amount(thing) or asks_for_another(thing):
        return []
    draft = region.draft
    found = hits(thing, [each for each in draft.mentions_in(region.parts) if each.kind == OBJECT], draft)
    return [hit for hit in found if len(hit.names) == len(draft.reader.names(thing)) or thing.determiner == "the"]


def _narrowed(region: Region, found: Sequence[Hit]) -> Region:
    """A change that names some of a step's things leaves the others alone."""
    draft, own = set_apart(found[0], region.draft) if len(found) == 1 else (region.draft, None)
    return Region(draft, [own], is_named=True) if own and draft is not region.draft else region
