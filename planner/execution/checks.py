"""A way to tell whether a fact holds that cannot be seen: steps that probe it, and a reading of what they show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from wayword.logic.definitions import Parameters
from wayword.logic.errors import InputError
from wayword.logic.formulas import Atom, Exists, Fact, Formula, Step, Var, substitute, walk
from wayword.logic.text import show
from wayword.logic.truth import Binding, Trace, ground
from wayword.worlds.world import World

_EVEN = 1e-9


@dataclass(frozen=True, slots=True)
class Sign:
    """With no atom: step number `moment` worked. Else the atom has changed by then or, at moment 0, it is true."""

    moment: int
    atom: Atom | None = None


@dataclass(frozen=True, slots=True)
class Showing:
    """What a probe has shown so far."""

    binding: Binding
    worlds: tuple[World, ...]  # before it, and after each of its steps
    worked: tuple[bool, ...] = ()

    def then(self, world: World, worked: bool) -> Showing:
        return Showing(self.binding, (*self.worlds, world), (*self.worked, worked))

    def shows(self, sign: Sign) -> bool:
        if sign.atom is None:
            return self.worked[sign.moment - 1]
        fact = ground(sign.atom, self.binding)
        return (fact in self.worlds[sign.moment].facts) != (sign.moment > 0 and fact in self.worlds[0].facts)


@dataclass(frozen=True, slots=True)
class Check:
    fact: Atom  # with a variable for each argument
    roles: Parameters  # the other things that take part
    setting: Formula  # what held in every example. Elsewhere the check has no meaning
    probe: tuple[Atom, ...]  # steps, each as its action and roles
    weights: tuple[
        tuple[Sign, float], ...
    ]  # added to `bias` if the sign shows, else taken off; above 0, the fact holds
    bias: float

    def __str__(self) -> str:
        return f"{show(self.fact)}, by {', '.join(map(show, self.probe)) or 'looking'}"

    def binding(self, fact: Fact, world: World) -> Binding | None:
        """Who plays each role, if the fact can be checked as things stand."""
        given = {var.name: name for var, name in self._subjects(fact).items()}
        return next(Trace(world).solutions(self.roles, self.setting, given), None)

    def staging(self, fact: Fact) -> Formula:
        """The goal of getting to where the fact can be checked."""
        goal = self.setting
        for role, kind in self.roles:
            goal = Exists(role, kind, goal)
        return substitute(goal, self._subjects(fact))

    def says(self, showing: Showing, believed: bool = True) -> bool:
        """Where the signs tell nothing either way, the belief stands."""
        odds = self.bias + sum(weight if showing.shows(sign) else -weight for sign, weight in self.weights)
        return believed if abs(odds) < _EVEN else odds > 0

    def require_fit(self, world: World) -> None:
        for atom in (self.fact, *(part for part in walk(self.setting) if isinstance(part, Atom))):
            parameters = world.domain.predicates.get(atom.predicate)
            if parameters is None or len(parameters) != len(atom.args):
                raise InputError(f"the check was learned in another domain: {world.name} has no {show(atom)}")

    def _subjects(self, fact: Fact) -> dict[Var, str]:
        return {var: name for var, name in zip(self.fact.args, fact[1:], strict=True) if isinstance(var, Var)}


def steps_of(probe: Sequence[Atom], binding: Binding) -> list[Step]:
    return [Step(step.predicate, ground(step, binding)[1:]) for step in probe]
