"""Picks the reader for a file, by its name and its content."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError, suggestion
from wayword.worlds.files import read_text
from wayword.worlds.formats import values
from wayword.worlds.formats.documents import parse_document, plain_data
from wayword.worlds.formats.faults import Fault, wrong_type
from wayword.worlds.formats.label_table import LabelSource, read_labels
from wayword.worlds.house.keys import refuse_unknown_keys
from wayword.worlds.house.model import build_house
from wayword.worlds.house.schema import read_house
from wayword.worlds.pddl.parser import parse_pddl, read_pddl
from wayword.worlds.world import World

FORMAT_VERSION = 1
Source = str | os.PathLike[str]

_EXAMPLES = Path(__file__).parent.with_name("examples")
_PDDL_START = re.compile(r"(?:\s|;.*)*+\(\s*define\s*\(\s*(domain)?", re.IGNORECASE)
_XML_START = re.compile(r"\s*<(?!<)")
_LABELS_UNUSED = (
    "a label table is only for Spark-DSG, VirtualHome, ProcTHOR and Open-RMF files, and this is none of those"
)


def example_names() -> list[str]:
    return sorted(path.stem for path in _EXAMPLES.glob("*.yaml"))


def load_world(
    source: Source | Mapping[str, Any],
    *,
    domain: Source | None = None,
    lexicon: Source | None = None,
    labels: LabelSource | None = None,
) -> World:
    """Read a world from a file, from a mapping with what a file would hold, or a bundled example by its name.

    With `domain`, the file is a PDDL problem. `labels` names the numbered labels of a Spark-DSG scene graph.
    """
    if isinstance(source, Mapping):
        if domain is not None:
            raise InputError("with a PDDL domain, the world is a problem file, not a mapping")
        world = _read_mapping(source, labels)
    elif not isinstance(source, str | os.PathLike):
        raise InputError(f"a world is a file's name, an example's name or a mapping, not a {type(source).__name__}")
    elif domain is None:
        world = _read(_located(source), labels)
    elif labels is None:
        world = read_pddl(domain, source)
    else:
        raise InputError(f"{source}: {_LABELS_UNUSED}")
    return world if lexicon is None else replace(world, lexicon_source=os.fspath(lexicon))


def world_from_data(data: dict[str, Any], name: str, folder: Path) -> World:
    """The house format, or a saved PDDL world. A lexicon file that it names is looked for in `folder`."""
    values.check_version(data, FORMAT_VERSION)
    world = _saved_pddl(data) if "pddl" in data else build_house(read_house(data, name))
    if not data.get("lexicon"):
        return world
    lexicon = values.text(data["lexicon"], ("lexicon",))
    beside = folder / lexicon
    return replace(world, lexicon_source=str(beside.resolve()) if _is_file(beside) else lexicon)


def world_from_rewritten(data: dict[str, Any], name: str, folder: Path) -> World:
    """For data that was rewritten from another format, whose places match no line of the file."""
    try:
        return world_from_data(data, name, folder)
    except Fault as fault:
        raise Fault((), str(fault)) from None


def _located(source: Source) -> Path:
    path = Path(source)
    if path.suffix or len(path.parts) > 1 or _is_file(path):
        return path
    if path.name in (examples := example_names()):
        return _EXAMPLES / f"{path.name}.yaml"
    hint = suggestion(path.name, examples) or f"; the examples are {', '.join(examples)}"
    raise InputError(f"{source}: no such file or bundled example{hint}")


def _is_file(path: Path) -> bool:
    return os.path.exists(path) and not os.path.isdir(path)  # noqa: PTH110, PTH112 (pathlib raises on a long name)


def _read(path: Path, labels: LabelSource | None) -> World:
    if path.suffix.lower() == ".sparkdsg":
        raise InputError(
            f"{path}: this is Spark-DSG's binary form; save the graph as JSON, with graph.save('map.json')"
        )
    text = read_text(path, errors="surrogateescape" if path.suffix.lower() == ".pddl" else "strict")
    if pddl := _PDDL_START.match(text):
        if pddl[1]:
            raise InputError(
                f"{path}: this is a PDDL domain, with no objects or starting state. "
                "Give it as --domain, and a PDDL problem as --world"
            )
        raise InputError(f"{path}: this is a PDDL problem: give its domain too, with --domain (in Python, domain=)")
    if _XML_START.match(text):
        if labels is not None:
            raise InputError(f"{path}: {_LABELS_UNUSED}")
        from wayword.worlds.formats.graphs import read_graphml

        return read_graphml(text, path)
    document = parse_document(text, path)
    with document.blamed():
        if not isinstance(document.data, dict):
            raise wrong_type((), "a world, with sections such as 'rooms', 'things' and 'robot'", document.data)
        return _from_any_data(document.data, path.stem, path.parent, labels)


def _read_mapping(source: Mapping[str, Any], labels: LabelSource | None) -> World:
    try:
        return _from_any_data(plain_data(source), "world", Path(), labels)
    except Fault as fault:
        raise InputError(f"the world: {fault}") from None


def _from_any_data(data: dict[str, Any], name: str, folder: Path, labels: LabelSource | None) -> World:
    if rewritten := _rewritten(data, labels):
        return world_from_rewritten(rewritten, name, folder)
    return world_from_data(data, name, folder)


def _rewritten(data: dict[str, Any], labels: LabelSource | None) -> dict[str, Any] | None:
    """Another tool's file in the house format; None for a file of our own."""
    if "nodes" in data and data.keys() & {"layer_ids", "layer_keys", "SPARK_DSG_header"}:
        from wayword.worlds.formats.spark_dsg import house_from_spark_dsg

        return house_from_spark_dsg(data, read_labels(labels))
    is_ours = bool(data.keys() & {"things", "passages", "robot", "pddl"})
    if not is_ours and (house := _from_simulator(data, labels)):
        return house
    if labels is not None:
        raise Fault((), _LABELS_UNUSED)
    if is_ours:
        return None
    if "nodes" in data:
        from wayword.worlds.formats.scene_graphs import house_from_node_link

        return house_from_node_link(data)
    from wayword.worlds.formats.pyrobosim_file import house_from_pyrobosim, is_pyrobosim

    return house_from_pyrobosim(data, is_file=True) if is_pyrobosim(data) else None


def _from_simulator(data: dict[str, Any], labels: LabelSource | None) -> dict[str, Any] | None:
    from wayword.worlds.formats import open_rmf, procthor, virtualhome

    graph = data["init_graph"] if isinstance(data.get("init_graph"), dict) else data  # as VirtualHome's tasks have it
    if virtualhome.is_virtualhome(graph):
        return virtualhome.house_from_virtualhome(graph, read_labels(labels))
    if procthor.is_procthor(data):
        return procthor.house_from_procthor(data, read_labels(labels))
    if open_rmf.is_open_rmf(data):
        return open_rmf.house_from_open_rmf(data, read_labels(labels))
    return None


def _saved_pddl(data: dict[str, Any]) -> World:
    refuse_unknown_keys(data, (), ("pddl", "rules", "now", "lexicon", "version"), "section")
    texts = values.mapping(data["pddl"], ("pddl",))
    domain, problem = (values.text(texts.get(part), ("pddl", part)) for part in ("domain", "problem"))
    try:
        world = parse_pddl(domain, problem)
    except InputError as error:
        raise Fault(("pddl",), str(error)) from None
    if (now := values.time_of_day(data.get("now"), ("now",))) is not None:
        world = replace(world, clock=now, clock_is_set=True)
    return replace(world, rules=values.sentences(data.get("rules"), ("rules",)))
