"""The ensemble, its roadmap and its replay buffer as one file."""

from __future__ import annotations

from pathlib import Path

import msgspec
import torch

from wayword.learning import saving
from wayword.teaching.exploring.continuous.ensemble import Ensemble
from wayword.teaching.exploring.continuous.knowledge import Knowledge
from wayword.teaching.exploring.continuous.roadmap import Roadmap

FORMAT = saving.Format("dynamics ensemble", 1)


class _Details(msgspec.Struct):
    signature: str
    widths: tuple[float, ...]
    links: list[tuple[int, int]]
    visits: list[int]
    final: list[int]


def save_knowledge(path: Path, known: Knowledge) -> None:
    roadmap = known.roadmap
    details = _Details(known.signature, known.widths, list(roadmap.links.edges), roadmap.visits, sorted(roadmap.final))
    tensors = {**known.model.state_dict(), "landmarks": roadmap.landmarks, "steps": known.steps}
    saving.save(path, FORMAT, tensors, msgspec.to_builtins(details))


def load_knowledge(path: Path) -> Knowledge:
    with saving.opened(path, FORMAT) as (tensors, header):
        details, landmarks, steps = msgspec.convert(header, _Details), tensors.pop("landmarks"), tensors.pop("steps")
        _, actions, _ = tensors["by_action"].shape
        model = Ensemble(tensors["origin"].flatten(), actions, torch.Generator())
        model.load_state_dict(tensors)
        roadmap = Roadmap(model.size)
        roadmap.landmarks, roadmap.visits, roadmap.final = landmarks.float(), details.visits, set(details.final)
        roadmap.links.add_nodes_from(range(len(details.visits)))
        roadmap.links.add_edges_from(details.links)
        if landmarks.shape != (len(details.visits), model.size) or len(roadmap.links) != len(details.visits):
            raise ValueError("its landmarks and their links do not agree")
        if steps.shape[1:] != (2 * model.size + 1,) or not ((steps[:, -1] >= 0) & (steps[:, -1] < actions)).all():
            raise ValueError("its steps do not fit its networks")
    return Knowledge(details.signature, details.widths, model, roadmap, steps.float())
