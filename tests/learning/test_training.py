import pytest
import torch

from wayword.learning import saving
from wayword.learning.training import Checkpoint, Schedule, train
from wayword.logic.errors import InputError

FORMAT = saving.Format("toy", 2)


def fit(seed=0, **options):
    def loss(model, batch):
        inputs = torch.tensor(batch)[:, None]
        return (model(inputs) - 3 * inputs).square().mean()

    return train(
        lambda: torch.nn.Sequential(torch.nn.Linear(1, 8), torch.nn.Dropout(0.05), torch.nn.Linear(8, 1)),
        lambda chance: [[chance.uniform(-1, 1) for _ in range(8)] for _ in range(10)],
        loss,
        Schedule(epochs=5, learning_rate=0.1, seed=seed),
        **options,
    )(torch.ones(1)).item()


def stop_after_two(progress):
    if progress.epoch == 2:
        raise KeyboardInterrupt


def test_training_learns_and_depends_only_on_its_seed():
    before = torch.get_rng_state()
    assert fit() == fit() != fit(seed=1)
    assert fit() == pytest.approx(3, abs=0.3)
    assert torch.equal(before, torch.get_rng_state())


@pytest.mark.parametrize(("data", "epochs"), [("same", [3, 4, 5]), ("other", [1, 2, 3, 4, 5])])
def test_a_stopped_run_resumes_exactly_unless_the_data_changed(tmp_path, data, epochs):
    with pytest.raises(KeyboardInterrupt):
        fit(checkpoint=Checkpoint(tmp_path / "c", "same"), report=stop_after_two)
    reports = []
    assert fit(checkpoint=Checkpoint(tmp_path / "c", data), report=reports.append) == fit()
    assert [progress.epoch for progress in reports] == epochs


def test_a_failed_save_leaves_the_old_model_and_no_draft(tmp_path, monkeypatch):
    saving.save(tmp_path / "m", FORMAT, {"w": torch.ones(2)}, {"note": "old"})

    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(InputError, match="no space left"):
        saving.save(tmp_path / "m", FORMAT, {"w": torch.zeros(2)}, {"note": "new"})
    tensors, details = saving.load(tmp_path / "m", FORMAT)
    assert (tensors["w"].tolist(), details) == ([1, 1], {"note": "old"})
    assert [path.name for path in tmp_path.iterdir()] == ["m"]


@pytest.mark.parametrize(
    ("write", "cause"),
    [
        (lambda path: None, "no such file"),
        (lambda path: path.write_bytes(b""), "damaged"),
        (lambda path: torch.save({"w": torch.ones(1)}, path), "not a toy saved by wayword"),
        (lambda path: saving.save(path, saving.Format("toy", 1), {}, {}), "version 1"),
        (lambda path: saving.save(path, saving.Format("parser", 2), {}, {}), "a parser, not a toy"),
    ],
)
def test_a_file_that_cannot_be_loaded_says_why(tmp_path, write, cause):
    write(tmp_path / "m")
    with pytest.raises(InputError, match=cause):
        saving.load(tmp_path / "m", FORMAT)


def test_a_destination_is_checked_before_training(tmp_path):
    (tmp_path / "pairs.jsonl").write_text("{}")
    for path, cause in (
        (tmp_path, "folder"),
        (tmp_path / "no" / "m", "not exist"),
        (tmp_path / "pairs.jsonl", "not a model"),
    ):
        with pytest.raises(InputError, match=cause):
            saving.check_destination(path)
