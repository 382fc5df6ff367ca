"""Measures ttcensus and comparable tools, and prints a table. It needs an idle machine, and 3 GB in TMPDIR."""

from __future__ import annotations

import argparse
import os
import signal
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Callable, Sequence

from . import adapter, brackets, demo, engine, footprint, host, page, report, scrapes, steps, timeline
from .baseline import Baseline
from .figures import BenchError, Figure
from .rig import PROJECT, Rig, run
from .table import table

BENCHMARKS: dict[str, Callable[[Rig], list[Figure]]] = {
    "c": brackets.in_c,
    "steps": steps.steps,
    "java": brackets.in_java,
    "python": brackets.in_python,
    "pn_tt": brackets.in_pn_tt,
    "ttnn": adapter.ttnn,
    "engine": engine.engine,
    "demo": demo.tokens,
    "scrape": scrapes.scrapes,
    "memory": footprint.memory,
    "cpu": footprint.cpu,
    "host": host.cpu,
    "ended": host.ended_jobs,
    "start": footprint.start,
    "report": report.report,
    "timeline": timeline.timeline,
    "page": page.page,
}


def _say(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr, flush=True)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        "scripts/bench",
        description=__doc__,
        epilog="Exit status: 0 done, even with a target missed; 1 a regression; 2 bad usage, or a wrong answer.",
    )
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(BENCHMARKS)}. Default: all")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--save", action="store_true", help="record the figures as this machine's baseline")
    mode.add_argument("--check", action="store_true", help="fail if one is over 10%% above the baseline in two runs")
    parser.add_argument(
        "--baseline", type=Path, default=PROJECT / "bench/baseline", metavar="DIR", help="Default: bench/baseline"
    )
    options = parser.parse_args()
    for name in set(options.names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark called {name}: choose from {', '.join(BENCHMARKS)}")
    options.names = list(dict.fromkeys(options.names or BENCHMARKS))
    return options


def _unpack(folder: Path) -> Path:
    _say("building the peers and the package")
    run("bash", "-ec", 'cd "$0"; . scripts/tools.sh; . scripts/bench-tools.sh; build_peers', PROJECT)
    tarball = run(PROJECT / "scripts/package", folder).splitlines()[0]
    (folder / "package").mkdir()
    run("tar", "--extract", "--file", tarball, "--strip-components=1", "--directory", folder / "package")
    return folder / "package"


def _measure(rig: Rig, name: str) -> Sequence[Figure]:
    _say(f"measuring {name}")
    return BENCHMARKS[name](rig)


def _bench(options: argparse.Namespace, disk: Path, memory: Path) -> int:
    baseline = Baseline(PROJECT / "ttcensus", options.baseline)
    for name in options.names if options.check else ():
        baseline.require(name)
    # Under root, LTTng and what it traces run as another user.
    for folder in (disk, memory):
        folder.chmod(0o711)
    os.umask(0o022)
    rig = Rig(_unpack(disk), Path(os.environ["JAVA_HOME"], "bin/java"), disk, memory)
    figures: list[Figure] = []
    regressions: list[str] = []
    try:
        for name in options.names:
            found = _measure(rig, name)
            figures += found
            if options.save:
                baseline.save(name, found)
            elif options.check:
                regressions += baseline.check(name, found, partial(_measure, rig, name))
    finally:
        if figures:
            print(table(figures), flush=True)
    for regression in regressions:
        _say(f"REGRESSION: {regression}")
    if options.save or (options.check and not regressions):
        _say(f"{'saved the baseline in' if options.save else 'no regression against'} {options.baseline}")
    return 1 if regressions else 0


def main() -> int:
    options = _options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory() as disk, tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
            return _bench(options, Path(disk), Path(memory))
    except (BenchError, OSError) as failure:
        _say(str(failure))
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT


sys.exit(main())
