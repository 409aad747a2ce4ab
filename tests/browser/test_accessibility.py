"""Nothing overflows, axe-core finds nothing serious, and charts come as words and tables."""

import re
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.browser import PHONE, PROJECTOR, finish_painting, open_tab
from causal_demo.lessons.catalogue import NAMES
from tests.support import unavailable

AXE = Path(sys.prefix) / "node_modules" / "axe-core" / "axe.min.js"
UNFINISHED = "[data-test-script-state=running], [data-stale=true], [data-testid=stSkeleton]"
# Streamlit's header and menus are not ours to change.
RUN = """async ([part, width]) => {
    const main = document.querySelector('[data-testid=stMain]') ?? document.documentElement;
    if (main.scrollWidth > width) return [`overflow: ${main.scrollWidth} pixels wide`];
    const within = part ? main.querySelectorAll(part) : main;
    const { violations } = await axe.run(within, { resultTypes: ['violations'] });
    return violations.filter(({ impact }) => ['serious', 'critical'].includes(impact))
        .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 200)}`));
}"""


def faults(page, part=None):
    if not AXE.exists():
        unavailable(f"No axe-core. Run: npm install --no-save --prefix {sys.prefix} axe-core")
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text())
    finish_painting(page)
    return page.evaluate(RUN, [part, page.viewport_size["width"]])


@pytest.mark.parametrize(
    "path", ["", *NAMES, "graph-lab", "plan-a-test", "workshop", "present?lesson=uplift&step=2"]
)
def test_every_tab_of_a_live_page(open_page, path):
    page = open_page(path, PHONE, color_scheme="dark")
    found = faults(page)
    for tab in reversed(page.get_by_role("tab").all_inner_texts()):
        open_tab(page, tab)
        found += faults(page, "[role=tabpanel]")
    page.emulate_media(color_scheme="light")
    page.set_viewport_size(PROJECTOR["viewport"])
    expect(page.locator(".stApp")).to_have_css("background-color", "rgb(252, 251, 248)")
    assert set(found + faults(page)) == set()


@pytest.mark.parametrize("path", ["your-data", "homework", "present", "join"])
def test_a_page_of_forms(browser, site, path):
    with browser.new_context(**PHONE) as context:
        page = context.new_page()
        page.goto(f"{site}/{path}")
        expect(page.locator("h1")).to_be_visible()
        expect(page.locator(UNFINISHED)).to_have_count(0)
        assert faults(page) == []


def test_a_chart_has_a_description_and_its_table_by_keyboard(open_page):
    page = open_page("seeing-vs-doing")
    expect(page.locator(".stVegaLiteChart").first).to_have_accessible_name(
        "Sales against marketing: the model's curve, the true one and the causal estimate."
    )
    page.get_by_role("button", name="Show data").first.press("Enter")
    table = page.get_by_test_id("stDataFrame")
    expect(table).to_contain_text("Marketing alone")
    expect(table.locator("th")).to_have_text(["Line", re.compile("^Marketing"), re.compile("ales")])
