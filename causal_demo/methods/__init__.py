"""Estimators, policies, curves and diagnostics. They see data and never the truth."""
