"""The first screen, the frames of the tabs' sliders and the memo's pictures."""

from causal_demo.charts.frame import Figure, Frame
from causal_demo.lessons.campaigns import charts as pictures
from causal_demo.lessons.campaigns import models, sentences
from causal_demo.lessons.campaigns.sentences import dollars
from causal_demo.lessons.campaigns.settings import BREAKERS, MESSES, CampaignSettings
from causal_demo.lessons.campaigns.slides import STEPS
from causal_demo.lessons.campaigns.timeline_chart import timeline_picture
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.view import View

UNIVERSE_CONTROLS = ["subgroup", "universe", "outcome"]


def headline(_: CampaignSettings, found: Figures) -> list[Figure]:
    interval = f"95% interval: {dollars(found['low'])} to {dollars(found['high'])}"
    return [
        Figure("Team A claims", "prediction", dollars(found["claimed"]), "a month for each user"),
        Figure(
            "A really adds", "truth", dollars(found["true_effect"]), sentences.truth_note(found)
        ),
        Figure(sentences.estimate_label(found), "causal", dollars(found["estimate"]), interval),
    ]


def windows(settings: CampaignSettings, _: CampaignSettings) -> Frame:
    return Frame([timeline_picture(settings)], sentences.windows_sentence(settings))


VIEW = View(
    standfirst="Team A sends a discount and tests it. Team B sends a newsletter to the same "
    "list. What did A’s discount really add?",
    main_controls=["share", *MESSES, *BREAKERS],
    headline=headline,
    picture=pictures.main_picture,
    tab_frames={"The logs": windows},
    controls_in_tabs=["cutoff", *UNIVERSE_CONTROLS],
    for_one_tab=["cutoff", *UNIVERSE_CONTROLS],
    memo_pictures=lambda settings: {
        "What each mess does to the claim": pictures.messes_picture(
            settings, models.claim_errors(settings)
        )
    },
    slides=STEPS,
)
