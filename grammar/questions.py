"""Turns of a conversation that ask for words, not deeds: "what is on the table?", "why not?", "thanks"."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from wayword.grammar.parsing import parse_reference
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.tables import joined, phrases
from wayword.logic.instructions import YOU, Description, Reference
from wayword.worlds.lexicon.vocabulary import Lexicon

Aside = Literal["greeting", "thanks", "help", "why", "again", "report"]
Kind = Literal["which", "count", "exists", "whether", "where"]

_LONGEST = 30  # words
_ASIDES: dict[str, Aside] = (
    joined("hello | hi | hey | good morning | good afternoon | good evening", "| robot | there", "greeting")
    | joined("| ok | great | good", "thanks | thank you | thanks a lot | thank you very much | cheers", "thanks")
    | phrases("well done | good job | great | perfect", "thanks")
    | phrases("help | what can you do | what can i say | what can i ask | how does this work", "help")
    | phrases("why | why not | why is that | what is wrong | what went wrong | what is the problem", "why")
    | phrases("try again | retry | try that again | try it again | have another go", "again")
    | phrases("what did you do | what did you just do | what have you done | what have you just done", "report")
)
# How a question opens: its kind, and the words that turn the rest into a noun phrase.
_OPENINGS: dict[str, tuple[Kind, str]] = (
    phrases("what is | what is there | what else is | what do we have", ("which", "all the things that are"))
    | phrases("who is", ("which", "all the people that are"))
    | phrases("what are you", ("which", "all the things that you are"))
    | phrases("are you", ("exists", "a thing that you are"))
    | phrases("which | what", ("which", "the"))
    | phrases("how many", ("count", "the"))
    | phrases("is there | are there | do we have", ("exists", ""))
    | phrases("is | are", ("whether", ""))
    | joined("which room | what room", "is | are", ("where", ""))
)
_FILLERS = ("now", "there", "left", "please", "yet")  # at the end


@dataclass(frozen=True, slots=True)
class Inquiry:
    """For "whether", `things` is the subject and `such` is the subject with what is asked of it."""

    kind: Kind
    things: Reference
    such: Reference | None = None


def aside(text: str) -> Aside | None:
    return _ASIDES.get(" ".join(_words(text)).lower().replace(",", ""))


def inquiries(text: str, lexicon: Lexicon) -> Iterator[Inquiry]:
    """The readings of a question about how things are."""
    words = _words(text)
    if len(words) > _LONGEST or any(word[-1] in ".?!;" for word in words):
        return
    for length in range(4, 0, -1):
        if opening := _OPENINGS.get(" ".join(words[:length]).lower()):
            rest = words[length:]
            while rest[1:] and rest[-1].lower() in _FILLERS and opening[0] != "whether":
                rest = rest[:-1]
            yield from _inquiries(*opening, rest, lexicon)


def _inquiries(kind: Kind, start: str, rest: list[str], lexicon: Lexicon) -> Iterator[Inquiry]:
    def references(words: list[str]) -> Iterator[Reference]:
        with suppress(NotUnderstood):
            yield from islice(parse_reference(" ".join(words), lexicon), 2)

    if kind == "whether":
        for split in range(1, len(rest)):
            for subject in filter(_can_be_tested, references(rest[:split])):
                tested = references(["the thing that is", *rest[split:]])
                yield from (Inquiry(kind, subject, such) for such in tested)
        return
    if kind == "exists" and start:  # "are you holding anything"
        rest = rest[:-1] if rest[-1:] in (["anything"], ["something"]) else []
    elif kind == "where":
        rest = rest[:-1] if rest[-1:] == ["in"] else []
    elif start == "the":  # "which mugs are (there) on the desk"
        verb = next((index for index, word in enumerate(rest) if word in ("is", "are")), None)
        if verb is None and kind == "which":
            return
        said = [word for index, word in enumerate(rest) if (index - 1, word) != (verb, "there")]
        rest = said if verb is None else [*said[:verb], *(["that", *said[verb:]] if said[verb + 1 :] else [])]
    yield from (Inquiry(kind, things) for things in (references([start, *rest]) if rest else ()))


def _can_be_tested(subject: Reference) -> bool:
    return subject != YOU and not (isinstance(subject, Description) and subject.determiner in ("no", "exactly"))


def _words(text: str) -> list[str]:
    first, *rest = text.replace("\u2019", "'").strip(" \t\n.!?").split() or ["."]
    return [first[:-2], "is", *rest] if first.lower() in ("what's", "who's") else [first, *rest]
