"""A learned reader of changes, for `adapt` and `imitate`: trained on your own examples, or on generated ones."""

from importlib.util import find_spec

from wayword.logic.errors import InputError

if not (find_spec("torch") and find_spec("safetensors")):
    raise InputError("a learned adapter needs torch and safetensors: in the checkout, run `pip install '.[learn]'`")

from wayword.adapter.adapter_file import load_adapter, save_adapter
from wayword.adapter.imitating import Imitated, imitate
from wayword.adapter.trained import Adapter
from wayword.adapter.training.adapter_training import train_adapter
from wayword.adapter.training.judging import Report

__all__ = ["Adapter", "Imitated", "Report", "imitate", "load_adapter", "save_adapter", "train_adapter"]
