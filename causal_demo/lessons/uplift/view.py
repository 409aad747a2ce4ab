"""The first screen, the frames of the tabs' sliders and the memo's pictures."""

from causal_demo.charts.frame import Figure, Frame
from causal_demo.lessons.lesson import Figures
from causal_demo.lessons.uplift import charts as pictures
from causal_demo.lessons.uplift import sentences
from causal_demo.lessons.uplift.models import CUSTOMERS, RANKINGS
from causal_demo.lessons.uplift.settings import UpliftSettings
from causal_demo.lessons.uplift.slides import STEPS
from causal_demo.lessons.view import View


def headline(_: UpliftSettings, found: Figures) -> list[Figure]:
    notes = (
        "picks by lottery",
        "picks who buys anyway",
        "picks whom a contact moves",
        "same clues, endless test",
    )
    return [
        Figure(
            sentences.NAMES[name],
            pictures.RANKING_ROLES[name],
            sentences.dollars(found[name]),
            note,
        )
        for name, note in zip(RANKINGS, notes, strict=True)
    ]


def toy_test(settings: UpliftSettings, _: UpliftSettings) -> Frame:
    size = settings.toy_size
    return Frame([pictures.toy_picture(size)], sentences.toy_verdict(size))


VIEW = View(
    standfirst=f"Four ways to choose among {CUSTOMERS:,} customers, and the extra profit of each. "
    "Models learn from a past test and two clues: spending and browsing.",
    main_controls=["budget", "cost", "rows", "alignment", "clarity"],
    headline=headline,
    picture=pictures.main_picture,
    tab_frames={"The fix": toy_test},
    controls_in_tabs=["toy_size"],
    for_one_tab=["toy_size"],
    memo_pictures=lambda settings: {
        "What a randomised test shows": pictures.qini_picture(settings)
    },
    slides=STEPS,
)
