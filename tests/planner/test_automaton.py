import pytest
from hypothesis import given
from hypothesis import strategies as st

from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Always, And, Atom, Eventually, Next, Not, Or, Step, Until
from wayword.logic.truth import Trace
from wayword.planner.temporal.automaton import build_automaton
from wayword.worlds.pddl.parser import parse_pddl

WORLD = parse_pddl("(define (domain d) (:predicates (a) (b) (c)))", "(define (problem p) (:domain d))")
LETTERS = "abc"

formulas = st.recursive(
    st.sampled_from([*map(Atom, LETTERS), TRUE]),
    lambda inner: st.one_of(
        *(st.builds(kind, inner) for kind in (Not, Eventually, Always, Next)),
        *(st.builds(kind, st.tuples(inner, inner)) for kind in (And, Or)),
        st.builds(Until, inner, inner, st.booleans()),
    ),
    max_leaves=6,
)


def changes(letters):
    return {(letter,): letter in letters for letter in LETTERS}


def accepts(automaton, states):
    *earlier, last = [WORLD.changed(changes(letters)) for letters in states]
    active = {0}
    for state in earlier:
        active = {move.target for move in automaton.transitions if move.source in active and state.holds(move.guard)}
    return any(last.holds(automaton.endings[number]) for number in active)


@given(formulas, st.lists(st.sets(st.sampled_from(LETTERS)), min_size=1, max_size=5))
def test_an_automaton_accepts_exactly_the_traces_that_meet_its_formula(body, states):
    formula = Until(Not(TRUE), body)  # the body, judged in the first state
    trace = Trace(WORLD.changed(changes(states[0])))
    for letters in states[1:]:
        trace.extend(Step("wait"), changes(letters))
    assert accepts(build_automaton(formula), states) == trace.holds(formula)


def test_a_choice_among_many_sequences_takes_a_state_for_each():
    sequences = tuple(And((Atom(f"got{n}"), Eventually(Atom(f"left{n}")))) for n in range(40))
    assert len(build_automaton(Eventually(Or(sequences))).endings) == 42


def test_an_automaton_past_the_limit_is_refused():
    visits = tuple(Eventually(Atom(f"in{n}")) for n in range(30))
    with pytest.raises(InputError, match="too intricate"):
        build_automaton(Eventually(And((Atom("start"), *visits))))
