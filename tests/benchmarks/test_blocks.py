import gzip
import json

import pytest

from benchmarks.blocks import OffsetTable, figures, read_split
from wayword import InputError


def write_split(folder):
    before, after = [[1, 0.1, 1], [0, 0.1, 0.5]], [[-0.5, 0.1, 0.5], [0, 0.1, 0.5]]
    notes = [
        {"type": "A0", "start": 0, "finish": 1, "notes": ["Put Adidas left of BMW"] * 3},
        {"type": "A1", "start": 0, "finish": 1, "notes": ["Make a row"]},
    ]
    game = {"decoration": "logo", "side_length": 0.5, "states": [before, after], "notes": notes}
    (folder / "testset.json.gz").write_bytes(gzip.compress(json.dumps(game).encode()))


@pytest.mark.parametrize("name", ["test", "testset"])
def test_single_moves_are_read_in_block_lengths_with_the_scene_before(tmp_path, name):
    write_split(tmp_path)
    moves = read_split(tmp_path, name)
    assert [(move.thing, move.to) for move in moves] == [("adidas", (-1, 1))] * 3
    assert moves[0].table.positions == {"adidas": (2, 2), "bmw": (0, 1)}


def test_a_sentence_with_no_answer_still_counts(tmp_path):
    write_split(tmp_path)
    moves = read_split(tmp_path, "test")
    found = OffsetTable(moves).place(moves[0].text, moves[0].table)
    assert figures(moves[:2], [found, None]) == pytest.approx(
        {"mean_distance": 0.7071, "median_distance": 0.7071, "source_accuracy": 0.5}
    )


def test_a_missing_split_is_named(tmp_path):
    with pytest.raises(InputError, match=r"devset\.json\.gz"):
        read_split(tmp_path, "dev")
