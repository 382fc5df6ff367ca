from __future__ import annotations

import enum
import itertools
from types import SimpleNamespace
from typing import Any, Callable

from .card import CARD, VARIANT

Arch = enum.Enum("Arch", "WORMHOLE_B0 BLACKHOLE")

_handles = itertools.count()


class MeshDevice:
    def __init__(self, *chips: int) -> None:
        self._chips = chips

    def get_device_ids(self) -> list[int]:
        return list(self._chips)

    def arch(self) -> Arch:
        return Arch.WORMHOLE_B0

    def compute_with_storage_grid_size(self) -> Any:
        return SimpleNamespace(x=8, y=8)


def synchronize_device(device: MeshDevice) -> None:
    CARD.wait(flush=True)


def close_device(device: MeshDevice) -> None:
    CARD.wait(flush=True)


def _register(mesh: MeshDevice | None, callback: Callable[[Any], None]) -> int:
    handle = next(_handles)
    CARD.callbacks[handle] = (callback, mesh and mesh.get_device_ids())
    return handle


if VARIANT == "mesh":
    RegisterProgramRealtimeProfilerCallback = _register

    def UnregisterProgramRealtimeProfilerCallback(mesh_device: MeshDevice, handle: int) -> None:
        del CARD.callbacks[handle]

    def IsProgramRealtimeProfilerActive(mesh_device: MeshDevice) -> bool:
        return True

elif VARIANT != "ancient":

    def RegisterProgramRealtimeProfilerCallback(callback: Callable[[Any], None]) -> int:
        return _register(None, callback)

    def UnregisterProgramRealtimeProfilerCallback(handle: int) -> None:
        del CARD.callbacks[handle]

    def IsProgramRealtimeProfilerActive() -> bool:
        return VARIANT != "inactive"
