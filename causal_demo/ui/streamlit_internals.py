"""All that leans on what Streamlit does not document. Read it first on an upgrade.

`assets/streamlit_internals.js` is its counterpart in the browser. Each function imports what it
needs, so that `check` can name whatever has gone before an import fails on it.
"""

import logging
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, NamedTuple, TypeAlias, TypeVar
from urllib.parse import urlencode

import streamlit as st

from causal_demo.ui.style import asset

if TYPE_CHECKING:
    from streamlit.delta_generator import DeltaGenerator

T = TypeVar("T")
# What `st.container` and `st.empty` return.
Container: TypeAlias = "DeltaGenerator"

TESTED_VERSION = "1.69"
# A component whose script uses `streamlit` puts this before its own.
SCRIPT = asset(__file__, "streamlit_internals.js")

# Without any of these a visitor's data could outlast the visit, or a request leave the machine.
_NEEDED_FOR_PRIVACY = {
    "starlette.formparsers:MultiPartParser": ["spool_max_size"],
    "streamlit.net_util": ["get_external_ip"],
    "streamlit.runtime": ["exists", "get_instance"],
    "streamlit.runtime:Runtime": ["is_active_session", "close_session"],
    "streamlit.runtime.fragment:FragmentStorage": ["clear"],
    "streamlit.runtime.memory_uploaded_file_manager:MemoryUploadedFileManager": ["remove_file"],
    "streamlit.runtime.scriptrunner": ["get_script_run_ctx"],
    "streamlit.runtime.scriptrunner:ScriptRunContext": [
        "session_id",
        "session_state",
        "fragment_storage",
        "uploaded_file_mgr",
    ],
    "streamlit.runtime.state:SafeSessionState": ["_state"],
    "streamlit.runtime.state:SessionState": ["clear", "_new_widget_state"],
    "streamlit.runtime.state.session_state:WStates": ["widget_metadata"],
}
# Set in .streamlit/config.toml, which says why.
_HIDDEN_OPTIONS = (
    "runner.postScriptGC",
    "global.minCachedMessageSize",
    "global.maxCachedMessageAge",
)
# What `SCRIPT` leans on, under the file of Streamlit's that should mention it.
_NAMES_IN_THE_PAGE = {
    "index.*.js": [
        "stApp",
        "stMain",
        "stDataFrame",
        "data-test-script-state",
        "data-test-connection-state",
        "popstate",
    ],
    "DownloadButton.*.js": ["stDownloadButton"],
    "embed.*.js": ["marks", "role-", "__data__", "dataflow"],
}


class BrowserSession(NamedTuple):
    id: str
    # Each of these frees a part of what Streamlit holds for the session. The last closes it.
    releases: Sequence[Callable[[], object]]


def check() -> None:
    """Stop the process if privacy cannot be kept, and warn if only speed or comfort is at stake."""
    _insist_on_privacy()
    if missing := [*_missing_options(), *_missing_from_the_page()]:
        effect = "Sliders may be slower, and links between pages may fail."
        logging.getLogger(__name__).warning(_complaint(missing, effect))


def run_server(script: Path, options: Sequence[str]) -> None:
    """`streamlit run`, in this process."""
    _insist_on_privacy()
    # Streamlit prints the server's addresses before it loads the script.
    stop_address_lookup()
    from streamlit.web.cli import main

    main(["run", str(script), *options], prog_name="streamlit")


def stop_address_lookup() -> None:
    """Streamlit asks a public web service for this machine's address, and no setting stops it."""
    from streamlit import net_util

    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def keep_uploads_in_memory() -> None:
    """Starlette would pass an upload of over 1 MB through a temporary file."""
    from starlette.formparsers import MultiPartParser

    MultiPartParser.spool_max_size = 2 * st.get_option("server.maxUploadSize") * 2**20


