"""A token bucket for each caller. Each server counts for itself."""

import threading


class RateLimiter:
    def __init__(self) -> None:
        self._buckets: dict[str, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def take(self, caller: str, per_minute: int, clock: float) -> float:
        """Count one request. Gives 0 if it may go ahead, or else the seconds until one may."""
        per_second = per_minute / 60
        with self._lock:
            left, counted_at = self._buckets.get(caller, (per_minute, clock))
            left = min(per_minute, left + max(0, clock - counted_at) * per_second)
            if left < 1:
                return (1 - left) / per_second
            self._buckets[caller] = (left - 1, clock)
            return 0
