"""A beam search, by trial on the examples, for the steps whose outcome best tells the solved from the unsolved."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, permutations, zip_longest

from wayword.logic.definitions import predicates_under
from wayword.logic.errors import InputError
from wayword.logic.formulas import Atom, Fact, Not, all_of
from wayword.logic.truth import Binding
from wayword.planner.execution.checks import Check, Showing, Sign, steps_of
from wayword.teaching.probing.classifier import Fit, fit
from wayword.teaching.probing.hidden_facts import actions_on
from wayword.teaching.probing.roles import atoms_over, bearing_on, find_roles
from wayword.worlds.domain import ROOT, Domain
from wayword.worlds.live.belief import first_belief
from wayword.worlds.live.robot import Robot, outcome_of
from wayword.worlds.world import World

BEAM = 4
_SCREENED = 12  # examples on which a step must do something, to be tried on all
_STEP_COST = 0.5  # in nats of evidence; also the cost of each fact that a probe disturbs in a solved example
_IDLE_COST = 4.0
_Probe = tuple[Atom, ...]


@dataclass(frozen=True, slots=True)
class Example:
    """`set_up` puts the example in its starting state and gives the robot there. It is called once for each trial."""

    set_up: Callable[[], Robot]
    fact: Fact  # such as ("locked", "front door")
    solved: bool  # the fact holds
    known: World | None = None  # as for a run; a robot that reports facts needs it


@dataclass(frozen=True, slots=True)
class _Tried:
    probe: _Probe
    shown: tuple[frozenset[Sign], ...]
    fit: Fit
    tells: bool  # its last step adds to what the others show
    idle: int  # the steps that add nothing, though they may prepare one that does
    cost: float


class Bench:
    """The examples, and trials on them. What an example says of the hidden predicate is never read."""

    def __init__(self, examples: Sequence[Example]) -> None:
        solved, unsolved = ([each for each in examples if each.solved == label] for label in (True, False))
        if not (solved and unsolved):
            raise InputError(f"give solved and unsolved examples: there are {len(solved)} and {len(unsolved)}")
        self._examples = [each for each in chain(*zip_longest(solved, unsolved)) if each]
        self._hidden, self.trials = examples[0].fact[0], 0
        self._labels = [example.solved for example in self._examples]
        self._starts = [first_belief(each.known, each.set_up().observe()).world for each in self._examples]
        for example, start in zip(self._examples, self._starts, strict=True):
            _check_fact(example.fact, self._hidden, start)
        self._roles = find_roles(self._starts, [example.fact[1:] for example in self._examples], self._hidden)
        self._seen = [atoms_over(*pair, self._hidden) for pair in zip(self._starts, self._roles.bindings, strict=True)]

    def snapshot_check(self) -> Check:
        """The baseline: the same classifier, on how the examples look."""
        return self._check((), fit([{Sign(0, atom) for atom in seen} for seen in self._seen], self._labels))

    def probing_check(self, longest: int, actions: Mapping[str, int]) -> Check:
        """`actions` are those that the robot has beyond its domain's, with the number of their arguments."""
        steps, telling = list(self._steps(actions)), list[_Tried]()
        beam: Sequence[_Tried | None] = [None]
        for _ in range(longest):
            longer = [tried for shorter in beam for step in steps if (tried := self._tried(shorter, step))]
            longer.sort(key=lambda tried: tried.cost)
            distinct: dict[object, _Tried] = {}
            for tried in longer:
                distinct.setdefault(tried.shown, tried)
            beam = [*distinct.values()][:BEAM]
            telling = sorted([*telling, *(each for each in longer if each.tells)], key=lambda tried: tried.cost)
            if telling and self._tells_all(telling[0]):
                break
        if not telling:
            raise InputError(
                f"no probe of up to {longest} step(s) tells the {len(self._labels)} examples apart: "
                "give more examples, allow a longer probe, or start the robot within reach of what it must try"
            )
        return self._check(telling[0].probe, telling[0].fit)

    def accuracy(self, check: Check) -> float:
        """On a new trial of each example."""
        verdicts = [check.says(self._trial(number, check.probe)) for number in range(len(self._labels))]
        return sum(said == label for said, label in zip(verdicts, self._labels, strict=True)) / len(verdicts)

    def _steps(self, actions: Mapping[str, int]) -> Iterator[Atom]:
        """Every step on the roles, but those that could change the very fact that is in question."""
        domain = self._starts[0].domain
        forms = [(name, (ROOT,) * arity) for name, arity in actions.items()]
        for name, action in domain.actions.items():
            shown, arity = domain.signature(name)
            forms.append((shown, tuple(kind for _, kind in action.parameters[:arity])))
        barred = actions_on([self._hidden], domain)
        for name, kinds in dict.fromkeys(form for form in forms if form[0] not in barred):
            for chosen in permutations(self._roles.variables, len(kinds)):
                if all(kind in domain.supertypes(own) for kind, (_, own) in zip(kinds, chosen, strict=True)):
                    yield Atom(name, tuple(role for role, _ in chosen))

    def _trial(self, number: int, probe: _Probe) -> Showing:
        self.trials += 1
        return probed(self._examples[number].set_up(), self._starts[number], self._roles.bindings[number], probe)

    def _tried(self, shorter: _Tried | None, step: Atom) -> _Tried | None:
        """None if the step never does anything."""
        probe, shown, has_acted = (*(shorter.probe if shorter else ()), step), [], False
        for number in range(len(self._labels)):
            showing = self._trial(number, probe)
            seen = [atoms_over(world, showing.binding, self._hidden) for world in showing.worlds]
            signs = {Sign(moment, atom) for moment, now in enumerate(seen) for atom in now ^ seen[0]}
            shown.append(frozenset(signs | {Sign(n) for n, worked in enumerate(showing.worked, 1) if worked}))
            has_acted |= showing.worked[-1] or seen[-1] != seen[-2]
            if not has_acted and len(shown) == min(_SCREENED * len(probe), len(self._labels)):
                return None
        return self._scored(probe, shown, shorter.idle if shorter else 0)

    def _scored(self, probe: _Probe, shown: Sequence[frozenset[Sign]], idle: int) -> _Tried:
        """The last step is judged against the others on the same trials: a luckier run of those is no merit of its."""
        fitted = fit(shown, self._labels)
        without = fit([{sign for sign in signs if sign.moment < len(probe)} for signs in shown], self._labels)
        tells = fitted.surprise + _STEP_COST < without.surprise
        solved = [signs for signs, label in zip(shown, self._labels, strict=True) if label]
        harm = sum(sign.moment == len(probe) and sign.atom is not None for signs in solved for sign in signs)
        idle += not tells
        cost = fitted.surprise + _STEP_COST * (len(probe) + harm / len(solved)) + _IDLE_COST * idle
        return _Tried(probe, tuple(shown), fitted, tells, idle, cost)

    def _tells_all(self, tried: _Tried) -> bool:
        weights, bias = tried.fit.weights, tried.fit.bias
        scores = [bias + sum(weight if sign in signs else -weight for sign, weight in weights) for signs in tried.shown]
        return [score > 0 for score in scores] == self._labels

    def _check(self, probe: _Probe, fitted: Fit) -> Check:
        """The setting also denies what the probe brings about: a door that is open cannot be tried."""
        variables, arity = self._roles.variables, len(self._examples[0].fact) - 1
        fact = Atom(self._hidden, tuple(role for role, _ in variables[:arity]))
        watched = [sign.atom for sign, _ in fitted.weights if sign.atom]
        used = {role for atom in (fact, *probe, *watched) for role in atom.args}
        true = bearing_on(set.intersection(*self._seen), used, _read_by(probe, self._starts[0].domain), self._roles)
        false = sorted(set(watched).difference(*self._seen), key=repr)
        used.update(role for atom in true for role in atom.args)
        roles = tuple(variable for variable in variables[arity:] if variable[0] in used)
        return Check(fact, roles, all_of([*true, *map(Not, false)]), probe, fitted.weights, fitted.bias)


