"""Tables of phrases, written as "one | another"."""

from typing import Any


def phrases(text: str, value: Any = None) -> dict[str, Any]:
    return dict.fromkeys((phrase.strip() for phrase in text.split("|")), value)


def joined(firsts: str, seconds: str, value: Any = None) -> dict[str, Any]:
    return {f"{first} {second}".strip(): value for first in phrases(firsts) for second in phrases(seconds)}
