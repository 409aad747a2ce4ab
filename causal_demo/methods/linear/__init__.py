"""Straight-line estimators, quick enough to refit on every frame of a drag."""
