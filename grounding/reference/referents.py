"""What a role refers to: objects, or variables over the objects that would do."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import BUT_ONE, OTHER, THING
from wayword.grounding.outcomes import DIRECT, NESTED, OBLIQUE, Unclear, Unmatched
from wayword.grounding.reference import groups
from wayword.grounding.reference.degrees import BY_TRAVEL, is_rank
from wayword.grounding.reference.lifting import Lifted, lifted
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.pointing_back.pronouns import Force, Pronouns, Slot
from wayword.grounding.reference.spatial import is_spatial
from wayword.logic.formulas import TRUE, Equal, Formula, Not, Term, Var, substitute
from wayword.logic.instructions import ONE, Description, Pronoun, Property, Reference, Several, nodes
from wayword.worlds.lexicon.entries import X

__all__ = ["Force", "Referent", "Resolver", "Slot"]


@dataclass(frozen=True, slots=True)
class Referent:
    terms: tuple[Term, ...]  # each one is meant
    unsure: tuple[tuple[Var, Description | Pronoun], ...] = ()  # "the mug", where several match so far
    fresh: tuple[Var, ...] = ()  # the variables that "a" or a number brought in here
    members: tuple[str, ...] = ()  # those that come from "all"
    optional: tuple[str, ...] = ()  # of "all", those to leave out if the verb cannot apply
    wanted: tuple[tuple[Term, Formula], ...] = ()  # "a clean plate"
    none: bool = False  # "no mug"
    exactly: bool = False

    def __add__(self, other: Referent) -> Referent:
        if self.none != other.none:
            raise NotUnderstood('I cannot tell how far "no" reaches.')
        return Referent(
            tuple(dict.fromkeys(self.terms + other.terms)),
            self.unsure + other.unsure,
            self.fresh + other.fresh,
            self.members + other.members,
            self.optional + other.optional,
            self.wanted + other.wanted,
            self.none,
        )


class Resolver(Matcher):
    def resolve(self, reference: Reference, slot: Slot) -> Referent:
        if isinstance(reference, Description):  # in a list, a room is likelier to say where the others are
            reference = groups.part_of_room(self, reference, slot)
        return self._resolve(reference, slot)

    def _resolve(self, reference: Reference, slot: Slot) -> Referent:
        rank = DIRECT if slot.direct else NESTED if slot.tool and reference != Pronoun("it") else OBLIQUE
        if isinstance(reference, Description):
            reference = groups.one_in_each_room(self, reference)
        elif isinstance(reference, Several) and slot.direct:
            reference = groups.with_shared_noun(self, reference, slot)
        if isinstance(reference, Several):
            referent = self._either(reference, slot) if reference.either else self._both(reference, slot)
            self.discourse.mention(referent.terms, "", rank, plural=not reference.either)
            return referent
        if isinstance(reference, Pronoun):
            referent, noun = Referent(Pronouns(self.scene, self.discourse).meant_by(reference, slot)), ""
            plural = reference.word == "them"
        else:
            said, reference = reference, self.with_noun(reference, rank)
            reference = groups.as_group(self, reference, slot)
            noun, plural = reference.noun, reference.determiner == "all" or reference.count > 1
            try:
                referent = self._description(reference, slot, elliptical=said.noun == ONE)
            except Unmatched:
                self.discourse.mention((), noun, rank)  # for "bring me the pear if there is one"
                raise
            self.discourse.meanings += ((said, referent.terms),)
        self.discourse.mention(referent.terms, noun, rank, plural=plural)
        return referent

    def lifted(self, description: Description, *, places: bool = False) -> Lifted:
        return lifted(self, description, places=places)

    def _both(self, several: Several, slot: Slot) -> Referent:
        start, first = len(self.discourse.mentions), several.parts[0]
        ranks = [each for each in getattr(first, "properties", ()) if is_rank(each, self.lexicon)]
        if ranks and isinstance(first, Description) and len(self.matches(first, quietly=True)) == 1:
            doubt = f'I cannot tell what "{phrase(first)}" is compared with.'  # "the heavier of the box and the bag"
            if ranks[0].word not in BY_TRAVEL:
                raise NotUnderstood(doubt)
            self.discourse.confirm(doubt)
        referents = [self._resolve(part, slot) for part in several.parts]
        self._demote(start)
        total = sum(referents[1:], referents[0])
        for index, var in enumerate(total.fresh):  # "a mug and a red mug" are two
            for other in total.fresh[:index]:
                if not set(self.discourse.scope(var)).isdisjoint(self.discourse.scope(other)):
                    self.discourse.require(var, Not(Equal(var, other)))
        return total

    def _demote(self, start: int) -> None:
        """One member of a list is an unlikely thing for "it" to mean."""
        mentions = self.discourse.mentions
        self.discourse.mentions = mentions[:start] + tuple(replace(m, rank=NESTED) for m in mentions[start:])

    def _either(self, several: Several, slot: Slot) -> Referent:
        if slot.force == "forbid":
            return self._both(several, slot)
        start, referents, failure = len(self.discourse.mentions), [], None
        for part in several.parts:
            try:
                referents.append(self.resolve(part, slot))
            except Unmatched as error:
                if any(isinstance(node, Several) for node in nodes(part)):  # more likely a wrong division than absent
                    raise
                failure = failure or error
        if failure and not referents:
            raise failure
        self.discourse.mentions = self.discourse.mentions[:start]
        total = sum(referents[1:], referents[0])
        if total.none:
            return total
        wishes = {frozenset(substitute(f, {v: X}) for v, f in r.wanted if isinstance(v, Var)) for r in referents}
        if len(wishes) > 1 or any(len(r.terms) != 1 or self.discourse.count(r.terms[0]) > 1 for r in referents):
            raise NotUnderstood(f'I can only choose between single things, not "{phrase(several)}".')
        for var, words in total.unsure:
            self.settle(var, words, slot.force)
        var = self.discourse.choose(dict.fromkeys(name for term in total.terms for name in self.discourse.scope(term)))
        return Referent((var,), fresh=(var,), wanted=tuple((var, substitute(f, {X: var})) for f in wishes.pop()))

    def _description(self, description: Description, slot: Slot, *, elliptical: bool) -> Referent:
        determiner, discourse = description.determiner, self.discourse
        if given := discourse.variable(description.noun):
            if description.properties:
                raise NotUnderstood("I cannot describe a thing that is yet to be chosen.")
            return Referent((given,))
        if determiner == "name" and any(map(self._achievement, description.properties)):  # "hot soup"
            determiner = "a"
        but_one = determiner == "all" and BUT_ONE in description.properties and slot.force == "goal"
        if but_one:
            every = replace(description, properties=tuple(p for p in description.properties if p != BUT_ONE))
            description = replace(every, determiner=(determiner := "a"), count=max(1, len(self.matches(every)) - 1))
        definite = determiner in ("the", "name")
        if discourse.is_momentary and determiner == "a" and (changing := self._at_each_moment(description, slot)):
            return changing
        described, wanted = description, []
        if determiner in ("a", "exactly") and slot.force == "goal" and slot.handled:
            wanted = [each for each in description.properties if self._achievement(each)]
            described = replace(description, properties=tuple(p for p in description.properties if p not in wanted))
        found = self._candidates(described, slot)
        if definite and description.count == 1 and (earlier := self._anaphor(description, found, slot)):
            return Referent((earlier,))
        if not found and determiner != "no" and (definite or slot.force == "goal"):
            found = self.guessed(described)
        if not found and definite and slot.force == "goal" and slot.handled and self._is_yet_to_be_so(description):
            discourse.confirm(f"There is no {phrase(description, article=False)} yet, but I can make it so.")
            return self._description(replace(description, determiner="a"), slot, elliptical=elliptical)
        found = groups.those_here(self, description, found, slot)
        is_best = any(is_rank(each, self.lexicon) and each.word not in BY_TRAVEL for each in description.properties)
        is_vague = self.scene.is_any_thing(description.noun) and determiner == "all" and not description.properties
        if slot.force == "goal" and (is_best or is_vague) and self.lexicon.things.rooms:
            found = groups.where_sent(self, description, found, handled=slot.handled)
        kind = found
        found = self.without_mentioned(description, self.of_the_group(description, found) if elliptical else found)
        is_the_rest = determiner == "all" and OTHER in description.properties and slot.force == "goal"
        if is_the_rest and found == kind and len(found) > 1 and not self.others(description):
            discourse.confirm('I cannot tell which "other" leaves out, so I took them all.')
        fitting = slot.fitting(found) if len(found) > 1 else found
        ranks = any(is_rank(each, self.lexicon) for each in description.properties)
        if ranks or (determiner != "all" and len(fitting) >= description.count):
            found = fitting or found
        if len(found) > 1 and (taken := {discourse.settled(term) for term in slot.taken}):
            found = [name for name in found if name not in taken]
        found = self.ranked(description, found)
        if determiner == "no" or (slot.force == "forbid" and determiner == "a"):
            if description.count > 1 and determiner == "a" and slot.direct:
                return Referent((discourse.choose(found, description.count),) * (len(found) >= description.count))
            if description.count > 1:
                raise NotUnderstood(f'I cannot rule out "{phrase(description)}" without ruling out fewer.')
            return Referent(tuple(found), optional=tuple(found), none=determiner == "no")
        if len(found) < description.count and (definite or slot.force == "goal"):
            meant_for = (p.target for p in description.properties if p.word == "for")
            if any(isinstance(whom, Description) and self.lexicon.things.is_person(whom.noun) for whom in meant_for):
                raise Unclear('I cannot tell whether "for" means that it is to be handed over.')
            if not self.scene.world.entities and any(p.word == "with" for p in description.properties):
                raise Unclear(f'I cannot tell what "with" means in "{phrase(description)}".')
            if self._may_be_misread(description):
                raise Unclear(f'I cannot tell what "{phrase(description)}" means.')
            raise self.absent(description, len(found))
        others = [term for term in self.others(description) if isinstance(term, Var)]
        others = [var for var in dict.fromkeys(others) if not set(discourse.scope(var)).isdisjoint(found)]
        if elliptical and others and determiner != "a" and len(description.properties) == 1:
            same_kind = discourse.scope(others[-1])  # "one white plate ... the other" is white too
            found = [name for name in found if name in same_kind] if len(same_kind) > len(others) else found
        if determiner == "all" and not others:
            if slot.moved and description.noun == THING:
                found = self._outermost(slot.fitting(found)) or found
            members = tuple(found) if len(found) > 1 or slot.fitting(found) else ()
            return Referent(tuple(found), members=members, optional=self._loosely_meant(description, found))
        count = description.count
        if determiner == "all" and (count := len(found) - sum(map(discourse.count, others))) < 1:
            raise self.absent(description)
        if len(found) == count and not others and not wanted and (definite or count > 1) and determiner != "exactly":
            return Referent(tuple(found))
        var = discourse.choose(found, count)
        for other in others:
            discourse.require(var, Not(Equal(var, other)))
        effects = tuple((var, substitute(effect, {X: var})) for each in wanted if (effect := self._achievement(each)))
        if definite and not (others and len(found) - sum(map(discourse.count, others)) <= count):
            return Referent((var,), unsure=((var, description),))
        return Referent((var,), fresh=(var,), wanted=effects, exactly=determiner == "exactly")

    def _at_each_moment(self, description: Description, slot: Slot) -> Referent | None:
        """ "while carrying anything hot" covers what the plan heats."""
        found = self.lifted(description)
        scope = slot.fitting(found.scope)
        if found.condition == TRUE or len(scope) < description.count:
            return None
        var = self.discourse.choose(scope, description.count)
        return Referent((var,), wanted=((var, substitute(found.condition, {X: var})),))

    def _is_yet_to_be_so(self, description: Description) -> bool:
        """ "Bring me the hot soup", while the only soup is cold."""
        plain = tuple(each for each in description.properties if not self._achievement(each))
        is_one = len(self.matches(replace(description, properties=plain), quietly=True)) == description.count == 1
        return plain != description.properties and is_one

    def _candidates(self, description: Description, slot: Slot) -> list[str]:
        """Where the verb suits nothing that is called just so, what is a kind of it: "throw away the rubbish"."""
        objects = self.scene.world.objects
        doors = description.noun == THING and groups.takes_doors(self, slot)
        found = [name for name in self.matches(description, doors=doors) if name in objects]
        if len(found) == 1 and not slot.fitting(found) and not self.lexicon.things.exactly(description.noun):
            akin = slot.fitting(self.lexicon.things.kinds_of(description.noun))
            return self.filtered(akin, self.filters(description), description) or found
        if description.noun == "food" and description.determiner != "all":  # salt is a food, but no meal
            edible = self.lexicon.things.typically("edible")
            return [name for name in found if name in edible] or found
        return found

    def _may_be_misread(self, description: Description) -> bool:
        """There is no "pen to Tom" or "milk from it", but that is likelier a wrong reading than a missing thing."""
        if not self.scene.world.entities or description.noun == "door" or not self.kind(description).own:
            return False
        said = [node for node in nodes(description) if isinstance(node, Property)]
        rivals = {mention.terms for mention in self.antecedents(Pronoun("it"))}
        is_unsure = len(rivals) > 1 and any(each.target == Pronoun("it") for each in said)
        return is_unsure or any(each.word == "to" or each == Property("with", Pronoun("it")) for each in said)

    def _outermost(self, names: list[str]) -> list[str]:
        """To move everything, what lies inside something else that is moved need not be moved on its own."""
        members = dict.fromkeys(names)
        inner = {name for name, other in self.relations.pairs(Property("in"), members, members) if name != other}
        return [name for name in names if name not in inner]

    def _anaphor(self, description: Description, found: list[str], slot: Slot) -> Term | None:
        """An earlier thing said again, perhaps as it has become: "wash a mug and put the clean mug away"."""
        changed = [each for each in description.properties if self._achievement(each) or each.word == "from"]
        if changed and not found:
            plain = replace(description, properties=tuple(p for p in description.properties if p not in changed))
            found = self.matches(plain)
        earlier = self.said_before(description, found) if found else None
        return (
            earlier if earlier and slot.fitting(self.discourse.scope(earlier)) and earlier not in slot.taken else None
        )

    def _achievement(self, each: Property) -> Formula | None:
        return None if each.target or each.negated else self.lexicon.achievement(each.word)

    def _loosely_meant(self, description: Description, found: list[str]) -> tuple[str, ...]:
        """ "All the cans" does not insist on the trash can, nor "everything" on the sofa."""
        if self.lexicon.entries.nouns.of(description.noun) and description.noun not in ("door", "room", "person"):
            return tuple(found)
        strict = self.lexicon.things.strictly(description.noun)
        return tuple(name for name in found if name not in strict)

    def settle(self, var: Var, words: Description | Pronoun, force: Force) -> None:
        """Takes any of several that can be carried and differ only in their numbers, and otherwise asks."""
        scope = self.discourse.scope(var)
        said = words.properties if isinstance(words, Description) else ()
        if len(scope) <= self.discourse.count(var) or any(each.word in BY_TRAVEL for each in said):
            return
        if any(each.word == "is" and getattr(each.target, "either", False) and not each.negated for each in said):
            return  # "the blue or yellow room" leaves the choice free
        if any(is_spatial(each, self.lexicon) for each in said) or not self._alike(scope):
            self.discourse.narrow(var, self.asked(words, list(scope)))

    def _alike(self, names: Sequence[str]) -> bool:
        world, group = self.scene.world, set(names)
        if world.profile.has_hands and not all(map(self.scene.is_portable, names)):
            return False

        def profile(name: str) -> object:
            facts = {
                tuple(None if arg in group else arg for arg in fact)
                for predicate, parameters in world.domain.predicates.items()
                for position in range(len(parameters))
                for fact in world.facts.matching(predicate, position, name)
            }
            entity = world.entities.get(name)
            seen = entity and (entity.type, entity.aka, {k: v for k, v in entity.attributes.items() if k != "position"})
            return name.rstrip("0123456789 _-#"), world.objects[name], seen, facts

        first = profile(names[0])
        return all(profile(name) == first for name in names[1:])
