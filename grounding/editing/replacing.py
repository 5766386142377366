"""Another object, place, count or verb: "the red one", "to Tom", "put it on the bed instead"."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from wayword.grammar.words import THING
from wayword.grounding.editing.draft import SAME, Draft, Inapplicable, Mention, Variant, pointing_at, unmarked
from wayword.grounding.editing.finding import (
    Hit,
    bindings,
    chain_of,
    hits,
    is_alone,
    is_carrying,
    main_clause,
    not_there,
    parts_named,
    pointed_at,
    set_apart,
)
from wayword.grounding.editing.merging import asks_for_another, is_amount, is_same_kind, merged, plain
from wayword.grounding.editing.reader import DESTINATION, PLACES, TOOL, VISITS
from wayword.grounding.editing.trees import (
    Simple,
    exchanged,
    fresh,
    is_among,
    is_restriction,
    members,
    roles_of,
    with_roles,
)
from wayword.logic.edits import Aspect, Numbered, Replace, noun_phrase, readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Be,
    Clause,
    Description,
    Do,
    Node,
    Pronoun,
    Property,
    Reference,
    Role,
    nodes,
    rewrite,
)

_SENSELESS = 20  # counts against a candidate that cannot be done
_UNLIKE = 4  # a restated step is this far from one with which it shares nothing


@dataclass(frozen=True, slots=True)
class Candidate:
    """One place where the new words could go. The lower the `distance`, the likelier."""

    part: Clause
    pairs: tuple[tuple[Node, Node], ...]
    distance: float
    mention: Mention | None = None

    @property
    def resembles(self) -> bool:
        return self.distance < _UNLIKE - 1


def replaced(edit: Replace, scope: Sequence[Clause], draft: Draft, *, everywhere: bool = False) -> list[Variant]:
    """Each way to make the change in one place and, if there are several, a last one that makes it in them all."""
    objects = {each.names for each in draft.mentions_in(scope) if each.kind == OBJECT and not each.is_plural}
    if len(objects) > 1 and not noun_phrase(readings_of(edit.new)[0]):  # "put both on the desk"
        edit = replace(edit, new=rewrite(edit.new, lambda node: Pronoun("them") if _is_everything(node) else node))
    draft, found = candidates(edit, scope, draft)
    variants = [_variant([each], found, draft) for each in found]
    if len(found) > 1 and len({id(each.part) for each in found}) == len(found):
        every = replace(_variant(found, found, draft), id="all", about=())
        return [every] if everywhere or _speaks_of_all(edit, found, draft) else [*variants, every]
    return variants


def candidates(edit: Replace, scope: Sequence[Clause], draft: Draft) -> tuple[Draft, list[Candidate]]:
    """The likeliest places, in a draft where the things spoken of may have been given a step of their own."""
    best: tuple[Draft, list[Candidate]] | None = None
    failure = Inapplicable("I cannot tell what that is to take the place of.")
    for new in readings_of(edit.new):
        try:
            base, found = _Replacer(draft, scope, edit).candidates(new)
        except Inapplicable as error:
            failure = error
            continue
        nearest = min((each.distance for each in found), default=0)
        found = list(
            {base.exchanged(each.pairs).finished(): each for each in found[::-1] if each.distance == nearest}.values()
        )
        if found and (best is None or _standing(found[0], base) < _standing(best[1][0], best[0])):
            best = base, found[::-1]
    if best is None:
        raise failure
    return best


def _standing(candidate: Candidate, draft: Draft) -> tuple[bool, int]:
    """How well a reading of the new words fares."""
    return candidate.distance >= _SENSELESS, draft.reader.doubt(exchanged(candidate.part, candidate.pairs))


def _variant(chosen: list[Candidate], every: list[Candidate], draft: Draft) -> Variant:
    first = chosen[0]
    name = f"step{draft.number(first.part)}"
    rivals = [each for each in every if each.part is first.part]
    if len(rivals) > 1 and first.mention:
        kinds = [each.mention.kind for each in rivals if each.mention]
        role = first.mention.kind if len(set(kinds)) == len(rivals) else str(rivals.index(first) + 1)
        name = role if len(rivals) == len(every) and not role.isdigit() else f"{name}-{role}"
    about = first.mention.names if first.mention else tuple(n for m in draft.mentions_in([first.part]) for n in m.names)
    changed = draft.exchanged([pair for each in chosen for pair in each.pairs])
    steps = [step for step in changed.focus if isinstance(step, Do)]
    worded = changed.exchanged([(step, draft.reader.with_preposition(step)) for step in steps])
    focus = tuple(step for step in worded.steps if not is_among(step, draft.steps))
    return Variant(replace(worded, focus=focus), name, about, doubtful=first.distance >= _SENSELESS)


def _speaks_of_all(edit: Replace, found: list[Candidate], draft: Draft) -> bool:
    """ "give them to Tom instead", where each step has one thing."""
    plural = Pronoun("them") in nodes(edit.new)
    return plural and not any(mention.is_plural for mention in draft.mentions_in([each.part for each in found]))


def _is_everything(said: object) -> bool:
    return said in (Description(ONE, "all"), Description(THING, "all"), Description(ONE, "the", (), 2))


class _Replacer:
    def __init__(self, draft: Draft, scope: Sequence[Clause], edit: Replace) -> None:
        self._draft, self._reader, self._old, self._hint = draft, draft.reader, edit.old, edit.hint
        self._scope = list(scope)
        self._scoped = len(scope) < len(draft.parts)

    def candidates(self, new: Clause) -> tuple[Draft, list[Candidate]]:
        old, draft, reference = self._old, self._draft, noun_phrase(new)
        said = noun_phrase(readings_of(old)[0]) if isinstance(old, Clause) else None
        named: list[Hit] = []
        if isinstance(old, Clause) and not (said and is_amount(said)):  # in "two instead of one", "one" adds nothing
            named = pointed_at(old, self._scope, draft)
            if not named:
                raise not_there(old)
        in_limit = named and not any(is_among(hit.mention.part, draft.steps) for hit in named)
        if in_limit and isinstance(new, Do) and len(new.roles) == 1 and not new.verb:
            reference = new.roles[0].filler
        if isinstance(old, Numbered) or (isinstance(old, Aspect) and old.word.startswith("restriction")):
            self._scope, self._scoped = parts_named(old, self._scope, draft), True
        elif named:
            self._scope = [part for part in self._scope if any(hit.mention.part is part for hit in named)]
        if isinstance(new, Do) and new.verb and (carried := self._carried(new, named)):
            reference, self._hint = carried, "object"
        if reference and said and named and all(hit.is_whole for hit in named):
            return draft, self._for_named(reference, said, [hit.mention for hit in named])
        if not reference or named:
            self._set_apart(new, named)
        return self._draft, list(self._for_phrase(reference) if reference else self._for_clause(new))

    def _carried(self, new: Do, named: Sequence[Hit]) -> Reference | None:
        """In "take the knife instead", the knife is to go where the other thing was going."""
        draft, thing = self._draft, new.filler(OBJECT)
        if not thing or isinstance(thing, Pronoun) or not is_carrying(new, draft):
            return None
        objects = [each for each in draft.mentions_in(self._scope) if each.kind == OBJECT]
        placed = [each for each in objects if PLACES in self._reader.deeds(each.clause)]
        repeats = isinstance(thing, Description) and thing.noun != ONE and not asks_for_another(thing)
        if not placed or (repeats and any(self._reader.names(thing) == each.names for each in objects) and not named):
            return None
        source = new.filler("from")
        if source and isinstance(thing, Description):
            return replace(thing, properties=(*thing.properties, Property("from", source)))
        return thing

    def _set_apart(self, new: Clause, named: Sequence[Hit]) -> None:
        """A change that names some of a step's things leaves the others alone."""
        draft = self._draft
        thing = (
            next((role.filler for role in roles_of(new) if role.word == OBJECT), None)
            if isinstance(new, Do | Be)
            else None
        )
        found = list(named)
        if not found and isinstance(thing, Description) and not is_amount(thing) and not asks_for_another(thing):
            wanted = self._reader.names(thing)
            found = hits(thing, [each for each in draft.mentions_in(self._scope) if each.kind == OBJECT], draft)
            found = [hit for hit in found if len(hit.names) == len(wanted) or thing.determiner == "the"]
        if len(found) == 1:
            apart, own = set_apart(found[0], draft)
            if apart is not draft:
                self._draft, self._scope, self._scoped = apart, [own], True

    def _for_named(self, new: Reference, said: Reference, mentions: list[Mention]) -> list[Candidate]:
        """The old phrase is named: each thing that it fits is replaced wherever it stands."""
        groups: dict[object, list[Mention]] = {}
        for mention in mentions:
            groups.setdefault(mention.names or mention.said.noun, []).append(mention)
        is_general = isinstance(said, Description) and said.determiner == "all"
        return [
            self._swapped(new, group[0], 0, [each for mention in group for each in self._chain(mention)])
            for group in ([mentions] if is_general else groups.values())
        ]

    def _chain(self, mention: Mention) -> list[Mention]:
        """A change to one step reaches another only through a pronoun that points at it."""
        chain = chain_of(mention, self._draft.mentions)
        if not self._scoped:
            return chain
        leads = SAME not in mention.said.properties
        return [each for each in chain if each is mention or (leads and SAME in each.said.properties)]

    def _swapped(self, new: Reference, mention: Mention, distance: float, chain: Sequence[Mention]) -> Candidate:
        whole = merged(new, mention, self._reader)
        marked = len(chain) > 1
        pairs = tuple(
            (each.said, pointing_at(whole) if marked and SAME in each.said.properties else fresh(whole))
            for each in chain
        )
        fails = not self._reader.makes_sense(exchanged(mention.part, pairs)) or not self._exists(whole, mention)
        return Candidate(mention.part, pairs, distance + _SENSELESS * fails, mention)

    def _exists(self, reference: Reference, mention: Mention) -> bool:
        return not (mention.nested or is_restriction(mention.part)) or bool(self._reader.names(reference))

    def _for_phrase(self, new: Reference) -> Iterator[Candidate]:
        wanted = self._old.word if isinstance(self._old, Aspect) and self._old.word in (OBJECT, DESTINATION) else None
        mentions = [m for m in self._draft.mentions_in(self._scope, nested=not wanted) if wanted in (None, m.kind)]
        found = []
        for mention in mentions:
            try:
                if (distance := self._distance(new, mention)) is not None:
                    found.append(self._swapped(new, mention, distance, self._chain(mention)))
            except Inapplicable:
                if len(mentions) == 1 or mention.kind == OBJECT:
                    raise
        yield from map(lambda each: self._as_rival(each, found, new), found)
        yield from self._for_list(new, mentions)
        if wanted == DESTINATION and not mentions:
            yield from self._for_clause(Do("", (Role("to", new),)))
        for word in ("with", "via") if self._hint == "use" else ():
            for each in self._for_clause(Do("", (Role(word, new),))):
                is_way = any(self._reader.world.objects[name] in ("door", "room") for name in self._reader.names(new))
                if each.distance < _SENSELESS and is_way == (word == "via"):
                    yield replace(each, distance=1.25)

    def _for_list(self, new: Reference, mentions: Sequence[Mention]) -> Iterator[Candidate]:
        """A list takes the place of a whole list."""
        for mention in mentions if len(members(new)) > 1 else ():
            if not is_alone(mention) and not mention.nested:
                filler = next(role.filler for role in roles_of(mention.clause) if role.word == mention.word)
                yield Candidate(mention.part, ((filler, fresh(merged(new, mention, self._reader))),), -1, mention)

    def _distance(self, new: Reference, old: Mention) -> float | None:
        """How unlike the old thing the new one is. None where it cannot stand at all."""
        reader, first = self._reader, members(new)[0]
        aside = 0.5 * old.nested + 0.75 * is_restriction(old.part)
        if not isinstance(first, Description):
            return None
        if first.noun == ONE:
            if old.names == ("me",) or (is_amount(first) and old.nested):
                return None
            if is_amount(first):
                return aside + (0 if old.is_plural or old.said.determiner == "a" else 1) + 2 * (old.kind != OBJECT)
            names = reader.names(merged(first, old, reader))
            is_person = bool(old.names) and reader.is_person(old.names[0])
            unclear = asks_for_another(first) and len(names) > 1 and old.kind != OBJECT
            return 4 * aside + unclear + 2 * is_person + 2 * (names == old.names) + (not names and old.kind != OBJECT)
        names = reader.names(plain(replace(first, determiner="all" if first.determiner == "a" else first.determiner)))
        if is_same_kind(first, old, reader):
            return aside
        if not names or not old.names:
            return aside + 1 + (old.kind != OBJECT)
        is_thing = not reader.is_person(names[0]) and reader.world.objects[names[0]] != "room"
        if self._hint == "object" and is_thing and old.kind != OBJECT and VISITS not in reader.deeds(old.clause):
            return _SENSELESS + 3
        return aside + reader.distance(names[0], old.names[0])

    def _as_rival(self, candidate: Candidate, found: list[Candidate], new: Reference) -> Candidate:
        """A bowl could be what is put, or what it is put in. Such a pair is given one distance, and so asked about."""
        reader, old = self._reader, candidate.mention
        rival = next((e for e in found if e.part is candidate.part and e.mention and e.mention.kind == OBJECT), None)
        names = reader.names(plain(new))
        if not (old and rival and rival.mention and names and old.names and rival.mention.names) or old.nested:
            return candidate
        if old.kind != DESTINATION or not 2 <= candidate.distance < _SENSELESS or rival.distance < 1:
            return candidate
        if reader.is_person(old.names[0]):  # "bring me the bread": "no, the television"
            return replace(candidate, distance=rival.distance) if rival.distance >= _SENSELESS else candidate
        preposition = getattr(reader.world, "preposition", lambda *_: "")
        thing = rival.mention.names[0]
        alike = ("container", names[0]) in reader.world.facts or ("surface", names[0]) in reader.world.facts
        alike = alike and (self._hint == "use" or preposition(thing, names[0]) == preposition(thing, old.names[0]))
        if alike and rival.distance < _SENSELESS and not reader.are_akin(thing, names[0]):
            return replace(candidate, distance=rival.distance)
        return candidate

    def _for_clause(self, new: Clause) -> Iterator[Candidate]:
        draft = self._draft
        for part in self._scope:
            old = main_clause(part)
            if not old or (is_restriction(part) != is_restriction(new) and not (self._old and len(self._scope) == 1)):
                continue
            for bound in bindings(new, part, draft)[:4]:
                candidate = (
                    self._restated(bound, part, old)
                    if isinstance(bound, Do | Be) and not is_restriction(part)
                    else self._whole(bound, part, old)
                )
                if candidate:
                    yield candidate
                    if candidate.distance < _SENSELESS:
                        break

    def _whole(self, new: Clause, part: Clause, old: Simple) -> Candidate | None:
        said = main_clause(new)
        if not said or (isinstance(said, Do) and not said.verb):
            return None
        shares = bool(self._reader.deeds(said) & self._reader.deeds(old))
        distance = _UNLIKE - 2 * shares + _SENSELESS * (not self._reader.makes_sense(new := plain(new)))
        return Candidate(part, ((part, new),), distance)

    def _restated(self, new: Simple, part: Clause, old: Simple) -> Candidate | None:
        reader = self._reader
        verbless = isinstance(new, Do) and not new.verb
        deeds = reader.deeds(old if verbless else new)
        same_deed = bool(deeds & reader.deeds(old))
        olds = {each.kind: each for each in self._draft.mentions_in([part]) if each.clause is old}
        said = {reader.role_kind(role.word, old if verbless else new): role for role in roles_of(new)}
        roles = {
            kind: Role(role.word, merged(role.filler, olds[kind], reader) if kind in olds else plain(role.filler))
            for kind, role in said.items()
        }
        distance = _UNLIKE - 2.0 * same_deed - (said.keys() == olds.keys())
        distance -= 0.5 * bool({name for name, _ in deeds} & {name for name, _ in reader.deeds(old)})
        for kind, role in roles.items():
            names, pointed = reader.names(role.filler), any(each == SAME for each in nodes(role.filler))
            if kind not in olds or not names or not olds[kind].names:
                distance += 0.25 * (kind not in olds)
            elif set(names) == set(olds[kind].names) or set(olds[kind].names) < set(names):
                distance -= 1 if pointed or kind != OBJECT else 2
            else:
                distance -= (0.5, 0.25, 0)[reader.distance(names[0], olds[kind].names[0])]
        kept = {reader.role_kind(role.word, old): role for role in roles_of(old)}
        if OBJECT in roles and OBJECT in olds and reader.names(roles[OBJECT].filler) != olds[OBJECT].names:
            kept.pop("from", None)
        wordings = list(self._wordings(new, old, kept if same_deed else {}, roles))
        if not wordings:
            return None
        step = next((each for each in wordings if reader.makes_sense(each)), wordings[0])
        if verbless and not reader.makes_sense(step) and not olds.keys() >= said.keys():
            return None
        pairs: list[tuple[Node, Node]] = [(old, step)]
        if same_deed and OBJECT in olds and OBJECT in roles and is_alone(olds[OBJECT]):
            thing = roles[OBJECT].filler
            others = [each for each in self._chain(olds[OBJECT]) if each.clause is not old]
            changed = not isinstance(thing, Description) or unmarked(thing) != unmarked(olds[OBJECT].said)
            pairs += [(each.said, pointing_at(thing)) for each in others if changed]
        return Candidate(part, tuple(pairs), distance + _SENSELESS * (not reader.makes_sense(step)))

    def _wordings(self, new: Simple, old: Simple, kept: dict[str, Role], roles: dict[str, Role]) -> Iterator[Simple]:
        """The step with its new roles. "Give it to Tom" needs another verb for "on the desk"."""
        whole = list((kept | roles).values())
        if not isinstance(new, Do) or new.verb:
            yield with_roles(new, whole)
            yield with_roles(new, list(roles.values()))
            return
        thing = (roles.get(OBJECT) or kept.get(OBJECT) or Role(OBJECT, Pronoun("it"))).filler
        source = roles.get("from") or (roles.get(TOOL) if TOOL not in kept else None)
        if not roles.get("from"):
            yield with_roles(old, whole)
            yield from (Do(verb, tuple(whole)) for verb in ("put", "bring", "go") if DESTINATION in roles)
        mention = next((each for each in self._draft.mentions if each.said is thing), None)
        if source and mention:  # "in the bedroom" and "from the shelf" say which thing
            which = merged(
                Description(
                    ONE,
                    mention.said.determiner.replace("name", "the"),
                    (Property(source.word, source.filler),),
                    mention.said.count,
                ),
                mention,
                self._reader,
            )  # type: ignore[arg-type]
            yield with_roles(old, [Role(OBJECT, which), *(r for k, r in kept.items() if k not in (OBJECT, "from"))])
