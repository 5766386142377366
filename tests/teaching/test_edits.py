import json
import random

import pytest

import wayword
from wayword.cli import run_command
from wayword.teaching import load_edit, teach_edit, train_edit_reader
from wayword.teaching.edits.edit_rules import SHAPES, fitting
from wayword.teaching.edits.reader_fitting import load_reader
from wayword.teaching.edits.wording import invented, say

WORDS = ["banana", "strength", "oasis", "queue", "apple", "rhythm", "idea", "bookkeeper"]


def test_every_rule_is_found_from_its_examples_and_read_back_from_its_description():
    chance = random.Random(0)
    rules = [shape.filled(*("".join(chance.choices("abenost", k=2)) for _ in range(2))) for shape in SHAPES]
    for rule in rules:
        pairs = [(word, rule(word)) for word in WORDS]
        assert rule in fitting(pairs) or all(before == after for before, after in pairs)
    read = [next(iter(each)) for each in load_reader().read([say(rule) for rule in rules])]
    assert sum(map(lambda a, b: a == b, read, rules)) >= 0.98 * len(rules)


def test_examples_give_a_description():
    edit = teach_edit([("offers", "offeb"), ("cats", "cab"), ("sing", "sib"), ("cake", "cake"), ("ties", "ties")])
    assert (edit.description, edit("rooks")) == (
        'if the word ends with a pair of consonants, replace that pair with "b"',
        "roob",
    )


@pytest.mark.parametrize(
    ("description", "edited"),
    [
        ("change all vowels to x", "bxnxnx"),
        ('Put a "zo" in place of the first letter', "zoanana"),
        ("add k after every n", "bankanka"),
    ],
)
def test_a_description_alone_gives_the_edit(description, edited):
    assert teach_edit(description=description)("banana") == edited


@pytest.mark.parametrize(
    ("examples", "description", "cause"),
    [
        ([], "", "give examples"),
        ([("cat", "cat")], "", "no example changes"),
        ([("stressed", "desserts")], "", "no edit that I can describe"),
        ([("Cat", "bat")], "", "lower case"),
        (["cat"], "", "example 1"),
        ([], "spell the word backwards please", "I do not know the word"),
        ([], 'replace each vowel with "xyz"', "too long"),
        ([("banana", "bonono")], "replace every n with t", "do not fit"),
    ],
)
def test_doubt_is_a_refusal(examples, description, cause):
    with pytest.raises(wayword.InputError, match=cause):
        teach_edit(examples, description)


def test_the_command_saves_an_edit_and_shows_where_its_rivals_differ(tmp_path, capsys):
    out = str(tmp_path / "edit.json")
    assert run_command(["teach", "edit", "cat:zat", "dog:zog", "--out", out, "--apply", "pig"]) == 0
    assert "pig -> zig" in capsys.readouterr().out
    assert run_command(["teach", "edit", "--load", out, "--apply", "ant", "--json"]) == 3
    answer = json.loads(capsys.readouterr().out)
    assert {answer["words"]["ant"], *answer["doubts"]["ant"].values()} == {"znt", "ant"}


@pytest.mark.parametrize(
    "text", ["{}", '{"version": 1, "description": "", "rules": [{"place": "end", "pattern": "(", "replacement": ""}]}']
)
def test_another_file_is_neither_loaded_nor_replaced(tmp_path, text):
    (path := tmp_path / "other.json").write_text(text)
    for use in load_edit, teach_edit([("cat", "zat")]).save:
        with pytest.raises(wayword.InputError, match=r"other\.json"):
            use(path)
    assert path.read_text() == text


def test_training_a_reader_lowers_its_loss_and_saves_it(tmp_path):
    chance, losses = random.Random(0), []
    described = (invented(chance) for _ in range(40))
    tasks = [{"description": text, "examples": [[word, rule(word)] for word in WORDS]} for text, rule in described]
    train_edit_reader(tasks, out=tmp_path / "reader", epochs=2, progress=lambda progress: losses.append(progress.loss))
    assert losses[1] < 0.9 * losses[0]
    assert load_reader(tmp_path / "reader").shape_counts.sum() > 10
