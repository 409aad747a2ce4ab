from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PHONE, PROJECTOR, thumb_at
from causal_demo import read_table
from tests.browser.test_accessibility import faults
from tests.tools.your_data.exports import ACTION, CONTROL, OFFER, OUTCOME, awkward_export


@pytest.fixture
def arrive(browser, site):
    def as_new_visitor(device=PROJECTOR):
        page = browser.new_context(**device).new_page()
        page.goto(f"{site}/your-data")
        expect(title(page)).to_contain_text("Did your campaign work")
        return page

    yield as_new_visitor
    for context in browser.contexts:
        context.close()


def title(page):
    return page.get_by_role("heading", level=1)


def wait_for_rest(page):
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.locator("[data-stale=true]")).to_have_count(0)


def upload(page, content, name="export.csv"):
    file = {"name": name, "mimeType": "text/csv", "buffer": content.encode()}
    wait_for_rest(page)
    page.locator("input[type=file]").set_input_files(file)


def select(page, question, option):
    wait_for_rest(page)
    page.get_by_role("combobox", name=question).click()
    page.get_by_role("option", name=option).click()


def press(page, name):
    wait_for_rest(page)
    page.get_by_role("button", name=name).click()


def give_margin(page, margin="1"):
    wait_for_rest(page)
    box = page.get_by_role("textbox", name="Margin on")
    box.fill(margin)
    box.press("Enter")


def save(page, name):
    with page.expect_download() as download:
        press(page, name)
    return download.value.path()


def test_from_an_upload_to_a_list_and_a_report(arrive):
    page, addresses, table = arrive(), [], awkward_export()
    page.on("request", lambda request: addresses.append(request.url))
    page.on("dialog", lambda dialog: pytest.fail("The user's text ran as a script."))
    upload(page, "Spring offer\n\n" + table.to_csv(index=False, sep=";", decimal=","))
    expect(page.locator(".verdict")).to_contain_text("Read 1,500 rows and 7 columns")
    press(page, "Next: a few questions")

    select(page, "how it turned out", OUTCOME)
    expect(page.locator(".st-key-echo")).to_contain_text(OFFER)
    expect(page.get_by_role("checkbox", name="**x**")).to_be_checked()
    expect(page.get_by_role("checkbox", name="clicked")).not_to_be_checked()
    press(page, "Find the effect")
    expect(title(page)).to_have_text(f"What did “{ACTION}” do to “{OUTCOME}”?")
    expect(page.locator(".stVegaLiteChart").nth(1)).to_contain_text("a.b[0]")
    expect(page.get_by_text("Do a few outliers")).to_be_visible()
    press(page, "Next: decide")
    give_margin(page)

    verdict, cost = page.locator(".st-key-scene .verdict"), page.locator("input#cost")
    expect(verdict).to_be_in_viewport(ratio=0.99)
    wait_for_rest(page)
    page.mouse.move(*thumb_at(cost, 0))
    page.mouse.down()
    page.mouse.move(*thumb_at(cost, 1), steps=4)
    expect(verdict).to_contain_text("Contact nobody")
    page.mouse.move(*thumb_at(cost, 0.35), steps=4)
    page.mouse.up()
    expect(verdict).to_contain_text("who respond most")
    page.wait_for_function("causalDemoChannels.page.accepted.cost")
    wait_for_rest(page)
    assert urlsplit(page.url).query == ""
    advice, price = verdict.inner_text(), cost.input_value()

    page.get_by_role("link", name="Seeing vs doing").click()
    expect(title(page)).to_contain_text("marketing")
    page.get_by_role("link", name="Your data").first.click()
    expect(verdict).to_have_text(advice)
    expect(cost).to_have_value(price)

    listed = read_table(save(page, "List for Excel"))
    assert sorted(listed["customer_id"]) == sorted(table["customer_id"])
    assert set(listed["recommended"]) == {OFFER, CONTROL}
    assert f"the {(listed['recommended'] == OFFER).sum():,} who" in advice
    press(page, "Next: the report")
    report = save(page, "Download the report").read_text()
    assert urlsplit(page.url).query == ""
    assert not [
        url for url in addresses if ("/media/" in url and "static" not in url) or "x.png" in url
    ]

    stranger = arrive()
    stranger.get_by_role("tab", name="Answer").click()
    expect(stranger.locator(".notice")).to_contain_text("no table yet")
    stranger.set_content(report)
    expect(stranger.locator("h1")).to_contain_text(ACTION)
    expect(stranger.locator("main")).to_contain_text(advice)


def test_a_doubtful_file_is_asked_about_and_a_bad_one_explained(arrive):
    page = arrive()
    upload(page, "%PDF-1.7", "slides.pdf")
    expect(page.locator(".notice")).to_contain_text("a PDF, not a table")
    upload(page, "day,spend\n01/02/2024,5\n")
    select(page, "Which is it?", "1 February 2024")
    expect(page.locator(".sheet")).to_contain_text("2024-02-01")
    press(page, "Remove my data")
    expect(page.locator(".sheet")).to_have_count(0)


def test_every_step_fits_a_phone_and_passes_axe(arrive):
    page = arrive({**PHONE, "color_scheme": "dark"})
    for button in ("Job training", "Find the effect", "Next: decide", "Next: the report"):
        before = title(page).inner_text()
        press(page, button)
        expect(title(page)).not_to_have_text(before)
        wait_for_rest(page)
        assert faults(page) == [], button
    page.emulate_media(color_scheme="light")
    expect(page.locator(".stApp")).to_have_css("background-color", "rgb(252, 251, 248)")
    assert faults(page) == []
