"""Which objects a description fits in the starting state."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace

from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import THING
from wayword.grounding.outcomes import DIRECT, NESTED, NoAntecedent, Unclear, Unmatched
from wayword.grounding.reference import degrees, guessing, ownership
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.pointing_back.anaphora import Anaphora
from wayword.grounding.reference.relations import Pairs, Relations, counted, denied_together
from wayword.grounding.reference.relations import as_robot_job as as_robot_job
from wayword.grounding.reference.scene import Scene
from wayword.grounding.reference.spatial import BETWEEN, BY_DISTANCE, Space, is_spatial
from wayword.logic.edits import bare_number
from wayword.logic.formulas import all_of
from wayword.logic.instructions import ANYWHERE, ONE, SPEAKER, YOU, Description, Pronoun, Property, Reference, Several
from wayword.worlds.lexicon.entries import X
from wayword.worlds.lexicon.knowledge import measures
from wayword.worlds.lexicon.object_words import Found
from wayword.worlds.lexicon.storeys import DOWNSTAIRS, THIS_FLOOR, UPSTAIRS

RANKING = (*degrees.BY_TRAVEL, *measures.degrees())
_NOTHING_TO_RANK = 4  # in "the mug on the desk that is heaviest", counts against its being the one desk
_MY_FLOOR = Description("floor", "the", (Property("belongs to", SPEAKER),))
_ELSEWHERE = ("other", "same")
_PLACING = ("in", "on", "at", "from", "of", "to")


class Matcher(Anaphora):
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        super().__init__(scene, discourse)
        self.relations, self.space = Relations(scene, discourse.deadline), Space(scene, discourse.deadline)

    def with_noun(self, description: Description, rank: int = NESTED) -> Description:
        """Puts the last noun said in the place of "one", preferring one that had the same role."""
        if description.noun != ONE:
            return description
        earlier = sorted(self.discourse.mentions, key=lambda m: (m.rank == rank != NESTED, m.clause, m.rank == DIRECT))[
            ::-1
        ]
        things, entities = self.lexicon.things, self.scene.world.entities
        said = [mention.noun for mention in earlier if mention.noun and not things.is_person(mention.noun)]
        nouns = [noun for noun in said if things.is_common_noun(noun)]
        nouns += [things.label(noun) for noun in said if noun in entities]  # "the brass key, not the iron one"
        nouns = [(things.split_at_place(noun) or ("", noun))[1] for noun in nouns]  # "the hall light, and the others"
        for noun in dict.fromkeys(nouns):
            candidate = replace(description, noun=noun)
            if self.without_mentioned(candidate, self.matches(candidate, quietly=True)):
                return candidate
        telling = tuple(each for each in description.properties if each.word in ("holds", "is") and not each.negated)
        if telling and self.matches(Description("person", "all", telling), quietly=True):
            return replace(description, noun="person")  # "the one who has the pen", "the older of Ann and Tom"
        if nouns:
            return replace(description, noun=nouns[0])
        if all(each.word in _ELSEWHERE for each in description.properties):
            raise NoAntecedent(phrase(description))
        unsaid = (replace(description, noun=noun) for noun in (THING, "room") if noun == THING or things.rooms)
        return next((each for each in unsaid if self.matches(each, quietly=True)), replace(description, noun=THING))

    def kind(self, description: Description) -> Found:
        return self.scene.kind(description)

    def matches(self, description: Description, *, quietly: bool = False, doors: bool = False) -> list[str]:
        """All that fit, before "other", "nearest" and sense narrow them. With `doors`, those count as things."""
        if quietly:
            before = self.discourse.copy()
            try:
                return self.matches(description, doors=doors)
            except Unmatched:
                return []
            finally:
                self.discourse.become(before)
        if nth := next((each for each in description.properties if each.word == degrees.NTH), None):
            return degrees.nth(self, description, nth)
        properties = self.filters(description)
        own, wider = self.kind(description)
        if doors or (description.noun == THING and any(map(self.scene.is_said_of_doors, properties))):
            own = self.scene.things_and_doors()
        everything = description.determiner in ("all", "no") or description.count > 1
        # A PDDL problem with wheel_1 and steering_wheel_1 has two kinds of thing. A coffee table is a table.
        if everything and wider and (self.scene.world.entities or len(own) < description.count):
            own = {**dict.fromkeys(own), **dict.fromkeys(wider)}
        if everything or not wider:
            return self.filtered(own, properties, description)
        with suppress(Unmatched):  # "the couch by the TV" may be the tv couch, though there is a couch and no TV
            if found := self.filtered(own, properties, description):
                return found
        return self.filtered(wider, properties, description)

    def filters(self, description: Description) -> tuple[Property, ...]:
        """The properties that each thing has or lacks by itself. "its owner" uses the relation "owner of"."""
        said = [p for p in description.properties if p.word not in _ELSEWHERE and not degrees.is_rank(p, self.lexicon)]
        if self.lexicon.is_relation(word := f"{description.noun} of"):
            return tuple(replace(each, word=word) if each.word in ("of", "belongs to") else each for each in said)
        return tuple(said)

    def filtered(self, among: Collection[str], properties: Sequence[Property], head: Description) -> list[str]:
        def order(each: Property) -> tuple[bool, bool]:
            return self.picks_best(each) or bool(each.use), each.negated or each.target is None

        for each in sorted(properties, key=order):
            if not among:
                break
            if each.negated and each.word == "with" and len(among) == 1:  # "take the bowl to Anna without the apple"
                raise Unclear('I cannot tell what "without" is about.')
            among = self.having(each, among if isinstance(among, dict) else dict.fromkeys(among), head)
        return list(among)

    def picks_best(self, each: Property) -> bool:
        is_end = each.target is None and is_spatial(each, self.lexicon)
        return is_end or each.word in BY_DISTANCE or degrees.is_rank(each, self.lexicon)

    def having(self, each: Property, among: Collection[str], head: Description | None = None) -> Collection[str]:
        self.discourse.deadline.check()
        negated, target = each.negated, each.target
        if isinstance(target, Description) and target.determiner == "no":
            negated, target = not negated, replace(target, determiner="a")
        elif isinstance(target, Several) and (others := denied_together(target)):
            negated, target = not negated, others
        found: Collection[str]
        if each.use:
            found = self._used_to(each, among)
        elif degrees.is_comparison(each):
            to_any = isinstance(target, Description) and target.determiner == "a"
            found = dict.fromkeys(
                degrees.compared(self.scene, each, among, self._compared_with(target, head), to_any=to_any)
            )
        elif target is None:
            found = self._with_adjective(each, among, head)
        elif each.word == "is":
            found = self._identical(target, among, head, excepting=negated)
        else:
            found = self._related(replace(each, target=target, negated=negated), target, among, head)
        return {name: None for name in among if name not in found} if negated else found

    def _with_adjective(self, each: Property, among: Collection[str], head: Description | None) -> Collection[str]:
        scene, things, word, count = self.scene, self.lexicon.things, each.word, head.count if head else 1
        if degrees.is_rank(each, self.lexicon) or is_spatial(each, self.lexicon):
            rivals = among if head else scene.peers(among)  # "is the red box the heaviest?"
            if degrees.is_rank(each, self.lexicon):
                return _common(dict.fromkeys(degrees.best(scene, self.discourse, each, rivals, count)), among)
            return _common(dict.fromkeys(self.space.at_end(word, rivals, count)), among)
        if things.rooms and (placed := scene.in_place_called(word, among, head)) is not None:
            return placed
        found = _common(among, things.with_quality(word)) | _common(among, things.typically(word))
        senses = self.lexicon.entries.adjectives.of(word)
        for sense in senses:
            found |= dict.fromkeys(scene.such_that(all_of([*sense.needs, sense.effect]), X, among))
        if len(among) == 1 and not scene.world.entities and things.is_foreign_noun(word):
            return among  # "box b1", in a domain that has no word for its boxes
        if found or senses or not things.has(word) or (things.rooms and self.lexicon.entries.nouns.of(word)):
            return found
        noun = Description(word, "all")  # "block a", "the desk drawer"
        return _common(among, dict.fromkeys(self.matches(noun))) or self._related(Property("of"), noun, among, None)

    def _used_to(self, each: Property, among: Collection[str]) -> Collection[str]:
        """Of what would do, those that serve best. A key opens a door, and a knife is for food."""
        things, use, target = self.lexicon.things, each.use, each.target
        on = self.matches(target, quietly=True) if isinstance(target, Description) else []
        if target and use.startswith(("open", "unlock")):
            on = on or list(self._compared_with(target, None))
            if keys := {fact[2]: None for name in on for fact in self.scene.matching("key_of", 0, name)}:
                return _common(among, keys)
            self.discourse.confirm(f"I am not sure what would {use.split()[0]} {phrase(target)}.")
        if use.startswith("cut") and on and all(("sliceable", name) in self.scene for name in on):
            use = "slice"
        tiers = (_common(among, members) for members in things.everyday.used_to(use))
        return next(filter(None, tiers), {})

    def _compared_with(self, target: Reference | None, head: Description | None) -> Collection[str]:
        if isinstance(target, Several):
            return {name: None for part in target.parts for name in self._compared_with(part, head)}
        if isinstance(target, Description) and target.noun == ONE and head:  # "lighter than the brown one"
            target = replace(target, noun=head.noun)
        found = self.targets(target, head) if target else {}
        is_one = isinstance(target, Description) and target.determiner in ("the", "name") and target.count == 1
        return (
            self.asked(target, list(found)) if isinstance(target, Description) and is_one and len(found) > 1 else found
        )

    def _identical(
        self, target: Reference, among: Collection[str], head: Description | None, *, excepting: bool
    ) -> Collection[str]:
        if isinstance(target, Several):
            return {n: None for part in target.parts for n in self._identical(part, among, head, excepting=excepting)}
        if isinstance(target, Pronoun):
            return _common(among, self.targets(target, head))
        if head and target.noun == ONE and any(each.word == degrees.NTH for each in target.properties):
            target = replace(target, noun=head.noun)  # "every table but the first"
        if target.noun in (ONE, THING):
            named = self.filtered(among, self.filters(target), target)
            named = self.ranked(target, named)
            target = replace(target, noun=head.noun if head else THING)
            if not named and excepting and self.matches(target, quietly=True):
                return {}
        else:
            named = list(self.targets(target, head))
        if not named and excepting and target.determiner != "a":
            raise self.absent(target)
        found = _common(dict.fromkeys(named), among)
        if excepting and len(named) == 1 and self.are_people(named):  # "to Tom, not Ann, and give her ..."
            self.discourse.mention(named, target.noun, NESTED)
        if excepting and named and not found:
            return self._excepted_otherwise(target, named, among, head)
        is_mass = target.determiner == "name" and self.lexicon.things.strictly(target.noun)  # "a snack but not chips"
        if excepting and target.determiner in ("the", "name") and len(found) > target.count and not is_mass:
            return self.asked(target, list(found))
        if (
            excepting
            and target.determiner == "a"
            and target.noun == (head.noun if head else THING)
            and not target.properties
        ):
            raise NotUnderstood(f'I cannot tell which "{phrase(target)}" to leave out.')
        return found

    def _excepted_otherwise(
        self, target: Description, named: list[str], among: Collection[str], head: Description | None
    ) -> Collection[str]:
        """An exception that is none of them may be a colour or a place: "any room but orange", "but the nursery"."""
        things = self.lexicon.things
        coloured = _common(among, things.with_quality(target.noun))
        if coloured and target.determiner == "name" and not things.means_rooms(target.noun):
            return coloured
        places = dict.fromkeys(name for name in named if not self.scene.is_portable(name))
        if places and self.scene.world.profile.has_holders:
            return dict.fromkeys(name for name, _ in self.relations.pairs(Property("from"), among, places))
        if (
            head
            and head.noun not in (ONE, THING)
            and target.determiner != "a"
            and not any(_common(each, named) for each in self.kind(head))
        ):
            self.discourse.confirm(f'"{phrase(target)}" is no {head.noun}, so it leaves nothing out.')
        return {}

    def _related(
        self, each: Property, target: Reference, among: Collection[str], head: Description | None
    ) -> Collection[str]:
        spatial = is_spatial(each, self.lexicon)
        if spatial and each.word == BETWEEN and not each.inverse:
            parts = target.parts if isinstance(target, Several) else (target,)
            if len(parts) > 2:
                raise Unclear('I can only tell what is "between" two things.')
            return dict.fromkeys(self.space.between(among, [self._landmarks(part, head) for part in parts]))
        if isinstance(target, Several):
            sets = [self._related(each, part, among, head) for part in target.parts]
            in_all = {name: None for name in sets[0] if all(name in other for other in sets)}
            is_plural = head is not None and head.determiner == "all"
            is_spread = is_plural and (not in_all or each.word in ("in", "on", "from"))
            wants_all = not target.either and not each.negated and not is_spread
            return in_all if wants_all else {name: None for found in sets for name in found}
        if each.word in BY_DISTANCE and not each.inverse:
            return self._by_distance(each, target, among, head)
        if target == YOU:
            return self.relations.with_the_robot(each, among)
        if isinstance(target, Description) and (implied := self._implied(each, target, among, head)) is not None:
            return implied
        try:
            targets = self._landmarks(target, head) if spatial or each.word == "on" else self.targets(target, head)
        except Unmatched as absence:  # "a sandwich for lunch" does not say that there is a lunch
            is_idle = each.word in ("for", "of", "to") or (each.word == "with" and each.negated)
            raise Unmatched(str(absence), certain=absence.certain and not is_idle) from None
        if head and isinstance(target, Description) and self._denies_idly(target):
            self.discourse.confirm(f'I cannot tell what the "not" in "{phrase(target)}" rules out.')
        pairs = self._pairs(each, among, targets, head)
        used = list(dict.fromkeys(other for _, other in pairs))
        if isinstance(target, Description):
            one = target.determiner in ("the", "name") and target.count == 1
            if one and len(used) > 1 and head and head.determiner == "all" and not each.negated:
                used = list(self.asked(target, used))
                pairs = [pair for pair in pairs if pair[1] in used]
            if len(used) == 1 or (one and len(targets) == 1):
                self.discourse.mention(used or targets, target.noun, NESTED)
            if target.count > 1 and target.determiner != "the":
                return counted(pairs, target.count, exactly=target.determiner == "exactly")
        return {name: None for name, _ in pairs}

    def _denies_idly(self, landmark: Description) -> bool:
        """In "everything on the shelf that is not red", with no red shelf, it is the things that are not."""
        is_definite = landmark.determiner in ("the", "name")
        stated = tuple(
            each for each in landmark.properties if not (each.negated and (is_definite or each.word == "is"))
        )
        if stated == landmark.properties:
            return False
        return self.matches(landmark, quietly=True) == self.matches(replace(landmark, properties=stated), quietly=True)

    def _pairs(
        self, each: Property, among: Collection[str], targets: Collection[str], head: Description | None
    ) -> Pairs:
        world, relations = self.scene.world, self.relations
        pairs = (self.space if is_spatial(each, self.lexicon) else relations).pairs(each, among, targets)
        is_one = head and head.determiner in ("the", "name") and head.count == 1
        is_vague = head and each.word == "under" and self.scene.is_any_thing(head.noun)
        if each.word in ("on", "under", "above") and (is_one or is_vague):
            touching = [(a, b) for a, b in pairs if world.holder(a) == b or world.holder(b) == a]
            is_stack = any(self.scene.is_portable(other) for _, other in pairs) or each.word == "under"
            return touching if touching and is_stack and not each.negated else pairs
        if pairs:
            return pairs
        if each.word == "next to" and world.profile.has_rooms:
            return self.space.next_to(among, targets)
        if each.word == "belongs to" and self.lexicon.is_relation("of") and not self.are_people(targets):
            return relations.pairs(replace(each, word="of"), among, targets)  # "the study's door"
        is_unowned = each.word == "belongs to" and not any(fact[1] in among for fact in self.scene.of("owner"))
        if is_unowned and world.profile.has_rooms and (theirs := ownership.in_their_room(self, targets, among)):
            return [(name, person) for name in theirs for person in targets]
        if each.word == "belongs to" and self.lexicon.is_relation("held by"):
            held = relations.pairs(replace(each, word="held by"), among, targets)
            return [(name, person) for name, person in held if not self.scene.matching("owner", 0, name)]
        return []

    def _implied(
        self, each: Property, target: Description, among: Collection[str], head: Description | None
    ) -> Collection[str] | None:
        """What a relation leaves without looking for its target. None for most."""
        things, is_plain = self.lexicon.things, not each.inverse and not each.negated
        if not things.rooms or each.inverse:
            return None
        if each.word == "on" and any(said.word in ("here", UPSTAIRS, DOWNSTAIRS) for said in target.properties):
            raise NotUnderstood(f'I cannot tell what is "on {phrase(target)}".')  # it is the lamp that is on
        if each.word in _PLACING and target == _MY_FLOOR and things.storey(THIS_FLOOR):
            return self.scene.in_place_called(THIS_FLOOR, among, head)
        if each.word in _PLACING and (target == ANYWHERE or things.is_whole_house(target.noun)):
            return among
        if each.word == "belongs to" and is_plain and head and things.sort_of(target.noun) in ("person", ""):
            return ownership.unowned(self, target, among, head)
        if is_plain and not target.properties and each.word != "with" and not self.kind(target).own:
            return _common(among, things.with_quality(target.noun)) or None  # "the couch by the TV" is the tv couch
        return None

    def _by_distance(
        self, each: Property, target: Description | Pronoun, among: Collection[str], head: Description | None
    ) -> Collection[str]:
        count, rivals = head.count if head else 1, among if head else self.scene.peers(among)
        if target == YOU:
            found = degrees.best(self.scene, self.discourse, Property(each.word.split()[0]), rivals, count)
        elif self.scene.world.profile.has_rooms:
            found = self.space.by_distance(each.word, rivals, self._landmarks(target, head), count)
        else:
            raise Unclear(f'I cannot tell which is {each.word} "{phrase(target)}": name it, or say where it is.')
        return _common(dict.fromkeys(found), among)

    def _landmarks(self, target: Reference, head: Description | None) -> Collection[str]:
        """In "the folder under the blue one", the one is a folder."""
        if isinstance(target, Several) or target == YOU:
            raise Unclear(f'I cannot find a place by "{phrase(target)}".')
        if isinstance(target, Description) and target.noun == ONE and head and head.noun not in (ONE, THING):
            alike = replace(target, noun=head.noun)
            target = alike if self.matches(alike, quietly=True) else target
        return self.targets(target, head)

    def targets(self, target: Description | Pronoun, head: Description | None) -> Collection[str]:
        """All that a reference inside a description may be."""
        if isinstance(target, Pronoun):
            terms = (self.group() if target.word == "them" else ()) or self.antecedent(target)
            undecided = any(len(self.discourse.scope(term)) > self.discourse.count(term) for term in terms)
            if undecided and not self.discourse.questions:
                raise NotUnderstood(f'"{target.word}" is not one definite thing, so nothing can be described by it.')
            return {name: None for term in terms for name in self.discourse.scope(term)}
        said, target = target, self.with_noun(target)
        if head and bare_number(said) and target.noun == head.noun:  # "the lamp in 1"
            raise Unclear(f'I cannot tell what "{phrase(said)}" stands for.')
        fitting = self.without_mentioned(target, self.matches(target))
        found = self.ranked(target, fitting)
        if len(fitting) == 1 and any(self.picks_best(each) for each in target.properties):
            self.discourse.doubt += _NOTHING_TO_RANK
        if not found and target.determiner in ("the", "name") and not (found := self.guessed(target)):
            raise self.absent(target)
        if len(found) > 1 and target.determiner == "the" and (earlier := self.said_before(target, found)):
            found = list(self.discourse.scope(earlier))
        elif target == Description(target.noun) and 1 < len(found) == len(self.lexicon.things.rooms):
            found = self.room_in_mind() if self.lexicon.entries.nouns.of(target.noun) else found
        return dict.fromkeys(found)

    def ranked(self, description: Description, found: list[str]) -> list[str]:
        """The best by "nearest" or "largest", with any that tie."""
        rank = next((each for each in description.properties if degrees.is_rank(each, self.lexicon)), None)
        if rank is None or not found or (len(found) <= description.count and not rank.negated):
            return found
        best = degrees.best(self.scene, self.discourse, rank, found, description.count)
        return [name for name in found if name not in best] if rank.negated else best

    def guessed(self, description: Description) -> list[str]:
        return guessing.guessed(self, description)

    def absent(self, description: Description, found: int = 0) -> Unmatched:
        return guessing.absent(self, description, found)


def _common(first: Collection[str], second: Collection[str]) -> dict[str, None]:
    small, large = (first, second) if len(first) <= len(second) else (second, first)
    return {name: None for name in small if name in large}
