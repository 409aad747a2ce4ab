"""The frames of a drag, served beside Streamlit instead of through it.

A rerun, however small, costs the server some 6 ms and the browser some 30. But a lesson's figures,
chart and verdict follow from its settings alone. So while a thumb moves, the browser fetches
just those, and sets them in the elements that Streamlit drew. A rerun catches up later.

Anyone can ask for a frame, so only pages of simulated data may offer them.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic
from urllib.parse import parse_qsl, quote

import orjson
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from causal_demo.charts.frame import FrameMaker, S
from causal_demo.errors import DataError
from causal_demo.ui import elements, heavy
from causal_demo.ui.live.pacing import PACING
from causal_demo.ui.server import base_path


@dataclass(frozen=True)
class FrameSource(Generic[S]):
    """The frames of one scene or tab. They are served once `frames_route` has been given this."""

    name: str
    defaults: S
    make: FrameMaker[S]

    @property
    def path(self) -> str:
        """Relative to the page, because a proxy may add a prefix that the server never sees."""
        return f"api/frame/{quote(self.name)}"


def frames_route(sources: Iterable[FrameSource[Any]]) -> Route:
    by_name = {source.name: source for source in sources}
    return Route(f"{base_path()}/api/frame/{{name}}", partial(_serve, by_name))


def _serve(sources: Mapping[str, FrameSource[Any]], request: Request) -> Response:
    """After any refusal the browser asks Streamlit instead, which can queue and explain."""
    name, query = request.path_params["name"], request.query_params
    if name not in sources:
        return PlainTextResponse("No page has such frames.", 404)
    defaults, make_frame = sources[name].defaults, sources[name].make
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
        "catchUpMs": PACING.catch_up_ms(query.get("visitor"), request.cookies),
    }
    # What orjson cannot write directly, such as an array of text, it gets as a list.
    content = orjson.dumps(body, lambda column: column.tolist(), orjson.OPT_SERIALIZE_NUMPY)
    return Response(content, media_type="application/json", headers={"Cache-Control": "no-store"})
