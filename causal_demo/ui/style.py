"""Style sheets, scripts and the icon, which lie in an `assets` folder beside their module."""

from functools import cache
from pathlib import Path

import streamlit as st

from causal_demo.charts.palette import css_variables


@cache
def asset(module_file: str, *names: str) -> str:
    """The text of these files, joined. Pass the calling module's `__file__`."""
    folder = Path(module_file).with_name("assets")
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


ICON = asset(__file__, "icon.svg")


def add_style(sheet: str) -> None:
    st.html(f"<style>{sheet}</style>")


def dress_page(title: str) -> None:
    """What every page wears."""
    st.set_page_config(f"{title} · causal-demo", ICON, layout="wide")
    add_style(css_variables() + asset(__file__, "page.css"))
