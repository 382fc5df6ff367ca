"""The subscription to ttnn's real-time profiler, in either form: one for the process, or one for each mesh."""

from __future__ import annotations

import contextlib
import threading
from typing import Any, Callable, Container

from .._process import warn

_CONSEQUENCE = "so NO ON-CARD TIMES are recorded and its programs count as source_lost"


def chips_of(device: Any) -> frozenset[int] | None:
    return frozenset(device.get_device_ids()) if hasattr(device, "get_device_ids") else None


class Profiler:
    def __init__(self, api: Any, receive: Callable[[Any, Container[int]], None]) -> None:
        self.wants_devices = True
        self.is_inactive = False
        self._warned_of_silence = False
        self._api = api
        self._receive = receive
        self._lock = threading.Lock()
        self._chips: frozenset[int] = frozenset()
        self._subscriptions: list[tuple[Any, ...]] = []

    def subscribe(self, device: Any) -> None:
        """Only once a device is open: before that the profiler is never active. `device` is None when unknown."""
        with self._lock:
            if not self.wants_devices:
                return
            if not hasattr(self._api, "RegisterProgramRealtimeProfilerCallback"):
                self.wants_devices = False
                self._report_inactive(f"this ttnn has no real-time profiler, {_CONSEQUENCE}: use a newer tt-metal")
                return
            chips = chips_of(device) or frozenset()
            if self._chips and chips <= self._chips:
                return
            try:
                active = self._api.IsProgramRealtimeProfilerActive()
            except TypeError:
                if chips:
                    self._add(self._api.IsProgramRealtimeProfilerActive(device), device)
                    self._chips |= chips
            else:
                self.wants_devices = False
                self._add(active)

    def unsubscribe(self) -> None:
        with self._lock:
            self.wants_devices = False
        while self._subscriptions:
            # A closed device may have ended the subscription already.
            with contextlib.suppress(Exception):
                self._api.UnregisterProgramRealtimeProfilerCallback(*self._subscriptions.pop())

    def report_silence(self) -> None:
        if not self._warned_of_silence:
            self._warned_of_silence = True
            warn(f"ttnn's real-time profiler has sent nothing, {_CONSEQUENCE}: take a profile instead")

    def _add(self, active: bool, *mesh: Any) -> None:
        if not active:
            self._report_inactive(
                f"ttnn's real-time profiler is INACTIVE, {_CONSEQUENCE}. The usual cause is Ethernet dispatch: open "
                "the device with DispatchCoreType.WORKER, or take a profile and use 'ttcensus report'"
            )
            return
        # A mesh and its submesh would both report the chips that they share.
        covered = self._chips
        handle = self._api.RegisterProgramRealtimeProfilerCallback(*mesh, lambda batch: self._receive(batch, covered))
        self._subscriptions.append((*mesh, handle))
        self.is_inactive = False

    def _report_inactive(self, message: str) -> None:
        if not self.is_inactive:
            warn(message)
        self.is_inactive = not self._subscriptions
