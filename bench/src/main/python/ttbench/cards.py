"""A stand-in for the files of Blackhole cards. Unlike the driver's, they cost no access to a card when read."""

from __future__ import annotations

import os
import threading
from contextlib import contextmanager
from pathlib import Path
from typing import Iterator, Mapping

_DEVICE = {"device": "0xb140", "current_link_speed": "32.0 GT/s PCIe", "current_link_width": 16}
_HWMON = {
    **{"temp1_input": 50_000, "power1_input": 60_000_000, "in0_input": 750, "curr1_input": 80_000, "fan1_input": 2000},
    **{"temp1_max": 90_000, "power1_max": 150_000_000, "in0_max": 900, "curr1_max": 200_000},
}
_CARD = {"tt_aiclk": 1350, "tt_axiclk": 960, "tt_arcclk": 800, "tt_therm_trip_count": 0, "tt_heartbeat": 1_000_000}
_IDENTITY = {"tt_card_type": "p150a", "tt_fw_bundle_ver": "19.0.0.0", "tt_m3app_fw_ver": "0.20.0.0"}
_FLOWS = (
    *("mst_rd_data_word_received", "mst_posted_wr_data_word_sent", "mst_nonposted_wr_data_word_sent"),
    *("slv_rd_data_word_sent", "slv_posted_wr_data_word_received", "slv_nonposted_wr_data_word_received"),
)


def _fill(folder: Path, files: Mapping[str, object]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, value in files.items():
        (folder / name).write_text(f"{value}\n")


def _add_card(root: Path, number: int, holder: int) -> Path:
    device = root / f"sys/devices/pci0000:00/0000:{number + 1:02x}:00.0"
    card = device / f"tenstorrent/tenstorrent!{number}"
    _fill(device, _DEVICE)
    _fill(device / f"hwmon/hwmon{number}", _HWMON)
    _fill(card, _CARD)
    _fill(card, {**_IDENTITY, "tt_serial": f"{number:016X}", "tt_asic_id": f"{number + 100:016X}"})
    _fill(card / "pcie_perf_counters", {flow + noc: 1000 for flow in _FLOWS for noc in "01"})
    _fill(root / f"proc/driver/tenstorrent/{number}", {"pids": holder})
    (card / "device").symlink_to(device)
    (root / "sys/class/tenstorrent" / card.name).symlink_to(card)
    return card


@contextmanager
def cards(root: Path, count: int, holder: int) -> Iterator[None]:
    """Healthy cards under `root`, all open in one process, with heartbeats that advance."""
    _fill(root / "sys/module/tenstorrent", {"version": "2.10.0"})
    _fill(root / "sys/class/tenstorrent", {})
    _fill(root / "proc", {})
    hearts = [_add_card(root, number, holder) / "tt_heartbeat" for number in range(count)]
    for process in ("self", str(holder)):
        (root / "proc" / process).symlink_to(f"/proc/{process}")
    over = threading.Event()

    def beat() -> None:
        for beats in range(1_000_001, 9_999_999):
            if over.wait(1):
                return
            for heart in hearts:
                # Overwritten without truncating, so that a reader never finds it empty.
                with os.fdopen(os.open(heart, os.O_WRONLY), "w") as file:
                    file.write(str(beats))

    thread = threading.Thread(target=beat)
    thread.start()
    try:
        yield
    finally:
        over.set()
        thread.join()
