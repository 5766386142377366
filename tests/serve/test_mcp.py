"""`wayword mcp`, through the SDK's own client."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters

import wayword
from wayword.serve.summary import summary


async def session():
    arguments = ["-m", "wayword", "mcp", "--world", "hospital"]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:

        async def call(tool, **given):
            return (await client.call_tool(tool, given)).structured_content

        world = json.loads((await client.read_resource("wayword://world")).contents[0].text)
        assert "wipe" in world["skills"] and world["things"]["juice"]["in"] == ["fridge", "kitchen"]

        planned = await call("plan", text="give Priya the juice")
        assert (await call("plan_goal", goal=planned["goal"]))["cost"] == planned["cost"]
        steps = [{"action": step["action"], "args": step["args"]} for step in planned["steps"]]
        assert (await call("check_plan", steps=steps, goal=planned["goal"]))["is_valid"]
        assert (await call("check_plan", steps=steps[1:]))["step"] == 1
        steps[-2:] = [{"action": "go", "args": ["Mr Adeyemi"]}, {"action": "give", "args": ["juice", "Mr Adeyemi"]}]
        assert "never give Mr Adeyemi the juice" in (await call("check_plan", steps=steps))["message"]

        await call("say", text="you may give Mr Adeyemi the juice")
        refused = await call("say", text="give Mr Adeyemi the juice")
        assert (refused["status"], refused["steps"]) == ("impossible", [])
        assert (await call("say", text="bring me the blanket"))["status"] == "question"
        done = await call("answer", text="the white one")
        assert (done["status"], done["steps"][-1]["args"]) == ("done", ["blanket2", "me"])
        assert (await call("stop"))["status"] == "paused"
        bad = await client.call_tool("plan_goal", {"goal": "flying(juice)"})
        assert bad.is_error and "flying" in bad.content[0].text


def test_an_agent_plans_checks_and_commands_but_cannot_lift_a_rule():
    asyncio.run(session())


def test_a_large_world_is_told_in_brief():
    things = {f"box{n}": {"in": f"room{n % 300}"} for n in range(3000)} | {"piano": {"in": "room7"}}
    world = wayword.load_world({"rooms": [f"room{n}" for n in range(300)], "things": things, "robot": {"in": "room0"}})
    brief = summary(world)
    assert len(json.dumps(brief)) < 30_000 and brief["types"] == {"box": 3000, "piano": 1}
    assert brief["left_out"] == {"rooms": 100, "things": 2801} and list(summary(world, about="pian")["things"]) == [
        "piano"
    ]
