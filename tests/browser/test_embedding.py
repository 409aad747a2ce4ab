"""The dashboard as others host it: in a course site's frame, under a prefix, without cookies."""

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CLASSROOM_HOST, PHONE, PROJECTOR, settle, slider
from tests.browser.test_classroom import MARKETING, choose, open_room, query
from tests.browser.test_hosting import proxy

PREFIX = "/user/ada/proxy/8501"
HOST = """
access_log off;
map $uri $cookies { ~^/hiding/.*_stcore/ ""; default $http_cookie; }
server {
    listen 8080;
    proxy_http_version 1.1;
    proxy_set_header Host $http_host;
    proxy_set_header Upgrade $http_upgrade;
    proxy_set_header Connection $http_connection;
    proxy_set_header Cookie $cookies;
    location PREFIX/ { proxy_pass DASHBOARD/; }
    location /hiding/ { proxy_pass DASHBOARD/; }
    default_type text/html;
    location /course { return 200 '<iframe width=1240 height=700></iframe>'; }
}
"""
# What a browser that blocks third-party cookies does in a frame.
REFUSE_STORAGE = """for (const name of ['sessionStorage', 'localStorage'])
    Object.defineProperty(window, name, { get() { throw new DOMException('Access denied'); } })"""


@pytest.fixture(scope="module")
def host(site, tmp_path_factory):
    config = HOST.replace("PREFIX", PREFIX).replace("DASHBOARD", on_loopback(site))
    with proxy(tmp_path_factory.mktemp("host"), config) as address:
        yield address


def on_loopback(address):
    return address.replace(CLASSROOM_HOST, "127.0.0.1")


def expect_frames(page, view):
    with page.expect_response(lambda response: "/api/frame/" in response.url) as frame:
        slider(view, "competition_to_marketing").evaluate(
            "thumb => { thumb.stepUp(); thumb.dispatchEvent(new Event('input')); }"
        )
    assert frame.value.ok


def test_lessons_slides_and_rooms_work_under_a_prefix_that_the_server_never_sees(
    browser, open_page, host
):
    page = open_page(f"{host}{PREFIX}/seeing-vs-doing")
    expect_frames(page, page)
    page.get_by_role("link", name="Home").click()
    page.get_by_role("link", name="Let a room guess first").click()
    page.locator(".cards a").first.click()
    link = open_room(page)
    assert link.startswith(f"{host}{PREFIX}/join?")
    page.keyboard.press("PageDown")
    phone = browser.new_context(**PHONE).new_page()
    phone.add_init_script("delete AbortSignal.timeout")
    phone.goto(link.lower())
    choose(phone, "They fall")
    expect(page.locator(".turnout")).to_contain_text("1 of 1 voted")


def test_lessons_and_slides_work_in_another_site_s_frame_and_a_room_says_why_not(
    browser, site, host
):
    with browser.new_context(**PROJECTOR) as context:
        context.add_init_script(REFUSE_STORAGE)
        page = context.new_page()
        page.goto(f"{on_loopback(host)}/course")
        frame = page.frames[1]
        frame.goto(f"{site}/seeing-vs-doing?embed=true")
        frame.locator(".figures").wait_for()
        expect_frames(page, frame)

        frame.goto(f"{site}/{MARKETING}")
        frame.get_by_role("button", name="Next").click()
        choose(frame, "They fall")
        frame.get_by_role("button", name="Reveal").click()
        expect(frame.locator(".right")).to_be_visible()
        expect(frame.locator(".own")).to_contain_text("They fall")
        frame.get_by_role("button", name="Open a room").click()
        own_tab = frame.get_by_role("link", name="Open the slides in their own tab")
        expect(own_tab).to_have_attribute("href", f"{site}/{MARKETING}&step=3")


def test_where_the_host_hides_cookies_a_room_says_so_and_the_slides_go_on(page, host):
    page.goto(f"{host}/hiding/{MARKETING}")
    page.get_by_role("button", name="Open a room").click()
    expect(page.get_by_role("alert")).to_contain_text("this host hides them")
    assert "room" not in query(page)
    settle(page)
    page.keyboard.press("PageDown")
    expect(page.locator(".choices")).to_be_visible()
