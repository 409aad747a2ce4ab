"""Challenges to an answer, and the groups in which it differs."""
