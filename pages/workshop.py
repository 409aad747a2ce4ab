"""A room decides whom to contact, with the host's own numbers."""

from causal_demo.classroom.decks import WORKSHOP
from causal_demo.classroom.page.presentation import present

present(WORKSHOP)
