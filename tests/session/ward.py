"""A small ward, and a robot that can be told to fail, to dawdle and to keep a record."""

import wayword
from wayword.robot import SimulatedHouse

WARD = wayword.load_world(
    {
        "now": "08:00",
        "rooms": ["station", "corridor", "store", "bay", "lift", "stairs", "lab"],
        "passages": [
            ["station", "corridor"],
            {"between": ["corridor", "store"], "length": 6},
            ["corridor", "bay"],
            ["corridor", "lift"],
            ["lift", "lab"],
            {"between": ["corridor", "stairs"], "length": 4},
            ["stairs", "lab"],
        ],
        "things": {
            "me": {"type": "person", "in": "station"},
            "Maria": {"type": "person", "in": "bay"},
            "Omar": {"type": "person", "in": "lab"},
            "desk": {"in": "station"},
            "shelf": {"in": "store"},
            "bed": {"in": "bay"},
            "towel1": {"on": "shelf"},
            "towel2": {"on": "shelf"},
            "towel3": {"on": "shelf"},
            "blanket": {"on": "shelf"},
            "book": {"on": "desk"},
            "cup1": {"color": "red", "on": "desk"},
            "cup2": {"color": "blue", "on": "bed"},
            "lamp": {"in": "bay", "switched_on": False},
            "fan": {"in": "lab", "switched_on": False},
        },
        "robot": {"in": "station", "hands": 2},
    }
)


class Orderly:
    """`answers` gives, for a step as text, what `act` returns in place of doing it, once for each in the list."""

    def __init__(self, world=WARD, answers=None, **options):
        self.house, self.answers = SimulatedHouse(world, sees_all=True, **options), answers or {}
        self.tried, self.done, self.cancels = [], [], 0

    def observe(self):
        return self.house.observe()

    def act(self, step):
        self.tried.append(str(step))
        if self.answers.get(str(step)):
            return self.answers[str(step)].pop(0)
        worked = self.house.act(step)
        self.done += [str(step)] * worked
        return worked

    def cancel(self):
        self.cancels += 1


def states(reply):
    return [job.state for job in reply.jobs]
