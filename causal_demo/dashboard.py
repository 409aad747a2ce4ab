"""Everything that the dashboard serves. It is all registered here, once, at start-up."""

import gc
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from threading import Thread
from typing import Any, NamedTuple

from starlette.routing import Route

from causal_demo.classroom.decks import DECKS, slide_frames
from causal_demo.classroom.page.membership import should_be_guessing
from causal_demo.classroom.routes import room_routes
from causal_demo.lessons.catalogue import LESSONS
from causal_demo.lessons.page import scene_frames, tab_frames
from causal_demo.lessons.seeing_vs_doing.settings import HomeSettings
from causal_demo.lessons.seeing_vs_doing.teaser import teaser
from causal_demo.tools.graph_lab.page import scene as graph_lab
from causal_demo.tools.plan_a_test import PLAN
from causal_demo.ui.live.fast_updates import FrameSource, frames_route
from causal_demo.ui.live.pacing import PACING
from causal_demo.ui.server import serving


class Page(NamedTuple):
    path: str
    title: str
    is_in_menu: bool = True

    @property
    def script(self) -> str:
        return f"pages/{self.path.replace('-', '_')}.py"


PAGES = (
    *(Page(lesson.name, lesson.title) for lesson in LESSONS),
    Page("graph-lab", "Graph lab"),
    Page("your-data", "Your data"),
    Page(PLAN.name, PLAN.title),
    Page("present", "Present", is_in_menu=False),
    Page("workshop", "Workshop", is_in_menu=False),
    Page("homework", "Homework", is_in_menu=False),
)
HOME_FRAMES = FrameSource("home", HomeSettings(), teaser)


def frame_sources() -> Iterator[FrameSource[Any]]:
    yield from (HOME_FRAMES, graph_lab.FRAMES)
    for lesson in (*LESSONS, PLAN):
        yield scene_frames(lesson)
        yield from tab_frames(lesson).values()
    for steps in DECKS.values():
        yield from slide_frames(steps).values()


def routes() -> list[Route]:
    return [frames_route(frame_sources()), *room_routes()]


@asynccontextmanager
async def lifespan(_app: object) -> AsyncIterator[None]:
    # Only a run of the whole page can send a member back to a room that is guessing.
    PACING.is_urgent = should_be_guessing
    # All that is loaded lives as long as the server, and would only slow down each collection.
    gc.freeze()
    Thread(target=_warm_up, daemon=True).start()
    async with serving():
        yield


def _warm_up() -> None:
    time.sleep(3)  # Whichever page opens first goes first.
    for lesson in LESSONS:
        lesson.run(lesson.defaults)
