"""A seeded sample of what `python -m tests.fuzzing` tries, and inputs that it once found."""

import random

import pytest

import wayword
from tests.fuzzing.damage import damaged
from tests.fuzzing.targets import TARGETS

SAMPLES = {"instructions": 300, "formulas": 300, "worlds": 250, "lexicons": 40}
FLAT = wayword.load_world("flat")


@pytest.mark.parametrize("name", TARGETS)
def test_damaged_input_gets_an_answer_or_a_message(name, tmp_path):
    target, chance = TARGETS[name], random.Random(0)
    for text in (seeds := target.seeds()):
        target.take(text, tmp_path)
    taken = [target.run(damaged(chance.choice(seeds), seeds, chance), tmp_path) for _ in range(SAMPLES[name])]
    assert 0 < sum(taken) < len(taken)


@pytest.mark.parametrize(
    ("goal", "words"),
    [
        ("true implies " + "not next " * 900 + "false", "nested more than 120"),
        (f"(exists ({'?r ' * 900}) (open fridge))", "900 variables"),
        (f"(exists ({'?r ' * 90}) " * 20 + "(open fridge)" + ")" * 20, "nested more than 120"),
    ],
    ids=["implies", "variables", "quantifiers"],
)
def test_a_formula_past_a_limit_is_refused(goal, words):
    with pytest.raises(wayword.InputError, match=words):
        wayword.plan_goal(goal, FLAT)


@pytest.mark.parametrize("scope", ["thing", "{mug1, mug2}"])
@pytest.mark.parametrize("word", ["exists", "forall"])
def test_nested_quantifiers_keep_to_the_timeout(word, scope):
    goal = "".join(f"{word} ?x{n} in {scope}: " for n in range(40)) + "near(?x39)"
    assert wayword.plan_goal(goal, FLAT, timeout=0.05).status in ("plan", "impossible", "timeout")


@pytest.mark.parametrize(
    "text",
    [
        '{"rooms": {"hall": {"\\ud800": 1}}, "robot": {"in": "hall"}}',
        "(define (domain d)\n(:predicates (a\0)))(define (problem p))",
    ],
)
def test_a_world_that_could_not_be_saved_is_refused(text, tmp_path):
    with pytest.raises(wayword.InputError, match=r"line \d.*control character"):
        TARGETS["worlds"].take(text, tmp_path)
