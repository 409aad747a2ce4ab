"""Presenting, rooms that vote on their phones, the workshop and homework."""
