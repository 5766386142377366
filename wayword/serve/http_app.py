"""The HTTP interface, and the console's files."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from wayword.logic.errors import InputError
from wayword.pictures import Picture, floor_of, floors
from wayword.serve.guard import Guard
from wayword.serve.station import EVENTS_KEPT, Json, Station
from wayword.serve.summary import summary
from wayword.session.brake import may_mean_stop

_CONSOLE = {
    "/": ("index.html", "text/html"),
    "/console.js": ("console.js", "text/javascript"),
    "/console.css": ("console.css", "text/css"),
}
_KEEP_ALIVE = 15.0  # seconds between two signs of life on a quiet stream


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Instruction(Body):
    text: str | None = Field(None, description="English")
    goal: str | None = Field(None, description="a logical form, in place of the text")
    answers: list[str] = Field([], description="to its questions, in order")
    speaker: str | None = None


class Turn(Body):
    text: str
    speaker: str | None = None
    wait: float = Field(0, ge=0, le=600, description="seconds for which to wait for the work to end")


class Change(Body):
    fact: list[str] = Field(min_length=1, examples=[["placed", "mug1", "sink"]])
    value: StrictBool | float = True


class Update(Body):
    changes: list[Change]


class Ascii(Response):
    """JSON that any text survives, even half a surrogate pair."""

    media_type = "application/json"

    def render(self, content: Any) -> bytes:
        return json.dumps(content).encode()


def make_app(station: Station, *, token: str | None = None) -> FastAPI:
    app = FastAPI(title="wayword", version=version("wayword"), docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token, public=frozenset(_CONSOLE))
    # Few threads compute, so that a stop soon gets the interpreter, and it never queues behind them.
    planning, talking = ThreadPoolExecutor(2), ThreadPoolExecutor(64)
    maybe_stopping, stopping = ThreadPoolExecutor(64), ThreadPoolExecutor(4)

    async def answered(threads: ThreadPoolExecutor, call: Callable[[], object]) -> Response:
        return Ascii(await asyncio.get_running_loop().run_in_executor(threads, call))

    @app.exception_handler(InputError)
    async def refused(_: Request, error: InputError) -> Response:
        return Ascii({"detail": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> Response:
        faults = (f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:5])
        return Ascii({"detail": "; ".join(faults)}, 422)

    @app.post("/plan")
    async def plan(asked: Instruction) -> Response:
        """The answer of `wayword plan --json`, from what is believed now. Nothing moves."""
        if asked.text is not None and asked.goal is None:
            return await answered(
                planning, partial(station.plan, asked.text, answers=asked.answers, speaker=asked.speaker)
            )
        if asked.goal is not None and asked.text is None:
            return await answered(planning, partial(station.plan_goal, asked.goal))
        raise InputError("give either `text` or `goal`")

    @app.post("/say")
    async def say(turn: Turn) -> Response:
        """One turn of the conversation. The robot then works on by itself: see /events."""
        threads = maybe_stopping if may_mean_stop(turn.text) else talking
        return await answered(threads, partial(station.say, turn.text, speaker=turn.speaker, wait=turn.wait))

    @app.post("/stop")
    async def stop() -> Response:
        """No step begins after this, and the one in progress is cancelled."""
        return await answered(stopping, station.stop)

    @app.post("/resume")
    async def resume() -> Response:
        """Lifts a stop."""
        return await answered(talking, station.resume)

    @app.post("/update")
    async def update(news: Update) -> Response:
        """Facts and numbers that have changed. If one does not fit the world, none is taken."""
        return await answered(talking, partial(station.update, [(each.fact, each.value) for each in news.changes]))

    @app.get("/jobs")
    async def jobs() -> Response:
        """The open jobs, and the latest that have ended."""
        return Ascii([job.to_json() for job in station.chat.jobs])

    @app.post("/jobs/{number}/cancel")
    async def cancel(number: int) -> Response:
        return await answered(talking, partial(station.cancel, number))

    @app.get("/world")
    async def world(about: str = "") -> Response:
        """Its things, skills and rules, as they are believed to be."""
        return await answered(talking, lambda: summary(station.chat.world, about=about))

    @app.get("/state")
    async def state() -> Response:
        """What the console shows."""
        return await answered(talking, partial(_state, station))

    @app.get("/map")
    def floor_plan(floor: str | None = None) -> Response:
        """One floor, by default the robot's, as SVG."""
        believed = station.chat.world
        chosen = next((each for each in floors(believed) if str(each) == floor), floor_of(believed))
        return Response(Picture(believed, floor=chosen).map(), media_type="image/svg+xml")

    @app.get("/events")
    async def events(after: int = 0) -> Response:
        """Server-sent events: each reply and each step, from the one after that id."""
        return StreamingResponse(_events(station, after), media_type="text/event-stream")

    for path, (name, kind) in _CONSOLE.items():
        content = (Path(__file__).with_name("console") / name).read_bytes()
        app.add_route(path, partial(_file, content, kind), include_in_schema=False)
    return app


async def _file(content: bytes, kind: str, _: Request) -> Response:
    return Response(content, media_type=kind)


def _state(station: Station) -> Json:
    chat, world = station.chat, station.chat.world
    return {
        "name": world.name,
        "is_stopped": chat.is_stopped,
        "jobs": [job.to_json() for job in chat.jobs],
        "rules": list(world.rules),
        "people": [fact[1] for fact in world.facts.of(world.profile.person)[:EVENTS_KEPT]],
        "floors": list(map(str, floors(world))),
        "floor": str(floor_of(world)),
        "battery": world.number(("battery",)),
    }


async def _events(station: Station, after: int) -> AsyncIterator[str]:
    loop, news = asyncio.get_running_loop(), asyncio.Event()

    def heard(_: Json) -> None:
        with suppress(RuntimeError):  # the server is shutting down
            loop.call_soon_threadsafe(news.set)

    stop_listening = station.listen(heard)
    after = after if station.events and after <= station.events[-1]["id"] else 0  # the server has started anew
    try:
        while True:
            news.clear()
            unseen = [event for event in station.events.copy() if event["id"] > after]
            after = unseen[-1]["id"] if unseen else after
            yield "".join(f"id: {event['id']}\ndata: {json.dumps(event)}\n\n" for event in unseen) or ":\n\n"
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), _KEEP_ALIVE)
    finally:
        stop_listening()
