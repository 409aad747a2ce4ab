import io
import re

from playwright.sync_api import expect

from benchmarks.browser import PHONE
from causal_demo.classroom.homework import set_homework
from causal_demo.classroom.homework.roster import read_roster

PASSPHRASE = "tulip gravel orbit mango"


def test_the_unlisted_page_hands_over_both_files_and_puts_no_secret_in_a_url(browser, site):
    with browser.new_context(**PHONE) as context:
        page, addresses = context.new_page(), []
        page.on("request", lambda request: addresses.append(request.url))
        page.goto(f"{site}/homework")
        expect(page.get_by_text("This connection is not encrypted")).to_be_visible()
        expect(page.locator("a[href$='/homework']")).to_have_count(0)
        page.get_by_label("Student IDs").fill("007\ns1024")
        page.locator("input[type=password]").fill(PASSPHRASE)
        page.get_by_role("button", name="Make the homework").click()
        made = set_homework(read_roster(io.StringIO("007\ns1024")), PASSPHRASE)
        for name, content in (("homework.zip", made.archive), ("answer-key.csv", made.key)):
            with page.expect_download() as download:
                page.get_by_role("button", name=name).click()
            assert download.value.path().read_bytes() == content
        assert not re.search(f"tulip|{site}/media/", " ".join([page.url, *addresses]))
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390
