"""Teach a word edit by examples or by a description. It needs the `learn` extra."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec

from wayword.learning import saving
from wayword.learning.records import decoded, records
from wayword.learning.training import Progress, one_thread
from wayword.logic.errors import InputError
from wayword.teaching.edits import reader_fitting as fitting
from wayword.teaching.edits.edit_rules import SHAPES, Pair, Rule
from wayword.teaching.edits.inferring import descriptions_of
from wayword.teaching.edits.rule_reader import MAX_WORDS, RuleReader
from wayword.teaching.edits.wording import say
from wayword.worlds.files import read_text, write_text

Source = str | os.PathLike[str]

SURE = 0.5  # the probability that a reading needs, where no example confirms it
MAX_LETTERS = 100
MAX_EXAMPLES = 1_000
_MAX_FILE_BYTES = 100_000
_READINGS = 100
_OUT_OF_REACH = "An edit finds one or two letters, anywhere or at an end, and replaces or adds at most two."


class _Saved(msgspec.Struct, forbid_unknown_fields=True):
    version: Literal[1]
    description: str
    rules: list[Rule]


class _Task(msgspec.Struct):
    description: str
    examples: list[Pair]


@dataclass(frozen=True, slots=True)
class Edit:
    """Call it on a word. `rivals` explain the examples about as well."""

    rule: Rule
    rivals: tuple[Rule, ...] = ()

    @property
    def description(self) -> str:
        return say(self.rule)

    def __call__(self, word: str) -> str:
        return self.rule(_checked(word))

    def doubts(self, word: str) -> dict[str, str]:
        """The other descriptions that would give another word, with that word."""
        return {say(rival): rival(word) for rival in self.rivals if rival(word) != self(word)}

    def save(self, path: Source) -> None:
        if Path(path).exists():
            load_edit(path)  # no other kind of file is replaced
        text = msgspec.json.encode(_Saved(1, self.description, [self.rule, *self.rivals]))
        write_text(path, msgspec.json.format(text).decode() + "\n")


def teach_edit(examples: Iterable[Sequence[str]] = (), description: str = "", *, reader: Source | None = None) -> Edit:
    """From pairs of a word before and after, from English, or from both. Raises InputError rather than guess."""
    pairs = _pairs(examples)
    if not pairs and not description.strip():
        raise InputError("give examples of the edit, a description of it, or both")
    if len(description.split()) > MAX_WORDS or len(description) > 20 * MAX_WORDS:
        raise InputError(f"the description has a limit of {MAX_WORDS} words")
    model = fitting.load_reader(Path(reader or fitting.SHIPPED))
    with one_thread():
        if description.strip():
            return _described(description, pairs, model)
        if all(before == after for before, after in pairs):
            raise InputError("no example changes its word, so there is nothing to learn from")
        if not (found := list(descriptions_of(pairs, model).values())):
            raise InputError(f"no edit that I can describe explains all the examples. {_OUT_OF_REACH}")
    return Edit(found[0], tuple(found[1:]))


def load_edit(path: Source) -> Edit:
    text = read_text(path, _MAX_FILE_BYTES)
    try:
        rules = decoded(text, _Saved).rules
    except InputError as error:
        raise InputError(f"{path}: this is not a saved edit: {error}") from None
    if not rules or any(rule.shape not in SHAPES or "_" in rule.pattern + rule.replacement for rule in rules):
        raise InputError(f"{path}: this saved edit is damaged")
    return Edit(rules[0], tuple(rules[1:]))


def train_edit_reader(
    tasks: Source | Iterable[object],
    *,
    out: Source,
    epochs: int = fitting.EPOCHS,
    seed: int = 0,
    progress: Callable[[Progress], object] | None = None,
) -> None:
    """Learns how people describe edits, from {"description": ..., "examples": [[before, after], ...]} a line."""
    saving.check_destination(Path(out))
    read = []
    for place, record in records(tasks):
        try:
            task = decoded(record, _Task)
            read.append(fitting.Task(task.description, tuple(_pairs(task.examples))))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    if not read:
        raise InputError("there are no tasks to learn from")
    fitting.save_reader(fitting.train_reader(read, seed=seed, epochs=epochs, report=progress), Path(out))


def _described(description: str, pairs: Sequence[Pair], reader: RuleReader) -> Edit:
    (readings,) = reader.read([description], _READINGS)
    if long := re.search(r"""(?<!\w)["'\u201c]([^\W\d]{3,})["'\u201d]""", description):
        raise InputError(f'"{long[1]}" is too long. {_OUT_OF_REACH}')
    if unknown := reader.unknown_words(description)[: 0 if pairs else 1]:
        raise InputError(f'I do not know the word "{unknown[0]}". Say it another way, or add an example.')
    rule = next((each for each in readings if each.explains(pairs)), None)
    if rule is None:
        raise InputError(f"the examples do not fit the description, which I read as: {say(next(iter(readings)))}")
    if readings[rule] < SURE and all(before == after for before, after in pairs):
        raise InputError(f"I am not sure enough that this means: {say(rule)}. Say it another way, or add an example.")
    return Edit(rule)


def _pairs(examples: Iterable[Sequence[str]]) -> list[Pair]:
    pairs = []
    for number, pair in enumerate(examples, 1):
        if isinstance(pair, str) or len(pair) != 2:
            raise InputError(f"example {number}: expected a word before and a word after, but found {pair!r:.60}")
        if number > MAX_EXAMPLES:
            raise InputError(f"there are more examples than the limit of {MAX_EXAMPLES:,}")
        pairs.append((_checked(pair[0]), _checked(pair[1])))
    return pairs


def _checked(word: str) -> str:
    if not isinstance(word, str) or not re.fullmatch(f"[a-z]{{0,{MAX_LETTERS}}}", word):
        raise InputError(f"a word is up to {MAX_LETTERS} letters from a to z, in lower case; found {word!r:.60}")
    return word
