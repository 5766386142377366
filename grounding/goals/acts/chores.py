"""Everyday verbs whose meaning depends on the house: where rubbish goes, where a thing belongs, what is inside."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import START, THING, WHERE_IT_WAS
from wayword.grounding.outcomes import DIRECT, Unclear, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.referents import Force, Resolver, Slot
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import ANY, TRUE, Does, Formula, Term, Var
from wayword.logic.instructions import (
    HERE,
    OBJECT,
    SPEAKER,
    YOU,
    Be,
    Clause,
    Description,
    Do,
    If,
    InOrder,
    Inquiry,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Together,
)
from wayword.worlds.lexicon.spelling import name_parts

_BIN = "bin"
# A bin whose name has no other word than these, its room and its looks, takes any rubbish.
_PLAIN_BIN = frozenset(
    {"bin", "trash", "garbage", "rubbish", "waste", "can", "dustbin", "wastebasket", "basket", "general", "trashcan"}
)
_SORTING = {"recycle": "recycl", "compost": "compost"}  # how the bin for it is named
_PLAIN_VERBS = ("put", "heat", "turn on", "turn off", "empty", "take out")  # in which chores are spelt out
_DONE_ANYWHERE = ("carry", "use", "put down", "wash", "heat", "cool", "slice")  # wherever the thing lay
_MOST_HOMES = 12  # offered in a question


class Chores:
    """Each has an entry in the house's lexicon, which gives its other words and says what it can apply to."""

    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self._world, self._lexicon, self._discourse = scene.world, scene.lexicon, discourse
        self._resolver = Resolver(scene, discourse)

    def spelt_out(self, job: Do, force: Force, *, in_errand: bool = False) -> Clause | None:
        """The same in plainer verbs. None if it is plain already."""
        thing = job.filler(OBJECT)
        if not self._lexicon.profile.has_house_words:
            return None
        if thing is None:
            there = Pronoun("there") if self._discourse.visited else START
            return Do("look at", (Role(OBJECT, there),)) if self._is_called(job.verb, "look about") else None
        rest = [role for role in job.roles if role.word != OBJECT]
        if force == "goal" and job.filler("to") == HERE and self._is_like(job, "bring") and self._has_speaker():
            return replace(job, roles=tuple(Role("to", SPEAKER) if r.filler == HERE else r for r in job.roles))
        if force == "goal" and rest == [Role("to", WHERE_IT_WAS)]:
            return self._put_back(thing, in_errand=in_errand)
        if (
            force == "goal"
            and not rest
            and job.verb in ("find", "locate", "look for")
            and _is_a_survey(thing, self._resolver.scene)
        ):
            return Inquiry("which", Be(thing))  # the robot cannot end at "the three largest"
        if force == "goal" and (plain := self._as_meant(job, thing, in_errand=in_errand)):
            return plain
        is_in_room = [role.word for role in rest] in (["in"], ["via"]) and (job.verb == "put" or rest[0].word == "via")
        if force == "forbid" and is_in_room and self.are_people(thing):
            return Do("lead", (Role(OBJECT, thing), Role("to", rest[0].filler)))  # "Sam is not allowed in the shed"
        spellings: dict[str, Callable[[], Clause | None]] = {
            "throw away": lambda: self._throw_away(job, thing, rest, force),
            "toss": lambda: None if rest else self._throw_away(job, thing, rest, force),
            "put away": lambda: self._put_away(thing, rest, force),
            "unload": lambda: self._unload(job, thing),
            "light up": lambda: self._light_up(thing),
            "microwave": lambda: None if rest else Do("heat", (*job.roles, Role("in", Description("microwave", "a")))),
            "restart": lambda: InOrder((Do("turn off", job.roles), Do("turn on", (Role(OBJECT, _again(thing)),)))),
            "toggle": lambda: self._toggle(thing),
        }
        chore = next((verb for verb in spellings if self._is_called(job.verb, verb)), None)
        is_circular = chore and any(self._is_called(verb, chore) for verb in _PLAIN_VERBS)
        return spellings[chore]() if chore and not is_circular else None

    def _as_meant(self, job: Do, thing: Reference, *, in_errand: bool) -> Clause | None:
        """People give things to tables, and open what has no lid."""
        facts, senses, receiver = self._world.facts, self._lexicon.verbs.of(job.verb)[:1], job.filler("to")
        if receiver and job.verb == "give" and (names := self.names(receiver)):
            if all(("surface", name) in facts or ("container", name) in facts for name in names):
                self._discourse.confirm(
                    f'{phrase(receiver).capitalize()} is no person, so I took "give" to mean "put".'
                )
                return replace(job, verb="put")
        elif (
            len(job.roles) == 1
            and getattr(thing, "determiner", "") == "all"
            and self._lets_go(job)
            and not self._discourse.mentions
        ):
            held = [name for name in self.names(thing) if (self._world.profile.holding, name) in facts]
            if getattr(thing, "noun", "") == THING or held:  # "drop everything" is about what is in the hands
                return Do("put down", (Role(OBJECT, self.named(held)),)) if held else Together(())
        elif len(job.roles) == 1 and self._lets_go(job) and (names := self.names(thing)):
            said = {
                n for mention in self._discourse.mentions for term in mention.terms for n in self._discourse.scope(term)
            }
            if said.isdisjoint(names) and all(map(self._world.holder, names)):
                self._discourse.assumed += (f"I am not holding {phrase(thing)}.",)
                return Together(())
        elif in_errand and len(job.roles) == 1 and senses == self._lexicon.verbs.of("open")[:1]:
            names = self.names(thing)
            if names and all(("container", name) in facts and ("openable", name) not in facts for name in names):
                self._discourse.assumed += (f"{phrase(thing).capitalize()} needs no opening.",)
                self._discourse.clause += 1
                self._discourse.places += self._resolver.resolve(thing, Slot("test", list, direct=True)).terms
                return Together(())
        return None

    def with_its_scene(self, job: Do) -> list[Clause]:
        """What "never carry a vase in the hall" rules out: the hall is where the robot is. Empty if it is not."""
        thing = job.filler(OBJECT)
        if isinstance(thing, Description) and [role.word for role in job.roles] == [OBJECT, "from"]:
            thing = replace(thing, properties=(*thing.properties, Property("from", job.roles[1].filler)))
            job = Do(job.verb, (Role(OBJECT, thing),))
        if not isinstance(thing, Description) or not self._world.profile.has_rooms or len(job.roles) > 1:
            return []
        is_removal = job.verb in ("remove", "take") and any(each.word == "from" for each in thing.properties)
        words = ("from",) if is_removal or job.verb == "remove" else ("in", "on")
        where = next((each for each in thing.properties if each.word in words and not each.inverse), None)
        places = self.names(where.target) if where and where.target else []
        if not where or not places or any(self._world.objects[name] != "room" for name in places):
            return []
        anywhere = replace(thing, properties=tuple(each for each in thing.properties if each != where))
        if is_removal and places[1:]:
            raise Unclear('I cannot tell where it may still go: say "keep it in ...".')
        if where.target and is_removal:  # it may be moved about within the room
            return [Do("remove", (Role(OBJECT, anywhere), Role("out of", where.target)))]
        if (
            where.target
            and job.verb in ("take", "bring", "carry", "lead", "escort", "walk")
            and self.are_people(anywhere)
        ):
            return [Do("lead", (Role(OBJECT, anywhere), Role("to", where.target)))]  # "never take Ann in the lift"
        senses = self._lexicon.senses(job.verb, [OBJECT])
        travels = any(senses[-1:] == self._lexicon.senses(verb, [OBJECT])[-1:] for verb in _DONE_ANYWHERE)
        is_there = thing.determiner in ("the", "name") and bool(self.names(thing))
        if not travels and (is_there or thing.determiner not in ("the", "name")):
            return []
        return [
            Together((Do(job.verb, (Role(OBJECT, anywhere),)), Be(YOU, (where,)))),
            *[job] * (is_there and job.verb != "carry"),
        ]

    def _lets_go(self, job: Do) -> bool:
        return self._lexicon.senses(job.verb, [OBJECT])[:1] == self._lexicon.senses("put down", [OBJECT])[:1]

    def own_steps(self, verb: str, thing: Term) -> list[Formula]:
        """The robot's own skills by which it would touch or use the thing."""
        senses, skills = self._lexicon.verbs.of(verb)[-1:], getattr(self._world, "skills", ())
        if senses == self._lexicon.verbs.of("touch")[-1:]:
            return [Does(skill.name, (thing,)) for skill in skills if skill.kinds]
        if senses == self._lexicon.verbs.of("use")[-1:]:
            return [Does(skill.name, (ANY, thing)) for skill in skills if skill.kinds[1:]]
        return []

    def _is_called(self, said: str, verb: str) -> bool:
        """Whether the word stands in the verb's own entry, and no user's lexicon has given it another meaning."""
        own, senses = self._lexicon.verbs.of(verb), self._lexicon.verbs.of(said)
        return bool(own and senses) and senses[0] is own[0] and own[0].effect == TRUE

    def _is_like(self, job: Do, verb: str) -> bool:
        words = [OBJECT, "to"]
        return self._lexicon.senses(job.verb, words)[-1:] == self._lexicon.senses(verb, words)[-1:]

    def _has_speaker(self) -> bool:
        return self._world.profile.speaker in self._world.objects

    def names(self, reference: Reference) -> list[str]:
        """What it may mean, with no trace left in the discourse."""
        start = self._discourse.copy()
        try:
            terms = self._resolver.resolve(reference, Slot("test", list, direct=True)).terms
            return [name for term in terms for name in self._discourse.scope(term)]
        except (Unmatched, NotUnderstood):
            return []
        finally:
            self._discourse.become(start)

    def are_people(self, reference: Reference) -> bool:
        names = self.names(reference)
        return bool(names) and all(map(self._world.is_person, names))

    def named(self, terms: Sequence[Term]) -> Reference:
        """By variables, as a name may also be a noun for others."""
        variables = [term if isinstance(term, Var) else self._discourse.choose([term]) for term in terms]
        each = tuple(Description(f"?{var.name}", "name") for var in variables)
        return each[0] if len(each) == 1 else Several(each)

    def _throw_away(self, job: Do, thing: Reference, rest: list[Role], force: Force) -> Clause:
        bins = self._resolver.matches(Description(_BIN, "all"), quietly=True)
        routes = [role for role in rest if role.word in ("from", "via")]
        if place := next((role for role in rest if role not in routes), None):
            if place.word == "in" and set(bins).isdisjoint(self.names(place.filler)):
                raise Unmatched(f'"{phrase(place.filler)}" is no place for rubbish.', certain=False)
            return Do("put", (Role(OBJECT, thing), *rest))
        if not bins:
            raise Unmatched("There is no bin, so I do not know where rubbish goes.")
        some_bin = self.named(bins if force == "forbid" else [self._discourse.choose(self._bins_for(job.verb, bins))])
        return Do("put", (Role(OBJECT, thing), *routes, Role("into", some_bin)))

    def _bins_for(self, verb: str, bins: list[str]) -> list[str]:
        words = {name: self._purpose(name) for name in bins}
        stem = _SORTING.get(verb)
        if sorting := [name for name in bins if stem and any(word.startswith(stem) for word in words[name])]:
            return sorting
        if plain := [name for name in bins if not words[name]]:
            self._discourse.assumed += (f"There is no bin just for what is to be {verb.rstrip('e')}ed.",) * bool(stem)
            return plain
        if len(bins) > 1:
            return list(self._resolver.asked(Description(_BIN), bins))
        self._discourse.confirm(f"I took the {bins[0]} to be the place for it.")
        return bins

    def _purpose(self, name: str) -> set[str]:
        """The words that may mark it as a bin for one thing only."""
        entity = self._world.entities[name]
        looks = {key: str(value) for key, value in entity.attributes.items() if key in ("color", "size", "material")}
        said = [
            name,
            entity.type,
            *(
                str(v if v is not True else k)
                for k, v in entity.attributes.items()
                if k in ("for", "purpose", "use") or v is True
            ),
        ]
        idle = {word for each in [*self._world.holders(name), *looks.values()] for word in name_parts(each)}
        return {word for each in said for word in name_parts(each) if word.isalpha()} - idle - _PLAIN_BIN

    def _put_away(self, thing: Reference, rest: list[Role], force: Force) -> Clause:
        place = next((role for role in rest if role.word not in ("from", "via")), None)
        if place and isinstance(thing, Description) and place.word in ("in", "on"):
            there = replace(thing, properties=(*thing.properties, Property(place.word, place.filler)))
            is_store = any(("openable", name) in self._world.facts for name in self.names(place.filler))
            if self.names(there) and not is_store:  # "put away the mug on the table"
                return self._put_away(there, [role for role in rest if role is not place], force)
        if place:
            return Do("put", (Role(OBJECT, thing), *rest))
        if force != "goal":
            raise Unclear('I cannot tell which places "away" rules out: name them.')
        if (source := next((role.filler for role in rest if role.word == "from"), None)) and isinstance(
            thing, Description
        ):
            thing = replace(thing, properties=(*thing.properties, Property("from", source)))
        homes: dict[str, list[Term]] = defaultdict(list)
        for term in self._chosen(thing):
            homes[self._home(self._discourse.scope(term))].append(term)
        routes = [role for role in rest if role.word == "via"]
        return Together(
            tuple(
                Do("put", (Role(OBJECT, self.named(terms)), Role("to", self.named([home])), *routes))
                for home, terms in homes.items()
            )
        )

    def _chosen(self, thing: Reference) -> list[Term]:
        def portable(names: Collection[str]) -> list[str]:
            return [name for name in names if (self._world.profile.portable, name) in self._world.facts]

        self._discourse.clause += 1
        referent = self._resolver.resolve(thing, Slot("goal", portable, direct=True, moved=True))
        for var, words in referent.unsure:
            self._resolver.settle(var, words, "goal")
        return [
            term
            for term in map(self._discourse.settled, referent.terms)
            if term not in referent.optional or portable([str(term)])
        ]

    def _home(self, names: tuple[str, ...]) -> str:
        world = self._world
        homes = {world.entities[name].attributes.get("home") for name in names}
        if len(homes) == 1 and (home := homes.pop()):
            return str(home)
        label = self._lexicon.things.label(names[0])
        alike = self._lexicon.things.strictly(label)
        likely = [*(world.entities[name].attributes.get("home") for name in alike), *map(world.holder, alike)]
        stores = [fact[1] for trait in ("container", "surface") for fact in world.facts.of(trait)]
        stores = [name for name in stores if (world.profile.portable, name) not in world.facts]
        shut = [name for name in stores if ("openable", name) in world.facts]
        options = [*(name for name in likely if name in shut), *shut, *stores] or list(world.members("room"))
        question = Description(f"where the {label} goes", "name")
        return next(iter(self._resolver.asked(question, list(dict.fromkeys(options))[:_MOST_HOMES])))

    def _put_back(self, thing: Reference, *, in_errand: bool) -> Clause | None:
        """To where it was, if this instruction moves it. Otherwise it is out of place now, and goes to its home."""
        discourse, names = self._discourse, self.names(thing)
        said = {
            name for m in discourse.mentions if m.rank == DIRECT for term in m.terms for name in discourse.scope(term)
        }
        is_tool = in_errand and bool(said) and not any("home" in self._world.entities[n].attributes for n in names)
        if is_tool and not said.issuperset(names) and all(map(self._world.holder, names)):
            discourse.confirm(f"I took it that {phrase(thing)} belongs where it is now.")
        if not names or ((is_tool or said.issuperset(names)) and all(map(self._world.holder, names))):
            return None
        return self._put_away(thing, [], "goal")

    def _unload(self, job: Do, thing: Reference) -> Clause | None:
        """What holds things is emptied, and what is held is taken out."""
        facts, names = self._world.facts, self.names(thing)
        is_full = any(facts.matching(self._world.profile.placed, 1, name) for name in names)
        is_fixed = any((self._world.profile.portable, name) not in facts for name in names)
        is_load = not (is_full or is_fixed) or job.filler("from") or getattr(thing, "noun", "") == THING
        place = next((role for role in job.roles if role.word not in (OBJECT, "from", "via")), None)
        if place is None:
            return replace(job, verb="take out" if is_load else "empty")
        contents = thing if is_load else Description(THING, "all", (Property("placed on", thing),))
        return Do("put", tuple(Role(OBJECT, contents) if role.word == OBJECT else role for role in job.roles))

    def _light_up(self, thing: Reference) -> Clause:
        is_light = any(("switchable", name) in self._world.facts for name in self.names(thing))
        lights = Several(
            tuple(Description(noun, "all", (Property("in", thing),)) for noun in ("light", "lamp")), either=False
        )
        present = tuple(each for each in lights.parts if self.names(each)) or lights.parts[:1]
        return Do("turn on", (Role(OBJECT, thing if is_light else Several(present) if present[1:] else present[0]),))

    def _toggle(self, thing: Reference) -> Clause:
        it = (Role(OBJECT, _again(thing)),)
        return If(Be(thing, (Property("on"),)), Do("turn off", it), Do("turn on", it))


def _is_a_survey(thing: Reference, scene: Scene) -> bool:
    if isinstance(thing, Description) and thing.determiner == "all" and scene.is_any_thing(thing.noun):
        return True
    if not isinstance(thing, Description) or thing.determiner != "the" or thing.count < 2:
        return False
    return any(each.word in ("most", "least") or each.word.endswith("est") for each in thing.properties)


def _again(thing: Reference) -> Pronoun:
    if isinstance(thing, Pronoun):
        return thing
    is_many = not thing.either if isinstance(thing, Several) else thing.determiner == "all" or thing.count > 1
    return Pronoun("them" if is_many else "it")
