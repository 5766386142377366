from xml.etree import ElementTree

import pytest
from py_trees.common import Status

import wayword
from wayword.robot import SimulatedHouse, Step

HOSPITAL = wayword.load_world("hospital")


def test_the_xml_has_each_step_with_its_pose_and_declares_its_ports():
    result = wayword.plan_goal("eventually does say(Priya, \"<b> & 'tea'\")", HOSPITAL)
    root = ElementTree.fromstring(wayword.to_behavior_tree_xml(result))
    actions = root.findall("BehaviorTree/Sequence/Action")
    assert [action.get("ID") for action in actions] == [step.action for step in result.steps]
    assert (actions[0].get("x"), actions[-1].get("arg2")) == ("14", "<b> & 'tea'")
    for action in actions:
        ports = {port.get("name") for port in root.findall(f"TreeNodesModel/Action[@ID='{action.get('ID')}']/*")}
        assert set(action.attrib) - {"ID", "name"} <= ports


@pytest.mark.parametrize(("failure_rate", "status"), [(0, Status.SUCCESS), (1, Status.FAILURE)])
def test_a_py_trees_tree_drives_a_robot(failure_rate, status):
    robot = SimulatedHouse(HOSPITAL, failure_rate=failure_rate)
    tree = wayword.to_py_trees(wayword.plan("bring me the pillow", HOSPITAL), robot.act)
    tree.tick_once()
    assert (tree.status, robot.world.holder("pillow") == "me") == (status, status == Status.SUCCESS)


def test_someone_elses_plan_is_checked():
    fetching = [Step("go", ("desk",)), Step("pick", ("thermometer",))]
    assert wayword.check_plan(fetching, HOSPITAL, goal="holding(thermometer)").is_valid
    assert not wayword.check_plan(fetching, HOSPITAL, goal="placed(thermometer, me)").is_valid
    assert wayword.check_plan([*fetching, Step("fly", ("moon",))], HOSPITAL).step == 3
