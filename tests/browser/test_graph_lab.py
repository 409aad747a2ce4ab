"""Adjusting, guessing, pasting and sharing in the graph lab."""

from itertools import combinations
from urllib.parse import quote_plus

from playwright.sync_api import expect

from benchmarks.browser import PHONE, open_tab, settle, slider
from benchmarks.drag import drag
from causal_demo import Dag
from tests.browser.graph_lab import PAGE, button, says, variable


def scene(page):
    return page.locator(".figures, .canvas, .verdict").all_text_contents()


def paste(page, text):
    if not page.get_by_label("DAGitty text").is_visible():
        page.get_by_text("Paste DAGitty text").click()
    page.get_by_label("DAGitty text").fill(text)
    button(page, "Use this text").click()


def test_mouse_and_keyboard_adjust_and_the_link_holds_it_all(open_page):
    page = open_page("")
    page.locator(".cards").get_by_role("link", name="Graph lab").click()
    says(page, "A back door is open")
    entries = page.evaluate("history.length")
    for part in (".figures", ".canvas", ".scale", ".verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    variable(page, "loyalty").click()
    says(page, "No bias.")
    variable(page, "opened").press("Enter")
    says(page, "Adjusting for “opened” blocks part of the effect")
    page.keyboard.press("Space")
    says(page, "No bias.")
    slider(page, "arrow_3").press("End")
    expect(page.locator(".figure.role-truth .value")).to_have_text("+2.30")
    settle(page)
    assert page.evaluate("history.length") == entries
    shared = open_page(page.url)
    assert scene(shared) == scene(page)
    expect(variable(shared, "loyalty")).to_have_attribute("aria-pressed", "true")
    expect(shared.locator("#arrow_3")).to_have_value("2")


def test_clicks_in_quick_succession_all_count(open_page):
    page = open_page(PAGE)
    page.evaluate(
        """document.querySelectorAll('.canvas [aria-pressed]')
            .forEach((node) => node.dispatchEvent(new MouseEvent('click', { bubbles: true })))"""
    )
    expect(page.locator('.canvas [aria-pressed="true"]')).to_have_count(3)


def test_the_drawing_follows_a_drag(open_page):
    page = open_page(PAGE)
    result = drag(page, "arrow_4", seconds=60, until_redraws=8)
    assert result.redraws >= 3
    assert result.faults == []


def test_text_follows_the_picture_unless_it_is_still_to_be_used(open_page):
    page = open_page(PAGE)
    page.get_by_text("Paste DAGitty text").click()
    text = page.get_by_label("DAGitty text")
    variable(page, "loyalty").click()
    says(page, "No bias.")
    assert Dag.parse(text.input_value()).adjusted == {"loyalty"}
    text.fill("a -> b")
    variable(page, "opened").click()
    says(page, "blocks part of the effect")
    expect(text).to_have_value("a -> b")
    button(page, "Discard it").click()
    assert Dag.parse(text.input_value()).adjusted == {"loyalty", "opened"}


def test_a_card_brings_its_story_into_view_and_the_guess_is_about_the_graph_shown(open_page):
    page, errors = open_page(f"{PAGE}?tab=Gallery"), []
    page.on("pageerror", errors.append)
    page.get_by_role("button", name="Do search ads bring orders?").scroll_into_view_if_needed()
    page.get_by_role("button", name="Does the app make customers spend more?").click()
    says(page, "estimate will be…")
    for part in ("h1", ".canvas", ".verdict"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    slider(page, "arrow_2").fill("0")
    button(page, "About right").click()
    expect(page.locator(".answer")).to_contain_text("You guessed right")
    expect(page.locator("#arrow_2")).to_have_value("0")
    assert errors == []


def test_a_failed_paste_keeps_the_graph_and_the_typing(open_page):
    page = open_page(PAGE)
    paste(page, "T [exposure] Y [outcome] T -> Y  T <-> Y")
    says(page, "T ← U1 → Y")
    before, address = scene(page), page.url
    paste(page, "ad spend -> sales")
    expect(page.get_by_role("alert")).to_contain_text('put it in quotes: "ad spend"')
    expect(page.get_by_label("DAGitty text")).to_have_value("ad spend -> sales")
    assert (scene(page), page.url) == (before, address)


def test_odd_names_stay_text_on_the_page_and_in_the_downloads(open_page):
    page, name = open_page(PAGE), "</script><img src=x>"
    paste(page, f'"**x**" [e] "=$5 or $6" [o] "{name}" -> {{"**x**" -> "=$5 or $6"}}')
    says(page, f"**x** ← {name} → =$5 or $6")
    open_tab(page, "The fix")
    page.locator(".ledger").get_by_role("button", name=name).click()
    says(page, "No bias.")
    expect(page.locator(".st-key-lab img")).to_have_count(0)
    open_tab(page, "Export")
    files = []
    for label in ("DAGitty text", "Image (SVG)", "Simulated data (CSV)"):
        with page.expect_download() as download:
            button(page, label).click()
        files.append(download.value.path().read_text("utf-8-sig"))
    assert Dag.parse(files[0]).adjusted == {name}
    assert "&lt;/script&gt;" in files[1]
    assert files[2].splitlines()[0] == f"**x**,'=$5 or $6,{name}"


def test_on_a_phone_a_story_waits_for_a_guess_and_a_tap_adjusts(open_page):
    page = open_page(f"{PAGE}?tab=Gallery", PHONE)
    page.get_by_role("button", name="Does support keep customers happy?").tap()
    says(page, "estimate will be…")
    expect(page.locator(".figure .value")).to_have_text(["?"] * 3)
    button(page, "Reversed in sign").tap()
    says(page, "The wrong sign.")
    expect(page.locator(".answer")).to_contain_text("You guessed right")
    variable(page, "severity").tap()
    says(page, "No bias.")
    for tab in ("Why", "The fix", "Export"):
        open_tab(page, tab)
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= 390


def test_a_junk_link_is_named_and_the_largest_graph_survives_one(open_page):
    page = open_page(f"{PAGE}?graph=a+--+b&seed=3")
    expect(page.locator(".notice").first).to_contain_text("“--” is not supported")
    says(page, "emails ← loyalty → spend")
    assert page.url.endswith("?seed=3")
    arrows = ";".join(f"v{a}->v{b}[beta=0.01]" for a, b in combinations(range(60), 2))
    says(open_page(f"{PAGE}?graph={quote_plus(f'v30[e];v59[o];{arrows}')}"), "and 27 others")


def test_a_redraw_in_mid_press_does_not_lose_the_click(open_page):
    page = open_page(PAGE)
    variable(page, "loyalty").hover()
    page.mouse.down()
    earlier = {"detail": {"values": {"arrow_1": "2"}}}
    page.evaluate("(undo) => dispatchEvent(new CustomEvent('causal-demo:act', undo))", earlier)
    page.wait_for_function("causalDemoChannels.page.accepted.arrow_1")
    page.mouse.up()
    expect(variable(page, "loyalty")).to_have_attribute("aria-pressed", "true")
