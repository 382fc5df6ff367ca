"""This machine's figures, kept as ttcensus reports and judged by "ttcensus diff".

"diff" compares only durations, with one noise floor. So each figure becomes a row, scaled to make its floor 1 µs.
"""

from __future__ import annotations

import json
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Callable, Sequence

from .figures import BenchError, Figure
from .rig import run

FLOOR_SECONDS = 1e-6
# The probe rejects a time of zero, and a figure of bytes allocated may be zero.
_MIN_SECONDS = 1e-12
_RECORD = """
import json, sys, ttcensus
for name, seconds in json.loads(sys.argv[1]).items():
    if not ttcensus.record(ttcensus.Descriptor(name, "figure", 1), seconds):
        sys.exit("the probe refused the figure " + name)
"""


@dataclass(frozen=True)
class Baseline:
    """One report for each benchmark, in `folder`."""

    ttcensus: Path
    folder: Path

    def file(self, benchmark: str) -> Path:
        return self.folder / f"{benchmark}.json"

    def require(self, benchmark: str) -> None:
        if not self.file(benchmark).is_file():
            raise BenchError(f"{self.folder} has no baseline for {benchmark}: run scripts/bench --save {benchmark}")

    def save(self, benchmark: str, figures: Sequence[Figure]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._write(self.file(benchmark), figures)

    def check(self, benchmark: str, figures: Sequence[Figure], again: Callable[[], Sequence[Figure]]) -> list[str]:
        """The regressions that show both in these figures and in a second run."""
        with tempfile.TemporaryDirectory() as folder:
            first, second = Path(folder, "first.json"), Path(folder, "second.json")
            self._write(first, figures)
            if not self._regressions(benchmark, figures, first):
                return []
            self._write(second, again())
            return self._regressions(benchmark, figures, first, second)

    def _write(self, file: Path, figures: Sequence[Figure]) -> None:
        rows = {
            figure.what: max(_MIN_SECONDS, statistics.median(figure.values()) / figure.unit.floor * FLOOR_SECONDS)
            for figure in figures
            if not figure.is_control
        }
        with tempfile.TemporaryDirectory() as segments:
            env = {"TTCENSUS_DIR": segments, "TTCENSUS_NAME_BYTES": "128"}
            run(self.ttcensus, "run", "--output", file, "--", sys.executable, "-c", _RECORD, json.dumps(rows), env=env)

    def _regressions(self, benchmark: str, figures: Sequence[Figure], *runs: Path) -> list[str]:
        gate = ("--gate", "rows", "--threshold", "10", "--floor", "1us", "--format", "json")
        diff = json.loads(run(self.ttcensus, "diff", self.file(benchmark), *runs, *gate, good=(0, 1)))
        for warning in diff["warnings"]:
            print(f"bench: warning: {warning}", file=sys.stderr)
        [workload] = diff["workloads"]
        if workload["added"] or workload["missing"]:
            raise BenchError(f"the baseline of {benchmark} has other figures: run scripts/bench --save {benchmark}")
        units = {figure.what: figure.unit for figure in figures}

        def shown(what: str, seconds: float) -> str:
            return f"{seconds / FLOOR_SECONDS * units[what].floor:.4g} {units[what].name}"

        return [
            f"{row['family']} rose from {shown(row['family'], row['baseSeconds'])}"
            f" to {shown(row['family'], row['newSeconds'])}"
            for row in workload["rows"]
            if row["regression"]
        ]
