"""Edits that keep a text nearly well formed, so that it gets past the first check of a parser."""

import re

_TOKEN = re.compile(r'\s+|"[^"\n]*"|[?:]?[\w-]+|.', re.DOTALL)
_VALUES = "null true false ~ 0 -1 1.5 1e999 .nan NaN 0x1F 2024-02-30 [] {} [[]] [a,b] {a:b} () (()) * &a *a << !!set"
_MARKS = "? ?x ?_ _ - # | > ; , : ' \\ \0 \t \r \n é İ ß ² ٣ 😀 \u2028 \ufeff"
_TEXTS = ['""', '" "', '"\\ud800"', '"\\u0000"', '"{0}"', "9" * 30, "9" * 5000, "x" * 300]
_ODD = [*_VALUES.split(" "), *_MARKS.split(" "), *_TEXTS]


def damaged(text, seeds, chance):
    """The text after one to three edits, with words and lines taken from it or from the seeds."""
    for _ in range(chance.choice([1, 1, 1, 2, 3])):
        split = _lines if "\n" in text and chance.random() < 0.25 else _TOKEN.findall
        text = _edited(split(text) or [""], split(chance.choice([text or " ", chance.choice(seeds)])), chance)
    return text


def _lines(text):
    return text.splitlines(keepends=True)


def _kind(part):
    """A word, a variable or a quoted text; empty for anything else."""
    return "word" if part[:1].isalnum() else part[0] if part.startswith(('"', "?")) else ""


def _edited(parts, donors, chance):
    words = [index for index, part in enumerate(parts) if _kind(part)]
    if words and chance.random() < 0.5:
        index = chance.choice(words)
        like = [part for part in donors if _kind(part) == _kind(parts[index])]
        parts[index] = chance.choice(like if like and chance.random() < 0.7 else _ODD)
        return "".join(parts)
    start = chance.randrange(len(parts))
    end = start + chance.choice([0, 1, 2, 4, 8])
    borrowed = donors[(first := chance.randrange(len(donors))) : first + chance.choice([1, 2, 4, 8, 16])]
    repeated = parts[start:end] * chance.choice([2, 2, 2, 3, 10, 150])
    parts[start:end] = chance.choice([[], borrowed, borrowed, repeated, [chance.choice(_ODD)]])
    return "".join(parts)
