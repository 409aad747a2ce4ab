"""A frame that bypasses Streamlit shows what a rerun would, and never outstays its settings."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from benchmarks.browser import CLASSROOM_HOST, PHONE, settle, slider

TRUTH = ".figure.role-truth .value"
PICTURE = """(part) => [
    ...[...document.querySelectorAll(`${part} :is(.figures, .verdict, .scale)`)]
        .map((words) => words.textContent),
    ...[...document.querySelectorAll(
        `${part} :is(.role-mark, .canvas, .drawing) :is(path, line, text)`)]
        .map((mark) => ['d', 'transform', 'x2'].map((name) => mark.getAttribute(name)).join()
            + mark.textContent),
].join('\\n')"""


def hold_back_reruns(page):
    """From now on, drafts meant for Streamlit are only noted in `asked`."""
    page.evaluate("""() => {
        window.asked = [];
        for (const channel of Object.values(causalDemoChannels)) {
            const send = channel.send;
            channel.send = (draft) => asked.push({ scope: channel.scope, go: () => send(draft) });
        }
    }""")


def as_in_a_crowd(page):
    """What is out of view will not catch up for a long while."""

    def slow_down(route):
        local = route.request.url.replace(CLASSROOM_HOST, "127.0.0.1")
        route.fulfill(json=route.fetch(url=local).json() | {"catchUpMs": 600_000})

    page.route("**/api/frame/**", slow_down)


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("", "competition_to_marketing"),
        ("seeing-vs-doing", "visits_to_sales"),
        ("hidden-confounder", "confounding"),
        ("coupons?show_truth=true", "bands"),
        ("uplift", "budget"),
        ("campaigns?share=0.5", "share"),
        ("graph-lab", "arrow_1"),
        ("plan-a-test", "holdout"),
        ("present?lesson=uplift&step=5", "budget"),
        ("hidden-confounder?tab=The+fix", "pilot_size"),
        ("coupons?own_policy=rule", "rule_age"),
        ("uplift?tab=The+fix", "toy_size"),
        ("campaigns?tab=The+logs", "cutoff"),
        ("plan-a-test?tab=Cost", "margin"),
        ("plan-a-test?tab=Duration", "per_week"),
    ],
)
def test_a_frame_draws_what_the_page_would(page, site, path, name):
    part = ".st-key-below" if "tab=" in path else ".st-key-scene"
    page.goto(f"{site}/{path}")
    settle(page)
    before, control = page.evaluate(PICTURE, part), slider(page, name)
    hold_back_reruns(page)
    # The thumb moves one step, and stays held.
    control.evaluate("thumb => { thumb.stepUp(); thumb.dispatchEvent(new Event('input')); }")
    page.wait_for_function(f"([part, old]) => ({PICTURE})(part) !== old", arg=[part, before])
    # A frame's words are set at once, and Vega redraws in the animation frame after.
    page.evaluate("new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))")
    control.dispatch_event("change")
    # The axes ease to fit the frame. Reruns are still held back.
    expect(page.locator("[data-easing]")).to_have_count(0)
    framed = page.evaluate(PICTURE, part)
    page.reload()
    settle(page)
    assert framed == page.evaluate(PICTURE, part)


def test_the_graph_is_on_the_first_screen_and_follows_a_held_slider(open_page):
    page = open_page("seeing-vs-doing")
    graph = page.locator(".st-key-scene svg.graph")
    for part in (graph, page.locator("input#diminishing_returns"), page.locator(".verdict").first):
        expect(part).to_be_in_viewport(ratio=1)
    hold_back_reruns(page)
    slider(page, "visits_to_sales").evaluate(
        "thumb => { thumb.value = -0.77; thumb.dispatchEvent(new Event('input')); }"
    )
    expect(graph).to_contain_text("−0.77")


def test_a_reset_undoes_frames_that_streamlit_never_heard_of(open_page):
    page = open_page("seeing-vs-doing")
    before = page.evaluate(PICTURE, ".st-key-scene")
    as_in_a_crowd(page)
    slider(page, "visits_to_sales").press("End")
    expect(page.locator(TRUTH)).to_have_text("+$5,000")
    promised = page.locator(".figure.role-prediction .value").inner_text()
    page.get_by_role("button", name="The right inputs").click()
    expect(page.locator(".figure.role-prediction .value")).not_to_have_text(promised)
    slider(page, "visits_to_sales").press("Home")
    expect(page.locator(TRUTH)).to_have_text("−$5,000")
    page.get_by_role("button", name="Reset").click()
    page.wait_for_function(f"(old) => ({PICTURE})('.st-key-scene') === old", arg=before)


def test_in_a_crowd_a_phone_reruns_nothing_until_the_tab_comes_into_view(open_page):
    page = open_page("seeing-vs-doing", PHONE)
    as_in_a_crowd(page)
    hold_back_reruns(page)
    slider(page, "visits_to_sales").press("End")
    expect(page.locator(TRUTH)).to_have_text("+$5,000")
    link = page.get_by_role("link", name="Present this lesson")
    assert "visits_to_sales=1" in link.get_attribute("href")
    assert page.evaluate("asked.length") == 0
    page.locator(".st-key-below svg.graph").first.scroll_into_view_if_needed()
    page.wait_for_function("asked.length")
    page.evaluate("asked[0].go()")
    expect(page.locator(".st-key-below svg.graph").first).to_contain_text("+1.00")


def test_without_frames_a_slider_still_works(open_page):
    page = open_page("seeing-vs-doing")
    page.route("**/api/frame/**", lambda route: route.abort())
    slider(page, "visits_to_sales").press("End")
    expect(page.locator(TRUTH)).to_have_text("+$5,000")


def test_frames_refuse_junk_and_fits_that_should_queue(open_page, site):
    page = open_page("coupons")

    def status(name, **now):
        frames = f"{site.replace(CLASSROOM_HOST, '127.0.0.1')}/api/frame"
        return page.request.get(f"{frames}/{name}", params={"now": urlencode(now)}).status

    assert status("coupons", bands=3) == 200
    assert status("coupons", bands=1e99) == status("coupons", nonsense=1) == 400
    assert status("coupons", seed=123_456, rows=100_000) == 409
    assert status("your-data") == 404


def test_a_chart_shown_as_a_table_leaves_its_frames_to_no_other_chart(open_page):
    page = open_page("plan-a-test")
    page.get_by_role("tabpanel").get_by_role("button", name="Show data").first.press("Enter")
    expect(page.get_by_test_id("stDataFrame")).to_contain_text("Smallest lift")
    hold_back_reruns(page)
    slider(page, "margin").evaluate(
        "thumb => { thumb.stepUp(); thumb.dispatchEvent(new Event('input')); }"
    )
    page.wait_for_function("asked.length")
    expect(page.get_by_role("tabpanel").locator("svg.marks")).to_contain_text("forgone")


def test_figures_that_no_answer_renews_are_dimmed_until_one_does(open_page):
    page = open_page("seeing-vs-doing")
    page.route("**/api/frame/**", lambda route: route.abort())
    hold_back_reruns(page)
    slider(page, "visits_to_sales").press("End")
    expect(page.locator(".figures")).to_have_css("opacity", "0.5")
    page.evaluate("asked.at(-1).go()")
    expect(page.locator(TRUTH)).to_have_text("+$5,000")
    expect(page.locator(".figures")).to_have_css("opacity", "1")
