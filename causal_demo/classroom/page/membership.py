"""What a Streamlit page knows of the visitor's room."""

from collections.abc import Mapping
from html import escape
from urllib.parse import urlencode

import streamlit as st

from causal_demo.classroom.decks import TITLES, WORKSHOP
from causal_demo.classroom.rooms import tidy_code
from causal_demo.classroom.routes import ROOM_COOKIE, ROOMS, secret_in
from causal_demo.settings import Settings
from causal_demo.ui import elements

# The pages on which some question's answer can be read. The first is the home page.
_TELLING = ("", "present", *TITLES)


def room_in_address() -> str:
    return tidy_code(st.query_params.get("room", ""))


def _room_in_cookie() -> str:
    return tidy_code(st.context.cookies.get(ROOM_COOKIE, ""))


def presents(code: str) -> bool:
    return ROOMS.is_presenter(code, secret_in(st.context.cookies, code))


def current_room() -> str:
    """The room in the address or, as after a bookmark, the open one that this browser presents."""
    named, own = room_in_address(), _room_in_cookie()
    return own if presents(own) and not ROOMS.is_open(named) else named


def link_to(path: str, settings: Settings | None = None, **query: object) -> str:
    """A relative link that keeps the settings, and the room."""
    given = {**query, "room": current_room()}
    kept = {name: value for name, value in given.items() if value}
    return f"./{path}?{urlencode(kept | (settings.changes() if settings else {}))}".rstrip("?")


def presentation_link(name: str, settings: Settings | None = None, step: int = 0) -> str:
    if name == WORKSHOP:
        return link_to(WORKSHOP, settings, step=step)
    return link_to("present", settings, lesson=name, step=step)


def classroom_link(name: str, settings: Settings) -> None:
    """A lesson page's one link to the classroom. For a room's member it leads back to the room."""
    code = room_in_address()
    if ROOMS.is_open(code) and not presents(code):
        anchor = f'<a href="{escape(link_to("join"))}">Back to room {escape(code)}</a>'
    elif name in TITLES:
        # The browser keeps a link with data-settings in step with the sliders.
        href = escape(presentation_link(name, settings))
        anchor = f'<a href="{href}" data-settings>Present this lesson</a>'
    else:
        return
    st.container(key="entry").html(anchor)


def should_be_guessing(cookies: Mapping[str, str]) -> bool:
    """Whether this browser has joined a room that is still guessing."""
    code = tidy_code(cookies.get(ROOM_COOKIE, ""))
    return ROOMS.is_guessing(code) and not ROOMS.is_presenter(code, secret_in(cookies, code))


def hold_back(path: str) -> None:
    """Stop a page that would tell a member the answer while the room is still guessing."""
    named = room_in_address()
    if path not in _TELLING or presents(named):
        return
    for code in (named, _room_in_cookie()):
        if ROOMS.is_guessing(code) and not presents(code):
            elements.opening(
                "Guess first", "This page opens once the presenter reveals the answer."
            )
            st.html(f'<a href="./join?room={code}">Back to room {code}</a>')
            st.stop()
