"""How long a visitor waits in Chromium, on the dashboard and on the baseline.

python -m benchmarks.latency
"""

import time
from contextlib import contextmanager
from statistics import median

from benchmarks.browser import PROJECTOR, chromium
from benchmarks.contenders import CONTENDERS, SLIDERS, serving

MARKS = ".stVegaLiteChart .role-mark, .stPlotlyChart .trace"

# Times from the next `event` to the end of the frame in which the first chart's marks change.
STOPWATCH = """(event) => {
    const marks = () => {
        const chart = document.querySelector('.stVegaLiteChart, .stPlotlyChart');
        const paths = chart?.querySelectorAll('.role-mark path, .trace path') ?? [];
        return [...paths].map((path) => path.getAttribute('d')).join();
    };
    const before = marks();
    window.waited = new Promise((resolve) => addEventListener(event, ({ timeStamp }) => {
        (function look() {
            if ([before, ''].includes(marks())) requestAnimationFrame(look);
            else setTimeout(() => resolve(performance.now() - timeStamp));
        })();
    }, { once: true, capture: true }));
}"""


def release(page, name, share):
    """A tap on the slider's track. The clock starts at the press, so no drag gets a head start."""
    track = page.locator(f"input#{name}, .st-key-{name} [data-testid=stSlider]").first
    box = track.bounding_box()
    page.evaluate(STOPWATCH, "pointerdown")
    y = box["y"] + box["height"] * (0.5 if box["height"] < 40 else 0.68)
    page.mouse.click(box["x"] + share * box["width"], y)
    return page.evaluate("waited")


def new_seed(page, seed):
    field = page.locator("input#seed, .st-key-seed input")
    if not field.is_visible():
        page.get_by_text("More settings").click()
    field.fill(str(seed))
    page.evaluate(STOPWATCH, "keydown")
    field.press("Enter")
    return page.evaluate("waited")


@contextmanager
def cold_start(browser, contender, lesson):
    """Yields the lesson's page on a new server, and the milliseconds to its first chart."""
    with browser.new_context(**PROJECTOR) as context:
        page, start = context.new_page(), time.perf_counter()
        with serving(contender, lesson) as (url, path):
            page.goto(f"{url}/{path}")
            page.wait_for_selector(MARKS, state="attached", timeout=120_000)
            yield page, 1_000 * (time.perf_counter() - start)


def measure(browser, contender, lesson):
    colds = []
    for _ in range(5):
        with cold_start(browser, contender, lesson) as (_, cold):
            colds.append(cold)
    with cold_start(browser, contender, lesson) as (page, _):
        page.wait_for_timeout(6_000)

        def calmly(act, *arguments):
            page.wait_for_timeout(1_000)
            return act(page, *arguments)

        shares = [(0.15 + 0.37 * step) % 0.8 + 0.1 for step in range(11)]
        taps = median(calmly(release, SLIDERS[lesson][0], share) for share in shares)
        seeds = median(calmly(new_seed, seed) for seed in range(9_001, 9_008))
    cold = median(colds)
    return {"Slider to chart": taps, "Command to first chart": cold, "New seed to chart": seeds}


if __name__ == "__main__":
    print("| Lesson | Wait | Dashboard, ms | Baseline, ms | Times sooner |\n|---|---|--:|--:|--:|")
    with chromium() as launched:
        for name in SLIDERS:
            ours, plain = (measure(launched, contender, name) for contender in CONTENDERS)
            for wait, ms in ours.items():
                print(
                    f"| {name} | {wait} | {ms:,.0f} | {plain[wait]:,.0f} | {plain[wait] / ms:.1f} |"
                )
