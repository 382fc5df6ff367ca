"""As in newer releases, the public calls wrap those of the extension, and log a warning."""

from __future__ import annotations

import enum
import sys
from types import SimpleNamespace
from typing import Any

from .card import CARD

RunMode = enum.Enum("RunMode", "NORMAL NO_DISPATCH")


def _begin(run_mode: RunMode) -> None:
    CARD.graph = [{"node_type": "capture_start", "params": {}}]


def begin_graph_capture(run_mode: RunMode) -> None:
    print("WARNING: a graph is being captured in fast mode", file=sys.stderr)
    _begin(run_mode)


def end_graph_capture() -> list[dict[str, Any]] | None:
    nodes, CARD.graph = CARD.graph, None
    return nodes


EXTENSION = SimpleNamespace(RunMode=RunMode, begin_graph_capture=_begin, end_graph_capture=end_graph_capture)
