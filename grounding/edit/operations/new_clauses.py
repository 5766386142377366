"""Which step a new clause takes the place of, and what it keeps of that step."""

from __future__ import annotations

from collections.abc import Iterator

from wayword.grounding.edit.candidates import SENSELESS, UNLIKE, Candidate, Region
from wayword.grounding.edit.draft import SAME, pointing_at, unmarked
from wayword.grounding.edit.finding import bindings, is_alone, main_clause
from wayword.grounding.edit.meanings import DESTINATION, TOOL
from wayword.grounding.edit.nodes import Simple, is_restriction, roles_of, with_roles
from wayword.grounding.edit.operations.merging import merged, plain
from wayword.logic.instructions import OBJECT, ONE, Be, Clause, Description, Do, Node, Pronoun, Property, Role, nodes


class NewClause:
    """If `is_aimed`, the change names the one part that it replaces, be that a step or a restriction."""

    def __init__(self, region: Region, *, is_aimed: bool = False) -> None:
        self._region, self._draft, self._reader = region, region.draft, region.draft.reader
        self._is_aimed = is_aimed

    def candidates(self, new: Clause) -> Iterator[Candidate]:
        draft = self._draft
        for part in self._region.parts:
            old = main_clause(part)
            if not old or (is_restriction(part) != is_restriction(new) and not self._is_aimed):
                continue
            for bound in bindings(new, part, draft)[:4]:
                candidate = (
                    self._restated(bound, part, old)
                    if isinstance(bound, Do | Be) and not is_restriction(part)
                    else self._whole(bound, part, old)
                )
                if candidate:
                    yield candidate
                    if candidate.distance < SENSELESS:
                        break

    def _whole(self, new: Clause, part: Clause, old: Simple) -> Candidate | None:
        said = main_clause(new)
        if not said or (isinstance(said, Do) and not said.verb):
            return None
        shares = bool(self._reader.deeds(said) & self._reader.deeds(old))
        distance = UNLIKE - 2 * shares + SENSELESS * (not self._reader.makes_sense(new := plain(new)))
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
        wordings = list(self._wordings(new, old, kept if same_deed else {}, roles))
        if not wordings:
            return None
        step = next((each for each in wordings if reader.makes_sense(each)), wordings[0])
        if verbless and not reader.makes_sense(step) and not olds.keys() >= said.keys():
            return None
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
