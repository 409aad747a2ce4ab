from playwright.sync_api import expect

from benchmarks.browser import PROJECTOR
from tests.browser.test_your_data import wait_for_rest
from tests.tables.shop_logs import shop


def drop_in(page, suffix):
    for place, log in enumerate(shop(300)):
        content = log.to_csv(index=False).encode()
        file = {"name": f"{place}{suffix}.csv", "mimeType": "text/csv", "buffer": content}
        page.locator("input[type=file]").nth(place).set_input_files(file)


def test_files_dropped_in_together_all_arrive_and_hold_the_step_until_they_have(browser, site):
    with browser.new_context(**PROJECTOR) as context:
        page = context.new_page()
        page.goto(f"{site}/your-data")
        page.get_by_text("Users, sends and purchases").click()
        expect(page.locator("input[type=file]")).to_have_count(3)
        drop_in(page, "old")
        expect(page.get_by_text("each user at each cut-off")).to_be_visible()
        wait_for_rest(page)

        held, tab = [], page.get_by_role("tab", name="3 Answer", include_hidden=True)
        page.route("**/upload_file/**", lambda route: held.append(route))
        drop_in(page, "new")
        expect(tab).to_have_css("pointer-events", "none")
        expect(page.get_by_test_id("stFileChipIconSpinner")).to_have_count(3)
        page.unroute("**/upload_file/**")
        for place in range(3):
            expect(page.get_by_text(f"from “{place}new.csv”")).to_be_visible()
        expect(tab).to_have_css("pointer-events", "auto")
