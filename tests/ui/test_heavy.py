from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pandas as pd
import pytest
from distributed import Client, LocalCluster
from joblib import parallel_config

from causal_demo import analyze
from causal_demo.ui.heavy import Line
from tests.methods.studies import COVARIATES, campaign
from tests.support import fresh_worlds, render, words_on


def test_a_line_serves_in_order_and_tells_each_how_many_are_ahead():
    line, served, told = Line(), [], {"second": Event(), "third": Event()}

    def visit(name, place):
        with line.turn(lambda ahead: ahead == place and told[name].set()):
            served.append(name)

    with ThreadPoolExecutor() as pool, line.turn(pytest.fail):
        for place, name in enumerate(told, start=1):
            pool.submit(visit, name, place)
            assert told[name].wait(60)
        assert served == []
    assert served == ["second", "third"]


def test_someone_who_leaves_gives_up_their_place():
    def leave(_):
        raise InterruptedError

    line = Line()
    with line.turn(pytest.fail), pytest.raises(InterruptedError), line.turn(leave):
        pytest.fail("It was not their turn.")
    with line.turn(pytest.fail):
        pass


def test_a_dask_cluster_gives_the_same_answers(monkeypatch):
    def answers():
        effects = analyze(campaign(400), "w", "y", covariates=COVARIATES).effects
        return effects, fresh_worlds("seeing-vs-doing", 6)

    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:

        def tasks_run():
            return sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())

        with parallel_config(backend="dask", n_jobs=-1):
            on_cluster = answers()
        before = tasks_run()
        monkeypatch.setenv("CAUSAL_DEMO_DASK", cluster.scheduler_address)
        assert "That is bias" in words_on(render("seeing-vs-doing", tab="Is it luck?", seed=77))
        assert 0 < before < tasks_run()
    for there, here in zip(on_cluster, answers(), strict=True):
        pd.testing.assert_frame_equal(there, here)
