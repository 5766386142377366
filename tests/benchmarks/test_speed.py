import random

from benchmarks.speed import houses, races
from benchmarks.speed.validator import Validator


def test_the_validator_accepts_our_plan_and_no_damaged_one(tmp_path):
    task = next(races.small_houses(tmp_path, 1))
    plan = races.ours(task)[0].plan
    validator = Validator(task.domain.read_text(), task.problem.read_text())
    assert validator.accepts(plan)
    assert not any(validator.accepts(plan[:gap] + plan[gap + 1 :]) for gap in range(len(plan)))


def test_a_race_checks_the_peers_plan_too(tmp_path):
    figures = races.compare(list(races.small_houses(tmp_path, 1)), ["fast-downward"], 1, 60, tmp_path)
    assert (figures["solved"], figures["solved_by_peer"]) == (1, {"fast-downward": 1})
    assert figures["length_ratio"] <= 1


def test_a_house_has_the_size_asked_for():
    spec = houses.house(random.Random(0), rooms=10, things=100)
    assert (len(spec["rooms"]), len(spec["things"])) == (10, 100)
