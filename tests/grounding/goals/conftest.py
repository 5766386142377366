import pytest

import wayword

LODGE = {
    "now": "10:00",
    "rooms": ["porch", "galley", "den", "loft"],
    "passages": [
        ["porch", "galley"],
        {"between": ["porch", "den"], "door": "den door", "open": False},
        {"between": ["porch", "loft"], "door": "hatch", "open": True, "length": 20},
    ],
    "things": {
        "me": {"type": "person", "in": "porch"},
        "Omar": {"type": "person", "in": "den"},
        "Greta": {"type": "person", "in": "galley"},
        "bench": {"in": "porch", "traits": ["surface"]},
        "dock": {"in": "porch", "traits": ["charges"]},
        "fan1": {"in": "porch", "switched_on": False, "traits": []},
        "fan2": {"in": "den", "switched_on": True, "traits": []},
        "worktop": {"in": "galley", "traits": ["surface"]},
        "basin": {"in": "galley", "traits": ["container", "washes"]},
        "oven": {"in": "galley", "traits": ["container", "heats"], "open": False, "switched_on": False},
        "locker": {"in": "galley", "traits": ["container"], "open": False},
        "bin": {"in": "galley", "traits": ["container"]},
        "recycling bin": {"type": "bin", "in": "porch", "traits": ["container"]},
        "pie": {"on": "worktop", "traits": ["portable"], "weight": 1},
        "bowl1": {"on": "worktop", "traits": ["portable"], "color": "white", "clean": False, "home": "locker"},
        "bowl2": {"on": "bench", "traits": ["portable"], "color": "black", "clean": True, "home": "locker"},
        "tray": {"on": "worktop", "traits": ["portable", "surface"]},
        "jar": {"in": "locker", "traits": ["portable"]},
        "ticket": {"on": "bench", "traits": ["portable"]},
        "anvil": {"in": "den", "traits": ["portable"], "weight": 40},
        "rope": {"in": "loft", "traits": ["portable"]},
    },
    "robot": {"in": "porch", "payload": 10, "battery": 90, "drain": 1},
    "skills": {
        "stamp": {"of": ["ticket"], "seconds": 3},
        "beep": {},
        "polish": {"of": ["bench"], "gives": "polished(?x)"},
    },
}


@pytest.fixture(scope="package")
def lodge():
    return wayword.load_world(LODGE)


@pytest.fixture
def ruled():
    """The lodge under some standing rules."""
    return lambda *rules: wayword.load_world({**LODGE, "rules": list(rules)})


@pytest.fixture
def deeds(lodge):
    """The steps of the plan for a text, less its travel."""

    def planned(text, world=lodge):
        result = wayword.plan(text, world)
        assert result.status == "plan", result.message
        return [" ".join([step.action, *step.args]) for step in result.steps if step.action != "go"]

    return planned
