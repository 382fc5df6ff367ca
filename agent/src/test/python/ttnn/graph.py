from __future__ import annotations

import enum
from typing import Any

from .card import CARD

RunMode = enum.Enum("RunMode", "NORMAL NO_DISPATCH")


def begin_graph_capture(run_mode: RunMode) -> None:
    CARD.graph = [{"node_type": "capture_start", "params": {}}]


def end_graph_capture() -> list[dict[str, Any]] | None:
    nodes, CARD.graph = CARD.graph, None
    return nodes
