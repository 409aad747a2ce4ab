"""A box for an amount of money on a page of forms. It reads numbers as a panel's boxes do."""

import json
from collections.abc import Callable

import streamlit as st

from causal_demo.ui.style import asset
from causal_demo.words import CURRENCIES

_SCRIPT = asset(__file__, "numbers.mjs", "dom.js", "typed_box.js", "money_box.js")


def money_box(
    label: str,
    amount: float | None,
    take: Callable[[float | None, str | None], None],
    *,
    key: str,
    help: str = "",
    if_blank: str = "",
) -> None:
    """`take` gets each new amount, and the symbol of any currency typed with it.

    The label is plain text. Only with words to show `if_blank` may the box be left empty.
    """

    def hand_over() -> None:
        if typed := st.session_state[key].get("typed"):
            value = typed["value"]
            take(None if value is None else float(value), CURRENCIES.get(typed.get("currency")))

    box = st.components.v2.component(
        "causal_demo_money_box", css=asset(__file__, "controls.css"), js=_SCRIPT
    )
    data = {"name": key, "label": label, "help": help, "ifBlank": if_blank, "amount": amount}
    box(key=key, data=json.dumps(data | {"currencies": CURRENCIES}), on_typed_change=hand_over)
