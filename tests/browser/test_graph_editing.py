"""The graph lab's picture is its editor: by mouse, by touch and by keyboard."""

from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PHONE, settle, slider
from causal_demo import Dag
from tests.browser.graph_lab import PAGE, button, says, variable

PLACES = "(boxes) => boxes.map((box) => [box.x.baseVal.value, box.y.baseVal.value])"


def arrow(page, cause, effect):
    return button(page, f"Arrow from {cause} to {effect}")


def tool(page, name):
    return page.locator(".toolbar").get_by_role("button", name=name)


def centre(part):
    box = part.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def in_canvas(page, across, down):
    box = page.locator(".canvas").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def announced(page, words):
    expect(page.locator(".spoken")).to_have_text(words)
    settle(page)


def linked(page):
    return Dag.parse(parse_qs(urlsplit(page.url).query)["graph"][0])


def drag_mouse(page, start, end, *, release=True):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    if release:
        page.mouse.up()


def drag_finger(page, start, end):
    device = page.context.new_cdp_session(page)
    for step in range(9):
        x, y = (a + (b - a) * step / 8 for a, b in zip(start, end, strict=True))
        kind = "touchMove" if step else "touchStart"
        device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_a_dragged_variable_takes_its_arrows_along_and_stays_where_it_is_dropped(open_page):
    page = open_page(PAGE)
    line, other = arrow(page, "spend", "reviews"), variable(page, "loyalty")
    was, other_was, end = centre(line), centre(other), in_canvas(page, 0.92, 0.3)
    drag_mouse(page, centre(variable(page, "reviews")), end, release=False)
    assert centre(line)[0] > was[0] + 20
    page.mouse.up()
    announced(page, "Moved reviews.")
    assert centre(variable(page, "reviews")) == pytest.approx(end, abs=2)
    assert centre(other) == pytest.approx(other_was, abs=2)
    assert not linked(page).adjusted
    slider(page, "arrow_1").press("End")
    expect(page.locator(".canvas")).to_contain_text("+2.00")
    settle(page)
    assert centre(other) == pytest.approx(other_was, abs=2)
    shared = open_page(page.url)
    places = [p.locator(".canvas rect").evaluate_all(PLACES) for p in (page, shared)]
    assert places[0] == places[1]


def test_a_mouse_builds_a_graph_and_undo_returns_from_each_edit(open_page):
    page = open_page(f"{PAGE}?arrow_6=-1")
    page.mouse.dblclick(*in_canvas(page, 0.12, 0.2))
    page.keyboard.type("pay day\n")
    announced(page, "Added pay day.")
    variable(page, "pay day").hover()
    drag_mouse(page, centre(page.locator(".handle")), centre(button(page, "emails, treatment")))
    announced(page, "pay day now causes emails.")
    tool(page, "Hidden").click()
    announced(page, "pay day is now hidden.")
    variable(page, "reviews").hover()
    drag_mouse(page, centre(page.locator(".handle")), in_canvas(page, 0.92, 0.5))
    page.keyboard.type("<b>fame\n")
    announced(page, "Added <b>fame, caused by reviews.")
    page.mouse.click(*centre(arrow(page, "reviews", "<b>fame").locator(".reach")))
    tool(page, "Reverse").click()
    announced(page, "<b>fame now causes reviews.")
    assert linked(page).edges[-2:] == (("pay day", "emails"), ("<b>fame", "reviews"))
    tool(page, "Delete").click()
    for _ in range(6):
        button(page, "Undo").click()
    page.wait_for_url("**/graph-lab?arrow_6=-1")
    expect(page.locator(".canvas rect")).to_have_count(5)
    button(page, "Redo").click()
    expect(variable(page, "pay day")).to_be_visible()


