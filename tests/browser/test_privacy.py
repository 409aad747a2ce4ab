import sys
import time
from pathlib import Path
from urllib.request import urlopen

from playwright.sync_api import expect

from benchmarks.browser import PROJECTOR, dashboard, free_port
from tests.browser.test_your_data import give_margin, press, select, upload, wait_for_rest
from tests.tools.your_data.exports import OUTCOME, awkward_export

# watched_server.py looks for words of this form.
PRIVATE = "private_314159"


def test_an_upload_is_gone_from_the_servers_memory_after_its_visitor_leaves(browser, monkeypatch):
    def copies():
        with urlopen(f"http://127.0.0.1:{port}") as answer:
            return int(answer.read())

    port, table = free_port(), awkward_export(400).rename(columns={OUTCOME: PRIVATE})
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "12")
    command = [sys.executable, Path(__file__).with_name("watched_server.py"), str(port)]
    with dashboard(command) as url:
        with browser.new_context(**PROJECTOR) as visitor:
            page = visitor.new_page()
            page.goto(f"{url}/your-data")
            expect(page.locator("input[type=file]")).to_be_attached()
            assert copies() == 0
            upload(page, table.to_csv(index=False), f"{PRIVATE}.csv")
            press(page, "Next: a few questions")
            select(page, "how it turned out", PRIVATE)
            press(page, "Find the effect")
            press(page, "Next: decide")
            give_margin(page)
            expect(page.locator(".st-key-scene .verdict")).to_be_visible()
            wait_for_rest(page)
            assert copies() > 0
        for _ in range(60):
            if not copies():
                break
            time.sleep(2)
        assert copies() == 0
