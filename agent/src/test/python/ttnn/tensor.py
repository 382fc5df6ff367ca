from __future__ import annotations

import enum
import math
from types import SimpleNamespace
from typing import Any, NamedTuple, Sequence

from .card import CARD

DataType = enum.Enum("DataType", "BFLOAT16 BFLOAT8_B BFLOAT4_B")
Layout = enum.Enum("Layout", "ROW_MAJOR TILE")
StorageType = enum.Enum("StorageType", "HOST DEVICE")
BufferType = enum.Enum("BufferType", "DRAM L1")
TensorMemoryLayout = enum.Enum("TensorMemoryLayout", "INTERLEAVED WIDTH_SHARDED")


class MemoryConfig(NamedTuple):
    memory_layout: TensorMemoryLayout
    buffer_type: BufferType
    shard_spec: Any = None


DRAM_MEMORY_CONFIG = MemoryConfig(TensorMemoryLayout.INTERLEAVED, BufferType.DRAM)


def width_sharded(cores: int) -> MemoryConfig:
    grid = SimpleNamespace(num_cores=lambda: cores)
    return MemoryConfig(TensorMemoryLayout.WIDTH_SHARDED, BufferType.L1, SimpleNamespace(grid=grid))


class Tensor:
    def __init__(
        self,
        padded_shape: Sequence[int],
        mesh: Any,
        dtype: DataType = DataType.BFLOAT16,
        memory: MemoryConfig = DRAM_MEMORY_CONFIG,
    ) -> None:
        self.padded_shape = padded_shape
        self.shape = padded_shape
        self.dtype = dtype
        self.layout = Layout.TILE
        self._mesh = mesh
        self._memory = memory

    def volume(self) -> int:
        return math.prod(self.padded_shape)

    def memory_config(self) -> MemoryConfig:
        return self._memory

    def storage_type(self) -> StorageType:
        return StorageType.HOST if self._mesh is None else StorageType.DEVICE

    def device(self) -> Any:
        if self._mesh is None:
            raise RuntimeError("a tensor on the host has no device")
        return self._mesh

    def cpu(self, blocking: bool = True) -> Tensor:
        if blocking and self._mesh is not None:
            CARD.wait()
        return Tensor(self.padded_shape, None, self.dtype)
