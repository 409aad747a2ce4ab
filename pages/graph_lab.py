"""Draw any causal story, and watch the estimate go right or wrong."""

import streamlit as st

from causal_demo.tools.graph_lab.page import scene, tabs
from causal_demo.tools.graph_lab.settings import LabSettings
from causal_demo.ui.live.layout import live_scene, tabbed
from causal_demo.ui.style import add_style

TABS = {
    "Why": tabs.once_answered(tabs.why),
    "The fix": tabs.once_answered(tabs.fix),
    "Gallery": tabs.gallery,
    "Export": tabs.export,
}

add_style(scene.STYLE)
with (
    st.container(key="lab"),
    live_scene(scene.title, scene.standfirst, LabSettings(), scene.scene, scene.FRAMES) as request,
    # The graph's text and the scale follow a slider only on release.
    tabbed("graph-lab", request, TABS, can_wait=False),
):
    pass
