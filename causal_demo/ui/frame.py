"""What every page wears: its title, icon and style sheet."""

from functools import cache
from importlib.resources import files

import streamlit as st

from causal_demo.charts.palette import css_variables
from causal_demo.ui.server import load_libraries


@cache
def asset(*names: str) -> str:
    folder = files("causal_demo.ui") / "assets"
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def dress_page(title: str) -> None:
    st.set_page_config(f"{title} · causal-demo", asset("icon.svg"), layout="wide")
    st.html(f"<style>{css_variables()}{asset('page.css')}</style>")
    load_libraries()
