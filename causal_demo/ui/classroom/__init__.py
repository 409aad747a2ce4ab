"""Presenting in steps, and the room that votes on its phones."""
