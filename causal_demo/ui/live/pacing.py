"""How long the parts of a page that are out of view wait before they catch up."""

from collections.abc import Callable, Mapping
from threading import Lock

from cachetools import TTLCache

# The wait for each visitor who is at the controls. So catching up costs the server only a few runs
# a second, however large the crowd.
CATCH_UP_MS = 400
# This caps the wait at half a minute.
MOST_COUNTED = 75


class Pacing:
    def __init__(self) -> None:
        # Says, from a browser's cookies, that its whole page must run at once. Set at start-up.
        self.is_urgent: Callable[[Mapping[str, str]], bool] = lambda _: False
        self._at_the_controls: TTLCache[int, None] = TTLCache(MOST_COUNTED, ttl=10)
        self._lock = Lock()

    def catch_up_ms(self, visitor: str | None, cookies: Mapping[str, str]) -> int:
        """Count this visitor as at the controls, and say how long to wait."""
        if self.is_urgent(cookies):
            return 0
        with self._lock:
            self._at_the_controls[hash(visitor)] = None
            return CATCH_UP_MS * len(self._at_the_controls)


PACING = Pacing()
