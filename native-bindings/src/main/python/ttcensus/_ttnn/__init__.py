"""On-card times from ttnn's real-time profiler, joined to the ops that Python launched.

::

    the program's calls --> calls.py -----> plan.py --+
                                                      +--> join.py --> sink.py --> the probe
    the profiler's thread -> profiler.py -> inbox.py -+

The program's threads and the profiler's only append to queues. The thread in feed.py does the rest.
"""

from __future__ import annotations

import importlib

from .._process import describe, is_disabled, warn

_tried: dict[str, object] = {}


def watch_ttnn() -> None:
    """Feeds the card's own time for each ttnn op to the census. Call it before the first op; again does nothing."""
    if is_disabled():
        return
    try:
        ttnn = importlib.import_module("ttnn")
        mine = object()
        if _tried.setdefault("ttnn", mine) is mine:
            from .calls import Watcher

            Watcher(ttnn).install()
    except Exception as error:
        warn(f"not watching ttnn: {describe(error)}")
