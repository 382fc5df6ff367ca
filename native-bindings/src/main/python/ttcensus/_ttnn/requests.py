"""The requests that a ttnn program states itself. They count on the clock of its session, which may begin later."""

from __future__ import annotations

import time

from .._naming import Role
from .session import Session, Sessions


class Requests:
    def __init__(self, sessions: Sessions) -> None:
        self.waiting_since: float | None = None
        """Since when there has always been a request, or 0 if there is none. None until the program states them."""
        self._sessions = sessions
        self._counts = (0, 0)
        self._told: Session | None = None

    def state(self, running: int, queued: int) -> None:
        self._counts = (running, queued)
        self.waiting_since = (self.waiting_since or time.monotonic()) if running or queued else 0.0
        self.tell(self._sessions.current or self._sessions.start())

    def tell(self, session: Session) -> None:
        if self._told is not None and self._told is not session:
            _set(self._told, (0, 0))
        _set(session, self._counts)
        self._told = session


def _set(session: Session, counts: tuple[int, int]) -> None:
    session.sink.select(Role.DECODE)
    session.sink.probe.set_requests(*counts)
