"""Steps and requests that a program marks itself."""

from __future__ import annotations

import contextlib
from typing import TYPE_CHECKING, ContextManager, Iterator

from . import _host
from ._library import SpanStorage, c_count
from ._naming import Role
from ._process import Feature
from ._serving import link
from ._ttnn import watched_steps

if TYPE_CHECKING:
    from ._ttnn.steps import Steps

_marking = Feature("steps are no longer counted")
_stating = Feature("requests are no longer counted")


def decode_step(tokens: int, context: float | None = None) -> ContextManager[None]:
    """One step, in a ``with`` block that ends once its result is read. If the block raises, it is a failed step.

    ``context`` is the users' mean position.
    """
    return _mark(Role.DECODE, tokens, context)


def prefill(tokens: int) -> ContextManager[None]:
    """The ops and the time of a ``with`` block count under the workload ``NAME-prefill``."""
    return _mark(Role.PREFILL, tokens, None)


def requests(running: int, queued: int) -> None:
    """From now on there are this many users, and this many requests without a first token.

    The end of each decode step delivers to those users. Under a vLLM engine, which knows this, the call does nothing.
    """
    counts = _stating.run(lambda: (c_count("running", running), c_count("queued", queued)))
    if counts is not None and link.following() is None:
        steps = _steps_on_card()
        if steps is None:
            _host.named_probe().set_requests(*counts)
        else:
            _stating.run(steps.requests.state, *counts)


def _steps_on_card() -> Steps | None:
    """A program that imports ttnn may still time only work of its own."""
    steps = watched_steps()
    return steps if steps is not None and (steps.has_device() or not _host.is_in_use()) else None


@contextlib.contextmanager
def _mark(role: Role, tokens: int, context: float | None) -> Iterator[None]:
    figures = _marking.run(lambda: (c_count("tokens", tokens), -1.0 if context is None else float(context)))
    steps = _steps_on_card()
    with contextlib.ExitStack() as stack:
        if figures is not None:
            if role is Role.PREFILL and (steps is None or _host.is_in_use()):
                stack.enter_context(_host.prefill_workload())
            stack.enter_context(steps.marked(role, *figures) if steps else _host_step(*figures))
        yield


@contextlib.contextmanager
def _host_step(tokens: int, context: float) -> Iterator[None]:
    probe, span = _host.named_probe(), SpanStorage()
    probe.step_begin(span)
    try:
        yield
        probe.step_end(span, _host.own_tokens(tokens), context, -1.0)
    except Exception:
        probe.fail(span)
        link.note_failure()
        raise
    finally:
        probe.cancel(span)
