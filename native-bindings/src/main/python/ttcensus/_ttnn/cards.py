"""Which of the host's cards this process's chips are. It reads only what the kernel knows, and opens no card.

tt-metal numbers the chips that a process can open from 0, in the order of their PCI addresses, and remote chips after
them. Before January 2026 the order was another.
"""

from __future__ import annotations

import contextlib
import os
from pathlib import Path
from typing import Iterable, NamedTuple, Sequence

from .._process import Feature

# A remote chip is on no PCI bus. Its number is that of a card of its process, plus this offset.
_REMOTE_OFFSET = 100
_VENDOR = "0x1e52"

_numbering = Feature("chips keep this process's own numbers, which other ranks may share")


class Cards(NamedTuple):
    """For each local chip, its place among the host's cards and, where that is certain, its address."""

    places: Sequence[int] = ()
    addresses: Sequence[str] = ()

    def device(self, chip: int) -> int:
        count = len(self.places)
        return self.places[chip % count] + _REMOTE_OFFSET * (chip // count) if count else chip

    def fact(self, chips: Iterable[int]) -> str:
        """The value of the fact "pci_addresses"."""
        return " ".join(f"{self.places[chip]}={self.addresses[chip]}" for chip in chips if chip < len(self.addresses))


class _Card(NamedTuple):
    address: str
    number: int
    device_number: str


def find_cards(*, is_in_bus_order: bool) -> Cards:
    """Call it while a device is open. `is_in_bus_order` says that the runtime is known to be recent enough."""
    return _numbering.run(_find, Path(os.environ.get("TTCENSUS_ROOT") or "/"), is_in_bus_order) or Cards()


def _find(root: Path, is_in_bus_order: bool) -> Cards:
    listed = os.environ.get("TT_VISIBLE_DEVICES") or os.environ.get("TT_METAL_VISIBLE_DEVICES") or ""
    words = [word.strip().lower() for word in listed.split(",") if word.strip()]
    bound = [_read_card(folder) for folder in root.glob("sys/class/tenstorrent/tenstorrent!*")]
    if not bound:
        return Cards(sorted({int(word) for word in words}))
    nodes = root.resolve() / "dev/tenstorrent"
    visible = [
        card
        for position, card in enumerate(_cards_of(nodes.glob("[0-9]*"), bound))
        if not words or any(int(word) == position if word.isdigit() else word in card.address for word in words)
    ]
    held = _cards_of((file for file in _open_files() if file.parent == nodes), bound)
    # Before February 2026 a number in the variable was that of a node. What the process holds shows which was meant.
    own = visible if not held or (visible and set(visible) <= set(held)) else held
    if not own:
        raise LookupError(f"no card in {nodes} is open or visible")
    on_bus = {file.parent.name for file in root.glob("sys/bus/pci/devices/*/vendor") if _text(file) == _VENDOR}
    everyone = sorted(on_bus.union(card.address for card in bound))
    is_certain = is_in_bus_order or own == sorted(own, key=lambda card: card.number)
    return Cards([everyone.index(card.address) for card in own], [card.address for card in own if is_certain])


def _read_card(folder: Path) -> _Card:
    return _Card((folder / "device").resolve().name, int(folder.name.partition("!")[2]), _text(folder / "dev"))


def _cards_of(nodes: Iterable[Path], bound: list[_Card]) -> list[_Card]:
    """In the order of the bus. A container may have a node under another name, so its device number comes first."""
    found: set[_Card] = set()
    for node in nodes:
        number = node.stat().st_rdev
        found.update(
            card
            for card in bound
            if (
                card.device_number == f"{os.major(number)}:{os.minor(number)}"
                if number
                else str(card.number) == node.name
            )
        )
    return sorted(found)


def _open_files() -> list[Path]:
    files = []
    for link in Path("/proc/self/fd").glob("*"):
        with contextlib.suppress(OSError):
            files.append(Path(os.readlink(link)))
    return files


def _text(file: Path) -> str:
    return file.read_text().strip() if file.exists() else ""
