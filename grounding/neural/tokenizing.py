"""Text to words, and words to the frame parser's pieces."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.neural.labels import BEGINS_NOUN, CONTINUES_NOUN, UNKNOWN

LONGEST_NOUN = 5  # in words
MAX_PIECES, MAX_PIECES_A_WORD = 512, 4
_PLAIN = str.maketrans({"\u2019": "'", "\u2018": "'", "\u2013": "-", "\u2014": "-", "\u201c": '"', "\u201d": '"'})
_WORD = re.compile(r"\d+(?:[.:]\d+)+|[ap]\.m\.?|\w+(?:'\w+)*|'(?:s|re|ve|em)\b|\.{2,}|-{2,}|[:;]-?[()]|\S")
_CONTRACTION = re.compile(
    r"""(\w+)(n't|'s|'re|'ve|'ll|'d|'m)
    | (do|does|did|is|are|was|were|has|have|had|ca|wo|could|would|should|must|need|ai)(nt)
    | (can)(not) | (gon)(na) | (got)(ta) | (i)(m|d|ve) | (that|there|what|where|who|he|she)(s)
    | (you|they)(re|ve|ll|d) | (it|that)(ll) | (we)(ve) | (\d+)([ap]m|kg)""",
    re.VERBOSE,
)


class Word(NamedTuple):
    text: str  # in lower case, and perhaps respelt
    start: int
    end: int


class Encoded(NamedTuple):
    pieces: list[int]
    marks: list[int]  # for each piece
    firsts: list[int]  # where the whole text, and then each word, begins among the pieces


def plainly(text: str) -> str:
    """In lower case and plain punctuation, letter for letter, so that every word keeps its place in the text."""
    return "".join(letter.lower()[0] if letter.isprintable() else " " for letter in text.translate(_PLAIN))


def words_of(text: str) -> list[Word]:
    """Words and marks of punctuation."""
    return [Word(found[0], *found.span()) for found in _WORD.finditer(plainly(text))]


def parted(words: Sequence[Word]) -> list[Word]:
    """With contractions taken apart, as the frame parser learnt them: "do", "n't"."""
    parts = []
    for word in words:
        contraction = _CONTRACTION.fullmatch(word.text)
        *leading, last = filter(None, contraction.groups()) if contraction else [word.text]
        start = word.start
        for part in leading:
            parts.append(Word(part, start, start + len(part)))
            start += len(part)
        parts.append(Word(last, start, word.end))
    return parts


def split(text: str) -> list[Word]:
    return parted(words_of(text))


def noun_marks(words: Sequence[str], is_noun: Callable[[str], bool]) -> list[int]:
    """Marks the longest known nouns, from the left."""
    marks: list[int] = []
    while len(marks) < len(words):
        ahead = words[len(marks) : len(marks) + LONGEST_NOUN]
        spans = (ahead[:n] for n in range(len(ahead), 0, -1) if ahead[0][0].isalnum() and ahead[n - 1][-1].isalnum())
        length = next((len(span) for span in spans if "," not in span and is_noun(" ".join(span))), 0)
        marks += [BEGINS_NOUN, *[CONTINUES_NOUN] * (length - 1)] if length else [UNKNOWN]
    return marks


class Pieces:
    """BERT's uncased word pieces."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self.numbers = {piece: number for number, piece in enumerate(vocabulary)}
        self._tokenizer = Tokenizer(models.WordPiece(self.numbers, unk_token="[UNK]"))
        self._tokenizer.normalizer = normalizers.BertNormalizer()
        self._tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()

    def encode(self, words: Sequence[str], marks: Sequence[int]) -> Encoded:
        encoded = Encoded([self.numbers["[CLS]"]], [UNKNOWN], [0])
        for word, mark in zip(words, marks, strict=True):
            pieces = self._tokenizer.encode(word).ids[:MAX_PIECES_A_WORD] or [self.numbers["[UNK]"]]
            encoded.firsts.append(len(encoded.pieces))
            encoded.pieces.extend(pieces)
            encoded.marks.extend([mark] + [CONTINUES_NOUN if mark else UNKNOWN] * (len(pieces) - 1))
        if len(encoded.pieces) >= MAX_PIECES:
            raise NotUnderstood("That is too long for me to follow, unless it is in plain English.", "too long")
        return Encoded([*encoded.pieces, self.numbers["[SEP]"]], [*encoded.marks, UNKNOWN], encoded.firsts)


def joined(words: Sequence[Word]) -> str:
    """With a space wherever the text had one."""
    return "".join(" " * (i > 0 and words[i - 1].end < word.start) + word.text for i, word in enumerate(words))
