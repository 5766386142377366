"""A turn taken apart into what it asks for and the remarks round that: "rack 2 is full, put it on rack 3"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from wayword.grammar.compiled import word_class
from wayword.worlds.lexicon.vocabulary import Lexicon

MAX_CHARACTERS = 400  # a longer turn is only read whole

_BREAK = re.compile(
    r"""(\s*(?:[,;!\u2014]+|(?<!\b[dms]r)(?<!\bm[sx])(?<!\bmrs)\.+(?=\s|$)|(?<=\?)\s|\s[-\u2013]+\s)\s*(?:(?:so|because)\s+)?
    |\s+(?:so|because|cos)\s+)""",
    re.IGNORECASE | re.VERBOSE,
)
_WORD = re.compile(r"\w+n't|'(?:s|re|ve|m|ll|d)\b|\w+")
_PEOPLE = ("i", "we", "he", "she")
_PAST = ("put", "took", "gave", "shut", "stuck", "brought", "fell", "spilt", "ran")
_BEFORE_A_NOUN = ("in", "on", "at", "with", "got")
_LONGEST_SUBJECT = 5  # in words


class Remark(NamedTuple):
    text: str
    is_leading: bool  # nothing has been asked for before it, so its pronouns point at earlier turns
    is_about_a_person: bool


class Parted(NamedTuple):
    request: str  # empty if there are only remarks and fillers
    remarks: tuple[Remark, ...]


def clauses_of(text: str) -> list[str]:
    """Its clauses and what separates them, in turn."""
    return _BREAK.split(text.replace("\u2019", "'")) if len(text) <= MAX_CHARACTERS else [text]


def has_any(name: str, text: str) -> bool:
    """Whether a phrase of that class in the grammar's words is in the text."""
    said = f" {' '.join(_words(text))} "
    return any(f" {phrase} " in said for phrase in word_class(name))


def parted(text: str, lexicon: Lexicon) -> Parted:
    """Whatever follows "tell" or "ask" may be the message, and stays where it is."""
    pieces, request = clauses_of(text), ""
    remarks: list[Remark] = []
    for joint, clause in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        subject = None if has_any("passing_on", request) else _subject(clause, lexicon)
        if subject:
            is_person = subject[0] in _PEOPLE or lexicon.things.is_person(" ".join(subject))
            remarks.append(Remark(clause, not _less_fillers(request), is_person))
        elif clause:
            request += joint * bool(request) + clause
    return Parted(request if _less_fillers(request) else "", tuple(remarks))


def bare_answer(text: str, lexicon: Lexicon) -> str:
    """Less its remarks: "yes", of "yes, she is waiting"."""
    return parted(text, lexicon).request or clauses_of(text)[0]


def is_remark(clause: str, lexicon: Lexicon) -> bool:
    return _subject(clause, lexicon) is not None


def is_urgent(text: str) -> bool:
    """Whether a clause is only a call to hurry, or the turn ends with one."""
    clauses = [" ".join(words) for clause in clauses_of(text)[::2] if (words := _less_fillers(clause))]
    if not clauses or has_any("passing_on", text):
        return False
    ends_so = clauses[-1].endswith(tuple(f" {phrase}" for phrase in word_class("at_once")))
    return not set(word_class("hurrying")).isdisjoint(clauses) or (ends_so and not has_any("denying", clauses[-1]))


def less_call_to_go_first(text: str) -> str:
    """Without a closing "do that first"."""
    *before, last = clauses_of(text.rstrip(" .!"))
    return "".join(before[:-1]) if before and " ".join(_words(last)) in word_class("ahead_of_the_rest") else text


def says_first(text: str, lexicon: Lexicon) -> bool:
    """ "Shut the window first" and "before that, shut the window", but not "take the first"."""
    words = [word for word in _words(text) if word not in word_class("filler")]
    openings = [_less_fillers(clause) for clause in clauses_of(text)[::2]]
    opens_so = " ".join(openings[0]) in word_class("before_the_rest") or any(
        each[:1] == ["first"] and each[1:] and each[1] in lexicon.verbs for each in openings
    )
    return opens_so or (words[-1:] == ["first"] and words[-2:-1] != ["the"] and not has_any("passing_on", text))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _less_fillers(text: str) -> list[str]:
    words = _words(text)
    while words and words[0] in word_class("filler"):
        del words[0]
    return words


def _subject(clause: str, lexicon: Lexicon) -> list[str] | None:
    """None unless the clause only says how things are or were."""
    words = _less_fillers(clause)
    if "?" in clause or has_any("more_than_a_remark", clause):
        return None
    verb = next((place for place in range(1, len(words)) if _is_finite(words, place, lexicon)), 0)
    first, *rest = subject = words[:verb] or [""]
    if not 0 < verb <= _LONGEST_SUBJECT or not {*word_class("subject_pronoun"), "that", "which"}.isdisjoint(rest):
        return None
    if first in (*word_class("subject_pronoun"), "that", "this", "these", "those"):
        return subject
    is_noun = any(lexicon.things.has(" ".join(subject[:end])) for end in range(1 + bool(lexicon.verbs.of(first)), 4))
    return subject if is_noun or (rest and first in word_class("determiner")) else None


def _is_finite(words: Sequence[str], place: int, lexicon: Lexicon) -> bool:
    word, rest, things = words[place], words[place + 1 :], lexicon.things
    if word == "'s" and words[place - 1] not in (*word_class("subject_pronoun"), "that"):  # "Ann's blue cup"
        is_noun_phrase = len(rest) == 2 and rest[0] not in _BEFORE_A_NOUN and things.has(rest[1])
        return bool(rest) and not is_noun_phrase and not things.has(rest[0]) and not things.has(" ".join(rest[:2]))
    if word == "left" or word.endswith("ed") or word in _PAST:  # or else "the top left drawer", "the red one"
        return words[0] in (*_PEOPLE, "it", "they") or things.is_person(words[0])
    return word in word_class("finite")
