"""Puts descriptions and pronouns in the place of an outline's names, and says the result."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from typing import Literal, TypeAlias

from wayword.grammar.generate.from_trees import listing, phrase, say, sentence
from wayword.grammar.trees.phrases import with_properties
from wayword.grammar.words.closed_classes import CLOSED, OTHER, THING
from wayword.grounding.describe.outline import Outline
from wayword.grounding.describe.referring import Referrer, length
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.edit.nodes import Simple, exchanged, fresh, members, roles_of, simple_clauses
from wayword.grounding.reference.referents import Force
from wayword.logic.formulas import Var
from wayword.logic.instructions import (
    OBJECT,
    SPEAKER,
    YOU,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    InOrder,
    Keep,
    Level,
    Never,
    Node,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Together,
    rewrite,
)

# brief: with pronouns, and all that the verb makes plain left out. careful: each phrase is clear on its own.
# named: by the world's own names. full: with every attribute, as a yardstick.
Style: TypeAlias = Literal["brief", "careful", "named", "full"]

_ANYTHING = re.compile(r"\b((?:don't|never) \w+(?: up| on| off)?) an? (?:(\w+) )?thing\b")
_MOST_TRIED = 12
_FEW = 3
_MOST_LEFT_TO_THE_VERB = 30  # things that a description fits but that are not meant


class Dresser:
    def __init__(self, outline: Outline, reader: Meanings, referrer: Referrer, style: Style) -> None:
        self._outline, self._reader, self._referrer, self._style = outline, reader, referrer, style
        self._introduced: dict[Var, Description] = {}

    def dressed(self, tree: Clause) -> Clause:
        tree = fresh(tree)
        pairs: list[tuple[Node, Node]] = []
        previous: Reference | None = None
        for clause, force in simple_clauses(tree):
            for role in roles_of(clause):
                follows = role.word == OBJECT and role.filler == previous and force != "forbid"
                pairs.append((role.filler, self._filler(role, clause, force, follows)))
            previous = next((role.filler for role in roles_of(clause) if role.word == OBJECT), None)
        return exchanged(tree, pairs)

    def _filler(self, role: Role, clause: Simple, force: Force, follows: bool) -> Reference:
        found = self._described(role, clause, force, follows)
        states = self._outline.qualities.get(role.filler) if force == "forbid" else None
        if not states:
            return found
        if isinstance(found, Description) and found.determiner == "all":
            found = replace(found, determiner="a")
        return with_properties(found, list(states))

    def _described(self, role: Role, clause: Simple, force: Force, follows: bool) -> Reference:
        filler = role.filler
        if isinstance(filler, Pronoun):
            return filler
        names = [each.noun for each in members(filler) if isinstance(each, Description)]
        var = Var(names[0][1:]) if names[0].startswith("?") and Var(names[0][1:]) in self._outline.choices else None
        several = self._outline.choices[var].count > 1 if var else len(names) > 1
        if follows and (self._style == "brief" or var) and not self._reader.world.is_person(names[0]):
            return Pronoun("them" if several else "it")
        if var:
            return self._chosen(var, role, clause, force)
        if isinstance(filler, Several):
            whole = self._fitting(names, "a" if filler.either else "all", role, clause, force)
            if whole and self._style != "full" and length(whole) <= 3 * len(names):
                return whole
            if force == "forbid" and self._style == "brief" and len(names) > _FEW:
                return Description(THING, "a")  # the listener will say if it is not "anything"
            return Several(tuple(map(self._one, names)), filler.either or force == "forbid")
        one = self._one(names[0])
        if self._style == "brief" and role.word == "on" and self._reader.world.objects.get(names[0]) == "room":
            return Description("floor", "the", (Property(one.noun),))
        if self._style == "brief" and one.properties and force == "goal" and len(roles_of(clause)) == 1:
            bare = Description(one.noun)  # "turn off the lamp", if only one is on
            meaning = self._reader.meaning(exchanged(clause, [(filler, bare)]), force)
            return bare if meaning.names.get(role.word) == (names[0],) and not meaning.doubt else one
        return one

    def _one(self, name: str) -> Description:
        if self._style == "named" or name == SPEAKER.noun:
            return Description(name, "name")
        return self._referrer.full(name) if self._style == "full" else self._referrer.one(name)

    def _chosen(self, var: Var, role: Role, clause: Simple, force: Force) -> Reference:
        outline = self._outline
        scope, count = outline.choices[var]
        if known := self._introduced.get(var):
            return Pronoun("them") if count > 1 else replace(known, determiner="the")
        found = self._fitting(scope, "a", role, clause, force)
        if found is None:
            options = Several(tuple(map(self._one, scope)), either=True)
            if count == 1 and not outline.wanted[var]:
                self._introduced[var] = Description(self._reader.label(scope[0]))
                return options
            found = Description(THING, "a", (Property("is", options),))
        self._introduced[var] = found
        more = (*[OTHER] * (var in outline.distinct), *outline.wanted[var])
        determiner: Literal["exactly", "a"] = "exactly" if var in outline.exact else "a"
        return Description(found.noun, determiner, (*more, *found.properties), count)

    def _fitting(
        self, names: Sequence[str], determiner: Literal["a", "all"], role: Role, clause: Simple, force: Force
    ) -> Description | None:
        """The shortest description of just these, once the verb has had its say."""
        others = [(each.filler, self._example(each.filler)) for each in roles_of(clause) if each.word != role.word]
        if len(names) <= _FEW and len(set(map(self._reader.label, names))) > 1:
            return None  # "the fridge or the cupboard", not "a thing in the kitchen"
        exact = self._referrer.descriptions(names, determiner, depth=2)
        loose = islice(self._referrer.descriptions(names, determiner, exact=False), _MOST_TRIED)
        for found in sorted([*islice(exact, 2), *loose], key=length):
            if determiner == "all" and len(self._reader.names(found)) > len(names) + _MOST_LEFT_TO_THE_VERB:
                continue
            meaning = self._reader.meaning(exchanged(clause, [(role.filler, found), *others]), force)
            if set(meaning.names.get(role.word) or self._reader.names(found)) == set(names):
                return found
        return None

    def _example(self, filler: Reference) -> Reference:
        var = Var(filler.noun[1:]) if isinstance(filler, Description) else None
        return Description(self._outline.choices[var].scope[0], "name") if var in self._outline.choices else filler


def spoken(tree: Clause, style: Style) -> str:
    if tree == Together(()):
        return "Do nothing."
    text = worded(tree, brief=True).replace(" all the ", " the ") if style == "brief" else worded(rewrite(tree, _tied))
    text = _ANYTHING.sub(lambda found: f"{found[1]} anything {found[2] or ''}".strip(), text)
    text = sentence(text.replace(" an other ", " another "))
    return f"D{text[1:]}" if text.startswith("don't") else text


def _tied(node: object) -> object:
    """ "the mug that is on the table", so that "on the table" cannot be taken for where it is to go."""
    if isinstance(node, Do) and not node.filler(OBJECT):  # "go with the mug to the kitchen"
        return Do(node.verb, node.roles[::-1])
    if not isinstance(node, Description) or node.count > 1 or node.determiner == "all":
        return node
    links = [each for each in node.properties if each.target and each.word != "belongs to"]
    if len(links) != 1 or links[0].word not in CLOSED["PREPOSITION"] or links[0].negated:
        return node
    tied = (replace(each, word=f"is {each.word}") if each in links else each for each in node.properties)
    return replace(node, properties=tuple(tied))


def worded(clause: Clause, *, brief: bool = False) -> str:
    match clause:
        case Together(parts, ends_anywhere):
            limits = [worded(part, brief=brief) for part in parts if isinstance(part, Never | Keep)]
            jobs = [part for part in parts if not isinstance(part, Never | Keep)]
            said = listing(_series(jobs, brief=brief)) + " in any order" * ends_anywhere
            return ", but ".join(filter(None, [said, listing(limits)]))
        case InOrder(parts, False):
            return ", then ".join(_series(parts, brief=brief))
        case Do("bring", (Role(_, thing), Role("to", receiver))) if receiver == SPEAKER and not isinstance(
            thing, Pronoun
        ):
            return f"bring me {phrase(thing)}"
        case Do("give", (Role(_, Description() as thing), Role("to", Description(_, "name") as receiver))) if brief:
            return f"give {phrase(receiver)} {phrase(thing)}"
        case Never(Do("avoid", (Role(_, place),)), None):
            return f"avoid {phrase(replace(place, either=False) if isinstance(place, Several) else place)}"
        case Never(Do("avoid", (Role(_, place),)), until):
            return say(Never(Do("go", (Role("to", place),)), until)).replace("never", "don't", 1)
        case Never(Either((InOrder((Do("go", (start,)), Do("go", (end,))), True), InOrder())), None):
            return f"don't pass between {phrase(start.filler)} and {phrase(end.filler)}"
        case Keep(Level(gauge, comparison, float() | int() as value), None):
            bound = {"more than": "above", "less than": "below"}.get(comparison, comparison)
            return f"keep your {gauge} {bound} {value:g}{'%' if gauge == 'battery' else ' kg'}"
        case Be() if brief:
            return say(clause).replace("make sure that", "make sure", 1)
        case Never(Do()):
            return say(clause).replace("never", "don't", 1)
        case AtEnd(Be(subject, (Property(word, target),))) if subject == YOU and target:
            return f"end up {word} {phrase(target)}"
    return say(clause)


def _series(parts: Sequence[Clause], *, brief: bool) -> list[str]:
    """A verb is not said twice running: "put a on b and c on d"."""
    said = [worded(part, brief=brief) for part in parts]
    for index in range(len(parts) - 1, 0, -1) if brief else ():
        earlier, later = parts[index - 1], parts[index]
        if isinstance(earlier, Do) and isinstance(later, Do) and earlier.verb == later.verb != "bring":
            simple = all(isinstance(role.filler, Description) for role in (*earlier.roles, *later.roles))
            if simple and len(earlier.roles) == len(later.roles) > 0 and (len(later.roles) > 1 or later.verb == "go"):
                said[index] = said[index].removeprefix(f"{later.verb} ")
    return said
