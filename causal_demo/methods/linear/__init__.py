"""Straight-line estimators, quick enough to refit on every frame of a drag.

statsmodels takes 3 to 8 times as long over a fit, and importing it would slow every lesson's
command. The tests hold these to its figures.
"""
