"""Redraws per second while a slider is dragged in Chromium.

    python -m benchmarks.drag [PAGE ...]

Every slider that sends during a drag at default settings is swept to and fro with the mouse. A
redraw is an animation frame in which the busiest chart on the page changed.
"""

import math
import sys
import time
from dataclasses import dataclass
from urllib.parse import quote

from benchmarks.browser import chromium, dashboard, open_tab, settle, slider, thumb_at, visit
from causal_demo.lessons.catalogue import NAMES

PATHS = ["", *NAMES, "coupons?own_policy=rule", "graph-lab", "plan-a-test"]

WATCH = """() => {
    const charts = [...document.querySelectorAll('.stVegaLiteChart, [data-live]')];
    const axes = () => charts.map((chart) => [...chart.querySelectorAll('.role-axis-label text')]
        .map((label) => label.textContent + label.getAttribute('transform')).join()).join();
    const top = () => charts[0].getBoundingClientRect().top;
    const seen = { redraws: charts.map(() => 0), rebuilt: 0, axes: new Set(), tops: new Set() };
    const drawings = charts.map((chart) => chart.querySelector('svg.marks') ?? chart);
    const changed = new Set();
    const observers = charts.map((chart, index) => {
        const observer = new MutationObserver(() => changed.add(index));
        const anything = { subtree: true, attributes: true, characterData: true, childList: true };
        observer.observe(chart, anything);
        return observer;
    });
    const entries = history.length;
    let frame;
    (function count() {
        if (changed.size || !seen.axes.size) { seen.axes.add(axes()); seen.tops.add(top()); }
        changed.forEach((index) => seen.redraws[index]++);
        changed.clear();
        frame = requestAnimationFrame(count);
    })();
    window.redraws = () => Math.max(...seen.redraws);
    window.stopWatching = () => {
        cancelAnimationFrame(frame);
        observers.forEach((observer) => observer.disconnect());
        return {
            redraws: redraws(),
            rebuilt: drawings.filter((svg) => !svg.isConnected).length,
            axes_moved: seen.axes.size > 1,
            layout_moved: seen.tops.size > 1,
            history_entries: history.length - entries,
        };
    };
}"""

LIVE_SLIDERS = """() => [...document.querySelectorAll('[data-testid=stBidiComponentIsolated]')]
    .flatMap((host) => host.shadowRoot.controls ?? [])
    .filter((control) => control.kind === 'slider' && !control.waits && control.name !== 'seed')
    .filter((control) => !control.idle)
    .map((control) => control.name)"""


@dataclass(frozen=True)
class Drag:
    seconds: float
    redraws: int
    rebuilt: int
    axes_moved: bool
    layout_moved: bool
    history_entries: int

    @property
    def faults(self):
        names = ("rebuilt", "axes_moved", "layout_moved", "history_entries")
        return [name for name in names if getattr(self, name)]


def drag(page, name, seconds=2.0, *, until_redraws=None):
    """Sweep a slider for `seconds`, and report what happened before the button came up."""
    control = slider(page, name)
    box = control.bounding_box()
    left, y = thumb_at(control, 0)
    page.mouse.move(*thumb_at(control, 0.5))
    page.evaluate(WATCH)
    page.mouse.down()
    start = time.monotonic()
    while (elapsed := time.monotonic() - start) < seconds:
        # A steady sweep: at the turns of a sine wave the thumb would rest on one value.
        share = 0.5 + math.asin(math.sin(4 * elapsed)) / math.pi
        page.mouse.move(left + share * (box["width"] - 20), y)
        if until_redraws and page.evaluate("redraws()") >= until_redraws:
            break
    seen = page.evaluate("stopWatching()")
    page.mouse.up()
    settle(page)
    return Drag(elapsed, **seen)


def main(paths):
    print("| Page | Tab | Slider | Redraws per second | Faults |\n|---|---|---|--:|---|")
    with dashboard() as url, chromium() as browser:
        for path in paths or PATHS:
            page = visit(browser, f"{url}/{path}")
            done = set()
            for tab in page.get_by_role("tab").all_inner_texts() or [""]:
                if done:
                    open_tab(page, tab)
                for name in [n for n in page.evaluate(LIVE_SLIDERS) if n not in done]:
                    done.add(name)
                    result = drag(page, name)
                    rate, faults = result.redraws / result.seconds, ", ".join(result.faults)
                    print(f"| /{path} | {tab} | {name} | {rate:.0f} | {faults or 'none'} |")
                    # Back to where the page opened, on the same tab.
                    page.goto(f"{url}/{path}{'&' if '?' in path else '?'}tab={quote(tab)}")
                    settle(page)
            page.context.close()


if __name__ == "__main__":
    main(sys.argv[1:])
