"""A visitor with no browser: it asks for what the page's own script would."""

import asyncio
import gzip
import json
import time
import tomllib
from contextlib import asynccontextmanager
from math import inf
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from uuid import uuid4

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import connect

CONFIG = tomllib.loads((Path(__file__).parents[1] / ".streamlit" / "config.toml").read_text())
# A browser keeps a large message until it has gone unused for so many runs.
CACHE_RUNS = CONFIG["global"]["maxCachedMessageAge"]


class Visitor:
    def __init__(self, socket, url, path):
        self.socket, self.url, self.path, self.name = socket, url, path, uuid4().hex
        self.script, self.values, self.serial = "", {}, 0
        self.widgets, self.fragments, self.tabs, self.held = {}, {}, {}, {}
        self.frames_path, self.catch_up_seconds = None, inf

    async def open(self, query=""):
        return await self._run(query=query)

    async def move(self, name, value, *, tab_in_view=False):
        """Set a slider, here or on a plain Streamlit page, and return the seconds taken.

        With the tabs out of view that takes one frame; with them in view, a rerun of the tab too.
        """
        self.values[name] = value
        if "channel-page" not in self.widgets:
            return await self._run(self._plain_state)
        start = time.perf_counter()
        query = urlencode({"now": urlencode(self.values), "visitor": self.name})
        frame = await download(self.url, [f"/{self.frames_path}?{query}"])
        self.catch_up_seconds = json.loads(gzip.decompress(frame))["catchUpMs"] / 1_000
        if tab_in_view:
            await self.rerun("tab")
        return time.perf_counter() - start

    async def rest(self, seconds):
        """Do nothing. If that lasts long enough, the page catches up, as it does in a browser."""
        end = time.perf_counter() + seconds
        if self.catch_up_seconds < seconds:
            await asyncio.sleep(self.catch_up_seconds)
            await self.rerun("page")
        await asyncio.sleep(end - time.perf_counter())

    async def rerun(self, scope, **changes):
        self.values |= changes
        self.serial, channel = self.serial + 1, f"channel-{scope}"
        if scope == "page":
            self.catch_up_seconds = inf
        values = {name: str(value) for name, value in self.values.items()}
        draft = {"values": values, "visitor": self.name, "serial": self.serial}
        state = {"id": self.widgets[channel], "json_value": json.dumps({"draft": draft})}
        return await self._run(lambda widgets: widgets.add(**state), self.fragments[channel])

    def _plain_state(self, widgets):
        for name, value in self.values.items():
            state = widgets.add(id=self.widgets[name])
            if name == "seed":
                state.double_value = value
            else:
                state.double_array_value.data.append(value)

    async def _run(self, fill=lambda widgets: None, fragment="", query=""):
        request = BackMsg()
        rerun = request.rerun_script
        rerun.page_name, rerun.page_script_hash = self.path, self.script
        rerun.query_string, rerun.fragment_id = query, fragment
        self.held = {key: run for key, run in self.held.items() if run >= self.serial - CACHE_RUNS}
        rerun.cached_message_hashes.extend(self.held)
        fill(rerun.widget_states.widgets)
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            kind = message.WhichOneof("type")
            if kind == "script_finished":
                return time.perf_counter() - start
            if kind == "navigation":
                self.script = message.navigation.page_script_hash
            if message.metadata.cacheable or kind == "ref_hash":
                self.held[message.ref_hash or message.hash] = self.serial
            if kind == "delta":
                self._note(message.delta)

    def _note(self, delta):
        if delta.add_block.HasField("tab"):
            self.tabs[delta.add_block.tab.label] = None
        kind = delta.new_element.WhichOneof("type")
        if kind == "exception":
            raise RuntimeError(f"The page crashed: {delta.new_element.exception.message}")
        if kind in ("bidi_component", "slider", "number_input"):
            widget = getattr(delta.new_element, kind).id
            key = "-".join(widget.split("-")[2:4])
            self.widgets[key], self.fragments[key] = widget, delta.fragment_id
            if key == "channel-scene":
                answer = json.loads(json.loads(delta.new_element.bidi_component.json))
                self.frames_path = answer["framesPath"]


@asynccontextmanager
async def arrive(url, path):
    address = f"ws://{urlsplit(url).netloc}/_stcore/stream"
    options = {"max_size": None, "compression": None, "open_timeout": 120, "ping_interval": None}
    async with connect(address, subprotocols=["streamlit"], proxy=None, **options) as socket:
        yield Visitor(socket, url, path)


async def download(url, paths):
    """Fetch files over one connection, compressed as for a browser, and return the last."""
    site = urlsplit(url)
    reader, writer = await asyncio.open_connection(site.hostname, site.port, limit=2**24)
    for path in paths:
        request = f"GET {path} HTTP/1.1\r\nHost: {site.netloc}\r\nAccept-Encoding: gzip\r\n\r\n"
        writer.write(request.encode())
        head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        if " 200 " not in head.splitlines()[0]:
            raise RuntimeError(f"{path}: {head.splitlines()[0]}")
        if "content-length:" in head:
            body = await reader.readexactly(int(head.split("content-length:")[1].split()[0]))
        else:
            body = await reader.readuntil(b"\r\n0\r\n\r\n")
    writer.close()
    return body
