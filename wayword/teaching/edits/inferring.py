"""From examples of an edit to its description."""

from __future__ import annotations

from collections.abc import Sequence
from math import log
from string import ascii_lowercase

from wayword.teaching.edits.edit_rules import SHAPES, Pair, Rule, explaining
from wayword.teaching.edits.rule_reader import RuleReader
from wayword.teaching.edits.wording import say
from wayword.teaching.latent_language import PROPOSALS, propose_and_check

MARGIN = log(3)  # a description with a third of the best one's probability is still a rival
_SMOOTHING = 0.1
_LETTER = log(len(ascii_lowercase))


def guesses(examples: Sequence[Pair], reader: RuleReader) -> list[tuple[float, Rule]]:
    """Rules that one example suggests, likeliest first by the shapes that people's tasks had."""
    counts = dict(zip(SHAPES, reader.shape_counts.tolist(), strict=True))
    suggested = [list(explaining(pair)) for pair in examples if pair[0] != pair[1]]
    rules = min(suggested, key=len, default=[])
    costs = (_LETTER * sum(map(len, rule.letters)) - log(counts[rule.shape] + _SMOOTHING) for rule in rules)
    return sorted(zip(costs, rules, strict=True))


def descriptions_of(examples: Sequence[Pair], reader: RuleReader) -> dict[str, Rule]:
    """The best description and its rivals, each with what the reader makes of it."""
    proposals = [(cost, say(rule)) for cost, rule in guesses(examples, reader)[:PROPOSALS]]
    texts = [text for _, text in proposals]
    read = {text: next(iter(rules)) for text, rules in zip(texts, reader.read(texts) if texts else [], strict=True)}
    kept = propose_and_check(proposals, lambda text: 0.0 if read[text].explains(examples) else None, MARGIN)
    return {text: read[text] for _, text in kept}
