"""What the network says of each word. Position 0 stands for the whole text, and as a pointer's target for "none".

A *mention* is a span that names things. A *job* is anchored at the mention of its object (or, failing that, at its
verb), which carries the job's classes and points to its other mentions and to the jobs that it depends on.
"""

from collections.abc import Container, Mapping
from itertools import accumulate

from wayword.grammar.words.closed_classes import NUMBERS, ORDINALS

FORMAT_VERSION = 1

CLASSES: dict[str, tuple[str, ...]] = {
    # aside: may be ignored. noise: likewise, within a mention. beyond: matters, and has no logical form ("slowly").
    "tag": ("aside", "cue", "begin", "inside", "noise", "number", "beyond"),
    # other: whatever the world's lexicon makes of the verb, if anything.
    "act": (
        *("none", "other", "patrol", "go", "exit", "pick", "fetch", "put", "drop", "open", "close", "lock", "unlock"),
        *("on", "off", "wash", "heat", "cool", "slice", "empty", "touch", "use", "exist"),
    ),
    "mood": ("do", "never", "keep", "leave", "test", "test not"),
    "order": ("none", "after", "right after", "not before", "once each", "or", "any order"),
    "tie": ("none", "if", "unless", "until", "while", "whenever", "whenever next", "only next"),
    "bound": ("none", "at least", "at most", "exactly", "more than", "fewer than"),
}
CLASS_BOUNDS = tuple(accumulate(map(len, CLASSES.values()), initial=0))  # of each class, among the scores
ROLES = ("object", "to", "beside", "from", "with", "via", "except")
POINTERS = ("verb", *ROLES, "refers", "follows", "depends")

# A chore is the whole text read as one household task, with the kinds of thing that it concerns.
CHORES = ("none", "place", "place two", "carry in", "clean", "heat", "cool", "examine")
CHORE_ROLES = ("object", "to", "with")

# What the lexicon knows of a word, given to the network beside the word.
UNKNOWN, BEGINS_NOUN, CONTINUES_NOUN = range(3)

TIMES = {"once": 1, "single": 1, "twice": 2, "thrice": 3} | NUMBERS | {str(number): number for number in range(1, 21)}
TIMES |= {word: int(short[0]) for word, short in ORDINALS.items()}  # "for the third time"
DENIALS = frozenset(
    """not n't nt never no nor neither none nothing nowhere except excepting excluding unless without avoid avoiding
    bar barring cannot forbidden prohibited""".split()  # noqa: SIM905
)


def denies(classes: Mapping[str, str | None], roles: Container[str]) -> bool:
    """Whether a job with these labels can account for a word such as "not"."""
    return (
        classes["act"] in ("patrol", "other")
        or classes["mood"] not in ("do", "test")
        or classes["order"] in ("not before", "once each")
        or classes["tie"] in ("unless", "whenever next", "only next")
        or classes["bound"] != "none"
        or "except" in roles
    )
