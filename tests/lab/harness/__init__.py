"""Tools for tests that judge the collection by a real kubelet. See docs/lab.md."""

from .cases import Case, Fault, LookAlike, NextBoot
from .node import Node
from .runs import Run

__all__ = ["Case", "Fault", "LookAlike", "NextBoot", "Node", "Run"]
