"""A stand-in for ttnn, with the part of its interface that the adapter meets. See card.py for what it is not."""

from __future__ import annotations

import enum
from types import SimpleNamespace
from typing import Any, Sequence

from . import decorators, device
from .card import CARD
from .device import MeshDevice, close_device, synchronize_device

__all__ = ["MeshDevice", "close_device", "decorators", "device", "synchronize_device"]

_ttnn = SimpleNamespace(get_device_operation_id=lambda: CARD.next_id)

UnaryOpType = enum.Enum("UnaryOpType", "RELU SILU")


class Tensor:
    def __init__(self, padded_shape: Sequence[int], mesh: MeshDevice | None) -> None:
        self.padded_shape = padded_shape
        self._mesh = mesh

    def device(self) -> MeshDevice | None:
        return self._mesh


class MeshTraceId:
    def __init__(self, number: int) -> None:
        self.number = number

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MeshTraceId) and other.number == self.number

    def __repr__(self) -> str:
        return f"MeshTraceId({self.number})"


def operation(name: str, *micros: int) -> decorators.FastOperation:
    """An op that launches a program of each duration. The keyword `shape` gives its output's."""

    def run(first: Any = None, *_: Any, shape: Sequence[int] | None = None, **keywords: Any) -> Tensor:
        source = first[0] if isinstance(first, list) else first or keywords["input_tensor"]
        for duration in micros:
            CARD.launch(source.device().get_device_ids(), duration)
        keywords.get("meanwhile", lambda: None)()
        return Tensor(shape or source.padded_shape, source.device())

    return decorators.FastOperation("ttnn." + name, run)


add = operation("add", 20)
linear = operation("linear", 100)
silu = operation("silu", 30)
reshape = operation("reshape")


def begin_trace_capture(mesh_device: MeshDevice, *, cq_id: int | None = None) -> MeshTraceId:
    return MeshTraceId(CARD.begin_capture())


def end_trace_capture(mesh_device: MeshDevice, trace_id: MeshTraceId, *, cq_id: int | None = None) -> None:
    CARD.end_capture()


def execute_trace(
    mesh_device: MeshDevice, trace_id: MeshTraceId, *, cq_id: int | None = None, blocking: bool = True
) -> None:
    for program in CARD.traces[trace_id.number]:
        CARD.run(*program)
    if blocking:
        CARD.deliver()


def release_trace(mesh_device: MeshDevice, trace_id: MeshTraceId) -> None:
    del CARD.traces[trace_id.number]
