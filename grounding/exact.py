"""The grammar's reading of a text, as it stands or with some spans dropped or respelt."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from wayword.grammar import parsing
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.outcomes import Grounder, Reading, attempt
from wayword.logic.edits import Changing
from wayword.logic.instructions import together
from wayword.logic.utterances import Answer, Order, Parse, Rule, SmallTalk
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_MAX_PARSES = 6


@dataclass(frozen=True, slots=True)
class ExactReader:
    text: str
    world: World
    ground: Grounder
    changing: Changing = False

    def read(self, respelt: Mapping[tuple[int, int], str] | None = None) -> Reading:
        """The first parse that fits the world, or else the likeliest. With no parse, it has no utterances."""
        parses = parsing.parse_utterances(self.text, lexicon_of(self.world), respelt=respelt, changing=self.changing)
        failures: list[Reading] = []
        try:
            for parse in islice(parses, _MAX_PARSES):
                reading = self._grounded(parse)
                if reading.tree is None and not failures:
                    return replace(reading, others=tuple(each.utterances for each in islice(parses, _MAX_PARSES)))
                if reading.tree is not None and reading.fits:
                    return reading
                failures.append(reading)
        except NotUnderstood as refusal:
            failures.append(Reading((), outcome=refusal))
        return failures[0]

    def _grounded(self, parse: Parse) -> Reading:
        clauses = [each.clause for each in parse.utterances if isinstance(each, Order | Rule)]
        tree = together(clauses) if clauses else None
        notes = passed_over(self.text[start:end] for start, end in parse.passed_over)
        outcome = attempt(self.ground, tree) if tree else None
        return Reading(parse.utterances, tree, outcome, notes, skipped=parse.passed_over)


def agreement(answer: str, world: World) -> bool | None:
    """Whether the answer is a yes or a no, with nothing else in it; None if it is neither."""
    if answer in ("yes", "no"):
        return answer == "yes"
    try:
        said = next(parsing.parse_utterances(answer, lexicon_of(world))).utterances
    except NotUnderstood:
        return None
    meant = [each for each in said if not isinstance(each, SmallTalk)]
    return meant[0].agrees if len(meant) == 1 and isinstance(meant[0], Answer) else None


def passed_over(parts: Iterable[str]) -> tuple[str, ...]:
    """A note that lists them, unless they have no word in them."""
    return (f"I passed over {said}.",) if (said := quoted(list(parts))) else ()


def quoted(parts: Sequence[str]) -> str:
    trimmed = (" ".join(part.split()).strip(" ,.;:!?-") for part in parts)
    return ", ".join(f'"{part}"' for part in trimmed if any(map(str.isalnum, part)))
