import json
import random

import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("stable_baselines3")

import safetensors.torch  # noqa: E402
from stable_baselines3.common.evaluation import evaluate_policy  # noqa: E402

from benchmarks.adaptation import tasks as adaptation_tasks  # noqa: E402
from wayword import InputError, arenas  # noqa: E402
from wayword.adapter import imitate, load_adapter, train_adapter  # noqa: E402
from wayword.adapter.in_arenas import examples_in  # noqa: E402
from wayword.adapter.reinforcement import distil, make_ppo  # noqa: E402
from wayword.adapter.situation import Names, Token  # noqa: E402
from wayword.adapter.word_vectors import pretrained_vectors  # noqa: E402
from wayword.arenas.random_tasks import ARENAS  # noqa: E402
from wayword.arenas.triples import Triple  # noqa: E402
from wayword.cli import run_command  # noqa: E402

SMALL = {"epochs": 3, "demonstrated_steps": 3000}
SHOWN = [{"robot": [1, 1], "old well": [5, 5], "oak": [4, 3], "tall gate": [9, 9]}, {"robot": [7, 5]}]
# Changes that the grammar has no words for: a quarter turn round a landmark, and a fixed offset.
TURNS = {"a quarter turn round the {}": 1j, "a quarter turn back round the {}": -1j}


def triples(count):
    chance, room = random.Random(0), arenas.Navigation()
    while count:
        task = arenas.random_task(room, chance)
        landmark, (words, turn) = chance.randrange(1, 5), chance.choice([*TURNS.items(), ("a smidgen north", None)])
        centre = task.goal[landmark]
        goal = centre + turn * (task.goal[0] - centre) if turn else task.goal[0] + 0.8j
        goal += complex(chance.gauss(0, 0.03), chance.gauss(0, 0.03))
        if not room.fault((goal,), ["robot"]):
            count -= 1
            states = arenas.written_states(arenas.Episode(room, task.names, (task.start, arenas.State(task.goal))))
            change = words.format(task.names[landmark])
            yield {"demonstration": states, "change": change, "goal": {"robot": [goal.real, goal.imag]}}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path = tmp_path_factory.mktemp("adapter") / "turns.safetensors"
    return *train_adapter(triples(400), "navigation", out=path, **SMALL), path


@pytest.fixture
def adapter(trained):
    return trained[0]


def test_the_report_is_of_held_out_triples(trained):
    _, report, path = trained
    assert (report.trained_on + report.left_out, report.held_out, report.wrong_unasked) == (360, 40, 0)
    assert report.right >= 0.95
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize(
    ("change", "end"),
    [
        ("A quarter turn round the old well!", 5 + 7j),
        ("a quarter turn back round the well", 5 + 3j),
        ("a quarter turn round the oak", 2 + 6j),
        ("a smidgen north", 7 + 5.8j),
    ],
)
def test_a_saved_adapter_plans_changes_among_new_names(trained, change, end):
    result = imitate(change, SHOWN, load_adapter(trained[2]))
    assert result.status == "plan"
    assert abs(result.episode.states[-1].points[0] - end) < result.source.arena.tolerance
    assert len(result.steps) <= 1.15 * abs(end - (1 + 1j)) / result.source.arena.stride + 1


def test_an_untaught_word_raises_a_question_that_can_be_answered(adapter):
    asked = imitate("not a smidgen north", SHOWN, adapter)
    assert (asked.status, asked.steps) == ("question", ())
    assert '"not"' in asked.message
    assert imitate("not a smidgen north", SHOWN, adapter, answer=asked.options[0].id).status == "plan"
    with pytest.raises(InputError, match="none of the options"):
        imitate("not a smidgen north", SHOWN, adapter, answer="9")


@pytest.mark.parametrize("change", ["", "the oak", "make me some tea"])
def test_other_talk_is_not_understood(adapter, change):
    assert imitate(change, SHOWN, adapter).status == "not_understood"


def test_a_name_that_fits_two_things_raises_a_question(adapter):
    shown = [SHOWN[0] | {"new well": [6, 4]}, SHOWN[1]]
    result = imitate("a quarter turn round the well", shown, adapter)
    assert result.status == "question"
    assert "the old well and the new well" in result.message


def test_a_goal_outside_the_room_is_impossible(adapter):
    result = imitate("a quarter turn round the tall gate", SHOWN, adapter, guess=True)
    assert result.status == "impossible"
    assert "outside" in result.message


def test_distilled_ppo_does_the_task_before_any_step(adapter):
    result = imitate("a quarter turn round the oak", SHOWN, adapter)
    task = result.episode.task
    ppo = make_ppo(task, adapter.steps_to_go)
    assert evaluate_policy(ppo, arenas.ArenaEnv(task), 1, warn=False)[0] == 0
    distil(ppo, adapter, result.source.task.goal, task)
    assert evaluate_policy(ppo, arenas.ArenaEnv(task), 1, warn=False)[0] == 1
    assert ppo.learn(512).num_timesteps == 512


def test_the_command_answers_and_draws(trained, tmp_path, capsys):
    source, drawn = tmp_path / "shown.json", tmp_path / "plan.png"
    source.write_text(json.dumps(SHOWN, indent=1), "utf-8-sig", newline="\r\n")
    options = ["--from", str(source), "--model", str(trained[2]), "--json", "--picture", str(drawn)]
    assert run_command(["imitate", "a smidgen north", *options]) == 0
    assert json.loads(capsys.readouterr().out)["goal"]["robot"] == pytest.approx([7, 5.8], abs=0.2)
    assert drawn.read_bytes().startswith(b"\x89PNG")
    assert run_command(["imitate", "not a smidgen north", *options]) == 3


