"""The ROS 2 node: text and observations in; replies and job states out."""

from __future__ import annotations

import json
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Empty, String

from wayword.logic.errors import InputError
from wayword.serve.station import Json, Station
from wayword.session.brake import may_mean_stop


def connect(node: Node, station: Station) -> None:
    """No callback waits for a plan, so the node's one thread is always free to hear a stop."""
    replies = node.create_publisher(String, "~/replies", 100)
    jobs = node.create_publisher(String, "~/jobs", QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL))
    in_order, at_once = ThreadPoolExecutor(1), ThreadPoolExecutor(8)

    def announce(event: Json) -> None:
        replies.publish(String(data=json.dumps(event)))
        jobs.publish(String(data=json.dumps(event["jobs"])))

    def taken(call: Callable[[], object]) -> None:
        try:
            call()
        except InputError as error:
            node.get_logger().error(str(error))
            replies.publish(String(data=json.dumps({"status": "not_understood", "message": str(error)})))

    def on_text(message: String) -> None:
        threads = at_once if may_mean_stop(message.data) else in_order
        threads.submit(taken, lambda: station.say(**_turn(message.data)))

    def on_observation(message: String) -> None:
        in_order.submit(taken, lambda: station.update(_changes(message.data)))

    station.listen(announce)
    node.create_subscription(String, "~/say", on_text, 100)
    node.create_subscription(String, "~/observations", on_observation, 100)
    node.create_subscription(Empty, "~/stop", lambda _: station.stop(), 10)


def _turn(data: str) -> Json:
    """Plain text, or JSON with `text` and `speaker`."""
    if not data.lstrip().startswith("{"):
        return {"text": data}
    match _read(data):
        case {"text": str(text), "speaker": str(speaker)}:
            return {"text": text, "speaker": speaker}
        case {"text": str(text)}:
            return {"text": text}
    raise InputError('a turn is plain text, or JSON such as {"text": "bring me the mug", "speaker": "Maria"}')


def _changes(data: str) -> list[tuple[list[str], bool | float]]:
    changes: list[tuple[list[str], bool | float]] = []
    listed = _read(data)
    for change in listed if isinstance(listed, list) else [listed]:
        match {"value": True, **change} if isinstance(change, dict) else None:
            case {"fact": list(fact), "value": bool() | int() | float() as value} if all(type(x) is str for x in fact):
                changes.append((fact, value))
            case _:
                raise InputError('an observation is JSON such as {"fact": ["placed", "mug1", "sink"], "value": true}')
    return changes


def _read(data: str) -> object:
    try:
        return json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"the message is not JSON: {error}") from None
