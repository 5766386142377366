"""The one way in which language fails."""

from __future__ import annotations

from typing import Literal, TypeAlias

from wayword.logic.utterances import Span

Code: TypeAlias = Literal[
    "empty",
    "too long",
    "unknown word",
    "no verb",
    "incomplete",  # the text ends too soon
    "syntax",  # the words are known, but not in this order
    "no request",
    "endless",
    "ambiguous",
    "unsupported",  # understood, but beyond the robot or this world
    "no such place",  # the top of a fridge
    "meaning",  # the sentence has a form, but makes no sense
]


class NotUnderstood(Exception):
    """Some of the words could not be accounted for. The message is for people; programs use `code` and `span`."""

    def __init__(self, message: str, code: Code = "meaning", span: Span | None = None) -> None:
        super().__init__(message)
        self.code, self.span = code, span


class Ambiguous(NotUnderstood):
    """The words are all known and have two meanings, so no other parser may pick one."""

    def __init__(self, message: str, code: Code = "ambiguous", span: Span | None = None) -> None:
        super().__init__(message, code, span)
