"""A mesh's chips: what kind they are, and their numbers on the host."""

from __future__ import annotations

import glob
import os
from typing import Any, Callable

from .._process import Feature

# A remote chip has no device number on the host. Its number is that of the card that reaches it, plus this offset.
_REMOTE_OFFSET = 100

_knowing_kind = Feature("the kind of chip is unknown, so there are no limits until report is given --chip")
_numbering = Feature("chips keep this process's own numbers, which other ranks may share")


def chips_of(device: Any) -> tuple[int, ...]:
    return tuple(device.get_device_ids()) if hasattr(device, "get_device_ids") else (device.id(),)


def spec_of(device: Any) -> str:
    """The chip's keys in a spec."""
    return _knowing_kind.run(_spec, device) or ""


def _spec(device: Any) -> str:
    grid = device.compute_with_storage_grid_size()
    return f"chip={device.arch().name.lower()} chip_cores={grid.x * grid.y}"


def host_numbers() -> Callable[[int], int]:
    """Maps the process's chip numbers, which count its visible chips from 0, to the host's device numbers."""
    listed = os.environ.get("TT_VISIBLE_DEVICES") or os.environ.get("TT_METAL_VISIBLE_DEVICES") or ""
    cards = _numbering.run(lambda: sorted({_card(word.strip()) for word in listed.split(",") if word.strip()})) or []
    if not cards:
        return int
    return lambda chip: cards[chip % len(cards)] + _REMOTE_OFFSET * (chip // len(cards))


def _card(word: str) -> int:
    if word.isdigit():
        return int(word)
    nodes = glob.glob(f"/sys/bus/pci/devices/*{glob.escape(word)}/tenstorrent/tenstorrent!*")
    if len(nodes) != 1:
        raise LookupError(f"{word} in TT_VISIBLE_DEVICES is not one card's number or PCI address")
    return int(nodes[0].rpartition("!")[2])
