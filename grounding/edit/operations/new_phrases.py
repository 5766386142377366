"""Which description a new noun phrase takes the place of."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from wayword.grammar.changes.change_classes import UNCOUNTED
from wayword.grounding.edit.candidates import SENSELESS, Candidate, Region
from wayword.grounding.edit.draft import SAME, Inapplicable, Mention, pointing_at
from wayword.grounding.edit.finding import is_alone
from wayword.grounding.edit.meanings import DESTINATION, PLACES, VISITS
from wayword.grounding.edit.nodes import exchanged, fresh, is_restriction, members, roles_of
from wayword.grounding.edit.operations.merging import asks_for_another, is_amount, is_same_kind, merged, plain
from wayword.grounding.edit.operations.new_clauses import NewClause
from wayword.logic.instructions import OBJECT, ONE, Description, Do, Property, Reference, Role, Tell


class NewPhrase:
    def __init__(self, region: Region, hint: str) -> None:
        self._region, self._draft, self._reader, self._hint = region, region.draft, region.draft.reader, hint

    def for_named(self, new: Reference, said: Reference, mentions: list[Mention]) -> list[Candidate]:
        """The old phrase is named: each thing that it fits is replaced wherever it stands."""
        groups: dict[object, list[Mention]] = {}
        for mention in mentions:
            groups.setdefault(mention.names or mention.said.noun, []).append(mention)
        is_general = isinstance(said, Description) and said.determiner == "all"
        return [
            self._swapped(new, group[0], 0, [each for mention in group for each in self._region.chain(mention)])
            for group in ([mentions] if is_general else groups.values())
        ]

    def _swapped(self, new: Reference, mention: Mention, distance: float, chain: Sequence[Mention]) -> Candidate:
        whole = self._same_in_room(new, mention) or merged(new, mention, self._reader)
        marked = len(chain) > 1
        pairs = tuple(
            (each.said, pointing_at(whole) if marked and SAME in each.said.properties else fresh(whole))
            for each in chain
        )
        fails = not self._reader.makes_sense(exchanged(mention.part, pairs)) or not self._exists(whole, mention)
        is_which = isinstance(new, Description) and new.noun == ONE and getattr(whole, "determiner", "") == "the"
        fails = fails or (is_which and bool(mention.names) and not self._reader.names(whole))
        return Candidate(mention.part, pairs, distance + SENSELESS * fails, mention)

    def _same_in_room(self, new: Reference, old: Mention) -> Description | None:
        """After "turn off the kitchen light", "the hall" is the light there."""
        reader = self._reader
        if old.kind != OBJECT or old.nested or not old.names or PLACES in reader.deeds(old.clause):
            return None
        if not reader.are_rooms(rooms := plain(new)) or reader.are_rooms(old.said):
            return None
        there = Description(reader.label(old.names[0]), "all", (Property("in", rooms),))
        if old.said.determiner == "all":  # "only upstairs" keeps the exceptions and the adjectives
            kept = [each for each in old.said.properties if each.word == "is" or not each.target]
            narrowed = replace(old.said, properties=(*kept, *there.properties))
            there = narrowed if reader.names(narrowed) else there
        is_one = len(reader.names(there)) == 1
        return (replace(there, determiner="the") if is_one else there) if reader.names(there) else None

    def _exists(self, reference: Reference, mention: Mention) -> bool:
        return not (mention.nested or is_restriction(mention.part)) or bool(self._reader.names(reference))

    def candidates(self, new: Reference, wanted: str | None) -> Iterator[Candidate]:
        """`wanted` is the kind of role, if the change names it: "make the destination the desk"."""
        mentions = [
            m for m in self._draft.mentions_in(self._region.parts, nested=not wanted) if wanted in (None, m.kind)
        ]
        found = list(self._nearest_first(new, mentions))
        yield from (self._as_rival(each, found, new) for each in found)
        yield from self._for_list(new, mentions)
        if wanted == DESTINATION and not mentions:
            yield from NewClause(self._region).candidates(Do("", (Role("to", new),)))
        for word in ("with", "via") if self._hint == "use" else ():
            for each in NewClause(self._region).candidates(Do("", (Role(word, new),))):
                is_way = any(
                    self._reader.world.objects[name] in ("door", "room", "fitting") for name in self._reader.names(new)
                )
                if each.distance < SENSELESS and is_way == (word == "via"):
                    yield replace(each, distance=1.25)

    def _nearest_first(self, new: Reference, mentions: Sequence[Mention]) -> Iterator[Candidate]:
        """Grounding is dear, so it stops once nothing further off could be chosen."""
        distances: dict[Mention, float] = {}
        for mention in mentions:
            try:
                if (distance := self._distance(new, mention)) is not None:
                    distances[mention] = distance
            except Inapplicable:
                if len(mentions) == 1 or mention.kind == OBJECT:
                    raise
        slack, best = int(any(map(self._can_hold, self._reader.names(plain(new))[:1]))), math.inf
        for mention in sorted(distances, key=distances.__getitem__):
            if distances[mention] > best + slack:
                return
            try:
                yield (found := self._swapped(new, mention, distances[mention], self._region.chain(mention)))
            except Inapplicable:
                if best == math.inf:
                    raise
                continue
            best = min(best, found.distance)

    def _can_hold(self, name: str) -> bool:
        return ("container", name) in self._reader.world.facts or ("surface", name) in self._reader.world.facts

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
            is_named_person = old.said.determiner == "name" and any(map(reader.world.is_person, old.names))
            if old.names == (reader.world.profile.speaker,) or (is_amount(first) and (old.nested or is_named_person)):
                return None
            if is_amount(first):
                return aside + (0 if old.is_plural or old.said.determiner == "a" else 1) + 2 * (old.kind != OBJECT)
            names = reader.names(merged(first, old, reader))
            is_person = bool(old.names) and reader.world.is_person(old.names[0])
            if UNCOUNTED in first.properties and len(old.names) == 1 and names == old.names and not old.nested:
                raise Inapplicable("That says how things are, but not what is to change.")
            if is_person and not names:
                return None
            unclear = asks_for_another(first) and len(names) > 1 and old.kind != OBJECT
            return 4 * aside + unclear + 2 * is_person + 2 * (names == old.names) + (not names and old.kind != OBJECT)
        names = reader.names(plain(replace(first, determiner="all" if first.determiner == "a" else first.determiner)))
        if isinstance(old.clause, Tell) and not old.nested and names and not reader.world.is_person(names[0]):
            return None
        if is_same_kind(first, old, reader):
            return aside
        if not names or not old.names:
            return aside + 1 + (old.kind != OBJECT)
        is_thing = not reader.world.is_person(names[0]) and reader.world.objects[names[0]] != "room"
        if self._hint == "object" and is_thing and old.kind != OBJECT and VISITS not in reader.deeds(old.clause):
            return SENSELESS + 3
        return aside + reader.distance(names[0], old.names[0])

    def _as_rival(self, candidate: Candidate, found: list[Candidate], new: Reference) -> Candidate:
        """A bowl could be what is put, or what it is put in. Such a pair is given one distance, and so asked about."""
        reader, old = self._reader, candidate.mention
        rival = next((e for e in found if e.part is candidate.part and e.mention and e.mention.kind == OBJECT), None)
        names = reader.names(plain(new))
        if not (old and rival and rival.mention and names and old.names and rival.mention.names) or old.nested:
            return candidate
        if old.kind != DESTINATION or not 2 <= candidate.distance < SENSELESS or rival.distance < 1:
            return candidate
        if reader.world.is_person(old.names[0]):  # "bring me the bread": "no, the television"
            return replace(candidate, distance=rival.distance) if rival.distance >= SENSELESS else candidate
        thing, preposition = rival.mention.names[0], reader.world.preposition
        alike = self._can_hold(names[0]) and (
            self._hint == "use" or preposition(thing, names[0]) == preposition(thing, old.names[0])
        )
        if alike and rival.distance < SENSELESS and not reader.are_akin(thing, names[0]):
            return replace(candidate, distance=rival.distance)
        return candidate
