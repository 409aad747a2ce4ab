"""Reads sentences as a visitor does, and holds each claim against the figures on screen.

A `Reader` knows the forms that a page's sentences take, each with a check. Text that fits no form
fails, so a new sentence needs a new check.
"""

import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from causal_demo.settings import Slider
from tests.support import extremes

NUMBER = r"[+−]?[$€£¥₹]?\d(?:[\d,]*\d)?(?:\.\d+)?%?"
quick_or_thorough = pytest.mark.parametrize(
    "effort", [1, pytest.param(10, marks=pytest.mark.slow)], ids=["quick", "thorough"]
)


def number_in(text):
    """The first number in a text, as written: "−$1,200" is -1200 and "12%" is 12."""
    return float(re.sub(r"[^\d.-]", "", re.search(NUMBER, text)[0].replace("−", "-")))


def numbers_in(text):
    return [number_in(found) for found in re.findall(NUMBER, text)]


def same(one, other, within=1e-6):
    return abs(one - other) <= within


class Reader:
    def __init__(self, *others):
        self.forms = [form for other in others for form in other.forms]

    def form(self, *patterns):
        """Decorates a check of the screen and a pattern's groups, which returns whether it holds.

        In a pattern, # is a number and a full stop is itself.
        """

        def add(check):
            for pattern in patterns:
                regex = pattern.replace(".", r"\.").replace("#", f"({NUMBER})")
                self.forms.append((re.compile(regex), check))
            return check

        return add

    def no_result(self, *sentences):
        """Sentences that no figure could make false."""
        self.forms += [(re.compile(re.escape(words)), lambda _: True) for words in sentences]

    def check(self, text, screen):
        rest = text.replace("**", "")
        while rest:
            fits = [(fit, check) for form, check in self.forms if (fit := form.match(rest))]
            assert fits, f"No form fits {rest!r}"
            fit, check = max(fits, key=lambda pair: pair[0].end())
            parts = [number_in(p) if re.fullmatch(NUMBER, p or "") else p for p in fit.groups()]
            assert check(screen, *parts), f"{fit[0]!r} is false in {text!r} beside {screen}"
            rest = rest[fit.end() :].lstrip()


class Screen(SimpleNamespace):
    def beside(self, **more):
        return Screen(**vars(self) | more)


def worlds_to_read(defaults, presets, random, rare=()):
    """The presets; then, in small worlds, each control at its ends and next to 0, and chance mixes.

    `rare` holds (name, value) pairs that are slow, and so are drawn less often.
    """
    controls = {name: c for name, c in defaults.controls().items() if name != "rows"}
    small = defaults
    if "rows" in defaults.controls():
        small = replace(defaults, rows=defaults.controls()["rows"].low)
    tried = [defaults, *(defaults.changed(preset) for preset in presets.values())]
    tried += [small.changed({name: v}) for name, c in controls.items() for v in _edges(c)]
    stream = np.random.default_rng(0)

    def draw(name, control):
        if isinstance(control, Slider) and (name == "seed" or stream.random() < 0.6):
            if control.stops:
                return stream.choice(control.stops)
            steps = stream.integers(round((control.high - control.low) / control.step) + 1)
            return round(control.low + steps * control.step, 9)
        edges = _edges(control)
        odds = np.array([0.1 if (name, edge) in rare else 1 for edge in edges])
        return edges[stream.choice(len(edges), p=odds / odds.sum())]

    tried += [small.changed({n: draw(n, c) for n, c in controls.items()}) for _ in range(random)]
    return list(dict.fromkeys(tried))


def _edges(control):
    edges = extremes(control)
    if isinstance(control, Slider):
        near_zero = (-control.step, 0, control.step)
        edges += [value for value in near_zero if control.low < value < control.high]
    return edges


def outweighs_noise(bias, gap):
    """Whether the bias is a larger part of the gap than all the rest."""
    return abs(bias) > abs(gap - bias)


# For a screen with an `interval` of (low, high, truth).
MISSES = Reader()


@MISSES.form(", (as about 1 in 20 do by luck|by a margin that luck gives under 1 time in 100).")
def _(screen, why):
    low, high, truth = screen.interval
    errors = abs(truth - (low + high) / 2) / ((high - low) / 3.92)
    # Between the two, rounding may decide.
    return errors < 3.3 if why.startswith("as") else errors > 2.7


# For a screen with `errors`, a subject's error in each world, and the `unit` they are rounded to.
LUCK = Reader()
SUBJECT = r"([A-Z][\w’ ]+?)"


def _is_clear(errors):
    return abs(errors.mean()) > 3 * errors.std(ddof=1) / len(errors) ** 0.5


@LUCK.form(f"{SUBJECT} is on the mark in every one of these worlds.")
def _(screen, subject):
    return np.abs(screen.errors[subject]).max() <= screen.unit / 2


@LUCK.form(
    f"{SUBJECT} is too (high|low) in # of # worlds, by # on average. That is bias, not bad luck."
)
def _(screen, subject, side, count, total, size):
    errors = screen.errors[subject] * (1 if side == "high" else -1)
    is_counted = (count, total) == ((errors > 0).sum(), len(errors))
    return (
        is_counted and size > 0 and same(size, errors.mean(), screen.unit / 2) and _is_clear(errors)
    )


@LUCK.form(
    f"{SUBJECT} lands on both sides of the truth, typically within #. "
    "That is noise, and more data would shrink it."
)
def _(screen, subject, size):
    errors = screen.errors[subject]
    is_noise = not _is_clear(errors) or abs(errors.mean()) <= screen.unit / 2
    is_sized = same(size, errors.std(ddof=1), screen.unit / 2)
    return errors.min() < 0 < errors.max() and is_noise and is_sized


@LUCK.form(f"{SUBJECT} is off by # on average, too little in these worlds to tell bias from noise.")
def _(screen, subject, size):
    errors = screen.errors[subject]
    return same(size, abs(errors.mean()), screen.unit / 2) and not (size and _is_clear(errors))
