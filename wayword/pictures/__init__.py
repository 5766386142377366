"""Pictures of a world, or of a result's plan in its world."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import Protocol

from wayword.logic.errors import InputError
from wayword.logic.formulas import And, Does, Step
from wayword.pictures.drawing import Drawing
from wayword.pictures.house_scene import Floor, floor_of, floors, house_scene
from wayword.pictures.markup import element, escaped
from wayword.pictures.pddl_scene import pddl_scene
from wayword.pictures.scenes import Change
from wayword.planner.replay import Replay
from wayword.worlds.domain import GroundAction
from wayword.worlds.files import sealed, write_text
from wayword.worlds.house.model import House
from wayword.worlds.world import World

__all__ = ["FORMATS", "Picture", "floor_of", "floors", "picture_format"]

FORMATS = (".svg", ".html")


class Planned(Protocol):
    """What a picture needs of a `Result`."""

    @property
    def start(self) -> World: ...
    @property
    def status(self) -> str: ...
    @property
    def message(self) -> str: ...
    @property
    def reading(self) -> str: ...
    @property
    def steps(self) -> tuple[Step, ...]: ...
    @property
    def actions(self) -> tuple[GroundAction, ...]: ...
    def step_texts(self) -> list[str]: ...


class Picture:
    def __init__(self, subject: World | Planned, *, title: str | None = None, floor: Floor | None = None) -> None:
        """With a `floor`, one of `floors(world)`, only the rooms on that floor are drawn."""
        if isinstance(subject, World):
            world, changes, said = subject, [], ""
        else:
            world, changes = subject.start, list(_changes(subject))
            said = subject.reading if subject.status == "plan" else subject.message
        self._title, self._subtitle = (title, said) if title else (said or world.name, "")
        self._captions = [change.caption for change in changes]
        if floor is not None and floor not in floors(world):
            listed = ", ".join(map(str, floors(world)))
            raise InputError(
                f"there is no floor {floor!r}: {f'the floors are {listed}' if listed else 'no room has one'}"
            )
        scene = house_scene(world, changes, floor) if isinstance(world, House) else pddl_scene(world, changes)
        self._drawing = Drawing(scene)

    def svg(self) -> str:
        """The starting state, with the route and the steps."""
        return self._drawing.still(self._title, self._subtitle) + "\n"

    def map(self) -> str:
        """The rooms alone as SVG, with no heading and no list of steps, to put in a page of one's own."""
        return self._drawing.bare(self._title)

    def html(self) -> str:
        """One page, needing no other file, that steps through the plan."""
        steps = (
            f"<li><b>{number or ''}</b>{escaped(caption)}</li>"
            for number, caption in enumerate(["At the start", *self._captions])
        )
        return Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
            title=escaped(self._title),
            subtitle=escaped(f"{self._subtitle} {self._drawing.note}".strip()),
            picture=self._drawing.stepped(self._title),
            steps="\n".join(steps),
            hidden="" if self._captions else "hidden",
        )

    def save(self, path: str | os.PathLike[str]) -> None:
        write_text(path, sealed(self.svg() if picture_format(path) == ".svg" else self.html(), "<!-- {} -->"))

    def _repr_html_(self) -> str:
        if not self._captions:
            return self.svg()
        style = "width: 100%; height: 620px; border: 1px solid #dcd7cb; border-radius: 8px"
        return element("iframe", srcdoc=self.html(), sandbox="allow-scripts", style=style, title=self._title)


def picture_format(path: str | os.PathLike[str]) -> str:
    if (suffix := Path(path).suffix.lower()) not in FORMATS:
        raise InputError(f"{path}: a picture is saved as {' or '.join(FORMATS)}; end the name with one of those")
    return suffix


def _changes(result: Planned) -> Iterator[Change]:
    run = Replay(result.start.for_goal(And(tuple(Does(step.action, step.args) for step in result.steps))))
    for action, step, caption in zip(result.actions, result.steps, result.step_texts(), strict=True):
        names = tuple(arg for arg in step.args if arg in result.start.objects)
        yield Change(caption, names, run.take(action))
