"""Panels of controls that send while they move, and keep the address bar in step."""

import json
from collections.abc import Sequence
from typing import Any

import streamlit as st

from causal_demo.settings import Presets, Settings, Slider
from causal_demo.ui import streamlit_internals
from causal_demo.ui.style import asset
from causal_demo.ui.transcript import note_controls
from causal_demo.words import CURRENCIES

# One module, in which each file may use those before it.
_SCRIPT = streamlit_internals.SCRIPT + asset(
    __file__,
    "scheduler.mjs",
    "numbers.mjs",
    "presets.mjs",
    "dom.js",
    "address.js",
    "fast_updates.js",
    "axes.js",
    "typed_box.js",
    "draft.js",
    "errands.js",
    "controls.js",
)


def controls(
    settings: Settings,
    names: Sequence[str],
    *,
    more: Sequence[str] = (),
    presets: Presets | None = None,
    key: str | None = None,
    private: bool = False,
) -> None:
    """A panel with the named settings' controls. `more` fold away; `presets` add Reset and Undo.

    A panel whose controls come and go needs a `key`. `private` values stay out of the address.
    """
    declared, slow = settings.offered(), settings.slow_settings()

    note_controls([*names, *more])

    def describe(name: str) -> dict[str, Any]:
        kind = (
            "slider"
            if isinstance(declared[name], Slider)
            else type(declared[name]).__name__.lower()
        )
        state = {"waits": name in slow, "idle": name in settings.idle_settings()}
        return vars(declared[name]) | {"name": name, "kind": kind} | state

    panel = st.components.v2.component(
        "causal_demo_controls",
        css=asset(__file__, "controls.css"),
        js=_SCRIPT,
    )
    # Nothing here follows the values, so a drag never sends or rebuilds a panel.
    data = {
        "controls": [describe(name) for name in names],
        "more": [describe(name) for name in more],
        "presets": presets and list(presets.items()),
        "own": sorted(settings.own_facts()),
        "kind": type(settings).__name__,
        "isRemembered": settings.is_remembered,
        "currencies": CURRENCIES,
        "owner": type(settings).__name__ if private else None,
        "defaults": settings.default_values(),
    }
    panel(key=f"controls-{type(settings).__name__}-{key or names[0]}", data=json.dumps(data))
