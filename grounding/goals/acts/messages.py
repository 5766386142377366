"""A message as its hearer should hear it: with its pronouns turned round."""

from __future__ import annotations

import re
from collections.abc import Mapping

from wayword.logic.instructions import Message
from wayword.worlds.lexicon.spelling import singulars

_WORD = re.compile(r"[^\W\d_]+(?:['’][^\W\d_]+)?")  # noqa: RUF001
_SPEAKER = {
    "i": "they", "me": "them", "my": "their", "mine": "theirs", "myself": "themselves", "i'm": "they're",
    "im": "they're", "i've": "they've", "ive": "they've", "i'll": "they'll", "i'd": "they'd",
}  # fmt: skip
_SPEAKER_AS_HEARER = dict(
    zip(
        _SPEAKER,
        ("you", "you", "your", "yours", "yourself", "you're", "you're", "you've", "you've", "you'll", "you'd"),
        strict=True,
    )
)
_ROBOT = {
    "you": "I",
    "your": "my",
    "yours": "mine",
    "yourself": "myself",
    "you're": "I'm",
    "you've": "I've",
    "you'll": "I'll",
}
_HE = {
    "he": "you",
    "him": "you",
    "his": "your",
    "himself": "yourself",
    "he's": "you're",
    "hes": "you're",
    "he'll": "you'll",
    "he'd": "you'd",
}
_SHE = {
    "she": "you", "her": "your", "hers": "yours", "herself": "yourself", "she's": "you're", "shes": "you're",
    "she'll": "you'll", "she'd": "you'd",
}  # fmt: skip
_THEY = {
    "they": "you", "them": "you", "their": "your", "theirs": "yours", "themselves": "yourselves", "they're": "you're",
    "they've": "you've", "they'll": "you'll", "they'd": "you'd",
}  # fmt: skip
_PLURAL_VERBS = {
    "am": "are", "is": "are", "was": "were", "has": "have", "does": "do", "goes": "go", "isn't": "aren't",
    "wasn't": "weren't", "hasn't": "haven't", "doesn't": "don't",
}  # fmt: skip
_ROBOTS_VERBS = {"are": "am", "were": "was", "aren't": "am not", "weren't": "wasn't"}
_ADVERBS = frozenset({"always", "also", "just", "never", "often", "only", "really", "still", "sometimes", "already"})
_PREPOSITIONS = frozenset(
    {"to", "for", "with", "at", "in", "on", "from", "about", "by", "of", "near", "behind", "beside", "without"}
)
# After these, "her" is the person and not what belongs to her.
_NO_NOUN = _PREPOSITIONS | frozenset(
    "a an the and but or if when that now soon today tomorrow tonight later again back here there up out "  # noqa: SIM905
    "downstairs upstairs urgently right as because so some something please".split()
)
_SUBJECT_FOLLOWS = frozenset(
    {"that", "if", "whether", "and", "but", "when", "because", "so", "as", "what", "where", "why", "how"}
)
_ASKING = ("if", "whether", "what", "when", "where", "which", "who", "whose", "why", "how")


def third_person(text: str) -> bool:
    """Whether it speaks of a "he" or a "she"."""
    return any(word.lower() in _HE or word.lower() in _SHE for word in _WORD.findall(text))


def spoken(message: Message, *, sender: str | None, asks: bool, to_several: bool = False) -> str:
    """`sender` names the speaker, and is None if the speaker is the hearer."""
    text = " ".join(message.text.split()).strip(" .,?")
    if message.form == "quotation":
        return _sentence(message.text.strip(" ,\"'"), "?" if asks else ".")
    words = [word.lower() for word in _WORD.findall(text)]
    hearer = _THEY if to_several else next((table for word in words for table in (_HE, _SHE) if word in table), {})
    text = _turned(text, {**_ROBOT, **hearer, **(_SPEAKER if sender else _SPEAKER_AS_HEARER)})
    names_sender = sender is not None and not _SPEAKER.keys().isdisjoint(words)
    if message.form == "request":
        polite = f"could you {text}" if asks else f"please {text}"
        polite = polite.replace("please not to ", "please do not ").replace("could you not to ", "could you not ")
        return _sentence(f"{sender} asks you to {text}") if names_sender else _sentence(polite, "?" if asks else ".")
    if message.form == "statement" and not asks:
        return _sentence(f"{sender} says that {text}" if names_sender else text)
    if words[:1] == ["for"]:
        return _sentence(f"{sender} asks {text}") if names_sender else _sentence(f"could I have {text[4:]}", "?")
    is_clause = message.form == "statement" and not text.startswith(_ASKING)
    text = f"whether {text}" if is_clause else text
    return (
        _sentence(f"{sender} would like to know {text}")
        if names_sender
        else _sentence(f"could you tell me {text}", "?")
    )


def _turned(text: str, pronouns: Mapping[str, str]) -> str:
    found = list(_WORD.finditer(text))
    words = [each[0].lower().replace("’", "'") for each in found]  # noqa: RUF001
    said, subject = [each[0] for each in found], ""
    for index, word in enumerate(words):
        previous, following = words[index - 1] if index else "", words[index + 1 : index + 2]
        if word in pronouns:
            said[index] = _pronoun(word, previous, following[0] if following else "", pronouns)
            subject = word if word in ("i", "he", "she") or said[index] == "I" else ""
        elif subject and word not in _ADVERBS:
            said[index], subject = _agreeing(word, subject) or said[index], ""
    replacements = iter(said)
    return _WORD.sub(lambda _: next(replacements), text)


def _pronoun(word: str, previous: str, following: str, pronouns: Mapping[str, str]) -> str:
    if word == "her" and (not following or following in _NO_NOUN):
        return "you"
    if word == "his" and not following:
        return "yours"
    if word == "you" and previous and previous not in _SUBJECT_FOLLOWS and following not in _ROBOTS_VERBS:
        return "you" if previous == "thank" else "me"
    return "you've" if pronouns[word] == "you're" and following in ("got", "been", "had") else pronouns[word]


def _agreeing(verb: str, subject: str) -> str | None:
    if subject == "you":
        return _ROBOTS_VERBS.get(verb)
    if verb in _PLURAL_VERBS or subject == "i" or verb.endswith("ss"):
        return _PLURAL_VERBS.get(verb)
    stems = singulars(verb)
    return stems[-1 if verb.endswith(("ies", "sses", "shes", "ches", "xes")) else 0] if stems else None


def _sentence(words: str, mark: str = ".") -> str:
    return words[:1].upper() + words[1:] + ("" if words.endswith((".", "?", "!")) else mark)
