"""Draw any causal story, and watch the estimate go right or wrong."""

from collections.abc import Callable

import streamlit as st

from causal_demo.lessons.graph_lab.findings import Findings
from causal_demo.lessons.graph_lab.settings import LabSettings
from causal_demo.ui import graph_tabs
from causal_demo.ui.elements import prose
from causal_demo.ui.express import offer
from causal_demo.ui.frame import asset
from causal_demo.ui.graph_scene import frame, in_sight, scene
from causal_demo.ui.stage import stage, tabbed


def title(settings: LabSettings) -> str:
    return settings.told.title if settings.told else "What should the model hold fixed?"


def standfirst(settings: LabSettings) -> str:
    own = "Draw any story. We simulate it, fit a regression, and compare its answer with the truth."
    return settings.told.setting if settings.told else own


def why(found: Findings) -> None:
    prose(
        "The model's slope mixes every open path from treatment to outcome. Holding a variable "
        "fixed (*adjusting* for it) blocks the paths through it. A *collider*, where two "
        "arrowheads meet, works the other way: it blocks a path until you adjust for it."
    )
    graph_tabs.paths(found)


def fix(found: Findings) -> None:
    prose("#### The minimal valid sets")
    graph_tabs.minimal_sets(found)
    prose("#### Predicting well and answering well")
    graph_tabs.ranking(found)


def gallery(_: LabSettings) -> None:
    prose("Each story asks for your guess before it shows the answer.")
    graph_tabs.gallery()


def export(settings: LabSettings) -> None:
    prose("To share this graph, copy the page's address. It holds everything that you have set.")
    graph_tabs.downloads(settings)


def once_answered(tab: Callable[[Findings], None]) -> Callable[[LabSettings], None]:
    def show(settings: LabSettings) -> None:
        found, obstacle = in_sight(settings)
        if found:
            tab(found)
        else:
            graph_tabs.say(obstacle)

    return show


TABS = {
    "Why": once_answered(why),
    "The fix": once_answered(fix),
    "Gallery": gallery,
    "Export": export,
}

frames = offer("graph-lab", LabSettings(), frame)
st.html(f"<style>{asset('graph_lab.css')}</style>")
with (
    st.container(key="lab"),
    stage(title, standfirst, LabSettings(), scene, frames) as request,
    # The editor's text and the scale follow a slider only on release.
    tabbed("graph-lab", request, TABS, can_wait=False),
):
    pass
