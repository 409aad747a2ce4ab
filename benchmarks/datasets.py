"""The published data sets that the engine is judged on. They are not part of the project."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.generators import Case

FOLDER = Path(os.environ.get("CAUSAL_DEMO_DATA", Path(__file__).parents[2] / "shared" / "data"))
EXPERIMENTAL_LALONDE = 1_794

# File, arguments of `analyze`, and per arm the published range and standard error.
_MAIL = ["recency", "history_segment", "history", "mens", "womens", "zip_code", "newbie", "channel"]
_HILLSTROM = {
    "treatment": "segment",
    "control": "No E-Mail",
    "covariates": _MAIL,
    "randomized": True,
}
PUBLISHED = {
    "Hillstrom, visits": (
        "hillstrom.csv.gz",
        _HILLSTROM | {"outcome": "visit"},
        {"Mens E-Mail": (0.0766, 0.0766, 0.0034), "Womens E-Mail": (0.0452, 0.0452, 0.0032)},
    ),
    "Hillstrom, spend": (
        "hillstrom.csv.gz",
        _HILLSTROM | {"outcome": "spend"},
        {"Mens E-Mail": (0.770, 0.770, 0.145), "Womens E-Mail": (0.424, 0.424, 0.130)},
    ),
    "Turnout": (
        "gotv_social_pressure.csv.gz",
        {"treatment": "treatment", "control": "Control", "outcome": "voted", "success": "Yes"}
        | {"covariates": ["sex", "yob", "g2000", "g2002", "p2000", "p2002", "p2004", "hh_size"]}
        | {"cluster": "hh_id", "randomized": True},
        {" Neighbors": (0.0813, 0.0813, 0.0034)},
    ),
    "NHEFS": (
        "nhefs.csv",
        {"treatment": "qsmk", "outcome": "wt82_71"}
        | {
            "covariates": [
                "sex",
                "race",
                "age",
                "education",
                "smokeintensity",
                "smokeyrs",
                "exercise",
                "active",
                "wt71",
            ]
        },
        {1: (3.44, 3.52, 0.53)},
    ),
    "401(k)": (
        "pension_401k.csv",
        {"treatment": "e401", "outcome": "net_tfa"}
        | {"covariates": ["age", "inc", "fsize", "educ", "db", "marr", "twoearn", "pira", "hown"]},
        {1: (7_170, 9_250, 1_300)},
    ),
}


def ihdp():
    for path in sorted((FOLDER / "ihdp").glob("*.csv.gz")):
        rows = pd.read_csv(path)
        yield _case(rows, rows.treatment, rows.y_factual, rows.split != "train")


def acic(*, hold_out=True):
    """With `hold_out` false, the study is every row, and `effects` are those of the treated."""
    for path in sorted((FOLDER / "acic2016").glob("*.csv.gz")):
        rows = pd.read_csv(path)
        if hold_out:
            yield _case(rows, rows.z, rows.y, np.arange(len(rows)) % 10 == 0)
        else:
            yield _case(rows, rows.z, rows.y, rows.z == 1, keep=True)


def lalonde(survey):
    rows = pd.read_csv(FOLDER / f"lalonde_{survey}.csv")
    features = rows.drop(columns=["data_id", "treat", "re78"])
    return Case(features.assign(w=rows.treat, y=rows.re78), features[:0], np.empty(0))


def hillstrom():
    """The men's e-mail against none."""
    rows = pd.read_csv(FOLDER / "hillstrom.csv.gz").query("segment != 'Womens E-Mail'")
    study = rows[_MAIL].assign(w=1 * (rows.segment == "Mens E-Mail"), y=1.0 * rows.visit)
    return Case(study, rows[_MAIL], np.empty(0))


def _case(rows, treatment, outcome, asked, keep=False):
    features = rows.filter(regex="^x")
    study = features.assign(w=treatment, y=outcome)
    effects = (rows.mu1 - rows.mu0)[asked].to_numpy()
    return Case(study if keep else study[~asked], features[asked], effects)
