"""Words that point back at what was said, and questions about which thing is meant."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable

from wayword.grammar.generate.from_trees import phrase
from wayword.grounding.outcomes import DIRECT, NESTED, Mention, NoAntecedent, Question, Unclear
from wayword.grounding.reference.degrees import is_rank
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import Term
from wayword.logic.instructions import Description, Pronoun, Property
from wayword.worlds.lexicon.spelling import sounds_plural

_ASKING = 10  # how much a reading that needs a question is doubted
_HOLDING = ("container", "surface")


class Anaphora:
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self.scene, self.discourse = scene, discourse
        self.lexicon = scene.lexicon

    def are_people(self, names: Iterable[str]) -> bool:
        """An owner who is not in the world is one too."""
        world = self.scene.world
        called = () if world.profile.has_house_words else self.lexicon.things.find("person", plural=True).own
        return all(world.is_person(name) or name not in world.objects or name in called for name in names)

    def is_person(self, mention: Mention) -> bool:
        return self.are_people(name for term in mention.terms for name in self.discourse.scope(term)[:1])

    def antecedent(self, pronoun: Pronoun) -> tuple[Term, ...]:
        """The latest thing that the pronoun could stand for, with no regard to sense."""
        if pronoun.word == "there" and self.discourse.places:
            return self.discourse.places[-1:]
        if not (mentions := self.antecedents(pronoun)):
            raise NoAntecedent(pronoun.word)
        if pronoun.word == "there" and (room := self._room_around(mentions[0].terms)):
            return (room,)
        return self.one_of_the_people(pronoun, mentions) or mentions[0].terms

    def _room_around(self, terms: tuple[Term, ...]) -> str | None:
        """Nothing is in a lamp, so "turn off the lamp unless Ann is in there" is about its room."""
        scene, names = self.scene, [name for term in terms for name in self.discourse.scope(term)]
        if not scene.world.profile.has_rooms or any((trait, name) in scene for name in names for trait in _HOLDING):
            return None
        rooms = {room for name in names for room in scene.rooms_of(name)}
        if len(rooms) > 1:
            raise Unclear('I cannot tell which room "there" is.')
        return next(iter(rooms), None)

    def one_of_the_people(self, pronoun: Pronoun, mentions: list[Mention]) -> tuple[Term, ...]:
        """Worlds do not say who is "him" and who is "her", so with several people named, the speaker is asked."""
        people = list(dict.fromkeys(self.discourse.settled(term) for mention in mentions for term in mention.terms))
        names = [person for person in people if isinstance(person, str)]
        if pronoun.word != "him" or len(names) < 2:
            return ()
        return (self.discourse.settled(self.discourse.choose(self.asked(pronoun, names))),)

    def antecedents(self, pronoun: Pronoun) -> list[Mention]:
        """Latest clause first, and in it the direct object first."""
        mentions = sorted(self.discourse.mentions, key=lambda mention: (mention.clause, -mention.rank))[::-1]
        mentions = [
            mention for mention in mentions if mention.terms and mention.terms != (self.scene.world.profile.speaker,)
        ]
        if pronoun.word == "them":
            return [m for m in mentions if m.plural or sounds_plural(m.noun)]
        return [m for m in mentions if not m.plural and self.is_person(m) == (pronoun.word == "him")]

    def group(self, fits: Callable[[tuple[Term, ...]], bool] = bool) -> tuple[Term, ...]:
        """ "them", after "wash the mug and wash the plate": the direct objects since the last plural."""
        singles: list[Mention] = []
        for mention in self.discourse.mentions[::-1]:
            if mention.plural and mention.rank == DIRECT and mention.clause < self.discourse.clause:
                break
            if mention.rank == DIRECT and not self.is_person(mention) and fits(mention.terms):
                singles.insert(0, mention)
        terms = tuple(dict.fromkeys(term for mention in singles for term in mention.terms))
        return terms if len(terms) > 1 else ()

    def said_before(self, description: Description, found: Collection[str]) -> Term | None:
        """ "the mug", after "a mug" or "the red mug", is that one."""
        if any(is_rank(each, self.lexicon) or each.word == "other" for each in description.properties):
            return None
        discourse, members = self.discourse, set(found)
        earlier = dict.fromkeys(
            discourse.settled(mention.terms[0])
            for mention in discourse.mentions
            if len(mention.terms) == 1 and not mention.plural and mention.clause < discourse.clause
            if all(name in members for name in discourse.scope(mention.terms[0]))
        )
        return next(iter(earlier)) if len(earlier) == 1 else None

    def room_in_mind(self) -> list[str]:
        """ "the room" is where the robot was just sent, or perhaps where the last thing is, or else it is here."""
        discourse, scene = self.discourse, self.scene
        if discourse.visited and isinstance(place := discourse.settled(discourse.visited), str):
            return scene.rooms_of(place)
        recent = [mention for mention in self.antecedents(Pronoun("it")) if mention.clause >= discourse.clause - 1]
        names = discourse.scope(recent[0].terms[0]) if recent else ()
        rooms = scene.rooms_of(names[0]) if len(names) == 1 else []
        if rooms and scene.here not in rooms:
            discourse.confirm(f'I took "the room" to be {" or ".join(rooms)}.')
            return rooms
        return [scene.here or ""]

    def others(self, description: Description) -> list[Term]:
        """What "other" rules out."""
        if all(each.word != "other" for each in description.properties):
            return []
        mentions = (each for each in self.discourse.mentions if each.rank != NESTED and not self._is_shared_out(each))
        return [self.discourse.settled(term) for mention in mentions for term in mention.terms]

    def of_the_group(self, description: Description, found: list[str]) -> list[str]:
        """After "wash the red cups", "one" is one of those, and after that so is "the other"."""
        groups = [each for each in self.discourse.mentions if each.plural and not set(each.terms).isdisjoint(found)]
        is_one = description.determiner == "a" and not description.properties
        is_rest = description.properties == (Property("other"),) and groups and self._is_shared_out(groups[-1])
        return [name for name in found if name in groups[-1].terms] if groups and (is_one or is_rest) else found

    def _is_shared_out(self, group: Mention) -> bool:
        """Whether some of the group have since been picked out of it."""
        discourse, members = self.discourse, set(group.terms)
        later = (each for each in discourse.mentions if group.plural and each.clause > group.clause and each.terms)
        return any(
            sum(map(discourse.count, each.terms)) < len(members)
            and all(members.issuperset(discourse.scope(term)) for term in each.terms)
            for each in later
        )

    def without_mentioned(self, description: Description, found: list[str]) -> list[str]:
        discourse = self.discourse
        scopes = [discourse.scope(t) for t in self.others(description) if len(discourse.scope(t)) == discourse.count(t)]
        taken = {name for scope in scopes for name in scope}
        is_elsewhere = description.determiner == "all" and Property("other") in description.properties
        if is_elsewhere and not self.others(description) and self.scene.here:
            here = self.scene.within([self.scene.here], dict.fromkeys(found))  # "the other rooms", said first
            taken = {name for name in here if not self.scene.is_portable(name)}
        elif is_elsewhere and taken.isdisjoint(found) and (rooms := taken & {*self.lexicon.things.rooms}):
            there = self.scene.within(list(rooms), dict.fromkeys(found))  # "skip the den, and do the other lamps"
            taken = {name for name in there if not self.scene.is_portable(name)}
        return [name for name in found if name not in taken] if taken else found

    def asked(self, description: Description | Pronoun, candidates: list[str]) -> dict[str, None]:
        """The candidates that the user has chosen; all of them, while the question is open."""
        chosen: dict[str, None] = {}
        for _ in range(description.count if isinstance(description, Description) else 1):
            question = Question(phrase(description), tuple(name for name in candidates if name not in chosen))
            if question not in self.discourse.answers:
                self.discourse.questions += (question,)
                self.discourse.doubt += _ASKING
                return dict.fromkeys(candidates)
            chosen[self.discourse.answers[question]] = None
        return chosen
