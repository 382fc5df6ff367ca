"""A stand-in for ttnn, with the part of its interface that the adapter meets. See card.py for what it is not."""

from __future__ import annotations

import enum
from types import SimpleNamespace
from typing import Any, Sequence

from . import decorators, device, graph
from .card import CARD, VARIANT
from .device import Arch, MeshDevice, close_device, synchronize_device
from .tensor import DRAM_MEMORY_CONFIG, DataType, Layout, StorageType, Tensor, width_sharded

__all__ = [
    "DRAM_MEMORY_CONFIG",
    "Arch",
    "DataType",
    "Layout",
    "MeshDevice",
    "StorageType",
    "Tensor",
    "close_device",
    "decorators",
    "device",
    "graph",
    "synchronize_device",
    "width_sharded",
]

_ttnn = SimpleNamespace(get_device_operation_id=lambda: CARD.next_id, graph=graph.EXTENSION)

UnaryOpType = enum.Enum("UnaryOpType", "RELU SILU")
MathFidelity = enum.Enum("MathFidelity", "LoFi HiFi2 HiFi3 HiFi4")
WormholeComputeKernelConfig = SimpleNamespace


class MeshTraceId:
    __hash__ = None

    def __init__(self, number: int) -> None:
        self.number = number

    def __repr__(self) -> str:
        return f"MeshTraceId({self.number})"


def operation(name: str, *micros: int, codes: Sequence[str] = (), **how: bool) -> decorators.FastOperation:
    """An op that launches a program of each duration and code. The keyword `shape` gives its output's."""

    def run(first: Any = None, *_: Any, shape: Sequence[int] | None = None, **keywords: Any) -> Tensor:
        source = first[0] if isinstance(first, list) else first or keywords["input_tensor"]
        mesh = source.device() if source.storage_type() is StorageType.DEVICE else None
        for duration, code in zip(micros if mesh else (), (*codes, *[""] * len(micros))):
            CARD.launch(mesh.get_device_ids(), duration, code, **how)
        keywords.get("meanwhile", lambda: None)()
        return Tensor(shape or source.padded_shape, mesh, source.dtype, source.memory_config())

    return decorators.FastOperation("ttnn." + name, run)


add = operation("add", 20, codes=["BinaryNgDeviceOperation"])
linear = operation("linear", 100, codes=["Matmul"])
silu = operation("silu", 30, codes=["UnaryDeviceOperation"])
reshape = operation("reshape")


def begin_trace_capture(mesh_device: MeshDevice, *, cq_id: int | None = None) -> MeshTraceId:
    return MeshTraceId(CARD.begin_capture())


def end_trace_capture(mesh_device: MeshDevice, trace_id: MeshTraceId, *, cq_id: int | None = None) -> None:
    CARD.end_capture()


def execute_trace(
    mesh_device: MeshDevice, trace_id: MeshTraceId, *, cq_id: int | None = None, blocking: bool = True
) -> None:
    CARD.run(CARD.traces[trace_id.number])
    if blocking:
        CARD.wait()


def release_trace(mesh_device: MeshDevice, trace_id: MeshTraceId) -> None:
    del CARD.traces[trace_id.number]


def record_event(mesh_device: MeshDevice, cq_id: int = 0) -> Any:
    return SimpleNamespace(until=CARD.busy_until)


def event_synchronize(mesh_event: Any) -> None:
    CARD.wait(mesh_event.until)


if VARIANT != "ancient":
    _latest: dict[int, list[Any]] = {}

    def ReadDeviceProfiler(device: MeshDevice) -> None:
        CARD.wait(flush=True)
        _latest.clear()
        _latest.update({chip: CARD.profiled.pop(chip, []) for chip in device.get_device_ids()})

    def get_latest_programs_perf_data() -> dict[int, list[Any]]:
        return dict(_latest)
