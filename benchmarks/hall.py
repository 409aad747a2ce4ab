"""What one process carries, beside the baseline. All traffic stays on loopback, and ends by itself.

python -m benchmarks.hall            moves per second, then a hall of 200
python -m benchmarks.hall busy       the hall, while others keep the many-worlds queue full
python -m benchmarks.hall soak [MIN] memory as visitors come, change seeds and leave
"""

import asyncio
import random
import sys
import time
from urllib.parse import urlsplit

import numpy as np
import psutil

from benchmarks.browser import chromium, dashboard
from benchmarks.contenders import SLIDERS, serving
from benchmarks.latency import MARKS
from benchmarks.visitor import arrive, download
from causal_demo.lessons.catalogue import NAMES

JOIN_SECONDS, STAY_SECONDS, PAUSE_SECONDS = 30, 15, 3
# A phone or a projector shows the scene alone. On a tall screen the open tab is in view too.
SET_UPS = [("dashboard", False), ("dashboard", True), ("baseline", True)]


def first_visit_files(url, path):
    """The files that Chromium fetches for this page."""
    with chromium() as browser:
        page, responses = browser.new_page(), []
        page.on("response", lambda response: responses.append(response))
        page.goto(f"{url}/{path}")
        page.wait_for_selector(MARKS, state="attached", timeout=120_000)
        page.wait_for_timeout(3_000)
        return [urlsplit(r.url).path for r in responses if r.ok and r.url.startswith(url)]


async def moves_per_second(url, path, lesson, tab_in_view, seconds=8):
    name, pick = SLIDERS[lesson]

    async def restless(number):
        stream, moves = random.Random(number), 0
        async with arrive(url, path) as visitor:
            await visitor.open()
            end = time.perf_counter() + seconds
            while time.perf_counter() < end:
                await visitor.move(name, pick(stream), tab_in_view=tab_in_view)
                moves += 1
        return moves / (seconds + time.perf_counter() - end)

    return sum(await asyncio.gather(*map(restless, range(4))))


async def hall(url, path, lesson, files, visitors, tab_in_view=False):
    """The 95th percentile of the wait after a move, and how many visitors met an error."""
    (name, pick), waits = SLIDERS[lesson], []
    end = time.perf_counter() + JOIN_SECONDS + STAY_SECONDS

    async def student(number):
        stream = random.Random(number)
        await asyncio.sleep(stream.uniform(0, JOIN_SECONDS))
        await download(url, files)
        async with arrive(url, path) as visitor:
            wait = await visitor.open()
            while time.perf_counter() < end:
                await visitor.rest(PAUSE_SECONDS - wait)
                waits.append(
                    wait := await visitor.move(name, pick(stream), tab_in_view=tab_in_view)
                )

    students = (asyncio.wait_for(student(number), 120) for number in range(visitors))
    errors = [e for e in await asyncio.gather(*students, return_exceptions=True) if e]
    return np.quantile(waits, 0.95), len(errors)


def compare():
    for lesson in SLIDERS:
        for contender, tab_in_view in SET_UPS:
            with serving(contender, lesson) as (url, path):
                files = first_visit_files(url, path)
                rate = asyncio.run(moves_per_second(url, path, lesson, tab_in_view))
                print(
                    f"{lesson}, {contender}, {tab_in_view=}: {rate:.1f} moves a second", flush=True
                )
                # As many as the rate suggests, up to a full hall, then fewer until it copes.
                visitors = min(200, round(rate * PAUSE_SECONDS))
                while visitors:
                    p95, errors = asyncio.run(hall(url, path, lesson, files, visitors, tab_in_view))
                    print(f"  {visitors} visitors: p95 {p95:.2f} s, {errors} errors", flush=True)
                    visitors = 0 if p95 < 1 and not errors else int(0.8 * visitors)


async def busy(url, files, lesson="seeing-vs-doing"):
    async def gambler(number):
        for seed in range(1_000 * number, 1_000 * number + 900, 30):
            async with arrive(url, "coupons") as visitor:
                await visitor.open(f"tab=Is+it+luck%3F&seed={seed}")

    gamblers = [asyncio.create_task(gambler(number)) for number in range(3)]
    p95, errors = await hall(url, lesson, lesson, files, 200)
    for task in gamblers:
        task.cancel()
    print(f"200 visitors beside 3 many-worlds runs: p95 {p95:.2f} s, {errors} errors")


async def soak(url, minutes):
    (server,), end = psutil.Process().children(), time.perf_counter() + 60 * minutes

    async def stream_of_visitors(number):
        stream = random.Random(number)
        while time.perf_counter() < end:
            async with arrive(url, stream.choice(NAMES)) as visitor:
                await visitor.open()
                for _ in range(3):
                    await visitor.rerun("page", seed=stream.randrange(10**9))
                    await asyncio.sleep(1)

    streams = asyncio.gather(*map(stream_of_visitors, range(4)))
    for minute in range(1, minutes + 1):
        await asyncio.sleep(60)
        print(f"minute {minute}: {server.memory_info().rss / 1e6:.0f} MB", flush=True)
    await streams


if __name__ == "__main__":
    if not sys.argv[1:]:
        compare()
    else:
        with dashboard() as address:
            if sys.argv[1] == "busy":
                asyncio.run(busy(address, first_visit_files(address, "seeing-vs-doing")))
            else:
                asyncio.run(soak(address, int(sys.argv[2]) if sys.argv[2:] else 15))
