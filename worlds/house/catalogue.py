"""Common types of things and rooms: what can be done with them, and what else people call them.

catalogue.json (model-written) lists groups of types that share traits and broader kinds; "sofa/couch" are synonyms.
"""

import json
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

_WORD_BREAK = re.compile(r"[\s_-]+|(?<=[a-z])(?=[A-Z])")
_HOLDS = {"container", "surface"}


class Entry(NamedTuple):
    traits: frozenset[str]
    synonyms: tuple[str, ...]
    kind_of: tuple[str, ...]


def _read_entries() -> dict[str, Entry]:
    """A type is written "name/synonym/~word". A word with ~ may stand for it, but has other meanings too."""
    entries = {}
    for group in json.loads(Path(__file__).with_name("catalogue.json").read_bytes()):
        traits, kinds = frozenset(group["traits"]), tuple(group["kind_of"])
        for synonyms in group["types"]:
            names = synonyms.split("/")
            for name in (name for name in names if not name.startswith("~")):
                entries[name] = Entry(traits, tuple(other.lstrip("~") for other in names if other != name), kinds)
    return entries


ENTRIES = _read_entries()


@lru_cache(maxsize=4096)
def entry(type_name: str) -> Entry | None:
    """What is known of a type, however it is spelt ("trash_can", "TrashCan").

    A compound that is not listed is a kind of its head noun: "brass key" of key, "bottle of water" of bottle.
    """
    words = _WORD_BREAK.sub(" ", type_name).lower().split()
    if listed := ENTRIES.get(" ".join(words)):
        return listed
    if "of" in words[1:]:
        words = words[: words.index("of", 1)]
    for start in range(len(words)):
        phrase = " ".join(words[start:])
        for head in (phrase, phrase.removesuffix("s"), phrase.removesuffix("es")):
            if not (known := ENTRIES.get(head)):
                continue
            # A toy car is a toy, but a toy box is a box.
            if start and words[0] == "toy" and ("vehicle" in known.kind_of or not known.traits & _HOLDS):
                return Entry(frozenset({"portable"}), (), ("toy", head))
            return Entry(known.traits, (), (head, *known.synonyms, *known.kind_of))
    return None
