"""The controls of the campaigns lesson."""

from dataclasses import dataclass

from causal_demo.settings import LessonSettings, Presets, choice, rows_slider, slider, switch
from causal_demo.simulation import campaigns
from causal_demo.simulation.campaigns import COUNTRIES, MONTH_DAYS, ROUNDS, CampaignWorld
from causal_demo.tables.logs.windows import Span, Windows
from causal_demo.words import percent

MESSES = ("no_control", "unlike_control", "small_control", "conflicting", "contaminated")
BREAKERS = ("unrecorded", "hard_rule")
# In the order of their arms, after the control.
UNIVERSES = {"a": "A", "b": "B", "both": "Both"}
SUBGROUPS = {"all": "All", **{c.lower(): c for c in COUNTRIES}, "quiet": "Quiet", "busy": "Busy"}
QUIET_VISITS = 10
_OTHERWISE = f"Off, a lottery gives B to {percent(campaigns.B_LOTTERY)} of them."


@dataclass(frozen=True)
class CampaignSettings(LessonSettings):
    share: float = slider(
        1.0,
        "Share who get A next",
        0,
        1,
        0.02,
        help="A universe in which A goes to this share of the users, starting with those whom the "
        "model expects to respond most. B stays as it was.",
        unit="%",
    )
    no_control: bool = switch(
        CampaignWorld.no_control,
        "No control in the last round",
        help="Team A sets nobody aside, and compares with the round before, though it is now high "
        f"season. About {percent(campaigns.UNREACHED)} miss the send, and it ignores them.",
    )
    unlike_control: bool = switch(
        CampaignWorld.unlike_control,
        "Control unlike the rest",
        help="Team A hates to leave out good customers, so it mostly leaves out quiet ones.",
    )
    small_control: bool = switch(
        CampaignWorld.small_control,
        "Control too small",
        help=f"About {percent(campaigns.SMALL_CONTROL)} are set aside, instead of half.",
    )
    conflicting: bool = switch(
        CampaignWorld.conflicting,
        "B piles onto A’s users",
        help=f"Team B sends to {percent(campaigns.B_ON_TOP)} of those who got A. {_OTHERWISE}",
    )
    contaminated: bool = switch(
        CampaignWorld.contaminated,
        "B targets A’s control",
        help=f"Team B sends to {percent(campaigns.B_ON_CONTROL)} of those without A. {_OTHERWISE}",
    )
    unrecorded: bool = switch(
        CampaignWorld.unrecorded,
        "Break it: an unrecorded hunch",
        help="Team A can tell who is planning a purchase, and favours them. No table records it.",
    )
    hard_rule: bool = switch(
        CampaignWorld.hard_rule,
        "Break it: a hard rule",
        help="Everyone in the UK gets A, every time.",
    )
    clash: float = slider(
        CampaignWorld.clash,
        "Clash between A and B",
        0,
        20,
        1,
        help="How far the two together fall short of the sum of their separate effects.",
        unit="$",
    )
    rows: int = rows_slider(4_000, "Users", high=20_000)
    cutoff: int = slider(
        MONTH_DAYS * ROUNDS[1],
        "Cut-off day",
        MONTH_DAYS * ROUNDS[0],
        MONTH_DAYS * ROUNDS[-1],
        1,
        help="The last day of the action window. The lesson uses the three days with sends.",
    )
    universe: str = choice(
        "a", "They get", UNIVERSES, help="Compared with a universe in which they get neither."
    )
    subgroup: str = choice(
        "all",
        "Which users",
        SUBGROUPS,
        help=f"Quiet users visit up to {QUIET_VISITS} times a month, and busy ones more often.",
    )
    outcome: str = choice(
        "spend",
        "Outcome",
        {"spend": "Spend", "bought": "Bought or not"},
        help="What is measured in the month after the cut-off.",
    )

    @property
    def world(self) -> CampaignWorld:
        return self.pick(CampaignWorld)

    @property
    def windows(self) -> tuple[Span, Span, Span]:
        """The days of the history, the actions and the outcome at the chosen cut-off."""
        months, day = Windows(MONTH_DAYS, MONTH_DAYS, MONTH_DAYS), self.cutoff
        return months.history(day), months.action(day), months.outcome(day)

    def of_the_data(self) -> "CampaignSettings":
        """These settings without the choices of view, which change no figure."""
        return CampaignSettings(seed=self.seed, rows=self.rows, **vars(self.world))

    def slow_settings(self) -> frozenset[str]:
        return frozenset(["rows", "clash"])


CLEAN = dict.fromkeys(MESSES, False)
PRESETS: Presets = {
    "A clean test": CLEAN,
    "Bad clash": {"clash": 20},
    "Unlike control only": CLEAN | {"unlike_control": True},
}
