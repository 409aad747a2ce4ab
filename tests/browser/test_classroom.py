"""A presenter and several phones, over plain HTTP under a name that is not localhost."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
import segno
from playwright.sync_api import expect

from benchmarks.browser import CLASSROOM_HOST, PHONE, PROJECTOR, settle, slider
from benchmarks.drag import drag
from causal_demo.classroom.decks import DECKS, TITLES
from causal_demo.lessons.catalogue import NAMES

MARKETING = "present?lesson=seeing-vs-doing"
ANSWER = re.compile(r"1,500|The truth|Causal estimate|blocked mediator")


def query(page):
    return {name: values[0] for name, values in parse_qs(urlsplit(page.url).query).items()}


def press(page, key):
    """Press a key that changes the step, and wait for the new one."""
    answers = page.evaluate("causalDemoChannels.page.count")
    page.keyboard.press(key)
    page.wait_for_function(f"causalDemoChannels.page.count > {answers}")
    settle(page)


def open_room(page):
    page.get_by_role("button", name="Open a room").click()
    link = page.locator(".lobby .link").inner_text()
    settle(page)
    page.get_by_role("button", name="Continue").click()
    return link


def choose(phone, words):
    phone.get_by_role("button", name=words).click()
    expect(phone.locator(".own")).to_contain_text(words)


def expect_tally(page, *counts):
    expect(page.locator(".count")).to_have_text([str(count) for count in counts])


def status_of(page, method, action, header="X-Requested-With"):
    call = "([url, options]) => fetch(url, options).then((response) => response.status)"
    return page.evaluate(call, [f"api/room/{action}", {"method": method, "headers": {header: "1"}}])


@pytest.fixture
def new_phone(browser, open_page):
    def open_link(link):
        phone = browser.new_context(**PHONE).new_page()
        phone.goto(link)
        return phone

    return open_link


def test_a_class_votes_refreshes_sees_the_reveal_and_explores(open_page, new_phone):
    presenter = open_page("seeing-vs-doing?seed=7")
    presenter.get_by_role("link", name="Present this lesson").click()
    link = open_room(presenter)
    code = query(presenter)["room"]
    assert urlsplit(link).hostname == CLASSROOM_HOST
    expect(presenter.locator(".bar .note")).to_contain_text("causal-demo --host 0.0.0.0")

    phones = [new_phone(link), new_phone(link.lower()), new_phone(link.partition("?")[0])]
    phones[2].get_by_label("The code on the big screen").fill(f" {code.lower()}")
    phones[2].keyboard.press("Enter")
    expect(presenter.get_by_role("button", name="3 joined")).to_be_visible()
    assert not phones[0].evaluate("isSecureContext")
    heard = []
    phones[0].on("response", lambda response: heard.append(response))

    press(presenter, "PageDown")
    qr = segno.make_qr(link).svg_data_uri(light="white", omitsize=True)
    expect(presenter.locator(".turnout img")).to_have_attribute("src", qr)
    choose(phones[0], "They fall")
    expect_tally(presenter, 0, 0, 1)
    choose(phones[0], "They rise")
    choose(phones[1], "They hardly move")
    phones[2].get_by_role("button", name="They hardly move").press("Space")
    expect_tally(presenter, 1, 2, 0)
    assert not any(ANSWER.search(r.text()) for r in heard if r.status == 200)

    for page in (presenter, *phones):
        page.reload()
    settle(presenter)
    expect(phones[0].locator(".own")).to_contain_text("They rise")
    expect(presenter.locator(".turnout")).to_contain_text("3 of 3 voted")
    expect_tally(presenter, 1, 2, 0)
    assert not any(ANSWER.search(page.content()) for page in (presenter, *phones))
    assert not any(page.locator(".right").count() for page in (presenter, *phones))

    presenter.get_by_role("button", name="Reveal").click()
    expect(presenter.locator("h1")).to_have_text("Sales rise by $1,500")
    expect(phones[0].get_by_role("status")).to_have_text("You were right.")
    expect(phones[1].get_by_role("status")).to_have_text("Not this time.")
    expect_tally(phones[1], 1, 2, 0)
    assert all(f"room={code}" in response.url for response in heard)
    assert phones[1].evaluate("document.documentElement.scrollWidth") <= 390

    phones[0].get_by_role("link", name="Explore this world").click()
    settle(phones[0])
    assert query(phones[0]) == {"room": code, "seed": "7"}
    slider(phones[0], "visits_to_sales").press("Home")
    settle(phones[0])
    assert query(phones[0])["room"] == code
    phones[0].get_by_role("link", name=f"Back to room {code}").click()
    expect(phones[0].locator("h1")).to_have_text("Sales rise by $1,500")


def test_the_projected_address_gives_neither_the_answer_nor_the_clicker(open_page, new_phone, site):
    presenter = open_page(f"{MARKETING}&step=2")
    link = open_room(presenter)
    code = query(presenter)["room"]
    secret = next(c["value"] for c in presenter.context.cookies() if "presenter" in c["name"])
    shown = [presenter.url, link, presenter.content(), presenter.locator(".bar").inner_html()]
    assert secret not in " ".join([*shown, presenter.evaluate("document.cookie")])

    phone = new_phone(link)
    choose(phone, "They fall")
    early = presenter.url.replace("step=2", "step=3")
    for address in (early, f"{site}/{MARKETING}&step=3", f"{site}/seeing-vs-doing", site):
        phone.goto(address)
        expect(phone.locator("h1")).to_have_text("Guess first")
        assert not ANSWER.search(phone.content())
    # A phone that was already exploring is told to rerun at once, which holds it back too.
    stranger = open_page("")
    wait = "async () => (await (await fetch('/api/frame/home')).json()).catchUpMs"
    assert phone.evaluate(wait) == 0 < stranger.evaluate(wait)
    for method, action in (("POST", "again"), ("POST", "close"), ("GET", "tally")):
        assert status_of(phone, method, f"{action}?room={code}") == 403
    assert status_of(phone, "POST", f"vote?room={code}&poll=x&choice=1") == 400
    assert status_of(presenter, "POST", f"close?room={code}", header="X-Other") == 403

    presenter.goto(link)
    presenter.get_by_role("link", name="Back to your slides").click()
    settle(presenter)
    press(presenter, "PageDown")
    phone.goto(presenter.url)
    settle(phone)
    press(phone, "PageDown")
    phone.goto(link)
    expect(phone.locator(".kicker")).to_contain_text("The reveal")
    expect_tally(phone, 0, 0, 1)


def test_a_changed_world_gets_its_own_votes_and_its_own_answer(open_page, new_phone):
    presenter = open_page(f"{MARKETING}&step=2&noise=junk")
    assert "noise" not in query(presenter)
    phone = new_phone(open_room(presenter))
    choose(phone, "They rise")
    for _ in range(3):
        press(presenter, "ArrowRight")
    for key in ("Home", "ArrowRight", "PageDown"):
        slider(presenter, "marketing_to_visits").press(key)
        settle(presenter)
    assert (query(presenter)["step"], query(presenter)["marketing_to_visits"]) == ("5", "-0.99")
    explore = phone.get_by_role("link", name="Explore this world")
    expect(explore).to_have_attribute("href", re.compile("marketing_to_visits=-0.99"))

    presenter.get_by_role("button", name="Ask again").click()
    expect_tally(presenter, 0, 0, 0)
    choose(phone, "They fall")
    press(presenter, "PageDown")
    expect(phone.get_by_role("status")).to_have_text("You were right.")
    press(presenter, "PageUp")
    expect(phone.get_by_role("status")).to_have_text("Voting has closed.")
    presenter.get_by_role("button", name="Vote again").click()
    choose(phone, "They hardly move")
    expect_tally(presenter, 0, 1, 0)


def test_the_menu_asks_about_a_preset_without_showing_its_answer(open_page, new_phone):
    presenter = open_page(f"{MARKETING}&step=2")
    phone = new_phone(open_room(presenter))
    choose(phone, "They rise")
    expect(presenter.get_by_text("Ask again: ")).to_have_count(0)
    press(presenter, "PageDown")
    presenter.get_by_text("Menu").click()
    presenter.get_by_role("link", name="Ask again: Wrong sign").click()
    expect_tally(presenter, 0, 0, 0)
    assert (query(presenter)["step"], query(presenter)["sees_visits"].lower()) == ("2", "false")
    expect(phone.get_by_role("status")).to_contain_text("Pick one")
    choose(phone, "They fall")
    expect_tally(presenter, 0, 0, 1)


def test_a_room_moves_on_to_the_workshop_decides_and_closes(open_page, new_phone):
    presenter = open_page(MARKETING)
    link = open_room(presenter)
    phone = new_phone(link)
    presenter.get_by_text("Menu").click()
    presenter.get_by_role("link", name="Workshop").click()
    presenter.get_by_role("radio", name="€").check()
    for label, value in (("Customers", "250000"), ("Margin", "40"), ("Cost", "3")):
        presenter.get_by_role("textbox", name=label).fill(value)
    presenter.keyboard.press("PageDown")
    expect(phone.locator("main")).to_contain_text(
        "250,000 customers. A sale earns €40, and a contact costs €3."
    )
    press(presenter, "PageDown")
    choose(phone, "likeliest to buy")
    expect(phone.locator(".own")).to_contain_text("Promises")
    press(presenter, "PageDown")
    steps = DECKS["workshop"]
    settings = steps.defaults.changed(
        {"currency": "eur", "customers": 250_000, "margin": 40, "cost": 3}
    )
    expect(phone.locator(".note", has_text="delivered")).to_have_count(4)
    notes = [note.replace("\u2060", "") for note in phone.locator(".note").all_inner_texts()]
    assert notes == list(steps.answer(settings).notes)
    expect(presenter.locator(".choice", has_text="Most votes")).to_contain_text("likeliest to buy")

    press(presenter, "PageDown")
    onward = presenter.get_by_role("link", name="What would a holdout cost us?")
    expect(onward).to_have_attribute("href", re.compile("plan-a-test.*customers=250000"))

    presenter.on("dialog", lambda dialog: dialog.accept())
    presenter.get_by_role("button", name="1 joined").click()
    presenter.get_by_role("button", name="Close the room").click()
    expect(phone.get_by_role("alert")).to_contain_text("This room has ended")
    expect(new_phone(link).get_by_role("alert")).to_contain_text("No open room has this code")


def test_from_the_home_page_every_step_fits_a_projector_and_a_phone(open_page, subtests):
    """One test, because loading the dashboard in a new browser costs more than a lesson's steps."""
    page = open_page("")
    page.get_by_role("link", name="Let a room guess first").click()
    for name, title in TITLES.items():
        if name == NAMES[0]:
            page.locator(".cards").get_by_role("link", name=title).click()
            open_room(page)
        else:
            page.set_viewport_size(PROJECTOR["viewport"])
            with page.expect_navigation():
                page.get_by_role("button", name="Menu").click()
                page.locator(".bar").get_by_role("link", name=title).click()
            settle(page)
        with subtests.test(name):
            steps = DECKS[name]
            forwards_on_a_projector(page, steps.kinds)
            live = next(key for key in steps.sliders if key not in steps.defaults.slow_settings())
            result = drag(page, live, seconds=60, until_redraws=5)
            assert result.redraws >= 3
            assert result.faults == []
            page.keyboard.press("Escape")
            if name == NAMES[0]:
                grows_with_the_screen(page)
            backwards_on_a_phone(page, steps.kinds)


