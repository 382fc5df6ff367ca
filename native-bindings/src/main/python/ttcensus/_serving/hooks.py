"""Wraps vLLM V1's engine. A wrapper returns and raises what the real call does.

The scheduler is wrapped as an instance, at its first request. Its class would be the wrong place: subclasses override
the methods, and a coordinator of lanes calls them once for each lane.
"""

from __future__ import annotations

import functools
import sys
import time
import traceback
from typing import Any, Callable

from .._process import Feature, is_disabled
from . import link
from .engine import Engine

_following = Feature("vLLM's engine is not followed, so tokens and latency come from the model's calls alone")
_linking = Feature("a vLLM worker in another process will count its tokens too")


def follow_engines(core: Any) -> None:
    """`core` is the module of vLLM's EngineCore. Later calls do nothing."""
    if not is_disabled():
        _following.run(_wrap_class, core)


def _wrap_class(core: Any) -> None:
    engine_class = core.EngineCore
    real_init, real_add = engine_class.__init__, engine_class.add_request
    if hasattr(real_add, "_ttcensus"):
        return

    @functools.wraps(real_init)
    def initialize(engine: Any, /, *arguments: Any, **keywords: Any) -> None:
        _linking.run(link.create)
        real_init(engine, *arguments, **keywords)

    @functools.wraps(real_add)
    def add_request(engine: Any, /, *arguments: Any, **keywords: Any) -> Any:
        result = real_add(engine, *arguments, **keywords)
        follower = _following.run(_follower_of, engine)
        if follower is not None:
            _run(follower, follower.added, arguments[0] if arguments else keywords.get("request"))
        return result

    add_request._ttcensus = True  # type: ignore[attr-defined]
    engine_class.__init__, engine_class.add_request = initialize, add_request
    # vLLM loads its plugins inside this constructor, before it starts the workers.
    code = getattr(getattr(real_init, "__wrapped__", real_init), "__code__", None)
    if any(frame.f_code is code for frame, _ in traceback.walk_stack(sys._getframe())):
        _linking.run(link.create)


def _run(follower: Engine, action: Callable[..., None], *arguments: Any) -> None:
    if _following.works:
        _following.run(action, *arguments)
        if not _following.works:
            follower.stop()


def _follower_of(engine: Any) -> Engine:
    scheduler = engine.scheduler
    known: Engine | None = vars(scheduler).get("_ttcensus")
    if known is not None:
        return known
    real_schedule, real_update = scheduler.schedule, scheduler.update_from_output
    model = getattr(getattr(getattr(engine, "vllm_config", None), "model_config", None), "model", "")
    follower = Engine(link.own() or link.create(), str(model), scheduler.has_unfinished_requests)

    @functools.wraps(real_schedule)
    def schedule(*arguments: Any, **keywords: Any) -> Any:
        plan = real_schedule(*arguments, **keywords)
        _run(follower, follower.scheduled, plan)
        return plan

    @functools.wraps(real_update)
    def update_from_output(*arguments: Any, **keywords: Any) -> Any:
        ended = time.monotonic()
        outputs = real_update(*arguments, **keywords)
        _run(
            follower, follower.updated, arguments[0] if arguments else keywords.get("scheduler_output"), outputs, ended
        )
        return outputs

    scheduler.schedule, scheduler.update_from_output, scheduler._ttcensus = schedule, update_from_output, follower
    for name in ("step", "step_fn"):
        if callable(getattr(engine, name, None)):
            setattr(engine, name, _failure_counter(follower, getattr(engine, name)))
    return follower


def _failure_counter(follower: Engine, real: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(real)
    def step(*arguments: Any, **keywords: Any) -> Any:
        try:
            return real(*arguments, **keywords)
        except Exception:
            _run(follower, follower.failed)
            raise

    return step
