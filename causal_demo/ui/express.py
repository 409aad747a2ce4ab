"""The frames of a drag, served beside Streamlit instead of through it.

A rerun, however small, costs the server some 6 ms and the browser some 30. But a lesson's figures,
chart and verdict follow from its settings alone. So while a thumb moves, `assets/express.js`
fetches just those, and sets them in the elements that Streamlit drew. A rerun catches up later.

Anyone can ask for a frame, so only pages of simulated data may offer them.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import parse_qsl, quote

import orjson
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from causal_demo.charts.chart import Chart
from causal_demo.errors import DataError
from causal_demo.lessons.settings import Settings
from causal_demo.ui import elements, heavy
from causal_demo.ui.elements import Figure
from causal_demo.ui.link import S, catch_up_ms
from causal_demo.ui.server import base_path


@dataclass(frozen=True)
class Frame:
    """What a drag changes in a scene or a tab: its first `charts`, its verdict and its figures.

    Each element in `markup` replaces the contents of the one that has its class.
    """

    charts: Sequence[Chart] = ()
    verdict: str = ""
    figures: Sequence[Figure] = ()
    markup: str = ""


# From the settings under the thumb, and those from before the drag.
FrameMaker = Callable[[S, S], Frame]

_offers: dict[str, tuple[Settings, FrameMaker[Any]]] = {}


def offer(name: str, defaults: S, frame: FrameMaker[S]) -> str:
    """Serve these frames to all visitors, at the path returned."""
    _offers[name] = defaults, frame
    return f"{base_path()}/api/frame/{quote(name)}"


def route() -> Route:
    return Route(f"{base_path()}/api/frame/{{name}}", _serve)


def _serve(request: Request) -> Response:
    """After any refusal the browser asks Streamlit instead, which can queue and explain."""
    name, query = request.path_params["name"], request.query_params
    if name not in _offers:
        return PlainTextResponse("No page has offered such frames yet.", 404)
    defaults, make_frame = _offers[name]
    try:
        now, still = (defaults.changed(dict(parse_qsl(query.get(k, "")))) for k in ("now", "still"))
    except DataError as error:
        return PlainTextResponse(str(error), 400)
    if not (heavy.is_fitted(now) and heavy.is_fitted(still)):
        return PlainTextResponse("These models must wait their turn.", 409)
    frame = make_frame(now, still)
    figures = elements.figures_markup(frame.figures) if frame.figures else ""
    verdict = elements.verdict_markup(frame.verdict) if frame.verdict else ""
    body = {
        "charts": [{name: dict(table) for name, table in c.data.items()} for c in frame.charts],
        "markup": figures + verdict + frame.markup,
        "catchUpMs": catch_up_ms(query.get("visitor"), request.cookies),
    }
    # What orjson cannot write directly, such as an array of text, it gets as a list.
    content = orjson.dumps(body, lambda column: column.tolist(), orjson.OPT_SERIALIZE_NUMPY)
    return Response(content, media_type="application/json", headers={"Cache-Control": "no-store"})
