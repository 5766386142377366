"""Answers questions about how things are: "where is my phone?", "is the oven on?"."""

from wayword.grounding.questions.answering import Answer, answer, answer_in, things_named
from wayword.grounding.questions.telling import to_the_speaker

__all__ = ["Answer", "answer", "answer_in", "things_named", "to_the_speaker"]
