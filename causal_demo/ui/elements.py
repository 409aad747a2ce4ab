"""The pieces that pages are set in. Every string is escaped here, so text stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd
import pyarrow as pa
import streamlit as st

from causal_demo.charts.chart import LISTING, Chart, Columns
from causal_demo.charts.frame import Figure
from causal_demo.ui.streamlit_internals import with_table_to_show
from causal_demo.ui.transcript import note_chart, note_verdict
from causal_demo.words import CURRENCIES, with_bold


@dataclass(frozen=True)
class Card:
    """A link to the page at `path`."""

    path: str
    kicker: str
    title: str


def opening(title: str, standfirst: str) -> None:
    st.html(f'<header class="opening"><h1>{escape(title)}</h1><p>{escape(standfirst)}</p></header>')


def notice(text: str) -> None:
    st.html(f'<p class="notice" role="status">{escape(text)}</p>')


def figures(headlines: Sequence[Figure]) -> None:
    st.html(figures_markup(headlines))


def figures_markup(headlines: Sequence[Figure]) -> str:
    cells = (
        f'<div class="figure role-{figure.role}"><span class="label">{escape(figure.label)}</span>'
        f'<span class="value">{escape(figure.value)}</span>'
        f'<span class="note">{escape(figure.note)}</span></div>'
        for figure in headlines
    )
    return f'<div class="figures">{"".join(cells)}</div>'


def verdict(sentence: str) -> None:
    """A sentence computed from the figures. Its only markup is **bold**."""
    note_verdict(sentence)
    st.html(verdict_markup(sentence))


def verdict_markup(sentence: str) -> str:
    # A line may otherwise break after the sign, and turn a loss into a gain.
    signed = f"[+−][{''.join(CURRENCIES.values())}]"
    marked = re.sub(signed, r'<span class="whole">\g<0></span>', with_bold(sentence))
    return f'<p class="verdict">{marked}</p>'


def prose(markdown: str) -> None:
    """The lesson's own words, in which a dollar sign is money and not the start of a formula."""
    st.markdown(markdown.replace("$", r"\$"))


def chart(picture: Chart) -> None:
    note_chart(picture)
    tables = with_table_to_show(LISTING, picture.listing, picture.data)
    spec = {**picture.spec, "datasets": {name: _as_arrow(table) for name, table in tables.items()}}
    st.vega_lite_chart(spec=spec, theme=None, width="stretch")


def drawing(svg: str) -> None:
    # st.html strips SVG.
    st.markdown(drawing_markup(svg), unsafe_allow_html=True)


def drawing_markup(svg: str) -> str:
    return f'<div class="drawing">{svg}</div>'


def cards(links: Sequence[Card]) -> None:
    anchors = (
        f'<a href="./{escape(card.path)}" data-page><small>{escape(card.kicker)}</small>'
        f"<b>{escape(card.title)}</b></a>"
        for card in links
    )
    st.html(f'<nav class="cards">{"".join(anchors)}</nav>')


def _as_arrow(table: Columns | pd.DataFrame) -> pa.Table:
    return pa.table({name: pa.array(table[name], from_pandas=True) for name in map(str, table)})
