"""Changes that logic cannot state: train an adapter on your own triples, then show a task and say what differs."""

from importlib.util import find_spec

from wayword.logic.errors import InputError

if not (find_spec("torch") and find_spec("safetensors")):
    raise InputError("a learned adapter needs torch and safetensors: in the checkout, run `pip install '.[learn]'`")

from wayword.adapter.imitating import Imitated, imitate
from wayword.adapter.training import Report, train_adapter
from wayword.grounding.adapter.model import Adapter
from wayword.learning.adapter.files import load_adapter, save_adapter

__all__ = ["Adapter", "Imitated", "Report", "imitate", "load_adapter", "save_adapter", "train_adapter"]
