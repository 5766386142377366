"""A trained model: which thing moves, and where to."""

from __future__ import annotations

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import torch
from torch import Tensor, nn

from wayword.learning import saving
from wayword.learning.training import one_thread
from wayword.placement.batching import UNKNOWN, Case, batch_scenes, batch_words
from wayword.placement.layout import Scale, lay_out, thing_features
from wayword.placement.mentions import Sentence, mendings
from wayword.placement.potentials import Potentials
from wayword.placement.symmetry import Symmetry
from wayword.placement.tabletop import Point, Tabletop

FORMAT = saving.Format("placement model", 1)
NEAR = 0.5  # in spacings: places this close count as one
FREE = 0.8  # in spacings: any closer to another thing, and the two would touch
LIKELIEST = 200  # places, which hold nearly all of the chance


@dataclass(frozen=True, slots=True)
class Placement:
    thing: str
    to: Point
    belief: float  # that this thing is meant, and a place within half a spacing of this one
    pushed: float  # how many spacings it lies from where the words alone point, as when that place is taken


def case_of(sentence: Sentence, table: Tabletop, features: Tensor, scale: Scale) -> Case:
    rows = [list(table.positions).index(thing) for thing in sentence.named]
    positions = scale.inward([table.positions[thing] for thing in sentence.named], table)
    return Case(sentence, torch.from_numpy(positions), features[rows])


def numbered(words: Sequence[str]) -> dict[str, int]:
    return {word: number for number, word in enumerate(words, UNKNOWN + 1)}


@dataclass(frozen=True, slots=True)
class Experience:
    """What a model keeps of its training, besides the weights."""

    words: list[str]
    wordings: list[str]
    surfaces: list[str]
    scale: Scale


class Placer:
    def __init__(self, experience: Experience, members: Sequence[Potentials]) -> None:
        self.experience, self.scale, self.members = experience, experience.scale, members
        self._numbers = numbered(experience.words)

    def save(self, path: str | os.PathLike[str]) -> None:
        details = {"members": len(self.members), "experience": msgspec.to_builtins(self.experience)}
        saving.save(Path(path), FORMAT, nn.ModuleList(self.members).state_dict(), details)

    def place(self, text: str, table: Tabletop) -> Placement | None:
        """None if the text names nothing on the table. It does not ask whether the text is a request."""
        sentence = table.names.link(text)
        if not sentence.named:
            return None
        case = case_of(sentence, table, thing_features(table, self.scale), self.scale)
        slips = {word: self._numbers[meant] for word in sentence.words if (meant := self.respelt(word))}
        batch = batch_words([case], [Symmetry()], self._numbers | slips)
        with torch.inference_mode(), one_thread():
            readings = [(member, member.encode(batch)) for member in self.members]
            which = torch.cat([member.which(batch, encoded) for member, encoded in readings]).exp().mean(0)
            moving = which.argmax()
            layout = lay_out(table, sentence.named[moving], self.scale)
            scenes = batch_scenes([layout])
            found = [member.where(batch, encoded, moving[None], scenes) for member, encoded in readings]
            places, chances = torch.cat([self.scale.grid(), layout.slots]), torch.cat(found).exp().mean(0)
            place = least_expected_distance(places, chances, layout.others)
            belief = which[moving] * chances[(places - place).norm(dim=1) < NEAR].sum()
            wider = self.scale.axes(margin=1.5)
            worded = [member.worded(batch, encoded, moving[None], scenes, wider)[0] for member, encoded in readings]
            pushed = (torch.cartesian_prod(*wider)[torch.cat(worded).mean(0).argmax()] - place).abs().max()
        return Placement(sentence.named[moving], self.scale.outward(place, table), float(belief), float(pushed))

    def respelt(self, word: str) -> str | None:
        """The word of the training texts that this is a slip of."""
        return None if word in self._numbers else next(iter(mendings(word, self.experience.words)), None)


def load_placer(path: str | os.PathLike[str]) -> Placer:
    with saving.opened(Path(path), FORMAT) as (tensors, details):
        experience, count = msgspec.convert(details["experience"], Experience), msgspec.convert(details["members"], int)
        scale = experience.scale
        if not (0 < count <= len(tensors) and all(0 < size < math.inf for size in (scale.spacing, *scale.reach))):
            raise ValueError("a setting is out of range")
        members = [Potentials(len(experience.words), scale) for _ in range(count)]
        nn.ModuleList(members).eval().load_state_dict(tensors)
    return Placer(experience, members)


def least_expected_distance(places: Tensor, chances: Tensor, taken: Tensor) -> Tensor:
    """The geometric median of the places, or the free place that comes nearest to being that."""
    chances, likeliest = chances.topk(LIKELIEST)
    likely = places[likeliest]
    median = chances @ likely / chances.sum()
    for _ in range(12):  # Weiszfeld's iteration
        pulls = chances / (likely - median).norm(dim=1).clamp(min=1e-4)
        median = pulls @ likely / pulls.sum()
    choices = torch.cat([places, median[None]])
    is_taken = (torch.cdist(choices, taken, p=torch.inf) < FREE).any(1)
    return choices[(torch.cdist(choices, likely) @ chances + 1e3 * is_taken).argmin()]
