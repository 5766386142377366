import pytest

from wayword import InputError, load_world
from wayword.logic.formulas import Always, And, Atom, Not, Or, Until
from wayword.logic.text import read, show
from wayword.worlds.pddl.goal import read_goal

A, B, C = (Atom(name) for name in "abc")


def test_operators_bind_in_the_documented_order():
    assert read("not a() until b() and always c() or a()") == Or((And((Until(Not(A), B), Always(C))), A))


@pytest.mark.parametrize("name", ["living room", "and", "2nd", 'say "hi"\n', "café", "", "?x", "a\\b", "in"])
def test_any_name_reads_back(name):
    formula = Atom(name, (name, "at"))
    assert read(show(formula)) == formula


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "ends too early"),
        ("in(mug1 sink)", "column 9"),
        ("in(?x, sink)", r"\?x outside"),
        ("at least many ?x in thing: open(?x)", "whole number"),
        ("not " * 5000 + "open(fridge)", "nested more than"),
        ("(not " * 5000 + "(open fridge)" + ")" * 5000, "nested more than"),
        ("in(mug1, snik)", "did you mean 'sink'"),
        ("(opn fridge)", "did you mean 'open'"),
        ("open(fridge, sink)", "takes 1"),
        ("open(?_)", "outside the arguments"),
        ("eventually does fly(sink)", "no such action"),
    ],
)
def test_a_bad_goal_says_what_is_wrong(text, cause):
    with pytest.raises(InputError, match=cause):
        read_goal(text, load_world("flat"))


@pytest.mark.parametrize(
    "text",
    [
        "(and (IN Mug1 sink) (not (open fridge)))",
        "; tidy\n(:goal (and(in mug1 sink)(not(open fridge))))",
        "(in(mug1, sink)) and (not open(fridge))",
    ],
)
def test_pddl_and_the_text_form_give_one_goal(text):
    assert show(read_goal(text, load_world("flat"))) == "in(mug1, sink) and not open(fridge)"


@pytest.mark.parametrize(
    "text",
    [
        "always not (robot_in(ward) and load() > 3.5)",
        "2 * [fuel(van) + -1] - [toll(a, 7) - 3] == 1e+20 / speed()",
        "forall ?x in {1, 2a}: weight(?x) <= payload() and does wait(12.5) and 3 = 4",
    ],
)
def test_numbers_read_back_as_they_are_shown(text):
    assert show(read(text)) == text


@pytest.mark.parametrize(("text", "cause"), [("load() < 1e999", "too large"), ("load() < 1" + " + 1" * 200, "nested")])
def test_numbers_past_a_limit_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)
