"""Slow answers, each worked out at most once and kept with the object that they belong to."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")


class Once(dict[Hashable, Any]):
    """Unlike a decorator's cache it is shared with nobody, and it pickles with its owner."""

    def __call__(self, key: Hashable, work: Callable[[], T]) -> T:
        if key not in self:
            self[key] = work()
        found: T = self[key]
        return found
