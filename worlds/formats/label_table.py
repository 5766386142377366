"""The table that gives a scene graph's numbered labels their names."""

import csv
import warnings
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError, suggestion
from wayword.worlds.files import read_text
from wayword.worlds.formats import values
from wayword.worlds.formats.documents import parse_document
from wayword.worlds.formats.faults import Fault, Place, wrong_type

LabelSource = str | PathLike[str] | Mapping[Any, Any]

_SECTIONS = ("objects", "rooms", "robot_in")


@dataclass(frozen=True, slots=True)
class Labels:
    objects: dict[str, str] = field(default_factory=dict)
    rooms: dict[str, str] = field(default_factory=dict)
    robot_in: str | None = None

    def start(self, rooms: Collection[str], shown: str | None) -> str:
        """The room that the table names, else the one that the file has `shown`, else the first, with a warning."""
        if self.robot_in is not None and self.robot_in not in rooms:
            listed = f"; the rooms are {', '.join(islice(rooms, 12))}{', ...' * (len(rooms) > 12)}"
            hint = suggestion(self.robot_in, rooms) or listed
            raise Fault((), f"the label table's 'robot_in' is {self.robot_in!r}, which is no room here{hint}")
        start = self.robot_in or shown or next(iter(rooms))
        if not (self.robot_in or shown) and len(rooms) > 1:
            advice = "to choose, give --labels a file with robot_in: ROOM"
            warnings.warn(
                f"the file does not say where the robot is, so it starts in {start!r}; {advice}", stacklevel=1
            )
        return start


def read_labels(source: LabelSource | None) -> Labels:
    if source is None:
        return Labels()
    if isinstance(source, Mapping):
        try:
            return _labels(dict(source))
        except Fault as fault:
            raise InputError(f"labels: {fault}") from None
    if (path := Path(source)).suffix.lower() in (".csv", ".tsv"):
        return Labels(_csv_names(path))
    document = parse_document(read_text(path), path)
    with document.blamed():
        return _labels(document.data)


def label_names(table: object, place: Place) -> dict[str, str]:
    """Read `{5: chair}`, `[[5, chair]]`, `[{label: 5, name: chair}]` or a list of names counted from 0."""
    if isinstance(table, dict):
        return {_label(key, place): values.name(name, (*place, str(key))) for key, name in table.items() if name}
    names = {}
    for index, row in enumerate(values.items(table, place, "a table of label numbers and names")):
        match row:
            case {"label": label, "name": name} | {"id": label, "name": name} | [label, name]:
                pass
            case _:
                label, name = index, row
        if name:
            names[_label(label, (*place, index))] = values.name(name, (*place, index))
    return names


def _labels(data: object) -> Labels:
    if isinstance(data, dict) and "label_names" in data:
        others = {key: data[key] for key in _SECTIONS if key in data}
        names = label_names(data["label_names"], ("label_names",))
        table = _labels(others) if others else Labels()
        return replace(table, objects=names | table.objects)
    if not isinstance(data, dict) or data.keys().isdisjoint(_SECTIONS):
        return Labels(label_names(data, ()))
    for key in map(str, data.keys() - _SECTIONS):
        raise Fault((key,), f"expected one of {', '.join(_SECTIONS)}{suggestion(key, _SECTIONS)}")
    start = values.name(data["robot_in"], ("robot_in",)) if data.get("robot_in") else None
    return Labels(label_names(data.get("objects"), ("objects",)), label_names(data.get("rooms"), ("rooms",)), start)


def _label(value: object, place: Place) -> str:
    if not (digits := str(value).strip().removesuffix(".0")).isdecimal():  # as pandas writes a column with gaps
        raise wrong_type(place, "a label number", value)
    return digits.lstrip("0") or "0"


def _csv_names(path: Path) -> dict[str, str]:
    lines = read_text(path).splitlines(keepends=True)
    rows = csv.reader(lines, delimiter=max(",;\t", key="".join(lines[:1]).count))
    names = {}
    try:
        header = [column.strip().lower() for column in next(rows, [])]
        number_column = next((column for column in ("label", "id") if column in header), None)
        if number_column is None or "name" not in header:
            raise Fault((), "expected a header with the columns 'name' and either 'label' or 'id'")
        for row in (dict(zip(header, cells, strict=False)) for cells in rows):
            if row.get("name", "").strip():
                names[_label(row.get(number_column), ())] = values.name(row["name"], ())
    except (Fault, csv.Error) as error:
        raise InputError(f"{path}, line {max(rows.line_num, 1)}: {error}") from None
    if not names:
        raise InputError(f"{path}: no row has a name")
    return names
