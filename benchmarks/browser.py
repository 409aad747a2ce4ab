"""A real server and a real browser, for the benchmarks and the browser tests."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import psutil
from playwright.sync_api import sync_playwright

# Phones reach a laptop by name over plain HTTP, where browsers offer less than on localhost.
CLASSROOM_HOST = "classroom.test"
PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def find_chromium():
    names = [
        os.environ.get("CAUSAL_DEMO_CHROMIUM"),
        "chromium",
        "chromium-browser",
        "google-chrome",
    ]
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


@contextmanager
def chromium():
    flags = [
        "--disable-background-networking",
        "--enable-unsafe-swiftshader",
        f"--host-resolver-rules=MAP {CLASSROOM_HOST} 127.0.0.1",
    ]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=find_chromium(), args=flags)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def dashboard(command=None, port=None):
    """Start the dashboard on a loopback port, from an empty directory, and yield its URL."""
    port = port or free_port()
    own = os.environ.get("CAUSAL_DEMO_COMMAND", Path(sys.executable).with_name("causal-demo"))
    settings = {"STREAMLIT_SERVER_HEADLESS": "true", "STREAMLIT_SERVER_PORT": str(port)}
    url = f"http://127.0.0.1:{port}"
    with tempfile.TemporaryDirectory() as elsewhere:
        server = psutil.Popen(
            command or [own], cwd=elsewhere, env=os.environ | settings, stdout=subprocess.DEVNULL
        )
        try:
            _wait_until_healthy(url, server)
            yield url
        finally:
            for process in [*server.children(recursive=True), server]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            server.wait()


def _wait_until_healthy(url, server):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError), urlopen(f"{url}/_stcore/health", timeout=5):
            return
        time.sleep(0.05)
    raise RuntimeError("The dashboard did not start.")


def settle(page):
    """Wait until the server has answered the page's current address, and the charts are drawn."""
    page.wait_for_function(
        """() => {
            if (document.querySelector('[data-testid=stException]')) throw Error('Page crashed.');
            const channels = window.causalDemoChannels, app = document.querySelector('.stApp');
            if (!channels?.page || app.dataset.testScriptState !== 'notRunning') return false;
            // What is out of view catches up at any click beside the controls.
            document.body.click();
            const address = new URLSearchParams(location.search);
            for (const name of ['tab', 'lesson', 'step', 'room']) address.delete(name);
            const charts = [...document.querySelectorAll('.stVegaLiteChart')];
            const shows = ({ accepted, dragging }) => !dragging
                && address.size === Object.keys(accepted).length
                && [...address].every(([name, value]) => accepted[name] === value);
            return Object.values(channels).every(shows)
                && !document.querySelector('[data-stale=true], [data-testid=stSkeleton]')
                && document.fonts.status === 'loaded'
                && !document.querySelector('[data-easing]')
                && charts.every((chart) => chart.querySelector('svg .role-mark'));
        }""",
        timeout=60_000,
    )


def finish_painting(page):
    """Wait until the fonts have loaded and no colour or size is still in transition."""
    page.wait_for_function(
        """() => document.fonts.status === 'loaded' && document.getAnimations().every(
            (animation) => animation.playState !== 'running' || !animation.transitionProperty)"""
    )


def visit(browser, url, device=PROJECTOR, **options):
    page = browser.new_context(**device, **options).new_page()
    page.goto(url)
    settle(page)
    return page


def open_tab(page, name):
    settle(page)
    answers = page.evaluate("causalDemoChannels.page.count")
    page.get_by_role("tab", name=name).click()
    page.wait_for_function(f"causalDemoChannels.page.count > {answers}", timeout=60_000)
    settle(page)


def slider(page, name):
    """A setting's slider, unfolded and in view."""
    control = page.locator(f"input#{name}")
    if not control.is_visible():
        page.get_by_text("More settings").click()
    control.scroll_into_view_if_needed()
    return control


def thumb_at(control, share):
    """The point on the screen that is `share` of the way along a slider."""
    box = control.bounding_box()
    return box["x"] + 10 + share * (box["width"] - 20), box["y"] + box["height"] / 2