def test_a_stopped_run_resumes(tmp_path):
    def stop(network, progress):
        raise KeyboardInterrupt

    seen, settings = [], {"out": tmp_path / "model", "epochs": 1, "demonstrated_steps": 1500}
    with pytest.raises(KeyboardInterrupt):
        train_adapter(triples(30), "navigation", progress=stop, **settings)
    train_adapter(triples(30), "navigation", progress=lambda network, _: seen.append(network), **settings)
    assert set(seen) == {"control"}


GOOD = {"demonstration": [{"a": [0, 0], "b": [1, 1]}, {"a": [2, 0]}], "change": "higher", "goal": {"a": [2, 1]}}


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "truncated"),
        (GOOD | {"change": "?"}, "the change has no words"),
        (GOOD | {"goal": {"c": [0, 0]}}, "no thing 'c'"),
        (GOOD | {"goal": {"a": [1, 1]}}, "cannot share"),
        (GOOD | {"goal": {"a": [1.5, 1]}}, "between cells"),
        (GOOD | {"goal": {"a": [7, 1]}}, "outside the world"),
        (GOOD | {"goal": {"a": [1]}}, "length 2"),
        (GOOD | {"goal": {}}, "nothing changes"),
        (GOOD | {"demonstration": []}, "length >= 1"),
        (GOOD | {"demonstration": [{"a": [0, 0]}]}, "has 1 things"),
        (GOOD | {"text": "x"}, "unknown field"),
    ],
)
def test_a_bad_triple_is_named_by_line_and_cause(tmp_path, capsys, line, cause):
    path = tmp_path / "triples.jsonl"
    path.write_text(f"{json.dumps(GOOD)}\n\n{line if isinstance(line, str) else json.dumps(line)}\n")
    assert run_command(["train", "adapter", str(path), "--world", "organiser", "--out", str(tmp_path / "model")]) == 2
    message = capsys.readouterr().err
    assert "triples.jsonl, line 3" in message
    assert cause in message


def test_a_damaged_model_is_refused(trained, tmp_path):
    (tmp_path / "cut").write_bytes(trained[2].read_bytes()[:-100])
    with pytest.raises(InputError, match="damaged"):
        load_adapter(tmp_path / "cut")


def test_mentions_are_names_or_their_parts():
    names = Names({"red box": (), "red ball": (), "ball2": ["blue"], "hall": (), "hall lamp": ()})
    tokens = names.tokens("Red box, the balls, 2 the red one, the blue ball's hall")
    meant = [("red box",), ("red ball", "ball2"), ("red box", "red ball"), ("ball2",), ("hall",)]
    assert [token.things for token in tokens if token.things] == meant
    assert Token("two") in tokens


def test_an_arena_has_the_adapter_behind_its_grammar(adapter):
    shown = arenas.read_demonstration(SHOWN, adapter.arena)
    assert arenas.adapt_episode("a quarter turn round the oak", shown)[1] is None
    for change, end in ("a quarter turn round the oak", 2 + 6j), ("two units further left", 5 + 5j):
        _, done = arenas.adapt_episode(change, shown, adapter=adapter, guess=True)
        assert abs(done.states[-1].points[0] - end) < shown.arena.tolerance


def test_word_vectors_come_from_a_folder(tmp_path):
    (tmp_path / "tokenizer.json").write_text(json.dumps({"model": {"vocab": {"left": 0, "##s": 1, "right": 2}}}))
    with pytest.raises(InputError, match="not a BERT-like model"):
        pretrained_vectors(str(tmp_path))
    safetensors.torch.save_file({"embeddings.word_embeddings.weight": torch.eye(3)}, tmp_path / "model.safetensors")
    vectors = pretrained_vectors(str(tmp_path))
    assert [vectors.row(word) for word in ("leftwards", "right", "up")] == [1, 2, 0]


@pytest.mark.parametrize("arena", ARENAS.values(), ids=ARENAS)
def test_every_edit_of_the_benchmark_is_a_candidate(arena):
    cases = adaptation_tasks.cases(arena, "validation", 2)
    assert all(example.right for example in examples_in(case.triple(paraphrased=True) for case in cases))


def test_two_things_may_shift_together():
    shown = arenas.Episode(arenas.Rearrangement(), ("a", "b"), (arenas.State((0j, 1j)), arenas.State((2 + 0j, 3 + 1j))))
    (example,) = examples_in([Triple(shown, "both higher", (2 + 1j, 3 + 2j))])
    assert [edit.kind for edit in example.right] == ["shift all"]


def test_the_benchmark_holds_out_names_and_patterns():
    assert [len(set(adaptation_tasks.PAIRS[split])) for split in adaptation_tasks.SPLITS] == [24, 6, 6]
    assert len({name for names in adaptation_tasks.PAIRS.values() for name in names}) == 36
    for arena in ARENAS.values():
        edits, splits = adaptation_tasks.edits_of(arena), adaptation_tasks.SPLITS
        dealt = [one for edit in edits for split in splits for one in adaptation_tasks.patterns(arena, edit, split)]
        assert len(dealt) == len(set(dealt))
