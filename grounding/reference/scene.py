"""The starting state as language sees it: the world's facts, with types and attributes as further predicates."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, cast

from wayword.grounding.outcomes import Unclear
from wayword.logic.facts import Facts
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    And,
    Atom,
    Exists,
    Fact,
    Formula,
    Not,
    Or,
    Var,
    all_of,
    any_of,
    conjuncts,
    free_variables,
    map_children,
    negate,
    substitute,
)
from wayword.logic.instructions import Description, Property
from wayword.logic.truth import Trace
from wayword.worlds.domain import ROOT
from wayword.worlds.lexicon.entries import Sense, X, changes
from wayword.worlds.lexicon.object_words import LIGHTING, Found
from wayword.worlds.lexicon.spelling import key_of
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_FEW = 20


class Scene:
    def __init__(self, world: World) -> None:
        self.world = world
        self.lexicon = lexicon_of(world)
        self.definitions, self.members = world.definitions, world.members
        self.totals, self.number = world.totals, world.number
        self.facts = cast(Facts, self)
        self._predicates = world.domain.predicates
        self._trace = Trace(self)

    def __contains__(self, fact: Fact) -> bool:
        if fact[0] in self._predicates:
            return fact in self.world.facts
        if len(fact) == 2:
            return fact[1] in self.members(fact[0])
        return fact in self.lexicon.things.attribute(fact[0]).all

    def of(self, predicate: str) -> Sequence[Fact]:
        return self._table(predicate).of(predicate)  # type: ignore[no-any-return]

    def matching(self, predicate: str, position: int, value: str) -> Sequence[Fact]:
        return self._table(predicate).matching(predicate, position, value)  # type: ignore[no-any-return]

    def _table(self, predicate: str) -> Any:
        return self.world.facts if predicate in self._predicates else self.lexicon.things.attribute(predicate)

    def kind(self, description: Description) -> Found:
        """All that the noun fits."""
        world, things, noun = self.world, self.lexicon.things, description.noun
        plural = description.determiner == "all" or description.count > 1
        if noun == "me" and world.profile.speaker != noun:
            return Found([world.profile.speaker])
        if description.determiner == "a" and not world.entities and things.is_only_a_name(noun):
            return Found(())
        if noun == LIGHTING and not things.exactly(noun):
            noun = "light"
        if " " in noun and (split := things.split_at_place(noun)) and (plural or not things.exactly(noun)):
            own, wider = self.kind(Description(split[1], "all"))  # "the lounge lights" are not only the lounge light
            rooms = things.find(split[0]).own
            if found := things.exactly(noun) | self.within(rooms, own) | self.within(rooms, wider):
                return Found(found)
        called = things.find(noun, bare=description.determiner == "name", plural=plural)
        senses = self.lexicon.entries.nouns.of(noun)
        if not senses or (called.own and not things.is_common_noun(noun)):
            return called
        defined, typed = self._defined(senses, noun), things.strictly(noun)
        is_homonym = world.entities and typed and not any(name in defined for name in typed)  # a type called "lock"
        return called if is_homonym and noun != "door" else Found(defined)

    def _defined(self, senses: list[Sense], noun: str) -> Collection[str]:
        key = ("noun", self.world.lexicon_source, key_of(noun))
        if key in self.world.shared:
            return cast(Collection[str], self.world.shared[key])
        members = {name: None for sense in senses for name in self.solutions(sense.meaning.formula, X, {})}
        if all(sense.effect == TRUE for sense in senses):
            self.world.shared[key] = members
        return members

    def is_any_thing(self, noun: str) -> bool:
        """ "thing", "item" or "object"."""
        nouns = self.lexicon.entries.nouns
        return noun == "thing" or (bool(nouns.of(noun)) and nouns.of(noun) == nouns.of("thing"))

    def things_and_doors(self) -> Collection[str]:
        things, key = self.kind(Description("thing")).own, ("things and doors", self.world.lexicon_source)
        if self.world.profile.has_rooms and key not in self.world.shared:
            self.world.shared[key] = dict.fromkeys([*things, *self.members("door")])
        return cast(Collection[str], self.world.shared.get(key, things))

    def is_said_of_doors(self, each: Property) -> bool:
        senses = self.lexicon.entries.adjectives.of(each.word) if each.target is None else ()
        return any(Atom("openable", (X,)) in sense.needs for sense in senses)

    def peers(self, names: Collection[str]) -> Collection[str]:
        """All that have the type of one of these."""
        things = self.lexicon.things
        labels = dict.fromkeys(map(things.label, names))
        return dict.fromkeys([*names, *(peer for label in labels for peer in things.strictly(label))])

    def in_place_called(self, word: str, among: Collection[str], head: Description | None) -> Collection[str] | None:
        """For "kitchen", "upstairs" or "here" before a noun. None for a word that is no place."""
        things = self.lexicon.things
        if storey := things.storey(word):
            if (rooms := things.storeys.rooms(storey, self.here)) is None:
                raise Unclear(f'I cannot tell which floor "{word}" is from where you are.')
            return self.within(rooms, among)
        if word in ("here", "room"):
            return self.within([self.here or ""], among)
        if things.is_whole_house(word):
            return among
        if self.lexicon.entries.adjectives.of(word) or not things.means_rooms(word):
            return None
        # The "guest bedroom fan" is no bedroom fan, but a "kitchen knife" is one wherever it is.
        called = (name for name in things.with_quality(word) if name in among)
        named = {name: None for name in called if self.is_portable(name) or self._is_named_after(name, word)}
        inside = self.within(things.find(word).own, among)
        if head and head.determiner != "all" and head.count == 1:
            shortened = things.with_quality(word.removesuffix(" room"))  # "the dining room table"
            return named or {name: None for name in inside if name in shortened} or inside
        return named | inside

    def _is_named_after(self, name: str, word: str) -> bool:
        """Whether the word is in the name, and not as part of another room's."""
        rooms = (key_of(room) for room in self.rooms_of(name))
        return not any(room != key_of(word) and room.endswith(key_of(word)) for room in rooms)

    def rooms_of(self, name: str) -> list[str]:
        """The room that a thing is in, the two of a door, or a room itself. What is carried is in the robot's."""
        world = self.world
        if not world.profile.has_rooms or name not in world.objects:
            return []
        outermost = [name, *world.holders(name)][-1]
        if world.objects[outermost] == "room":
            return [outermost]
        if (world.profile.holding, outermost) in world.facts or ("wears", outermost) in world.facts:
            return [fact[1] for fact in world.facts.of(world.profile.robot_in)]
        return [fact[2] for each in ("door_of", "lift_stop") for fact in world.facts.matching(each, 0, name)]

    def within(self, rooms: Collection[str], among: Collection[str]) -> dict[str, None]:
        """Those that are in the rooms, or are one of them. It goes through whichever is likely to be smaller."""
        if len(among) <= _FEW * len(rooms):
            return {name: None for name in among if any(room in rooms for room in self.rooms_of(name))}
        relations = (self.world.profile.inside, "door_of")
        inside = (fact[1] for room in rooms for each in relations for fact in self.matching(each, 1, room))
        return {name: None for name in (*rooms, *inside) if name in among}

    @property
    def here(self) -> str | None:
        """The speaker's room, or the robot's if there is no speaker."""
        world = self.world
        robots = world.facts.of(world.profile.robot_in) if world.profile.has_rooms else ()
        return next(iter([*self.rooms_of(world.profile.speaker), *(fact[1] for fact in robots)]), None)

    def is_portable(self, name: str) -> bool:
        return (self.world.profile.portable, name) in self.world.facts

    def holds(self, formula: Formula, values: Mapping[Var, str] | None = None) -> bool:
        return self._trace.holds(formula, {var.name: name for var, name in values.items()} if values else None)

    def such_that(self, formula: Formula, var: Var, among: Iterable[str]) -> list[str]:
        """Those of the objects that make the formula true."""
        if type(formula) is And:
            for part in formula.parts:
                among = self.such_that(part, var, among)
            return list(among)
        inner = formula.body if type(formula) is Not else formula
        wanted = inner is formula
        if (members := self._fixed_members(inner, var)) is not None:
            return [name for name in among if (name in members) == wanted]
        if type(inner) is Atom and inner.args == (var,) and inner.predicate not in self.definitions:
            facts, predicate = self.world.facts, inner.predicate
            return [name for name in among if ((predicate, name) in facts) == wanted]
        if type(inner) is Exists and (is_related := self._related_to_any(inner, var)):
            return [name for name in among if is_related(name) == wanted]
        return [name for name in among if self._trace.holds(formula, {var.name: name})]

    def is_met_by_any(self, formula: Formula, var: Var, among: Collection[str]) -> bool:
        members = self._fixed_members(formula, var)
        if members is None:
            return any(self.holds(formula, {var: name}) for name in among)
        few, many = (members, among) if len(members) < len(among) else (among, members)
        return any(name in many for name in few)

    def _related_to_any(self, formula: Exists, var: Var) -> Callable[[str], bool] | None:
        """A look-up in the index, for "something is on it". None for any other kind of formula."""
        atom = formula.body
        if type(atom) is not Atom or atom.predicate in self.definitions or not isinstance(formula.scope, str):
            return None
        if formula.count != 1 or atom.args not in ((var, formula.var), (formula.var, var)):
            return None
        position, others = atom.args.index(var), self.members(formula.scope)
        return lambda name: any(fact[2 - position] in others for fact in self.matching(atom.predicate, position, name))

    def _fixed_members(self, formula: Formula, var: Var) -> Collection[str] | None:
        """The objects that have a type or a trait, or one of several; None for any other formula."""
        tests = formula.parts if type(formula) is Or else (formula,)
        names = tuple(test.predicate for test in tests if type(test) is Atom and test.args == (var,))
        if len(names) < len(tests) or any(n in self._predicates and n not in self.world.domain.static for n in names):
            return None
        if len(names) == 1 and names[0] not in self._predicates:
            return self.members(names[0])
        if ("having", names) not in self.world.shared:
            sets = ([f[1] for f in self.of(name)] if name in self._predicates else self.members(name) for name in names)
            self.world.shared["having", names] = {member for members in sets for member in members}
        return cast(set[str], self.world.shared["having", names])

    def can_hold(self, formula: Formula, scopes: Mapping[Var, Collection[str]]) -> bool:
        """Whether the formula is true now for some value of each variable."""
        if not scopes:
            return self.holds(formula)
        *others, last = sorted(scopes, key=lambda var: len(scopes[var]))
        indexed = len(scopes[last]) > _FEW and any(
            type(part) is Atom and last in part.args and part.predicate not in self.definitions
            for part in conjuncts(formula)
        )
        members = set(scopes[last])
        for names in product(*(scopes[var] for var in others)):
            values = dict(zip(others, names, strict=True))
            if indexed and not members.isdisjoint(self.solutions(formula, last, values)):
                return True
            if not indexed and any(self.holds(formula, {**values, last: name}) for name in members):
                return True
        return False

    def solutions(self, formula: Formula, var: Var, values: Mapping[Var, str]) -> Collection[str]:
        """Every object that makes the formula true, found through the indexes of facts."""
        binding = {other.name: name for other, name in values.items()}
        indexed = all_of(part for part in conjuncts(formula) if not self.is_type_test(part))
        tests = (part for part in conjuncts(formula) if type(part) is Atom and self.is_type_test(part))
        kind = next((test.predicate for test in tests if test.args == (var,)), ROOT)
        attribute = next(
            (p for p in conjuncts(indexed) if type(p) is Atom and p.predicate not in self._predicates), None
        )
        if attribute and len(attribute.args) == 2 and (known := [v for v in values if v in attribute.args]):
            position = attribute.args.index(other := known.pop())
            found = [fact[2 - position] for fact in self.matching(attribute.predicate, position, binding[other.name])]
        else:
            found = [each[var.name] for each in self._trace.solutions(((var, kind),), indexed, binding)]
        return [name for name in found if self._trace.holds(formula, {**binding, var.name: name})]

    def is_type_test(self, formula: Formula) -> bool:
        return type(formula) is Atom and len(formula.args) == 1 and formula.predicate not in self._predicates

    def decided(self, formula: Formula) -> Formula:
        """With what no step can change replaced by its truth."""
        if not changes(formula, self.world.domain) and not free_variables(formula):
            return TRUE if self.holds(formula) else FALSE
        if isinstance(formula, And | Or):
            return (all_of if isinstance(formula, And) else any_of)(map(self.decided, formula.parts))
        return formula

    def unfolded(self, formula: Formula) -> Formula:
        """Spells out "some x with a fixed property" as the few objects that have it, to spare the planner."""
        if isinstance(formula, Not):
            return negate(self.unfolded(formula.body))
        if not isinstance(formula, Exists) or formula.count != 1 or not isinstance(formula.scope, str):
            return map_children(formula, self.unfolded)
        variables, body = [], cast(Formula, formula)
        while isinstance(body, Exists) and body.count == 1 and isinstance(body.scope, str):
            variables.append((body.var, body.scope))
            body = body.body
        fixed = [part for part in conjuncts(body) if not changes(part, self.world.domain)]
        few = fixed or all(len(self.members(scope)) == 1 for _, scope in variables)
        if not few or set(free_variables(all_of(fixed))) - {var for var, _ in variables}:
            return map_children(formula, self.unfolded)
        rest = all_of(part for part in conjuncts(body) if part not in fixed)
        bindings = self._trace.solutions(tuple(variables), all_of(fixed), {})
        return any_of(self.unfolded(substitute(rest, {Var(k): v for k, v in found.items()})) for found in bindings)
