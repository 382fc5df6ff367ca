"""Steps that a program marks itself."""

from __future__ import annotations

import contextlib
from typing import ContextManager, Iterator

from . import _host
from ._library import SpanStorage, c_count
from ._process import Feature
from ._ttnn import watched_steps
from ._ttnn.work import Kind

_marking = Feature("steps are no longer counted")


def decode_step(tokens: int, context: float | None = None) -> ContextManager[None]:
    """One step, in a ``with`` block that ends once its result is read. ``context`` is the users' mean position."""
    return _mark(Kind.DECODE, tokens, context)


def prefill(tokens: int) -> ContextManager[None]:
    """The ops and the time of a ``with`` block count under the workload ``NAME-prefill``."""
    return _mark(Kind.PREFILL, tokens, None)


@contextlib.contextmanager
def _mark(kind: Kind, tokens: int, context: float | None) -> Iterator[None]:
    figures = _marking.run(lambda: (c_count("tokens", tokens), -1.0 if context is None else float(context)))
    steps = watched_steps()
    with contextlib.ExitStack() as stack:
        if figures is not None:
            # A program that imports ttnn may still time only work of its own.
            on_card = steps is not None and (steps.has_device() or _host.workload() is None)
            if kind is Kind.PREFILL and (not on_card or _host.workload() is not None):
                stack.enter_context(_host_prefill())
            stack.enter_context(steps.marked(kind, *figures) if steps and on_card else _host_step(*figures))
        yield


@contextlib.contextmanager
def _host_prefill() -> Iterator[None]:
    _host.named_probe()
    name = _host.workload()
    switched = name is not None and not name.endswith(Kind.PREFILL.value)
    if name is not None and switched:
        _host.set_workload(name + Kind.PREFILL.value)
    try:
        yield
    finally:
        if name is not None and switched:
            _host.set_workload(name)


@contextlib.contextmanager
def _host_step(tokens: int, context: float) -> Iterator[None]:
    probe, span = _host.named_probe(), SpanStorage()
    probe.step_begin(span)
    try:
        yield
        probe.step_end(span, tokens, context, -1.0)
    finally:
        probe.cancel(span)
