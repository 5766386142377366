"""Random houses in which a fifth of the steps fail, and things are moved and doors shut behind the robot's back."""

from hypothesis import event, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, precondition, rule

from wayword.logic.deadline import Deadline
from wayword.logic.formulas import FALSE, And, Atom, Eventually, Not, Until, all_of, named_objects
from wayword.planner.execution.executor import Executor
from wayword.planner.execution.progress import Aim, Done
from wayword.planner.outcomes import Impossible
from wayword.planner.simulation import SimulatedHouse
from wayword.planner.solve import solve
from wayword.testing.house_strategies import houses


def conditions(house):
    """States that the robot can bring about, and can see that it is bringing about."""
    rooms, portable = list(house.members("room")), [fact[1] for fact in house.facts.of("portable")]
    places = rooms + [fact[1] for trait in ("surface", "container", "person") for fact in house.facts.of(trait)]
    found = [Atom("placed", (thing, place)) for thing in portable for place in places if thing != place]
    found += [Atom("robot_in", (room,)) for room in rooms] + [Atom("holding", (thing,)) for thing in portable]
    found += [Atom("open", fact[1:]) for fact in house.facts.of("openable")]
    found += [Atom("switched_on", fact[1:]) for fact in house.facts.of("switchable")]
    found += [And((Atom("holding", (x,)), Atom("robot_in", (room,)))) for x in portable[:1] for room in rooms]
    return [condition for condition in found if not house.holds(condition)]


class LiveHouse(RuleBasedStateMachine):
    """The checks use the true house and their own record, never the executor's belief."""

    executor, released = None, False

    @initialize(house=houses(max_rooms=5, max_things=7).filter(conditions), data=st.data())
    def begin(self, house, data):
        choice = st.sampled_from(conditions(house))
        self.final = data.draw(st.lists(choice, min_size=1, max_size=2, unique=True))
        self.visits = data.draw(st.lists(choice, max_size=2, unique=True))  # to come about in this order
        self.forbidden = data.draw(st.lists(choice, max_size=2, unique=True))
        rooms = [state for state in conditions(house) if getattr(state, "predicate", "") == "robot_in"]
        self.release = data.draw(st.sampled_from([FALSE, *rooms]))  # which ends the prohibitions
        self.robot = SimulatedHouse(house, failure_rate=0.2, seed=data.draw(st.integers(0, 999)))
        known = data.draw(st.sampled_from([house, self.robot.floor_plan(), None]))
        self.unseen = set()  # what was meddled with, and the robot has had no cause to look at again
        self.seen_in = {name: house.holder(name) for name in house.members("thing")} if known is house else {}
        self.whole = self.goal()
        self.executor = Executor(self, known)
        self.executor.begin(self.aim)

    def goal(self):
        sequence = all_of([])
        for visit in reversed(self.visits):
            sequence = Eventually(all_of([visit, sequence]))
        return all_of([*self.final, sequence])

    def prohibitions(self, world):
        release = self.release if set(named_objects(self.release)) <= world.objects.keys() else FALSE
        known = [state for state in self.forbidden if set(named_objects(state)) <= world.objects.keys()]
        return [Until(state, Until(Not(state), release, weak=True), weak=True) for state in known]

    def aim(self, start):
        complete = set(named_objects(self.whole)) <= start.objects.keys()
        return Aim(all_of([*[self.whole] * complete, *self.prohibitions(start)]), complete)

    def observe(self):
        sight = self.robot.observe()
        in_sight = {*sight.things, *sight.doors}
        missed = {name for name, holder in self.seen_in.items() if holder in sight.looked_in} - in_sight
        self.unseen -= in_sight | missed
        self.seen_in = {name: holder for name, holder in self.seen_in.items() if name not in missed}
        self.seen_in |= {name: thing.holder for name, thing in sight.things.items()}
        return sight

    def act(self, step):
        before = self.robot.world
        worked = self.robot.act(step)
        self.released = self.released or self.robot.world.holds(self.release)
        for state in [] if self.released else self.forbidden:
            assert before.holds(state) or not self.robot.world.holds(state), f"{step} brings about {state}"
        self.note_visits()
        return worked

    def note_visits(self):
        while self.visits and self.robot.world.holds(self.visits[0]):
            self.visits.pop(0)

    @rule(count=st.integers(1, 4))
    def steps(self, count):
        for _ in range(count):
            self.executor.step()

    @precondition(lambda self: self.executor.outcome is None)
    @rule(data=st.data())
    def move_a_thing(self, data):
        house = self.robot.world
        places = [*house.members("room"), *(f[1] for trait in ("surface", "container") for f in house.facts.of(trait))]
        things = [fact[1] for fact in house.facts.of("portable")]
        if moves := [(x, y) for x in things for y in places if x not in [y, *house.holders(y)]]:
            thing, place = data.draw(st.sampled_from(moves))
            self.robot.move(thing, place)
            self.meddled(thing)

    @precondition(lambda self: self.executor.outcome is None and self.robot.world.facts.of("openable"))
    @rule(data=st.data(), value=st.booleans())
    def open_or_shut(self, data, value):
        _, name = data.draw(st.sampled_from(self.robot.world.facts.of("openable")))
        self.robot.set_state(name, "open", value)
        self.meddled(name)

    def meddled(self, name):
        self.unseen.add(name)
        self.note_visits()

    def teardown(self):
        if self.executor is None:
            return
        while self.executor.step():
            pass
        assert len(self.executor.attempts) < 400
        house, outcome = self.robot.world, self.executor.outcome
        event("beliefs may be stale" if self.unseen else type(outcome).__name__)
        if self.unseen:
            return
        if isinstance(outcome, Done):
            assert not self.visits
            assert house.holds(all_of(self.final))
        else:
            truth = solve(all_of([self.goal(), *self.prohibitions(house) * (not self.released)]), house, Deadline(20))
            assert isinstance(truth, Impossible), f"gave up with {outcome}, but could have: {truth.steps}"


TestLiveHouse = LiveHouse.TestCase
TestLiveHouse.settings = settings(stateful_step_count=10, max_examples=settings().max_examples // 2)