def expect_to_fit(page):
    bottoms = page.locator(".verdict, .st-key-picture, .ballot, .panel").evaluate_all(
        "parts => parts.map((part) => part.getBoundingClientRect().bottom)"
    )
    assert max(bottoms) <= page.locator(".bar").bounding_box()["y"], page.url
    assert page.get_by_test_id("stMain").evaluate("m => m.scrollHeight <= m.clientHeight"), page.url


def forwards_on_a_projector(page, kinds):
    for place in range(1, len(kinds) + 1):
        if place > 1:
            press(page, "Space")
        assert query(page)["step"] == str(place)
        expect(page.locator(".stVegaLiteChart, .drawing")).to_have_count(1)
        expect_to_fit(page)


def grows_with_the_screen(page):
    """Measured by the bar's padding, because the size of words depends on the font."""
    menu = page.get_by_role("button", name="Menu")
    padding = menu.bounding_box()["x"]
    page.set_viewport_size({"width": 1920, "height": 1080})
    expect(page.locator(".st-key-slides")).to_have_css("zoom", "1.5")
    assert menu.bounding_box()["x"] == pytest.approx(1.5 * padding)
    assert padding > 0


def backwards_on_a_phone(page, kinds):
    page.set_viewport_size(PHONE["viewport"])
    for place in range(len(kinds), 0, -1):
        if place < len(kinds):
            press(page, "PageUp")
        assert query(page)["step"] == str(place)
        expect(page.get_by_test_id("stMain")).to_have_js_property("scrollWidth", 390)
