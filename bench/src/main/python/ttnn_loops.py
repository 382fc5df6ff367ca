"""Loops of ttnn's calls, on request. The operations and tensors are real, and the card's part is left out.

With the argument "hooked" the adapter watches them. Each answer is the seconds of CPU that all threads have used.
"""

from __future__ import annotations

import dataclasses
import sys
import time
from types import SimpleNamespace
from typing import Any, Callable

import torch
import ttcensus
import ttnn

CHIPS, PROGRAMS, STEP_SECONDS, TICKS = 32, 1500, 0.02, 10_000

callbacks: list[Callable[[Any], None]] = []
for left_out in ("begin_trace_capture", "end_trace_capture", "execute_trace", "synchronize_device"):
    setattr(ttnn, left_out, lambda *_, **__: 0)
if "realtime" in sys.argv:
    ttnn.device.RegisterProgramRealtimeProfilerCallback = callbacks.append
    ttnn.device.IsProgramRealtimeProfilerActive = lambda: True


def launch(first: Any, *_: Any, **__: Any) -> Any:
    ttnn._ttnn.fetch_and_increment_device_operation_id()
    return first


def mesh_of(chips: int) -> Any:
    numbers, grid, arch = list(range(chips)), ttnn.CoreCoord(8, 8), ttnn.device.Arch.WORMHOLE_B0
    return SimpleNamespace(
        get_device_ids=lambda: numbers, arch=lambda: arch, compute_with_storage_grid_size=lambda: grid
    )


class Generator:
    def decode_forward(self, tokens: Any, start_pos: Any, batch: Any = None) -> None:
        ttnn.execute_trace(galaxy, trace, blocking=False)
        for callback in callbacks if batch else ():
            callback(batch)
        ttnn.synchronize_device(galaxy)


if "hooked" in sys.argv:
    ttcensus.watch_ttnn()
chip, galaxy = mesh_of(1), mesh_of(CHIPS)
linear = dataclasses.replace(ttnn.linear, function=launch)
tensors = [ttnn.from_torch(torch.zeros(32, 32 * n), ttnn.bfloat16, layout=ttnn.TILE_LAYOUT) for n in range(1, 51)]
positions = torch.arange(32)
trace, first_id = ttnn.begin_trace_capture(galaxy), ttnn._ttnn.get_device_operation_id()
for index in range(PROGRAMS):
    linear(tensors[index % 50], tensors[0], device=galaxy)
ttnn.end_trace_capture(galaxy, trace)


def eager(count: int) -> None:
    for _ in range(count):
        linear(tensors[0], tensors[1], device=chip)


def host(count: int) -> None:
    for _ in range(count):
        ttnn.to_layout(tensors[0], ttnn.TILE_LAYOUT)


def steps(count: int) -> None:
    for _ in range(count):
        Generator().decode_forward(positions, positions)


def paced(count: int) -> None:
    start = time.monotonic()
    for step in range(count):
        Generator().decode_forward(positions, positions, SimpleNamespace(records=records, dropped=0))
        time.sleep(max(0, start + (step + 1) * STEP_SECONDS - time.monotonic()))


records = [
    SimpleNamespace(
        runtime_id=first_id + index,
        chip_id=number,
        start_timestamp=index * TICKS,
        end_timestamp=(index + 1) * TICKS,
        frequency=1.0,
    )
    for index in range(PROGRAMS if "realtime" in sys.argv else 0)
    for number in range(CHIPS)
]
print("ready", flush=True)
for line in sys.stdin:
    name, times = line.split()
    began = time.process_time()
    globals()[name](int(times))
    # The adapter's thread processes the launches a little later.
    time.sleep(0.05)
    print(time.process_time() - began, flush=True)
