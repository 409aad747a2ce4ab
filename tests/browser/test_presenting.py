"""What goes wrong in front of an audience: a stray click, a second tab, a lost connection."""

from playwright.sync_api import expect

from benchmarks.browser import PHONE, PROJECTOR, settle
from tests.browser.test_classroom import MARKETING, choose, open_room, press, query

ASIDE = "Phones do not follow this tab"


def expect_step(page, place):
    expect(page.locator(".where")).to_contain_text(f"{place} of ")


def test_a_clicked_control_leaves_the_keys_to_the_clicker_and_one_tabbed_to_keeps_them(page, site):
    page.goto(f"{site}/workshop")
    settle(page)
    euro = page.get_by_role("radio", name="€")
    euro.check()
    settle(page)
    page.keyboard.press("ArrowRight")
    expect_step(page, 2)
    page.get_by_role("button", name="Back").click()
    expect_step(page, 1)
    page.keyboard.press("Space")
    expect_step(page, 2)
    press(page, "PageUp")
    expect(euro).to_be_checked()

    euro.focus()
    for key in ("Tab", "Shift+Tab", "ArrowLeft"):
        page.keyboard.press(key)
    expect(euro).not_to_be_checked()
    assert query(page)["step"] == "1"


def test_phones_stay_with_the_projector_through_bookmarks_and_other_tabs(browser, open_page, site):
    projector = open_page(f"{MARKETING}&step=2")
    link = open_room(projector)
    phone = browser.new_context(**PHONE).new_page()
    phone.goto(link)
    choose(phone, "They fall")

    projector.goto(link)
    projector.get_by_role("link", name="Back to your slides").click()
    expect(projector.locator(".turnout")).to_contain_text("1 of 1 voted")

    laptop = projector.context.new_page()
    laptop.goto(projector.url)
    expect(laptop.get_by_text(ASIDE)).to_be_visible()
    laptop.keyboard.press("PageDown")
    expect_step(laptop, 3)
    choose(phone, "They rise")

    projector.goto(f"{site}/{MARKETING}&seed=3")
    expect(phone.locator(".kicker")).to_contain_text("The situation")
    assert query(projector)["room"] == query(laptop)["room"]

    laptop.get_by_role("button", name="Lead from here").click()
    expect(phone.get_by_role("status")).to_have_text("You were right.")
    expect(projector.get_by_text(ASIDE)).to_be_visible()


class Line:
    """A page's connection to the server, which can be cut."""

    def __init__(self, page):
        self.is_up, self.sockets = True, []
        page.route_web_socket("**/_stcore/stream", self.connect)
        page.route("**/api/room/**", lambda call: call.continue_() if self.is_up else call.abort())

    def connect(self, socket):
        if self.is_up:
            self.sockets += [socket.connect_to_server(), socket]
        else:
            socket.close()

    def cut(self):
        self.is_up = False
        while self.sockets:
            self.sockets.pop().close()


def test_a_press_without_a_connection_waits_and_then_moves_one_step(browser, site):
    with browser.new_context(**PROJECTOR) as context:
        page = context.new_page()
        line = Line(page)
        page.goto(f"{site}/{MARKETING}&step=2")
        link = open_room(page)
        expect(page.locator(".turnout img")).to_be_visible()
        line.cut()
        expect(page.locator(".turnout img")).to_have_count(0)
        page.keyboard.press("PageDown")
        expect(page.get_by_text("Waiting for step 3")).to_be_visible()
        expect_step(page, 2)

        line.is_up = True
        expect_step(page, 3)
        assert page.locator("h1").inner_text().startswith("Sales rise by")
        expect(page.get_by_text("Waiting for step")).to_have_count(0)
        page.goto(link)
        expect(page.locator(".kicker")).to_contain_text("The reveal")
