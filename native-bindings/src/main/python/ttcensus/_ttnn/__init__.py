"""Steps, ops and on-card times of a program that uses ttnn.

::

    generators.py --> steps.py ----------------------------------------------> sink.py --> the probe
    ops.py, traces.py --> (launches, by step) --> feed.py --> join.py ---------^
    realtime.py or device_profiler.py --> (records) --^

Every op that runs is counted once, with its time if a record came for it. The program's threads and the profiler's
only append to queues, and the thread in feed.py does the rest.
"""

from __future__ import annotations

import importlib
from typing import TYPE_CHECKING

from .._process import describe, is_disabled, warn

if TYPE_CHECKING:
    from .steps import Steps

_tried: dict[str, object] = {}
_steps: list[Steps] = []


def watch_ttnn() -> None:
    """Feeds ttnn's ops, and a generator's steps, to the census. Call it before the first op. Later calls do nothing."""
    if is_disabled():
        return
    try:
        ttnn = importlib.import_module("ttnn")
        mine = object()
        if _tried.setdefault("ttnn", mine) is mine:
            from .watcher import Watcher

            _steps.append(Watcher(ttnn).steps)
    except Exception as error:
        warn(f"not watching ttnn: {describe(error)}")


def watched_steps() -> Steps | None:
    return _steps[0] if _steps else None
