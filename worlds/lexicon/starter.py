"""A lexicon file to start from, and the predicates that a world has no words for yet."""

from __future__ import annotations

import json
from itertools import islice

from wayword.logic.formulas import Atom, Var, walk
from wayword.logic.text import show
from wayword.worlds.lexicon.derived import core_words
from wayword.worlds.lexicon.file_format import FORMAT_VERSION, read_lexicon
from wayword.worlds.lexicon.spelling import name_parts
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_FUNCTION_WORDS = ("in", "on", "at")
_LONGEST_WORD = 10


def starter_lexicon(world: World) -> tuple[str, list[str]]:
    """The text of a lexicon that loads as it is, and the predicates whose own names make no usable words."""
    wordless = wordless_predicates(world)
    things = lexicon_of(world).things
    examples = list(islice(world.entities or world.objects, 3))
    lines = [
        "# Words for this world, beside those that its own names give. docs/lexicon.md describes each section.",
        "# Remove the '#' before a line to use it. Write a choice of words as `one | other`.",
        f"version: {FORMAT_VERSION}",
        "names:  # object: another name for it",
        *(f"  # {_quoted(name)}: my {things.label(name)}" for name in examples),
        "nouns:  # word: the nouns that it covers",
        *(f"  # gadget: {_quoted(things.label(name))}" for name in examples[:1]),
    ]
    sections = ("adjectives:  # word: a formula about ?x", "relations:  # words: a formula about ?x and ?y")
    for arity, heading in enumerate(sections, 1):
        lines.append(heading)
        for predicate, parameters in world.domain.predicates.items():
            if len(parameters) == arity and not world.profile.has_house_words:
                words = " ".join(core_words(predicate, world.domain) or name_parts(predicate))
                note = "  # no words yet" * (predicate in wordless)
                lines.append(f"  # {_quoted(words)}: {_formula(predicate, arity)}{note}")
    lines += ["verbs:  # verb: {roles: the goal formula}"]
    for predicate in wordless:
        if (arity := len(world.domain.predicates[predicate])) in (3, 4):
            roles = " ".join(("?x", "to ?y", "with ?z", "for ?w")[:arity])
            lines += [f"  # {' '.join(name_parts(predicate))}:", f'  #   "{roles}": {_formula(predicate, arity)}']
    return "\n".join(lines) + "\n", wordless


def wordless_predicates(world: World) -> list[str]:
    """Those that no lexicon file uses, and whose names are run together or that take three or more arguments."""
    if world.profile.has_house_words:
        return []
    used: set[str] = set()
    if world.lexicon_source:
        given = read_lexicon(world.lexicon_source, world)
        tables = (given.nouns, given.adjectives, given.relations, given.verbs)
        formulas = (sense.meaning.formula for table in tables for senses in table.values() for sense in senses)
        used = {part.predicate for formula in formulas for part in walk(formula) if isinstance(part, Atom)}
    return [
        predicate
        for predicate, parameters in world.domain.predicates.items()
        if predicate not in used and (len(parameters) > 2 or not _reads_as_words(core_words(predicate, world.domain)))
    ]


def _reads_as_words(words: list[str]) -> bool:
    return bool(words) and all(word in _FUNCTION_WORDS or 1 < len(word) <= _LONGEST_WORD for word in words)


def _formula(predicate: str, arity: int) -> str:
    return _quoted(show(Atom(predicate, tuple(map(Var, "xyzw"[:arity])))))


def _quoted(text: str) -> str:
    return text if text.replace(" ", "").isalpha() else json.dumps(text, ensure_ascii=False)
