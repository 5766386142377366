"""Objects in English, in a word or two, for readings and explanations."""

from __future__ import annotations

from wayword.grounding.reference.scene import Scene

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
        if self._world.is_person(name) or "_" in name or "'" in name or name.startswith(("my ", "the ")):
            return name
        if name[-1].isupper() and name[-2:-1] == " ":  # "studio B"
            return name
        if not name[-1].isdigit() and (name.lower() != entity.type or len(rivals) == 1):
            return f"the {name}"
        stem, kind = name.rstrip("0123456789 _-").lower(), entity.type.lower()
        if stem not in (kind, *kind.split()) or len(rivals) > _MOST_RIVALS:
            return name
        if len(rivals) == 1:
            return f"the {entity.type}"
        for attribute, value in sorted(entity.attributes.items(), key=lambda item: item[1] is True):
            unique = sum(self._world.entities[rival].attributes.get(attribute) == value for rival in rivals) == 1
            if unique and value is True:
                return f"the {attribute} {entity.type}"
            if unique and isinstance(value, str):
                return (
                    f"{_possessive(value)} {entity.type}"
                    if attribute == "owner"
                    else f"the {adjective_for(value)} {entity.type}"
                )
        return name


def adjective_for(value: str) -> str:
    return "wooden" if value == "wood" else value


def _possessive(owner: str) -> str:
    return "my" if owner == "me" else f"{owner}'s"
