import io
import random

import pytest

import wayword
from benchmarks.teaching import houses
from benchmarks.teaching.teacher import Teacher, point_of, wish
from wayword.cli import run_command
from wayword.teaching import teach_by_description
from wayword.teaching.words.lexicon_files import continued

BOOK = """
taught:
  words: {dax: [mug], zib: [red], wug: [sink], fep: [green, book], box: [television], bed: [sofa]}
  sentences: {"?y po ?x blicked": "put ?x in ?y", "kro ?x": "pick up ?x"}
  adjectives: [after]
  unsure: [mub]
"""


@pytest.fixture(scope="module")
def taught(tmp_path_factory):
    path = tmp_path_factory.mktemp("words") / "words.yaml"
    path.write_text(BOOK)
    return wayword.load_world("flat", lexicon=path)


@pytest.mark.parametrize(
    ("said", "goal"),
    [
        ("wug po dax zib blick", "placed(mug1, sink)"),
        ("Please kro the apple!", "holding(apple)"),
        ("bring me the blue dax", "placed(mug2, me)"),
        ("kro dax zib, but never kro the knife", "holding(mug1) and always not holding(knife)"),
        ("put the blue mug in the sink", "placed(mug2, sink)"),
    ],
)
def test_taught_words_are_followed_alone_or_among_english(taught, said, goal):
    assert wayword.plan(said, taught).goal == goal


@pytest.mark.parametrize(
    ("said", "cause"),
    [
        ("kro mub", '"mub"'),
        ("bring me the red mub", '"mub"'),
        ("kro fep", 'whether "fep" means'),
        ("blick dax zib po wug", "I only know it as in"),
        ("kro dax zib tomorrow", "I only know it as in"),
        ("bring me the red dax zorbly", '"zorbly"'),
        ("go to the bed", "what it usually does"),
    ],
)
def test_doubt_is_a_refusal_even_when_guessing(taught, said, cause):
    result = wayword.plan(said, taught, guess=True)
    assert result.status == "not_understood" and cause in result.message


def test_a_taught_noun_that_fits_several_things_is_a_question(taught):
    assert [option.id for option in wayword.plan("kro dax", taught).options] == ["mug1", "mug2"]


@pytest.mark.parametrize("section", ["{words: {dax: []}}", '{sentences: {"kro ?x": "go to ?y"}}', "{wrds: {}}", "[]"])
def test_a_damaged_section_is_named(tmp_path, section):
    (path := tmp_path / "words.yaml").write_text(f"taught: {section}")
    with pytest.raises(wayword.InputError, match=r"words\.yaml, line 1: taught"):
        wayword.load_world("flat", lexicon=path)


def test_an_invented_language_is_learned_over_two_lessons_and_followed_elsewhere(tmp_path):
    chance, out = random.Random(0), tmp_path / "words.yaml"
    *school, other = (houses.house(chance) for _ in range(5))
    teacher = Teacher(1, other)
    steps = [wish(chance, other) for _ in range(25)]
    requests = [teacher.say(step, other) for step in steps]
    for episodes, total, least in (30, 30, 0), (270, 300, 17):
        assert teach_by_description(teacher, school, out=out, episodes=episodes).descriptions == total
        world = continued(other, out)
        planned = [(wayword.plan(text, world).steps, step) for text, step in zip(requests, steps, strict=True)]
        assert all(point_of(plan) == step for plan, step in planned if plan)
        assert sum(bool(plan) for plan, _ in planned) >= least


def test_a_teacher_who_says_anything_at_random_teaches_nothing(tmp_path):
    chance, words = random.Random(0), ["dax", "wug", "zib", "fep", "kro", "blick"]
    flat = wayword.load_world("flat")
    lesson = teach_by_description(
        lambda _: " ".join(chance.sample(words, 2)), flat, out=tmp_path / "w.yaml", episodes=60
    )
    assert not lesson.sentences and wayword.plan("kro dax", lesson.world).status == "not_understood"


def test_what_was_said_before_an_interruption_is_kept(tmp_path):
    said = iter(["you nabbed it", "you bunged it"])

    def teacher(_):
        return next(said, None) or (_ for _ in ()).throw(KeyboardInterrupt)

    with pytest.raises(KeyboardInterrupt):
        teach_by_description(teacher, wayword.load_world("flat"), out=tmp_path / "w.yaml")
    assert len((tmp_path / "w.heard.jsonl").read_text().splitlines()) == 2


def test_a_person_teaches_at_the_terminal(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("you zorbed it\n\nquit\n"))
    assert run_command(["teach", "description", "--world", "flat", "--out", str(tmp_path / "w.yaml")]) == 0
    out, err = capsys.readouterr()
    assert "From 1 description" in out and "zorbed" in out and err.count("What did I do?") == 3


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--out", "w.txt"], ".yaml or .json"),
        (["--out", "nowhere/w.yaml"], "does not exist"),
        (["--out", "w.yaml", "--teacher", "no_such_module:say"], "cannot be imported"),
        (["--out", "w.yaml", "--teacher", "builtins:id"], "text or None"),
        (["--out", "w.yaml", "--teacher", "builtins:str", "--about", "the zorb"], "zorb"),
    ],
)
def test_bad_options_are_refused(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    assert run_command(["teach", "description", "--world", "flat", *options]) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())
