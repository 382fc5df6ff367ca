"""The time and memory of "ttcensus report" on a large profile, compared with pandas."""

from __future__ import annotations

import json
import shutil
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Callable

from . import profiles
from .figures import MEGABYTES, SECONDS, Figure, expect, interleave
from .rig import SOURCES, SYSTEM_PYTHON, Rig, Word, run

LARGE_MB = 200
TIMES = 10
MATMULS = 50


@dataclass(frozen=True)
class _Profile:
    path: Path
    totals: profiles.Totals

    def repeated(self, path: Path) -> _Profile:
        with path.open("wb") as copy:
            for time_through in range(TIMES):
                with self.path.open("rb") as original:
                    titles = original.readline()
                    copy.write(b"" if time_through else titles)
                    shutil.copyfileobj(original, copy)
        return _Profile(path, {op: (TIMES * count, TIMES * nanos) for op, (count, nanos) in self.totals.items()})


def _ours(rig: Rig, profile: _Profile, *under: Word) -> None:
    [workload] = json.loads(run(*under, rig.ttcensus, "report", profile.path, "--format", "json"))["workloads"]
    found = {
        each["family"] + profiles.ENDING: (each["ops"], round(each["seconds"] * 1e9)) for each in workload["families"]
    }
    expect("the report's totals", found, profile.totals)


def _pandas(profile: _Profile) -> None:
    found = json.loads(run(SYSTEM_PYTHON, SOURCES / "python/pandas_report.py", profile.path))
    expect("pandas's totals", {op: tuple(pair) for op, pair in found.items()}, profile.totals)


def _advice(rig: Rig) -> Figure:
    def seconds(path: Path, changed: int) -> float:
        began = time.perf_counter()
        [workload] = json.loads(run(rig.ttcensus, "report", path, "--format", "json"))["workloads"]
        took = time.perf_counter() - began
        changes = [change for lever in workload["levers"] for change in lever["changes"]]
        widened = {change["variant"]["description"] for change in changes if "in0_block_w" in change["set"]}
        expect("the matmuls with a new config", len(widened), changed)
        return took

    stated, unstated = rig.disk / "stated.csv", rig.disk / "unstated.csv"
    profiles.write_matmuls(stated, MATMULS, with_configs=True)
    profiles.write_matmuls(unstated, MATMULS, with_configs=False)
    ours, control = interleave(7, [partial(seconds, stated, MATMULS), partial(seconds, unstated, 0)])
    return Figure(f"`report` that searches {MATMULS} matmuls' configs", SECONDS, ours, "without configs", control)


def report(rig: Rig) -> list[Figure]:
    path = rig.disk / "large.csv"
    large = _Profile(path, profiles.write(path, LARGE_MB * 10**6))

    def seconds(read: Callable[[_Profile], None]) -> float:
        began = time.perf_counter()
        read(large)
        return time.perf_counter() - began

    def peak_bytes(profile: _Profile) -> float:
        _ours(rig, profile, "/usr/bin/time", "--format=%M", "--output", rig.disk / "peak")
        return 1024 * int((rig.disk / "peak").read_text())

    ours, theirs = interleave(7, [partial(seconds, partial(_ours, rig)), partial(seconds, _pandas)])
    huge = large.repeated(rig.disk / "huge.csv")
    peaks = interleave(3, [partial(peak_bytes, huge), partial(peak_bytes, large)])
    huge.path.unlink()
    return [
        Figure("`report` on 200 MB, start-up included", SECONDS, ours, "pandas", theirs, 1),
        Figure("`report`'s peak memory on 2 GB", MEGABYTES, peaks[0], "on 200 MB", peaks[1], 1.1),
        _advice(rig),
    ]
