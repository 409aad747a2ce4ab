import os
import signal
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pandas as pd
import pytest
from distributed import Client, LocalCluster
from joblib import Parallel, delayed, parallel_config

from causal_demo import analyze
from causal_demo.lessons.lesson import Lesson
from causal_demo.methods import analysis
from causal_demo.tools.your_data.page.session import ANSWER
from causal_demo.tools.your_data.source import Source
from causal_demo.ui import heavy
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


def kill_a_worker(*_):
    def die(server):
        assert os.getpid() != server
        os.kill(os.getpid(), signal.SIGKILL)

    Parallel()([delayed(die)(os.getpid())])


def try_again(app):
    assert not app.exception
    assert "cut short" in words_on(app)
    assert "other columns" not in words_on(app)
    next(button for button in app.button if button.label == "Try again").click().run()
    assert not app.exception
    assert "cut short" not in words_on(app)


def test_many_worlds_can_be_tried_again_after_a_worker_is_killed(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Lesson, "many_worlds", kill_a_worker)
        app = render("seeing-vs-doing", tab="Is it luck?", seed=78)
    try_again(app)
    assert "That is bias" in words_on(app)


def test_a_visitors_fit_can_be_tried_again_after_a_worker_is_killed(monkeypatch):
    monkeypatch.setattr(heavy, "SMALL_CELLS", 0)
    app, answers = render("your-data"), {"action": "w", "outcome": "y"}
    session = app.session_state["session"]
    session.put(campaign(400), Source("export.csv"))
    session.answers |= answers
    session.step = ANSWER
    with monkeypatch.context() as patch:
        patch.setattr(analysis, "answer", kill_a_worker)
        app.run()
    try_again(app)
    assert session.result.question.outcome == "y"
    assert answers.items() <= session.answers.items()
