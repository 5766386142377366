"""A training example: words, and the jobs and mentions that label them."""

from __future__ import annotations

from dataclasses import dataclass, field

from wayword.grounding.neural.labels import CLASSES, DENIALS, POINTERS, ROLES, denies

UNLABELLED = -100


@dataclass(eq=False)
class Token:
    text: str
    tag: str | None = "cue"  # None leaves it unlabelled


@dataclass(eq=False)
class Mention:
    kind: str
    tokens: list[Token] = field(default_factory=list)
    refers: Mention | None = None
    plural: bool = False


@dataclass(eq=False)
class Job:
    classes: dict[str, str | None]
    verb: Token | None = None
    roles: dict[str, Mention] = field(default_factory=dict)
    follows: Job | None = None
    depends: Job | None = None
    shares_object: bool = False

    @property
    def anchor(self) -> Token | None:
        return self.verb if self.shares_object or "object" not in self.roles else self.roles["object"].tokens[0]


def new_job(act: str, mood: str = "do") -> Job:
    return Job({"act": act, "mood": mood, "order": "none", "tie": "none", "bound": "none"})


@dataclass(slots=True)
class Example:
    """Lists are indexed from 0, the whole text; the words begin at 1."""

    words: list[str]
    marks: list[int]
    classes: list[list[int]]  # [word][class]
    pointers: list[list[int]]  # [word][pointer]
    chore: tuple[int, ...] = (UNLABELLED,) * 5  # the task, whether sliced, and the three kinds
    absent: tuple[int, ...] = ()  # the kinds that the chore's scene lacks


def unlabelled(words: list[str], marks: list[int]) -> Example:
    rows = range(len(words) + 1)
    return Example(
        words, marks, [[UNLABELLED] * len(CLASSES) for _ in rows], [[UNLABELLED] * len(POINTERS) for _ in rows]
    )


def labelled(tokens: list[Token], jobs: list[Job], marks: list[int]) -> Example:
    """A mention that no job reaches keeps its words' own tags."""
    example = unlabelled([token.text for token in tokens], marks)
    places = {token: place for place, token in enumerate(tokens, 1)}
    tags = {token: token.tag for token in tokens}

    def point(source: Token, pointer: str, target: Token | None) -> None:
        example.pointers[places[source]][POINTERS.index(pointer)] = places[target] if target else 0

    def classify(token: Token, name: str, value: str | None) -> None:
        example.classes[places[token]][list(CLASSES).index(name)] = CLASSES[name].index(value) if value else UNLABELLED

    mentions = [mention for job in jobs for mention in job.roles.values()]
    for mention in mentions:
        mentions += [mention.refers] if mention.refers else []
        first, last = places[mention.tokens[0]], places[mention.tokens[-1]]
        tags |= dict.fromkeys(tokens[first:last], "noise") | dict.fromkeys(mention.tokens, "inside")
        tags[mention.tokens[0]] = "begin"
        point(mention.tokens[0], "refers", mention.refers.tokens[0] if mention.refers else None)
    if not any(denies(job.classes, job.roles) for job in jobs):
        tags |= {token: "aside" for token in tokens if token.text in DENIALS and tags[token] == "cue"}
    for token, tag in tags.items():
        classify(token, "tag", tag)
        classify(token, "act", "none" if tag else None)
    for job in jobs:
        if anchor := job.anchor:
            for name, value in job.classes.items():
                classify(anchor, name, value)
            for role in ROLES:
                point(anchor, role, job.roles[role].tokens[0] if role in job.roles else None)
            if job.verb:
                point(anchor, "verb", job.verb)
            point(anchor, "follows", job.follows.anchor if job.follows else None)
            point(anchor, "depends", job.depends.anchor if job.depends else None)
    return example
