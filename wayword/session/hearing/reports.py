"""What people tell the robot about the world: "lift 1 is out of order", "the cart is in room 202 now"."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from wayword.grammar.generate.from_trees import listing
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.edit.draft import named
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Talk, Unmatched
from wayword.grounding.questions import things_named
from wayword.logic.edits import readings_of
from wayword.logic.formulas import Atom, Fact, Formula, Not, conjuncts, free_variables
from wayword.logic.instructions import Be, Clause, Description, Property, Reference, Together
from wayword.logic.truth import ground as fact_of
from wayword.logic.utterances import OUT_OF_ORDER
from wayword.session.task import wording
from wayword.worlds.house.model import House
from wayword.worlds.house.spec import OUT_OF_ORDER as BROKEN
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_USABLE = {"open": True, "closed": False, "shut": False, "locked": False}  # said of a room
_BATTERY = re.compile(
    r"(?:(?:your|the) battery(?: level)?(?:'s| is)|you(?:'re| are))(?: now| only| down)*(?: at| to| on)? (\d{1,3}) ?"
    r"(?:%|per ?cent)(?: now)?\W*",
    re.IGNORECASE,
)
_OWNING = ("belongs to", "owned by", "of")


@dataclass
class News:
    facts: dict[Fact, bool] = field(default_factory=dict)
    owners: dict[str, str] = field(default_factory=dict)
    faulted: dict[str, str] = field(default_factory=dict)  # things, each with a word that the world has no fact for
    things: list[str] = field(default_factory=list)
    battery: float | None = None

    def applied(self, world: World) -> World:
        world = world.changed(self.facts if self.battery is None else {("battery",): self.battery})
        for thing, owner in self.owners.items():
            assert isinstance(world, House)
            world = world.with_attribute(thing, "owner", owner)
        return world

    def in_words(self, world: World) -> str:
        words = wording(world)
        said = [
            f"{words.name(fact[1])} is {'out of order' if value else 'in order'}"
            if fact[0] == BROKEN
            else words.formula(Atom(fact[0], fact[1:]) if value else Not(Atom(fact[0], fact[1:])))
            for fact, value in self.facts.items()
        ]
        said += [f"{words.name(thing)} belongs to {words.name(owner)}" for thing, owner in self.owners.items()]
        said += [
            f"{words.name(x)} is {word}" + ", so I will use another if I can" * (not world.is_person(x))
            for x, word in self.faulted.items()
        ]
        return listing(said) if self.battery is None else f"the battery is at {self.battery:g}%"


def battery_in(text: str, world: World) -> News | None:
    found = _BATTERY.fullmatch(text.strip())
    return News(battery=float(found[1])) if found and world.number(("battery",)) is not None else None


def news_in(fact: Clause, world: World, talk: Talk) -> News:
    """The first of its readings that fits the world. Raises NotUnderstood if none does."""
    failures = []
    for reading in readings_of(fact):
        try:
            news = News()
            for statement in _statements(reading):
                _add(statement, news, world, talk)
            return news
        except (NotUnderstood, Unmatched) as failure:
            failures.append(failure)
    raise NotUnderstood(f"I have changed nothing. {failures[0]}")


def _statements(fact: Clause) -> Iterator[Be]:
    if isinstance(fact, Together):
        yield from (statement for part in fact.parts for statement in _statements(readings_of(part)[0]))
    elif isinstance(fact, Be) and fact.properties:
        yield fact
    else:
        raise NotUnderstood("I can take note of where a thing is, what state it is in, and whose it is.")


def _add(statement: Be, news: News, world: World, talk: Talk) -> None:
    lexicon = lexicon_of(world)
    had = [each.target for each in statement.properties if each.word == "has"]
    if any(isinstance(each, Description) and each.determiner == "a" for each in (statement.subject, *had)):
        raise NotUnderstood("That may be another than the one that I know of.")  # "Ann already has a pen"
    for thing in _just(statement.subject, world, talk):
        news.things.append(thing)
        for each in statement.properties:
            is_room = world.objects[thing] == "room"
            if isinstance(world, House) and (each.word == OUT_OF_ORDER or (is_room and each.word in _USABLE)):
                news.facts[BROKEN, thing] = each.negated == _USABLE.get(each.word, False)
            elif each.word in _OWNING and each.target and not each.negated and isinstance(world, House):
                news.owners[thing] = _just(each.target, world, talk)[0]
            elif each.target is None and not lexicon.can_change(each.word):
                news.faulted[thing] = f"{'not ' * each.negated}{each.word}"
            else:
                news.facts |= _facts(thing, each, world, talk)


def _just(things: Reference, world: World, talk: Talk) -> list[str]:
    """A report changes what is believed, so there must be no doubt about what it speaks of."""
    names, words = things_named(things, world, talk), wording(world)
    if not names:
        raise NotUnderstood("I know of no such thing.")
    if isinstance(things, Description) and things.determiner != "all" and len(names) > things.count:
        raise NotUnderstood(f"Say which: {listing([words.name(name) for name in names[:5]], 'or')}?")
    return names


def _facts(thing: str, state: Property, world: World, talk: Talk) -> dict[Fact, bool]:
    grounded = ground(Be(named([thing]), (state,)), world, earlier=talk)
    if grounded.questions:
        raise NotUnderstood(f'Say which you mean by "{grounded.questions[0].words}".')
    facts = dict(map(_literal, conjuncts(grounded.goal)))
    if not world.profile.has_holders:  # there, `changed` knows what follows
        others = [old for name in world.domain.fluents for old in world.facts.of(name) if thing in old[1:2]]
        for new in [fact for fact, value in facts.items() if value]:
            pairs = ([Atom(old[0], old[1:]), Atom(new[0], new[1:])] for old in others)
            facts |= {old: False for old, pair in zip(others, pairs, strict=True) if old != new and world.clash(pair)}
    return facts


def _literal(formula: Formula) -> tuple[Fact, bool]:
    atom = formula.body if isinstance(formula, Not) else formula
    if not isinstance(atom, Atom) or free_variables(atom):
        raise NotUnderstood("That does not say just how things are.")
    return fact_of(atom, {}), atom is formula
