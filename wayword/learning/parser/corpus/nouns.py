"""The open classes of generated sentences: the catalogue's nouns, ordinary words, and invented ones."""

from __future__ import annotations

import random
import zlib
from collections.abc import Callable, Sequence

from wayword.grammar.words.closed_classes import CLOSED
from wayword.worlds.house.catalogue import ENTRIES, Entry

HELD_OUT_ONE_IN = 10
_NAMES = """anna tom ben sam maria priya omar li chen sofia jack emma noah ivan yuki raj fatima lucy george kofi nina
    pablo zoe max ada hugo lena theo grandma grandpa mum dad mom auntie alex kim jo sven amir bea carlos dev erin"""
_TITLES = ("mr", "mrs", "dr", "doctor", "miss", "uncle", "aunt", "nurse", "professor", "captain", "chef")
_COMMON_WORDS = slice(2000, 16000)  # of BERT's vocabulary, which is in order of frequency
_IRREGULAR = {
    "bring": "brought", "take": "taken", "give": "given", "get": "got", "go": "gone", "throw": "thrown",
    "leave": "left", "lay": "laid", "stick": "stuck", "hang": "hung", "send": "sent", "make": "made", "hold": "held",
    "light": "lit", "drive": "driven", "sling": "slung", "fling": "flung", "slide": "slid", "have": "had",
    "lend": "lent", "feed": "fed", "buy": "bought", "tell": "told", "write": "written", "keep": "kept", "be": "been",
    "find": "found", "see": "seen",
    **{verb: verb for verb in ("put", "set", "cut", "shut", "let", "come", "run", "hit", "read")},
}  # fmt: skip
_KINDS: dict[str, Callable[[Entry], bool]] = {
    "thing": lambda entry: "portable" in entry.traits,
    "food": lambda entry: "food" in entry.kind_of or "drink" in entry.kind_of,
    "device": lambda entry: bool({"appliance", "device", "machine", "light"} & set(entry.kind_of)),
    "place": lambda entry: bool({"surface", "container"} & entry.traits),
    "room": lambda entry: "room" in entry.kind_of,
    "role": lambda entry: "person" in entry.traits,
}


def inflected(verb: str, ending: str) -> str:
    """The verb's "ing" form, or its past participle for "ed"."""
    if ending == "ed" and verb in _IRREGULAR:
        return _IRREGULAR[verb]
    vowels = [letter in "aeiou" for letter in verb]
    if vowels[-3:] == [False, True, False] and sum(vowels) == 1 and verb[-1] not in "wxy":
        return verb + verb[-1] + ending
    if ending == "ed" and verb.endswith("y") and vowels[-2:] == [False, False]:
        return verb[:-1] + "ied"
    return (verb[:-1] if verb.endswith("e") and (ending == "ed" or verb[-2:] not in ("ee", "be")) else verb) + ending


class Nouns:
    """Draws words by kind. With `held_out`, only words that training never draws."""

    def __init__(self, vocabulary: Sequence[str], *, held_out: bool) -> None:
        def mine(words: list[str]) -> list[str]:
            return [word for word in words if (zlib.crc32(word.encode()) % HELD_OUT_ONE_IN == 0) == held_out]

        closed = {word for phrases in CLOSED.values() for phrase in phrases for word in phrase.split()}
        common = [word for word in vocabulary[_COMMON_WORDS] if word.isalpha() and word.isascii() and len(word) > 2]
        common = [word for word in common if word not in closed]
        self._words = {kind: mine([name for name in ENTRIES if fits(ENTRIES[name])]) for kind, fits in _KINDS.items()}
        self._words["word"] = mine([word for word in common if not word.endswith(("ing", "ed", "ly", "s"))])
        self._words["doing"] = mine([word for word in common if word.endswith("ing")])
        self._words["done"] = mine([word for word in common if word.endswith("ed")])
        self._words["name"] = mine(_NAMES.split())

    def draw(self, kind: str, chance: random.Random) -> str:
        luck = chance.random()
        if kind in ("word", "doing", "done"):
            return chance.choice(self._words[kind])
        if kind == "quality":
            return self.draw("word" if luck < 0.8 else "done", chance)
        if kind == "person":
            name = _invented(chance) if luck < 0.35 else chance.choice(self._words["name"])
            return f"{chance.choice(_TITLES)} {name}" if chance.random() < 0.12 else name
        if luck < 0.07:
            return _invented(chance)
        if luck < 0.13:
            return self.draw("word", chance)
        noun = chance.choice(self._words["thing" if luck < 0.2 and kind not in ("room", "role") else kind])
        return f"{self.draw('word', chance)} {noun.split()[-1]}" if luck > 0.9 else noun


def _invented(chance: random.Random) -> str:
    syllables = (chance.choice("bcdfghjklmnprstvwz") + chance.choice("aeiou") for _ in range(chance.randint(1, 2)))
    return "".join(syllables) + chance.choice(["", "n", "r", "x", "l", "m", "sh", "t", "ck"])
