"""Homework for a class: a data set for each student, and an answer key."""

from io import StringIO
from urllib.parse import urlsplit

import streamlit as st

from causal_demo.classroom.homework import Homework, questions, set_homework
from causal_demo.classroom.homework.roster import MOST_STUDENTS, Roster, read_roster
from causal_demo.errors import DataError
from causal_demo.tables.files import Source
from causal_demo.ui import heavy
from causal_demo.ui.downloads import download
from causal_demo.ui.elements import notice, opening, prose, verdict


def class_list(pasted: str, uploaded: Source | None) -> Roster:
    if bool(pasted.strip()) == (uploaded is not None):
        raise DataError("Paste the student IDs or upload them: one or the other.")
    return read_roster(StringIO(pasted) if uploaded is None else uploaded)


@st.fragment
def hand_over(homework: Homework) -> None:
    verdict(homework.summary)
    download("For the students: homework.zip", "homework.zip", lambda: homework.archive)
    download("For you alone: answer-key.csv", "answer-key.csv", lambda: homework.key)


opening(
    "Set homework",
    "Each student gets a shop of their own, in which the obvious answer is wrong. You get the key.",
)
address = urlsplit(st.context.url or "")
if address.scheme == "http" and address.hostname not in ("localhost", "127.0.0.1", "::1"):
    notice(
        "This connection is not encrypted, so others on the network could read the passphrase and "
        "the key. Open this page at localhost on the computer that runs it, or use the command "
        "causal-demo homework."
    )

inputs, about = st.columns(2, gap="large")
with inputs, st.form("homework", border=False):
    pasted = st.text_area(f"Student IDs, one a line (up to {MOST_STUDENTS:,})", height=110)
    uploaded = st.file_uploader("Or a class list (text, CSV or Excel)", max_upload_size=5)
    passphrase = st.text_input(
        "Passphrase: five or more unrelated words", type="password", autocomplete="off"
    )
    assignment = st.text_input("Assignment name (optional): another name gives other data")
    asked = st.form_submit_button("Make the homework", type="primary")
with about:
    if asked:
        try:
            roster = class_list(pasted, uploaded)
            with heavy.private_work(), st.spinner("Simulating a shop for each student…"):
                homework = set_homework(roster, passphrase, assignment)
            for note in roster.notes:
                notice(note)
            hand_over(homework)
        except DataError as error:
            notice(str(error))
    prose(
        "**Keep the passphrase.** Nothing is saved here. The same ID, passphrase and assignment "
        "name give the same files, next term or for a student who joins late. Without the "
        "passphrase nobody can make the key.\n\n"
        "The students’ archive holds the questions and a file named after each ID, so whoever "
        "gets the whole archive sees the class list."
    )
    with st.expander("Read the questions"):
        st.code(questions(), language=None, wrap_lines=True)
