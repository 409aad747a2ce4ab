"""One student's row of the answer key: what their data shows, and what is true in their world."""

import pandas as pd

from causal_demo.methods.estimate import Estimate
from causal_demo.methods.linear.regression import least_squares
from causal_demo.simulation.homework import BREAK_EVEN, HomeworkWorld

_WHO = {(True, True): "everyone", (True, False): "members", (False, True): "the others"}


def answers(world: HomeworkWorld, customers: pd.DataFrame) -> dict[str, str]:
    """Keyed by question. Cents are coarse enough to hide the last digits of any linear algebra."""
    is_member = customers["member"] == 1
    effect = _coefficient(customers, "past_spend", "member")
    members = _coefficient(customers[is_member], "past_spend").value
    others = _coefficient(customers[~is_member], "past_spend").value
    everything = _coefficient(customers, "past_spend", "member", "visits", "review")
    row = {
        "q1_naive_difference": _coefficient(customers).value,
        "q2_coupons_went_to": "big spenders" if world.targeting > 0 else "small spenders",
        "q4_effect": effect.value,
        "q4_low": effect.low,
        "q4_high": effect.high,
        "q5_all_columns": everything.value,
        "q6_members": members,
        "q6_others": others,
        "q7_send_to": _WHO.get((members > BREAK_EVEN, others > BREAK_EVEN), "nobody"),
        "true_effect": world.effect(float(is_member.mean())),
        "true_members": world.effect_on_members,
        "true_others": world.effect_on_others,
    }
    return {name: cell if isinstance(cell, str) else f"{cell:z.2f}" for name, cell in row.items()}


def _coefficient(customers: pd.DataFrame, *held_fixed: str) -> Estimate:
    inputs = customers[["coupon", *held_fixed]].to_numpy(float)
    return least_squares(inputs, customers["spend"].to_numpy(float)).slope(0)
