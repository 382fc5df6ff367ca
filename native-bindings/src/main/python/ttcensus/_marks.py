"""Steps that a program marks itself."""

from __future__ import annotations

import contextlib
from typing import ContextManager, Iterator

from . import _host
from ._library import SpanStorage, c_count
from ._naming import Role
from ._process import Feature
from ._ttnn import watched_steps

_marking = Feature("steps are no longer counted")


def decode_step(tokens: int, context: float | None = None) -> ContextManager[None]:
    """One step, in a ``with`` block that ends once its result is read. ``context`` is the users' mean position."""
    return _mark(Role.DECODE, tokens, context)


def prefill(tokens: int) -> ContextManager[None]:
    """The ops and the time of a ``with`` block count under the workload ``NAME-prefill``."""
    return _mark(Role.PREFILL, tokens, None)


@contextlib.contextmanager
def _mark(role: Role, tokens: int, context: float | None) -> Iterator[None]:
    figures = _marking.run(lambda: (c_count("tokens", tokens), -1.0 if context is None else float(context)))
    steps = watched_steps()
    with contextlib.ExitStack() as stack:
        if figures is not None:
            # A program that imports ttnn may still time only work of its own.
            on_card = steps is not None and (steps.has_device() or not _host.is_in_use())
            if role is Role.PREFILL and (not on_card or _host.is_in_use()):
                stack.enter_context(_host.prefill_workload())
            stack.enter_context(steps.marked(role, *figures) if steps and on_card else _host_step(*figures))
        yield


@contextlib.contextmanager
def _host_step(tokens: int, context: float) -> Iterator[None]:
    probe, span = _host.named_probe(), SpanStorage()
    probe.step_begin(span)
    try:
        yield
        probe.step_end(span, tokens, context, -1.0)
    finally:
        probe.cancel(span)
