"""Which step a new clause takes the place of, and what it keeps of that step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace

from wayword.grounding.edit.candidates import SENSELESS, UNLIKE, Candidate, Region
from wayword.grounding.edit.draft import SAME, pointing_at, unmarked
from wayword.grounding.edit.finding import bindings, is_alone, jobs_in, main_clause
from wayword.grounding.edit.meanings import DESTINATION, TOOL
from wayword.grounding.edit.nodes import Simple, core_of, exchanged, is_restriction, roles_of, with_roles
from wayword.grounding.edit.operations.merging import looked_for_there, merged, plain
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    YOU,
    Be,
    Clause,
    Description,
    Do,
    Inquiry,
    Level,
    Node,
    Pronoun,
    Property,
    Role,
    Tell,
    Wait,
    nodes,
)


class NewClause:
    """If `is_aimed`, the change names the one part that it replaces, be that a step or a restriction."""

    def __init__(self, region: Region, *, is_aimed: bool = False) -> None:
        self._region, self._draft, self._reader = region, region.draft, region.draft.reader
        self._is_aimed = is_aimed

    def candidates(self, new: Clause) -> Iterator[Candidate]:
        for part in self._region.parts:
            if is_restriction(part) != is_restriction(new) and not self._is_aimed:
                continue
            ways = bindings(new, part, self._draft)[:4]
            jobs = [] if is_restriction(part) or not isinstance(new, Simple) else jobs_in(part)
            for old in jobs:
                found = (self._restated(way, part, old) for way in ways if isinstance(way, Simple))
                yield from filter(None, found) if jobs[1:] else _until_one_makes_sense(found)
            if not jobs:
                yield from _until_one_makes_sense(self._whole(way, part) for way in ways)

    def _whole(self, new: Clause, part: Clause) -> Candidate | None:
        """The step's time and condition stay, unless the new words have their own."""
        said, old, reader = main_clause(new), main_clause(part), self._reader
        if isinstance(said, Do) and not said.verb:
            return None
        is_bare = is_restriction(part) or is_restriction(new) or core_of(new) is not new
        place = part if is_bare else core_of(part)
        shares = bool(reader.deeds(said) & reader.deeds(old)) if said and old else bool(_sorts(new) & _sorts(part))
        if isinstance(new, Tell) and new.content is None:  # "tell Ann instead", of what is to be found out
            if not isinstance(place, Inquiry):
                return None
            new, shares = replace(new, content=place), True
        elif not (shares or self._is_aimed or (said and old) or self._is_about(new, part)):
            return None
        elif isinstance(new, Inquiry) and shares:
            place = next(node for node in nodes(part) if isinstance(node, Inquiry))
            new = _in_the_same_place(new, place)
        distance = UNLIKE - 2 * shares + SENSELESS * (not reader.makes_sense(new := plain(new)))
        return Candidate(part, ((place, new),), distance)

    def _is_about(self, new: Clause, part: Clause) -> bool:
        """Whether it can take the place of a step that it is nothing like: the only one, or one about its thing."""
        things = {pointing_at(each.said) for each in self._draft.mentions_in([part])}
        return not is_restriction(part) and (len(self._draft.steps) == 1 or not things.isdisjoint(nodes(new)))

    def _retold(self, new: Tell, part: Clause, old: Simple) -> Candidate | None:
        """Another hearer keeps the message, and another message its hearer."""
        if not isinstance(old, Tell):
            return self._whole(new, part) if new.content else None
        if new.content is None and new.asks != old.asks:
            return None
        heard = [each for each in self._draft.mentions_in([part]) if each.clause is old]
        hearer = merged(new.hearer, heard[0], self._reader) if new.hearer and heard else new.hearer or old.hearer
        told = Tell(hearer, new.content or old.content, new.asks)
        is_same = bool(hearer and heard) and self._reader.names(hearer or YOU) == heard[0].names
        distance = UNLIKE - 3 - is_same - (new.content == old.content) + (new.asks != old.asks) / 2
        return Candidate(part, ((old, told),), distance + SENSELESS * (not self._reader.makes_sense(told)))

    def _restated(self, new: Simple, part: Clause, old: Simple) -> Candidate | None:
        if isinstance(new, Tell):
            return self._retold(new, part, old)
        reader = self._reader
        verbless = isinstance(new, Do) and not new.verb
        if verbless and isinstance(old, Tell) and [role.word for role in roles_of(new)] not in (["to"], ["for"]):
            return None
        deeds = reader.deeds(old if verbless else new)
        same_deed = bool(deeds & reader.deeds(old))
        olds = {each.kind: each for each in self._draft.mentions_in([part]) if each.clause is old}
        said = {reader.role_kind(role.word, old if verbless else new): role for role in roles_of(new)}
        if len(said) < len(roles_of(new)):  # one of two destinations would be lost
            return None
        roles = {
            kind: Role(role.word, merged(role.filler, olds[kind], reader) if kind in olds else plain(role.filler))
            for kind, role in said.items()
        }
        distance = UNLIKE - 2.0 * same_deed - (said.keys() == olds.keys())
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
        if _is_its_own_place(kept | roles):  # "next to it" is next to the sink
            return None
        wordings = list(self._wordings(new, old, kept if same_deed else {}, roles))
        if not wordings:
            return None
        step = next((each for each in wordings if reader.makes_sense(each)), wordings[0])
        if verbless and not reader.makes_sense(step) and not olds.keys() >= said.keys():
            return None
        if verbless and TOOL in said and TOOL not in olds and step is wordings[0]:
            distance -= 0.25  # "in the microwave" is as likely how it is heated as where it goes afterwards
        pairs: list[tuple[Node, Node]] = [(old, step)]
        if same_deed and OBJECT in olds and OBJECT in roles and is_alone(olds[OBJECT]):
            thing = roles[OBJECT].filler
            others = [each for each in self._region.chain(olds[OBJECT]) if each.clause is not old]
            changed = not isinstance(thing, Description) or unmarked(thing) != unmarked(olds[OBJECT].said)
            pairs += [(each.said, pointing_at(thing)) for each in others if changed]
        return Candidate(part, tuple(pairs), distance + SENSELESS * (not reader.makes_sense(step)))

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
            was = mention.said
            narrower = Description(ONE, was.determiner, (Property(source.word, source.filler),), was.count)
            which = merged(narrower, mention, self._reader)
            yield with_roles(old, [Role(OBJECT, which), *(r for k, r in kept.items() if k not in (OBJECT, "from"))])


def _until_one_makes_sense(found: Iterable[Candidate | None]) -> Iterator[Candidate]:
    for candidate in filter(None, found):
        yield candidate
        if candidate.distance < SENSELESS:
            return


def _is_its_own_place(roles: dict[str, Role]) -> bool:
    thing, place = (roles[kind].filler if kind in roles else None for kind in (OBJECT, DESTINATION))
    return thing is not None and place is not None and SAME in nodes(place) and place == pointing_at(thing)


def _sorts(clause: Clause) -> set[type]:
    """By which clauses with no verb of the lexicon are alike."""
    return {type(node) for node in nodes(clause)} & {Inquiry, Wait, Level}


def _in_the_same_place(new: Inquiry, old: Inquiry) -> Inquiry:
    if isinstance(new.fact, Be) and isinstance(old.fact, Be) and isinstance(subject := new.fact.subject, Description):
        return exchanged(new, [(subject, looked_for_there(subject, old.fact.subject))])
    return new
