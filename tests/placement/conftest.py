import pytest

from tests.placement.breakfast import house, moves
from wayword.placement import train_placer


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("placement") / "table.safetensors"
    return path, *train_placer(moves(300), house(), out=path, epochs=10, members=1)
