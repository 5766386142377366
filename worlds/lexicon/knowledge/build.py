"""Builds wordnet.txt, which is committed. LICENSES.txt has its sources' terms.

apt-get install wordnet-base && pip install wordfreq
python -m wayword.worlds.lexicon.knowledge.build /usr/share/wordnet
"""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from wayword.worlds.lexicon.knowledge.tables import FOLDER
from wayword.worlds.lexicon.spelling import key_of

_CONCRETE = {5, 6, 13, 20}  # WordNet's files of animals, artefacts, foods and plants
_SENSES_HEARD = 3  # a word's later senses are too rare to be meant
_RAREST_TYPE = 2.3  # a Zipf frequency
# Kinds that are too wide for anyone to call a thing by.
_TOO_WIDE = {"artifact", "instrumentality", "structure", "covering", "commodity", "creation", "device", "organism"}


class Synset(NamedTuple):
    file: int
    words: list[str]
    parents: list[str]


def _records(path: Path) -> Iterator[list[str]]:
    return (line.split() for line in path.read_text("latin-1").splitlines() if not line.startswith(" "))


def _synsets(folder: Path, part: str) -> dict[str, Synset]:
    synsets = {}
    for offset, file, _, count, *rest in _records(folder / f"data.{part}"):
        end = 2 * int(count, 16)
        pointers = rest[end + 1 : end + 1 + 4 * int(rest[end])]
        parents = [pointers[index + 1] for index in range(0, len(pointers), 4) if pointers[index] == "@"]
        words = [word.partition("(")[0].replace("_", " ") for word in rest[:end:2]]
        synsets[offset] = Synset(int(file), words, parents)
    return synsets


def _frequency(phrase: str) -> float:
    """A compound is taken to be rarer than its words suggest."""
    zipf: float = import_module("wordfreq").zipf_frequency(phrase, "en")
    return zipf - 1.3 * phrase.count(" ")


def _mostly_not_things(folder: Path) -> set[str]:
    """Such words as "back" and "stop". Where WordNet counted no uses, any other part of speech rules a word out."""
    balance: Counter[str] = Counter()
    for sense, _, count in _records(folder / "cntlist.rev"):
        lemma, _, code = sense.partition("%")
        is_thing = code.startswith("1:") and int(code.split(":")[1]) in _CONCRETE
        balance[lemma.replace("_", " ")] += int(count) if is_thing else -int(count)
    others = {record[0] for part in ("verb", "adj", "adv") for record in _records(folder / f"index.{part}")}
    return {word for word in {*balance, *others} if balance[word] <= 0 and (word in others or balance[word] < 0)}


class _Nouns:
    def __init__(self, folder: Path) -> None:
        self._synsets = _synsets(folder, "noun")
        self._senses: dict[str, list[str]] = {}
        for lemma, _, count, *rest in _records(folder / "index.noun"):
            word, heard = lemma.replace("_", " "), rest[-int(count) :][:_SENSES_HEARD]
            senses = [
                each for each in heard if self._synsets[each].file in _CONCRETE and word in self._synsets[each].words
            ]
            if senses and len(word) > 2 and word.replace(" ", "").isalpha() and _frequency(word) >= _RAREST_TYPE:
                self._senses[word] = senses
        self._plain = set(self._senses) - _mostly_not_things(folder)

    def _lineage(self, offset: str) -> list[str]:
        synset = self._synsets[offset]
        if synset.file not in _CONCRETE or synset.words[0] in _TOO_WIDE:
            return []
        return [offset, *(each for parent in synset.parents for each in self._lineage(parent))]

    def _callings(self, offset: str) -> dict[str, None]:
        """The synonyms and kinds, nearest first, of which this is the first sense that a robot could meet."""
        words = ((word, each) for each in self._lineage(offset) for word in self._synsets[each].words)
        return {word: None for word, each in words if word in self._plain and self._senses[word][0] == each}

    def rows(self) -> Iterator[str]:
        for word, senses in self._senses.items():
            callings = [self._callings(each) for each in senses]
            sure = [name for name in callings[0] if name != word and all(name in other for other in callings)]
            perhaps = dict.fromkeys(name for each in callings for name in each if name != word and name not in sure)
            if sure or perhaps:
                yield "\t".join([key_of(word), ",".join(sure), ",".join(perhaps), "+" * (word in self._plain)])


def build(wordnet: Path) -> None:
    rows = {line.partition("\t")[0]: line for line in sorted(_Nouns(wordnet).rows())}
    heading = "# Written by build.py: a type, what it surely is, what it may be, + if it is mostly said of a thing."
    (FOLDER / "wordnet.txt").write_text("\n".join([heading, *rows.values(), ""]), "utf-8")


if __name__ == "__main__":
    build(Path(sys.argv[1]))
