"""An errand in pyrobosim's test world. A hallway is shut behind the robot's back, and it finds another way."""

from pyrobosim.core import WorldYamlLoader
from pyrobosim.utils.general import get_data_folder

from wayword import Run
from wayword.worlds.live.pyrobosim import PyRoboSim

world = WorldYamlLoader().from_file(get_data_folder() / "test_world.yaml")
robot = PyRoboSim(world)
run = Run(robot, robot.known())
run.begin("put the banana from the table on the desk")

world.close_location("hall_kitchen_bedroom")

while attempt := run.step():
    print(run.step_text(attempt.step) + ("" if attempt.worked else " (failed)"))
print(run.message)
