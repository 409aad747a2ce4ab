"""The engine's accuracy and CPU time, with EconML and DoubleML run beside it.

    pip install -e '.[peers]'
    python -m benchmarks.engine [TABLE ...]

The tables are individual, simulated, treated, lalonde, published and time; by default, all.
"""

import sys
import time
from itertools import islice

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import datasets, peers
from benchmarks.generators import WORLDS, generate
from causal_demo import analyze

# The engine was developed on seeds 0 and 1.
FRESH_SEEDS = range(100, 102)


def fit(case, **options):
    return analyze(case.study, "w", "y", covariates=list(case.new), **options)


def rmse(errors):
    return float(np.sqrt(np.mean(np.square(errors))))


def pehe(cases):
    """Each method's root mean squared error in held-out individual effects, averaged over cases."""
    errors = pd.DataFrame(
        {"Engine": rmse(fit(case).predict(case.new)[1] - case.effects)}
        | {p: rmse(peers.individual_effects(p, case) - case.effects) for p in peers.LEARNERS}
        for case in cases
    ).mean()
    return {**errors, "Ratio to best peer": errors["Engine"] / errors[1:].min()}


def individual():
    return {"IHDP": pehe(datasets.ihdp()), "ACIC 2016": pehe(datasets.acic())}


def simulated():
    table = {name: pehe(generate(name, seed) for seed in FRESH_SEEDS) for name in WORLDS}
    ratios = [row["Ratio to best peer"] for row in table.values()]
    return table | {"mean": {"Ratio to best peer": np.mean(ratios)}}


def _on_treated(case, seed=0):
    effect = fit(case, estimand="att", seed=seed).effect()
    value, error = peers.average_effect(case, "att", seed)
    return [
        {
            "method": "Engine",
            "value": effect.value,
            "error": effect.std_error,
            "half_width": effect.half_width,
        },
        {"method": "DoubleML", "value": value, "error": error, "half_width": 1.96 * error},
    ]


def treated():
    runs = pd.DataFrame(
        run | {"miss": abs(run["value"] - case.effects.mean())}
        for case in datasets.acic(hold_out=False)
        for run in _on_treated(case)
    )
    return {
        f"ACIC 2016, {method}": {
            "RMSE": rmse(r.miss),
            "Intervals that hold": sum(r.miss <= r.half_width),
        }
        for method, r in runs.groupby("method", sort=False)
    }


def lalonde():
    table = {}
    for survey in ("cps", "psid"):
        case = datasets.lalonde(survey)
        runs = pd.DataFrame(run for seed in range(5) for run in _on_treated(case, seed))
        for method, r in runs.groupby("method", sort=False):
            table[f"{survey.upper()}, {method}"] = {
                "Lowest": r.value.min(),
                "Highest": r.value.max(),
                "Largest standard error": r.error.max(),
                "Hold 1,794": sum(abs(r.value - datasets.EXPERIMENTAL_LALONDE) <= r.half_width),
            }
    return table


def published():
    table = {}
    for name, (file, roles, figures) in datasets.PUBLISHED.items():
        effects = analyze(pd.read_csv(datasets.FOLDER / file), **roles).effects
        for arm, (low, high, error) in figures.items():
            found = effects.loc[arm]
            table[f"{name}: {str(arm).strip()}"] = {
                "Estimate": found.estimate,
                "Standard error": found.std_error,
                "Published": (low + high) / 2,
                "Errors outside it": abs(found.estimate - np.clip(found.estimate, low, high))
                / error,
            }
    return table


def cpu_seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def timing():
    """Effects with intervals, then individual effects. The engine assumes no randomising."""
    table = {}
    for name, cases in {
        "ACIC 2016, per file": datasets.acic(),
        "Hillstrom, two arms": [datasets.hillstrom()],
        "IHDP, per file": islice(datasets.ihdp(), 10),
        "200,000 × 30 simulated": [generate("waves", 100, 200_000, 28)],
        "500,000 × 10 simulated": [generate("waves", 100, 500_000)],
    }.items():
        seconds = pd.DataFrame(
            {
                "Engine": cpu_seconds(lambda c: (r := fit(c)).effects.join(r.predict(c.new)), case),
                "DoubleML": cpu_seconds(peers.average_effect, case),
                "Causal forest": cpu_seconds(peers.individual_effects, "Causal forest", case),
            }
            for case in cases
        ).mean()
        table[name] = {**seconds, "Ratio to both": seconds["Engine"] / seconds[1:].sum()}
    return table


TABLES = {f.__name__: f for f in (individual, simulated, treated, lalonde, published)} | {
    "time": timing
}


def show(table):
    sheet = pd.DataFrame(table).T
    cells = sheet.map(lambda v: "" if v != v else f"{v:,.0f}" if abs(v) >= 100 else f"{v:.3g}")
    print(f"| | {' | '.join(sheet)} |\n|---{'|--:' * sheet.shape[1]}|")
    for name, row in cells.iterrows():
        print(f"| {name} | {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    with threadpool_limits(1):
        for name in sys.argv[1:] or TABLES:
            print(f"\n{name}\n")
            show(TABLES[name]())
