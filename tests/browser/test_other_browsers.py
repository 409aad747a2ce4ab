"""A drag, a vote and a download in Firefox and in WebKit, through their WebDrivers."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from benchmarks.browser import CLASSROOM_HOST
from tests.browser.test_classroom import MARKETING
from tests.support import unavailable

# Our controls live in shadow roots, which a plain query does not enter.
FIND = """
const search = (root) => [...root.querySelectorAll('*')].flatMap((node) => [
    node, ...(node.shadowRoot ? search(node.shadowRoot) : [])]);
const [selector, words] = arguments;
return search(document).find(
    (node) => node.matches(selector) && node.offsetWidth && node.textContent.includes(words));
"""


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or unavailable(f"No {names[0]}.")


@contextmanager
def firefox(home):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(home))
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit(home):
    driver_path = program("WebKitWebDriver")
    (home / "user-dirs.dirs").write_text(f'XDG_DOWNLOAD_DIR="{home}"\n')
    screen = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as xvfb:
        try:
            own = {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "XDG_CONFIG_HOME": str(home)}
            service = webdriver.WebKitGTKService(driver_path, env=os.environ | own)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            xvfb.terminate()


class Visitor:
    def __init__(self, driver, site, downloads):
        self.driver, self.site, self.downloads = driver, site, downloads

    def open(self, path):
        self.driver.get(f"{self.site}/{path}")

    def wait_for(self, condition):
        return WebDriverWait(self.driver, 60, 0.1).until(lambda _: condition())

    def find(self, selector, words=""):
        return self.wait_for(lambda: self.driver.execute_script(FIND, selector, words))

    def click(self, selector, words=""):
        self.find(selector, words).click()

    def open_lesson(self):
        self.open("seeing-vs-doing")
        self.find(".stApp[data-test-script-state=notRunning] .stVegaLiteChart:has(.role-mark)")


@pytest.fixture(scope="module", params=[firefox, webkit])
def visitor(request, site, tmp_path_factory):
    home = tmp_path_factory.mktemp("downloads")
    with request.param(home) as driver:
        driver.set_window_size(1280, 900)
        yield Visitor(driver, site.replace(CLASSROOM_HOST, "127.0.0.1"), home)


def test_the_figures_follow_a_thumb_that_is_still_held(visitor):
    visitor.open_lesson()
    before, thumb = visitor.find(".figures").text, visitor.find("input#visits_to_sales")
    ActionChains(visitor.driver).click_and_hold(thumb).move_by_offset(-40, 0).perform()
    visitor.wait_for(lambda: visitor.find(".figures").text != before)
    ActionChains(visitor.driver).release().perform()
    visitor.wait_for(lambda: "visits_to_sales=" in visitor.driver.current_url)


def test_a_vote_reaches_the_projector(visitor):
    visitor.open(f"{MARKETING}&step=2")
    visitor.click("button", "Open a room")
    link = visitor.find(".lobby .link").get_property("textContent")
    ActionChains(visitor.driver).send_keys(Keys.PAGE_DOWN).perform()
    visitor.driver.get(link)
    visitor.click("button", "They fall")
    visitor.find(".own", "They fall")
    visitor.click("a", "Back to your slides")
    visitor.find(".turnout", "1 of 1 voted")


def test_a_memo_is_saved(visitor):
    visitor.open_lesson()
    visitor.click("button", "Download a one-page memo")
    visitor.wait_for(
        lambda: any(b"<svg" in file.read_bytes() for file in visitor.downloads.glob("*.html"))
    )
