"""Truth by bit masks and the monitor's progression, each against the textbook definition."""

from hypothesis import given, settings
from hypothesis import strategies as st

from wayword.logic import formulas as f
from wayword.logic.facts import Facts
from wayword.logic.text import read
from wayword.logic.truth import Trace
from wayword.planner.instantiate.encoding import encode
from wayword.planner.temporal.ltlf import Bits, Monitor
from wayword.worlds.pddl.parser import parse_pddl

NAMES = ("a", "b", "c")
WORLD = parse_pddl("(define (domain d) (:predicates (p ?x)))", "(define (problem p) (:objects a b c) (:init))")
X = f.Var("x")
SCOPES = st.sampled_from(["object", ("a", "b")])
FORMULAS = st.recursive(
    st.sampled_from([f.Atom("p", (term,)) for term in (*NAMES, X)]),
    lambda inner: st.one_of(
        *(st.builds(kind, inner) for kind in (f.Not, f.Next, f.Always, f.Eventually)),
        *(st.builds(kind, st.tuples(inner, inner)) for kind in (f.And, f.Or)),
        st.builds(f.Until, inner, inner, st.booleans()),
        st.builds(f.Exists, st.just(X), SCOPES, inner, st.integers(0, 3)),
        st.builds(f.ForAll, st.just(X), SCOPES, inner),
    ),
    max_leaves=7,
).map(lambda formula: f.substitute(formula, {X: "c"}))
TRACES = st.lists(st.frozensets(st.sampled_from(NAMES)), min_size=1, max_size=7)


def by_definition(formula, states, now=None):
    """With no `now`, the formula is a goal: about the last state, but for its temporal parts."""
    if now is None and isinstance(formula, (f.Atom, *f.TEMPORAL)):
        now = len(states) - 1 if isinstance(formula, f.Atom) else 0

    def at(part, moment=now):
        return by_definition(part, states, moment)

    later = range(now or 0, len(states))
    match formula:
        case f.Atom(_, (name,)):
            return name in states[now]
        case f.Not(body):
            return not at(body)
        case f.And(parts) | f.Or(parts):
            return (all if isinstance(formula, f.And) else any)(map(at, parts))
        case f.Exists(var, scope, body) | f.ForAll(var, scope, body):
            values = [at(f.substitute(body, {var: name})) for name in (NAMES if scope == "object" else scope)]
            return sum(values) >= getattr(formula, "count", len(values))
        case f.Next(body):
            return now + 1 < len(states) and at(body, now + 1)
        case f.Always(body) | f.Eventually(body):
            return (all if isinstance(formula, f.Always) else any)(at(body, moment) for moment in later)
        case f.Until(hold, release, weak):
            end = next((moment for moment in later if at(release, moment)), None)
            return (weak or end is not None) and all(
                at(hold, moment) for moment in later if end is None or moment < end
            )


class Letters:
    def fact(self, fact, value):
        bit = 1 << NAMES.index(fact[1])
        return Bits(bit, 0) if value else Bits(0, bit)

    def objects(self, quantifier, binding, some):
        return NAMES if quantifier.scope == "object" else quantifier.scope


@settings(max_examples=400)
@given(FORMULAS, TRACES)
def test_a_trace_and_a_monitor_agree_with_the_definition(formula, states):
    trace = Trace(WORLD.changed({("p", name): True for name in states[0]}))
    for state in states[1:]:
        trace.extend(f.Step("tick"), {("p", name): name in state for name in NAMES})
    monitor = Monitor(encode(formula, Letters()))
    watcher = monitor.before_start
    for state in states:
        watcher = monitor.step(watcher, sum(1 << NAMES.index(name) for name in state))
    assert trace.holds(formula) == monitor.accepts[watcher] == by_definition(formula, states)


def test_a_step_is_true_in_the_state_that_it_leads_to():
    trace = Trace(WORLD)
    trace.extend(f.Step("put", ("a", "b")), {("p", "a"): True})
    trace.extend(f.Step("go", ("c",)), {})
    assert trace.holds(read("next (does put(a) and p(a) and next does go(?_))"))
    assert trace.holds(read("does go(c) and always not does put(?_, a)"))
    assert not trace.holds(read("eventually does go(c, c)"))


def test_changed_facts_leave_the_original_alone():
    before = Facts([("on", "a", "b"), ("on", "c", "b")])
    after = before.changed({("on", "a", "b"): False, ("on", "a", "c"): True}).changed({("on", "c", "b"): True})
    assert list(before.matching("on", 1, "b")) == [("on", "a", "b"), ("on", "c", "b")]
    assert list(after.matching("on", 0, "a")) == [("on", "a", "c")]
    assert (len(after), after) == (2, Facts([("on", "a", "c"), ("on", "c", "b")]))


def test_substitution_does_not_capture():
    inner = f.substitute(f.Exists(X, "object", f.Equal(X, f.Var("y"))), {f.Var("y"): X})
    assert f.free_variables(inner) == [X]
