"""Puts the parts together, and wraps ttnn's functions. A wrapper returns and raises what the real call does."""

from __future__ import annotations

import atexit
import functools
import os
import sys
from typing import Any, Callable

from .._process import Feature
from .chips import chips_of
from .device_profiler import DeviceProfiler
from .discovery import Discovery
from .generators import Generators
from .ops import Ops
from .pattern import Pattern
from .session import Sessions
from .steps import Steps
from .traces import Traces
from .waits import Waits

_OPENERS = ("open_device", "open_mesh_device")
_CLOSERS = ("close_device", "close_mesh_device", "CloseDevice", "CloseDevices")
_NAMED = ("mesh_device", "device", "trace_id", "mesh_event")


class Watcher:
    def __init__(self, ttnn: Any) -> None:
        if not hasattr(ttnn, "Tensor"):
            raise ImportError("it has no Tensor")
        self._sessions, self._waits = Sessions(ttnn), Waits()
        self.steps = Steps(self._sessions, self._waits)
        self._pattern = Pattern(self._waits)
        self._discovery = Discovery(Generators(self._sessions, self.steps, self._waits).wrap, self.steps)
        self._traces = Traces(self._sessions, self.steps, self._pattern, self._discovery.check_callers)
        self._ops = Ops(ttnn, self._sessions, self.steps, self._traces, self._discovery.check_callers)
        self._tracing = Feature("the ops of traces are no longer counted")
        self._has_traces = False
        self._sessions.on_tick = self._tick
        self._tracing.run(self._wrap_traces, ttnn)
        self._tracing.run(self._wrap_devices, ttnn)
        Feature("the time spent waiting for the card is unknown").run(self._wrap_waits, ttnn)
        self.steps.feature.run(self._discovery.start)
        os.register_at_fork(after_in_child=self._forked)
        # A callback that outlived the interpreter would crash the process.
        atexit.register(self._exiting)

    def _wrap_traces(self, ttnn: Any) -> None:
        self._wrap(ttnn, "begin_trace_capture", after=self._traces.began_capture)
        self._wrap(ttnn, "end_trace_capture", after=self._traces.ended_capture)
        self._wrap_wait(ttnn, "execute_trace", lambda _, keywords: keywords.get("blocking", True))
        self._wrap(ttnn, "execute_trace", before=self._traces.executing)
        self._wrap(ttnn, "release_trace", after=self._traces.released)
        if not hasattr(ttnn, "execute_trace"):
            raise AttributeError("this ttnn has no execute_trace")

    def _wrap_devices(self, ttnn: Any) -> None:
        for module in (ttnn, getattr(ttnn, "device", None)):
            for name in _OPENERS:
                self._wrap(module, name, after=lambda device, *_: self._sessions.use(device))
            for name in _CLOSERS:
                self._wrap(module, name, before=self._closing, after=self._closed)
            self._wrap(module, "ReadDeviceProfiler", after=self._profiler_was_read)
        graphs, graph = self._ops.graphs, getattr(ttnn, "graph", None)
        self._wrap(graph, "begin_graph_capture", after=lambda *_: graphs.count_other(1))
        self._wrap(graph, "end_graph_capture", after=lambda *_: graphs.count_other(-1))

    def _wrap_waits(self, ttnn: Any) -> None:
        def blocks(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
            return keywords.get("blocking", arguments[1] if len(arguments) > 1 else True) is not False

        def reads(arguments: tuple[Any, ...], keywords: dict[str, Any]) -> bool:
            storage = getattr(arguments[0], "storage_type", None) if arguments else None
            return blocks(arguments, keywords) and (storage is None or "HOST" not in str(storage()))

        self._wrap_wait(ttnn, "synchronize_device", lambda *_: True)
        self._wrap_wait(ttnn, "event_synchronize", lambda *_: True, takes_event=True)
        self._wrap_wait(ttnn.Tensor, "cpu", reads)
        for name in ("from_device", "to_torch"):
            operation = getattr(ttnn, name, None)
            owner, attribute = (operation, "function") if hasattr(operation, "function") else (ttnn, name)
            self._wrap_wait(owner, attribute, reads)

    def _wrap(
        self, owner: Any, name: str, before: Callable[..., Any] | None = None, after: Callable[..., Any] | None = None
    ) -> None:
        if not hasattr(owner, name):
            return
        real, feature = getattr(owner, name), self._tracing

        @functools.wraps(real, updated=())
        def call(*arguments: Any, **keywords: Any) -> Any:
            given = (*arguments, *(keywords[key] for key in _NAMED if key in keywords))
            if before is not None:
                feature.run(before, *given)
            result = real(*arguments, **keywords)
            if after is not None:
                feature.run(after, result, *given)
            return result

        setattr(owner, name, call)

    def _wrap_wait(self, owner: Any, name: str, blocks: Callable[..., Any], *, takes_event: bool = False) -> None:
        if not hasattr(owner, name):
            return
        real, steps, waits = getattr(owner, name), self.steps, self._waits

        @functools.wraps(real, updated=())
        def call(*arguments: Any, **keywords: Any) -> Any:
            if not steps.feature.run(blocks, arguments, keywords):
                return real(*arguments, **keywords)
            try:
                with waits:
                    result = real(*arguments, **keywords)
            except Exception:
                if not steps.is_in_call():
                    steps.feature.run(steps.fail)
                raise
            if not waits.any_open() or takes_event:
                steps.feature.run(steps.saw_wait, (*arguments, *keywords.values())[0] if takes_event else None)
            return result

        setattr(owner, name, call)

    def _profiler(self) -> DeviceProfiler | None:
        session = self._sessions.current
        return session.source if session is not None and isinstance(session.source, DeviceProfiler) else None

    def _profiler_was_read(self, *_: Any) -> None:
        profiler = self._profiler()
        if profiler is not None and not profiler.is_reading:
            profiler.program_has_read()

    def _closing(self, device: Any = None, *_: Any) -> None:
        closed = frozenset(chips_of(device)) if hasattr(device, "get_device_ids") else None
        self._has_traces = self._traces.forget(closed)
        self._read_profiler(closed)

    def _read_profiler(self, closed: frozenset[int] | None) -> None:
        profiler = self._profiler()
        if profiler is not None:
            self._pattern.close_if_idle(is_final=True)
            profiler.closing()
            profiler.forget(closed)

    def _closed(self, *_: Any) -> None:
        # Another device may still be running its traces.
        if not self._has_traces:
            self._sessions.finish()

    def _tick(self, is_last: bool) -> None:
        self._pattern.close_if_idle(is_final=is_last)
        self.steps.feature.run(lambda: self.steps.end_abandoned(is_final=is_last))

    def _exiting(self) -> None:
        # A failing program's card may be hung, and reading its profiler would then never return.
        if not hasattr(sys, "last_value") and not self.steps.any_unfinished():
            self._read_profiler(None)
        self._sessions.finish()
        self._ops.feature.works = self._tracing.works = self.steps.feature.works = False

    def _forked(self) -> None:
        self._sessions.reset()
        self._waits.reset()
        self.steps.reset()
        self._pattern.reset()
        self._traces.forget(None)
