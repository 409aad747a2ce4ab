"""How settings travel between the browser, which owns them, and a page's script.

The browser keeps one draft of the query string. A channel, which is an unseen component, sends the
draft and brings back the server's answer. The scene's channel reruns only the main picture, the
tab's only the open tab, and the page's everything. `assets/scheduler.mjs` chooses between them.

A draft may also carry an action, such as a click on a graph. The server works out the settings that
follow from it, and the browser puts those in the address. Or it may ask for the page's memo, which
comes back with the answer, and so is always of the settings in that draft.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import count
from typing import Any, Generic, Literal, NamedTuple, TypeVar, get_args

import streamlit as st

from causal_demo.errors import DataError
from causal_demo.settings import Control, Settings, Text
from causal_demo.ui.live.pacing import PACING
from causal_demo.ui.style import asset
from causal_demo.words import listed

S = TypeVar("S", bound=Settings)
Scope = Literal["scene", "tab", "page"]

# Query parameters that belong to the tabs, the classroom, or whoever passed the link on.
_NOT_SETTINGS = ("tab", "lesson", "step", "room", "utm_", "fbclid", "gclid")

# Makes each answer differ from the last, so that the browser hears of it.
_answers = count()
_MEMO_SENT = "memo-sent"


class MemoFile(NamedTuple):
    name: str
    html: str


@dataclass(frozen=True)
class Request(Generic[S]):
    """What the browser asked for, and the settings that came of it."""

    defaults: S
    settings: S
    # The settings when a control was last let go, for work too slow to follow a drag.
    settled: S
    accepted: Mapping[str, str]
    rejected: Mapping[str, str]
    dragging: bool
    visitor: str | None
    # The serial number of the draft, if it carried an action, and why that could not be done.
    acted: int | None = None
    refusal: str = ""
    wants_memo: bool = False
    # A session's first run reads the address: it sees no draft until it has drawn the channels.
    is_from_address: bool = False

    @property
    def complaint(self) -> str:
        """Why parts of the address were ignored. It quotes the visitor: show it as plain text."""
        controls = self.settings.offered()
        reasons = [
            _reason(name, controls[name], value)
            for name, value in self.rejected.items()
            if name in controls
        ]
        unknown = [f"“{_brief(name)}”" for name in self.rejected if name not in controls]
        if unknown:
            reasons.append(f"This page has no setting called {listed(unknown[:5], 'or')}.")
        return " ".join(["Part of this link was ignored.", *reasons]) if reasons else ""


def read_request(defaults: S) -> Request[S]:
    """The settings that the controls last sent or, before they have, those in the address."""
    channels = (
        st.session_state.get(_channel_key(defaults, scope), {}) for scope in get_args(Scope)
    )
    sent: dict[str, Any] = max(
        filter(None, (channel.get("draft") for channel in channels)),
        key=lambda draft: draft["serial"],
        default={"values": st.query_params.to_dict()},
    )
    controls = defaults.basis(sent["values"]).offered()
    accepted, rejected = {}, {}
    for name, value in sent["values"].items():
        if name in controls and controls[name].read(value) is not None:
            accepted[name] = value
        elif not name.startswith(_NOT_SETTINGS):
            rejected[name] = value
    settings = defaults.changed(accepted)
    request = Request(
        defaults,
        settings,
        settings,
        accepted,
        rejected,
        bool(sent.get("dragging")),
        sent.get("visitor"),
        is_from_address="serial" not in sent,
    )
    if "action" in sent:
        request = _act(replace(request, acted=sent["serial"]), sent["action"])
    # A draft stays until the next, through any number of runs.
    if sent.get("errand") == "memo" and st.session_state.get(_MEMO_SENT) != sent["serial"]:
        request = replace(request, wants_memo=True)
    if not request.dragging:
        st.session_state[_settled_key(defaults)] = request.settings
    return replace(request, settled=settled(request.settings))


def settled(settings: S) -> S:
    """What these settings were when a control was last let go."""
    last: S = st.session_state.get(_settled_key(settings), settings)
    return last


def answer_request(
    request: Request[Any],
    scope: Scope = "page",
    *,
    tab: str | None = None,
    can_wait: bool = False,
    frames_path: str | None = None,
    memo: MemoFile | None = None,
) -> None:
    """Tell the browser that its draft is drawn. Call it once, after all that follows a drag.

    `tab` is the open tab, if the address should name it. A page `can_wait` if all that follows the
    settings is in the scene or among the tabs, and so need not run while those are out of view.
    `frames_path` is where this part's frames are served, if it offers any.
    """
    channel = st.components.v2.component("causal_demo_channel", js=asset(__file__, "channel.js"))
    data = {
        "scope": scope,
        "tab": tab,
        "accepted": request.accepted,
        "rejected": request.rejected,
        "dragging": request.dragging,
        "canWait": can_wait,
        "catchUpMs": PACING.catch_up_ms(request.visitor, st.context.cookies),
        "framesPath": frames_path,
        "acted": request.acted,
        "refusal": request.refusal,
        "isFromAddress": request.is_from_address,
        "memo": memo and memo._asdict(),
        "count": next(_answers),
    }
    # As text, the data is spared a search for tables.
    channel(
        key=_channel_key(request.settings, scope),
        data=json.dumps(data),
        on_draft_change=lambda: None,
    )
    if memo:
        st.session_state[_MEMO_SENT] = request.acted


def _act(request: Request[S], action: Mapping[str, Any] | None) -> Request[S]:
    if not action:
        return request
    try:
        settings = request.settings.after(action)
    except DataError as error:
        return replace(request, refusal=str(error))
    accepted = {name: str(value) for name, value in settings.changes().items()}
    return replace(request, settings=settings, accepted=accepted)


def _reason(name: str, control: Control, value: str) -> str:
    if isinstance(control, Text):
        return f"{name} could not be read, so it has its default. {control.fault(value)}"
    return f"{name} must be {control.allowed}, not “{_brief(value)}”, so it has its default."


def _settled_key(settings: Settings) -> str:
    return f"settled-{type(settings).__name__}"


def _channel_key(settings: Settings, scope: Scope) -> str:
    return f"channel-{scope}-{type(settings).__name__}"


def _brief(text: str) -> str:
    return text if len(text) <= 30 else f"{text[:30]}…"
