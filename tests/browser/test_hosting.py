"""A restart, and two real replicas behind the nginx configuration that we ship."""

import shutil
import subprocess
from contextlib import contextmanager

from playwright.sync_api import expect

from benchmarks.browser import CLASSROOM_HOST, PHONE, dashboard, free_port, settle, slider, visit
from tests.browser.test_classroom import MARKETING, open_room, press
from tests.support import ROOT, unavailable


def test_after_a_restart_a_visitor_has_the_same_picture_and_can_go_on(browser):
    port = free_port()
    with dashboard(port=port) as url:
        page = visit(browser, f"{url}/seeing-vs-doing?seed=5")
        for name in ("visits_to_sales", "marketing_to_visits"):
            slider(page, name).press("End")
            settle(page)
        before = page.locator(".figures").inner_text()
        slides = page.context.new_page()
        slides.goto(f"{url}/{MARKETING}&step=2")
        open_room(slides)
    app = page.get_by_test_id("stApp")
    expect(app).not_to_have_attribute("data-test-connection-state", "CONNECTED")
    expect(slides.locator(".turnout img")).to_have_count(0)
    slides.keyboard.press("PageDown")
    page.get_by_role("button", name="Download a one-page memo").click()
    with dashboard(port=port), page.expect_download(timeout=90_000) as memo:
        expect(app).to_have_attribute("data-test-connection-state", "CONNECTED", timeout=90_000)
        assert "+$10,000" in memo.value.path().read_text(encoding="utf-8")
        settle(page)
        assert page.locator(".figures").inner_text() == before
        slider(page, "visits_to_sales").press("Home")
        expect(page.locator(".figure.role-truth .value")).to_have_text("−$10,000")
        expect(slides.locator("h1")).to_contain_text("Sales rise by", timeout=90_000)
        expect(slides.locator(".bar")).to_contain_text("no longer open.3 of 5")
        expect(slides.locator("img[alt^=QR]:visible")).to_have_count(0)
    page.context.close()


def shipped_site(replicas):
    site = (ROOT / "deploy" / "nginx.conf").read_text()
    for usual, replica in zip(("8501", "8502"), replicas, strict=True):
        site = site.replace(f"127.0.0.1:{usual};", f"{replica.removeprefix('http://')};")
    return f"{site} log_format route '$replica_key $upstream_addr'; access_log routes.log route;"


@contextmanager
def proxy(folder, site):
    """nginx, serving `site` on a loopback port in place of 8080."""
    nginx, port = shutil.which("nginx") or unavailable("No nginx on PATH."), free_port()
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    scratch = "".join(
        f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    (folder / "nginx.conf").write_text(f"pid nginx.pid; events {{}} http {{ {scratch} {site} }}")
    command = [nginx, "-p", folder, "-c", "nginx.conf", "-e", "errors.log"]
    subprocess.run(command, check=True)
    try:
        yield f"http://{CLASSROOM_HOST}:{port}"
    finally:
        subprocess.run([*command, "-s", "stop"], check=True)


def uploads_outlast_other_rooms(browser, site):
    """Joining a room in another tab sets this cookie. Of many codes, some name each replica."""
    page = browser.new_page()
    page.goto(f"{site}/homework")
    for number in range(8):
        page.context.add_cookies([{"name": "room", "value": f"ROOM{number}", "url": site}])
        file = {"name": f"{number}.txt", "mimeType": "text/plain", "buffer": b"007"}
        with page.expect_response(lambda response: response.request.method == "PUT") as upload:
            page.locator("input[type=file]").set_input_files(file)
        assert upload.value.ok


def test_visitors_spread_over_replicas_and_a_room_stays_on_one(browser, tmp_path):
    with dashboard() as one, dashboard() as two, proxy(tmp_path, shipped_site([one, two])) as site:
        presenter = visit(browser, f"{site}/{MARKETING}")
        link = open_room(presenter)
        press(presenter, "PageDown")
        for _ in range(5):
            phone = browser.new_context(**PHONE).new_page()
            phone.goto(link)
            phone.locator(".choices button").first.click()
        expect(presenter.locator(".count").first).to_have_text("5")
        health = site.replace(CLASSROOM_HOST, "127.0.0.1") + "/_stcore/health"
        for _ in range(25):
            with browser.new_context() as stranger:
                assert stranger.request.get(health).ok
        uploads_outlast_other_rooms(browser, site)
        long_link = f"{site}/graph-lab?graph={'a' * 30_000}".replace(CLASSROOM_HOST, "127.0.0.1")
        assert presenter.request.get(long_link, headers={"Referer": long_link}).ok
        for context in browser.contexts:
            context.close()
    routes = {tuple(line.split()) for line in (tmp_path / "routes.log").read_text().splitlines()}
    assert len({replica for _, replica in routes}) == 2
    assert len({key for key, _ in routes}) == len(routes)
