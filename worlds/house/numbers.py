"""Load, battery and time in a house's domain. A house with no payload and no battery has no number to keep."""

from __future__ import annotations

from dataclasses import replace

from wayword.logic.definitions import Total
from wayword.logic.formulas import TRUE, Arithmetic, Atom, Compare, Expression, Quantity, Var
from wayword.worlds.domain import WAIT, Domain, Effect, Update

BATTERY, LOAD, PAYLOAD = Quantity("battery"), Quantity("load"), Quantity("payload")
FULL = 100.0
CROSSINGS = ("go_to_room", "go_through_door", "go_through_sprung_door")

_X, _LIFT, _FROM, _TO = map(Var, ("x", "l", "from", "to"))
_LENGTH = Quantity("length", (_FROM, _TO))
_ENDS = ((_FROM, "room"), (_TO, "room"))
_DURATIONS: dict[str, Expression] = {
    **dict.fromkeys(CROSSINGS, Arithmetic("/", _LENGTH, Quantity("speed"))),
    "call_lift": Quantity("call_seconds", (_LIFT,)),
    "ride_lift": Quantity("ride_seconds", (_LIFT, _FROM, _TO)),
}


def with_time_and_load(domain: Domain) -> Domain:
    """These cost nothing until a goal or a limit names them."""
    actions = {
        name: replace(action, duration=_DURATIONS.get(name, action.duration)) for name, action in domain.actions.items()
    }
    quantities = {"length": _ENDS, "weight": ((_X, "thing"),), "speed": (), "drain": (), "battery": (), "payload": ()}
    if "ride_lift" in actions:
        lift = ((_LIFT, "fitting"),)
        quantities |= {"call_seconds": lift, "ride_seconds": lift + _ENDS, "ride_length": lift + _ENDS}
    load = Total(_X, "thing", Atom("carried", (_X,)), Quantity("weight", (_X,)))
    return replace(domain, actions={**actions, WAIT.name: WAIT}, quantities=quantities, totals={LOAD.name: load})


def with_payload(domain: Domain) -> Domain:
    return replace(domain, limits=(*domain.limits, Compare(LOAD, "<=", PAYLOAD)))


def with_battery(domain: Domain) -> Domain:
    return _updating(domain, ("charge_at",), Update("assign", BATTERY, FULL))


def with_drain(domain: Domain) -> Domain:
    domain = _updating(domain, CROSSINGS, Update("decrease", BATTERY, Arithmetic("*", _LENGTH, Quantity("drain"))))
    return replace(domain, limits=(*domain.limits, Compare(BATTERY, ">=", 0.0)))


def _updating(domain: Domain, names: tuple[str, ...], update: Update) -> Domain:
    actions = dict(domain.actions)
    for name in actions.keys() & set(names):
        actions[name] = replace(actions[name], effects=(*actions[name].effects, Effect((), TRUE, (), (), (update,))))
    return replace(domain, actions=actions)
