"""One colour and one line style per meaning, in light and dark.

Charts refer to colours as CSS variables, so a change of theme needs no redraw. Orange, blue and
ink stay apart under every common colour blindness, and each also has its own dash and shape.
"""

from dataclasses import dataclass
from typing import Literal

Role = Literal["truth", "prediction", "causal", "trend", "own", "baseline"]


@dataclass(frozen=True)
class Style:
    light: str
    dark: str
    dash: tuple[float, float] = (1, 0)
    width: float = 2.5
    shape: str = "circle"


ROLES: dict[Role, Style] = {
    "truth": Style("#1d2129", "#eceae4", shape="diamond"),
    "prediction": Style("#bf4d05", "#ff9d4d", (9, 7), 3.5, "triangle-up"),
    "causal": Style("#1763b8", "#6cb4ff", (0.1, 9), 6),
    # A second, cruder prediction beside the first.
    "trend": Style("#8f6a00", "#dcc067", (3, 5), 2, "triangle-down"),
    # The visitor's own choice.
    "own": Style("#a2348c", "#f093da", (14, 5), 2.5, "square"),
    # What would happen without any model: history, random picks, raw data.
    "baseline": Style("#6a6f79", "#9aa1ae", (1, 0), 1.5, "cross"),
}

SURFACES = {
    "paper": Style("#fcfbf8", "#13161c"),
    "panel": Style("#f2f0ea", "#1d222b"),
    "rule": Style("#e4e0d7", "#2b313c"),
    "muted": Style("#5d636e", "#a6acb8"),
}

_STYLES: dict[str, Style] = {**SURFACES, **{str(role): style for role, style in ROLES.items()}}


def colour(name: str) -> str:
    """The CSS colour of a role or a surface. It is the light one where no style sheet is loaded."""
    return f"var(--{name}, {_STYLES[name].light})"


def css_variables() -> str:
    """The declarations behind `colour`, and a `.role-*` class for each role."""
    pairs = (f"--{name}: light-dark({s.light}, {s.dark});" for name, s in _STYLES.items())
    classes = (f".role-{role} {{ --role: var(--{role}); }}" for role in ROLES)
    return f":root {{ {' '.join(pairs)} }} {' '.join(classes)}"
