"""Reads the pattern files, from which training sentences are drawn.

A file has sections of patterns, one a line, each with an optional weight ("3: ...").

    == $name        a macro                       (a|2:b|)     one of these, b twice as often
    == FORM ACT,..  patterns for one job          [ ... ]      words that may be ignored
    == FORM         patterns that join jobs       ^x           words that no logical form can hold
    *x, *ing:x      x begins with the verb        %kind, %s    a word of that kind; the mention's noun, plural
    {o} {t:room}    a mention in a role           {o~} {o1}    "it"; "the red one"
    {o=} {t=} {o#}  a mention that replaces one   {x} {y} {z}  a thing, person or place with no role yet
    {p!}            "him", of someone named within another mention
    {l}             where the next job's object is
    <a verb put it> jobs named a, of that form, with one of those acts, and flags
    <+> <=go>       a copy of the last job; a new one           &  the mention is plural
    => b after a; a never     how the named jobs relate

A pattern under "== written" is a whole sentence, with its mentions numbered and its jobs spelt out after it:

    [oh dear ,] {1:thing} is still out , a*pop {2>1 it} in {3 the %place} => a put 2 to 3

    {1:food}        a mention of that kind        {2>1 it}     one in these words, which refers to mention 1
    a*x             x is the verb of job a        b never go 4 via 5     job b: a mood, an act, its object and roles
    {=1}            the words of mention 1 again  #x           x is the number of times
"""

from __future__ import annotations

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

HELD_OUT_ONE_IN = 14
_TOKEN = re.compile(r"\*(?:ing:|ed:)?|[a-f]+\*|<[^<>]+>|\{[^{}]+\}|[$%][a-z-]*|\d+:|[()\[\]|^#]|[^\s()\[\]|{$%*]+")


class Item(NamedTuple):
    kind: str  # "word", "choice", "aside", "numbered", "verb of", or the sign that begins it
    text: str = ""
    options: tuple[tuple[Item, ...], ...] = ()  # each repeated by its weight


class Pattern(NamedTuple):
    items: tuple[Item, ...]
    relations: tuple[tuple[str, ...], ...]
    source: str
    held_out: bool


@cache
def sections() -> dict[str, list[Pattern]]:
    """Patterns, repeated by weight, under "$name", "FORM" or "FORM ACT"."""
    found: dict[str, list[Pattern]] = defaultdict(list)
    for path in sorted(Path(__file__).with_name("patterns").rglob("*.txt")):
        names: list[str] = []
        for line in path.read_text("utf-8").splitlines():
            if line.startswith("== "):
                form, _, acts = line[3:].partition(" ")
                names = [f"{form} {act}".strip() for act in acts.split(",")]
            elif line and not line.startswith("#"):
                weighted = re.fullmatch(r"(\d+): (.*)", line)
                weight, source = (int(weighted[1]), weighted[2]) if weighted else (1, line)
                for name in names:
                    spare = weight == 1 and len(found[name]) > 5 and name != "text" and not name.startswith("$")
                    found[name] += [_pattern(source, spare=spare)] * weight
    return dict(found)


def usual_words() -> list[str]:
    """The words of the patterns, those of the most patterns first."""
    sources = (pattern.source for patterns in sections().values() for pattern in patterns)
    plain = (re.sub(r"<.*?>|\{.*?\}|[$%][a-z-]*|=>.*|\w*'\w*|(?:ing|ed):", " ", source) for source in sources)
    return [
        word for word, _ in Counter(word for text in plain for word in re.findall(r"[a-z]{2,}", text)).most_common()
    ]


def _pattern(source: str, *, spare: bool) -> Pattern:
    body, _, relations = source.partition(" => ")
    (items,) = _options(iter(_TOKEN.findall(body)))
    held_out = spare and zlib.crc32(source.encode()) % HELD_OUT_ONE_IN == 0
    return Pattern(items, tuple(tuple(each.split()) for each in relations.split(";") if each), source, held_out)


def _options(tokens: Iterator[str]) -> tuple[tuple[Item, ...], ...]:
    """Reads up to the closing bracket."""
    options: list[tuple[Item, ...]] = []
    items: list[Item] = []
    weight = 1
    for token in tokens:
        if token in ")]":
            break
        if token == "|":
            options += [tuple(items)] * weight
            items, weight = [], 1
        elif token in "([":
            items.append(Item("choice" if token == "(" else "aside", options=_options(tokens)))
        elif re.fullmatch(r"\d+:", token):
            weight = int(token[:-1])
        elif numbered := re.fullmatch(r"\{(\d\S*) ?(.*)\}", token):
            items.append(Item("numbered", numbered[1], _options(iter(_TOKEN.findall(numbered[2])))))
        elif re.fullmatch(r"[a-f]+\*", token):
            items.append(Item("verb of", token[:-1]))
        elif token[0] in "*<{$%&^#":
            items.append(Item(token[0], token[1:].rstrip(">}:")))
        else:
            items.append(Item("word", token))
    return (*options, *[tuple(items)] * weight)
