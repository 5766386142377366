"""Tools for an LLM agent. It brings general knowledge; every step that the robot takes is planned and checked here."""

import json
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from typing import Any

import anyio
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel

from wayword.checking import check_plan as checked
from wayword.logic.deadline import OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.serve.station import Station
from wayword.serve.summary import summary

INSTRUCTIONS = """You direct a robot. Read the resource wayword://world first, or call look_up.
Put what the person wants in plain English about that world's things, try it with plan, and carry it out with say.
Check `reading` in each answer. A status of "question" is for you, or the person, to settle with answer.
"impossible" is proved, and the world's rules cannot be lifted. Call stop whenever in doubt."""
_WAIT = 30.0  # seconds for the work to end, before a tool answers "running"
_READS = ToolAnnotations(read_only_hint=True, open_world_hint=False)


class PlanStep(BaseModel):
    action: str
    args: list[str] = []


def make_server(station: Station) -> MCPServer:
    server = MCPServer("wayword", instructions=INSTRUCTIONS, version=version("wayword"), log_level="WARNING")

    @server.resource("wayword://world", mime_type="application/json")
    def world() -> str:
        """The world's things, skills and rules, as they are believed to be now."""
        return json.dumps(summary(station.chat.world))

    @server.tool(annotations=_READS)
    async def look_up(about: str = "") -> dict[str, Any]:
        """The world's rules and skills, and those things whose name, type or place contains the text."""
        return await _answered(lambda: summary(station.chat.world, about=about))

    @server.tool(annotations=_READS)
    async def plan(text: str, answers: list[str] | None = None) -> dict[str, Any]:
        """A checked plan for an English instruction, a question back, or why there is none. Nothing moves."""
        return await _answered(partial(station.plan, text, answers=answers or ()))

    @server.tool(annotations=_READS)
    async def plan_goal(goal: str) -> dict[str, Any]:
        """As plan, for a logical form: `placed(mug1, sink) and always not robot_in(study)`, or a PDDL goal."""
        return await _answered(partial(station.plan_goal, goal))

    @server.tool(annotations=_READS)
    async def check_plan(steps: list[PlanStep], goal: str | None = None) -> dict[str, Any]:
        """Whether your own steps can be taken, keep the rules and meet a logical form. Nothing moves."""
        listed = [Step(step.action, tuple(step.args)) for step in steps]
        return await _answered(
            lambda: checked(listed, station.chat.world, goal=goal, timeout=station.timeout).to_json()
        )

    @server.tool()
    async def say(text: str, speaker: str | None = None) -> dict[str, Any]:
        """Speak to the robot: an order, a correction, a rule, news or a question. An order moves the robot."""
        return await _answered(partial(station.say, text, speaker=speaker, wait=_WAIT))

    @server.tool()
    async def answer(text: str, speaker: str | None = None) -> dict[str, Any]:
        """Answer the question that say asked, with an option's id or in English. The robot then goes on."""
        return await _answered(partial(station.say, text, speaker=speaker, wait=_WAIT))

    @server.tool()
    async def stop() -> dict[str, Any]:
        """Stop the robot at once. Say "go on" to resume."""
        return await _answered(station.stop)

    return server


async def _answered(call: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """In a thread of its own, so that a stop waits for no other call."""
    try:
        return await anyio.to_thread.run_sync(call, limiter=anyio.CapacityLimiter(1), abandon_on_cancel=True)
    except InputError as error:
        raise ToolError(str(error)) from None
    except OutOfTime:
        raise ToolError("the time ran out") from None
