"""The baseline follower: it picks one action at a time from what it sees, and tracks how far it has read.

After Mei et al. (2016), with the moving pointer of Branavan et al. (2009) made soft.
"""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from wayword.grounding.pragmatics import Scored, log_sum
from wayword.routes.maps.route_map import Path, Pose, RouteMap
from wayword.routes.maps.sights import POSE_SHAPES, POSE_SLOTS, STRETCH_SHAPES, STRETCH_SLOTS
from wayword.routes.models.decoding_beam import State, beam_search
from wayword.routes.models.embedding import DROPOUT, KnownMarks, Scenery, SentenceEncoder, few_marks
from wayword.routes.route_words import Sentence, Text

STOP, MOST_ACTIONS = 0, 40
LOOKING_BACK = 0.1  # how much of its weight a word keeps once the reading position has passed it


class SequenceFollower(nn.Module):
    def __init__(self, words: Sequence[str], marks: Sequence[str], width: int = 64) -> None:
        super().__init__()
        self.encoder, self.marks, self.width = SentenceEncoder(words, width), KnownMarks(marks), width
        self.names = nn.Linear(width, len(self.marks))
        self.keys, self.values = nn.Linear(2 * width, width), nn.Linear(2 * width, width)
        self.matching = nn.Linear(POSE_SLOTS, width)
        self.blinking = nn.Dropout(0.5)
        self.memory = nn.GRUCell(POSE_SHAPES + STRETCH_SHAPES + width, width)
        self.deciding = nn.Sequential(nn.Linear(2 * width, 2 * width), nn.ReLU(), nn.Dropout(DROPOUT))
        self.output = nn.Linear(2 * width, STRETCH_SHAPES + STRETCH_SLOTS)

    def forward(self, sentences: Sequence[Sentence], route_map: RouteMap, paths: Sequence[Path]) -> Tensor:
        """The log-probability of each path's actions."""
        shown = [torch.tensor(_choices(route_map, path)) for path in paths]
        reading = self._read(sentences, route_map)
        state, total = self._start(route_map, [path.start for path in paths], reading), torch.zeros(len(paths))
        for choices in pad_sequence(shown, padding_value=-1):
            chances, state = self._step(state, reading, route_map)
            total = total + chances.gather(1, choices.clamp(min=0)[:, None])[:, 0] * (choices >= 0)
            state = _choose(route_map, state, choices.clamp(min=0))
        return total

    @torch.no_grad()
    def follow(self, text: Text, route_map: RouteMap, start: Pose, *, beam: int) -> Pose:
        """Where the text leads. A beam of 1 uses only what is in sight; a wider one tries ways out on the map."""
        beliefs = {start: 0.0}
        for sentence in text:
            arrivals: dict[Pose, list[float]] = {}
            reading = self._read([sentence], route_map)
            for pose, score in beliefs.items():
                for end in self._ends(reading, route_map, pose, beam):
                    arrivals.setdefault(end.item, []).append(score + end.score)
            ranked = sorted(((log_sum(scores), pose) for pose, scores in arrivals.items()), reverse=True)
            beliefs = {pose: score for score, pose in ranked[:beam]}
        return next(iter(beliefs))

    def _ends(self, reading: State, route_map: RouteMap, start: Pose, beam: int) -> list[Scored[Pose]]:
        ends = []
        for found in beam_search(
            self._start(route_map, [start], reading),
            lambda state: self._step(state, reading, route_map),
            lambda state, choices: _choose(route_map, state, choices),
            stop=STOP,
            width=beam,
            longest=MOST_ACTIONS,
        ):
            pose = start
            for choice in found.item:
                pose = route_map.stretches[_actions(route_map, pose)[choice]].target
            ends.append(Scored(pose, found.score))
        return ends

    def _read(self, sentences: Sequence[Sentence], route_map: RouteMap) -> State:
        words, contexts, present = self.encoder(sentences)
        names = 2 * few_marks(self.names(words)[..., self.marks.numbers(Scenery.of(route_map))])
        return names, self.keys(contexts), self.values(contexts), present

    def _start(self, route_map: RouteMap, starts: Sequence[Pose], reading: State) -> State:
        """The last stretch taken, the decoder's memory, what it last read, and the reading position."""
        position = torch.zeros(reading[-1].shape).index_fill(1, torch.tensor(0), 1.0)
        blank = torch.zeros(len(starts), self.width)
        return torch.tensor([route_map.number[start] for start in starts]), blank, blank, position

    def _step(self, state: State, reading: State, route_map: RouteMap) -> tuple[Tensor, State]:
        (last, hidden, heard, position), (names, keys, values, present) = state, reading
        scenery = Scenery.of(route_map)
        poses = scenery.targets[last]
        seen = scenery.poses[poses]
        hidden = self.memory(
            torch.cat([self.blinking(seen[:, -POSE_SHAPES:]), scenery.stretches[last, -STRETCH_SHAPES:], heard], 1),
            hidden,
        )
        matches = self.matching(names @ seen[:, :-POSE_SHAPES].view(len(seen), POSE_SLOTS, -1).mT)
        affinity = ((keys + matches) @ hidden[..., None])[..., 0] / self.width**0.5
        position = (affinity + (position.cumsum(1) + LOOKING_BACK).log()).masked_fill(~present, -torch.inf).softmax(1)
        heard = (position[:, None] @ (values + matches).relu())[:, 0]
        wishes = self.output(self.deciding(torch.cat([hidden, heard], 1)))
        sought = wishes[:, STRETCH_SHAPES:, None] * (position[:, None] @ names)
        actions = _action_table(route_map)[poses]
        scores = scenery.stretches[actions] @ torch.cat([sought.flatten(1), wishes[:, :STRETCH_SHAPES]], 1)[..., None]
        return scores[..., 0].masked_fill(actions < 0, -torch.inf).log_softmax(1), (last, hidden, heard, position)


def _actions(route_map: RouteMap, pose: Pose) -> list[int]:
    """The stretches that are single actions: stop (the first), a quarter turn, or a step."""
    stretches = route_map.stretches
    return [one for one in route_map.leaving[pose] if len(stretches[one].places) < 2 and stretches[one].turn != 180]


def _action_table(route_map: RouteMap) -> Tensor:
    if "actions" not in route_map.shared:
        rows = [torch.tensor(_actions(route_map, pose)) for pose in route_map.poses]
        route_map.shared["actions"] = pad_sequence(rows, batch_first=True, padding_value=-1)
    table: Tensor = route_map.shared["actions"]
    return table


def _choose(route_map: RouteMap, state: State, choices: Tensor) -> State:
    return _action_table(route_map)[Scenery.of(route_map).targets[state[0]], choices], *state[1:]


def _choices(route_map: RouteMap, path: Path) -> list[int]:
    pose, choices = path.start, []
    for stretch in route_map.stretches_along(path):
        waypoints = [Pose(place, stretch.target.heading) for place in stretch.places] or [stretch.target]
        for target in [route_map.turned(pose, 90)] * (stretch.turn == 180) + waypoints:
            choices.append([route_map.stretches[one].target for one in _actions(route_map, pose)].index(target))
            pose = target
    return [*choices, STOP]
