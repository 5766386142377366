"""A user's table, with model-written sentences for moves on it."""

import random

import wayword

GAP = 0.1
THINGS = {
    "mug1": {"color": "red", "position": [1.8, 3.0]},
    "mug2": {"color": "blue", "position": [2.2, 2.8]},
    "teapot": {"aka": ["old betty"], "position": [2.0, 3.2]},
    "sugar bowl": {"position": [2.2, 3.2]},
    "plate": {"position": [2.3, 3.2]},
}
CALLED = {"mug1": "the red mug", "mug2": "the blue mug", "teapot": "the teapot", "sugar bowl": "the sugar"}
WAYS = {"left of": (-1, 0), "right of": (1, 0), "behind": (0, 1), "in front of": (0, -1)}


def house(rules=(), **changes):
    things = {name: {"on": "table", "traits": ["portable"], **more} for name, more in THINGS.items()}
    things = {"table": {"in": "kitchen", "position": [2, 3]}, "shelf": {"in": "kitchen"}, **things, **changes}
    things = {name: details for name, details in things.items() if details}
    return wayword.load_world({"rooms": ["kitchen"], "things": things, "robot": {"in": "kitchen"}, "rules": [*rules]})


def moves(count, seed=0):
    chance = random.Random(seed)
    cells = [(2 + 0.2 * x, 3 + 0.2 * y) for x in range(-2, 3) for y in range(-2, 3)]
    for _ in range(count):
        spots = [[axis + chance.uniform(-0.004, 0.004) for axis in cell] for cell in chance.sample(cells, len(THINGS))]
        scene = dict(zip(THINGS, spots, strict=True))
        (thing, other), way = chance.sample(sorted(CALLED), 2), chance.choice(sorted(WAYS))
        form = chance.choice(["put {0} {1} {2}", "{0} goes {1} {2}", "just {1} {2}, place {0}"])
        to = [axis + GAP * step for axis, step in zip(scene[other], WAYS[way], strict=True)]
        yield {"text": form.format(CALLED[thing], way, CALLED[other]), "thing": thing, "to": to, "scene": scene}
