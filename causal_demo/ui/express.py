"""The frames of a drag, served beside Streamlit instead of through it.

A rerun, however small, costs the server some 6 ms and the browser some 30. But a lesson's figures,
chart and verdict follow from its settings alone. So while a thumb moves, `assets/express.js`
fetches just those, and sets them in the elements that Streamlit drew. A rerun catches up later.

Anyone can ask for a frame, so only pages of simulated data may offer them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic
from urllib.parse import parse_qsl

import orjson
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from causal_demo.charts.chart import Chart
from causal_demo.errors import DataError
from causal_demo.ui import elements, heavy
from causal_demo.ui.elements import Figure
from causal_demo.ui.link import S, catch_up_ms
from causal_demo.ui.server import base_path


@dataclass(frozen=True)
class Frame:
    picture: Chart
    verdict: str
    figures: Sequence[Figure] = ()


@dataclass(frozen=True)
class _Offer(Generic[S]):
    defaults: S
    frame: Callable[[S, S], Frame]


_offers: dict[str, _Offer[Any]] = {}


def offer(name: str, defaults: S, frame: Callable[[S, S], Frame]) -> str:
    """Serve `frame(settings, those from before the drag)` to all visitors, at the path returned."""
    _offers[name] = _Offer(defaults, frame)
    return f"{base_path()}/api/frame/{name}"


def route() -> Route:
    return Route(f"{base_path()}/api/frame/{{name}}", _serve)


def _serve(request: Request) -> Response:
    """After any refusal the browser asks Streamlit instead, which can queue and explain."""
    offered, query = _offers.get(request.path_params["name"]), request.query_params
    if not offered:
        return PlainTextResponse("No open page has such frames.", 404)
    try:
        now, still = (
            offered.defaults.changed(dict(parse_qsl(query.get(when, ""))))
            for when in ("now", "still")
        )
    except DataError as error:
        return PlainTextResponse(str(error), 400)
    if not (heavy.is_fitted(now) and heavy.is_fitted(still)):
        return PlainTextResponse("These models must wait their turn.", 409)
    frame = offered.frame(now, still)
    body = {
        "figures": elements.figures_markup(frame.figures) if frame.figures else None,
        "tables": {name: dict(table) for name, table in frame.picture.data.items()},
        "verdict": elements.verdict_markup(frame.verdict),
        "catchUpMs": catch_up_ms(query.get("visitor")),
    }
    # What orjson cannot write directly, such as an array of text, it gets as a list.
    content = orjson.dumps(body, lambda column: column.tolist(), orjson.OPT_SERIALIZE_NUMPY)
    return Response(content, media_type="application/json", headers={"Cache-Control": "no-store"})
