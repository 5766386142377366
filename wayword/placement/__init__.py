"""Placement from free text: train on moves at your own table, and `plan` can say which thing goes where."""

from importlib.util import find_spec

from wayword.logic.errors import InputError

if not (find_spec("torch") and find_spec("safetensors")):
    raise InputError("learned placement needs torch and safetensors: in the checkout, run `pip install '.[learn]'`")

from wayword.placement.placer import Placement, Placer, load_placer
from wayword.placement.reading import load_reader
from wayword.placement.tabletop import tabletop_of
from wayword.placement.training import train_placer

__all__ = ["Placement", "Placer", "load_placer", "load_reader", "tabletop_of", "train_placer"]
