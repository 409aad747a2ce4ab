"""The time of every page, tab, command and library call, small and large.

    python -m benchmarks.calls

Pages are timed from the request to the end of the run, on a world that the server has not seen.
"""

import asyncio
import subprocess
import sys
import tempfile
import time
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

from benchmarks.browser import dashboard
from benchmarks.generators import generate
from benchmarks.visitor import arrive
from causal_demo import Dag, analyze, qini, read_table, run_lesson
from causal_demo.lessons.catalogue import NAMES, find_lesson

SEEDS = count(5_000, 100)


def seconds(work, *arguments, **options):
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def row(name, *times):
    print(f"| {name} | {' | '.join(f'{1_000 * t:,.0f}' for t in times)} |", flush=True)


async def pages(url):
    async def load(path, **query):
        async with arrive(url, path) as visitor:
            return await visitor.open(urlencode(query)), visitor.tabs

    await load("uplift", tab="Is it luck?")  # The worker processes start once.
    for path in ["", "graph-lab", "your-data", "plan-a-test", "present", "workshop", "homework"]:
        await load(path)
        row(f"`/{path}`", (await load(path))[0])
    for name in NAMES:
        most = find_lesson(name).defaults.controls()["rows"].high
        for tab in (await load(name))[1]:
            sizes = [{}] if tab == "Is it luck?" else [{}, {"rows": most}]
            times = [(await load(name, tab=tab, seed=next(SEEDS), **size))[0] for size in sizes]
            row(f"`/{name}`, {tab}", *times)


def library(folder):
    run_lesson("coupons")
    for name in NAMES:
        most = find_lesson(name).defaults.controls()["rows"].high
        times = [seconds(run_lesson, name, seed=next(SEEDS), **s) for s in ({}, {"rows": most})]
        row(f'`run_lesson("{name}")`', *times)
    timings = {}
    for rows in (20_000, 200_000):
        case, file = generate("waves", 100, rows, 28), folder / "study.csv"
        table, covariates = case.study, list(case.new)
        table.round(4).to_csv(file, index=False)
        start = time.perf_counter()
        result = analyze(table, "w", "y", covariates=covariates)
        analysis = time.perf_counter() - start
        command = [Path(sys.executable).with_name("causal-demo"), "analyze", file]
        command += ["--treatment=w", "--outcome=y", f"--covariates={','.join(covariates)}"]
        quietly = {"check": True, "capture_output": True}
        report = [*command, f"--report={folder / 'report.html'}"]
        for name, taken in {
            "`read_table`": seconds(read_table, file),
            "`analyze`": analysis,
            "`predict`, first call": seconds(result.predict, table),
            "`ranking`": seconds(result.ranking),
            "`recommend`": seconds(result.recommend, costs=0.5, budget=rows / 20),
            "`qini`": seconds(qini, table.y, table.w, table.x0),
            "`causal-demo analyze`": seconds(subprocess.run, command, **quietly),
            "`causal-demo analyze --report`": seconds(subprocess.run, report, **quietly),
        }.items():
            timings.setdefault(name, []).append(taken)
    for name, times in timings.items():
        row(name, *times)
    complete = [" ".join(f"v{a} -> v{b};" for b in range(n) for a in range(b)) for n in (8, 60)]
    sets = (seconds(lambda t=t: Dag.parse(t).adjustment_sets("v5", "v7")) for t in complete)
    row("`Dag.parse`, `adjustment_sets`", *sets)
    row(
        "`causal-demo lesson coupons`",
        seconds(subprocess.run, [command[0], "lesson", "coupons"], **quietly),
    )


if __name__ == "__main__":
    print("| Call | Usual size, ms | Large, ms |\n|---|--:|--:|")
    with dashboard() as address:
        asyncio.run(pages(address))
    with tempfile.TemporaryDirectory() as scratch:
        library(Path(scratch))
