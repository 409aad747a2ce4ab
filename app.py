"""The dashboard's navigation. Start it with `causal-demo` or `streamlit run app.py`."""

from typing import Literal

import streamlit as st
from starlette.middleware import Middleware

from causal_demo.lessons import TITLES
from causal_demo.ui import express
from causal_demo.ui.classroom.membership import hold_back
from causal_demo.ui.classroom.routes import routes
from causal_demo.ui.frame import dress_page
from causal_demo.ui.server import lifespan
from causal_demo.ui.static_files import CompressedFiles

TOOLS = {"graph-lab": "Graph lab", "your-data": "Your data", "plan-a-test": "Plan a test"}
CLASSROOM = ("present", "workshop", "homework")


def main() -> None:
    def page(
        path: str, title: str, visibility: Literal["visible", "hidden"] = "visible"
    ) -> st.Page:
        script = f"pages/{path.replace('-', '_')}.py"
        return st.Page(script, title=title, url_path=path, visibility=visibility)

    pages = [
        st.Page("pages/home.py", title="Home", default=True),
        *(page(path, title) for path, title in (TITLES | TOOLS).items()),
        *(page(path, path.title(), "hidden") for path in CLASSROOM),
    ]
    current = st.navigation(pages, position="top")
    dress_page(current.title)
    hold_back(current.url_path)
    current.run()


# Without st.App, a link straight to a page bypasses this file when it is the first request.
app = st.App(
    main,
    lifespan=lifespan,
    routes=[express.route(), *routes()],
    middleware=[Middleware(CompressedFiles)],
)
