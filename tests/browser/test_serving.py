"""The installed command, started in an empty directory. CI runs these on each way to install."""

import gzip
import re
import socket
from urllib.parse import urlsplit
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CLASSROOM_HOST, PROJECTOR, dashboard, settle
from causal_demo import __version__
from causal_demo.lessons.catalogue import NAMES
from tests.browser.test_your_data import press


def test_a_lesson_can_be_the_first_request_and_no_page_makes_an_outside_one(browser):
    with dashboard() as url, browser.new_context(**PROJECTOR) as context:
        hosts = set()
        context.on("request", lambda request: hosts.add(urlsplit(request.url).hostname))
        page = context.new_page()
        for path in [*NAMES, "graph-lab", "plan-a-test", ""]:
            page.goto(f"{url}/{path}")
            settle(page)
            assert urlsplit(page.url).path == f"/{path}"
            expect(page.get_by_role("link", name="Seeing vs doing")).to_be_visible()
            expect(page.locator(".stApp")).to_have_css("background-color", "rgb(252, 251, 248)")
        assert hosts - {None} == {"127.0.0.1"}


def test_the_server_listens_on_one_loopback_address_and_not_on_all(site):
    with pytest.raises(OSError):  # noqa: PT011
        socket.create_connection(("127.0.0.2", urlsplit(site).port), timeout=2)


def test_scripts_arrive_compressed_and_whole(site):
    site = site.replace(CLASSROOM_HOST, "127.0.0.1")
    script = re.search(r'src="\.?(/static/js/.*?)"', urlopen(site).read().decode())[1]
    plain = urlopen(site + script)
    packed = urlopen(Request(site + script, headers={"Accept-Encoding": "gzip"}))
    assert gzip.decompress(packed.read()) == plain.read()
    assert packed.headers.get_content_type() == plain.headers.get_content_type()


def downloaded(page, button):
    with page.expect_download(timeout=60_000) as download:
        press(page, button)
    return download.value.path().read_text(encoding="utf-8")


def test_a_memo_can_be_downloaded(open_page):
    memo = downloaded(open_page(NAMES[0]), "Download a one-page memo")
    assert "<svg" in memo
    assert f"causal-demo {__version__}" in memo


def test_a_report_on_a_real_study_can_be_downloaded(page, site):
    page.goto(f"{site}/your-data")
    heading = page.get_by_role("heading", level=1)
    expect(heading).to_contain_text("Did your campaign work")
    for button in ("Job training", "Find the effect", "Next: decide", "Next: the report"):
        before = heading.inner_text()
        press(page, button)
        expect(heading).not_to_have_text(before)
    report = downloaded(page, "Download the report")
    assert "<svg" in report
    assert f"causal-demo {__version__}" in report
