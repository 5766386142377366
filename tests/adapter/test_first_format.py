"""Adapters that the first release saved."""

import json

import pytest

torch = pytest.importorskip("torch")

import safetensors.torch  # noqa: E402

import wayword  # noqa: E402
from wayword.adapter import imitate, load_adapter, save_adapter  # noqa: E402
from wayword.adapter.control import Control  # noqa: E402
from wayword.adapter.first_format.predictor import Committee  # noqa: E402
from wayword.arenas import Navigation  # noqa: E402

SHOWN = [{"robot": [6, 5], "oak": [4, 3]}, {"robot": [7, 5]}]
DETAILS = {
    **{"world": "navigation", "width": 10, "height": 10, "movers": 1, "members": 1, "pretrained_words": [""]},
    **{"vocabulary": ["<pad>", "<unknown>", "<thing>", "north"], "moves": [[0, 0.0, 0.0], [0, 0.0, 0.8]]},
}


@pytest.fixture
def saved(tmp_path):
    """In that release's layout, with weights that always choose the second move."""
    table = torch.zeros(1, 1, dtype=torch.half)
    networks = torch.nn.ModuleDict({"reader": Committee(1, 4, table, 2, 1), "control": Control(Navigation())})
    tensors = {name: torch.zeros_like(each) for name, each in networks.state_dict().items()}
    tensors |= {"reader.0.move.bias": torch.tensor([0.0, 9.0]), "word vectors": table}
    header = json.dumps({"kind": "goal adapter", "format_version": 1, "details": DETAILS})
    safetensors.torch.save_file(tensors, tmp_path / "first", {"wayword": header})
    return tmp_path / "first"


def test_it_opens_and_can_be_saved_again(saved, tmp_path):
    save_adapter(load_adapter(saved), tmp_path / "again")
    for path in saved, tmp_path / "again":
        assert imitate("north", SHOWN, load_adapter(path)).episode.task.goal[0] == 7 + 5.8j
    assert imitate("not north", SHOWN, load_adapter(saved)).status == "question"


def test_it_is_not_for_a_house(saved):
    with pytest.raises(wayword.InputError, match="use it with imitate"):
        wayword.adapt("a smidgen norf-ish", "go to the hall", wayword.load_world("flat"), adapter=load_adapter(saved))
