"""Wraps ttnn's ops, trace calls and closing of devices. A wrapper returns and raises what the real call does."""

from __future__ import annotations

import atexit
import functools
import os
import threading
from typing import Any, Callable, Hashable

from .._process import describe, warn
from .feed import Feed
from .profiler import chips_of
from .rows import first_tensor, row_of

_CLOSERS = ("close_device", "close_mesh_device", "CloseDevice", "CloseDevices")


class Watcher:
    def __init__(self, ttnn: Any) -> None:
        self._ttnn = ttnn
        self._next_id: Callable[[], int] = ttnn._ttnn.get_device_operation_id
        self._off = False
        self._reset()

    def _reset(self) -> None:
        """Also in a forked child, which has neither the parent's threads nor its devices."""
        self._lock = threading.RLock()
        self._feed: Feed | None = None
        self._chips_with_traces: set[int] = set()
        self._calls_in_flight: dict[int, int] = {}
        self._overlaps = 0

    def install(self) -> None:
        ttnn = self._ttnn
        self._wrap_operations(ttnn.decorators.FastOperation)
        if hasattr(ttnn.decorators, "Operation"):
            self._wrap_operations(ttnn.decorators.Operation)
        self._wrap(ttnn, "begin_trace_capture", after=self._began_capture)
        self._wrap(ttnn, "end_trace_capture", after=self._ended_capture)
        # Before, because a blocking run's records arrive while the call lasts.
        self._wrap(ttnn, "execute_trace", before=self._executing)
        self._wrap(ttnn, "release_trace", after=self._released)
        for module in (ttnn, ttnn.device):
            for name in _CLOSERS:
                self._wrap(module, name, before=self._closing, after=self._closed)
        os.register_at_fork(after_in_child=self._reset)
        # A callback that outlived the interpreter would crash the process.
        atexit.register(self._guarded, self._finish_at_exit)

    def _fail(self, error: Exception) -> None:
        was_off, self._off = self._off, True
        feed = self._feed
        if feed is not None:
            feed.abandon()
        if not was_off:
            warn(f"no longer watching ttnn: {describe(error)}")

    def _guarded(self, action: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return action(*arguments)
        except Exception as error:
            self._fail(error)
            return None

    def _feed_for(self, device: Any) -> Feed:
        feed = self._feed
        if feed is None:
            with self._lock:
                feed = self._feed = self._feed or Feed(
                    self._ttnn.device, self._next_id, self._calls_in_flight, self._fail
                )
        if feed.profiler.wants_devices:
            feed.profiler.subscribe(device)
        return feed

    def _finish(self) -> None:
        with self._lock:
            feed, self._feed = self._feed, None
            self._chips_with_traces.clear()
        if feed is not None:
            feed.finish()

    def _finish_at_exit(self) -> None:
        try:
            self._finish()
        finally:
            self._off = True

    def _wrap_operations(self, operation_class: Any) -> None:
        real = operation_class.__call__

        @functools.wraps(real)
        def call(operation: Any, /, *arguments: Any, **keywords: Any) -> Any:
            if self._off:
                return real(operation, *arguments, **keywords)
            in_flight, thread = self._calls_in_flight, threading.get_ident()
            outermost = thread not in in_flight
            try:
                entered = self._guarded(self._enter, thread, arguments, keywords)
                result = real(operation, *arguments, **keywords)
                if not self._off:
                    self._guarded(self._leave, operation, entered, keywords, result)
                return result
            finally:
                if outermost:
                    in_flight.pop(thread, None)

        operation_class.__call__ = call

    def _enter(self, thread: int, arguments: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, int, int]:
        source = first_tensor(arguments, keywords)
        if self._feed is None or self._feed.profiler.wants_devices:
            device = keywords.get("device") or _device_of(source)
            if device is not None:
                self._feed_for(device)
        first_id, overlaps = self._next_id(), self._overlaps
        self._calls_in_flight.setdefault(thread, first_id)
        if len(self._calls_in_flight) > 1:
            self._overlaps += 1
        return source, first_id, overlaps

    def _leave(self, operation: Any, entered: tuple[Any, int, int], keywords: dict[str, Any], result: Any) -> None:
        source, first_id, overlaps = entered
        next_id = self._next_id()
        if next_id > first_id:
            feed = self._feed or self._feed_for(_device_of(result))
            # The ids come from one counter, so calls that overlap on two threads cannot tell whose is whose.
            if overlaps == self._overlaps:
                row = row_of(operation.python_fully_qualified_name, source, keywords, result)
                feed.enqueue(feed.planner.called, first_id, next_id, row)

    def _wrap(
        self,
        module: Any,
        name: str,
        before: Callable[..., None] | None = None,
        after: Callable[..., None] | None = None,
    ) -> None:
        if not hasattr(module, name):
            return
        real = getattr(module, name)

        @functools.wraps(real, updated=())
        def call(*arguments: Any, **keywords: Any) -> Any:
            given = (*arguments, *(keywords[key] for key in ("mesh_device", "device", "trace_id") if key in keywords))
            if before is not None and not self._off:
                self._guarded(before, *given)
            result = real(*arguments, **keywords)
            if after is not None and not self._off:
                self._guarded(after, result, *given)
            return result

        setattr(module, name, call)

    def _began_capture(self, trace_id: Any, device: Any, *_: Any) -> None:
        feed = self._feed_for(device)
        self._chips_with_traces.update(chips_of(device) or ())
        feed.enqueue(feed.planner.begin_capture, self._next_id(), _trace_key(device, trace_id))

    def _ended_capture(self, _result: Any, device: Any, trace_id: Any, *_: Any) -> None:
        feed = self._feed_for(device)
        feed.enqueue(feed.planner.end_capture, self._next_id(), _trace_key(device, trace_id), chips_of(device))

    def _executing(self, device: Any = None, trace_id: Any = None, *_: Any) -> None:
        if trace_id is not None:
            feed = self._feed_for(device)
            feed.enqueue(feed.planner.execute, self._next_id(), _trace_key(device, trace_id))

    def _released(self, _result: Any, device: Any, trace_id: Any, *_: Any) -> None:
        feed = self._feed
        if feed is not None:
            feed.enqueue(feed.planner.release, _trace_key(device, trace_id))

    def _closing(self, device: Any = None, *_: Any) -> None:
        if self._chips_with_traces:
            self._chips_with_traces -= chips_of(device) or set(self._chips_with_traces)

    def _closed(self, *_: Any) -> None:
        # Finishing forgets every trace, which another device may still be running.
        if not self._chips_with_traces:
            self._finish()


def _device_of(tensor: Any) -> Any:
    """None for a tensor that is on the host or has been deallocated."""
    try:
        return tensor.device() if hasattr(tensor, "padded_shape") else None
    except (AttributeError, RuntimeError):
        return None


def _trace_key(device: Any, trace_id: Any) -> Hashable:
    """By value, because a MeshTraceId cannot be hashed, and each mesh may number its own."""
    return chips_of(device), repr(trace_id)
