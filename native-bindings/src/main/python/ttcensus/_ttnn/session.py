"""The state that lasts from a device's first use until it is closed."""

from __future__ import annotations

import functools
import threading
from collections import deque
from typing import Any, Callable, NamedTuple

from .._naming import Role
from .._process import Feature, warn
from . import realtime, source
from .cards import find_cards
from .chips import chips_of, spec_of
from .device_profiler import DeviceProfiler
from .feed import MAX_LAUNCHES, Feed, Launches
from .sink import Sink
from .work import Group


class Mesh(NamedTuple):
    chips: tuple[int, ...]
    spec: str


class Session:
    def __init__(self, sessions: Sessions, ttnn: Any, device: Any) -> None:
        launches: deque[Launches] = deque(maxlen=MAX_LAUNCHES)
        self.meshes: dict[tuple[int, ...], Mesh] = {}
        self.source = _best_source(sessions, ttnn, device, launches)
        # Steps were marked before any device was seen, so a better source may yet be found.
        self.is_provisional = device is None and self.source.facts.times == "none"
        # The real-time profiler is more recent than the chips' present order.
        cards = functools.partial(find_cards, is_in_bus_order=bool(sessions.timing.run(source.has_realtime, ttnn)))
        self.sink = Sink(self.source.clock, self.source.facts, cards)
        self.feed = Feed(self.source, self.sink, launches, sessions.settled_id, sessions.tick, sessions.timing)
        self.feed.start()


def _best_source(sessions: Sessions, ttnn: Any, device: Any, launches: deque[Launches]) -> source.Source:
    has_realtime = sessions.timing.run(source.has_realtime, ttnn)
    if has_realtime and sessions.timing.run(realtime.is_active, ttnn.device, device):
        return realtime.Realtime(ttnn.device, sessions.next_id, sessions.timing)
    if source.has_device_profiler(ttnn):
        return DeviceProfiler(ttnn, launches.append, sessions.timing)
    facts = source.without_times(ttnn, source.INACTIVE if has_realtime else source.ABSENT)
    if device is not None and not sessions.has_warned:
        sessions.has_warned = True
        warn(f"ops are counted but not timed. {facts.times_reason} {facts.times_remedy}")
    return source.Source(facts)


class Sessions:
    """The current session, if there is one."""

    def __init__(self, ttnn: Any) -> None:
        self.next_id: Callable[[], int] = getattr(getattr(ttnn, "_ttnn", None), "get_device_operation_id", int)
        self.timing = Feature("ops are no longer timed")
        self.has_warned = False
        self.on_tick: Callable[[bool], object] = bool
        self.calls_in_flight: dict[int, int] = {}
        """For each thread that is inside an op's call, the first id that the call could take."""
        self._ttnn = ttnn
        self.reset()

    def reset(self) -> None:
        """Also called in a forked child, which has neither the parent's threads nor its devices."""
        self._lock = threading.RLock()
        self.current: Session | None = None
        self.calls_in_flight.clear()
        self._renew_outside_steps(is_sampled=True)

    def start(self, device: Any = None) -> Session:
        with self._lock:
            self.current = self.current or Session(self, self._ttnn, device)
            return self.current

    def use(self, device: Any) -> Mesh:
        if self.current is not None and self.current.is_provisional:
            self.finish()
        session, chips = self.current or self.start(device), chips_of(device)
        if chips not in session.meshes:
            with self._lock:
                self.timing.run(session.source.add_mesh, device, chips)
                session.sink.add_chips(chips)
                session.meshes[chips] = Mesh(chips, spec_of(device))
        return session.meshes[chips]

    def finish(self) -> None:
        session = self.current
        if session is not None:
            session.feed.finish()
            self.current = None

    def settled_id(self) -> int:
        return min([self.next_id(), *self.calls_in_flight.copy().values()])

    def tick(self, is_last: bool) -> None:
        session = self.current
        self._renew_outside_steps(is_sampled=session is None or session.source.wants_timing)
        self.on_tick(is_last)

    def _renew_outside_steps(self, *, is_sampled: bool) -> None:
        """Ops outside any step are grouped by when they ran."""
        self.outside_steps = {
            role: Group(role, is_sampled=is_sampled, is_closed=True) for role in (Role.DECODE, Role.OTHER)
        }
