"""An instruction laid open for editing: every pronoun spelt out, so that steps can be dropped or moved freely."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.edit.nodes import (
    Simple,
    exchanged,
    filtered,
    fresh,
    gap,
    is_among,
    is_restriction,
    members,
    parts_of,
    roles_of,
    simple_clauses,
)
from wayword.grounding.outcomes import Talk
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.referents import Force
from wayword.logic.edits import readings_of
from wayword.logic.formulas import Term
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    YOU,
    Clause,
    ClockTime,
    Description,
    InOrder,
    Node,
    Pronoun,
    Property,
    Reference,
    Several,
    Together,
    Wait,
    nodes,
    rewrite,
)

SAME = Property("same")  # marks a description that stands for a pronoun


class Inapplicable(NotUnderstood):
    """The change is understood, but fits nothing in the instruction."""


@dataclass(frozen=True, eq=False)
class Mention:
    """One description, and where it stands."""

    part: Clause  # the step or restriction
    clause: Simple
    word: str  # of the role
    kind: str  # of the role
    said: Description
    names: tuple[str, ...]
    nested: bool = False  # inside another description

    @property
    def is_plural(self) -> bool:
        return self.said.determiner == "all" or self.said.count > 1


@dataclass(frozen=True, eq=False)
class Draft:
    reader: Meanings
    body: Clause
    restrictions: tuple[Clause, ...] = ()
    focus: tuple[Clause, ...] = ()  # the steps that the last edit made
    start: Wait | None = None  # "at 9, do this and that": nobody counts the wait as a step

    @cached_property
    def numbered(self) -> list[Clause]:
        return parts_of(self.body)

    @cached_property
    def steps(self) -> list[Clause]:
        return [step for step in self.numbered if step != gap()]

    @cached_property
    def parts(self) -> list[Clause]:
        return [*self.steps, *self.restrictions]

    @cached_property
    def mentions(self) -> list[Mention]:
        return [m for part in self.parts for each in simple_clauses(part) for m in self._mentions(part, *each)]

    def _mentions(self, part: Clause, clause: Simple, force: Force) -> Iterator[Mention]:
        reader = self.reader
        for role in roles_of(clause):
            kind, meant = reader.role_kind(role.word, clause), reader.meaning(clause, force).names.get(role.word, ())
            for said in (each for each in members(role.filler) if isinstance(each, Description)):
                narrowed = meant if said is role.filler else tuple(name for name in reader.names(said) if name in meant)
                yield Mention(part, clause, role.word, kind, said, narrowed or reader.names(said))
                for target in (each.target for each in said.properties if each.target and each.word != "is"):
                    if isinstance(target, Description):
                        yield Mention(part, clause, role.word, kind, target, reader.names(target), nested=True)

    def mentions_in(self, parts: Sequence[Clause], *, nested: bool = False) -> list[Mention]:
        return [each for each in self.mentions if is_among(each.part, parts) and (nested or not each.nested)]

    def number(self, part: Clause) -> int:
        """Restrictions are counted after the steps."""
        return next(n for n, other in enumerate([*self.numbered, *self.restrictions], 1) if other is part)

    def exchanged(self, pairs: Iterable[tuple[Node, Node]]) -> Draft:
        whole = exchanged(Together((self.body, *self.restrictions)), pairs)
        return self.with_body(whole.parts[0], [part for part in whole.parts[1:] if part != gap()])

    def with_body(self, body: Clause, restrictions: Sequence[Clause] | None = None) -> Draft:
        """Any restriction in the body is set apart from it."""
        inner = [part for part in parts_of(body) if is_restriction(part)]
        body = filtered(body, lambda part: not is_restriction(part)) if inner else body
        made = tuple(part for part in parts_of(body) if part != gap() and not is_among(part, self.steps))
        limits = (*(self.restrictions if restrictions is None else restrictions), *inner)
        return replace(self, body=body, restrictions=limits, focus=made)

    def without(self, parts: Iterable[Clause]) -> Draft:
        return self.exchanged((part, gap()) for part in parts)

    @cached_property
    def finished(self) -> Clause:
        """The first mention of a thing is in full again, and the later ones point back at it."""
        body = InOrder((self.start, self.body)) if self.start and self.steps else self.body
        tree = filtered(Together((body, *dict.fromkeys(self.restrictions))), lambda part: part != gap())
        owed: dict[Description, bool] = {}  # for each thing mentioned, whether its own full mention is still to come
        pairs: list[tuple[Node, Node]] = []
        previous: Description | None = None
        for clause, force in simple_clauses(tree := fresh(tree)):
            direct = None
            for role in roles_of(clause):
                for said in (each for each in members(role.filler) if isinstance(each, Description)):
                    plain = unmarked(said)
                    again = plain in owed and (said != plain or owed[plain])
                    owed[plain] = said != plain and owed.get(plain, True)
                    follows = role.word == OBJECT and previous == plain and force == "goal"
                    pairs.append((said, _pointing_back(plain, follows) if again else plain))
                    direct = plain if role.word == OBJECT and said is role.filler else direct
            previous = direct
        return exchanged(tree, pairs)


@dataclass(frozen=True, slots=True)
class Variant:
    """One way in which a change could apply."""

    draft: Draft
    id: str = ""
    about: tuple[str, ...] = ()  # the objects by which an answer may pick it out
    doubtful: bool = False  # it speaks of something that is absent, or that cannot be done


def options(ways: Mapping[str, Sequence[Variant]]) -> list[Variant]:
    """The variants of each way to take a change, under its name. If only one way makes sense, just that."""
    sensible = {name: found for name, found in ways.items() if not all(each.doubtful for each in found)}
    if len(sensible) < 2:
        return list(next(found for found in (sensible or ways).values() if found))
    return [
        replace(each, id=f"{name}-{each.id}" if len(found) > 1 else name, about=each.about * (len(found) > 1))
        for name, found in sensible.items()
        for each in found
    ]


def unmarked(description: Description) -> Description:
    return replace(description, properties=tuple(each for each in description.properties if each != SAME))


def pointing_at(reference: Reference) -> Reference:
    """What a pronoun for it is spelt out as."""
    if isinstance(reference, Several):
        return replace(reference, parts=tuple(map(pointing_at, reference.parts)))
    if isinstance(reference, Pronoun):
        return reference
    return replace(fresh(reference), properties=(*fresh(unmarked(reference)).properties, SAME))


def named(names: Sequence[str], *, either: bool = False) -> Reference:
    each = tuple(Description(name, "name") for name in names)
    return each[0] if len(each) == 1 else Several(each, either)


def is_pin(each: Property) -> bool:
    """ "the lamp", where it was clear which."""
    return each.word == "is" and not each.negated and getattr(each.target, "determiner", "") == "name"


def _pointing_back(description: Description, follows: bool) -> Reference:
    if description.determiner not in ("a", "exactly"):
        return description
    if description.count > 1:
        return Pronoun("them")
    return Pronoun("it") if follows else replace(description, determiner="the")


def draft_of(tree: Clause, reader: Meanings, meant: Collection[str] = (), earlier: Talk | None = None) -> Draft:
    """`meant` are objects that the instruction is known to be about: they settle what it left open."""
    tree = rewrite(tree, lambda node: readings_of(node)[0] if isinstance(node, Clause) else node)
    discourse = Discourse({}, reader.deadline)
    if earlier:
        discourse.mentions, discourse.places = earlier.mentions, earlier.places
        discourse.clause = max((mention.clause for mention in earlier.mentions), default=0)
    speller = _Speller(reader, discourse, meant)
    clauses = list(simple_clauses(tree))
    waiting = [each for each in clauses if not speller.read(*each, last_chance=False)]  # "before you put it away, ..."
    for each in waiting:
        speller.read(*each, last_chance=True)
    draft = Draft(reader, gap()).with_body(filtered(exchanged(tree, speller.pairs), lambda _: True))
    first = draft.body.parts[0] if isinstance(draft.body, InOrder) else None
    if isinstance(first, Wait) and isinstance(first.time, ClockTime):
        draft = replace(draft.with_body(filtered(draft.body, lambda part: part is not first)), start=first)
    return draft


class _Speller:
    def __init__(self, reader: Meanings, discourse: Discourse, meant: Collection[str]) -> None:
        self._reader, self._discourse, self._meant = reader, discourse, meant
        self._said: list[tuple[frozenset[Term], Reference]] = []
        self._objects: list[Reference] = []
        self._earlier = Matcher(reader.scene, discourse).antecedents(Pronoun("it"))  # in other turns
        self.pairs: list[tuple[Node, Node]] = []

    def read(self, clause: Simple, force: Force, *, last_chance: bool) -> bool:
        discourse, roles = self._discourse, roles_of(clause)
        nouns = {
            id(node): self._with_noun(node)
            for node in nodes(clause)
            if isinstance(node, Description) and node.noun == ONE
        }
        located = discourse.visited is not None
        meaning = self._reader.meaning_in(discourse, clause, force)
        points = any(isinstance(role.filler, Pronoun) and role.filler != YOU for role in roles)
        if points and not meaning.effects and not self._objects and not last_chance:
            return False
        for role in roles:
            terms = tuple(map(discourse.settled, meaning.terms.get(role.word, ())))
            filler = exchanged(
                role.filler, [(node, nouns[id(node)]) for node in nodes(role.filler) if id(node) in nouns]
            )
            filler = self._spelt(filler, terms, meaning.names.get(role.word, ()), located or force != "goal")
            self.pairs.append((role.filler, filler))
            self._said.append((frozenset(terms), filler))
            self._objects += [filler] * (role.word == OBJECT)
        return True

    def _with_noun(self, description: Description) -> Description:
        try:
            return Matcher(self._reader.scene, self._discourse).with_noun(description)
        except NotUnderstood:
            return description

    def _spelt(self, filler: Reference, terms: tuple[Term, ...], names: tuple[str, ...], open_: bool) -> Reference:
        before = next((said for known, said in self._said if terms and known == frozenset(terms)), None)
        if isinstance(filler, Pronoun):
            return filler if filler == YOU else self._antecedent(filler, before, terms, names)
        if not isinstance(filler, Description):
            return filler
        fits = self._reader.names(filler)
        if before and filler.determiner == "the" and len(fits) != filler.count:  # "a mug ... the mug"
            return pointing_at(before)
        other = any(each.word == "other" for each in filler.properties)
        chosen = [name for name in names if name in self._meant] if len(names) > 1 else list(names)
        if filler.determiner == "the" and len(chosen) == 1 < len(fits) and (other or len(names) > 1 or not open_):
            rest = tuple(each for each in filler.properties if each.word != "other")
            return replace(filler, properties=(*rest, Property("is", named(chosen))))
        return filler

    def _antecedent(
        self, pronoun: Pronoun, before: Reference | None, terms: tuple[Term, ...], names: tuple[str, ...]
    ) -> Reference:
        if before:
            return pointing_at(before)
        parts = [next((said for known, said in self._said if known == {term}), None) for term in terms]
        if parts and all(parts):
            return pointing_at(Several(tuple(part for part in parts if part)))
        if names:
            return named(names, either=len(names) > len(terms))
        if self._objects and pronoun.word in ("it", "them"):
            return pointing_at(self._objects[-1])
        earlier = [each.terms for each in self._earlier if pronoun.word == "it"]  # "don't go through it" has no terms
        return next((named([term]) for (term, *more) in earlier[:1] if isinstance(term, str) and not more), pronoun)
