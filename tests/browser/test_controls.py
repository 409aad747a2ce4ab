"""Thumb, address and figures agree, however a setting is changed."""

from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import expect

from benchmarks.browser import PHONE, open_tab, settle, slider, thumb_at

PAGE = "seeing-vs-doing"
NOTE_REQUESTS = """() => {
    window.requests = 0;
    const counted = (send) => (...given) => (requests++, send(...given));
    window.fetch = counted(fetch);
    for (const channel of Object.values(causalDemoChannels)) channel.send = counted(channel.send);
}"""


def agree(page, visits_to_sales, true_effect, **address):
    expect(page.locator("#visits_to_sales")).to_have_value(visits_to_sales)
    expect(page.locator(".figure.role-truth .value")).to_have_text(true_effect)
    settle(page)
    query = dict(parse_qsl(urlsplit(page.url).query))
    assert query.pop("visits_to_sales", "0.3") == visits_to_sales
    assert query == address


def test_keys_reload_presets_reset_and_back(open_page):
    page = open_page(PAGE)
    entries = page.evaluate("history.length")
    slider(page, "visits_to_sales").press("ArrowRight")
    agree(page, "0.31", "+$1,550")
    slider(page, "visits_to_sales").press("End")
    agree(page, "1", "+$5,000")
    page.reload()
    agree(page, "1", "+$5,000")
    page.get_by_role("button", name="The right inputs").click()
    # Another preset names this slider, so it goes back too.
    agree(page, "0.3", "+$1,500", sees_visits="false")
    expect(page.get_by_role("switch", name="Model sees visits")).not_to_be_checked()
    page.get_by_role("button", name="Undo").click()
    agree(page, "1", "+$5,000")
    page.get_by_role("button", name="Reset").click()
    agree(page, "0.3", "+$1,500")
    slider(page, "visits_to_sales").press("Home")
    open_tab(page, "The fix")
    agree(page, "-1", "−$5,000", tab="The fix")
    assert page.evaluate("history.length") == entries
    page.get_by_role("link", name="Home").click()
    expect(page.locator("h1")).to_contain_text("A good forecast")
    page.go_back()
    agree(page, "-1", "−$5,000", tab="The fix")


def test_a_finger_moves_the_figures_before_it_lifts(open_page):
    page = open_page(PAGE, PHONE)
    control, touch = slider(page, "visits_to_sales"), page.context.new_cdp_session(page)
    for kind, share in [("touchStart", 0.65), ("touchMove", 0.8), ("touchMove", 1.02)]:
        x, y = thumb_at(control, share)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    expect(page.locator(".figure.role-truth .value")).to_have_text("+$5,000")
    assert "?" not in page.url
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    page.wait_for_url("**=1")
    agree(page, "1", "+$5,000")


def test_a_slider_that_refits_trees_waits_for_the_release(open_page):
    page = open_page(f"{PAGE}?model=boosted")
    control = slider(page, "visits_to_sales")
    page.evaluate(NOTE_REQUESTS)
    page.mouse.move(*thumb_at(control, 0.65))
    page.mouse.down()
    page.mouse.move(*thumb_at(control, 1.02), steps=5)
    expect(control).to_have_value("1")
    assert page.evaluate("requests") == 0
    expect(page.locator(".figure.role-truth .value")).to_have_text("+$1,500")
    page.mouse.up()
    agree(page, "1", "+$5,000", model="boosted")


def test_the_open_tab_catches_up_when_a_drag_ends(open_page):
    page = open_page(PAGE)
    control = slider(page, "visits_to_sales")
    page.mouse.move(*thumb_at(control, 0.65))
    page.mouse.down()
    page.mouse.move(*thumb_at(control, 1.02), steps=5)
    expect(page.locator(".figure.role-truth .value")).to_have_text("+$5,000")
    page.mouse.up()
    expect(page.locator(".st-key-below svg.graph").first).to_contain_text("+1.00")


def test_junk_is_named_and_leaves_the_address(open_page):
    page = open_page(f"{PAGE}?visits_to_sales=<b>lots</b>&seed=4")
    expect(page.locator(".notice")).to_contain_text("from -1 to 1, not “<b>lots</b>”")
    agree(page, "0.3", "+$1,500", seed="4")
