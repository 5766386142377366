"""Route directions with no neat logical form: train a follower on your own pairs, then follow or give directions."""

from importlib.util import find_spec

from wayword.logic.errors import InputError

if not (find_spec("torch") and find_spec("safetensors")):
    raise InputError("learned routes need torch and safetensors: in the checkout, run `pip install '.[learn]'`")

from wayword.routes.followed import Followed, Leg
from wayword.routes.follower_training import Report, train_follower
from wayword.routes.following import directions, follow
from wayword.routes.model_fitting import load_follower, save_follower
from wayword.routes.models.follower import Follower
from wayword.routes.reading import RouteReader, load_reader

__all__ = [
    "Followed",
    "Follower",
    "Leg",
    "Report",
    "RouteReader",
    "directions",
    "follow",
    "load_follower",
    "load_reader",
    "save_follower",
    "train_follower",
]
