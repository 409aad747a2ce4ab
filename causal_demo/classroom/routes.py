"""The phones' page and the rooms' JSON routes.

A phone that waits or votes loads no Streamlit and holds no session. Every request names its room
in the `room` query parameter, by which a proxy can route it. Secrets and tickets travel only in
cookies that no script can read.
"""

from collections.abc import Awaitable, Callable, Mapping
from functools import cache
from string import Template
from urllib.parse import quote

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from causal_demo.charts.palette import css_variables
from causal_demo.classroom.rooms import (
    CodeTakenError,
    NoRoomError,
    NotAllowedError,
    Rooms,
    tidy_code,
)
from causal_demo.errors import DataError
from causal_demo.ui.server import base_path
from causal_demo.ui.style import ICON, asset

ROOMS = Rooms()
ROOM_COOKIE = "room"
_STATUS = {NoRoomError: 404, NotAllowedError: 403, CodeTakenError: 409}


def classroom_asset(*names: str) -> str:
    return asset(__file__, *names)


def secret_in(cookies: Mapping[str, str], code: str) -> str:
    return cookies.get(f"presenter_{code}", "")


def room_routes() -> list[Route]:
    base = base_path()
    reads = {"view": _view, "tally": _tally}
    writes = {"open": _open, "close": _close, "again": _again, "join": _join, "vote": _vote}
    writes |= {"lead": _lead, "leave": _leave}
    return [
        Route(f"{base}/join", _phone_page),
        *(
            Route(f"{base}/api/room/{name}", _endpoint(handle), methods=[method])
            for method, handlers in (("GET", reads), ("POST", writes))
            for name, handle in handlers.items()
        ),
    ]


def _endpoint(
    handle: Callable[[Request, str], Response],
) -> Callable[[Request], Awaitable[Response]]:
    async def answer(request: Request) -> Response:
        try:
            # Another site's page cannot add a header, so it cannot act in a visitor's name.
            if request.method == "POST" and "x-requested-with" not in request.headers:
                raise NotAllowedError("Use the room's own page.")
            response = handle(request, tidy_code(request.query_params.get("room", "")))
        except DataError as error:
            response = JSONResponse({"message": str(error)}, _STATUS.get(type(error), 400))
        response.headers["Cache-Control"] = "no-store"
        return response

    return answer


async def _phone_page(request: Request) -> Response:
    typed = request.query_params.get("room", "")
    if typed != tidy_code(typed):
        # One spelling, so that a proxy sends the whole room to one process.
        return RedirectResponse(f"join?room={quote(tidy_code(typed))}")
    return HTMLResponse(_phone_html())


@cache
def _phone_html() -> str:
    return Template(classroom_asset("phone.html")).substitute(
        icon=quote(ICON),
        style=css_variables() + classroom_asset("ballot.css", "phone.css"),
        script=classroom_asset("room.js", "phone.js"),
    )


def _open(request: Request, code: str) -> Response:
    return _admit(request, JSONResponse({}), code, "presenter", ROOMS.open(code))


def _close(request: Request, code: str) -> Response:
    ROOMS.close(code, secret_in(request.cookies, code))
    return JSONResponse({})


def _again(request: Request, code: str) -> Response:
    ROOMS.vote_again(code, secret_in(request.cookies, code))
    return _tally(request, code)


def _tally(request: Request, code: str) -> Response:
    secret = secret_in(request.cookies, code)
    return JSONResponse(ROOMS.presenter_view(code, secret, _screen(request)))


def _lead(request: Request, code: str) -> Response:
    secret = secret_in(request.cookies, code)
    is_new = ROOMS.presenter_view(code, secret)["place"] is None
    ROOMS.lead(code, secret, _screen(request), insist=request.query_params.get("insist") == "true")
    return JSONResponse(ROOMS.presenter_view(code, secret, _screen(request)) | {"isNew": is_new})


def _leave(request: Request, code: str) -> Response:
    ROOMS.leave(code, secret_in(request.cookies, code), _screen(request))
    return JSONResponse({})


def _join(request: Request, code: str) -> Response:
    ticket = ROOMS.join(code, _ticket(request, code))
    view, secret = ROOMS.member_view(code, ticket) or {}, secret_in(request.cookies, code)
    if ROOMS.is_presenter(code, secret):
        view["place"] = ROOMS.presenter_view(code, secret)["place"]
        return _admit(request, JSONResponse(view), code, "presenter", secret)
    return _admit(request, JSONResponse(view), code, "member", ticket)


def _view(request: Request, code: str) -> Response:
    view = ROOMS.member_view(code, _ticket(request, code), _whole(request, "seen"))
    return JSONResponse(view) if view else Response(status_code=204)


def _vote(request: Request, code: str) -> Response:
    ticket = _ticket(request, code)
    ROOMS.vote(code, ticket, _whole(request, "poll"), _whole(request, "choice"))
    return JSONResponse(ROOMS.member_view(code, ticket))


def _ticket(request: Request, code: str) -> str:
    secret = secret_in(request.cookies, code)
    return secret if ROOMS.is_presenter(code, secret) else request.cookies.get(f"member_{code}", "")


def _screen(request: Request) -> str:
    return request.query_params.get("screen", "")


def _whole(request: Request, name: str) -> int:
    try:
        return int(request.query_params.get(name, ""))
    except ValueError:
        raise DataError(f"{name} must be a whole number. Reload the page.") from None


def _admit(request: Request, response: Response, code: str, role: str, token: str) -> Response:
    """Streamlit's own requests carry no query parameter, so the code goes in a cookie as well."""
    for name, value in {f"{role}_{code}": token, ROOM_COOKIE: code}.items():
        response.set_cookie(
            name,
            value,
            max_age=int(ROOMS.limits.life_seconds),
            httponly=True,
            secure=request.url.scheme == "https",
        )
    return response
