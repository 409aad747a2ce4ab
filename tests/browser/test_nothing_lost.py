"""What a person typed, built or pressed is neither lost nor misreported, on any page."""

from contextlib import contextmanager
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PROJECTOR, settle
from causal_demo.lessons.catalogue import LESSONS
from causal_demo.tools.plan_a_test import PLAN
from tests.browser.graph_lab import says, variable
from tests.browser.test_your_data import press

MEMO = "Download a one-page memo"


def go(page, address):
    page.goto(address)
    settle(page)


def query(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def box(page, label):
    return page.get_by_role("textbox", name=label)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


@contextmanager
def saving(page):
    """Yields a list that afterwards holds the text of the file."""
    texts = []
    with page.expect_download(timeout=60_000) as download:
        yield texts
    texts.append(download.value.path().read_text(encoding="utf-8"))


@pytest.mark.parametrize("lesson", [*LESSONS, PLAN], ids=lambda lesson: lesson.name)
def test_presets_undo_help_and_a_marked_box_on_every_page(page, site, lesson):
    seed = str(lesson.defaults.seed + 1)
    go(page, f"{site}/{lesson.name}?seed={seed}")
    hints = page.locator(".hint:visible")
    assert set(hints.evaluate_all("hints => hints.map((hint) => hint.tabIndex)")) == {0}
    hints.first.press("Shift+Tab")
    page.keyboard.press("Tab")
    expect(hints.first.locator("+ .tip")).to_be_visible()

    button(page, next(iter(lesson.presets))).click()
    made = query(page)
    assert made["seed"] == seed
    button(page, "Reset").click()
    assert query(page) == {}
    button(page, "Undo").click()
    assert query(page) == made

    page.get_by_text("More settings").first.click()
    typed = box(page, "World number")
    typed.fill("lots")
    for way_on in (page.get_by_role("link", name="Home"), page.get_by_role("tab").last):
        way_on.click()
        expect(typed).to_be_focused()
    expect(page.locator(".reason:visible")).to_contain_text(f"The page still uses {seed}.")
    assert query(page) == made
    typed.press("Escape")
    expect(typed).to_have_value(seed)


def test_a_typed_plan_outlasts_a_preset_and_undo_outlasts_back(page, site):
    go(page, f"{site}/plan-a-test")
    box(page, "Customers, exactly").fill("137 420")
    box(page, "Buying rate").fill("65")
    button(page, "Even split").click()
    plan = {"customers": "137420", "base_rate": "0.65", "holdout": "0.5"}
    assert query(page) == plan
    button(page, "Reset").click()
    go(page, site)
    page.go_back()
    button(page, "Undo").click()
    assert query(page) == plan
    expect(page.locator(".verdict").first).to_contain_text("65% to 72%")


def test_downloads_hold_a_value_that_is_still_being_typed(page, site):
    go(page, f"{site}/plan-a-test?tab=The+maths")
    box(page, "Customers, exactly").fill("800")
    with saving(page) as memo:
        button(page, MEMO).click()
    assert "Customers: 800" in memo[0]
    box(page, "Customers, exactly").fill("900")
    with saving(page) as table:
        page.get_by_role("button", name="CSV").click()
    assert "450.0,450.0" in table[0]


def test_a_memo_asked_for_by_keyboard_during_a_refit_is_of_the_new_world(page, site):
    go(page, f"{site}/seeing-vs-doing?model=boosted")
    page.locator("#visits_to_sales").press("End")
    with saving(page) as memo:
        button(page, MEMO).press("Enter")
    assert "+$5,000" in memo[0]


def test_the_workshops_numbers_are_read_as_meant_and_handed_over(open_page):
    page = open_page("workshop")
    box(page, "Customers").fill("250.000")
    box(page, "Cost").fill("0.004")
    box(page, "Margin").fill("1.200 €")
    page.keyboard.press("PageDown")
    button(page, "Next").click()
    assert query(page)["step"] == "1"
    button(page, "1.2").click()
    box(page, "Customers").fill("800")
    button(page, "Next").click()
    numbers = "800 customers. A sale earns €1.20, and a contact costs €0.004."
    expect(page.locator(".verdict").first).to_contain_text(numbers)

    for title in ("Uplift", "Workshop"):
        button(page, "Menu").click()
        with page.expect_navigation(url=f"**{title.lower()}*"):
            page.get_by_role("link", name=title, exact=True).last.click()
        settle(page)
    expect(page.locator(".verdict").first).to_contain_text(numbers)

    for _ in range(5):
        page.keyboard.press("PageDown")
    expect(page.locator("h1")).to_have_text("Now change the world")
    box(page, "Margin").fill("12,50")
    page.get_by_role("link", name=PLAN.question).click()
    expect(page.locator("h1")).to_have_text(PLAN.question)
    for label, shown in {
        "Customers, exactly": "800",
        "Margin on a": "€12.50",
        "Cost": "€0.004",
    }.items():
        expect(box(page, label)).to_have_value(shown)


def test_the_prices_of_your_data_are_read_in_the_same_way(page, site):
    page.goto(f"{site}/your-data")
    press(page, "Job training")
    box(page, "Budget").fill("1.200")
    page.get_by_role("button", name="Find the effect").click()
    expect(box(page, "Budget")).to_be_focused()
    button(page, "1 200").click()
    box(page, "Cost of").fill("12,50 €")
    page.get_by_role("button", name="Find the effect").click()
    expect(page.get_by_role("button", name="Next: decide")).to_be_visible()
    page.get_by_role("tab").nth(1).click()
    expect(box(page, "Cost of")).to_have_value("12.50")
    expect(box(page, "Budget")).to_have_value("1,200")


def test_what_is_done_while_the_connection_is_cut_happens_once_it_is_back(browser, site):
    page = browser.new_context(**PROJECTOR).new_page()
    page.add_init_script("""window.WebSocket = class extends WebSocket {
        constructor(...given) { super(...given); window.socket = this; }
    }""")

    @contextmanager
    def cut():
        page.route("**/_stcore/health", lambda route: route.abort())
        page.evaluate("socket.close()")
        expect(page.get_by_test_id("stApp")).not_to_have_attribute(
            "data-test-connection-state", "CONNECTED"
        )
        yield
        page.unroute("**/_stcore/health")

    go(page, f"{site}/plan-a-test")
    with saving(page) as memo, cut():
        box(page, "Customers, exactly").fill("5000")
        button(page, MEMO).click()
    assert "Customers: 5,000" in memo[0]
    expect(page.locator(".figure .value").first).to_have_text("500")

    go(page, f"{site}/graph-lab")
    with cut():
        variable(page, "loyalty").click()
    says(page, "No bias.")
    page.context.close()
