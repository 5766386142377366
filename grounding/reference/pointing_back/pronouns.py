"""What a pronoun in a verb's role stands for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Literal

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import THING
from wayword.grounding.outcomes import DIRECT, NESTED, Mention, NoAntecedent, Unclear
from wayword.grounding.reference.pointing_back.anaphora import Anaphora
from wayword.logic.formulas import Term, Var
from wayword.logic.instructions import Pronoun

# Whether a clause is to be brought about, ruled out, or tested.
Force = Literal["goal", "forbid", "test"]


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
    receives: bool = False  # what the clause moves is to end up here
    taken: tuple[Term, ...] = ()  # by the clause's other roles


class Pronouns(Anaphora):
    def meant_by(self, pronoun: Pronoun, slot: Slot) -> tuple[Term, ...]:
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
            things = (discourse.scope(term)[0] for term in place[:1] if term not in discourse.places)
            is_a_load = any(map(self.scene.is_portable, things))  # "get the quilt and leave the parcel there"
            if place and (slot.force == "test" or is_a_load) and (room := self._room_around(place)):
                return (room,)
            if place and slot.receives and self.are_people(discourse.scope(place[0])):
                discourse.confirm(f'I took "there" to be with {" or ".join(discourse.scope(place[0]))}.')
            return place or self.antecedent(pronoun)
        if pronoun.word == "you":
            raise NotUnderstood("I cannot do that to the robot itself.")
        if pronoun.word == "them" and (group := self.group(fits)):
            return group
        mentions = self.antecedents(pronoun)
        if pronoun.word == "them":
            mentions += self.antecedents(Pronoun("him"))
        fitting = [mention for mention in mentions if fits(mention.terms)]
        if pronoun.word == "it" and slot.handled and (everything := self._everything(fitting)):
            return everything
        if person := self.one_of_the_people(pronoun, fitting):
            return person
        if slot.handled and (handled := [mention for mention in fitting if mention.rank == DIRECT]):
            fitting = [mention for mention in fitting if mention.clause <= handled[0].clause]
        elif roles := [mention for mention in fitting if mention.rank != NESTED]:
            fitting = roles if fitting[0].clause == roles[0].clause else fitting
        if not fitting and pronoun.word == "it" and any(m.rank == DIRECT for m in self.antecedents(Pronoun("them"))):
            raise Unclear('I cannot tell whether "it" is each of them: say "them", or name it.')
        if not fitting:
            return self.antecedent(pronoun)
        first = fitting[0]
        rivals = [m for m in fitting if m.clause == first.clause and (m.rank == NESTED) == (first.rank == NESTED)]
        options = list(dict.fromkeys(discourse.settled(term) for mention in rivals for term in mention.terms))
        if len(options) == 1 or first.plural or (slot.prefers_direct and first.rank == DIRECT):
            return first.terms
        if any(isinstance(option, Var) for option in options) or (first.rank == DIRECT and first.noun == ""):
            return first.terms
        chosen = self.asked(pronoun, [option for option in options if isinstance(option, str)])
        return (discourse.settled(discourse.choose(chosen)),)

    def _everything(self, rivals: list[Mention]) -> tuple[Term, ...]:
        """ "it", in "take everything out of the fridge and put it on the table"."""
        last = next((mention for mention in self.discourse.mentions[::-1] if mention.rank == DIRECT), None)
        if not last or not last.plural or last.noun != THING:
            return ()
        if len(last.terms) > 1 and any(rival.clause >= last.clause for rival in rivals):
            raise Unclear('I cannot tell whether "it" is all of the things: say "them", or name it.')
        return last.terms
