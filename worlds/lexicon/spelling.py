"""How words are matched: one key for all spellings of a phrase, and English endings."""

import re
import unicodedata
from functools import lru_cache

_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")
_NOT_IN_KEY = re.compile(r"[^\w\0]|_")
_NAME_PART = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[^\W\d_][^\W\d_A-Z]*|\d+")
_PLURALS = {
    "people": "person", "children": "child", "men": "man", "women": "woman", "mice": "mouse", "feet": "foot",
    "teeth": "tooth", "geese": "goose", "cacti": "cactus",
}  # fmt: skip
_LIGHT_WORDS = frozenset({"the", "a", "an", "to", "with", "his", "her", "their", "its", "has", "have"})
_SINGULAR_ENDINGS = ("ss", "us", "sis", "atlas", "canvas", "gas", "lens", "thermos", "iris", "tennis")
_PLURAL_ENDINGS = (("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"))
_PARTICIPLES = {
    "put": "put", "set": "set", "cut": "cut", "shut": "shut", "come": "come", "run": "run", "gone": "go",
    "been": "go", "taken": "take", "given": "give", "brought": "bring", "found": "find", "got": "get",
    "gotten": "get", "left": "leave", "laid": "lay", "held": "hold", "thrown": "throw", "stuck": "stick",
    "hung": "hang", "flown": "fly", "driven": "drive", "sent": "send", "made": "make", "lit": "light",
    "swept": "sweep", "fed": "feed", "dug": "dig", "wound": "wind", "read": "read", "rung": "ring", "shaken": "shake",
    "led": "lead", "lent": "lend", "shown": "show", "told": "tell",
}  # fmt: skip


@lru_cache(maxsize=1024)  # each phrase of a sentence is looked up in several tables
def key_of(phrase: str) -> str:
    """The same for "counter top", "CounterTop" and "counter_top", and with or without accents."""
    folded = phrase.casefold()
    if not folded.isascii():
        folded = unicodedata.normalize("NFKD", folded)
    if (joined := folded.replace(" ", "")).isalpha() or folded.isalnum():
        return joined
    return _NOT_IN_KEY.sub("", _BETWEEN_DIGITS.sub("\0", folded))


def topic_key(topic: str) -> str:
    """The same for "a joke" and "joke", and for "your name" and "what your name is"."""
    return key_of(re.sub(r"\b(?:an?|the|your|its|our|some|something|about|what|is|are)\b", "", topic.lower()))


def name_parts(name: str) -> list[str]:
    """The words and numbers in an identifier: "item44_tvStand" gives item, 44, tv, stand."""
    return [part.lower() for part in _NAME_PART.findall(name)] or [name] * bool(name)


def singulars(phrase: str) -> list[str]:
    """What the phrase might be the plural of: "glasses", "bottles of water"."""
    head, of, rest = phrase.partition(" of ")
    first, space, last = head.rpartition(" ")
    lower = last.lower()
    if not lower.endswith("s") and lower not in _PLURALS:
        return []
    stems = [last[: -len(ending)] + plain for ending, plain in _PLURAL_ENDINGS if lower.endswith(ending)]
    return [first + space + stem + of + rest for stem in ([_PLURALS[lower]] if lower in _PLURALS else stems) if stem]


def sounds_plural(noun: str) -> bool:
    """One pair of scissors is "them"."""
    return noun.islower() and noun.endswith("s") and not noun.endswith(_SINGULAR_ENDINGS) and " of " not in noun


def plural(noun: str) -> str:
    head, of, rest = noun.partition(" of ")
    first, space, last = head.rpartition(" ")
    irregular = next((many for many, one in _PLURALS.items() if one == last), None)
    return first + space + (irregular or with_s(last)) + of + rest


def with_s(word: str) -> str:
    if word == "have":
        return "has"
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return word[:-1] + "ies"
    return word + ("es" if word.endswith(("s", "x", "z", "ch", "sh", "go", "to")) else "s")


def with_ed(verb: str) -> str:
    """The past participle of a verb, which may have further words: "topped up"."""
    first, space, rest = verb.partition(" ")
    if irregular := next((done for done, plain in _PARTICIPLES.items() if plain == first), None):
        return irregular + space + rest
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", first):
        first += first[-1]
    return re.sub(r"(?<=[^aeiou])y$", "i", first.removesuffix("e")) + "ed" + space + rest


def without_ing(word: str) -> list[str]:
    """What the word might be the -ing form of."""
    return _stems(word[:-3]) if word.endswith("ing") else []


def without_ed(word: str) -> list[str]:
    """What the word might be the past participle of."""
    if word in _PARTICIPLES:
        return [_PARTICIPLES[word]]
    if word.endswith("ied"):
        return [word[:-3] + "y"]
    return _stems(word[:-2]) if word.endswith("ed") else []


def _stems(stem: str) -> list[str]:
    return [stem, stem + "e"] + [stem[:-1]] * (stem[-1:] == stem[-2:-1]) if len(stem) > 1 else []


def content_stems(phrase: str) -> set[str] | None:
    """Crude stems, the same for "raised" and "raising". None if the phrase stops short: "pointing to"."""
    words = phrase.lower().split()
    if not words or words[-1] in _LIGHT_WORDS:
        return None
    stems = (re.sub(r"(?:ing|ed|es|e|s)$", "", word) for word in words if word not in _LIGHT_WORDS)
    return {"arm" if stem == "hand" else re.sub(r"(.)\1$", r"\1", stem) for stem in stems}
