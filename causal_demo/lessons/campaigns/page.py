"""The tabs under the first screen."""

import streamlit as st

from causal_demo.lessons.campaigns import LESSON, maths, models, passages, sentences, toy
from causal_demo.lessons.campaigns import charts as pictures
from causal_demo.lessons.campaigns.models import Company
from causal_demo.lessons.campaigns.settings import CampaignSettings
from causal_demo.lessons.campaigns.universes import universes
from causal_demo.lessons.campaigns.view import UNIVERSE_CONTROLS, windows
from causal_demo.lessons.tabs import many_worlds, take_it_home
from causal_demo.ui.elements import chart, drawing, prose, verdict
from causal_demo.ui.live.controls import controls

WORLDS = 30


def why(settings: CampaignSettings) -> None:
    ideal, test = st.columns(2, gap="large")
    with ideal:
        prose(f"#### Parallel universes\n{toy.universes_sentence()}\n\n{toy.table()}")
    with test:
        prose(f"#### An A/B test stands in\n{toy.lottery_sentence()}\n\n{toy.table((0, 1))}")
    words, picture = st.columns(2, gap="large", vertical_alignment="center")
    errors = models.claim_errors(settings)
    with words:
        prose(passages.MESSES)
    with picture:
        chart(pictures.messes_picture(settings, errors))
    verdict(sentences.messes_verdict(settings, errors, models.figures(settings)["got_both"]))


def the_logs(settings: CampaignSettings) -> None:
    shown = windows(settings, settings)
    prose(passages.LOGS)
    controls(settings, ["cutoff"])
    chart(shown.charts[0])
    verdict(shown.verdict)
    prose(sentences.markdown_table(models.followed_rows(settings)))
    prose(passages.PANEL)
    prose("#### The three tables, as they begin")
    tables = models.logs(settings.pick(Company))._asdict()
    for column, (name, table) in zip(st.columns([5, 4, 4]), tables.items(), strict=True):
        with column:
            prose(
                f"**{name.capitalize()}**, {len(table):,} rows\n\n"
                + sentences.markdown_table(table.head(5))
            )


def fix(settings: CampaignSettings) -> None:
    prose(passages.UNIVERSES)
    controls(settings, UNIVERSE_CONTROLS)
    played = universes(settings)
    if group := played.subgroups[settings.subgroup]:
        levels, effects = st.columns(2, gap="large")
        with levels:
            chart(pictures.levels_picture(settings, group))
        with effects:
            chart(pictures.effect_picture(settings, group))
    verdict(sentences.universe_verdict(settings, group))
    prose(sentences.subgroup_table(settings, played))
    if played.calibration:
        prose(sentences.calibration_sentence(*played.calibration))
        chart(pictures.calibration_picture(*played.calibration))


def limits(settings: CampaignSettings) -> None:
    words, picture = st.columns([3, 2], gap="large", vertical_alignment="center")
    with words:
        prose(passages.LIMITS)
    with picture:
        drawing(pictures.graph(settings))
    notes = models.evaluate(settings.pick(Company)).notes
    prose("#### What the analysis says of itself\n" + "\n".join(f"- {note}" for note in notes))


def luck(settings: CampaignSettings) -> None:
    prose(f"The same settings in {WORLDS} fresh worlds, a dot each. The tick is no error at all.")
    worlds = many_worlds(LESSON, settings.of_the_data(), WORLDS)
    chart(pictures.luck_picture(worlds))
    verdict(sentences.luck_verdict(worlds))


def the_maths(settings: CampaignSettings) -> None:
    prose(passages.WORLD)
    st.latex(maths.equations(settings))
    prose(passages.ESTIMATORS)
    st.latex(maths.ESTIMATORS)
    take_it_home(LESSON, settings, maths.code(settings))
