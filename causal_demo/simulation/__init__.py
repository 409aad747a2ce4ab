"""Structural models and the worlds built on them. Only this package knows the truth."""

from causal_demo.simulation.model import Node, StructuralModel

__all__ = ["Node", "StructuralModel"]
