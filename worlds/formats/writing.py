"""A world as it is now, written so that loading it gives the same world."""

import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError
from wayword.logic.formulas import DAY
from wayword.worlds.files import write_text
from wayword.worlds.formats.documents import MAX_YAML_CHARACTERS
from wayword.worlds.formats.loading import FORMAT_VERSION, Source
from wayword.worlds.house.model import PROFILE, House
from wayword.worlds.house.spec import OUT_OF_ORDER, HouseSpec, Lift, Passage, Thing
from wayword.worlds.world import Entity, World


def save_world(world: World, path: Source) -> None:
    """The file's ending picks the format: .yaml, .yml, .json or .graphml."""
    target = Path(path)
    match target.suffix.lower():
        case ".json":
            text = _json_text(world_data(world, target.parent))
        case ".yaml" | ".yml":
            from wayword.worlds.formats.yaml_text import yaml_text

            text = yaml_text(world_data(world, target.parent))
            if len(text) > MAX_YAML_CHARACTERS:
                raise InputError(f"{path}: this world is too large to be read back from YAML; save it as .json")
        case ".graphml":
            if not isinstance(world, House):
                raise InputError(f"{path}: GraphML cannot hold a PDDL world's actions; save it as .yaml or .json")
            from wayword.worlds.formats.graphs import graphml_text

            text = graphml_text(world)
        case _:
            raise InputError(f"{path}: a world is saved as .yaml, .json or .graphml; end the name with one of those")
    write_text(target, text)


def world_data(world: World, folder: Path | None = None) -> dict[str, Any]:
    """The world as plain data. Given the `folder` that it will lie in, a lexicon file is named from there."""
    data: dict[str, Any] = {"version": FORMAT_VERSION}
    data |= _house_data(world.spec()) if isinstance(world, House) else _pddl_data(world)
    if world.clock_is_set:
        data["now"] = _time_text(world.clock)
    if world.rules:
        data["rules"] = list(world.rules)
    if lexicon := world.lexicon_source:
        if Path(lexicon).is_file():
            file = Path(lexicon).resolve()
            is_beside = folder is not None and file.is_relative_to(folder.resolve())
            lexicon = os.path.relpath(file, Path(folder or "").resolve()) if is_beside else str(file)
        data["lexicon"] = lexicon
    return data


def _pddl_data(world: World) -> dict[str, Any]:
    from wayword.worlds.pddl.writer import world_as_pddl

    domain, problem = world_as_pddl(world)
    return {"pddl": {"domain": domain, "problem": problem}}


def _house_data(spec: HouseSpec) -> dict[str, Any]:
    data: dict[str, Any] = {
        "rooms": {name: {**_entity_data(room), **spec.room_states.get(name, {})} for name, room in spec.rooms.items()},
        "passages": [_passage_data(passage, spec) for passage in spec.passages],
        "things": {name: _thing_data(thing) | {"traits": list(thing.traits)} for name, thing in spec.things.items()},
        "robot": _robot_data(spec),
    }
    if spec.lifts:
        data["lifts"] = {name: _lift_data(lift) for name, lift in spec.lifts.items()}
    if spec.skills:
        from wayword.worlds.house.skills import skill_data

        data["skills"] = {skill.name: skill_data(skill) for skill in spec.skills}
    if spec.speaker != PROFILE.speaker:
        data["speaker"] = spec.speaker
    return data


def _time_text(clock: float) -> str:
    minutes, seconds = divmod(round(clock, 3) % DAY, 60)
    text = f"{int(minutes // 60):02}:{int(minutes % 60):02}"
    return f"{text}:{seconds:06.3f}".rstrip("0").removesuffix(".") if seconds else text


def _robot_data(spec: HouseSpec) -> dict[str, Any]:
    optional = {
        "at": spec.robot_at,
        "wearing": list(spec.wearing) or None,
        "leading": spec.leading,
        "opened": spec.ajar,
        "called": spec.called,
        "payload": spec.payload,
        "battery": spec.battery and max(spec.battery, 0),  # rounding may leave it a hair below
        "drain": spec.drain or None,
        "speed": None if spec.speed == 1 else spec.speed,
    }
    stated = {key: value for key, value in optional.items() if value is not None}
    return {"in": spec.robot_in, "hands": spec.hands, "holding": spec.held, **stated}


def _lift_data(lift: Lift) -> dict[str, Any]:
    times = {"call_seconds": lift.call_seconds, "floor_seconds": lift.floor_seconds}
    fault = {OUT_OF_ORDER: True} if lift.out_of_order else {}
    return {**_entity_data(lift.entity), "stops": list(lift.stops), **times, **fault}


def _passage_data(passage: Passage, spec: HouseSpec) -> dict[str, Any]:
    length = {"length": passage.length} if passage.length != 1 else {}
    flags = {key: True for key in ("one_way", "self_closing", "blocked") if getattr(passage, key)}
    door = {"door": passage.door, **_thing_data(spec.doors[passage.door])} if passage.door else {}
    return {"between": list(passage.between), **length, **door, **flags, **_attribute_data(passage.attributes)}


def _thing_data(thing: Thing) -> dict[str, Any]:
    optional = {thing.preposition: thing.holder, "key": thing.key, "next_to": list(thing.next_to)}
    return {**_entity_data(thing.entity), **{key: value for key, value in optional.items() if value}, **thing.states}


def _entity_data(entity: Entity) -> dict[str, Any]:
    return {
        "type": entity.type,
        **({"aka": list(entity.aka)} if entity.aka else {}),
        **_attribute_data(entity.attributes),
    }


def _attribute_data(attributes: Mapping[str, Any]) -> dict[str, Any]:
    return {key: list(value) if isinstance(value, tuple) else value for key, value in attributes.items()}


def _json_text(data: dict[str, Any]) -> str:
    """One room, passage or thing a line, so that the file can be read and compared."""
    dump = json.JSONEncoder(ensure_ascii=False).encode

    def section(value: Any) -> str:
        if isinstance(value, dict) and value:
            return "{\n" + ",\n".join(f"    {dump(key)}: {dump(item)}" for key, item in value.items()) + "\n  }"
        if isinstance(value, list) and value:
            return "[\n" + ",\n".join(f"    {dump(item)}" for item in value) + "\n  ]"
        return dump(value)

    return "{\n" + ",\n".join(f"  {dump(key)}: {section(value)}" for key, value in data.items()) + "\n}\n"
