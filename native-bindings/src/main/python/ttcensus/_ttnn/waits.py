"""The time for which the program waits for the card. Waits that overlap or are nested count once."""

from __future__ import annotations

import threading
import time


class Waits:
    def __init__(self) -> None:
        self.seconds = 0.0
        self.count = 0
        self.last_end = 0.0
        self.reset()

    def reset(self) -> None:
        self._lock = threading.Lock()
        self._open = 0
        self._since = 0.0

    def any_open(self) -> bool:
        return self._open > 0

    def __enter__(self) -> None:
        with self._lock:
            self._since = self._since if self._open else time.monotonic()
            self._open += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self.last_end = time.monotonic()
            self.seconds += self.last_end - self._since
            self._since = self.last_end
            self._open -= 1
            self.count += 1
