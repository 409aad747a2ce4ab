"""Any lesson's steps on a projector: one chart at a time, with a ballot and a bar to move on."""

from dataclasses import asdict
from typing import Any
from uuid import uuid4

import segno
import streamlit as st

from causal_demo.classroom.address import invitation
from causal_demo.classroom.decks import DECKS, TITLES, WORKSHOP, slide_frames
from causal_demo.classroom.page.membership import (
    current_room,
    link_to,
    presentation_link,
    presents,
)
from causal_demo.classroom.rooms import CODE_ALPHABET, CODE_LENGTH, NoRoomError, Showing
from causal_demo.classroom.routes import ROOMS, classroom_asset, secret_in
from causal_demo.lessons.slides import LABELS, Step, Steps
from causal_demo.settings import Settings
from causal_demo.ui import elements, heavy, live, streamlit_internals
from causal_demo.ui.live.channel import answer_request, read_request
from causal_demo.ui.live.controls import controls
from causal_demo.ui.live.layout import live_scene
from causal_demo.ui.style import add_style, asset

_PROXY_HEADERS = ("X-Forwarded-For", "X-Forwarded-Proto", "X-Real-Ip", "Forwarded")


def present(name: str) -> None:
    """Draw the step that the address names. If this browser opened the room, the room follows."""
    steps, code = DECKS[name], current_room()
    place = _place(steps)
    kind = steps.kinds[place - 1]
    room = _invitation(code) if presents(code) else None

    def scene(settings: Settings) -> None:
        step = steps.step(kind, settings)
        picture = steps.picture(kind, settings)
        if step.controls:
            presets = (steps.presets or None) if step.is_revealed else None
            more = ["seed"] if step.is_revealed else []
            controls(settings, step.controls, more=more, presets=presets)
        elif step.question:
            votes = _show(steps, place, settings) if room else None
            _ballot(step, room, votes, presentation_link(name, settings, place))
        else:
            with st.container(key="points"):
                for point in step.words:
                    elements.verdict(point)
        with st.container(key="picture"):
            if isinstance(picture, str):
                elements.drawing(picture)
            else:
                elements.chart(picture)
        if step.controls or step.question:
            elements.verdict(" ".join(step.words))

    add_style(classroom_asset("slides.css"))
    settings = read_request(steps.defaults).settings
    with st.container(key="slides"):
        # Only a panel keeps the server and the address in step, and most steps show none.
        controls(settings, [], key="unseen")
        # A title can quote a model, so it waits its turn like any other fit.
        with st.container(), heavy.refit(settings):
            step = steps.step(kind, settings)
        frames = slide_frames(steps).get(kind)
        with live_scene(step.title, "", steps.defaults, scene, frames) as request:
            if room:
                _show(steps, place, request.settings)
            answer_request(request)
        # Last, so that the bar names a step only once its slide is there.
        _bar(steps, place, settings, room)


def _place(steps: Steps[Any]) -> int:
    """The step's number: the one last asked for or, before that, the one in the address."""
    asked = st.session_state.get(_bar_key(steps), {}).get("step") or st.query_params.get("step")
    numbers = {str(number): number for number in range(1, len(steps.kinds) + 1)}
    return numbers.get(str(asked), 1)


def _show(steps: Steps[Any], place: int, settings: Settings) -> dict[str, Any] | None:
    """Tell the room of this screen's step, and return its tally."""
    code = current_room()
    secret = secret_in(st.context.cookies, code)
    showing = Showing(
        steps.step(steps.kinds[place - 1], settings),
        settings,
        _exploration(steps, settings),
        presentation_link(steps.name, settings, place),
    )
    try:
        ROOMS.show(code, secret, _screen(), showing)
        return ROOMS.presenter_view(code, secret, _screen())
    except NoRoomError:
        return None


def _screen() -> str:
    """What the room calls this tab."""
    screen: str = st.session_state.setdefault("screen", uuid4().hex)
    return screen


def _exploration(steps: Steps[Any], settings: Settings) -> str:
    """The page on which this world can be explored."""
    if steps.name == WORKSHOP:
        return presentation_link(WORKSHOP, settings, len(steps.kinds))
    return link_to(steps.name, settings)


def _invitation(code: str) -> dict[str, str]:
    found = invitation(
        st.context.url or "",
        code,
        st.get_option("server.address") or "",
        behind_proxy=any(header in st.context.headers for header in _PROXY_HEADERS),
    )
    qr = segno.make_qr(found.link).svg_data_uri(light="white", omitsize=True)
    return asdict(found) | {"code": code, "qr": qr}


def _ballot(
    step: Step, room: dict[str, str] | None, votes: dict[str, Any] | None, place: str
) -> None:
    ballot = st.components.v2.component(
        "causal_demo_ballot",
        css=classroom_asset("ballot.css"),
        js=asset(live.__file__, "dom.js") + classroom_asset("room.js", "tally.js"),
    )
    ballot(key="ballot", data={"step": asdict(step), "room": room, "votes": votes, "place": place})


def _bar(steps: Steps[Any], place: int, settings: Settings, room: dict[str, str] | None) -> None:
    code = current_room()
    is_guest = not room and ROOMS.is_open(code)
    bar = st.components.v2.component(
        "causal_demo_bar",
        css=classroom_asset("bar.css"),
        js=streamlit_internals.SCRIPT
        + classroom_asset("room.js", "clicker.js", "room_corner.js", "bar.js"),
    )
    is_workshop = steps.name == WORKSHOP
    leave = (
        "Leave the presentation",
        link_to("") if is_workshop else _exploration(steps, settings),
    )
    sequel = steps.sequel(settings) if steps.sequel else None
    question = steps.kinds.index("question") + 1
    # A preset's name can hint at the answer, so these wait for the reveal.
    fresh_questions = [
        (
            f"Ask again: {name}",
            presentation_link(steps.name, steps.defaults.changed(world), question),
        )
        for name, world in steps.presets.items()
        if place > question
    ]
    data = {
        "labels": [LABELS[kind] for kind in steps.kinds],
        "place": place,
        "question": question,
        "sequel": sequel and (sequel.words, link_to(sequel.path, sequel.settings)),
        "room": room,
        "screen": _screen(),
        "guest": {"code": code, "link": link_to("join")} if is_guest else None,
        "ended": bool(code) and not room and not is_guest,
        "alphabet": CODE_ALPHABET,
        "codeLength": CODE_LENGTH,
        "menu": [
            *fresh_questions,
            *((title, presentation_link(name)) for name, title in TITLES.items()),
            leave,
        ],
    }
    bar(key=_bar_key(steps), data=data, on_step_change=lambda: None)


def _bar_key(steps: Steps[Any]) -> str:
    return f"bar-{steps.name}"
