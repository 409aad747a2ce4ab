"""A server that is short of room: for messages, and of address space."""

import io

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from benchmarks.browser import PROJECTOR, dashboard, visit
from tests.browser.test_your_data import press, save, select, upload, wait_for_rest
from tests.support import limited_command
from tests.tools.your_data.exports import OUTCOME, awkward_export


@pytest.fixture(scope="module")
def cramped():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STREAMLIT_SERVER_MAX_MESSAGE_SIZE", "1")
        with dashboard(limited_command(RLIMIT_AS=12 * 2**30)) as url:
            yield url


def test_a_list_many_times_the_message_limit_arrives_whole_and_has_no_address(browser, cramped):
    table, stream = awkward_export(1500), np.random.default_rng(0)
    table["customer_id"] = [f"é{stream.bytes(3000).hex()}" for _ in table.index]
    with browser.new_context(**PROJECTOR) as visitor:
        page, addresses, saved = visitor.new_page(), [], []
        page.goto(f"{cramped}/your-data")
        expect(page.locator("input[type=file]")).to_be_attached()
        upload(page, table.to_csv(index=False))
        press(page, "Next: a few questions")
        select(page, "how it turned out", OUTCOME)
        press(page, "Find the effect")
        press(page, "Next: decide")
        wait_for_rest(page)
        page.get_by_role("textbox", name="Margin").fill("1")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="List as CSV")).to_be_visible()
        page.on("request", lambda request: addresses.append(request.url))
        page.on("download", lambda download: saved.append(download))
        content = save(page, "List as CSV").read_bytes()
        assert len(content) > 9e6
        listed = pd.read_csv(io.BytesIO(content))
        assert sorted(listed["customer_id"]) == sorted(table["customer_id"])
        expect(page.get_by_text("Keep this tab open")).to_have_count(0)

        # Moving on does not cut it off.
        with page.expect_download() as download:
            press(page, "List as CSV")
            page.get_by_text("Keep this tab open").wait_for()
            page.get_by_role("tab", name="Take away").dispatch_event("click")
        assert download.value.path().read_bytes() == content
        expect(page.get_by_role("button", name="Download the report")).to_be_visible()
        wait_for_rest(page)
        assert len(saved) == 2
        assert not [address for address in addresses if f"{cramped}/media/" in address]


def test_a_memo_under_an_address_space_limit_arrives_and_the_server_lives(browser, cramped):
    page = visit(browser, f"{cramped}/seeing-vs-doing")
    for _ in range(2):
        memo = save(page, "Download a one-page memo").read_text()
        assert "ulimit -v" in memo
        assert "<table>" in memo
    page.context.close()
