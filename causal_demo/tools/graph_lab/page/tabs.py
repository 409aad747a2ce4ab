"""What lies below the graph lab's scene. Names reach the page as escaped HTML, never Markdown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from html import escape

import streamlit as st

from causal_demo.simulation.linear import coefficients_of
from causal_demo.tables.exports import to_csv
from causal_demo.tools.graph_lab import sentences
from causal_demo.tools.graph_lab.charts import as_action, image
from causal_demo.tools.graph_lab.experiment import Experiment, simulate
from causal_demo.tools.graph_lab.gallery import STORIES
from causal_demo.tools.graph_lab.page.scene import button, in_sight
from causal_demo.tools.graph_lab.settings import LabSettings
from causal_demo.ui.elements import prose
from causal_demo.words import number


def why(found: Experiment) -> None:
    prose(
        "The model's slope mixes every open path from treatment to outcome. Holding a variable "
        "fixed (*adjusting* for it) blocks the paths through it. A *collider*, where two "
        "arrowheads meet, works the other way: it blocks a path until you adjust for it."
    )
    paths(found)


def fix(found: Experiment) -> None:
    prose("#### The minimal valid sets")
    minimal_sets(found)
    prose("#### Predicting well and answering well")
    ranking(found)


def gallery(_: LabSettings) -> None:
    prose("Each story asks for your guess before it shows the answer.")
    _cards()


def export(settings: LabSettings) -> None:
    prose("To share this graph, copy the page's address. It holds everything that you have set.")
    downloads(settings)


def once_answered(tab: Callable[[Experiment], None]) -> Callable[[LabSettings], None]:
    def show(settings: LabSettings) -> None:
        found, obstacle = in_sight(settings)
        if found:
            tab(found)
        else:
            say(obstacle)

    return show


def say(text: str) -> None:
    st.html(f'<p class="said">{escape(text)}</p>')


def paths(found: Experiment) -> None:
    listed = found.paths.listed
    if not listed:
        say("No path joins the treatment to the outcome.")
        return
    rows = []
    for path in sorted(listed, key=lambda path: (not path.is_biasing, not path.is_causal)):
        role = "prediction" if path.is_biasing else "causal" if path.is_open else "baseline"
        route = f'<span class="role-{role}">{escape(str(path))}</span>'
        kind = "causal" if path.is_causal else "not causal"
        rows.append((route, kind, escape(sentences.path_status(path))))
    _table(["Path", "Kind", "Now"], rows)
    if not found.paths.is_complete:
        say(
            "There are more paths than fit here. Only those listed are drawn as biasing or blocked."
        )


def minimal_sets(found: Experiment) -> None:
    say(sentences.on_the_sets(found))
    sets = [found.ways.identification.in_order(names) for names in found.ways.sets if names]
    if sets:
        buttons = (_try(found, names) for names in sets[: sentences.SETS_SHOWN])
        st.html(f'<div class="acts">{"".join(buttons)}</div>')
    for rescue in found.rescues:
        say(sentences.on_a_rescue(rescue))


def ranking(found: Experiment) -> None:
    ranked = found.ranking
    scores, biases = [round(c.r2, 3) for c in ranked], [round(abs(c.bias), 3) for c in ranked]
    rows = (
        (
            _try(found, candidate.names),
            f"{number(score, 3)} <small>#{scores.index(score) + 1}</small>",
            f"{number(candidate.bias, 3, signed=True)} "
            f"<small>#{sorted(biases).index(bias) + 1}</small>",
            '<b class="role-causal">✓ yes</b>' if candidate.is_valid else "no",
        )
        for candidate, score, bias in zip(ranked, scores, biases, strict=True)
    )
    say(sentences.on_the_ranking(ranked))
    _table(["Adjust for", "R², and rank", "Bias, and rank", "Valid?"], rows)
    if len(ranked) < 2 ** len(found.ways.choices):
        say("Not every set is listed. Click variables in the graph to add your own.")


def _cards() -> None:
    cards = (
        f'<button type="button" data-act="{escape(as_action("story", name=name))}">'
        f"<small>Story {place}</small><b>{escape(story.title)}</b></button>"
        for place, (name, story) in enumerate(STORIES.items(), start=1)
    )
    st.html(f'<div class="cards">{"".join(cards)}</div>')


def downloads(settings: LabSettings) -> None:
    dag, (found, _) = settings.dag, in_sight(settings)
    caption = f"{sentences.lead(found)} {sentences.explanation(found)}" if found else ""
    written_out = replace(dag, coefficients=coefficients_of(dag))
    files: list[tuple[str, str, str, Callable[[], str | bytes]]] = [
        ("DAGitty text", "graph.txt", "text/plain", written_out.to_text),
        ("Image (SVG)", "graph.svg", "image/svg+xml", lambda: image(settings, found, caption)),
        ("Simulated data (CSV)", "graph.csv", "text/csv", lambda: to_csv(simulate(settings))),
    ]
    with st.container(horizontal=True):
        for label, name, mime, make in files:
            is_blocked = name == "graph.csv" and not found
            st.download_button(label, make, name, mime, on_click="ignore", disabled=is_blocked)
    if found:
        prose("#### The world behind the data\nEach noise is its own standard normal draw.")
        st.code(sentences.equations(found.world), language=None, wrap_lines=True)


def _try(found: Experiment, names: Sequence[str]) -> str:
    words = ", ".join(names) or "nothing"
    return button(words, "adjust", names=names, pressed=names == found.chosen.names)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """`rows` hold markup."""
    head = "".join(f"<th>{heading}</th>" for heading in headings)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    st.html(f'<table class="ledger"><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>')
