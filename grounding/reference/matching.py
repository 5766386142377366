"""Which objects a description fits in the starting state."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import NEAREST_TO, THING
from wayword.grounding.outcomes import DIRECT, NESTED, Mention, NoAntecedent, Question, Unclear, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import TRUE, Term, Var, all_of
from wayword.logic.instructions import ONE, YOU, Description, Pronoun, Property, Reference, Several
from wayword.planner.distances import reach_costs
from wayword.worlds.lexicon.entries import Sense, X, Y
from wayword.worlds.lexicon.object_words import Found
from wayword.worlds.lexicon.spelling import key_of, sounds_plural
from wayword.worlds.lexicon.vocabulary import SUPERLATIVES

ASKING = 10  # how much a reading that needs a question is doubted
RANKING = ("nearest", "farthest", *SUPERLATIVES)
_ELSEWHERE = ("other", "same")
_SIZES = {"tiny": 0, "small": 1, "little": 1, "medium": 2, "large": 3, "big": 3, "huge": 4}


class Matcher:
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self.scene, self.discourse = scene, discourse
        self.lexicon = scene.lexicon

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
        for noun in dict.fromkeys(nouns):
            if self.matches(candidate := replace(description, noun=noun), quietly=True):
                return candidate
        if not nouns and not any(each.word not in _ELSEWHERE for each in description.properties):
            raise NoAntecedent(phrase(description))
        return replace(description, noun=nouns[0] if nouns else THING)

    def kind(self, description: Description) -> Found:
        noun, things = description.noun, self.lexicon.things
        plural = description.determiner == "all" or description.count > 1
        if description.determiner == "a" and not self.scene.world.entities and things.is_only_a_name(noun):
            return Found(())
        found = things.find(noun, bare=description.determiner == "name", plural=plural)
        senses = self.lexicon.entries.nouns.of(noun)
        if not senses or (found.own and not things.is_common_noun(noun)):
            return found
        return Found(self._defined(senses, noun))

    def _defined(self, senses: list[Sense], noun: str) -> Collection[str]:
        world = self.scene.world
        key = ("noun", world.lexicon_source, key_of(noun))
        if (known := world.shared.get(key)) is not None:
            return known  # type: ignore[no-any-return]
        members = {name: None for sense in senses for name in self.scene.solutions(sense.meaning.formula, X, {})}
        if all(sense.effect == TRUE for sense in senses):
            world.shared[key] = members
        return members

    def matches(self, description: Description, *, quietly: bool = False) -> list[str]:
        """All that fit, before "other", "nearest" and sense narrow them."""
        if quietly:
            before = self.discourse.copy()
            try:
                return self.matches(description)
            except Unmatched:
                return []
            finally:
                self.discourse.become(before)
        properties = [each for each in description.properties if each.word not in RANKING + _ELSEWHERE]
        if noun_relation := self._relational(description):
            properties = noun_relation
        own, wider = self.kind(description)
        everything = description.determiner in ("all", "no") or description.count > 1
        if everything and wider:
            own = {**dict.fromkeys(own), **dict.fromkeys(wider)}
        found = self.filtered(own, properties, description)
        return found if found or everything or not wider else self.filtered(wider, properties, description)

    def _relational(self, description: Description) -> list[Property]:
        """ "its owner" and "the owner of the mug" use the relation "owner of"."""
        word = f"{description.noun} of"
        if not self.lexicon.is_relation(word):
            return []
        return [replace(p, word=word) if p.word in ("of", "belongs to") else p for p in description.properties]

    def filtered(self, among: Collection[str], properties: Sequence[Property], head: Description) -> list[str]:
        for each in sorted(properties, key=lambda each: (each.word == NEAREST_TO, each.negated or each.target is None)):
            if not among:
                break
            if each.negated and each.word == "with" and len(among) == 1:  # "take the bowl to Anna without the apple"
                raise Unclear('I cannot tell what "without" is about.')
            found = self.having(each, among if isinstance(among, dict) else dict.fromkeys(among), head)
            if each.word == NEAREST_TO and (each.negated or not found):  # only what is next to it is surely nearest
                raise Unclear(f'I cannot tell which is "{phrase(head)}": name it, or say where it is.')
            among = found
        return list(among)

    def having(self, each: Property, among: Collection[str], head: Description | None = None) -> Collection[str]:
        self.discourse.deadline.check()
        negated, target = each.negated, each.target
        if isinstance(target, Description) and target.determiner == "no":
            negated, target = not negated, replace(target, determiner="a")
        elif isinstance(target, Several) and (others := _denied_together(target)):
            negated, target = not negated, others
        if target is None:
            found = self._with_adjective(each.word, among)
        elif each.word == "is":
            found = self._identical(target, among, head, excepting=negated)
        else:
            found = self._related(replace(each, target=target, negated=negated), target, among, head)
        return {name: None for name in among if name not in found} if negated else found

    def _with_adjective(self, word: str, among: Collection[str]) -> Collection[str]:
        things = self.lexicon.things
        found = _common(among, things.with_quality(word))
        senses = self.lexicon.entries.adjectives.of(word)
        for sense in senses:
            found |= dict.fromkeys(self.scene.such_that(all_of([*sense.needs, sense.effect]), X, among))
        if len(among) == 1 and not self.scene.world.entities and things.is_foreign_noun(word):
            return among  # "box b1", in a domain that has no word for its boxes
        if found or senses or not things.has(word):
            return found
        noun = Description(word, "all")  # "block a", "the kitchen table"
        return _common(among, dict.fromkeys(self.matches(noun))) or self._related(Property("of"), noun, among, None)

    def _identical(
        self, target: Reference, among: Collection[str], head: Description | None, *, excepting: bool
    ) -> Collection[str]:
        if isinstance(target, Several):
            return {n: None for part in target.parts for n in self._identical(part, among, head, excepting=excepting)}
        if isinstance(target, Pronoun):
            return _common(among, self._targets(target, head))
        if target.noun in (ONE, THING):
            named = self.filtered(among, [p for p in target.properties if p.word not in RANKING + _ELSEWHERE], target)
            named = self.ranked(target, named)
            target = replace(target, noun=head.noun if head else THING)
            if not named and excepting and self.matches(target, quietly=True):
                return {}
        else:
            named = list(self._targets(target, head))
        if not named and excepting and target.determiner != "a":
            raise self.absent(target)
        found = _common(dict.fromkeys(named), among)
        if excepting and target.determiner in ("the", "name") and len(found) > target.count:
            return self.asked(target, list(found))
        if (
            excepting
            and target.determiner == "a"
            and target.noun == (head.noun if head else THING)
            and not target.properties
        ):
            raise NotUnderstood(f'I cannot tell which "{phrase(target)}" to leave out.')
        return found

    def _related(
        self, each: Property, target: Reference, among: Collection[str], head: Description | None
    ) -> Collection[str]:
        if isinstance(target, Several):
            sets = [self._related(each, part, among, head) for part in target.parts]
            in_all = {name: None for name in sets[0] if all(name in other for other in sets)}
            wants_all = not target.either and not each.negated and (in_all or not head or head.determiner != "all")
            return in_all if wants_all else {name: None for found in sets for name in found}
        if target == YOU:
            return self._with_the_robot(each, among)
        targets = self._targets(target, head)
        pairs = self._pairs(each, among, targets)
        if each.word == "belongs to" and not pairs and self.lexicon.is_relation("of") and not self.are_people(targets):
            pairs = self._pairs(replace(each, word="of"), among, targets)  # "the study's door"
        elif each.word == "belongs to" and not pairs and self.lexicon.is_relation("held by"):
            unowned = [name for name in among if not self.scene.matching("owner", 0, name)]
            pairs = self._pairs(replace(each, word="held by"), dict.fromkeys(unowned), targets)
        used = list(dict.fromkeys(other for _, other in pairs))
        if isinstance(target, Description):
            one = target.determiner in ("the", "name") and target.count == 1
            if one and len(used) > 1 and head and head.determiner == "all" and not each.negated:
                used = list(self.asked(target, used))
                pairs = [pair for pair in pairs if pair[1] in used]
            if len(used) == 1 or (one and len(targets) == 1):
                self.discourse.mention(used or targets, target.noun, NESTED)
            if target.count > 1 and target.determiner != "the":
                return _counted(pairs, target.count, exactly=target.determiner == "exactly")
        return {name: None for name, _ in pairs}

    def _with_the_robot(self, each: Property, among: Collection[str]) -> Collection[str]:
        """ "the thing that you are holding", "the room that you are in"."""
        verb, roles = as_robot_job(each.word)
        if not each.inverse or not (senses := self.lexicon.senses(verb, [roles])):
            raise NotUnderstood(f'I cannot tell what is "{each.word}" the robot.')
        found = (self.scene.such_that(s.meaning.formula, var, among) for s, (var,) in senses)
        return {name: None for names in found for name in names}

    def _pairs(self, each: Property, among: Collection[str], targets: Collection[str]) -> list[tuple[str, str]]:
        mine, theirs = (Y, X) if each.inverse else (X, Y)
        senses = self.lexicon.relations.of(each.word)
        if not senses:
            raise NotUnderstood(f'I do not know what "{each.word}" means here.')
        usual = [sense for sense in senses if not sense.last_resort]
        pairs = [pair for sense in usual for pair in self._pairs_by(sense, mine, among, theirs, targets)]
        if not pairs and among and targets and not self.scene.world.entities:
            example = {mine: next(iter(among)), theirs: next(iter(targets))}
            if not any(self.scene.holds(all_of(sense.needs), example) for sense in usual):
                raise NotUnderstood(f'I do not know what "{each.word}" means for {" and ".join(example.values())}.')
        return pairs

    def _pairs_by(
        self, sense: Sense, mine: Var, among: Collection[str], theirs: Var, targets: Collection[str]
    ) -> list[tuple[str, str]]:
        """Goes through the smaller side, and finds the other in the indexes."""
        self.discourse.deadline.check()
        scene, formula = self.scene, sense.meaning.formula
        if len(among) * len(targets) <= 12:
            return [(a, b) for a in among for b in targets if scene.holds(formula, {mine: a, theirs: b})]
        for var, names in (mine, among), (theirs, targets):
            needs = all_of(sense.needs_by_variable[var])
            if not any(scene.holds(needs, {var: name}) for name in names):
                return []
        if len(targets) <= len(among):
            return [(a, b) for b in targets for a in scene.solutions(formula, mine, {theirs: b}) if a in among]
        return [(a, b) for a in among for b in scene.solutions(formula, theirs, {mine: a}) if b in targets]

    def _targets(self, target: Description | Pronoun, head: Description | None) -> Collection[str]:
        """All that a reference inside a description may be."""
        if isinstance(target, Pronoun):
            terms = self.antecedent(target)
            undecided = any(len(self.discourse.scope(term)) > self.discourse.count(term) for term in terms)
            if undecided and not self.discourse.questions:
                raise NotUnderstood(f'"{target.word}" is not one definite thing, so nothing can be described by it.')
            return {name: None for term in terms for name in self.discourse.scope(term)}
        target = self.with_noun(target)
        found = self.ranked(target, self.without_mentioned(target, self.matches(target)))
        if not found and target.determiner in ("the", "name"):
            raise self.absent(target)
        if len(found) > 1 and target.determiner == "the" and (earlier := self.said_before(target, found)):
            found = list(self.discourse.scope(earlier))
        return dict.fromkeys(found)

    def are_people(self, names: Iterable[str]) -> bool:
        people = self.kind(Description("person", "all")).own
        return all(name in people or name not in self.scene.world.objects for name in names)

    def is_person(self, mention: Mention) -> bool:
        return self.are_people(name for term in mention.terms for name in self.discourse.scope(term)[:1])

    def antecedent(self, pronoun: Pronoun) -> tuple[Term, ...]:
        """The latest thing that the pronoun could stand for, with no regard to sense."""
        if pronoun.word == "there" and self.discourse.places:
            return self.discourse.places[-1:]
        if mentions := self.antecedents(pronoun):
            return self.one_of_the_people(pronoun, mentions) or mentions[0].terms
        raise NoAntecedent(pronoun.word)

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

    def said_before(self, description: Description, found: Collection[str]) -> Term | None:
        """ "the mug", after "a mug" or "the red mug", is that one."""
        if any(each.word in (*RANKING, "other") for each in description.properties):
            return None
        discourse, members = self.discourse, set(found)
        earlier = dict.fromkeys(
            discourse.settled(mention.terms[0])
            for mention in discourse.mentions
            if len(mention.terms) == 1 and not mention.plural and mention.clause < discourse.clause
            if all(name in members for name in discourse.scope(mention.terms[0]))
        )
        return next(iter(earlier)) if len(earlier) == 1 else None

    def others(self, description: Description) -> list[Term]:
        """What "other" rules out."""
        if all(each.word != "other" for each in description.properties):
            return []
        return [self.discourse.settled(t) for m in self.discourse.mentions if m.rank != NESTED for t in m.terms]

    def without_mentioned(self, description: Description, found: list[str]) -> list[str]:
        discourse = self.discourse
        scopes = [discourse.scope(t) for t in self.others(description) if len(discourse.scope(t)) == discourse.count(t)]
        taken = {name for scope in scopes for name in scope}
        return [name for name in found if name not in taken] if taken else found

    def ranked(self, description: Description, found: list[str]) -> list[str]:
        """The best by "nearest" or "largest", with any that tie."""
        word = next((each.word for each in description.properties if each.word in RANKING), None)
        if word is None or len(found) <= description.count:
            return found
        world, deadline = self.scene.world, self.discourse.deadline
        if word == "nearest":
            scores = reach_costs(world, found, deadline)
        elif word == "farthest":
            costs = {name: reach_costs(world, [name], deadline)[name] for name in found}
            scores = {name: -cost if cost < math.inf else cost for name, cost in costs.items()}
        else:
            attribute, sign = SUPERLATIVES[word]
            values = {name: world.entities[name].attributes.get(attribute) for name in found if name in world.entities}
            sizes = {name: _SIZES.get(value, value) for name, value in values.items()}  # type: ignore[arg-type]
            scores = {name: -sign * size for name, size in sizes.items() if isinstance(size, int | float)}
            if not scores:
                raise Unmatched(f'Nothing tells which is "{phrase(description)}": none has a {attribute}.')
        limit = sorted(scores.values())[min(description.count, len(scores)) - 1]
        return [name for name, score in scores.items() if score <= limit]

    def asked(self, description: Description | Pronoun, candidates: list[str]) -> dict[str, None]:
        """The candidates that the user has chosen; all of them, while the question is open."""
        chosen: dict[str, None] = {}
        for _ in range(description.count if isinstance(description, Description) else 1):
            question = Question(phrase(description), tuple(name for name in candidates if name not in chosen))
            if question not in self.discourse.answers:
                self.discourse.questions += (question,)
                self.discourse.doubt += ASKING
                return dict.fromkeys(candidates)
            chosen[self.discourse.answers[question]] = None
        return chosen

    def absent(self, description: Description, found: int = 0) -> Unmatched:
        if found:
            return Unmatched(f'"{phrase(description)}" asks for {description.count}, but there are only {found}.')
        if description.noun == "me" and self.scene.world.profile.speaker not in self.scene.world.objects:
            return Unmatched('There is no person called "me" in this world, so I do not know where the speaker is.')
        return Unmatched(f"There is no {phrase(description, article=False)}.")


def as_robot_job(relation: str) -> tuple[str, str]:
    """The verb and role that bring about "you are in x" or "you have x"."""
    if relation in ("has", "holds", "carries", "holding", "carrying", "with", "gets"):
        return "pick up", "object"
    if relation not in ("in", "at", "on", "to", "into", "onto", "next to"):
        raise NotUnderstood(f'I cannot use "{relation}" of the robot.')
    return "go", "to"


def _denied_together(listed: Several) -> Several | None:
    """ "no cup or book" as "a cup or a book". None if the list denies nothing."""
    parts = [part for part in listed.parts if isinstance(part, Description)]
    if all(part.determiner != "no" for part in parts):
        return None
    is_shared = parts[0].determiner == "no" and all(part.determiner in ("no", "name", "all") for part in parts)
    if not is_shared or len(parts) < len(listed.parts):
        raise NotUnderstood('I cannot tell how far "no" reaches.')
    return Several(tuple(replace(part, determiner="a") for part in parts), either=True)


def _common(first: Collection[str], second: Collection[str]) -> dict[str, None]:
    small, large = (first, second) if len(first) <= len(second) else (second, first)
    return {name: None for name in small if name in large}


def _counted(pairs: list[tuple[str, str]], count: int, *, exactly: bool) -> dict[str, None]:
    related: dict[str, set[str]] = {}
    for name, other in pairs:
        related.setdefault(name, set()).add(other)
    return {
        name: None for name, others in related.items() if len(others) == count or (len(others) > count and not exactly)
    }
