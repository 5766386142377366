"""`wayword ros`: a ROS 2 node that takes text, and drives the robot through Nav2 and skill servers."""

from __future__ import annotations

import argparse
import time
from importlib.util import find_spec

from wayword.cli.options import seconds, world_from
from wayword.cli.station_options import add_station_options, station_from
from wayword.logic.errors import InputError

_TO_DELIVER = 0.3  # seconds, for a last cancel to leave before the node does


def add_options(parser: argparse.ArgumentParser) -> None:
    add_station_options(parser)
    parser.add_argument("--frame", default="map", help="of the world's poses; default: %(default)s")
    parser.add_argument("--patience", type=seconds, default=600.0, metavar="S", help="the longest that a step may take")
    parser.add_argument("--ros-args", nargs=argparse.REMAINDER, default=[], help="passed to rclpy, such as remappings")


def run(options: argparse.Namespace) -> int:
    if find_spec("rclpy") is None:
        raise InputError("this needs rclpy: source your ROS 2 installation's setup file first")
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    from wayword.serve.ros_node import connect
    from wayword.serve.ros_robot import RosRobot

    world = world_from(options)
    # Our own handlers unwind first, so that the robot is stopped while the node can still speak.
    rclpy.init(args=["wayword", "--ros-args", *options.ros_args], signal_handler_options=SignalHandlerOptions.NO)
    node = rclpy.create_node("wayword")
    robot = RosRobot(node, frame=options.frame, patience=options.patience)
    try:
        with station_from(options, world, robot) as station:
            robot.believed.set_result(station.chat)
            connect(node, station)
            while True:
                rclpy.spin_once(node, timeout_sec=0.1)
    finally:
        time.sleep(_TO_DELIVER)
        node.destroy_node()
        rclpy.shutdown()
