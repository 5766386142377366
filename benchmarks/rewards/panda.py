"""A manipulation task on panda-gym's simulated Franka arm: push the one block of three that the sentence names."""

from __future__ import annotations

from itertools import combinations
from typing import Any

import gymnasium
import numpy as np
import pybullet
from gymnasium import spaces
from panda_gym.envs.robots.panda import Panda
from panda_gym.pybullet import PyBullet

COLOURS = {"red": (0.9, 0.1, 0.1, 1), "green": (0.1, 0.8, 0.1, 1), "blue": (0.1, 0.2, 0.9, 1)}
WORDINGS = "push the {} block", "shove the {} cube", "give the {} one a push", "move the {} block a little"
PIXELS, HORIZON = 32, 20
_BLOCK, _PUSHED = 0.04, 0.02  # metres: a block's side, and how far it must be moved
_BLOCKS_WITHIN, _HAND_WITHIN, _APART = 0.15, 0.2, 0.09  # of the table's middle, and of one another
_FINGERS = 9, 10  # the arm's last links
_DOWN, _UPRIGHT = np.array([1.0, 0, 0, 0]), np.array([0, 0, 0, 1.0])


class PushNamed(gymnasium.Env[Any, Any]):
    """An action moves the closed gripper up to 5 cm along x and y, at table height. Success pays 1.

    The policy's "state" has the gripper's place and speed, and the named block's place. Rewards see only frames.
    """

    render_mode = "rgb_array"

    def __init__(self) -> None:
        self.action_space = spaces.Box(-1, 1, (2,))
        self.observation_space = spaces.Dict(
            state=spaces.Box(-np.inf, np.inf, (6,)), mission=spaces.Text(50, charset=" abcdefghijklmnopqrstuvwxyz")
        )
        self._sim = sim = PyBullet()
        self._robot = Panda(sim, block_gripper=True, base_position=np.array([-0.6, 0, 0]))
        sim.create_table(length=1.4, width=1.4, height=0.4)
        for colour, rgba in COLOURS.items():
            sim.create_box(colour, np.full(3, _BLOCK / 2), 0.5, np.zeros(3), rgba_color=np.array(rgba))
        client = sim.physics_client
        for link in range(-1, _FINGERS[-1] + 1):  # The arm would hide the blocks, and take 13 ms a frame to draw.
            client.changeVisualShape(0, link, rgbaColor=[0, 0, 0, link in _FINGERS])
        view = client.computeViewMatrixFromYawPitchRoll([0, 0, 0.02], 0.8, 90, -60, 0, 2)
        self._camera = view, client.computeProjectionMatrixFOV(30, 1, 0.1, 3)

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        hand, *blocks = self._scattered()
        self._robot.reset()
        for _ in range(3):  # the solver stops short of a far target
            angles = self._robot.inverse_kinematics(self._robot.ee_link, np.array([*hand, _BLOCK / 2]), _DOWN)
            self._robot.set_joint_angles(np.array([*angles[:7], 0, 0]))
        for colour, place in zip(COLOURS, blocks, strict=True):
            self._sim.set_base_pose(colour, np.array([*place, _BLOCK / 2]), _UPRIGHT)
        self.named = str(self.np_random.choice(list(COLOURS)))
        self._mission = str(self.np_random.choice(WORDINGS)).format(self.named)
        self._start, self._steps = self._block(), 0
        return self._observation(), {}

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        hand = self._robot.get_ee_position()
        target = (hand[:2] + 0.05 * np.clip(action, -1, 1)).clip(-_HAND_WITHIN, _HAND_WITHIN)
        self._robot.set_action((np.array([*target, _BLOCK / 2]) - hand) / 0.05)
        self._sim.step()
        self._steps += 1
        done = bool(np.linalg.norm(self._block() - self._start) > _PUSHED)
        return self._observation(), float(done), done, self._steps >= HORIZON and not done, {"is_success": done}

    def render(self) -> Any:
        picture = self._sim.physics_client.getCameraImage(
            PIXELS, PIXELS, *self._camera, shadow=False, flags=pybullet.ER_NO_SEGMENTATION_MASK
        )
        return np.array(picture[2], np.uint8).reshape(PIXELS, PIXELS, 4)[..., :3]

    def close(self) -> None:
        self._sim.close()

    def to_block(self) -> Any:
        """From the gripper to the named block, in metres."""
        return self._block() - self._robot.get_ee_position()[:2]

    def _block(self) -> Any:
        return self._sim.get_base_position(self.named)[:2]

    def _scattered(self) -> Any:
        """Places for the gripper and the blocks."""
        within = np.array([_HAND_WITHIN, *[_BLOCKS_WITHIN] * len(COLOURS)])[:, None]
        while True:
            places = self.np_random.uniform(-1, 1, (len(within), 2)) * within
            if all(np.linalg.norm(one - other) > _APART for one, other in combinations(places, 2)):
                return places

    def _observation(self) -> dict[str, Any]:
        hand, speed = self._robot.get_ee_position()[:2], self._robot.get_ee_velocity()[:2]
        return {"state": np.float32([*hand * 10, *speed, *self._block() * 10]), "mission": self._mission}
