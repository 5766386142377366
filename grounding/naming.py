"""Objects in English, for readings, questions and explanations."""

from __future__ import annotations

from collections.abc import Collection

from wayword.grounding.scene import Scene
from wayword.worlds.house import House

_STATES = {"switched_on": ("on", "off"), "open": ("open", "closed"), "clean": ("clean", "dirty")}
_STATES |= {state: (state, f"not {state}") for state in ("locked", "hot", "cold", "sliced")}
_ADJECTIVE_ORDER = {"size": 0, "color": 2, "colour": 2, "material": 3}
_MOST_RIVALS = 200


class Namer:
    def __init__(self, scene: Scene) -> None:
        self._world, self._things = scene.world, scene.lexicon.things
        self._names = scene.lexicon.entries.names
        self._known: dict[str, str] = {}

    def short(self, name: str) -> str:
        """ "the red mug" if that is enough to tell it from all others, else its own name."""
        if name not in self._known:
            self._known[name] = self._short(name)
        return self._known[name]

    def _short(self, name: str) -> str:
        entity = self._world.entities.get(name)
        if entity is None:
            return f"the {self._names[name][0]}" if " " in self._names.get(name, [""])[0] else name
        rivals = self._things.strictly(entity.type)
        if ("person", name) in self._world.facts or "_" in name or "'" in name or name.startswith(("my ", "the ")):
            return name
        if not name[-1].isdigit() and (name.lower() != entity.type or len(rivals) == 1):
            return f"the {name}"
        if name.rstrip("0123456789 _-").lower() != entity.type.lower() or len(rivals) > _MOST_RIVALS:
            return name
        if len(rivals) == 1:
            return f"the {entity.type}"
        for attribute, value in entity.attributes.items():
            unique = sum(self._world.entities[rival].attributes.get(attribute) == value for rival in rivals) == 1
            if unique and isinstance(value, str):
                return (
                    f"{_possessive(value)} {entity.type}"
                    if attribute == "owner"
                    else f"the {_adjective(value)} {entity.type}"
                )
        return name

    def among(self, name: str, rivals: Collection[str]) -> str:
        """An option of a question: "the red mug on the counter", with any state that sets it apart."""
        world = self._world
        entity = world.entities.get(name)
        if entity is None or not isinstance(world, House) or ("person", name) in world.facts:
            return self.short(name)
        attributes = sorted(entity.attributes.items(), key=lambda item: _ADJECTIVE_ORDER.get(item[0], 1))
        said = [_adjective(value) for key, value in attributes if isinstance(value, str) and key != "owner"]
        owner = entity.attributes.get("owner")
        noun = entity.type if name.rstrip("0123456789 _-").lower() == entity.type else name
        if noun == entity.type and world.objects[name] == "room" and not said:
            return name
        words = [_possessive(owner) if isinstance(owner, str) else "the", *(w for w in said if w not in noun), noun]
        words += [f"{world.preposition(name, holder)} {self.short(holder)}"] if (holder := world.holder(name)) else []
        if holder and (room := world.holders(name)[-1]) != holder and world.objects[room] == "room":
            words.append(f"in {self.short(room)}")
        states = [
            adjectives[(state, name) not in world.facts]
            for state, adjectives in _STATES.items()
            if any(
                world.holder(r) == holder and ((state, r) in world.facts) != ((state, name) in world.facts)
                for r in rivals
            )
        ]
        held = ["in the robot's hand"] * (("holding", name) in world.facts)
        return " ".join(words + held) + (f" ({', '.join(states)})" if states else "")


def _adjective(value: str) -> str:
    return "wooden" if value == "wood" else value


def _possessive(owner: str) -> str:
    return "my" if owner == "me" else f"{owner}'s"
