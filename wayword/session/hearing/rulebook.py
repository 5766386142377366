"""The standing rules of a conversation: the world's own, and those that the user adds and lifts."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.edit.applying import variants
from wayword.grounding.edit.differences import in_words
from wayword.grounding.edit.draft import Inapplicable, draft_of
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.outcomes import Talk
from wayword.logic.edits import Lift, Target
from wayword.logic.errors import InputError
from wayword.logic.instructions import Clause
from wayword.planning import parse, understand


class Rulebook:
    """Keeps a list of rules in English. Those that are in it at first cannot be lifted."""

    def __init__(self, rules: list[str]) -> None:
        self._rules, self._fixed = rules, len(rules)

    @property
    def added(self) -> list[str]:
        return self._rules[self._fixed :]

    def add(self, rules: Sequence[Clause], reader: Meanings, earlier: Talk) -> list[str]:
        """Gives each as it is kept, with its pronouns spelt out. Raises NotUnderstood, and then adds none."""
        texts = [in_words(draft_of(rule, reader, earlier=earlier), lasting=True) for rule in rules]
        for text in texts:
            try:
                understand(text, reader.world)
            except InputError as error:
                raise NotUnderstood(f"I cannot keep that as a rule: {error}") from None
        self._rules += [text for text in texts if text not in self._rules]
        return texts

    def lift(self, target: Target, reader: Meanings) -> tuple[str, bool] | None:
        """The latest rule that the target is about, and whether it, or that part of it, was lifted."""
        for index, rule in reversed(list(enumerate(self._rules))):
            try:
                rest = variants([[Lift(target)]], draft_of(parse(rule, reader.world), reader))[0].draft
            except Inapplicable:
                continue
            if index >= self._fixed:
                self._rules[index : index + 1] = [in_words(rest, lasting=True)] if rest.parts else []
            return rule, index >= self._fixed
        return None
