"""The shipped networks, through the public API, on the sentences in informal.yaml."""

from pathlib import Path

import pytest
from ruamel.yaml import YAML

import wayword
from wayword.logic.formulas import conjuncts

SENTENCES = YAML(typ="safe").load(Path(__file__).with_name("informal.yaml"))


@pytest.fixture(scope="module")
def flat():
    return wayword.load_world("flat")


def means(result, plain, world):
    return set(conjuncts(result.formula)) == set(conjuncts(wayword.understand(plain, world)))


@pytest.mark.parametrize(("said", "plain"), SENTENCES["at_once"].items())
def test_it_is_acted_on_at_once(flat, said, plain):
    result = wayword.plan(said, flat)
    assert result.status == "plan", result.message
    assert means(result, plain, flat)


@pytest.mark.parametrize(("said", "plain"), SENTENCES["within_a_yes"].items())
def test_it_is_reached_within_a_yes(flat, said, plain):
    result = wayword.plan(said, flat, answers=["yes"])
    assert result.status == "plan", result.message
    assert means(result, plain, flat)


@pytest.mark.parametrize("said", SENTENCES["never_at_once"])
def test_it_moves_nothing_without_a_yes(flat, said):
    assert wayword.plan(said, flat).status in ("not_understood", "question", "told")


@pytest.mark.parametrize(("said", "plain"), SENTENCES["only_as"].items())
def test_it_is_not_acted_on_as_anything_else(flat, said, plain):
    result = wayword.plan(said, flat)
    assert result.status in ("not_understood", "question") or means(result, plain, flat)
