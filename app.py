"""The dashboard's navigation. Start it with `causal-demo` or `streamlit run app.py`."""

import streamlit as st

from causal_demo.lessons import TITLES
from causal_demo.ui.classroom.membership import hold_back
from causal_demo.ui.classroom.routes import routes
from causal_demo.ui.frame import dress_page
from causal_demo.ui.server import lifespan


def main() -> None:
    lessons = [
        st.Page(f"pages/{name.replace('-', '_')}.py", title=title, url_path=name)
        for name, title in TITLES.items()
    ]
    pages = [st.Page("pages/home.py", title="Home", default=True), *lessons]
    pages.append(st.Page("pages/graph_lab.py", title="Graph lab", url_path="graph-lab"))
    pages.append(st.Page("pages/your_data.py", title="Your data", url_path="your-data"))
    pages.append(st.Page("pages/plan_a_test.py", title="Plan a test", url_path="plan-a-test"))
    classroom = [
        st.Page(f"pages/{name}.py", title=name.title(), visibility="hidden")
        for name in ("present", "workshop", "homework")
    ]
    page = st.navigation([*pages, *classroom], position="top")
    dress_page(page.title)
    hold_back(page.url_path)
    page.run()


# Without st.App, a link straight to a page bypasses this file when it is the first request.
app = st.App(main, lifespan=lifespan, routes=routes())
