"""A robot behind ROS 2: Nav2 drives it to poses, and the user's skill servers take every other step."""

from __future__ import annotations

import json
import math
import queue
import time
import uuid
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from contextlib import suppress
from typing import Any

from action_msgs.msg import GoalStatus, GoalStatusArray
from action_msgs.srv import CancelGoal
from geometry_msgs.msg import PoseStamped
from rclpy.node import Node
from rclpy.qos import qos_profile_action_status_default
from std_msgs.msg import String

from wayword.logic.formulas import Fact, Step
from wayword.session.conversation import Conversation
from wayword.worlds.domain import WAIT
from wayword.worlds.live.robot import Failure

Pose = Mapping[str, float]

NAVIGATION = "navigate_to_pose"
_TO_ACCEPT = 5.0  # seconds for a server to be found, or to take a goal


class RosRobot:
    """Nav2 is reached through its `goal_pose` topic and its action's status and cancel, which need no nav2_msgs."""

    def __init__(self, node: Node, *, frame: str, patience: float) -> None:
        self._node, self._frame, self._patience = node, frame, patience
        self.believed: Future[Conversation] = Future()  # which knows the poses, and is made after its robot
        self._news: queue.SimpleQueue[None] = queue.SimpleQueue()  # wakes the step that is waiting
        self._goals: dict[bytes, int] = {}  # Nav2's, each with its status
        self._step_id, self._is_cancelled = "", False
        self._result: object = None
        self._poses = node.create_publisher(PoseStamped, "goal_pose", 10)
        self._cancelling = node.create_client(CancelGoal, f"{NAVIGATION}/_action/cancel_goal")
        self._steps = node.create_publisher(String, "~/step", 10)
        self._cancels = node.create_publisher(String, "~/cancel_step", 10)
        status = f"{NAVIGATION}/_action/status"
        node.create_subscription(GoalStatusArray, status, self._on_status, qos_profile_action_status_default)
        node.create_subscription(String, "~/step_result", self._on_result, 10)

    def observe(self) -> Mapping[Fact, bool]:
        self._is_cancelled = False  # a step is always observed before, and never during
        return {}  # observations arrive on a topic, whenever they are made

    def act(self, step: Step) -> bool | str:
        if step.action == WAIT.name:
            return self._until(lambda: False, float(step.args[0])) is None
        pose = self._pose_of(step) if step.action == "go" else None
        return self._drive(pose) if pose else self._use_skill(step)

    def cancel(self) -> None:
        self._is_cancelled = True
        self._news.put(None)

    def _pose_of(self, step: Step) -> Pose | None:
        return self.believed.result().world.pose(step)

    def _drive(self, pose: Pose) -> bool | str:
        if not self._is_heard(self._poses):
            return Failure.TRY_LATER
        earlier, goal = set(self._goals), PoseStamped()
        goal.header.frame_id, goal.header.stamp = self._frame, self._node.get_clock().now().to_msg()
        goal.pose.position.x, goal.pose.position.y = float(pose["x"]), float(pose["y"])
        half_turn = pose.get("yaw", 0.0) / 2
        goal.pose.orientation.z, goal.pose.orientation.w = math.sin(half_turn), math.cos(half_turn)
        self._poses.publish(goal)

        def status() -> int | None:
            return next((status for name, status in self._goals.items() if name not in earlier), None)

        has_ended = self._until(lambda: status() is not None, _TO_ACCEPT) and self._until(
            lambda: (status() or 0) >= GoalStatus.STATUS_SUCCEEDED, self._patience
        )
        if not has_ended:
            self._cancelling.call_async(CancelGoal.Request())  # with no id, every goal
            if status() is None and self._until(lambda: status() is not None, _TO_ACCEPT, is_cancellable=False):
                self._cancelling.call_async(CancelGoal.Request())  # it was taken only after the first request
            return False if has_ended is False else Failure.TRY_LATER
        if status() == GoalStatus.STATUS_SUCCEEDED:
            return True
        return Failure.BLOCKED if status() == GoalStatus.STATUS_ABORTED else Failure.REFUSED

    def _use_skill(self, step: Step) -> bool | str:
        if not self._is_heard(self._steps):
            return Failure.TRY_LATER
        self._step_id, self._result = uuid.uuid4().hex, None
        request = {"id": self._step_id, "action": step.action, "args": list(step.args), "pose": self._pose_of(step)}
        self._steps.publish(String(data=json.dumps(request)))
        has_ended = self._until(lambda: self._result is not None, self._patience)
        if not has_ended:
            self._cancels.publish(String(data=json.dumps({"id": self._step_id})))
            # A step that was never answered may have been done, so it is not sent again unasked.
            return False if has_ended is False else Failure.REFUSED
        return self._result if isinstance(self._result, str) else self._result is True

    def _is_heard(self, publisher: Any) -> bool:
        return bool(self._until(lambda: publisher.get_subscription_count() > 0, _TO_ACCEPT))

    def _until(self, is_so: Callable[[], bool], seconds: float, *, is_cancellable: bool = True) -> bool | None:
        """True once it is so, False on a cancel, and None if the time runs out."""
        end = time.monotonic() + seconds
        while not is_so():
            if is_cancellable and self._is_cancelled:
                return False
            if (left := end - time.monotonic()) <= 0:
                return None
            with suppress(queue.Empty):
                self._news.get(timeout=min(left, 0.1))
        return True

    def _on_status(self, message: GoalStatusArray) -> None:
        self._goals = {bytes(each.goal_info.goal_id.uuid): each.status for each in message.status_list}
        self._news.put(None)

    def _on_result(self, message: String) -> None:
        try:
            answer = json.loads(message.data)
            if answer["id"] == self._step_id:
                self._result = answer["result"]
                self._news.put(None)
        except (ValueError, KeyError, TypeError, RecursionError):
            self._node.get_logger().error('a step result is JSON such as {"id": "...", "result": true}')