def mark_uploads(header: str, parameter: str) -> None:
    """If a session's connection came with `header`, its uploads repeat it in their address."""
    from streamlit import runtime
    from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
    from streamlit.runtime.uploaded_file_manager import UploadFileUrlInfo

    unmarked = MemoryUploadedFileManager.get_upload_urls

    def marked(
        self: MemoryUploadedFileManager, session_id: str, file_names: Sequence[str]
    ) -> list[UploadFileUrlInfo]:
        client = runtime.get_instance().get_client(session_id) if runtime.exists() else None
        headers = client.client_context.headers if client and client.client_context else ()
        value = next((value for name, value in headers if name.lower() == header.lower()), "")
        query = f"?{urlencode({parameter: value})}" if value else ""
        return [
            urls._replace(upload_url=urls.upload_url + query, delete_url=urls.delete_url + query)
            for urls in unmarked(self, session_id, file_names)
        ]

    MemoryUploadedFileManager.get_upload_urls = marked  # type: ignore[method-assign]


def drop_upload(file_id: str) -> None:
    """Free Streamlit's own copy of an upload."""
    from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    context = get_script_run_ctx()
    if context and isinstance(context.uploaded_file_mgr, MemoryUploadedFileManager):
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def current_session() -> BrowserSession | None:
    """The session whose script is running, unless there is no server."""
    from streamlit import runtime
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    context = get_script_run_ctx()
    if context is None or not runtime.exists():
        return None
    state = context.session_state._state
    # The server holds on to its last session, closed or not, and so to that one's callbacks.
    releases = (
        state.clear,
        lambda: state._new_widget_state.widget_metadata.clear(),
        context.fragment_storage.clear,
        partial(runtime.get_instance().close_session, context.session_id),
    )
    return BrowserSession(context.session_id, releases)


def is_connected(session_id: str) -> bool:
    from streamlit import runtime

    return runtime.get_instance().is_active_session(session_id)


def static_files() -> dict[str, Path]:
    """Streamlit's scripts and fonts, each under its path in a URL."""
    root = Path(st.__file__).parent / "static"
    return {file.relative_to(root).as_posix(): file for file in root.glob("static/*/*.*")}


def with_table_to_show(name: str, table: T, others: Mapping[str, T]) -> dict[str, T]:
    """A chart's tables, such that its "Show data" button lists `table`: it takes the first."""
    return {name: table, **others}


def scroll_to_top(occasion: str) -> None:
    """Scroll up when this is first drawn, and again whenever `occasion`, our own word, changes."""
    script = f"<script>{{\n{SCRIPT}\nstreamlit.scrollToTop();\n}} // {occasion}</script>"
    st.container(key="unseen-scroll").html(script, unsafe_allow_javascript=True)


def _insist_on_privacy() -> None:
    missing = [
        f"{owner}.{name}"
        for owner, names in _NEEDED_FOR_PRIVACY.items()
        for name in names
        if not _has(owner, name)
    ]
    if missing:
        effect = "The dashboard could not keep visitors' data private, so it will not start."
        raise SystemExit(_complaint(missing, effect))


def _has(owner: str, name: str) -> bool:
    try:
        found = resolve_name(owner)
    except (ImportError, AttributeError):
        return False
    return hasattr(found, name) or name in getattr(found, "__annotations__", ())


def _missing_options() -> Iterator[str]:
    for option in _HIDDEN_OPTIONS:
        try:
            st.get_option(option)
        except RuntimeError:
            yield f"the option {option}"


def _missing_from_the_page() -> Iterator[str]:
    files = static_files().values()
    for pattern, names in _NAMES_IN_THE_PAGE.items():
        text = b"".join(file.read_bytes() for file in files if file.match(pattern))
        yield from (f"{name} in {pattern}" for name in names if name.encode() not in text)


def _complaint(missing: Sequence[str], effect: str) -> str:
    return (
        f"Streamlit {st.__version__}, as installed here, lacks {', '.join(missing)}. {effect} "
        f'Install the tested version: pip install --force-reinstall "streamlit=={TESTED_VERSION}.*"'
    )
