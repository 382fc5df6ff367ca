"""A mesh's chips: what kind they are, and their numbers on the host."""

from __future__ import annotations

import glob
import os
from typing import Any, Callable

from .._process import Feature

# A chip that is reached through another has no number on the host, so it gets this much more than that one's.
_REMOTE = 100

_knowing_kind = Feature("the kind of chip is unknown, so there are no limits until report is given --chip")
_numbering = Feature("chips keep this process's own numbers, which other ranks may share")


def chips_of(device: Any) -> tuple[int, ...]:
    return tuple(device.get_device_ids()) if hasattr(device, "get_device_ids") else (device.id(),)


def words_for(device: Any) -> str:
    """What a spec says of the chip."""
    return _knowing_kind.run(_words, device) or ""


def _words(device: Any) -> str:
    grid = device.compute_with_storage_grid_size()
    return f"chip={device.arch().name.lower()} chip_cores={grid.x * grid.y}"


def host_numbers() -> Callable[[int], int]:
    """A process numbers from 0 the chips that it is allowed to see, in their order."""
    listed = os.environ.get("TT_VISIBLE_DEVICES") or os.environ.get("TT_METAL_VISIBLE_DEVICES") or ""
    cards = _numbering.run(lambda: sorted({_card(word.strip()) for word in listed.split(",") if word.strip()})) or []
    if not cards:
        return int
    return lambda chip: cards[chip % len(cards)] + _REMOTE * (chip // len(cards))


def _card(word: str) -> int:
    if word.isdigit():
        return int(word)
    nodes = glob.glob(f"/sys/bus/pci/devices/*{glob.escape(word)}/tenstorrent/tenstorrent!*")
    if len(nodes) != 1:
        raise LookupError(f"{word} in TT_VISIBLE_DEVICES is not one card's number or PCI address")
    return int(nodes[0].rpartition("!")[2])
