"""What each trace holds, and its runs."""

from __future__ import annotations

from threading import get_ident
from typing import Any, Callable, Hashable, NamedTuple

from .chips import chips_of
from .pattern import Pattern
from .session import Sessions
from .steps import Steps
from .work import UNATTRIBUTED, Program, Work


class _Capture(NamedTuple):
    first_id: int
    chips: tuple[int, ...]
    programs: list[Program]

    def reach(self, next_id: int) -> None:
        """Pads up to this id with unattributed programs: ones launched from C++, or by calls that overlapped."""
        self.programs.extend([UNATTRIBUTED] * (next_id - self.first_id - len(self.programs)))


class Traces:
    def __init__(self, sessions: Sessions, steps: Steps, pattern: Pattern, on_new_site: Callable[[], None]) -> None:
        self.captures: dict[Hashable, _Capture] = {}
        self.captured_id = 0
        self._sessions = sessions
        self._steps = steps
        self._pattern = pattern
        self._on_new_site = on_new_site
        self._traces: dict[Hashable, tuple[int, Work]] = {}

    def began_capture(self, trace_id: Any, device: Any, *_: Any) -> None:
        mesh = self._sessions.use(device)
        self._on_new_site()
        self._steps.saw_capture()
        self.captures[_key(device, trace_id)] = _Capture(self._sessions.next_id(), mesh.chips, [])

    def capture(self, first_id: int, work: Work) -> None:
        for capture in self.captures.values():
            capture.reach(first_id)
            capture.programs.extend(work.programs)

    def ended_capture(self, _result: Any, device: Any, trace_id: Any, *_: Any) -> None:
        capture = self.captures.pop(_key(device, trace_id), None)
        self.captured_id = self._sessions.next_id()
        if capture is not None:
            capture.reach(self.captured_id)
            work = Work(capture.programs, capture.chips, is_trace=True)
            self._traces[_key(device, trace_id)] = (capture.first_id, work)

    def executing(self, device: Any = None, trace_id: Any = None, *_: Any) -> None:
        """Called before the trace runs, because a blocking run's records arrive during the call."""
        known = self._traces.get(_key(device, trace_id))
        if known is not None:
            if self._sessions.current is None:
                self._sessions.use(device)
            session, (first_id, work) = self._sessions.current, known
            if session is not None:
                marked = self._steps.is_marking(get_ident())
                group = self._steps.group_now(get_ident()) if marked else self._pattern.group_for(work, session)
                session.feed.launches.append((first_id, work, group, 0))

    def released(self, _result: Any, device: Any, trace_id: Any, *_: Any) -> None:
        self.captures.pop(_key(device, trace_id), None)
        self._traces.pop(_key(device, trace_id), None)

    def forget(self, closed: frozenset[int] | None) -> bool:
        """Forgets the traces of chips that are being closed, or all. Returns whether any are left."""
        for key, (_, work) in list(self._traces.items()):
            if closed is None or not closed.isdisjoint(work.chips):
                del self._traces[key]
        return bool(self._traces)


def _key(device: Any, trace_id: Any) -> Hashable:
    """Uses the id's text, as a MeshTraceId cannot be hashed, and the chips, as each mesh may number its own traces."""
    return chips_of(device), repr(trace_id)
