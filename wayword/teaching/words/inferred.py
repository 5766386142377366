"""An instruction that was inferred, and not said."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field, replace

from wayword.logic.errors import InputError
from wayword.planner.replay import Replay
from wayword.planning import DEFAULT_TIMEOUT, plan
from wayword.results import Option, Result
from wayword.teaching.words.by_definition import define
from wayword.teaching.words.deeds import Act
from wayword.teaching.words.explaining import Example
from wayword.teaching.words.lexicon_files import Source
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
        for result in results.values():
            if all(_will_do_for(result, other) for other in results.values()):
                return result

        def resume(answer: str) -> Result:
            return self.choose(answer).apply(world, timeout=timeout)

        return Result("question", "Which of these do you mean?", world, world, options=options, resume=resume)

    def save(self, verb: str, out: Source) -> World:
        """Defines `verb` as the instruction, in a lexicon file. It must have no rivals left."""
        if self.rivals:
            raise InputError(f'"{self.instruction}" could also be "{self.rivals[0]}": show more, or choose one')
        return define(f"To {verb}, {self.instruction}.", self.taught_in, out=out)


def _will_do_for(result: Result, other: Result) -> bool:
    """Whether it does what the other asks, and no more: to wash the red mug is one way to wash a mug."""
    if result.status != "plan" or other.status != "plan" or other.formula is None:
        return (result.status, result.options) == (other.status, other.options)
    run = Replay(result.start)
    for action in result.actions:
        run.take(action)
    return run.trace.holds(other.formula) and _work(result) == _work(other)


def _work(result: Result) -> Counter[Act]:
    shown = Example(result.start, result.world)
    return Counter(deed.act for deed in shown.deeds if not shown.is_trivial(deed))
