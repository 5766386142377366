"""What a role refers to: objects, or variables over the objects that would do."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Literal

from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import BUT_ONE, THING
from wayword.grounding.outcomes import DIRECT, NESTED, OBLIQUE, Mention, NoAntecedent, Unclear, Unmatched
from wayword.grounding.reference.lifting import Lifted
from wayword.grounding.reference.matching import RANKING, Matcher
from wayword.logic.formulas import Equal, Formula, Not, Term, Var, all_of, any_of, negate, substitute
from wayword.logic.instructions import ONE, Description, Pronoun, Property, Reference, Several, nodes
from wayword.worlds.lexicon.entries import X

# Whether a clause is to be brought about, ruled out, or tested.
Force = Literal["goal", "forbid", "test"]
_ASSUMING = 3  # counts against a reading


@dataclass(frozen=True, slots=True)
class Slot:
    """A role, as far as its verb is concerned."""

    force: Force
    fitting: Callable[[Collection[str]], list[str]]  # those of some objects that the verb can apply to
    direct: bool = False
    handled: bool = False  # the robot picks the thing up, so it can wash or heat it on the way
    moved: bool = False  # and sets it down elsewhere
    prefers_direct: bool = False  # "it" is the last direct object, even if another role would fit
    tool: bool = False  # "with the knife": an unlikely thing for "it" to mean
    taken: tuple[Term, ...] = ()  # by the clause's other roles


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
        rank = DIRECT if slot.direct else NESTED if slot.tool and reference != Pronoun("it") else OBLIQUE
        if isinstance(reference, Several):
            referent = self._either(reference, slot) if reference.either else self._both(reference, slot)
            self.discourse.mention(referent.terms, "", rank, plural=not reference.either)
            return referent
        if isinstance(reference, Pronoun):
            referent, noun = self._pronoun(reference, slot), ""
            plural = reference.word == "them"
        else:
            said, reference = reference, self.with_noun(reference, rank)
            if said.noun != ONE and slot.force != "test":
                reference = self._without_unknown_owner(reference)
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
        """With `places`, where a thing is counts as changeable too, and not only its states."""
        description = self.with_noun(description)
        conditions = {each: self._changeable(each, description, places) for each in description.properties}
        fixed = tuple(each for each, condition in conditions.items() if condition is None)
        found = self.matches(replace(description, determiner="all", properties=fixed))
        scope = tuple(name for name in self.ranked(description, found) if name in self.scene.world.objects)
        return Lifted(scope, all_of(condition for condition in conditions.values() if condition is not None))

    def _changeable(self, each: Property, head: Description, places: bool) -> Formula | None:
        options: list[Formula] = []
        if each.target is None and self.lexicon.can_change(each.word):
            options = [sense.meaning.formula for sense in self.lexicon.entries.adjectives.of(each.word)]
        if not options:
            return None
        return negate(any_of(options)) if each.negated else any_of(options)

    def _without_unknown_owner(self, description: Description) -> Description:
        """ "my wallet" is "the wallet", in a world that says of no wallet whose it is or who has it."""
        owners = [each for each in description.properties if each.word == "belongs to" and not each.negated]
        owner = (
            owners[0].target if len(owners) == 1 and (description.determiner, description.count) == ("the", 1) else None
        )
        if not isinstance(owner, Description) or not self.lexicon.things.is_person(owner.noun):
            return description
        kind, world = self.kind(description).own, self.scene.world
        for name in kind:
            is_held = any(world.is_person(fact[2]) for fact in world.facts.matching(world.profile.inside, 0, name))
            if (world.profile.portable, name) not in world.facts or is_held or self.scene.matching("owner", 0, name):
                return description
        if not kind or self.matches(description, quietly=True):
            return description
        plain = replace(description, properties=tuple(each for each in description.properties if each not in owners))
        note = f'No {description.noun} has a known owner, so I took "{phrase(description)}" to be "{phrase(plain)}".'
        self.discourse.assumed += (note,)
        self.discourse.doubt += _ASSUMING
        return plain

    def _both(self, several: Several, slot: Slot) -> Referent:
        start = len(self.discourse.mentions)
        referents = [self.resolve(part, slot) for part in several.parts]
        self._demote(start)
        total = sum(referents[1:], referents[0])
        for index, var in enumerate(total.fresh):  # "a mug and a red mug" are two
            for other in total.fresh[:index]:
                if not set(self.discourse.scope(var)).isdisjoint(self.discourse.scope(other)):
                    self.discourse.require(var, Not(Equal(var, other)))
        return total

    def _demote(self, start: int) -> None:
        mentions = self.discourse.mentions
        self.discourse.mentions = mentions[:start] + tuple(
            replace(m, rank=max(m.rank, OBLIQUE)) for m in mentions[start:]
        )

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

    def _pronoun(self, pronoun: Pronoun, slot: Slot) -> Referent:
        discourse = self.discourse

        def fits(terms: tuple[Term, ...]) -> bool:
            free = not {discourse.settled(term) for term in terms} & {discourse.settled(term) for term in slot.taken}
            return free and any(slot.fitting(discourse.scope(term)) for term in terms)

        if pronoun.word == "there":
            places: list[tuple[Term, ...]] = [(place,) for place in discourse.places[::-1]]
            places += [m.terms for m in self.antecedents(Pronoun("it")) if m.clause < discourse.clause]
            place = next((place for place in places if fits(place)), ())
            if not place and not discourse.places:  # the lamp is not what is left, in "turn it off before you leave"
                raise NoAntecedent(pronoun.word)
            return Referent(place or self.antecedent(pronoun))
        if pronoun.word == "you":
            raise NotUnderstood("I cannot do that to the robot itself.")
        if pronoun.word == "them" and (group := self._group(fits)):
            return Referent(group)
        mentions = self.antecedents(pronoun)
        if pronoun.word == "them":
            mentions += self.antecedents(Pronoun("him"))
        fitting = [mention for mention in mentions if fits(mention.terms)]
        if pronoun.word == "it" and slot.handled and (everything := self._everything(fitting)):
            return Referent(everything)
        if person := self.one_of_the_people(pronoun, fitting):
            return Referent(person)
        if slot.handled and (handled := [mention for mention in fitting if mention.rank == DIRECT]):
            fitting = [mention for mention in fitting if mention.clause <= handled[0].clause]
        elif roles := [mention for mention in fitting if mention.rank != NESTED]:
            fitting = roles if fitting[0].clause == roles[0].clause else fitting
        if not fitting and pronoun.word == "it" and any(m.rank == DIRECT for m in self.antecedents(Pronoun("them"))):
            raise Unclear('I cannot tell whether "it" is each of them: say "them", or name it.')
        if not fitting:
            return Referent(self.antecedent(pronoun))
        first = fitting[0]
        rivals = [m for m in fitting if m.clause == first.clause and (m.rank == NESTED) == (first.rank == NESTED)]
        options = list(dict.fromkeys(discourse.settled(term) for mention in rivals for term in mention.terms))
        if len(options) == 1 or first.plural or (slot.prefers_direct and first.rank == DIRECT):
            return Referent(first.terms)
        if any(isinstance(option, Var) for option in options) or (first.rank == DIRECT and first.noun == ""):
            return Referent(first.terms)
        chosen = self.asked(pronoun, [option for option in options if isinstance(option, str)])
        return Referent((discourse.settled(discourse.choose(chosen)),))

    def _everything(self, rivals: list[Mention]) -> tuple[Term, ...]:
        """ "it", in "take everything out of the fridge and put it on the table"."""
        last = next((mention for mention in self.discourse.mentions[::-1] if mention.rank == DIRECT), None)
        if not last or not last.plural or last.noun != THING:
            return ()
        if any(rival.clause >= last.clause for rival in rivals):
            raise Unclear('I cannot tell whether "it" is all of the things: say "them", or name it.')
        return last.terms

    def _group(self, fits: Callable[[tuple[Term, ...]], bool]) -> tuple[Term, ...]:
        """ "them", after "wash the mug and wash the plate": the direct objects since the last plural."""
        singles: list[Mention] = []
        for mention in self.discourse.mentions[::-1]:
            if mention.plural and mention.rank == DIRECT and mention.clause < self.discourse.clause:
                break
            if mention.rank == DIRECT and not self.is_person(mention) and fits(mention.terms):
                singles.insert(0, mention)
        terms = tuple(dict.fromkeys(term for mention in singles for term in mention.terms))
        return terms if len(terms) > 1 else ()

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
        described, wanted = description, []
        if determiner in ("a", "exactly") and slot.force == "goal" and slot.handled:
            wanted = [each for each in description.properties if self._achievement(each)]
            described = replace(description, properties=tuple(p for p in description.properties if p not in wanted))
        found = [name for name in self.matches(described) if name in self.scene.world.objects]
        if definite and description.count == 1 and (earlier := self._anaphor(description, found, slot)):
            return Referent((earlier,))
        found = self.without_mentioned(description, found)
        fitting = slot.fitting(found) if len(found) > 1 else found
        ranks = any(each.word in RANKING for each in description.properties)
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
            return Referent(tuple(found), members=tuple(found), optional=self._loosely_meant(description, found))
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
        inner = {name for name, other in self._pairs(Property("in"), members, members) if name != other}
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
        """Takes any of several that differ only in name, and otherwise asks."""
        scope = self.discourse.scope(var)
        ranks = isinstance(words, Description) and any(each.word in RANKING for each in words.properties)
        if len(scope) > self.discourse.count(var) and not ranks and not self._alike(scope):
            self.discourse.narrow(var, self.asked(words, list(scope)))

    def _alike(self, names: tuple[str, ...]) -> bool:
        world, group = self.scene.world, set(names)

        def profile(name: str) -> object:
            facts = {
                tuple(None if arg in group else arg for arg in fact)
                for predicate, parameters in world.domain.predicates.items()
                for position in range(len(parameters))
                for fact in world.facts.matching(predicate, position, name)
            }
            entity = world.entities.get(name)
            seen = entity and (entity.type, entity.aka, {k: v for k, v in entity.attributes.items() if k != "position"})
            return world.objects[name], seen, facts

        first = profile(names[0])
        return all(profile(name) == first for name in names[1:])
