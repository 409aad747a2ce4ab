"""Axes hold still under the thumb, and fit their data once it lets go."""

import pytest

from benchmarks.browser import settle, slider, thumb_at

TICKS = """(part) => [...document.querySelectorAll(`${part} .role-axis-label text`)]
    .filter((label) => label.getAttribute('opacity') !== '0')
    .map((label) => label.textContent + label.getAttribute('transform')).sort().join()"""
WORDS = "(part) => document.querySelector(`${part} .verdict`).textContent"
# Animation frames on a clock that moves 50 ms for each, however busy the machine is.
STEP_THROUGH_RELEASE = """async ([thumb, part]) => {
    const seen = [], [realNow, start] = [performance.now, performance.now()];
    performance.now = () => start + 50 * seen.length;
    thumb.dispatchEvent(new Event('change'));
    while (seen.length < 10) {
        await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
        seen.push((%s)(part));
    }
    performance.now = realNow;
    return seen;
}"""


@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("uplift", "cost"),
        ("hidden-confounder", "hidden_effect"),
        ("plan-a-test", "customers"),
        ("plan-a-test?tab=Cost", "margin"),
        ("present?lesson=uplift&step=5", "cost"),
    ],
)
def test_an_axis_holds_during_a_drag_and_then_fits_in_place(page, site, path, name):
    part = ".st-key-below" if "tab=" in path else ".st-key-scene"
    page.goto(f"{site}/{path}")
    settle(page)
    control = slider(page, name)
    ticks, words = page.evaluate(TICKS, part), page.evaluate(WORDS, part)
    drawn = page.query_selector(f"{part} svg.marks")
    page.mouse.move(*thumb_at(control, 1))
    page.mouse.down()
    page.wait_for_function(f"([part, old]) => ({WORDS})(part) !== old", arg=[part, words])
    page.evaluate("new Promise(requestAnimationFrame)")
    assert page.evaluate(TICKS, part) == ticks
    page.mouse.up()
    settle(page)
    eased = page.evaluate(TICKS, part)
    assert eased != ticks
    assert drawn.evaluate("svg => svg.isConnected")
    page.reload()
    settle(page)
    assert page.evaluate(TICKS, part) == eased


@pytest.mark.parametrize(("motion", "eases"), [("no-preference", True), ("reduce", False)])
def test_an_axis_eases_unless_the_visitor_asks_for_less_motion(page, site, motion, eases):
    part = ".st-key-scene"
    page.emulate_media(reduced_motion=motion)
    page.goto(f"{site}/uplift")
    settle(page)
    thumb, words = slider(page, "cost").element_handle(), page.evaluate(WORDS, part)
    thumb.evaluate("thumb => { thumb.value = 20; thumb.dispatchEvent(new Event('input')); }")
    page.wait_for_function(f"([part, old]) => ({WORDS})(part) !== old", arg=[part, words])
    seen = page.evaluate(STEP_THROUGH_RELEASE % TICKS, [thumb, part])
    assert (len(set(seen)) > 2) == eases
    assert len(set(seen[6:])) == 1
