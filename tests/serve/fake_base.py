"""Run in a network namespace of its own: `wayword ros`, a base that behaves as Nav2 does, and a skill server."""

import fcntl
import json
import socket
import struct
import subprocess
import sys
import threading
import time

import rclpy
from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.executors import MultiThreadedExecutor
from std_msgs.msg import String
from test_msgs.action import Fibonacci  # stands in for NavigateToPose, whose goal and result are never read

from tests.serve.servers import eventually

SET_INTERFACE_FLAGS, UP = 0x8914, 0x49


class Base:
    """Like Nav2's navigator, it sends each pose from the topic to its own action server."""

    def __init__(self, node):
        self.poses, self.steps, self.replies, self.cancelled, self.is_slow = [], [], [], 0, False
        accept = {"cancel_callback": lambda _: CancelResponse.ACCEPT, "callback_group": ReentrantCallbackGroup()}
        self._server = ActionServer(node, Fibonacci, "navigate_to_pose", self._drive, **accept)
        self._client = ActionClient(node, Fibonacci, "navigate_to_pose")
        self._results = node.create_publisher(String, "wayword/step_result", 10)
        self.words = node.create_publisher(String, "wayword/say", 10)
        self.sights = node.create_publisher(String, "wayword/observations", 10)
        node.create_subscription(PoseStamped, "goal_pose", self._on_pose, 10)
        node.create_subscription(String, "wayword/step", self._on_step, 10)
        node.create_subscription(String, "wayword/replies", lambda said: self.replies.append(json.loads(said.data)), 99)

    def say(self, text, status):
        self.replies.clear()
        self.words.publish(String(data=text))
        return eventually(lambda: [reply for reply in self.replies if reply["status"] == status])[0]

    def _on_pose(self, goal):
        self.poses.append((goal.pose.position.x, goal.pose.position.y))
        self._client.send_goal_async(Fibonacci.Goal())

    def _drive(self, goal):
        while self.is_slow and not goal.is_cancel_requested:
            time.sleep(0.01)
        self.cancelled += goal.is_cancel_requested
        goal.canceled() if goal.is_cancel_requested else goal.succeed()
        return Fibonacci.Result()

    def _on_step(self, message):
        step = json.loads(message.data)
        self.steps.append([step["action"], *step["args"]])
        self._results.publish(
            String(data=json.dumps({"id": step["id"], "result": step["action"] != "open" or "refused"}))
        )


def shift(base, node):
    eventually(lambda: base.words.get_subscription_count() and node.count_publishers("wayword/replies"))
    time.sleep(1)  # discovery is not the same in both directions
    base.is_slow = True
    base.say("turn off the light in the maple ward", "running")
    eventually(lambda: base.poses)
    base.say("stop", "paused")
    eventually(lambda: base.cancelled)
    time.sleep(0.5)
    assert (base.poses, base.steps) == ([(14, 0)], [])

    base.is_slow = False
    assert base.say("go on", "done")["jobs"][0]["state"] == "done"
    assert base.poses == [(14, 0), (14, 0), (22, 6)] and base.steps[-1] == ["switch_off", "light1"]

    base.sights.publish(String(data='{"fact": ["placed", "apple", "table1"]}'))
    eventually(lambda: [reply for reply in base.replies if reply["said"] == "update"])
    assert base.say("where is the apple?", "told")["value"] == ["table1"]
    assert "refused" in base.say('{"text": "bring me the pillow", "speaker": "Priya"}', "stuck")["message"]


if __name__ == "__main__":
    fcntl.ioctl(socket.socket(), SET_INTERFACE_FLAGS, struct.pack("16sH14x", b"lo", UP))
    rclpy.init()
    node, executor = rclpy.create_node("base"), MultiThreadedExecutor(4)
    base = Base(node)
    executor.add_node(node)
    threading.Thread(target=executor.spin, daemon=True).start()
    with subprocess.Popen([sys.executable, "-m", "wayword", "ros", "--world", "hospital"]) as wayword:
        try:
            shift(base, node)
        finally:
            base.is_slow = False
            wayword.terminate()
    executor.shutdown()
    print("the shift is over", flush=True)
