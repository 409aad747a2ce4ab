"""The dashboard's navigation. Start it with `causal-demo` or `streamlit run app.py`."""

from causal_demo.ui.server import fit_on_one_thread

fit_on_one_thread()  # It must come before the imports that load scikit-learn.

import streamlit as st
from starlette.middleware import Middleware

from causal_demo import dashboard
from causal_demo.classroom.page.membership import hold_back
from causal_demo.ui import streamlit_internals
from causal_demo.ui.downloads import downloads_going_on
from causal_demo.ui.static_files import CompressedFiles
from causal_demo.ui.style import dress_page


def main() -> None:
    pages = [
        st.Page(
            page.script,
            title=page.title,
            url_path=page.path,
            visibility="visible" if page.is_in_menu else "hidden",
        )
        for page in dashboard.PAGES
    ]
    home = st.Page("pages/home.py", title="Home", default=True)
    current = st.navigation([home, *pages], position="top")
    dress_page(current.title)
    hold_back(current.url_path)
    with downloads_going_on():
        current.run()


streamlit_internals.check()
# Without st.App, a link straight to a page bypasses this file when it is the first request.
app = st.App(
    main,
    lifespan=dashboard.lifespan,
    routes=dashboard.routes(),
    middleware=[Middleware(CompressedFiles)],
)
