"""The first screen, the frames of the tabs' sliders and the memo's pictures."""

from causal_demo.charts.frame import Figure, Frame
from causal_demo.lessons.hidden_confounder import charts as pictures
from causal_demo.lessons.hidden_confounder import models, remedies, sentences
from causal_demo.lessons.hidden_confounder.sentences import dollars
from causal_demo.lessons.hidden_confounder.settings import DIALS, HiddenSettings
from causal_demo.lessons.hidden_confounder.slides import STEPS
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.view import View
from causal_demo.words import number


def headline(_: HiddenSettings, found: Figures) -> list[Figure]:
    notes = (sentences.promised_note(found), sentences.delivered_note(found), "if gains were known")
    profits = [
        Figure(label, role, dollars(found[key]), note)
        for (key, (label, role)), note in zip(pictures.PROFITS.items(), notes, strict=True)
    ]
    return [Figure("Score (R²)", "prediction", number(found["r2"], 2), "1 is perfect"), *profits]


def scored_remedies(settings: HiddenSettings, still: HiddenSettings) -> Frame:
    board = remedies.scoreboard(settings, still)
    picture = pictures.scoreboard_picture(settings, board)
    return Frame([picture], sentences.remedies_verdict(settings, board))


VIEW = View(
    standfirst="A second-hand shop learns prices from past sales, then picks which of "
    f"{models.NEW_ITEMS:,} new items get a studio photo.",
    main_controls=["confounding", "hidden_effect", "cost", "model"],
    headline=headline,
    picture=pictures.main_picture,
    tab_frames={"The fix": scored_remedies},
    controls_in_tabs=DIALS,
    for_one_tab=DIALS,
    memo_pictures=lambda settings: {
        "What each remedy delivers": scored_remedies(settings, settings).charts[0]
    },
    slides=STEPS,
)
