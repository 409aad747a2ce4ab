"""A room decides whom to contact, with the host's own numbers."""

from causal_demo.lessons.steps import WORKSHOP
from causal_demo.ui.classroom.presentation import present

present(WORKSHOP)
