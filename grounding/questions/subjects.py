"""The things that a question is about, and whether what it asks is true of them."""

from __future__ import annotations

from dataclasses import dataclass, replace

from wayword.grammar.generate.from_trees import phrase, say
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import THING
from wayword.grounding.outcomes import DIRECT, Unmatched
from wayword.grounding.reference import groups, guessing
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.pointing_back.pronouns import Slot
from wayword.logic.formulas import TRUE, Does, all_of, walk
from wayword.logic.instructions import ONE, YOU, Be, Description, Do, Pronoun, Property, Reference, Several
from wayword.worlds.lexicon.entries import Sense, X

_PLACING = ("in", "on", "at", "from")
_HAVING = ("has", "with", "contains")
_ASKED_ABOUT = Slot("test", list, direct=True)


@dataclass(frozen=True, slots=True)
class Verdict:
    holds: bool
    things: tuple[str, ...]  # that it is about
    so: tuple[str, ...]  # those of which it is true
    is_settled: bool  # by the things that are known, whatever others there are


class Missing(Unmatched):
    """The very thing that is asked about is absent, which is an answer."""


class Subjects(Matcher):
    def missing(self, subject: Reference) -> Missing:
        if not isinstance(subject, Description):
            return Missing(f'I know of nothing that fits "{phrase(subject)}".')
        return Missing(f"I know of no {phrase(subject, article=False)}.", certain=self.absent(subject).certain)

    def named(self, reference: Reference) -> list[str]:
        """All that the words fit, with no question asked."""
        if isinstance(reference, Several):
            return list(dict.fromkeys(name for part in reference.parts for name in self.named(part)))
        if reference == YOU:
            return []
        if isinstance(reference, Pronoun):
            return [name for term in self.antecedent(reference) for name in self.discourse.scope(term)]
        whole = self.with_noun(reference, DIRECT)
        found = self.matches(whole)
        if not found and whole.determiner in ("the", "name"):
            found = self.guessed(whole)
        found = [name for name in self.without_mentioned(whole, found) if name in self.scene.world.objects]
        return self.ranked(whole, groups.where_sent(self, whole, found))

    def which(self, fact: Be) -> tuple[list[str], Description]:
        """Those of the subject of which the properties are true, and a description of them."""
        fact = self._sensible(fact)
        subject = fact.subject
        if not isinstance(subject, Description):
            among = dict.fromkeys(self.named(subject))
            head = Description(THING, "all", fact.properties)
            return self.filtered(among, fact.properties, head), head
        whole = replace(self.with_noun(subject, DIRECT), properties=(*subject.properties, *fact.properties))
        if whole.determiner != "name":
            whole = replace(whole, determiner="all")
        if any(each.word == "is" and not each.negated for each in whole.properties) and whole.noun == THING:
            choices = next(each.target for each in whole.properties if each.word == "is" and not each.negated)
            if isinstance(choices, Several) and all(map(self._is_definite, choices.parts)):  # "who is older, A or B?"
                rest = [each for each in whole.properties if each.target != choices]
                return self.filtered(dict.fromkeys(self.named(choices)), rest, whole), whole
        found = [name for name in self.matches(whole) if name in self.scene.world.objects]
        return self.ranked(whole, self._outermost(whole, groups.where_sent(self, whole, found))), whole

    def whether(self, fact: Be) -> Verdict:
        fact = self._sensible(fact)
        subject, properties = fact.subject, fact.properties
        if subject == YOU:
            return self._of_the_robot(properties)
        if isinstance(subject, Several):
            subject = groups.with_shared_noun(self, subject, _ASKED_ABOUT)
            return joined([self.whether(Be(part, properties)) for part in subject.parts], either=subject.either)
        if isinstance(subject, Pronoun):
            return self._of_each(self.named(subject), properties)
        subject = groups.as_group(self, self.with_noun(subject, DIRECT), _ASKED_ABOUT)
        if subject.determiner in ("a", "exactly") and (each_place := self._in_each_place(subject, properties)):
            verdict = joined([self.whether(one) for one in each_place], either=False)
            return verdict if verdict.holds else replace(verdict, things=(), so=())
        if subject.determiner in ("a", "no", "exactly") or not properties:
            return self._of_some(subject, properties)
        places = tuple(each for each in properties if each.word in _PLACING and each.target and not each.negated)
        if subject.determiner == "all" and len(places) < len(properties):  # "are all the lights off in the hall?"
            subject = replace(subject, properties=(*subject.properties, *places))
            properties = tuple(each for each in properties if each not in places)
        names = self.named(subject)
        if any(map(self.lexicon.can_change, (each.word for each in properties if not each.target))):
            names = self._able(groups.those_here(self, subject, names, _ASKED_ABOUT), properties)
        if not names:
            raise self.missing(subject)
        verdict = self._of_each(names, properties)
        if subject.determiner == "all":
            return replace(verdict, is_settled=not verdict.holds)
        if 0 < len(verdict.so) < len(names) and len(names) > subject.count:
            earlier = self.said_before(subject, names)
            meant = self.discourse.scope(earlier) if earlier else self.asked(subject, names)
            return self._of_each(list(meant), properties)
        return verdict

    def _in_each_place(self, subject: Description, properties: tuple[Property, ...]) -> list[Be]:
        """ "Is there a towel in every room?" is one question for each room."""
        said = (*subject.properties, *properties)
        for where in said:
            places = where.target
            is_each = isinstance(places, Description) and places.determiner == "all" and not places.bare_plural
            is_list = isinstance(places, Several) and not places.either
            if places and (is_each or is_list) and where.word in _PLACING and not where.negated:
                one = replace(subject, properties=tuple(each for each in said if each != where))
                return [Be(one, (replace(where, target=Description(name, "name")),)) for name in self.named(places)]
        return []

    def whether_done(self, job: Do) -> Verdict:
        """Whether what the verb brings about is so: "is the hand empty?", "has the door been locked?"."""
        fillers = [self.named(role.filler) for role in job.roles]
        for role, names in zip(job.roles, fillers, strict=True):
            if not names:
                raise self.missing(role.filler)
        senses = self.lexicon.senses(job.verb, [role.word for role in job.roles])
        for sense, variables in senses if all(len(names) == 1 for names in fillers) else ():
            values = {var: names[0] for var, names in zip(variables, fillers, strict=True)}
            is_state = sense.effect != TRUE and not any(isinstance(part, Does) for part in walk(sense.effect))
            if is_state and self.scene.holds(all_of(sense.needs), values):
                return Verdict(self.scene.holds(sense.effect, values), tuple(values.values()), (), is_settled=True)
        raise NotUnderstood(f'I cannot tell whether "{say(job)}" has been done.', "unsupported")

    def _sensible(self, fact: Be) -> Be:
        """In "which rooms have a light on", it is the light that is on."""
        subject = fact.subject
        if self.lexicon.things.rooms and any(each.word == "of" for each in fact.properties):  # "is left of"
            raise NotUnderstood('I cannot tell what "of" means in that question.')
        if not isinstance(subject, Description):
            return fact
        said = (*subject.properties, *fact.properties)
        had = next((each for each in said if each.word in _HAVING and not each.inverse), None)
        states = tuple(each for each in said if each.target is None and self.lexicon.can_change(each.word))
        if had is None or not isinstance(had.target, Description) or not states:
            return fact
        senses = [sense for each in states for sense in self.lexicon.entries.adjectives.of(each.word)]
        if any(self._meets_needs(sense, name) for name in self.kind(subject).own for sense in senses):
            return fact
        moved = replace(had, target=replace(had.target, properties=(*had.target.properties, *states)))

        def rest(properties: tuple[Property, ...]) -> tuple[Property, ...]:
            return tuple(moved if each == had else each for each in properties if each not in states)

        return Be(replace(subject, properties=rest(subject.properties)), rest(fact.properties))

    def _of_some(self, subject: Description, properties: tuple[Property, ...]) -> Verdict:
        so, whole = self.which(Be(subject, properties))
        if not so:
            self.check_absence(whole)
        enough = len(so) == subject.count if subject.determiner == "exactly" else len(so) >= subject.count
        is_settled = len(so) >= subject.count + (subject.determiner == "exactly")
        return Verdict(enough != (subject.determiner == "no"), tuple(so), tuple(so), is_settled)

    def _of_each(self, names: list[str], properties: tuple[Property, ...]) -> Verdict:
        so = dict.fromkeys(names)
        for each in properties:
            having = self._so(each, so)
            for name in (name for name in so if (name in having) == each.negated):
                self._check_recorded(each, name)
            so = {name: None for name in so if name in having}
        return Verdict(len(so) == len(names), tuple(names), tuple(so), is_settled=True)

    def _so(self, each: Property, among: dict[str, None]) -> list[str]:
        """A room is open if one of its doors is, and locked if all are."""
        rooms = [name for name in among if name in self.lexicon.things.rooms and self.scene.is_said_of_doors(each)]
        doors = {room: self.scene.within([room], self.scene.members("door")) for room in rooms}
        is_of_any = (each.word in ("open", "unlocked")) != each.negated
        needed = {room: 1 if is_of_any else max(1, len(doors[room])) for room in rooms}
        by_doors = [room for room in rooms if len(self.having(each, doors[room])) >= needed[room]]
        return [*self.having(each, {name: None for name in among if name not in doors}), *by_doors]

    def _check_recorded(self, each: Property, name: str) -> None:
        """ "No" is only said of what the world would record."""
        scene, things = self.scene, self.lexicon.things
        if each.word == "belongs to":
            is_known = bool(scene.matching("owner", 0, name)) or name in things.rooms
        elif each.target or each.scale or each.use or each.amount:
            is_known = True
        elif name in things.rooms and (senses := self.lexicon.entries.adjectives.of(each.word)):
            is_known = scene.is_said_of_doors(each) or any(self._meets_needs(sense, name) for sense in senses)
        else:
            is_graded = bool(self.lexicon.scales(each.word)) and not things.with_quality(each.word)
            is_graded &= not self.lexicon.entries.adjectives.of(each.word)
            is_known = not (is_graded or guessing.is_unrecorded(scene, each.word, name))
        if not is_known:
            said = "whose it is" if each.target else f"whether it is {each.word}"
            raise Unmatched(f"Nothing that I know of {name} says {said}.", certain=False)

    def _able(self, names: list[str], properties: tuple[Property, ...]) -> list[str]:
        """ "Are the lights off?" is not about a light that has no switch."""
        senses = [sense for each in properties for sense in self.lexicon.entries.adjectives.of(each.word)]
        return [name for name in names if any(self._meets_needs(sense, name) for sense in senses)] or names

    def _meets_needs(self, sense: Sense, name: str) -> bool:
        return self.scene.holds(all_of(sense.needs), {X: name})

    def _of_the_robot(self, properties: tuple[Property, ...]) -> Verdict:
        verdicts = []
        for each in properties:
            if each.target is None:
                raise NotUnderstood(f'I cannot tell whether I am "{each.word}".')
            verdict = self.whether(Be(each.target, (Property(each.word, YOU, inverse=True),)))
            verdicts.append(replace(verdict, holds=verdict.holds != each.negated, is_settled=True))
        return joined(verdicts, either=False)

    def check_absence(self, description: Description) -> None:
        """Raises if "none" might be false: the world may have such things under other words."""
        if not guessing.is_surely_absent(self, description, trusting_relations=True):
            raise Unmatched(f"I know of no {phrase(description, article=False)}.", certain=False)

    def _outermost(self, description: Description, found: list[str]) -> list[str]:
        """What is on the table is the bowl, and not the apple in it."""
        placed = any(each.word in ("in", "on") and each.target and not each.negated for each in description.properties)
        if not self.scene.is_any_thing(description.noun) or not placed or len(description.properties) > 1:
            return found
        members, holder = set(found), self.scene.world.holder
        return [name for name in found if not (holder(name) in members and self.scene.is_portable(holder(name) or ""))]

    def _is_definite(self, reference: Reference) -> bool:
        return isinstance(reference, Description) and reference.determiner in ("the", "name") and reference.noun != ONE


def joined(verdicts: list[Verdict], *, either: bool) -> Verdict:
    things = tuple(dict.fromkeys(name for each in verdicts for name in each.things))
    so = tuple(dict.fromkeys(name for each in verdicts for name in each.so))
    holds = (any if either else all)(each.holds for each in verdicts)
    return Verdict(holds, things, so, all(each.is_settled for each in verdicts))
