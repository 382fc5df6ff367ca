"""Wraps ttnn's ops. A wrapper returns and raises what the real call does.

Describing a call takes tens of microseconds. So a call is recognised by its call site and its tensors' sizes, and only
some repeats are described again. A site whose descriptions have ever differed is described at every call.
"""

from __future__ import annotations

import functools
import inspect
import sys
from threading import get_ident
from typing import Any, Callable, Hashable, NamedTuple

from .._process import Feature
from .describe import Call, TensorInfo, call_of, describe_tensor, inputs_of, programs_of, tensors_in
from .names import Graphs
from .session import Sessions
from .steps import Steps
from .traces import Traces
from .work import Work

_CHECKS_AT_FIRST = 16
_CALLS_BETWEEN_CHECKS = 509
_MAX_REMEMBERED = 50_000
# A model's layers may differ in nothing but the type of their weights.
_WITH_WEIGHTS = frozenset(("ttnn.linear", "ttnn.matmul"))


class _Site:
    """Calls from one call site with tensors of one size. `works` is keyed by (number of programs, output size)."""

    __slots__ = ("checks", "is_steady", "trusted_calls", "works")

    def __init__(self) -> None:
        self.works: dict[Hashable, Work] = {}
        self.trusted_calls = 0
        self.checks = 0
        self.is_steady = True


class _Inspection(NamedTuple):
    """A call's inputs, read before the call could free them. `call` is None if no input is on a device."""

    call: Call | None
    device: Any
    is_graphed: bool = False


