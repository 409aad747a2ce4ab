"""A lesson in steps, for a projector. The address names the lesson."""

import streamlit as st

from causal_demo.classroom.decks import TITLES
from causal_demo.classroom.page.membership import presentation_link
from causal_demo.classroom.page.presentation import present
from causal_demo.lessons.catalogue import NAMES
from causal_demo.ui import elements

if (name := st.query_params.get("lesson")) in NAMES:
    present(name)
else:
    elements.opening(
        "Present",
        "Your audience votes first, by hand or by phone, and then sees what really happens.",
    )
    if name:
        elements.notice("The link names no lesson that we have. Choose one.")
    kickers = {key: f"Lesson {place}" for place, key in enumerate(NAMES, start=1)}
    elements.cards(
        [
            elements.Card(
                presentation_link(key).removeprefix("./"),
                kickers.get(key, "With your own numbers"),
                title,
            )
            for key, title in TITLES.items()
        ]
    )
