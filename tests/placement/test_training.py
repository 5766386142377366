import json

import pytest

from tests.placement.breakfast import GAP, house, moves
from wayword import InputError
from wayword.cli import run_command
from wayword.learning import saving
from wayword.placement import load_placer, tabletop_of, train_placer
from wayword.placement.placer import FORMAT


def test_it_learns_a_users_table_and_opens_as_it_was_saved(trained):
    path, placer, report = trained
    assert (report.held_out.moves, report.held_out.right_thing) == (30, 1)
    assert report.spacing == pytest.approx(GAP)
    assert report.held_out.mean_distance < GAP / 5
    text, table = "put the plate behind old betty", tabletop_of(house(), "table")  # names that no example had
    found = load_placer(path).place(text, table)
    assert found == placer.place(text, table)
    assert (found.thing, found.to) == ("plate", pytest.approx((2.0, 3.3), abs=0.01))
    assert list(path.parent.iterdir()) == [path]


def test_the_command_gives_one_model_for_one_seed(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    house().save("home.yaml")
    (tmp_path / "moves.jsonl").write_text("\n".join(map(json.dumps, moves(20))))
    for name in "ab":
        command = f"train placement moves.jsonl --world home.yaml --out {name} --epochs 1 --members 1 --json"
        assert run_command(command.split()) == 0
    assert json.loads(capsys.readouterr().out.splitlines()[-1])["trained_on"] == 18
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"thing": "teapt"}, "example 1: the world has no thing called 'teapt'.*teapot"),
        ({"to": [1]}, r"example 1: .*\$.to"),
        ({"to": [float("nan"), 0]}, r"example 1: .*\$.to"),
        ({"thing": "shelf"}, "example 1: 'shelf' has no position in the scene"),
        ({"text": " "}, "example 1: the text has no words"),
        ({"text": "put it there"}, "no text names the thing"),
        ({"to": [2, 3]}, "at least 20 different moves"),
    ],
)
def test_bad_moves_are_refused_with_their_place(change, message):
    with pytest.raises(InputError, match=message):
        train_placer([move | change for move in moves(25)], house())


def test_a_model_whose_details_do_not_fit_is_damaged(trained, tmp_path):
    tensors, details = saving.load(trained[0], FORMAT)
    details["experience"]["scale"]["spacing"] = 0
    saving.save(tmp_path / "bad", FORMAT, tensors, details)
    with pytest.raises(InputError, match="damaged"):
        load_placer(tmp_path / "bad")
