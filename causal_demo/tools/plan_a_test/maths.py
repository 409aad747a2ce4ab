"""The test planner as equations and as code, with today's values."""

import numpy as np

from causal_demo.methods.power import chance_of_detecting
from causal_demo.tools.plan_a_test.settings import PlanSettings
from causal_demo.words import aligned


def equations(plan: PlanSettings) -> str:
    design, groups = plan.design, plan.groups()
    assumed, actual = design.std_errors(plan.lift, *groups)
    difference = design.lifted(plan.lift) - design.base
    both = r"\tfrac{1}{n_0} + \tfrac{1}{n_1}"
    errors = [rf"s_0 = s_1 &= \sigma \sqrt{{{both}}} = {_plain(actual)}"]
    if plan.is_rate:
        errors = [
            rf"s_0 &= \sqrt{{\bar p\,(1 - \bar p)({both})}} = {_plain(assumed)}",
            r"s_1 &= \sqrt{\tfrac{p_0 (1 - p_0)}{n_0} + \tfrac{p_1 (1 - p_1)}{n_1}}"
            rf" = {_plain(actual)}",
        ]
    return aligned(
        [
            rf"n_0, n_1 &= {groups[0]},\ {groups[1]}",
            rf"d &= {design.base:g} \times {plan.lift:g} = {_plain(difference)}",
            *errors,
            rf"\text{{power}} &= \Phi\left(\frac{{d - {design.critical_value:.2f}\,s_0}}{{s_1}}"
            rf"\right) = {chance_of_detecting(design, plan.lift, *groups):.3f}",
        ]
    )


def code(plan: PlanSettings) -> str:
    held_out, contacted = plan.groups()
    return f"""
        from causal_demo.methods import power

        design = power.{plan.design!r}
        print(power.chance_of_detecting(design, {plan.lift}, {held_out}, {contacted}))
        print(power.smallest_lift(design, held_out={held_out}, treated={contacted}))
        print(power.smallest_holdout(design, {plan.lift}, customers={plan.customers}))
        print(power.customers_needed(design, {plan.lift}, holdout=0.5))
    """


def _plain(value: float) -> str:
    return np.format_float_positional(value, 4, fractional=False, trim="-")
