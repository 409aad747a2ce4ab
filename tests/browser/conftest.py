import pytest
from playwright.sync_api import expect

from benchmarks.browser import CLASSROOM_HOST, PROJECTOR, chromium, dashboard, find_chromium, visit
from tests.support import unavailable

expect.set_options(timeout=30_000)


# Playwright holds the thread's event loop, which other modules' tests need.
@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        unavailable("No Chromium on PATH. Install it, or set CAUSAL_DEMO_CHROMIUM.")
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="session")
def site():
    """The running dashboard, as a phone in the room would address it."""
    with dashboard() as url:
        yield url.replace("127.0.0.1", CLASSROOM_HOST)


@pytest.fixture(scope="module")
def page(browser):
    """One visitor for a module's tests, whose browser has to load the dashboard only once."""
    return browser.new_context(**PROJECTOR).new_page()


@pytest.fixture
def open_page(browser, site):
    """Opens a path, or a full address, as a new visitor."""

    def open_as_new_visitor(path, device=PROJECTOR, **options):
        return visit(browser, path if "://" in path else f"{site}/{path}", device, **options)

    lasting = set(browser.contexts)
    yield open_as_new_visitor
    for context in set(browser.contexts) - lasting:
        context.close()
