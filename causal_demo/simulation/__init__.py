"""Structural models and the worlds built on them. Only this package knows the truth."""

from causal_demo.simulation.model import Node, Sample, StructuralModel

__all__ = ["Node", "Sample", "StructuralModel"]
