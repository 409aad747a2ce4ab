import ast
import re
import subprocess
import sys
import tomllib

import pytest
import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config, net_util
from streamlit.runtime.state import SessionState
from streamlit.web import cli

from causal_demo.ui import streamlit_internals
from tests.support import ROOT

PACKAGE = ROOT / "causal_demo"
MARKUP = re.compile(
    r"\.st[A-Z]|data-?test|dataset\.test|__data__|svg\.marks|popstate|(push|replace)State"
    r"|closest\(\"section|unsafe_allow_javascript",
    re.ASCII,
)


def product(*patterns):
    files = [
        file for top in (PACKAGE, ROOT / "pages") for kind in patterns for file in top.rglob(kind)
    ]
    return [file for file in [ROOT / "app.py", *files] if file.stem != "streamlit_internals"]


def reaches_inside(node):
    """Whether this is an import or an attribute that Streamlit's documentation does not offer."""
    match node:
        case ast.Import(names=names):
            return any(alias.name.startswith("streamlit.") for alias in names)
        case ast.ImportFrom(module=str(module)):
            return re.match(r"streamlit(?!\.(typing|errors)$)\b|starlette\.formparsers", module)
        case ast.Attribute() if ast.unparse(node).startswith("st."):
            return re.search(r"\.(_|(runtime|config|net_util|web|elements)\b)", ast.unparse(node))
    return False


def test_no_other_module_reaches_inside_streamlit():
    found = [
        f"{file}:{node.lineno}"
        for file in product("*.py")
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        if reaches_inside(node)
    ]
    assert found == []


def test_no_other_script_knows_streamlits_markup():
    files = product("*.js", "*.mjs", "*.py")
    assert [file for file in files if MARKUP.search(file.read_text(encoding="utf-8"))] == []


def test_every_hidden_option_that_we_set_is_checked():
    sections = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    ours = {f"{section}.{name}" for section, names in sections.items() for name in names}
    hidden = {key for key, o in config.get_config_options().items() if o.visibility == "hidden"}
    assert ours & hidden == set(streamlit_internals._HIDDEN_OPTIONS)


def test_the_requirement_allows_only_the_tested_version_which_passes_the_check(caplog):
    major, minor = map(int, streamlit_internals.TESTED_VERSION.split("."))
    pin = f"streamlit[performance]>={major}.{minor},<{major}.{minor + 1}"
    assert pin in (ROOT / "requirements.txt").read_text().split()
    streamlit_internals.check()
    assert caplog.text == ""


def test_the_server_will_not_start_without_what_privacy_needs():
    start = "from streamlit import net_util; del net_util.get_external_ip; import app"
    run = subprocess.run([sys.executable, "-c", start], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 1
    assert "Traceback" not in run.stderr
    for words in (st.__version__, "net_util.get_external_ip", "pip install"):
        assert words in run.stderr


def test_a_method_or_a_whole_module_that_has_gone_is_named(monkeypatch):
    monkeypatch.delattr(SessionState, "clear")
    monkeypatch.setitem(streamlit_internals._NEEDED_FOR_PRIVACY, "streamlit.moved", ["away"])
    with pytest.raises(SystemExit, match=r"SessionState\.clear, streamlit\.moved\.away"):
        streamlit_internals.check()


def test_a_change_in_the_page_is_only_a_warning(monkeypatch, caplog):
    monkeypatch.setattr(streamlit_internals, "static_files", dict)
    streamlit_internals.check()
    assert "dataflow" in caplog.text


def test_importing_the_app_patches_nothing():
    script = """
from starlette.formparsers import MultiPartParser
from streamlit import net_util
before = net_util.get_external_ip, MultiPartParser.spool_max_size
import app
assert before == (net_util.get_external_ip, MultiPartParser.spool_max_size)
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_the_command_stops_the_address_lookup_before_streamlit_starts(monkeypatch):
    found = []
    monkeypatch.setattr(net_util, "get_external_ip", lambda: "looked up")
    monkeypatch.setattr(cli, "main", lambda *_, **__: found.append(net_util.get_external_ip()))
    streamlit_internals.run_server(ROOT / "app.py", [])
    assert found == [None]


def test_no_upload_is_large_enough_to_spill_to_disk(monkeypatch):
    monkeypatch.setattr(MultiPartParser, "spool_max_size", MultiPartParser.spool_max_size)
    streamlit_internals.keep_uploads_in_memory()
    assert MultiPartParser.spool_max_size > st.get_option("server.maxUploadSize") * 2**20