def test_a_finger_edits_the_picture_and_scrolls_the_page_beside_it(open_page):
    page = open_page(PAGE, PHONE)
    main, end = page.get_by_test_id("stMain"), in_canvas(page, 0.17, 0.15)
    drag_finger(page, centre(variable(page, "loyalty")), end)
    announced(page, "Moved loyalty.")
    assert centre(variable(page, "loyalty")) == pytest.approx(end, abs=2)
    for target in page.locator(".toolbar button, .handle, .tools button").all():
        box = target.bounding_box()
        assert min(box["width"], box["height"]) >= 44
        assert 0 <= box["x"] <= 390 - box["width"]
    drag_finger(page, centre(page.locator(".handle")), centre(variable(page, "reviews")))
    announced(page, "loyalty now causes reviews.")
    assert main.evaluate("main => main.scrollTop") == 0
    button(page, "Add a variable").tap()
    page.keyboard.type("age\n")
    announced(page, "Added age.")
    tool(page, "Connect").tap()
    variable(page, "opened").tap()
    announced(page, "age now causes opened.")
    variable(page, "loyalty").tap()
    says(page, "No bias.")
    assert linked(page).adjusted == {"loyalty"}
    x, y = in_canvas(page, 0.01, 0.98)
    drag_finger(page, (x, y), (x, y - 150))
    page.wait_for_function("main => main.scrollTop > 50", arg=main.element_handle())


def test_keys_alone_reach_and_edit_every_part(open_page):
    page = open_page(PAGE)
    button(page, "Clear").focus()
    press(page, "Tab")
    expect(button(page, "emails, treatment")).to_be_focused()
    expect(page.locator(".board .hint")).to_contain_text("F2 renames")
    press(page, "n")
    page.keyboard.type("age\n")
    expect(variable(page, "age")).to_be_focused()
    x, y = linked(page).positions["age"]
    press(page, "ArrowUp", "Shift+ArrowUp", "c", "Escape", "c", "Tab", "Enter")
    announced(page, "age now causes emails.")
    assert linked(page).positions["age"] == (x, y - 60)
    press(page, "Tab", "Delete")
    announced(page, "Deleted opened.")
    press(page, *["Tab"] * 4, "t")
    announced(page, "age is now the treatment.")
    press(page, "Tab")
    expect(arrow(page, "emails", "spend")).to_be_focused()
    press(page, "r")
    expect(arrow(page, "spend", "emails")).to_be_focused()
    press(page, "Control+z")
    announced(page, "Undone.")
    assert ("emails", "spend") in linked(page).edges
    arrow(page, "age", "emails").press("Tab")
    expect(tool(page, "Reverse")).to_be_focused()
    press(page, "Tab", "Tab")
    expect(page.locator(".board :focus")).to_have_count(0)


def test_an_answer_that_arrives_in_mid_word_takes_no_letters(open_page):
    page = open_page(PAGE)
    variable(page, "reviews").press("F2")
    page.keyboard.type("stars\n")
    press(page, "Shift+Tab", "Shift+Tab", "F2")
    page.keyboard.type("rev")
    announced(page, "Renamed reviews to stars.")
    page.keyboard.type("enue\n")
    press(page, "F2", "End")
    page.keyboard.type("s\n")
    announced(page, "Renamed revenue to revenues.")
    assert linked(page).nodes == ("emails", "opened", "revenues", "loyalty", "stars")


def test_a_refusal_is_said_beside_the_picture_and_loses_nothing(open_page):
    page = open_page(PAGE)
    notice = page.locator(".board").get_by_role("alert")
    variable(page, "reviews").press("c")
    variable(page, "loyalty").click()
    expect(notice).to_contain_text("form a loop")
    expect(notice).to_be_in_viewport(ratio=1)
    variable(page, "reviews").press("F2")
    page.keyboard.type("spend\n")
    expect(notice).to_contain_text("already a variable called “spend”")
    assert page.url.endswith(PAGE)
    expect(page.get_by_label("Rename reviews")).to_be_focused()
    press(page, "End")
    page.keyboard.type(" later\n")
    announced(page, "Renamed reviews to spend later.")
    expect(notice).to_be_hidden()
