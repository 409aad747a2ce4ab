"""Streamlit's scripts and fonts, compressed once and served from memory.

Streamlit reads them from disk for each visitor and sends them uncompressed. That is dear when a
whole room arrives at once, over one Wi-Fi.
"""

import gzip
from mimetypes import guess_type
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from causal_demo.ui.server import base_path
from causal_demo.ui.streamlit_internals import static_files

_HEADERS = {
    # A file's name holds a hash of its content.
    "Cache-Control": "public, immutable, max-age=31536000",
    "Content-Encoding": "gzip",
    "Vary": "Accept-Encoding",
}


class CompressedFiles:
    """ASGI middleware. Any other request passes through."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._files = {f"{base_path()}/{path}": file for path, file in static_files().items()}
        self._responses: dict[Path, Response] = {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        file = self._files.get(scope["path"]) if scope.get("method") == "GET" else None
        if not file or "gzip" not in Headers(scope=scope).get("Accept-Encoding", ""):
            await self._app(scope, receive, send)
            return
        if file not in self._responses:
            self._responses[file] = await run_in_threadpool(_compress, file)
        await self._responses[file](scope, receive, send)


def _compress(file: Path) -> Response:
    body = gzip.compress(file.read_bytes(), compresslevel=4)
    return Response(body, headers=_HEADERS, media_type=guess_type(file)[0])
