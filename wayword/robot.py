"""All that a robot's driver needs: the interface, what it reports, and a simulated robot to try it against."""

from wayword.logic.formulas import Step
from wayword.planner.simulation import SimulatedHouse
from wayword.worlds.house.spec import Passage, Thing
from wayword.worlds.live.robot import Failure, Observation, Robot, Sight
from wayword.worlds.world import Entity

__all__ = ["Entity", "Failure", "Observation", "Passage", "Robot", "Sight", "SimulatedHouse", "Step", "Thing"]
