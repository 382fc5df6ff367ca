"""A mesh's chips, and what kind they are."""

from __future__ import annotations

from typing import Any

from .._process import Feature

_knowing_kind = Feature("the kind of chip is unknown, so there are no limits until report is given --chip")


def chips_of(device: Any) -> tuple[int, ...]:
    return tuple(device.get_device_ids()) if hasattr(device, "get_device_ids") else (device.id(),)


def spec_of(device: Any) -> str:
    """The chip's keys in a spec."""
    return _knowing_kind.run(_spec, device) or ""


def _spec(device: Any) -> str:
    grid = device.compute_with_storage_grid_size()
    return f"chip={device.arch().name.lower()} chip_cores={grid.x * grid.y}"
