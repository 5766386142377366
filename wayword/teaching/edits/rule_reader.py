"""Reads a description of an edit. The network chooses the rule's shape, and points at the words for its letters."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import torch
from rapidfuzz import process
from rapidfuzz.distance import OSA
from torch import Tensor, nn

from wayword.teaching.edits.edit_rules import LETTER, SHAPES, Rule

PAD, UNKNOWN = 0, 1
MAX_WORDS = 80
_TOKEN = re.compile(r"""["']([a-z]{1,2})[.,]?["']|\b([a-z]{1,2})'s\b|([a-z]+(?:'t)?|\d|[.,+-])""")
_SHORT_WORDS = frozenset("a an as at be by do if in is it no of on or so to up".split())  # noqa: SIM905
_NOT_COMPARED = -1e4
_EMBEDDING, _HIDDEN = 48, 48


@dataclass(frozen=True, slots=True)
class Span:
    """Words that may spell a rule's letters: "ka", or "k and a"."""

    letters: str
    first: int
    last: int


@dataclass(frozen=True, slots=True)
class Text:
    words: tuple[str, ...]  # with letters replaced by a mark of how they were written
    spans: tuple[Span, ...]  # the first stands for no letters


def scanned(description: str) -> Text:
    straight = description.lower().translate(str.maketrans("\u2018\u2019\u201c\u201d", "''\"\""))
    tokens = [(found[found.lastindex or 0], found.lastindex != 3) for found in _TOKEN.finditer(straight)][:MAX_WORDS]
    words, spans = ["<start>"], [Span("", 0, 0)]
    for place, (token, is_quoted) in enumerate(tokens, 1):
        spells = token.isalpha() and len(token) <= 2
        is_word = not spells or (token in _SHORT_WORDS and not is_quoted)
        words.append(token if is_word else f"<{len(token)}{' quoted' * is_quoted}>")
        if spells and len(token) == 1:
            near = [span for span in spans if len(span.letters) == 1 and place - span.last <= 3]
            spans += [Span(span.letters + token, span.first, place) for span in near]
        if spells:
            spans.append(Span(token, place, place))
    return Text(tuple(words), tuple(spans))


@dataclass(frozen=True, slots=True)
class Batch:
    words: Tensor  # text, word
    lengths: Tensor
    spans: Tensor  # text, span, (first word, last word, number of letters)


@cache
def _shape_tables() -> tuple[Tensor, Tensor]:
    """The parts that each shape is made of, and how many letters it needs of its two spans, as one index."""
    parts = [
        {("place", s.place), ("pattern", s.pattern), ("replacement", s.replacement), ("first", s.pattern[0])}
        | {("last", s.pattern[-1]), ("size", len(s.pattern)), ("where", s.place, s.pattern)}
        | {("how", s.place, len(s.pattern), s.replacement.replace(LETTER * 2, LETTER))}
        | {("has", item) for item in s.pattern}
        | {("kind", s.replacement.replace(LETTER * 2, LETTER))}
        for s in SHAPES
    ]
    names = sorted(set().union(*parts), key=str)
    needs = [3 * shape.pattern.count(LETTER) + shape.replacement.count(LETTER) for shape in SHAPES]
    return torch.tensor([[float(name in own) for own in parts] for name in names]), torch.tensor(needs)


class Network(nn.Module):
    def __init__(self, words: int) -> None:
        super().__init__()
        self.embedding = nn.Embedding(words, _EMBEDDING, padding_idx=PAD)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.encoder = nn.GRU(_EMBEDDING, _HIDDEN, batch_first=True, bidirectional=True)
        self.dropout = nn.Dropout(0.3)
        self.parts = nn.Linear(2 * _HIDDEN + _EMBEDDING, len(_shape_tables()[0]))
        self.pointers = nn.Sequential(nn.Linear(4 * _HIDDEN + 1, _HIDDEN), nn.Tanh(), nn.Linear(_HIDDEN, 2))

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """Scores of shapes, and of pairs of spans. A rule's log-probability is the sum of its two."""
        embedded = self.dropout(self.embedding(batch.words))
        packed = nn.utils.rnn.pack_padded_sequence(embedded, batch.lengths, batch_first=True, enforce_sorted=False)
        states = nn.utils.rnn.pad_packed_sequence(self.encoder(packed)[0], batch_first=True)[0]
        pooled = torch.cat([states, embedded], -1).masked_fill((batch.words == PAD)[..., None], -1).amax(1)
        parts, needs = _shape_tables()
        shapes = self.parts(self.dropout(pooled)) @ parts

        first, last, size = batch.spans.unbind(-1)
        rows = torch.arange(len(states))[:, None]
        ends = self.dropout(torch.cat([states[rows, first], states[rows, last]], -1))
        pointed = self.pointers(torch.cat([ends, (last > first)[..., None]], -1)) * (size > 0)[..., None] * 3
        apart = (last[:, :, None] < first[:, None]) | (first[:, :, None] > last[:, None]) | (size[:, :, None] == 0)
        allowed = apart & (size[:, :, None] >= 0) & (size[:, None] >= 0)
        pairs = (pointed[:, :, None, 0] + pointed[:, None, :, 1]).masked_fill(~allowed, _NOT_COMPARED)

        gives = (3 * size[:, :, None] + size[:, None]).flatten(1)
        by_need = pairs.flatten(1)[:, None].masked_fill(gives[:, None] != torch.arange(9)[:, None], _NOT_COMPARED)
        total = (shapes + by_need.logsumexp(-1)[:, needs]).logsumexp(-1)
        return shapes - total[:, None], pairs


class RuleReader(nn.Module):
    """Several networks, whose beliefs are averaged. `shape_counts` is how often people's tasks had each shape."""

    shape_counts: Tensor

    def __init__(self, vocabulary: Sequence[str], networks: Sequence[Network]) -> None:
        super().__init__()
        self.vocabulary = list(vocabulary)
        self.networks = nn.ModuleList(networks)
        self.register_buffer("shape_counts", torch.zeros(len(SHAPES)))
        self._numbers = {word: number for number, word in enumerate(vocabulary, UNKNOWN + 1)}

    def number(self, word: str) -> int:
        """A misspelt word counts as the known one that is nearest."""
        if word not in self._numbers:
            slips = (len(word) > 4) + (len(word) > 7)
            near = process.extractOne(word, self.vocabulary, scorer=OSA.distance, score_cutoff=slips)
            self._numbers[word] = self._numbers[near[0]] if near else UNKNOWN
        return self._numbers[word]

    def unknown_words(self, description: str) -> list[str]:
        return [word for word in scanned(description).words if self.number(word) == UNKNOWN]

    def batch(self, texts: Sequence[Text]) -> Batch:
        words, spans = max(len(text.words) for text in texts), max(len(text.spans) for text in texts)
        return Batch(
            torch.tensor([[*map(self.number, t.words), *[PAD] * (words - len(t.words))] for t in texts]),
            torch.tensor([len(text.words) for text in texts]),
            torch.tensor(
                [
                    [(s.first, s.last, len(s.letters)) for s in t.spans] + [(0, 0, -9)] * (spans - len(t.spans))
                    for t in texts
                ]
            ),
        )

    @torch.no_grad()
    def read(self, descriptions: Sequence[str], most: int = 1) -> list[dict[Rule, float]]:
        """For each description, its likeliest rules with their probabilities, likeliest first."""
        texts = [scanned(description) for description in descriptions]
        batch = self.batch(texts)
        scores = [network(batch) for network in self.networks]
        needs, readings = _shape_tables()[1], []
        for row, text in enumerate(texts):
            count = len(text.spans)
            size = batch.spans[row, :count, 2]
            shape, sought, written = (needs[:, None, None] == 3 * size[:, None] + size).nonzero().unbind(1)
            chances = torch.stack([shapes[row, shape] + pairs[row, sought, written] for shapes, pairs in scores])
            best = chances.exp().mean(0).topk(min(most + 8, len(shape)))
            beliefs: dict[Rule, float] = {}
            for chance, *found in zip(
                best.values.tolist(), *(each[best.indices].tolist() for each in (shape, sought, written)), strict=True
            ):
                rule = SHAPES[found[0]].filled(text.spans[found[1]].letters, text.spans[found[2]].letters)
                beliefs[rule] = beliefs.get(rule, 0.0) + chance
            readings.append(dict(sorted(beliefs.items(), key=lambda item: -item[1])[:most]))
        return readings