def probed(robot: Robot, known: World, binding: Binding, probe: _Probe) -> Showing:
    belief = first_belief(known, robot.observe())
    showing = Showing(binding, (belief.world,))
    for step in steps_of(probe, binding):
        worked, _ = outcome_of(robot.act(step))
        belief.see(robot.observe())
        showing = showing.then(belief.world, worked)
    return showing


def _read_by(probe: _Probe, domain: Domain) -> set[str]:
    """The predicates on which the outcome may depend: all, if the domain does not know one of the actions."""
    names = {step.predicate for step in probe}
    actions = [action for name, action in domain.actions.items() if domain.signature(name)[0] in names]
    if names.difference(domain.signature(action.name)[0] for action in actions):
        return set(domain.predicates)
    conditions = [part for each in actions for part in (each.precondition, *(e.condition for e in each.effects))]
    return predicates_under(all_of(conditions), domain.derived)


def _check_fact(fact: Fact, predicate: str, world: World) -> None:
    name, *args = fact
    if name != predicate:
        raise InputError(f"the examples must be of one predicate, but some are of {predicate!r} and some of {name!r}")
    if name not in world.domain.fluents | world.domain.static or len(world.domain.predicates[name]) != len(args):
        raise InputError(f"{world.name} has no predicate {name!r} of {len(args)} argument(s)")
    for arg in (arg for arg in args if arg not in world.objects):
        raise InputError(f"an example is about {arg!r}, which its robot neither knows of nor sees")
