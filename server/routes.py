"""The routes under /v1."""

import asyncio
import shutil
import tempfile
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Header, Query, Request, Response
from pydantic import BaseModel
from starlette.background import BackgroundTask
from starlette.responses import FileResponse

from ..sandbox.options import NewEpisode
from ..sandbox.remote.wire import EpisodeView, NewForks, NewStep, StepReply
from ..tasks.registry import JOBS, Difficulty, Skill, select
from ..trajectories import Report
from .episodes import Episodes
from .problems import documented
from .served_episode import WITHOUT_TOOLS, ServedEpisode

LONGEST_KEY = 255

router = APIRouter(prefix="/v1", tags=["Sandbox"], responses=documented(404, 422))


class TaskView(BaseModel):
    id: str
    app: str
    difficulty: Difficulty
    skills: tuple[Skill, ...]
    held_out: bool


async def _episodes(request: Request) -> Episodes:
    return request.app.state.episodes


Held = Annotated[Episodes, Depends(_episodes)]
Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        max_length=LONGEST_KEY,
        description="Sent again with the same request, it gets the first reply and acts once.",
    ),
]


@router.get("/tasks")
async def list_tasks(
    glob: Annotated[list[str] | None, Query(description="Such as `budget/*`.")] = None,
) -> list[TaskView]:
    """The task templates. A template and a seed give a task."""
    return [
        TaskView.model_validate(found, from_attributes=True)
        for found in select(glob or ("*", JOBS))
    ]


@router.post("/episodes", status_code=201, responses=documented(413, 429, 503))
async def open_episode(
    body: NewEpisode, request: Request, episodes: Held, key: Key = None
) -> EpisodeView:
    """Start an episode, in a world and a browser context of its own."""
    return _as_opened(await episodes.open(body, key), request)


@router.get("/episodes/{id}", responses=documented(410, 503))
async def get_episode(id: str, request: Request, episodes: Held) -> EpisodeView:
    """The steps used and the latest observation. Like any request, it puts off expiry."""
    served = await episodes.get(id)
    async with served.in_use() as episode:
        now = {"steps": episode.steps, "observation": episode.observation}
        return _as_opened(served, request).model_copy(update=now)


@router.post(
    "/episodes/{id}/steps", response_model=StepReply, responses=documented(409, 410, 413, 503)
)
async def step(
    id: str,
    body: NewStep,
    episodes: Held,
    tools: Annotated[bool, Query(description="False leaves out `observation.tools`.")] = True,
) -> Response:
    """Carry out one action or several, then observe once."""
    reply = await (await episodes.get(id)).step(body)
    text = reply.model_dump_json(exclude=None if tools else WITHOUT_TOOLS)
    return Response(text, media_type="application/json")


@router.post("/episodes/{id}/fork", status_code=201, responses=documented(409, 410, 429, 503))
async def fork(id: str, request: Request, episodes: Held, key: Key = None) -> EpisodeView:
    """An episode that has come exactly this far, and shares nothing from here on."""
    return _as_opened((await episodes.fork(id, 1, key))[0], request)


@router.post("/episodes/{id}/forks", status_code=201, responses=documented(409, 410, 429, 503))
async def forks(
    id: str, body: NewForks, request: Request, episodes: Held, key: Key = None
) -> list[EpisodeView]:
    """All of `count` forks, or none."""
    return [_as_opened(twin, request) for twin in await episodes.fork(id, body.count, key)]


@router.post("/episodes/{id}/finish", responses=documented(410, 503))
async def finish(id: str, episodes: Held) -> Report:
    """Grade the episode, ending it if it has not ended. It can be asked again."""
    return await (await episodes.get(id)).finish()


@router.get(
    "/episodes/{id}/trajectory",
    response_class=FileResponse,
    responses={200: {"content": {"application/zip": {}}}, **documented(410, 503)},
)
async def get_trajectory(id: str, episodes: Held) -> FileResponse:
    """The trajectory folder so far, zipped."""
    served = await episodes.get(id, or_kept=True)
    scratch = tempfile.TemporaryDirectory(prefix="tellerbox-")
    async with served.in_use() as episode:
        await asyncio.to_thread(episode.recording.save, folder := Path(scratch.name, id))
    zipped = await asyncio.to_thread(shutil.make_archive, str(folder), "zip", folder)
    done = BackgroundTask(scratch.cleanup)
    return FileResponse(zipped, media_type="application/zip", filename=f"{id}.zip", background=done)


@router.delete("/episodes/{id}", status_code=204, responses=documented(410, 503))
async def delete_episode(
    id: str,
    episodes: Held,
    keep_trajectory: Annotated[
        bool, Query(description="Leaves the trajectory to be fetched until it expires.")
    ] = False,
) -> None:
    """Free the page and delete the world."""
    await episodes.delete(id, keep_trajectory=keep_trajectory)


def _as_opened(served: ServedEpisode, request: Request) -> EpisodeView:
    steps, observation = served.opening
    open_url = request.app.state.apps_url(request.url) + served.episode.share()
    return EpisodeView(id=served.id, steps=steps, observation=observation, open_url=open_url)
