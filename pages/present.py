"""A lesson in steps, for a projector. The address names the lesson."""

import streamlit as st

from causal_demo.lessons import NAMES
from causal_demo.lessons.steps import PRESENTATIONS
from causal_demo.ui import elements
from causal_demo.ui.classroom.membership import presentation_link
from causal_demo.ui.classroom.presentation import present

if (name := st.query_params.get("lesson")) in NAMES:
    present(name)
else:
    elements.opening("Present", "Your audience guesses first, then sees what really happens.")
    if name:
        elements.notice("The link names no lesson that we have. Choose one.")
    elements.cards(
        [
            elements.Card(presentation_link(key).removeprefix("./"), "Guess first", title)
            for key, title in PRESENTATIONS.items()
        ]
    )
