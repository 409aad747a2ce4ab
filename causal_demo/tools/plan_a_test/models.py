"""A plan's figures, and how they change with the holdout, the lift and the time taken."""

from math import ceil, inf

import numpy as np
import pandas as pd

from causal_demo.arrays import Floats
from causal_demo.lessons.lesson import Figures
from causal_demo.methods import power
from causal_demo.tools.plan_a_test.settings import PlanSettings

SHARES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5)
REHEARSALS = 10_000


def figures(plan: PlanSettings) -> Figures:
    """`smallest_lift` and `holdout_needed` are infinite where nothing will do."""
    held_out, contacted = plan.groups()
    enough = power.smallest_holdout(plan.design, plan.lift, plan.customers)
    return _outlook(plan, held_out, contacted) | {
        "days": float(days_for(plan, plan.customers)),
        "holdout_needed": inf if enough is None else float(enough),
        "customers_needed": float(
            power.customers_needed(plan.design, plan.lift, held_out / plan.customers)
        ),
        "needed_per_arm": float(ceil(power.customers_needed(plan.design, plan.lift) / 2)),
    }


def options(plan: PlanSettings) -> pd.DataFrame:
    """The plan beside other holdouts, a row each."""
    splits = sorted({plan.groups(share) for share in (*SHARES, plan.holdout)})
    return pd.DataFrame([_outlook(plan, *groups) for groups in splits])


def days_for(plan: PlanSettings, customers: float) -> int:
    """From the first contact until the last customer's sales are in."""
    return ceil(7 * customers / plan.per_week) + plan.wait


def chances(plan: PlanSettings, lifts: Floats, holdout: float) -> Floats:
    design, groups = plan.design, plan.groups(holdout)
    return np.array([power.chance_of_detecting(design, lift, *groups) for lift in lifts.tolist()])


def sizes(plan: PlanSettings, lifts: Floats, holdout: float) -> Floats:
    design, share = plan.design, plan.groups(holdout)[0] / plan.customers
    return np.array([power.customers_needed(design, lift, share) for lift in lifts.tolist()], float)


def lifts_by_holdout(plan: PlanSettings, shares: Floats) -> Floats:
    return np.array([power.smallest_lift(plan.design, *plan.groups(s)) for s in shares.tolist()])


def forgone_by_holdout(plan: PlanSettings, shares: Floats) -> Floats:
    return np.array([plan.groups(share)[0] * plan.gain_per_contact for share in shares.tolist()])


def lifts_by_day(plan: PlanSettings, days: Floats) -> Floats:
    """The smallest lift detected by a test that stops taking customers after so many days."""
    design, groups = plan.design, plan.groups()
    entered = np.minimum(days * plan.per_week / 7 / plan.customers, 1)
    return np.array(
        [
            power.smallest_lift(design, share * groups[0], share * groups[1])
            if round(share * min(groups)) >= power.SMALLEST_GROUP
            else inf
            for share in entered.tolist()
        ]
    )


def rehearsal(plan: PlanSettings, lift: float) -> Floats:
    """The z statistics of the planned test, run many times on simulated customers."""
    return power.rehearse(plan.design, lift, *plan.groups(), tests=REHEARSALS, seed=plan.seed)


def rehearsed_shares(plan: PlanSettings) -> tuple[float, float]:
    """How often the simulated tests detect the lift, and how often they cry wolf without one."""
    bar = plan.design.critical_value
    found, false = rehearsal(plan, plan.lift) > bar, np.abs(rehearsal(plan, 0)) > bar
    return float(found.mean()), float(false.mean())


def _outlook(plan: PlanSettings, held_out: int, contacted: int) -> Figures:
    return {
        "held_out": float(held_out),
        "contacted": float(contacted),
        "chance": power.chance_of_detecting(plan.design, plan.lift, held_out, contacted),
        "smallest_lift": power.smallest_lift(plan.design, held_out, contacted),
        "forgone_profit": held_out * plan.gain_per_contact,
    }
