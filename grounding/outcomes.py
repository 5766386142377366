"""What grounding ends in: a goal, a question, or a reason why the words fit nothing in the world."""

from __future__ import annotations

from dataclasses import dataclass

from wayword.grammar.refusal import NotUnderstood
from wayword.logic.formulas import Formula
from wayword.logic.instructions import Clause


@dataclass(frozen=True, slots=True)
class Question:
    """Which of the candidates the words mean. It is also the key under which its answer is kept."""

    words: str
    candidates: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Grounded:
    instruction: Clause  # with its doubtful attachments settled
    goal: Formula
    preferred: Formula  # to be met as well, if that can be done
    questions: tuple[Question, ...]  # while any is open, the goal takes whichever candidate is cheapest
    doubt: int  # 0 for a reading with nothing against it


class NoAntecedent(NotUnderstood):
    def __init__(self, words: str) -> None:
        super().__init__(f'I cannot tell what "{words}" refers to.')


class Unmatched(Exception):
    """The words are understood, but the thing is absent or that cannot be done to it."""
