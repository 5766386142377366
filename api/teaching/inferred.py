"""An instruction that was inferred, and not said."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from wayword.logic.errors import InputError
from wayword.planning import DEFAULT_TIMEOUT, plan
from wayword.results import Option, Result
from wayword.teaching.lexicon_files import Source
from wayword.teaching.verbs import define
from wayword.worlds.world import World

MARGIN = 1.0  # an instruction whose log-probability is this near the best one's is its rival
MOST_RIVALS = 5


@dataclass(frozen=True)
class Inferred:
    """`rivals` account for what was seen about as well as `instruction` does."""

    instruction: str
    rivals: tuple[str, ...]
    taught_in: World = field(repr=False)
    reward: float | None = None  # where it was found by trying: its mean over the worlds
    episodes: int = 0

    @property
    def options(self) -> tuple[Option, ...]:
        return tuple(Option(str(n), text) for n, text in enumerate([self.instruction, *self.rivals], 1))

    def choose(self, answer: str) -> Inferred:
        """Settles on one of the `options`, by its id."""
        chosen = next((option for option in self.options if option.id == answer.strip()), None)
        if chosen is None:
            raise InputError(f"the answer {answer!r} fits none of the options: {', '.join(o.id for o in self.options)}")
        return replace(self, instruction=chosen.text, rivals=())

    def apply(self, world: World, *, guess: bool = False, timeout: float | None = DEFAULT_TIMEOUT) -> Result:
        """Plans it in another world. If a rival would do something else there, the result is a question."""
        options = self.options[:1] if guess else self.options
        results = {option: plan(option.text, world, guess=guess, timeout=timeout) for option in options}
        outcomes = {_outcome(result): option for option, result in reversed(results.items())}
        if len(outcomes) == 1:
            return results[options[0]]
        resume: Callable[[str], Result] = lambda answer: self.choose(answer).apply(world, timeout=timeout)  # noqa: E731
        differing = tuple(option for option in options if option in outcomes.values())
        return Result("question", "Which of these do you mean?", world, world, options=differing, resume=resume)

    def save(self, verb: str, out: Source) -> World:
        """Defines `verb` as the instruction, in a lexicon file. It must have no rivals left."""
        if self.rivals:
            raise InputError(f'"{self.instruction}" could also be "{self.rivals[0]}": show more, or choose one')
        return define(f"To {verb}, {self.instruction}.", self.taught_in, out=out)


def _outcome(result: Result) -> object:
    return result.status, frozenset(result.world.facts), result.options