class Ops:
    def __init__(
        self, ttnn: Any, sessions: Sessions, steps: Steps, traces: Traces, on_new_site: Callable[[], None]
    ) -> None:
        """`on_new_site` is called for each new call site."""
        self.graphs = Graphs(ttnn)
        self._ttnn = ttnn
        self._sessions = sessions
        self._steps = steps
        self._traces = traces
        self._on_new_site = on_new_site
        self.feature = Feature("ops are no longer counted")
        self._sites: dict[Hashable, _Site] = {}
        self._graphed: dict[Call, list[str]] = {}
        self._works: dict[Hashable, Work] = {}
        self._claimed_id = 0
        self._overlaps = 0
        self.feature.run(self._wrap_all)

    def _wrap_all(self) -> None:
        decorators = self._ttnn.decorators
        self._claimed_id = self._ttnn._ttnn.get_device_operation_id()
        self._wrap(decorators.FastOperation)
        if hasattr(decorators, "Operation"):
            self._wrap(decorators.Operation)

    def _wrap(self, operation_class: Any) -> None:
        real, feature, sites, captures = operation_class.__call__, self.feature, self._sites, self._traces.captures
        sessions, in_flight, next_id = self._sessions, self._sessions.calls_in_flight, self._sessions.next_id
        group_now, tensor, caller = self._steps.group_now, self._ttnn.Tensor, sys._getframe
        size = getattr(tensor, "volume", lambda each: tuple(each.padded_shape))

        # This is the hot path of every op, so it is not split into helper functions.
        @functools.wraps(real)
        def call(operation: Any, /, *arguments: Any, **keywords: Any) -> Any:
            if not feature.works:
                return real(operation, *arguments, **keywords)
            thread, site, inspection = get_ident(), None, None
            try:
                frame, name = caller(1), operation.python_fully_qualified_name
                given = arguments or (*keywords.values(), None)
                first, second = given[0], given[1] if len(given) > 1 else None
                key = (
                    name,
                    id(frame.f_code),
                    frame.f_lasti,
                    size(first) if type(first) is tensor else id(keywords.get("device")),
                    type(second) is tensor and (size(second), name in _WITH_WEIGHTS and second.dtype.value),
                )
                site = sites.get(key) or self._new_site(key)
                site.trusted_calls -= 1
                if site.trusted_calls < 0 or captures:
                    inspection = self._inspect(operation, arguments, keywords, may_graph=True)
                first_id, overlaps, is_outermost = next_id(), self._overlaps, thread not in in_flight
                if is_outermost:
                    in_flight[thread] = first_id
                if len(in_flight) > 1:
                    self._overlaps += 1
            except Exception as error:
                feature.fail(error)
                site = None
            if site is None:
                return real(operation, *arguments, **keywords)
            try:
                result = real(operation, *arguments, **keywords)
                try:
                    last_id = next_id()
                    if inspection is not None:
                        inspection = self._checked(site, inspection)
                    # Otherwise calls nested in this one, or on other threads, have taken ids too.
                    if last_id > first_id >= self._claimed_id and overlaps == self._overlaps:
                        outcome = (last_id - first_id, type(result) is tensor and size(result))
                        work, session = site.works.get(outcome), sessions.current
                        if inspection is not None or work is None or session is None:
                            inspection = inspection or self._inspect(operation, arguments, keywords, may_graph=False)
                            work, session = self._describe(site, inspection, outcome, result), sessions.current
                        if work is not None and session is not None:
                            if captures:
                                self._traces.capture(first_id, work)
                            else:
                                unclaimed = first_id - self._claimed_id
                                unclaimed = unclaimed and min(unclaimed, first_id - self._traces.captured_id)
                                session.feed.launches.append((first_id, work, group_now(thread), unclaimed))
                            self._claimed_id = last_id
                except Exception as error:
                    feature.fail(error)
                return result
            finally:
                if is_outermost:
                    in_flight.pop(thread, None)
                if inspection is not None and inspection.is_graphed:
                    self.graphs.end()

        operation_class.__call__ = call

    def _new_site(self, key: Hashable) -> _Site:
        if len(self._sites) + len(self._works) > _MAX_REMEMBERED:
            self._sites.clear()
            self._graphed.clear()
            self._works.clear()
        self._on_new_site()
        return self._sites.setdefault(key, _Site())

    def _inspect(self, operation: Any, arguments: Any, keywords: dict[str, Any], *, may_graph: bool) -> _Inspection:
        inputs = inputs_of(arguments, keywords)
        device = self._device_of(inputs) or keywords.get("device")
        if device is None and may_graph:
            return _Inspection(None, None)
        if device is not None:
            self._sessions.use(device)
        call = call_of(operation.python_fully_qualified_name, inputs, keywords)
        is_alone = self._sessions.calls_in_flight.keys() <= {get_ident()}
        is_new = may_graph and is_alone and bool(inputs) and call not in self._graphed
        # An op that is written in Python calls others, which get graphs of their own.
        is_composite = not getattr(operation, "is_cpp_operation", True) and inspect.isfunction(operation.function)
        return _Inspection(call, device, is_new and not is_composite and self.graphs.begin(inputs[0]))

    def _checked(self, site: _Site, inspection: _Inspection) -> _Inspection | None:
        site.checks += 1
        site.trusted_calls = _CALLS_BETWEEN_CHECKS if site.is_steady and site.checks >= _CHECKS_AT_FIRST else 0
        if inspection.call is not None and inspection.is_graphed:
            self._graphed[inspection.call] = self.graphs.end()
        return None if inspection.call is None else inspection._replace(is_graphed=False)

    def _describe(self, site: _Site, inspection: _Inspection, outcome: tuple[int, Any], result: Any) -> Work | None:
        tensors = tensors_in((result,))
        device = inspection.device or self._device_of(tensors)
        if inspection.call is None or device is None:
            return None
        mesh = self._sessions.use(device)
        outputs: tuple[TensorInfo, ...] = tuple(map(describe_tensor, tensors))
        graphed = tuple(self._graphed.get(inspection.call, ()))
        identity = (inspection.call, outputs, graphed, outcome[0], mesh.chips)
        if identity not in self._works:
            self._works[identity] = Work(
                programs_of(inspection.call, outputs, graphed, outcome[0], mesh.spec), mesh.chips
            )
        work = self._works[identity]
        if site.works.setdefault(outcome, work) is not work:
            site.is_steady, site.trusted_calls = False, 0
        return work

    def _device_of(self, tensors: list[Any]) -> Any:
        """Asking a tensor on the host, or a freed one, for its device throws, which takes most of a millisecond."""
        for tensor in tensors:
            is_on_host = hasattr(tensor, "storage_type") and "HOST" in str(tensor.storage_type())
            if not is_on_host and getattr(tensor, "is_allocated", lambda: True)():
                return tensor.device()
        return None
