"""Tells real English words from slips of typing."""

from wayword.worlds.lexicon.knowledge.tables import row


def is_english(word: str) -> bool:
    """Whether it is a word in common use, in any inflection. Names of people and places are not."""
    return row("words.txt", word.lower()) is not None
